"""A snapshot's catalogue, from the user's table, the covers, and the snapshot before."""

from collections.abc import Mapping
from dataclasses import replace

from manualqa.catalog.covers import Guess, guess_product
from manualqa.catalog.identity import product_ids
from manualqa.schemas.catalog import NOT_DECLARED, CatalogEntry, CatalogRow
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.snapshots import Manual, Snapshot
from manualqa.text.languages import table_fingerprint

# Raise it when the same cover and file name would give another guess.
GUESS_VERSION = 1


def guess_fingerprint() -> str:
    return fingerprint(GUESS_VERSION, table_fingerprint("products"))[:8]


def build_catalog(
    manuals: Mapping[str, Manual], base: Snapshot | None, table: Mapping[str, CatalogRow] | None = None
) -> dict[str, CatalogEntry]:
    """For the snapshot that follows `base`. Without a new `table`, the last one still holds."""
    earlier = base.catalog if base else {}
    if table is None:
        table = {name: entry.declared for name, entry in earlier.items()}
    number = base.number + 1 if base else 1
    guessed = base.manuals if base and base.guessed_by == guess_fingerprint() else {}
    catalog = {}
    for name, manual in sorted(manuals.items()):
        is_known = name in guessed and guessed[name].cover == manual.cover
        guess = Guess(earlier[name].title, earlier[name].models) if is_known else _guess(manual)
        since = earlier[name].since if name in earlier else number
        catalog[name] = CatalogEntry(name, *guess, table.get(name, NOT_DECLARED), since)
    for name, product_id in product_ids(manuals, catalog, base).items():
        if product_id != name:
            catalog[name] = replace(catalog[name], product_id=product_id)
    return catalog


def catalog_of_old_snapshot(manuals: Mapping[str, Manual]) -> dict[str, CatalogEntry]:
    """Releases up to 0.2.0 stored none. Their FAQ ids began with the manual's name, so that is the id."""
    return {name: CatalogEntry(name, *_guess(manual)) for name, manual in manuals.items()}


def _guess(manual: Manual) -> Guess:
    return guess_product(manual.name, manual.cover)
