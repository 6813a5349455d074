"""From the options to models that reply."""

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager

from manualqa.models.llm.checked import CheckedModel
from manualqa.models.llm.options import LanguageModels
from manualqa.models.llm.prompts import LanguageModel, Role
from manualqa.schemas.settings import RuntimeOptions


@contextmanager
def open_models(
    options: LanguageModels, open_local: Callable[[Role], LanguageModel | None]
) -> Iterator[dict[Role, LanguageModel]]:
    """A local model for which `open_local` gives None is left out. Nothing is sent yet."""
    with ExitStack() as clients:
        models: dict[Role, LanguageModel | None] = {role: open_local(role) for role in options.local}
        for role in options.urls:
            from manualqa.models.llm.endpoint import EndpointModel

            models[role] = clients.enter_context(closing(EndpointModel(role, options)))
        yield {role: CheckedModel(model) for role, model in models.items() if model}


def in_this_process(pinned: str, runtime: RuntimeOptions) -> LanguageModel:
    from manualqa.models.llm.local import load_local_model

    return load_local_model(pinned, runtime)
