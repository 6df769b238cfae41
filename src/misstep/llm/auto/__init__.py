"""The model parts of `auto`: translation first, and a search only where that fails."""

from misstep.llm.auto.assisting import assist

__all__ = ["assist"]
