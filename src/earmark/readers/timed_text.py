"""Text with a time at each turn: `[00:01:02] Name: text`, or a heading such as Otter's and Teams' `Name  1:02`."""

import re
from collections import Counter
from collections.abc import Iterator

from earmark.readers import turns
from earmark.readers.source import Source
from earmark.readers.speakers import is_name, split_label
from earmark.readers.times import CLOCK, seconds
from earmark.text.cues import Cue

_CLOCK = rf"(?:\d\d:\d\d:\d\d[:;]\d\d|{CLOCK})(?!\d)"
_SPAN = rf"(?P<start>{_CLOCK})(?:\s{{0,3}}(?:-{{1,2}}>|[-–—~→]|to)\s{{0,3}}(?P<end>{_CLOCK}))?"
_STAMP = rf"(?:(?P<bracket>[\[(（【]) ?)?{_SPAN}(?(bracket) ?[\])）】]|(?=$|\s|[:：]))"
_REST = r"(?P<colon> ?[:：]| {1,3}[-–—|](?= ))?\s*+(?P<text>.*)"
_TIME_FIRST = re.compile(rf"(?:[-*•] |@)?{_STAMP}{_REST}")
_NAME_FIRST = re.compile(
    rf"@?(?P<name>[^:：\s][^:：]{{0,79}}?)(?P<gap>\s{{1,20}}(?:[-–—|•·] )?|[:：] ?(?=\S{{4,12}}$)|(?=[(（\[]))"
    rf"{_STAMP}{_REST}"
)
_SECONDS_FIRST = re.compile(
    r"\[ ?(?P<start>\d{1,6}\.\d{1,3})s? ?(?:-{1,2}>|-) ?(?P<end>\d{1,6}\.\d{1,3})s?\] *(?P<text>.*)"
)
_NAME_THEN_STAMP = re.compile(rf"([^:：]{{1,80}}[:：]) ?([\[(]{_CLOCK}[\])])")
_INSIDE = re.compile(r"\[(\d\d?:\d\d:\d\d(?:\.\d{1,3})?)\]")
_DATE = re.compile(r"(?<!\d)(?:19|20)\d\d(?!\d)|\d[/.]\d\d?[/.]\d")
_MERIDIEM = re.compile(r"[ap]\.?m\b", re.IGNORECASE)
_LEEWAY = 60


def matches(source: Source) -> bool:
    lines, marks = source.plain_lines, _marks(source)
    if not marks:
        return bool(_INSIDE.search(source.text))
    filled = [number for number, line in enumerate(lines) if line]
    first, share = min(marks), len(marks) / len(filled)
    starts_at_top = filled.index(first) < 10
    if len(marks) == 1:
        return starts_at_top and bool(re.search(r"^\[\d|  \d+:\d\d$", lines[first]))
    are_bare = all(lines[n][0].isdigit() and mark.text and not split_label(mark.text)[0] for n, mark in marks.items())
    if are_bare and (marks[first].start or 0) > _LEEWAY:
        return share > 0.6  # else prose with a few times of day
    return share > (1 / 40 if starts_at_top else 1 / 5)


def read(source: Source) -> Iterator[Cue]:
    marks = _marks(source)
    for cue in turns.cues(source, marks) if marks else [Cue("\n".join(source.plain_lines))]:
        first, *rest = _INSIDE.split(cue.text)  # some editors stamp the text every minute
        yield cue._replace(text=first, end=None if rest else cue.end)
        for time, text in zip(rest[::2], rest[1::2], strict=True):
            yield Cue(text, seconds(time), None, cue.speaker)


def _marks(source: Source) -> dict[int, Cue]:
    leading: dict[int, re.Match[str]] = {}
    headings: dict[int, re.Match[str]] = {}
    for number, line in enumerate(source.plain_lines):
        if moved := _NAME_THEN_STAMP.match(line):
            line = f"{moved[2]} {moved[1]} {line[moved.end() :]}"
        if match := _TIME_FIRST.match(line) or _SECONDS_FIRST.match(line):
            leading[number] = match
        elif ":" in line[:100] and (match := _NAME_FIRST.match(line)):
            headings[number] = match
    counts = Counter(match["name"] for match in headings.values() if not match["text"])
    headings = {number: match for number, match in headings.items() if _is_heading(match, counts[match["name"]])}
    if len(headings) >= sum(bool(match["text"]) for match in leading.values()):
        leading = headings | {number: match for number, match in leading.items() if not match["text"]}
    bracketed = sum(match[0].startswith(("[", "(")) for match in leading.values()) > len(leading) / 2
    said = {
        n for n, match in leading.items() if match[0][0].isdigit() and (bracketed or _MERIDIEM.match(match["text"]))
    }
    return _in_sequence({number: leading[number] for number in sorted(leading.keys() - said)})


def _is_heading(match: re.Match[str], count: int) -> bool:
    """`Maya  1:02` is one, and "let's meet at 10:30" is not."""
    name, is_set_apart = match["name"], match["gap"].startswith(("  ", "\t"))
    if _DATE.search(name) and count < 2:
        return False
    if not match["text"]:
        return is_set_apart or count > 1 or is_name(name)
    if match["colon"] and match["bracket"]:
        return True
    return is_name(name) and bool(match["colon"] or match["bracket"] or is_set_apart or name[-1].isdigit())


def _in_sequence(found: dict[int, re.Match[str]]) -> dict[int, Cue]:
    """Without any bare time that is far from its neighbours, as it was probably said."""
    starts = [seconds(match["start"]) or 0 for match in found.values()]
    padded = [*starts[:1], *starts, *starts[-1:]]
    marks = {}
    for (number, match), before, start, after in zip(found.items(), padded, starts, padded[2:], strict=False):
        is_stray = before <= after and not before - _LEEWAY <= start <= after + _LEEWAY
        groups = match.groupdict()
        if not is_stray or groups.get("bracket") or len(groups.get("gap", "")) > 1:
            marks[number] = Cue(match["text"], start, seconds(match["end"] or ""), groups.get("name"))
    return marks
