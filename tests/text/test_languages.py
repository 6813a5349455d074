import re
from importlib.resources import files

import pytest

from manualqa.text.languages import ENGLISH, cue_in_any_language, language

CODES = [path.name[:-5] for path in files("manualqa.text.languages").iterdir() if path.name.endswith(".toml")]


@pytest.mark.parametrize("code", CODES)
def test_a_language_has_only_known_keys_and_no_cue_that_matches_everything(code):
    for table, keys in language(code).data.items():
        assert keys.keys() <= ENGLISH.data[table].keys()
    for name in language(code).data["layout"]:
        assert not language(code).regex(f"layout.{name}").match("")


def test_a_language_without_a_file_is_neutral():
    assert language("fi").words("terms.function_words") == []
    assert not language("fi").regex("layout.warning").search("Warning")


def test_layout_cues_are_those_of_every_language():
    warning = re.compile(cue_in_any_language("layout.warning"))
    assert all(map(warning.fullmatch, ["caution", "achtung", "警告"]))


def test_a_misspelt_key_is_an_error():
    with pytest.raises(KeyError, match="warnings is not in"):
        language("de").cue("layout.warnings")
