"""One function a command. Each hands its arguments, by name, to the package's function of the same name."""

from typing import Annotated, Any

from typer import Argument, Option, Typer

import manualqa
from manualqa.cli import options as o
from manualqa.cli.terminal import show
from manualqa.layout.limits import MAX_PAGE_SECONDS
from manualqa.schemas.faq import STAGES
from manualqa.schemas.models import Retrieval
from manualqa.schemas.settings import DEFAULT_GRACE_DAYS
from manualqa.schemas.training import TEMPERATURE

app = Typer(
    help="Answer questions from PDF product manuals, with quotations and pictures. "
    "Every path may be local or s3://.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
)


def _call(command: str, arguments: dict[str, Any]) -> None:
    given = {name: value for name, value in arguments.items() if value is not None}
    as_json, max_errors = given.pop("json", False), given.pop("max_errors", 0)
    for name in given.keys() & {"keep_columns", "by", "without", "tasks", "modalities"}:
        given[name] = [part.strip() for value in given[name] for part in value.split(",") if part.strip()]
    if "fail_under" in given:
        from manualqa.evaluation.names import parse_floors

        given["fail_under"] = parse_floors(given["fail_under"])
    result = getattr(manualqa, command)(**given)
    show(command, result, given, as_json, max_errors)


@app.command()
def run(
    manuals: o.Manuals,
    questions: o.Questions,
    out: o.Out,
    store: Annotated[str | None, Option(metavar="DIR", help="The store; by default OUT.store.")] = None,
    model: o.Model = None,
    exclude: o.Exclude = None,
    allow_removal: o.AllowRemoval = False,
    dry_run: o.DryRun = False,
    page_seconds: o.PageSeconds = MAX_PAGE_SECONDS,
    min_confidence: o.MinConfidence = None,
    writer: o.Writer = None,
    writer_gpus: o.WriterGpus = 1,
    beams: o.Beams = 1,
    question_column: o.QuestionColumn = "question",
    id_column: o.IdColumn = "id",
    manual_column: o.ManualColumn = "manual",
    keep_columns: o.KeepColumns = None,
    baseline: o.Baseline = None,
    address: o.Address = None,
    workers: o.Workers = None,
    device: o.Device = "auto",
    engine: o.Engine = "auto",
    precision: o.Precision = "auto",
    max_errors: o.MaxErrors = 0,
    json: o.Json = False,
) -> None:
    """Index the manuals, then answer the questions."""
    _call("run", locals())


@app.command()
def index(
    manuals: o.Manuals,
    store: o.Store,
    model: o.Model = None,
    exclude: o.Exclude = None,
    allow_removal: o.AllowRemoval = False,
    dry_run: o.DryRun = False,
    page_seconds: o.PageSeconds = MAX_PAGE_SECONDS,
    repair: Annotated[bool, Option("--repair", help="Check every stored file, and rebuild the bad.")] = False,
    address: o.Address = None,
    workers: o.Workers = None,
    device: o.Device = "auto",
    engine: o.Engine = "auto",
    precision: o.Precision = "auto",
    max_errors: o.MaxErrors = 0,
    json: o.Json = False,
) -> None:
    """Build a store, or bring it up to date."""
    _call("index", locals())


@app.command()
def answer(
    questions: o.Questions,
    store: o.Store,
    out: o.Out,
    model: o.Model = None,
    snapshot: o.Snapshot = None,
    min_confidence: o.MinConfidence = None,
    writer: o.Writer = None,
    writer_gpus: o.WriterGpus = 1,
    beams: o.Beams = 1,
    question_column: o.QuestionColumn = "question",
    id_column: o.IdColumn = "id",
    manual_column: o.ManualColumn = "manual",
    keep_columns: o.KeepColumns = None,
    baseline: o.Baseline = None,
    allow_removal: o.AllowRemoval = False,
    address: o.Address = None,
    workers: o.Workers = None,
    device: o.Device = "auto",
    engine: o.Engine = "auto",
    precision: o.Precision = "auto",
    max_errors: o.MaxErrors = 0,
    json: o.Json = False,
) -> None:
    """Answer a file of questions, computing only what changed."""
    _call("answer", locals())


@app.command()
def ask(
    question: Annotated[str, Argument(help="The question, in quotes.")],
    store: o.Store,
    manual: o.Manual = "",
    out: Annotated[str | None, Option(metavar="DIR", help="Where crops go; by default the cache.")] = None,
    model: o.Model = None,
    snapshot: o.Snapshot = None,
    min_confidence: o.MinConfidence = None,
    writer: o.Writer = None,
    beams: o.Beams = 1,
    device: o.Device = "auto",
    engine: o.Engine = "auto",
    precision: o.Precision = "auto",
    json: o.Json = False,
) -> None:
    """Answer one question in the terminal."""
    _call("ask", locals())


@app.command()
def search(
    questions: o.Questions,
    store: o.Store,
    out: o.Out,
    regions: Annotated[bool, Option("--regions", help="Rank regions too.")] = False,
    model: o.Model = None,
    snapshot: o.Snapshot = None,
    question_column: o.QuestionColumn = "question",
    id_column: o.IdColumn = "id",
    manual_column: o.ManualColumn = "manual",
    keep_columns: o.KeepColumns = None,
    allow_removal: o.AllowRemoval = False,
    address: o.Address = None,
    workers: o.Workers = None,
    device: o.Device = "auto",
    engine: o.Engine = "auto",
    precision: o.Precision = "auto",
    max_errors: o.MaxErrors = 0,
    json: o.Json = False,
) -> None:
    """Rank pages or regions for a file of questions."""
    _call("search", locals())


@app.command()
def faq(
    store: o.Store,
    out: o.Out,
    manual: o.Manual = "",
    per_manual: Annotated[
        int | None, Option(metavar="N", help="Publish only each manual's N most useful.")
    ] = None,
    glossary: Annotated[
        str | None, Option(metavar="FILE", help="Concepts that give vague questions a subject, one a line.")
    ] = None,
    without: Annotated[
        list[str] | None, Option(metavar="A,B", help=f"Stages to switch off: {', '.join(STAGES)}.")
    ] = None,
    writer: Annotated[
        str | None,
        Option(metavar="MODEL", help="A Hugging Face instruct model that rephrases the questions."),
    ] = None,
    writer_gpus: o.WriterGpus = 1,
    model: o.Model = None,
    snapshot: o.Snapshot = None,
    baseline: o.Baseline = None,
    address: o.Address = None,
    workers: o.Workers = None,
    device: o.Device = "auto",
    engine: o.Engine = "auto",
    precision: o.Precision = "auto",
    max_errors: o.MaxErrors = 0,
    json: o.Json = False,
) -> None:
    """Write questions and answers from the manuals."""
    _call("faq", locals())


@app.command()
def evaluate(
    gold: Annotated[str, Argument(help="A question file with answer, pages and regions columns.")],
    store: o.Store,
    out: o.Out,
    answers: Annotated[str | None, Option(metavar="FILE", help="Score this file, and run no model.")] = None,
    baseline: o.Baseline = None,
    by: Annotated[list[str] | None, Option(metavar="A,B", help="Break down by these gold columns.")] = None,
    fail_under: Annotated[
        list[str] | None, Option(metavar="METRIC=VALUE", help="Exit with 1 if a metric is below this.")
    ] = None,
    model: o.Model = None,
    snapshot: o.Snapshot = None,
    min_confidence: o.MinConfidence = None,
    writer: o.Writer = None,
    writer_gpus: o.WriterGpus = 1,
    beams: o.Beams = 1,
    question_column: o.QuestionColumn = "question",
    id_column: o.IdColumn = "id",
    manual_column: o.ManualColumn = "manual",
    allow_removal: o.AllowRemoval = False,
    address: o.Address = None,
    workers: o.Workers = None,
    device: o.Device = "auto",
    engine: o.Engine = "auto",
    precision: o.Precision = "auto",
    max_errors: o.MaxErrors = 0,
    json: o.Json = False,
) -> None:
    """Score retrieval, text and regions against gold labels."""
    _call("evaluate", locals())


@app.command()
def train(
    data: Annotated[str, Argument(help="A gold file, a faq folder, or a PM209 or VisualMRC folder.")],
    out: Annotated[str, Option(metavar="DIR", help="The model folder. Checkpoints go in DIR.checkpoints.")],
    store: Annotated[str | None, Option(metavar="DIR", help="The store of the questions' manuals.")] = None,
    model: Annotated[
        str | None, Option(help="The preset or folder to start from; by default ura-small.")
    ] = None,
    tasks: Annotated[
        list[str] | None, Option(metavar="A,B", help="Of retrieval, text, selection and contrast.")
    ] = None,
    modalities: Annotated[
        list[str] | None, Option(metavar="A,B", help="Of text, layout and vision; by default text.")
    ] = None,
    retrieval: Annotated[Retrieval, Option(help="Late interaction, one vector a side, or both.")] = "fused",
    whole_pages: Annotated[
        bool, Option("--whole-pages", help="Encode and read pages, not passages.")
    ] = False,
    epochs: Annotated[int | None, Option(help="By default 3, unless --max-steps is given.")] = None,
    max_steps: Annotated[int | None, Option(metavar="N", help="Stop after this many steps.")] = None,
    batch_size: Annotated[int, Option(help="Questions in one worker's pass.")] = 8,
    accumulation: Annotated[int, Option(help="Passes in a step.")] = 1,
    learning_rate: Annotated[float | None, Option(help="By default 1e-4, or 1e-3 with LoRA.")] = None,
    lora_rank: Annotated[int, Option(help="Train adapters of this rank; 0 trains every weight.")] = 0,
    dropout: Annotated[bool, Option("--dropout", help="Use the backbone's dropout.")] = False,
    temperature: Annotated[float, Option(help="Of the retrieval and contrast losses.")] = TEMPERATURE,
    negatives: Annotated[int, Option(help="Wrong regions of the same page, for contrast.")] = 3,
    hard_negatives: Annotated[int, Option(help="Passages of other pages with the question's words.")] = 1,
    teacher: Annotated[bool, Option("--teacher", help="Learn from mini's cross-encoder too.")] = False,
    drills: Annotated[int, Option(metavar="N", help="Add N keyword questions for each given one.")] = 0,
    validation_share: Annotated[float, Option(help="About this share of the questions is held out.")] = 0.1,
    validate_every: Annotated[
        int | None, Option(metavar="STEPS", help="Validate and save this often; by default each epoch.")
    ] = None,
    seed: Annotated[int, Option(help="Decides the split, the order and the negatives.")] = 0,
    resume: Annotated[bool, Option("--resume", help="Go on from the last checkpoint, if any.")] = False,
    question_column: o.QuestionColumn = "question",
    id_column: o.IdColumn = "id",
    manual_column: o.ManualColumn = "manual",
    address: o.Address = None,
    workers: Annotated[
        int | None, Option(help="ZeRO ranks; by default one for each GPU, or else node.")
    ] = None,
    device: o.Device = "auto",
    precision: o.Precision = "auto",
    json: o.Json = False,
) -> None:
    """Train a model on labelled or generated questions."""
    _call("train", locals())


@app.command()
def inspect(
    store: o.Store,
    snapshot: o.Snapshot = None,
    manual: o.Manual = "",
    page: Annotated[int | None, Option(help="The page to draw, counted from 1.")] = None,
    out: Annotated[str | None, Option(metavar="PNG", help="Where to draw it.")] = None,
    json: o.Json = False,
) -> None:
    """List snapshots and manuals, or draw a page's regions."""
    _call("inspect", locals())


@app.command()
def gc(
    store: o.Store,
    grace_days: Annotated[float, Option(help="Keep what was current this recently.")] = DEFAULT_GRACE_DAYS,
    purge: Annotated[str | None, Option(metavar="MANUAL", help="Remove every trace of one manual.")] = None,
    dry_run: o.DryRun = False,
    json: o.Json = False,
) -> None:
    """Drop old snapshots and the files that only they need."""
    _call("gc", locals())


@app.command()
def fetch(model: o.Model = None, writer: o.Writer = None) -> None:
    """Download models, so that later runs need no network."""
    _call("fetch", locals())
