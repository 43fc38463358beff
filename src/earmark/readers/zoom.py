"""Zoom's saved captions, which give the time of day."""

import re
from collections.abc import Iterator

from earmark.readers import turns
from earmark.readers.source import Source
from earmark.readers.times import seconds
from earmark.text.cues import Cue

_NAMED = re.compile(r"\[(?P<name>.{0,100})\] ?(?P<time>\d\d?:\d\d:\d\d)(?P<text>)$")
_NAMELESS = re.compile(r"(?P<name>)(?P<time>\d\d:\d\d:\d\d)\s+(?P<text>.+)")
_DAY = 24 * 3600
_DAWN = 5 * 3600  # no transcript begins this far into its recording


def matches(source: Source) -> bool:
    if sum(bool(_NAMED.match(line)) for line in source.sample) > len(source.sample) / 5:
        return True
    times = [seconds(match["time"]) or 0 for line in source.sample if (match := _NAMELESS.match(line))]
    return len(times) > len(source.sample) / 2 and (times[0] > _DAWN or "closed_caption" in source.name)


def read(source: Source) -> Iterator[Cue]:
    pattern = _NAMED if any(map(_NAMED.match, source.sample)) else _NAMELESS
    marks: dict[int, Cue] = {}
    first = None
    for number, line in enumerate(source.lines):
        if match := pattern.match(line.strip()):
            time = seconds(match["time"]) or 0
            first = time if first is None else first
            # Past midnight the clock starts again, but a caption can also come a moment late.
            marks[number] = Cue(match["text"], max((time - first + 60) % _DAY - 60, 0), None, match["name"])
    return turns.cues(source, marks)
