import pytest

from misstep.formats.roster import RosterStudent
from misstep.store.redaction import Redactor

ZOE = RosterStudent("480211", "Zoë May Okoro", aliases=("zo7@school.example", "7", "小明"))
REDACTOR = Redactor(ZOE, [RosterStudent("2", "Ben Okoro")])


@pytest.mark.parametrize(
    ("name", "redacted"),
    [
        ("Zoe May Okoro resit.csv", "[deleted] resit.csv"),
        ("okoro_zoe-2.xlsx", "[deleted]-2.xlsx"),
        ("lateZoeOkoro.csv", "[deleted].csv"),
        ("Zoe\u0308's test.csv", "[deleted]'s test.csv"),
        ("zokoro.csv", "[deleted].csv"),
        ("marks 480211.csv", "marks [deleted].csv"),
        ("zo7@school.example.csv", "[deleted].csv"),
        ("小明的作业.csv", "[deleted].csv"),
        ("Ben Okoro week 7.csv", "Ben Okoro week 7.csv"),
        ("school example.csv", "school example.csv"),
    ],
)
def test_a_file_name_loses_the_students_name_however_it_is_written(name, redacted):
    assert REDACTOR.file_name(name) == redacted


def test_a_title_loses_only_a_whole_name():
    assert REDACTOR.title("May quiz for Zoe Okoro") == "May quiz for [deleted]"
