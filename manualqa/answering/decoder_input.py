"""What a decoder reads, once a passage has been found."""

from collections.abc import Callable, Mapping, Sequence
from itertools import count, takewhile

from manualqa.models.ura.tokens import Part
from manualqa.schemas.models import UraConfig
from manualqa.schemas.regions import Region, Role

# Either way from the passage. More would not fit the model's window.
MAX_REGIONS = 48


def parts_to_read(regions: Mapping[int, Region], passage: Sequence[int], model: UraConfig) -> dict[int, Part]:
    """By region number: the passage's page, or else its section from the passage on.

    `passage` holds the numbers of the passage's regions.
    """
    opener = regions[passage[0]]
    if model.reads_pages:
        before, after = _around(regions, passage[0], lambda region: region.page == opener.page)
    else:
        before, after = _around(regions, passage[0], lambda region: region.section == opener.section)
        before = [number for number in before[-MAX_REGIONS:] if _introduces(regions[number], opener)]
        after = after[:MAX_REGIONS]
    chosen = {number: regions[number] for number in (*before, *after, *passage)}
    return {number: Part(region.text, region.label, region.look) for number, region in chosen.items()}


def _around(
    regions: Mapping[int, Region], first: int, belongs: Callable[[Region], bool]
) -> tuple[list[int], list[int]]:
    """The unbroken runs of regions that belong, up to `first` and from it on."""

    def goes_on(number: int) -> bool:
        return number in regions and belongs(regions[number])

    return sorted(takewhile(goes_on, count(first - 1, -1))), list(takewhile(goes_on, count(first)))


def _introduces(earlier: Region, opener: Region) -> bool:
    """The heading, a figure on the page, or the start of the procedure or list."""
    return (
        earlier.role == Role.HEADING
        or (earlier.role == Role.FIGURE and earlier.page == opener.page)
        or (earlier.unit == opener.unit and opener.role != Role.ROW)
    )
