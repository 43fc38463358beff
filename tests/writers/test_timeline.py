import sys
import wave
from fractions import Fraction
from xml.etree import ElementTree

import opentimelineio as otio
import pytest
from synthetic import MARKUP, record, summary_of

from earmark import writers
from earmark.errors import OutputError

LINES = [("First.", "Ann", 1, 2), ("Merged.", "Bo", 2.2, 3), (MARKUP, "* FROM CLIP: x", 3700, 3702)]
CUTS = [(0.7, 3.3), (3699.7, 3702.3)]


def video(path, rate, **settings):
    return record(path, 1, frame_times=[float(n / rate) for n in range(int(rate))], frame_rate=rate, **settings)


def read_back(path, rate):
    return otio.adapters.read_from_file(str(path), **({"rate": float(rate)} if path.suffix == ".edl" else {}))


def assert_cuts(track, rate, origin=0):
    ranges = [clip.source_range for clip in track]
    times = [(r.start_time.to_seconds() - origin, r.end_time_exclusive().to_seconds() - origin) for r in ranges]
    assert times == [pytest.approx(cut, abs=1.001 / rate) for cut in CUTS]
    assert track.duration().to_seconds() == pytest.approx(sum(end - start for start, end in times))  # no gaps


@pytest.mark.parametrize("extension", ["otio", "edl", "xml"])
@pytest.mark.parametrize("rate", [25, Fraction(30000, 1001), Fraction(24000, 1001), 60])
def test_picture_and_sound_read_back_with_the_right_ranges(tmp_path, extension, rate):
    media = video(tmp_path / "my talk.mp4", rate)
    writers.write(summary_of(LINES, media=str(media)), path := tmp_path / f"cut.{extension}")
    timeline = read_back(path, rate)
    assert [track.kind for track in timeline.tracks] == ["Video", "Audio"]
    for track in timeline.tracks:
        assert_cuts(track, rate)
        assert {clip.media_reference.target_url for clip in track} == {media.as_uri()}


@pytest.mark.parametrize("extension", ["otio", "edl", "xml"])
def test_sound_alone_and_no_recording_at_all_run_at_24_frames(tmp_path, extension):
    for media, kinds in [(str(record(tmp_path / "a.m4a", 1)), {"Audio"}), (None, {"Video", "Audio"})]:
        writers.write(summary_of(LINES, media=media), path := tmp_path / f"cut.{extension}")
        tracks = read_back(path, 24).tracks
        assert {track.kind for track in tracks} == kinds
        assert_cuts(tracks[0], 24)


@pytest.mark.parametrize("extension", ["otio", "edl", "xml"])
def test_a_camera_file_is_addressed_by_its_own_timecode(tmp_path, extension):
    camera = video(tmp_path / "camera.mov", 25, tags={"timecode": "10:00:00:00"})
    writers.write(summary_of(LINES, media=str(camera)), path := tmp_path / f"cut.{extension}")
    assert_cuts(read_back(path, 25).tracks[0], 25, origin=36000)


def test_xml_gives_the_frame_size_links_sound_to_picture_and_keeps_speech_as_text(tmp_path):
    root = ElementTree.fromstring(writers.render(summary_of(LINES, media=str(video(tmp_path / "a.mp4", 25))), "xml"))
    assert root.findtext(".//sequence/media/video/format/samplecharacteristics/width") == "64"
    for picture, sound in zip(root.findall(".//video/track/"), root.findall(".//audio/track/"), strict=True):
        assert [link.text for link in sound.findall("link/linkclipref")] == [picture.get("id"), sound.get("id")]
    assert root.findall(".//sequence/marker/name")[2].text == f"* FROM CLIP: x: {MARKUP}"


def test_xml_gives_each_channel_a_track(tmp_path):
    with wave.open(str(tmp_path / "call.wav"), "wb") as call:
        call.setparams((2, 2, 8000, 0, "NONE", ""))
        call.writeframes(bytes(32000))
    root = ElementTree.fromstring(writers.render(summary_of(LINES, media=str(tmp_path / "call.wav")), "xml"))
    channels = [[index.text for index in track.findall("*/sourcetrack/trackindex")] for track in root.iter("track")]
    assert channels == [["1", "1"], ["2", "2"]]
    assert len({clip.get("id") for clip in root.iter("clipitem")}) == 4


def test_an_edl_says_how_it_counts_frames(tmp_path):
    summary = summary_of(LINES, media=str(video(tmp_path / "a.mp4", Fraction(30000, 1001))))
    assert writers.render(summary, "edl").splitlines()[1] == "FCM: DROP FRAME"


def test_the_missing_extra_is_named(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "opentimelineio", None)
    with pytest.raises(OutputError, match="`timeline` extra"):
        writers.check(tmp_path / "cut.edl", has_media=True, has_times=True)
