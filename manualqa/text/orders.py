"""Telling a message about a purchase, its payment or its delivery from one about the product."""

import re

from manualqa.text.courtesies import asks
from manualqa.text.languages import ENGLISH
from manualqa.text.words import sentences, terms

# A question with fewer terms, such as "Where is it?", is about whatever the message said before.
_MIN_TERMS = 2
_ORDER_MATTER = re.compile(rf"\b{ENGLISH.cue('reading.order_matter')}\b", re.IGNORECASE)


def speaks_of_orders(text: str) -> bool:
    return bool(_ORDER_MATTER.search(text))


def asks_about_an_order(message: str) -> bool:
    """Many tickets mention their order in passing, so only what they ask counts."""
    said = sentences(message)
    questions = [one for one in said if asks(one) and len(terms(one)) >= _MIN_TERMS]
    if questions:
        return all(map(speaks_of_orders, questions))
    return any(map(speaks_of_orders, said[:1] + said[-1:]))
