"""Signing in with the school's Google, Microsoft or other OpenID Connect account."""

import logging
import secrets
from urllib.parse import quote, unquote

from fastapi import APIRouter, HTTPException, Request, Response
from starlette.concurrency import run_in_threadpool

from misstep.store import account_links, teachers
from misstep.web.access import ANYONE
from misstep.web.guard import address_of, too_often
from misstep.web.oidc import IdentityProvider, ProviderError, SignInAttempt, VerifiedUser, stale_attempt
from misstep.web.pages.sign_in import sign_in_form
from misstep.web.request_context import redirect
from misstep.web.signing_in import signed_in
from misstep.web.site import CurrentSite, Site

router = APIRouter(prefix="/sign-in/oidc")

ATTEMPT_SECONDS = 600
_LONGEST_ADDRESS = 1000
_log = logging.getLogger("misstep")


@router.get("", dependencies=[ANYONE])
async def start(request: Request, site: CurrentSite, then: str = "/") -> Response:
    """The attempt lives in a cookie, so that the server holds nothing for those who never come back."""
    provider, seed = _provider_of(site), secrets.token_urlsafe(32)
    if wait := site.provider_calls.wait(address_of(request)):
        return too_often(request, wait)
    try:
        response = redirect(await provider.address_for(_attempt(site, seed)))
    except ProviderError as error:
        return await _not_signed_in(site, then, error)
    value = f"{seed}.{quote(then[:_LONGEST_ADDRESS], safe='')}"
    response.set_cookie(_cookie(site), value, ATTEMPT_SECONDS, secure=site.is_secure, httponly=True, samesite="lax")
    return response


@router.get("/callback", dependencies=[ANYONE])
async def finish(request: Request, site: CurrentSite, state: str = "", code: str = "", error: str = "") -> Response:
    provider = _provider_of(site)
    seed, _, then = map(unquote, request.cookies.get(_cookie(site), "").partition("."))
    attempt = _attempt(site, seed)
    if not seed or not secrets.compare_digest(state.encode(), attempt.state.encode()):
        return await _not_signed_in(site, then, stale_attempt())
    if wait := site.provider_calls.wait(address_of(request)):
        return too_often(request, wait)
    try:
        if error or not code:
            _log.warning("%s refused a sign-in: %r", provider.issuer, error[:100])
            raise ProviderError(
                403,
                f"Signing in with your {provider.account_name} was cancelled or refused. "
                "Try again, or ask your technician whether Misstep is allowed.",
            )
        response = await run_in_threadpool(_admit, site, await provider.identity(attempt, code), then)
    except ProviderError as failure:
        response = await _not_signed_in(site, then, failure)
    response.delete_cookie(_cookie(site), secure=site.is_secure, httponly=True)
    return response


def _admit(site: Site, identity: VerifiedUser, then: str) -> Response:
    """Sign in the teacher who was invited at this address. Whoever is given the address after them is refused."""
    with site.database.writing() as tx:
        if (invited := teachers.by_email(tx, identity.email)) is None:
            raise ProviderError(
                403, f"{identity.email} has not been invited. Use another account, or ask an administrator."
            )
        teacher = teachers.find(tx, invited.id, lock=True)
        if teacher.issuer != identity.issuer:
            teachers.update(tx, teacher.id, issuer=identity.issuer, subject=identity.subject)
            account_links.cancel(tx, teacher.id)
        elif teacher.subject != identity.subject:
            raise ProviderError(
                403, f"Another account with the address {identity.email} signed in before. Ask an administrator."
            )
        return signed_in(tx, site, teacher.id, then)


async def _not_signed_in(site: Site, then: str, error: ProviderError) -> Response:
    return await run_in_threadpool(sign_in_form, site, then, error.status, problem=str(error))


def _provider_of(site: Site) -> IdentityProvider:
    if site.provider is None:
        raise HTTPException(404)
    return site.provider


def _attempt(site: Site, seed: str) -> SignInAttempt:
    return SignInAttempt(
        redirect_uri=f"{site.url}{router.prefix}/callback",
        state=site.keys.sign("state", seed),
        nonce=site.keys.sign("nonce", seed),
        code_verifier=site.keys.sign("verifier", seed),
    )


def _cookie(site: Site) -> str:
    return f"{site.cookie}-oidc"
