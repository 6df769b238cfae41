import re
import sys

import pytest

from misstep.compiled import bytecode_folder, lazy_regex


@pytest.fixture
def never_compiled(tmp_path, monkeypatch):
    """A module with no folder for its bytecode, as in an install that cannot be written to."""
    monkeypatch.setattr(sys, "pycache_prefix", None)
    return str(tmp_path / "module.py")


def test_what_is_compiled_is_kept_beside_the_bytecode(never_compiled, tmp_path):
    (tmp_path / "__pycache__").mkdir()
    assert bytecode_folder(never_compiled) == tmp_path / "__pycache__"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no such modes")
def test_failing_that_it_is_kept_in_a_folder_that_only_the_user_can_write_to(never_compiled):
    folder = bytecode_folder(never_compiled)
    assert folder.stat().st_mode & 0o777 == 0o700
    folder.chmod(0o777)
    assert bytecode_folder(never_compiled) is None


def test_a_lazy_regex_is_compiled_when_it_is_first_used():
    broken = lazy_regex("(")
    with pytest.raises(re.error):
        broken.search("")
    assert lazy_regex("a+", re.IGNORECASE).sub("-", "bAab") == "b-b"
