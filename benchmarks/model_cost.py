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


def measure(scripted: ScriptedClass, method: str, real: str | None) -> tuple[int, int]:
    """Print one run's calls and tokens, beside the dry run's estimate, and return them."""
    with ModelServer(partial(forward, real) if real else scripted.answer) as server:
        model = misstep.ModelSettings(name="counted", base_url=server.url, cache=False, timeout=900, concurrency=2)
        usage = misstep.estimate(scripted.questions, scripted.responses, method=method, model=model)
        misstep.generate(scripted.questions, scripted.responses, method=method, model=model)
    roles = ", ".join(f"{count} {role}" for role, count in Counter(request.role for request in server.requests).items())
    print(f"  {method:5} {len(server.requests):6,} calls {server.tokens:10,} tokens  ({roles})")
    print(f"        {usage.model_calls:6,} calls {usage.input_tokens + usage.output_tokens:10,} tokens  estimated")
    return len(server.requests), server.tokens


def forward(url: str, request: Received) -> Raw:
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
    arguments = parser.parse_args()
    for subject in [arguments.subject] if arguments.subject else SUBJECTS:
        print(f"{subject}: {arguments.students} students, {arguments.past} past and {arguments.new} new questions")
        scripted = ScriptedClass(SUBJECTS[subject], arguments.students, arguments.past, arguments.new)
        auto, paper = (measure(scripted, method, arguments.real) for method in ("auto", "paper"))
        if auto[0]:
            print(f"  paper ÷ auto: {paper[0] / auto[0]:.1f} in calls, {paper[1] / auto[1]:.1f} in tokens")
        if not arguments.real:
            print("  with ten times the students:")
            measure(
                ScriptedClass(SUBJECTS[subject], 10 * arguments.students, arguments.past, arguments.new), "auto", None
            )


if __name__ == "__main__":
    main()
