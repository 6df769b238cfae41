import subprocess
import sys
from importlib.metadata import version
from pathlib import Path


def test_the_package_and_its_command_line_load_nothing_heavy():
    code = "import sys, misstep, misstep.cli; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "misstep.cli" in loaded
    assert not {"polars", "numpy", "lark", "sympy", "jinja2", "fastapi", "pydantic_ai"}.intersection(loaded)


def test_the_command_tells_its_version():
    said = subprocess.run([sys.executable, "-m", "misstep", "--version"], capture_output=True, text=True, check=True)
    assert said.stdout == f"misstep {version('misstep')}\n"


def test_a_week_with_pasted_plans_needs_no_extra(tmp_path):
    extras = ["alembic", "anyio", "dask", "fastapi", "fastembed", "limits", "pydantic", "pydantic_ai", "scipy"]
    recorded = Path(__file__).parent / "api" / "recorded_plans"
    code = f"""
import sys
sys.modules.update(dict.fromkeys({[*extras, "sqlalchemy", "starlette", "tenacity"]}))
import misstep
questions, reply = sys.argv[1:]
past = [{{"student": "Student 01", "question": "Differentiate y = 2x^5 + sin(3x)", "answer": "10x^4 + 3cos(3x)",
    "response": "10x^4 + cos(3x)"}}]
assert misstep.ask(questions, past).questions
assert all(outcome.understood for outcome in misstep.generate(questions, past, plans=reply, out="week").outcomes)
misstep.export("week", format="pdf", out="quiz.pdf")
"""
    command = [sys.executable, "-c", code, recorded / "questions.csv", recorded / "reply.txt"]
    subprocess.run(command, cwd=tmp_path, check=True)
    assert (tmp_path / "quiz.pdf").exists()


def test_a_class_loads_only_what_it_uses(tmp_path):
    code = "import sys; from misstep.cli import app; app(['demo'], standalone_mode=False); print(*sys.modules)"
    said = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True, check=True)
    loaded = set(said.stdout.splitlines()[-1].split())
    assert "misstep.reports.class_report" in loaded
    assert not loaded & {"mpmath", "numpy.random", "rich", "sympy", "typst", "xlsxwriter"}
    assert not loaded & {"misstep.cli.mark", "misstep.formats.exports", "misstep.llm", "misstep.quizzes.handout"}
    assert not loaded & {f"misstep.engine.rules.{area}" for area in ("calculus", "data", "discrete")}


def test_explaining_a_sum_loads_no_arrays_or_tables():
    code = "import sys, misstep; misstep.explain('2/3 + 1/4', answer='11/12', response='3/7'); print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()
    assert "misstep.engine.rules.number.fractions" in loaded
    assert not {"numpy", "polars", "misstep.reading.kinds", "misstep.engine.rules.calculus"}.intersection(loaded)
