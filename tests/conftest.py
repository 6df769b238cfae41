import os
from pathlib import Path
from tempfile import mkdtemp

import pytest
from hypothesis import HealthCheck, settings

settings.register_profile(
    "seeded", derandomize=True, deadline=None, max_examples=60, database=None, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def _own_user_folders(tmp_path_factory, monkeypatch):
    """No test reads or writes the user's cache or data."""
    home = Path(mkdtemp(dir=tmp_path_factory.getbasetemp()))  # `mktemp` would list every earlier test's folder first.
    monkeypatch.setenv("XDG_CACHE_HOME", str(home / "cache"))
    monkeypatch.setenv("XDG_DATA_HOME", str(home / "data"))


@pytest.fixture(autouse=True)
def _no_providers(pytestconfig, monkeypatch):
    """No test has a key to reach a provider with. The embedding model is fetched once, not for each test."""
    for name in [name for name in os.environ if name.endswith(("_API_KEY", "_BASE_URL"))]:
        monkeypatch.delenv(name)
    monkeypatch.setenv("FASTEMBED_CACHE_PATH", str(pytestconfig.rootpath / ".pytest_cache" / "embeddings"))
