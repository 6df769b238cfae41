"""`misstep serve`."""

import gc
import signal
import sys
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import misstep
from misstep.cli import parameters as shared
from misstep.cli.signatures import Option
from misstep.cli.terminal import say


def serve(
    *,
    port: Annotated[int, Option(metavar="N", help="The port to listen on. 0 takes any free one.")] = 8000,
    data: shared.Data = None,
    no_browser: Annotated[bool, Option("--no-browser", help="Print the link, and open nothing.")] = False,
    host: Annotated[str, Option(metavar="ADDRESS", help="Listen beyond this computer.")] = "127.0.0.1",
    url: Annotated[str | None, Option(metavar="URL", help="The address that people will use.")] = None,
    database: shared.Database = None,
    backups: Annotated[Path | None, Option(metavar="DIR", help="Write a backup in this folder every night.")] = None,
    keep_backups: shared.KeepBackups = None,
    oidc_issuer: Annotated[
        str | None, Option(metavar="URL", envvar="MISSTEP_OIDC_ISSUER", help="The school's OpenID Connect provider.")
    ] = None,
    oidc_client_id: Annotated[
        str | None,
        Option(metavar="ID", envvar="MISSTEP_OIDC_CLIENT_ID", help="Misstep's client ID with that provider."),
    ] = None,
    seed: shared.Seed = 0,
    model: shared.Model,
) -> None:
    """Run the web app for teachers and students, and the API for platforms."""
    from misstep.web.data_folder import SECRET_FILE, TOKEN_FILE

    server = misstep.serve(
        port=port,
        data=data,
        browser=not no_browser,
        host=host,
        url=url,
        database=database,
        backups=backups,
        keep_backups=keep_backups,
        oidc_issuer=oidc_issuer,
        oidc_client_id=oidc_client_id,
        seed=seed,
        model=model.settings(),
        base_url=model.base_url,
    )
    # A full garbage collection visits every loaded module and cached path, which stalls a request for about 0.1 s.
    gc.freeze()
    gc.set_threshold(50_000)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with server, suppress(KeyboardInterrupt):
        say(f"Misstep is running at {server.url}. Press Ctrl+C to stop it.")
        say(f"Sign in once with {server.invitation}")
        say(f"After that, use the secret in {server.folder / SECRET_FILE}")
        say(f"The API's bearer token is in {server.folder / TOKEN_FILE}")
        if server.url.startswith("http:") and host not in ("127.0.0.1", "localhost", "::1"):
            say("This is plain HTTP, which others on the network can read. For real classes, put it behind HTTPS.")
        sys.stdout.flush()
        server.wait()
