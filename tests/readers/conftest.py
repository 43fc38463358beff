import json

import pytest

from earmark.errors import InputError
from earmark.readers import read_transcript


@pytest.fixture
def read():
    """Read bytes, text or a JSON value as a file."""

    def run(content, **options):
        if not isinstance(content, str | bytes):
            content = json.dumps(content)
        return read_transcript(content.encode() if isinstance(content, str) else content, "talk", **options)

    return run


@pytest.fixture
def said(read):
    """Each utterance as "Speaker| text", or as its text alone."""
    return lambda content, **options: [
        u.text if u.speaker is None else f"{u.speaker}| {u.text}" for u in read(content, **options).utterances
    ]


@pytest.fixture
def starts(read):
    return lambda content, **options: [u.start for u in read(content, **options).utterances]


@pytest.fixture
def refusal(read):
    """The one line with which a file is refused."""

    def run(content, **options):
        with pytest.raises(InputError, match=r"^talk: [^\n]+$") as error:
            read(content, **options)
        return str(error.value)

    return run


@pytest.fixture
def srt():
    """Captions of three seconds each."""

    def stamp(seconds):
        return f"00:{seconds // 60:02}:{seconds % 60:02},000"

    return lambda *texts: "".join(
        f"{n + 1}\n{stamp(3 * n)} --> {stamp(3 * n + 3)}\n{text}\n\n" for n, text in enumerate(texts)
    )
