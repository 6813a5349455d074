"""What the codes of the common symbol fonts stand for."""

import re
from functools import cache

import pymupdf
from pymupdf import mupdf

PICTURE_FONT = re.compile(r"dings|dingbat|icons?\b|sorts|picto|awesome|bullet", re.IGNORECASE)
# Text faces, and those that imitate a display. Their odder letters are still letters.
TEXT_FONT = re.compile(
    r"arial|helv|times|cour|calibri|cambria|myriad|minion|verdana|tahoma|frutiger|univers|futura|segoe|noto|"
    r"roboto|sans|serif|gothic|mincho|song|sim|hei|nimbus|liberation|^cm|segment|\dseg|dseg|lcd|digital",
    re.IGNORECASE,
)
# Word processors move a symbol font's own codes here.
PRIVATE_CODES = range(0xF020, 0xF100)


def _codes(*runs: tuple[int, str]) -> dict[int, str]:
    """Each run is a first code, and the characters from there on."""
    return {
        first + step: character for first, characters in runs for step, character in enumerate(characters)
    }


_SYMBOL = _codes(
    (0x20, " !∀#∃%&∋()*+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_"),
    (0x61, "αβχδεφγηιϕκλµνοπθρστυϖωξψζ{|}~"),
    (0xA2, "′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…"),
    (0xC6, "∅"),
    (0xD2, "®©™∏√·¬∧∨⇔⇐⇑⇒⇓◊〈®©™∑"),
)
_WINGDINGS = _codes(
    (0x6C, "●○■□□❑❑◆◆◆❖◆"),
    (0x81, "①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿·•▪○"),
    (0xA7, "▪□"),
    (0xAB, "★"),
    (0xD8, "➢"),
    (0xDF, "←→↑↓"),
    (0xE7, "←→↑↓"),
    (0xEF, "⇦⇨⇧⇩"),
    (0xFB, "✗✓☒✓"),
)
_WINGDINGS_2 = _codes((0x4F, "✗✓☒✓☒☒"), (0x6A, "①②③④⑤⑥⑦⑧⑨⑩⓿❶❷❸❹❺❻❼❽❾❿"), (0x97, "●●○"), (0xA3, "□"))
_WEBDINGS = _codes((0x33, "◄►▲▼"), (0x61, "✓"), (0x6E, "●"), (0x72, "✗"))
_DINGBATS = _codes(
    (0x33, "✓✓✗✗✗✗"),
    (0x48, "★"),
    (0x6C, "●○■□□❑❑▲▼◆❖"),
    (0xAC, "①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿①②③④⑤⑥⑦⑧⑨⑩❶❷❸❹❺❻❼❽❾❿➔→↔↕"),
    (0xE2, "➢➢➤"),
)
_TABLES = (
    (re.compile(r"wingdings\W?2", re.IGNORECASE), _WINGDINGS_2),
    (re.compile(r"wingdings(?!\W?3)", re.IGNORECASE), _WINGDINGS),
    (re.compile(r"webdings", re.IGNORECASE), _WEBDINGS),
    (re.compile(r"zapf\W?dingbats|monotype\W?sorts|^dingbats", re.IGNORECASE), _DINGBATS),
    (re.compile(r"^(?:standard\W?)?symbol(?:\W|mt|s?\W?ps|std|$)", re.IGNORECASE), _SYMBOL),
)


def is_symbol_font(font_name: str) -> bool:
    return bool(_table(font_name))


def character_by_code(font_name: str, code: int) -> str | None:
    return _table(font_name).get(code - 0xF000 if code in PRIVATE_CODES else code)


def character_by_name(font_name: str, glyph_name: str) -> str | None:
    """Only Symbol and Zapf Dingbats name their glyphs truly. The others name them after the keys."""
    table = _table(font_name)
    if table is _DINGBATS:
        code = _dingbat_names().get(glyph_name, 0)
    else:
        code = mupdf.fz_unicode_from_glyph_name_strict(glyph_name) if table is _SYMBOL else 0
    return chr(code) if 0x7F < code < 0xE000 else None


def _table(font_name: str) -> dict[int, str]:
    return next((table for pattern, table in _TABLES if pattern.search(font_name)), {})


@cache
def _dingbat_names() -> dict[str, int]:
    font = pymupdf.Font("zadb")
    return {
        mupdf.fz_get_glyph_name2(font.this, font.has_glyph(code)): code for code in font.valid_codepoints()
    }
