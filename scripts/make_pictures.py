"""Take the manual's pictures of the simulated demo class: python scripts/make_pictures.py [FOLDER]

It follows docs/first-quiz.md in the web app, and needs `chromium` on PATH.
"""

import shutil
import sys
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory

import pypdfium2
from PIL import Image
from playwright.sync_api import Page, sync_playwright

import misstep
from misstep.api.demo import DEMO

DOCS = Path(__file__).parents[1] / "docs"
WIDTH = 1000
QUESTIONS = "Work out 3/5 + 1/4\nWork out 0.3 × 0.8\nWork out 5 + 2 × 6"


def save(picture: Image.Image, file: Path) -> None:
    """Save a picture with a palette, which makes its file much smaller."""
    file.parent.mkdir(parents=True, exist_ok=True)
    picture.convert("RGB").quantize(method=Image.Quantize.MEDIANCUT).save(file, optimize=True)


def photograph(page: Page, file: Path, first: str, last: str) -> None:
    """Save the band of the page from the element that `first` selects to the one that `last` does."""
    top, bottom = page.locator(first).first.bounding_box(), page.locator(last).first.bounding_box()
    scrolled, margin = page.evaluate("scrollY"), 8
    band = {
        "x": 0,
        "y": scrolled + top["y"] - margin,
        "width": page.viewport_size["width"],
        "height": bottom["y"] + bottom["height"] - top["y"] + 2 * margin,
    }
    save(Image.open(BytesIO(page.screenshot(clip=band, full_page=True, caret="initial"))), file)


def press(page: Page, name: str) -> None:
    page.get_by_role("button", name=name).first.click()


def first_quiz(page: Page, folder: Path) -> None:
    page.get_by_label("Class name").fill("7B Maths")
    photograph(page, folder / "class.png", "h1", ".pair .card")
    press(page, "Create class")

    page.locator("[type=file]").set_input_files(DEMO / "simulated_responses.csv")
    photograph(page, folder / "results.png", "h2.first", "p.actions")
    press(page, "Add to 7B Maths")
    photograph(page, folder / "reteach.png", "h2:text('What to reteach first')", ".reteach > *")

    page.get_by_role("link", name="New quiz").click()
    page.get_by_label("A question on each line").fill(QUESTIONS)
    press(page, "Review the options")
    page.locator("#q1 .option summary", has_text="and then the denominators").click()
    photograph(page, folder / "review.png", "#q1", "#q1")
    press(page, "Publish")

    link = page.get_by_role("link", name="Open the quiz of Student 01").get_attribute("href")
    press(page, "Prepare the files")
    with page.expect_download() as download:
        page.get_by_role("link", name="Download Quiz 1").first.click()
    paper = pypdfium2.PdfDocument(download.value.path())[0].render(scale=1.4).to_pil()
    save(paper.crop((0, 0, paper.width, paper.height * 2 // 5)), folder / "paper.png")

    page.set_viewport_size({"width": 420, "height": 800})
    page.goto(link)
    for answer in ("4/9", "0.24", "17"):
        page.get_by_role("radio", name=answer, exact=True).check()
    press(page, "Hand in")
    photograph(page, folder / "feedback.png", ".score", "section.wrong")


def main(folder: Path) -> None:
    with (
        TemporaryDirectory() as scratch,
        misstep.serve(port=0, data=Path(scratch, "data"), browser=False) as server,
        sync_playwright() as playwright,
    ):
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page(viewport={"width": WIDTH, "height": 800})
        misstep.demo(Path(scratch, "demo"))
        page.goto(Path(scratch, "demo", "report.html").as_uri())
        photograph(page, folder / "report.png", "h1", ".reteach > *")
        page.goto(server.invitation)
        first_quiz(page, folder / "pictures")


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else DOCS)
