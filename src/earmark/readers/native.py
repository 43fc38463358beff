"""earmark's own JSON: a transcript, a summary that holds one, or a line of a corpus."""

from typing import Any

import msgspec

from earmark.readers.source import Source
from earmark.transcript import Transcript


def matches(source: Source) -> bool:
    root = source.root
    is_assemblyai = "audio_url" in root or "audio_duration" in root
    return "picks" in root or (isinstance(root.get("utterances"), list) and not is_assemblyai)


def read(source: Source) -> Transcript:
    document = source.document(dict[str, Any])
    if "picks" in document and "utterances" not in document:
        if not document.get("transcript"):
            raise source.error("a summary without its transcript; give the original, or use `earmark render`")
        document = document["transcript"]
    try:
        msgspec.json.encode(document)
    except UnicodeError as error:
        raise source.error("holds half of a character (a lone surrogate); remove it") from error
    transcript = Transcript.from_dict(document, source.name)
    source.state_language(transcript.language)
    return transcript
