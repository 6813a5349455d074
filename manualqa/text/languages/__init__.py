"""All that depends on a human language, as one TOML file for each. `en.toml` describes every key."""

import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

from manualqa.schemas.fingerprints import fingerprint

# A regular expression that matches nothing.
_NEVER = "(?!)"


@dataclass(frozen=True, eq=False)
class Language:
    # ISO 639-1.
    code: str
    # By table, then by key.
    data: dict[str, dict[str, list[str]]]

    def entries(self, key: str) -> list[str]:
        """`key` is "table.name". A language that lacks it has no entries."""
        table, name = key.split(".")
        if name not in _languages()["en"].data[table]:
            raise KeyError(f"{key} is not in en.toml")
        return self.data.get(table, {}).get(name, [])

    def words(self, key: str) -> list[str]:
        return " ".join(self.entries(key)).split()

    def cue(self, key: str) -> str:
        """A regular expression that matches any of the entries."""
        return _any_of(self.entries(key))

    @property
    def edge(self) -> str:
        """A regular expression for the start or end of a word. Empty in a script without spaces."""
        return "".join(self.entries("reading.word_edge"))

    def regex(self, key: str, flags: int = re.IGNORECASE) -> re.Pattern[str]:
        return re.compile(self.cue(key), flags)


def language(code: str) -> Language:
    """A language without a file is neutral: it has no stemmer, no function words and no cues."""
    return _languages().get(code) or Language(code, {})


def all_languages() -> list[Language]:
    return list(_languages().values())


def cue_in_any_language(key: str) -> str:
    """For text whose language is not known yet."""
    return _any_of([entry for known in _languages().values() for entry in known.entries(key)])


def words_in_any_language(key: str) -> frozenset[str]:
    return frozenset(word for known in _languages().values() for word in known.words(key))


def table_fingerprint(table: str) -> str:
    """Changes when any language's entries in this table do."""
    return fingerprint(
        {code: known.data[table] for code, known in _languages().items() if table in known.data}
    )


def _any_of(patterns: list[str]) -> str:
    return f"(?:{'|'.join(dict.fromkeys(patterns)) or _NEVER})"


@cache
def _languages() -> dict[str, Language]:
    paths = {path.name: path for path in files(__name__).iterdir() if path.name.endswith(".toml")}
    found = {}
    for name, path in sorted(paths.items()):
        code = name.removesuffix(".toml")
        found[code] = Language(code, tomllib.loads(path.read_text(encoding="utf-8")))
    return found


ENGLISH = language("en")
