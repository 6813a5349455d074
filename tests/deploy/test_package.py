"""What an installation needs."""

import ast
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

ROOT = Path(__file__).parents[2]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]


def imported_packages():
    for path in (ROOT / "manualqa").rglob("*.py"):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and not node.level:
                yield node.module.partition(".")[0]


def test_every_import_is_declared():
    extras = [lines for extra, lines in PROJECT["optional-dependencies"].items() if extra != "dev"]
    lines = [line for group in (PROJECT["dependencies"], *extras) for line in group]
    declared = {canonicalize_name(Requirement(line).name) for line in lines}
    providers = packages_distributions()
    foreign = set(imported_packages()) - sys.stdlib_module_names - {"manualqa"}
    assert "torch" in foreign
    assert {name for name in foreign if declared.isdisjoint(map(canonicalize_name, providers[name]))} == set()


def test_every_dependency_has_a_tested_version_that_it_allows():
    pins = [line.split("==") for line in (ROOT / "constraints.txt").read_text().splitlines() if "==" in line]
    tested = {canonicalize_name(name): version for name, version in pins}
    for requirement in map(Requirement, PROJECT["dependencies"]):
        assert tested[canonicalize_name(requirement.name)] in requirement.specifier, requirement
