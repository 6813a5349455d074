"""What `manualqa faq` is told, what passes between its stages, and what it writes."""

from dataclasses import dataclass
from typing import Any, Literal, TypedDict, get_args

from manualqa.schemas.answers import Finding
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.summaries import ReviewCounts, Summary, Usage

Stage = Literal["textrank", "coreference", "roles", "structure", "topics", "context", "merging", "check"]
STAGES: tuple[Stage, ...] = get_args(Stage)
Kind = Literal["procedure", "fact", "table", "figure"]


@dataclass(frozen=True)
class Concept:
    """Something that a vague question may be about: a heading, or an entry of the user's glossary."""

    name: str
    description: str = ""


@dataclass(frozen=True)
class FaqSettings:
    """The options that change which questions are written."""

    without: tuple[str, ...] = ()
    glossary: tuple[Concept, ...] = ()
    # The instruct model that rephrases questions, as NAME@REVISION.
    writer: str | None = None
    # The instruct model that writes questions, in place of the rules.
    reader: str | None = None

    def __post_init__(self) -> None:
        if unknown := sorted(set(self.without) - set(STAGES)):
            raise ManualQAError(f"--without {unknown[0]}: the stages are {', '.join(STAGES)}")
        if not self.runs("roles") and not self.runs("structure"):
            raise ManualQAError("--without roles,structure leaves no rule to write a question")

    def runs(self, stage: Stage) -> bool:
        return stage not in self.without


@dataclass(frozen=True)
class Draft:
    """A question that retrieval has not been asked yet."""

    question: str
    rule: str
    kind: Kind
    # Numbers of the regions that answer it, in reading order.
    sources: tuple[int, ...]
    usefulness: float
    # It does not say what it is about, and needs one of `topics` or a glossary's concept.
    is_vague: bool = False
    # What its headings name, nearest first.
    topics: tuple[str, ...] = ()


class Entry(TypedDict):
    """A question with its answer, as the journal keeps it."""

    question: str
    rule: str
    kind: Kind
    usefulness: float
    # Whether retrieval returns to the source; None when it was not asked.
    round_trip: bool | None
    finding: Finding


class FaqSummary(Summary):
    manuals: int
    pages: int
    # Of the manuals.
    computed: int
    reused: int
    # Rows of questions.jsonl, and those of them that are in answers.jsonl or failed the round trip.
    questions: int
    published: int
    failed_round_trip: int
    # Published questions by rule.
    rules: dict[str, int]
    # Manuals that gave no question, such as those with no English text.
    without_questions: list[str]
    changes: int
    review: ReviewCounts
    usage: dict[str, Usage]
    settings: dict[str, Any]
    # Of the model, the settings and the release.
    fingerprint: str
