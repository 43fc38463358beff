"""Immutable words, utterances and transcripts, and their JSON. Times are seconds; what is unknown is None."""

from typing import Any

import msgspec

from earmark.errors import InputError

VERSION = 1


class Word(msgspec.Struct, frozen=True, array_like=True, gc=False):
    text: str
    start: float | None = None
    end: float | None = None
    confidence: float | None = None


class Utterance(msgspec.Struct, frozen=True, gc=False):
    """One sentence. `words` is empty unless the source has word times or confidences."""

    text: str
    speaker: str | None = None
    start: float | None = None
    end: float | None = None
    words: tuple[Word, ...] = ()
    draft: bool = False  # heard only by the cheap recogniser

    @property
    def duration(self) -> float | None:
        return None if self.start is None or self.end is None else self.end - self.start


class Transcript(msgspec.Struct, frozen=True):
    """What was said. `source` is the file that was read, and `media` the recording, where there is one."""

    utterances: tuple[Utterance, ...]
    language: str | None = None
    source: str | None = None
    media: str | None = None

    @property
    def speakers(self) -> tuple[str, ...]:
        """In order of first appearance."""
        return tuple(dict.fromkeys(u.speaker for u in self.utterances if u.speaker is not None))

    @property
    def duration(self) -> float | None:
        """When the last speech ends."""
        return max((u.end for u in self.utterances if u.end is not None), default=None)

    def to_dict(self) -> dict[str, Any]:
        """The transcript format. It holds no paths, so it is the same wherever it was made."""
        utterances = msgspec.json.decode(msgspec.json.encode(self.utterances))
        for utterance in utterances:
            if not utterance["draft"]:
                del utterance["draft"]
        return {"version": VERSION, "language": self.language, "utterances": utterances}

    @classmethod
    def from_dict(cls, data: Any, name: str = "transcript") -> "Transcript":
        """Read the transcript format, keeping its utterances exactly as given. `name` is for messages."""
        check_version(data, VERSION, name)
        try:
            stored = msgspec.convert(data, _StoredTranscript, strict=False)
        except msgspec.ValidationError as error:
            raise InputError(f"{name}: not an earmark transcript ({error}); mend that value") from error
        return cls(tuple(u.checked(f"{name}: utterance {i}") for i, u in enumerate(stored.utterances)), stored.language)


class _StoredUtterance(msgspec.Struct, gc=False):
    text: str
    speaker: str | int | None = None
    start: float | None = None
    end: float | None = None
    words: tuple[Word, ...] | None = None
    draft: bool = False

    def checked(self, name: str) -> Utterance:
        check_span(self.start, self.end, name)
        speaker = None if self.speaker is None else str(self.speaker)
        return Utterance(self.text, speaker, self.start, self.end, self.words or (), self.draft)


class _StoredTranscript(msgspec.Struct):
    utterances: list[_StoredUtterance]
    language: str | None = None


def check_span(start: float | None, end: float | None, name: str) -> None:
    if not 0 <= (start or 0) <= ((start or 0) if end is None else end) < 1e10:
        raise InputError(f"{name} runs from {start} to {end}; times are seconds, with 0 <= start <= end")


def check_version(data: Any, newest: int, name: str) -> None:
    """Every stored format carries a version; one from a later release is refused rather than misread."""
    version = data.get("version") if isinstance(data, dict) else None
    if isinstance(version, int | float) and version > newest:
        raise InputError(
            f"{name}: has format version {version}, and this earmark reads up to {newest}; upgrade earmark"
        )
