import pickle
import subprocess
import sys

import pymupdf
import pytest

from manualqa.layout import pdf
from manualqa.layout.page import read_page
from manualqa.layout.pdf import Bookmark, open_pdf, read_outline
from manualqa.layout.source import marks
from manualqa.schemas.errors import BadManual
from tests.layout.sheets import SENTENCE, regions_of, texts

NO_PAGES = (
    b"%PDF-1.4\n1 0 obj<</Type/Catalog/Pages 2 0 R>>endobj\n2 0 obj<</Type/Pages/Kids[]/Count 0>>endobj\n"
    b"trailer<</Root 1 0 R>>\n%%EOF"
)


@pytest.mark.parametrize(
    ("cause", "spoil"),
    [
        ("is empty", lambda _: b""),
        ("not a PDF", lambda _: b"<html><body>404</body></html>"),
        ("not a PDF", lambda _: b"Plain text."),
        ("not a PDF", lambda document: document[0].get_pixmap().tobytes("png")),
        ("corrupt", lambda _: b"%PDF-1.7\n" + bytes(range(256)) * 8 + b"\n%%EOF"),
        ("truncated", lambda document: document.tobytes()[:-200]),
        ("needs a password", lambda d: d.tobytes(encryption=pymupdf.PDF_ENCRYPT_AES_256, user_pw="secret")),
        ("no pages", lambda _: NO_PAGES),
    ],
)
def test_a_bad_file_is_refused_quietly_with_its_cause(document, sheet, tmp_path, capfd, cause, spoil):
    sheet.text(50, 200, SENTENCE)
    path = tmp_path / "manual.pdf"
    path.write_bytes(spoil(document))
    with pytest.raises(BadManual, match=cause) as refusal:
        open_pdf(path)
    assert path.name not in str(refusal.value)
    assert capfd.readouterr() == ("", "")


def test_a_missing_or_oversized_file_is_refused(document, sheet, tmp_path, monkeypatch):
    with pytest.raises(BadManual, match="cannot be read"):
        open_pdf(tmp_path / "manual.pdf")
    document.save(tmp_path / "manual.pdf")
    monkeypatch.setattr(pdf, "MAX_FILE_BYTES", 100)
    with pytest.raises(BadManual, match=r"too large.*limit of 100"):
        open_pdf(tmp_path / "manual.pdf")


def test_an_owner_password_does_not_stop_reading(document, sheet, tmp_path):
    sheet.text(50, 200, SENTENCE)
    document.save(
        tmp_path / "a.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="secret", permissions=0
    )
    with open_pdf(tmp_path / "a.pdf") as opened:
        assert [block.text for block in read_page(opened, 1).blocks] == [SENTENCE]


def test_a_wrong_cross_reference_table_is_repaired(document, sheet, tmp_path, capfd):
    sheet.text(50, 200, SENTENCE)
    (tmp_path / "a.pdf").write_bytes(document.tobytes().replace(b"startxref\n", b"startxref\n9"))
    with open_pdf(tmp_path / "a.pdf") as opened:
        assert texts(regions_of(opened)) == [SENTENCE]
    assert capfd.readouterr() == ("", "")


def test_drafts_and_bookmarks_cross_processes(document, sheet):
    sheet.table(100, [50, 200, 400], [["Part", "Weight"], ["Lid", "2 kg"]], "grid")
    sheet.item(50, 300, "1.", SENTENCE)
    sheet.drawing((50, 400, 200, 500))
    document.set_toc([[1, "Parts", 1]])
    parsed = read_page(document, 1), read_outline(document)
    assert len(parsed[0].blocks) == 3
    assert parsed[1] == [Bookmark(1, "Parts", 1)]
    assert pickle.loads(pickle.dumps(parsed)) == parsed


@pytest.mark.parametrize(
    ("limit", "named"),
    [
        ("MAX_PAGE_DRAWINGS", "drawings"),
        ("MAX_IMAGE_PIXELS", "pixels"),
        ("MAX_PAGE_CHARACTERS", "characters"),
    ],
)
def test_a_page_over_a_limit_is_named(document, sheet, monkeypatch, limit, named):
    sheet.text(50, 200, SENTENCE)
    sheet.drawing((50, 300, 150, 400))
    sheet.photo((200, 300, 300, 400))
    monkeypatch.setattr(marks, limit, 2)
    with pytest.raises(BadManual, match=rf"page 1 has \d+ {named}.*limit of 2"):
        read_page(document, 1)


def test_a_page_that_does_not_exist_is_named(document, sheet):
    with pytest.raises(BadManual, match="no page 2"):
        read_page(document, 2)


def test_reading_an_english_manual_loads_neither_ocr_nor_the_language_model(document, sheet, tmp_path):
    sheet.text(50, 200, *[SENTENCE] * 4)
    document.save(tmp_path / "a.pdf")
    script = (
        "import sys, pathlib; from manualqa.layout import manual, page, pdf;"
        "assert manual.assemble([page.read_page(pdf.open_pdf(pathlib.Path(sys.argv[1])), 1)], []);"
        "print({'cv2', 'rapidocr', 'onnxruntime', 'py3langid', 'torch', 'ray'} & set(sys.modules))"
    )
    loaded = subprocess.check_output([sys.executable, "-c", script, tmp_path / "a.pdf"], text=True)
    assert loaded.strip() == "set()"
