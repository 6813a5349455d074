"""The text answer against the gold answer and the gold facts."""

import math
import re
import string
import unicodedata
from collections.abc import Callable, Mapping, Sequence

import numpy as np
from pycocoevalcap.bleu.bleu_scorer import BleuScorer, cook_refs, cook_test
from pycocoevalcap.cider.cider import Cider
from pycocoevalcap.rouge.rouge import Rouge

from manualqa.evaluation.measures import Measure, Weights, mean
from manualqa.evaluation.meteor import Meteor
from manualqa.schemas.answers import Answer
from manualqa.schemas.questions import Gold

# A number with its decimals is one term, so "5 kg" is not in "1.5 kg", while "40min" is "40 min".
_TERM = re.compile(r"(?:\d[.,](?=\d)|\d)+|[^\W\d]+")


def normalise(text: str) -> str:
    """As in the MPMQA paper: lower case, without punctuation that stands alone."""
    return " ".join(word for word in text.lower().split() if not all(map(_is_punctuation, word)))


def _is_punctuation(character: str) -> bool:
    return character in string.punctuation or unicodedata.category(character).startswith("P")


def holds_fact(text: str, fact: str) -> bool:
    said, wanted = (_TERM.findall(unicodedata.normalize("NFKC", part).casefold()) for part in (text, fact))
    if not wanted:  # only signs, such as a button marked "+"
        return fact in text
    return any(said[start : start + len(wanted)] == wanted for start in range(len(said)))


def text_measures(
    gold: Sequence[Gold], answers: Mapping[int, Answer], meteor: Meteor | None
) -> dict[str, Measure]:
    said = {
        i: answer["text"] or "" if answer["status"] == "answered" else "" for i, answer in answers.items()
    }
    facts = [
        all(holds_fact(said[i], f) for f in row.facts) if row.facts else None for i, row in enumerate(gold)
    ]
    measures = {"facts": mean(facts)}
    references = {i: [text] for i, row in enumerate(gold) if (text := normalise(row.answer or ""))}
    if not references:
        return measures
    texts = {i: [normalise(said[i])] for i in references}

    for name, scorer in (("rouge_l", Rouge()), ("cider", Cider())):
        scores = dict(zip(references, scorer.compute_score(references, texts)[1], strict=True))
        measures[name] = mean([scores.get(i) for i in range(len(gold))])
    pairs = {i: (texts[i][0], references[i][0]) for i in references}
    measures["bleu4"] = _corpus_measure(pairs, _bleu_counts, _bleu)
    if meteor:
        measures["meteor"] = _corpus_measure(pairs, meteor.counts, meteor.score)
    return measures


def _corpus_measure(
    pairs: Mapping[int, tuple[str, str]],
    count: Callable[[str, str], list[float]],
    combine: Callable[[Sequence[float]], float],
) -> Measure:
    """BLEU and METEOR add up counts over all questions first, and make one score of the totals."""
    positions = np.array(list(pairs))
    counts = np.array([count(*pair) for pair in pairs.values()], dtype=float)

    def measure(weights: Weights) -> float:
        counted = weights[positions]
        return combine((counted @ counts).tolist()) if counted.any() else math.nan

    return measure


def _bleu_counts(text: str, reference: str) -> list[float]:
    counts = cook_test(text, cook_refs([reference]), eff="closest")
    return [counts["testlen"], counts["reflen"], *counts["guess"], *counts["correct"]]


def _bleu(totals: Sequence[float]) -> float:
    scorer = BleuScorer(n=4)
    scorer.ctest = [
        {"testlen": totals[0], "reflen": [totals[1]], "guess": totals[2:6], "correct": totals[6:]}
    ]
    return float(scorer.compute_score(option="closest")[0][3])
