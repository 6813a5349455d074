"""`manualqa export`: the approved, current entries as a help centre."""

import re
from typing import Annotated

from manualqa.decisions.entries import Entries
from manualqa.help_centre.articles import Omission, by_product, select_articles
from manualqa.help_centre.formats import WRITERS, Format
from manualqa.help_centre.site import write_site
from manualqa.infra.folder import Location
from manualqa.infra.storage import is_within
from manualqa.runs.arguments import ResultsFolder, ReviewsFolder
from manualqa.schemas.decisions import ExportSummary, Withdrawn
from manualqa.schemas.errors import ManualQAError
from manualqa.schemas.options import Option, command

_BASE_URL = re.compile(r"(?:https?://|/)[\w.~:/%+-]*")


@command
def export(
    results: ResultsFolder,
    format: Annotated[Format, Option("The kind of files.")],
    out: Annotated[Location, Option("The folder for the site.", "SITE")],
    *,
    reviews: ReviewsFolder = None,
    base_url: Annotated[
        str, Option("Where SITE is served, for the addresses of pictures; not for html.", "URL")
    ] = "",
    unreviewed: Annotated[bool, Option("Add a FAQ's unreviewed entries, for a preview.")] = False,
) -> ExportSummary:
    """Write the approved, current entries into `out`, and withdraw those that no longer are."""
    if base_url and not _BASE_URL.fullmatch(base_url):
        raise ManualQAError("--base-url must look like https://example.com/help or /help")
    entries = Entries(results, reviews)
    for private in (entries.out.url, entries.log.folder.url, entries.notes.store_url(entries.out)):
        if is_within(out, private) or is_within(private, out):
            raise ManualQAError(f"--out must lie apart from {private}, which is not for the public")
    if not entries.log.latest and not unreviewed:
        # Otherwise a wrong --reviews would empty a live site.
        raise ManualQAError(
            f"{entries.log.folder.url} holds no decisions; run `manualqa review`, or give --reviews"
        )
    articles, omitted = select_articles(entries, unreviewed)
    writer = WRITERS[format]
    files = writer.files(by_product(articles), base_url and f"{base_url.rstrip('/')}/")
    texts = {name: text.encode(errors="replace") for name, text in files}
    places = {article.key: writer.place_of(article) for article in articles}
    pictures = {name for article in articles for name in article.pictures}
    before = write_site(out, texts, pictures, entries.read_picture, places)

    withdrawn: list[Withdrawn] = []
    for key, path in before.items():
        if places.get(key) != path:
            cause = omitted.get(key) or Omission(key, "moved" if key in places else "missing", False)
            withdrawn.append({"id": cause.id, "reason": cause.reason, "path": path})
    return {
        "format": format,
        "exported": len(articles),
        "added": len(places.keys() - before.keys()),
        "withdrawn": withdrawn,
        "held_back": [{"id": one.id, "reason": one.reason} for one in omitted.values() if one.was_approved],
    }
