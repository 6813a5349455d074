"""Flan-T5-base on CTranslate2, with the lengths of `reading.py`. Prints answers a second as JSON."""

import json
import os
import tempfile
import time

import ctranslate2
import numpy as np
import transformers

MODEL = "google/flan-t5-base"
ROWS, TOKENS_IN, TOKENS_OUT = 24, 300, 32


def main() -> None:
    tokenizer, rates = transformers.AutoTokenizer.from_pretrained(MODEL), {}
    ids = np.random.default_rng(0).integers(3, 32000, (ROWS, TOKENS_IN))
    rows = [tokenizer.convert_ids_to_tokens(row) for row in ids.tolist()]
    lengths = {"beam_size": 1, "min_decoding_length": TOKENS_OUT, "max_decoding_length": TOKENS_OUT}
    with tempfile.TemporaryDirectory() as folder:
        ctranslate2.converters.TransformersConverter(MODEL).convert(folder, force=True)
        for precision in ("float32", "int8"):
            translator = ctranslate2.Translator(folder, compute_type=precision, intra_threads=os.cpu_count())
            translator.translate_batch(rows[:1], **lengths)
            start = time.perf_counter()
            translator.translate_batch(rows, **lengths)
            rates[f"CTranslate2, {precision}"] = round(ROWS / (time.perf_counter() - start), 2)
    print(json.dumps(rates))


if __name__ == "__main__":
    main()
