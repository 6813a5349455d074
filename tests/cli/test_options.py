"""The command line and the Python functions are one interface."""

import inspect
from pathlib import Path

import pytest
from typer.main import get_command

import manualqa
from manualqa.cli.commands import app
from manualqa.schemas.settings import Compute
from manualqa.workers.engine.cluster import Cluster

COMMANDS = {command.callback.__name__: command.callback for command in app.registered_commands}
TERMINAL_ONLY = {"json", "max_errors"}


def defaults_of(function):
    defaults = {}
    for name, parameter in inspect.signature(function).parameters.items():
        if parameter.kind is parameter.VAR_KEYWORD:
            defaults |= {key: defaults_of(Cluster)[key] for key in Compute.__annotations__}
        elif name not in TERMINAL_ONLY:
            defaults[name] = parameter.default
    return defaults


def test_every_function_is_a_command():
    assert set(COMMANDS) == set(manualqa.__all__) - {"ManualQAError"}


@pytest.mark.parametrize("name", COMMANDS)
def test_options_match_the_function(name):
    options, keywords = defaults_of(COMMANDS[name]), defaults_of(getattr(manualqa, name))
    assert options.keys() == keywords.keys()
    for option, default in options.items():
        # An option that is None is not passed on, so the function must have a default of its own.
        assert (
            keywords[option] is not inspect.Parameter.empty
            if default is None
            else keywords[option] == default
        )


@pytest.mark.parametrize("name", COMMANDS)
def test_every_option_is_documented(name):
    docs = "".join(
        page.read_text(encoding="utf-8") for page in (Path(__file__).parents[2] / "docs").glob("*.md")
    )
    flags = [
        flag for option in get_command(app).commands[name].params for flag in option.opts if "--" in flag
    ]
    assert [flag for flag in flags if flag not in docs] == []
