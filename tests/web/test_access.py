"""Every route of the application is tried by everyone who should be refused.

The routes come from the application, and what is expected of them does not. Unless a route is listed here, it must
refuse those who are signed out, and an API call must need the widest scope. So a new route is covered as it is added.
"""

import re
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile, is_zipfile

import pytest
from fastapi import APIRouter
from fastapi.routing import APIRoute, iter_route_contexts

from misstep.store import sharing
from misstep.store.schema import metadata
from misstep.web import access
from misstep.web import app as application
from misstep.web.request_context import Owner, Teacher

OPEN = {
    "GET /openapi.json",
    "GET /static/{static_file}",
    "GET /sign-in",
    "POST /sign-in",
    "GET /sign-in/oidc",
    "GET /sign-in/oidc/callback",
    "GET /join",
    "POST /join",
}
FOR_STUDENTS = {"GET /Q/{link}", "GET /q/{link}", "POST /q/{link}", "GET /q/{link}/answers", "POST /q/{link}/answers"}
FOR_OWNERS = {
    "POST /classes/{class_id}/share",
    "POST /classes/{class_id}/stop-sharing",
    "POST /classes/{class_id}/hand-over",
    "POST /classes/{class_id}/delete",
    "DELETE /api/classes/{class_id}",
}
FOR_ADMINISTRATORS = ("/teachers", "/school")
"""The beginnings of their addresses."""
SCOPES = ["read", "write", "full"]
NARROWER_SCOPES = {
    "GET /api/classes": "read",
    "GET /api/classes/{class_id}/students": "read",
    "GET /api/classes/{class_id}/students/{student}/prototype": "read",
    "POST /api/classes/{class_id}/students/{student}/distractors": "read",
    "POST /api/explain": "read",
    "GET /api/jobs/{job_id}": "read",
    "POST /api/classes": "write",
    "POST /api/classes/{class_id}/responses": "write",
    "POST /api/jobs": "write",
}
ENDS_THE_SESSION = {"POST /sign-out", "POST /account/sign-out"}

CLASS_NAME, STUDENT, CLASSMATE, TITLE, WORD = "Zebra set", "Quillon", "Xanthe", "Walrus test", "marmosets"
SECRETS = (CLASS_NAME, STUDENT, CLASSMATE, TITLE, WORD)
_SOURCE = "".join(file.read_text(encoding="utf-8") for file in Path(application.__file__).parent.rglob("*.py"))
FIELDS = set(re.findall(r'form(?:\[|\.\w+\()"([\w-]+)"', _SOURCE))
"""The name of every field that the pages read."""


@dataclass(frozen=True)
class Route:
    method: str
    path: str

    def __str__(self):
        return f"{self.method} {self.path}"

    @property
    def is_api(self):
        return self.path.startswith("/api/")

    @property
    def names_something(self):
        return "{" in self.path

    def send(self, client, ids, **fields):
        """A parameter of the path that is not among the `ids` fails the test: add it to `things_of`."""
        address = f"{self.path.format(**ids)}?id={ids['student']}&other={CLASSMATE}&layout=1&file=0"
        body = {"json": {}} if self.is_api else {"data": fields} if self.method != "GET" else {}
        address += "".join(f"&{name}={value}" for name, value in fields.items() if name != "csrf")
        return client.request(self.method, address, follow_redirects=False, **body)


@pytest.fixture
def routes(app):
    """All but the open routes. Deletions come last, so that what they delete is there for the others."""
    found = [
        Route(method, route.path_format)
        for route in iter_route_contexts(app.routes)
        for method in route.methods - {"HEAD"}
    ]
    assert OPEN | FOR_STUDENTS | FOR_OWNERS | NARROWER_SCOPES.keys() <= set(map(str, found))
    guarded = (route for route in found if str(route) not in OPEN | FOR_STUDENTS)
    return sorted(guarded, key=lambda route: (route.method == "DELETE" or "delete" in route.path, -len(route.path)))


def things_of(teacher, staff, *, name, students, title, word):
    """A class with one of everything, and the value of each parameter that a path can have."""
    rows = [f"{student},Count 3 + 4 {word},7,12" for student in students]
    results = "\n".join(["student,question,answer,response", *rows])
    group = teacher.new_class(name, homework=results)
    draft, quiz = (teacher.new_quiz(group, "Work out 2/3 + 1/4 | 11/12", f"Count 5 + 2 {word} | 7") for _ in range(2))
    for address in (draft, quiz):
        teacher.post(f"{address}/settings", title=title, none="on")
    links = teacher.publish(quiz)
    staff.client().post(links[students[-1]], data={"q1": "A", "do": "hand-in"})  # A blank gives feedback to print.
    files = teacher.post(f"{quiz}/files", format="gift").url.path
    class_id = group.rpartition("/")[2]
    job = staff.platform(teacher).post("/api/jobs", json={"kind": "prepare", "class_id": class_id})
    saved = teacher.post(f"{draft}/library")
    return {
        "library_id": saved.url.path.rpartition("/")[2],
        "question_id": re.search(r"/questions/(\w+)", saved.text)[1],
        "class_id": class_id,
        "quiz_id": quiz.rpartition("/")[2],
        "draft": draft.rpartition("/")[2],
        "number": files.split("/")[-2],
        "format": "gift",
        "student": students[0],
        "link": links[students[0]].rpartition("/")[2],
        "upload_id": teacher.drop(group, {"more.csv": results}).url.path.rpartition("/")[2],
        "job_id": job.json()["id"],
        "teacher_id": teacher.id,
    }


@pytest.fixture
def owner(staff):
    return staff.add("owner")


@pytest.fixture
def private(owner, staff):
    return things_of(owner, staff, name=CLASS_NAME, students=[STUDENT, CLASSMATE], title=TITLE, word=WORD)


def stored(site):
    with site.database.reading() as tx:
        return {
            (table.name, repr(tuple(row))) for table in metadata.sorted_tables for row in tx.execute(table.select())
        }


def leaked(response, secrets=SECRETS):
    content = response.content
    if is_zipfile(BytesIO(content)):
        archive = ZipFile(BytesIO(content))
        content = b"".join(map(archive.read, archive.namelist()))
    text = content.decode(errors="replace") + str(response.headers)
    return [secret for secret in secrets if secret in text]


def test_every_route_declares_its_access(app):
    for route in iter_route_contexts(app.routes):
        if route.path != "/openapi.json":
            assert isinstance(route.original_route, APIRoute), f"{route.path} would not be checked"
            assert access.rule_of(route.original_route), f"{route.path} needs a rule: see misstep.web.access"


def test_the_owner_reaches_all_that_the_others_are_refused(routes, private, owner, staff):
    """Without this, the refusals below could be of addresses that lead nowhere."""
    platform, shown = staff.platform(owner), set()
    for route in routes:
        if route.method == "GET" and not route.path.startswith(FOR_ADMINISTRATORS):
            response = route.send(platform if route.is_api else owner.client, private)
            assert response.status_code in (200, 303), route
            shown.update(leaked(response))
    assert shown == set(SECRETS)


@pytest.mark.parametrize("who", ["signed out", "student", "the other kind of credential"])
def test_nothing_opens_without_the_right_kind_of_credential(who, routes, private, owner, staff, site):
    pages = api = staff.client()
    if who == "student":
        pages.get(f"/q/{private['link']}").raise_for_status()
        pages.cookies.set(site.cookie, private["link"])
        pages.headers["Authorization"] = f"Bearer {private['link']}"
    elif who != "signed out":
        pages, api = staff.platform(owner), owner.client
    before = stored(site)
    for route in routes:
        response = route.send(api if route.is_api else pages, private, csrf=owner.csrf)
        refusal = response.status_code, response.headers.get("location", "").partition("?")[0]
        assert (refusal, response.content and leaked(response)) in [((401, ""), []), ((303, "/sign-in"), b"")], route
    assert stored(site) == before


def test_a_students_link_shows_nothing_of_anyone_else(private, staff):
    for route in (Route(*name.split()) for name in sorted(FOR_STUDENTS)):
        response = route.send(staff.client(), private, q1="A")
        assert response.status_code < 400, route
        assert leaked(response, [CLASS_NAME, CLASSMATE, private["class_id"], private["quiz_id"]]) == [], route
        assert route.send(staff.client(), private | {"link": private["quiz_id"]}).status_code == 404, route


def test_no_form_works_without_its_sessions_token(routes, private, staff, teacher, owner, site):
    before = stored(site)
    for route in routes:
        if route.method != "GET" and not route.is_api:
            sender = teacher if route.path.startswith(FOR_ADMINISTRATORS) else owner
            other = owner if sender is teacher else teacher
            assert route.send(sender.client, private, csrf=other.csrf).status_code == 403, route
    assert stored(site) == before


@pytest.mark.parametrize("who", ["another teacher", "an administrator", "a former colleague"])
def test_a_class_is_to_others_as_if_it_did_not_exist(who, routes, private, staff, site):
    other = staff.add("other", is_administrator=who == "an administrator")
    platform, before = staff.platform(other), stored(site)
    if who == "a former colleague":
        with site.database.writing() as tx:
            sharing.share(tx, private["class_id"], other.id)
        other.get(f"/classes/{private['class_id']}").raise_for_status()
        with site.database.writing() as tx:
            sharing.stop_sharing(tx, private["class_id"], other.id)
    missing = dict.fromkeys(private, "1")
    for route in routes:
        is_administration = route.path.startswith(FOR_ADMINISTRATORS)
        if str(route) in ENDS_THE_SESSION or (is_administration and who == "an administrator"):
            continue
        client = platform if route.is_api else other.client
        response = route.send(client, private, csrf=other.csrf)
        assert leaked(response) == [], route
        if is_administration:
            assert response.status_code == 403, route
        elif route.names_something:
            assert (response.status_code, response.text) == (404, route.send(client, missing, csrf=other.csrf).text), (
                route
            )
    assert stored(site) >= before


def test_an_id_in_a_form_or_a_query_opens_nothing_of_anothers(routes, private, staff, site):
    """On their own class's pages, a teacher puts one of the owner's ids in every field at once."""
    before, other = stored(site), staff.add("other")
    own = things_of(other, staff, name="7B", students=["Ann", "Bo"], title="Quiz", word="pens")
    usable = {"source": "paste", "text": "1 + 1", "count": "2", "seed": "1"}
    forms = [dict.fromkeys(FIELDS, private[name]) | usable for name in ("class_id", "draft")]
    forms.append(usable | {"source": "generate", "about": f"like:{private['quiz_id']}", "title": "Copy"})
    picks = {f"pick-{private['library_id']}-{private['question_id']}": "on", f"class-{private['class_id']}": "on"}
    forms += [picks, {"bank": private["library_id"], "over": private["library_id"], "do": "random", "count": "2"}]
    for kind, name in {"quiz": "draft", "class": "class_id", "library": "library_id"}.items():
        forms.append({"into": f"{kind}:{private[name]}", f"pick-{own['library_id']}-{own['question_id']}": "on"})
    assert {"quiz", "about"} <= FIELDS
    for route in routes:
        if not route.is_api and str(route) not in ENDS_THE_SESSION:
            for form in forms:
                response = route.send(other.client, own, **form | {"csrf": other.csrf})
                assert leaked(response, set(SECRETS) - {CLASSMATE}) == [], route
    after = stored(site)
    assert after >= before
    traces = (*SECRETS, f"('{private['class_id']}'")
    assert [row for row in after - before if any(trace in row[1] for trace in traces)] == []


def test_an_id_in_a_body_opens_nothing_of_anothers(private, owner, staff):
    platform = staff.platform(staff.add("other"))
    assert platform.post("/api/jobs", json={"kind": "prepare", "class_id": private["class_id"]}).status_code == 404
    taken = platform.post("/api/classes", json={"name": "Mine", "id": private["class_id"]})
    assert (taken.status_code, leaked(taken), platform.get("/api/classes").json()) == (409, [], [])

    work = {"kind": "explain", "question": "2/3 + 1/4", "response": "3/7"}
    theirs = staff.platform(owner).post("/api/jobs", json=work).headers["location"]
    mine = platform.post("/api/jobs", json=work).headers["location"]
    assert (platform.get(theirs).status_code, platform.get(mine).status_code) == (404, 200)


@pytest.mark.parametrize("scope", SCOPES)
def test_a_token_does_what_its_scope_allows_and_no_more(scope, routes, private, owner, staff, site):
    platform = staff.platform(owner, scope)
    for route in routes:
        if route.is_api:
            before, response = stored(site), route.send(platform, private)
            if SCOPES.index(scope) >= SCOPES.index(NARROWER_SCOPES.get(str(route), "full")):
                assert response.status_code in (200, 204, 422), route
            else:
                assert (response.status_code, leaked(response), stored(site)) == (403, [], before), route


def test_a_token_for_one_class_opens_no_other(routes, private, owner, staff, site):
    class_id = owner.new_class("8C").rpartition("/")[2]
    platform = staff.platform(owner, class_id=class_id)
    before = stored(site)
    for route in routes:
        if route.is_api:
            response = route.send(platform, private)
            assert leaked(response) == [], route
            assert response.status_code == 404 or not route.names_something, route
    assert platform.post("/api/jobs", json={"kind": "prepare", "class_id": private["class_id"]}).status_code == 404
    assert platform.post("/api/classes", json={"name": "9A"}).status_code == 403
    assert [listed["name"] for listed in platform.get("/api/classes").json()] == ["8C"]
    assert stored(site) == before


def test_a_colleague_can_do_all_but_what_is_the_owners(routes, private, staff, site):
    colleague = staff.add("colleague")
    platform = staff.platform(colleague)
    with site.database.writing() as tx:
        sharing.share(tx, private["class_id"], colleague.id)
    for route in routes:
        client = platform if route.is_api else colleague.client
        if str(route) in FOR_OWNERS:
            before = stored(site)
            response = route.send(client, private, csrf=colleague.csrf, confirm=CLASS_NAME, teacher=colleague.id)
            assert (response.status_code, stored(site)) == (403, before), route
        elif route.method == "GET" and re.search("{(class|quiz|job)_id}", route.path):
            assert route.send(client, private).status_code in (200, 303), route


def test_a_new_route_is_refused_until_its_access_is_declared(app, teacher, group):
    router = APIRouter()

    @router.get("/new/no-rule")
    def no_rule():
        return "private"

    @router.get("/new/unknown/{folder_id}")
    def unknown_parameter(context: Teacher):
        return "private"

    @router.get("/new/part/{student}")
    def part_without_its_whole(context: Teacher):
        return "private"

    @router.get("/new/open/{class_id}", dependencies=[access.ANYONE])
    def open_but_of_a_class():
        return "private"

    @router.get("/new/two-rules", dependencies=[access.ANYONE])
    def two_rules(context: Teacher):
        return "private"

    @router.get("/new/owner-of-nothing")
    def owner_of_nothing(context: Owner):
        return "private"

    app.include_router(router)
    for route in router.routes:
        assert teacher.get(re.sub(r"\{\w+\}", group.rpartition("/")[2], route.path)).status_code == 403, route.path
