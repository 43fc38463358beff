"""Which files of a folder belong together, by their names: a transcript, its summaries and its companion."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from earmark.readers import RECORDING_SUFFIXES, TRANSCRIPT_SUFFIXES

Name = tuple[str, ...]

PROSE_SUFFIXES = frozenset([".txt", ".md", ".markdown", ".docx", ".pdf", ".pptx", ""])

_SUMMARY_WORDS = frozenset(
    "summary summaries summ sum abstract abstracts extract extracts minutes notes highlights recap digest synopsis "
    "reference references ref refs gold 摘要 总结 總結 纪要 紀要".split()
)
_COMPANION_WORDS = frozenset("companion companions paper papers slides agenda agendas handout 论文 議程 议程".split())
_TRANSCRIPT_WORDS = frozenset(["transcript", "transcripts", "transcription", "captions", "subtitles"])
_FORMAT_SUFFIXES = TRANSCRIPT_SUFFIXES | RECORDING_SUFFIXES | PROSE_SUFFIXES
_CHINESE_MARKS = "|".join(sorted(word for word in _SUMMARY_WORDS | _COMPANION_WORDS if not word.isascii()))
_WORD = re.compile(rf"{_CHINESE_MARKS}|\d+|(?:(?!{_CHINESE_MARKS})[^\W\d_])+")
_LANGUAGE_TAG = re.compile(r"\.(?:[a-z]{2}-\w{2,4}|en|zh|de|fr|es|it|pt|nl|ja|ko|ru)$")


@dataclass
class Group:
    """`namesakes` have the transcript's own name: copies of it in another format, or summaries that are not marked."""

    transcript: Path
    namesakes: list[Path]
    summaries: list[Path] = field(default_factory=list)
    companions: list[Path] = field(default_factory=list)


def groups_in(folder: Path) -> list[Group]:
    """A summary is named as its transcript is, but for a word such as "summary" in its file's or its folder's name."""
    names = {path: _name(path.relative_to(folder)) for path in _files(folder)}
    spoken = {name for path, name in names.items() if _may_be_speech(path)}
    summaries, companions, rest = defaultdict(list), defaultdict(list), defaultdict(list)
    for path, name in names.items():
        is_prose = path.suffix.lower() in PROSE_SUFFIXES or path.suffix.lower() not in _FORMAT_SUFFIXES
        if is_prose and (owner := _owner(name, _SUMMARY_WORDS, spoken)) is not None:
            summaries[owner].append(path)
        elif is_prose and (owner := _owner(name, _COMPANION_WORDS, spoken)) is not None:
            companions[owner].append(path)
        elif path.suffix.lower() in (".pdf", ".pptx"):
            companions[name].append(path)
        elif _may_be_speech(path):
            rest[name].append(path)
    groups = []
    for name, paths in rest.items():
        best, *others = sorted(paths, key=_preference)
        namesakes = [path for path in others if path.suffix.lower() in PROSE_SUFFIXES]
        groups.append(Group(best, namesakes, summaries[name], companions[name]))
    return groups


def _files(folder: Path) -> Iterator[Path]:
    """In order, without hidden files and Word's lock files."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(name for name in folders if not name.startswith((".", "__")))
        paths = (Path(parent, name) for name in sorted(names) if not name.startswith((".", "~$")))
        yield from filter(Path.is_file, paths)


def _may_be_speech(path: Path) -> bool:
    return path.suffix.lower() in TRANSCRIPT_SUFFIXES | RECORDING_SUFFIXES


def _name(relative: Path) -> Name:
    """The words of the path, without those that tell only its format."""
    first, *pieces = relative.name.casefold().split(".")
    stem = _LANGUAGE_TAG.sub("", ".".join([first, *(p for p in pieces if f".{p}" not in _FORMAT_SUFFIXES)]))
    words = _WORD.findall(f"{relative.parent.as_posix().casefold()}/{stem}")
    return tuple(word for word in words if word not in _TRANSCRIPT_WORDS)


def _owner(name: Name, marks: Collection[str], spoken: Collection[Name]) -> Name | None:
    """The name without one mark, without all marks, or without a mark and what follows, as in talk.summary.2.txt."""
    places = [place for place, word in enumerate(name) if word in marks][::-1]
    if not places:
        return None
    candidates = [name[:place] + name[place + 1 :] for place in places]
    candidates += [tuple(word for word in name if word not in marks), *(name[:place] for place in places)]
    return next((candidate for candidate in candidates if candidate in spoken), None)


def _preference(path: Path) -> tuple[int, int]:
    """Timed formats first, then recordings, then prose; of equals the largest, as a summary is the smaller."""
    suffix = path.suffix.lower()
    return 2 if suffix in PROSE_SUFFIXES else int(suffix in RECORDING_SUFFIXES), -path.stat().st_size
