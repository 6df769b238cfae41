"""Finding the texts that share the most telling words with another. It needs no model and no download."""

import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable

from misstep.maths import respell


class TextIndex:
    """Ranks some texts by their TF-IDF cosine with a query."""

    def __init__(self, texts: Iterable[str]) -> None:
        documents = [_words(text) for text in texts]
        counts = Counter(word for words in documents for word in words)
        self._weights = {word: math.log(1 + len(documents) / count) for word, count in counts.items()}
        self._unseen_weight = math.log(1 + len(documents))
        self._postings: dict[str, list[tuple[int, float]]] = defaultdict(list)
        for index, words in enumerate(documents):
            for word, weight in self._vector(words).items():
                self._postings[word].append((index, weight))

    def nearest(self, query: str, count: int) -> list[tuple[int, float]]:
        """The indices of the most similar texts, each with its cosine, best first."""
        cosines: dict[int, float] = defaultdict(float)
        for word, weight in self._vector(_words(query)).items():
            for index, own_weight in self._postings.get(word, ()):
                cosines[index] += weight * own_weight
        return sorted(cosines.items(), key=lambda pair: (-round(pair[1], 9), pair[0]))[:count]

    def _vector(self, words: list[str]) -> dict[str, float]:
        weights = {word: self._weights.get(word, self._unseen_weight) for word in words}
        length = math.hypot(*weights.values()) or 1.0
        return {word: weight / length for word, weight in weights.items()}


def _words(text: str) -> list[str]:
    """Word stems and mathematical signs, each once. Numbers say nothing of a topic."""
    return list(dict.fromkeys(word[:6] for word in re.findall(r"[^\W\d_]{2,}|[+×÷/^√%=<>:°π]", respell(text).lower())))
