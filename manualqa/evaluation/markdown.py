"""An evaluation as Markdown, for a file or, through `rich.markdown.Markdown`, for the terminal."""

import re
from collections.abc import Mapping, Sequence

from manualqa.evaluation.abstention import MAX_WITHHELD
from manualqa.schemas.evaluation import Evaluation

# A breakdown with every metric would be too wide to read; the JSON has them all.
_HEADLINE = (
    "page_recall@1",
    "page_recall@5",
    "rouge_l",
    "facts",
    "region_f1",
    "trusted",
    "abstained",
    "withheld",
)
_CURVE = ("abstained", "withheld", "page_precision", "trusted")


def as_markdown(result: Evaluation) -> str:
    counts = "Questions: {questions:,}; answerable: {answerable:,}; errors: {errors:,}.".format_map(result)
    parts = ["# Evaluation", counts, *result["notes"], _metrics_table(result)]
    for column, groups in result["by"].items():
        shown = [name for name in _HEADLINE if name in result["metrics"]]
        rows = [
            [_plain(value) or "(empty)", str(group["questions"]), *_cells(group["metrics"], shown)]
            for value, group in groups.items()
        ]
        parts += [f"## By {_plain(column)}", _table([_plain(column), "n", *shown], rows)]
    curve = [
        [f"{point['min_confidence']:.1f}", *_cells(point["metrics"], _CURVE)] for point in result["curve"]
    ]
    parts += ["## Confidence threshold", _table(["min_confidence", *_CURVE], curve)]
    if (threshold := result["recommended_min_confidence"]) is not None:
        parts.append(
            f"Recommended: `--min-confidence {threshold:g}`. It is the highest that withholds at most "
            f"{MAX_WITHHELD:.0%} of the questions that have an answer."
        )
    return "\n\n".join(parts) + "\n"


def _metrics_table(result: Evaluation) -> str:
    header = ["metric", "score", "95% interval"]
    if result["comparison"]:
        header += ["baseline", "difference", "95% interval", "p"]
    rows = []
    for name, value in result["metrics"].items():
        row = [name, f"{value:.1f}", _span(result["intervals"][name])]
        if paired := result["comparison"].get(name):
            row += [f"{paired['baseline']:.1f}", f"{paired['difference']:+.1f}"]
            row += [_span(paired["interval"]), f"{paired['p_value']:.3f}"]
        rows.append(row + [""] * (len(header) - len(row)))
    return _table(header, rows)


def _span(interval: Sequence[float]) -> str:
    return f"{interval[0]:.1f} to {interval[1]:.1f}"


def _cells(metrics: Mapping[str, float], names: Sequence[str]) -> list[str]:
    return [f"{metrics[name]:.1f}" if name in metrics else "" for name in names]


def _plain(text: str) -> str:
    return re.sub(r"[\\|`*<>\[\]&]", r"\\\g<0>", " ".join(text.split()))


def _table(header: Sequence[str], rows: Sequence[Sequence[str]]) -> str:
    rule = ["---", *["---:"] * (len(header) - 1)]
    return "\n".join(f"| {' | '.join(cells)} |" for cells in (header, rule, *rows))
