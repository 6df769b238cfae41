"""Reading the text of one plan. docs/plans.md describes the format."""

import re
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress

from misstep.engine.plans.helpers import HELPERS
from misstep.engine.registry import METHODS, RULES
from misstep.maths import MathsError, Term, parse
from misstep.maths import terms as t
from misstep.maths.functions import SPELLINGS
from misstep.problems.plan import ANSWER, Plan, PlanStep, Turn

LONGEST_PLAN = 8_000
MOST_STEPS = 20
MOST_TURNS = 40
LONGEST_REMARK = 200

NAME = r"[A-Za-z][A-Za-z0-9_]*"
PLAN_LINE = re.compile(rf"(?:given|seen|numbers|topic) |open\b\W*(?:$|//)|\d{{1,3}} ?% ?\S|{NAME} ?=")
"""What every line of a plan begins with."""

_WORDS_OF_THE_GRAMMAR = {"or", "and", "mod", "pi", "sqrt", "abs", "factorial", "recurring", "degrees", "remainder"}
_CONSTANT_LETTERS = {"e", "i", "U"}  # U is the union of two intervals.
_INFINITY = re.compile(r"\\?\b(?:inf|infty|infinity)\b")
_QUOTED = re.compile(r'"(.*)"')
_NAME_OR_NUMBER = re.compile(rf"#\d+|(?<![\\A-Za-z_]){NAME}")


class PlanError(ValueError):
    """A plan cannot be used. The message says why, in words that suit both a teacher and a chatbot."""


def parse_plan(text: str, numbers: Sequence[str], letters: Collection[str]) -> Plan:
    """A plan, bound to a stem's `numbers`. `letters` are the unknowns that its formulas may use.

    A turn that cannot be read is left out. A step that cannot be read raises `PlanError`.
    """
    if len(text) > LONGEST_PLAN:
        raise PlanError(f"it is longer than {LONGEST_PLAN:,} characters")
    reader = _PlanReader(numbers, letters)
    lines = [(line.strip(), remark) for line, _, remark in (line.partition("//") for line in text.splitlines())]
    for line, remark in lines:
        if not line[:1].isdigit():
            reader.read_line(line, _plain_text(remark))
    if not reader.is_open and ANSWER not in [step.name for step in reader.steps[-1:]]:
        raise PlanError(f'its last step is not called "{ANSWER}"')
    turns = []
    for line, remark in lines:
        with suppress(PlanError):
            turns += [reader.read_turn(line, _plain_text(remark))] if line[:1].isdigit() else []
    # A turn that names nothing holds only for the numbers that it was written for.
    turns = [turn for turn in turns if reader.is_for_these_numbers or all(names_in(new) for _, new in turn.changes)]
    return Plan(
        givens=reader.givens,
        steps=tuple(reader.steps),
        turns=tuple(turns[:MOST_TURNS]),
        seen=tuple(reader.seen),
        concept=reader.concept,
        is_open=reader.is_open,
        is_for_these_numbers=reader.is_for_these_numbers,
    )


def parse_formula(text: str, names: Collection[str], letters: Collection[str]) -> Term:
    """One formula in some names, ready for `with_values`."""
    return _PlanReader((), letters).formula(text, names)


def with_likelihood_at_most(turn: str, most: int) -> str:
    """A turn's line, with its percentage capped."""
    return re.sub(r"^\d{1,3}", lambda match: str(min(int(match[0]), most)), turn)


def names_in(formula: Term) -> list[str]:
    """The givens and steps that a formula uses."""
    return [symbol.name[1:] for symbol in t.letters(formula) if symbol.name.startswith("#")]


def with_values(formula: Term, values: Mapping[str, Term]) -> Term:
    """A formula with a term in place of each of its names."""
    return formula.rewrite(lambda node: values[node.name[1:]] if isinstance(node, t.Sym) and names_in(node) else node)


class _PlanReader:
    def __init__(self, numbers: Sequence[str], letters: Collection[str]) -> None:
        self._numbers, self._letters = numbers, {*letters, *_CONSTANT_LETTERS}
        self.givens: dict[str, Term] = {}
        self.steps: list[PlanStep] = []
        self.seen: list[str] = []
        self.concept, self.is_open, self.is_for_these_numbers = "", False, True

    def read_line(self, line: str, remark: str) -> None:
        keyword, _, rest = line.partition(" ")
        if keyword in ("given", "seen") and not rest.startswith("="):
            for assignment in re.split(rf"[,;] *(?={NAME} ?=)", rest):
                self._read_given(assignment, is_seen=keyword == "seen")
        elif keyword == "numbers" and not rest.startswith("="):
            self.is_for_these_numbers = re.findall(r"[\d.]+", rest) == list(self._numbers)
        elif keyword == "topic" and not rest.startswith("="):
            self.concept = _plain_text(rest).casefold()
        elif keyword.rstrip(".") == "open" and not rest.startswith("="):
            self.is_open = True
        elif line:
            name, formula = self._assignment(line, self._names())
            if name in self._names():
                raise PlanError(f'it works out "{name}" twice')
            if len(self.steps) == MOST_STEPS:
                raise PlanError(f"it has more than {MOST_STEPS} steps")
            self.steps.append(PlanStep(name, formula, remark))

    def read_turn(self, line: str, label: str) -> Turn:
        match = re.fullmatch(r"(\d{1,3}) ?% *(.+)", line)
        if not match or not label:
            raise PlanError("a turn needs a likelihood and a label")
        changes, names = [], self._names()
        for change in re.split(rf"; *(?={NAME} ?=)", re.sub(rf"^stop at ({NAME})$", rf"{ANSWER} = \1", match[2])):
            changed = change.partition("=")[0].strip()
            if changed not in names:
                raise PlanError(f'it has no step "{changed}"')
            # The formula may use the name's own right value, and any that come before it.
            changes.append(self._assignment(change, names[: names.index(changed) + 1]))
        return Turn(min(max(int(match[1]), 1), 99) / 100, tuple(changes), label)

    def _read_given(self, assignment: str, *, is_seen: bool) -> None:
        """A given is a step with nothing to say. A turn can change it, as when a student misreads a sign."""
        name, formula = self._assignment(assignment, self._names())
        if is_seen:
            self.givens[name] = with_values(formula, self.givens)
            self.seen.append(name)
        elif all(used in self.givens for used in names_in(formula)) and names_in(formula):
            self.givens[name] = _signed(with_values(formula, self.givens))
        else:
            self.steps.append(PlanStep(name, formula))

    def _names(self) -> list[str]:
        return [*self.givens, *(step.name for step in self.steps)]

    def _assignment(self, line: str, known: Collection[str]) -> tuple[str, Term]:
        match = re.fullmatch(rf"({NAME}) ?= ?(.+)", line.strip())
        if not match:
            raise PlanError(f'"{line[:60]}" is not of the form name = formula')
        if quoted := _QUOTED.fullmatch(match[2].strip()):
            return match[1], t.Word(_printable(quoted[1]))
        try:
            return match[1], self.formula(match[2], known)
        except MathsError:
            raise PlanError(f'the formula "{match[2][:60]}" cannot be read') from None

    def formula(self, text: str, known: Collection[str]) -> Term:
        """The grammar knows only single letters, so each name is parsed as a symbol that no question uses."""
        symbols: dict[str, str] = {}
        text = _INFINITY.sub("∞", text)

        def as_symbol(match: re.Match[str]) -> str:
            name, is_called = match[0], text[match.end() :].startswith("(")
            if is_called and (name in HELPERS or name in METHODS or name in RULES or name in SPELLINGS):
                return name
            if name.startswith("#"):
                name = self._bound_number(name)
            elif name not in known:
                if name in _WORDS_OF_THE_GRAMMAR or name in SPELLINGS or self._is_algebra(name):
                    return name
                if name.swapcase() in self._letters:  # such as c for the key's constant C
                    return name.swapcase()
                raise PlanError(f'"{name}" is not a name that it has defined')
            return " " + symbols.setdefault(name, f"ω_{chr(0x4E00 + len(symbols))}") + " "

        term = parse(_NAME_OR_NUMBER.sub(as_symbol, text))
        names = {symbol: f"#{name}" for name, symbol in symbols.items()}
        return term.rewrite(lambda node: t.Sym(names.get(node.name, node.name)) if isinstance(node, t.Sym) else node)

    def _is_algebra(self, name: str) -> bool:
        return name in self._letters or set(name) <= self._letters

    def _bound_number(self, reference: str) -> str:
        position = reference[1:]
        if len(position) > 3 or not 1 <= int(position) <= len(self._numbers):
            raise PlanError(f"the question has no number {reference[:5]}")
        self.givens = {position: parse(self._numbers[int(position) - 1]), **self.givens}
        return position


def _signed(term: Term) -> Term:
    """`-#1` as a negative number, and not as a calculation."""
    return term.rewrite(lambda node: -node.operand if isinstance(node, t.Neg) and t.is_number(node.operand) else node)


def _printable(text: str) -> str:
    return " ".join("".join(char for char in text if char.isprintable() or char.isspace()).split())[:LONGEST_REMARK]


def _plain_text(text: str) -> str:
    """A remark, with nothing in it that a page would typeset."""
    return _printable(re.sub(r"\\[()\[\]]|[\\$`*]", "", text))
