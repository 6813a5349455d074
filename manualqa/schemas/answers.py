"""The records of `answers.jsonl`, `answers.parquet` and `results.jsonl`."""

from typing import Literal, NotRequired, TypedDict

Status = Literal["answered", "no_answer", "error"]
Review = Literal["unreviewed", "approved", "rejected", "outdated"]
# Stands for text left out, so that what is quoted does not read as consecutive or complete.
OMISSION = "[…]"
# Why a question has no answer.
Reason = Literal[
    "not_found", "unknown_product", "ambiguous_product", "conflict", "hazard", "unsupported_language"
]
# Which reader answered. "fallback" is the default one, where a language model gave no usable reply.
ReaderKind = Literal["default", "language_model", "fallback"]


class PageHit(TypedDict):
    manual: str
    page: int
    score: float


class RegionHit(TypedDict):
    manual: str
    page: int
    label: str
    bbox: list[float]
    text: str
    score: float
    # Relative to the output folder; None in search results, which draw nothing.
    image: str | None
    # Words that stand in for the image.
    alt: str | None


class QuotedLine(TypedDict):
    """One line of a quotation."""

    manual: str
    # The region's number in its manual; None for a line that is no region, such as the mark of an omission.
    region: int | None
    # The region's text, or an excerpt of it.
    text: str


class RejectedQuotation(TypedDict):
    text: str
    manual: str
    page: int


class Answer(TypedDict):
    id: str
    question: str
    status: Status
    text: str | None
    # "quotation"; "rewrite" when a writer's text passed the evidence check; "decoder" from a T5 preset;
    # "editor" for an approved correction.
    text_source: str | None
    # The answer as it should be printed, with its icons and figures.
    markdown: str | None
    # A hash of the quoted text and of the pixels of its icons and figures.
    evidence: str | None
    confidence: float
    pages: list[PageHit]
    regions: list[RegionHit]
    # Of the manual that is quoted. Languages are ISO 639-1.
    product: str | None
    language: str | None
    # None if the question is too short to tell.
    question_language: str | None
    reason: Reason | None
    candidate: RejectedQuotation | None
    # True if a part of the question has no answer.
    partial: bool
    reader: ReaderKind
    # True when a cited manual failed at the last indexing, so its last good version was read. Also true
    # when this question failed, for the cause in `error`, and its last good answer was kept.
    stale: bool
    error: str | None
    # "outdated" when the evidence has changed since an editor's decision.
    review: Review
    extra: dict[str, str]


class SearchResult(TypedDict):
    id: str
    question: str
    pages: list[PageHit]
    regions: list[RegionHit]
    stale: bool
    error: str | None
    extra: dict[str, str]


class Finding(TypedDict):
    """The part of an answer that depends only on the question's text and scope, and so can be reused."""

    status: Status
    text: str | None
    text_source: str | None
    confidence: float
    pages: list[PageHit]
    regions: list[RegionHit]
    # What `text` quotes, or was written from. The drawing stage makes the Markdown of it.
    quoted: list[QuotedLine]
    reason: Reason | None
    candidate: RejectedQuotation | None
    partial: bool
    # Left out by the default reader.
    reader: NotRequired[ReaderKind]


class PrintedFinding(Finding):
    """A finding whose pictures have been drawn."""

    markdown: str | None
    evidence: str | None
