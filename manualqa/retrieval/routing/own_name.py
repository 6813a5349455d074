"""Taking a product's name out of a question that is asked of its own manual."""

import re
from collections.abc import Iterable

from manualqa.retrieval.routing.products import NAME_MARK, without_marked_names
from manualqa.schemas.regions import Region
from manualqa.text.languages import ENGLISH

_WORD = re.compile(r"[^\W_]+")
_MODEL_NUMBER = re.compile(r"[^\W\d_]+-?\d{2,}\w*")
_OWNED = re.compile(rf"\b{ENGLISH.cue('reading.name_owner')} $", re.IGNORECASE)
_GENERIC = frozenset(ENGLISH.words("reading.cover_words"))


class OwnName:
    def __init__(self, file_name: str, cover: str, regions: Iterable[Region]) -> None:
        stem = file_name.rpartition("/")[2]
        title = _WORD.findall(f"{stem} {cover}".casefold())
        title += map(_plain, _MODEL_NUMBER.findall(cover))
        written = {word for region in regions for word in _WORD.findall(region.text)}
        self._title = set(title) - _GENERIC
        # A brand or a model is never written in lower case, whereas "Child Lock" on a cover is.
        self._proper = {word for word in self._title if not (word.isalpha() and word in written)}
        # A brand comes first. Further on, a capitalised word may be a feature, such as Bluetooth.
        self._brands = {*_WORD.findall(stem.casefold())[:1], *_WORD.findall(cover.casefold())[:1]}
        models = {_plain(model) for model in _MODEL_NUMBER.findall(cover)}
        # If the manual covers several models, the model's number picks the answer, so it stays.
        self._variants = models if len(models) > 1 else set()

    def removed_from(self, question: str) -> str:
        marked, position = [], 0
        for start, end in self._runs(question):
            if self._is_name(question[start:end], is_owned=bool(_OWNED.search(question[:start]))):
                marked += [question[position:start], NAME_MARK]
                position = end
        return without_marked_names("".join([*marked, question[position:]]), question) if marked else question

    def _runs(self, question: str) -> list[tuple[int, int]]:
        """Where the question has words of the title, one after another."""
        runs: list[tuple[int, int]] = []
        for word in re.finditer(r"[^\W_]+(?:-[^\W_]+)*", question):
            if self._title.issuperset(_WORD.findall(word[0].casefold())) or _plain(word[0]) in self._title:
                follows = bool(runs) and question[runs[-1][1] : word.start()] == " "
                runs.append((runs.pop()[0] if follows else word.start(), word.end()))
        return runs

    def _is_name(self, run: str, is_owned: bool) -> bool:
        if any(_plain(word) in self._variants for word in run.split()):
            return False
        proper = [word for word in _WORD.findall(run.casefold()) if word in self._proper]
        has_model = bool(_MODEL_NUMBER.search(run))
        has_brand = not self._brands.isdisjoint(proper)
        if has_brand:
            return is_owned or has_model or len(proper) > 1
        return has_model and (is_owned or len(proper) > 1)


def _plain(word: str) -> str:
    return word.replace("-", "").casefold()
