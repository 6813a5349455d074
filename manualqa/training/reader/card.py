"""The model card of a trained reader."""

import json

from manualqa.schemas.models import UraConfig
from manualqa.schemas.training import TrainSummary

_CARD = """---
library_name: manualqa
base_model: {base}
pipeline_tag: document-question-answering
---

# A trained reader

It answers questions on product manuals, through `manualqa index MANUALS --store STORE --model THIS_FOLDER`.
A store that was made with `mini` keeps its vectors. The reader only quotes.
The weights are the differences from the two base models, whose licences apply.

## Training

From `{start}`, on {training_questions:,} questions about {manuals:,} manuals, for {steps:,} steps,
on {device} in {precision}.

```json
{options}
```

## Validation

Of the answerable ones among {validation_questions:,} held-out questions, {first_page_right:.1%} have the \
right page first, and {right:.1%} get a right and complete answer.
The threshold, {threshold}, withholds {withheld:.1%} of them{unanswerable}.
The confidence and the threshold were fitted on these same questions. Run `manualqa evaluate` on others.
"""


def reader_card(model: UraConfig, start: str, summary: TrainSummary) -> str:
    """It names no manual and quotes no question, as a folder may be published."""
    abstains = summary["held_out"]["abstains"]
    backbones = filter(None, (model.encoder, model.cross_encoder))
    return _CARD.format(
        **summary,
        **summary["held_out"],
        base=json.dumps([backbone.repository for backbone in backbones]),
        start=start,
        manuals=len(summary["training_manuals"]),
        options=json.dumps(summary["settings"], indent=2),
        unanswerable="" if abstains is None else f", and {abstains:.1%} of the unanswerable ones",
    )
