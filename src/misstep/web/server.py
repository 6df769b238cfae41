"""`serve`: the app on a port of this computer."""

import os
import re
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from misstep.api.settings import settings_from
from misstep.records import InputError, ModelSettings
from misstep.records.errors import missing_extra
from misstep.web.data_folder import data_folder
from misstep.web.oidc import SECRET_VARIABLE, IdentityProvider

if TYPE_CHECKING:
    from misstep.web.running import Server

PORT = 8000


def serve(
    *,
    port: int = PORT,
    data: str | os.PathLike[str] | None = None,
    browser: bool = True,
    host: str = "127.0.0.1",
    url: str | None = None,
    database: str | None = None,
    backups: str | os.PathLike[str] | None = None,
    keep_backups: int | None = None,
    oidc_issuer: str | None = None,
    oidc_client_id: str | None = None,
    oidc_client_secret: str | None = None,
    model: str | ModelSettings | None = None,
    base_url: str | None = None,
    seed: int = 0,
) -> "Server":
    """Start the app in the background, and open it in the `browser`, signed in. `wait` for it, or `stop` it.

    `data` is the folder for the keys and, unless `database` gives a URL, the database. Port 0 is any free one. To be
    reached from other computers, give the `host` to listen on, or the `url` of a proxy in front of it, or both.

    A backup is written every night in the folder `backups`. With `keep_backups`, only so many days' backups stay.

    The `oidc_` options let invited teachers sign in through the school's OpenID Connect provider. The secret can be
    left to the environment variable MISSTEP_OIDC_CLIENT_SECRET.
    """
    settings = settings_from({"model": model, "base_url": base_url, "seed": seed})
    if url is not None and not re.fullmatch(r"https?://([A-Za-z0-9.-]+|\[[0-9A-Fa-f:]+\])(:\d{1,5})?/?", url):
        raise InputError("--url must be a web address with no path, such as https://misstep.school.example.")
    if url is None and host in ("", "0.0.0.0", "::"):
        raise InputError("Add --url with the address that people will use, such as http://192.168.1.20:8000.")
    if keep_backups is not None and backups is None:
        raise InputError("--keep-backups needs --backups, with the folder to write them in.")
    provider = None
    if oidc_issuer or oidc_client_id or oidc_client_secret:
        secret = oidc_client_secret or os.environ.get(SECRET_VARIABLE, "")
        provider = IdentityProvider(issuer=oidc_issuer or "", client_id=oidc_client_id or "", client_secret=secret)
    try:
        from misstep.web.running import Server, open_site
    except ModuleNotFoundError as error:
        raise missing_extra("The web app", "web") from error
    folder = data_folder(data)
    with _listening(host, port) as listening:
        host_in_url = f"[{host}]" if ":" in host else host
        own = f"http://{host_in_url}:{listening.getsockname()[1]}"
        site = open_site(
            folder,
            url=(url or own).rstrip("/").lower(),
            database=database,
            settings=settings,
            backups=None if backups is None else Path(backups),
            keep_backups=keep_backups,
            provider=provider,
        )
        server = Server(site, listening, folder)
    if browser:  # Some browsers do not return until they are closed.
        threading.Thread(target=webbrowser.open, args=[server.invitation], daemon=True).start()
    return server


@contextmanager
def _listening(host: str, port: int) -> Iterator[socket.socket]:
    """A listening socket. It is closed here only if the server fails to start."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listening = socket.create_server((host, port), family=family, backlog=1024)
    except (OSError, OverflowError, TypeError) as error:
        raise InputError(f"Cannot listen on {host}, port {port} ({error}). Choose another --port or --host.") from error
    try:
        listening.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # Without this, a small reply waits 40 ms.
        yield listening
    except BaseException:
        listening.close()
        raise
