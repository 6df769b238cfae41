"""Who a row is about, when files spell, number and address students differently. All names are made up."""

import random

import pytest

from misstep.formats.history import read_history
from misstep.formats.names import are_alike
from misstep.formats.roster import Roster, RosterStudent
from misstep.formats.student_index import Appearance, StudentIndex
from misstep.formats.student_matcher import MatchDoubt, NoMatch, match_sheet


def row(name, id_="", address="", *, source="mark sheet", group=""):
    return Appearance(source, id_, name, (address,) if address else (), group)


def matched(*sheets, **options):
    """The last sheet's students in the order of its rows, each with any doubt and its candidates."""
    index = StudentIndex({})
    for sheet in sheets:
        matches = match_sheet(index, sheet, offer_similar=True, **options)
    found = [matches[appearance] for appearance in sheets[-1]]
    return [(match.student, match.doubt, *match.candidates) if match.doubt else match.student for match in found]


@pytest.mark.parametrize(
    "name",
    ["Jon Smith", "J. Smith", "Smith, Jon", "Jonathan Smtih", "Jonathan P Smith", "Jonathan Smith-Rao", "Jonathan"],
)
def test_another_form_of_a_name_is_offered_and_not_assumed(name):
    assert matched([row("Jonathan Smith")], [row(name)]) == [(name, MatchDoubt.SIMILAR_NAME, "Jonathan Smith")]


@pytest.mark.parametrize(
    ("first", "second", "alike"),
    [
        ("William Okoro", "Bill Okoro", True),
        ("Kate Jones", "Katherine Jones", True),
        ("Amy Jones", "Beth Jones", False),
        ("Tim Lee", "Tom Lee", False),
        ("Ann Lee", "Ann Rao", False),
        ("Student 01", "Student 02", False),
    ],
)
def test_names_are_alike_only_if_every_word_fits(first, second, alike):
    assert are_alike(first, second) == are_alike(second, first) == alike


def test_a_student_with_a_row_of_their_own_is_not_offered():
    assert matched([row("Dan Smith")], [row("Dan Smith"), row("Dana Smith")]) == ["Dan Smith", "Dana Smith"]


@pytest.mark.parametrize("name", ["Kate Jones", "Katherine Patel", "Kitty Jones"])
@pytest.mark.parametrize("known", [{"address": "kj@school.example"}, {"id_": "101"}, {"id_": "480211"}])
def test_an_address_or_a_platforms_id_outlasts_a_name(name, known):
    sheets = [row("Katherine Jones")], [row("Katherine Jones", source="Canvas", **known)]
    assert matched(*sheets, [row(name, source="Canvas", **known)]) == ["Katherine Jones"]


@pytest.mark.parametrize(
    ("first", "second"),
    [({"address": "sy1@school.example"}, {"address": "sy2@school.example"}), ({"id_": "5001"}, {"id_": "5002"})],
)
def test_a_namesake_with_another_address_or_id_is_kept_apart_and_offered(first, second):
    (one,), (other,) = first.values(), second.values()
    sheets = [row("Sam Young", **first)], [row("Sam Young", **second)]
    assert matched(*sheets) == [(other, MatchDoubt.OTHER_ID, one)]
    assert matched(*sheets, [row("Sam Young")]) == [("", MatchDoubt.NAMESAKES, one, other)]
    assert matched(*sheets, [row("Sam Young"), row("Sam Young", **first)]) == [other, one]
    assert matched(*sheets, choices={sheets[1][0]: one}) == [(one, MatchDoubt.OTHER_ID, one)]


def test_two_platforms_may_number_one_student_differently():
    assert matched([row("Sam Young", "5001")], [row("Sam Young", "88213", source="Canvas")]) == ["5001"]


@pytest.mark.parametrize("source", ["mark sheet", "table"])
@pytest.mark.parametrize("known", [[], ["Grace Lewis"], ["Lewis Grace"]])
def test_a_name_and_its_reverse_in_one_sheet_are_two_students(known, source):
    names = ["Grace Lewis", "Lewis Grace"]
    sheets = [[row(name, source=source) for name in sheet] for sheet in (known, names)]
    assert matched(*sheets) == names
    assert matched(*sheets, [row("Lewis, Grace"), row("Grace, Lewis")]) == names


def test_a_reversed_name_is_doubted_unless_the_whole_sheet_is_reversed():
    known = [row("Grace Lewis"), row("Ann Lee")]
    assert matched(known, [row("Lewis Grace"), row("Ann Lee")])[0] == (
        "Grace Lewis",
        MatchDoubt.REORDERED_NAME,
        "Grace Lewis",
    )
    assert matched(known, [row("Lewis Grace"), row("Lee Ann")]) == ["Grace Lewis", "Ann Lee"]


@pytest.mark.parametrize("pattern", ["{}", "S0{}", "202600{}"])
@pytest.mark.parametrize("seed", range(5))
def test_ids_that_were_renumbered_give_way_to_names(seed, pattern):
    names = ["Amy Jones", "Beth Jones", "Dan Smith", "Dana Smith", "Eli Rao"]
    ids = {name: pattern.format(number) for number, name in enumerate(names, 1)}
    after = random.Random(seed).sample([*names, "New Pupil"], 6)
    sheets = [[row(name, pattern.format(number)) for number, name in enumerate(sheet, 1)] for sheet in (names, after)]
    found = dict(zip(after, matched(*sheets), strict=True))
    assert found.pop("New Pupil") not in ids.values()
    assert found == ids
    assert matched(*sheets, sheets[0]) == list(ids.values())


def test_a_leavers_number_does_not_pass_their_answers_to_a_newcomer():
    assert matched([row("Beth Jones", "2")], [row("Amy Jones", "2")]) == [("Amy Jones", MatchDoubt.OTHER_NAME, "2")]


def test_one_students_address_beside_anothers_name_needs_an_answer():
    known = [row("Ann Lee", address="al@school.example"), row("Bo Rao")]
    ((student, doubt, *candidates),) = matched(known, [row("Bo Rao", address="al@school.example")])
    assert (student, doubt.needs_an_answer, candidates) == ("Bo Rao (2)", True, ["al@school.example", "Bo Rao"])


def test_twins_who_share_an_address_are_told_apart_by_id_and_then_by_name():
    twins = [row("Amy Jones", "1", "home@example.invalid"), row("Beth Jones", "2", "home@example.invalid")]
    assert matched(twins) == ["1", "2"]
    assert matched(twins, [row("Beth Jones", address="home@example.invalid")]) == ["2"]


def test_namesakes_in_two_classes_are_two_students():
    sheet = [row("Sam Young", group="7A"), row("Sam Young", group="7B")]
    assert matched(sheet) == matched(sheet, sheet) == ["Sam Young", "Sam Young (2)"]


def test_a_row_can_be_left_out():
    assert matched([row("Ann Lee")], choices={row("Ann Lee"): NoMatch.LEFT_OUT}) == [""]


def test_a_name_that_is_one_namesakes_id_finds_them_both():
    roster = Roster([RosterStudent("Sam Young", "Sam Young"), RosterStudent("Sam Young (2)", "Sam Young")])
    assert [len(roster.find(spelling)) for spelling in roster.students] == [2, 1]


def test_files_read_together_keep_each_childs_answers_in_any_order(files):
    sheets = [
        files.text("ID,Name,1/2 + 1/3\n,Key,5/6\n1,Ann Lee,2/5\n2,Bo Rao,5/6", "first.csv"),
        files.text("ID,Name,1/4 + 1/5\n,Key,9/20\n1,Bo Rao,9/20\n2,Ann Lee,2/9", "sorted.csv"),
    ]
    for history in (read_history(sheets), read_history(sheets[::-1])):
        given = {(history.students["name"][who], response) for who, _, response, *_ in history.responses.rows()}
        assert given == {("Ann Lee", "2/5"), ("Ann Lee", "2/9"), ("Bo Rao", "5/6"), ("Bo Rao", "9/20")}
        assert "its ids do not agree with its names" in files.said(*history.receipts)


def test_the_receipt_names_students_who_were_kept_apart(files):
    sheets = [f"Name,Email,1 + 1\nKey,,2\nSam Young,sy{n}@school.example,{n}" for n in (3, 4)]
    history = read_history([files.text(sheet, f"{n}.csv") for n, sheet in enumerate(sheets)])
    assert history.students["name"].to_list() == ["Sam Young"] * 2
    assert '"Sam Young" has a known student\'s name, but another email' in files.said(*history.receipts)
