import subprocess
import sys
from pathlib import Path

from earmark.experiments.corpus import read_corpus

SCRIPT = Path(__file__).parents[2] / "scripts" / "ami_to_corpus.py"


def convert(source, target):
    return subprocess.run([sys.executable, SCRIPT, source, target], capture_output=True, text=True)


def test_the_published_meeting_becomes_its_line_of_the_corpus(outside_data, tmp_path):
    assert convert(outside_data / "corpora" / "ami-nxt-sample", tmp_path).returncode == 0
    (ours,) = read_corpus(tmp_path / "train.jsonl.gz")
    theirs = next(d for d in read_corpus(outside_data / "corpora" / "ami" / "train.jsonl.gz") if d.id == ours.id)
    assert ours.transcript.utterances == theirs.transcript.utterances
    assert (ours.extracts, ours.abstracts) == (theirs.extracts, theirs.abstracts)


def test_another_folder_is_refused(tmp_path):
    result = convert(tmp_path, tmp_path / "out")
    assert result.returncode == 1 and "give the unpacked download" in result.stderr
