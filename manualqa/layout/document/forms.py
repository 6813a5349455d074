"""The values of a form's fields, which are not part of a page's own content."""

import pymupdf
from pymupdf import mupdf

from manualqa.schemas.regions import Box

# Our own key in a page's dictionary, which keeps the places of its fields once they are flattened.
FIELDS_KEY = "FlattenedFields"
_UNSEEN = mupdf.PDF_ANNOT_IS_HIDDEN | mupdf.PDF_ANNOT_IS_NO_VIEW | mupdf.PDF_ANNOT_IS_INVISIBLE
_TEXT_FIELDS = (mupdf.PDF_WIDGET_TYPE_TEXT, mupdf.PDF_WIDGET_TYPE_COMBOBOX, mupdf.PDF_WIDGET_TYPE_LISTBOX)


def has_fields(page: pymupdf.Page) -> bool:
    return bool(mupdf.pdf_first_widget(mupdf.pdf_page_from_fz_page(page.this)).m_internal)


def field_boxes(page: pymupdf.Page) -> list[Box]:
    """Where the flattened fields that hold text are, as a viewer shows the page."""
    array = mupdf.pdf_dict_gets(mupdf.pdf_page_from_fz_page(page.this).obj(), FIELDS_KEY)
    values = iter([mupdf.pdf_array_get_real(array, index) for index in range(mupdf.pdf_array_len(array))])
    return list(zip(values, values, values, values, strict=False))


def flatten_fields(document: pymupdf.Document) -> None:
    """Turn every field that a viewer shows into page content. The file is not changed."""
    # This flag says that the stored pictures of the fields may be out of date.
    redraw = document.xref_get_key(document.pdf_catalog(), "AcroForm/NeedAppearances")[1] == "true"
    for page in document:
        pdf_page = mupdf.pdf_page_from_fz_page(page.this)
        widget = mupdf.pdf_first_widget(pdf_page)
        corners: list[float] = []
        while widget.m_internal:
            kind = mupdf.pdf_widget_type(widget)
            # A push button, such as "Print", works only on a screen and says nothing of the product.
            if kind == mupdf.PDF_WIDGET_TYPE_BUTTON or mupdf.pdf_annot_flags(widget) & _UNSEEN:
                following = mupdf.pdf_next_widget(widget)
                mupdf.pdf_delete_annot(pdf_page, widget)
                widget = following
                continue
            if kind in _TEXT_FIELDS:
                corners += pymupdf.Rect(mupdf.pdf_bound_widget(widget))
                if redraw:
                    mupdf.pdf_annot_request_resynthesis(widget)
            widget = mupdf.pdf_next_widget(widget)
        mupdf.pdf_update_page(pdf_page)
        if corners:
            document.xref_set_key(page.xref, FIELDS_KEY, f"[{' '.join(f'{value:.2f}' for value in corners)}]")
    document.bake(annots=False, widgets=True)
