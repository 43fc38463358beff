import csv
import json

import pytest
from invented_talk import sentences, write_corpus


@pytest.fixture
def corpus(tmp_path):
    return write_corpus(tmp_path / "corpus.jsonl")


def test_every_format_holds_the_same_figures(cli, corpus, tmp_path):
    outputs = [part for name in ("json", "csv", "md", "svg") for part in ("-o", tmp_path / f"results.{name}")]
    result = cli("evaluate", corpus, "--method", "longest", "--baseline", "lead", "--ratio", "20%", *outputs)
    report = json.loads((tmp_path / "results.json").read_text())
    longest, lead = (report["methods"][name]["metrics"]["agreement"] for name in ("longest", "lead"))
    assert lead["low"] < lead["mean"] < lead["high"] and lead["p"] is None
    assert longest["difference"] == pytest.approx(longest["mean"] - lead["mean"])
    assert longest["p"] == 2 / 2**8  # ahead on all eight documents
    first = next(csv.DictReader((tmp_path / "results.csv").read_text().splitlines()))
    assert (first["method"], first["metric"]) == ("longest", "agreement")
    assert float(first["mean"]) == pytest.approx(longest["mean"], abs=1e-6)
    for text in result.out, (tmp_path / "results.md").read_text():
        assert f"{lead['low']:.3f} to {lead['high']:.3f}" in text and report["signature"] in text
    assert "longest" in (tmp_path / "results.svg").read_text()


def test_a_broken_line_is_reported_with_its_number(cli, corpus):
    lines = corpus.read_text().splitlines()
    corpus.write_text("\n".join([*lines[:2], lines[2][:50], *lines[3:]]))
    cli("evaluate", corpus, "--method", "lead").assert_refused("corpus.jsonl, line 3")


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        (["--method", "lexrnk"], "did you mean lexrank"),
        (["--method", "mmr:lambda"], "NAME=VALUE"),
        (["--method", "mmr:lambda=7"], "from 0 to 1"),
        (["--method", "lead", "--set", "rank=2"], "none of these methods"),
        (["--method", "lead", "--metric", "bleu"], "unknown metric"),
        (["--method", "lead", "--seed", "-1"], "--seed"),
        (["--method", "lead", "-o", "results.xlsx"], "extension"),
    ],
)
def test_bad_options_are_refused(cli, corpus, options, phrase):
    cli("evaluate", corpus, *options).assert_refused(phrase)


def test_missing_labels_are_named(cli, tmp_path):
    cli("evaluate", write_corpus(tmp_path / "bare.jsonl", labels=[]), "--method", "lead").assert_refused(
        "no document has labels"
    )
    abstracts = write_corpus(tmp_path / "abstracts.jsonl", labels=["abstracts"])
    cli("evaluate", abstracts, "--method", "lead", "--metric", "agreement").assert_refused("needs `extracts`")


def test_no_output_replaces_an_input(cli, tmp_path):
    corpus = write_corpus(tmp_path / "corpus.json")
    before = corpus.read_bytes()
    for command in "evaluate", "train":
        cli(command, corpus, "--method", "mmr", "-o", corpus).assert_refused("is an input")
    assert corpus.read_bytes() == before


def test_a_trained_profile_is_used_by_evaluate_and_summarize(cli, corpus, tmp_path):
    profile, talk = tmp_path / "tuned.json", tmp_path / "talk.txt"
    trained = cli("train", corpus, "--method", "mmr", "--set", "terms=characters", "-o", profile)
    assert (trained.status, trained.out) == (0, "")
    saved = json.loads(profile.read_text())
    for options, label in (
        (["--profile", profile], "mmr"),
        (["--method", f"mmr:profile={profile}"], f"mmr:profile={profile}"),
    ):
        record = json.loads(cli("evaluate", corpus, *options, "--format", "json").out)["methods"][label]
        assert record["metrics"]["agreement"]["mean"] == pytest.approx(saved["data"]["tuning"]["score"])
        assert record["settings"]["terms"] == "characters"
    talk.write_text(".\n".join(sentences(20)))
    summary = json.loads(cli("summarize", talk, "--profile", profile, "--format", "json").out)
    assert summary["method"] == "mmr" and "terms=characters" in summary["signature"]


def test_abstracts_alone_are_enough_to_tune_on(cli, tmp_path):
    cli("train", write_corpus(tmp_path / "c.jsonl", labels=["abstracts"]), "--method", "ulm", "-o", tmp_path / "p.json")
    assert json.loads((tmp_path / "p.json").read_text())["data"]["tuning"]["metric"] == "abstract-rouge-2"


@pytest.mark.parametrize(
    ("options", "phrase"),
    [
        (["--method", "lead"], "no parameters to tune"),
        (["--method", "mmr", "--background", "text.txt"], "--method linguistic"),
        (["--method", "mmr", "--metric", "all"], "one metric"),
        (["--method", "linguistic", "--metric", "rouge-2"], "leave out --metric"),
    ],
)
def test_train_refuses_what_it_cannot_do(cli, corpus, tmp_path, options, phrase):
    cli("train", corpus, *options, "-o", tmp_path / "p.json").assert_refused(phrase)
    assert not (tmp_path / "p.json").exists()
