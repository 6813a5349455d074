"""Words, and the runs of them that share a baseline with no wide gap."""

from collections import defaultdict
from collections.abc import Iterable
from typing import Any, NamedTuple

from manualqa.layout.drafts import ICON, Style
from manualqa.layout.frames import Frame
from manualqa.layout.geometry import union
from manualqa.schemas.regions import Box
from manualqa.text.scripts import count_words

# Fonts state unreliable heights, so every word gets the same proportions.
ASCENT_EMS = 0.88
DESCENT_EMS = 0.24
# A line is bold or coloured only if nearly all of it is.
UNIFORM_SHARE = 0.85
PROSE_WORDS = 5
MAX_BODY_POINTS = 11.0
# Type this much smaller than the page's text is lettering inside a picture.
LETTERING_RATIO = 0.62

# As PyMuPDF's raw dictionary of a page has them.
RawLine = dict[str, Any]
Span = dict[str, Any]
Character = dict[str, Any]


class Word(NamedTuple):
    box: Box
    text: str
    style: Style
    spaced: bool = True  # false where only the style changes, in the middle of a word
    # For an icon that is a drawing, its own box, which may be taller than the type.
    drawn: Box | None = None

    @property
    def baseline(self) -> float:
        return self.box[3] - DESCENT_EMS * self.style.size


class Line:
    __slots__ = ("baseline", "box", "is_prose", "order", "style", "text", "turns", "words")

    def __init__(self, words: list[Word], order: int, turns: int | None = 0) -> None:
        self.words = words
        # Its position in the content stream, which is usually the order that the author wrote in.
        self.order = order
        # Quarter turns clockwise from left-to-right, or None for a slant.
        self.turns = turns
        boxes, texts, styles, spaces, _ = zip(*words, strict=True)
        self.box = union(boxes) if len(boxes) > 1 else boxes[0]
        self.text = " ".join(texts) if all(spaces) else text_of(words)
        is_uniform = styles.count(styles[0]) == len(styles)
        typical = words[0] if is_uniform else max(words, key=_letters)
        self.style = typical.style if is_uniform else _prevailing_style(words, typical.style)
        self.baseline = typical.baseline
        self.is_prose = len(self.text) > 2 * PROSE_WORDS and (
            sum(spaces) > PROSE_WORDS or count_words(self.text) >= PROSE_WORDS
        )

    def with_words(self, words: list[Word]) -> "Line":
        return Line(words, self.order, self.turns)

    def joined(self, right: "Line", spaced: bool = True) -> "Line":
        words = [*self.words, right.words[0]._replace(spaced=spaced), *right.words[1:]]
        return Line(words, max(self, right, key=lambda line: len(line.text)).order)


def icon_boxes(lines: Iterable[Line]) -> tuple[Box, ...]:
    """Where each `[icon]` of the lines is printed. None are given if one shares its word with other text."""
    words = [word for line in lines if ICON in line.text for word in line.words if ICON in word.text]
    return tuple(word.drawn or word.box for word in words) if all(w.text == ICON for w in words) else ()


def text_of(words: list[Word]) -> str:
    return "".join([" " * word.spaced + word.text for word in words]).lstrip()


def _letters(word: Word) -> int:
    return 0 if word.text == ICON else len(word.text)


def _prevailing_style(words: list[Word], likely: Style) -> Style:
    letters: dict[Style, int] = defaultdict(int)
    # A title's afterthought, such as "(if fitted)", is often in plainer type.
    opening = (index for index, word in enumerate(words) if index and word.text[0] == "(")
    for word in words[: next(opening, None)] if words[-1].text[-1] == ")" else words:
        if word.text != ICON:
            letters[word.style] += len(word.text) if word.text.isalpha() else sum(map(str.isalpha, word.text))
    total = sum(letters.values())
    if not total:
        return likely
    style = max(letters, key=letters.__getitem__)
    if letters[style] >= UNIFORM_SHARE * total:
        return style
    plainest = min(filter(letters.__getitem__, letters), key=lambda other: (other.weight, other.colour))
    return plainest._replace(size=style.size)


def in_frame(line: Line, frame: Frame) -> Line:
    words = [word._replace(box=frame.from_view(word.box)) for word in line.words]
    return Line(words, line.order, None if line.turns is None else (line.turns - frame.turns) % 4)


def body_size(lines: list[Line]) -> float:
    """The type size that most of the page's text has, in points."""
    sizes: dict[float, float] = defaultdict(float)
    for line in lines:
        sizes[line.style.size] += len(line.text)
    # By area, lest the fine print in a screenshot outvote the text; a title's size counts only so far.
    return max(sizes, key=lambda size: sizes[size] * min(size, MAX_BODY_POINTS) ** 2, default=MAX_BODY_POINTS)
