import re

import misstep


def listed(page):
    return re.findall(r"<strong>(.*?)</strong>", page.text)


def test_topics_are_listed_by_age_and_found_by_code(teacher, group):
    assert len(listed(teacher.get(f"{group}/topics?age=7"))) == len(misstep.topics(age=7))
    assert listed(teacher.get(f"{group}/topics?words=8.G.B.7")) == ["Pythagoras&#39; theorem"]


def test_a_search_that_finds_nothing_says_so_and_stays_text(teacher, group):
    page = teacher.get(f"{group}/topics?words=<b>zzz&age=old")
    assert "No topic fits" in page.text
    assert "<b>zzz" not in page.text


def test_the_links_keep_the_draft_that_questions_are_added_to(teacher, group, draft):
    quiz = draft.removeprefix("/quizzes/")
    assert f"compose?quiz={quiz}&amp;topic=bearings" in teacher.get(f"{group}/topics?words=bearings&quiz={quiz}").text


def test_a_part_of_a_topic_can_be_chosen(teacher, group):
    assert '<option value="topic:the median" selected>' in teacher.get(f"{group}/compose?topic=the+median").text


def test_a_difficulty_reaches_the_preview(teacher, group):
    def preview(difficulty):
        fields = {"source": "generate", "about": "topic:angles", "count": "2", "seed": "0", "difficulty": difficulty}
        return teacher.post(f"{group}/preview", **fields).text

    assert "straight line" in preview("easy") or "right angle" in preview("easy")
    assert "triangle" in preview("hard")
    assert "Choose easy, medium or hard" in preview("tricky")
