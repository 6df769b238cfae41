"""Asking the school's OpenID Connect provider who somebody is, by the code flow with PKCE."""

import logging
import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

from misstep.records import InputError

if TYPE_CHECKING:
    from authlib.integrations.starlette_client import StarletteOAuth2App

SECRET_VARIABLE = "MISSTEP_OIDC_CLIENT_SECRET"
TIMEOUT_SECONDS = 10
_MICROSOFT = "login.microsoftonline.com"
_NAMES = {"accounts.google.com": "Google", _MICROSOFT: "Microsoft"}
_ISSUER = r"(https://[A-Za-z0-9.-]+|http://(127\.0\.0\.1|localhost|\[::1\]))(:\d{1,5})?(/[\w.~/-]*)?"
_log = logging.getLogger("misstep")


class ProviderError(Exception):
    """Why nobody was signed in, in words for the teacher, with the page's HTTP `status`."""

    def __init__(self, status: int, message: str) -> None:
        super().__init__(message)
        self.status = status


@dataclass(frozen=True, kw_only=True)
class SignInAttempt:
    """The unguessable values that tie the provider's reply to one attempt to sign in, in one browser."""

    redirect_uri: str
    state: str
    nonce: str
    code_verifier: str


@dataclass(frozen=True, kw_only=True)
class VerifiedUser:
    """Who the provider says that somebody is. It vouches that the `email` is theirs."""

    issuer: str
    subject: str
    email: str


@dataclass(frozen=True, kw_only=True)
class IdentityProvider:
    """The provider at `issuer`, with which Misstep is registered as a client."""

    issuer: str
    client_id: str
    client_secret: str = field(repr=False)

    def __post_init__(self) -> None:
        if not (self.issuer and self.client_id and self.client_secret):
            raise InputError(f"OpenID Connect needs --oidc-issuer, --oidc-client-id and {SECRET_VARIABLE}. Set each.")
        if not re.fullmatch(_ISSUER, self.issuer, re.ASCII):
            raise InputError("--oidc-issuer must be an https address, such as https://accounts.google.com.")
        # Microsoft's shared addresses, such as /common, would let any organisation say who somebody is.
        if self._host == _MICROSOFT and not re.fullmatch(r"/[0-9a-f-]{36}/v2\.0", urlsplit(self.issuer).path):
            raise InputError(f"--oidc-issuer must have your school’s tenant ID: https://{_MICROSOFT}/TENANT-ID/v2.0.")

    @property
    def account_name(self) -> str:
        """What teachers call their account there."""
        return f"{_NAMES.get(self._host, 'school')} account"

    @property
    def _host(self) -> str:
        return urlsplit(self.issuer).hostname or ""

    async def address_for(self, attempt: SignInAttempt) -> str:
        """Where to send the browser. The provider is asked each time, so that nobody is sent to one that is down."""
        with self._reporting_failures():
            made = await self._client().create_authorization_url(
                attempt.redirect_uri,
                state=attempt.state,
                nonce=attempt.nonce,
                code_verifier=attempt.code_verifier,
                prompt="select_account" if self._host in _NAMES else None,  # Many teachers also have a private one.
            )
        return str(made["url"])

    async def identity(self, attempt: SignInAttempt, code: str) -> VerifiedUser:
        """Exchange the code that the browser brought back. Authlib checks the ID token's signature and claims."""
        with self._reporting_failures():
            client = self._client()
            token = await client.fetch_access_token(
                attempt.redirect_uri, code=code, code_verifier=attempt.code_verifier
            )
            if (claims := await client.parse_id_token(token, attempt.nonce)) is None:
                raise ValueError("The reply has no ID token.")
            if "email" not in claims:
                claims = await client.userinfo(token={**token, "userinfo": claims})
        return self.identity_in(claims)

    def identity_in(self, claims: Mapping[str, Any]) -> VerifiedUser:
        """Anyone can type any address into some providers, so one that is not verified is refused."""
        verified = claims.get("xms_edov" if self._host == _MICROSOFT else "email_verified")
        if not isinstance(claims.get("email"), str) or str(verified).lower() not in ("true", "1"):
            raise ProviderError(
                403,
                f"Your {self.account_name} has no verified email address, so Misstep cannot tell who you are. "
                "Ask your technician to verify it.",
            )
        return VerifiedUser(issuer=self.issuer, subject=str(claims["sub"]), email=claims["email"])

    def _client(self) -> "StarletteOAuth2App":
        from authlib.integrations.starlette_client import StarletteIntegration, StarletteOAuth2App

        return StarletteOAuth2App(
            StarletteIntegration("school"),
            client_id=self.client_id,
            client_secret=self.client_secret,
            server_metadata_url=f"{self.issuer.rstrip('/')}/.well-known/openid-configuration",
            client_kwargs={"scope": "openid email", "code_challenge_method": "S256", "timeout": TIMEOUT_SECONDS},
        )

    @contextmanager
    def _reporting_failures(self) -> Iterator[None]:
        """The teacher is told what to do, and the log has the cause for the technician."""
        import httpx2

        try:
            yield
        except Exception as error:  # A malformed reply can end in almost any exception.
            _log.warning("Signing in through %s failed: %s: %s", self.issuer, type(error).__name__, error)
            if getattr(error, "error", None) == "invalid_grant":
                raise stale_attempt() from error
            if isinstance(error, httpx2.TransportError):
                message = f"The service behind your {self.account_name} is not answering. Try again in a few minutes."
                raise ProviderError(502, message) from error
            raise ProviderError(
                502,
                f"The service behind your {self.account_name} sent a reply that Misstep cannot use. "
                "If it happens again, tell your technician: the server’s log has the cause.",
            ) from error


def stale_attempt() -> ProviderError:
    return ProviderError(400, "That sign-in has been used, is too old, or began in another window. Start again here.")
