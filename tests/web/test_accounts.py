"""Invitations, passwords, resets, sharing, removal and tokens, through the app's own forms."""

import hmac
import re
import sqlite3
from contextlib import closing
from datetime import datetime

import pytest
from colleagues import Staff
from databases import fill_as_released
from hypothesis import given, settings
from hypothesis import strategies as st
from web_client import Teacher, hidden, said, shown_once, signed_in

from misstep.records import Settings
from misstep.store import account_links, schema
from misstep.web.app import create_app
from misstep.web.running import open_site

EMAIL, PASSWORD, OTHER_PASSWORD = "a.okafor@school.example", "café lantern gravel", "walrus on a tandem"
PAGE = {"Accept": "text/html"}


def join(client, link, password=PASSWORD):
    return client.post("/join", data={"code": link.partition("code=")[2], "password": password}, headers=PAGE)


def sign_in(staff, password=PASSWORD, email=EMAIL):
    return staff.client().post("/sign-in", data={"email": email, "password": password}, headers=PAGE)


def is_signed_in(teacher):
    return teacher.get("/").url.path == "/"


def platform_with(staff, token):
    return staff.client(Authorization=f"Bearer {token}")


@pytest.fixture
def ada(teacher, staff):
    """A teacher who was invited, and has chosen a password. `page` is the administrators' page about her."""
    join(client := staff.client(), teacher.invite("Ada Okafor", EMAIL)).raise_for_status()
    ada = Teacher(client)
    ada.page = teacher.account_of("Ada Okafor")
    ada.id = ada.page.rpartition("/")[2]
    return ada


def test_one_teacher_alone_is_asked_only_for_the_secret(stranger):
    assert re.findall(r'<input type="password" id="(\w+)"|name="(email)"', stranger.get("/").text) == [("secret", "")]


def test_an_invitation_can_be_looked_at_often_and_used_once(database_url, teacher, staff):
    link = teacher.invite("Ada Okafor", " A.Okafor@School.example ")
    assert sign_in(staff, "").status_code == 401
    for _ in range(2):
        assert "Welcome, Ada Okafor" in said(staff.client().get(link))
    assert staff.client().get(link.replace("/join", "/sign-in")).url.path == "/sign-in"
    assert join(staff.client(), link).url.path == "/"
    assert "has been used" in said(join(staff.client(), link, OTHER_PASSWORD))
    assert sign_in(staff, OTHER_PASSWORD).status_code == 401
    assert sign_in(staff, PASSWORD.replace("é", "e\u0301"), EMAIL.upper()).url.path == "/"


@pytest.mark.parametrize("how", ["expired", "replaced", "cancelled", "address corrected", "removed"])
def test_a_link_stops_working(how, teacher, staff, site):
    link, page = teacher.invite("Ada Okafor", EMAIL), teacher.account_of("Ada Okafor")
    if how == "expired":
        with site.database.writing() as tx:
            tx.execute(schema.account_links.update().values(expires=datetime.now()))
        assert "needs a new link" in said(teacher.get("/teachers"))
    else:
        form = {"replaced": "reset", "cancelled": "sign-out", "address corrected": "details", "removed": "remove"}[how]
        fields = {"name": "Ada", "email": "ada@school.example", "confirm": EMAIL, "successor": "admin"}
        teacher.post(f"{page}/{form}", **fields).raise_for_status()
    assert (staff.client().get(link).status_code, join(staff.client(), link).status_code) == (404, 404)


def test_a_password_that_is_short_or_easy_is_refused_and_never_shown(teacher, staff):
    link = teacher.invite("Ada Okafor", EMAIL)
    for password in ("k7#pq", "password1234", "qwertyuiopasdf", EMAIL, "Ada Okafor2027", "x" * 80, PASSWORD * 11):
        refused = join(staff.client(), link, password)
        assert (refused.status_code, 'id="password-error"' in refused.text) == (422, True), password
        assert password == EMAIL or password not in refused.text
    assert join(staff.client(), link, PASSWORD * 10).url.path == "/"
    assert sign_in(staff, PASSWORD * 9).status_code == 401


def test_a_wrong_password_and_an_unknown_address_get_the_same_page_and_the_same_limit(ada, staff):
    unknown = "nobody@school.example"
    for status in [401] * 10 + [429]:
        known, other = (sign_in(staff, "a wrong guess", email) for email in (EMAIL, unknown))
        assert (known.status_code, other.status_code) == (status, status)
        assert status == 429 or known.text.replace(EMAIL, unknown) == other.text
    assert (sign_in(staff, email=EMAIL.title()).status_code, is_signed_in(ada)) == (429, True)


def test_no_password_link_token_or_cookie_is_stored(ada, teacher, site):
    link = teacher.invite("Ben", "ben@school.example").partition("code=")[2]
    token = shown_once(ada.post("/platforms/tokens", name="Homework", scope="read"))
    with site.database.reading() as tx:
        stored = repr([tx.execute(table.select()).all() for table in schema.metadata.sorted_tables])
    assert [text for text in (PASSWORD, link, token, *ada.client.cookies.values()) if text in stored] == []
    assert "$argon2id$" in stored


def test_a_new_link_is_shown_only_to_the_session_that_made_it_even_after_a_double_click(teacher, staff):
    first, second = (teacher.post("/teachers", name="Ada", email=EMAIL, page__id="1") for _ in range(2))
    assert shown_once(first) == shown_once(second)
    assert shown_once(first) not in staff.signed_in("admin").get(first.url).text
    assert "Ada already has this address" in said(teacher.post("/teachers", name="Other", email=EMAIL.upper()))


def test_changing_a_password_needs_the_old_one_and_ends_other_sessions(ada, staff):
    elsewhere = staff.signed_in(ada.id)
    assert ada.post("/account/password", current="a guess", password=OTHER_PASSWORD).status_code == 422
    assert "password is saved" in said(ada.post("/account/password", current=PASSWORD, password=OTHER_PASSWORD))
    assert (is_signed_in(ada), is_signed_in(elsewhere)) == (True, False)
    assert (sign_in(staff).status_code, sign_in(staff, OTHER_PASSWORD).status_code) == (401, 200)


def test_the_secret_lets_the_first_administrator_alone_choose_a_password(teacher, staff, tmp_path):
    secret = (tmp_path / "data/teacher-secret").read_text()
    for current in (secret, ""):
        assert staff.add(f"t{len(current)}").post("/account/password", current=current, password=PASSWORD).is_error
    teacher.post("/teachers/admin/details", name="Ada", email=EMAIL).raise_for_status()
    teacher.post("/account/password", current=secret, password=PASSWORD).raise_for_status()
    assert 'href="/teachers"' in sign_in(staff).text


def test_correcting_a_teachers_address_signs_out_whoever_came_by_the_old_one(ada, teacher):
    teacher.post(f"{ada.page}/details", name="Ada King", email=EMAIL).raise_for_status()
    assert is_signed_in(ada)
    teacher.post(f"{ada.page}/details", name="Ada King", email="a.king@school.example").raise_for_status()
    assert not is_signed_in(ada)


def test_a_reset_shuts_everyone_out_until_its_link_is_used(ada, teacher, staff):
    group = ada.new_class()
    link = shown_once(teacher.post(f"{ada.page}/reset"))
    assert (is_signed_in(ada), sign_in(staff).status_code) == (False, 401)
    assert group in join(staff.client(), link, OTHER_PASSWORD).text


@pytest.mark.parametrize("by", ["herself", "an administrator"])
def test_signing_out_everywhere_ends_sessions_and_codes_for_phones(by, ada, teacher, staff):
    elsewhere, for_phone = staff.signed_in(ada.id), staff.sign_in_link(ada.id)
    assert "on 2 browsers" in said(ada.get("/account"))
    ada.post("/account/sign-out") if by == "herself" else teacher.post(f"{ada.page}/sign-out")
    assert [is_signed_in(one) for one in (ada, elsewhere, teacher)] == [False, False, True]
    assert (staff.client().get(for_phone).url.path, sign_in(staff).url.path) == ("/sign-in", "/")


def test_a_class_is_shared_left_and_handed_over(database_url, teacher, group, staff):
    ben = staff.add("ben")
    teacher.post(f"{group}/share", colleague=ben.id).raise_for_status()
    assert "shared by Administrator" in said(ben.get("/"))
    assert not re.search("Delete class|Hand over|Stop sharing", said(ben.get(f"{group}/settings")))
    assert teacher.post(f"{group}/leave").status_code == 422
    ben.post(f"{group}/leave").raise_for_status()
    assert ben.get(group).status_code == 404

    teacher.post(f"{group}/hand-over", teacher=ben.id, stay="on").raise_for_status()
    assert "Student 01" in said(ben.get(f"{group}/students"))
    assert teacher.post(f"{group}/hand-over", teacher="admin").status_code == 403
    ben.post(f"{group}/stop-sharing", colleague="admin").raise_for_status()
    assert teacher.get(group).status_code == 404
    assert ben.post(f"{group}/hand-over", teacher="nobody").status_code == 404
    assert "Delete class" in said(ben.get(f"{group}/settings"))


def test_an_administrator_hands_over_a_class_and_its_teacher_can_tell(teacher, staff):
    ben, cover = staff.add("ben"), staff.add("cover")
    fields = {"class": ben.new_class().rpartition("/")[2], "teacher": cover.id}
    assert teacher.post(f"/teachers/{cover.id}/hand-over", **fields).status_code == 404
    teacher.post(f"/teachers/{ben.id}/hand-over", **fields).raise_for_status()
    assert "shared by cover" in said(ben.get("/"))


def test_a_removed_teachers_classes_and_students_links_carry_on(database_url, ada, teacher, staff, stranger):
    group = ada.new_class(homework="student,question,answer,response\nStudent 01,1/2 + 1/3,5/6,2/5")
    (link,) = ada.publish(ada.new_quiz(group, "2/3 + 1/4")).values()
    platform, ben = staff.platform(ada), staff.add("ben")
    assert teacher.post(f"{ada.page}/remove", successor=ben.id, confirm="Ada").status_code == 422
    assert teacher.post(f"{ada.page}/remove", successor=ada.id, confirm=EMAIL).status_code == 422
    assert "Ada" not in said(teacher.post(f"{ada.page}/remove", successor=ben.id, confirm=EMAIL).raise_for_status())
    assert not is_signed_in(ada)
    assert (sign_in(staff).status_code, platform.get("/api/classes").status_code) == (401, 401)
    assert ("Student 01" in said(ben.get(f"{group}/students")), stranger.get(link).status_code) == (True, 200)


@pytest.mark.parametrize("form", ["remove", "details"])
def test_a_former_administrator_cannot_use_a_reset_that_they_kept(teacher, staff, form):
    deputy, ben = staff.add("deputy", is_administrator=True), staff.add("ben")
    site = staff.app.state.site
    deputy.post(f"/teachers/{ben.id}/reset").raise_for_status()
    with site.database.writing() as tx:
        assert ben.id in account_links.awaited(tx)
    fields = {"name": "X", "email": "deputy@school.example", "confirm": "deputy@school.example", "successor": "admin"}
    teacher.post(f"/teachers/{deputy.id}/{form}", **fields).raise_for_status()
    with site.database.writing() as tx:
        assert not account_links.awaited(tx)


def test_there_is_always_an_administrator(teacher, staff):
    deputy = staff.add("deputy", is_administrator=True)
    fields = {"name": "X", "email": "deputy@school.example", "confirm": "deputy@school.example", "successor": "admin"}
    for form in ("details", "reset", "sign-out", "revoke", "hand-over", "remove"):
        assert deputy.post(f"/teachers/admin/{form}", **fields).status_code == 403, form
    for form in ("reset", "remove"):
        assert deputy.post(f"/teachers/{deputy.id}/{form}", **fields).status_code == 422, form
        assert teacher.post(f"/teachers/admin/{form}", **fields).status_code == 422, form
    assert deputy.post(f"/teachers/{deputy.id}/details", **fields).status_code == 200
    teacher.post(f"/teachers/{deputy.id}/details", **fields).raise_for_status()
    assert deputy.get("/teachers").status_code == 403


def test_a_token_has_a_name_a_scope_and_a_class_and_can_be_revoked(teacher, staff, site):
    ben = staff.add("ben")
    class_id, _ = (ben.new_class(name).rpartition("/")[2] for name in ("7B", "8C"))
    made = ben.post("/platforms/tokens", name="Homework site", scope="read", **{"class": class_id})
    platform = platform_with(staff, shown_once(made))
    assert [listed["name"] for listed in platform.get("/api/classes").json()] == ["7B"]
    assert platform.get(f"/api/classes/{class_id}/export").status_code == 403
    page = ben.get("/platforms")
    assert "Homework site read 7B" in said(page)
    assert (shown_once(made) in page.text, site.keys.token in page.text) == (False, False)

    assert teacher.post("/platforms/tokens", name="Spy", scope="full", **{"class": class_id}).status_code == 404
    assert teacher.post("/platforms/revoke", token=hidden(page, "token")).status_code == 404
    assert "Homework site read" not in said(ben.post("/platforms/revoke", token=hidden(page, "token")))
    assert platform.get("/api/classes").status_code == 401

    platform = staff.platform(ben)
    teacher.post(f"/teachers/{ben.id}/revoke").raise_for_status()
    assert platform.get("/api/classes").status_code == 401


def test_the_files_token_stays_revoked_until_the_file_is_replaced(teacher, site, tmp_path):
    def status_after_a_restart():
        restarted = open_site(tmp_path / "data", url=site.url, database=None, settings=Settings())
        with closing(restarted.database):
            return platform_with(Staff(create_app(restarted)), restarted.keys.token).get("/api/classes").status_code

    assert site.keys.token in teacher.get("/platforms").text
    assert site.keys.token not in teacher.post("/platforms/revoke", token="file").text
    assert status_after_a_restart() == 401
    (tmp_path / "data/api-token").unlink()
    assert status_after_a_restart() == 200


def test_a_released_installations_secret_token_session_and_classes_become_the_administrators(tmp_path):
    folder, secret, token = tmp_path / "data", "the-secret-of-the-first-release", "the-token-of-the-first-release"
    folder.mkdir()
    (folder / "teacher-secret").write_text(f"{secret}\n")
    (folder / "api-token").write_text(f"{token}\n")
    fill_as_released(f"sqlite:///{folder / 'misstep.sqlite'}")
    session, cookie = (hmac.new(secret.encode(), text, "sha256").hexdigest() for text in (b"session old", b"cookie "))
    with closing(sqlite3.connect(folder / "misstep.sqlite")) as released, released:
        released.execute("INSERT INTO sessions VALUES (?, '2999-01-01 00:00:00.000000')", [session])

    site = open_site(folder, url="http://127.0.0.1:8000", database=None, settings=Settings())
    with closing(site.database):
        staff = Staff(create_app(site))
        for teacher in (Teacher(staff.client(Cookie=f"misstep-{cookie[:8]}=old")), signed_in(staff.client(), folder)):
            assert "Delete class" in said(teacher.get("/classes/7b/settings"))
        assert platform_with(staff, token).get("/api/classes/7b/export").status_code == 200
        join(colleague := staff.client(), teacher.invite("Ada Okafor", EMAIL)).raise_for_status()
        assert colleague.get("/classes/7b").status_code == 404


def test_no_account_form_meets_a_server_error(database_url, teacher, staff):
    group, ben = teacher.new_class(), staff.add("ben")
    forms = ["/teachers", "/account/name", "/platforms/tokens", "/platforms/revoke", "/join"]
    forms += [f"/teachers/{ben.id}/{form}" for form in ("details", "reset", "hand-over", "remove")]
    forms += [f"{group}/{form}" for form in ("share", "stop-sharing", "leave")]
    fields = ["name", "email", "scope", "class", "token", "code", "teacher", "colleague", "confirm", "successor"]
    odd = ["", "\0", "x" * 300, "a@b", "a@b, c@d", "İ@ß", "<script>@x", "read", "admin", ben.id, group.split("/")[2]]

    @settings(max_examples=80)
    @given(st.sampled_from(forms), st.fixed_dictionaries(dict.fromkeys(fields, st.sampled_from(odd))))
    def send(form, values):
        reply = teacher.post(form, **values)
        assert (reply.status_code in (200, 404, 422), "<script>" in reply.text) == (True, False)

    send()
