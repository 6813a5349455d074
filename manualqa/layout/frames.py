"""The reading frame: the page turned, and mirrored for right-to-left scripts, until it reads like English."""

from dataclasses import dataclass

from manualqa.schemas.regions import Box

# A crop's pixels start at its box's corner. They stay the same when it moves only if the box is this exact.
BOX_DECIMALS = 5


@dataclass(frozen=True, slots=True)
class Frame:
    viewed_size: tuple[float, float]
    # The direction of the text as viewed, in quarter turns clockwise from left-to-right.
    turns: int = 0
    mirrored: bool = False

    @property
    def size(self) -> tuple[float, float]:
        return self.viewed_size[::-1] if self.turns % 2 else self.viewed_size

    def from_view(self, box: Box) -> Box:
        box = _turned(box, self.viewed_size, self.turns)
        return self._flipped(box)

    def to_view(self, box: Box) -> Box:
        """Also clamps to the page and rounds, since this box leaves the layout stage."""
        x0, y0, x1, y1 = _turned(self._flipped(box), self.size, -self.turns % 4)
        page_width, page_height = self.viewed_size
        return (
            _clamped(x0, page_width),
            _clamped(y0, page_height),
            _clamped(x1, page_width),
            _clamped(y1, page_height),
        )

    def _flipped(self, box: Box) -> Box:
        return (self.size[0] - box[2], box[1], self.size[0] - box[0], box[3]) if self.mirrored else box


def _turned(box: Box, size: tuple[float, float], anticlockwise_turns: int) -> Box:
    for _ in range(anticlockwise_turns):
        box, size = (box[1], size[0] - box[2], box[3], size[0] - box[0]), size[::-1]
    return box


def _clamped(value: float, limit: float) -> float:
    return min(max(0.0, round(value, BOX_DECIMALS)), limit)
