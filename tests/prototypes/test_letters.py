from made_up_responses import first, offered, run

from misstep.records import Question

NEW = [Question("Item 99", "A", "99", ("B", "C", "D"))]


def sheet(student, letters, start=0):
    return [
        {"student": student, "question_id": str(n), "question": f"Item {n}", "answer": "A", "response": letter}
        for n, letter in enumerate(letters, start)
    ]


def classmates(last):
    """Classmates who spread their wrong answers evenly, but for the new question."""
    return [
        row
        for n, letter in enumerate(last)
        for row in sheet(f"M{n}", ("BCD" * 12)[n % 3 :][:30]) + sheet(f"M{n}", letter, 99)
    ]


def test_letters_are_ranked_by_what_classmates_chose():
    result = run(classmates("CCCCCCBBBD") + sheet("Z", "A" * 30), NEW)
    assert [(each["text"], each["source"]) for each in offered(result, "Z")] == [(each, "class") for each in "CBD"]


def test_a_favourite_letter_decides_a_close_question_and_not_a_clear_one():
    fond_of_d = sheet("Z", "DDB" * 10)
    assert first(run(classmates("CCCCDDDBB") + fond_of_d, NEW), "Z") == "D"
    assert first(run(classmates("CCCCDDDBB") + fond_of_d, NEW, habits=False), "Z") == "C"
    assert first(run(classmates("C" * 20 + "DB" + "A" * 10) + fond_of_d, NEW), "Z") == "C"


def test_an_able_student_who_errs_follows_the_class_more_closely():
    result = run(classmates("CCCCCCBBD") + sheet("Able", "A" * 30) + sheet("Weak", "BCD" * 10), NEW)
    assert offered(result, "Able")[0]["probability"] > offered(result, "Weak")[0]["probability"] + 0.05


def test_a_lettered_question_with_another_id_is_another_question():
    result = run(classmates("CCCCCC"), [Question("Item 99", "A", "another quiz's", ("B", "C", "D"))])
    assert {each["source"] for each in offered(result, "M0")} == {"teacher"}
