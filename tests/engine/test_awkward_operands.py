"""No built-in rule raises, whatever its operands. A rule that does not apply returns None or raises `MathsError`."""

from collections import defaultdict
from functools import cache
from random import Random

import pytest

from misstep.engine.paths import reason
from misstep.engine.registry import METHODS, RULES, fork_at, next_fork
from misstep.engine.tree import State, finish, replaced
from misstep.maths import parse
from misstep.maths import terms as t
from misstep.reading import read_problem
from misstep.records import Question

NUMBERS = """
    0; 1; -1; 2; -2; 3; 4; 5; -7; 10; 12; 45; 90; 100; -100; 101; 360; 1000; 999999999989
    0.0; 1.0; 0.5; -0.5; 2.50; -3.25; 0.001; 10.0; -0.07
    1/2; -1/2; 0/3; 7/0; 0/0; 3/3; 4/2; 1/-2; 7/3; 0.5/2; 2/0.5; (1/2)/(1/3); 1 1/2; -2 1/3; 0 1/2; 1 0/2; 1 5/2; 1 1/0
"""
OTHERS = """
    0%; 9%; 100%; -100%; 12.5%; x%; √2; √0; √(-4); 2√3; 0√2; 1 + √2; √2 - √2; 1/√2; π; 2π; 2^3; 0^0; 2^x; 9^9^9; 1 ÷ 0
    3 × 10^2; 0 × 10^2; 3 × 10^0; 0 × 0; 2 + 3; 4!; |x|; x; y; n; □; -x; 0x; 2x; x/2; 2/x; x/0; x^2; x^0; x^-1; xy
    x + 1; x - x; 2x + 4; x^2 - 9; x^2 + 1; x^2 + 2x; x^2 + 2x + 1; 2x^2 - x; (x + 1)(x - 1); x + y; □/4; 0/□; □ + 2
    x = 3; x = x; 1 = 2; 0x = 0; y = 0; y = x; y = 2x + 1; y = x^2; x + y = 0; x^2 + y^2 = 4; x^2 = -1; 2^x = 8; x ≠ 1
    x < 2; x^2 < 4; 1 < x ≤ 3; 3 < x < 1; 1 + 2 = □ + 1; 2:3; 0:0; 0:1; 1:1; 1:-1; 1:2:3; 1:n; n:2; x:y
    (1, 2); (0, 0); (1, 0); (1, 2, 3); (x, y); {}; {1, 2}; {x, 1}; 1, 2, 3; 1 or 2; 3 r 1
    ""; "cm"; "kg"; "h"; "m^2"; "XIV"; "2B"; "prime"; "square"; "cube"; "north"; "year"; "february"
    clock(14, 40); clock(0, 0); clock(); clock(1); clock(x, 1); clock(1, 2, 3); recurring(0.3, 1); recurring(); mean()
    sin(30); sin(x); tan(90); ln(0); log(2, 1); log(1, 2, 3); e; i; ∞; [1, 2); [[1, 2], [3, 4]]; x > 1 and x < 3
"""
# Nobody can type these, but a calculation or a mistake can produce them.
HUGE = [t.Whole(10**1200), t.Whole(-(7**1400)), t.Whole(10**4000), t.Dec(3, 300), t.Dec(3, 5000), t.Frac(1, 3**400)]
MALFORMED = [t.Items(), t.Items(1), t.Either(), t.Index(2, 3), t.Index(0, 0), t.Index(2, t.Sym("x")), t.Mixed(1, 2)]


def parsed(texts):
    return [parse(text.strip()) for line in texts.strip().splitlines() for text in line.split(";")]


AWKWARD_NUMBERS = parsed(NUMBERS)
AWKWARD = AWKWARD_NUMBERS + parsed(OTHERS) + HUGE + MALFORMED
HEADS = [(head, method) for head, methods in METHODS.items() for method in methods]
OPERATIONS = {kind.HEAD: kind for kind in (t.Add, t.Sub, t.Mul, t.Div, t.Pow, t.Root, t.Neg, t.Frac, t.Mixed)}


@cache
def example_nodes():
    """For each method, the nodes that it meets in the misconceptions' examples, worked rightly or with one mistake."""
    nodes = defaultdict(dict)
    for stem, key in dict.fromkeys((rule.example[0], rule.example_key) for rule in RULES.values()):
        for reading in read_problem(Question(stem, key)).readings:
            for move in finish(State(reading.term)).moves:
                mistakes = [next_fork(result) for _, results in move.fork.wrong for result in results]
                for fork in [move.fork, *(located[1] for located in mistakes if located)]:
                    nodes[fork.method][fork.term] = None
    return {method: list(terms) for method, terms in nodes.items()}


def drawn_node(head, method, random):
    """A node of awkward operands, of types that suit the method if a few draws can find some."""
    candidates = operands_for(method)
    for _ in range(50):
        count = len(method.apply.names) + (random.randrange(4) if method.apply.repeats else 0)
        operands = random.choices(candidates, k=count)
        if method.apply.accepts_types([*map(type, operands)]):
            break
    return OPERATIONS[head](*operands) if head in OPERATIONS else t.Call(head, *operands)


@cache
def operands_for(method):
    return [operand for operand in AWKWARD if method.apply.accepts_anywhere(operand)]


def mutated(term, random):
    """The term with one node replaced by an awkward one, or by a copy of another of its nodes."""
    if not term.parts:
        return term
    index = random.randrange(len(term.parts))
    part = term.parts[index]
    if part.parts and random.random() < 0.7:
        new = mutated(part, random)
    else:
        copies = [node for operand in term.parts for node in operand.walk()]
        new = random.choice(random.choice([AWKWARD_NUMBERS, AWKWARD_NUMBERS, AWKWARD, copies]))
    return replaced(term, (index + 1,), new)


def shifted(term, random):
    """The term with all its whole numbers lowered alike until one of them is zero, so that their pattern is kept."""
    step = random.choice([node.digits for node in term.walk() if isinstance(node, t.Whole)] or [0])
    return term.rewrite(lambda node: t.Whole(node.digits - step) if isinstance(node, t.Whole) else node)


def awkward_nodes(head, method, random, count):
    """The method's examples, then `count` nodes drawn afresh and `count` made from those examples."""
    examples = [node for node in example_nodes().get(method, []) if node.head == head]
    yield from examples
    for _ in range(count):
        yield drawn_node(head, method, random)
        if examples:
            node = random.choice([mutated, mutated, mutated, shifted])(random.choice(examples), random)
            yield mutated(node, random) if random.random() < 0.3 else node


def forks_from(term, random):
    """The fork at a node as it stands, then those on a few moves from it. Half of the moves are mistakes."""
    if (fork := fork_at(term)) is not None:
        yield fork
    for _ in range(6):
        if not (located := next_fork(term)):
            return
        place, fork = located
        assert fork.context[0] == fork.term.head
        yield fork
        mistakes = [result for _, results in fork.wrong for result in results]
        term = replaced(term, place, random.choice(mistakes) if mistakes and random.random() < 0.5 else fork.right)


@pytest.mark.parametrize("topic", sorted({method.topic for _, method in HEADS}))
def test_rules_decline_awkward_operands_without_raising(topic):
    random, applied = Random(topic), set()
    methods = [(head, method) for head, method in HEADS if method.topic == topic]
    for head, method in methods:
        for node in awkward_nodes(head, method, random, count=20):
            applied.update(rule for fork in forks_from(node, random) for rule, _ in fork.wrong)
    assert applied >= {rule for _, method in methods for rule in method.rules}, "some misconception was never reached"


LONG_SUM = "(" + " + ".join(f"x^{power}" for power in range(1, 50)) + ")"


@pytest.mark.parametrize(
    "expression",
    [
        f"mean({','.join('1' * 990)})",
        f"simplify({LONG_SUM}{LONG_SUM})",
        "partition(7^1000)",
        "repeat(x × x, 3, 30)",
        "square_of(1.00000000000000000001^99999999999999999999999999999999999999.5)",
        "work_out(clock(1))",
        "1 + recurring()",
        "solve_together(y = 2x + 3, y = 2x - 3)",
    ],
    ids=lambda expression: expression[:20],
)
def test_an_expression_that_has_no_answer_within_the_limits_is_refused(expression):
    reasoning = reason(read_problem(Question("See the diagram.", "", expression=expression)))
    assert reasoning.fault
    assert not reasoning.paths


def test_a_task_with_too_few_operands_is_left_out_of_the_working():
    reasoning = reason(read_problem(Question("See the diagram.", "7", expression='part_of(cancel(7), "0")')))
    assert (reasoning.paths[0].answer, list(reasoning.paths[0].steps)) == ("7", [])
