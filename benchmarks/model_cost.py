"""What `paper` and `auto` cost for one simulated class, counted at the server with a cold cache.

    python benchmarks/model_cost.py
    python benchmarks/model_cost.py --real http://127.0.0.1:8080/v1 --subject unreadable --students 3 --past 1 --new 1

A scripted model answers, unless `--real` names a Chat Completions server to pass each request on to.
"""

import argparse
import json
import urllib.request
from collections import Counter
from functools import partial

from model_server import ModelServer, Raw, Received
from scripted_class import SUBJECTS, ScriptedClass

import misstep


def measure(made: ScriptedClass, method: str, real: str | None) -> tuple[int, int]:
    """Print one run's calls and tokens, beside the dry run's estimate, and return them."""
    with ModelServer(partial(passed_on, real) if real else made.answer) as server:
        model = misstep.ModelSettings(name="counted", base_url=server.url, cache=False, timeout=900, concurrency=2)
        guess = misstep.estimate(made.questions, made.responses, method=method, model=model)
        misstep.generate(made.questions, made.responses, method=method, model=model)
    roles = ", ".join(f"{count} {role}" for role, count in Counter(each.role for each in server.requests).items())
    print(f"  {method:5} {len(server.requests):6,} calls {server.tokens:10,} tokens  ({roles})")
    print(f"        {guess.model_calls:6,} calls {guess.input_tokens + guess.output_tokens:10,} tokens  estimated")
    return len(server.requests), server.tokens


def passed_on(url: str, request: Received) -> Raw:
    body, headers = json.dumps(request.body).encode(), {"Content-Type": "application/json"}
    with urllib.request.urlopen(urllib.request.Request(f"{url}/chat/completions", body, headers)) as reply:
        return Raw(json.load(reply))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--subject", choices=SUBJECTS)
    parser.add_argument("--students", type=int, default=30)
    parser.add_argument("--past", type=int, default=57)
    parser.add_argument("--new", type=int, default=10)
    parser.add_argument("--real", metavar="URL")
    given = parser.parse_args()
    for subject in [given.subject] if given.subject else SUBJECTS:
        print(f"{subject}: {given.students} students, {given.past} past and {given.new} new questions")
        made = ScriptedClass(SUBJECTS[subject], given.students, given.past, given.new)
        auto, paper = (measure(made, method, given.real) for method in ("auto", "paper"))
        if auto[0]:
            print(f"  paper ÷ auto: {paper[0] / auto[0]:.1f} in calls, {paper[1] / auto[1]:.1f} in tokens")
        if not given.real:
            print("  with ten times the students:")
            measure(ScriptedClass(SUBJECTS[subject], 10 * given.students, given.past, given.new), "auto", None)


if __name__ == "__main__":
    main()
