"""Drawing the regions that answers cite, and their pages, each once."""

from collections import defaultdict
from collections.abc import Iterable

from manualqa.infra.folder import Folder
from manualqa.layout.crops import PageRenderer
from manualqa.layout.version import LAYOUT_VERSION
from manualqa.schemas.answers import RegionHit
from manualqa.schemas.fingerprints import fingerprint
from manualqa.schemas.report import PageImage
from manualqa.schemas.snapshots import Snapshot
from manualqa.store.pdfs import open_stored_pdf
from manualqa.store.store import Store


def draw_pictures(
    regions: Iterable[RegionHit], store: Store, snapshot: Snapshot, out: Folder, with_pages: bool = True
) -> dict[tuple[str, int], PageImage]:
    """Sets each region's `image`. A picture is named by what it shows, so one that exists is right."""
    cited: dict[str, dict[int, list[RegionHit]]] = defaultdict(lambda: defaultdict(list))
    for region in regions:
        cited[region["manual"]][region["page"]].append(region)
    page_images = {}
    for manual, pages in cited.items():
        pdf = snapshot.segments[manual].pdf
        with open_stored_pdf(store, pdf) as document:
            for page, on_page in pages.items():
                renderer = PageRenderer(document, page)
                for region in on_page:
                    x0, y0, x1, y1 = region["bbox"]
                    name = region["image"] = (
                        f"images/{fingerprint(LAYOUT_VERSION, pdf, page, x0, y0, x1, y1)}.png"
                    )
                    if not out.info(name):
                        out.write(name, renderer.crop((x0, y0, x1, y1)))
                if with_pages:
                    name = f"pages/{fingerprint(LAYOUT_VERSION, pdf, page)}.jpg"
                    if not out.info(name):
                        out.write(name, renderer.page_image())
                    page_images[manual, page] = PageImage(name, *renderer.size)
    return page_images
