"""What a decoder reads, once a passage has been found."""

from collections.abc import Callable, Mapping
from itertools import count, islice, takewhile

from manualqa.models.tokens import Part
from manualqa.schemas.models import UraConfig
from manualqa.schemas.passages import Passage
from manualqa.schemas.regions import Region, Role

# Either way from the passage. More would not fit the model's window.
MAX_REGIONS = 48


def parts_to_read(regions: Mapping[int, Region], passage: Passage, model: UraConfig) -> dict[int, Part]:
    """By region number: the passage's page, or else its section from the passage on."""
    first = passage.regions[0]
    opener = regions[first]

    def run(start: int, step: int, goes_on: Callable[[Region], bool]) -> list[int]:
        numbers = takewhile(lambda number: number in regions and goes_on(regions[number]), count(start, step))
        return sorted(islice(numbers, None if model.reads_pages else MAX_REGIONS))

    if model.reads_pages:
        chosen = [
            n for way in ((first - 1, -1), (first, 1)) for n in run(*way, lambda r: r.page == opener.page)
        ]
    else:
        before, after = (
            run(*way, lambda r: r.section == opener.section) for way in ((first - 1, -1), (first, 1))
        )
        # Of what comes earlier: the heading, the page's figures, and the start of a procedure or list.
        chosen = [
            number
            for number in before
            if regions[number].role == Role.HEADING
            or (regions[number].role == Role.FIGURE and regions[number].page == opener.page)
            or (regions[number].unit == opener.unit and opener.role != Role.ROW)
        ]
        chosen = list(dict.fromkeys([*chosen, *after, *passage.regions]))
    return {
        number: Part(regions[number].text, regions[number].label, regions[number].look) for number in chosen
    }
