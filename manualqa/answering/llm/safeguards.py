"""From a language model's choice to a selection that keeps the guarantees of every answer."""

from manualqa.answering.candidates import Candidate
from manualqa.answering.guarantees import completed, reason_for_silence, refusal
from manualqa.answering.llm.choice import Choice
from manualqa.answering.retrieved import Retrieved, RetrievedPart
from manualqa.answering.selection import MAX_FIGURES, selection_of
from manualqa.retrieval.manual_index import PAGES_REPORTED, ManualIndex
from manualqa.schemas.answers import PageHit
from manualqa.schemas.regions import Role
from manualqa.text.codes import rows_of_other_codes


def with_choice(retrieved: Retrieved, choice: Choice, index: ManualIndex) -> Retrieved:
    """What was retrieved, as one part whose selection is the model's."""
    question, regions = " ".join(part.question for part in retrieved.parts), index.regions
    reason = reason_for_silence(question)
    chosen = _without_other_codes(question, list(dict.fromkeys(line.region for line in choice.lines)), index)
    if not chosen:
        return retrieved._replace(parts=[_refused(retrieved)._replace(reason=reason)])

    figures = [number for number in chosen if regions[number].role == Role.FIGURE]
    quoted = completed([number for number in chosen if number not in figures], index) or figures
    score = retrieved.pages[0]["score"]
    selection = selection_of(quoted, score, regions)._replace(
        anchor=next(number for number in chosen if number in quoted),
        focus=" ".join(line.text for line in choice.lines),
    )
    if figures:
        selection = selection._replace(figures=figures[:MAX_FIGURES])
    is_refused = refusal(question, quoted, index) is not None
    best = Candidate(index.name, score, 1.0, quoted, [regions[n].text for n in quoted], [1.0] * len(quoted))
    part = RetrievedPart(
        question, reason, 0.0 if is_refused else choice.confidence, best, selection, is_refused
    )

    cited = list(dict.fromkeys(regions[number].page for number in (selection.anchor, *quoted)))
    pages: list[PageHit] = [{"manual": index.name, "page": page, "score": score} for page in cited]
    pages += [hit for hit in retrieved.pages if hit["manual"] != index.name or hit["page"] not in cited]
    return retrieved._replace(parts=[part], pages=pages[:PAGES_REPORTED])


def _refused(retrieved: Retrieved) -> RetrievedPart:
    """The default reader's selection stays, as the `candidate` of a question without an answer."""
    likeliest = max(retrieved.parts, key=lambda part: part.confidence)
    return likeliest._replace(confidence=0.0, is_refused=True)


def _without_other_codes(question: str, chosen: list[int], index: ManualIndex) -> list[int]:
    nearby = {number: region for one in chosen for number, region in index.section_of(one).items()}
    rows = {number: region.text for number, region in nearby.items() if region.role == Role.ROW}
    excluded = rows_of_other_codes(question, rows)
    return [number for number in chosen if number not in excluded]
