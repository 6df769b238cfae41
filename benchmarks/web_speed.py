"""The web app's speed for a simulated class, over HTTP on loopback.

    python benchmarks/web_speed.py [DATABASE_URL] [--students 150]

The class has 60 past questions, answered over six weeks. Beside each time is the server's own CPU time, which other
work on the machine does not inflate (on Linux).
"""

import argparse
import os
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from datetime import date, timedelta
from pathlib import Path
from random import Random
from statistics import median, quantiles
from threading import Barrier

from web_client import running, signed_in

from misstep import Question
from misstep.engine.paths import reason
from misstep.engine.simulation import simulated_response
from misstep.reading import read_problem

FIRST_STUDENT = "Student 001"
WEEKS = 6
GROUP = "/classes/bench"


def stems(week):
    sums = [f"{n}/{n + 2 + week} {'+×÷'[n % 3]} 2/{n + 4}" for n in range(1, 7)]
    others = [f"0.{week + 2} × 0.3", f"{week + 1}.5 + 0.25", f"{week + 4} + 3 × 4", f"-{week + 3} - 5"]
    return [f"Work out {calculation}" for calculation in sums + others]


def batches(students):
    """Each week's responses."""
    random = Random(0)
    weeks = [[reason(read_problem(Question(stem, ""))) for stem in stems(week)] for week in range(WEEKS)]
    known = {id_: reasoning.misconceptions[id_] for reasoning in weeks[0] for id_ in reasoning.misconceptions}
    common = sorted((id_ for id_ in known if not known[id_].slip), key=lambda id_: (-known[id_].odds, id_))[:15]
    holds = {student: random.sample(common, 2) for student in students}
    for week, reasonings in enumerate(weeks):
        yield [
            {
                "student": student,
                "question": reasoning.question.stem,
                "answer": reasoning.question.key,
                "response": simulated_response(reasoning, holds[student], random),
                "time": str(date.today() - timedelta(weeks=WEEKS - week)),
            }
            for student in students
            for reasoning in reasonings
        ]


class Stopwatch:
    """Times requests by the clock, and by the CPU that the server spends."""

    def __init__(self, process):
        self._stat = Path(f"/proc/{process.pid}/stat")

    def cpu(self):
        fields = self._stat.read_text().split() if self._stat.exists() else ["nan"] * 15
        return 1000 * (float(fields[13]) + float(fields[14])) / os.sysconf("SC_CLK_TCK")

    def __call__(self, request, times=1):
        """Each request's milliseconds, and the mean CPU milliseconds."""
        before = self.cpu()
        return [timed(request, n) for n in range(times)], (self.cpu() - before) / times


def timed(request, *arguments):
    start = time.perf_counter()
    response = request(*arguments)
    assert response.status_code < 400, response.text
    return 1000 * (time.perf_counter() - start)


def spread(times):
    return f"median {median(times):.1f} ms, p95 {quantiles(times, n=20)[-1]:.1f} ms"


def look_ups(api, watch, students):
    times, cpu = watch(lambda _: api.get("/static/icon.svg"), 2 * len(students))
    print(f"A static file: {spread(times)}, CPU {cpu:.1f} ms")
    floor = median(times)

    def distractors(n):
        return api.post(
            f"/api{GROUP}/students/{students[n % len(students)]}/distractors", json={"question": stems(WEEKS)[0]}
        )

    for label in ("the first since the start", "the first after a change"):
        change(api)
        (first,), cpu = watch(distractors)
        print(f"Distractors, {label}: {first:.0f} ms, CPU {cpu:.0f} ms")
    times, cpu = watch(distractors, 4 * len(students))
    print(f"Distractors for a known question: {spread(times)}, CPU {cpu:.1f} ms, {median(times) / floor:.1f}x the file")


def change(api):
    """Add one response, so that the class must be worked out again."""
    row = {"student": FIRST_STUDENT, "question": stems(0)[-1], "response": "2", "time": str(date.today())}
    api.post(f"/api{GROUP}/responses", json={"responses": [row], "batch_id": str(time.time_ns())}).raise_for_status()


def pages(teacher, watch, addresses):
    for name, address in addresses.items():

        def get(_, address=address):
            return teacher.get(address)

        cases = {"first visit": [watch(get)], "again": [watch(get, 7)], "after a change": []}
        for _ in range(3):
            change(teacher.client)
            cases["after a change"].append(watch(get))
        medians = {
            case: (median(median(times) for times, _ in runs), median(cpu for _, cpu in runs))
            for case, runs in cases.items()
        }
        print(f"{name:15}", *(f"| {case} {clock:4.0f} ms, CPU {cpu:4.0f}" for case, (clock, cpu) in medians.items()))


def sit(api, watch, links):
    """Everyone opens their link at the same moment, answers with no pause, hands in and reads their feedback."""
    together = Barrier(len(links))

    def student(link):
        random = Random(link)
        together.wait()
        timed(api.get, link)
        saves = [
            timed(lambda n: api.post(f"{link}/answers", data={f"q{n}": random.choice("ABCD")}), n) for n in range(1, 11)
        ]
        timed(lambda: api.post(link, data={"do": "hand-in"}, follow_redirects=True))
        return saves

    start, before = time.perf_counter(), watch.cpu()
    with ThreadPoolExecutor(len(links)) as pool:
        saves = [save for by_student in pool.map(student, links) for save in by_student]
    print(f"{len(links)} students at once: {len(saves):,} answers and no error in {time.perf_counter() - start:.1f} s,")
    print(f"  CPU {(watch.cpu() - before) / 1000:.1f} s; a save takes {spread(saves)}")


def main(class_size=150, database_url=None):
    students = [f"Student {number:03}" for number in range(1, class_size + 1)]
    database = ["--database", database_url] if database_url else []
    with tempfile.TemporaryDirectory() as name, running(Path(name), *database) as (process, api):
        watch, teacher = Stopwatch(process), signed_in(api, Path(name))
        api.post("/api/classes", json={"name": "Simulated", "id": "bench"})
        for batch in batches(students):
            api.post(f"/api{GROUP}/responses", json={"responses": batch}).raise_for_status()
        look_ups(api, watch, students)
        quiz = teacher.new_quiz(GROUP, *stems(WEEKS))
        student = f"{GROUP}/student?id={FIRST_STUDENT}"
        pages(teacher, watch, {"Misconceptions": GROUP, "Students": f"{GROUP}/students", "One student": student})
        pages(teacher, watch, {"Progress": f"{GROUP}/progress", "Review": quiz})
        links = teacher.publish(quiz)
        pages(teacher, watch, {"Hand out": f"{quiz}/hand-out", "Slips": f"{quiz}/slips", "Grid": f"{quiz}/enter"})
        sit(api, watch, list(links.values()))
        assert f"{class_size} of {class_size}" in teacher.get(f"{quiz}/results").text
        pages(teacher, watch, {"Results": f"{quiz}/results", "Feedback": links[FIRST_STUDENT]})
        api.delete(f"/api{GROUP}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("database_url", nargs="?")
    parser.add_argument("--students", type=int, default=150)
    arguments = parser.parse_args()
    main(arguments.students, arguments.database_url)
