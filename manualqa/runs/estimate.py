"""A dry run's estimate of the work and the tokens. Nothing is sent, and nothing is written."""

from collections.abc import Mapping, Sequence
from random import Random

from manualqa.answering.findings import retrieve
from manualqa.answering.llm.choice import INSTRUCTIONS, REPLY_TOKENS
from manualqa.answering.llm.reader import first_prompts
from manualqa.answering.profile import load_profile
from manualqa.answering.settings import AnswerSettings
from manualqa.models.llm.prompts import BYTES_PER_TOKEN, Prompt
from manualqa.results.formats import ANSWERS
from manualqa.results.journal import scratch_database
from manualqa.results.output import Output
from manualqa.retrieval.corpus import StoredCorpus
from manualqa.retrieval.query import Request
from manualqa.runs.incremental import IncrementalRun
from manualqa.runs.model_calls import ModelCalls
from manualqa.runs.model_choice import OpenSnapshot
from manualqa.runs.publication import PublishOptions
from manualqa.runs.question_batch import QuestionBatch
from manualqa.schemas.questions import Question
from manualqa.schemas.settings import RuntimeOptions
from manualqa.schemas.summaries import AnswerPlan, Usage
from manualqa.workers.engine.executor import Compute, Executor

# So many questions are really looked up, and stand for the rest.
SAMPLE_SIZE = 100
BYTES_PER_WORD = 6


def plan_answers(
    source: OpenSnapshot | None,
    questions: Sequence[Question],
    output: Output,
    settings: AnswerSettings,
    compute: Compute,
) -> AnswerPlan:
    """Without a snapshot, every question counts as one prompt of the full length."""
    if source is None:
        count = len({(question.text, question.manual) for question in questions if not question.error})
        tokens = round((len(INSTRUCTIONS) + settings.reading.words * BYTES_PER_WORD) / BYTES_PER_TOKEN)
        estimate = _usage(count, 0, count * tokens) if settings.models.reader else None
        return {"questions": len(questions), "to_compute": count, "estimate": estimate}
    with scratch_database() as database:
        executor = Executor(compute, settings.models.local)
        run = IncrementalRun(executor, source, output, ANSWERS, PublishOptions(), database)
        unfinished = QuestionBatch(run, questions, settings.to_json(source.model), dry_run=True).unfinished
        calls = ModelCalls({}, settings.models.names, run.journal)
        estimate = _estimate(source, unfinished, settings, calls) if settings.models.reader else None
    return {"questions": len(questions), "to_compute": len(unfinished), "estimate": estimate}


def _estimate(
    source: OpenSnapshot, requests: Mapping[str, Request], settings: AnswerSettings, calls: ModelCalls
) -> Usage:
    if not requests:
        return _usage(0, 0, 0)
    sample = [requests[key] for key in Random(0).sample(sorted(requests), min(SAMPLE_SIZE, len(requests)))]
    corpus = StoredCorpus(source.store, source.snapshot)
    profile = load_profile(corpus, source.model, RuntimeOptions())
    prompts: list[Prompt] = list(
        first_prompts(profile, sample, retrieve(profile, sample), settings.reading).values()
    )
    new = [prompt for prompt in prompts if calls.recorded("reader", prompt) is None]
    counts = len(new), len(prompts) - len(new), sum(prompt.estimated_tokens for prompt in new)
    return _usage(*(round(count * len(requests) / len(sample)) for count in counts))


def _usage(prompts: int, reused: int, tokens: int) -> Usage:
    output_tokens = prompts * REPLY_TOKENS
    return {"prompts": prompts, "reused": reused, "input_tokens": tokens, "output_tokens": output_tokens}
