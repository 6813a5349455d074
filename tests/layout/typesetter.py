"""Sets type glyph by glyph, and makes fonts that misstate their glyphs."""

from typing import NamedTuple

import pymupdf

from tests.layout.sheets import Sheet

PAGE_HEIGHT = 700


class Run(NamedTuple):
    text: str
    size: float = 10
    rise: float = 0
    font: str = "helv"


def raised(text):
    return Run(text, 6.5, 3.6)


def lowered(text):
    return Run(text, 6.5, -1.6)


def set_line(sheet: Sheet, x, y, *runs, late=False):
    """Each run is a text object of its own. Returns where each starts, and where the last ends.

    With `late`, the shifted runs are written after all the others.
    """
    runs = [Run(run) if isinstance(run, str) else run for run in runs]
    starts = [x]
    for run in runs:
        starts.append(starts[-1] + pymupdf.Font(run.font).text_length(run.text, run.size))
    for start, run in sorted(zip(starts, runs, strict=False), key=lambda pair: late and pair[1].rise != 0):
        page = sheet.page
        writer = pymupdf.TextWriter(page.rect)
        writer.append((start, y - run.rise), run.text, pymupdf.Font(run.font), run.size)
        writer.write_text(page)
    return starts


def show(sheet: Sheet, x, y, operators):
    """One text object, in which /helv is Helvetica at 10 points."""
    sheet.page.insert_font("helv")
    sheet.raw(f"q BT /helv 10 Tf {x} {PAGE_HEIGHT - y} Td {operators} ET Q")


def remap(document, font, claims):
    """Makes a built-in font that `set_line` embedded claim these characters. None removes its map."""
    face = pymupdf.Font(font)
    name = pymupdf.Base14_fontdict[font]
    (xref,) = {entry[0] for entry in document[0].get_fonts() if entry[2:4] == ("Type0", name)}
    by_code = {face.has_glyph(ord(shown)): claim for shown, claim in (claims or {}).items()}
    document.xref_set_key(xref, "ToUnicode", "null" if claims is None else character_map(document, by_code))
    return xref


def rename(document, xref, name):
    descendant = int(document.xref_get_key(xref, "DescendantFonts")[1].strip("[]").split()[0])
    for number in (xref, descendant):
        document.xref_set_key(number, "BaseFont", f"/{name}")
    document.xref_set_key(descendant, "FontDescriptor/FontName", f"/{name}")


def character_map(document, claims, digits=4):
    pairs = [f"<{code:0{digits}x}> <{ord(claim):04x}>" for code, claim in claims.items()]
    return _stream(
        document,
        "/CIDInit /ProcSet findresource begin 12 dict begin begincmap /CMapName /Claims def "
        f"1 begincodespacerange <{'0' * digits}> <{'f' * digits}> endcodespacerange "
        f"{len(pairs)} beginbfchar {' '.join(pairs)} endbfchar endcmap end end",
    )


def _stream(document, content):
    xref = document.get_new_xref()
    document.update_object(xref, "<<>>")
    document.update_stream(xref, content.encode())
    return f"{xref} 0 R"


def add_font(sheet: Sheet, name, dictionary):
    page = sheet.page
    page.insert_font("helv")
    document = page.parent
    xref = document.get_new_xref()
    document.update_object(xref, dictionary)
    resources = int(document.xref_get_key(page.xref, "Resources")[1].split()[0])
    document.xref_set_key(resources, f"Font/{name}", f"{xref} 0 R")


def add_type3_font(sheet: Sheet, name, paths):
    """Its glyphs are these paths on a square of 1000, and they claim to be a, b, c and so on."""
    letters = "abcdefgh"[: len(paths)]
    procedures = " ".join(
        f"/{letter} {_stream(sheet.page.parent, f'900 0 0 -100 900 800 d1 {path}')}"
        for letter, path in zip(letters, paths, strict=True)
    )
    add_font(
        sheet,
        name,
        "<</Type/Font/Subtype/Type3/FontBBox[0 -100 900 800]/FontMatrix[.001 0 0 .001 0 0]"
        f"/CharProcs<<{procedures}>>/Encoding<</Differences[97/{'/'.join(letters)}]>>"
        f"/FirstChar 97/LastChar {96 + len(paths)}/Widths[{' 900' * len(paths)}]>>",
    )
