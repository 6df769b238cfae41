"""The one place that decides who may do what.

Every route declares one `AccessRule`, as a dependency. A page does so by the type of its context (`Teacher`, `Owner` or
`Administrator`), an API call by the type of its caller (`ReadToken`, `WriteToken`, `FullToken` or `OwnersToken`), and
an open route by `dependencies=[ANYONE]`. Whatever the path names, such as a `{class_id}`, is then checked for it.

A route is refused to everyone if it declares no rule, or if its path has a parameter that this module does not know.
"""

import logging
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import Depends, HTTPException, Request
from fastapi.dependencies.models import Dependant
from fastapi.routing import APIRoute
from sqlalchemy import Connection

from misstep.store import api_tokens, classes, jobs, library, quizzes, sessions, sharing, teachers
from misstep.store.api_tokens import ApiToken, TokenScope
from misstep.store.classes import SchoolClass
from misstep.store.sharing import TeacherRole
from misstep.store.teachers import Account
from misstep.web.site import CurrentSite, Site

_log = logging.getLogger("misstep")


class SignedOutError(Exception):
    """The page needs a teacher's session."""


@dataclass(frozen=True, slots=True)
class Caller:
    """The teacher behind a request, and the token if it came through the API.

    An id from a form, a query or a JSON body must pass one of the `check` methods. What is not open to the caller is
    reported exactly as what does not exist.
    """

    teacher: Account
    token: ApiToken | None = None

    @property
    def only_class(self) -> str | None:
        return self.token.class_id if self.token else None

    def role_in(self, tx: Connection, class_id: str) -> TeacherRole | None:
        return sharing.role_of(tx, class_id, self.teacher.id) if self.only_class in (None, class_id) else None

    def classes(self, tx: Connection) -> list[tuple[SchoolClass, int]]:
        """The classes that are open to the caller, by name, each with its number of students."""
        return [listed for listed in classes.listed(tx, self.teacher.id) if self.only_class in (None, listed[0].id)]

    def check_class(self, tx: Connection, class_id: str) -> TeacherRole:
        if (role := self.role_in(tx, class_id)) is None:
            raise classes.no_class()
        return role

    def check_quiz(self, tx: Connection, quiz_id: str) -> TeacherRole:
        if (role := self.role_in(tx, quizzes.class_of(tx, quiz_id))) is None:
            raise quizzes.no_quiz()
        return role

    def check_library(self, tx: Connection, library_id: str) -> TeacherRole:
        is_own = library.owner_of(tx, library_id, seen_by=self.teacher.id) == self.teacher.id
        return TeacherRole.OWNER if is_own else TeacherRole.COLLEAGUE

    def check_job(self, tx: Connection, job_id: str) -> None:
        job = jobs.find(tx, job_id)
        if not (self.role_in(tx, job.class_id) if job.class_id else job.teacher_id == self.teacher.id):
            raise jobs.no_job()

    def check_teacher(self, tx: Connection, teacher_id: str) -> None:
        """Only an administrator manages accounts, and the first administrator's is managed by nobody else."""
        _require(self.teacher.is_administrator, _FOR_ADMINISTRATORS)
        if teachers.find(tx, teacher_id).is_first_administrator:
            _require(self.teacher.is_first_administrator, "This account belongs to whoever holds the server’s secret.")

    def check_may_create_classes(self) -> None:
        _require(self.only_class is None, "This token is for one class, so it cannot make another.")


PATH_CHECKS: dict[str, Callable[[Caller, Connection, str], TeacherRole | None]] = {
    "class_id": Caller.check_class,
    "quiz_id": Caller.check_quiz,
    "library_id": Caller.check_library,
    "job_id": Caller.check_job,
    "teacher_id": Caller.check_teacher,
}
"""For each parameter of a path, the check that the caller may see what it names. It gives their role there, if any."""
PARTS = {
    "student": "class_id",
    "upload_id": "class_id",
    "number": "quiz_id",
    "format": "quiz_id",
    "question_id": "library_id",
}
"""Parameters that mean something only within another, which the path must also have."""
OPEN_PARAMETERS = {"link", "static_file"}
"""What the path of an open route may name. A student's link is its own password."""
_FOR_ADMINISTRATORS = "Only an administrator can do this."


@dataclass(frozen=True, slots=True)
class AccessRule:
    """What a route asks of its caller. As a dependency, it refuses the request or gives the `Caller`."""

    credential: Literal["none", "session", "token"]
    scope: TokenScope = TokenScope.FULL
    owner_only: bool = False
    administrator_only: bool = False

    def __call__(self, request: Request, site: CurrentSite) -> Caller | None:
        if self.credential == "none":
            return None
        with site.database.reading() as tx:
            caller = self._token_caller(tx, request) if self.credential == "token" else _signed_in(tx, request, site)
            _require(caller.teacher.is_administrator or not self.administrator_only, _FOR_ADMINISTRATORS)
            named = request.path_params
            roles = {check(caller, tx, named[name]) for name, check in PATH_CHECKS.items() if name in named}
        _require(
            roles == {TeacherRole.OWNER} or not self.owner_only, "This is shared with you. Only its owner can do that."
        )
        return caller

    def covers(self, parameters: set[str]) -> bool:
        """Whether all of a path's parameters are checked under this rule."""
        if self.credential == "none":
            return parameters <= OPEN_PARAMETERS
        return all(name in PATH_CHECKS or PARTS.get(name) in parameters for name in parameters)

    def _token_caller(self, tx: Connection, request: Request) -> Caller:
        token: ApiToken = request.state.token  # `Guard` has refused the request if it has none.
        needs = f"This needs a token with the scope `{self.scope}`, and this one has `{token.scope}`."
        _require(token.scope.includes(self.scope), needs)
        return Caller(teachers.find(tx, token.teacher_id), token)


ANYONE = Depends(AccessRule("none"))
ReadToken = Annotated[Caller, Depends(AccessRule("token", TokenScope.READ))]
WriteToken = Annotated[Caller, Depends(AccessRule("token", TokenScope.WRITE))]
FullToken = Annotated[Caller, Depends(AccessRule("token", TokenScope.FULL))]
OwnersToken = Annotated[Caller, Depends(AccessRule("token", TokenScope.FULL, owner_only=True))]


def rule_of(route: APIRoute) -> AccessRule | None:
    """A route's rule. None if it has none or several, or if the rule would leave a part of its path unchecked."""
    rules = set(_rules_in(route.dependant))
    return rule if len(rules) == 1 and (rule := rules.pop()).covers(set(route.param_convertors)) else None


async def refuse_without_rule(request: Request) -> None:
    """The application runs this before any route's own dependencies."""
    route = request.scope["route"]
    if (rule := rule_of(route)) is None or not rule.covers(set(request.path_params)):
        _log.error("%s is refused to everyone, since no rule in misstep.web.access covers it.", route.path)
        raise HTTPException(403, "Nobody has been given access to this address.")


def bearer_token(request: Request, site: Site) -> ApiToken | None:
    """The token that a request carries, unless it is unknown or revoked."""
    scheme, _, text = request.headers.get("authorization", "").partition(" ")
    with site.database.reading() as tx:
        return api_tokens.by_text(tx, text.strip()) if scheme.lower() == "bearer" else None


def _signed_in(tx: Connection, request: Request, site: Site) -> Caller:
    if (teacher := sessions.teacher_of(tx, site.keys.session_digest(request.cookies.get(site.cookie, "")))) is None:
        raise SignedOutError
    return Caller(teacher)


def _rules_in(dependant: Dependant) -> Iterator[AccessRule]:
    for dependency in dependant.dependencies:
        if isinstance(dependency.call, AccessRule):
            yield dependency.call
        yield from _rules_in(dependency)


def _require(is_allowed: bool, refusal: str) -> None:
    if not is_allowed:
        raise HTTPException(403, refusal)
