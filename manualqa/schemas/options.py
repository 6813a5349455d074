"""Options are declared once, as annotated fields of a dataclass beside the code that uses them.

A command's function takes such dataclasses. `command` gives it one keyword for each field, and the command
line is built from those same keywords.
"""

import inspect
import os
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, is_dataclass
from functools import cache, wraps
from typing import Annotated, Any, Literal, NamedTuple, TypeVar, cast, get_args, get_origin

from manualqa.schemas.errors import ManualQAError

Result = TypeVar("Result")


@dataclass(frozen=True)
class Option:
    help: str
    # What the help shows for the value. With "A,B", the command line splits values at commas.
    metavar: str | None = None
    # The keyword, if it differs from the field's name.
    name: str | None = None
    is_argument: bool = False
    at_least: float | None = None
    at_most: float | None = None
    above: float | None = None
    below: float | None = None
    # For a value that the command line takes as a list of strings.
    parse: Callable[[list[str]], Any] | None = None


class Without(frozenset[str]):
    """Annotates a dataclass of options with the keywords that this command does not take."""


class Keyword(NamedTuple):
    parameter: inspect.Parameter
    option: Option

    @property
    def flag(self) -> str:
        # A keyword such as `import_` ends in an underscore only because Python reserves the word.
        return "--" + self.parameter.name.rstrip("_").replace("_", "-")

    @property
    def is_list(self) -> bool:
        return get_origin(self.parameter.annotation) is tuple


def command(function: Callable[..., Result]) -> Callable[..., Result]:
    keywords = keywords_of(function)
    signature = inspect.signature(function).replace(parameters=[k.parameter for k in keywords.values()])

    @wraps(function)
    def flat(*arguments: Any, **named: Any) -> Result:
        given = signature.bind(*arguments, **named).arguments
        values = {name: _checked(keywords[name], value) for name, value in given.items()}
        return cast(Result, _call(function, values))

    flat.__signature__ = signature  # type: ignore[attr-defined]
    return flat


@cache
def keywords_of(function: Callable[..., Any]) -> dict[str, Keyword]:
    """The function must not be wrapped by `command`."""
    return {keyword.parameter.name: keyword for keyword in _flattened(function, is_group=False)}


def _declared(target: Any) -> Iterator[tuple[inspect.Parameter, Any, Any]]:
    """Each parameter of a function or dataclass, with its type and its annotation's `Option` or `Without`."""
    for parameter in inspect.signature(target).parameters.values():
        hint = parameter.annotation
        kind, note = get_args(hint) if get_origin(hint) is Annotated else (hint, None)
        yield parameter, kind, note


def _flattened(target: Any, is_group: bool) -> Iterator[Keyword]:
    for parameter, kind, note in _declared(target):
        if is_dataclass(kind):
            yield from (k for k in _flattened(kind, is_group=True) if k.parameter.name not in (note or ()))
        else:
            passing = parameter.KEYWORD_ONLY if is_group else parameter.kind
            yield Keyword(
                parameter.replace(name=note.name or parameter.name, annotation=kind, kind=passing), note
            )


def _call(target: Any, values: Mapping[str, Any]) -> Any:
    arguments = {}
    for parameter, kind, note in _declared(target):
        if is_dataclass(kind):
            arguments[parameter.name] = _call(kind, values)
        elif (name := note.name or parameter.name) in values:
            arguments[parameter.name] = values[name]
    return target(**arguments)


def _checked(keyword: Keyword, value: Any) -> Any:
    option, kind = keyword.option, keyword.parameter.annotation
    if keyword.is_list:
        return (value,) if isinstance(value, str | os.PathLike) else tuple(value)
    if get_origin(kind) is Literal and value not in get_args(kind):
        raise ManualQAError(f"{keyword.flag} must be one of {', '.join(get_args(kind))}")
    bounds: dict[str, tuple[float | None, Callable[[float], bool]]] = {
        "at least": (option.at_least, lambda bound: value >= bound),
        "above": (option.above, lambda bound: value > bound),
        "at most": (option.at_most, lambda bound: value <= bound),
        "below": (option.below, lambda bound: value < bound),
    }
    for words, (bound, holds) in bounds.items():
        if bound is not None and value is not None and not holds(bound):
            raise ManualQAError(f"{keyword.flag} must be {words} {bound:g}")
    return value
