"""Question files as other programs write them."""

import csv
import io

import openpyxl
import pyarrow.parquet as pq

from manualqa.questions.reading import read_questions
from manualqa.schemas.questions import Columns


def delimited(rows, delimiter=",", newline="\n"):
    text = io.StringIO()
    csv.writer(text, delimiter=delimiter, lineterminator=newline).writerows(rows)
    return text.getvalue()


def workbook(merged=None, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
        if merged:
            sheet.merge_cells(merged)
    book.save(data := io.BytesIO())
    return data.getvalue()


def parquet(table, **options):
    pq.write_table(table, data := io.BytesIO(), **options)
    return data.getvalue()


def read(name, content, **columns):
    return read_questions(name, content.encode() if isinstance(content, str) else content, Columns(**columns))
