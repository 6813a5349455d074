"""What editors decide, and what `review` and `export` return."""

from dataclasses import asdict, dataclass
from typing import Any, Literal, TypedDict

from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.summaries import Failure, ReviewCounts

Action = Literal["approve", "reject"]
# Who wrote the question: `faq`, or the author of a question file, who may be a customer.
Origin = Literal["faq", "asked"]


class ManualFacts(TypedDict):
    """What the catalogue says of a manual. Decisions go by the id, since people edit the name."""

    product_id: str
    product: str
    # Its commonest; empty if it is not known.
    language: str


@dataclass(frozen=True, slots=True)
class Content:
    """An answer as it is shown. The fields are those of an answer record."""

    text: str | None
    text_source: str | None
    markdown: str | None
    regions: list[dict[str, Any]]


@dataclass(frozen=True, slots=True)
class Anchor:
    """The sections of a manual that an answer was taken from, so that it can be checked without a row."""

    # The snapshot in which it was made.
    snapshot: str
    pdf: str
    # A hash of each section's texts, and one of the pixels of all their figures and icons.
    sections: list[str]
    pictures: str
    # For each of the answer's regions: its section's place in `sections`, and its parts' places in that.
    places: list[list[tuple[int, int]]]

    @property
    def name(self) -> str:
        return fingerprint(asdict(self))


@dataclass(frozen=True, slots=True)
class Decision:
    """One line of the log. It holds no customer's words, unless an editor made them the `question`."""

    # Shared by all decisions on one entry. The last one holds.
    subject: str
    decision: Action
    editor: str
    time: str
    # The row that was decided on.
    id: str
    origin: Origin
    product_id: str
    product: str
    manual: str
    language: str
    evidence: str | None
    # Hashes of its question: as it came, and without greeting, signature and quoted replies.
    asked: str
    message: str
    # The question as `faq` worded it; None for a row of a question file.
    generated_question: str | None
    # The question to publish. Without one, the answer is for its own row only.
    question: str | None
    category: str
    # They name the published article's folder and file, and are set once.
    folder: str
    slug: str | None
    # What the manual said, and what the editor wrote in its place.
    quoted: Content
    correction: str | None
    # True if the editor chose the quoted regions. Then the anchor counts, and not the row's evidence.
    is_chosen: bool
    anchor: Anchor | None

    @property
    def text(self) -> str | None:
        return self.correction or self.quoted.text


@dataclass(frozen=True, slots=True)
class Verdict:
    """What an editor says of one entry. A field that is None stays as it is."""

    id: str
    decision: Action
    question: str | None = None
    answer: str | None = None
    category: str | None = None
    # Regions to quote in place of the answer's own: a manual, and numbers of its regions.
    manual: str | None = None
    regions: tuple[int, ...] = ()


class ReviewSummary(ReviewCounts):
    # Decisions that this command added, and rows of the table that changed nothing.
    recorded: int
    unchanged: int
    gold_questions: int | None
    failures: list[Failure]


class LeftOut(TypedDict):
    id: str
    reason: str


class Withdrawn(LeftOut):
    path: str


class ExportSummary(TypedDict):
    format: str
    exported: int
    added: int
    # Articles of the last export that this one lacks.
    withdrawn: list[Withdrawn]
    # Every entry that has an approval and was not exported.
    held_back: list[LeftOut]
