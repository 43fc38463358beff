"""CSV, TSV and tables in Markdown or Word, with columns found by their headings."""

import csv
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from earmark.readers.source import Source
from earmark.readers.times import CLOCK, end_of, seconds
from earmark.text.cues import Cue
from earmark.text.words import count_words
from earmark.transcript import Word

# For each role, its headings from the likeliest on, without case, spaces or units.
_HEADINGS = {
    "text": "text transcript transcription utterance sentence speech content dialogue dialog caption subtitle body"
    " words word punctuatedword line message value texte texto 文本 内容 內容 文字 发言内容 發言內容 字幕",
    "start": "start starttime begin begintime from in timestamp time timecode offset onset tmin starttimestamp"
    " starttimecode beginn début inicio 开始 开始时间 開始 開始時間 时间 時間",
    "end": "end endtime stop stoptime to out finish tmax endtimestamp endtimecode ende fin 结束 结束时间 結束 結束時間",
    "duration": "duration dur length",
    "speaker": "speakername speaker speakerlabel speakerid spk name who participant person character role author"
    " sprecher locuteur hablante 说话人 說話人 发言人 發言人 讲话人 姓名",
    "confidence": "confidence conf probability",
    "recording": "recording recordingid file filename fileid meeting meetingid episode interview videoid",
}
_ROLES = {role: headings.split() for role, headings in _HEADINGS.items()}
_UNIT = re.compile(
    r"(?:[\s_(\[]+|(?<=[a-z])(?=[A-Z]))(?i:in )?(?i:(ms|millis\w*|msec)|(s|secs?|seconds)|[hms:.]{5,12})[)\]]?$"
)
_DELIMITERS = "\t,;|"
_TITLE_LINES = 15
_SLOWEST_SPEECH = 0.08  # words a second: as far below speech as it is above speech with milliseconds taken for seconds
_GUARDED_FORMULA = re.compile(r"^'(?=[-=+@＝＋－＠])")
_GROUPED = re.compile(r"\d{1,3}(?:([., '])\d{3})(?:\1\d{3})+|\d{1,3}(?:,\d{3})+\.\d+|\d{1,3}(?:\.\d{3})+,\d+")


class _Layout(NamedTuple):
    first_row: int
    delimiter: str
    width: int
    columns: dict[str, int]
    unit: str | None = None


_Row = tuple[int, dict[str, str]]


def matches(source: Source) -> bool:
    return _layout(source) is not None


def read(source: Source) -> Iterator[Cue]:
    layout = _layout(source)
    if layout is None:
        raise source.error("a table needs a heading row with a column named text; add one, with start, end and speaker")
    recordings = defaultdict(list)
    name = ""
    for number, row in _rows(source, layout):
        name = row.get("recording") or name
        recordings[name].append((number, row))
    rows = source.choose(recordings)
    by_word = len(rows) > 1 and all(" " not in row["text"] and count_words(row["text"]) <= 2 for _, row in rows)
    scale = _scale(rows, source.time_unit or layout.unit)
    for number, row in rows:
        times = {role: _time(row[role], scale) for role in ("start", "end", "duration") if row.get(role)}
        for role in (role for role, time in times.items() if time is None):
            source.fault(number, f"the {role} {row[role][:40]!r} is not a time, so it is estimated")
        start = times.get("start")
        end = times.get("end", end_of(start, times.get("duration")))
        text, speaker = (_GUARDED_FORMULA.sub("", row.get(role, "")) for role in ("text", "speaker"))
        words = (Word(text, start, end, seconds(row.get("confidence", ""))),) if by_word and start is not None else ()
        yield Cue(text, start, end, speaker or None, words)


def _layout(source: Source) -> _Layout | None:
    filled = (pair for pair in enumerate(source.lines) if pair[1].strip(" \t,;"))
    for (number, line), _ in zip(filled, range(_TITLE_LINES), strict=False):
        for delimiter in _DELIMITERS if len(line) < 5000 else ():
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))
            columns = _columns(cells)
            is_heading = len(columns) > 1 or _is_followed_by_rows(
                source.lines[number + 1 : number + 6], delimiter, cells
            )
            if "text" in columns and is_heading:
                unit = _UNIT.search(cells[columns["start"]].strip()) if "start" in columns else None
                named = "ms" if unit and unit[1] else "s" if unit and unit[2] else None
                return _Layout(number + 1, delimiter, len(cells), columns, named)
    return _headless(source)


def _is_followed_by_rows(lines: Sequence[str], delimiter: str, cells: Sequence[str]) -> bool:
    rows = csv.reader([line[:5000] for line in lines if line.strip()], delimiter=delimiter)
    return len(cells) > 1 and all(len(cell.split()) < 4 for cell in cells) and {*map(len, rows)} == {len(cells)}


def _columns(cells: Sequence[str]) -> dict[str, int]:
    names = [re.sub(r"[\W_]", "", _UNIT.sub("", cell.strip()[:60])).lower() for cell in cells]
    found = {role: next((h for h in headings if h in names), None) for role, headings in _ROLES.items()}
    return {role: names.index(heading) for role, heading in found.items() if heading}


def _headless(source: Source) -> _Layout | None:
    """Rows that begin with their times, as Audacity's labels do."""
    for delimiter in "\t;,":
        time = rf'"?(?:{CLOCK}|\d{{1,9}}(?:[.{"" if delimiter == "," else ","}]\d+)?)"?{delimiter}'
        patterns = {
            ("start", "end", "speaker", "text"): rf'{time}{time}[^\t;,"]{{1,40}}{delimiter}"?[^\W\d]',
            ("start", "end", "text"): rf'{time}{time}"? ?[^\W\d]',
            ("start", "speaker", "text"): rf'"?{CLOCK}"?{delimiter}[^\t;,"\d][^\t;,"]{{0,40}}{delimiter}"?[^\W\d]',
        }
        for roles, pattern in patterns.items():
            if sum(bool(re.match(pattern, line)) for line in source.sample) > 0.8 * len(source.sample):
                return _Layout(0, delimiter, len(roles), {role: index for index, role in enumerate(roles)})
    return None


def _rows(source: Source, layout: _Layout) -> Iterator[_Row]:
    last = layout.columns["text"]
    for number, cells in _cells(source, layout):
        if not any(cell.strip(" -:") for cell in cells) or _is_heading(cells, layout):
            continue
        if len(cells) <= last:
            source.fault(number, "skipped a row that has too few columns")
            continue
        if last == layout.width - 1:  # text with delimiters in it, and no quotes around it
            cells[last:] = [
                layout.delimiter.join(cells[last:]).strip().rstrip(layout.delimiter * (len(cells) > layout.width))
            ]
        elif any(cell.strip() for cell in cells[layout.width :]):
            source.fault(number, "a row has too many columns, so its text may be cut short; put the text in quotes")
        row = {role: cells[index].strip() for role, index in layout.columns.items() if index < len(cells)}
        if row["text"]:
            yield number, row


def _is_heading(cells: Sequence[str], layout: _Layout) -> bool:
    """Tables that were joined end to end repeat it."""
    text = cells[layout.columns["text"]] if layout.columns["text"] < len(cells) else ""
    return text.strip().lower() in _ROLES["text"] and len(layout.columns) > 1 and _columns(cells) == layout.columns


def _cells(source: Source, layout: _Layout) -> Iterator[tuple[int, list[str]]]:
    """Rows by the rules of CSV. Whisper's TSV has no quoting, so where those rules fail, a quote is only a quote."""
    lines, number = source.lines, layout.first_row
    while number < len(lines):
        line, used = lines[number].rstrip(" "), 1
        cells = line.split(layout.delimiter)
        if any(cell.lstrip().startswith('"') for cell in cells):
            following = (lines[index].rstrip(" ") + "\n" for index in range(number, min(number + 200, len(lines))))
            for escape in ("\\", None) if '\\"' in line else (None,):  # older whisper.cpp wrote \"
                try:
                    reader = csv.reader(
                        following, delimiter=layout.delimiter, strict=True, escapechar=escape, skipinitialspace=True
                    )
                    quoted = next(reader)
                except (csv.Error, StopIteration):
                    following = (text for text in [line])
                    continue
                if reader.line_num == 1 or not _is_row(lines[number + 1], layout):
                    cells, used = quoted, reader.line_num
                break
        yield number + 1, cells
        number += used


def _is_row(line: str, layout: _Layout) -> bool:
    cells, start = line.split(layout.delimiter), layout.columns.get("start")
    return start is not None and len(cells) >= layout.width and seconds(cells[start]) is not None


def _scale(rows: Sequence[_Row], unit: str | None) -> float:
    """Seconds in one unit of a bare number: the unit in which the words come at a believable rate."""
    if unit is None:
        spans = [
            (
                count_words(row["text"]),
                _time(row.get("start", ""), 1),
                _time(row.get("end") or after.get("start", ""), 1),
            )
            for (_, row), (_, after) in zip(rows, [*rows[1:], (0, {})], strict=True)
        ]
        rates = sorted(
            words / (end - start) for words, start, end in spans if start is not None and end and end > start
        )
        unit = "ms" if rates and rates[len(rates) // 2] < _SLOWEST_SPEECH else "s"
    return 0.001 if unit == "ms" else 1


def _time(cell: str, scale: float) -> float | None:
    text = cell.strip(" []()'")
    if ":" in text:
        return seconds(text)
    if _GROUPED.fullmatch(text):
        point = "" if text.count(text[-4]) > 1 and not text[-4].isdigit() else re.findall(r"\D", text)[-1]
        text = re.sub(rf"[^\d{point}]", "", text)
    number = seconds(text.removesuffix("ms").removesuffix("s"))
    return None if number is None else number * (0.001 if text.endswith("ms") else 1 if text.endswith("s") else scale)
