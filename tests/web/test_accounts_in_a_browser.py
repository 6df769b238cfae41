"""A department sets itself up with the keyboard alone. Each page is checked with axe-core."""

import re

from browsing import DESK, look, needs_a_browser
from playwright.sync_api import expect

pytestmark = needs_a_browser

EMAIL, PASSWORD = "a.okafor@school.example", "lantern gravel heron"


def tab_to(page, control):
    page.wait_for_load_state()
    control.wait_for()
    for _ in range(60):
        if control.evaluate("control => control === document.activeElement"):
            return
        page.keyboard.press("Tab")
    raise AssertionError(f"The Tab key does not reach {control}")


def enter(page, label, text):
    """Type into a field, or choose the option of a list that begins with the text."""
    tab_to(page, page.get_by_label(label, exact=True))
    page.keyboard.type(text)


def use(page, role, name):
    tab_to(page, page.get_by_role(role, name=name).first)
    with page.expect_navigation():
        page.keyboard.press("Enter")


def test_a_teacher_is_invited_given_a_class_reset_and_removed(window, server, teacher):
    group = server.url + teacher.new_class("7B Maths")
    head, ada = window(DESK), window(DESK)
    head.goto(server.invitation)
    use(head, "link", "Teachers")
    enter(head, "Name", "Ada Okafor")
    enter(head, "Email address", EMAIL)
    use(head, "button", "Make their link")
    link = head.get_by_label("Send this link")
    expect(link).to_be_focused()
    look(head, "invited")

    ada.goto(link.input_value())
    enter(ada, "New password", "password1234")
    use(ada, "button", "Save and sign in")
    expect(ada.get_by_label("New password")).to_be_focused()
    look(ada, "join")
    enter(ada, "New password", PASSWORD)
    use(ada, "button", "Save and sign in")
    expect(ada.get_by_role("link", name="Teachers")).to_have_count(0)

    head.goto(f"{group}/settings")
    enter(head, "Share with", "Ada")
    use(head, "button", "Share")
    expect(head.get_by_role("status")).to_contain_text("The class is shared")
    look(head, "sharing")
    enter(head, "New owner", "Ada")
    use(head, "button", "Hand over")
    expect(head.get_by_role("link", name="7B Maths")).to_contain_text("shared by Ada Okafor")

    use(ada, "link", "For platforms")
    enter(ada, "Name", "Homework site")
    tab_to(ada, ada.get_by_role("radio", name="Read"))
    ada.keyboard.press("ArrowDown")
    enter(ada, "Where", "7B")
    use(ada, "button", "Make token")
    expect(ada.get_by_role("main")).to_contain_text("Homework site write7B Maths")
    look(ada, "tokens")

    use(ada, "link", "Account")
    look(ada, "own-account")
    use(ada, "button", "Sign out everywhere")
    expect(ada.get_by_label("Email address")).to_be_focused()
    look(ada, "sign-in-with-accounts")
    enter(ada, "Email address", EMAIL)
    enter(ada, "Password", PASSWORD)
    use(ada, "button", "Sign in")
    expect(ada.get_by_role("heading", name="Your classes")).to_be_visible()

    use(head, "link", "Teachers")
    look(head, "teachers")
    use(head, "link", "Ada Okafor")
    look(head, "teacher-account")
    use(head, "button", "Reset")
    expect(head.get_by_label("Send this link")).to_be_focused()
    enter(head, "Give what they own to", "Admin")
    enter(head, "Type their email address to confirm", EMAIL)
    use(head, "button", "Remove teacher")
    expect(head.get_by_role("status")).to_contain_text("has been removed")
    head.goto(f"{group}/settings")
    expect(head.get_by_role("button", name="Delete class")).to_be_visible()


def double_click(page, name):
    """The second click comes when the server has acted on the first, but its reply has not arrived."""
    network = page.context.new_cdp_session(page)
    network.send("Network.enable")
    slow = {"offline": False, "latency": 600, "downloadThroughput": -1, "uploadThroughput": -1}
    network.send("Network.emulateNetworkConditions", slow)
    with page.expect_navigation():
        button = page.get_by_role("button", name=name)
        button.evaluate("button => { setTimeout(() => button.click(), 400); button.click(); }")
    network.detach()


def test_a_double_click_neither_signs_a_teacher_out_nor_ends_on_a_refusal(window, server, teacher):
    invited = teacher.post("/teachers", name="Ada Okafor", email=EMAIL)
    ada = window(DESK)
    ada.goto(re.search(r'http://[^"]+/join[^"]+', invited.text)[0])
    ada.get_by_label("New password").fill(PASSWORD)
    double_click(ada, "Save and sign in")
    ada.get_by_label("Class name").fill("7B")
    use(ada, "button", "Create class")
    use(ada, "link", "Settings")
    ada.get_by_label("Type the class’s name").fill("7B")
    double_click(ada, "Delete class")
    use(ada, "link", "Account")
    ada.locator("#current").fill(PASSWORD)
    ada.get_by_label("New password").fill(f"another {PASSWORD}")
    double_click(ada, "Save password")
    expect(ada.get_by_role("status")).to_contain_text("Your password is saved")
