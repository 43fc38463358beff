"""Make synthetic speech with known words and times, for the recognition benchmarks.

    python scripts/make_benchmark_speech.py CORPUS.jsonl.gz VOICES speech.opus     (synthesis.py says what to install)

Two voices speak the corpus's first document over pink noise. speech.truth.json is the true transcript.
"""

import argparse
import gzip
import json
import re
from itertools import pairwise
from pathlib import Path

import numpy as np
from synthesis import RATE, save_opus, speak

VOICES = ("en_US-john-medium", "en_US-ljspeech-medium")
WORDS_A_MINUTE = 200  # more than the voices manage, so there is always enough to cut from


def pink_noise(samples: int, rng: np.random.Generator) -> np.ndarray:
    """Of unit power, falling by 3 dB an octave from 100 Hz."""
    size = 1 << 20
    spectrum = np.fft.rfft(rng.standard_normal(size)) / np.sqrt(np.maximum(np.fft.rfftfreq(size, 1 / RATE), 100))
    noise = np.fft.irfft(spectrum)
    return np.resize(noise / noise.std(), samples)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for name in ("corpus", "voices", "output"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--minutes", type=float, default=10)
    parser.add_argument("--snr", type=float, default=20, help="speech over noise, in dB")
    options = parser.parse_args()

    with gzip.open(options.corpus, "rt", encoding="utf-8") as corpus:
        utterances = [u for u in json.loads(next(corpus))["utterances"] if re.search(r"\w", u["text"])]
    utterances = utterances[
        : np.searchsorted(np.cumsum([len(u["text"].split()) for u in utterances]), options.minutes * WORDS_A_MINUTE)
    ]
    rng = np.random.default_rng(0)
    turns = np.cumsum([0] + [a["speaker"] != b["speaker"] for a, b in pairwise(utterances)])
    lines = [(VOICES[turn % 2], u["text"], rng.uniform(0.2, 0.8)) for u, turn in zip(utterances, turns, strict=True)]
    sound, spans = speak(lines, options.voices)

    spans = spans[: np.searchsorted([end for _, end in spans], options.minutes * 60) + 1]
    sound = sound[: round((spans[-1][1] + 0.2) * RATE)]
    sound = sound + pink_noise(len(sound), rng) * sound.std() * 10 ** (-options.snr / 20)
    save_opus(sound, options.output, 32_000, "Synthetic speech.")
    truth = [
        {"text": u["text"], "start": round(start, 2), "end": round(end, 2)}
        for u, (start, end) in zip(utterances, spans, strict=False)
    ]
    options.output.with_suffix(".truth.json").write_text(json.dumps({"version": 1, "utterances": truth}))


if __name__ == "__main__":
    main()
