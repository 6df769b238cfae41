import asyncio
import math
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from misstep.records import SearchSettings, Step
from misstep.search import Finish, Propose, Rate, drive, drive_async, search


def steps(*texts):
    return [Step(text, text.split("=")[-1]) for text in texts]


def texts(path):
    return tuple(step.text for step in path)


class First(Random):
    def choice(self, options):
        return options[0]


class Relations:
    """|A| = 2 and |B| = 3: how many relations are there from A to B? The replies of the authors' worked example."""

    def __init__(self):
        self.asked = []
        self.replies = {
            (Propose, ()): steps("2×3=6", "3²=9", "2³=8"),
            (Finish, ("2×3=6",)): steps("2⁶=64"),
            (Rate, ("2×3=6", "2⁶=64")): 0.2,
            (Finish, ("3²=9",)): steps("2⁹=512"),
            (Rate, ("3²=9", "2⁹=512")): 0.8,
            (Finish, ("2³=8",)): steps("8³=512"),
            (Rate, ("2³=8", "8³=512")): 0.2,
            (Propose, ("3²=9",)): steps("2⁹=512", "9²=81", "2×9=18"),
            (Rate, ("3²=9",)): 0.2,
            (Finish, ("3²=9", "2⁹=512")): [],
            (Rate, ("2×3=6",)): 0.6,
        }

    def __call__(self, request):
        self.asked.append((type(request), texts(request.path)))
        return self.replies[self.asked[-1]]


def relations(answer="512", reasoner=None, **settings):
    tree_search = search(answer.__eq__, settings=SearchSettings(**settings), random=First())
    return drive(tree_search, reasoner or Relations())


def figures(node):
    return round(node.reward, 2), node.visits


@pytest.mark.parametrize(
    ("iterations", "root", "children"),
    [
        (1, (0.04, 2), [(0.04, 1), (0, 0), (0, 0)]),
        (2, (1.20, 3), [(0.04, 1), (1.16, 1), (0, 0)]),
        (3, (2.24, 4), [(0.04, 1), (1.16, 1), (1.04, 1)]),
        (4, (3.44, 6), [(0.04, 1), (2.36, 3), (1.04, 1)]),
    ],
)
def test_the_worked_trace_is_reproduced(iterations, root, children):
    result = relations(iterations=iterations)
    assert figures(result.root) == root
    assert [figures(child) for child in result.root.children] == children


def test_the_worked_trace_selects_by_uct_and_ends_on_the_plausible_path():
    root = relations(iterations=3).root
    assert [round(root.uct(child, math.sqrt(2)), 2) for child in root.children] == [1.71, 2.83, 2.71]
    result = relations(iterations=4)
    assert (texts(result.best.steps), result.best.plausibility, result.expansions) == (("3²=9", "2⁹=512"), 0.8, 2)


def test_a_student_who_stopped_early_is_explained_only_with_terminal_nodes():
    assert texts(relations("6", iterations=1).best.steps) == ("2×3=6",)
    assert relations("6", iterations=3, terminals=False).best is None


def test_without_alpha_nothing_is_rated():
    reasoner = Relations()
    assert relations(reasoner=reasoner, iterations=4, alpha=0).best.answer == "512"
    assert Rate not in {kind for kind, _ in reasoner.asked}


def test_the_search_stops_when_it_has_enough():
    tree_search = search(
        "512".__eq__, settings=SearchSettings(), random=First(), enough=lambda paths: paths[-1].matches
    )
    assert drive(tree_search, Relations()).root.visits == 3


def test_the_picture_marks_the_winner_and_adds_its_rollout():
    tree = relations(iterations=3).branch(lambda step: step)
    assert [child.winning for child in tree.children] == [False, True, False]
    (end,) = tree.children[1].children
    assert (end.step.text, end.answer, end.winning, end.visits) == ("2⁹=512", "512", True, None)


def test_a_path_that_cannot_be_finished_earns_nothing():
    def answer(request):
        return steps("2×3=6") if isinstance(request, Propose) else None

    result = relations(reasoner=answer, iterations=1)
    assert (result.paths, figures(result.root)) == ((), (0, 2))


def digits(request):
    """Every path is a string of three digits."""
    so_far = request.path[-1].result if request.path else ""
    match request:
        case Propose(_, breadth):
            return steps(*(so_far + str(digit) for digit in range(breadth)))
        case Finish():
            return steps(so_far.ljust(3, "0"))
    return 1 / (1 + sum(map(int, so_far)))


def digit_search(answer, seed, **settings):
    return search(
        answer.__eq__,
        settings=SearchSettings(**settings),
        random=Random(seed),
        is_final=lambda step: len(step.result) == 3,
    )


@given(st.text("012", min_size=1, max_size=3), st.integers(0, 99))
def test_a_long_search_finds_any_path_and_stops_when_the_tree_is_exhausted(answer, seed):
    result = drive(digit_search(answer, seed, iterations=10_000, exploration=5), digits)
    assert result.best.answer == answer
    assert result.expansions == 1 + 3 + 9
    assert result.root.visits < 10_000


@given(st.integers(0, 99), st.integers(1, 30), st.integers(1, 4), st.integers(2, 4), st.booleans())
def test_the_tree_keeps_within_its_settings(seed, iterations, depth, breadth, terminals):
    tree_search = digit_search("11", seed, iterations=iterations, depth=depth, breadth=breadth, terminals=terminals)
    result = drive(tree_search, digits)
    assert result.expansions <= iterations
    for node in result.root.walk():
        assert len(node.path) <= depth
        assert len(node.children) <= breadth
        assert node.visits >= sum(child.visits for child in node.children)


def test_both_drivers_give_the_same_paths():
    async def later(request):
        return digits(request)

    awaited = asyncio.run(drive_async(digit_search("120", 1), later))
    assert awaited.paths == drive(digit_search("120", 1), digits).paths
