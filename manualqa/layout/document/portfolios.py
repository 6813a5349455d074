"""A portfolio is a cover page with whole PDFs attached. They are read as further pages of it."""

from collections.abc import Iterator

import pymupdf
from pymupdf import mupdf

from manualqa.layout.document.forms import FIELDS_KEY, flatten_fields


def attached_files(document: pymupdf.Document) -> Iterator[tuple[str, bytes]]:
    """The name and content of each file in a portfolio. What is attached to a plain manual is not shown."""
    catalog = document.pdf_catalog()
    is_portfolio = document.xref_get_key(catalog, "Collection")[0] != "null"
    if not is_portfolio and document.xref_get_key(catalog, "PageMode")[1] != "/UseAttachments":
        return
    # PyMuPDF's own list misses the files of a name tree that has several levels.
    files = mupdf.pdf_load_name_tree(_pdf(document), mupdf.pdf_new_name("EmbeddedFiles"))
    for index in range(mupdf.pdf_dict_len(files)):
        entry = mupdf.pdf_dict_get_val(files, index)
        if mupdf.pdf_is_embedded_file(entry):
            name = mupdf.pdf_dict_gets(entry, "UF")
            name = name if name.m_internal else mupdf.pdf_dict_gets(entry, "F")
            content = mupdf.pdf_load_embedded_file_contents(entry)
            yield mupdf.pdf_to_text_string(name), mupdf.fz_buffer_extract_copy(content)


def append_pages(document: pymupdf.Document, member: pymupdf.Document) -> None:
    flatten_fields(member)
    # `final=False` keeps the map from the member's objects to their copies.
    document.insert_pdf(member, links=False, annots=False, widgets=False, final=False)
    _copy_layers(document, member)
    for index, copy in enumerate(range(len(document) - len(member), len(document))):
        kind, boxes = member.xref_get_key(member.page_xref(index), FIELDS_KEY)
        if kind == "array":
            document.xref_set_key(document.page_xref(copy), FIELDS_KEY, boxes)


def _copy_layers(document: pymupdf.Document, member: pymupdf.Document) -> None:
    """Without its entry in the catalogue, a hidden layer would show."""
    copies = document.Graftmaps.pop(member._graft_id).this
    source, target = (mupdf.pdf_trailer(_pdf(each)) for each in (member, document))
    for path in ("Root/OCProperties/OCGs", "Root/OCProperties/D/OFF", "Root/OCProperties/D/AS"):
        entries = mupdf.pdf_dict_getp(source, path)
        for index in range(mupdf.pdf_array_len(entries)):
            if not mupdf.pdf_is_array(mupdf.pdf_dict_getp(target, path)):
                mupdf.pdf_dict_putp(target, path, mupdf.pdf_new_array(_pdf(document), 1))
            copy = mupdf.pdf_graft_mapped_object(copies, mupdf.pdf_array_get(entries, index))
            mupdf.pdf_array_push(mupdf.pdf_dict_getp(target, path), copy)


def _pdf(document: pymupdf.Document) -> mupdf.PdfDocument:
    return mupdf.pdf_document_from_fz_document(document.this)
