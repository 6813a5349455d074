"""Writing systems that put no spaces between words: Thai, kana and Han."""

import re

UNSPACED_LETTERS = "\u0e00-\u0e7f\u3040-\u30ff\u3400-\u9fff"
# The letters, and the punctuation and full-width forms that are set with them.
UNSPACED = re.compile(f"[{UNSPACED_LETTERS}\u3000-\u303f\uff00-\uffef]")
UNSPACED_CHARACTERS_PER_WORD = 2


def count_words(text: str) -> int:
    unspaced = 0 if text.isascii() else len(UNSPACED.findall(text))
    return len(text.split()) + unspaced // UNSPACED_CHARACTERS_PER_WORD
