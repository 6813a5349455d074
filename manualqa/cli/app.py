"""The commands. Each takes the keywords of the package's function of the same name."""

import inspect
from collections.abc import Callable, Sequence
from typing import Any, Literal, NamedTuple, get_args, get_origin

from typer import Argument, Option, Typer

import manualqa
from manualqa.cli import wording
from manualqa.cli.terminal import show
from manualqa.schemas.options import Keyword, keywords_of


class Command(NamedTuple):
    help: str
    describe: wording.Describe
    has_json: bool = True
    # Whether single inputs can fail while the command goes on.
    has_max_errors: bool = False


COMMANDS = {
    "run": Command("Index the manuals, then answer the questions.", wording.run, has_max_errors=True),
    "index": Command("Build a store, or bring it up to date.", wording.index, has_max_errors=True),
    "answer": Command(
        "Answer a file of questions, computing only what changed.", wording.answer, has_max_errors=True
    ),
    "ask": Command("Answer one question in the terminal.", wording.ask),
    "search": Command("Rank pages or regions for a file of questions.", wording.search, has_max_errors=True),
    "faq": Command("Write questions and answers from the manuals.", wording.faq, has_max_errors=True),
    "review": Command("Approve, correct or reject answers.", wording.review, has_max_errors=True),
    "export": Command("Write the approved answers as a help centre.", wording.export),
    "evaluate": Command(
        "Score retrieval, text and regions against gold labels.", wording.evaluate, has_max_errors=True
    ),
    "train": Command("Train a model on labelled or generated questions.", wording.train),
    "inspect": Command("List snapshots and manuals, or draw a page's regions.", wording.inspect),
    "gc": Command("Drop old snapshots and the files that only they need.", wording.gc),
    "fetch": Command("Download models, so that later runs need no network.", wording.fetch, has_json=False),
}


def build_app(loaded: Sequence[str]) -> Typer:
    """Only the `loaded` commands are imported and can run. The others are listed, to keep --help quick."""
    app = Typer(
        help="Answer questions from PDF product manuals, with quotations and pictures. "
        "Every path may be local or s3://.",
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    for name, command in COMMANDS.items():
        app.command(name, help=command.help)(_callback(name, command) if name in loaded else lambda: None)
    return app


def _callback(name: str, command: Command) -> Callable[..., None]:
    function = getattr(manualqa, name)
    keywords = keywords_of(inspect.unwrap(function))

    def call(json: bool = False, max_errors: int = 0, **given: Any) -> None:
        arguments = {key: _value(keywords[key], value) for key, value in given.items() if value is not None}
        result = function(**arguments)
        show(result, None if json else command.describe(result, arguments), max_errors)

    parameters = list(map(_parameter, keywords.values()))
    if command.has_max_errors:
        tolerated = Option(0, min=0, help="Exit with 0 if no more inputs than this failed.")
        parameters.append(_keyword_only("max_errors", int, tolerated))
    if command.has_json:
        parameters.append(
            _keyword_only("json", bool, Option(False, "--json", help="Print the summary as JSON."))
        )
    call.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    call.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return call


def _parameter(keyword: Keyword) -> inspect.Parameter:
    name, kind, option = keyword.parameter.name, keyword.parameter.annotation, keyword.option
    default = ... if keyword.parameter.default is inspect.Parameter.empty else keyword.parameter.default
    if option.is_argument:
        return _keyword_only(name, str, Argument(help=option.help))
    if keyword.is_list or option.parse:
        kind, default = list[str], None
    elif get_origin(kind) is not Literal:
        kind = next((simple for simple in (bool, int, float) if simple in (kind, *get_args(kind))), str)
    return _keyword_only(name, kind, Option(default, keyword.flag, help=option.help, metavar=option.metavar))


def _keyword_only(name: str, kind: Any, info: Any) -> inspect.Parameter:
    return inspect.Parameter(name, inspect.Parameter.KEYWORD_ONLY, default=info, annotation=kind)


def _value(keyword: Keyword, value: Any) -> Any:
    if keyword.option.parse:
        return keyword.option.parse(value)
    if keyword.is_list and keyword.option.metavar == "A,B":
        return [part.strip() for text in value for part in text.split(",") if part.strip()]
    return value
