"""The Scan page at a desk and on a phone. The marks on the papers are simulated."""

import httpx2
import numpy as np
import pytest
from browsing import DESK, PHONE, follow, look, needs_a_browser, press
from playwright.sync_api import expect
from scanned_class import as_file, printed_in_the_app
from web_client import signed_in

pytestmark = needs_a_browser


@pytest.fixture
def printed(server, tmp_path):
    """The address of a quiz's Scan page, and its papers."""
    with httpx2.Client(base_url=server.url, trust_env=False, timeout=60) as client:
        teacher = signed_in(client, tmp_path / "data")
        rows = (f"{name},1/2 + 1/3,5/6,2/5" for name in ("Ada", "Bo", "Cy"))
        group = teacher.new_class(homework="\n".join(["student,question,answer,response", *rows]))
        quiz = teacher.new_quiz(group, "2/3 + 1/4", "5 + 3 × 4", "0.4 × 0.2")
        teacher.publish(quiz)
        return f"{server.url}{quiz}/scans", printed_in_the_app(teacher, group, quiz)


def choose(page, field, name, *pictures):
    page.set_input_files(
        f"[name={field}]", {"name": name, "mimeType": "image/jpeg", "buffer": as_file(name, *pictures).data}
    )


def opened(page, server, address):
    page.goto(server.invitation)
    page.goto(address)
    return page


def test_a_pdf_is_dropped_and_one_key_settles_each_doubt(window, server, printed):
    address, papers = printed
    page, ada = opened(window(DESK), server, address), papers.marked("Ada", letters={0: "AB", 2: "BC"})
    look(page, "50-scan")
    choose(page, "scans", "pile.pdf", ada, np.ones_like(ada), papers.marked("Bo"))
    expect(page.locator("#latest")).to_have_text("Read 2 pages.")
    expect(page.locator(".doubt").first).to_be_focused()
    page.keyboard.press("-")
    expect(page.get_by_text("Saved: No answer")).to_be_visible()
    look(page, "51-doubts")
    for key in ("ArrowUp", papers.keys("Ada")[0].lower(), papers.keys("Ada")[2]):
        page.keyboard.press(key)
    expect(page.locator("#open")).to_have_text("0")
    page.keyboard.press("Enter")
    expect(page.get_by_role("row", name="Ada")).to_contain_text("3/3")


def test_a_phone_is_told_at_once_to_take_a_page_again(window, server, printed):
    address, papers = printed
    page = opened(window(PHONE, has_touch=True, is_mobile=True), server, address)
    expect(page.get_by_text("Photograph a page")).to_be_visible()
    whole = papers.marked("Ada", letters={1: "AC"})
    choose(page, "photo", "image.jpg", whole[::4, ::4])
    expect(page.locator("#latest")).to_contain_text("again")
    look(page, "52-take-it-again")
    choose(page, "photo", "image.jpg", whole)
    expect(page.locator("#latest")).to_have_text("Read page 1 of Ada, with 1 mark to check.")
    expect(page.get_by_text("No paper yet: Bo, Cy.")).to_be_visible()
    look(page, "53-photographed")


def test_it_works_without_scripts(window, server, printed):
    address, papers = printed
    page = opened(window(DESK, java_script_enabled=False), server, address)
    choose(page, "scans", "photo.jpg", papers.marked("Ada", letters={0: "AB"}))
    press(page, "Read the pages")
    press(page, "No answer")
    follow(page, "See the results")
    expect(page.get_by_role("row", name="Ada")).to_contain_text("2/3")
