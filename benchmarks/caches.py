"""Emptying Misstep's caches, for the benchmarks whose results they would distort."""

import sys


def bounded_caches() -> set:
    """Every function with a bounded `lru_cache` in the modules of Misstep that are loaded.

    These hold results. The unbounded caches hold what is built only once, such as the parser.
    """
    return {
        function
        for name, module in list(sys.modules.items())
        if name.startswith("misstep.")
        for function in vars(module).values()
        if hasattr(function, "cache_parameters") and function.cache_parameters()["maxsize"] is not None
    }
