"""Personal distractors, from the reasoning behind each student's wrong answers.

The verbs load on first use, so `import misstep` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from misstep.api.cataloguing import misconceptions as misconceptions
    from misstep.api.curating import curate as curate
    from misstep.api.demonstrating import demo as demo
    from misstep.api.evaluating import evaluate as evaluate
    from misstep.api.explaining import explain as explain
    from misstep.api.exporting import export as export
    from misstep.api.generating import estimate as estimate
    from misstep.api.generating import generate as generate
    from misstep.api.marking import mark as mark
    from misstep.api.quizzing import quiz as quiz
    from misstep.api.studying import measure_study as measure_study
    from misstep.api.studying import start_study as start_study
    from misstep.formats.options import ReadOptions as ReadOptions
    from misstep.formats.sources import Upload as Upload
    from misstep.records import InputError as InputError
    from misstep.records import ModelSettings as ModelSettings
    from misstep.records import Question as Question
    from misstep.web.serving import serve as serve

_HOMES = {
    "InputError": "records",
    "ModelSettings": "records",
    "Question": "records",
    "ReadOptions": "formats.options",
    "Upload": "formats.sources",
    "curate": "api.curating",
    "demo": "api.demonstrating",
    "estimate": "api.generating",
    "evaluate": "api.evaluating",
    "explain": "api.explaining",
    "export": "api.exporting",
    "generate": "api.generating",
    "misconceptions": "api.cataloguing",
    "mark": "api.marking",
    "measure_study": "api.studying",
    "start_study": "api.studying",
    "serve": "web.serving",
    "quiz": "api.quizzing",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'misstep' has no attribute {name!r}")
    return getattr(import_module(f"misstep.{_HOMES[name]}"), name)
