"""Where one window meets the next. Whisper ends each with a full stop, so one that ends at a comma breaks a sentence.

Each window therefore runs a little way into the next. Those words are heard twice, and the first hearing, which knows
how the sentence began, decides the punctuation and the capital.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise

from msgspec.structs import replace

from earmark.media.decoding import RATE
from earmark.recognition.windows import WINDOW, Clip, Window, letters, pack
from earmark.transcript import Word

_LEAST_OVERLAP, _MOST_OVERLAP = 3 * RATE // 2, 5 * RATE // 2
_NEAR = RATE // 2  # clips are padded, so one further off than this follows a long pause

LONGEST_CLIP = WINDOW - _LEAST_OVERLAP


def overlapping(clips: Iterable[Clip]) -> Iterator[tuple[Window, int]]:
    """Windows, each with the sample at which its own sound ends."""
    for window, following in pairwise(chain(pack(clips, room=LONGEST_CLIP), [None])):
        assert window is not None
        end = window.clips[-1].end
        if following and (ahead := following.clips[0]).start - end < _NEAR:
            spare = min(WINDOW - sum(len(clip.sound) for clip in window.clips), _MOST_OVERLAP)
            window = Window([*window.clips, ahead.between(ahead.start, ahead.start + spare)])
        yield window, end


def stitch(words: list[Word], new: Sequence[Word], seam: float) -> None:
    """Add a window's words in place of those that the window before heard past `seam`."""
    if not new:
        return
    cut = len(words)
    while cut and (words[cut - 1].end or 0) > seam + 0.01:
        cut -= 1
    # A word near the seam may be timed on the wrong side of it, so two words that agree overrule the times.
    opening = list(map(letters, new[:2]))
    places = chain(range(cut, len(words)), range(max(cut - 1, 0), cut))
    cut = next((place for place in places if list(map(letters, words[place : place + 2])) == opening), cut)
    first = new[0]
    if (
        cut < len(words)
        and words[cut].text[0].casefold() == first.text[0].casefold()
        and letters(words[cut]) == opening[0]
    ):
        first = replace(first, text=words[cut].text[0] + first.text[1:])
    words[cut:] = [first, *new[1:]]
    latest = first.start or 0
    while cut and (words[cut - 1].end or 0) > latest:  # heard past the seam by the earlier window alone
        cut -= 1
        words[cut] = replace(words[cut], start=min(words[cut].start or 0, latest), end=latest)
