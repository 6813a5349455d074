"""Which decision holds for which row of a run, and whether it is still current."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple, Self

from manualqa.decisions.wording import asks_the_same, question_hash, share_of_terms
from manualqa.schemas.answers import Answer, Review
from manualqa.schemas.decisions import Decision, ManualFacts, Origin
from manualqa.text.messages import clean_message

# Two questions that got the same quotation ask the same if one has this share of the other's terms.
MIN_SHARED_TERMS = 0.5


class RowKey(NamedTuple):
    """What a record is recognised by."""

    id: str
    question: str
    asked: str
    manual: str
    product_id: str
    product: str
    language: str
    evidence: str | None
    # Another entry's answer may stand in for its own. Not so for a hazard, say, or a half-answered question.
    may_follow: bool

    @classmethod
    def of(cls, record: Answer, manuals: Mapping[str, ManualFacts]) -> Self:
        manual = manual_of(record)
        facts = manuals.get(manual) or ManualFacts(product_id=manual, product=manual, language="")
        is_whole = record["status"] == "answered" and not record.get("partial")
        return cls(
            id=record["id"],
            question=record["question"],
            asked=question_hash(record["question"]),
            manual=manual,
            product_id=facts["product_id"],
            product=facts["product"],
            language=str(record.get("language") or facts["language"]),
            evidence=record["evidence"],
            may_follow=is_whole or record.get("reason") == "not_found",
        )


def manual_of(record: Answer) -> str:
    """The quoted manual, or else the nearest one; empty if there is none."""
    return next((hit["manual"] for hits in (record["regions"], record["pages"]) for hit in hits), "")


class Standing(NamedTuple):
    review: Review
    decision: Decision | None = None
    # False if the decision was made on another row that asks the same.
    is_own: bool = True


class Matching:
    """Ids may be row numbers and manuals may be renamed, so a row is known by its product and its words."""

    def __init__(
        self,
        rows: Sequence[RowKey],
        origin: Origin,
        decisions: Iterable[Decision],
        anchor_holds: Callable[[Decision], bool],
    ) -> None:
        self._origin, self._anchor_holds = origin, anchor_holds
        self._decisions: dict[str, Decision] = {}
        # Subjects of approved questions: by product and a hash of the words, or by product and evidence.
        self._published: dict[tuple[str, str], dict[str, None]] = defaultdict(dict)
        # By product id: the folder in which its articles were first published.
        self.folders: dict[str, str] = {}
        self._rows_asking: dict[str, list[RowKey]] = defaultdict(list)
        for row in rows:
            self._rows_asking[row.asked].append(row)
        for decision in decisions:
            self._index(decision)
        # By a row's id.
        self._subjects: dict[str, str] = {}
        self._pair(rows)

    def add(self, decision: Decision) -> None:
        """A decision that was made after these rows were read."""
        self._index(decision)
        for row in self._rows_asking.get(decision.asked, ()) if decision.origin == self._origin else ():
            if row.manual == decision.manual and (self._origin == "asked" or row.id == decision.id):
                self._subjects[row.id] = decision.subject

    def standing(self, row: RowKey) -> Standing:
        if subject := self._subjects.get(row.id):
            decision = self._decisions[subject]
            if not (
                self._anchor_holds(decision) if decision.is_chosen else row.evidence == decision.evidence
            ):
                return Standing("outdated", decision)
            return Standing("approved" if decision.decision == "approve" else "rejected", decision)
        if self._origin == "asked" and self._published and (followed := self._followed(row)):
            return Standing("approved", followed, is_own=False)
        return Standing("unreviewed")

    def without_rows(self) -> Iterator[Decision]:
        """Approvals whose row this run lacks. A FAQ's entries are not looked for among tickets."""
        paired = set(self._subjects.values())
        for subject, decision in self._decisions.items():
            belongs = decision.origin == self._origin or is_topic(decision)
            if belongs and subject not in paired and decision.decision == "approve":
                yield decision

    def topic_asking(self, product_id: str, question: str) -> Decision | None:
        asked = question_hash(question)
        found = (d for d in self._approved(product_id, asked) if question_hash(d.question or "") == asked)
        return next(filter(is_topic, found), None)

    def _index(self, decision: Decision) -> None:
        self._decisions[decision.subject] = decision
        self.folders.setdefault(decision.product_id, decision.folder)
        if decision.question and self._origin == "asked":
            for key in filter(None, (question_hash(decision.question), decision.message, decision.evidence)):
                self._published[decision.product_id, key][decision.subject] = None

    def _pair(self, rows: Sequence[RowKey]) -> None:
        """In rounds, from the surest sign to the weakest."""
        Sign = Callable[[RowKey | Decision], Hashable]
        by_question: list[Sign] = [
            lambda one: (one.manual, one.asked),
            lambda one: (one.product_id, one.asked),
        ]
        by_evidence: list[Sign] = [
            lambda one: (one.product_id, one.evidence),
            lambda one: (one.manual, one.evidence),
        ]
        by_id: Sign = lambda one: (one.id, one.asked)  # noqa: E731
        is_faq = self._origin == "faq"
        free = [decision for decision in self._decisions.values() if decision.origin == self._origin]
        for sign in [by_id, *by_question, *by_evidence] if is_faq else [*by_question, by_id]:
            waiting = {sign(decision): decision for decision in free}
            for row in rows if waiting else ():
                decision = None if row.id in self._subjects else waiting.get(sign(row))
                if decision is None or (sign in by_evidence and not _is_reworded(decision, row)):
                    continue
                # A row number may have passed to the same question about another product.
                if sign is by_id and not is_faq and row.manual and decision.manual:
                    continue
                self._subjects[row.id] = decision.subject
                if is_faq:
                    del waiting[sign(row)]
            paired = set(self._subjects.values())
            free = [decision for decision in free if decision.subject not in paired]

    def _followed(self, row: RowKey) -> Decision | None:
        """An approved question that this row asks again: in the same words, or with the same quotation."""
        if not row.may_follow:
            return None
        message = clean_message(row.question)
        asked = question_hash(message)
        for decision in self._approved(row.product_id, asked):
            is_asked = asked in (decision.message, question_hash(decision.question or ""))
            same_quotation = decision.evidence == row.evidence and not decision.is_chosen
            if is_asked and (same_quotation or (decision.anchor and self._anchor_holds(decision))):
                return decision
        for decision in self._approved(row.product_id, row.evidence or ""):
            is_similar = _answers_too(decision, decision.question or "", message, row.product)
            if is_similar and decision.evidence == row.evidence and not decision.is_chosen:
                return decision
        return None

    def _approved(self, product_id: str, key: str) -> Iterator[Decision]:
        """Newest first. A later decision may have changed what the key stood for."""
        decisions = (self._decisions[s] for s in reversed(self._published.get((product_id, key), {})))
        return (one for one in decisions if one.decision == "approve" and one.text)


def is_topic(decision: Decision) -> bool:
    """A ticket that an editor has made an entry of its own. It outlives its row."""
    return decision.origin == "asked" and bool(decision.question and decision.text)


def entry_id(decision: Decision) -> str:
    """A topic has an id of its own, since its ticket will leave the file."""
    return f"topic-{decision.subject[:10]}" if is_topic(decision) else decision.id


def _is_reworded(decision: Decision, row: RowKey) -> bool:
    before = decision.generated_question or ""
    pairs = (before, row.question), (row.question, before)
    return all(_answers_too(decision, one, other, row.product) for one, other in pairs)


def _answers_too(decision: Decision, question: str, message: str, product: str) -> bool:
    """Both got one quotation, which may cover "on" and "off". An editor may have written for just one."""
    is_similar = share_of_terms(question, message, product) >= MIN_SHARED_TERMS
    return is_similar and (decision.correction is None or asks_the_same(question, message, product))
