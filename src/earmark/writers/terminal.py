"""A summary for a terminal: time, speaker and quote in columns, wrapped and in colour."""

from itertools import cycle

from rich.console import Console
from rich.style import Style
from rich.table import Table
from rich.text import Text

from earmark.writers.document import Document, Line

_COLOURS = ("cyan", "magenta", "green", "yellow", "blue", "red")
_MAX_WIDTH = 110  # longer lines are hard to read


def render(document: Document, console: Console) -> str:
    width = min(console.width, _MAX_WIDTH)
    with console.capture() as captured:
        console.print(Text.assemble((document.title, "bold"), "  ", (document.facts, "dim")), width=width)
        if document.lines:
            console.print()
            console.print(_table(document, width), width=width)
    return "".join(row.rstrip() + "\n" for row in captured.get().splitlines())


def _table(document: Document, width: int) -> Table:
    colours = dict(zip(dict.fromkeys(line.speaker for line in document.lines if line.speaker), cycle(_COLOURS)))
    table = Table.grid(padding=(0, 2, 1, 0))
    if document.has_times:
        table.add_column(justify="right", no_wrap=True)
    if colours:
        table.add_column(max_width=max(width // 5, 6), overflow="fold")
    table.add_column(overflow="fold")
    for line in document.lines:
        link = document.link(line) if document.options.link else None
        time = [Text(document.clock(line) or "", Style(dim=True, link=link))] if document.has_times else []
        speaker = [Text.assemble((line.speaker or "", colours.get(line.speaker or "", "")))] if colours else []
        table.add_row(*time, *speaker, _quote(line))
    return table


def _quote(line: Line) -> Text:
    draft, reason = " (draft)" if line.draft else "", f"\nwhy: {line.reason}" if line.reason else ""
    return Text.assemble(line.text, (draft, "dim"), (reason, "dim italic"))
