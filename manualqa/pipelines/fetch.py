"""`manualqa fetch`: the one step that needs the network."""

from typing import Annotated

from manualqa.infra.folder import Location
from manualqa.models.llm.files import pin_writer, writer_folder
from manualqa.models.presets import DEFAULT_PRESET, find_model
from manualqa.models.runtimes.choice import fetch_model, resolve_runtime
from manualqa.schemas.options import Option, command
from manualqa.schemas.settings import RuntimeOptions


@command
def fetch(
    *,
    model: Annotated[Location, Option("A preset or a trained folder.")] = DEFAULT_PRESET,
    writer: Annotated[str | None, Option("A Hugging Face instruct model.", "MODEL")] = None,
) -> None:
    """Download a model at its pinned revisions, and a writer if one is named, and prepare it for this CPU."""
    config = find_model(model)
    fetch_model(config, resolve_runtime(config, RuntimeOptions()))
    if writer:
        writer_folder(pin_writer(writer))
