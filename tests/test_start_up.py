import subprocess
import sys
from importlib.metadata import version


def test_the_package_and_its_command_line_load_nothing_heavy():
    code = "import sys, misstep, misstep.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "misstep.cli" in loaded
    assert not {"polars", "numpy", "lark", "sympy", "jinja2", "fastapi", "pydantic_ai"}.intersection(loaded)


def test_the_command_tells_its_version():
    said = subprocess.run([sys.executable, "-m", "misstep", "--version"], capture_output=True, text=True, check=True)
    assert said.stdout == f"misstep {version('misstep')}\n"
