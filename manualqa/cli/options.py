"""Arguments and options, each described once."""

from typing import Annotated

from typer import Argument, Option

from manualqa.schemas import settings

Manuals = Annotated[str, Argument(help="A folder of PDFs, one PDF, or a PM209 or VisualMRC folder.")]
Questions = Annotated[str, Argument(help="CSV, TSV, JSONL, JSON, Parquet, XLSX, or text with one a line.")]
Store = Annotated[str, Option(metavar="DIR", help="The store.")]
Out = Annotated[str, Option(metavar="DIR", help="The folder for the results.")]
Manual = Annotated[str, Option(metavar="NAME", help="A manual, a folder, or several joined by |.")]

Model = Annotated[
    str | None,
    Option(help="mini (the default), another preset, or a trained folder. A store keeps its model."),
]
Snapshot = Annotated[int | None, Option(help="Read this snapshot instead of the latest.")]
MinConfidence = Annotated[
    float | None,
    Option(help="Below this, the status is no_answer; by default the model's own, 0.46 for mini."),
]
Beams = Annotated[int, Option(help="Beams for a model with a decoder; 1 is greedy decoding.")]
Writer = Annotated[
    str | None, Option(metavar="MODEL", help="A Hugging Face instruct model that rewords each quotation.")
]
WriterGpus = Annotated[int, Option(metavar="N", help="Split a writer that is larger than one GPU over N.")]
Baseline = Annotated[str | None, Option(metavar="DIR", help="Compare with the answers in this folder.")]

Exclude = Annotated[list[str] | None, Option(metavar="GLOB", help="Leave out these files or folders.")]
AllowRemoval = Annotated[
    bool, Option("--allow-removal", help="Accept an input that has lost more than a tenth of itself.")
]
DryRun = Annotated[bool, Option("--dry-run", help="Show what would be done, and change nothing.")]
PageSeconds = Annotated[float, Option(help="Fail a manual with a page that takes longer to read.")]

QuestionColumn = Annotated[str, Option(metavar="NAME", help="The column of questions.")]
IdColumn = Annotated[str, Option(metavar="NAME", help="The column of ids.")]
ManualColumn = Annotated[str, Option(metavar="NAME", help="The column of manuals.")]
KeepColumns = Annotated[
    list[str] | None, Option(metavar="A,B", help="Columns to pass through under `extra`; by default none.")
]

Address = Annotated[str | None, Option(help="A Ray cluster to join; by default an embedded one starts.")]
Workers = Annotated[int | None, Option(help="Model actors; by default one for each CPU, or up to 4 a GPU.")]
Device = Annotated[settings.Device, Option(help="Where the model runs.")]
Engine = Annotated[settings.Engine, Option(help="auto: deepspeed on CUDA, else the fastest for the CPU.")]
Precision = Annotated[settings.Precision, Option(help="auto: the fastest that the engine has here.")]

Json = Annotated[bool, Option("--json", help="Print the summary as JSON.")]
MaxErrors = Annotated[int, Option(min=0, help="Exit with 0 if no more inputs than this failed.")]
