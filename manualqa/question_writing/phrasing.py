"""Fitting a manual's words into a question: their case, their article, and who speaks."""

import re
from collections import Counter
from collections.abc import Sequence

from manualqa.layout.drafts import ICON
from manualqa.layout.markers import BULLETS, CIRCLED, opening_alert
from manualqa.question_writing import lexicon
from manualqa.question_writing.english import is_word
from manualqa.retrieval.words import FUNCTION_WORDS

MAX_NAME_WORDS = 6

_MARKER = re.compile(
    rf"^(?:\s|{re.escape(ICON)}|[{BULLETS}{CIRCLED}*※]|[-–—‒] |\(?[A-Za-z][.)] |[A-Z]\d{{1,2}}(?:-\d)?[ —]"
    r"|(?i:step|option|method|chapter|part) \d+[:.]? |\(?\d{1,2}(?:\.\d{1,2})*(?:[.):]\s*| )(?=[A-Z\[]))+"
)
_ASIDE = re.compile(r"\s*[(（][^()]*[)）]")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_INSIDE_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][A-Za-z0-9]*")
_AFTER_ARTICLE = re.compile(
    r"\b(?:[Tt]he|[Yy]our) (?:[\w-]+ ){0,2}?([\w-]+)(?=[.,]| (?:is|are|to|and|or|in|on|of|with|from|will|can)\b)"
)
_NAME = re.compile(r"[A-Za-z0-9][\w'’/+&-]*(?: [\w'’/+&-]+)*", re.ASCII)
_PERSONS = (
    (r"\byou(?: are|['’]re)\b", "I am"),
    (r"\byou were\b", "I was"),
    (
        r"\b(to|for|from|with|of|near|behind|(?:let|allow|help|give|tell|show|alert|warn|remind)s?) you\b",
        r"\1 me",
    ),
    (r"\byou\b", "I"),
    (r"\byour(self)?\b", r"my\1"),
)
_NO_ARTICLE = lexicon.word_set("mode music content data software audio video text sound power water air")


def unmarked(text: str) -> str:
    """Without the bullet, number or "Note:" that opens it."""
    text = _MARKER.sub("", text)
    if opening_alert(text):
        text = _MARKER.sub("", re.sub(r"^\W*[\w. ]+\W*", "", text))
    return text.strip()


def bare(text: str) -> str:
    """A heading or label without its number, icons, asides and closing punctuation."""
    text = _ASIDE.sub("", _MARKER.sub("", text).replace(ICON, " "))
    return " ".join(re.sub(r"[\[\]®™*]", "", text).split()).rstrip(".:!： ")


def first_person(text: str) -> str:
    for pattern, replacement in _PERSONS:
        text = re.sub(pattern, replacement, text, flags=re.IGNORECASE)
    return text


def be(phrase: str) -> str:
    return "are" if _is_many(phrase) else "is"


def do(phrase: str) -> str:
    return "do" if _is_many(phrase) else "does"


def _is_many(phrase: str) -> bool:
    return lexicon.is_plural(lexicon.head_of(phrase)) or " and " in phrase.split(" of ")[0]


class Phrasing:
    """Learns from one manual's sentences which of its words are names."""

    def __init__(self, texts: Sequence[str]) -> None:
        counts = Counter(word for text in texts for word in _INSIDE_SENTENCE.findall(text))
        self._counts = counts
        self._things = {word.lower() for text in texts for word in _AFTER_ARTICLE.findall(text)}
        self._usual = {word.lower(): word for word, _ in reversed(counts.most_common())}

    def cased(self, phrase: str) -> str:
        """As it would be written inside a sentence."""
        return _WORD.sub(lambda word: self._cased(word[0], phrase.isupper()), phrase)

    def _cased(self, word: str, shouting: bool) -> str:
        lower = word.lower()
        if word == "I" or word == lower or (len(word) == 1 and word != "A"):
            return word
        if lower in FUNCTION_WORDS or lower in lexicon.PREPOSITIONS:
            return lower
        if not (word.istitle() or (word.isupper() and (shouting or len(word) > 4))):
            return word
        usual = self._usual.get(lower, lower if is_word(word) and (len(word) > 3 or word.istitle()) else word)
        return lower if self._counts[lower] * 3 >= self._counts[usual] > 0 else usual

    def lowered(self, clause: str) -> str:
        """A sentence's opening, fit for the middle of another."""
        first, space, rest = clause.partition(" ")
        opens_name = rest[:1].isupper() and first.lower() not in FUNCTION_WORDS | lexicon.DETERMINERS
        return clause if opens_name else self.cased(first) + space + rest

    def definite(self, phrase: str) -> str:
        """Cased, and with "the" unless it has a determiner, or is a name or an activity."""
        phrase = self.cased(phrase)
        head = lexicon.head_of(phrase)
        is_name = not head.islower() and not lexicon.is_among(phrase, lexicon.PARTS) and head != "TV"
        is_activity = head.endswith("ing") and head not in ("setting", "warning", "rating", "ring", "housing")
        if (
            phrase.split()[0] in lexicon.DETERMINERS - {"new"}
            or is_name
            or is_activity
            or head in _NO_ARTICLE
        ):
            return phrase
        return f"the {phrase}"

    def is_thing(self, phrase: str) -> bool:
        """The manual speaks of "the" so-and-so, as it does not of "the routine" in "routine cleaning"."""
        return lexicon.head_of(phrase).lower() in self._things or lexicon.is_among(phrase, lexicon.PARTS)

    def name(self, text: str) -> str | None:
        """A label as a short English noun phrase, if it is one."""
        label = bare(text).replace(" / ", "/").replace(" & ", " and ")
        words = label.lower().split()
        if not _NAME.fullmatch(label) or len(words) > MAX_NAME_WORDS or len(label) < 3:
            return None
        if (
            set(words) & FUNCTION_WORDS - {"the", "of", "and", "or", "for", "your"}
            or words[-1] in FUNCTION_WORDS
        ):
            return None
        opens_instruction = words[0] in lexicon.PLAIN_VERBS or (
            words[0] in lexicon.INSTRUCTION_VERBS and not lexicon.DETERMINERS.isdisjoint(words[1:3])
        )
        known = [word for word in _WORD.findall(label) if is_word(word) or word.lower() in self._usual]
        if opens_instruction or words[0] in ("for", "of", "and", "or") or 3 * len(known) < 2 * len(words):
            return None
        return self.cased(label)

    def topic(self, heading: str) -> str | None:
        """The noun phrase that a heading is about, unless it is about the document or about nothing."""
        label = re.sub(
            r"(?i)^(?:about|introduction to|overview of|description of|understanding) ", "", bare(heading)
        )
        words = (self.name(label) or "").split()
        while words and words[-1].lower() in lexicon.DOCUMENT_WORDS | {"and", "or"}:
            words.pop()
        return None if lexicon.EMPTY_WORDS.issuperset(map(str.lower, words)) else " ".join(words)
