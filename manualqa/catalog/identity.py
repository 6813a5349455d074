"""Product ids. A manual keeps its id, and passes it on to the manual that takes its place."""

from collections.abc import Callable, Mapping
from itertools import chain, count

from manualqa.catalog.names import name_key, without_file_marks
from manualqa.catalog.revisions import document_key, grouped, may_be_one_document, successors
from manualqa.schemas.catalog import NOT_DECLARED, CatalogEntry, CatalogRow
from manualqa.schemas.snapshots import Manual, Snapshot


def product_ids(
    manuals: Mapping[str, Manual], catalog: Mapping[str, CatalogEntry], base: Snapshot | None
) -> dict[str, str]:
    """An id changes only when a manual arrives or leaves, or the table says something new of it.

    The ids in `catalog` are not read.
    """
    earlier = base.catalog if base else {}
    ids = {name: earlier[name].product_id for name in manuals if name in earlier}
    settled = set(ids) if base and base.guessed_by else set()
    if base:
        ids |= _inherited(manuals, catalog, base)
    for name, entry in catalog.items():
        if entry.declared.product_id not in ("", _row_of(name, earlier).product_id):
            ids[name] = entry.declared.product_id
            settled.add(name)
    oldest_first = sorted(manuals, key=lambda name: (catalog[name].since, name))
    taken = {*ids.values(), *(entry.product_id for entry in earlier.values())}

    def are_revisions(one: str, other: str) -> bool:
        return may_be_one_document((manuals[one], manuals[other]), (catalog[one], catalog[other]))

    # "oven_v2" takes the id of "oven", whether that is there or not.
    for stem, names in grouped(oldest_first, without_file_marks).items():
        for name in (name for name in names if name not in settled):
            first = next(other for other in names if other == name or are_revisions(other, name))
            if first != name:
                ids[name] = ids[first]
            elif name not in ids:
                is_model = name_key(name.removeprefix(stem)) in map(name_key, catalog[name].models)
                ids[name] = _unused(name if is_model or stem in taken else stem, taken)

    superseded = successors(catalog)
    ids |= _of_new_successors(ids, catalog, earlier)

    # Different products never share an id, even if a table says so.
    taken.update(ids.values())
    answering = (name for name in oldest_first if name not in superseded)
    for first, *others in grouped(answering, ids.__getitem__).values():
        ids |= {name: _unused(name, taken) for name in others if not are_revisions(first, name)}
    return ids


def _row_of(name: str, catalog: Mapping[str, CatalogEntry]) -> CatalogRow:
    return catalog[name].declared if name in catalog else NOT_DECLARED


def _of_new_successors(
    ids: Mapping[str, str], catalog: Mapping[str, CatalogEntry], earlier: Mapping[str, CatalogEntry]
) -> dict[str, str]:
    """Each takes the id of the first manual that it newly supersedes."""
    predecessors = {
        name: older
        for name, entry in catalog.items()
        for older in reversed(entry.declared.supersedes)
        if older not in _row_of(name, earlier).supersedes
    }

    def passed_to(name: str) -> str:
        older = predecessors[name]
        if older in predecessors:
            return passed_to(older)
        if older in ids or older in earlier:
            return ids.get(older) or earlier[older].product_id
        # It left the store earlier. A manual with a history or a given id keeps that.
        keeps_own = name in earlier or catalog[name].declared.product_id
        return ids[name] if keeps_own else without_file_marks(older)

    return {name: passed_to(name) for name in predecessors}


def _inherited(
    manuals: Mapping[str, Manual], catalog: Mapping[str, CatalogEntry], base: Snapshot
) -> dict[str, str]:
    """A manual that has left passes its id to a newer one with its PDF, its name or its cover."""
    gone = sorted(base.manuals.keys() - manuals.keys())
    inherited: dict[str, str] = {}
    likenesses: list[Callable[[Manual, CatalogEntry], str]] = [
        lambda manual, _: manual.segment.pdf if manual.segment else "",
        lambda manual, _: without_file_marks(manual.name),
        lambda manual, entry: document_key(manual.name, manual.cover, entry),
    ]
    for likeness in likenesses:
        if not gone:
            break
        left = {name: likeness(base.manuals[name], base.catalog[name]) for name in gone}
        oldest = min(base.catalog[name].since for name in gone)
        newer = (name for name in manuals if catalog[name].since > oldest and name not in inherited)
        keys = {name: likeness(manuals[name], catalog[name]) for name in newer}
        heirs = grouped(keys, keys.__getitem__)
        for old, key in left.items():
            for new in heirs.get(key, []) if key else []:
                pair = (base.manuals[old], manuals[new]), (base.catalog[old], catalog[new])
                is_newer = catalog[new].since > base.catalog[old].since
                if is_newer and new not in inherited and may_be_one_document(*pair):
                    inherited[new] = base.catalog[old].product_id
                    gone.remove(old)
                    break
    return inherited


def _unused(wanted: str, taken: set[str]) -> str:
    """Also adds it to `taken`."""
    choices = chain([wanted], (f"{wanted}~{number}" for number in count(2)))
    chosen = next(choice for choice in choices if choice not in taken)
    taken.add(chosen)
    return chosen
