"""No answer is lost or invented: on a student's phone with a failing connection, in old tabs, and on the grid."""

import re
import socket
import threading
from contextlib import suppress
from urllib.parse import urlsplit

import pytest
from browsing import DESK, PHONE, follow, look, needs_a_browser, option, press
from playwright.sync_api import Error, expect

pytestmark = needs_a_browser


class Network:
    """Relays a phone's connections to the test's server. Cutting it closes the sockets, as losing the signal does."""

    def __init__(self, server_url):
        self._server = "127.0.0.1", urlsplit(server_url).port
        self._listener, self._sockets, self.is_up = socket.create_server(("127.0.0.1", 0)), [], True
        self.url = f"http://127.0.0.1:{self._listener.getsockname()[1]}"
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        self.is_up = False
        for open_socket in list(self._sockets):
            with suppress(OSError):
                open_socket.shutdown(socket.SHUT_RDWR)

    def close(self):
        self._sockets.append(self._listener)
        self.cut()
        for open_socket in self._sockets:
            open_socket.close()

    def _accept(self):
        with suppress(OSError):
            while phone := self._listener.accept()[0]:
                if not self.is_up:
                    phone.close()
                    continue
                server = socket.create_connection(self._server)
                self._sockets += [phone, server]
                for ends in ((phone, server), (server, phone)):
                    threading.Thread(target=self._relay, args=ends, daemon=True).start()

    @staticmethod
    def _relay(source, target):
        with suppress(OSError):
            while data := source.recv(65536):
                target.sendall(data)
            target.shutdown(socket.SHUT_WR)


@pytest.fixture
def network(server):
    network = Network(server.url)
    yield network
    network.close()


def answer(page, number, text):
    option(page.locator(".ask").nth(number - 1), text).check()


def status(page):
    return expect(page.get_by_role("status"))


def scores(teacher, quiz):
    page = " ".join(re.sub(r"<[^>]+>", " ", teacher.get(f"{quiz}/results").text).split())
    return dict(re.findall(r"Student (\d+) (\d) /2", page))


def test_answers_given_with_the_connection_cut_survive_a_reload(window, network, links):
    phone, link = window(PHONE), network.url + links["Student 01"]
    phone.goto(link)
    network.cut()
    answer(phone, 1, "11/12")
    answer(phone, 2, "None of the above")
    phone.get_by_label("What did you get?").last.fill("170")
    status(phone).to_contain_text("kept on this device")
    look(phone, "50-connection-cut")
    with pytest.raises(Error):
        phone.reload()
    phone.wait_for_url("chrome-error://**")
    network.is_up = True
    phone = phone.context.new_page()
    phone.goto(link)
    status(phone).to_have_text("2 of 2 answered · Saved")
    assert phone.evaluate("localStorage.length") == 0
    laptop = window(DESK)
    laptop.goto(link)
    expect(option(laptop, "11/12")).to_be_checked()
    expect(laptop.get_by_label("What did you get?").last).to_have_value("170")


def test_answers_that_wait_on_a_device_outlast_a_new_name_and_a_new_link(window, network, teacher, group, draft, links):
    context = window(PHONE).context
    for number, (name, link) in enumerate(list(links.items())[:2], 1):
        phone = context.new_page()
        phone.goto(network.url + link)
        status(phone).to_contain_text("0 of 2")
        network.cut()
        answer(phone, 1, "11/12")
        status(phone).to_contain_text("kept on this device")
        phone.close()
        if number == 1:
            teacher.post(f"{group}/student/rename?id={name}", name=(name := "Ann Lee")).raise_for_status()
        else:
            teacher.post(f"{draft}/links", renew=name).raise_for_status()
        network.is_up = True
        phone = context.new_page()
        phone.goto(network.url + teacher.links(draft)[name])
        status(phone).to_have_text("1 of 2 answered · Saved")


def test_handing_in_with_the_connection_cut_goes_through_later(window, network, links):
    phone = window(PHONE)
    phone.goto(network.url + links["Student 01"])
    answer(phone, 1, "11/12")
    status(phone).to_contain_text("Saved")
    network.cut()
    answer(phone, 2, "17")
    press(phone, "Hand in")
    status(phone).to_contain_text("Not handed in yet")
    network.is_up = True
    status(phone).to_contain_text("2 out of 2")
    assert phone.evaluate("localStorage.length") == 0


def test_an_answer_that_waited_replaces_no_later_one(window, server, network, links):
    phone, laptop = window(PHONE), window(DESK)
    phone.clock.set_system_time("2040-01-01")
    phone.goto(network.url + links["Student 01"])
    network.cut()
    answer(phone, 1, "3/7")
    answer(phone, 2, "17")
    status(phone).to_contain_text("Not saved yet")
    laptop.goto(server.url + links["Student 01"])
    answer(laptop, 1, "11/12")
    status(laptop).to_contain_text("Saved")
    network.is_up = True
    expect(option(phone, "11/12")).to_be_checked()
    press(laptop, "Hand in")
    status(laptop).to_contain_text("2 out of 2")


def test_answers_that_missed_the_close_are_sent_when_it_is_undone(window, server, network, teacher, draft, links):
    phone, desk = window(PHONE), window(DESK)
    phone.goto(network.url + links["Student 01"])
    answer(phone, 1, "11/12")
    status(phone).to_contain_text("Saved")
    network.cut()
    answer(phone, 2, "17")

    desk.goto(server.invitation)
    desk.goto(f"{server.url}{draft}/hand-out")
    press(desk, "Close the quiz")
    expect(desk.get_by_text("Student 01: 1 answered")).to_be_visible()
    assert scores(teacher, draft) == {}
    look(desk, "51-close")
    press(desk, "Close the quiz")
    expect(desk.get_by_text("This quiz is closed")).to_be_visible()
    look(desk, "52-closed")
    assert scores(teacher, draft) == {"01": "1"}
    network.is_up = True
    expect(phone.get_by_role("alert")).to_contain_text("1 of your answers did not get through")
    look(phone, "53-unsent")

    press(desk, "Reopen the quiz")
    expect(desk.get_by_text("1 answered")).to_be_visible()
    assert scores(teacher, draft) == {}
    phone.reload()
    status(phone).to_have_text("2 of 2 answered · Saved")
    press(phone, "Hand in")
    status(phone).to_contain_text("2 out of 2")


@pytest.mark.parametrize("has_scripts", [True, False])
def test_handing_in_from_an_older_tab_keeps_later_answers(window, server, links, has_scripts):
    older, newer = window(PHONE, java_script_enabled=has_scripts), window(PHONE)
    newer.goto(server.url + links["Student 01"])
    answer(newer, 1, "3/7")
    status(newer).to_contain_text("Saved")
    older.goto(newer.url.upper())
    answer(newer, 1, "11/12")
    status(newer).to_contain_text("Saved")
    answer(older, 2, "17")
    press(older, "Hand in")
    status(older).to_contain_text("2 out of 2")


def test_a_browser_that_stores_nothing_still_sends_answers(window, server, links):
    phone = window(PHONE)
    phone.add_init_script("Object.defineProperty(window, 'localStorage', {get() { throw new Error('Denied') }})")
    phone.goto(server.url + links["Student 01"])
    answer(phone, 1, "11/12")
    press(phone, "Hand in")
    status(phone).to_contain_text("1 out of 2")


@pytest.fixture
def grid(window, server, draft, links):
    page = window(DESK)
    page.goto(server.invitation)
    page.goto(f"{server.url}{draft}/enter")
    return page


def type_from(page, student, *keys, question=1):
    page.get_by_label(f"Student {student}, question {question}").focus()
    for key in keys:
        page.keyboard.press(key)


def save(page):
    press(page, "Save answers")
    expect(page.get_by_text("The answers are saved")).to_be_visible()


def test_enter_ticks_no_row_and_skips_no_student(grid, teacher, draft):
    type_from(grid, "01", "Space", "1", "Enter")
    expect(grid.get_by_label("Student 02, question 1")).to_be_focused()
    for key in ("Enter", "Space", "Enter"):
        grid.keyboard.press(key)
    save(grid)
    assert scores(teacher, draft) == {"01": "1", "03": "2"}


def test_an_unticked_row_is_not_marked_and_a_blank_paper_scores_nothing(grid, teacher, draft):
    type_from(grid, "01", "1", "1", "-", "-")
    grid.get_by_role("checkbox", name="Student 01").uncheck()
    save(grid)
    assert scores(teacher, draft) == {"02": "0"}
    follow(grid, "Enter answers")
    expect(grid.get_by_role("checkbox", name="Student 02")).to_be_checked()


def test_saving_an_older_grid_changes_only_what_was_typed_in_it(grid, teacher, draft):
    address = grid.url
    type_from(grid, "01", "Space", "Space", "Space", "Space")
    save(grid)
    older = grid.context.new_page()
    for page in (older, grid):
        page.goto(address)
    type_from(grid, "01", "1")
    type_from(grid, "03", "1")
    grid.get_by_role("checkbox", name="Student 02").uncheck()
    save(grid)
    type_from(older, "01", "1", question=2)
    press(older, "Tick everyone")
    save(older)
    assert scores(teacher, draft) == {"01": "0", "03": "1"}


def test_without_scripts_a_changed_row_that_is_not_ticked_is_asked_about(window, server, teacher, draft, links):
    page = window(DESK, java_script_enabled=False)
    page.goto(server.invitation)
    page.goto(f"{server.url}{draft}/enter")
    page.get_by_label("Student 01, question 1").select_option("-")
    press(page, "Save answers")
    expect(page.get_by_role("alert")).to_contain_text("is not ticked")
    page.get_by_role("checkbox", name="Student 01").check()
    save(page)
    assert scores(teacher, draft) == {"01": "1"}


def test_letters_are_marked_against_what_was_handed_out(grid, teacher, draft):
    slides = teacher.get(teacher.post(f"{draft}/files", format="slides").url.path + "?file=0").text
    keys = re.findall(r'<li class="key"><span class="letter">(\w)', slides)
    follow(grid, "Enter answers")
    expect(grid.get_by_text("Slides, 1 shared version")).to_be_visible()
    teacher.post(f"{draft}/files", format="xlsx")
    grid.reload()
    expect(grid.get_by_role("heading", name="What did they answer from?")).to_be_visible()
    look(grid, "54-which-sheets")
    follow(grid, "Slides, 1 shared version")
    grid.wait_for_load_state()
    type_from(grid, "01", *keys * 3)
    look(grid, "55-grid-of-slides")
    save(grid)
    assert scores(teacher, draft) == {"01": "2", "02": "2", "03": "2"}


def test_a_latecomer_is_marked_by_a_corrected_key(grid, teacher, draft):
    follow(grid, "Results")
    grid.locator("#q2").get_by_text("Correct the key").click()
    grid.locator("#q2").get_by_label("The right answer").fill("32")
    with grid.expect_navigation():
        press(grid.locator("#q2"), "Mark again")
    follow(grid, "Review")
    expect(grid.locator("#q2 b.right")).to_have_text("32")
    look(grid, "56-review-after-a-correction")
    follow(grid, "Enter answers")
    grid.wait_for_load_state()
    type_from(grid, "01", "Space")
    save(grid)
    assert scores(teacher, draft) == {"01": "2"}


def test_an_uploaded_row_with_one_answer_adds_to_those_that_were_typed(grid, teacher, draft):
    address, key = grid.url, grid.get_by_label("Student 01, question 2").input_value()
    type_from(grid, "01", "Space", "-")
    save(grid)
    grid.goto(address)
    row = f"student,1,2\nStudent 01,,{key}".encode()
    grid.locator("[type=file]").set_input_files({"name": "late.csv", "mimeType": "text/csv", "buffer": row})
    expect(grid.get_by_text("These answers are saved")).to_be_visible()
    assert scores(teacher, draft) == {"01": "2"}
