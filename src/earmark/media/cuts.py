"""From the spans that are wanted to the cuts that are made."""

import math
from collections.abc import Iterable
from dataclasses import dataclass
from fractions import Fraction

_SLACK = 1e-6  # frames; 0.1 + 0.2 seconds should not lose one


@dataclass(frozen=True)
class Cut:
    """From `start` to `end` of the source, placed at `at` in the result. It holds the spans numbered `members`."""

    start: float
    end: float
    at: float
    members: range

    @property
    def length(self) -> float:
        return self.end - self.start

    def moved(self, seconds: float) -> float:
        """Where a moment of the source is in the result."""
        return self.at + min(max(seconds, self.start), self.end) - self.start


def plan(spans: Iterable[tuple[float, float]], padding: float, rate: Fraction, duration: float | None) -> list[Cut]:
    """Pad `spans`, merge the neighbours that then touch, and round to whole frames of `rate`.

    The spans keep their order. Neither merging nor rounding adds length, so the cuts never outlast the padded spans.
    """
    cuts, position = [], 0
    for start, end, members in _merged(spans, padding, duration):
        # Both ends move later rather than earlier, since recognisers' times run early.
        first = math.ceil(start * rate - _SLACK)
        frames = max(math.floor((end - start) * rate + _SLACK), 1)
        if duration is not None and end <= duration:
            frames = max(min(frames, math.floor(duration * rate + _SLACK) - first), 1)
        cuts.append(Cut(float(first / rate), float((first + frames) / rate), float(position / rate), members))
        position += frames
    return cuts


def _merged(
    spans: Iterable[tuple[float, float]], padding: float, duration: float | None
) -> list[tuple[float, float, range]]:
    merged: list[tuple[float, float, range]] = []
    for number, (start, end) in enumerate(spans):
        # Some files only estimate their length, so it shortens a span that ends near it and no other.
        limit = duration if duration is not None and start < duration and end < duration + 1 else math.inf
        start, end = max(start - padding, 0), min(end + padding, limit)
        if merged and merged[-1][0] <= start <= merged[-1][1]:
            earlier_start, earlier_end, members = merged.pop()
            merged.append((earlier_start, max(earlier_end, end), range(members.start, number + 1)))
        else:
            merged.append((start, end, range(number, number + 1)))
    return merged
