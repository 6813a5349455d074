"""A damaged PDF fails with its cause, and a healthy one with a harmless flaw does not."""

import io
import random
import re
import zlib

import numpy as np
import pymupdf
import pytest
from PIL import Image

from manualqa.layout.manual import assemble
from manualqa.layout.page import read_page
from manualqa.layout.pdf import open_pdf, read_outline
from manualqa.schemas.errors import BadManual
from tests.layout.sheets import SENTENCE, Sheet, texts

PACKINGS = {
    "plain": {"expand": 255},
    "compressed": {"deflate": True},
    "object streams": {"deflate": True, "use_objstms": True},
    "encrypted": {"deflate": True, "encryption": pymupdf.PDF_ENCRYPT_AES_128, "owner_pw": "secret"},
}


def picture(kind, plain=False):
    noise = np.random.default_rng(0).integers(0, 255, (20, 20, 3), np.uint8)
    image = Image.new("RGB", (2500, 2500), "white") if plain else Image.fromarray(noise).resize((120, 120))
    file = io.BytesIO()
    image.save(file, kind, optimize=True)
    return file.getvalue()


@pytest.fixture
def manual(document):
    rng = random.Random(0)
    for number in range(1, 7):
        sheet = Sheet(document)
        sheet.heading(50, 100, f"Programme {number}")
        sheet.text(50, 130, *[f"Set dial {rng.randrange(999)} to mark {rng.random()}." for _ in range(12)])
    document[1].insert_image((50, 400, 200, 550), stream=picture("JPEG"))
    document[2].insert_image((50, 400, 200, 550), stream=picture("PNG"))
    document[3].insert_font("own", fontbuffer=pymupdf.Font("tiro").buffer)
    document[3].insert_text((50, 400), SENTENCE, fontname="own")
    for page in document:
        page.clean_contents()
    document.set_toc([[1, f"Programme {number}", number] for number in range(1, 7)])
    return document


@pytest.fixture
def parse(tmp_path):
    def regions(content):
        (tmp_path / "manual.pdf").write_bytes(content)
        with open_pdf(tmp_path / "manual.pdf") as opened:
            drafts = [read_page(opened, number + 1) for number in range(opened.page_count)]
            return assemble(drafts, read_outline(opened))

    return regions


def overwritten(content, start, patch):
    return content[:start] + patch + content[start + len(patch) :]


def start_of(content, number):
    return content.index(b"\n%d 0 obj" % number) + 1


@pytest.mark.parametrize("packing", PACKINGS)
def test_zeros_anywhere_give_the_same_regions_or_an_error(manual, parse, packing):
    content = manual.tobytes(garbage=3, **PACKINGS[packing])
    healthy, rng, refused = parse(content), random.Random(1), 0
    for _ in range(40):
        try:
            assert parse(overwritten(content, rng.randrange(len(content) - 4096), bytes(4096))) == healthy
        except BadManual:
            refused += 1
    assert refused >= 15


def test_noise_in_a_compressed_file_gives_the_same_regions_or_an_error(manual, parse):
    content = manual.tobytes(garbage=3, deflate=True, use_objstms=True)
    healthy, rng, refused = parse(content), random.Random(2), 0
    for _ in range(60):
        try:
            assert (
                parse(overwritten(content, rng.randrange(len(content) - 512), rng.randbytes(512))) == healthy
            )
        except BadManual:
            refused += 1
    assert refused >= 30


def font_file(document):
    keys = (document.xref_get_key(number, "FontFile3") for number in range(1, document.xref_length()))
    return next(int(value.split()[0]) for kind, value in keys if kind == "xref")


@pytest.mark.parametrize(
    ("cause", "stream", "length"),
    [
        ("broken content on page 5", lambda document: document[4].get_contents()[0], 8),
        ("broken image on page 2", lambda document: document[1].get_images()[0][0], 2048),
        ("broken image on page 3", lambda document: document[2].get_images()[0][0], 8),
        ("broken font on page 4", font_file, 8),
    ],
)
def test_a_broken_stream_is_named(manual, parse, cause, stream, length):
    content = manual.tobytes(deflate=True)
    start = content.index(b"stream\n", start_of(content, stream(manual))) + (700 if length > 8 else 100)
    with pytest.raises(BadManual, match=f"damaged: {cause}"):
        parse(overwritten(content, start, bytes(length)))


@pytest.mark.parametrize("lost", [lambda page: page.xref, lambda page: page.get_contents()[0]])
def test_a_lost_object_is_named(manual, parse, lost):
    content = manual.tobytes(deflate=True)
    start = start_of(content, lost(manual[2]))
    with pytest.raises(BadManual, match=r"damaged: .*page 3"):
        parse(overwritten(content, start, b" " * (content.index(b"endobj", start) + 6 - start)))


def test_noise_among_the_drawing_commands_is_named(manual, parse):
    number = manual[4].get_contents()[0]
    manual.update_stream(
        number, overwritten(manual.xref_stream(number), 200, random.Random(3).randbytes(400))
    )
    with pytest.raises(BadManual, match="broken content on page 5"):
        parse(manual.tobytes())


def with_packed_content(document, pack):
    number = document[0].get_contents()[0]
    document.update_stream(number, pack(document.xref_stream(number)), compress=False)
    document.xref_set_key(number, "Filter", "/FlateDecode")
    return document.tobytes()


def flushed(data):
    packer = zlib.compressobj()
    return packer.compress(data) + packer.flush(zlib.Z_SYNC_FLUSH)


def with_key(document, key, value):
    document.xref_set_key(document[0].xref, key, value)
    return document.tobytes()


def with_picture(document, **source):
    document[0].insert_image((50, 400, 200, 550), **source)
    return document.tobytes()


def with_blank_pages(document):
    document.new_page()
    Sheet(document).raw("")
    return document.tobytes(deflate=True)


def with_large_font(document, subset):
    document[0].insert_font("own", fontbuffer=pymupdf.Font("cjk").buffer)
    document[0].insert_text((50, 400), "滤网", fontname="own")
    if subset:
        document.subset_fonts()
    return document.tobytes(expand=255, garbage=3)


BLACK_SQUARE = pymupdf.Pixmap(pymupdf.csGRAY, 100, 100, bytes(10_000), False)
QUIRKS = {
    "blank pages": with_blank_pages,
    "no checksum": lambda d: with_packed_content(d, lambda data: zlib.compress(data)[:-4]),
    "stream never ended": lambda d: with_packed_content(d, flushed),
    "unknown command": lambda d: with_packed_content(d, lambda data: zlib.compress(b"1 foo\n" + data)),
    "wrong length": lambda d: re.sub(rb"/Length \d\d", b"/Length 20", d.tobytes(deflate=True)),
    "reference to nothing": lambda d: with_key(d, "Group", "999 0 R"),
    "zeros after the end": lambda d: d.tobytes() + bytes(8192),
    "zeros between objects": lambda d: d.tobytes().replace(b"endobj\n", b"endobj\n" + bytes(2048), 1),
    "junk before the header": lambda d: b"From a mail program\n" + d.tobytes(),
    "uncompressed font": lambda d: with_large_font(d, subset=False),
    "uncompressed subset font": lambda d: with_large_font(d, subset=True),
    "black raw pixels": lambda d: with_picture(d, pixmap=BLACK_SQUARE),
    "plain JPEG": lambda d: with_picture(d, stream=picture("JPEG", plain=True)),
    "JPEG with no end marker": lambda d: with_picture(d, stream=picture("JPEG")[:-2]),
}


@pytest.mark.parametrize("quirk", QUIRKS)
def test_a_harmless_flaw_is_accepted(document, sheet, parse, quirk):
    sheet.text(50, 200, SENTENCE)
    assert SENTENCE in texts(parse(QUIRKS[quirk](document)))
