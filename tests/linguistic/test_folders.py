import json

import pytest
from invented_talk import TOPICS, analysed, sentences

from earmark.experiments.folders import quoted_utterances, read_folder
from earmark.experiments.pairing import groups_in

# An invented meeting.
SAID = [
    "Good morning, everyone, and thanks for coming.",
    "Um, the repair would, uh, cost six thousand dollars.",
    "Two cargo bikes would cover most of the deliveries.",
    "Does anyone want more coffee before we go on?",
    "So the decision is that we sell the van in March and lease the bikes.",
]


def as_vtt(lines):
    cues = (f"00:{i:02}:00.000 --> 00:{i:02}:05.000\n<v Maya>{line}\n" for i, line in enumerate(lines))
    return "\n".join(["WEBVTT\n", *cues])


def fill(folder, contents):
    for name, content in contents.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(content, encoding="utf-8")
    return folder


@pytest.mark.parametrize(
    ("transcript", "summary"),
    [
        ("talk.vtt", "talk.summary.txt"),
        ("talk.txt", "talk_summary.md"),
        ("talk.vtt", "talk.vtt.summary"),
        ("talk.vtt", "talk.summary.2.txt"),
        ("talk.en.vtt", "Talk - Minutes.docx"),
        ("talk transcript.docx", "talk notes.pdf"),
        ("talk.mp3", "summary-talk.txt"),
        ("transcripts/2024-03-01.srt", "summaries/2024-03-01.txt"),
        ("march/transcript.vtt", "march/summary.txt"),
        ("周会.srt", "周会纪要.txt"),
    ],
)
def test_a_summary_is_found_by_its_name(tmp_path, transcript, summary):
    clutter = {"other.vtt": "", ".hidden/talk.vtt": "", "~$talk.summary.docx": "", "photo.png": ""}
    groups = groups_in(fill(tmp_path, {transcript: "", summary: "", **clutter}))
    assert {group.transcript: group.summaries for group in groups} == {
        tmp_path / transcript: [tmp_path / summary],
        tmp_path / "other.vtt": [],
    }


def test_files_of_one_talk_are_told_apart(tmp_path):
    names = ["talk1.vtt", "talk1.mp4", "talk1.pptx", "talk1 agenda.md", "talk1.summary.txt", "talk10.vtt"]
    first, tenth = groups_in(fill(tmp_path, dict.fromkeys(names, "")))
    if first.transcript.name != "talk1.vtt":
        first, tenth = tenth, first
    assert [path.name for path in [*first.summaries, *first.companions]] == [names[4], names[3], names[2]]
    assert (tenth.transcript.name, tenth.summaries, tenth.companions) == ("talk10.vtt", [], [])


@pytest.mark.parametrize(
    ("summary", "expected"),
    [
        ([SAID[2], SAID[4]], (2, 4)),
        (["[1:00] The repair would cost six thousand dollars."], (1,)),
        (["we sell the van in March"], (4,)),
        ([f"{SAID[1][:-1]} and {SAID[2]}"], (1, 2)),
        (["The team chose bicycles over repairing their old vehicle, mainly to save money.", "Two cargo bikes."], ()),
    ],
)
def test_quotations_become_an_extract_and_own_words_do_not(summary, expected):
    assert quoted_utterances(summary, analysed(SAID)) == expected


def test_a_folder_becomes_a_corpus(tmp_path, caplog):
    contents = {
        "a.vtt": as_vtt(SAID),
        "a.summary.md": f"# Decisions\n\n- {SAID[2]}\n- {SAID[4]}\n",
        "a.slides.txt": "Cargo bikes",
        "b.vtt": as_vtt(SAID),
        "b.txt": "The van goes. Bikes replace it.",
        "c.vtt": as_vtt(SAID),
        "c.txt": "\n".join(SAID),  # the transcript again, not a summary
    }
    a, b = sorted(read_folder(fill(tmp_path, contents)), key=lambda document: document.id)
    assert (a.id, a.extracts, a.companion) == ("a", ((2, 4),), "Cargo bikes")
    assert (b.id, b.extracts, b.abstracts) == ("b", (), ("The van goes.\nBikes replace it.",))
    assert "left out c.vtt" in caplog.text


def test_a_folder_trains_a_profile_that_summarize_uses(cli, tmp_path):
    folder, profile = tmp_path / "minutes", tmp_path / "team.npz"
    for seed in range(4):
        lines = [f"{line.capitalize()}." for line in sentences(25, seed)]
        liked = [line for line in lines if line[:-1].split()[-1] in TOPICS[1]]
        fill(folder, {f"{seed}.vtt": as_vtt(lines), f"{seed}.summary.txt": "\n".join(liked)})
    (folder / "3.summary.txt").unlink()
    assert cli("train", folder, "--method", "linguistic", "-o", profile).status == 0
    summary = json.loads(cli("summarize", folder / "3.vtt", "--profile", profile, "--format", "json").out)
    assert summary["method"] == "linguistic"
    assert set(TOPICS[1]) >= {pick["text"][:-1].split()[-1] for pick in summary["picks"][:3] if " " in pick["text"]}


@pytest.mark.parametrize(
    ("contents", "phrases"),
    [
        ({"a.vtt": as_vtt(SAID)}, ["no transcript with a summary", "talk.summary.txt"]),
        ({"a.vtt": as_vtt(SAID), "a.summary.txt": "\n"}, ["a.summary.txt", "holds no text"]),
    ],
)
def test_a_folder_that_cannot_teach_is_refused(cli, tmp_path, contents, phrases):
    folder = fill(tmp_path / "minutes", contents)
    cli("train", folder, "--method", "linguistic", "-o", tmp_path / "team.npz").assert_refused(*phrases)
    assert not (tmp_path / "team.npz").exists()


def test_a_profile_is_never_written_over_a_summary(cli, tmp_path):
    fill(tmp_path, {"a.vtt": as_vtt(SAID), "a.summary.txt": SAID[2]})
    cli("train", tmp_path, "--method", "linguistic", "-o", tmp_path / "a.summary.txt").assert_refused("is an input")
