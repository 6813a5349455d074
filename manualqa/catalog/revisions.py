"""Which manuals are revisions of one document, and which of them have been superseded."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import TypeVar

from manualqa.catalog.covers import cover_key, file_words
from manualqa.catalog.names import is_model_code, name_key, without_file_marks
from manualqa.schemas.catalog import CatalogEntry, CatalogRow
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.snapshots import Manual

Key = TypeVar("Key", bound=Hashable)


def grouped(names: Iterable[str], key: Callable[[str], Key]) -> dict[Key, list[str]]:
    groups = defaultdict(list)
    for name in names:
        groups[key(name)].append(name)
    return dict(groups)


def successors(catalog: Mapping[str, CatalogEntry]) -> dict[str, list[str]]:
    return successors_in({name: entry.declared for name, entry in catalog.items()})


def successors_in(rows: Mapping[str, CatalogRow]) -> dict[str, list[str]]:
    """For each superseded name, the manuals that answer in its place."""
    direct = defaultdict(list)
    for name, row in rows.items():
        for older in row.supersedes:
            direct[older].append(name)

    def newest(name: str, path: tuple[str, ...]) -> set[str]:
        if name in path:
            raise ManualQAError(f"these manuals supersede each other in a circle: {', '.join(path)}.")
        if name not in direct:
            return {name}
        return {last for later in direct[name] for last in newest(later, (*path, name))}

    return {name: sorted(newest(name, ())) for name in direct}


def may_be_one_document(manuals: tuple[Manual, Manual], entries: tuple[CatalogEntry, CatalogEntry]) -> bool:
    """False if their products or their languages are known to differ."""
    declared = [set(map(name_key, entry.declared.product)) for entry in entries]
    models = [set(map(name_key, entry.models)) for entry in entries]
    languages = [set(manual.segment.languages if manual.segment else ()) for manual in manuals]
    products = declared if all(declared) else models
    return not any(one and other and one.isdisjoint(other) for one, other in (products, languages))


def document_key(name: str, whole_cover: str, entry: CatalogEntry) -> str:
    """Shared by manuals with the same cover. Empty if the cover does not name a product."""
    cover = cover_key(whole_cover)
    if not entry.models and name_key(entry.title) not in name_key(cover):
        return ""
    # One cover may serve a family, whose members only the files' names tell apart.
    in_file = set(map(name_key, filter(is_model_code, file_words(without_file_marks(name)))))
    on_cover = set(map(name_key, entry.models))
    members = sorted(in_file & on_cover) if len(on_cover) > 1 else []
    return " ".join([cover, *members])


def undeclared_revisions(
    manuals: Mapping[str, Manual], catalog: Mapping[str, CatalogEntry]
) -> list[list[str]]:
    """Groups of different PDFs that all answer, and have one product id or one cover."""
    superseded = successors(catalog)
    pdfs = {name: m.segment.pdf for name, m in manuals.items() if m.segment and name not in superseded}
    groups = list(grouped(pdfs, lambda name: catalog[name].product_id).values())
    for same_title in grouped(pdfs, lambda name: catalog[name].title).values():
        if len(same_title) > 1:
            by_cover = grouped(
                same_title, lambda name: document_key(name, manuals[name].cover, catalog[name])
            )
            groups += [_like_first(names, manuals, catalog) for key, names in by_cover.items() if key]
    distinct = {tuple(sorted(names)) for names in groups if len({pdfs[name] for name in names}) > 1}
    return sorted(map(list, distinct))


def _like_first(
    names: list[str], manuals: Mapping[str, Manual], catalog: Mapping[str, CatalogEntry]
) -> list[str]:
    first = names[0]
    return [
        n for n in names if may_be_one_document((manuals[first], manuals[n]), (catalog[first], catalog[n]))
    ]
