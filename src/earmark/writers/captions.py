"""A reel's captions: its quotes in pieces short enough to read, each at the time when it is heard."""

import math
import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import accumulate, pairwise

import numpy as np

from earmark.media.cuts import Cut
from earmark.text.words import UNSPACED, WIDE_PUNCTUATION
from earmark.transcript import Transcript, Word
from earmark.writers.document import Timed

MAX_COLUMNS = 84  # two lines, as broadcasters set them

_WIDE = re.compile(f"[{UNSPACED}{WIDE_PUNCTUATION}]")
_BREAK = re.compile(f"(?<= )|(?<=[{UNSPACED}{WIDE_PUNCTUATION}])(?=[{UNSPACED}])")
_CLAUSE_END = re.compile(f"[,;:.?!{WIDE_PUNCTUATION}] ?$")


def retimed(picks: Sequence[Timed], cuts: Sequence[Cut], transcript: Transcript | None) -> list[Timed]:
    """Cues in the reel's time, one after another, since a text track shows one at a time."""
    cues = []
    for cut in cuts:
        for pick in (picks[number] for number in cut.members):
            words = transcript.utterances[pick.line.index].words if transcript else ()
            cues += [Timed(cut.moved(cue.start), cut.moved(cue.end), cue.line) for cue in _pieces(pick, words)]
    cues.sort(key=lambda cue: cue.start)
    apart, position = [], 0.0
    for cue, following in zip(cues, [*cues[1:], None], strict=True):
        start = max(cue.start, position)
        end = cue.end if following is None else min(cue.end, max(following.start, (start + cue.end) / 2))
        if end - start >= 0.01:
            apart.append(Timed(start, end, cue.line))
            position = end
    return apart


def _pieces(pick: Timed, words: Sequence[Word]) -> Iterator[Timed]:
    texts = _wrapped(pick.line.text)
    shares = [size / len(pick.line.text) for size in accumulate(map(len, texts[:-1]))]
    times = [pick.start, *_times_at(shares, pick, words), pick.end]
    for number, (text, (start, end)) in enumerate(zip(texts, pairwise(times), strict=True)):
        speaker = pick.line.speaker if number == 0 else None
        yield Timed(start, end, replace(pick.line, text=text.strip(), speaker=speaker))


def _times_at(shares: list[float], pick: Timed, words: Sequence[Word]) -> list[float]:
    """When each share of the text has been said. Matching by share serves a tidied or edited wording too."""
    sizes = [len(word.text) + (not _WIDE.match(word.text)) for word in words]
    known = [
        (before / sum(sizes), word.start)
        for word, before in zip(words, accumulate(sizes, initial=0), strict=False)
        if word.start is not None and before and pick.start <= word.start <= pick.end
    ]
    places, times = zip((0, pick.start), *known, (1, pick.end), strict=True)
    return np.interp(shares, places, np.maximum.accumulate(times)).tolist()


def _wrapped(text: str) -> list[str]:
    """Pieces of about one length that add up to `text`, ended at a clause where one is near."""
    pieces, left = [""], _columns(text)
    for part in _BREAK.split(text):
        size = _columns(pieces[-1])
        even = left / max(math.ceil(left / MAX_COLUMNS), 1)
        at_clause = left > MAX_COLUMNS and size > 0.6 * even and _CLAUSE_END.search(pieces[-1])
        if size and (at_clause or size >= even or size + _columns(part.rstrip()) > MAX_COLUMNS) and part:
            pieces.append("")
            left -= size
        pieces[-1] += part
    return pieces


def _columns(text: str) -> int:
    return len(text) + len(_WIDE.findall(text))
