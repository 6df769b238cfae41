"""The published method, with a model in every role."""

from misstep.llm.paper.method import (
    Brief,
    Findings,
    Held,
    Predicted,
    Record,
    Stages,
    concepts_of,
    records_of,
    run_paper,
)
from misstep.llm.paper.reconstruction import Reconstruct, search_path, search_tree
from misstep.llm.paper.results import as_run
from misstep.llm.paper.running import explain_published, plan, run_published, vetted

__all__ = [
    "Brief",
    "Findings",
    "Held",
    "Predicted",
    "Reconstruct",
    "Record",
    "Stages",
    "as_run",
    "concepts_of",
    "explain_published",
    "plan",
    "records_of",
    "run_paper",
    "run_published",
    "search_path",
    "search_tree",
    "vetted",
]
