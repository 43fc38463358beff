"""Transcripts in other programs' formats, told apart by content.

A format is one module and one row of FORMATS. The module has `matches(source)`, and `read(source)`, which maps the
file to cues and nothing more: `finishing` cleans them, and `text.segmentation` cuts the sentences.
"""

from importlib import import_module
from types import ModuleType
from typing import NamedTuple

from earmark.errors import OptionError
from earmark.readers.kinds import RECORDING_SUFFIXES, TRANSCRIPT_SUFFIXES, is_recording, recording_beside
from earmark.transcript import Transcript

__all__ = [
    "FORMATS",
    "RECORDING_SUFFIXES",
    "TRANSCRIPT_SUFFIXES",
    "is_recording",
    "read_transcript",
    "recording_beside",
]


class Format(NamedTuple):
    module: str
    title: str
    is_json: bool = False

    def load(self) -> ModuleType:
        return import_module(f"{__name__}.{self.module}")


# Tried in this order, so a format stands above any that it could be mistaken for.
FORMATS = {
    "earmark": Format("native", "earmark's JSON", is_json=True),
    "whisper": Format("whisper", "Whisper, WhisperX or OpenAI API JSON", is_json=True),
    "vtt": Format("captions", "WebVTT"),
    "srt": Format("captions", "SRT"),
    "text": Format("prose", "plain text"),
}


def read_transcript(
    data: bytes,
    name: str,
    *,
    language: str | None = None,
    encoding: str | None = None,
    input_format: str | None = None,
    recording: str | None = None,
    time_unit: str | None = None,
) -> Transcript:
    """The transcript in `data`. `name` is for messages; `recording` chooses among several in one file."""
    from msgspec.structs import replace

    from earmark.readers.finishing import finish
    from earmark.readers.source import Source
    from earmark.text.language import code_of

    if input_format is not None and input_format.lower() not in FORMATS:
        raise OptionError(f"unknown input format {input_format!r}; choose from {', '.join(FORMATS)}")
    if time_unit not in (None, "s", "ms"):
        raise OptionError(f"unknown time unit {time_unit!r}; choose s or ms")
    language = code_of(language) if language else None
    source = Source(data, name, encoding, recording, time_unit)
    candidates = FORMATS.values() if input_format is None else [FORMATS[input_format.lower()]]
    # The looser layouts of text need evidence to be chosen, but not to be obeyed.
    obeyed = input_format is not None and not FORMATS[input_format.lower()].is_json
    for candidate in candidates:
        if obeyed or (candidate.is_json == bool(source.documents) and candidate.load().matches(source)):
            break
    else:
        if input_format is not None:
            raise source.error(f"not {candidate.title}; leave out --input-format to have it recognised")
        raise source.error("JSON, but not a transcript in a layout that earmark knows; export it as SRT or WebVTT")
    found = candidate.load().read(source)
    if isinstance(found, Transcript):
        transcript = replace(found, language=language or source.language)
    else:
        from earmark.text.segmentation import utterances_from

        cues = finish(found, source)
        language = language or source.language
        transcript = Transcript(utterances_from(cues, language) if cues else (), language)
    if not any(utterance.text.strip() for utterance in transcript.utterances):
        raise source.no_speech(candidate.title, obeyed)
    source.report()
    return transcript
