"""Telling a message about a purchase, its payment or its delivery from one about the product."""

from manualqa.text.courtesies import asks
from manualqa.text.cues import count_terms, cue_languages, whole_cue
from manualqa.text.words import sentences

# A question with fewer terms, such as "Where is it?", is about whatever the message said before.
_MIN_TERMS = 2


def speaks_of_orders(text: str) -> bool:
    return any(whole_cue(language, "reading.order_matter").search(text) for language in cue_languages(text))


def asks_about_an_order(message: str) -> bool:
    """Many tickets mention their order in passing, so only what they ask counts."""
    said = sentences(message)
    language = cue_languages(message)[0]
    questions = [one for one in said if asks(one) and count_terms(one, language) >= _MIN_TERMS]
    if questions:
        return all(map(speaks_of_orders, questions))
    return any(map(speaks_of_orders, said[:1] + said[-1:]))
