import gc

from misstep.parallel import collecting_rarely, in_background, on_processes
from misstep.reasoner import added_rules, known_rules


def test_the_collector_gets_its_threshold_back_even_if_blocks_overlap():
    usual = gc.get_threshold()
    first, second = collecting_rarely(), collecting_rarely()
    first.__enter__()
    second.__enter__()
    assert gc.isenabled()
    first.__exit__(None, None, None)
    second.__exit__(None, None, None)
    assert gc.get_threshold() == usual


def test_processes_keep_the_order_of_the_items():
    with on_processes() as workers:
        assert list(workers(abs, range(0, -50, -1))) == list(range(50))


def test_no_built_in_rule_counts_as_added_once_it_is_loaded():
    with in_background(lambda: (known_rules(), added_rules())) as wait:
        (methods, rules), added = wait()
    assert methods
    assert rules
    assert added == (frozenset(), frozenset())
