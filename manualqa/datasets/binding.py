"""A manual's page images as one PDF, a pixel to a point, that also carries their annotations.

From then on the store treats it as any other manual, and its hash changes when an annotation does.
"""

import io
import json
from collections.abc import Sequence
from pathlib import Path

import pymupdf
from PIL import Image

from manualqa.datasets.records import Annotation, PageLine
from manualqa.datasets.structure import regions_of
from manualqa.infra.folder import Folder
from manualqa.schemas.errors import BadManual, ManualQAError, TransientManualError
from manualqa.schemas.regions import Label, Region

_KEY = "ManualqaAnnotations"


def bind_pages(lines: Sequence[PageLine], source: Folder, target: Path) -> None:
    try:
        annotations = json.dumps([line.annotations() for line in lines])
    except ManualQAError as error:
        raise BadManual(str(error)) from None
    with pymupdf.open() as document:
        for line in lines:
            try:
                image = source.read(line.image)
                width, height = Image.open(io.BytesIO(image)).size
            except OSError as error:
                cause = error.strerror or "it is no image"
                raise TransientManualError(f"{line.image} cannot be read: {cause}") from None
            page = document.new_page(width=width, height=height)
            page.insert_image(page.rect, stream=image, keep_proportion=False)
        # Not an attachment, which would carry today's date and so change the hash.
        stream = document.get_new_xref()
        document.update_object(stream, "<<>>")
        document.update_stream(stream, annotations.encode())
        document.xref_set_key(document.pdf_catalog(), _KEY, f"{stream} 0 R")
        document.save(target, deflate=True, no_new_id=True)


def bound_regions(document: pymupdf.Document) -> list[Region]:
    stream = int(document.xref_get_key(document.pdf_catalog(), _KEY)[1].split()[0])
    pages = json.loads(document.xref_stream(stream))
    return regions_of([[Annotation(Label(kind), tuple(box), text) for kind, box, text in p] for p in pages])
