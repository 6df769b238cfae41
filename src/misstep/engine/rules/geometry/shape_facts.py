"""Facts about shapes and directions. A fact goes wrong when a neighbouring one is recalled in its place."""

from collections.abc import Iterator

from misstep.engine.notes import noted
from misstep.engine.registry import method, misconception
from misstep.engine.rules.families import CONFUSED_TERMS, REVERSED
from misstep.maths import MathsError
from misstep.maths.terms import Term, Whole

_PRISMS = {"cube": 4, "cuboid": 4, "triangular_prism": 3, "pentagonal_prism": 5, "hexagonal_prism": 6}
_PYRAMIDS = {"tetrahedron": 3, "square_pyramid": 4, "pentagonal_pyramid": 5, "hexagonal_pyramid": 6}
"""The number of sides of each prism's or pyramid's base."""
_SYMMETRIES = {
    "square": (4, 4),
    "rectangle": (2, 2),
    "rhombus": (2, 2),
    "parallelogram": (0, 2),
    "kite": (1, 1),
    "isosceles_trapezium": (1, 1),
    "isosceles_triangle": (1, 1),
    "scalene_triangle": (0, 1),
    "equilateral_triangle": (3, 3),
}
"""Lines of symmetry, and the order of rotational symmetry."""
_COMPASS = ["north", "north_east", "east", "south_east", "south", "south_west", "west", "north_west"]


def _faces_edges_vertices(solid: str) -> tuple[int, int, int]:
    if solid in _PRISMS:
        return _PRISMS[solid] + 2, 3 * _PRISMS[solid], 2 * _PRISMS[solid]
    if solid in _PYRAMIDS:
        return _PYRAMIDS[solid] + 1, 2 * _PYRAMIDS[solid], _PYRAMIDS[solid] + 1
    raise MathsError(f"{solid} is not a known solid")


def _bearing(direction: str) -> int:
    if direction not in _COMPASS:
        raise MathsError(f"{direction} is not a point of the compass")
    return 45 * _COMPASS.index(direction)


@method(concept="solids")
def faces_of(solid: str) -> int:
    """Count the flat surfaces."""
    return _faces_edges_vertices(solid)[0]


@method(concept="solids")
def edges_of(solid: str) -> int:
    """Count the lines where two faces meet."""
    return _faces_edges_vertices(solid)[1]


@method(concept="solids")
def vertices_of(solid: str) -> int:
    """Count the corners."""
    return _faces_edges_vertices(solid)[2]


@misconception(
    (faces_of, edges_of, vertices_of),
    ("How many edges does a cube have?", "8"),
    key="12",
    odds=1.2,
    family=CONFUSED_TERMS,
)
def confuses_faces_edges_and_vertices(solid: str) -> tuple[int, ...]:
    """Counts faces, edges or vertices when another of the three is asked for.

    Reteach: handle a model, and touch each as it is named.
    """
    counts = zip(_faces_edges_vertices(solid), ("faces", "edges", "vertices"), strict=True)
    return tuple(noted(count, "Counted the {} instead", name) for count, name in counts)


@method(concept="symmetry")
def lines_of_symmetry(shape: str) -> int | None:
    """Count the folds that make the halves match."""
    return _SYMMETRIES[shape][0] if shape in _SYMMETRIES else None


@method(concept="symmetry")
def rotational_order(shape: str) -> int | None:
    """Count how often the shape fits itself in one turn."""
    return _SYMMETRIES[shape][1] if shape in _SYMMETRIES else None


@misconception(
    (lines_of_symmetry, rotational_order),
    ("How many lines of symmetry does a rectangle have?", "4"),
    key="2",
    odds=1.2,
    family=CONFUSED_TERMS,
)
def gives_a_shape_the_symmetry_of_another(shape: str) -> Iterator[int]:
    """Counts a line or a turn for each side, or swaps the two kinds of symmetry.

    Reteach: fold the shape, and turn a tracing of it.
    """
    yield from (*_SYMMETRIES[shape], 3 if "triangle" in shape else 4)


@method(concept="naming polygons")
def sides_of(polygon: int) -> int | None:
    """Recall what the polygon's name means."""
    return polygon if 3 < polygon <= 12 else None


@misconception(sides_of, ("How many sides does a heptagon have?", "6"), key="7", odds=1.5, family=CONFUSED_TERMS)
def confuses_the_names_of_polygons(polygon: int) -> tuple[int, ...]:
    """Takes one polygon's name for that of a neighbour.

    Reteach: link each prefix to a familiar word, such as octopus or decade.
    """
    return polygon - 1, polygon + 1


@method(concept="compass directions")
def compass_bearing(direction: str) -> int:
    """Turn clockwise from north."""
    return _bearing(direction)


@misconception(compass_bearing, ("What is the bearing of south-west?", "135°"), key="225°", odds=1.2, family=REVERSED)
def measures_a_bearing_from_elsewhere(direction: str) -> Iterator[int]:
    """Measures a bearing anticlockwise, or from another point of the compass.

    Reteach: draw the north line first, every time.
    """
    bearing = _bearing(direction)
    return (angle % 360 for angle in (-bearing, bearing + 180, bearing - 90))


@method(concept="compass directions")
def turn_between(start: str, end: str) -> int:
    """Count the turn round the compass."""
    return (_bearing(end) - _bearing(start)) % 360


@misconception(
    turn_between,
    ("I face north, and turn clockwise to face west. How many degrees is the turn?", "90°"),
    key="270°",
    odds=1.0,
    family=REVERSED,
)
def turns_the_other_way_round(start: str, end: str) -> Term:
    """Turns anticlockwise for clockwise, or the other way about.

    Reteach: follow the hands of a clock with a finger first.
    """
    return Whole((_bearing(start) - _bearing(end)) % 360)
