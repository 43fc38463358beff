import pytest

TT = '<tt xmlns="http://www.w3.org/2006/10/ttaf1" xmlns:p="urn:parameter" {}><body><div>{}</div></body></tt>'


@pytest.mark.parametrize(
    ("timing", "start"),
    [
        ("00:01:02,500 --> 00:01:04,000", 62.5),
        ("00:01:02.500-->00:01:04.000", 62.5),
        ("01:02.5 --> 01:04", 62.5),
        ("0.860 --> 3:40.700", 0.86),
        ("00:01:02:500 --> 00:01:04:000", 62.5),
        ("00:01:02,500 –> 00:01:04,000", 62.5),
        ("00:01:02,500 --> 00:01:04,000  X1:40 X2:600", 62.5),
        ("100:00:00,000 --> 100:00:01,000", 360_000),
        ("-00:00:00,200 --> 00:00:01,000", 0),
        ("0:1:2.50 --> 0:1:4.0", 62.05),
    ],
)
def test_timing_lines(starts, timing, start):
    assert starts(f"{timing}\nHello there.") == [start]


@pytest.mark.parametrize(
    "damaged",
    ["00:00:xx,000 --> 00:00:06,000", "00:00:03,000 -->", "00:00:03,000 00:00:06,000", "garbage", "ab --> cd"],
)
def test_one_bad_cue_is_skipped_with_its_line(said, srt, caplog, damaged):
    captions = srt("One.", "Two.", "Three.").replace("00:00:03,000 --> 00:00:06,000", damaged)
    assert said(captions) == ["One.", "Three."]
    assert len(caplog.messages) == 1
    assert caplog.messages[0].startswith(("talk, line 6: skipped", "talk, line 5: skipped"))


def test_a_cue_that_ends_before_it_starts_keeps_its_words(read, caplog):
    (utterance,) = read("00:00:09,000 --> 00:00:03,000\nStill here.").utterances
    assert 9 == utterance.start < utterance.end
    assert "line 1" in caplog.text


def test_many_faults_make_few_warnings(said, srt, caplog):
    assert said(srt("One.") + "2\n00:00:xx,000 --> 00:00:06,000\nTwo.\n\n" * 50) == ["One."]
    assert len(caplog.messages) == 6
    assert "45 more" in caplog.messages[-1]


def test_numbers_and_arrows_that_were_said_stay(said, srt):
    assert " ".join(said(srt("It is", "42", "and on --> off,", "then\n7"))) == "It is 42 and on --> off, then 7"
    assert said("00:01.000 --> 00:02.000\n42\n\n00:02.000 --> 00:03.000\npeople came.") == ["42 people came."]


def test_no_blank_lines_between_cues(said, srt):
    assert said(srt("One.", "Two.").replace("\n\n", "\n")) == ["One.", "Two."]


def test_a_blank_line_inside_a_cue(said, srt):
    assert said(srt("One.\n\nTwo.", "Three.")) == ["One.", "Two.", "Three."]


def test_tags_go_and_text_that_looks_like_one_stays(said, srt):
    captions = srt('{\\an8}<font color="#fff"><I>If a<b and c>d,</I></font>', "use &lt;i&gt; at AT&T &copy now.")
    assert said(captions) == ["If a<b and c>d, use <i> at AT&T &copy now."]


def test_sounds_go_and_gaps_in_speech_stay(said, srt):
    captions = srt(
        "[Music]",
        "♪ ♪",
        "(door slams)",
        "Well [Applause] what the [&nbsp;__&nbsp;] is [inaudible] a[0]? (laughs)",
        "[音乐]",
    )
    assert said(captions) == ["Well what the [__] is [inaudible] a[0]?"]


def test_control_characters_never_reach_a_terminal(said, srt):
    assert said(srt("\x1b[31mRed\x1b[0m alert&#27;.")) == ["Red alert."]


def test_teams_voices_overlap_and_hold_commas(read, said):
    captions = """WEBVTT

0b7b0b7b-e8f6-40bd-8f97-7044218e0b7b/9-0
00:00:01.000 --> 00:00:06.000
<v Okafor, Ada (R&amp;D)>Maya: that is
my point.</v>

0b7b0b7b-e8f6-40bd-8f97-7044218e0b7b/10-0
00:00:02.000 --> 00:00:03.000
<v Omar>Yes.</v> <v Lena>No.</v>
"""
    assert said(captions) == ["Okafor, Ada (R&D)| Maya: that is my point.", "Omar| Yes.", "Lena| No."]
    assert read(captions).utterances[0].end == 6


def test_webex_names_stand_in_the_identifier(said):
    cue = '{} "{}" (1234)\n00:00:0{}.000 --> 00:00:0{}.000\nHello.\n\n'
    assert said("WEBVTT\n\n" + cue.format(1, "Maya", 1, 2) + cue.format(2, "Omar", 2, 3)) == [
        "Maya| Hello.",
        "Omar| Hello.",
    ]


def test_youtube_marks_a_new_speaker_among_timed_words(read):
    transcript = read("""WEBVTT
Kind: captions
Language: de-DE

00:00:01.000 --> 00:00:02.990 align:start position:0%
\x20
ist<00:00:01.500><c> das</c><00:00:02.000><c> so</c><00:00:02.500><c> [Musik]</c>

00:00:02.990 --> 00:00:03.000 align:start position:0%
ist das so [Musik]
\x20

00:00:03.000 --> 00:00:05.000 align:start position:0%
ist das so [Musik]
&gt;&gt; ja<00:00:04.000><c.colorE5E5E5><c> genau</c></c>
""")
    words = [[(word.text, word.start) for word in u.words] for u in transcript.utterances]
    assert words == [[("ist", 1), ("das", 1.5), ("so", 2)], [("ja", 3), ("genau", 4)]]
    assert transcript.language == "de"


def test_three_lines_that_roll_up(said, srt):
    assert said(srt("We met", "We met\non Monday", "We met\non Monday\nand we", "on Monday\nand we\nagreed.")) == [
        "We met on Monday and we agreed."
    ]


def test_ordinary_captions_keep_their_repeats(said, srt):
    assert said(srt("Go!", "Go!", "Go!", "Fine.")) == ["Go!", "Go!", "Go!", "Fine."]


def test_a_moving_highlight_gives_word_times(read, srt):
    transcript = read(srt(*["<u>Go</u> on.", "Go <u>on.</u>"] * 2))
    assert [[(w.text, w.start) for w in u.words] for u in transcript.utterances] == [
        [("Go", 0), ("on.", 3)],
        [("Go", 6), ("on.", 9)],
    ]


def test_cues_out_of_place_are_sorted(said, srt):
    one, two, three = srt("One.", "Two.", "Three.").split("\n\n")[:3]
    assert said(f"{three}\n\n{one}\n\n{two}") == ["One.", "Two.", "Three."]


def test_parts_joined_end_to_end_are_not_shuffled(said, srt, caplog):
    assert said(srt("One.", "Two.") + "\ufeff" + srt("Three.", "Four.")) == ["One.", "Two.", "Three.", "Four."]
    assert "the times go back" in caplog.text


def test_ass_columns_follow_the_format_line(said, caplog):
    script = """[Events]
Format: Name, Start, End, Text
Dialogue: Omar,0:00:04.00,0:00:05.00,Yes, I am.
Dialogue: Omar,0:00:04.00,0:00:05.00,{\\blur2}Yes, I am.
Dialogue: Lena,soon,0:00:05.00,Lost.
Dialogue: Maya,0:00:01.00,0:00:03.00,Ready?
"""
    assert said(script) == ["Maya| Ready?", "Omar| Yes, I am."]
    assert "line 5" in caplog.text


@pytest.mark.parametrize(
    ("settings", "begin", "start"),
    [
        ('p:frameRate="25"', "00:00:01:05", 1.2),
        ('p:frameRate="30" p:frameRateMultiplier="1000 1001"', "300f", 10.01),
        ("", "1500ms", 1.5),
        ("", "0.5m", 30),
    ],
)
def test_ttml_times(starts, settings, begin, start):
    assert starts(TT.format(settings, f'<p begin="{begin}" dur="1s">Hello.</p>')) == [start]


@pytest.mark.parametrize("offset", [0, 10])
def test_ttml_spans_time_words_from_the_paragraph_or_from_zero(read, offset):
    spans = " ".join(f'<span begin="{n}s" end="{n + 1}s">{w}</span>' for n, w in enumerate(["Go", "on."], offset))
    (utterance,) = read(TT.format("", f'<p begin="10s" end="12s">{spans}</p>')).utterances
    assert [(word.text, word.start, word.end) for word in utterance.words] == [("Go", 10, 11), ("on.", 11, 12)]


def test_ttml_skips_a_paragraph_with_a_bad_time(said, caplog):
    assert said(TT.format("", '<p begin="1s" end="2s">One.</p><p begin="soon">Two.</p>')) == ["One."]
    assert "paragraph 2" in caplog.text


def test_a_teams_time_below_zero(starts):
    assert starts("0:0:-1.-640 --> 0:0:1.250\nMaya Lin\nHello.\n0:0:2.90 --> 0:0:4.480\nOmar\nYes.") == [0, 2.09]


@pytest.mark.parametrize("name", ["{}", "({})"], ids=["a Teams document", "a recording of Meet"])
def test_names_on_a_line_of_their_own(said, srt, name):
    turns = [("Lin, Maya", "Hello."), ("Omar", "Yes."), ("Lin, Maya", "We start."), ("Omar", "Good.")]
    assert said(srt(*(f"{name.format(who)}\n{text}" for who, text in turns))) == list(map("| ".join, turns))


def test_short_lines_that_roll_up_are_not_names(said, srt):
    lines = ["大家好", "开始上课", "请翻开书", "先看目录"]
    shown = [text for a, b in zip(["", *lines], lines, strict=False) for text in (f"{a}\n{b}", b)]
    assert "".join(said(srt(*shown[1:]))) == "".join(lines)


def test_a_cue_repeated_by_the_next_piece_of_a_stream(said):
    piece = "WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:900000,LOCAL:00:00:00.000\n\n00:01.000 --> 00:07.000\nHello.\n\n"
    assert said(f"{piece}{piece}00:07.000 --> 00:09.000\nHello.") == ["Hello.", "Hello."]


def test_subtitles_in_two_languages_are_read_in_one(said, srt, caplog):
    captions = srt("大家好。\nHello, all.", "今天我们聊聊\nToday we talk", "AI和睡眠。\nabout AI and sleep.", "OK.")
    assert said(captions, recording="2") == ["Hello, all.", "Today we talk about AI and sleep.", "OK."]
    assert caplog.messages == []
    assert said(captions) == ["大家好。", "今天我们聊聊AI和睡眠。", "OK."]
    assert "--recording 2" in caplog.text


def test_a_latin_label_above_chinese_is_not_a_translation(said, srt):
    assert said(srt("A:\n大家好。", "B:\n你好。", "A:\n开始吧。", "B:\n好。"))[:2] == ["A| 大家好。", "B| 你好。"]


def test_punctuation_after_a_sound(said, srt):
    assert said(srt("Fine [laughs]. Go on. [Applause]. Stop.", "好的[笑]我们开始。")) == [
        "Fine.",
        "Go on.",
        "Stop.",
        "好的我们开始。",
    ]
