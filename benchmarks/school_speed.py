"""The time that each page takes in a simulated department, over HTTP on loopback.

    python benchmarks/school_speed.py [--teachers 20] [--classes 100] [--weeks 12] [--data DIR]

The server first works every class out. A first visit is then to a class that nobody has opened, and a change is one new
response. Each figure is the slowest of several classes. Beside it is the server's own CPU time, which other work on the
machine does not inflate (on Linux).
"""

import argparse
import re
import tempfile
import time
from contextlib import closing
from itertools import cycle, islice
from pathlib import Path
from statistics import median

from simulated_school import STUDENTS, YEAR_GROUPS, fill, reasonings
from web_client import running, signed_in
from web_speed import Stopwatch

from misstep.store import library, library_questions, quizzes, scripts
from misstep.store.database import Database
from misstep.store.library_questions import LibraryQuestion
from misstep.store.teachers import FIRST_ADMINISTRATOR
from misstep.web.data_folder import DATABASE_FILE

CLASS_PAGES = {
    "Misconceptions": "{group}",
    "Quizzes": "{group}/quizzes",
    "Students": "{group}/students",
    "One student": "{group}/student?id=" + STUDENTS[0],
    "Progress": "{group}/progress",
    "Marks": "{group}/marks",
    "Add results": "{group}/files",
    "New quiz": "{group}/compose",
    "Review": "{draft}",
    "Hand out": "{quiz}/hand-out",
    "Grid": "{quiz}/enter",
    "Results": "{quiz}/results",
    "Feedback": "{link}",
}


def addresses_in(database, class_count):
    """For each class the parts of `CLASS_PAGES`, and the addresses of the pages that are about no one class."""
    with database.reading() as tx:
        by_class = []
        for class_id in (f"class-{number}" for number in range(class_count)):
            listed = quizzes.listed(tx, class_id)
            draft, quiz = listed[0], next(one for one in listed if one.published)
            link = scripts.sittings_of(tx, quiz.id)[STUDENTS[0]].link
            parts = {"draft": f"/quizzes/{draft.id}", "quiz": f"/quizzes/{quiz.id}", "link": f"/q/{link}"}
            by_class.append({"group": f"/classes/{class_id}", **parts})
        *_, shared, bank = sorted(library.listed(tx, FIRST_ADMINISTRATOR), key=lambda one: one.title == "Bank")
        question = library_questions.of_quiz(tx, shared.id)[0]
    return by_class, {
        "Classes": "/",
        "Teachers": "/teachers",
        "School": "/school",
        "Library": "/library",
        "A library quiz": f"/library/{shared.id}",
        "Its question": f"/library/{shared.id}/questions/{question.id}",
        "A bank's end": f"/library/{bank.id}?page=999999",
        "Picking": "/library/questions",
        "A search": "/library/questions?words=times+17",
    }


def unused_quizzes(database, count):
    """The addresses of new library quizzes, whose questions the server has never met."""
    with database.writing() as tx:
        ids = [library.create(tx, FIRST_ADMINISTRATOR, "Unused") for _ in range(count)]
        for number, id_ in enumerate(ids):
            library_questions.add(tx, id_, [LibraryQuestion(one.question) for one in reasonings(YEAR_GROUPS, number)])
    return [f"/library/{id_}" for id_ in ids]


def change(teacher, group):
    """Add one response, so that the class must be worked out again."""
    row = {"student": STUDENTS[0], "question": "Work out 3 + 4 × 2", "answer": "11", "response": "14"}
    teacher.client.post(f"/api{group}/responses", json={"responses": [row], "batch_id": str(time.time_ns())})


def wait_until_idle(watch):
    before = float("-inf")
    while watch.cpu() - before > 20:
        before = watch.cpu()
        time.sleep(1)


def memory_of(process):
    status = Path(f"/proc/{process.pid}/status")
    return int(re.search(r"VmHWM:\s*(\d+)", status.read_text())[1]) / 1024 if status.exists() else float("nan")


def report(name, cases):
    def figures(runs):
        clock, cpu = max(times[0] for times, _ in runs), [cpu for _, cpu in runs]
        return f"{clock:4.0f} ms, CPU {max(cpu):4.0f} (median {median(cpu):3.0f})"

    print(f"{name:19}", *(f"| {case} {figures(runs)}" for case, runs in cases.items()))


def measure(folder, class_count, tries):
    with closing(Database(folder / DATABASE_FILE)) as database:
        by_class, others = addresses_in(database, class_count)
        unused = unused_quizzes(database, tries)
    with running(folder) as (process, client):
        watch, teacher, unopened = Stopwatch(process), signed_in(client, folder), cycle(by_class)

        def visit(address):
            return watch(lambda _: teacher.get(address))

        report("Across classes", {"during the start": [visit("/department")]})
        while "data-working" in teacher.get("/department/progress").text:
            time.sleep(2)
        wait_until_idle(watch)
        print(f"The start took {watch.cpu() / 1000:.0f} s of CPU, with {class_count} classes worked out.")
        for name, address in CLASS_PAGES.items():
            cases = {"first visit": [], "again": [], "after a change": []}
            for _ in range(tries):
                parts = next(unopened)
                for case, runs in cases.items():
                    if case == "after a change":
                        change(teacher, parts["group"])
                    runs.append(visit(address.format(**parts)))
            report(name, cases)
        for title in ("Review, just given", "Review, given again"):
            runs = []
            for parts, address in zip(islice(unopened, tries), cycle(unused)):
                ticked = {f"class-{parts['group'].rpartition('/')[2]}": "on", "csrf": teacher.csrf}
                runs.append(visit(client.post(f"{address}/give", data=ticked).headers["location"]))
            report(title, {"first visit": runs})
        for name, address in others.items():
            report(name, {"first visit": [visit(address)], "again": [visit(address)]})
        again = visit("/department")
        change(teacher, by_class[0]["group"])
        report("Across classes", {"again": [again], "after a change": [visit("/department")]})
        print(f"The server's memory peaked at {memory_of(process):.0f} MB.")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name, usual in {"teachers": 20, "classes": 100, "weeks": 12, "bank": 50_000, "tries": 5}.items():
        parser.add_argument(f"--{name}", type=int, default=usual)
    parser.add_argument("--data", type=Path, help="Keep the department here, and use it again if it is there.")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        folder = given.data or Path(temporary)
        if not (folder / DATABASE_FILE).exists():
            folder.mkdir(exist_ok=True)
            with closing(Database(folder / DATABASE_FILE)) as database:
                sizes = {"teacher_count": given.teachers, "class_count": given.classes, "bank_size": given.bank}
                fill(database, weeks=given.weeks, **sizes)
        measure(folder, given.classes, given.tries)


if __name__ == "__main__":
    main()
