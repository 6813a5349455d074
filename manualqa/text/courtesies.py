"""What surrounds the content of one message: greeting, sign-off, signature and legal notices."""

import re

from manualqa.text.languages import cue_in_any_language
from manualqa.text.scripts import count_words

# A greeting may come below a subject and a banner.
_GREETING_LINES = 3
# A line of a signature is shorter than this, or is no sentence.
_MIN_PROSE_WORDS = 5


def _cue(name: str) -> str:
    return f"(?i:{cue_in_any_language(f'messages.{name}')})"


# Without digits, so that a model or an error code is never taken for a name.
_NAME = r"(?:[A-ZÀ-ÞА-Я][^\W\d_]{0,20}(?:['’-][^\W\d_]{1,20})?\.?)"
_ADDRESSEE = rf"(?:{_NAME}|{_cue('addressee')})"
_SENTENCE_START = r"(?:^|(?<=[.!?。！？]) ?)"

_REPLY_MARK = rf"{_cue('subject_prefix')}(?:\[\d+\])? ?[:：]"
_SUBJECT_PREFIX = re.compile(rf"(?:{_REPLY_MARK}\s*|\[{_cue('subject_tag')}\]\s*)+")
_GREETING = re.compile(
    rf"{_cue('greeting')}(?:(?:,? {_ADDRESSEE}){{0,5}} ?[,!.:，！：、。]*$"
    rf"|(?: {_ADDRESSEE}){{0,4}}(?: ?[,!，！、。]+|\. | [-–—] )\s*)"
)
_PLEASANTRY = re.compile(rf"{_cue('pleasantry')}(?:[.!,]\s*|$)")
_SIGN_OFFS = rf"{_cue('sign_off')}(?:(?:[,.!]| and| &)? {_cue('sign_off')}){{0,2}}"
_SIGN_OFF = re.compile(
    rf"{_SENTENCE_START}{_SIGN_OFFS}(?: ?[,.!，。！-]{{1,3}}(?: {_NAME}){{0,3}})?(?: :\))?$"
)
_SIGNATURE_RULE = re.compile(r"[-_=*—]{2,}")
_DEVICE = re.compile(rf"{_SENTENCE_START}{_cue('device')}(?: [^\s?,]{{1,60}}){{0,5}}$")
_NOTICE = re.compile(rf"{_SENTENCE_START}[*\[ ]{{0,4}}{_cue('notice')}")
_CONTACT = re.compile(
    rf"(?:{_cue('contact_label')}\.?:? ?)?"
    r"(?:\+?[\d(][\d ()./-]{7,20}\d|[\w.+-]{1,64}@[\w.-]{3,80}|(?:https?://|www\.)\S{1,200})"
    r"(?: ?[|•·].{0,120})?"
)
_PICTURE = re.compile(r"\[(?:cid|image):[^\]\n]{0,200}\]")
_CONTENT_LABEL = re.compile(rf"{_cue('content_label')}\b")
_ASKS = re.compile(rf"[?？](?!\w+=)|^{_cue('question_start')}\b|\b{_cue('request')}\b")
_SENTENCE_END = tuple(".!?。！？")


def asks(text: str) -> bool:
    """Whether this holds a question, a request or a complaint."""
    return bool(_ASKS.search(text))


def has_subject_prefix(line: str) -> bool:
    return bool(_SUBJECT_PREFIX.match(line))


def content_lines(lines: list[str]) -> list[str]:
    """The lines of one message that say something, none of them empty."""
    lines = _without_notices([_PICTURE.sub("", line).strip() for line in lines])
    return _without_signature(_without_opening(lines))


def _without_opening(lines: list[str]) -> list[str]:
    kept = list(lines)
    for at in [at for at, line in enumerate(lines) if line][:_GREETING_LINES]:
        for pattern in (_SUBJECT_PREFIX, _GREETING, _PLEASANTRY):
            if found := pattern.match(kept[at]):
                kept[at] = kept[at][found.end() :]
    return kept


def _without_notices(lines: list[str]) -> list[str]:
    kept = []
    in_notice = False
    for line in lines:
        if notice := _NOTICE.search(line):
            kept.append("" if in_notice else line[: notice.start()])
            in_notice = True
        elif not in_notice or not line or line.endswith(("?", "？")):
            kept.append(line)
            in_notice = False
        # A notice may be wrapped over several lines, and the message may go on right below it.
        in_notice = in_notice and not line.endswith(_SENTENCE_END)
    return kept


def _without_signature(lines: list[str]) -> list[str]:
    """After a sign-off, lines are dropped until one reads like content again, as a postscript does."""
    kept: list[str] = []
    in_signature = False
    for line in lines:
        if _CONTACT.fullmatch(line):
            _drop_name_block(kept)
            in_signature = in_signature or kept[-1:] == [""]
        elif ending := _ending(line):
            kept.append(line[: ending.start()])
            in_signature = any(kept)
        elif not in_signature or _is_content(line):
            kept.append(line)
            in_signature = False
    return [line for line in kept if line]


def _ending(line: str) -> re.Match[str] | None:
    device = _DEVICE.search(line)
    if device and not asks(device[0]):
        return _SIGN_OFF.search(line[: device.start()]) or device
    return _SIGNATURE_RULE.fullmatch(line) or _SIGN_OFF.search(line)


def _drop_name_block(kept: list[str]) -> None:
    """A signature without a sign-off: a paragraph of names and titles, above a number or an address."""
    start = len(kept)
    while start and kept[start - 1]:
        start -= 1
    if any(kept[:start]) and all(line[0].isupper() and not _is_content(line) for line in kept[start:]):
        del kept[start:]


def _is_content(line: str) -> bool:
    """Names, titles and addresses are mostly capitalised words. In doubt, a line is kept."""
    if asks(line) or _CONTENT_LABEL.match(line):
        return True
    words = line.split()
    is_sentence = count_words(line) >= _MIN_PROSE_WORDS or line.endswith(_SENTENCE_END)
    if line.isupper():
        return is_sentence or len(words) > 2
    uncapitalised = sum(word[0].isalpha() and not word[0].isupper() for word in words)
    return 2 * uncapitalised >= len(words) and (len(words) > 1 or is_sentence)
