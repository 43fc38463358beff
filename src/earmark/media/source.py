"""A recording opened for cutting: what its streams are like, and their frames from any moment on."""

import os
from collections.abc import Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from fractions import Fraction
from itertools import chain
from typing import Any

import av

from earmark.errors import InputError
from earmark.files import StrPath
from earmark.media.decoding import open_media, sound_track

_DEFAULT_RATE = Fraction(30)


@dataclass(frozen=True)
class Picture:
    width: int  # in square pixels, before any rotation
    height: int
    rate: Fraction  # the recording's own where that is steady and usual


@dataclass(frozen=True)
class Recording:
    path: str
    duration: float | None
    sample_rate: int
    channels: int
    picture: Picture | None
    timecode: str | None  # of the first frame, as cameras record it


def probe(path: StrPath) -> Recording:
    with open_media(path) as container:
        audio, video = sound_track(container), _video(container)
        if audio.codec_context is None or not audio.codec_context.sample_rate:
            raise InputError(f"{path}: its sound cannot be decoded; check that it plays, or convert it")
        tags = [stream.metadata for stream in container.streams] + [container.metadata]
        return Recording(
            os.fspath(path),
            container.duration / av.time_base if container.duration else None,
            audio.codec_context.sample_rate,
            audio.codec_context.layout.nb_channels,
            None if video is None else _picture(video),
            next((tag["timecode"] for tag in tags if "timecode" in tag), None),
        )


class Track:
    """One stream's frames, each with its time in seconds from the start of the file as a player shows it."""

    def __init__(self, path: StrPath, kind: str) -> None:
        self.path, self._kind = path, kind
        self._open()

    def close(self) -> None:
        self._opened.close()

    def frames_from(self, seconds: float) -> Iterator[tuple[float, Any]]:
        """Frames from `seconds` or earlier, to the end of the file."""
        # Where a file has no index, a seek can land late or between key frames, so step back until it does not.
        target, step = seconds, 1.0
        while target > 0 and self._seek(target):
            frames = self._decode()
            first = next(frames, None)
            if first is not None and first[1].time is not None and first[0] <= seconds:
                return chain([first], frames)
            target, step = target - step, step * 4
        self.close()
        self._open()  # the one way to the very start that every format has
        return self._decode()

    def _open(self) -> None:
        self._opened = ExitStack()
        self._container: Any = self._opened.enter_context(open_media(self.path))
        self._stream: Any = sound_track(self._container) if self._kind == "audio" else _video(self._container)
        self._stream.codec_context.thread_type = "AUTO"
        self._origin = (self._container.start_time or 0) / av.time_base

    def _seek(self, seconds: float) -> bool:
        try:
            self._container.seek(int((seconds + self._origin) / self._stream.time_base), stream=self._stream)
        except av.FFmpegError:
            return False
        return True

    def _decode(self) -> Iterator[tuple[float, Any]]:
        expected = 0.0
        try:
            for packet in self._container.demux(self._stream):
                try:
                    frames = packet.decode()
                except av.FFmpegError:  # players skip a damaged packet too
                    continue
                for frame in frames:
                    time = expected if frame.time is None else frame.time - self._origin
                    expected = time + (frame.samples / frame.sample_rate if self._kind == "audio" else self._interval)
                    yield time, frame
        except av.FFmpegError as error:
            raise InputError(f"{self.path}: is damaged near {expected:.0f} s; check that it plays") from error

    @property
    def _interval(self) -> float:
        return float(1 / (self._stream.guessed_rate or _DEFAULT_RATE))


def _video(container: Any) -> Any:
    """The moving picture, if there is one: a cover is not."""
    streams = (container.streams.best("video"), *container.streams.video)
    cover = av.stream.Disposition.attached_pic
    return next((s for s in streams if s is not None and s.codec_context and not s.disposition & cover), None)


def _picture(stream: Any) -> Picture:
    context = stream.codec_context
    width = round(context.width * (stream.sample_aspect_ratio or 1))
    # A file with a variable rate may claim anything from 1 to 90,000 frames a second.
    rates = (rate for rate in (stream.guessed_rate, stream.average_rate) if rate and 12 <= rate <= 61)
    return Picture(width, context.height, Fraction(next(rates, _DEFAULT_RATE)).limit_denominator(1001))
