"""The library of quizzes, through its pages. All students are made up."""

import re
from html import unescape
from random import Random
from urllib.parse import unquote

import pytest
from web_client import hidden, options, said

from misstep.records import Question
from misstep.store import library, library_questions, sharing
from misstep.store.library_questions import LibraryQuestion

PENS = "A shop sells zorbs at 3 groats each, plus 2 groats to post. What do 4 cost?"
PLAN = "goods = #1 * #3 // the zorbs\nanswer = goods + #2 // add the postage\n70% answer = goods // Forgets to post."
BANK = "question,answer,concept\n" + "\n".join(
    f"Work out {n} {sign} 7,{n + 7 if sign == '+' else n * 7},{topic}"
    for n in range(1, 76)
    for sign, topic in (("+", "Adding"), ("×", "Times tables"))
)


def id_of(address):
    return address.rpartition("/")[2]


def new(teacher, *lines, title="Fractions"):
    address = teacher.post("/library", title=title).url.path
    if lines:
        teacher.post(f"{address}/add", source="paste", text="\n".join(lines)).raise_for_status()
    return address


def give(teacher, address, *groups):
    return teacher.post(f"{address}/give", **{f"class-{id_of(group)}": "on" for group in groups})


def change_option(teacher, draft, **fields):
    question = hidden(teacher.get(draft), "question")
    teacher.post(f"{draft}/options", question=question, field="typed", **fields).raise_for_status()


def boxes(page):
    """The names of the questions that can still be ticked."""
    return re.findall(r'name="(pick-[\w-]+)" aria-labelledby="[\w-]+">', page.text)


def stems(site, address):
    with site.database.reading() as tx:
        return [entry.question.stem for entry in library_questions.of_quiz(tx, id_of(address))]


@pytest.fixture
def bank(teacher):
    address = new(teacher, title="Bank")
    teacher.post(f"{address}/add", source="upload", files={"file": ("bank.csv", BANK)}).raise_for_status()
    return address


@pytest.fixture
def saved(teacher, group):
    """A quiz that was saved from a class, with a veto, an added option and a plan."""
    draft = teacher.new_quiz(group, "2/3 + 1/4", f"{PENS} | 14")
    change_option(teacher, draft, before="3/7", do="veto")
    change_option(teacher, draft, typed="41/43")
    second = list(dict.fromkeys(re.findall(r'name="question" value="(\w+)"', teacher.get(draft).text)))[1]
    teacher.post(f"{draft}/plan", question=second, plan__2=PLAN).raise_for_status()
    return teacher.post(f"{draft}/library").url.path


def test_each_class_that_is_given_a_quiz_gets_options_from_its_own_answers(teacher, group, stranger):
    rows = [f"Student 01,{a} + {b} × 3,{a + b * 3},{(a + b) * 3}" for a, b in ((2, 4), (5, 2), (4, 6))]
    other = teacher.new_class("8C", homework="\n".join(["student,question,answer,response", *rows]))
    page = give(teacher, new(teacher, "2/3 + 1/4", "5 + 3 × 4"), group, other)
    drafts = {name: address for address, name in re.findall(r'<a href="(/quizzes/\w+)">(\w+)</a>', page.text)}
    held = {
        name: [
            bool(re.search('class="holds"', part)) for part in teacher.get(draft).text.split('class="card" id="q')[1:]
        ]
        for name, draft in drafts.items()
    }
    assert held == {"7B": [True, False], "8C": [False, True]}
    link = teacher.publish(drafts["8C"])["Student 01"]
    stranger.post(link, data={"q2": options(stranger.get(link), 2)["32"], "do": "hand-in"})
    assert re.search("8C .* Open 1 of 1 handed in .*7B .* Draft|7B .* Draft .*8C", said(teacher.get(page.url.path)))


def test_a_shared_quiz_brings_its_plans_and_decisions_to_a_colleagues_class(database_url, teacher, saved, staff):
    colleague = staff.add("colleague")
    theirs = colleague.new_class("9A")
    colleague.post(f"{theirs}/students", names="Ann")
    assert give(colleague, saved, theirs).status_code == 404
    teacher.post(f"{saved}/share", do="share")
    assert "from Administrator" in said(colleague.get("/library"))
    assert "7B" not in said(colleague.get(saved))

    draft = give(colleague, saved, theirs).url.path
    assert "Forgets to post" in said(colleague.get(draft))
    sheet = staff.client().get(colleague.publish(draft)["Ann"])
    assert ("41/43" in options(sheet, 1), "3/7" in options(sheet, 1), "12" in options(sheet, 2)) == (True, False, True)
    assert "9A" not in said(teacher.get(saved))

    teacher.post(f"{saved}/share", do="stop")
    assert colleague.get(saved).status_code == 404
    assert saved not in colleague.get(draft).text
    teacher.post(f"{saved}/delete", sure="on")
    assert (teacher.get(saved).status_code, colleague.get(draft).status_code) == (404, 200)


def test_only_its_owner_changes_a_shared_quiz_and_a_copy_is_ones_own(database_url, teacher, saved, staff, site):
    teacher.post(f"{saved}/share", do="share")
    colleague = staff.add("colleague")
    question = re.search(f"{saved}/questions/\\w+", colleague.get(saved).text)[0]
    forms = [f"{saved}/{name}" for name in ("add", "share", "settings", "delete")]
    forms += [question + name for name in ("", "/undo", "/move", "/delete")]
    assert {colleague.post(form, sure="on", title="Mine", text="1 + 1").status_code for form in forms} == {403}
    into = f"/library/questions?into=library:{id_of(saved)}"
    assert "Only its owner" in said(colleague.post(into, do="random", count="1"))

    copy = colleague.post(f"{saved}/copy")
    assert re.search(r"Quiz \(copy\) .* 2 decisions .* plan", said(copy))
    colleague.post(question.replace(saved, copy.url.path) + "/delete")
    assert (stems(site, saved), stems(site, copy.url.path)) == (["2/3 + 1/4", PENS], [PENS])
    assert teacher.get(copy.url.path).status_code == 404


def test_a_classes_own_decisions_and_plans_overrule_the_librarys(teacher, saved):
    other = teacher.new_class("8C")
    earlier = teacher.new_quiz(other, "2/3 + 1/4")
    change_option(teacher, earlier, typed="6/14")
    change_option(teacher, earlier, before="82/86", do="veto")
    story = teacher.new_quiz(other, f"{PENS} | 14")
    own_plan = PLAN.replace("Forgets to post", "Leaves the postage out")
    teacher.post(f"{story}/plan", question=hidden(teacher.get(story), "question"), plan__1=own_plan)
    review = give(teacher, saved, other)
    decided = re.findall(r'name="before" value="([^"]*)">.*?name="after" value="([^"]*)"', review.text)
    assert decided == [("", "6/14"), ("82/86", "")]
    assert ("Leaves the postage out" in review.text, "Forgets to post" in review.text) == (True, False)


def test_a_published_quiz_is_saved_with_corrected_keys_and_no_void_question_or_name(teacher, group, site):
    quiz = teacher.new_quiz(group, "2/3 + 1/4", "Name the fifth prime | 7", "5 + 3 × 4")
    teacher.post(f"{quiz}/settings", title="Catch-up for Student 01", none="on")
    teacher.post(f"{quiz}/question", question=hidden(teacher.get(quiz), "question"), do="remove")
    teacher.publish(quiz)
    teacher.post(f"{quiz}/correct", number="1", key__1="11").raise_for_status()
    teacher.post(f"{quiz}/correct", number="2", do="void").raise_for_status()
    page = teacher.post(f"{quiz}/library")
    assert stems(site, page.url.path) == ["Name the fifth prime"]
    assert ("Key 11" in said(page), "Student 01" in page.text) == (True, False)


def test_a_review_updates_its_original_only_for_the_owner(teacher, group, staff, site):
    address = new(teacher, "2/3 + 1/4")
    draft = give(teacher, address, group).url.path
    teacher.post(f"{group}/compose?quiz={id_of(draft)}", source="paste", text="5 + 3 × 4")
    assert stems(site, address) == ["2/3 + 1/4"]
    colleague = staff.add("colleague")
    teacher.post(f"{address}/share", do="share")
    with site.database.writing() as tx:
        sharing.share(tx, id_of(group), colleague.id)
    assert colleague.post(f"{draft}/library", over=id_of(address)).status_code == 409
    assert teacher.post(f"{draft}/library", over=id_of(address)).url.path == address
    assert stems(site, address) == ["2/3 + 1/4", "5 + 3 × 4"]


def test_a_quiz_goes_to_all_the_ticked_classes_or_to_none(teacher, group, staff):
    address, strangers = new(teacher, "2/3 + 1/4"), staff.add("other").new_class("9Z")
    assert "Tick at least one class" in said(give(teacher, address))
    assert "no such class" in said(give(teacher, address, group, strangers))
    assert "has 0" in said(give(teacher, new(teacher), group))
    assert "no quizzes yet" in said(teacher.get(f"{group}/quizzes"))


def test_questions_are_picked_from_a_bank_over_several_searches(database_url, teacher, group, bank):
    assert "150 questions" in said(teacher.get(bank))
    assert "this has 150" in said(give(teacher, bank, group))
    pages = [teacher.get(f"/library/questions?page={number}") for number in (1, 2, 3, 99, "x")]
    assert [len(boxes(page)) for page in pages] == [60, 60, 30, 30, 60]
    assert len({box for page in pages for box in boxes(page)}) == 150

    address = f"/library/questions?into=class:{id_of(group)}&words=TIMES+12"
    (box,) = boxes(teacher.get(address))
    picked = teacher.post(address, **{box: "on"})
    assert (boxes(picked), "In the quiz" in picked.text) == ([], True)
    into = picked.url.params["into"]
    done = teacher.post(f"/library/questions?into={into}&words=adding", do="random", count="5")
    assert "Quiz 1, for 7B , which has 6 questions" in said(done)
    too_many = teacher.post(f"/library/questions?into={into}", do="random", count="55")
    assert "this would make 61" in said(too_many)
    draft = f"/quizzes/{into.partition(':')[2]}"
    assert "12 × 7" in unescape(teacher.get(draft).text)
    teacher.publish(draft)
    assert "has been published" in said(teacher.post(f"/library/questions?into={into}", do="random", count="1"))


def test_picking_at_random_never_repeats_a_question(teacher, bank, site):
    teacher.post(f"{bank}/copy")
    into = teacher.post("/library/questions?words=times", do="random", count="60").url.params["into"]
    again = f"/library/questions?words=times&into={into}"
    teacher.post(again, do="random", count="60")
    assert sorted(stems(site, into.replace(":", "/"))) == sorted(f"Work out {n} × 7" for n in range(1, 76))
    assert "has every question" in said(teacher.post(again, do="random", count="1"))


@pytest.mark.parametrize(
    ("words", "found"), [("%25", 1), ("_", 0), ("%5C", 0), ("%00", 0), ("ÉLAN", 1), ("1/2", 1), ("' OR 1=1 --", 0)]
)
def test_a_search_takes_its_words_as_text(database_url, teacher, words, found):
    new(teacher, "Find 10% of 30 | 3", "Élan has 4 pens and gets 2. How many? | 6", r"Double \(\frac{1}{2}\) | 1")
    assert len(boxes(teacher.get(f"/library/questions?words={words}"))) == found


def test_what_an_upload_leaves_out_is_listed(teacher, bank):
    more = "question,answer\nWork out 1 + 7,8\nWork out 9 - 7,2\n,5"
    page = said(teacher.post(f"{bank}/add", source="upload", files={"file": ("more.csv", more)}))
    assert re.search("Added 1 question. Left out 1 question that the quiz has already.* more.csv, row 4", page)
    assert "Choose a file" in said(teacher.post(f"{bank}/add", source="upload"))


def test_an_edited_question_gets_its_new_key_and_keeps_its_decisions(teacher, saved, site):
    first, second = re.findall(f"{saved}/questions/\\w+", teacher.get(saved).text)
    assert "cannot work out its key" in said(teacher.post(second, stem__1="How many zorbs are there?", key__1="14"))
    assert "already has that question" in said(teacher.post(first, stem__1=PENS, key__1="14"))
    assert "Key: 17" in said(teacher.post(second, stem__1=PENS.replace("4", "5"), key__1="14"))
    assert teacher.post(second, stem__1=PENS, key__1="14").status_code == 404
    edited = teacher.post(first, stem__1="Work out 2/3 + 1/4")
    assert said(edited).count("Undo") == 2
    assert said(teacher.post(f"{edited.url.path}/undo", before="3/7")).count("Undo") == 1
    assert "from 1 to 2" in said(teacher.post(f"{edited.url.path}/move", number="3"))


@pytest.mark.parametrize("seed", range(3))
def test_questions_stay_in_the_order_that_a_list_would_have(database_url, site, seed):
    random, expected = Random(seed), []
    with site.database.writing() as tx:
        id_ = library.create(tx, "admin", "Bank")
        for _ in range(60):
            entry = LibraryQuestion(Question(f"{random.randrange(12)} + 1", ""))
            if entry not in expected:
                assert library_questions.add(tx, id_, [entry, entry]) == 1
                expected.append(entry)
            elif random.random() < 0.3:
                library_questions.remove(tx, id_, entry.id)
                expected.remove(entry)
            else:
                library_questions.move(tx, id_, entry.id, number := random.randint(1, len(expected)))
                expected.remove(entry)
                expected.insert(number - 1, entry)
                assert library_questions.number_of(tx, id_, entry.id) == number
            assert library_questions.of_quiz(tx, id_) == expected


def test_a_removed_teachers_library_goes_to_their_successor(teacher, staff, site):
    leaver = staff.add("leaver")
    address = new(leaver, "2/3 + 1/4")
    with site.database.writing() as tx:
        sharing.remove_teacher(tx, leaver.id, successor="admin")
    assert "Share with the department" in said(teacher.get(address))


def test_the_list_is_searched_by_title_and_teacher(teacher, staff):
    colleague = staff.add("Okafor")
    colleague.post(f"{new(colleague, title='<b>Ratio</b>')}/share", do="share")
    new(teacher, title="Ratio again")

    def titles(query):
        return re.findall(r"<div><h2>(.*?)(?: <span|</h2>)", teacher.get(f"/library?{query}").text)

    assert titles("words=ratio") == ["Ratio again", "&lt;b&gt;Ratio&lt;/b&gt;"]
    assert titles("words=okafor") == titles("whose=shared") == ["&lt;b&gt;Ratio&lt;/b&gt;"]
    assert titles("whose=own") == ["Ratio again"]


def test_the_classes_to_give_a_quiz_to_say_whose_they_are_and_which_have_it(teacher, staff):
    colleague = staff.add("Raj")
    own, theirs = colleague.new_class("7B"), teacher.new_class("7B")
    teacher.post(f"{theirs}/share", colleague=colleague.id)
    address = new(colleague, "2/3 + 1/4")
    give(colleague, address, own)
    labels = re.findall(r'name="class-(\w+)"> ([^<]*)', colleague.get(address).text)
    assert dict(labels) == {id_of(own): "7B (has it already)", id_of(theirs): "7B, shared by Administrator"}


def test_the_downloads_of_a_quiz_that_two_classes_have_are_named_for_each(teacher, group):
    address = new(teacher, "2/3 + 1/4")
    for name, school_class in (("7B", group), ("8C", teacher.new_class("8C"))):
        quiz = give(teacher, address, school_class).url.path
        teacher.publish(quiz)
        files = teacher.post(f"{quiz}/files", format="gift").url.path
        for download in (f"{quiz}/links.csv", f"{quiz}/scores.xlsx", f"{files}?file=0"):
            assert f"''Fractions, {name}" in unquote(teacher.get(download).headers["content-disposition"])
