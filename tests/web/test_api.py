import json
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from io import BytesIO
from zipfile import ZipFile

import httpx2
import pytest
from model_server import ModelServer, Raw
from scripted_class import UNREADABLE, ScriptedClass
from web_client import options, running, signed_in

import misstep
from misstep import ModelSettings

SUMS = [("1/2 + 1/3", "2/5"), ("2/5 + 1/3", "3/8"), ("1/4 + 1/5", "2/9")]
BATCH = {"responses": [{"student": "a/007", "question": stem, "response": response} for stem, response in SUMS]}
STUDENT = "/api/classes/7b/students/a/007"


@pytest.fixture
def api(platform):
    assert platform.post("/api/classes", json={"name": "7B", "id": "7b"}).status_code == 201
    return platform


def counted(api):
    """The number of responses in the class's export."""
    return len(ZipFile(BytesIO(api.get("/api/classes/7b/export").content)).read("responses.csv").splitlines()) - 1


def until(api, job, reached):
    deadline = time.monotonic() + 120
    while not reached(reply := api.get(job.headers["location"]).json()):
        assert time.monotonic() < deadline and reply["state"] != "failed", reply
        time.sleep(0.05)
    return reply


def test_responses_become_a_prototype_and_personal_distractors(api):
    assert api.post("/api/classes/7b/responses", json=BATCH).json()["responses"] == 3
    (held, *_) = api.get(f"{STUDENT}/prototype").json()["misconceptions"]
    assert (held["id"], {seen["response"] for seen in held["evidence"]}) == (
        "adds_tops_and_bottoms",
        {"2/5", "3/8", "2/9"},
    )
    reply = api.post(f"{STUDENT}/distractors", json={"question": "2/3 + 1/4"}).json()
    best = reply["distractors"][0]
    assert (reply["answer"], best["text"], best["source"], bool(best["steps"])) == ("11/12", "3/7", "student", True)
    newcomer = api.post("/api/classes/7b/students/new/distractors", json={"question": "2/3 + 1/4"}).json()
    assert "student" not in {option["source"] for option in newcomer["distractors"]}


def test_a_retried_batch_counts_once_even_after_its_student_is_deleted(api):
    first, second = (api.post("/api/classes/7b/responses", json=BATCH).json() for _ in range(2))
    assert (first | {"repeated": True}, counted(api)) == (second, 3)
    assert api.delete(STUDENT).status_code == 204
    api.post("/api/classes/7b/responses", json=BATCH)
    assert (counted(api), api.get(f"{STUDENT}/prototype").status_code) == (0, 404)


def test_a_batch_id_cannot_be_used_for_other_responses(api):
    api.post("/api/classes/7b/responses", json=BATCH | {"batch_id": "b1"})
    other = {"responses": BATCH["responses"][:1], "batch_id": "b1"}
    assert api.post("/api/classes/7b/responses", json=other).status_code == 409


def test_the_receipt_names_each_row_that_is_left_out(api):
    rows = [*BATCH["responses"], {"student": "7", "question": "1 + 1", "response": "", "time": "2026-09-14T09:00:00Z"}]
    (left_out,) = api.post("/api/classes/7b/responses", json={"responses": rows}).json()["left_out"]
    assert (left_out["place"].endswith("row 4"), "blank" in left_out["reason"]) == (True, True)


def test_ids_are_taken_exactly(api):
    rows = [
        {"student": id_, "name": "Student 07", "question": "1 + 1", "response": "1"} for id_ in ("007", "7", "x", "X")
    ]
    api.post("/api/classes/7b/responses", json={"responses": rows})
    assert [row["student"] for row in api.get("/api/classes/7b/students").json()] == ["007", "7", "X", "x"]


def test_a_key_that_the_stem_contradicts_gets_no_distractors(api):
    reply = api.post(f"{STUDENT}/distractors", json={"question": "2/3 + 1/4", "answer": "3/7"}).json()
    assert (reply["distractors"], "11/12" in reply["note"]) == ([], True)


def test_an_answer_is_explained_at_once_or_by_a_job(api):
    body = {"question": "5 + 3 × 4", "response": "32"}
    reply = api.post("/api/explain", json=body).json()
    assert reply["explanations"][0]["steps"][-1]["result"] == "32"
    job = api.post("/api/jobs", json=body | {"kind": "explain"})
    assert until(api, job, lambda now: now["state"] == "done")["result"] == reply


@pytest.mark.parametrize(
    ("path", "body", "status", "message"),
    [
        ("/api/classes/9z/responses", BATCH, 404, "no such class"),
        ("/api/classes/7b/responses", {"responses": [{"student": "7", "question": "1"}]}, 422, "responses.0.response"),
        ("/api/explain", {"question": "1 + 1", "response": "3", "model": "openai:any"}, 422, "body.model: Extra"),
        ("/api/explain", {"question": "2/3 + 1/4", "answer": "3/7", "response": "1"}, 422, "11/12"),
        ("/api/jobs", {"kind": "prepare", "class_id": "9z"}, 404, "no such class"),
    ],
)
def test_a_refusal_names_its_cause(api, path, body, status, message):
    refused = api.post(path, json=body)
    assert (refused.status_code, message in refused.json()["detail"]) == (status, True)


@pytest.mark.parametrize(
    "body", [b'{"question": "\\ud800", "response": "1"}', b"[" * 100_000, b"\xff", b'{"\\ud800": 1}']
)
def test_broken_json_is_a_4xx(api, body):
    assert api.post("/api/explain", content=body, headers={"Content-Type": "application/json"}).status_code in (
        400,
        422,
    )


def test_a_models_job_shows_progress_survives_a_kill_and_sends_no_name(tmp_path):
    """The model is scripted: this tests plumbing, never accuracy."""
    made, release = ScriptedClass(UNREADABLE[:1], students=3, past=2, new=1), threading.Event()
    for row in made.responses[2:]:  # Only a search finds this mistake, so more calls follow the one for plans.
        row["response"] = row["distractor_2"]

    def answer(request):
        if request.role == "turns":
            release.wait(60)
        return made.answer(request)

    rows = [{name: row[name] for name in ("student", "question", "answer", "response")} for row in made.responses]
    student, asked = made.responses[0]["student"], made.questions[0]
    with ModelServer(answer) as model:
        arguments = (tmp_path, "--model", "scripted", "--base-url", model.url, "--concurrency", "1")
        with running(*arguments) as (process, api):
            api.post("/api/classes", json={"name": "7B", "id": "7b"})
            api.post("/api/classes/7b/responses", json={"responses": rows}).raise_for_status()
            job = api.post("/api/jobs", json={"kind": "prepare", "class_id": "7b", "questions": [asked]})
            until(api, job, lambda _: len(model.requests) > 1)
            waiting = api.post(f"/api/classes/7b/students/{student}/distractors", json=asked).json()
            assert (waiting["partial"], [request.role for request in model.requests]) == (True, ["plan", "turns"])
            assert "The model is at work" in signed_in(api, tmp_path).get("/classes/7b").text
            process.kill()
        release.set()
        with running(*arguments) as (_, api):
            done = until(api, job, lambda now: now["state"] == "done")
            assert done["total"] > 0
            reply = api.post(f"/api/classes/7b/students/{student}/distractors", json=asked).json()
            assert (reply["partial"], bool(reply["distractors"][0]["misconception"])) == (False, True)
    bodies = [str(request.body) for request in model.requests]
    assert [bodies.count(body) for body in bodies[:2]] == [1, 2]  # Only the call that was cut short is sent again.
    assert not any(row["student"] in body for row in made.responses for body in bodies)


def test_a_job_whose_calls_are_lost_says_so_and_the_teacher_can_ask_again(tmp_path):
    made = ScriptedClass(UNREADABLE[:1], students=0, past=0, new=1)
    with ModelServer(lambda _: Raw(status=503)) as model:
        settings = ModelSettings(name="scripted", base_url=model.url, retries=0)
        with (
            misstep.serve(port=0, data=tmp_path, browser=False, model=settings) as server,
            httpx2.Client(
                base_url=server.url, headers={"Authorization": f"Bearer {server.token}"}, trust_env=False
            ) as api,
        ):
            teacher = signed_in(api, tmp_path)
            group = teacher.new_class()
            quiz = teacher.new_quiz(group, "{question} | {answer}".format(**made.questions[0]))
            job = api.post(
                "/api/jobs", json={"kind": "prepare", "class_id": group.split("/")[-1], "questions": made.questions}
            )
            assert "lost" in until(api, job, lambda now: now["state"] == "failed")["message"]
            assert "Ask the model" in teacher.get(quiz).text


def test_a_kill_loses_no_acknowledged_write_and_retries_count_once(tmp_path, database_url):
    names, acknowledged = [f"Student {n:02}" for n in range(30)], []
    with running(tmp_path, "--database", database_url) as (process, api):
        api.post("/api/classes", json={"name": "7B", "id": "7b"})
        teacher = signed_in(api, tmp_path)
        teacher.post("/classes/7b/students", names="\n".join(names))
        links = teacher.publish(teacher.new_quiz("/classes/7b", "2/3 + 1/4", "5 + 3 × 4"))
        answers = [(f"{link}/answers", {"data": {f"q{n}": "B"}}) for n in (1, 2) for link in links.values()]
        batches = [
            ("/api/classes/7b/responses", {"json": {"responses": [BATCH["responses"][0] | {"student": name}]}})
            for name in names
        ]
        writes = [write for trio in zip(answers[:30], batches, answers[30:], strict=True) for write in trio]

        def send(write):
            with suppress(httpx2.TransportError):
                api.post(write[0], **write[1]).raise_for_status()
                acknowledged.append(write)
                if len(acknowledged) >= 40:
                    process.kill()

        with ThreadPoolExecutor(12) as pool:
            list(pool.map(send, writes))
    assert 40 <= len(acknowledged) < len(writes)

    with running(tmp_path, "--database", database_url) as (_, api):
        for path, body in acknowledged:
            if "data" in body:
                page, (name,) = api.get(path.removesuffix("/answers")), body["data"]
                text = next(text for text, letter in options(page, name[1]).items() if letter == "B")
                assert f'name="{name}" value="B" aria-label="{text}" checked' in page.text
            else:
                assert api.post(path, **body).json()["repeated"]
        for path, body in [*writes, *((link, {"data": {"do": "hand-in"}}) for link in [*links.values()] * 2)]:
            api.post(path, **body, follow_redirects=True).raise_for_status()
        stored = json.loads(ZipFile(BytesIO(api.get("/api/classes/7b/export").content)).read("class.json"))
        assert (len(stored["responses"]), len(stored["answers"]), counted(api)) == (30, 60, 90)
