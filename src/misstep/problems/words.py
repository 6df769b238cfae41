"""Answers in words: abstentions, yes and no, names, and the numbers and signs that students spell out."""

import re
from collections.abc import Collection
from difflib import SequenceMatcher
from fractions import Fraction
from functools import cache, lru_cache

from misstep.language.files import any_phrase, section
from misstep.language.numbers import name_of, whole_spoken_numbers
from misstep.maths import respell, show
from misstep.maths import terms as t
from misstep.records import Verdict

MISSPELLING = 0.82
"""How alike two words must be for one to be a possible misspelling of the other."""

_STOCK_ANSWERS = ("#yes", "#no", "#nothing", "#everything", "#undefined", "#equal")
_LETTER = re.compile(r"[^\W\d_]")
_TOKEN = re.compile(r"\d+(?:\.\d+)?|[^\W\d_]+(?:'[a-z]+)?|[-+×÷/<>≤≥=≠]")


def abstains(text: str) -> bool:
    """Whether a response or an option, such as "idk" or "None of the above", commits the student to no answer."""
    text = text.replace("’", "'").strip()
    if not text or text[0].isdigit():
        return False
    return bool(_abstention().match(text))


def sums_up(text: str) -> bool:
    """Whether an option, such as "All of the above", is right or wrong according to the others."""
    return bool(re.match(rf"\W*(?:{_of_the_options('all_of')}|(?i:neither (?:is|are)\b))", text))


@cache
def _abstention() -> re.Pattern[str]:
    return re.compile(rf"\W*(?:{_of_the_options('none_of')}|{any_phrase('answers', 'abstention')}\D*$)|[-–—?.\s]+$")


def _of_the_options(quantifier: str) -> str:
    return rf"{any_phrase('answers', quantifier)}(?i: of)?(?i: the)? {any_phrase('answers', 'the_options')}"


def with_figures(text: str) -> str:
    """Text with its number words in figures, so "two and a half" becomes "2 and 1/2"."""
    if not re.search(r"[^\W\d_]{3}", text):
        return text
    matches = list(re.finditer(r"\d+(?:\.\d+)?|[^\W\d_]+|(?!, and )[^\w\s-]", text))
    words = [match[0].lower() for match in matches]
    figures = {place: Fraction(word) for place, word in enumerate(words) if word[0].isascii() and word[0].isdigit()}
    for amount, places, is_fraction in reversed(whole_spoken_numbers(words, figures)):
        start = re.sub(r"(?i)\ban? $", "", text[: matches[places.start].start()])
        text = (
            start + show(t.as_term(amount) if is_fraction else t.as_decimal(amount)) + text[matches[places[-1]].end() :]
        )
    point = any_phrase("answers", "decimal_point")
    return re.sub(rf"(\d*) ?{point}((?: \d+)+)", lambda match: f"{match[1]}.{match[2].replace(' ', '')}", text)


def spelt_like(key: str, amount: Fraction) -> str | None:
    """An amount in the manner of a key such as "twenty-one" or "2.5 million". A long name is left in digits."""
    if not (match := _as_a_spelt_number(key)):
        return None
    size = abs(amount) / int(with_figures(match[4] or "1"))
    name = name_of(int(size)) if match[3] and size.denominator == 1 and size < 100 else None
    sign = "" if amount >= 0 else f"{(match[1] or 'minus').lower()} " if match[1] or match[3] else "-"
    text = f"{sign}{name or show(t.as_decimal(size))} {match[4] or ''}".rstrip()
    return text.capitalize() if key[0].isupper() else text


@lru_cache(maxsize=1 << 8)
def _as_a_spelt_number(key: str) -> re.Match[str] | None:
    """The key's sign, digits, name and scale, if it is a number that has a word in it."""
    scales = "|".join(str(name_of(10**power)) for power in (2, 3, 6, 9))
    match = re.fullmatch(rf"(?i)(?:(minus|negative) )?(?:([\d.]+)|([a-z]+?(?:[- ][a-z]+?)??)) ?({scales})?\.?", key)
    has_a_word = match and (match[1] or match[3] or match[4])
    return match if match and has_a_word and with_figures(match[3] or "0").isdigit() else None


@lru_cache(maxsize=1 << 10)
def with_signs(text: str) -> str:
    """Text with its spoken signs and operations as symbols, so "x is less than minus 3" becomes "x < -3"."""
    for pattern, sign in _spoken_signs() if _LETTER.search(text) else ():
        text = pattern.sub(sign, text)
    return text


@cache
def _spoken_signs() -> list[tuple[re.Pattern[str], str]]:
    signs = [(any_phrase("signs", sign), sign) for sign in section("signs")]
    operators = [(any_phrase("operators", sign), "-" if sign == "negative" else sign) for sign in section("operators")]
    percent = (any_phrase("answers", "percent"), "%")
    return [(re.compile(pattern), sign) for pattern, sign in [*signs, *operators, percent]]


def synonym_of(text: str) -> str | None:
    """The name of the set of synonyms that a whole answer belongs to, such as "nothing" for "no solutions"."""
    words = _with_synonyms(text)
    return words[0][1:] if len(words) == 1 and words[0].startswith("#") else None


def judge_words(response: str, key: str, stem_words: Collection[str]) -> Verdict:
    """The verdict on a response to a key in words, going by their wording. Other words altogether are wrong."""
    given, right = _with_synonyms(response), _with_synonyms(key)
    if given == right:
        return Verdict.RIGHT
    if right in (["#yes"], ["#no"]):
        return _judge_yes_or_no(response, right[0], stem_words)
    if len(right) == 1 and right[0] in t.MIRROR:
        signs = [word for word in given if word in t.MIRROR]
        return Verdict.UNSURE if len(signs) != 1 else Verdict.RIGHT if signs == right else Verdict.WRONG
    if (
        (change := _change_in(key, stem_words))
        and "-" not in right
        and (given_change := _change_in(response, stem_words))
    ):
        return Verdict.RIGHT if given_change == change else Verdict.WRONG
    # The words of the question add nothing, as in "obtuse angle", unless the key is made of them.
    telling = [[word for word in words if word not in stem_words] for words in (given, right)]
    if telling[0] == telling[1] and telling[1]:
        return Verdict.RIGHT
    if _is_negated(response) != _is_negated(key) and set(right) <= set(given):
        return Verdict.WRONG
    overlaps = set(given) <= set(right) or set(right) <= set(given)
    spellings = ["".join(words)[:200] for words in (telling if all(telling) else (given, right))]
    is_misspelt = SequenceMatcher(None, spellings[0], spellings[1]).ratio() >= MISSPELLING
    is_a_sentence = sum(len(word) > 1 and word.isalpha() for word in telling[0]) > len(right) + 1
    may_be_a_paraphrase = is_a_sentence or all(
        _is_negated(text) or synonym_of(text) == "nothing" for text in (response, key)
    )
    has_other_numbers = _numbers_in(given) != _numbers_in(right) and bool(_numbers_in(given))
    if has_other_numbers and _without_numbers(given) == _without_numbers(right):
        return Verdict.WRONG
    # A key with numbers in it may be mathematics that could not be read, and so may have other spellings.
    return Verdict.UNSURE if overlaps or is_misspelt or may_be_a_paraphrase or _numbers_in(right) else Verdict.WRONG


def may_be_a_synonym(response: str, key: str, stem_words: Collection[str]) -> bool:
    """Whether a response in other words than the key's may mean the same, for all that Misstep knows."""
    given, right = _with_synonyms(response), _with_synonyms(key)
    if _numbers_in(right) or set(right) <= {*t.MIRROR, "#yes", "#no"} or set(right) <= set(given):
        return False
    if not re.search(r"[^\W\d_]{3}", respell(response)) and given not in (["#yes"], ["#no"]):
        return bool(re.search(any_phrase("answers", "names_mathematics"), key))
    for terms in _contrasts():
        in_given, in_right = terms.intersection(given), terms.intersection(right)
        if in_given and in_right and in_given != in_right:
            return False
    # Each is one of the stem's own alternatives, or is an answer such as "no solutions" that any question can have.
    are_listed = all(word in stem_words or word in _STOCK_ANSWERS or not word[-1].isalpha() for word in given + right)
    return not are_listed or {*given, *right} == {"#nothing", "#undefined"}


@cache
def _contrasts() -> list[frozenset[str]]:
    """Sets of words, no two of which mean the same."""
    return [
        frozenset(word for term in terms for word in _with_synonyms(term)) for terms in section("contrasts").values()
    ]


def _change_in(text: str, stem_words: Collection[str]) -> Fraction | None:
    """The signed size of a percentage change, such as "15% decrease" or "down by 15%"."""
    if "%" not in (spelt := with_signs(respell(text))):
        return None
    rest, falls = re.subn(rf"{any_phrase('answers', 'makes_negative')}|^-(?=\d)", "", spelt)
    rest, rises = re.subn(rf"{any_phrase('answers', 'makes_positive')}|^\+(?=\d)", "", rest)
    words = _with_synonyms(rest)
    has_other_words = any(
        word not in section("words")["filler"] and word not in stem_words for word in _without_numbers(words)
    )
    if falls + rises != 1 or len(amounts := _numbers_in(words)) != 1 or has_other_words or _is_negated(text):
        return None
    return -amounts[0] if falls else amounts[0]


def _judge_yes_or_no(response: str, right: str, stem_words: Collection[str]) -> Verdict:
    first_word = _with_synonyms(re.split(r"[\s,.:;!-]", response.strip(), maxsplit=1)[0])
    if first_word in (["#yes"], ["#no"]):
        return Verdict.RIGHT if first_word == [right] else Verdict.WRONG
    rest = _with_synonyms(re.sub(any_phrase("answers", "negation"), "", response))
    if _is_negated(response) and all(word in stem_words or word == "#yes" for word in rest):  # "It is not prime."
        return Verdict.RIGHT if right == "#no" else Verdict.WRONG
    return Verdict.UNSURE


@lru_cache(maxsize=1 << 10)
def _with_synonyms(text: str) -> list[str]:
    """The words of an answer that carry its meaning, with one name, marked by #, for each set of synonyms."""
    text = with_signs(with_figures(respell(text).casefold().replace("’", "'")))
    text = re.sub(r"(?<=[a-z]{2})-(?=[a-z]{2})", " ", text)
    text = re.sub(rf"(?<=\d) {any_phrase('answers', 'range')} (?=\d)", "-", text)
    for name, pattern in _synonyms():
        text = pattern.sub(f" synonym{name} ", text)
    words = [word for word in _TOKEN.findall(text) if word not in _empty_words()] or _TOKEN.findall(text)
    if len(words) == 1:  # Only an answer of one word is a plain yes or no.
        words = [next((f"#{name}" for name in ("yes", "no") if words[0] in section("synonyms")[name]), words[0])]
    return [word.replace("synonym", "#") if word.startswith(("synonym", "#")) else singular(word) for word in words]


@cache
def _synonyms() -> list[tuple[str, re.Pattern[str]]]:
    return [
        (name, re.compile(any_phrase("synonyms", name))) for name in section("synonyms") if name not in ("yes", "no")
    ]


@cache
def _empty_words() -> frozenset[str]:
    return frozenset(section("answers")["empty"])


def singular(word: str) -> str:
    return word.removesuffix("s") if len(word) > 3 else word


def _is_negated(text: str) -> bool:
    return bool(re.search(any_phrase("answers", "negation"), text.replace("’", "'")))


def _numbers_in(words: list[str]) -> list[Fraction]:
    return [Fraction(word) for word in words if word[0].isdigit()]


def _without_numbers(words: list[str]) -> list[str]:
    return [word for word in words if not word[0].isdigit()]
