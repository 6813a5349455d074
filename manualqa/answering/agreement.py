"""Choosing among the answers of several manuals. Where those that fit a question differ, there is none."""

from collections.abc import Mapping

from manualqa.answering.retrieved import Retrieved, RetrievedPart
from manualqa.catalog.names import NAME_WORD, name_key
from manualqa.retrieval.manual_index import PAGES_REPORTED, ManualIndex, ManualIndexes
from manualqa.schemas.answers import Reason
from manualqa.schemas.regions import Region
from manualqa.text.detection import sure_language

# Another product's manual fits a question too if its confidence is this share of the best one's.
RIVAL_SHARE = 0.5

# A region's heading and text.
Line = tuple[str, str]


def refused(retrieved: Retrieved, reason: Reason) -> Retrieved:
    """No threshold and no other reader may answer it. A report of danger keeps that reason."""
    parts = [
        part._replace(
            reason="hazard" if part.reason == "hazard" else reason,
            confidence=0.0,
            is_refused=True,
            shortlist=[],
        )
        for part in retrieved.parts
    ]
    return retrieved._replace(parts=parts)


def agreed(by_manual: Mapping[str, Retrieved], indexes: ManualIndexes, threshold: float) -> Retrieved:
    """`threshold` is the model's own, since the result is kept for runs with any other."""
    if len(by_manual) == 1:
        return next(iter(by_manual.values()))
    levels = {name: max(part.confidence for part in one.parts) for name, one in by_manual.items()}
    language = sure_language(next(iter(by_manual.values())).parts[0].question)

    def rank(name: str) -> tuple[bool, float]:
        return levels[name] >= threshold and language in indexes[name].languages, levels[name]

    best, *others = sorted(sorted(by_manual), key=rank, reverse=True)
    differing = {
        other: reason
        for other in others
        if (reason := _reason_to_compare(indexes[best], indexes[other], levels))
        if not _agree(by_manual[best], by_manual[other], indexes[best], indexes[other])
    }
    if not differing:
        return by_manual[best]
    verdict: Reason = "ambiguous_product" if "ambiguous_product" in differing.values() else "conflict"
    leaders = [page for name in (best, *differing) for page in by_manual[name].pages[:1]]
    pages = [*leaders, *by_manual[best].pages[1:]][:PAGES_REPORTED]
    return refused(by_manual[best], verdict if levels[best] >= threshold else "not_found")._replace(
        pages=pages
    )


def _reason_to_compare(best: ManualIndex, other: ManualIndex, levels: Mapping[str, float]) -> Reason | None:
    """What a difference between the two would mean. None if it would mean nothing."""
    catalog = best.corpus.catalog
    if best.languages and other.languages and set(best.languages).isdisjoint(other.languages):
        return None
    if catalog.are_revisions(best.name, other.name):
        return "conflict"
    # A product's quick guide and its full manual add to each other.
    if catalog.is_same_product(best.name, other.name) or levels[other.name] < RIVAL_SHARE * levels[best.name]:
        return None
    return "ambiguous_product"


def _agree(one: Retrieved, other: Retrieved, index: ManualIndex, other_index: ManualIndex) -> bool:
    """Each manual holds all that the other would quote, under the same heading."""
    return _holds(other_index, one, index) and _holds(index, other, other_index)


def _holds(holder: ManualIndex, retrieved: Retrieved, source: ManualIndex) -> bool:
    names = {key for index in (holder, source) for key in _name_keys(index)}
    quoted = {_line(source.regions[number], names) for part in retrieved.parts for number in _quoted(part)}
    headings = {heading for heading, _ in quoted}
    held = (r for r in holder.regions.values() if _plain("".join(r.headings[-1:]), names) in headings)
    return quoted <= {_line(region, names) for region in held}


def _quoted(part: RetrievedPart) -> tuple[int, ...]:
    return tuple(part.selection.quoted) if part.selection else ()


def _name_keys(index: ManualIndex) -> set[str]:
    return set(map(name_key, index.corpus.catalog.entries[index.name].models))


def _line(region: Region, names: set[str]) -> Line:
    return _plain("".join(region.headings[-1:]), names), _plain(region.text, names)


def _plain(text: str, names: set[str]) -> str:
    """Siblings' manuals may differ in nothing but the model's code. Signs stay, since -5 is not 5."""
    nameless = NAME_WORD.sub(lambda word: "" if name_key(word[0]) in names else word[0], text)
    return " ".join(nameless.casefold().split()).rstrip(".")
