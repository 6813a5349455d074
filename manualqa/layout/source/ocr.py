"""Text recognition with RapidOCR, whose models come inside its wheel."""

import math
from functools import cache
from statistics import fmean, median
from typing import Any, NamedTuple

import numpy as np
import pymupdf
from numpy.typing import NDArray

from manualqa.layout.drafts import BOLD_WEIGHT, REGULAR_WEIGHT, UNKNOWN_FONT, Style
from manualqa.layout.frames import Frame
from manualqa.layout.geometry import height, shifted, width
from manualqa.layout.source.cyrillic import LOOKALIKES, is_cyrillic, read_cyrillic
from manualqa.layout.source.lines import ASCENT_EMS, DESCENT_EMS, Line, Word
from manualqa.layout.source.scans import render_grey
from manualqa.layout.source.scraps import without_lone_characters
from manualqa.layout.source.visibility import MIN_INK_CONTRAST
from manualqa.schemas.regions import Box
from manualqa.text.scripts import UNSPACED

# Detection costs by the pixel, so the page is drawn just large enough for its smaller type.
GLYPH_PIXELS = 8.5
PIXELS_PER_POINT = (0.5, 3.0)
MAX_SIDE_PIXELS = 6000
# Bounds the detector's memory. The lines that it finds are still read at full size.
DETECTION_SIDE_PIXELS = 1600
# After a larger picture, the detector is not left holding its memory.
MAX_KEPT_DETECTION_PIXELS = 500_000
MIN_SCORE = 0.6
# Upside-down text is still read as something, but with a lower mean score than this.
UPRIGHT_SCORE = 0.85
# The detector's boxes are padded, and their heights vary with the letters inside.
EMS_PER_BOX_HEIGHT = 0.8
SAME_SIZE_RATIO = 1.35
BOLD_STEM_RATIO = 1.35
MAX_BOX_PER_INK_HEIGHT = 1.9
MAX_RULE_CROSSINGS = 2
# A line has about two letters for each time that its height fits into its length.
MIN_FILL = 0.9
MIN_JUDGED_ASPECT = 2.5
OTHER_SCRIPT_SHARE = 0.15
FULLER_RATIO = 1.25
# Tesseract's scores do not reach us.
CYRILLIC_SCORE = 0.95


class _Reading(NamedTuple):
    corners: list[list[float]]  # clockwise from the top left, in pixels
    text: str
    score: float

    @property
    def length(self) -> float:
        return math.dist(self.corners[0], self.corners[1])

    @property
    def thickness(self) -> float:
        return math.dist(self.corners[1], self.corners[2])

    @property
    def has_gaps(self) -> bool:
        """Too few characters for its length. The model skips letters that it lacks, and keeps its score."""
        room = self.length / max(self.thickness, 1)
        wide = len(UNSPACED.findall(self.text))
        return room >= MIN_JUDGED_ASPECT and len(self.text.replace(" ", "")) + wide < MIN_FILL * room


def recognise(
    display_list: pymupdf.DisplayList,
    glyph_points: float,
    clip: Box | None = None,
    min_score: float = MIN_SCORE,
) -> list[Line]:
    wanted = min(max(GLYPH_PIXELS / glyph_points, PIXELS_PER_POINT[0]), PIXELS_PER_POINT[1])
    shown: Box = clip or tuple(display_list.rect)
    pixels, scale = render_grey(display_list, wanted, shown)
    attempts = {0: _read(pixels)}
    for turns in _other_turns(attempts[0]):
        attempts[turns] = _read(np.rot90(pixels, turns))
    turns = max(attempts, key=lambda key: sum(len(r.text) * r.score**4 for r in _level(attempts[key])))
    readings = [reading for reading in attempts[turns] if reading.score >= min_score]
    texts = without_lone_characters([reading.text for reading in readings])
    readings = [reading._replace(text=text) for reading, text in zip(readings, texts, strict=True) if text]
    if not readings:
        return []
    frame = Frame((width(shown), height(shown)), turns)
    readings = _tightened(np.rot90(pixels, turns), readings)
    usual = median(min(reading.thickness, reading.length) for reading in readings)
    stems = [_stem_pixels(np.rot90(pixels, turns), reading) for reading in readings]
    bold_stem = BOLD_STEM_RATIO * median(stems)
    lines = []
    for order, (reading, stem) in enumerate(zip(readings, stems, strict=True)):
        words = _words(reading, usual, stem > bold_stem, scale, frame)
        lines.append(Line([word._replace(box=shifted(word.box, *shown[:2])) for word in words], order, turns))
    return lines


def _tightened(pixels: NDArray[np.uint8], readings: list[_Reading]) -> list[_Reading]:
    """The detector pads the boxes of a small picture so much that they would cross a table's rules."""
    usual = median(reading.thickness for reading in readings)
    inked = median(_ink_height(_patch(pixels, reading)) for reading in readings)
    padding = (usual - MAX_BOX_PER_INK_HEIGHT * inked) / 2
    if padding <= 0:
        return readings
    inwards = np.array([(1, 1), (-1, 1), (-1, -1), (1, -1)])
    return [
        r._replace(corners=(r.corners + inwards * min(padding, r.thickness / 4, r.length / 4)).tolist())
        for r in readings
    ]


def recognise_line(pixels: NDArray[np.uint8]) -> tuple[str, float]:
    """The text of a colour picture of one line, and its score."""
    result = _engine().recognize_txt([np.ascontiguousarray(pixels)])
    return result.txts[0], result.scores[0]


def _ink_height(patch: NDArray[np.uint8]) -> int:
    """The rows of pixels that cross several strokes, as those of a rule or a blank margin do not."""
    ink = np.abs(patch - np.median(patch)) > MIN_INK_CONTRAST
    return int((np.diff(ink).sum(axis=1) > MAX_RULE_CROSSINGS).sum())


def _patch(pixels: NDArray[np.uint8], reading: _Reading) -> NDArray[np.uint8]:
    xs, ys = zip(*reading.corners, strict=True)
    return pixels[max(0, int(min(ys))) : int(max(ys)) + 1, max(0, int(min(xs))) : int(max(xs)) + 1]


def _stem_pixels(pixels: NDArray[np.uint8], reading: _Reading) -> float:
    """The mean width of the strokes that a row of pixels crosses: its ink over its number of crossings."""
    patch = _patch(pixels, reading)
    ink = np.abs(patch - np.median(patch))
    ink[ink < MIN_INK_CONTRAST] = 0
    return float(2 * ink.sum() / (np.abs(np.diff(ink)).sum() + 1))


def _level(readings: list[_Reading]) -> list[_Reading]:
    return [reading for reading in readings if reading.length >= reading.thickness]


def _other_turns(readings: list[_Reading]) -> tuple[int, ...]:
    """Where else to look, if the sheet seems to have been scanned sideways or upside down."""
    if 2 * len(_level(readings)) < len(readings):
        return 1, 3
    lengths = [reading.length for reading in readings]
    return (2,) if readings and fmean([r.score for r in readings], lengths) < UPRIGHT_SCORE else ()


def _read(pixels: NDArray[np.uint8]) -> list[_Reading]:
    # In two steps, since the engine's single call drops the lines in which it knows no letter.
    colours = np.dstack([pixels] * 3)
    boxes = getattr(_engine()(colours, use_rec=False), "boxes", None)
    if pixels.size > MAX_KEPT_DETECTION_PIXELS:
        _engine().text_det = None  # the engine loads it again when it is needed
    if boxes is None or not len(boxes):
        return []
    result = _engine().recognize_txt(_engine().crop_text_regions(colours, boxes.astype(np.float32)))
    found = zip(boxes.tolist(), result.txts, result.scores, strict=True)
    readings = [_Reading(corners, _tidy(text), score) for corners, text, score in found]
    return _with_other_script(pixels, readings)


def _tidy(text: str) -> str:
    """The model often writes degrees with the one-character sign of Chinese type, or with both signs."""
    return " ".join(text.replace("°℃", "℃").replace("℃", "°C").split())


def _with_other_script(pixels: NDArray[np.uint8], readings: list[_Reading]) -> list[_Reading]:
    """Lines in a script that the model lacks are read as Cyrillic, or else lose their score."""
    level = _level(readings)
    unread = sum(reading.length for reading in level if reading.has_gaps)
    if not unread or unread < OTHER_SCRIPT_SHARE * sum(reading.length for reading in level):
        return [reading for reading in readings if reading.text]
    texts = read_cyrillic([_patch(pixels, reading) for reading in level])
    pairs = list(zip(level, texts, strict=True))
    better = {}
    if is_cyrillic(" ".join(text for reading, text in pairs if reading.has_gaps)):
        better = {
            id(reading): reading._replace(text=text, score=CYRILLIC_SCORE)
            for reading, text in pairs
            if _is_fuller(text, reading.text)
        }
    return [
        better.get(id(reading)) or (reading._replace(score=0.0) if reading.has_gaps else reading)
        for reading in readings
    ]


def _is_fuller(cyrillic: str, first: str) -> bool:
    """A line that the model read in full, such as a number or a name, is right as it is."""
    new, old = (sum(map(str.isalnum, text)) for text in (cyrillic, first))
    letters = set(filter(str.isalpha, first))
    if letters and letters <= LOOKALIKES:
        return new >= old
    return new > FULLER_RATIO * (old + len(UNSPACED.findall(first)))


def _words(reading: _Reading, usual_thickness: float, bold: bool, scale: float, frame: Frame) -> list[Word]:
    """The engine gives only a line's box, so its words share that by their lengths."""
    thickness = min(reading.thickness, reading.length)
    if 1 / SAME_SIZE_RATIO < thickness / usual_thickness < SAME_SIZE_RATIO:
        thickness = usual_thickness
    size = round(EMS_PER_BOX_HEIGHT * thickness / scale, 1)
    style = Style(size, BOLD_WEIGHT if bold else REGULAR_WEIGHT, 0, UNKNOWN_FONT)
    xs, ys = zip(*reading.corners, strict=True)
    left, step = min(xs) / scale, (max(xs) - min(xs)) / scale / len(reading.text)
    middle, reach = fmean(ys) / scale, (ASCENT_EMS + DESCENT_EMS) * size / 2
    words = []
    for text in reading.text.split():
        box = left, middle - reach, left + step * len(text), middle + reach
        words.append(Word(frame.to_view(box), text, style))
        left = box[2] + step
    return words


@cache
def _engine() -> Any:
    from rapidocr import RapidOCR

    return RapidOCR(
        params={
            "Global.log_level": "critical",
            "Global.use_cls": False,
            "Global.text_score": 0.0,
            "Global.max_side_len": MAX_SIDE_PIXELS,
            "Det.limit_type": "max",
            "Det.limit_side_len": DETECTION_SIDE_PIXELS,
            "Rec.rec_batch_num": 1,
            # The width is a minimum, to which short lines are padded.
            "Rec.rec_img_shape": [3, 48, 48],
            # Without it, each layer asks the system for fresh memory, a third of the detector's time.
            "EngineConfig.onnxruntime.enable_cpu_mem_arena": True,
            "EngineConfig.onnxruntime.intra_op_num_threads": 1,
            "EngineConfig.onnxruntime.inter_op_num_threads": 1,
        }
    )
