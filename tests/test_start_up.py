import subprocess
import sys


def test_the_package_and_its_command_line_load_nothing_heavy():
    code = "import sys, misstep, misstep.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "misstep.cli" in loaded
    assert not {"polars", "numpy", "lark", "sympy", "jinja2", "fastapi", "pydantic_ai"}.intersection(loaded)
