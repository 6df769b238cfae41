"""How often the reader of scans is wrong or in doubt, on SIMULATED marks and pictures. No real handwriting is used.

    python benchmarks/scan_accuracy.py [CONDITION ...] [--answers 10000] [--seed 1] [--keep FOLDER] [--cache FOLDER]

`--keep` saves each page that was refused, and the picture of each wrong answer and each doubt, to look at.
`--cache` saves the simulated pictures for the next run, since they take as long to make as to read.
"""

import argparse
import inspect
import tempfile
import zlib
from collections import Counter
from collections.abc import Iterator
from itertools import count
from pathlib import Path

import numpy as np
import simulated_pictures as devices
from simulated_marks import AWKWARD, HASTY, HELD_OUT, ROUGH, USUAL, Hand, Styles, Truth
from simulated_papers import print_quiz, printed_pages

from misstep.formats.sources import Upload
from misstep.quizzes.doubts import Doubt
from misstep.quizzes.handout import Handout
from misstep.quizzes.scanned_pages import PrintedPage, ScannedPage
from misstep.scanning import Pile

CONDITIONS = {
    "copier": (devices.copier, USUAL),
    "phone": (devices.phone, USUAL),
    "rough-copier": (devices.rough_copier, ROUGH),
    "rough-phone": (devices.rough_phone, ROUGH),
    "awkward-copier": (devices.awkward_copier, AWKWARD),
    "awkward-phone": (devices.awkward_phone, AWKWARD),
    "patchy-copier": (devices.patchy_copier, HASTY),
    "patchy-phone": (devices.patchy_phone, HASTY),
    "held-out-copier": (devices.held_out_copier, HELD_OUT),
    "held-out-phone": (devices.held_out_phone, HELD_OUT),
}


def marked_pages(
    handout: Handout, papers: Path, device: devices.Device, styles: Styles, seed: int
) -> Iterator[tuple[PrintedPage, Upload, dict[int, Truth]]]:
    """Pictures without end. Each page is marked by a new hand."""
    numbers = count()
    while True:
        for (page, lightness), number in zip(printed_pages(handout, papers), numbers, strict=False):
            random = np.random.default_rng([seed, number])
            hand = Hand.drawn(random, styles)
            truths = {area.place: hand.answer(lightness, random, area) for area in page.areas}
            yield page, Upload(f"{number}-{hand.choose.__name__}", device(lightness, random)), truths


def cached(device: devices.Device, folder: Path) -> devices.Device:
    """The device, with its pictures kept under a checksum of all that they depend on."""
    folder.mkdir(parents=True, exist_ok=True)
    source = inspect.getsource(devices)

    def take(page: np.ndarray, random: np.random.Generator) -> bytes:
        settings = zlib.crc32(f"{source}{random.bit_generator.state}".encode())
        file = folder / f"{device.__name__}-{settings:08x}{zlib.crc32(page.data):08x}"
        if not file.exists():
            file.write_bytes(device(page, random))
        return file.read_bytes()

    return take


def measure(handout: Handout, papers: Path, condition: str, options: argparse.Namespace) -> Counter[str]:
    tally: Counter[str] = Counter()

    def keep(name: str, picture: bytes) -> None:
        if options.keep:
            options.keep.mkdir(parents=True, exist_ok=True)
            (options.keep / f"{condition} {name}.jpg").write_bytes(picture)

    device, styles = CONDITIONS[condition]
    device = cached(device, options.cache) if options.cache else device
    seed = zlib.crc32(f"{condition} {options.seed}".encode())  # No two conditions share their marks.
    for page, upload, truths in marked_pages(handout, papers, device, styles, seed):
        if tally["answers"] >= options.answers or tally["refused"] > options.answers:
            break
        ((result, *_),) = Pile([upload]).read([handout])
        tally["pages"] += 1
        if not isinstance(result, ScannedPage):
            tally["refused"] += 1
            keep(f"refused {upload.name} {result.reason[:50]}", upload.data)
            continue
        tally["misplaced"] += (result.page.seat, result.page.number) != (page.seat, page.number)
        for place, (meant, kind, is_doubtful) in truths.items():
            answer = result.answers.get(place)
            outcome = "doubt" if isinstance(answer, Doubt) else "right" if answer == meant else "wrong"
            tally.update(["answers", outcome, kind, f"{kind} {outcome}"])
            tally.update(["doubtful", f"doubtful {outcome}"] if is_doubtful else [])
            if outcome != "right":
                read = answer.reason if isinstance(answer, Doubt) else f"read {answer}"
                kind += " doubtful" * is_doubtful
                keep(f"{outcome} {kind} {read} {upload.name} q{place + 1} meant {meant}", result.pictures[place])
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("conditions", nargs="*", default=list(CONDITIONS), help=", ".join(CONDITIONS))
    parser.add_argument("--answers", type=int, default=10_000)
    parser.add_argument("--students", type=int, default=8)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--keep", type=Path)
    parser.add_argument("--cache", type=Path)
    options = parser.parse_args()
    print(
        "| Simulated | Answers | Wrong, with no doubt | Sent to the teacher | Rightly doubtful | Of those, not sent "
        "| Plain marks sent | Pages to take again | Wrong student |\n" + "|---" * 9 + "|"
    )
    with tempfile.TemporaryDirectory() as folder:
        handout, papers = print_quiz(Path(folder), students=options.students, questions=20)
        for condition in options.conditions:
            tally = measure(handout, papers, condition, options)
            answers = max(1, tally["answers"])
            print(
                f"| {condition} | {tally['answers']:,} | {tally['wrong']} ({tally['wrong'] / answers:.2%}) "
                f"| {tally['doubt'] / answers:.2%} | {tally['doubtful'] / answers:.2%} "
                f"| {tally['doubtful'] - tally['doubtful doubt']} of {tally['doubtful']} "
                f"| {tally['plain doubt'] / max(1, tally['plain']):.2%} "
                f"| {tally['refused']} of {tally['pages']:,} | {tally['misplaced']} |",
                flush=True,
            )


if __name__ == "__main__":
    main()
