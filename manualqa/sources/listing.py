"""The manuals at a location: its PDFs, or those of the data set that it is."""

from collections.abc import Sequence

from manualqa.datasets.records import SPLITS, is_dataset, read_pages, split_file
from manualqa.infra.folder import FileInfo, Location
from manualqa.schemas.fingerprints import fingerprint
from manualqa.sources.pdf_folder import Source, is_excluded, list_source


def list_manuals(location: Location, exclude: Sequence[str] = ()) -> Source:
    pdfs = list_source(location, exclude)
    if set(map(split_file, SPLITS)).isdisjoint(pdfs.skipped) or not is_dataset(pdfs.folder):
        return pdfs
    source, files = Source(pdfs.folder, is_dataset=True), {file.name: file for file in pdfs.folder.walk()}
    for name, lines in read_pages(source.folder).items():
        if not is_excluded(name, exclude):
            images = [files[line.image] for line in lines if line.image in files]
            version = fingerprint([line.content for line in lines], [image.version for image in images])
            source.files[name] = FileInfo(name, sum(image.size for image in images), 0.0, version)
    return source
