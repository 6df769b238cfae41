from misstep.quizzes.mark_book import MarkBook
from misstep.quizzes.marks import Script


def after(*rows):
    """Ann's responses and the last notices, after a row from each of some files."""
    book, notices = MarkBook(), []
    for file, letters in rows:
        responses = tuple(letter.strip("-") for letter in letters)
        book, notices = book.with_scripts([Script("Ann", "CODE", responses, file=file)])
    responses = book.scripts["Ann"].responses if book.scripts else ()
    return "".join(response or "-" for response in responses), [notice.reason for notice in notices]


def test_a_row_with_one_missing_answer_adds_to_the_others():
    assert after(("first", "AB-"), ("late", "--C")) == ("ABC", [])
    assert after(("first", "AB-"), ("late", "--C"), ("late", "--D")) == ("ABD", [])


def test_a_different_answer_replaces_the_earlier_one_with_a_notice():
    assert after(("first", "AB-"), ("late", "-DC")) == ("ADC", ["replaces the answers of Ann from first."])


def test_a_blank_withdraws_only_what_the_same_file_gave():
    assert after(("first", "AB-"), ("late", "--C"), ("first", "A--"))[0] == "A-C"
    assert after(("first", "AB-"), ("late", "--C"), ("late", "---"))[0] == "AB-"
    assert after(("first", "AB-"), ("other", "---")) == ("AB-", [])
    assert after(("first", "AB-"), ("first", "---")) == ("", ["the row of Ann is now empty, so it is withdrawn."])
