import subprocess
import sys
from pathlib import Path

from misstep.engine import rule_index

SCRIPT = Path(__file__).parents[2] / "scripts" / "make_rule_index.py"

LOOK_UP = """
import json, random, sys
from misstep.engine import rule_index
from misstep.engine.registry import ANY_TASK, METHODS, RULES
if sys.argv[1] == "all at once":
    rule_index.import_all()
heads = {head for heads in json.loads(rule_index.FILE.read_bytes())["heads"].values() for head in heads}
heads = sorted(heads - {rule_index.EVERY_HEAD})
random.Random(sys.argv[1]).shuffle(heads)
offered = {
    head: [(method.name, [rule.id for rule in method.rules + ANY_TASK.rules]) for method in METHODS[head]]
    for head in heads
}
print(json.dumps([offered, list(RULES)], sort_keys=True))
"""


def printed(*arguments):
    return subprocess.run([sys.executable, *arguments], capture_output=True, check=True).stdout


def test_the_index_is_up_to_date(tmp_path):
    printed(SCRIPT, tmp_path / "index.json")
    made = (tmp_path / "index.json").read_text(encoding="utf-8")
    assert rule_index.FILE.read_text(encoding="utf-8") == made, "run scripts/make_rule_index.py"


def test_each_head_has_the_same_methods_and_rules_in_whatever_order_the_heads_are_met():
    expected = printed("-c", LOOK_UP, "all at once")
    assert b"adds_tops_and_bottoms" in expected
    assert [printed("-c", LOOK_UP, seed) for seed in "12"] == [expected, expected]
