from manualqa.catalog.building import build_catalog, guess_fingerprint
from manualqa.models.presets import PRESETS
from manualqa.schemas.recipe import Recipe
from manualqa.schemas.snapshots import Manual, Segment, Snapshot

RECIPE = Recipe("l", "p", "v")


def manual(name, cover, pdf=None, language="en"):
    """With no cover, one that failed to index."""
    if cover is None:
        return Manual(name, "1", None, "it is not a PDF")
    return Manual(name, "1", Segment(pdf or name, RECIPE, 1, 0, 0, 0, cover, "", (), (language,)))


def snapshot_of(*manuals, base=None, table=None):
    named = {one.name: one for one in manuals}
    number = base.number + 1 if base else 1
    catalog = build_catalog(named, base, table)
    return Snapshot(number, "", PRESETS["mini"], RECIPE, named, catalog, guess_fingerprint())
