"""`manualqa fetch`: the one step that needs the network."""

from typing import Annotated

from manualqa.infra.folder import Location
from manualqa.models.llm.files import model_folder, pin_model
from manualqa.models.presets import DEFAULT_PRESET
from manualqa.models.runtimes.choice import prepare_runtime
from manualqa.runs.arguments import EncoderName, RerankerName
from manualqa.runs.model_choice import chosen_model
from manualqa.schemas.options import Option, command
from manualqa.schemas.settings import RuntimeOptions


@command
def fetch(
    *,
    model: Annotated[Location, Option("A preset or a trained folder.")] = DEFAULT_PRESET,
    encoder: EncoderName = None,
    reranker: RerankerName = None,
    reader: Annotated[str | None, Option("A Hugging Face instruct model.", "MODEL")] = None,
    writer: Annotated[str | None, Option("A Hugging Face instruct model.", "MODEL")] = None,
) -> None:
    """Download a model at its pinned revisions, prepare it for this CPU, and get any reader and writer."""
    prepare_runtime(chosen_model(model, None, encoder, reranker), RuntimeOptions())
    for name in filter(None, (reader, writer)):
        model_folder(pin_model(name))
