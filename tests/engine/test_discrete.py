"""Discrete mathematics in several wordings, with every key found by brute force."""

from itertools import combinations, count, permutations, product

import pytest

from misstep.engine.paths import reason
from misstep.problems import RIGHT
from misstep.reading import read_problem
from misstep.records import Question


def size(things):
    return sum(1 for _ in things)


def subsets(things):
    things = list(things)
    return [set(chosen) for n in range(len(things) + 1) for chosen in combinations(things, n)]


def relations_on(n):
    return subsets(product(range(n), repeat=2))


def forcing(holes, wanted):
    return next(
        n
        for n in count(1)
        if all(max(each) >= wanted for each in product(range(n + 1), repeat=holes) if sum(each) == n)
    )


CUBE = [(a, b) for a, b in combinations(range(8), 2) if (a ^ b).bit_count() == 1]
CUBE_FACES = size(product(range(3), (0, 1)))
CASES = [
    ("{1, 2, 3, 4, 6}", ["Find {1, 2, 3} ∪ {2, 4, 6}", "What is the union of {1, 2, 3} and {2, 4, 6}?"]),
    ("{2}", [r"\( \{1, 2, 3\} \cap \{2, 4, 6\} \)", "A = {1, 2, 3}, B = {2, 4, 6}. List the intersection."]),
    (
        len(set(range(14)) | set(range(9, 20))),
        [
            "14 take French, 11 take Latin and 5 take both. How many take at least one?",
            "|A| = 14, |B| = 11 and |A ∩ B| = 5. Find the size of the union.",
        ],
    ),
    (
        size(subsets("abcd")),
        ["How many subsets has {a, b, c, d}?", "|S| = 4. What is the cardinality of the power set of S?"],
    ),
    (
        size(subsets(product("ab", "xyz"))),
        [
            "|A| = 2, |B| = 3. Count the relations from A to B.",
            "How many binary relations are there between {a, b} and {1, 2, 3}?",
        ],
    ),
    (
        size(r for r in relations_on(3) if all((n, n) in r for n in range(3))),
        [
            "How many reflexive relations are there on {1, 2, 3}?",
            "A set has three elements. Count its reflexive relations.",
        ],
    ),
    (
        size(r for r in relations_on(2) if all((b, a) in r for a, b in r)),
        ["How many symmetric relations are there on {a, b}?"],
    ),
    (
        size(product(range(4), repeat=3)),
        [
            "How many functions map a set of 3 elements to a set of 4?",
            "|X| = 3 and |Y| = 4. Count the mappings from X to Y.",
        ],
    ),
    (
        size(permutations(range(5), 3)),
        [
            "How many injective functions go from a set of 3 to a set of 5?",
            "In how many orders can 3 of 5 runners finish first, second and third?",
        ],
    ),
    (
        size(permutations(range(6))),
        ["In how many ways can six people line up?", "How many permutations has a set of 6 objects?", "Work out 6!"],
    ),
    (
        size(combinations(range(8), 3)),
        [
            "How many committees of 3 can be formed from 8 people?",
            "From eight books, how many ways are there to select three?",
            r"\( \binom{8}{3} \)",
        ],
    ),
    (
        size(product(range(2), repeat=5)),
        ["How many binary strings have length 5?", "How many rows has a truth table with five variables?"],
    ),
    (
        size(product((0, 1), repeat=size(product((0, 1), repeat=3)))),
        ["How many Boolean functions of 3 variables are there?", "Count the truth functions with three inputs."],
    ),
    (
        forcing(3, 4),
        [
            "Balls come in 3 colours. How many must be drawn to guarantee 4 alike?",
            "With three boxes, how many letters ensure that one box has four?",
        ],
    ),
    (
        next(r for r in range(7) if (38 - r) % 7 == 0),
        ["38 mod 7", "What is the remainder when 38 is divided by 7?", "Reduce 38 modulo 7."],
    ),
    (next(r for r in range(5) if (3**4 + 8 - r) % 5 == 0), ["Work out (3^4 + 8) mod 5"]),
    (f"{22:b}", ["Write 22 in binary.", "Convert 22 to base 2."]),
    (f"{200:X}", ["Write 200 in hexadecimal.", "What is 200 in base 16?"]),
    (int("10110", 2), ["Convert the binary number 10110 to decimal.", "What is 10110 in base 2 worth?"]),
    (
        size(combinations(range(7), 2)),
        ["How many edges has the complete graph on 7 vertices?", "Seven friends all shake hands. How many handshakes?"],
    ),
    (
        len(CUBE),
        [
            "A graph has 8 vertices, each of degree 3. How many edges has it?",
            "The degrees are 3, 3, 3, 3, 3, 3, 3, 3. Count the edges.",
            "A polyhedron has 8 vertices and 6 faces. Find the number of edges.",
        ],
    ),
    (
        CUBE_FACES,
        [
            f"A connected planar graph has 8 vertices and {len(CUBE)} edges. How many regions?",
            "With 12 edges and 8 vertices, how many faces does a convex polyhedron have?",
        ],
    ),
    (
        size(range(1, 12)),
        ["How many edges has a tree with 12 vertices?", "A spanning tree joins twelve nodes. Count its edges."],
    ),
]


@pytest.mark.parametrize(("stem", "key"), [(stem, str(key)) for key, stems in CASES for stem in stems])
def test_it_is_read_with_trust_and_goes_wrong_in_some_way(stem, key):
    paths = reason(read_problem(Question(stem, key))).paths
    assert any(path.identity == RIGHT and path.confidence >= 0.5 for path in paths)
    assert any(path.identity != RIGHT and path.misconceptions for path in paths)
