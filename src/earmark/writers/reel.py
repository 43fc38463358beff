"""The reel: the picks cut from the recording and joined, with captions at their new times."""

from pathlib import Path

import av

from earmark import files
from earmark.budget import PADDING
from earmark.errors import OutputError
from earmark.files import StrPath
from earmark.media import cuts, joining
from earmark.media.source import probe
from earmark.writers import captions, subtitles
from earmark.writers.document import Document


def check(format: str, media: StrPath | None) -> None:
    if media is not None and probe(media).picture is None and joining.ENCODINGS[format].video:
        raise OutputError(f"{media}: has no picture for an .{format} reel; ask for .m4a, .mp3, .opus or .wav")


def write(document: Document, path: Path, captions_path: Path) -> None:
    picks = document.timed()
    if not picks:
        raise OutputError(f"{path}: the summary has no quotes to cut; keep at least one")
    assert document.content.media is not None  # writers.check has seen to it
    recording, encoding = probe(document.content.media), joining.ENCODINGS[document.format]
    spans = [(pick.start, pick.end) for pick in picks]
    planned = cuts.plan(spans, PADDING, joining.frame_rate(recording, encoding), recording.duration)
    cues = captions.retimed(picks, planned, document.transcript)
    with files.atomic(path) as scratch:
        try:
            joining.join(recording, planned, scratch, encoding, [(c.start, c.end, c.line.attributed) for c in cues])
        except av.FFmpegError as error:
            raise OutputError(f"{path}: cannot be written ({error.strerror}); try another format or place") from error
        files.write(captions_path, subtitles.subrip(cues))
