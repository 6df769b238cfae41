import struct
import sys
import zlib
from io import BytesIO

import numpy as np
import pytest
from PIL import Image
from pypdf import PdfWriter
from scanned_class import as_file, as_image

from misstep.formats.sources import Upload
from misstep.records import InputError
from misstep.scanning import Pile, is_scan
from misstep.scanning.pictures import MOST_PAGES


def saved(image, format, **options):
    stream = BytesIO()
    image.save(stream, format, **options)
    return stream.getvalue()


def blank_pdf(pages=1, password=None):
    writer, stream = PdfWriter(), BytesIO()
    for _ in range(pages):
        writer.add_blank_page(595, 842)
    if password:
        writer.encrypt(password)
    writer.write(stream)
    return stream.getvalue()


def png_that_claims(width, height):
    data = saved(Image.new("L", (1, 1)), "PNG")
    header = data[12:16] + struct.pack(">II", width, height) + data[24:29]
    return data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:]


def answers_in(papers, file):
    return [page.answers for pages in Pile([file]).read([papers.handout]) for page in pages]


@pytest.mark.parametrize("name", ["pile.pdf", "pile.tiff"])
def test_every_page_of_a_file_is_read(papers, name):
    file = as_file(name, papers.marked("s01", letters={0: "A"}), papers.marked("s02", letters={0: "B"}))
    assert [answers[0] for answers in answers_in(papers, file)] == ["A", "B"]


@pytest.mark.parametrize("kind", ["HEIC", "WebP", "transparent PNG", "16-bit PNG", "32-bit TIFF", "CMYK JPEG"])
def test_each_kind_of_picture_gives_the_same_answers(papers, kind):
    picture = papers.marked("s01")
    image = as_image(picture).reduce(2)
    data = {
        "HEIC": lambda: saved(image, "HEIF", enc_params={"preset": "ultrafast"}),
        "WebP": lambda: saved(image, "WEBP", method=0),
        "transparent PNG": lambda: saved(
            Image.merge("LA", (image.point(lambda _: 0), image.point(lambda v: 255 - v))), "PNG"
        ),
        "16-bit PNG": lambda: saved(Image.fromarray(np.asarray(image, np.uint16) * 257), "PNG"),
        "32-bit TIFF": lambda: saved(Image.fromarray(np.asarray(image, np.int32) * 257), "TIFF"),
        "CMYK JPEG": lambda: saved(image.convert("CMYK"), "JPEG"),
    }[kind]()
    assert answers_in(papers, Upload("photo", data)) == [papers.keys("s01")]


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("a.jpg", lambda: b"name,Q1\n", "not a picture"),
        ("a.pdf", lambda: b"", "not a picture"),
        ("a.pdf", lambda: blank_pdf()[:60], "damaged"),
        ("a.pdf", lambda: blank_pdf(password="secret"), "encrypted"),
        ("a.pdf", lambda: blank_pdf(MOST_PAGES + 1), "1,001 pages, and the limit is 1,000"),
        ("a.png", lambda: png_that_claims(9000, 9000), "80 million pixels"),
        ("a.png", lambda: png_that_claims(90_000, 90_000), "80 million pixels"),
        ("a.pdf", lambda: saved(Image.new("1", (9000, 9000)), "PDF"), "80 million pixels"),
    ],
)
def test_a_bad_file_is_refused_before_any_is_read(name, data, cause):
    with pytest.raises(InputError, match=f"^{name}: .*{cause}"):
        Pile([Upload("good.pdf", blank_pdf()), Upload(name, data())])


def test_a_photo_that_was_cut_short_is_skipped_with_its_reason(papers):
    whole = as_file("photo.jpg", papers.marked("s01"))
    ((skipped,), (read,)) = Pile([Upload("half.jpg", whole.data[:20_000]), whole]).read([papers.handout])
    assert (skipped.source, read.answers) == ("half.jpg", papers.keys("s01"))
    assert "cut short" in skipped.reason


@pytest.mark.parametrize("format", ["PNG", "JPEG"])
@pytest.mark.parametrize("size", [(1, 1), (5000, 1), (3, 900)])
def test_a_sliver_of_a_picture_is_skipped(papers, size, format):
    noise = Image.fromarray(np.random.default_rng(0).integers(0, 255, size, np.uint8))
    ((skipped,),) = Pile([Upload("sliver", saved(noise, format))]).read([papers.handout])
    assert skipped.source == "sliver"


def test_a_scan_is_known_by_its_name_or_its_content():
    files = [Upload("IMG_1.HEIC", b""), Upload("attachment", blank_pdf()), Upload("answers.csv", b"name,Q1")]
    assert list(map(is_scan, files)) == [True, True, False]


def test_without_the_extra_the_message_names_it(monkeypatch):
    monkeypatch.delattr("misstep.scanning.pictures")
    monkeypatch.delitem(sys.modules, "misstep.scanning.pictures")
    monkeypatch.setitem(sys.modules, "cv2", None)
    with pytest.raises(InputError, match="needs the scan extra"):
        Pile([Upload("a.pdf", b"")])
