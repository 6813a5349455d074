"""The PDFs inside a portfolio are read as its further pages."""

import pymupdf
import pytest

from manualqa.layout.crops import PageRenderer
from manualqa.layout.page import read_page
from manualqa.layout.pdf import Bookmark, open_pdf, read_outline, reopen_pdf
from manualqa.schemas.errors import BadManual
from tests.layout.sheets import SENTENCE, Sheet, pixels_of

COVER = "Open this file in a viewer for portfolios."


def manual(text, **options):
    with pymupdf.open() as document:
        sheet = Sheet(document)
        sheet.text(50, 200, text)
        sheet.text(50, 300, "A draft on a hidden layer.", oc=document.add_ocg("draft", on=False))
        document.set_toc([[1, text, 1]])
        return document.tobytes(**options)


def portfolio(files, is_marked=True, has_levels=False):
    with pymupdf.open() as document:
        Sheet(document).text(50, 200, COVER)
        for name, content in files.items():
            document.embfile_add(name, content)
        catalog = document.pdf_catalog()
        document.xref_set_key(catalog, "Collection", "<</View/D>>" if is_marked else "null")
        if has_levels:
            leaf = document.get_new_xref()
            document.update_object(leaf, document.xref_get_key(catalog, "Names/EmbeddedFiles")[1])
            document.xref_set_key(catalog, "Names/EmbeddedFiles", f"<</Kids[{leaf} 0 R]>>")
        return document.tobytes().replace(b"/UseAttachments", b"/UseNone       ")


@pytest.fixture
def path(tmp_path):
    return tmp_path / "set.pdf"


def page_texts(document):
    return [[block.text for block in read_page(document, n + 1).blocks] for n in range(len(document))]


@pytest.mark.parametrize("has_levels", [False, True])
@pytest.mark.parametrize("opener", [open_pdf, reopen_pdf])
def test_every_pdf_follows_the_cover(path, opener, has_levels):
    files = {"a.pdf": manual("Charging"), "b.txt": b"No PDF.", "c": portfolio({"d.pdf": manual("Storage")})}
    path.write_bytes(portfolio(files, has_levels=has_levels))
    with opener(path) as document:
        assert page_texts(document) == [[COVER], ["Charging"], [COVER], ["Storage"]]
        assert read_outline(document) == [Bookmark(1, "Charging", 2), Bookmark(1, "Storage", 4)]
        assert pixels_of(PageRenderer(document, 4).render(2, (50, 190, 90, 203)).tobytes()).min() < 100


def test_an_attachment_of_a_plain_manual_is_not_read(path):
    path.write_bytes(portfolio({"a.pdf": manual(SENTENCE)}, is_marked=False))
    with open_pdf(path) as document:
        assert page_texts(document) == [[COVER]]


@pytest.mark.parametrize(
    ("cause", "content"),
    [
        ("needs a password", lambda: manual(SENTENCE, encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="x")),
        ("truncated", lambda: manual(SENTENCE)[:-300]),
        ("not a PDF", lambda: b"<html>404</html>"),
        ("nested", lambda: portfolio({"b": portfolio({"c": portfolio({"d": manual(SENTENCE)})})})),
    ],
)
def test_a_bad_member_is_named(path, cause, content):
    path.write_bytes(portfolio({"a.pdf": content()}))
    with pytest.raises(BadManual, match=rf"'a\.pdf'.*{cause}"):
        open_pdf(path)
