"""One way to write the commas, thousands and recurring digits of a question's options. Each works on flat rows."""

import re
from collections.abc import Iterator, Sequence

from misstep.reports.formulas.arranging import with_numbers_joined
from misstep.reports.formulas.parts import (
    CLOSINGS,
    COMMA,
    OPENINGS,
    Part,
    at,
    is_sign,
    neighbours,
    rewritten,
    row,
    rows_in,
    walk,
)

_GAP = Part("gap", " ")
_GROUPED = re.compile(r"[1-9]\d{0,2}(?:([, ])\d{3})(?:\1\d{3})*(?:\.\d*)?")
_LONG = re.compile(r"([1-9]\d{3,})(\.\d*)?")
_DECIMAL_COMMA = re.compile(r"(?<![\d,(\[])(?:\d++(?:,|\{,\})(?!\d{3}(?!\d))|0,)\d++(?!,\d)")
_DOT, _BAR = Part("sign", "˙"), Part("sign", "―")


def has_decimal_commas(stem: str) -> bool:
    """Whether a stem has a number such as `1,5`. If so, the comma of an option's `1,250` may be a decimal mark too."""
    return bool(_DECIMAL_COMMA.search(stem))


def with_lists_apart(trees: Sequence[Part]) -> list[Part]:
    """Options with a space after each comma that parts a list. `1,5` is a list only beside one that surely is."""
    commas = [(parts, place) for parts in rows_in(*trees) for place, part in enumerate(parts) if part == COMMA]
    if not commas:
        return list(trees)
    close = [(parts, place) for parts, place in commas if _is_between_digits(parts, place)]
    sure = [parts for parts, place in commas if not _is_between_digits(parts, place) and _is_in_list(parts, place)]
    has_both_kinds = any(parts in sure and at(parts, place + 3).kind == "gap" for parts, place in close)  # 1,5, 2,5
    before_three_digits = [bool(re.match(r"\d{3}(?!\d)", parts[place + 1].text)) for parts, place in close]
    could_be_thousands = all(before_three_digits)
    has_semicolon = any(is_sign(part, ";") for part in walk(*trees))
    has_three_items = not any(before_three_digits) and any(at(parts, place + 2) == COMMA for parts, place in close)
    are_lists = (bool(sure) or has_three_items) and not (could_be_thousands or has_semicolon or has_both_kinds)

    def parted(parts: Sequence[Part]) -> Iterator[Part]:
        is_pair = _is_in_brackets(parts) and parts.count(COMMA) == 1 and not has_semicolon  # (2,100)
        for place, part in enumerate(parts):
            is_separator = not _is_between_digits(parts, place) or is_pair or are_lists
            if part.kind != "gap" or COMMA not in (at(parts, place - 1), at(parts, place + 1)):
                yield from [part, _GAP] if part == COMMA and is_separator else [part]
            elif part.text == "\n":
                yield part

    return [rewritten(tree, parted) for tree in trees]


def _is_between_digits(parts: Sequence[Part], place: int) -> bool:
    return at(parts, place - 1).kind == "number" and at(parts, place + 1).kind in ("number", "over")


def _is_in_list(parts: Sequence[Part], place: int) -> bool:
    """Whether a comma has mathematics on both sides, unlike that of "No, 5"."""
    return all(side.kind != "text" for side in neighbours(parts, place))


def _is_in_brackets(parts: Sequence[Part]) -> bool:
    shown = [part for part in parts if part.kind != "gap"]
    return (
        is_sign(at(shown, 0), OPENINGS)
        and is_sign(shown[-1], CLOSINGS)
        and sum(is_sign(part, OPENINGS) for part in shown) == 1
    )


def with_same_thousands(trees: Sequence[Part], *, decimal_commas: bool) -> list[Part]:
    """If any option groups its thousands, all do, with commas if any has them and otherwise with spaces."""
    trees = [rewritten(tree, with_numbers_joined) for tree in trees]
    following = [
        parts[place + 1]
        for parts in rows_in(*trees)
        for place, part in enumerate(parts)
        if part.kind == "gap"
        and at(parts, place - 1).kind == at(parts, place + 1).kind == "number"
        and not is_sign(at(parts, place - 2), "_^")  # log_10 100
    ]
    if following and all(re.fullmatch(r"\d{3}([.,]\d+)?", number.text) for number in following):
        trees = [rewritten(tree, _with_groups_joined) for tree in trees]
    numbers = [part.text for part in walk(*trees) if part.kind == "number"]
    marks = {grouped[1] for number in numbers if (grouped := _GROUPED.fullmatch(number))}
    if decimal_commas or any("," in number and not _GROUPED.fullmatch(number) for number in numbers):
        marks -= {","}
    if not marks:
        return trees
    mark = max(marks)

    def regrouped(parts: Sequence[Part]) -> Iterator[Part]:
        for part in parts:
            grouped = _GROUPED.fullmatch(part.text)
            digits = part.text.replace(grouped[1], "") if grouped and grouped[1] in marks else part.text
            if part.kind == "number" and (long := _LONG.fullmatch(digits)):
                yield Part("number", re.sub(r"(?<=\d)(?=(\d{3})+$)", mark, long[1]) + (long[2] or ""))
            else:
                yield part

    return [rewritten(tree, regrouped) for tree in trees]


def _with_groups_joined(parts: Sequence[Part]) -> list[Part]:
    joined: list[Part] = []
    for part in parts:
        first, gap = at(joined, len(joined) - 2), at(joined, len(joined) - 1)
        is_group = first.kind == part.kind == "number" and gap.kind == "gap" and gap.text != "\n"
        if (
            is_group
            and not is_sign(at(joined, len(joined) - 3), "_^")
            and _GROUPED.fullmatch(f"{first.text} {part.text[:3]}")
        ):
            joined[-2:] = [Part("number", f"{first.text} {part.text}")]
        else:
            joined.append(part)
    return joined


def with_same_recurring_marks(trees: Sequence[Part]) -> list[Part]:
    """Recurring digits under dots if any option has dots, or else under a bar if any has a bar.

    Only then is `0.1(6)` known to be a recurring decimal, and no product.
    """
    marks = {part.parts[1] for part in walk(*trees) if _marked_digits(part)}
    if not marks:
        return list(trees)

    def marked(parts: Sequence[Part]) -> Iterator[Part]:
        place = 0
        while place < len(parts):
            whole, point = parts[place], at(parts, place + 1)
            has_point = whole.kind == "number" and is_sign(point, ".,")
            digits, end = _recurring_digits(parts, place + 1 + has_point)
            if digits and whole.kind == "number" and (has_point or re.search("[.,]", whole.text)):
                yield Part("number", whole.text + point.text * has_point)
                yield from _under_dots(digits) if _DOT in marks else [_under(_BAR, digits)]
                place = end
            else:
                yield whole
                place += 1

    return [rewritten(tree, marked) for tree in trees]


def _marked_digits(part: Part) -> str:
    """The digits under a dot or a bar, or nothing."""
    if part.kind != "over" or part.parts[1].text not in tuple("˙―¯"):
        return ""
    digits = "".join(child.text for child in part.parts[0].parts)
    return digits if digits.isdigit() else ""


def _recurring_digits(parts: Sequence[Part], start: int) -> tuple[str, int]:
    """The block of digits that is marked as recurring from a place, and where its marks end."""
    if is_sign(at(parts, start), "(") and at(parts, start + 1).text.isdigit() and is_sign(at(parts, start + 2), ")"):
        return parts[start + 1].text, start + 3
    digits, block, end = "", "", start
    for place in range(start, len(parts)):
        if marked := _marked_digits(parts[place]):
            block = digits = digits + marked
            end = place + 1
        elif parts[place] == Part("gap") or (digits and parts[place].text.isdigit()):
            digits += parts[place].text
        else:
            break
    return block, end


def _under(mark: Part, digits: str) -> Part:
    return Part("over", parts=(row([Part("number", digits)]), mark))


def _under_dots(digits: str) -> Iterator[Part]:
    yield _under(_DOT, digits[0])
    if digits[1:-1]:
        yield Part("number", digits[1:-1])
    if digits[1:]:
        yield _under(_DOT, digits[-1])
