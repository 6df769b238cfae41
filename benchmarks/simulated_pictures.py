"""Simulated copiers and phones. Each turns a page of lightness from 0 to 1 into the bytes of a picture.

The `held_out_` ones were not used in developing the reader, and must not be. All the others were.
"""

from collections.abc import Callable
from io import BytesIO

import cv2
import numpy as np
from numpy.random import Generator
from PIL import Image
from simulated_marks import PIXELS_PER_MM

Device = Callable[[np.ndarray, Generator], bytes]
_STEP = 16  # Smooth fields are worked out at every so many pixels.


def copier(page: np.ndarray, random: Generator) -> bytes:
    """Grey or black-and-white at 150 to 300 dpi: scaled, askew, perhaps upside down, with dust and show-through."""
    scan = _fed(_shown_through(page, random), random, random.choice([150, 200, 300]))
    scan = _noisy(_blurred(scan, random.uniform(0.4, 0.9)) ** random.uniform(0.8, 1.4), random, 0.015)
    for x, y in random.uniform(0, scan.shape[::-1], (40, 2)).astype(int):
        cv2.circle(scan, (x, y), int(random.integers(1, 3)), 0.2, -1)
    if random.random() < 0.25:
        return _encoded(scan > random.uniform(0.6, 0.75), ".png")
    return _encoded(scan * random.uniform(0.92, 1.08), ".jpg", random.integers(45, 90))


def rough_copier(page: np.ndarray, random: Generator) -> bytes:
    """A slipping feed and dirty glass, and one of: dithering, weak toner, grey paper, or only 100 dpi."""
    fault = random.choice(["dithering", "weak toner", "grey paper", "100 dpi"])
    scan = _fed(_shown_through(page, random), random, 100 if fault == "100 dpi" else 200, most_skew=7)
    xs, ys = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in scan.shape[::-1]))
    slip = len(scan) / 400 * np.sin(ys[:, :1] / len(scan) * random.uniform(4, 14))
    scan = _blurred(cv2.remap(scan, xs, (ys + slip).astype(np.float32), cv2.INTER_LINEAR, borderValue=1), 0.5)
    for x in random.integers(0, scan.shape[1], 2):
        scan[:, x : x + random.integers(1, 4)] *= random.uniform(0.3, 0.8)
    if fault == "dithering":
        return _encoded(np.array(Image.fromarray(_as_bytes(scan)).convert("1")), ".png")
    if fault == "weak toner":
        scan = 1 - (1 - scan) * (0.7 + 0.2 * np.tanh(_field(scan.shape, random, 8)))
    return _encoded(_noisy(scan * 0.75, random, 0.04) if fault == "grey paper" else scan, ".jpg", 50)


def phone(page: np.ndarray, random: Generator) -> bytes:
    """On a desk, turned and tilted, a little curled, unevenly lit, often with a shadow, soft and grainy."""
    photo = _lit(_photographed(_shown_through(page, random), random, tilt=0.07, curl=1.2), random)
    photo = _noisy(_blurred(photo, random.uniform(0.6, 1.5)), random, random.uniform(0.005, 0.025))
    return _encoded(photo, ".jpg", random.integers(65, 92))


def rough_phone(page: np.ndarray, random: Generator) -> bytes:
    """Steeper, through a bulging lens, sharpened, and one of: a fold, shake, glare, a thumb, or a chat app's copy."""
    fault = random.choice(["fold", "shake", "glare", "thumb", "chat app"])
    page = _shown_through(page, random)
    height, width = page.shape
    if fault == "fold":
        crease = round(height * random.uniform(0.3, 0.7))
        page[crease:] *= 0.88
        page[crease - 1 : crease + 2] *= 0.8
    if fault == "thumb":
        place = (int(random.choice([0, width])), int(random.integers(height)))
        cv2.ellipse(page, place, (30 * PIXELS_PER_MM, 10 * PIXELS_PER_MM), random.uniform(-30, 30), 0, 360, 0.45, -1)
    photo = _lit(_photographed(page, random, tilt=0.11, curl=2, bulge=random.uniform(-0.02, 0.03)), random)
    if fault == "glare":
        photo += (1 - photo) * np.clip(0.45 * _field(photo.shape, random, 4), 0, 0.7)
    if fault == "shake":
        trail = cv2.line(np.zeros((9, 9), np.float32), (4, 4), tuple(map(int, random.integers(0, 9, 2))), 1)
        photo = cv2.filter2D(photo, -1, trail / trail.sum())
    photo = _noisy(_blurred(photo, random.uniform(0.7, 1.3)), random, 0.012)
    photo += 0.8 * (photo - _blurred(photo, 2.5))
    if fault == "chat app":
        photo = cv2.resize(photo, None, fx=2 / 3, fy=2 / 3, interpolation=cv2.INTER_AREA)
    return _encoded(photo, ".jpg", 55 if fault == "chat app" else 85)


def awkward_copier(page: np.ndarray, random: Generator) -> bytes:
    """One of: a copy of a copy, a page stretched to fit other paper, a fax, thin paper, or punched and dog-eared."""
    fault = random.choice(["copy of a copy", "stretched", "fax", "thin paper", "filed"])
    height, width = page.shape
    if fault == "copy of a copy":
        page = np.clip((_noisy(_blurred(page, 1.1), random, 0.04) - 0.45) / 0.45, 0, 1)
    if fault == "stretched":
        page = cv2.resize(page, None, fx=1.03, fy=0.94, interpolation=cv2.INTER_AREA)
    if fault == "thin paper":
        page = page * (0.8 + 0.2 * _blurred(np.roll(page[:, ::-1], random.integers(-99, 99), axis=(0, 1)), 2.5))
    if fault == "filed":
        for y in (0.36, 0.64):
            cv2.circle(page, (12 * PIXELS_PER_MM, round(y * height)), 3 * PIXELS_PER_MM, 0.1, -1)
        ear = np.array([(0, 0), (1, 0), (0, 1)]) * random.integers(20, 45) * PIXELS_PER_MM
        cv2.fillPoly(page, [abs(random.integers(0, 2, 2) * (width, height) - ear).astype(np.int32)], 0.85)
    scan = _fed(page, random, 200)
    if fault == "fax":
        return _encoded(_blurred(scan, 0.6)[::2].repeat(2, axis=0) > 0.72, ".png")
    return _encoded(_noisy(scan, random, 0.01), ".jpg", 35)


def awkward_phone(page: np.ndarray, random: Generator) -> bytes:
    """One of: crumpled paper, a dim room, one end out of focus, a scanning app's clean-up, or too far away."""
    fault = random.choice(["crumpled", "dim", "out of focus", "scanning app", "far away"])
    if fault == "crumpled":
        xs, ys = np.meshgrid(*(np.arange(side, dtype=np.float32) for side in page.shape[::-1]))
        across, down = (0.3 * PIXELS_PER_MM * _field(page.shape, random, 9) for _ in range(2))
        page = cv2.remap(page, xs + across, ys + down, cv2.INTER_LINEAR, borderValue=1)
        page *= 1 - 0.12 * np.minimum(abs(_field(page.shape, random, 14)), 1)
    photo = _lit(_photographed(page, random, tilt=0.09, curl=1.5), random)
    photo = _blurred(photo, random.uniform(0.7, 1.2))
    if fault == "dim":
        photo = _blurred(_noisy(0.35 * photo, random, 0.03), 0.8)
    if fault == "out of focus":
        photo += (_blurred(photo, 2) - photo) * np.linspace(0, 1, len(photo), dtype=np.float32)[:, None]
    if fault == "scanning app":
        photo = (photo / np.maximum(_blurred(cv2.dilate(photo, np.ones((25, 25))), 6), 0.05) - 0.3) / 0.62
    if fault == "far away":
        small = cv2.resize(photo, None, fx=0.62, fy=0.62, interpolation=cv2.INTER_AREA)
        photo = cv2.copyMakeBorder(small, 400, 400, 300, 300, cv2.BORDER_REPLICATE)
    return _encoded(_noisy(photo, random, 0.008), ".jpg", 80)


def patchy_copier(page: np.ndarray, random: Generator) -> bytes:
    """One of: bands from a worn drum, a lifted edge, the darkest setting, recycled paper, or the setting for text."""
    fault = random.choice(["bands", "lifted edge", "darkest", "recycled", "text setting"])
    height, width = page.shape
    if fault == "bands":
        phase = np.arange(height, dtype=np.float32)[:, None] / (random.uniform(25, 70) * PIXELS_PER_MM) % 1
        strength = 0.12 + 0.04 * _field(page.shape, random, 3)
        page = page * (1 - strength * (phase < random.uniform(0.05, 0.2)))
    if fault == "lifted edge":
        lift = np.exp(-np.arange(width, dtype=np.float32) / (random.uniform(15, 35) * PIXELS_PER_MM))
        page = (page + (_blurred(page, 2.5) - page) * lift) * (1 - 0.55 * lift)
    if fault == "darkest":
        page = _blurred(_shown_through(page, random), 0.9) ** random.uniform(1.8, 2.6)
    if fault == "recycled":
        flecks = _blurred((random.random(page.shape, np.float32) < 0.0006).astype(np.float32), 1)
        page = page * (0.85 + 0.015 * _field(page.shape, random, 120)) * np.maximum(1 - 3 * flecks, 0)
    scan = _blurred(_fed(page, random, random.choice([150, 200])), 0.6)
    if fault == "text setting":
        scan = (scan + 1.5 * (scan - _blurred(scan, 1.5)) - 0.15) / 0.75
    return _encoded(_noisy(scan, random, 0.012), ".jpg", random.integers(35, 70))


def patchy_phone(page: np.ndarray, random: Generator) -> bytes:
    """One of: a lamp's flicker, the shadows of fingers, raised local contrast, night mode, or a plastic sleeve."""
    fault = random.choice(["flicker", "fingers", "local contrast", "night mode", "sleeve"])
    photo = _lit(_photographed(_shown_through(page, random), random, tilt=0.09, curl=1.5), random)
    if fault == "flicker":
        rows = np.arange(len(photo), dtype=np.float32)[:, None]
        photo *= 1 - random.uniform(0.1, 0.25) * np.sin(rows / random.uniform(15, 60)) ** 2
    if fault == "fingers":
        shadow = np.zeros_like(photo)
        palm, heading = random.uniform(0.2, 0.8, 2) * photo.shape[::-1], random.uniform(0, 7)
        for angle in heading + np.linspace(-0.5, 0.5, 4):
            tip = palm + random.uniform(450, 700) * np.array([np.cos(angle), np.sin(angle)])
            cv2.line(shadow, palm.astype(int), tip.astype(int), 1, int(random.integers(50, 110)))
        photo *= 1 - random.uniform(0.2, 0.45) * cv2.blur(shadow, (int(random.integers(8, 40)),) * 2)
    if fault == "sleeve":
        sheen = np.maximum(1 - 5 * abs(_field(photo.shape, random, 5)), 0)
        photo += (1 - photo) * (0.1 + 0.35 * sheen)
    photo = _noisy(_blurred(photo, random.uniform(0.7, 1.2)), random, 0.01)
    if fault == "local contrast":
        photo = cv2.createCLAHE(random.uniform(1.5, 3), (8, 8)).apply(_as_bytes(photo)) / np.float32(255)
    if fault == "night mode":
        photo = cv2.medianBlur(_noisy(photo, random, 0.05), 3)
        photo += photo - _blurred(photo, 4)
    return _encoded(photo, ".jpg", 80)


def held_out_copier(page: np.ndarray, random: Generator) -> bytes:
    """One of: a drum's ghost, a light setting, paper once folded in four, a halftone screen, or a compact PDF."""
    fault = random.choice(["ghost", "light setting", "folded", "halftone", "compact"])
    page = _shown_through(page, random)
    if fault == "ghost":
        earlier = np.roll(page, round(random.uniform(60, 100) * PIXELS_PER_MM), axis=0)
        page = page * (1 - np.float32(random.uniform(0.04, 0.12)) * (1 - _blurred(earlier, 1)))
    if fault == "folded":
        for lines in (page, page.T):
            away = (np.arange(len(lines)) - len(lines) * random.uniform(0.45, 0.55))[:, None] / PIXELS_PER_MM
            lines *= 1 - random.uniform(0.1, 0.3) * np.exp(-abs(away) / np.where(away > 0, 3, 0.3))
    scan = _blurred(_fed(page, random, random.choice([150, 200])), 0.6)
    if fault == "light setting":
        scan = np.minimum(scan * random.uniform(1.05, 1.2), 1) ** random.uniform(0.6, 0.85)
    if fault == "halftone":
        down, across = (np.cos(np.arange(side, dtype=np.float32) * np.pi / 2) for side in scan.shape)
        return _encoded(scan > 0.5 + 0.4 * np.outer(down, across), ".png")
    if fault == "compact":
        background = cv2.resize(cv2.resize(scan, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA), scan.shape[::-1])
        scan = np.where(scan < 0.55, np.float32(0.15), background)
    return _encoded(_noisy(scan, random, 0.01), ".jpg", random.integers(35, 75))


def held_out_phone(page: np.ndarray, random: Generator) -> bytes:
    """One of: the phone's own shadow, sun through blinds, too long an exposure, stained paper, or a digital zoom."""
    fault = random.choice(["own shadow", "blinds", "overexposed", "stained", "zoom"])
    page = _shown_through(page, random)
    if fault == "stained":
        page *= 1 - random.uniform(0.08, 0.25) * np.clip(3 * (_field(page.shape, random, 18) - 1.2), 0, 1)
    photo = _lit(_photographed(page, random, tilt=0.09, curl=1.5), random)
    if fault in ("own shadow", "blinds"):
        shadow, angle = np.zeros_like(photo), random.uniform(0, 180)
        centre, slat = random.uniform(0.2, 0.8, 2) * photo.shape[::-1], random.uniform(60, 200)
        step = 2 * slat * np.array([np.cos(np.radians(angle)), np.sin(np.radians(angle))])
        slats = [(centre + n * step, (slat, 6000)) for n in range(-4, 5)]
        for middle, size in slats if fault == "blinds" else [(centre, (600, 1200))]:
            cv2.fillPoly(shadow, [cv2.boxPoints((tuple(middle), size, angle)).astype(np.int32)], 1)
        photo *= 1 - random.uniform(0.25, 0.5) * cv2.blur(shadow, (int(random.integers(10, 60)),) * 2)
    photo = _noisy(_blurred(photo, random.uniform(0.7, 1.2)), random, 0.012)
    if fault == "overexposed":
        photo *= random.uniform(1.05, 1.25) / np.percentile(photo[::16, ::16], 75)
    if fault == "zoom":
        small = cv2.resize(photo, None, fx=0.6, fy=0.6, interpolation=cv2.INTER_AREA)
        photo = cv2.resize(small + 0.7 * (small - _blurred(small, 1.5)), photo.shape[::-1])
    return _encoded(photo, ".jpg", 80)


def as_pdf(pictures: list[bytes]) -> bytes:
    """The pictures as a copier sends them, one to a page."""
    import pypdfium2 as pdfium

    document, saved = pdfium.PdfDocument.new(), BytesIO()
    for picture in pictures:
        image, opened = pdfium.PdfImage.new(document), Image.open(BytesIO(picture))
        if opened.format == "JPEG":
            image.load_jpeg(BytesIO(picture), inline=True)
        else:
            image.set_bitmap(pdfium.PdfBitmap.from_pil(opened))
        width, height = (side * 842 / max(opened.size) for side in opened.size)
        image.set_matrix(pdfium.PdfMatrix().scale(width, height))
        page = document.new_page(width, height)
        page.insert_obj(image)
        page.gen_content()
        page.close()
    document.save(saved)
    return saved.getvalue()


def _shown_through(page: np.ndarray, random: Generator) -> np.ndarray:
    """The page with print showing from its back. Its own mirror image stands in for that print."""
    back = _blurred(np.roll(page[:, ::-1], random.integers(-60, 60), axis=0), 2)
    return page * (1 - np.float32(random.uniform(0, 0.1)) * (1 - back))


def _fed(page: np.ndarray, random: Generator, dpi: int, most_skew: float = 3) -> np.ndarray:
    scale = dpi / 25.4 / PIXELS_PER_MM
    height, width = page.shape
    angle = random.uniform(-most_skew, most_skew) + random.choice([0, 180])
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), angle, random.uniform(0.88, 1.0))
    matrix[:, 2] += random.uniform(-2, 2, 2) * PIXELS_PER_MM
    page = _blurred(page, 0.4 / scale) if scale < 1 else page
    return cv2.warpAffine(page, matrix * scale, (round(width * scale), round(height * scale)), borderValue=1)


def _photographed(page: np.ndarray, random: Generator, *, tilt: float, curl: float, bulge: float = 0) -> np.ndarray:
    """`tilt` moves each corner by up to that share of the frame, and `curl` bends the page by about so many mm."""
    height, width = page.shape
    frame = np.array([1800, 2400])
    corners = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)]) / 2
    seen = corners * (width, height) * 2400 / height + random.uniform(-tilt, tilt, (4, 2)) * frame
    seen = seen @ cv2.getRotationMatrix2D((0, 0), random.uniform(-10, 10), 1)[:, :2]
    seen *= random.uniform(0.8, 1) / np.max(abs(seen) / (frame / 2))
    to_page = cv2.getPerspectiveTransform(np.float32(seen), np.float32((corners + 0.5) * (width, height)))
    grid = np.stack(np.meshgrid(*(np.arange(_STEP / 2, side, _STEP) - side / 2 for side in frame)), axis=-1)
    grid *= 1 + bulge * np.square(grid / 1200).sum(axis=-1, keepdims=True)
    sources = cv2.perspectiveTransform(grid, to_page)
    for axis in range(2):
        wave = sources @ random.uniform(-5, 5, 2) / height + random.uniform(0, 7)
        sources[..., axis] += curl * PIXELS_PER_MM * random.uniform(0.3, 1) * np.sin(wave)
    sources = cv2.resize(sources.astype(np.float32), tuple(frame))
    photo = cv2.remap(0.08 + 0.92 * page, sources, None, cv2.INTER_LINEAR, borderValue=random.uniform(0.1, 0.9))
    return np.ascontiguousarray(np.rot90(photo, random.integers(4)))


def _lit(photo: np.ndarray, random: Generator) -> np.ndarray:
    light = random.uniform(0.65, 0.9) * (1 + 0.1 * _field(photo.shape, random, 3))
    if random.random() < 0.6:
        edge = np.clip(_field(photo.shape, random, 4) * random.uniform(4, 60), 0, 1)
        light *= 1 - random.uniform(0.2, 0.55) * edge
    return photo * light


def _field(shape: tuple[int, ...], random: Generator, cells: int) -> np.ndarray:
    """Smooth random values, mostly between -2 and 2."""
    return cv2.resize(random.standard_normal((cells, cells), np.float32), shape[::-1], interpolation=cv2.INTER_CUBIC)


def _blurred(picture: np.ndarray, pixels: float) -> np.ndarray:
    return cv2.GaussianBlur(picture, (0, 0), pixels)


def _noisy(picture: np.ndarray, random: Generator, amount: float) -> np.ndarray:
    tile = np.float32(amount) * random.standard_normal((509, 503), np.float32)
    return picture + np.tile(tile, np.floor_divide(picture.shape, 500) + 1)[: picture.shape[0], : picture.shape[1]]


def _as_bytes(picture: np.ndarray) -> np.ndarray:
    return (np.clip(picture, 0, 1, dtype=np.float32) * 255).astype(np.uint8)


def _encoded(picture: np.ndarray, ending: str, quality: int = 0) -> bytes:
    options = [cv2.IMWRITE_JPEG_QUALITY, int(quality)] if quality else []
    return cv2.imencode(ending, _as_bytes(picture), options)[1].tobytes()
