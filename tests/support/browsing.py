"""Chromium on a real server, for the web app's tests.

With MISSTEP_PICTURES set to a folder, `look` saves each page there as a picture, at both widths.
"""

import os
import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

import misstep

CHROMIUM = shutil.which("chromium")
AXE = Path(__file__).parents[1] / "web/checkers/node_modules/axe-core/axe.min.js"
DESK, PHONE = {"width": 1280, "height": 800}, {"width": 360, "height": 740}
needs_a_browser = pytest.mark.skipif(
    not (CHROMIUM and AXE.exists()) and not os.environ.get("CI"),
    reason="needs chromium on PATH, and `npm install` in tests/web/checkers",
)
expect.set_options(timeout=20_000)


@pytest.fixture(scope="module")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=CHROMIUM)


@pytest.fixture
def server(tmp_path):
    with misstep.serve(port=0, data=tmp_path / "data", browser=False) as server:
        yield server


@pytest.fixture
def window(browser, server):
    """Opens windows that share no cookie. None may meet a script error, break the policy or reach another host."""
    faults, contexts = [], []

    def opened(viewport, **options):
        contexts.append(browser.new_context(viewport=viewport, **options))
        page = contexts[-1].new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("console", lambda said: "Content Security Policy" in said.text and faults.append(said.text))
        page.on("request", lambda sent: sent.url.startswith(("http://127.0.0.1:", "data:")) or faults.append(sent.url))
        page.on("dialog", lambda dialog: dialog.accept())
        return page

    yield opened
    for context in contexts:
        context.close()
    assert faults == []


def look(page, name):
    """The page has no serious fault of accessibility, and fits a phone."""
    page.wait_for_load_state()
    page.evaluate(AXE.read_text(encoding="utf-8"))
    violations = page.evaluate("axe.run({resultTypes: ['violations'], preload: false}).then(found => found.violations)")
    serious = [
        (violation["id"], violation["nodes"][0]["html"])
        for violation in violations
        if violation["impact"] in ("serious", "critical")
    ]
    assert serious == [], name
    own = page.viewport_size
    for label, size in (("desk", DESK), ("phone", PHONE)):
        page.set_viewport_size(size)
        if folder := os.environ.get("MISSTEP_PICTURES"):
            page.screenshot(path=Path(folder) / f"{name}-{label}.png", full_page=True, caret="initial")
        assert page.evaluate("document.documentElement.scrollWidth") == size["width"], name
    page.set_viewport_size(own)


def press(scope, name):
    scope.get_by_role("button", name=name).first.click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).first.click()


def option(question, text):
    return question.get_by_role("radio", name=text, exact=True)
