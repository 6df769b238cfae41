"""The time and memory of `misstep mark` on simulated scans and photos, as a whole process.

    python benchmarks/scan_speed.py [--pages 60 600] [--only copier] [--distinct 60]

The floor is a process that only decodes the same pictures, on one core. With `--distinct`, only so many pictures are
simulated, and they are repeated to fill the pile. Each copy is still decoded and read.
"""

import argparse
import shutil
import tempfile
from itertools import cycle, islice
from pathlib import Path

from process_cost import MISSTEP, cost
from scan_accuracy import marked_pages
from simulated_marks import USUAL
from simulated_papers import print_quiz
from simulated_pictures import as_pdf, copier, phone

_FLOOR = """
import pathlib, sys
from misstep.scanning.pictures import pictures_in
for file in sys.argv[1:]:
    for picture in pictures_in(pathlib.Path(file)):
        picture.load(2100)
"""


def measure(pages: int, distinct: int, devices: list[str], folder: Path) -> None:
    handout, papers = print_quiz(folder / "quiz", students=(distinct + 1) // 2, questions=18)
    for device in devices:
        marked = marked_pages(handout, papers, copier if device == "copier" else phone, USUAL, seed=0)
        pictures = list(islice(cycle(upload.data for _, upload, _ in islice(marked, distinct)), pages))
        contents = {"scans.pdf": as_pdf(pictures)} if device == "copier" else {}
        contents = contents or {f"{number}.jpg": picture for number, picture in enumerate(pictures)}
        for name, data in contents.items():
            (folder / name).write_bytes(data)
        files = [folder / name for name in contents]
        whole, floor = cost(*MISSTEP, "mark", folder / "quiz", *files), cost("-c", _FLOOR, *files)
        label = "copier PDF" if device == "copier" else "phone JPEGs"
        print(f"| {label} | {pages} | {whole} | {whole.cpu / floor.cpu:.1f}× |", flush=True)
        shutil.rmtree(folder / "quiz" / "marked")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pages", type=int, nargs="+", default=[60, 600])
    parser.add_argument("--only", choices=["copier", "phone"])
    parser.add_argument("--distinct", type=int)
    options = parser.parse_args()
    devices = [options.only] if options.only else ["copier", "phone"]
    print("| Simulated | Pages | Wall (s) | CPU (s) | Memory (MB) | CPU against decoding alone |\n" + "|---" * 6 + "|")
    for pages in options.pages:
        with tempfile.TemporaryDirectory() as folder:
            measure(pages, min(pages, options.distinct or pages), devices, Path(folder))


if __name__ == "__main__":
    main()
