"""`topics.csv`: the rows of a question file, grouped by what they ask."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from manualqa.decisions.matching import MIN_SHARED_TERMS, Matching, RowKey, entry_id
from manualqa.decisions.wording import MAX_QUESTION_CHARACTERS
from manualqa.results.spreadsheets import write_spreadsheet
from manualqa.schemas.answers import Answer
from manualqa.schemas.decisions import Decision
from manualqa.text.courtesies import asks
from manualqa.text.masking import mask_contacts
from manualqa.text.messages import clean_message
from manualqa.text.words import sentences, terms

TOPICS_FILE = "topics.csv"
COLUMNS = (
    *("id", "tickets", "product", "question", "status", "answer"),
    *("ticket_ids", "faq_entry", "evidence", "decision"),
)
# "What can I do?" has fewer, and needs the story before it.
MIN_QUESTION_TERMS = 2
# A ticket is compared with this many topics for each of its terms, so that the work grows only linearly.
TOPICS_PER_TERM = 20
# A spreadsheet's cell holds 32,767 characters.
MAX_IDS_CHARACTERS = 30_000


@dataclass(slots=True)
class _Topic:
    # Of its first ticket, which the others are compared with.
    terms: frozenset[str]
    product: str
    status: str
    answer: str | None
    evidence: str | None
    entry: Decision | None
    # Of the ticket that asks most briefly.
    id: str = ""
    question: str = ""
    ticket_ids: list[str] = field(default_factory=list)


class Topics:
    """A topic's tickets are about one product, got the same quotation or none, and share words."""

    def __init__(self, matching: Matching) -> None:
        self._matching = matching
        self._topics: list[_Topic] = []
        self._by_term: dict[tuple[object, ...], list[_Topic]] = defaultdict(list)
        self._by_entry: dict[str, _Topic] = {}

    def add(self, key: RowKey, record: Answer) -> None:
        """`record` is as it is published."""
        if record["status"] == "error":
            return
        review, decision, _ = self._matching.standing(key)
        entry = decision if review == "approved" and decision and decision.question else None
        question, own_terms = _question_of(clean_message(key.question), key.product)
        group = key.product_id, key.evidence, record["text"] if review == "approved" else None
        topic = self._by_entry.get(entry.subject) if entry else self._nearest(group, own_terms, key.evidence)
        if topic is None:
            topic = _Topic(own_terms, key.product, record["status"], record["text"], key.evidence, entry)
            self._topics.append(topic)
            if entry:
                self._by_entry[entry.subject] = topic
            for term in () if entry else own_terms:
                self._by_term[*group, term].append(topic)
        topic.ticket_ids.append(key.id)
        if not topic.id or len(question) < len(topic.question):
            topic.id, topic.question, topic.evidence = key.id, question, key.evidence

    def write(self, path: Path) -> None:
        write_spreadsheet(path, COLUMNS, self._rows())

    def _nearest(self, group: tuple[object, ...], own: frozenset[str], evidence: str | None) -> _Topic | None:
        def likeness(topic: _Topic) -> float:
            shared = own & topic.terms
            if evidence:
                return len(shared) / min(len(own), len(topic.terms))
            # With no quotation to agree on, words count for more: error 14 is not error 22.
            return (
                0
                if any(term[0].isdigit() for term in own ^ topic.terms)
                else len(shared) / len(own | topic.terms)
            )

        near = (t for term in sorted(own) for t in self._by_term.get((*group, term), [])[:TOPICS_PER_TERM])
        best = max(near, key=likeness, default=None)
        return best if best and likeness(best) >= MIN_SHARED_TERMS else None

    def _rows(self) -> Iterator[Sequence[object]]:
        for topic in sorted(self._topics, key=lambda topic: -len(topic.ticket_ids)):
            ids = "|".join(topic.ticket_ids)
            if len(ids) > MAX_IDS_CHARACTERS:
                ids = ids[: ids.rfind("|", 0, MAX_IDS_CHARACTERS)] + "|…"
            entry = topic.entry
            question = entry.question if entry else _masked(topic.question, topic.product, topic.answer)
            yield (
                *(topic.id, len(topic.ticket_ids), topic.product, question, topic.status, topic.answer),
                *(ids, entry_id(entry) if entry else None, topic.evidence, None),
            )


def suggested_question(message: str, product: str, answer: str | None) -> str:
    """What a ticket asks, with contact details masked. An editor may publish it, or write a better one."""
    return _masked(_question_of(clean_message(message), product)[0], product, answer)


def _masked(question: str, product: str, answer: str | None) -> str:
    return mask_contacts(question, public=f"{product}\n{answer or ''}")[:MAX_QUESTION_CHARACTERS]


def _question_of(message: str, product: str) -> tuple[str, frozenset[str]]:
    """The sentences that ask, or else the whole message; and their terms, less the product's name."""
    parts, named = sentences(message), set(terms(product))
    questions = [part for part in parts if part.rstrip().endswith(("?", "？"))]
    for chosen in (questions, list(filter(asks, parts)) if len(parts) > 1 else parts, parts):
        text = " ".join(" ".join(chosen).split())
        if len(found := frozenset(terms(text)) - named) >= MIN_QUESTION_TERMS:
            break
    return text, found
