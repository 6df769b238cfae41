"""The web app as its users meet it, for tests and benchmarks: a teacher who fills in forms, and a real process."""

import re
import subprocess
import sys
from contextlib import contextmanager
from html import unescape

import httpx2


class Teacher:
    """Sends each form with its session's token. The client is signed in already, or with the `credentials`."""

    def __init__(self, client, **credentials):
        self.client = client
        if credentials:
            client.post("/sign-in", data=credentials)
        self.csrf = hidden(self.get("/"), "csrf")

    def get(self, address):
        return self.client.get(address, follow_redirects=True, headers={"Accept": "text/html"})

    def post(self, address, /, files=None, **fields):
        data = {name.replace("__", "-"): value for name, value in fields.items()} | {"csrf": self.csrf}
        return self.client.post(address, data=data, files=files, follow_redirects=True, headers={"Accept": "text/html"})

    def invite(self, name, email):
        """The link that a new teacher is sent."""
        return shown_once(self.post("/teachers", name=name, email=email).raise_for_status())

    def account_of(self, name):
        """The address of the administrators' page about a teacher."""
        return re.search(f'href="(/teachers/\\w+)">{name}<', self.get("/teachers").text)[1]

    def new_class(self, name="7B", **files):
        """The class's address. Each of `files` is the text of a CSV of results."""
        address = self.post("/classes", name=name).url.path
        for stem, text in files.items():
            self.post(self.drop(address, {f"{stem}.csv": text}).url.path, do="add").raise_for_status()
        return address

    def drop(self, address, files):
        return self.post(f"{address}/files", files=[("files", (name, data)) for name, data in files.items()])

    def add(self, address, files, *answers):
        """Add files, choosing on the receipt the options that begin with any of `answers`."""
        receipt = self.drop(address, files)
        return self.post(receipt.url.path, do="add", asked="yes", **radios(receipt, *answers)).raise_for_status()

    def new_quiz(self, address, *questions):
        made = self.post(f"{address}/compose", title="Quiz", source="paste", text="\n".join(questions))
        return made.raise_for_status().url.path

    def publish(self, quiz):
        """The path of each student's link, by their name."""
        self.post(f"{quiz}/publish", reviewed=hidden(self.get(quiz), "reviewed"), leave__out="yes").raise_for_status()
        return self.links(quiz)

    def links(self, quiz):
        matches = re.findall(
            r'href="[^"]*(/q/[\w-]+)" aria-label="Open the quiz of ([^"]*)"', self.get(f"{quiz}/hand-out").text
        )
        return {unescape(name): path for path, name in matches}


def said(page):
    """A page's text, on one line."""
    return " ".join(unescape(re.sub(r"<[^>]+>", " ", page.text)).split())


def hidden(page, name):
    """The value of a page's first hidden field of that name."""
    return unescape(re.search(f'type="hidden" name="{name}" value="([^"]*)"', page.text)[1])


def shown_once(page):
    """The link or token that has just been made."""
    return unescape(re.search(r'id="shown-once" value="([^"]*)"', page.text)[1])


def radios(page, *labels):
    """What a page's radio buttons send, once those whose labels begin with any of `labels` have been chosen."""
    buttons = re.findall(r'type="radio" name="([^"]*)" value="([^"]*)" required( checked)?> <span>([^<]*)', page.text)
    usual = {name: unescape(value) for name, value, checked, _ in buttons if checked}
    return usual | {name: unescape(value) for name, value, _, label in buttons if unescape(label).startswith(labels)}


def options(page, number):
    """The letter of each option of a question on a student's page, by its text."""
    matches = re.findall(f'name="q{number}" value="([A-Z])" aria-label="([^"]*)"', page.text)
    return {unescape(text): letter for letter, text in matches}


@contextmanager
def running(folder, *arguments):
    """`misstep serve` on a free port of this computer. Gives the process, and a client that carries the API's token."""
    command = [sys.executable, "-m", "misstep", "serve", "--port", "0", "--data", folder, "--no-browser", *arguments]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as process:
        try:
            url = re.search(r"http://127\.0\.0\.1:\d+", process.stdout.readline())[0]
            token = {"Authorization": f"Bearer {(folder / 'api-token').read_text().strip()}"}
            limits = httpx2.Limits(max_connections=200, max_keepalive_connections=200)
            with httpx2.Client(base_url=url, headers=token, timeout=60, limits=limits, trust_env=False) as client:
                yield process, client
        finally:
            process.terminate()


def signed_in(client, folder):
    return Teacher(client, secret=(folder / "teacher-secret").read_text())
