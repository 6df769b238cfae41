import re
import runpy
import shlex
from pathlib import Path

import pytest

from misstep.cli import app

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


@pytest.mark.parametrize("script", ["make_catalogue.py", "make_commands.py"])
def test_a_generated_page_is_up_to_date(script):
    made = runpy.run_path(str(ROOT / "scripts" / script))
    assert made["PAGE"].read_text(encoding="utf-8") == made["page"](), f"run scripts/{script}"


def test_the_python_example_runs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(
        re.search(r"```python\n(.*?)```", (ROOT / "docs" / "outputs.md").read_text(encoding="utf-8"), re.DOTALL)[1], {}
    )
    assert (tmp_path / "week2" / "report.html").exists()


def anchors(page):
    """The anchor that GitHub gives to each of a page's headings."""
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*PAGES, ROOT / "CHANGELOG.md"], ids=lambda page: page.name)
def test_links_and_pictures_lead_somewhere(page):
    links = re.findall(r'(?:\]\(|src=")([\w./-]+\.\w+)?(?:#([\w-]+))?[)"]', page.read_text(encoding="utf-8"))
    broken = []
    for name, anchor in links:
        target = page.parent / name if name else page
        if not target.exists() or (anchor and anchor not in anchors(target)):
            broken.append((name, anchor))
    assert broken == []


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_commands_in_examples_use_real_options(page):
    unknown = []
    for line in re.findall(
        r"^ *misstep ([a-z].*)", page.read_text(encoding="utf-8").replace("\\\n", " "), re.MULTILINE
    ):
        words, command = shlex.split(line, comments=True), app
        while words and hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        options = {name for parameter in command.params for name in parameter.opts} | {"--help"}
        unknown += [word for word in words if word.startswith("--") and word.partition("=")[0] not in options]
    assert unknown == []
