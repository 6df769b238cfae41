"""A teacher finds a topic and makes a quiz on it, with the keyboard alone."""

from browsing import DESK, follow, look, needs_a_browser
from playwright.sync_api import expect

pytestmark = needs_a_browser


def test_a_topic_is_found_and_becomes_a_quiz(window, server, group):
    page = window(DESK)
    page.goto(server.invitation)
    page.goto(f"{server.url}{group}/compose?follow-up")
    follow(page, "Find a topic by age, words or code")
    look(page, "topics")

    expect(page.get_by_role("searchbox")).to_be_focused()
    page.keyboard.type("year 5 fractions")
    with page.expect_navigation():
        page.keyboard.press("Enter")
    expect(page.get_by_role("status")).to_contain_text("topics")
    look(page, "topics-found")

    expect(page.get_by_role("searchbox")).to_be_focused()
    for _ in ("age", "search", "first topic"):
        page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.get_by_label("What to ask about")).to_have_value("topic:equivalent fractions")
    expect(page.locator("#preview")).to_contain_text("missing number", timeout=30_000)
    expect(page.get_by_label("Age, for a topic")).to_have_value("9")
    expect(page.locator("#preview")).not_to_contain_text("simplest form")
    look(page, "topic-quiz")

    page.get_by_label("Title").press("Enter")
    expect(page.locator("#q8")).to_be_visible(timeout=30_000)
