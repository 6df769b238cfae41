"""A small class's printed papers, and simulated pen marks on them, for the tests of scanning."""

import json
from io import BytesIO
from zipfile import ZipFile

import numpy as np
from PIL import Image
from simulated_marks import Hand, fill, scribble
from simulated_papers import printed_pages

from misstep.formats.exports.stored import load_handout
from misstep.formats.sources import Upload

PEN = Hand(fill, scribble, width=0.5, darkness=0.85, grain=0.05)


class Papers:
    """Each page of a single-sided PDF, by student and page number."""

    def __init__(self, handout, pdf):
        self.handout = handout
        self.pages = {
            (page.seat.student, page.number): (page, picture) for page, picture in printed_pages(handout, pdf)
        }

    def marked(self, student, number=1, letters=None, *, hand=PEN):
        """A page's lightness with some letters marked, such as `{0: "A", 1: "BC"}`. By default they are the keys."""
        page, picture = self.pages[student, number]
        letters = dict(enumerate(self.handout.sheets[page.seat.sheet].key_letters)) | (letters or {})
        picture, random = picture.copy(), np.random.default_rng(0)
        for area in page.areas:
            for letter in letters[area.place]:
                hand.draw(picture, random, hand.choose(random), area.bubbles[ord(letter) - ord("A")])
        return picture

    def keys(self, student, number=1):
        page, _ = self.pages[student, number]
        return {area.place: self.handout.sheets[page.seat.sheet].key_letters[area.place] for area in page.areas}


def as_image(picture):
    return Image.fromarray((np.clip(picture, 0, 1) * 255).astype(np.uint8))


def as_file(name, *pictures):
    """The pictures in the format that the name's ending gives."""
    first, *others = map(as_image, pictures)
    saved = BytesIO()
    format = Image.registered_extensions()[name[name.rindex(".") :]]
    first.save(saved, format, **({"save_all": True, "append_images": others} if others else {}))
    return Upload(name, saved.getvalue())


def printed_in_the_app(teacher, group, quiz):
    """The papers of a published quiz. Their layout is taken from the class's archive."""
    files = teacher.post(f"{quiz}/files", format="pdf", single_sided="on")
    pdf = teacher.get(f"{files.url}&file=0").content
    with ZipFile(BytesIO(teacher.get(f"{group}/export").content)) as archive:
        (stored,) = json.loads(archive.read("class.json"))["handouts"]
    return Papers(load_handout(json.dumps(stored["layout"]).encode(), "layout"), pdf)
