"""Arguments that several commands take."""

from typing import Annotated

from manualqa.infra.folder import Location
from manualqa.schemas.options import Option

Manuals = Annotated[
    Location, Option("A folder of PDFs, one PDF, or a PM209 or VisualMRC folder.", is_argument=True)
]
Questions = Annotated[
    Location, Option("CSV, TSV, JSONL, JSON, Parquet, XLSX, or text with one a line.", is_argument=True)
]
StoreFolder = Annotated[Location, Option("The store.", "DIR")]
OutFolder = Annotated[Location, Option("The folder for the results.", "DIR")]
CropsFolder = Annotated[Location | None, Option("Where crops go; by default the cache.", "DIR")]
AppliedReviews = Annotated[Location | None, Option("Apply the decisions in this folder.", "DIR")]
ManualNames = Annotated[str, Option("A manual, a folder, or several joined by |.", "NAME")]
ModelName = Annotated[
    Location | None, Option("A preset or a trained folder; by default the store's, or mini.")
]
EncoderName = Annotated[str | None, Option("An embedding model from the Hub or a folder.", "MODEL")]
RerankerName = Annotated[str | None, Option("A cross-encoder from the Hub or a folder.", "MODEL")]
SnapshotNumber = Annotated[int | None, Option("Read this snapshot instead of the latest.")]
ResultsFolder = Annotated[Location, Option("The --out of `faq`, `answer` or `run`.", is_argument=True)]
ReviewsFolder = Annotated[
    Location | None, Option("Where editors' decisions are kept; by default beside the results.", "DIR")
]
DryRun = Annotated[bool, Option("Show what would be done, and change nothing.")]
