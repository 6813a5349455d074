"""An option is declared once, and reaches the command line and the Python function from there."""

import inspect
import re
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

import pytest
from typer.main import get_command

import manualqa
from manualqa import ManualQAError
from manualqa.cli.app import COMMANDS, build_app
from manualqa.schemas.options import Option, Without, command


@dataclass(frozen=True)
class Group:
    size: Annotated[int, Option("", at_least=1, below=9)] = 3
    tags: Annotated[tuple[str, ...], Option("", name="with_tags")] = ()
    mode: Annotated[Literal["a", "b"], Option("")] = "a"
    hidden: Annotated[int, Option("")] = 7


@command
def example(path: Annotated[str, Option("")], group: Annotated[Group, Without({"hidden"})]):
    return path, group


def test_a_groups_fields_become_keywords():
    assert list(inspect.signature(example).parameters) == ["path", "size", "with_tags", "mode"]
    assert example("p", size=1, with_tags="one") == ("p", Group(1, ("one",)))
    with pytest.raises(TypeError, match="hidden"):
        example("p", hidden=1)


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"size": 0}, "--size must be at least 1"),
        ({"size": float("nan")}, "--size must be at least 1"),
        ({"size": 9}, "--size must be below 9"),
        ({"mode": "c"}, "--mode must be one of a, b"),
    ],
)
def test_a_bad_value_is_named_by_its_flag(given, message):
    with pytest.raises(ManualQAError, match=message):
        example("p", **given)


def flags_of(name):
    options = get_command(build_app([name])).commands[name].params
    return {flag for option in options for flag in option.opts if flag.startswith("--")}


def test_every_function_is_a_command():
    assert set(COMMANDS) == set(manualqa.__all__) - {"ManualQAError", "open"}


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_documented(name):
    pages = (Path(__file__).parents[2] / "docs").glob("*.md")
    documented = {
        flag for page in pages for flag in re.findall(r"--[a-z-]+", page.read_text(encoding="utf-8"))
    }
    assert flags_of(name) - documented == set()
