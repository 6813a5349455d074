"""The folder of an export. A list in it names our files, and no other file is replaced or deleted."""

import hashlib
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from pydantic import TypeAdapter, ValidationError

from manualqa.decisions.log import PARALLEL_REQUESTS
from manualqa.infra.folder import Location
from manualqa.results.output import Output
from manualqa.schemas.errors import DamagedFile, ManualQAError

MANIFEST = ".manualqa/export.json"


@dataclass
class Manifest:
    """It may be published with the site, so it holds no ticket's id and no editor's name."""

    # By name: a hash of the content. It is empty while the file may be unwritten or about to be deleted.
    files: dict[str, str] = field(default_factory=dict)
    # By each article's key: where it is.
    articles: dict[str, str] = field(default_factory=dict)


_MANIFEST = TypeAdapter(Manifest)


def write_site(
    location: Location,
    texts: Mapping[str, bytes],
    pictures: Collection[str],
    read_picture: Callable[[str], bytes],
    articles: Mapping[str, str],
) -> dict[str, str]:
    """Makes the folder hold these files and no others of ours. Returns the articles that it held before."""
    output = Output(location, "export", [MANIFEST])
    folder = output.folder
    # A picture is named by its pixels.
    wanted = {name: hashlib.sha256(data).hexdigest() for name, data in texts.items()} | {
        n: n for n in pictures
    }
    with output.writing(), ThreadPoolExecutor(PARALLEL_REQUESTS) as pool:
        before = _read_manifest(output)
        present = {name for name, info in zip(wanted, pool.map(folder.info, wanted), strict=True) if info}
        if foreign := sorted(present - before.files.keys()):
            raise ManualQAError(
                f"{folder.url}/{foreign[0]} was written by something else; choose another --out"
            )
        changed = [name for name in wanted if name not in present or before.files[name] != wanted[name]]
        unwanted = before.files.keys() - wanted.keys()

        def write(name: str) -> None:
            folder.write(name, texts[name] if name in texts else read_picture(name))

        # Claimed first, so that the next export can finish one that was killed.
        claimed = before.files | dict.fromkeys([*changed, *unwanted], "")
        folder.write(MANIFEST, _MANIFEST.dump_json(Manifest(claimed, before.articles)))
        # Withdrawals first, and pictures before the pages that show them.
        list(pool.map(folder.delete, unwanted))
        list(pool.map(write, [name for name in changed if name not in texts]))
        list(pool.map(write, [name for name in changed if name in texts]))
        folder.write(MANIFEST, _MANIFEST.dump_json(Manifest(dict(sorted(wanted.items())), dict(articles))))
    return before.articles


def _read_manifest(output: Output) -> Manifest:
    damaged = DamagedFile(f"{output.url}/{MANIFEST} is damaged; export into an empty folder")
    try:
        manifest = _MANIFEST.validate_json(output.folder.read(MANIFEST))
    except FileNotFoundError:
        return Manifest()
    except ValidationError:
        raise damaged from None
    if any(path.is_absolute() or ".." in path.parts for path in map(PurePosixPath, manifest.files)):
        raise damaged
    return manifest
