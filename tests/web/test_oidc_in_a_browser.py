"""Signing in through a real OpenID Connect provider, npm's oidc-provider, on loopback."""

import socket
import subprocess
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pytest
from browsing import DESK, follow, look, needs_a_browser, press
from playwright.sync_api import expect
from sqlalchemy import func, select

import misstep
from misstep.store import schema
from misstep.store.database import Database

pytestmark = needs_a_browser

SCRIPT = Path(__file__).parent / "checkers/provider.mjs"
CLIENT_SECRET = "the client's secret+/"
EMAIL = "a.okafor@school.example"
BUTTON = "Sign in with your school account"


@dataclass
class Provider:
    process: subprocess.Popen
    issuer: str

    def stop(self):
        self.process.terminate()
        self.process.wait()


@contextmanager
def providing(port, address_in="userinfo"):
    command = ["node", SCRIPT, f"http://127.0.0.1:{port}/sign-in/oidc/callback", CLIENT_SECRET, address_in]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            yield Provider(process, next(line for line in process.stdout if line.startswith("http")).strip())
        finally:
            process.terminate()


@pytest.fixture
def port():
    """Each side must know the other's address before it starts."""
    with socket.create_server(("127.0.0.1", 0)) as free:
        return free.getsockname()[1]


@pytest.fixture
def provider(request, port):
    with providing(port, getattr(request, "param", "userinfo")) as provider:
        yield provider


@pytest.fixture
def server(request, provider, port, tmp_path, monkeypatch):
    monkeypatch.setenv("MISSTEP_OIDC_CLIENT_SECRET", getattr(request, "param", CLIENT_SECRET))
    options = {"oidc_issuer": provider.issuer, "oidc_client_id": "misstep"}
    with misstep.serve(port=port, data=tmp_path / "data", browser=False, **options) as server:
        yield server


@pytest.fixture
def invitation(server, teacher):
    return teacher.invite("Ada Okafor", EMAIL)


@pytest.fixture
def sessions(server, invitation):
    """Counts the sessions of everyone but the first administrator."""
    with closing(Database(server.folder / "misstep.sqlite")) as database:

        def count():
            with database.reading() as tx:
                return tx.scalar(select(func.count()).where(schema.sessions.c.teacher_id != "admin"))

        yield count


@pytest.fixture
def at_provider(window, server, invitation):
    """Opens a new window, and goes as far as the provider's page."""

    def opened(email=EMAIL, subject="ada", start=f"{server.url}/platforms"):
        page = window(DESK)
        page.goto(start)
        page.get_by_role("link", name=BUTTON).press("Enter")
        page.get_by_label("Account").fill(subject)
        page.get_by_label("Address").fill(email)
        return page

    return opened


def check_refused(page, server, reason):
    expect(page.get_by_role("alert")).to_contain_text(reason)
    expect(page.get_by_role("link", name=BUTTON)).to_be_visible()
    assert page.request.get(f"{server.url}/account").url.startswith(f"{server.url}/sign-in")


@pytest.mark.parametrize("provider", ["userinfo", "id-token"], indirect=True)
def test_an_invited_teacher_signs_in_and_comes_to_the_page_they_asked_for(at_provider, server, invitation):
    page = at_provider(EMAIL.upper())
    press(page, "Allow")
    expect(page).to_have_url(f"{server.url}/platforms")
    follow(page, "Account")
    expect(page.get_by_role("main")).to_contain_text(f"You sign in as {EMAIL}")
    assert page.request.get(invitation).status == 404


def test_an_invitation_offers_the_schools_account(window, at_provider, invitation):
    page = window(DESK)
    page.goto(invitation)
    look(page, "join-with-a-provider")
    page = at_provider(start=invitation)
    press(page, "Allow")
    expect(page.get_by_role("heading", name="Start a class")).to_be_visible()


def test_a_refusal_an_unverified_address_and_an_uninvited_one_sign_nobody_in(at_provider, server, sessions):
    page = at_provider()
    press(page, "Refuse")
    check_refused(page, server, "was cancelled or refused")
    look(page, "provider-refused")

    page = at_provider()
    page.get_by_label("Verified").uncheck()
    press(page, "Allow")
    check_refused(page, server, "has no verified email address")

    page = at_provider("<b>pupil</b>@school.example", "pupil")
    press(page, "Allow")
    check_refused(page, server, "<b>pupil</b>@school.example has not been invited")
    assert sessions() == 0


def test_a_code_works_once_and_only_in_the_browser_that_asked_for_it(window, at_provider, server, sessions):
    page, visited = at_provider(), []
    cookies = page.context.cookies()
    page.on("request", lambda sent: visited.append(sent.url))
    press(page, "Allow")
    expect(page).to_have_url(f"{server.url}/platforms")
    (callback,) = (url for url in visited if "/oidc/callback?" in url)

    fresh, part_way, copy = window(DESK), at_provider(), window(DESK)
    copy.context.add_cookies(cookies)  # With these, only the provider can tell that the code has been used.
    for other in (fresh, part_way, copy):
        other.goto(callback)
        check_refused(other, server, "has been used")
    assert sessions() == 1


def test_whoever_gets_a_teachers_address_next_is_refused_until_a_reset(at_provider, server, teacher, sessions):
    first = at_provider()
    press(first, "Allow")
    expect(first).to_have_url(f"{server.url}/platforms")
    page = at_provider(subject="a namesake")
    press(page, "Allow")
    check_refused(page, server, "Another account with the address")

    teacher.post(f"{teacher.account_of('Ada Okafor')}/reset").raise_for_status()
    assert sessions() == 0
    page = at_provider(subject="a namesake")
    press(page, "Allow")
    expect(page).to_have_url(f"{server.url}/platforms")


def test_a_provider_that_is_down_is_reported_before_or_after_its_page(window, at_provider, provider, server, sessions):
    page = at_provider()
    form = {"subject": "ada", "email": EMAIL, "verified": "on"}
    resume = page.request.post(page.url, form=form, max_redirects=0).headers["location"]
    callback = page.request.get(resume, max_redirects=0).headers["location"]
    provider.stop()
    page.goto(callback)
    check_refused(page, server, "is not answering")

    page = window(DESK)
    page.goto(server.url)
    follow(page, BUTTON)
    check_refused(page, server, "is not answering")
    assert sessions() == 0


@pytest.mark.parametrize("server", ["a mistyped secret"], indirect=True)
def test_a_wrong_client_secret_is_named_in_the_log(at_provider, server, sessions, caplog):
    page = at_provider()
    press(page, "Allow")
    check_refused(page, server, "tell your technician")
    assert ("invalid_client" in caplog.text, "mistyped" in caplog.text, sessions()) == (True, False, 0)
