"""Files from the real producers, which are not ours to ship."""

import json
import re

import pytest

from earmark.errors import InputError
from earmark.readers import read_transcript


@pytest.fixture
def real(outside_data):
    def load(name, **options):
        data = (outside_data / "transcripts/real" / name).read_bytes()
        return data, read_transcript(data, name, **options)

    return load


def words(transcript):
    return " ".join(u.text for u in transcript.utterances).split()


@pytest.mark.parametrize(
    ("name", "texts", "speakers"),
    [
        ("assemblyai.json", lambda file: [file["text"]], ("A",)),
        ("whisperx.json", lambda file: [s["text"] for s in file["segments"]], ()),
        (
            "deepgram_speakers.json",
            lambda file: [u["transcript"] for u in file["results"]["utterances"]],
            ("0", "1", "2"),
        ),
        (
            "podcast_buzzcast.json",
            lambda file: [s["body"] for s in file["segments"]],
            ("Alban", "Kevin", "Travis", "Tom", "Dave"),
        ),
    ],
)
def test_json(real, name, texts, speakers):
    data, transcript = real(name)
    assert words(transcript) == " ".join(texts(json.loads(data))).split()
    assert transcript.speakers == speakers


def test_a_podcast_with_names_at_changes_of_speaker(real):
    data, transcript = real("podcast_speakers.srt")
    assert words(transcript) == re.sub(r"\d+\s+\S+ --> \S+|(Travis|Sarah|Gilon):", "", data.decode("utf-8-sig")).split()
    assert transcript.speakers == ("Travis", "Sarah", "Gilon")
    assert all(u.speaker for u in transcript.utterances)


def test_an_older_teams_document(real):
    _, transcript = real("teams_old.docx")
    assert transcript.speakers == ("Jane Doe", "John Doe")
    assert next(u.start for u in transcript.utterances if u.speaker == "John Doe") == 2.09


def test_mandarin_in_a_gb_encoding_and_sorted_by_channel(real):
    _, transcript = real("mandarin_gb.stm")
    assert [u.speaker[-1] for u in transcript.utterances] == list("ABABABA")
    assert "妯娌" in transcript.utterances[3].text


def test_two_recordings_of_two_channels(real):
    with pytest.raises(InputError, match="2347, 3129"):
        real("nist_confidence.ctm")
    data, transcript = real("nist_confidence.ctm", recording="2347")
    first_channel = [word.text for u in transcript.utterances if u.speaker == "A" for word in u.words]
    assert first_channel == [word.replace("\\;", ";") for word in re.findall(r"2347 A \S+ \S+ (\S+)", data.decode())]
    assert all(word.confidence is not None for u in transcript.utterances for word in u.words)
