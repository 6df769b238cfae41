"""Moodle's Responses report, with its other settings and in other languages. These follow Moodle's source code."""

from datetime import datetime

import pytest

from misstep.formats.history import read_history

ENGLISH = "Last name,First name,Email address,Status,Started,Completed,Duration,Grade/2.00"
WHEN = "2 March 2026 9:00 AM,2 March 2026 9:05 AM,5 mins"
LATER = "3 March 2026 9:00 AM,3 March 2026 9:05 AM,5 mins"


def test_all_tries_gives_each_students_first_try_and_the_keys_from_their_last(files):
    log = f"""
        {ENGLISH},Question 1,Response 1,Question 2,Response 2
        Lee,Ann,ann@example.invalid,,{WHEN},,Work out 3 - 8,5,Work out 2 + 3,5
        Lee,Ann,,,{WHEN},,Work out 3 - 8,11,-,-
        Lee,Ann,,Finished,{WHEN},2.00,Work out 3 - 8,'-5,-,-
        Lee,Ann,ann@example.invalid,Finished,{LATER},0.00,Work out 3 - 8,0,Work out 2 + 3,0
        Lee,Ann,other@example.invalid,,{LATER},,Work out 3 - 8,'-5,Work out 2 + 3,6
        Lee,Ann,,Finished,{LATER},1.00,-,-,Work out 2 + 3,7
        Chen,Bo,bo@example.invalid,,{WHEN},,Work out 3 - 8,1,Work out 2 + 3,1
        Chen,Bo,,In progress,{WHEN},-,Work out 3 - 8,2,-,-
    """
    history = read_history([files.text(log)])
    assert files.answers(history) == [
        ("ann@example.invalid", "Work out 2 + 3", "5", "5"),
        ("ann@example.invalid", "Work out 3 - 8", "-5", "5"),
        ("other@example.invalid", "Work out 2 + 3", "5", "6"),
        ("other@example.invalid", "Work out 3 - 8", "-5", "-5"),
    ]
    assert "rows 3, 4, 7, 9: not the first try" in files.said(*history.receipts)
    assert "row 8: the attempt was not finished" in files.said(*history.receipts)


@pytest.mark.parametrize("labels", [("1a", "1b", "2"), ("1.1", "1.2", "11"), ("i", "ii", "iii")])
def test_questions_may_have_the_teachers_own_numbers(files, labels):
    header = ",".join(f"Question {label},Response {label},Right answer {label}" for label in labels)
    log = f"{ENGLISH},{header}\nLee,Ann,,Finished,{WHEN},0.00,1 + 1,11,2,2 + 2,22,4,3 + 3,33,6"
    assert [row[2:] for row in files.answers(read_history([files.text(log)]))] == [
        ("2", "11"),
        ("4", "22"),
        ("6", "33"),
    ]


@pytest.mark.parametrize(
    ("header", "state", "when"),
    [
        ('Nachname,Vorname,E-Mail-Adresse,Status,Begonnen am,Beendet,Verbrauchte Zeit,"Bewertung/2,00",Frage 1,Antwort 1,Richtige Antwort 1', "Beendet", "2. März 2026  09:05"),
        ('Nom,Prénom,Adresse de courriel,État,Commencé le,Terminé,Temps utilisé,"Note/2,00",Question 1,Réponse 1,Réponse correcte 1', "Terminé", "2 mars 2026 09:05"),
        ('Apellido(s),Nombre,Dirección de correo,Estado,Comenzado el,Finalizado,Tiempo requerido,"Calificación/2,00",Pregunta 1,Respuesta 1,Respuesta correcta 1', "Finalizado", "2 de marzo de 2026 09:05"),
    ],
)  # fmt: skip
def test_a_report_in_another_language_is_read_by_the_order_of_its_columns(files, header, state, when):
    rows = [
        f'Müller,Jan,jan@example.invalid,{state},{when},{when},5,"0,00","1,5 + 2","1,7","3,5"',
        f'Weber,Lea,lea@example.invalid,…,{when},-,-,-,"1,5 + 2",4,"3,5"',
    ]
    history = read_history([files.text("\n".join([header, *rows]))])
    assert files.answers(history) == [("jan@example.invalid", "1.5 + 2", "3.5", "1.7")]
    assert history.students["name"][0] == "Jan Müller"
    assert history.responses["time"][0] == datetime(2026, 3, 2, 9, 5)
    assert "row 3: the attempt was not finished" in files.said(*history.receipts)


def test_a_translated_report_without_question_text_is_matched_to_a_bank(files):
    header = "Nachname,Vorname,Status,Begonnen am,Beendet,Dauer,Bewertung/1.00,Antwort 1,Richtige Antwort 1"
    log = files.text(f"{header}\nMüller,Jan,Beendet,{WHEN},0.00,5,'-5")
    history = read_history([log], banks=[files.text("3 - 8 {=-5 ~5}", "bank.gift")])
    assert files.answers(history) == [("Jan Müller", "3 - 8", "-5", "5")]


@pytest.mark.parametrize(("stem", "key"), [("Work out 102 + 1", "101"), ("Work out 12 + 14", "34")])
def test_a_question_that_does_not_come_to_its_key_is_listed_as_flattened(files, stem, key):
    header = f"{ENGLISH},Question 1,Response 1,Right answer 1,Question 2,Response 2,Right answer 2"
    history = read_history(
        [files.text(f"{header}\nLee,Ann,,Finished,{WHEN},0.00,{stem},21,{key},Work out 102 + 2,5,104")]
    )
    assert [question.stem for question in history.questions] == ["Work out 102 + 2"]
    assert f'"{stem}", the export seems to have lost part of its mathematics' in files.said(*history.receipts)
