import json

import pytest
from click.testing import CliRunner
from model_server import ModelServer

import misstep
from misstep.cli import app


def run(*arguments):
    return CliRunner().invoke(app, ["explain", "2/3 + 1/4", *map(str, arguments)], catch_exceptions=False).stdout


@pytest.mark.parametrize(
    ("response", "verdict", "words"),
    [
        ("11/12", "right", "answer is right"),
        ("3/7", "wrong", "answer is wrong"),
        ("banana", "unsure", "cannot be read"),
        ("I don't know", "unsure", "commits to no answer"),
    ],
)
def test_every_output_gives_the_verdict(tmp_path, response, verdict, words):
    printed = json.loads(run("--response", response, "--json"))
    assert (printed["verdict"], printed["correct"]) == (verdict, verdict == "right")
    assert bool(printed["explanations"]) == (verdict == "wrong")
    assert misstep.explain("2/3 + 1/4", response=response).verdict == verdict
    assert words in run("--response", response, "--html", tmp_path / "tree.html")
    assert words in (tmp_path / "tree.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("method", ["auto", "paper"])
def test_no_model_is_asked_about_an_unsure_response(method):
    with ModelServer(lambda *_: "{}") as server:
        model = misstep.ModelSettings(name="scripted", base_url=server.url, retries=0)
        explained = misstep.explain("2/3 + 1/4", response="banana", model=model, method=method)
        assert (explained.verdict, explained.explanations, explained.tree, server.requests) == ("unsure", (), None, [])
