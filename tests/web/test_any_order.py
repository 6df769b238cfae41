"""A teacher and a class take random steps through the app's routes. After each, all screens agree with a model.

MISSTEP_WALKS sets how many classes are taken through them. All names are made up.
"""

import os
import re
from contextlib import closing
from itertools import product
from urllib.parse import urlencode

from class_model import ClassModel, Naming, Quiz, Sitting, Student
from class_screens import Screens
from fastapi.testclient import TestClient
from hypothesis import Phase, note, settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, rule, run_state_machine_as_test
from web_client import hidden, options, radios, said, signed_in

from misstep.records import Settings
from misstep.web.app import create_app
from misstep.web.running import open_site

URL = "http://127.0.0.1:8000"
WALKS, STEPS = int(os.environ.get("MISSTEP_WALKS", "2")), 30
MOST_STUDENTS = 5
FIRST_NAMES = ["Ann", "Bo", "Cyrus", "Dilys", "Emeka", "Farah", "Gwen", "Hugo", "Ines", "Jun"]
SURNAMES = ["Lee", "Rao", "Okafor", "Novak", "Fox", "Haddad", "Quill", "Silva", "Tan", "Weiss"]
HOMEWORK = {"1/2 + 1/3": ("5/6", "2/5", "1/6"), "1/4 + 1/5": ("9/20", "2/9", "1/20")}
"""Each stem's key, and then two wrong answers."""
QUIZZES = [
    {"Work out 5 + 3 × 4": "17", "Work out 7 × 8": "56"},
    {"Work out 6 + 2 × 5": "16", "Work out 47 + 38": "85"},
]
RULINGS = {"new": "This file is the correction", "old": "The earlier answers stand", "both": "Both count"}


class Steps:
    """Each step does one thing in the app, and the same in the model. `possible` lists those that can be taken now."""

    def __init__(self, teacher, platform, random):
        self.teacher, self.random, self.model = teacher, random, ClassModel()
        self.screens = Screens(teacher, platform, teacher.new_class(), self.model)
        self.names = [" ".join(name) for name in product(FIRST_NAMES, SURNAMES)]
        random.shuffle(self.names)

    def possible(self):
        """For each kind of step, the arguments that it could have."""
        model = self.model
        students, quizzes = [(one,) for one in model.students], [(quiz,) for quiz in model.quizzes]
        published = [(quiz,) for quiz in model.quizzes if quiz.is_published]
        seated = [(quiz, student, sitting) for (quiz,) in published for student, sitting in quiz.sittings.items()]
        has_room = len(students) < MOST_STUDENTS
        arguments = {
            self.add_file: [()],
            self.remove_file: [(file,) for file in model.files],
            self.type_a_name: [()] * has_room,
            self.rename: students,
            self.merge: [(one, other) for one, other in product(model.students, repeat=2) if one is not other],
            self.split: [(one,) for (one,) in students if has_room and len(self._parts(one)) > 1],
            self.erase: students * (len(students) > 2),
            self.restore_the_archive: [()],
            self.write_a_quiz: [(keys,) for keys in QUIZZES if all(quiz.stems != list(keys) for (quiz,) in quizzes)],
            self.add_an_option: [(quiz,) for (quiz,) in quizzes if not quiz.is_published and not quiz.added],
            self.publish: [(quiz,) for (quiz,) in quizzes if not quiz.is_published and students],
            self.seat_newcomers: [(quiz,) for (quiz,) in published if len(quiz.sittings) < len(students)],
            self.answer_online: [(q, one, s) for q, one, s in seated if not (q.is_closed or s.is_handed_in)],
            self.enter_a_paper: [(q, one, s) for q, one, s in seated if not s.is_online],
            self.clear: [(q, one) for q, one, s in seated if s.is_begun],
            self.hand_back: [(q, one, s) for q, one, s in seated if s.is_online and s.is_handed_in and not q.is_closed],
            self.close_or_reopen: published,
            self.correct: [(quiz,) for (quiz,) in published if quiz.sittings],
            self.withdraw: [(q,) for (q,) in published if not any(s.is_begun for s in q.sittings.values())],
            self.delete_a_quiz: quizzes * (len(quizzes) > 1),
        }
        return {step: choices for step, choices in arguments.items() if choices}

    def add_file(self):
        model, file = self.model, f"homework{self.model.number()}.csv"
        known = [one for one in model.students if model.spellings(one) and self.random.random() < 0.7]
        named = [(student, self.random.choice(model.spellings(student))) for student in known]
        newcomers = min(self.random.randint(0, 3), MOST_STUDENTS - len(model.students)) if known else 2
        named += [(Student(), self.names.pop()) for _ in range(newcomers)]
        stems = self._some(list(HOMEWORK))
        rows = [
            Naming(student, name, file, {stem: self.random.choice(HOMEWORK[stem]) for stem in stems})
            for student, name in sorted(named, key=lambda pair: pair[1])
        ]
        lines = [["Name", *stems], ["Key", *(HOMEWORK[stem][0] for stem in stems)]]
        lines += [[row.name, *row.answers.values()] for row in rows]
        receipt = self.teacher.drop(self.screens.address, {file: "\n".join(map(",".join, lines))})
        assert (RULINGS["new"] in said(receipt)) == model.is_changed_by(rows)
        stands = self.random.choice(list(RULINGS))
        self._post(receipt.url.path, do="add", asked="yes", **radios(receipt, RULINGS[stands], "Keep both"))
        model.add_file(file, rows, stands)

    def remove_file(self, file):
        page = self.screens.page(f"{self.screens.address}/files").text
        id_ = re.search(r'name="import" value="([^"]*)"', page.partition(f"<b>{file}</b>")[2])[1]
        self._post(f"{self.screens.address}/remove-import", **{"import": id_})
        self.model.remove_file(file)

    def type_a_name(self):
        self._post(f"{self.screens.address}/students", names=(name := self.names.pop()))
        self.model.namings.append(Naming(Student(), name))

    def rename(self, student):
        self._post(self._about("rename", id=student), name=(name := self.names.pop()))
        self.model.rename(student, name)

    def merge(self, kept, other):
        address, standing = self._about("merge", id=kept, other=other), self.random.choice([kept, other])
        asked = re.findall(r'name="(stands-\w+)"', self.screens.page(address).text)
        self._post(address, keep="first", **dict.fromkeys(asked, "first" if standing is kept else "second"))
        self.model.merge(kept, other, standing)

    def split(self, student):
        parts, name = self._parts(student), self.names.pop()
        moved = self.random.sample(parts, self.random.randint(1, len(parts) - 1))
        page = self.screens.page(self._about("record", id=student)).text
        ticks = re.findall(r'type="checkbox" name="([^"]*)" value="([^"]*)">\s*<span><b>([^<]*)', page)
        ticked = {field: value for field, value, label in ticks if label in moved}
        self._post(self._about("split", id=student), new_name=name, **ticked)
        quizzes = [quiz for quiz in self.model.quizzes if quiz.title in moved]
        self.model.split(student, set(moved) & set(self.model.files), quizzes, name)

    def erase(self, student):
        self._post(f"{self.screens.address}/erase", student=self.screens.id_of(student), sure="on")
        self.model.delete(student)

    def restore_the_archive(self):
        """Carry on in a copy of the class, and delete the original."""
        old = self.screens.address
        archive = {"file": ("7B.zip", self.teacher.get(f"{old}/export").content)}
        self.screens.address = self.teacher.post("/classes/bring-back", archive).raise_for_status().url.path
        self._post(f"{old}/delete", confirm="7B")

    def write_a_quiz(self, keys):
        quiz = Quiz(f"Quiz {self.model.number()}", list(keys), list(keys.values()))
        self._post(f"{self.screens.address}/compose", title=quiz.title, source="paste", text="\n".join(keys))
        self.model.quizzes.append(quiz)

    def add_an_option(self, quiz):
        address, quiz.added = self.screens.address_of(quiz), str(900 + self.model.number())
        question = hidden(self.teacher.get(address), "question")
        self._post(f"{address}/options", question=question, field="add-1", add__1=quiz.added)

    def publish(self, quiz):
        self.teacher.publish(self.screens.address_of(quiz))
        quiz.is_published, quiz.sittings = True, {student: Sitting() for student in self.model.students}

    def seat_newcomers(self, quiz):
        self._change_links(quiz, do="newcomers")
        quiz.sittings = {student: quiz.sittings.get(student, Sitting()) for student in self.model.students}

    def answer_online(self, quiz, student, sitting):
        link = self.teacher.links(self.screens.address_of(quiz))[self.model.name(student)]
        page, fields = self.teacher.get(link), {}
        for place in self._some(range(len(quiz.stems))):
            sitting.answers[place], fields[f"q{place + 1}"] = self._a_number_among(options(page, place + 1))
        sitting.is_online, sitting.is_handed_in = True, self.random.random() < 0.6
        self._post(link, do="hand-in" if sitting.is_handed_in else "save", **fields)

    def enter_a_paper(self, quiz, student, sitting):
        (fields, letters), id_ = self.screens.grid(quiz), self.screens.id_of(student)
        (row,) = (name.removeprefix("student-") for name, value in fields.items() if value == id_)
        sitting.answers, sitting.is_handed_in = {}, True
        for place in range(len(quiz.stems)):
            fields[cell := f"cell-{row}-{place}"] = "-"
            if self.random.random() < 0.8:
                sitting.answers[place], fields[cell] = self._a_number_among(letters[cell])
        self._post(f"{self.screens.address_of(quiz)}/enter?layout=1", **fields | {f"marked-{row}": "on"})

    def clear(self, quiz, student):
        self._change_links(quiz, clear=self.screens.id_of(student))
        quiz.sittings[student] = Sitting()

    def hand_back(self, quiz, student, sitting):
        self._change_links(quiz, hand__back=self.screens.id_of(student))
        sitting.is_handed_in = False

    def close_or_reopen(self, quiz):
        self._change_links(quiz, do="reopen" if quiz.is_closed else "close")
        quiz.is_closed = not quiz.is_closed

    def correct(self, quiz):
        """Void a question, or make its key the true one or an answer that someone gave."""
        place = self.random.randrange(len(quiz.stems))
        given = [sitting.answers[place] for sitting in quiz.sittings.values() if place in sitting.answers]
        key = quiz.keys[place] = self.random.choice([None, _true_key(quiz.stems[place]), *given])
        fields = {f"key-{place + 1}": key} if key else {"do": "void"}
        self._post(f"{self.screens.address_of(quiz)}/correct", number=str(place + 1), **fields)

    def withdraw(self, quiz):
        for place, stem in enumerate(quiz.stems):
            quiz.keys[place] = key = _true_key(stem)
            self._post(f"{self.screens.address_of(quiz)}/correct", number=str(place + 1), **{f"key-{place + 1}": key})
        self._change_links(quiz, do="withdraw")
        quiz.is_published, quiz.is_closed, quiz.sittings = False, False, {}

    def delete_a_quiz(self, quiz):
        self._post(f"{self.screens.address_of(quiz)}/delete", sure="on")
        self.model.quizzes.remove(quiz)

    def _post(self, address, /, **fields):
        page = self.teacher.post(address, **fields)
        assert page.status_code == 200, said(page)

    def _change_links(self, quiz, **fields):
        self._post(f"{self.screens.address_of(quiz)}/links", **fields)

    def _about(self, page, **students):
        query = urlencode({name: self.screens.id_of(student) for name, student in students.items()})
        return f"{self.screens.address}/student/{page}?{query}"

    def _parts(self, student):
        """The files and quizzes that could be split off."""
        files = dict.fromkeys(naming.file for naming in self.model.namings_of(student) if naming.file)
        return [*files, *(quiz.title for quiz in self.model.quizzes_of(student))]

    def _some(self, items):
        return self.random.sample(items, self.random.randint(1, len(items)))

    def _a_number_among(self, letters):
        return self.random.choice([(text, letter) for text, letter in letters.items() if text.isdigit()])


def _true_key(stem):
    return next(keys[stem] for keys in QUIZZES if stem in keys)


def machine(teacher, platform):
    class Machine(RuleBasedStateMachine):
        """It has one rule, since Hypothesis leaves whole rules out of a run, and each run here is dear."""

        @initialize(random=st.randoms(use_true_random=True))
        def start(self, random):
            self.steps = Steps(teacher, platform, random)
            self.steps.add_file()
            self.steps.write_a_quiz(QUIZZES[0])
            self.steps.publish(*self.steps.model.quizzes)

        @rule()
        def take_a_step(self):
            steps, possible = self.steps, self.steps.possible()
            common = steps.add_file, steps.answer_online, steps.enter_a_paper
            (step,) = steps.random.choices(list(possible), [3 if step in common else 1 for step in possible])
            note(step.__name__)
            step(*steps.random.choice(possible[step]))

        @invariant()
        def all_screens_agree(self):
            self.steps.screens.check()

    return Machine


def test_every_screen_and_export_agrees_with_the_model_after_every_step(database_url, tmp_path):
    site = open_site(tmp_path / "data", url=URL, database=database_url, settings=Settings())
    with closing(site.database), TestClient(create_app(site), base_url=URL) as client:
        client.headers["Authorization"] = f"Bearer {site.keys.token}"
        walks = settings(max_examples=WALKS, stateful_step_count=STEPS, phases=[Phase.generate])
        run_state_machine_as_test(machine(signed_in(client, tmp_path / "data"), client), settings=walks)
