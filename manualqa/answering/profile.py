"""Which model fills which role. This is the only place where answering looks at a model's config."""

from dataclasses import dataclass
from functools import cache, partial

from manualqa.answering.generation import DecodingReader
from manualqa.answering.reader import QuotingReader, Reader
from manualqa.models.matching import matcher_for
from manualqa.models.presets import MULTILINGUAL, with_shipped_reader
from manualqa.models.ura.model import UraModel, load_model
from manualqa.retrieval.corpus import Corpus
from manualqa.retrieval.hits import fusion_of
from manualqa.retrieval.manual_index import ManualIndexes
from manualqa.retrieval.reading import read_windows
from manualqa.retrieval.reranking import rerank
from manualqa.retrieval.retriever import Retriever, SearchModels, SecondPass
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
    model: UraConfig

    def model_for(self, manual: str) -> UraConfig:
        is_multilingual = self.retriever.indexes.corpus.is_multilingual(manual)
        return with_shipped_reader(MULTILINGUAL) if is_multilingual else self.model


def load_profile(corpus: Corpus, config: UraConfig, options: RuntimeOptions, beams: int = 1) -> Profile:
    model = load_model(config, options)
    config = model.config
    indexes = ManualIndexes(corpus, matcher_for(model.options.device))
    multilingual = cache(lambda: _search_models(load_model(MULTILINGUAL, options), indexes))
    retriever = Retriever(indexes, _search_models(model, indexes), multilingual)
    reader = DecodingReader(indexes, model, config, beams) if config.has_decoder else QuotingReader(indexes)
    return Profile(retriever, reader, config.calibration, model.options, config)


def _search_models(model: UraModel, indexes: ManualIndexes) -> SearchModels:
    return SearchModels(model, fusion_of(model.config), _second_pass(model, indexes))


def _second_pass(model: UraModel, indexes: ManualIndexes) -> SecondPass | None:
    if weights := model.config.calibration.reader:
        return partial(read_windows, reader=model, weights=weights, indexes=indexes)
    return partial(rerank, reranker=model, indexes=indexes) if model.config.reranks_by else None
