"""All that follows retrieval: the default reader, then the language models that were asked for."""

from collections.abc import Mapping, Sequence

from manualqa.answering.findings import read
from manualqa.answering.llm.excerpt import DrawFigure
from manualqa.answering.llm.reader import LanguageModelReader
from manualqa.answering.llm.rewriting import rewrite
from manualqa.answering.profile import Profile
from manualqa.answering.retrieved import Retrieved
from manualqa.answering.settings import AnswerSettings
from manualqa.models.llm.prompts import LanguageModel, Role
from manualqa.retrieval.query import Request
from manualqa.schemas.answers import Finding


def read_and_write(
    profile: Profile,
    requests: Sequence[Request],
    retrieved: Sequence[Retrieved],
    settings: AnswerSettings,
    models: Mapping[Role, LanguageModel],
    draw: DrawFigure,
) -> list[Finding]:
    given = settings.min_confidence
    findings = read(profile, retrieved, profile.calibration.threshold if given is None else given)
    if "reader" in models:
        reader = LanguageModelReader(models["reader"], profile, settings.reading, draw)
        findings = reader.revise(requests, retrieved, findings, given)
    if "writer" in models:
        findings = rewrite(models["writer"], [request.question for request in requests], findings)
    return findings
