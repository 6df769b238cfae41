"""One way to write the matrices, negative fractions and functions of a question's options, once they are stacked."""

from collections.abc import Iterator, Sequence

from misstep.reports.formulas.parts import (
    COMMA,
    MINUS,
    NOTHING,
    RELATIONS,
    Part,
    at,
    is_function,
    is_sign,
    nearest,
    neighbours,
    rewritten,
    row,
    rows_in,
    symbol,
    walk,
)

_IN_ARGUMENT = ("number", "letter", "scripts", "fraction", "root")
_TAKE_NO_BRACKETS = ("mod", "lim")


def _shown(content: Part) -> list[Part]:
    return [part for part in content.parts if part.kind != "gap"]


def with_same_matrices(trees: Sequence[Part]) -> list[Part]:
    """Matrices as centred grids, in square brackets if all that were drawn have those and otherwise in round ones."""
    matrices = [part for part in walk(*trees) if _rows_of(part)]
    if not matrices:
        return list(trees)
    drawn = {matrix.parts[0].text for matrix in matrices if _shown(matrix.parts[1])[0].kind == "grid"}
    opening, closing = map(symbol, "[]" if drawn == {"["} else "()")

    def redrawn(parts: Sequence[Part]) -> Iterator[Part]:
        for part in parts:
            if rows := _rows_of(part):
                grid = Part("grid", "c" * max(map(len, rows)), tuple(Part("line", parts=cells) for cells in rows))
                yield Part("fenced", parts=(opening, row([grid]), closing))
            else:
                yield part

    return [rewritten(tree, redrawn) for tree in trees]


def _rows_of(part: Part) -> list[tuple[Part, ...]]:
    """The cells of a matrix, drawn or typed as `[[1, 2], [3, 4]]`. Anything else has none."""
    if part.kind != "fenced" or part.parts[0].text + part.parts[2].text not in ("()", "[]"):
        return []
    content = _shown(part.parts[1])
    if len(content) == 1 and content[0].kind == "grid" and "|" not in content[0].text:
        return [line.parts for line in content[0].parts]
    lists = [child for child in content if child != COMMA]
    if len(lists) < 2 or COMMA not in content or not all(map(_is_square, (part, *lists))):
        return []
    rows = [_items(child.parts[1]) for child in lists]
    return rows if len(set(map(len, rows))) == 1 else []


def _is_square(part: Part) -> bool:
    return part.kind == "fenced" and (part.parts[0].text, part.parts[2].text) == ("[", "]")


def _items(content: Part) -> tuple[Part, ...]:
    commas = [place for place, part in enumerate(content.parts) if part == COMMA]
    bounds = zip([-1, *commas], [*commas, len(content.parts)], strict=True)
    return tuple(row(content.parts[start + 1 : end]) for start, end in bounds)


def with_minus_in_front(trees: Sequence[Part]) -> list[Part]:
    """If one option has its minus before the fraction, all do. A minus in a denominator shows that place matters."""
    is_in_front = any(
        part == MINUS and _starts_item(parts, place) and neighbours(parts, place)[1].kind == "fraction"
        for parts in rows_in(*trees)
        for place, part in enumerate(parts)
    )
    if not is_in_front or any(
        part.kind == "fraction" and at(_shown(part.parts[1]), 0) == MINUS for part in walk(*trees)
    ):
        return list(trees)

    def moved(parts: Sequence[Part]) -> Iterator[Part]:
        for place, part in enumerate(parts):
            top = _shown(part.parts[0]) if part.kind == "fraction" and _starts_item(parts, place) else []
            if at(top, 0) == MINUS and not any(child.kind == "operator" for child in top[1:]):
                yield from (MINUS, Part("fraction", parts=(row(top[1:]), part.parts[1])))
            else:
                yield part

    return [rewritten(tree, moved) for tree in trees]


def _starts_item(parts: Sequence[Part], place: int) -> bool:
    before = neighbours(parts, place)[0]
    return before in (NOTHING, COMMA) or is_sign(before, RELATIONS)


def with_same_brackets(trees: Sequence[Part]) -> list[Part]:
    """If one option has `sin(x)`, the `sin x` of another gets brackets too."""
    has_brackets = any(
        is_function(part)
        and (argument := neighbours(parts, place)[1]).kind == "fenced"
        and argument.parts[0].text == "("
        for parts in rows_in(*trees)
        for place, part in enumerate(parts)
    )
    return [rewritten(tree, _with_arguments_bracketed) for tree in trees] if has_brackets else list(trees)


def _with_arguments_bracketed(parts: Sequence[Part]) -> Iterator[Part]:
    place = 0
    while place < len(parts):
        part = parts[place]
        yield part
        place += 1
        if not is_function(part) or (part.parts[0] if part.parts else part).text in _TAKE_NO_BRACKETS:
            continue
        start = end = nearest(parts, place - 1, 1)
        while _is_in_argument(at(parts, end)) or (
            at(parts, end) == Part("gap") and _is_in_argument(at(parts, end + 1))
        ):
            end += 1
        following = neighbours(parts, end - 1)[1]
        if end > start and (following in (NOTHING, COMMA) or following.kind == "operator" or is_function(following)):
            yield Part("fenced", parts=(symbol("("), row(parts[start:end]), symbol(")")))
            place = end


def _is_in_argument(part: Part) -> bool:
    is_bracketed = part.kind == "scripts" and part.parts[0].kind == "fenced"
    return (part.kind in _IN_ARGUMENT and not is_function(part) and not is_bracketed) or is_sign(part, "°")
