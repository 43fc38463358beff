import json

import pytest

from earmark import metrics


@pytest.fixture
def text(tmp_path):
    def write(name, content, encoding="utf-8"):
        (tmp_path / name).write_bytes(content.encode(encoding))
        return tmp_path / name

    return write


def test_json_and_table(cli, text):
    paths = text("summary.txt", "The cat sat.\n"), text("reference.txt", "the cat sat down\n")
    scores = json.loads(cli("score", *paths, "--format", "json").out)
    assert list(scores) == ["rouge-1", "rouge-2", "rouge-l", "rouge-su4", "sumaccy", "weighted-sumaccy"]
    assert scores["rouge-2"] == pytest.approx({"p": 1, "r": 2 / 3, "f": 0.8})
    assert scores["sumaccy"] == 0.75
    assert cli("score", *paths).out.splitlines()[2].split() == ["rouge-2", "1.0000", "0.6667", "0.8000"]


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "gb18030"])
def test_files_as_windows_saves_them(cli, text, encoding):
    content = "我们明天上午开会，讨论新产品的预算。\n电池的价格太高了，需要再找一家供应商。\n"
    saved = text("summary.txt", content.replace("\n", "\r\n"), encoding)
    assert json.loads(cli("score", saved, text("reference.txt", content), "--format", "json").out)["rouge-l"]["f"] == 1


def test_options_change_the_tokens(cli, text):
    def unigrams(summary, reference, *options):
        result = cli("score", text("a.txt", summary), text("b.txt", reference), "--format", "json", *options)
        return json.loads(result.out)["rouge-1"]["f"]

    assert [unigrams("running cats", "runs cat", *option) for option in ([], ["--stem"])] == [0, 1]
    assert [
        unigrams("今天开会", "明天开车", "--encoding", "utf-8", *option) for option in ([], ["--chinese", "words"])
    ] == [0.5, 0]


def test_a_transcript_keeps_paths_apart(cli, text):
    lines = ["Red apples taste sweet.", "Green apples taste sour."]
    paths = [text(f"{i}.txt", line) for i, line in enumerate(["Red apples taste sour.", *lines])]
    result = cli("score", *paths, "--transcript", text("talk.txt", "\n".join(lines)), "--format", "json")
    assert json.loads(result.out)["sumaccy"] == 0.75


def test_bad_input_is_refused(cli, text, monkeypatch):
    summary = text("summary.txt", "the cat sat")
    cli("score", summary, summary.with_name("absent.txt")).assert_refused("absent.txt")
    cli("score", summary, text("empty.txt", " \n")).assert_refused("empty.txt", "no words")
    cli("score", summary).assert_refused("REFERENCE")
    monkeypatch.setattr(metrics, "MAX_WORD_PAIRS", 8)
    cli("score", summary, summary).assert_refused("limit")
