"""The published method, with a model in every role."""

from misstep.llm.paper.method import Brief, PastResponse, Stages, concepts_of, records_of, run_paper
from misstep.llm.paper.reconstruction import search_path, search_tree
from misstep.llm.paper.results import as_run
from misstep.llm.paper.verbs import explain_published, paper_inputs, run_published

__all__ = [
    "Brief",
    "PastResponse",
    "Stages",
    "as_run",
    "concepts_of",
    "explain_published",
    "paper_inputs",
    "records_of",
    "run_paper",
    "run_published",
    "search_path",
    "search_tree",
]
