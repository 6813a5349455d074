"""Which language a text is in."""

from collections.abc import Sequence


def question_language(text: str, candidates: Sequence[str]) -> str:
    from py3langid import rank

    return next((code for code, _ in rank(text) if code in candidates), candidates[0])
