"""Any audio or video as a stream of samples, on the clock that a player shows."""

import os
import stat
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, groupby
from typing import Any, NamedTuple

import av
import numpy as np
from av.container import InputContainer

from earmark.errors import InputError
from earmark.files import StrPath
from earmark.media.truncation import is_cut_short

RATE = 16_000

_JITTER = 0.2  # seconds by which a timestamp may stray before it counts as a gap
_PIECE = 10  # seconds resampled at a time: a call for each frame costs more than the resampling
# Before version 19, which dropped the option, PyAV refuses a file whose tags are not UTF-8.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "ignore"} if int(av.__version__.partition(".")[0]) < 19 else {}


class MediaInfo(NamedTuple):
    duration: float  # seconds
    channels: int
    has_video: bool


@contextmanager
def open_media(path: StrPath) -> Iterator[InputContainer]:
    """Open a local file that has sound. Failing to read it, now or within the block, is an InputError."""
    try:
        status = os.stat(path)
        if not stat.S_ISREG(status.st_mode):
            kind = "a folder" if stat.S_ISDIR(status.st_mode) else "a pipe or device"
            raise InputError(f"{path}: is {kind}; give a recording that is saved as a file")
        if not status.st_size:
            raise InputError(f"{path}: is empty; copy or download it again")
        # The prefix keeps a name such as "10:30.mp3" from being taken for a protocol, and a playlist off the network.
        with av.open(f"file:{os.fspath(path)}", "r", **_ANY_TAGS) as container:
            if not container.streams.audio:
                raise InputError(f"{path}: has no sound track; give a recording with speech, or its transcript")
            yield container
    except (FileNotFoundError, PermissionError, NotADirectoryError) as error:
        raise InputError(f"{path}: {str(error.strerror).lower()}; check the path") from error
    except (av.FFmpegError, OSError) as error:
        raise _damaged(path) from error


def sound_track(container: InputContainer) -> av.AudioStream:
    """The one that a player would choose."""
    best = container.streams.best("audio")
    return best if isinstance(best, av.AudioStream) else container.streams.audio[0]


def probe(path: StrPath, *, whole: bool = False) -> MediaInfo:
    """What the header says. With `whole` the file is read through, to measure it and refuse one that is cut short."""
    with open_media(path) as container:
        codec = sound_track(container).codec_context
        if codec is None or not codec.channels:
            raise _damaged(path)
        covers = av.stream.Disposition.attached_pic
        has_video = any(not stream.disposition & covers for stream in container.streams.video)
        duration = (container.duration or 0) / av.time_base
        if whole or duration <= 0:
            duration, sound_bytes = _extent(container)
            if whole and is_cut_short(path, container, sound_track(container), duration, sound_bytes):
                raise InputError(
                    f"{path}: is truncated after {duration:.0f} seconds; copy or download it again, "
                    "or save what is left from an audio editor"
                )
        return MediaInfo(duration, codec.channels, has_video)


def decode(path: StrPath, *, split: bool = False) -> Iterator[np.ndarray]:
    """Yield arrays of (channels, samples) at `RATE`, a few seconds each. There is one channel unless `split`."""
    with open_media(path) as container:
        track = sound_track(container)
        stereo = track.codec_context.channels == 2
        layout = track.codec_context.layout.name if split or stereo else "mono"
        for piece in _resampled(_on_the_clock(container, track), layout):
            yield _mixed(piece) if stereo and not split else piece


def _extent(container: InputContainer) -> tuple[float, int]:
    """When the last packet of any stream ends, and the bytes in the sound track."""
    index, size = sound_track(container).index, 0
    ends: dict[int, int] = {}
    for packet in container.demux():
        stream = packet.stream_index
        size += packet.size if stream == index else 0
        if packet.size:
            ends[stream] = (ends.get(stream, 0) if packet.pts is None else packet.pts) + (packet.duration or 0)
    end = max((float(ticks * (container.streams[i].time_base or 0)) for i, ticks in ends.items()), default=0)
    return max(end - _origin(container), 0), size


def _origin(container: InputContainer) -> float:
    return (container.start_time or 0) / av.time_base


def _on_the_clock(container: InputContainer, track: av.AudioStream) -> Iterator[av.AudioFrame | float]:
    """Frames, and seconds of silence wherever the sound starts late, drops out or is damaged."""
    origin, clock = _origin(container), 0.0
    latest = container.duration / av.time_base if container.duration else 24 * 3600  # a later timestamp is damaged
    guessed = container.format.name == "aac"  # it has no timestamps, and FFmpeg's go wrong when the rate changes
    for packet in container.demux(track):
        try:
            frames = packet.decode()
        except av.FFmpegError:
            continue
        for frame in frames:
            due = clock if guessed or frame.time is None else frame.time - origin
            if due <= latest and due - clock > (_JITTER if clock else 0.01):
                yield due - clock
                clock = due
            clock += frame.samples / frame.sample_rate
            yield frame


def _resampled(frames: Iterable[Any], layout: str) -> Iterator[np.ndarray]:
    channels = av.AudioLayout(layout).nb_channels
    for kind, run in groupby(frames, _kind):
        if kind is None:
            samples = round(sum(run) * RATE)
            for start in range(0, samples, _PIECE * RATE):
                yield np.zeros((channels, min(samples - start, _PIECE * RATE)), np.float32)
            continue
        resampler = av.AudioResampler("flt", layout, RATE)
        for frame in chain(_joined(run), [None]):
            for resampled in resampler.resample(frame):
                yield np.nan_to_num(resampled.to_ndarray(), posinf=0, neginf=0).reshape(-1, channels).T


def _kind(frame: av.AudioFrame | float) -> tuple[int, str, str] | None:
    """Recordings that were joined together can change their rate or channels midway."""
    return None if isinstance(frame, float) else (frame.sample_rate, frame.format.name, frame.layout.name)


def _joined(frames: Iterable[av.AudioFrame]) -> Iterator[av.AudioFrame | None]:
    queue = av.AudioFifo()
    for frame in frames:
        frame.pts = None
        queue.write(frame)
        if queue.samples >= _PIECE * frame.sample_rate:
            yield queue.read()
    if queue.samples:
        yield queue.read()


def _mixed(stereo: np.ndarray) -> np.ndarray:
    """A miswired microphone gives channels of opposite sign, whose sum is silence."""
    left, right = stereo
    total, difference = left + right, left - right
    return (difference if np.square(difference).sum() > 10 * np.square(total).sum() else total)[None] / 2


def _damaged(path: StrPath) -> InputError:
    return InputError(f"{path}: is truncated, damaged or not a recording; check that it plays, or copy it again")
