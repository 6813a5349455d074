"""A font with a wrong character map is read by its codes where they are in order, and else by OCR."""

import random
import string

import pytest

from manualqa.layout.page import read_page
from tests.layout.sheets import regions_of, texts
from tests.layout.typesetter import Run, add_font, character_map, remap, set_line, show

SENTENCE = "Fill model Il1-O0 with 125 ml (no more), then wait 90 s."
GLYPH_NAMES = {" ": "space", ".": "period"} | {letter: letter for letter in string.ascii_letters}


def private(text):
    return {character: chr(0xE000 + ord(character)) for character in text if character != " "}


def set_in_codes(sheet, text, codes, encoding):
    """A simple font that claims a private character for each code."""
    claims = character_map(sheet.page.parent, {code: chr(0xE000 + code) for code in codes.values()}, digits=2)
    add_font(
        sheet,
        "W",
        f"<</Type/Font/Subtype/Type1/BaseFont/Times-Roman/Encoding {encoding}/ToUnicode {claims}>>",
    )
    show(sheet, 50, 100, f"/W 10 Tf <{bytes(map(codes.get, text)).hex()}> Tj")


@pytest.mark.parametrize("face", ["tiro", "helv", "hebo", "cour"])
def test_glyph_numbers_in_order_need_no_ocr(document, sheet, face):
    set_line(sheet, 50, 100, Run(SENTENCE, font=face))
    remap(document, face, private(SENTENCE))
    assert texts(regions_of(document)) == [SENTENCE]
    assert not read_page(document, 1).used_ocr


def test_windows_codes_give_dashes_and_degrees(document, sheet):
    text = "Descaling—keep the boiler under 60°C for 2½ hours."
    set_in_codes(sheet, text, {c: c.encode("cp1252")[0] for c in text}, "/WinAnsiEncoding")
    assert texts(regions_of(document)) == [text]
    assert not read_page(document, 1).used_ocr


def test_ocr_fills_in_only_what_the_codes_leave_open(document, sheet):
    text = "Fett für Typ Il1 à 5 × 3 cm bitte nach jedem Gebrauch prüfen."
    set_line(sheet, 50, 100, Run(text, font="tiro"))
    remap(document, "tiro", private(text))
    assert texts(regions_of(document)) == [text]


@pytest.mark.parametrize("seed", range(6))
def test_codes_that_are_partly_out_of_order_are_not_believed(document, sheet, seed):
    text = "Descale the boiler every month with citric acid."
    codes = {character: ord(character) for character in text}
    moved = random.Random(seed).sample(sorted(set(filter(str.islower, text))), 2 + 3 * seed)
    codes |= dict(zip(moved, map(ord, moved[1:] + moved[:1]), strict=True))
    names = " ".join(f"{code}/{GLYPH_NAMES[character]}" for character, code in codes.items())
    set_in_codes(sheet, text, codes, f"<</Differences[{names}]>>")
    assert texts(regions_of(document)) == [text]
    assert read_page(document, 1).used_ocr
