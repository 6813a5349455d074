"""From regions to the rows of a vectors file."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from manualqa.models.roles import Encoder
from manualqa.retrieval.codec import CODEC_VERSION, TOKEN_PRUNING_VERSION, Compressed, compress
from manualqa.retrieval.passages import cut_passages, parts_of, terms_of
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.models import UraConfig
from manualqa.schemas.regions import Region
from manualqa.text.languages import table_fingerprint


class EncodedPassages(NamedTuple):
    rows: list[dict[str, Any]]
    # The pages with a passage that went through the encoder.
    new_pages: set[int]


def encode_regions(
    regions: Mapping[int, Region],
    config: UraConfig,
    encoder: Encoder,
    find_stored: Callable[[list[str]], dict[str, Compressed]] = lambda _: {},
) -> EncodedPassages:
    """`find_stored` gives the vectors that exist already, by the fingerprint of the encoder's input."""
    passages = cut_passages(regions, config)
    parts = [parts_of(passage, regions) for passage in passages]
    maker = config.encoder_fingerprint, CODEC_VERSION, TOKEN_PRUNING_VERSION, table_fingerprint("terms")
    inputs = [fingerprint(maker, passage_parts) for passage_parts in parts]
    vectors = find_stored(inputs)
    new = [i for i, key in enumerate(inputs) if key not in vectors]
    for i, digest in zip(new, encoder.digest_passages([parts[i] for i in new]), strict=True):
        vectors[inputs[i]] = compress(digest, len(parts[i]), encoder.tokenizer)
    rows = [
        {**vars(passage), **vectors[key], "input": key, "terms": terms_of(pieces)}
        for passage, key, pieces in zip(passages, inputs, parts, strict=True)
    ]
    return EncodedPassages(rows, {passages[i].page for i in new})
