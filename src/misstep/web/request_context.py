"""A signed-in teacher's request: what they sent, what was wrong with it, and the page that answers it."""

import re
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass, field, replace
from typing import Annotated, Self

from fastapi import Depends, HTTPException, Request
from starlette.datastructures import UploadFile
from starlette.responses import HTMLResponse, RedirectResponse

from misstep.formats.sources import Upload
from misstep.records import InputError, Question
from misstep.store import classes, jobs, quizzes
from misstep.store.classes import SchoolClass
from misstep.store.database import digest_of, new_id
from misstep.store.jobs import Job
from misstep.store.quizzes import StoredQuiz
from misstep.store.teachers import Account
from misstep.web import http_responses
from misstep.web.access import AccessRule, Caller
from misstep.web.keys import equal_in_constant_time
from misstep.web.limits import MOST_FIELDS, MOST_FILES
from misstep.web.remedies import in_app
from misstep.web.site import CurrentSite, Site
from misstep.web.snapshot import ClassSnapshot


@dataclass(frozen=True)
class Form:
    """A form's text and files, by the names of its fields."""

    texts: dict[str, str] = field(default_factory=dict)
    files: dict[str, list[Upload]] = field(default_factory=dict)

    def __getitem__(self, name: str) -> str:
        """A field's text, trimmed. One that was not sent is blank."""
        return self.texts.get(name, "").strip()

    def exact(self, name: str) -> str:
        """A field's text as it was sent. Spaces are part of a student's id."""
        return self.texts.get(name, "")

    @property
    def digest(self) -> str:
        files = {name: [(file.name, digest_of(file.data)) for file in files] for name, files in self.files.items()}
        return digest_of([self.texts, files])

    def number(self, name: str) -> int:
        if not re.fullmatch(r"[0-9]{1,9}", self[name]):
            raise InputError("Type a whole number.")
        return int(self[name])


async def form_of(request: Request) -> Form:
    form = Form()
    async with request.form(max_files=MOST_FILES, max_fields=MOST_FIELDS) as sent:
        for name, value in sent.multi_items():
            if not isinstance(value, UploadFile):
                form.texts[name] = _clean(value)
            elif value.filename:
                form.files.setdefault(name, []).append(Upload(_clean(value.filename)[-200:], await value.read()))
    return form


def _clean(text: str) -> str:
    return re.sub(r"[\x00-\x08\x0b-\x1f\x7f\ud800-\udfff]", "", text)


@dataclass(frozen=True, kw_only=True)
class FormState:
    """`errors` has a message for each field that was refused. A page then shows the `form` as it was typed."""

    form: Form = field(default_factory=Form)
    errors: dict[str, str] = field(default_factory=dict)

    def with_error(self, name: str, error: object) -> Self:
        return replace(self, errors={**self.errors, name: in_app(error)})

    def typed(self, name: str, usual: object = "") -> object:
        """What was typed in a field, or else its `usual` value."""
        return self.form.texts.get(name, usual)


@dataclass(frozen=True)
class RequestContext(FormState):
    """The methods that take an id refuse one that is not open to the teacher, so it may come from a form."""

    site: Site
    request: Request
    caller: Caller
    session: str
    page_id: str = field(default_factory=new_id)
    """Each of the page's forms carries this, which tells a second click from the same form on a new page."""

    @property
    def teacher(self) -> Account:
        return self.caller.teacher

    @property
    def csrf(self) -> str:
        return self.site.keys.sign("form", self.session)

    def school_class(self, class_id: str) -> SchoolClass:
        with self.site.database.reading() as tx:
            self.caller.check_class(tx, class_id)
            return classes.find(tx, class_id)

    def quiz(self, quiz_id: str) -> StoredQuiz:
        with self.site.database.reading() as tx:
            self.caller.check_quiz(tx, quiz_id)
            return quizzes.find(tx, quiz_id)

    def file_stem(self, quiz: StoredQuiz) -> str:
        """How the names of a quiz's downloads begin. Several classes may have quizzes of one title."""
        return f"{quiz.title}, {self.school_class(quiz.class_id).name}"

    def snapshot(self, class_id: str, questions: Sequence[Question] = ()) -> ClassSnapshot:
        with self.site.database.reading() as tx:
            self.caller.check_class(tx, class_id)
        return ClassSnapshot.of(self.site.database, self.site.settings, class_id, questions)

    def job(self, class_id: str) -> Job | None:
        """What the model is doing for a class, or last did."""
        with self.site.database.reading() as tx:
            self.caller.check_class(tx, class_id)
            return jobs.current(tx, class_id)

    def show_once(self, address: str, text: str) -> RedirectResponse:
        """Go to a page that has a new link or token as its `shown_once`."""
        return redirect(f"{address}?made={self.site.shown_once.hold(self.session, text)}")

    @property
    def shown_once(self) -> str | None:
        return self.site.shown_once.get(self.session, self.request.query_params.get("made", ""))

    def page(self, template: str, /, **values: object) -> HTMLResponse:
        return http_responses.page(template, 422 if self.errors else 200, context=self, **values)


def redirect(address: str) -> RedirectResponse:
    """Send the browser to another page, so that reloading does not send the form again."""
    return RedirectResponse(address, 303)


def _context_under(rule: AccessRule) -> Callable[..., Awaitable[RequestContext]]:
    async def context_of(
        request: Request, site: CurrentSite, caller: Annotated[Caller, Depends(rule)]
    ) -> RequestContext:
        """The form is read only after the rule has let the teacher in, and must carry their session's token."""
        session = request.cookies[site.cookie]
        if request.method in ("GET", "HEAD"):
            return RequestContext(site, request, caller, session)
        context = RequestContext(site, request, caller, session, form=await form_of(request))
        if not equal_in_constant_time(context.form["csrf"], context.csrf):
            raise HTTPException(
                403, "This form is from an earlier session. Go back, reload the page and send it again."
            )
        if context.form["page-id"]:
            await site.sent_forms.claim(request, digest_of([str(request.url), context.form.digest]))
        return context

    return context_of


Teacher = Annotated[RequestContext, Depends(_context_under(AccessRule("session")))]
"""Any teacher who is signed in. The class or quiz in the path must be theirs, or shared with them."""
Owner = Annotated[RequestContext, Depends(_context_under(AccessRule("session", owner_only=True)))]
"""The teacher who owns the class or quiz in the path."""
Administrator = Annotated[RequestContext, Depends(_context_under(AccessRule("session", administrator_only=True)))]
"""An administrator. They have no more access to classes than any other teacher."""
Posted = Annotated[Form, Depends(form_of)]
