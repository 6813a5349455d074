"""What holds for every quotation, whichever model has chosen its regions."""

from collections.abc import Collection

from manualqa.answering.units import companions
from manualqa.retrieval.hazards import reported_danger
from manualqa.retrieval.manual_index import ManualIndex
from manualqa.schemas.answers import Reason
from manualqa.text.orders import asks_about_an_order, speaks_of_orders


def completed(numbers: Collection[int], index: ManualIndex) -> list[int]:
    """These regions with the rest of their procedures, the warnings of those, and their lead-ins."""
    needed: dict[int, frozenset[int]] = {}
    for number in numbers:
        if number not in needed:
            needed |= companions(index.section_of(number))
    return sorted({other for number in numbers for other in needed[number]})


def refusal(question: str, numbers: Collection[int], index: ManualIndex) -> Reason | None:
    """Why these regions must not be given as the answer, however sure a model is. None if they may."""
    regions = [index.regions[number] for number in numbers]
    if danger := reported_danger(question):
        texts = (text for region in regions for text in (region.text, *region.headings[-1:]))
        if not any(map(danger.search, texts)):
            return "hazard"
    quotation = "\n".join(region.text for region in regions)
    # A warranty, or a till's manual, may speak of refunds.
    is_for_the_shop = asks_about_an_order(question) and not speaks_of_orders(quotation)
    if is_for_the_shop or index.codes.lacks_code_of(question, quotation):
        return reason_for_silence(question)
    return None


def reason_for_silence(question: str) -> Reason:
    """A report of danger that gets no answer must reach a person, so it has a reason of its own."""
    return "hazard" if reported_danger(question) else "not_found"
