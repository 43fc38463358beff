"""Faults that people have reported of other summarizers and transcript readers, each with an invented input."""

import json
import math
import random
from pathlib import Path

import pytest

import earmark
from earmark.errors import InputError
from earmark.metrics import rouge

SAMPLES = Path(__file__).parent / "samples"
MEETING = [sentence["text"] for sentence in json.loads((SAMPLES / "expected.json").read_bytes())["sentences"]]
GOODBYES = [
    "Okay, thanks everyone.",
    "Bye bye.",
    "Thank you all very much, have a great weekend.",
    "See you later, take care.",
]


@pytest.fixture
def saved(tmp_path):
    def save(content):
        path = tmp_path / "talk"
        text = content if isinstance(content, str | bytes) else json.dumps(content)
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    return save


def stamp(seconds):
    return f"{int(seconds) // 3600:02}:{int(seconds) // 60 % 60:02}:{seconds % 60:06.3f}"


def captions(texts, seconds=4):
    cues = (f"{stamp(n * seconds)} --> {stamp((n + 1) * seconds)}\n{text}\n\n" for n, text in enumerate(texts))
    return "".join(cues)


def speech(path, **options):
    return " ".join(utterance.text for utterance in earmark.read(path, **options).utterances)


def picked(path, **options):
    return [pick.text for pick in earmark.summarize(path, **options).picks]


def discussion(topic, count):
    """Different sentences on one of two topics."""
    nouns = {
        "app": "payment server database phone receipt customer menu network login refund basket voucher".split(),
        "farm": "tractor harvest barley orchard fence drainage cattle barn seed irrigation pasture silo".split(),
    }[topic]
    frames = [
        "The {} slows down the {} whenever the {} is busy.",
        "We measured the {} against the {} and the {} last week.",
        "A cheaper {} would help both the {} and the {} this year.",
        "Nobody has checked how the {} affects the {} or the {}.",
    ]
    chance = random.Random(topic)
    return list(dict.fromkeys(chance.choice(frames).format(*chance.sample(nouns, 3)) for _ in range(2 * count)))[:count]


def test_01_a_ratio_that_rounds_to_nothing_still_gives_a_sentence(saved):
    assert len(picked(saved(" ".join(MEETING[:4])), ratio=0.01)) == 1


def test_02_a_line_break_does_not_end_a_sentence():
    assert picked(SAMPLES / "plain.txt", ratio=1.0) == picked(SAMPLES / "plain.srt", ratio=1.0) == MEETING


@pytest.mark.parametrize("text", ["Hi", "The.", "a a a", "Um. Uh.", "好"])
def test_03_very_short_input_gives_a_summary(saved, text):
    assert picked(saved(text))[0] in text


def test_03_input_with_no_words_gives_a_message(saved):
    with pytest.raises(InputError, match="no speech"):
        earmark.summarize(saved(" \n"))


def test_04_captions_without_punctuation_are_cut_into_sentences():
    summary = earmark.summarize(SAMPLES / "youtube_auto.en.vtt", sentences=3)
    assert len(summary.picks) == 3
    assert all(3 <= len(pick.text.split()) <= 45 for pick in summary.picks)


def test_05_capitals_summarize_like_any_other_text(saved):
    usual = picked(saved(" ".join(MEETING)), sentences=3)
    assert picked(saved(" ".join(MEETING).upper()), sentences=3) == [text.upper() for text in usual]


def test_06_repetition_and_stray_dots_give_finite_and_steady_scores(saved):
    path = saved("la la la . . . la la la . . la ... la la la . " * 5)
    summary = earmark.summarize(path)
    assert summary.picks
    assert all(map(math.isfinite, summary.scores))
    assert summary == earmark.summarize(path)


@pytest.mark.parametrize("count", [1, 2, 3, 13, 14, 99])
def test_07_as_many_sentences_as_were_asked_for(count):
    assert len(picked(SAMPLES / "zoom.vtt", sentences=count)) == min(count, len(MEETING))


def test_08_a_ratio_of_one_leaves_nothing_out(saved):
    sentences = ["Yes.", *MEETING, "Ok.", "It was " + "very, " * 30 + "very long."]
    assert picked(saved(captions(sentences)), ratio=1.0) == sentences


def test_09_no_sentence_twice(saved):
    texts = picked(saved(" ".join([*MEETING, MEETING[3], MEETING[12], MEETING[3]])), sentences=10)
    assert len(set(texts)) == len(texts) == 10


def test_10_picks_come_in_spoken_order_with_their_times():
    summary = earmark.summarize(SAMPLES / "teams.vtt", sentences=5)
    starts = [pick.start for pick in summary.picks]
    assert starts == sorted(set(starts))
    assert [pick.text for pick in summary.picks] == [MEETING[pick.index] for pick in summary.picks]


@pytest.mark.parametrize("text", ["我们下周一发布新版本", "来週の月曜日に出します", "다음 주 월요일에 출시합니다"])
def test_11_identical_texts_score_one_in_any_script(text):
    assert {score.f for score in rouge([text], [[text]]).values()} == {1}


def test_12_a_long_recording_is_considered_to_its_end(saved):
    sentences = discussion("app", 1000) + discussion("farm", 1000)
    indices = [pick.index for pick in earmark.summarize(saved(captions(sentences)), sentences=20).picks]
    assert 4 <= sum(index >= 1000 for index in indices) <= 16


def test_13_goodbyes_displace_nothing(saved):
    assert not set(picked(saved(captions([*MEETING, *GOODBYES])), sentences=5)) & set(GOODBYES)


def test_14_decisions_and_assignments_are_kept(saved):
    outcomes = ["So we have decided to move the launch to March.", "Lena will send the new plan to the bank by Friday."]
    talk = discussion("app", 58)
    assert set(outcomes) <= set(
        picked(saved(captions([*talk[:30], outcomes[0], *talk[30:50], outcomes[1], *talk[50:]])), sentences=6)
    )


def test_15_a_loop_earns_no_rank(saved):
    assert set(picked(saved(captions(MEETING + ["Thanks for watching!"] * 60)), sentences=5)) <= set(MEETING)


def test_16_lines_invented_in_silence_are_flagged_and_not_picked(saved, caplog):
    heard = [{"text": text, "avg_logprob": -0.2, "no_speech_prob": 0.01} for text in MEETING]
    invented = [{"text": text, "avg_logprob": -0.9, "no_speech_prob": 0.85} for text in discussion("farm", 200)]
    segments = [{"start": 6 * n, "end": 6 * n + 5, **segment} for n, segment in enumerate(heard + invented)]
    assert set(picked(saved({"segments": segments}), sentences=5)) <= set(MEETING)
    assert "from 1:24: the recogniser doubted 200" in caplog.text


def test_16_nor_do_they_fill_a_summary_of_the_usual_length(saved):
    heard = [{"text": text} for text in discussion("app", 30)]
    invented = [{"text": text, "avg_logprob": -1.3} for text in discussion("farm", 400)]
    segments = [{"start": 6 * n, "end": 6 * n + 5, **segment} for n, segment in enumerate(heard + invented)]
    assert {pick.index for pick in earmark.summarize(saved({"segments": segments})).picks} <= set(range(30))


def rolling(lines):
    """As YouTube shows them: each new line under the last one, and then alone for 10 ms."""
    cues = []
    for n, (above, line) in enumerate(zip([" ", *lines], lines, strict=False)):
        cues.append(f"{stamp(2 * n)} --> {stamp(2 * n + 1.99)}\n{above}\n{line}\n\n")
        cues.append(f"{stamp(2 * n + 1.99)} --> {stamp(2 * n + 2)}\n{line}\n \n\n")
    return "".join(cues)


@pytest.mark.parametrize("space_only_lines", [" \n", ""])
def test_17_rolling_captions_give_each_word_once_and_keep_true_repeats(saved, space_only_lines):
    lines = ["we will win", "we will win", "said the coach", "we will win"]
    assert speech(saved(rolling(lines).replace("\n \n", f"\n{space_only_lines}"))) == " ".join(lines)


def test_18_a_line_of_one_space_does_not_end_a_cue(saved):
    text = "WEBVTT\nKind: captions\n\n00:01.000 --> 00:03.000 align:start\n \ngo<00:02.000><c> on</c>\n"
    assert speech(saved(text)) == "go on"


def test_19_unpadded_teams_times_count_milliseconds(saved):
    (utterance,) = earmark.read(saved("WEBVTT\n\n0:1:5.2 --> 0:1:7.90\n<v Maya>Go on.</v>")).utterances
    assert (utterance.start, utterance.end) == (65.002, 67.09)


def test_20_an_empty_cue_is_skipped(saved):
    assert speech(saved("WEBVTT\n\n" + captions(["Go", "", "on."]))) == "Go on."


def test_21_removing_repeats_makes_no_negative_time(saved):
    text = "00:00.000 --> 00:00.000\ngo on\n\n" + rolling(["go on", "and on"])
    assert all(0 <= u.start <= u.end for u in earmark.read(saved(text)).utterances)


def test_22_time_on_screen_ends_at_the_next_start(saved):
    lines = [{"text": "Go on.", "start": 0, "duration": 5}, {"text": "Stop there.", "start": 2, "duration": 2}]
    assert [(u.start, u.end) for u in earmark.read(saved(lines)).utterances] == [(0, 2), (2, 4)]


def test_23_a_byte_order_mark_loses_no_cue(saved):
    assert speech(saved(captions(["Go on.", "Stop."]).encode("utf-8-sig"))) == "Go on. Stop."


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Grüße aus München, wir müssen später reden.", "cp1252"),
        ("Não há solução para o João, mas a reunião é amanhã.", "cp1252"),
        ("我们下周一发布新版本，请大家准备好。", "gb18030"),
        ("Go on.", "utf-16"),
    ],
)
def test_24_files_that_are_not_utf8(saved, text, encoding):
    path = saved(captions([text]).encode(encoding))
    assert speech(path) == speech(path, encoding=encoding) == text


def test_25_blank_lines_before_the_first_cue(saved):
    assert speech(saved("\n \n\r\n1\n" + captions(["Go on."]))) == "Go on."


def test_26_karaoke_and_effects_are_not_speech(saved):
    events = [
        "Default,,0,0,0,,Go on.",
        "Default,,0,0,0,,{\\k20}La {\\k30}la",
        "Default,,0,0,0,fx,{\\pos(1,1)}L",
        "Sign,,0,0,0,,BAKERY",
        "Default,,0,0,0,,{\\p1}m 0 0 l 9 9",
    ]
    assert speech(saved("[Events]\n" + "".join(f"Dialogue: 0,0:00:01.00,0:00:02.00,{e}\n" for e in events))) == "Go on."


def test_27_a_number_without_a_time_is_kept_and_timed(saved):
    words = [{"word": "In", "start": 1, "end": 2}, {"word": "2024"}, {"word": "too.", "start": 3, "end": 4}]
    (utterance,) = earmark.read(
        saved({"segments": [{"start": 1, "end": 4, "text": "In 2024 too.", "words": words}]})
    ).utterances
    assert utterance.words[1].text == "2024"
    assert 2 <= utterance.words[1].start < utterance.words[1].end <= 3


def test_28_a_character_cut_between_tokens_or_segments(saved):
    whole = "我们明天发布。".encode()

    def segment(*tokens):
        listed = b",".join(b'{"text": "%s", "p": 0.9}' % token for token in tokens)
        return b'{"offsets": {}, "text": "%s", "tokens": [%s]}' % (b"".join(tokens), listed)

    segments = segment(whole[:4], whole[4:10]) + b"," + segment(whole[10:14], whole[14:])
    assert speech(saved(b'{"systeminfo": "", "transcription": [%s]}' % segments)) == "我们明天发布。"
