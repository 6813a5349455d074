"""What identifies a model. A snapshot records it, so that a store is read by the model that made it."""

from dataclasses import asdict, dataclass, field, fields, replace
from typing import Any, Literal, Self

from manualqa.schemas.fingerprints import fingerprint

Modality = Literal["text", "layout", "vision"]
# Late interaction, one vector a side, or both along with the lexical signal.
Retrieval = Literal["tokens", "pooled", "fused"]
# The paper's page retrieval, textual answer and visual answer, and the thesis's region retrieval.
# "reading" trains a question encoder and a cross-encoder, and leaves the stored vectors as they are.
Task = Literal["retrieval", "text", "selection", "contrast", "reading"]
Pooling = Literal["mean", "cls", "max", "weightedmean", "lasttoken"]


@dataclass(frozen=True)
class Backbone:
    """A pretrained model: a Hugging Face Hub repository pinned to one commit, or a folder's full path."""

    repository: str
    revision: str


@dataclass(frozen=True)
class SentenceEncoder:
    """How a sentence-transformers model makes one vector of a text."""

    pooling: Pooling
    query_prompt: str
    passage_prompt: str
    # The folders of its dense layers.
    dense: tuple[str, ...]


@dataclass(frozen=True)
class ReaderWeights:
    """How a trained reader's outputs combine with those of search."""

    # Of late interaction, the pooled cosine and BM25, in a passage's score.
    fusion: tuple[float, float, float]
    # Of the reader's logit for a window, in the window's score.
    relevance: float
    # Scores times this are logits of the chance that each window is the one that answers.
    sharpness: float
    # They make a region's logit that of a chance.
    region_scale: float = 1.0
    region_bias: float = 0.0


@dataclass(frozen=True)
class Calibration:
    # Two logistic regressions: that the manual has an answer, and that if so it was found.
    # The last weight of each is its bias.
    answerable: tuple[float, ...]
    found: tuple[float, ...]
    # The default of --min-confidence.
    threshold: float
    # Multiplies the model's cosines, so that they spread as `mini`'s do, which the other weights assume.
    scale: float = 1.0
    # Set for a model with a trained reader.
    reader: ReaderWeights | None = None


# For the presets without a trained reader. Fitted for `mini-base`.
PRESET_CALIBRATION = Calibration(answerable=(13.0, 4.9, 0.0, -3.6), found=(3.9, -0.5), threshold=0.46)
# Fitted to nothing. The confidence then only orders the answers, and none is withheld for it.
NO_CALIBRATION = Calibration(answerable=(0.0, 1.0, 0.0, 0.0), found=(1.0, 0.0), threshold=0.0)


@dataclass(frozen=True)
class Trained:
    # SHA-256 of the weights file.
    weights: str
    tasks: tuple[Task, ...]
    retrieval: Retrieval
    calibration: Calibration
    # Where a copy of that file lies. It is set on loading and never saved, so that folders can move.
    location: str = field(default="", compare=False)


@dataclass(frozen=True)
class UraConfig:
    name: str
    encoder: Backbone
    # A separate model for joint encoding. Without one, the encoder does both jobs.
    cross_encoder: Backbone | None
    writer: Literal["quotation", "decoder"]
    # Longer inputs are windowed.
    separate_tokens: int = 256
    joint_tokens: int = 384
    # Which of the modalities a page's tokens carry. Vision is on when it has a backbone.
    text: bool = True
    layout: bool = False
    vision: Backbone | None = None
    # Encode a page in one piece, as the paper does, rather than in passages.
    whole_pages: bool = False
    # A decoder reads the best passage's page, as in the paper, rather than its section from there on.
    reads_pages: bool = True
    trained: Trained | None = None
    # Set by --encoder.
    sentence: SentenceEncoder | None = None
    # False once --encoder or --reranker has replaced a part of a preset.
    is_calibrated: bool = True

    @property
    def has_decoder(self) -> bool:
        return self.writer == "decoder"

    @property
    def has_reader(self) -> bool:
        return self.has_learnt("reading")

    @property
    def reranks_by(self) -> Literal["relevance", "select"] | None:
        """The task of the URA module that reranks passages, if it has one."""
        if self.cross_encoder:
            return "select" if self.has_reader else "relevance"
        # A decoder's selector has learnt to choose within the right page, not between pages.
        return "select" if self.has_learnt("selection") and not self.has_decoder else None

    @property
    def has_markers(self) -> bool:
        """Whether each region opens with a token for its class."""
        return self.cross_encoder is None or self.needs_features or not self.text

    @property
    def needs_features(self) -> bool:
        return self.layout or self.vision is not None

    @property
    def features_fingerprint(self) -> str:
        return fingerprint(self.vision and asdict(self.vision))[:8]

    @property
    def retrieval(self) -> Retrieval:
        if self.trained:
            return self.trained.retrieval
        return "tokens" if self.has_decoder else "fused"

    @property
    def calibration(self) -> Calibration:
        if self.trained:
            return self.trained.calibration
        return PRESET_CALIBRATION if self.is_calibrated else NO_CALIBRATION

    def with_weights_at(self, location: str) -> Self:
        return replace(self, trained=self.trained and replace(self.trained, location=location))

    def without_training(self) -> Self:
        return replace(self, trained=None)

    def with_calibration(self, calibration: Calibration) -> Self:
        assert self.trained is not None
        return replace(self, trained=replace(self.trained, calibration=calibration))

    def has_learnt(self, task: Task) -> bool:
        return self.trained is not None and task in self.trained.tasks

    @property
    def encoder_fingerprint(self) -> str:
        """Covers everything that the stored vectors depend on."""
        parts: list[object] = [self.encoder.repository, self.encoder.revision, self.separate_tokens]
        # T5 has had markers from the start; for another backbone they make a difference.
        if (self.trained and not self.has_reader) or (self.has_markers and not self.has_decoder):
            inputs = self.has_markers, self.text, self.layout, self.features_fingerprint, self.whole_pages
            parts += [*inputs, self.trained and self.trained.weights]
        if self.sentence:
            parts.append(asdict(self.sentence))
        return fingerprint(*parts)

    def to_json(self) -> dict[str, Any]:
        """Switches that are at their defaults are left out."""
        record = asdict(self)
        if self.trained:
            del record["trained"]["location"]
            if not self.calibration.reader:
                del record["trained"]["calibration"]["reader"]
        for option in fields(self):
            if not option.name.endswith("_tokens") and record[option.name] == option.default:
                del record[option.name]
        return record

    @classmethod
    def from_json(cls, record: dict[str, Any]) -> Self:
        nested: dict[str, Any] = {
            key: Backbone(**record[key]) for key in ("encoder", "cross_encoder", "vision") if record.get(key)
        }
        if sentence := record.get("sentence"):
            nested["sentence"] = SentenceEncoder(**sentence | {"dense": tuple(sentence["dense"])})
        if trained := record.get("trained"):
            scalars = trained["calibration"]
            reader = scalars.get("reader")
            calibration = Calibration(
                tuple(scalars["answerable"]),
                tuple(scalars["found"]),
                scalars["threshold"],
                scalars["scale"],
                reader and ReaderWeights(**reader | {"fusion": tuple(reader["fusion"])}),
            )
            nested["trained"] = Trained(
                trained["weights"], tuple(trained["tasks"]), trained["retrieval"], calibration
            )
        return cls(**record | nested)
