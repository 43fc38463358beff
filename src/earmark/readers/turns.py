"""Text in which some lines mark a time and the rest are speech: what its layouts share."""

import re
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

from earmark.readers.source import Source
from earmark.readers.speakers import split_label
from earmark.text.cues import Cue
from earmark.text.words import count_words

# By line number from 0. A mark's text is what stands on its own line after the time and name.
Marks = Mapping[int, Cue]

_CREDIT = re.compile(r"Transcribed by (?:https://)?otter\.ai$", re.IGNORECASE)
_EVENT = re.compile(r"(?:.{1,80} )?(?:(?:started|stopped) transcription|(?:joined|left) the meeting)$")
_TRANSCRIPTION = re.compile(
    "tran?s[ck]ri|transcrip|транскри|расшифров|[转轉听聽][录錄写寫]|謄寫|文字起こし|トランスクリプ|전사|기록", re.I
)
STOPS = tuple(".?!。？！")


def cues(source: Source, marks: Marks, stop: int | None = None) -> Iterator[Cue]:
    """A cue for each mark, with the lines up to the next one. `stop` is where the speech ends."""
    if not marks:
        return
    lines, numbers = source.plain_lines[:stop], list(marks)
    names = {mark.speaker for mark in marks.values() if mark.speaker}
    lines = ["" if _CREDIT.match(line) or (names and _EVENT.match(line)) else line for line in lines]
    last = max((number for number in range(numbers[-1] + 1, len(lines)) if lines[number]), default=None)
    if last is not None and _is_closing_line(lines[last], names):
        lines[last] = ""
    opening = _first_speech(lines, numbers[0], marks)
    source.leave_out_heading(lines[:opening])
    yield Cue("\n".join(lines[opening : numbers[0]]))
    for number, following in pairwise([*numbers, len(lines)]):
        yield marks[number]._replace(text="\n".join([marks[number].text, *lines[number + 1 : following]]))


def _is_closing_line(line: str, names: set[str]) -> bool:
    """Teams' "Name stopped transcription", in any language."""
    return len(line) < 150 and bool(_TRANSCRIPTION.search(line)) and any(_closes(line, name) for name in names)


def _closes(line: str, name: str) -> bool:
    return line.startswith(name) and not line.startswith(f"{name},") and count_words(line[len(name) :]) < 14


def _first_speech(lines: Sequence[str], first_mark: int, marks: Marks) -> int:
    """Above the first mark stand a title, a date and lists. Whole sentences there are speech that has no time."""
    if (marks[first_mark].start or 0) < 1:
        return first_mark
    later = {split_label(line)[0] for line in lines[first_mark : first_mark + 2000]} - {None}
    for number, line in enumerate(lines[:first_mark]):
        is_sentence = line.endswith(STOPS) and count_words(line) > 5 and not _TRANSCRIPTION.search(line)
        if is_sentence or split_label(line)[0] in later:
            return number
    return first_mark
