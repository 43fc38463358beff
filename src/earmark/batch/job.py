"""What a batch was asked to do. It is small and plain, since it travels with every task."""

import hashlib
import os
import uuid
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath
from typing import TYPE_CHECKING, Any, cast
from urllib.parse import quote

from earmark import files, readers, writers
from earmark.batch.items import Item
from earmark.errors import OptionError
from earmark.pipeline import ReadOptions
from earmark.plan import Plan
from earmark.text.language import code_of

if TYPE_CHECKING:
    from earmark.recognition import Settings

_FOR_TRANSCRIPTS = frozenset({"encoding", "input_format", "recording", "time_unit"})
_FOR_RECORDINGS = frozenset({"vocabulary", "split_channels"})
_NOT_IN_KEY = frozenset({"device", "cache", "media", "asr_model"})  # two change nothing, and two count by their files


@dataclass(frozen=True)
class Job:
    run: str  # tells this run from every other
    folder: str  # that relative paths start from: a worker's own is another
    out: str
    formats: tuple[str, ...]
    choosing: Mapping[str, Any]  # the arguments of `Plan.of`
    signature: str
    reading: ReadOptions
    draft_model: str | None
    writing: writers.Options
    models: tuple[str, ...] = ()  # keys of the recognition models, which change when a model's folder does
    threads: int | None = None  # for each worker's recogniser, unless OMP_NUM_THREADS says otherwise

    @classmethod
    def of(
        cls,
        out: str,
        formats: Sequence[str],
        choosing: Mapping[str, Any],
        reading: ReadOptions,
        draft_model: str | None,
        writing: writers.Options,
    ) -> "Job":
        """Refuses now what would otherwise fail once for every item."""
        formats = tuple(dict.fromkeys(writers.format_of(None, name).name for name in formats))
        for format in map(writers.FORMATS.__getitem__, formats):
            if hasattr(format.module, "check"):
                format.module.check(format.name, None)
        if writing.embed_audio and "html" not in formats:
            raise OptionError("--embed-audio puts sound into the page; add --format html")
        _check_reading(reading)
        signature = Plan.of(**choosing).signature()
        paths = {name: os.path.abspath(choosing[name]) for name in ("profile", "companion") if choosing.get(name)}
        run, out = uuid.uuid4().hex, os.path.abspath(out)
        return cls(run, os.getcwd(), out, formats, {**choosing, **paths}, signature, reading, draft_model, writing)

    def with_recordings(self) -> "Job":
        """With its models checked, and a model's folder named so that any worker finds it."""
        from earmark.recognition.models import resolve

        models = [resolve(name) for name in (self.listening.model, self.draft_model) if name]
        names = [os.path.abspath(model.folder) if model.folder else model.name for model in models]
        return replace(
            self,
            reading=self.reading | {"asr_model": names[0]},
            draft_model=self.draft_model and names[1],
            models=tuple(model.key for model in models),
        )

    @property
    def listening(self) -> "Settings":
        from earmark.recognition import Settings

        return Settings(self.reading.get("asr_model", Settings.model), device=self.reading.get("device", "auto"))

    @property
    def cuts_sound(self) -> bool:
        return self.writing.embed_audio or any(writers.FORMATS[name].reel for name in self.formats)

    def source(self, item: Item) -> str:
        return os.path.join(self.folder, item.path)

    def extensions(self, format: str) -> list[str]:
        """Of the files that a format makes: a reel has its captions beside it."""
        return [path.name[1:] for path in writers.paths(f"_{writers.FORMATS[format].extensions[0]}", format)]

    def outputs(self, item: Item, format: str) -> list[Path]:
        return [Path(self.out, item.name + extension) for extension in self.extensions(format)]

    def reading_for(self, item: Item) -> ReadOptions:
        """In a mixed folder, --encoding must not turn the recordings into text."""
        foreign = _FOR_TRANSCRIPTS if item.is_recording else ()
        options = {name: value for name, value in self.reading.items() if name not in foreign}
        return cast(ReadOptions, options | {"media": item.media})

    def writing_for(self, item: Item) -> writers.Options:
        if self.writing.link is None:
            return self.writing
        recording = PurePosixPath(item.name).with_name(os.path.basename(item.media or item.path))
        link = self.writing.link.replace("{path}", quote(os.fsencode(recording)))
        return replace(self.writing, link=link.replace("{stem}", quote(os.fsencode(recording.stem))))

    def key(self, item: Item) -> str:
        """Stands for everything that decides an item's outputs, except its own content."""
        idle = _NOT_IN_KEY if item.is_recording else _NOT_IN_KEY | _FOR_RECORDINGS
        reading = {name: value for name, value in self.reading_for(item).items() if value and name not in idle}
        recording = (os.path.normpath(self.source(item)), self.models) if item.is_recording else _stamp(item.media)
        parts = self.signature, sorted(reading.items()), self.writing_for(item), recording
        return hashlib.sha256(ascii(parts).encode()).hexdigest()[:16]


def _stamp(media: str | None) -> tuple[str, int, int] | None:
    try:
        return None if media is None else (media, (status := os.stat(media)).st_size, status.st_mtime_ns)
    except OSError:
        return None


def _check_reading(reading: ReadOptions) -> None:
    if (language := reading.get("language")) and language != "auto":
        code_of(language)
    if encoding := reading.get("encoding"):
        files.decode(bytes(4), "--encoding", encoding)
    if (name := reading.get("input_format")) and name.lower() not in readers.FORMATS:
        raise OptionError(f"--input-format {name} is unknown; choose from {', '.join(readers.FORMATS)}")
