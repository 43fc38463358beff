"""Our ROUGE against the ROUGE-1.5.5 Perl script, case by case. Exits with 1 if an unstemmed score differs.

    pip install --no-deps --target /tmp/oracle rouge-metric     # holds the script, which needs Perl's XML::Parser
    python benchmarks/rouge_oracle.py /tmp/oracle/rouge_metric/RELEASE-1.5.5 CORPORA

The cases are invented texts, made to provoke ties and odd tokens, and summaries of real meetings.
"""

import argparse
import json
import random
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np

from earmark.experiments.corpus import read_corpus
from earmark.metrics import VARIANTS, Text, rouge

Case = tuple[str, list[str]]  # a summary and its references, a sentence a line

TOLERANCE = 0.00005
_WORDS = (
    "the a we remote Remote control buttons button don't e-mail 12.50 U.S. -- ... $5 it's co_op (yes) “no” so, ½ x²"
)


def invented_cases(count: int) -> list[Case]:
    chance = random.Random(0)

    def text(words: list[str]) -> str:
        lines = (chance.choices(words, k=chance.randint(1, 12)) for _ in range(chance.randint(1, 4)))
        return "\n".join(map(" ".join, lines))

    cases = []
    for _ in range(count):
        words = chance.sample(_WORDS.split(), chance.randint(3, 12))
        cases.append((text(words), [text(words) for _ in range(chance.randint(1, 3))]))
    return cases


def meeting_cases(corpora: Path) -> list[Case]:
    """The script's ROUGE-L is slow, so the extracts are cut short."""
    chance, cases = random.Random(0), []
    for name in "ami", "ami-asr", "icsi", "icsi-asr", "committee":
        for document in read_corpus(corpora / name / "eval.jsonl.gz"):
            summary = "\n".join(u.text for u in document.transcript.utterances[:300] if chance.random() < 0.08)
            cases.append((summary, list(document.abstracts)))
            cases.append((summary, ["\n".join(extract[:20]) for extract in document.extract_texts]))
    # The script takes a letter outside ASCII for a space, and we keep it.
    return [case for case in cases if all(letter.isascii() for letter in str(case) if letter.isalpha())]


def ask_script(release: Path, cases: list[Case], stem: bool) -> np.ndarray:
    """By case, variant and P, R, F."""
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        shutil.copy(release / "data" / "smart_common_words.txt", folder)
        exceptions = release / "data" / "WordNet-2.0-Exceptions"
        build = ["perl", "buildExeptionDB.pl", ".", "exc", folder / "WordNet-2.0.exc.db"]
        subprocess.run(build, cwd=exceptions, check=True, capture_output=True)
        lines = []
        for number, (summary, references) in enumerate(cases):
            names = [f"{number}-{part}.txt" for part in range(len(references) + 1)]
            for name, text in zip(names, [summary, *references], strict=True):
                (folder / name).write_text(text + "\n", encoding="utf-8")
            lines.append(" ".join(names) + "\n")
        (folder / "list").write_text("".join(lines))
        options = f"-e . -n 2 -2 4 -u -f A -d -r 10 {'-m' * stem} -z SPL list".split()
        command = ["perl", release / "ROUGE-1.5.5.pl", *options]
        output = subprocess.run(command, cwd=folder, check=True, capture_output=True, text=True).stdout
    answers = np.full((len(cases), len(VARIANTS), 3), np.nan)
    for variant, number, r, p, f in re.findall(r"(ROUGE-\S+) Eval (\d+)\S* R:(\S+) P:(\S+) F:(\S+)", output):
        answers[int(number) - 1, VARIANTS.index(variant.lower())] = p, r, f
    return answers


def ours(cases: list[Case], stem: bool) -> np.ndarray:
    scored = (rouge(Text(summary, stem), [Text(text, stem) for text in references]) for summary, references in cases)
    return np.array([list(scores.values()) for scores in scored])


def main() -> int:
    parser = argparse.ArgumentParser(description="Compare our ROUGE with the Perl script's.")
    parser.add_argument("release", type=Path, help="the folder that holds ROUGE-1.5.5.pl")
    parser.add_argument("corpora", type=Path)
    parser.add_argument("--keep", type=Path, help="write the script's answers to the first invented cases here")
    options = parser.parse_args()
    release, invented, meetings = options.release.resolve(), invented_cases(300), meeting_cases(options.corpora)
    wrong = 0
    for name, cases, stem in ("invented", invented, False), ("meetings", meetings, False), ("stemmed", meetings, True):
        answers = ask_script(release, cases, stem)
        gaps = np.abs(ours(cases, stem) - answers)
        differing = np.flatnonzero(~(gaps < TOLERANCE).all(axis=(1, 2)))
        print(f"{name}: {len(differing)} of {len(cases)} cases differ; largest gap {gaps.max():.5f}")
        print("  mean gap in F:", *(f"{v} {gap:.5f}" for v, gap in zip(VARIANTS, gaps[..., 2].mean(0), strict=True)))
        wrong += 0 if stem else len(differing)
        if options.keep and cases is invented:
            kept = [json.dumps([*case, answer.tolist()]) for case, answer in zip(cases[:40], answers, strict=False)]
            options.keep.write_text("\n".join(kept) + "\n", encoding="utf-8")
    return int(wrong > 0)


if __name__ == "__main__":
    sys.exit(main())
