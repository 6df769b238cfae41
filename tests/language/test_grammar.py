from random import Random

from misstep.language import grammar
from misstep.language.files import languages


def test_a_rules_cues_rule_out_no_stem_that_it_matches():
    random, matched = Random(0), set()
    rules = sorted({rule for language in languages() for rule in language["grammar"]})
    for rule in rules:
        words = [token.replace("~", "ed") for token in grammar._tokens(rule) if token not in grammar._SYMBOLS]
        for _ in range(100):
            start = random.randrange(len(words))
            stem = [word for word in words[start : start + random.randint(1, 12)] if random.random() < 0.7]
            expected = grammar._compiled(rule).findall("".join(f"{word} " for word in stem))
            assert len(grammar.Sentences(stem).matches(rule)) == len(expected), (rule, stem)
            matched |= {rule} if expected else set()
    assert len(matched) > 0.8 * len(rules)
