"""The model card of a trained folder."""

import json
from collections.abc import Mapping

from manualqa.schemas.models import UraConfig
from manualqa.schemas.training import TrainSummary


def model_card(model: UraConfig, summary: TrainSummary) -> str:
    """It names no manual and quotes no question, as a folder may be published."""
    held_out = summary["held_out"]
    abstains = "none could be made" if held_out["abstains"] is None else f"{held_out['abstains']:.1%} are"
    switches = {"text": model.text, "layout": model.layout, "vision": model.vision}
    history = "\n".join(
        f"| {entry['step']} | {_losses(entry['training_loss'])} | {_losses(entry['validation_loss'])} |"
        for entry in summary["history"]
    )
    return f"""---
library_name: manualqa
base_model: {json.dumps(model.encoder.repository)}
pipeline_tag: document-question-answering
---

# A trained URA model

It answers questions on product manuals through `manualqa index MANUALS --store STORE --model THIS_FOLDER`. The weights are
those that differ from the base model's, whose licence applies. Pages are read by their
{", ".join(name for name, is_on in switches.items() if is_on)}.
{"Its decoder writes the text, and may invent it or repeat its training data." if model.writer == "decoder" else "It only quotes."}

## Training

{summary["training_questions"]:,} questions on {len(summary["training_manuals"]):,} manuals, for {summary["steps"]:,} steps on \
{summary["workers"]} {summary["device"]} workers in {summary["precision"]}.
The weights are those of step {summary["best_step"]:,}, which had the lowest validation loss.

```json
{json.dumps(summary["settings"], indent=2)}
```

| step | training loss | validation loss |
| --- | --- | --- |
{history}

## Validation

On {summary["validation_questions"]:,} held-out questions, the first page is right for {held_out["first_page_right"]:.1%}.
The threshold of {summary["threshold"]} withholds {held_out["withheld"]:.1%} of them; of unanswerable ones, {abstains} withheld.
The checkpoint and the threshold were chosen on these same questions, and people's questions are harder than generated ones.
Run `manualqa evaluate` on your own.
"""


def _losses(by_task: Mapping[str, float]) -> str:
    return ", ".join(f"{task} {loss:.3f}" for task, loss in by_task.items())
