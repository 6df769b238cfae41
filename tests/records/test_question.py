import pytest

from misstep.records import InputError, Picture, Question, SearchSettings


def test_a_missing_id_comes_from_the_content():
    assert Question("Find x.", "3", distractors=("1", "2")).id == Question("Find x.", "3", distractors=("2", "1")).id


def test_one_stem_with_other_keys_options_or_pictures_is_another_question():
    twins = [
        Question("Find x.", "3"),
        Question("Find x.", "4"),
        Question("Find x.", "3", distractors=("5",)),
        Question("Find x.", "3", pictures=(Picture("image/png", b"a"),)),
    ]
    assert len({question.id for question in twins}) == 4


def test_a_setting_out_of_range_names_the_range():
    with pytest.raises(InputError, match="from 2 to 20"):
        SearchSettings(breadth=1)
