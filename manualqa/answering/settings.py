"""The options that change an answer after retrieval."""

from dataclasses import asdict, dataclass, field, replace
from typing import Annotated, Any, Self

from manualqa.answering.llm.choice import INSTRUCTIONS
from manualqa.answering.retrieved import SHORTLIST_WORDS
from manualqa.models.llm.files import takes_images
from manualqa.models.llm.options import LanguageModels
from manualqa.models.presets import with_shipped_reader
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.models import UraConfig
from manualqa.schemas.options import Option

FIGURES_FOR_A_LOCAL_READER = 4


@dataclass(frozen=True)
class ReaderSettings:
    """What a language model that is the reader gets to see."""

    below: Annotated[
        float | None,
        Option("Only answers less confident than X go to it.", "X", "reader_below", at_least=0, at_most=1),
    ] = None
    words: Annotated[
        int,
        Option(
            "Words of the manual in a prompt.", "N", "reader_words", at_least=100, at_most=SHORTLIST_WORDS
        ),
    ] = 2100
    figures: Annotated[
        int | None,
        Option("Figures in a prompt; by default 4 for a local model.", "N", "reader_figures", at_least=0),
    ] = None


@dataclass(frozen=True)
class AnswerSettings:
    min_confidence: Annotated[
        float | None,
        Option("Below this, the status is no_answer; by default the model's own.", at_least=0, at_most=1),
    ] = None
    models: LanguageModels = field(default_factory=LanguageModels)
    reading: ReaderSettings = field(default_factory=ReaderSettings)
    beams: Annotated[
        int, Option("Beams for a model with a decoder; 1 is greedy.", at_least=1, at_most=16)
    ] = 1

    def __post_init__(self) -> None:
        if not self.models.reader and self.reading != ReaderSettings():
            raise ManualQAError("--reader-below, --reader-words and --reader-figures need a --reader")

    def pinned(self) -> Self:
        """With each local model at one revision, and with what follows from its files."""
        models, reading = self.models.pinned(), self.reading
        if reader := models.local.get("reader"):
            wanted = FIGURES_FOR_A_LOCAL_READER if reading.figures is None else reading.figures
            reading = replace(reading, figures=wanted if takes_images(reader) else 0)
        return replace(self, models=models, reading=reading)

    def threshold(self, model: UraConfig) -> float:
        own = with_shipped_reader(model).calibration.threshold
        # 0 and 0.0 must give one fingerprint.
        return float(own if self.min_confidence is None else self.min_confidence)

    def to_json(self, model: UraConfig) -> dict[str, Any]:
        """What answers depend on. A model is known by its name, whatever its address."""
        record = {"min_confidence": self.threshold(model), "writer": self.models.writer, "beams": self.beams}
        if not self.models.reader:
            return record
        # Unless it is given, each of the two readers has its own threshold.
        given = None if self.min_confidence is None else self.threshold(model)
        reading = {f"reader_{name}": value for name, value in asdict(self.reading).items()}
        reader = {"reader": self.models.reader, "reader_prompt": fingerprint(INSTRUCTIONS)}
        return {**record, "min_confidence": given, **reader, **reading}
