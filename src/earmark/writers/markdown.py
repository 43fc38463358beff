"""Markdown, with each time a link to that moment of the recording."""

import re

from earmark.writers.document import Document, Line

_ENTITIES = {"<": "&lt;", ">": "&gt;", "&": "&amp;"}
_INLINE = re.compile(r"[\\`*_\[\]<>]|([~$])(?=.*\1)|&(?=#?\w+;)|(?<!\w)#")
_BLOCK = re.compile(r"^(\d*)((?<=\d)[.)](?= |$)|(?<!\d)[-+])")


def render(document: Document) -> str:
    if document.summary is None:
        return "\n".join(_entry(document, line) + "\n" for line in document.lines)
    quotes = [
        f"- {_entry(document, line)}" + (f"\n  - Why: {_escape(line.reason)}" if line.reason else "")
        for line in document.lines
    ]
    notes = [f"> Note: {_escape(note)}" for note in document.notes]
    blocks = [f"# {_escape(document.title)}", _escape(document.facts), "\n".join(quotes), *notes]
    return "\n\n".join(filter(None, blocks)) + "\n"


def _entry(document: Document, line: Line) -> str:
    time, link = document.clock(line), document.link(line)
    parts = [
        time and (f"[{time}]({link})" if link else f"[{time}]"),
        line.speaker and f"**{_escape(line.speaker)}:**",
        _escape(line.text),
        "*(draft)*" if line.draft else None,
    ]
    return " ".join(filter(None, parts))


def _escape(text: str) -> str:
    inline = _INLINE.sub(lambda match: _ENTITIES.get(match[0], "\\" + match[0]), text)
    return _BLOCK.sub(r"\1\\\2", inline)
