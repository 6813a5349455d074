"""The manuals in a source folder."""

import unicodedata
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath
from typing import Self

from manualqa.infra.folder import FileInfo, Folder, Location
from manualqa.infra.storage import absolute, is_file, is_remote, open_folder, open_parent
from manualqa.results.output import OUTPUT_MARKER
from manualqa.schemas.errors import ManualQAError
from manualqa.store.store import MARKER


@dataclass
class Source:
    folder: Folder
    files: dict[str, FileInfo] = field(default_factory=dict)
    # File names that cannot become a manual's name, with the cause.
    misnamed: dict[str, str] = field(default_factory=dict)
    # Files that are not called .pdf.
    skipped: list[str] = field(default_factory=list)
    # Its manuals are the page images of a data set, with their regions given.
    is_dataset: bool = False
    # Links that are not called .pdf and whose target is gone. Each may have been a folder of manuals.
    broken_links: list[str] = field(default_factory=list)

    def with_unreachable(self, known_manuals: Iterable[str]) -> Self:
        """Manuals behind a broken link are listed as unreadable, so that they fail and are not removed."""
        folders = tuple(f"{unicodedata.normalize('NFC', link)}/" for link in self.broken_links)
        behind = {
            name: FileInfo(f"{name}.pdf", 0, 0.0, "") for name in known_manuals if name.startswith(folders)
        }
        return replace(self, files=self.files | behind)


def list_source(location: Location, exclude: Sequence[str] = ()) -> Source:
    url = absolute(location)
    if is_file(url):
        parent, name = open_parent(url)
        return Source(parent, {_manual_name(name): file for file in [parent.info(name)] if file})
    source = Source(open_folder(url))
    files = sorted(source.folder.walk())
    if not files and not is_remote(url) and not Path(url).is_dir():
        raise ManualQAError(f"{url}: no such folder or file")
    stores = _folders_with(MARKER, files)
    # The product writes no PDF into an output folder, so one that lies there is a manual.
    outputs = _folders_with(OUTPUT_MARKER, files)
    for file in files:
        if file.name.startswith(stores) or _is_hidden(file.name) or is_excluded(file.name, exclude):
            continue
        printable = file.name.encode(errors="replace").decode()
        if not file.name.lower().endswith(".pdf"):
            if not file.version:
                source.broken_links.append(file.name)
            if not file.name.startswith(outputs):
                source.skipped.append(printable)
        elif printable != file.name:
            source.misnamed[printable] = "its file name is not valid UTF-8; rename it"
        elif (first := source.files.setdefault(_manual_name(file.name), file)) is not file:
            source.misnamed[file.name] = f"it would have the same name as {first.name}; rename one"
    return source


def _folders_with(marker: str, files: Sequence[FileInfo]) -> tuple[str, ...]:
    return tuple(file.name.removesuffix(marker) for file in files if file.name.endswith(f"/{marker}"))


def _manual_name(file_name: str) -> str:
    # macOS spells accents in file names differently from a keyboard.
    return unicodedata.normalize("NFC", str(PurePosixPath(file_name).with_suffix("")))


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "__MACOSX/")) or "/." in name or "/__MACOSX/" in name


def is_excluded(name: str, patterns: Sequence[str]) -> bool:
    """A pattern matches a path, a file's own name, or a folder at any depth."""
    return any(
        fnmatchcase(f"/{name}/", f"*/{pattern.strip('/')}{ending}/*")
        for pattern in ([patterns] if isinstance(patterns, str) else patterns)
        for ending in ("", ".[pP][dD][fF]")
    )
