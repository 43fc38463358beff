"""Cues: speech as a file or recogniser hands it over, before it is cut into sentences."""

from collections.abc import Iterable
from typing import NamedTuple

from earmark.text.words import separator
from earmark.transcript import Word


class Cue(NamedTuple):
    """A stretch of one speaker's speech, of any length.

    Give `text`, or `words` where the source has word times or confidences: whole words with their punctuation
    attached. Any time may be missing. `new_turn` marks a certain boundary that no speaker label shows.
    """

    text: str = ""
    start: float | None = None
    end: float | None = None
    speaker: str | None = None
    words: tuple[Word, ...] = ()
    new_turn: bool = False


def join_pieces(pieces: Iterable[Word]) -> tuple[Word, ...]:
    """Whole words from pieces that carry their own spaces, as Whisper's do: " 3" and ".5" become "3.5"."""
    words: list[Word] = []
    spaced = True
    for piece in pieces:
        text = piece.text.strip()
        if not text:
            spaced = spaced or bool(piece.text)
            continue
        spaced = spaced or piece.text[0].isspace()
        if spaced or (not separator(words[-1].text, text) and any(map(str.isalnum, text))):
            words.append(Word(text, piece.start, piece.end, piece.confidence))
        else:
            last = words[-1]
            confidences = [c for c in (last.confidence, piece.confidence) if c is not None]
            start = piece.start if last.start is None else last.start
            end = last.end if piece.end is None else piece.end
            words[-1] = Word(last.text + text, start, end, min(confidences, default=None))
        spaced = piece.text[-1].isspace()
    return tuple(words)
