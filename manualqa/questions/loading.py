"""From a location, on a disk or in S3, to its questions: a file, or a folder of Parquet parts."""

from pathlib import PurePosixPath
from urllib.parse import unquote

from manualqa.infra.folder import Folder, Location
from manualqa.infra.storage import is_file, open_folder, read_file
from manualqa.questions.reading import errors_naming, read_gold, read_questions
from manualqa.questions.rows import gold_in, questions_in
from manualqa.questions.table import MAX_FILE_BYTES, Table, UnpackedSize
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.questions import Columns, Gold, Question

# Folders whose presence means that the parts beside them are not the table's rows.
_UNREADABLE_WITH = {
    "_temporary": "the job that writes it has not finished. Wait for it, or run it again.",
    "_delta_log": "it is a Delta table, whose parts include deleted rows. Export it as plain Parquet.",
    ".hoodie": "it is a Hudi table, whose parts include deleted rows. Export it as plain Parquet.",
}
_NULL_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def load_questions(location: Location, columns: Columns) -> list[Question]:
    if is_file(location):
        return read_questions(str(location), read_file(location, MAX_FILE_BYTES), columns)
    with errors_naming(str(location)):
        return questions_in(_parts(open_folder(location)), columns)


def load_gold(location: Location, columns: Columns) -> list[Gold]:
    if is_file(location):
        return read_gold(str(location), read_file(location, MAX_FILE_BYTES), columns)
    with errors_naming(str(location)):
        return gold_in(_parts(open_folder(location)), columns)


def _parts(folder: Folder) -> list[Table]:
    from manualqa.questions.parquet_files import parquet_table

    size = UnpackedSize()
    tables = []
    for name in _part_names(folder):
        try:
            table = parquet_table(folder.read(name), size, _partition(name))
        except ManualQAError as error:
            raise ManualQAError(f"{name}: {error}") from None
        tables.append(Table(table.header, table.rows, f"{name}, row"))
    return tables


def _part_names(folder: Folder) -> list[str]:
    names = []
    total = 0
    has_files = False
    for file in folder.walk():
        has_files = True
        path = PurePosixPath(file.name)
        if cause := next((_UNREADABLE_WITH[step] for step in path.parts if step in _UNREADABLE_WITH), None):
            raise ManualQAError(cause)
        if _is_bookkeeping(path):
            continue
        # Hive and Athena give their parts no suffix.
        if path.suffix.lower() not in (".parquet", ""):
            raise ManualQAError(
                f"a folder must hold only Parquet parts, and {file.name} is not one. Name one question file."
            )
        total += file.size
        if total > MAX_FILE_BYTES:
            raise ManualQAError(
                f"its parts are larger than the limit of {MAX_FILE_BYTES >> 20} MiB. Split it."
            )
        names.append(file.name)
    if not names:
        raise ManualQAError(
            "it holds no Parquet parts." if has_files else "no such file, or an empty folder."
        )
    return sorted(names)


def _is_bookkeeping(path: PurePosixPath) -> bool:
    """Such as _SUCCESS, checksums, and Hadoop's markers for folders in S3."""
    hidden = any(step.startswith(("_", ".")) and "=" not in step for step in path.parts)
    return hidden or path.name.endswith(("_$folder$", ".crc"))


def _partition(name: str) -> dict[str, str]:
    """The columns that a path such as manual=dw45/part-0.parquet stands for."""
    pairs = [step.split("=", 1) for step in PurePosixPath(name).parent.parts if "=" in step]
    return {unquote(key): "" if value == _NULL_PARTITION else unquote(value) for key, value in pairs}
