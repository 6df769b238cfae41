"""`serve`: the app on a port of this computer."""

import os
import re
import socket
import threading
import webbrowser
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Self

from platformdirs import user_data_path

from misstep.api.settings import settings_from
from misstep.records import InputError, ModelSettings, Settings
from misstep.records.errors import missing_extra
from misstep.web.oidc import SECRET_VARIABLE, IdentityProvider

if TYPE_CHECKING:
    from misstep.web.site import Site

PORT = 8000
DATABASE_FILE = "misstep.sqlite"


class Server:
    """A running app. `invitation` is an address that signs the first administrator in, once."""

    def __init__(self, site: "Site", listening: socket.socket, folder: Path) -> None:
        import uvicorn

        from misstep.store.account_links import Purpose
        from misstep.store.teachers import FIRST_ADMINISTRATOR
        from misstep.web.app import create_app
        from misstep.web.signing_in import new_link
        from misstep.web.warming import warming

        self.url, self.folder, self.token = site.url, folder, site.keys.token
        with site.database.writing() as tx:
            self.invitation = new_link(tx, site, FIRST_ADMINISTRATOR, Purpose.SIGN_IN)
        # Addresses hold students' links and ids, so requests are not logged.
        config = uvicorn.Config(
            create_app(site),
            access_log=False,
            log_level="warning",
            server_header=False,
            ws="none",
            timeout_keep_alive=30,
            timeout_graceful_shutdown=5,
        )
        self._server, self._ended = uvicorn.Server(config), threading.Event()

        def run() -> None:
            try:
                with listening, closing(site.database), warming(site):
                    self._server.run([listening])
            finally:
                self._ended.set()

        threading.Thread(target=run, name="misstep", daemon=True).start()
        while not self._server.started:
            if self._ended.wait(0.01):
                raise RuntimeError("The server stopped as it started. Its log says why.")

    def wait(self) -> None:
        """Block until the server is stopped."""
        while not self._ended.wait(0.5):  # on Windows, only a wait with an end can be interrupted
            pass

    def stop(self) -> None:
        """Finish the requests under way, then stop."""
        self._server.should_exit = True
        self.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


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
) -> Server:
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
    folder = data_folder(data)
    with _listening(host, port) as listening:
        own = f"http://{f'[{host}]' if ':' in host else host}:{listening.getsockname()[1]}"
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
    if browser:  # some browsers do not return until they are closed
        threading.Thread(target=webbrowser.open, args=[server.invitation], daemon=True).start()
    return server


def data_folder(data: str | os.PathLike[str] | None) -> Path:
    return user_data_path("misstep") if data is None else Path(data)


def open_site(
    folder: Path,
    *,
    url: str,
    database: str | None,
    settings: Settings,
    backups: Path | None = None,
    keep_backups: int | None = None,
    provider: IdentityProvider | None = None,
) -> "Site":
    """Open a data folder, making it if this is the first start."""
    try:
        from misstep.store import api_tokens
        from misstep.store.database import Database
        from misstep.web.backups import BackupFolder
        from misstep.web.class_summaries import ClassSummaries
        from misstep.web.keys import TOKEN_FILE, Keys
        from misstep.web.nightly import Nightly
        from misstep.web.site import Site
        from misstep.web.worker import Worker
    except ModuleNotFoundError as error:
        raise missing_extra("The web app", "web") from error

    if settings.model:
        _check(settings.model)
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        keys = Keys(folder)
        if database is None:
            (folder / DATABASE_FILE).touch(mode=0o600)
    except OSError as error:
        raise InputError(f"{folder}: cannot be written ({error.strerror}). Choose another --data.") from error
    backup_folder = BackupFolder(backups, folder, keep_backups) if backups else None
    if backup_folder:
        backup_folder.check_writable()
    opened = Database(database or folder / DATABASE_FILE)
    with opened.writing() as tx:
        api_tokens.adopt_from_file(tx, keys.token, name=f"The server’s {TOKEN_FILE} file")
    return Site(
        database=opened,
        keys=keys,
        url=url,
        settings=settings,
        worker=Worker(opened, settings),
        nightly=Nightly(opened, backup_folder),
        summaries=ClassSummaries(opened, settings),
        provider=provider,
    )


def _check(model: ModelSettings) -> None:
    """A missing key or an unknown provider is reported now, rather than on a page. Nothing is sent."""
    from misstep.llm.client import wait

    async def nothing(_: object) -> None:
        pass

    if not model.cache:
        raise InputError("The app's pages read the model's saved replies, so it needs the cache. Leave it on.")
    wait(nothing, model)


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
