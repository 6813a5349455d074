"""Lists, warnings and escaping, judged by what a Markdown parser makes of them."""

import random

import pytest

from manualqa.printing.escaping import escape, image, image_paths
from manualqa.schemas.answers import OMISSION
from manualqa.schemas.regions import Cell, Role
from tests.printing.press import PARSER, Press, html, html_of, region

HOSTILE = [
    *"\\`*_[]()<>#+-=!|~&$:.",
    *("**", "```", "---", "===", "1.", "23)", "<b>", "</td>", "<!--", "&amp;", "&#60;", "![a](b)", "[a]: b"),
    *("<script>", "<http://a.b>", "\\|", " ", " ", " ", "\n", "\t", "    ", "\u2028", "word", "7", "水"),
]


def steps(*texts, **options):
    return [region(Role.STEP, text, **options) for text in texts]


@pytest.mark.parametrize("form", ["{}. ", "{}) ", "({}) ", "{} ", "Step {}: ", "STEP {} "])
def test_steps_keep_the_manuals_numbers(form):
    found = html_of(*steps(form.format(4) + "Open it.", form.format(5) + "Close it."))
    assert found == '<ol start="4"><li>Open it.</li><li>Close it.</li></ol>'


def test_a_gap_in_the_numbers_is_not_counted_over():
    found = html_of(*steps("① Lid", "③ Jug", "⑦ Base", "⑧ Plug"))
    assert found == (
        '<ol><li>Lid</li></ol><ol start="3"><li>Jug</li></ol><ol start="7"><li>Base</li><li>Plug</li></ol>'
    )


@pytest.mark.parametrize(
    "text", ["a) Open it.", "Ⓑ Lid", "3-1. Open it.", "2 cups are enough.", "* If fitted."]
)
def test_an_opening_that_markdown_cannot_count_stays_as_it_is(text):
    assert html_of(*steps(text)) == f"<p>{text}</p>"


def test_bullets_and_remarks_stand_inside_their_step():
    found = html_of(
        region(Role.STEP, "1. Choose:"),
        region(Role.ITEM, "• Eco", left=70),
        region(Role.ITEM, "• Quick", left=70),
        region(Role.PARAGRAPH, "A lamp lights."),
        region(Role.STEP, "2. Start."),
        region(Role.PARAGRAPH, "Enjoy.", unit=1),
    )
    assert found == (
        "<ol><li><p>Choose:</p><ul><li>Eco</li><li>Quick</li></ul><p>A lamp lights.</p></li>"
        "<li><p>Start.</p></li></ol><p>Enjoy.</p>"
    )


def test_steps_inside_a_step_are_nested():
    found = html_of(*steps("1. Prepare:"), *steps("1. Rinse.", "2. Dry.", left=70), *steps("2. Start."))
    assert "<p>Prepare:</p><ol><li>Rinse.</li><li>Dry.</li></ol></li><li><p>Start.</p>" in found


def test_one_bullet_is_no_list_and_signs_are_no_bullets():
    assert html_of(region(Role.ITEM, "• Keep it dry.")) == "<p>Keep it dry.</p>"
    assert html_of(region(Role.ITEM, "– 15 °C at least")) == "<p>– 15 °C at least</p>"
    cells = Cell(0, "Fault", "•"), Cell(1, "Remedy", "• Dry it.")
    assert "<td>•</td><td>Dry it.</td>" in html_of(region(Role.ROW, "A row", cells=cells))
    assert "<li>✓ Glass</li>" in html_of(region(Role.ITEM, "✓ Glass"), region(Role.ITEM, "✓ Steel"))


def test_a_warning_is_set_off_with_all_its_parts_and_the_steps_go_on_after_it():
    warning = [region(Role.WARNING, text) for text in ("WARNING:", "• It is hot.", "• It is sharp.")]
    assert html_of(*steps("1. Open it."), *warning, *steps("2. Empty it.")) == (
        "<ol><li>Open it.</li></ol><blockquote><p><strong>WARNING:</strong></p>"
        "<ul><li>It is hot.</li><li>It is sharp.</li></ul></blockquote>"
        '<ol start="2"><li>Empty it.</li></ol>'
    )


def test_a_sentence_that_a_page_break_has_cut_is_whole():
    found = html_of(region(Role.STEP, "1. Turn the"), region(Role.PARAGRAPH, "knob left.", page=2))
    assert found == "<ol><li>Turn the knob left.</li></ol>"


def test_section_numbers_are_dropped_and_other_numbers_are_not():
    under = {"headings": ("4 Safety",)}
    press = Press(
        regions=[
            *(region(Role.HEADING, text) for text in ("3 Use", "4 Safety", "2.4 GHz networks")),
            region(Role.PARAGRAPH, "4.1 Never open it.", **under),
            region(Role.PARAGRAPH, "4.2 Keep it dry.", **under),
            region(Role.PARAGRAPH, "4.5 V is the most.", **under),
        ]
    )
    assert html(press.print((None, "4 Safety"), 4, (None, OMISSION), 5, 2)) == (
        "<p><strong>Safety</strong></p><p>Keep it dry.</p><p>[…]</p><p>4.5 V is the most.</p>"
        "<p><strong>2.4 GHz networks</strong></p>"
    )


def shown(markdown):
    """The text that a reader sees, and the kinds of token that it is set in."""
    tokens = PARSER.parse(markdown)
    children = [child for token in tokens for child in token.children or ()]
    text = " ".join("".join(child.content for child in token.children or ()) for token in tokens)
    return text.split(), {
        token.type.removesuffix("_open").removesuffix("_close") for token in tokens + children
    }


def test_any_text_stays_text():
    rng, plain = random.Random(0), {"paragraph", "inline", "text"}
    for _ in range(1500):
        text = "".join(rng.choices(HOSTILE, k=rng.randint(1, 6)))
        if not (words := text.split()):
            continue
        cells = Cell(0, text, text), Cell(1, "B", "b")
        for made, before, after, kinds in (
            (region(Role.CAPTION, text), [], [], set()),
            (region(Role.STEP, f"3. {text}"), [], [], {"ordered_list", "list_item"}),
            (region(Role.WARNING, f"Danger! A {text}"), ["Danger!", "A"], [], {"blockquote", "strong"}),
            (region(Role.HEADING, text), [], [], {"strong"}),
            (
                region(Role.ROW, text, cells=cells),
                [*words, "B"],
                ["b"],
                {*["table", "thead", "tbody", "tr", "th", "td"]},
            ),
        ):
            found, used = shown(Press(regions=[made]).print(0)["markdown"])
            assert found == before + words + after and used <= plain | kinds, (made.role, text)
        markdown = escape(" ".join(words)) + image(text, "my pictures/a(1).png")
        assert image_paths(markdown) == ["my pictures/a(1).png"]
        assert [token.type for token in PARSER.parseInline(markdown)[0].children] == ["text", "image"]


@pytest.mark.parametrize("source", ["rewrite", "decoder"])
def test_a_models_text_is_escaped_and_leaves_the_evidence_alone(source):
    press = Press(regions=steps("1. Open it."))
    written = press.print(
        0, text="<img src=x> [Go](http://a.b):\n\n1. Open *it*.\n2. Wait.", text_source=source
    )
    assert (
        html(written)
        == "<p>&lt;img src=x&gt; [Go](http://a.b):</p><ol><li>Open *it*.</li><li>Wait.</li></ol>"
    )
    assert written["evidence"] == press.print(0)["evidence"]


def test_nothing_is_printed_without_an_answer():
    printed = Press(regions=[]).print(text=None)
    assert (printed["markdown"], printed["evidence"]) == (None, None)
