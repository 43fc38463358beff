"""CSV as Excel wants it: UTF-8 with a byte-order mark, CRLF, and no cell that runs as a formula."""

import csv
import io
from collections.abc import Callable

from earmark.writers.document import Document, Line, full_clock

_FORMULA_STARTS = tuple("=+-@＝＋－＠")


def render(document: Document) -> str:
    columns: dict[str, Callable[[Line], object]] = {
        "start": lambda line: _seconds(line.start),
        "end": lambda line: _seconds(line.end),
        "speaker": lambda line: text_cell(line.speaker),
        "text": lambda line: text_cell(line.text),
    }
    if document.summary:
        columns["clock"] = lambda line: None if line.start is None else full_clock(line.start)
        columns["index"] = lambda line: line.index
        columns["score"] = lambda line: None if line.score is None else round(line.score, 6)
    if any(line.draft for line in document.lines):
        columns["draft"] = lambda line: "draft" if line.draft else None
    if document.options.explain:
        columns["reason"] = lambda line: text_cell(line.reason)
    if document.options.link:
        columns["link"] = document.link
    table = io.StringIO()
    writer = csv.writer(table)
    writer.writerow(columns)
    writer.writerows([cell(line) for cell in columns.values()] for line in document.lines)
    return "\ufeff" + table.getvalue()


def _seconds(seconds: float | None) -> str | None:
    return None if seconds is None else f"{seconds:.3f}"


def text_cell(text: str | None) -> str | None:
    """`text` as a cell that a spreadsheet shows and does not run."""
    return f"'{text}" if text and text.startswith(_FORMULA_STARTS) else text
