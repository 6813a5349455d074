"""Which model fills which role. This is the only place where answering looks at a model's config."""

from dataclasses import dataclass

from manualqa.answering.generation import DecodingReader
from manualqa.answering.reader import QuotingReader, Reader
from manualqa.models.matching import matcher_for
from manualqa.models.ura.model import load_model
from manualqa.retrieval.corpus import Corpus
from manualqa.retrieval.hits import fusion_of
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.retrieval.retriever import Retriever
from manualqa.schemas.models import Calibration, UraConfig
from manualqa.schemas.settings import RuntimeOptions


@dataclass(frozen=True)
class Profile:
    """The models that answer from one corpus, with the calibration that was fitted for them."""

    retriever: Retriever
    reader: Reader
    calibration: Calibration
    # How the models run on this machine.
    runtime: RuntimeOptions


def load_profile(corpus: Corpus, config: UraConfig, options: RuntimeOptions, beams: int = 1) -> Profile:
    model = load_model(config, options)
    indexes = ManualIndexes(corpus, matcher_for(model.options.device))
    retriever = Retriever(indexes, model, fusion_of(config), model if config.reranks_by else None)
    reader = DecodingReader(indexes, model, config, beams) if config.has_decoder else QuotingReader(indexes)
    return Profile(retriever, reader, config.calibration, model.options)
