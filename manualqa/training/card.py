"""The model card of a trained folder."""

import json
from collections.abc import Mapping

from manualqa.schemas.models import UraConfig
from manualqa.schemas.training import TrainSummary

_CARD = """---
library_name: manualqa
base_model: {base}
pipeline_tag: document-question-answering
---

# A trained URA model

It answers questions on product manuals, through `manualqa index MANUALS --store STORE --model THIS_FOLDER`.
The weights are those that differ from the base model's, whose licence applies.
It reads pages by: {modalities}. {writing}

## Training

{training_questions:,} questions and {drills:,} drills on {manuals:,} manuals, for {steps:,} steps.
Workers: {workers}, on {device} in {precision}.
The weights are those of step {best_step:,}, which had the lowest validation loss.

```json
{options}
```

| step | training loss | validation loss |
| --- | --- | --- |
{losses}

## Validation

Of {validation_questions:,} held-out questions, {first_page_right:.1%} have the right page first.
The threshold, {threshold}, withholds {withheld:.1%} of them{unanswerable}.
The checkpoint and the threshold were chosen on these same questions, and people's questions are harder than
generated ones. Run `manualqa evaluate` on your own.
"""
_WRITING = {
    "decoder": "Its decoder writes the text, and may invent it or repeat its training data.",
    "quotation": "It only quotes.",
}


def model_card(model: UraConfig, summary: TrainSummary) -> str:
    """It names no manual and quotes no question, as a folder may be published."""
    abstains = summary["held_out"]["abstains"]
    switches = {"text": model.text, "layout": model.layout, "vision": model.vision}
    return _CARD.format(
        **summary,
        **summary["held_out"],
        base=json.dumps(model.encoder.repository),
        modalities=", ".join(name for name, is_on in switches.items() if is_on),
        writing=_WRITING[model.writer],
        manuals=len(summary["training_manuals"]),
        options=json.dumps(summary["settings"], indent=2),
        losses="\n".join(
            f"| {entry['step']} | {by_task(entry['training_loss'])} | {by_task(entry['validation_loss'])} |"
            for entry in summary["history"]
        ),
        unanswerable="" if abstains is None else f", and {abstains:.1%} of unanswerable ones",
    )


def by_task(losses: Mapping[str, float]) -> str:
    return ", ".join(f"{task} {loss:.3f}" for task, loss in losses.items())
