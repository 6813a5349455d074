"""The words of an exported help centre, by language."""

import tomllib
from functools import cache
from importlib.resources import files

# In the order in which they are shown. An editor's own categories follow them.
CATEGORIES = "how_to", "troubleshooting", "parts", "facts"


@cache
def site_labels(language: str) -> dict[str, str]:
    labels = tomllib.loads((files("manualqa.text") / "site_labels.toml").read_text(encoding="utf-8"))
    return dict(labels.get(language, labels["en"]))


def category_name(category: str, language: str) -> str:
    return site_labels(language)[category] if category in CATEGORIES else category
