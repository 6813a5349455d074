"""Fitting a manual's words into a question: their case, their article, and who speaks."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import combinations, pairwise

from manualqa.layout.drafts import ICON
from manualqa.layout.markers import BULLETS, CIRCLED, opening_alert
from manualqa.question_writing.english import lexicon
from manualqa.question_writing.english.parser import dictionary, is_word
from manualqa.text.words import FUNCTION_WORDS

MAX_NAME_WORDS = 6
ACRONYM_LETTERS = range(3, 5)
# An ordinary word is a name if sentences capitalise it this often, and this much more often than not.
MIN_NAME_COUNT, NAME_RATIO = 3, 4

_MARKER = re.compile(
    rf"^(?:\s|{re.escape(ICON)}|[{BULLETS}{CIRCLED}*※]|[-–—‒] |\(?[A-Za-z][.)] |[A-Z]\d{{1,2}}(?:-\d)?[ —]"
    r"|(?i:step|option|method|chapter|part) \d+[:.]? |\(?\d{1,2}(?:\.\d{1,2})*(?:[.):]\s*| )(?=[A-Z\[]))+"
)
_ASIDE = re.compile(r"\s*[(（][^()]*[)）]")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*")
_INSIDE_SENTENCE = re.compile(r"(?<=[a-z,] )[A-Za-z][A-Za-z0-9]*")
_AFTER_ARTICLE = re.compile(
    r"\b(?:[Tt]he|[Yy]our) (?:[\w-]+ ){0,2}?([\w-]+)"
    r"(?=[.,]| (?:is|are|to|and|or|in|on|of|with|from|will|can)\b)"
)
_CAPITALISED_PAIR = re.compile(r"(?<=[a-z,] )(?!The |An? )[A-Z][\w-]*(?: [A-Z][\w-]*)+")
_ABSTRACT = re.compile("(?:[aeiouy].*ing|tion|ency|ity|service)$")
_NAME = re.compile(r"(?!\d+ )[A-Za-z0-9][\w'’/+&-]*(?: [\w'’/+&-]+)*", re.ASCII)
_PERSONS = (
    (r"\byou(?: are|['’]re)\b", "I am"),
    (r"\byou were\b", "I was"),
    (
        r"\b(to|for|from|with|of|near|(?:let|allow|help|give|tell|show|warn|remind)s?) you\b",
        r"\1 me",
    ),
    (r"\byou(?= to |\?)", "me"),
    (r"\byou\b", "I"),
    (r"\byour(self)?\b", r"my\1"),
)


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
    return lexicon.is_plural(lexicon.head_of(phrase)) or bool(
        re.search(" (?:and|&) ", phrase.split(" of ")[0])
    )


def _is_nominal(words: list[str]) -> bool:
    first, last = words[0], words[-1]
    is_verb = first in lexicon.PLAIN_VERBS or (
        last not in lexicon.ATTRIBUTES
        and (
            first in dictionary("verb") and first not in dictionary("noun") and first not in dictionary("adj")
        )
    )
    has_object = any(
        b in ("the", "your", "more") and a not in ("of", "for", "and") for a, b in pairwise(words)
    )
    is_cut = (
        first in lexicon.PREPOSITIONS | {"and", "or", "out"}
        or last in FUNCTION_WORDS | lexicon.PREPOSITIONS - lexicon.PARTICLES
    )
    is_clause = set(words) & FUNCTION_WORDS - {"the", "of", "and", "or", "for", "your"}
    is_adverb = last in dictionary("adv") and last.endswith(("ly", "oud")) and last not in dictionary("noun")
    ends_in_verb = last in lexicon.PLAIN_VERBS and last not in dictionary("noun")
    return not (is_verb or ends_in_verb or has_object or is_cut or is_clause or is_adverb)


class Phrasing:
    """Learns from one manual's sentences which of its words are names."""

    def __init__(self, texts: Sequence[str]) -> None:
        counts = Counter(word for text in texts for word in _INSIDE_SENTENCE.findall(text))
        self._counts = counts
        self._names = {name.lower(): name for text in texts for name in _CAPITALISED_PAIR.findall(text)}
        self._things = {word.lower() for text in texts for word in _AFTER_ARTICLE.findall(text)}
        self._usual = {word.lower(): word for word, _ in reversed(counts.most_common())}

    def cased(self, phrase: str) -> str:
        """As it would be written inside a sentence."""
        words = _WORD.sub(lambda word: self._cased(word[0], phrase.isupper()), phrase).split(" ")
        for place in range(1, len(words)):
            # Half a name, as in "energy Saving", is none.
            if words[place - 1].islower() and words[place].istitle() and self._counts[words[place].lower()]:
                words[place] = words[place].lower()
        for start, end in combinations(range(len(words) + 1), 2):
            if name := self._names.get(" ".join(words[start:end]).lower()):
                words[start:end] = name.split(" ")
        return " ".join(words)

    def _cased(self, word: str, shouting: bool) -> str:
        lower = word.lower()
        if word == "I" or word == lower or (len(word) == 1 and word != "A"):
            return word
        if lower in FUNCTION_WORDS or lower in lexicon.PREPOSITIONS:
            return lower
        if not (word.istitle() or (word.isupper() and (shouting or len(word) > 4))):
            return word
        usual = self._usual.get(lower, word)
        if is_word(word) and (len(word) > 3 or word.istitle() or self._counts[lower]):
            is_name = self._counts[usual] >= max(MIN_NAME_COUNT, NAME_RATIO * self._counts[lower])
            return usual if is_name else lower
        return lower if usual == lower else word

    def _is_known(self, word: str) -> bool:
        return (
            is_word(word) or word.lower() in self._usual or (word.isupper() and len(word) in ACRONYM_LETTERS)
        )

    def lowered(self, clause: str) -> str:
        """A sentence's opening, fit for the middle of another."""
        first, space, rest = clause.partition(" ")
        opens_name = rest[:1].isupper() and first.lower() not in FUNCTION_WORDS | lexicon.DETERMINERS
        return clause if opens_name else self.cased(first) + space + rest

    def definite(self, phrase: str) -> str:
        """Cased, and with "the" unless it has a determiner, or is a name or an activity."""
        phrase = self.cased(phrase)
        head = lexicon.head_of(phrase)
        is_name = not head.islower() and not lexicon.is_among(phrase, lexicon.PARTS | lexicon.PRODUCTS)
        is_activity = (
            bool(_ABSTRACT.search(head))
            and not self.is_thing(phrase)
            and head not in lexicon.ATTRIBUTES | {"setting", "specification"}
        )
        if (
            phrase.split()[0] in lexicon.DETERMINERS - {"new"}
            or is_name
            or is_activity
            or head in lexicon.MASS_NOUNS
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
        known = [word for word in _WORD.findall(label) if self._is_known(word)]
        return self.cased(label) if _is_nominal(words) and 3 * len(known) >= 2 * len(words) else None

    def topic(self, heading: str) -> str | None:
        """The noun phrase that a heading is about, unless it is about the document or about nothing."""
        label = re.sub(
            r"(?i)^(?:about|introduction to|overview of|description of|understanding) ", "", bare(heading)
        )
        words = (self.name(label) or "").split()
        while words and words[-1].lower() in lexicon.DOCUMENT_WORDS | {"and", "or"}:
            words.pop()
        return None if lexicon.EMPTY_WORDS.issuperset(map(str.lower, words)) else " ".join(words)
