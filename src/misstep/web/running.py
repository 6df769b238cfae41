"""Opens a data folder, and runs the app on it in a thread. Importing this needs the `web` extra."""

import socket
import threading
from contextlib import closing
from pathlib import Path
from typing import Self

import uvicorn

from misstep.records import InputError, ModelSettings, Settings
from misstep.store import api_tokens
from misstep.store.account_links import Purpose
from misstep.store.database import Database
from misstep.store.teachers import FIRST_ADMINISTRATOR
from misstep.web.app import create_app
from misstep.web.backups import BackupFolder
from misstep.web.class_summaries import ClassSummaries
from misstep.web.data_folder import DATABASE_FILE, TOKEN_FILE
from misstep.web.keys import Keys
from misstep.web.nightly import Nightly
from misstep.web.oidc import IdentityProvider
from misstep.web.signing_in import new_link
from misstep.web.site import Site
from misstep.web.warming import warming
from misstep.web.worker import Worker


class Server:
    """A running app. `invitation` is an address that signs the first administrator in, once."""

    def __init__(self, site: Site, listening: socket.socket, folder: Path) -> None:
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
        while not self._ended.wait(0.5):  # On Windows, only a wait with an end can be interrupted.
            pass

    def stop(self) -> None:
        """Finish the requests under way, then stop."""
        self._server.should_exit = True
        self.wait()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()


def open_site(
    folder: Path,
    *,
    url: str,
    database: str | None,
    settings: Settings,
    backups: Path | None = None,
    keep_backups: int | None = None,
    provider: IdentityProvider | None = None,
) -> Site:
    """Open a data folder, making it if this is the first start."""

    if settings.model:
        _check_model(settings.model)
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


def _check_model(model: ModelSettings) -> None:
    """A missing key or an unknown provider is reported now, rather than on a page. Nothing is sent."""
    from misstep.llm.client import wait

    async def nothing(_: object) -> None:
        pass

    if not model.cache:
        raise InputError("The app's pages read the model's saved replies, so it needs the cache. Leave it on.")
    wait(nothing, model)
