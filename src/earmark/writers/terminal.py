"""A summary for a terminal: time, speaker and quote in columns, wrapped and in colour.

wcwidth is loaded for word frequencies anyway, where rich's tables would add an eighth to the run.
"""

from collections.abc import Iterator
from itertools import cycle, zip_longest

import wcwidth

from earmark.writers.document import Document, Line

_BOLD, _DIM, _DIM_ITALIC = "1", "2", "2;3"
_COLOURS = ("36", "35", "32", "33", "34", "31")
_MAX_WIDTH = 110  # longer lines are hard to read
_MIN_QUOTE = 10
_GAP = "  "


def render(document: Document, width: int, *, colour: bool) -> str:
    screen = _Screen(document, min(width, _MAX_WIDTH), colour)
    blocks = [screen.header(), *map(screen.entry, document.lines)]
    return "\n".join("".join(f"{row.rstrip()}\n" for row in block) for block in blocks)


class _Screen:
    def __init__(self, document: Document, width: int, colour: bool) -> None:
        self.document, self.width, self.colour = document, width, colour
        speakers = dict.fromkeys(line.speaker for line in document.lines if line.speaker)
        self.colours = dict(zip(speakers, cycle(_COLOURS)))
        self.time_width = max((len(document.clock(line) or "") for line in document.lines), default=0)
        self.speaker_width = min(max(map(wcwidth.width, speakers), default=0), max(width // 5, 6))
        taken = sum(column + len(_GAP) for column in (self.time_width, self.speaker_width) if column)
        self.quote_width = max(width - taken, _MIN_QUOTE)

    def header(self) -> list[str]:
        title, facts = self.document.title, self.document.facts
        rows = [*self._cell(title, self.width, _BOLD), *self._cell(facts, self.width, _DIM)]
        return [_GAP.join(rows)] if wcwidth.width(title + _GAP + facts) <= self.width else rows

    def entry(self, line: Line) -> Iterator[str]:
        speakers = self._cell(line.speaker, self.speaker_width, self.colours.get(line.speaker or ""))
        quote = self._cell(line.marked, self.quote_width, None)
        quote += self._cell(line.reason and f"why: {line.reason}", self.quote_width, _DIM_ITALIC)
        for time, speaker, text in zip_longest([self._time(line)], speakers, quote, fillvalue=""):
            cells = wcwidth.rjust(time, self.time_width), wcwidth.ljust(speaker, self.speaker_width), text
            yield _GAP.join(filter(None, cells))

    def _time(self, line: Line) -> str:
        time = "".join(self._cell(self.document.clock(line), self.time_width, _DIM))
        link = self.colour and self.document.options.link and self.document.link(line)
        return f"\x1b]8;;{link}\x1b\\{time}\x1b]8;;\x1b\\" if link else time

    def _cell(self, text: str | None, width: int, style: str | None) -> list[str]:
        rows = wcwidth.wrap(text, width) if text else []
        return [f"\x1b[{style}m{row}\x1b[0m" for row in rows] if self.colour and style else rows
