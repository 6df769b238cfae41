"""New questions, from tables, typed lists and banks."""

import base64

import pytest

from misstep import InputError, Question
from misstep.formats.questions import read_questions
from misstep.formats.sources import Upload
from misstep.records import Picture

PNG = b"\x89PNG\r\n\x1a\n stands for a picture"


def parts(source):
    return [(question.stem, question.key, *question.distractors) for question in read_questions(source)[0]]


def test_a_table_gives_every_field_as_typed(files):
    table = "question_id,question,answer,distractor_1,distractor_2,concept,expression,notes\n007,A pen costs $3 and a book $5,2.50,None,,money,3+5,x"
    (question,), receipt = read_questions(files.text(table))
    assert question == Question("A pen costs $3 and a book $5", "2.50", "007", ("None",), "money", "3+5")
    assert (receipt.file, receipt.layout, receipt.questions) == ("file.csv", "table", 1)


def test_lettered_options_keep_their_order(files):
    table = "Questions\nQuestion,Option A,Option B,Option C,Correct answer\n1+1,1,2,Both A and B,b\n2+2,4,5,6,4.0\n3+3,1,2,3,D"
    questions, receipt = read_questions(files.text(table))
    assert [(q.key, q.distractors, q.key_place) for q in questions] == [
        ("2", ("1", "Both A and B"), 1),
        ("4", ("5", "6"), 0),
    ]
    assert 'row 5: its key "D" is not one of its options' in files.said(receipt)


def test_a_table_may_have_only_its_question_column(files):
    assert parts(files.text('question\n"Add 1, 2 and 3"\n1 + 1')) == [("Add 1, 2 and 3", ""), ("1 + 1", "")]


@pytest.mark.parametrize("piece", ["1", "\n", "<!--", "[id:", "1."])
@pytest.mark.parametrize("frame", ["1+1\n1{}x", "1+1 {{=2}}\n\n//{0}\nx{0} {{=1}}", "question,answer\n1+1,2\nx{},1"])
def test_a_very_long_line_does_not_stall_the_rest(files, frame, piece):
    assert parts(files.text(frame.format(piece * 30_000), "a.txt"))[0][0] == "1+1"


def test_records_come_back_whole():
    questions = (
        Question("Find x.", "2", pictures=(Picture("image/png", PNG),)),
        Question("1+1", "2", "a", ("1", "3"), key_place=1),
    )
    assert read_questions(iter(questions))[0] == questions
    assert read_questions(questions)[0][1].key_place == 1


def test_one_unusable_question_does_not_stop_the_rest(files):
    questions, receipt = read_questions(files.text("question,answer\n1+1,\n,5\n1/4+1/4,01-Feb\n1+1,\n1000+271,1,271"))
    assert [(question.stem, question.key) for question in questions] == [("1+1", "")]
    assert sorted(notice.place for notice in receipt.left_out) == [f"file.csv, row {n}" for n in (3, 4, 5, 6)]


@pytest.mark.parametrize(
    ("content", "name", "message"),
    [
        ("question_id,question,answer\nq,1+1,2\nq,2+2,4", "a.csv", 'a.csv, row 3: the id "q" .* at row 2'),
        ("sum,answer\n1+1,2", "a.csv", 'no "question" column'),
        ("question,answer\n", "a.csv", "no questions"),
        ("", "a.txt", "no questions"),
        ("Why? {}", "a.gift", "No question can be used. a.gift, line 1: .* essay"),
        ("<quiz><question>", "a.xml", "not well-formed XML"),
        ("<html/>", "a.xml", "not Moodle XML or a QTI item"),
        ('<!DOCTYPE quiz [<!ENTITY a "b">]><quiz>&a;</quiz>', "a.xml", "entities"),
        ('<!DOCTYPE quiz [<!ENTITY a SYSTEM "key.txt">]><quiz>&a;</quiz>', "a.xml", "entities"),
        ("<a>" * 5000, "a.xml", "more than 100 levels"),
    ],
)
def test_bad_input_names_the_place_and_the_cause(files, content, name, message):
    with pytest.raises(InputError, match=message):
        read_questions(files.text(content, name))


def test_a_typed_list_has_optional_numbers_and_keys(files):
    typed = """
        Week 3 homework

        1. 2/3 + 1/4 = 11/12
        2) Solve 2x = 6
        3. 1.5 + 2
        4. Solve x + 1 = 3 | x = 2
        Q5: A pen costs $3.
        What do two cost?
        Answer: $6
        6. Work out |-3| + 1 (answer: 4)
        7. 5 + _ = 8
    """
    assert parts(files.text(typed, "list.txt")) == [
        ("2/3 + 1/4", "11/12"),
        ("Solve 2x = 6", ""),
        ("1.5 + 2", ""),
        ("Solve x + 1 = 3", "x = 2"),
        ("A pen costs $3.\nWhat do two cost?", "$6"),
        ("Work out |-3| + 1", "4"),
        ("5 + _ = 8", ""),
    ]


@pytest.mark.parametrize("ending", ["(answer: 12)", "(Answer: 12).", "[ans: 12]", "(answer: 12", "key: 12"])
def test_a_key_after_its_question_is_read_whole_with_or_without_brackets(files, ending):
    assert parts(files.text(f"Work out 3 × 4 {ending}", "list.txt")) == [("Work out 3 × 4", "12")]


@pytest.mark.parametrize(
    ("line", "stem", "key"),
    [
        ("Find the answer: 3 + 4", "Find the answer: 3 + 4", ""),
        ("Choose the correct answer: 3 + 4 | 7", "Choose the correct answer: 3 + 4", "7"),
        ("What is 3 + 4? Correct answer: 7", "What is 3 + 4?", "7"),
        ("Give a member of {x | x > 2}", "Give a member of {x | x > 2}", ""),
        (r"Work out \(|2 - (3 + 4)|\) | 5", r"Work out \(|2 - (3 + 4)|\)", "5"),
        ("Find P(A | B) | 0.4", "Find P(A | B)", "0.4"),
        ("Write 0 ≤ x < 5 as an interval | [0, 5)", "Write 0 ≤ x < 5 as an interval", "[0, 5)"),
    ],
)
def test_a_stems_own_words_and_bars_do_not_start_its_key(files, line, stem, key):
    assert parts(files.text(line, "list.txt")) == [(stem, key)]


def test_options_on_one_line_are_not_taken_for_the_key(files):
    with pytest.raises(InputError, match="each option on a line of its own"):
        read_questions(files.text("What is 3 + 4?\na) 7 b) 8 c) 9\nAnswer: a", "list.txt"))


def test_a_text_file_may_be_a_table_or_hold_sets(files):
    assert parts(files.text("Question\tAnswer\n1+1\t2", "a.txt")) == [("1+1", "2")]
    assert parts(files.text("Find the mean of {1, 2, 3}\n(2) + 3", "a.txt")) == [
        ("Find the mean of {1, 2, 3}", ""),
        ("(2) + 3", ""),
    ]


def test_aiken_with_a_two_line_stem_and_faults(files):
    aiken = "Look.\nWhich point?\nA) B\nB) A\nANSWER: A\n1+1\nA. 1\nB. 2\nANSWER: C\n\n2+2\nA. 4\nC. 5\nANSWER: A\n"
    questions, receipt = read_questions(files.text(aiken, "a.txt"))
    assert [(q.stem, q.key, q.distractors) for q in questions] == [("Look.\nWhich point?", "B", ("A",))]
    assert (receipt.layout, [notice.place for notice in receipt.left_out]) == (
        "Aiken",
        ["a.txt, line 6", "a.txt, line 11"],
    )


@pytest.mark.parametrize("name", ["moodle_bank.xml", "moodle_export.xml", "moodle_export.gift"])
def test_moodle_banks_keep_their_mathematics_and_pictures(files, name):
    questions = {question.id: question for question in read_questions(files.samples / name)[0]}
    assert len(questions) == 9
    assert (questions["w1-sup"].key, *questions["w1-sup"].distractors) == ("x⁵", "x⁶", "2x⁵", "x₅")
    assert questions["w1-mathml"].stem == r"Work out \(\frac{3}{4}\) of 8"
    assert questions["w1-rawlt"].stem == "Which is true if a<b and b<c?"
    assert questions["w1-ineq"].distractors[-1] == "-3<x<3"
    assert questions["w1-img"].pictures == (Picture("image/gif", b"GIF89a\x01\0\x01\0\0\0\0,", "rectangle 3 by 4"),)


def moodle(kind, stem, *answers, extra=""):
    listed = "".join(f'<answer fraction="{share}"><text>{text}</text>{extra}</answer>' for share, text in answers)
    return f'<question type="{kind}"><questiontext format="html">{stem}</questiontext>{listed}</question>'


def test_moodle_types_and_embedded_files(files):
    embedded = f'<file name="a b.png" path="/" encoding="base64">{base64.b64encode(PNG).decode()}</file>'
    bank = [
        moodle("numerical", f'<text><![CDATA[Area?<img src="@@PLUGINFILE@@/a%20b.png">]]></text>{embedded}', (100, 12)),
        moodle("shortanswer", "<text>Half?</text>", (100, "1/2"), (100, "0.5"), (0, "*")),
        moodle("truefalse", "<text>1 = 2</text>", (0, "true"), (100, "false")),
        moodle("multichoice", "<text>Even?</text>", (50, 2), (50, 4), (0, 5)),
        moodle("numerical", "<text>About?</text>", (100, 3), extra="<tolerance>2</tolerance>"),
        moodle("calculated", "<text>{a} + 1</text>", (100, "{a}+1")),
        moodle("numerical", '<text><![CDATA[Angle?<img src="https://example.invalid/a.png">]]></text>', (100, 90)),
    ]
    questions, receipt = read_questions(files.text(f"<quiz>{''.join(bank)}</quiz>", "a.xml"))
    assert [(q.key, q.distractors) for q in questions] == [("12", ()), ("1/2", ()), ("False", ("True",)), ("3", ())]
    assert questions[0].pictures == (Picture("image/png", PNG),)
    for reason in (
        "4: it has several right",
        "6: Misstep",
        "7: its picture",
    ):
        assert f"question {reason}" in files.said(receipt)


@pytest.mark.parametrize(
    ("gift", "expected"),
    [
        (r"::a::Solve 2x\=6 {=x\=3 ~x\=12#Doubled. ~x\=4}", ("Solve 2x=6", "x=3", "x=12", "x=4")),
        (r"Half? {=\\(\\frac\{1\}\{2\}\\) ~\(x\neq 2\) ~3\:4}", ("Half?", r"\(\frac{1}{2}\)", r"\(x\neq 2\)", "3:4")),
        ("Map {=x -> 2x ~x -> x+2}", ("Map", "x -> 2x", "x -> x+2")),
        ("2 + {~1 =3} is 5", ("2 + _____ is 5", "3", "1")),
        (r"[plain]a<b>\nc? {#1.5:0####Well done}", ("a<b>\nc?", "1.5")),
        ("1 < 2 {T}", ("1 < 2", "True", "False")),
        ("Half? {=1/2 =0.5}", ("Half?", "1/2")),
    ],
)
def test_gift(files, gift, expected):
    assert parts(files.text(gift, "a.txt")) == [expected]


@pytest.mark.parametrize(
    ("gift", "message"),
    [
        ("Solve {=x=3 ~x=12 ~x=4}", "more than one of its answers right"),
        ("Solve {=x = 3 ~x = 12}", "more than one of its answers right"),
        ("Half is {=50% ~%20% more}", "weight"),
        (r"Half is {=\frac{1}{2} ~2}", "braces"),
        ("Match {=a -> 1 =b -> 2}", "matching"),
    ],
)
def test_gift_that_moodle_would_misread_is_listed(files, gift, message):
    with pytest.raises(InputError, match=message):
        read_questions(files.text(gift, "a.gift"))


def test_a_canvas_package_gives_its_equations_and_the_scoring_key(files):
    assert parts(files.samples / "qti12.zip") == [
        (r"Work out \(\frac{1}{2}+\frac{1}{3}\)", r"\(\frac{5}{6}\)", r"\(\frac{2}{5}\)", r"\(\frac{1}{6}\)")
    ]


def test_qti_1_honours_plain_text_and_finds_canvas_pictures(files):
    item = """<!DOCTYPE questestinterop SYSTEM "ims_qtiasiv1p2.dtd"><questestinterop><item ident="a"><presentation>
        <material><mattext texttype="text/plain">Is a&lt;b&gt;c?</mattext>
        <mattext texttype="text/html">&lt;img src="$IMS-CC-FILEBASE$/Media/a.png?canvas_=1"&gt;</mattext></material>
        <response_str><render_fib><response_label ident="x"/></render_fib></response_str></presentation>
        <resprocessing><respcondition><conditionvar><varequal>no</varequal></conditionvar><setvar>100</setvar>
        </respcondition></resprocessing></item></questestinterop>"""
    (question,), _ = read_questions(files.zip({"quiz/a.xml": item, "web_resources/Media/a.png": PNG}))
    assert question == Question("Is a<b>c?", "no", "a", pictures=(Picture("image/png", PNG),))


def qti2(name, key="B", picture=""):
    return f"""<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{name}">
        <responseDeclaration identifier="R"><correctResponse><value>{key}</value></correctResponse></responseDeclaration>
        <itemBody><p>No calculator.{picture}</p><choiceInteraction responseIdentifier="R"><prompt>Work out
        <m:math xmlns:m="http://www.w3.org/1998/Math/MathML"><m:msqrt><m:mn>9</m:mn></m:msqrt></m:math></prompt>
        <simpleChoice identifier="A">4.5<feedbackInline>Halved.</feedbackInline></simpleChoice>
        <simpleChoice identifier="B">3</simpleChoice></choiceInteraction></itemBody></assessmentItem>"""


def test_a_qti_2_package_is_read_in_its_manifests_order(files):
    manifest = '<manifest><resource href="items/b.xml"/><resource href="items/a.xml"/></manifest>'
    members = {"imsmanifest.xml": manifest, "items/a.xml": qti2("a"), "items/c.xml": qti2("c", key="Z"), "i/p.png": PNG}
    questions, receipt = read_questions(
        files.zip(members | {"items/b.xml": qti2("b", picture='<img src="../i/p.png"/>')})
    )
    assert [(question.id, len(question.pictures)) for question in questions] == [("b", 1), ("a", 0)]
    assert questions[1] == Question("No calculator.\nWork out \\(\\sqrt{9}\\)", "3", "a", ("4.5",))
    assert "question 3: its key names none of its options" in files.said(receipt)


def test_qti_3_with_a_written_answer():
    item = b"""<?xml version="1.0"?><qti-assessment-item identifier="a"><qti-response-declaration identifier="R">
        <qti-correct-response><qti-value>3</qti-value></qti-correct-response></qti-response-declaration><qti-item-body>
        <p>2 + <qti-text-entry-interaction response-identifier="R"/> = 5</p></qti-item-body></qti-assessment-item>"""
    questions, receipt = read_questions(Upload("item", item))
    assert (questions, receipt.layout) == ((Question("2 + _____ = 5", "3", "a"),), "QTI 3.0")


def test_a_loose_item_takes_pictures_only_from_its_own_folder(files, tmp_path):
    (folder := tmp_path / "bank").mkdir()
    for place in (tmp_path, folder):
        (place / "p.png").write_bytes(PNG)
    for address, count in (("p.png", 1), ("../p.png", 0)):
        (folder / "a.xml").write_text(qti2("a", picture=f'<img src="{address}" alt="a square"/>'))
        (question,), receipt = read_questions(folder / "a.xml")
        assert len(question.pictures) == count
    assert "[picture: a square]" in question.stem
    assert "its description stands in" in files.said(receipt)


def test_a_typed_bank_with_too_many_lines_is_refused(files):
    with pytest.raises(InputError, match="500,000 lines"):
        read_questions(files.text("1 + 1\n" * 500_001, "bank.txt"))


def test_the_limit_on_elements_is_for_a_whole_package(files):
    with pytest.raises(InputError, match="5,000,000 elements"):
        read_questions(files.zip({f"{n}.xml": "<quiz>" + "<a/>" * 10**6 + "</quiz>" for n in range(5)}))


def test_a_row_of_totals_is_no_question(files):
    questions, receipt = read_questions(files.text("question,answer,marks\n1 + 1,2,1\nTotal,,1"))
    assert [question.stem for question in questions] == ["1 + 1"]
    assert "row 3: a summary" in files.said(receipt)
