"""Personal distractors, from the reasoning behind each student's wrong answers.

The verbs load on first use, so `import misstep` costs nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from misstep.api.ask import ask as ask
    from misstep.api.curate import curate as curate
    from misstep.api.demo import demo as demo
    from misstep.api.evaluate import evaluate as evaluate
    from misstep.api.explain import explain as explain
    from misstep.api.export import export as export
    from misstep.api.generate import estimate as estimate
    from misstep.api.generate import generate as generate
    from misstep.api.mark import mark as mark
    from misstep.api.misconceptions import misconceptions as misconceptions
    from misstep.api.options import options as options
    from misstep.api.quiz import quiz as quiz
    from misstep.api.study import measure_study as measure_study
    from misstep.api.study import start_study as start_study
    from misstep.api.topics import topics as topics
    from misstep.formats.read_options import ReadOptions as ReadOptions
    from misstep.formats.sources import Upload as Upload
    from misstep.records import InputError as InputError
    from misstep.records import ModelSettings as ModelSettings
    from misstep.records import Question as Question
    from misstep.web.server import serve as serve

_HOMES = {
    "InputError": "records",
    "ModelSettings": "records",
    "Question": "records",
    "ReadOptions": "formats.read_options",
    "Upload": "formats.sources",
    "ask": "api.ask",
    "curate": "api.curate",
    "demo": "api.demo",
    "estimate": "api.generate",
    "evaluate": "api.evaluate",
    "explain": "api.explain",
    "export": "api.export",
    "generate": "api.generate",
    "misconceptions": "api.misconceptions",
    "mark": "api.mark",
    "measure_study": "api.study",
    "options": "api.options",
    "start_study": "api.study",
    "serve": "web.server",
    "quiz": "api.quiz",
    "topics": "api.topics",
}
__all__ = list(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'misstep' has no attribute {name!r}")
    return getattr(import_module(f"misstep.{_HOMES[name]}"), name)
