"""All that one running server holds."""

from dataclasses import dataclass, field
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, Request

from misstep.records import Settings
from misstep.store.database import Database
from misstep.web.class_summaries import ClassSummaries
from misstep.web.keys import Keys
from misstep.web.limits import RateLimit
from misstep.web.nightly import Nightly
from misstep.web.oidc import IdentityProvider
from misstep.web.repeated_forms import SentForms
from misstep.web.shown_once import ShownOnce
from misstep.web.uploads import PendingUploads
from misstep.web.worker import Worker

LOOPBACK = ("127.0.0.1", "localhost", "::1")


@dataclass(frozen=True, kw_only=True)
class Site:
    """`url` is the address that people use. Whoever starts the server chooses `settings`: no request changes them."""

    database: Database
    keys: Keys
    url: str
    settings: Settings
    worker: Worker
    nightly: Nightly
    summaries: ClassSummaries
    provider: IdentityProvider | None = None
    shown_once: ShownOnce = field(default_factory=ShownOnce)
    uploads: PendingUploads = field(default_factory=PendingUploads)
    sent_forms: SentForms = field(default_factory=SentForms)
    # A whole school may share one address.
    by_address: RateLimit = field(default_factory=lambda: RateLimit(requests=6000, seconds=15))
    by_link: RateLimit = field(default_factory=lambda: RateLimit(requests=200, seconds=50))
    sign_ins: RateLimit = field(default_factory=lambda: RateLimit(requests=10, seconds=60))
    passwords_by_address: RateLimit = field(default_factory=lambda: RateLimit(requests=60, seconds=60))
    passwords_by_account: RateLimit = field(default_factory=lambda: RateLimit(requests=10, seconds=300))
    provider_calls: RateLimit = field(default_factory=lambda: RateLimit(requests=120, seconds=60))

    @property
    def host(self) -> str:
        return urlsplit(self.url).hostname or ""

    @property
    def is_secure(self) -> bool:
        return self.url.startswith("https:")

    @property
    def is_private(self) -> bool:
        """Whether its links work only on this computer."""
        return self.host in LOOPBACK

    @property
    def cookie(self) -> str:
        """The session cookie's name. Browsers share cookies between ports, so each data folder has its own."""
        name = f"misstep-{self.keys.sign('cookie')[:8]}"
        return f"__Host-{name}" if self.is_secure else name

    def link(self, code: str) -> str:
        """A student's address for a quiz."""
        return f"{self.url}/q/{code}"


async def site_of(request: Request) -> Site:
    site: Site = request.app.state.site
    return site


CurrentSite = Annotated[Site, Depends(site_of)]
