"""`misstep ask`."""

import sys
from pathlib import Path
from typing import Annotated

import misstep
from misstep.cli import parameters as shared
from misstep.cli.signatures import Argument
from misstep.cli.terminal import say


def ask(
    *,
    questions: Annotated[Path, Argument(help="Next week's questions.")],
    responses: shared.Responses = None,
    bank: shared.Bank = None,
    plans: shared.Plans = None,
    files: shared.Files,
) -> None:
    """Print a message that asks any chatbot for plans. Give its reply to generate --plans."""
    from misstep.reports.wording import count

    message = misstep.ask(questions, responses, bank=bank, plans=plans, reading=files.reading())
    # Only the message goes to standard output, so that it can be piped to the clipboard.
    if not message.questions:
        print("There is nothing to ask: every question that can use a plan has one.", file=sys.stderr)
        return
    say(message.text)
    advice = [
        f"This asks about {count(len(message.questions), 'question')}, and holds nothing about students.",
        "Paste it into a chatbot, save the whole reply as reply.txt, and add --plans reply.txt to misstep generate.",
    ]
    if pictured := sum(bool(question.pictures) for question in message.questions):
        advice.append(f"Attach the pictures of {count(pictured, 'question')}, in the order of the message.")
    if message.waiting:
        advice.append(f"For the other {message.waiting:,}, run this again with --plans reply.txt.")
    print("", *advice, sep="\n", file=sys.stderr)
