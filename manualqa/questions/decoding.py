"""From bytes to text. A file in an encoding that cannot be told for sure is refused, not garbled."""

import codecs
import re
from contextlib import suppress

from manualqa.schemas.errors import ManualQAError

# The mark of UTF-32 begins with that of UTF-16, so it comes first.
_MARKED = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
}
# What spreadsheets write. All but the first are candidates only so that they are not taken for the first.
_CODE_PAGES = (
    *("cp1252", "cp1250", "cp1251", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258", "cp874"),
    *("cp932", "gb18030", "big5", "cp949", "koi8-r", "cp866", "cp850", "mac-roman"),
)
# A few accents fit several code pages about equally. Windows-1252 wins with this share of the best score.
_MIN_SCORE_SHARE = 0.75
# Plain text fits every code page, and would hide the difference. The detector sees only this much of it.
_CONTEXT_BYTES = 15
_LONG_PLAIN_RUN = re.compile(rb"[\0-\x7f]{%d,}" % (2 * _CONTEXT_BYTES))
# Files that were joined end to end keep their byte-order marks.
_BYTE_ORDER_MARK = re.compile("(?<![^\r\n])\ufeff+")
# Text that was copied from a chat or a wiki may still be inside its Markdown code fence.
_FENCED = re.compile(r"\s*```\w*([\r\n].*[\r\n])```\s*", re.DOTALL)
_ADVICE = "Save it as UTF-8."


def decode(data: bytes) -> str:
    encoding = next((name for mark, name in _MARKED.items() if data.startswith(mark)), "utf-8")
    # Binary files, and UTF-16 without its mark, have a NUL at once; later ones are padding.
    if encoding == "utf-8" and b"\0" in data[:8]:
        raise ManualQAError(f"it is not text in UTF-8, UTF-16 or Windows-1252. {_ADVICE}")
    try:
        text = data.decode(encoding)
    except UnicodeDecodeError as error:
        if encoding != "utf-8":
            raise ManualQAError(f"it is damaged {encoding.upper()} text. {_ADVICE}") from None
        text = _windows_1252(data, line=len(data[: error.start + 1].splitlines()))
    if "\ufeff" in text:
        text = _BYTE_ORDER_MARK.sub("", text)
    if fenced := _FENCED.fullmatch(text):
        text = fenced[1]
    # Old Windows programs end a file with Ctrl-Z.
    return text.rstrip("\x1a").replace("\0", "")


def _windows_1252(data: bytes, line: int) -> str:
    """`line` is the first one that is not UTF-8."""
    from chardet import detect_all

    _refuse_mixture(data.splitlines(), line)
    sample = _LONG_PLAIN_RUN.sub(lambda run: run[0][:_CONTEXT_BYTES] + run[0][-_CONTEXT_BYTES:], data)
    guesses = detect_all(sample, ignore_threshold=True, include_encodings=_CODE_PAGES, compat_names=False)
    best = guesses[0]
    if best["encoding"] is None:
        raise ManualQAError(f"it is not text in UTF-8, UTF-16 or Windows-1252. {_ADVICE}")
    likely = [guess for guess in guesses if guess["confidence"] >= _MIN_SCORE_SHARE * best["confidence"]]
    readings = {sample.decode(guess["encoding"] or "ascii", "replace") for guess in likely}
    with suppress(UnicodeDecodeError):
        if sample.decode("cp1252") in readings:
            return data.decode("cp1252")
    raise ManualQAError(
        f"line {line} is not UTF-8, and looks like the code page {best['encoding']}. {_ADVICE}"
    )


def _refuse_mixture(lines: list[bytes], other_line: int) -> None:
    for number, line in enumerate(lines, 1):
        if not line.isascii() and line.decode(errors="ignore").encode() == line:
            raise ManualQAError(
                f"it mixes encodings: line {number} is UTF-8, and line {other_line} is not. "
                "Save each of the files that it was made from as UTF-8."
            )
