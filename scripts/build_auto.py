"""Rebuild the weights of `auto`, src/earmark/data/auto-*.npz, in about six minutes on one core.

    python scripts/build_auto.py CORPORA

English is learned from the training meetings of AMI and ICSI (CC BY 4.0), manual and recognised, and Mandarin from
VCSum (MIT). Other languages get a model without words, learned from all of them.
"""

import argparse
from pathlib import Path

from earmark.experiments import ranker
from earmark.experiments.corpus import read_corpus

DATA = Path(__file__).parent.parent / "src" / "earmark" / "data"


def build(corpora: Path) -> None:
    def training(*names: str) -> list:
        return [document for name in names for document in read_corpus(corpora / name / "train.jsonl.gz")]

    meetings, mandarin = [training("ami", "ami-asr"), training("icsi", "icsi-asr")], [training("vcsum")]
    english_examples, mandarin_examples = ranker.examples_from(meetings), ranker.examples_from(mandarin)
    for name, examples, words in [
        ("en", english_examples, ranker.cue_words(meetings, "en")),
        ("zh", mandarin_examples, ranker.cue_words(mandarin, "zh")),
        ("any", english_examples + mandarin_examples, []),
    ]:
        model = ranker.fit_afresh(examples, words, ranker.RECIPES[name])
        model.to_profile(None if name == "any" else name).save(DATA / f"auto-{name}.npz")
        print(f"{name}: {len(examples)} examples, {len(words)} cue words", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpora", type=Path)
    build(parser.parse_args().corpora)
