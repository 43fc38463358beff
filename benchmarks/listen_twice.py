"""A draft model and then a good one for the picks, against the good one alone: time, and word errors in the picks.

    python benchmarks/listen_twice.py speech.opus

scripts/make_benchmark_speech.py makes the recording, which is synthetic, and speech.truth.json beside it. A pick's true
words are found by aligning the whole draft with the truth, so a word lost or borrowed at its edge counts as an error.
"""

import argparse
import json
import re
from collections.abc import Iterable, Sequence
from itertools import accumulate
from pathlib import Path

from rapidfuzz.distance import Levenshtein
from speech_runs import EARMARK, empty_cache, hardware, print_table, run

from earmark.media.decoding import probe


def words(texts: Iterable[str]) -> list[str]:
    return re.findall(r"[a-z0-9]+", " ".join(texts).lower().replace("'", ""))


def positions(source: Sequence[str], target: Sequence[str]) -> list[int]:
    """For each gap between the words of `source`, ends included, the matching gap in `target`."""
    gaps = [0] * (len(source) + 1)
    for step in Levenshtein.opcodes(source, target):
        for offset in range(step.src_end - step.src_start + 1):
            gaps[step.src_start + offset] = min(step.dest_start + offset, step.dest_end)
    return gaps


def error_rates(truth: list[str], draft: list[str], alone: list[str], picks: list[dict]) -> tuple[int, list[float]]:
    """The true words in the picks, and the error rates there of the draft, the second hearing and the model alone."""
    drafted, whole = words(draft), words(alone)
    starts = [0, *accumulate(len(words([text])) for text in draft)]
    into_truth, into_whole = positions(drafted, truth), positions(truth, whole)
    total, errors = 0, [0, 0, 0]
    for pick in picks:
        first, stop = starts[pick["index"]], starts[pick["index"] + 1]
        true_first, true_stop = into_truth[first], into_truth[stop]
        versions = drafted[first:stop], words([pick["text"]]), whole[into_whole[true_first] : into_whole[true_stop]]
        total += true_stop - true_first
        errors = [
            n + Levenshtein.distance(truth[true_first:true_stop], v) for n, v in zip(errors, versions, strict=True)
        ]
    return total, [count / total for count in errors]


def texts(transcript: str) -> list[str]:
    return [utterance["text"] for utterance in json.loads(transcript)["utterances"]]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("recording", type=Path)
    parser.add_argument("--draft", default="tiny")
    parser.add_argument("--model", default="small")
    parser.add_argument("--ratio", action="append", help="repeatable; 10%% by default. Only the first is timed")
    options = parser.parse_args()
    recording, ratios = options.recording, options.ratio or ["10%"]
    truth = words(texts(recording.with_suffix(".truth.json").read_text(encoding="utf-8")))
    print(f"{hardware()}\n{recording}: {probe(recording).duration:.0f} s of synthetic speech, {len(truth)} words")

    summarize = (*EARMARK, "summarize", recording, "--format", "json", "--asr-model", options.model)
    transcribe = (*EARMARK, "transcribe", recording, "--format", "json", "--asr-model")
    with empty_cache(options.draft, options.model) as environment:
        once = run(environment, *summarize, "--ratio", ratios[0])
        twice = [run(environment, *summarize, "--ratio", ratio, "--draft-model", options.draft) for ratio in ratios]
        draft, alone = (texts(run(environment, *transcribe, model).output) for model in (options.draft, options.model))

    both, only = f"{options.draft} then {options.model}", f"{options.model} alone"
    print_table(
        ("Run", "Seconds", "CPU seconds", "Times as fast"),
        (only, *once.cells, "1"),
        (both, *twice[0].cells, f"{once.seconds / twice[0].seconds:.2f}"),
    )
    rough, good = (Levenshtein.distance(truth, words(version)) / len(truth) for version in (draft, alone))
    rows = [("Whole recording", str(len(truth)), f"{rough:.1%}", "", f"{good:.1%}")]
    for ratio, result in zip(ratios, twice, strict=True):
        total, rates = error_rates(truth, draft, alone, json.loads(result.output)["picks"])
        rows.append((f"Picks at {ratio}", str(total), *(f"{rate:.1%}" for rate in rates)))
    print_table(("Word errors in", "Words", f"{options.draft} alone", both, only), *rows)


if __name__ == "__main__":
    main()
