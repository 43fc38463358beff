import pytest

TURNS = ["Maya| Good morning, all.", "Omar| Hello there."]


@pytest.mark.parametrize(
    "table",
    [
        'START,END,SPEAKER,TEXT\n1.5,3,Maya,"Good morning, all."\n62,64,Omar,Hello there.',
        "start,end,speaker,text\n1.5,3,Maya,Good morning, all.\n62,64,Omar,Hello there.",
        'start, end, speaker, text\n1.5, 3, Maya, "Good morning, all."\n62, 64, Omar, Hello there.',
        'start,end,speaker,text,,\n1.5,3,Maya,"Good\nmorning, all.",,\n,,,,,\n62,64,Omar,Hello there.,,',
        "sep=;\nLaunch;;;\n;;;\nStart;End;Speaker;Text\n1,5;3;Maya;Good morning, all.\n62;64;Omar;Hello there.",
        "Text\tName\tstartMs\tduration\nGood morning, all.\tMaya\t1500\t1500\nHello there.\tOmar\t62000\t2000",
        "Start (ms);Speaker;Text\n1500;Maya;Good morning, all.\n62000;Omar;Hello there.",
        "start;end;speaker;text\n1500;3000;Maya;Good morning, all.\n62000;64000;Omar;Hello there.",
        '"Speaker Name","Start Time","End Time","Text"\n"Maya","00;00;01;15","00;00;03;00","Good morning, all."\n'
        '"Omar","00;01;02;00","00;01;04;00","Hello there."',
        "| Time | Speaker | Text |\n|---|:--|---|\n| 0:01.5 | Maya | Good morning, all. |\n"
        "| 1:02 | Omar | Hello there. |",
        "开始时间\t说话人\t内容\n1.5\tMaya\tGood morning, all.\n62\tOmar\tHello there.",
        "1.5\t3.0\tMaya\tGood morning, all.\n62.0\t64.0\tOmar\tHello there.",
        "start;end;speaker;text\n1,5E+03;3 000;Maya;Good morning, all.\n６２０００;64\u202f000;Omar;Hello there.",
        "time;who;text\n0:01,5;Maya;Good morning, all.\ntime;who;text\n1:02;Omar;Hello there.",
    ],
)
def test_tables_as_people_save_them(said, starts, table, caplog):
    assert (said(table), starts(table)) == (TURNS, [1.5, 62])
    assert caplog.messages == []


def test_the_unit_can_be_overruled(starts):
    table = "start,end,text\n1000,3000,Good morning."
    assert (starts(table), starts(table, time_unit="s")) == ([1], [1000])


def test_thousands_separators(starts):
    assert starts('start,end,text\n980,"2,500",Good morning.\n"1,000,000","1,002,000",Hello there.') == [0.98, 1000]


def test_whisper_tsv_has_no_quoting(said):
    table = 'start\tend\ttext\n0\t2000\t"Go on,\n2000\t4000\tplease."\n4000\t6000\t"Yes," she said.\n6000\t8000\t"No."'
    assert " ".join(said(table)) == '"Go on, please." "Yes," she said. "No."'


@pytest.mark.parametrize("quote", ['""', '\\"'])
def test_quotes_inside_quotes(said, quote):
    assert said(f'start,end,text\n0,2000," Say {quote}go{quote}, please."') == ['Say "go", please.']


def test_a_row_for_each_word(read):
    (utterance,) = read("word,start,end,conf\nGo,1,1.5,0.9\non.,1.5,2,0.8").utterances
    assert [(w.text, w.start, w.confidence) for w in utterance.words] == [("Go", 1, 0.9), ("on.", 1.5, 0.8)]


def test_bad_rows_are_named_by_line(said, caplog):
    assert said("start,end,text\n1,2,One.\nsoon,3,Two.\n4\n5,6,Three.") == ["One.", "Two.", "Three."]
    assert sorted(message[:12] for message in caplog.messages) == ["talk, line 3", "talk, line 4"]


def test_a_table_of_several_recordings(said, refusal):
    table = "file,start,end,text\nmonday,1,2,One.\ntuesday,1,2,Two."
    assert "2 recordings (monday, tuesday)" in refusal(table)
    assert said(table, recording="tuesday") == said(table, recording="2") == ["Two."]
    assert "no recording 'friday'" in refusal(table, recording="friday")


@pytest.mark.parametrize(
    "table",
    ["name,city,job\nMaya,Oslo,baker\nOmar,Lima,driver\nLena,Bern,nurse", "start;end;gesagt\n1;2;Guten Morgen."],
)
def test_a_table_without_a_text_column_is_refused(refusal, table):
    assert "column named text" in refusal(table)


def test_a_long_table_whose_last_column_has_another_name(said, refusal):
    assert said("start;end;gesagt\n" + "1;2;Guten Morgen.\n" * 9) == ["Guten Morgen."] * 9
    assert "column named text" in refusal("start;end;speaker\n" + "1;2;Maya\n" * 9)


def test_ctm_takes_the_first_choice_and_keeps_channels_apart(read, said):
    ctm = """;; two people at once
call A 1.0 0.4 we;x 0.9
call A * * <ALT_BEGIN>
call A 1.4 0.4 will -6.7
call A * * <ALT>
call A 1.4 0.4 well
call A * * <ALT_END>
call A 1.8 0.4 ship
call A 9.0 0.4 good
call B 1.2 0.4 oh
call B 1.6 0.4 yes
"""
    assert said(ctm) == ["A| we will ship", "B| oh yes", "A| good"]
    assert {word.confidence for u in read(ctm).utterances for word in u.words} == {None}


def test_stm_scoring_marks(said):
    assert said("call 1 ada 1.0 3.0 <o,f0> { um / uh / @ } we (will) sh- ship { @ / it }") == [
        "ada| um we will sh- ship"
    ]
