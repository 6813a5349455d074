"""More examples at no cost: a few words of a sentence as the question, and its passage as the answer.

They teach a model to look for a question's words and to copy, which a few hundred questions cannot.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from itertools import cycle, groupby, islice
from operator import attrgetter
from random import Random

from manualqa.schemas.passages import Passage
from manualqa.schemas.questions import Gold, GoldRegion, Question
from manualqa.text.languages import ENGLISH
from manualqa.text.words import FUNCTION_WORDS, sentences, words
from manualqa.training.examples import Example, TrainingManual, examples_of

WORDS_ASKED = range(2, 6)
HEADING_SHARE = 0.4
# People use words that the answer does not.
STRAY_WORDS = 0, 0, 1, 1, 2

_FRAMES = ENGLISH.entries("training.question_frames")


def drill_examples(
    like: Sequence[Example],
    manuals: Mapping[str, TrainingManual],
    each: int,
    seed: int,
    spared: Sequence[Example] = (),
) -> Iterator[Example]:
    """`each` for every example, from its own manual, but from no page that a `spared` example is on."""
    by_manual = attrgetter("manual")
    for name, own in groupby(sorted(like, key=by_manual) if each else (), key=by_manual):
        barred = {page for example in spared if example.manual == name for page in example.pages}
        yield from examples_of(
            list(drills_of(name, manuals[name], list(own), each, barred, seed)), manuals[name]
        )


def drills_of(
    name: str, manual: TrainingManual, like: Sequence[Example], each: int, barred: Collection[int], seed: int
) -> Iterator[Gold]:
    """From passages in the examples' languages."""

    def language(passage: Passage) -> str:
        return manual.regions[passage.regions[0]].language

    random, languages = Random(f"{seed} {name}"), {language(manual.passages[e.passage]) for e in like}
    usable = [
        (passage, lines)
        for passage in manual.passages
        if passage.page not in barred and language(passage) in languages and (lines := _lines(passage))
    ]
    random.shuffle(usable)
    for passage, lines in islice(cycle(usable), each * len(like)):
        line = random.choice(lines)
        places = random.sample(range(len(line)), min(len(line), random.choice(WORDS_ASKED)))
        asked = [line[place] for place in sorted(places)]
        if random.random() < HEADING_SHARE:
            asked += _meaningful(passage.heading.rpartition(" > ")[2])[:2]
        for _ in range(random.choice(STRAY_WORDS)):
            stray = random.choice(random.choice(random.choice(usable)[1]))
            asked.insert(random.randrange(len(asked) + 1), stray)
        question = Question("", random.choice(_FRAMES).format(" ".join(dict.fromkeys(asked))), name, {})
        boxes = tuple(
            GoldRegion(r.page, r.label, r.bbox) for r in map(manual.regions.__getitem__, passage.regions)
        )
        yield Gold(question, name, "\n".join(passage.texts).strip(), (passage.page,), boxes, (), {})


def _lines(passage: Passage) -> list[list[str]]:
    found = (_meaningful(sentence) for text in passage.texts for sentence in sentences(text))
    return [line for line in found if len(line) > WORDS_ASKED.start]


def _meaningful(text: str) -> list[str]:
    return [word for word in words(text) if word.isalpha() and len(word) > 2 and word not in FUNCTION_WORDS]
