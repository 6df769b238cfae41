"""Telling when two descriptions name one misconception.

Embeddings find paraphrases, but put "adds the denominators" nearer to "multiplies the denominators" than to most of
its paraphrases. So two descriptions must also agree on the words that mathematics tells apart.
"""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from functools import lru_cache

from misstep.engine.plans.texts import reworded, sentences_in, topic_of
from misstep.engine.plans.turns import misconception_named
from misstep.engine.registry import RULES
from misstep.llm.embeddings import similarity
from misstep.records import Misconception

SAME_MISCONCEPTION = 0.7
VERBATIM = 0.95
SAME_CONCEPT = 0.75
RELATED_CONCEPT = 0.55

# Each group holds rivals, and each rival has its spellings.
_RIVALS = [
    {
        "add": r"add(s|ed|ing|ition)?|sum(s|med|ming)?|plus",
        "subtract": r"subtract\w*|tak(es?|ing) away|minus(?! sign)|difference",
        "multiply": r"multipl(y\w*|ie[sd]|ication)|product",
        "divide": r"divi(des?|ded|ding|sion)|quotient",
        "double": r"doubl\w+",
        "halve": r"halv\w+",
        "square": r"squar(es|ed|ing)(?! root)",
        "cube": r"cub(es|ed|ing)(?! root)",
        "root": r"(square|cube) roots?",
    },
    {"numerator": r"numerators?|tops?", "denominator": r"denominators?|bottoms?"},
    {"base": r"bases?", "exponent": r"exponents?|ind(ex|ices)|powers?", "coefficient": r"coefficients?"},
    {"area": r"areas?", "perimeter": r"perimeters?|circumference", "volume": r"volumes?"},
    {"radius": r"radi(us|i)", "diameter": r"diameters?"},
    {"mean": r"mean", "median": r"median", "mode": r"mode", "range": r"range"},
    {"sine": r"sine?", "cosine": r"cos(ine)?", "tangent": r"tan(gent)?"},
    {"factor": r"factors?|hcf|gc[df]", "multiple": r"multiples?|lcm"},
    {"union": r"unions?", "intersection": r"intersections?"},
    {"permutation": r"permutations?", "combination": r"combinations?"},
    {"relation": r"relations?", "function": r"functions?"},
    {"up": r"up(wards?)?|increas\w+", "down": r"down(wards?)?|decreas\w+"},
    {"left": r"the left|leftwards?", "right": r"the right|rightwards?"},
    {"first": r"first|dividend", "second": r"second|last|divisor"},
    {"larger": r"larger|largest|bigger|greater|longer|many", "smaller": r"smaller|smallest|lesser|shorter|few"},
    {"flip": r"flip\w*|invert\w*|revers\w+", "keep": r"keep\w*|retain\w*"},
    {"before": r"before", "after": r"after"},
    {"positive": r"positive", "negative": r"negative"},
    {"clockwise": r"clockwise", "anticlockwise": r"(anti|counter)clockwise"},
    {str(n): rf"{n}|{word}" for n, word in [(10, "ten"), (100, "hundred"), (1000, "thousand"), (180, 180), (360, 360)]},
]
_OMISSION = re.compile(
    r"\b(not|never|without|forg[eo]t\w*|fail\w*|omit\w*|ignor\w+|neglect\w*|skip\w*|leaves out)\b|n't"
)
_FILLER = re.compile(
    r"\b(the|an?|of|to|do(es)?|students?|finds?|calculates?|computes?|works? out|uses?|treats?|together|incorrectly)\b"
)
_ASIDE = re.compile(r"\b(instead of|rather than|when|while)\b")


def merge_labels(plans: Collection[str]) -> dict[str, str]:
    """Each plan, reworded so that they all have one name for a topic and one label for a mistake."""
    topics = merge_concepts(topic_of(plan) for plan in plans)
    found = [(sentence, topics[topic_of(plan)]) for plan in plans for sentence in sentences_in(plan)]
    meanings = merge_misconceptions(found, [rule.misconception for rule in RULES.values()])
    labels = {sentence: meant.id if meant.id in RULES else meant.name for sentence, meant in meanings.items()}
    return {
        plan: reworded(plan, lambda topic: topics.get(topic, topic), lambda label: labels.get(label, label))
        for plan in plans
    }


def merge_misconceptions(found: Iterable[tuple[str, str]], known: Sequence[Misconception]) -> dict[str, Misconception]:
    """The misconception meant by each name, given with its concept: a `known` one, or else its commonest wording."""
    found = sorted(found)
    concepts = dict(found)
    meanings = {name: meant for name, concept in concepts.items() if (meant := _known_as(name, concept, known))}
    leaders = _leaders([name for name, _ in found if name not in meanings], SAME_MISCONCEPTION)
    return meanings | {name: misconception_named(leader, concepts[leader]) for name, leader in leaders.items()}


def merge_concepts(found: Iterable[str]) -> dict[str, str]:
    """The commonest wording of each concept."""
    return _leaders(found, SAME_CONCEPT)


def _known_as(name: str, concept: str, known: Sequence[Misconception]) -> Misconception | None:
    """A loose name, such as "misplaces the point", is near many rules, so its concept must fit too."""
    # An id is a second, terser wording, and often the nearer to a model's.
    wordings = {wording: mistake for mistake in known for wording in (mistake.name, mistake.id.replace("_", " "))}
    for wording, cosine in _near(name, list(wordings), SAME_MISCONCEPTION, keep_others=True):
        if cosine >= VERBATIM or _falls_under(concept, wordings[wording].concept):
            return wordings[wording]
    return None


def _falls_under(concept: str, wider: str) -> bool:
    operations = [set(_mentions(text)[0]) for text in (concept, wider)]
    return operations[0] <= operations[1] and bool(similarity([concept], [wider])[0, 0] >= RELATED_CONCEPT)


def _leaders(names: Iterable[str], threshold: float) -> dict[str, str]:
    """Commonest first, each name joins the nearest leader or becomes one, so that merges never chain."""
    leading: list[str] = []
    leaders = {}
    for name, _ in Counter(sorted(names)).most_common():
        leaders[name], _ = next(_near(name, leading, threshold), (name, 1.0))
        if leaders[name] == name:
            leading.append(name)
    return leaders


def _near(
    name: str, others: Sequence[str], threshold: float, *, keep_others: bool = False
) -> Iterator[tuple[str, float]]:
    """The descriptions that mean the same as `name`, each with its cosine, nearest first."""
    (cosines,) = similarity([_plain(name)], [_plain(other) for other in others], keep_columns=keep_others)
    for place in (-cosines).argsort(kind="stable")[: (cosines >= threshold).sum()]:
        if _agree(name, others[place]):
            yield others[place], float(cosines[place])


@lru_cache(maxsize=10_000)
def _plain(text: str) -> str:
    """A description's subject matter alone, with one spelling for each rival, which brings paraphrases closer."""
    text = text.casefold().rstrip(". ").replace("rather than", "instead of")
    for rivals in _RIVALS:
        for word, spellings in rivals.items():
            text = re.sub(rf"\b(?:{spellings})\b", word, text)
    return " ".join(_FILLER.sub("", _OMISSION.sub("", text)).split()) or text


def _agree(first: str, second: str) -> bool:
    """Whether they do or omit the same thing, to the same things, in the same circumstances where both give any."""
    (ours, our_aside), (theirs, their_aside) = _clauses(first), _clauses(second)
    if bool(_OMISSION.search(ours)) != bool(_OMISSION.search(theirs)):
        return False
    words = [{word[:4] for word in _plain(text).split()} for text in (first, second)]
    if len(words[0] - words[1]) == len(words[1] - words[0]) == 1:
        return False  # the same sentence but for one word, as with "each edge" and "each vertex"
    mains = zip(_mentions(ours), _mentions(theirs), strict=True)
    asides = zip(_mentions(our_aside), _mentions(their_aside), strict=True)
    operations, *others = mains
    return operations[0] == operations[1] and all(a == b or not a or not b for a, b in (*others, *asides))


def _clauses(text: str) -> tuple[str, str]:
    """What the student does, and the "instead of" or "when" that goes with it."""
    text = re.sub(r"^(when [^,]+), (.*)", r"\2 \1", text.casefold())
    main, *aside = _ASIDE.split(text, maxsplit=1)
    return main, "".join(aside)


@lru_cache(maxsize=10_000)
def _mentions(text: str) -> tuple[tuple[str, ...], ...]:
    """For each group of rivals, those in the text, in order: taking a from b is not taking b from a."""
    words = re.findall(r"\w+", _plain(text))
    return tuple(tuple(dict.fromkeys(word for word in words if word in rivals)) for rivals in _RIVALS)
