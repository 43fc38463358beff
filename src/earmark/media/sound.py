"""The samples of a cut: exactly as many as asked for, faded at both ends."""

from collections.abc import Iterator
from typing import Any

import av
import numpy as np

from earmark.errors import InputError
from earmark.media.source import Track

FADE = 0.02  # seconds; enough to stop a click, and well inside the padding
_WARM_UP = 1.0  # seconds; a decoder's first frames after a seek are not yet right
_JITTER = 0.02  # seconds; a time stamp this close to the count of samples is no gap


def samples(track: Track, start: float, count: int, rate: int, layout: str) -> Iterator[np.ndarray]:
    """`count` samples from `start`, in blocks of channels by samples. Where the recording has a gap, silence."""
    channels, done, fade = av.AudioLayout(layout).nb_channels, 0, min(FADE * rate, count / 2)
    for block in _placed(track, start, count, rate, layout):
        if block.shape[0] != channels:
            block = np.repeat(block, channels, axis=0)
        places = np.arange(done, done + block.shape[1])
        yield (block * np.minimum(np.minimum(places, count - 1 - places) / fade, 1)).astype(np.float32)
        done += block.shape[1]


def _placed(track: Track, start: float, count: int, rate: int, layout: str) -> Iterator[np.ndarray]:
    done = 0
    for position, block in _resampled(track, start, rate, layout):
        yield from _silence(min(position, count) - done, rate)
        done = max(done, min(position, count))
        kept = block[:, max(done - position, 0) : max(count - position, 0)]
        if kept.size:
            yield kept
        done += kept.shape[1]
        if done == count:
            return
    if not done:
        raise InputError(
            f"{track.path}: ends before {start:.0f} s, where a quote starts; name its recording with --media"
        )
    yield from _silence(count - done, rate)


def _silence(count: int, rate: int) -> Iterator[np.ndarray]:
    return (np.zeros((1, min(rate, count - done)), np.float32) for done in range(0, count, rate))


def _resampled(track: Track, start: float, rate: int, layout: str) -> Iterator[tuple[int, np.ndarray]]:
    """Blocks, each with the place of its first sample, counted from `start`."""
    resampler: Any = None
    shape, expected, position = None, 0.0, 0
    for time, frame in track.frames_from(start - _WARM_UP):
        if time + frame.samples / frame.sample_rate < start - 0.1:
            continue
        if shape != (frame.format.name, frame.layout.name, frame.sample_rate) or abs(time - expected) > _JITTER:
            shape, expected = (frame.format.name, frame.layout.name, frame.sample_rate), time
            resampler, position = av.AudioResampler("fltp", layout, rate), round((time - start) * rate)
        expected += frame.samples / frame.sample_rate
        frame.pts = None
        for converted in resampler.resample(frame):
            yield position, converted.to_ndarray()
            position += converted.samples
