"""`examples/pm209.sh`, up to the point where training would start, and the settings that it switches on."""

import os
import shlex
import subprocess
from dataclasses import replace

import pytest
from typer.main import get_command

from manualqa.answering.decoder_input import parts_to_read
from manualqa.cli.app import build_app
from manualqa.models.presets import PRESETS
from manualqa.retrieval.hits import fusion_of
from manualqa.retrieval.passages import cut_passages
from manualqa.schemas.models import PRESET_CALIBRATION, Trained
from manualqa.schemas.regions import Role
from manualqa.training.plan import model_to_train, tasks_to_train
from tests.answering.library import Draft
from tests.pipelines.corpus import EXAMPLES


@pytest.mark.parametrize(
    ("row", "tasks", "signals"),
    [
        ("PRg", ("retrieval",), (0, 1, 0)),
        ("PR", ("retrieval",), (1, 0, 0)),
        ("PRg+TA", ("retrieval", "text"), (0, 1, 0)),
        ("PR+TA", ("retrieval", "text"), (1, 0, 0)),
        ("URA", ("retrieval", "text", "selection"), (1, 0, 0)),
    ],
)
def test_each_row_is_a_valid_command_with_the_papers_settings(tmp_path, row, tasks, signals):
    (tmp_path / "manualqa").symlink_to("/bin/echo")
    environment = os.environ | {"PATH": f"{tmp_path}:{os.environ['PATH']}"}
    printed = subprocess.check_output(
        [EXAMPLES / "pm209.sh", "data", "work", row], env=environment, text=True
    )
    given, _, _ = (
        get_command(build_app([name])).commands[name].make_context(name, rest).params
        for name, *rest in map(shlex.split, printed.splitlines())
    )
    assert [given[name] for name in ("model", "epochs", "batch_size", "learning_rate")] == [
        "ura-base",
        20,
        8,
        3e-5,
    ]
    model = replace(PRESETS["ura-base"], trained=Trained("", tasks, given["retrieval"], PRESET_CALIBRATION))
    assert tasks_to_train(model, given["tasks"][0].split(",")) == tasks
    assert fusion_of(model).weights == signals


def test_the_papers_model_takes_pages_and_the_default_one_a_section_from_the_passage_on():
    draft = Draft().section("Codes").add(Role.ROW, "F1 overflow", "F2 no water").turn_page()
    regions = dict(enumerate(draft.add(Role.ROW, "F3 blocked", joined=True).section("Next").regions))

    def encoded_and_read(whole_pages):
        model = model_to_train(PRESETS["ura-small"], (), whole_pages)
        [passage] = [passage for passage in cut_passages(regions, model) if "F2 no water" in passage.texts]
        return list(passage.texts), [
            part.text for part in parts_to_read(regions, passage.regions, model).values()
        ]

    assert encoded_and_read(True) == (["Codes", "F1 overflow", "F2 no water"],) * 2
    assert encoded_and_read(False) == (["F2 no water"], ["Codes", "F2 no water", "F3 blocked"])
