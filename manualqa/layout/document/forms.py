"""The values of a form's fields, which are not part of a page's own content."""

from enum import IntEnum, auto
from typing import NamedTuple

import pymupdf
from pymupdf import mupdf

from manualqa.schemas.regions import Box

# Our own key in a page's dictionary, which keeps each field's box and kind once it is flattened.
FIELDS_KEY = "FlattenedFields"
_UNSEEN = mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW | mupdf.PDF_ANNOT_IS_INVISIBLE
_TEXT_FIELDS = (mupdf.PDF_WIDGET_TYPE_TEXT, mupdf.PDF_WIDGET_TYPE_COMBOBOX, mupdf.PDF_WIDGET_TYPE_LISTBOX)
_CHECK_BOXES = (mupdf.PDF_WIDGET_TYPE_CHECKBOX, mupdf.PDF_WIDGET_TYPE_RADIOBUTTON)


class FieldKind(IntEnum):
    TEXT = auto()
    TICKED = auto()
    UNTICKED = auto()


class Field(NamedTuple):
    box: Box  # as a viewer shows the page
    kind: FieldKind


def has_fields(page: pymupdf.Page) -> bool:
    return bool(mupdf.pdf_first_widget(mupdf.pdf_page_from_fz_page(page.this)).m_internal)


def flattened_fields(page: pymupdf.Page) -> list[Field]:
    array = mupdf.pdf_dict_gets(mupdf.pdf_page_from_fz_page(page.this).obj(), FIELDS_KEY)
    values = [mupdf.pdf_array_get_real(array, index) for index in range(mupdf.pdf_array_len(array))]
    rows = (values[start : start + 5] for start in range(0, len(values), 5))
    return [Field((x0, y0, x1, y1), FieldKind(int(kind))) for x0, y0, x1, y1, kind in rows]


def flatten_fields(document: pymupdf.Document) -> None:
    """Turn every field that a viewer shows into page content. The file is not changed."""
    # This flag says that the stored pictures of the fields may be out of date.
    redraw = document.xref_get_key(document.pdf_catalog(), "AcroForm/NeedAppearances")[1] == "true"
    for page in document.pages():
        pdf_page = mupdf.pdf_page_from_fz_page(page.this)
        widget = mupdf.pdf_first_widget(pdf_page)
        numbers: list[float] = []
        while widget.m_internal:
            kind = mupdf.pdf_widget_type(widget)
            # A push button, such as "Print", works only on a screen and says nothing of the product.
            if kind == mupdf.PDF_WIDGET_TYPE_BUTTON or mupdf.pdf_annot_flags(widget) & _UNSEEN:
                following = mupdf.pdf_next_widget(widget)
                mupdf.pdf_delete_annot(pdf_page, widget)
                widget = following
                continue
            if kind in _TEXT_FIELDS + _CHECK_BOXES:
                bounds = mupdf.pdf_bound_widget(widget)
                numbers += [bounds.x0, bounds.y0, bounds.x1, bounds.y1, _kind(widget)]
            if redraw and kind in _TEXT_FIELDS:
                mupdf.pdf_annot_request_resynthesis(widget)
            widget = mupdf.pdf_next_widget(widget)
        mupdf.pdf_update_page(pdf_page)
        if numbers:
            document.xref_set_key(page.xref, FIELDS_KEY, f"[{' '.join(f'{value:.2f}' for value in numbers)}]")
    document.bake(annots=False, widgets=True)


def _kind(widget: mupdf.PdfAnnot) -> FieldKind:
    if mupdf.pdf_widget_type(widget) in _TEXT_FIELDS:
        return FieldKind.TEXT
    state = mupdf.pdf_to_name(mupdf.pdf_dict_gets(mupdf.pdf_annot_obj(widget), "AS"))
    return FieldKind.UNTICKED if state in ("", "Off") else FieldKind.TICKED
