"""A question in the forms that retrieval compares."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from manualqa.models.roles import Encoder, Encoding
from manualqa.models.ura.tokens import UraTokenizer
from manualqa.retrieval.codec import pool
from manualqa.retrieval.hazards import reported_danger
from manualqa.retrieval.routing.scope import Scope
from manualqa.schemas.answers import Reason
from manualqa.text.words import terms


class Route(NamedTuple):
    # As it is looked up: without greetings, and without the product's name.
    question: str
    manuals: tuple[str, ...]
    # Why there are none.
    refusal: Reason | None = None


class Request(NamedTuple):
    question: str
    scope: Scope
    # Look only at these: the papers' separate setting, in which the right pages are given.
    pages: tuple[int, ...] = ()
    # Set if an earlier stage has routed it. The scope is not used then.
    route: Route | None = None

    @property
    def manuals(self) -> tuple[str, ...]:
        return self.route.manuals if self.route else self.scope


@dataclass(frozen=True)
class Query:
    text: str
    terms: list[str]
    pooled: NDArray[np.float32]
    # The tokens of words that carry meaning, and the term that each belongs to.
    vectors: NDArray[np.float32]
    token_terms: list[str]
    # If the question reports a danger: what a manual's text on that danger matches.
    danger: re.Pattern[str] | None


def encode_queries(encoder: Encoder, questions: Sequence[str], in_manual: bool = False) -> list[Query]:
    """For comparing manuals with each other, or with `in_manual` for the search inside one."""
    encodings = encoder.encode_searches(questions) if in_manual else encoder.encode_questions(questions)
    return [
        _query(encoder.tokenizer, text, encoding) for text, encoding in zip(questions, encodings, strict=True)
    ]


def pooled_vectors(encoder: Encoder, texts: Sequence[str]) -> NDArray[np.float32]:
    return np.stack([_pooled(encoding) for encoding in encoder.encode_questions(texts)])


def meaningful_tokens(
    tokenizer: UraTokenizer, text: str, parts: NDArray[np.int64]
) -> tuple[NDArray[np.intp], list[str]]:
    """The places of the tokens that late interaction compares, and their terms. Failing any, all."""
    term_at = [""] * (len(text) + 1)
    for word in re.finditer(r"\d+|[^\W\d_]+", text):
        term_at[word.start() + 1 : word.end() + 1] = [next(iter(terms(word[0])), "")] * len(word[0])
    places = np.flatnonzero(parts >= 0)
    token_terms = [term_at[end] for _, end in tokenizer.spans(text)[: len(places)]]
    if kept := [place for place, term in enumerate(token_terms) if term]:
        return places[kept], [token_terms[place] for place in kept]
    return np.arange(len(parts)), [""] * len(parts)


def _pooled(encoding: Encoding) -> NDArray[np.float32]:
    return pool(encoding.vectors if encoding.total is None else encoding.total[None])


def _query(tokenizer: UraTokenizer, text: str, encoding: Encoding) -> Query:
    kept, token_terms = meaningful_tokens(tokenizer, text, encoding.parts)
    vectors = encoding.vectors
    return Query(text, terms(text), _pooled(encoding), vectors[kept], token_terms, reported_danger(text))
