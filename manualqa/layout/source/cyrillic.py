"""Lines in Cyrillic, which RapidOCR's model has no letters for.

They are read by the Tesseract inside MuPDF, if the system has Tesseract's data for such a language.
"""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image

from manualqa.layout.geometry import centre_y

LANGUAGES = ("rus", "ukr", "bul", "srp")
# For model names and units among the Cyrillic words.
LATIN_LANGUAGE = "eng"
# Latin letters that a model without Cyrillic sees in Cyrillic words.
LOOKALIKES = frozenset("ABCEHKMOPTXYacekmoptxy")
LINE_PIXELS = 48
MARGIN_PIXELS = 24
DOTS_PER_INCH = 300
LINES_PER_SHEET = 100
MIN_WELL_FORMED_SHARE = 0.8

_CYRILLIC = re.compile("[\u0400-\u04ff]")
_PUNCTUATION = "\"'«»„“”()[].,;:!?"


def read_cyrillic(pictures: list[NDArray[np.uint8]]) -> list[str]:
    """The text of each picture of a line. All are empty without Tesseract's data."""
    if not (data := language_data()):
        return [""] * len(pictures)
    texts: list[str] = []
    for start in range(0, len(pictures), LINES_PER_SHEET):
        texts += _read_sheet(pictures[start : start + LINES_PER_SHEET], *data)
    return texts


@cache
def language_data() -> tuple[str, str] | None:
    """Tesseract's data folder, and the languages to use from it."""
    try:
        folder = pymupdf.get_tessdata()
    except RuntimeError:
        return None
    found = [name for name in (*LANGUAGES, LATIN_LANGUAGE) if Path(folder, f"{name}.traineddata").exists()]
    return (folder, "+".join(found)) if set(found) & set(LANGUAGES) else None


def _read_sheet(pictures: list[NDArray[np.uint8]], folder: str, languages: str) -> list[str]:
    """Each call loads Tesseract's model, so the lines are stacked into one picture."""
    pitch = LINE_PIXELS + MARGIN_PIXELS
    lines = [_dark_on_white(picture) for picture in pictures]
    size = max(line.width for line in lines) + 2 * MARGIN_PIXELS, len(lines) * pitch + MARGIN_PIXELS
    sheet = Image.new("RGB", size, "white")
    for index, line in enumerate(lines):
        sheet.paste(line, (MARGIN_PIXELS, MARGIN_PIXELS + index * pitch))
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, *size, sheet.tobytes(), False)
    pixmap.set_dpi(DOTS_PER_INCH, DOTS_PER_INCH)
    with pymupdf.open("pdf", pixmap.pdfocr_tobytes(language=languages, tessdata=folder)) as result:
        words, scale = result[0].get_text("words"), size[1] / result[0].rect.height
    rows: list[list[str]] = [[] for _ in lines]
    for word in sorted(words):
        row = int((centre_y(word[:4]) * scale - MARGIN_PIXELS / 2) // pitch)
        rows[min(max(row, 0), len(rows) - 1)].append(word[4])
    return [" ".join(row) for row in rows]


def _dark_on_white(picture: NDArray[np.uint8]) -> Image.Image:
    contrast = np.abs(picture - np.median(picture))
    image = Image.fromarray((255 - 255 * contrast / max(contrast.max(), 1)).astype(np.uint8))
    return image.resize((max(1, image.width * LINE_PIXELS // image.height), LINE_PIXELS))


def is_cyrillic(text: str) -> bool:
    """Other scripts and upside-down text come out as Cyrillic too, but in a jumble of cases and signs."""
    words = [word.strip(_PUNCTUATION).replace("-", "") for word in text.split() if _CYRILLIC.search(word)]
    long_words = [word for word in words if len(word) > 3]
    well_formed = sum(
        word.isalpha() and (word.islower() or word.isupper() or word.istitle()) for word in long_words
    )
    return bool(long_words) and well_formed >= MIN_WELL_FORMED_SHARE * len(long_words)
