"""Ticks, crosses and other signs, whether drawn or set in a font; and fonts that misstate their glyphs."""

import string

import pymupdf
import pytest

from manualqa.layout.page import read_page
from manualqa.schemas.regions import Role
from tests.layout.sheets import BLACK, RED, SENTENCE, WHITE, regions_of, texts
from tests.layout.typesetter import Run, add_font, add_type3_font, remap, rename, set_line, show

TICK_OUTLINE = [(0, -4), (1.2, -5), (3, -2.4), (9, -9), (10, -8), (3, 0)]


def stroked(sheet, x, y, yes, colour=BLACK, scale=1.0, width=1.2):
    strokes = [[(0, -4), (3, 0), (9, -8)]] if yes else [[(0, 0), (8, -8)], [(0, -8), (8, 0)]]
    for points in strokes:
        moved = [(x + 4 + (dx - 4) * scale, y - 4 + (dy + 4) * scale) for dx, dy in points]
        sheet.page.draw_polyline(moved, color=colour, width=width, closePath=False)


def filled(sheet, x, y, yes):
    arms = [[(0, -1), (1, 0), (8, -7), (7, -8)], [(0, -7), (1, -8), (8, -1), (7, 0)]]
    for points in [TICK_OUTLINE] if yes else arms:
        sheet.page.draw_polyline([(x + dx, y + dy) for dx, dy in points], color=None, fill=RED)


def on_a_disc(sheet, x, y, yes):
    sheet.page.draw_circle((x + 4, y - 4), 6.5, color=None, fill=RED)
    stroked(sheet, x, y, yes, WHITE, 0.65)


def as_an_image(sheet, x, y, yes):
    with pymupdf.open() as source:
        page = source.new_page(width=12, height=12)
        set_glyph = pymupdf.TextWriter(page.rect)
        set_glyph.append((1, 10), "✔" if yes else "✘", pymupdf.Font("zadb"), 11)
        set_glyph.write_text(page)
        sheet.page.insert_image((x, y - 9, x + 11, y + 2), pixmap=page.get_pixmap(dpi=300))


def in_type3(sheet, x, y, yes):
    paths = ["90 w 50 350 m 300 50 l 800 700 l S", "90 w 50 0 m 750 700 l 50 700 m 750 0 l S"]
    add_type3_font(sheet, "T3", paths)
    show(sheet, x, y, f"/T3 10 Tf ({'a' if yes else 'b'}) Tj")


def in_named_font(name, tick, cross):
    """The font is not embedded, and has no character map."""

    def draw(sheet, x, y, yes):
        add_font(
            sheet,
            "S",
            f"<</Type/Font/Subtype/Type1/BaseFont/{name}/FirstChar 0/LastChar 255/Widths[{' 800' * 256}]>>",
        )
        show(sheet, x, y, f"/S 10 Tf <{tick if yes else cross}> Tj")

    return pytest.param(draw, id=f"{name}-{tick}")


def embedded(tick, cross, font="zadb"):
    def draw(sheet, x, y, yes):
        set_line(sheet, x, y, Run(tick if yes else cross, font=font))

    return draw


WAYS = [
    stroked,
    pytest.param(lambda *place: stroked(*place, width=0.5), id="thin"),
    pytest.param(lambda *place: stroked(*place, width=2), id="thick"),
    pytest.param(lambda *place: stroked(*place, scale=0.6, width=0.8), id="small"),
    filled,
    on_a_disc,
    as_an_image,
    in_type3,
    in_named_font("ZapfDingbats", "33", "37"),
    in_named_font("ZapfDingbats", "34", "38"),
    in_named_font("Wingdings", "fc", "fb"),
    in_named_font("Wingdings2", "50", "4f"),
    embedded("✔", "✖"),
]
ROWS = [
    "Part: Jug | Washable: ✓ | Heatproof: ✗",
    "Part: Blade | Washable: ✗ | Heatproof: ✓",
    "Part: Lid | Washable: ✓ | Heatproof: ✓",
]


def sign_table(sheet, draw, rules="grid"):
    rows = [("Part", "Washable", "Heatproof"), ("Jug", "", ""), ("Blade", "", ""), ("Lid", "", "")]
    sheet.table(100, (50, 150, 250, 350), rows, rules)
    for y, answers in ((137, (True, False)), (159, (False, True)), (181, (True, True))):
        for x, yes in zip((170, 270), answers, strict=True):
            draw(sheet, x, y, yes)


@pytest.mark.parametrize("rules", ["grid", "rows", "none"])
@pytest.mark.parametrize("draw", WAYS)
def test_ticks_and_crosses_in_a_table(document, sheet, draw, rules):
    sign_table(sheet, draw, rules)
    assert texts(regions_of(document), Role.ROW) == ROWS


@pytest.mark.parametrize("draw", [way for way in WAYS if way is not as_an_image])
def test_ticks_and_crosses_in_a_list_and_a_sentence(document, sheet, draw):
    for y, yes, words in ((100, True, "Use soft cloths."), (118, False, "Use steel wool.")):
        draw(sheet, 50, y, yes)
        sheet.text(67, y, words)
    x = set_line(sheet, 50, 200, "The display shows")[-1]
    draw(sheet, x + 4, 200, True)
    sheet.text(x + 18, 200, "when it is ready.")
    assert texts(regions_of(document)) == [
        "✓ Use soft cloths.",
        "✗ Use steel wool.",
        "The display shows ✓ when it is ready.",
    ]


@pytest.mark.parametrize("pair", ["✓✗", "✔✘", "✓✕", "✔✖"])
@pytest.mark.parametrize("claims", [None, "34", "üû", "\uf0fc\uf0fb", "\ue001\ue002", "••"])
def test_ticks_in_an_unknown_font_are_read_by_their_shape(document, sheet, pair, claims):
    sign_table(sheet, embedded(*pair))
    xref = remap(document, "zadb", claims and dict(zip(pair, claims, strict=True)))
    rename(document, xref, "Maker")
    assert texts(regions_of(document), Role.ROW) == ROWS


@pytest.mark.parametrize("rules", ["grid", "none"])
def test_drawn_dots_and_rings_in_a_table(document, sheet, rules):
    def dot(sheet, x, y, yes):
        sheet.page.draw_circle((x, y - 3), 3, width=0.6, fill=BLACK if yes else None)

    sign_table(sheet, dot, rules)
    assert texts(regions_of(document), Role.ROW) == [r.replace("✓", "●").replace("✗", "○") for r in ROWS]


def test_other_drawings_stay_icons(document, sheet):
    sheet.text(50, 100, "Press")
    sheet.drawing((80, 91, 90, 101))
    sheet.text(94, 100, "and then")
    sheet.page.draw_polyline([(138, 93), (142, 100), (146, 93)], closePath=False)
    sheet.text(150, 100, "to go down.")
    assert texts(regions_of(document)) == ["Press [icon] and then [icon] to go down."]


def test_a_drawn_minus_and_degree(document, sheet):
    x = set_line(sheet, 50, 100, "Store it above ")[-1]
    sheet.line(x + 0.5, 97, x + 5.5, 97)
    x = set_line(sheet, x + 6.2, 100, "15")[-1]
    sheet.page.draw_circle((x + 2, 94.2), 1.3, width=0.5)
    sheet.text(x + 4, 100, "C in winter.")
    assert texts(regions_of(document)) == ["Store it above −15°C in winter."]


@pytest.mark.parametrize("claim", [None, "\ue000", "2", "m", " "])
@pytest.mark.parametrize(("sign", "font"), [*((sign, "tiro") for sign in "−±°≤≥µ×½"), ("Ω", "symb")])
def test_a_misstated_sign_is_read_by_its_shape(document, sheet, sign, font, claim):
    set_line(sheet, 50, 100, "The limit is ", Run(sign, font=font), "15 units.")
    rename(document, remap(document, font, claim and {sign: claim}), "Maker")
    assert texts(regions_of(document)) == [f"The limit is {sign}15 units."]


def test_the_symbol_font_without_a_map(document, sheet):
    add_font(sheet, "S", "<</Type/Font/Subtype/Type1/BaseFont/Symbol>>")
    show(
        sheet,
        50,
        100,
        "(It draws 5 ) Tj /S 10 Tf <b1> Tj /helv 10 Tf ( 1 ) Tj /S 10 Tf (m) Tj /helv 10 Tf (A.) Tj",
    )
    assert texts(regions_of(document)) == ["It draws 5 ± 1 µA."]


@pytest.mark.parametrize("numbers", ["①②③④⑤⑥⑦⑧⑨⑩", "❶❷❸❹❺❻❼❽❾❿", "➀➁➂➃➄➅➆➇➈➉", "➊➋➌➍➎➏➐➑➒➓"])
def test_ringed_numbers_that_claim_to_be_letters(document, sheet, numbers):
    for index, number in enumerate(numbers):
        set_line(sheet, 50, 100 + 20 * index, Run(number, font="zadb"), " Part")
    rename(document, remap(document, "zadb", dict(zip(numbers, "abcdefghij", strict=True))), "Maker")
    assert texts(regions_of(document)) == [f"{number} Part" for number in "①②③④⑤⑥⑦⑧⑨⑩"]


@pytest.mark.parametrize("claim", "h8EO")
@pytest.mark.parametrize("picture", "☎✈✂❄")
def test_a_picture_is_never_quoted_as_its_letter(document, sheet, picture, claim):
    set_line(sheet, 50, 100, "Hold ", Run(picture, font="zadb"), " to start.")
    rename(document, remap(document, "zadb", {picture: claim}), "Maker")
    assert texts(regions_of(document)) == ["Hold [icon] to start."]


@pytest.mark.parametrize("face", ["helv", "heit", "hebi", "tiro", "tiit", "tibi", "cour", "coit", "cjk"])
def test_a_true_font_is_believed(document, sheet, face):
    lines = [string.ascii_lowercase, string.ascii_uppercase, "0123456789 (x+o)=[%&?!] äéñøß"]
    for index, line in enumerate(lines):
        set_line(sheet, 50, 100 + 50 * index, Run(line, font=face))
    assert texts(regions_of(document)) == lines
    assert not read_page(document, 1).used_ocr


DESCALING = "Descale the boiler every 90 days with 125 ml of citric acid."


@pytest.mark.parametrize(
    "claim_of",
    [
        pytest.param(lambda c: c if c == " " else chr(ord(c) + 3), id="shifted"),
        pytest.param(lambda c: chr(ord(c) - 29), id="glyph_numbers"),
        pytest.param(lambda c: chr(ord(c) + 0x4E00), id="han"),
        pytest.param(lambda c: chr(ord(c) + 0xF000), id="private"),
        pytest.param(lambda c: str((int(c) + 3) % 10) if c.isdigit() else c, id="only_digits"),
    ],
)
def test_a_wrong_character_map_is_mended(document, sheet, claim_of):
    set_line(sheet, 50, 100, Run(DESCALING, font="tiro"))
    set_line(sheet, 50, 200, SENTENCE)
    remap(document, "tiro", {c: claim_of(c) for c in DESCALING})
    assert texts(regions_of(document)) == [DESCALING, SENTENCE]
