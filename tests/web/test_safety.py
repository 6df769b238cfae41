import re
import socket
import stat
from contextlib import closing
from dataclasses import replace
from queue import Queue

import httpx2
import pytest
from fastapi.testclient import TestClient
from web_client import options, signed_in

import misstep
from misstep.records import InputError, Settings
from misstep.store.account_links import Purpose
from misstep.store.teachers import FIRST_ADMINISTRATOR
from misstep.web import app as application
from misstep.web.keys import Keys
from misstep.web.limits import RateLimit
from misstep.web.running import open_site
from misstep.web.signing_in import new_link


def sign_in_link(site):
    with site.database.writing() as tx:
        return new_link(tx, site, FIRST_ADMINISTRATOR, Purpose.SIGN_IN)


def test_the_api_answers_401_to_all_but_its_token_and_the_schema_is_open(stranger, teacher):
    paths = stranger.get("/openapi.json").json()["paths"]
    assert all(path.startswith("/api/") for path in paths)
    for path, operations in paths.items():
        for method in operations:
            for client, headers in (
                (stranger, {}),
                (teacher.client, {}),
                (stranger, {"Authorization": b"Bearer \xe9"}),
            ):
                refused = client.request(method, re.sub(r"\{\w+\}", "1", path), headers=headers, content="{")
                assert (refused.status_code, refused.headers["www-authenticate"]) == (401, "Bearer")


def test_the_printed_link_signs_in_once(site, stranger, app):
    address = sign_in_link(site)
    assert stranger.get(address).url.path == "/"
    assert "has been used" in TestClient(app, base_url=site.url).get(address).text


def test_signing_out_ends_the_session_even_for_a_copy_of_the_cookie(teacher, stranger):
    stranger.cookies.update(teacher.client.cookies)
    assert stranger.get("/").url.path == "/"
    teacher.post("/sign-out")
    assert stranger.get("/").url.path == "/sign-in"


def test_a_new_data_folder_is_private(tmp_path):
    with misstep.serve(port=0, data=tmp_path / "data", browser=False) as server:
        paths = server.folder, *server.folder.iterdir()
        assert {stat.S_IMODE(path.stat().st_mode) & 0o077 for path in paths} == {0}


def test_keys_last_until_their_files_are_deleted(site, teacher, tmp_path):
    folder = tmp_path / "data"
    assert Keys(folder).token == site.keys.token
    (folder / "teacher-secret").unlink()
    renewed = replace(site, keys=Keys(folder))
    (session,) = teacher.client.cookies.values()
    client = TestClient(application.create_app(renewed), base_url=site.url, cookies={renewed.cookie: session})
    assert client.get("/").url.path == "/sign-in"


@pytest.mark.parametrize(
    ("then", "to"), [("/platforms", "/platforms"), ("//example.org", "/"), ("/\\example.org", "/")]
)
def test_signing_in_leads_only_to_this_site(stranger, tmp_path, then, to):
    secret = (tmp_path / "data/teacher-secret").read_text()
    assert (
        stranger.post("/sign-in", data={"secret": secret, "then": then}, follow_redirects=False).headers["location"]
        == to
    )


def test_guesses_at_the_secret_are_slowed(stranger):
    tries = [stranger.post("/sign-in", data={"secret": "guess"}) for _ in range(13)]
    assert [reply.status_code for reply in tries[:10]] == [401] * 10
    assert any(reply.status_code == 429 and int(reply.headers["retry-after"]) > 0 for reply in tries[10:])


def test_one_busy_link_does_not_stop_the_others(site, links):
    slow = replace(site, by_link=RateLimit(requests=2, seconds=2000))
    phone = TestClient(application.create_app(slow), base_url=site.url)
    assert [phone.get(links["Student 01"]).status_code for _ in range(3)] == [200, 200, 429]
    assert phone.get(links["Student 02"]).status_code == 200


@pytest.mark.parametrize(("host", "status"), [("localhost:9", 200), ("[::1]", 200), ("example.org", 400), ("[", 400)])
def test_only_its_own_host_names_are_answered(stranger, host, status):
    assert stranger.get("/sign-in", headers={"Host": host}).status_code == status


@pytest.mark.parametrize(
    "headers", [{"Origin": "http://example.org"}, {"Origin": "http://127.0.0.1:9"}, {"Sec-Fetch-Site": "same-site"}]
)
def test_a_form_from_another_site_changes_nothing(teacher, headers):
    assert (
        teacher.client.post("/classes", data={"csrf": teacher.csrf, "name": "9Z"}, headers=headers).status_code == 403
    )
    assert "9Z" not in teacher.get("/").text


def test_large_bodies_are_refused_whether_or_not_they_say_their_length(teacher, platform, group, stranger, links):
    refused = teacher.drop(group, {"big.csv": b"x" * (20 * 2**20 + 1)})
    assert (refused.status_code, "limit of 20 MB" in refused.text) == (413, True)
    assert platform.post("/api/explain", content=iter([b" " * 2**20] * 11)).status_code == 413
    assert stranger.post(links["Student 01"], data={"own1": "9" * 2**19}).status_code == 413


def test_every_answer_carries_a_strict_policy(stranger):
    for path in ("/sign-in", "/nothing", "/api/classes", "/q/nothing"):
        headers = stranger.get(path).headers
        assert headers["content-security-policy"].startswith("default-src 'none'")
        assert "unsafe" not in headers["content-security-policy"]
        assert (headers["cache-control"], headers["x-content-type-options"]) == ("no-store", "nosniff")
    assert stranger.get("/docs").status_code == 404


def test_behind_https_the_cookie_is_secure_and_links_use_the_public_address(tmp_path):
    site = open_site(tmp_path, url="https://maths.example", database=None, settings=Settings())
    with closing(site.database):
        client = TestClient(application.create_app(site), base_url=site.url)
        cookie = client.get(sign_in_link(site), follow_redirects=False).headers["set-cookie"]
        assert cookie.startswith("__Host-")
        assert {"HttpOnly", "Secure", "SameSite=lax"} <= set(cookie.split("; "))
        teacher = signed_in(client, tmp_path)
        quiz = teacher.new_quiz(teacher.new_class(week="student,question,response\nStudent 01,1 + 1,3"), "2/3 + 1/4")
        (path,) = teacher.publish(quiz).values()
        assert f"https://maths.example{path}" in teacher.get(f"{quiz}/links.csv").text


def test_a_students_page_is_the_same_whichever_option_is_the_key(stranger, links):
    page = stranger.get(links["Student 01"])
    assert {"11/12", "3/7"} <= options(page, 1).keys()
    rows = re.findall(r'<div class="choice">.*?</label>', page.text, re.DOTALL)
    assert len({re.sub(r'"q\d"|value="[A-E]"|aria-label="[^"]*"|<span>.*</span>', "", row) for row in rows}) == 1
    for secret in ("Student 02", "7B", "denominator", "personal", "/classes/", "/quizzes/", links["Student 02"]):
        assert secret not in page.text
    saved = [stranger.post(f"{links['Student 01']}/answers", data={"q1": letter}) for letter in "ABCDE"]
    assert {(reply.status_code, reply.content) for reply in saved} == {(204, b"")}


def test_a_replaced_link_stops_working_and_the_answers_stay(teacher, stranger, draft, links):
    stranger.post(f"{links['Student 01']}/answers", data={"q1": "B"})
    teacher.post(f"{draft}/links", renew="Student 01")
    assert stranger.get(links["Student 01"]).status_code == 404
    assert re.search(r'value="B"[^>]* checked', stranger.get(teacher.links(draft)["Student 01"]).text)


def test_users_text_stays_text_on_every_page(teacher, stranger):
    name = "<script>alert(1)</script>"
    group = teacher.new_class(name, week=f"student,question,response\n=1+1 {name},1/2 + 1/3,2/5")
    quiz = teacher.new_quiz(group, "2/3 + 1/4")
    teacher.post(
        f"{quiz}/options",
        question=re.search(r'name="question" value="(\w+)"', teacher.get(quiz).text)[1],
        field="a",
        a=name,
    )
    teacher.post(f"{quiz}/settings", title=f'"\r\n{name}', none="on")
    (link,) = teacher.publish(quiz).values()
    pages = [stranger.get(link), stranger.post(link, data={"q1": "E", "own1": name, "do": "hand-in"}), teacher.get("/")]
    pages += [teacher.get(group + path) for path in ("", "/students", "/quizzes", "/settings", "/files", "/compose")]
    pages += [teacher.get(quiz + path) for path in ("", "/hand-out", "/slips", "/enter", "/results")]
    assert [page.url.path for page in pages if page.status_code != 200 or "<script>" in page.text] == []
    table = teacher.get(f"{quiz}/links.csv")
    assert "\n'=1+1" in table.text
    assert re.fullmatch(r"attachment; filename\*=UTF-8''[\w%.-]+", table.headers["content-disposition"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"host": "0.0.0.0"}, "Add --url"),
        ({"url": "https://maths.example/misstep"}, "with no path"),
        ({"port": 70000}, "Choose another --port"),
        ({"base_url": "http://localhost:1/v1"}, "no model"),
    ],
)
def test_a_start_that_cannot_work_says_why(tmp_path, options, message):
    with pytest.raises(InputError, match=message):
        misstep.serve(**{"port": 0} | options, data=tmp_path, browser=False)


def test_it_listens_on_loopback_opens_the_browser_signed_in_and_frees_its_port(tmp_path, monkeypatch):
    opened = Queue()
    monkeypatch.setattr("webbrowser.open", opened.put)
    with (
        misstep.serve(port=0, data=tmp_path) as server,
        httpx2.Client(trust_env=False, follow_redirects=True) as browser,
    ):
        port = int(server.url.removeprefix("http://127.0.0.1:"))
        assert "Start a class" in browser.get(opened.get(timeout=10)).text
        with pytest.raises(InputError, match="already in use"):
            misstep.serve(port=port, data=tmp_path, browser=False)
    socket.create_server(("127.0.0.1", port)).close()
