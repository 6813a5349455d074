"""The first stage: which few manuals a question is put to, or why it is put to none."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from manualqa.catalog.vocabulary import Wording
from manualqa.retrieval.corpus import Corpus
from manualqa.retrieval.query import Request, Route
from manualqa.retrieval.routing.naming import Naming, ProductNames
from manualqa.retrieval.routing.nearest import PassageSigns
from manualqa.retrieval.routing.scope import Scope
from manualqa.text.codes import without_references
from manualqa.text.messages import clean_message

MANUALS_SEARCHED = 5
# A manual whose nearest passage is further than this behind the best manual's is not searched.
FIT_MARGIN = 0.1
# A name that the catalogue lacks is looked for in the text of this many of the nearest manuals.
MANUALS_CHECKED = 16

# Some of the manuals. None stands for all of them.
Among = frozenset[str] | None
# By manual, best first: the cosine of its nearest passage.
Fits = dict[str, float]


class ManualRouter:
    """`encode` gives the mean vectors of texts, by the multilingual encoder if its flag is set."""

    def __init__(self, corpus: Corpus, encode: Callable[[Sequence[str], bool], NDArray[np.float32]]) -> None:
        self._corpus, self._encode = corpus, encode
        self._wording = lru_cache(32)(self._read_wording)
        # What covers the whole corpus is slow to build, so it has caches of its own.
        self._names, self._all_names = lru_cache(32)(self._build_names), lru_cache(1)(self._build_names)
        self._signs, self._all_signs = lru_cache(8)(PassageSigns), lru_cache(2)(PassageSigns)
        self._groups = lru_cache(8)(self._by_encoder)

    def route(self, requests: Sequence[Request]) -> list[Route]:
        questions = [clean_message(request.question) for request in requests]
        names = [self._names(one.scope) if one.scope else self._all_names(()) for one in requests]
        namings = [own.read(question) for own, question in zip(names, questions, strict=True)]
        candidates = self._candidates(requests, questions, names, namings)
        return list(map(self._route, questions, names, namings, candidates))

    def _route(self, question: str, names: ProductNames, naming: Naming, candidates: list[str]) -> Route:
        manuals = names.confirmed(naming, candidates)
        if not manuals:
            is_named = bool(naming.mentions or naming.of_kind)
            return Route(question, (), "unknown_product" if is_named else "not_found")
        return Route(
            without_references(names.without_names(question, naming, manuals)), tuple(sorted(manuals))
        )

    def _candidates(
        self,
        requests: Sequence[Request],
        questions: list[str],
        names: list[ProductNames],
        namings: list[Naming],
    ) -> list[list[str]]:
        found: list[list[str]] = [[] for _ in requests]
        searches: dict[Among, dict[int, str]] = defaultdict(dict)
        for place, (request, naming) in enumerate(zip(requests, namings, strict=True)):
            among = naming.manuals if naming.manuals is not None else frozenset(request.scope) or None
            if naming.manuals is not None and len(naming.manuals) <= MANUALS_SEARCHED:
                found[place] = self._readable(naming.manuals)
            elif not naming.of_kind or self._readable(naming.of_kind):
                question = names[place].without_names(questions[place], naming, sorted(among or ())[:1])
                for some in {among, naming.of_kind or among}:
                    searches[some][place] = question
        fits = {among: self._fits(among, asked) for among, asked in searches.items()}
        for place, (request, naming) in enumerate(zip(requests, namings, strict=True)):
            among = naming.manuals if naming.manuals is not None else frozenset(request.scope) or None
            if place in searches.get(among, ()):
                of_kind = fits[naming.of_kind][place] if naming.of_kind else []
                nearest = _preferring(of_kind, fits[among][place])
                if naming.has_doubts:
                    nearest = [
                        _only(own, names[place].confirmed(naming, list(own)[:MANUALS_CHECKED]))
                        for own in nearest
                    ]
                found[place] = self._chosen(nearest, among)
        return found

    def _fits(self, among: Among, questions: dict[int, str]) -> dict[int, list[Fits]]:
        """For each question, the fits of each encoder's manuals. Two encoders' cosines do not compare."""
        by_question: dict[int, list[Fits]] = {place: [] for place in questions}
        for is_multilingual, manuals in self._groups(among).items():
            vectors = self._encode(list(questions.values()), is_multilingual)
            signs = (self._signs if among else self._all_signs)(self._corpus.signs, manuals, vectors.shape[1])
            for place, own in zip(questions, signs.nearest(vectors), strict=True):
                by_question[place] += [own] if own else []
        return by_question

    def _chosen(self, by_encoder: list[Fits], among: Among) -> list[str]:
        chosen: dict[str, str] = {}
        for fits in by_encoder:
            least = max(fits.values(), default=0.0) - FIT_MARGIN
            close = [name for name, fit in fits.items() if fit >= least]
            # Equal fits mean equal text. One manual for each text comes first, so that a difference shows.
            leaders = {fits[name]: name for name in reversed(close)}.values()
            for name in sorted(close, key=lambda name: name not in leaders)[:MANUALS_SEARCHED]:
                revisions = [one for one in self._corpus.catalog.revisions(name) if not among or one in among]
                for one in self._readable(frozenset([name, *revisions])):
                    chosen.setdefault(self._corpus.content_id(one), one)
        return list(chosen.values())

    def _readable(self, manuals: frozenset[str]) -> list[str]:
        """Of several copies of one PDF, the first."""
        names = sorted((name for name in manuals if name in self._corpus.names()), reverse=True)
        return sorted({self._corpus.content_id(name): name for name in names}.values())

    def _by_encoder(self, among: Among) -> dict[bool, frozenset[str]]:
        names = frozenset(self._corpus.names()) if among is None else among & frozenset(self._corpus.names())
        multilingual = frozenset(filter(self._corpus.is_multilingual, names))
        return {flag: own for flag, own in ((False, names - multilingual), (True, multilingual)) if own}

    def _build_names(self, scope: Scope) -> ProductNames:
        return ProductNames(self._corpus, scope, self._wording)

    def _read_wording(self, name: str) -> Wording | None:
        if name not in self._corpus.names():
            return None
        return Wording(region.text for region in self._corpus.regions(name).values())


def _only(fits: Fits, manuals: list[str]) -> Fits:
    return {name: fits[name] for name in manuals}


def _preferring(of_kind: list[Fits], overall: list[Fits]) -> list[Fits]:
    """The manuals of the kind that the question speaks of, unless others fit it much better."""
    best_of_kind, best = (max((max(f.values()) for f in some), default=-1.0) for some in (of_kind, overall))
    return of_kind if of_kind and best_of_kind >= best - FIT_MARGIN else overall
