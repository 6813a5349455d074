"""The Arrow schema of every Parquet file that the product writes."""

import pyarrow as pa

_BOX = pa.list_(pa.float64())
_STRINGS = pa.list_(pa.string())
_AREAS = pa.list_(pa.struct({"page": pa.int32(), "box": _BOX}))
_CELLS = pa.list_(
    pa.struct(
        {
            "column": pa.int32(),
            "header": pa.string(),
            "text": pa.string(),
            "icons": _AREAS,
            "carried": pa.bool_(),
        }
    )
)

_SEGMENT = {
    "pdf": pa.string(),
    "recipe": pa.string(),
    "pages": pa.int32(),
    "empty_pages": pa.int32(),
    "tokens": pa.int64(),
    "embedding_bytes": pa.int64(),
    "cover": pa.string(),
    "regions_file": pa.string(),
    "vector_files": _STRINGS,
}
_MANUAL = {"name": pa.string(), "version": pa.string(), "error": pa.string()}
_CATALOG_ROW = dict.fromkeys(("product", "sku", "aliases", "supersedes"), _STRINGS)
_CATALOG_ENTRY = {
    "product_id": pa.string(),
    "title": pa.string(),
    "models": _STRINGS,
    "declared": pa.struct(_CATALOG_ROW | {"product_id": pa.string()}),
    "since": pa.int32(),
}

SNAPSHOT = pa.schema(
    _MANUAL | {"segment": pa.struct(_SEGMENT | {"languages": _STRINGS}), "catalog": pa.struct(_CATALOG_ENTRY)}
)
# As releases up to 0.2.0 wrote it.
OLD_SNAPSHOT = pa.schema(_MANUAL | {"segment": pa.struct(_SEGMENT)})

REGIONS = pa.schema(
    {
        "number": pa.int32(),
        "page": pa.int32(),
        "label": pa.string(),
        "role": pa.string(),
        "bbox": _BOX,
        "text": pa.string(),
        "headings": _STRINGS,
        "section": pa.int32(),
        "unit": pa.int32(),
        "figures": pa.list_(pa.int32()),
        "language": pa.string(),
        "icons": _AREAS,
        "cells": _CELLS,
    }
)

# For a model with layout or vision.
FEATURED_REGIONS = REGIONS.append(pa.field("look", pa.struct({"box": _BOX, "appearance": pa.binary()})))

VECTORS = pa.schema(
    {
        "page": pa.int32(),
        "heading": pa.string(),
        "regions": pa.list_(pa.int32()),
        "texts": _STRINGS,
        "terms": _STRINGS,
        "input": pa.string(),
        "tokens": pa.int32(),
        "part_vectors": pa.list_(pa.int32()),
        "pooled": pa.binary(),
        "signs": pa.binary(),
    }
)

# For each segment, the signs of its passages' mean vectors, one passage after another.
ROUTING = pa.schema({"segment": pa.string(), "signs": pa.binary()})

_PAGES = pa.list_(pa.struct({"manual": pa.string(), "page": pa.int32(), "score": pa.float64()}))
_REGION_HITS = pa.list_(
    pa.struct(
        {
            "manual": pa.string(),
            "page": pa.int32(),
            "label": pa.string(),
            "bbox": _BOX,
            "text": pa.string(),
            "score": pa.float64(),
            "image": pa.string(),
            "alt": pa.string(),
        }
    )
)
_EXTRA = pa.map_(pa.string(), pa.string())

ANSWERS = pa.schema(
    {
        "id": pa.string(),
        "question": pa.string(),
        "status": pa.string(),
        "text": pa.string(),
        "text_source": pa.string(),
        "markdown": pa.string(),
        "evidence": pa.string(),
        "confidence": pa.float64(),
        "pages": _PAGES,
        "regions": _REGION_HITS,
        "product": pa.string(),
        "language": pa.string(),
        "question_language": pa.string(),
        "reason": pa.string(),
        "candidate": pa.struct({"text": pa.string(), "manual": pa.string(), "page": pa.int32()}),
        "partial": pa.bool_(),
        "reader": pa.string(),
        "stale": pa.bool_(),
        "error": pa.string(),
        "review": pa.string(),
        "extra": _EXTRA,
    }
)

SEARCH_RESULTS = pa.schema(
    [ANSWERS.field(name) for name in ("id", "question", "pages", "regions", "stale", "error", "extra")]
)

CHANGES = pa.schema(
    {
        "id": pa.string(),
        "question": pa.string(),
        "change": pa.string(),
        "before": pa.string(),
        "after": pa.string(),
        "manuals": _STRINGS,
        "run": pa.string(),
    }
)

# Finished work in an output folder: JSON under the fingerprint of everything that it depends on.
JOURNAL = pa.schema({"key": pa.string(), "record": pa.string()})
