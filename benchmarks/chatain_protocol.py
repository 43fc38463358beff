"""The experiment of Chatain et al., section 4.3, on meetings: eq. (1) as printed, with weights chosen by rotation."""

import re
import time
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from statistics import fmean

import numpy as np

from earmark import methods
from earmark.budget import Budget
from earmark.experiments.corpus import Document, read_corpus
from earmark.experiments.held_out import (
    HeldOut,
    abstracts_text,
    by_perplexity,
    extracts_text,
    grid_of,
    perplexity,
    speech_text,
)
from earmark.experiments.measures import measure
from earmark.experiments.rotation import rotate
from earmark.lm.exchange import cluster
from earmark.methods.adapted import BASELINE, Weights
from earmark.methods.choosing import choose
from earmark.methods.components import SETUPS, Component, lexicon_of

CORPORA = ("ami", "icsi")
METRICS = ("sumaccy", "rouge-2", "rouge-su4")
LENGTHS = ("10%", "30%", "own")
NAMES = (BASELINE, "style", "topic")
# The linguistic score's weight against that of significance. Zero is left out: adaptation could change nothing.
ALPHAS = (0.05, 0.2, 0.8)
RANDOM_DRAWS = 3

_UNADAPTED = {BASELINE: 1.0}
_PRINTED = methods.settings_for("linguistic", {"form": "printed"})


def held_out_meetings(corpora: Path) -> Iterator[tuple[str, str, dict[str, list[HeldOut]]]]:
    """For each corpus and kind of transcript, and then by set-up: the `eval` meetings under their three components."""
    lexicon = lexicon_of("en")
    train = {name: read_corpus(corpora / name / "train.jsonl.gz") for name in CORPORA}
    speech = speech_text(document for name in CORPORA for document in train[name])
    classes = cluster(speech, 1000, lexicon)
    baseline = Component.train(speech, "mixed", 3, lexicon, classes)
    for name in CORPORA:
        manual = read_corpus(corpora / name / "eval.jsonl.gz")
        models = {}
        for (meeting,), others in rotate(manual):
            series = [other for other in others + train[name] if _series(other) == _series(meeting)]
            texts = extracts_text(others), abstracts_text(series, "en")
            parts = [baseline, *(Component.train(text, "mixed", 2, lexicon, classes) for text in texts)]
            models[meeting.id] = dict(zip(NAMES, parts, strict=True)), extracts_text([meeting])
        for kind, meetings in ("manual", manual), ("recognised", read_corpus(corpora / f"{name}-asr/eval.jsonl.gz")):
            held_out: dict[str, list[HeldOut]] = {setup: [] for setup in SETUPS}
            for meeting in meetings:
                components, summaries = models[meeting.id]
                for setup in SETUPS:
                    chosen = {key: component.for_setup(setup) for key, component in components.items()}
                    held_out[setup].append(HeldOut.of(meeting, chosen, summaries))
            yield name, kind, held_out


def _series(meeting: Document) -> str:
    """ES2003 for AMI's ES2003a, and Bmr for ICSI's Bmr005."""
    return re.sub(r"(?<=\d)[a-z]$|(?<=[a-z])\d+$", "", meeting.id)


def targets(meeting: Document, length: str) -> list[tuple[Document, Budget]]:
    """What a summary is scored against, and its budget. At people's own length, each person is a target alone."""

    def each_person() -> Iterator[tuple[Document, Budget]]:
        for picks, texts in zip(meeting.extracts, meeting.extract_texts, strict=True):
            words = int(meeting.analysis.lengths[list(picks)].sum())
            yield replace(meeting, extracts=(picks,), true_extract_texts=(texts,)), Budget.of(words=words)

    if length == "own":
        return meeting.analysis.remember("each person", lambda: list(each_person()))
    return [(meeting, Budget.of(length))]


def at_random(meetings: Sequence[Document], length: str, metric: str) -> float:
    def quality(meeting: Document, seed: int) -> float:
        return fmean(
            measure(target, choose(meeting.analysis, "random", budget, seed=seed).picks, [metric])[metric]
            for target, budget in targets(meeting, length)
        )

    return fmean(quality(meeting, seed) for meeting in meetings for seed in range(RANDOM_DRAWS))


@dataclass
class Rotation:
    """One cell of the paper's tables. Each meeting is tested with the weights that are best on all the others."""

    meetings: Sequence[HeldOut]
    length: str
    metric: str
    _measured: dict[tuple[int, int], float] = field(default_factory=dict)
    _grids: dict[float, np.ndarray] = field(default_factory=dict)

    def __post_init__(self) -> None:
        # SumACCY against a network of several extracts takes fifty times as long as against one.
        is_slow = self.metric == "sumaccy" and self.length != "own" and len(self.meetings[0].document.extracts) > 1
        self.grid = grid_of(NAMES, 5 if is_slow else 10)
        tried = np.array([[self.quality(one, alpha, _UNADAPTED) for alpha in ALPHAS] for one in self.meetings])
        self.alphas = [ALPHAS[best] for best in _best_on_the_others(tried)]

    def quality(self, one: HeldOut, alpha: float, weights: Weights) -> float:
        scores = one.word_scores(weights).combine(_PRINTED | {"linguistic": alpha})
        values = []
        for target, budget in targets(one.document, self.length):
            picks = one.picks(scores, budget)
            if (key := (id(target), hash(picks))) not in self._measured:
                self._measured[key] = measure(target, picks, [self.metric])[self.metric]
            values.append(self._measured[key])
        return fmean(values)

    def on_grid(self, alpha: float) -> np.ndarray:
        """A row for each meeting, and a column for each point."""
        if alpha not in self._grids:
            self._grids[alpha] = np.array([[self.quality(one, alpha, w) for w in self.grid] for one in self.meetings])
        return self._grids[alpha]

    def results(self, by_em: Sequence[Weights]) -> dict[str, float]:
        """`by_em` has each meeting's weights of least perplexity on the others."""
        tests = list(enumerate(zip(self.meetings, self.alphas, strict=True)))
        return {
            "baseline": fmean(self.quality(one, alpha, _UNADAPTED) for _, (one, alpha) in tests),
            "exhaustive": fmean(self.on_grid(a)[i, _best_on_the_others(self.on_grid(a))[i]] for i, (_, a) in tests),
            "perplexity": fmean(self.quality(one, alpha, by_em[i]) for i, (one, alpha) in tests),
        }

    def correlation(self) -> float:
        """Between a grid point's perplexity on a meeting's extracts and its summary's quality; the mean over meetings."""
        factors = []
        for i, (one, alpha) in enumerate(zip(self.meetings, self.alphas, strict=True)):
            if np.ptp(qualities := self.on_grid(alpha)[i]) > 0:
                factors.append(np.corrcoef([perplexity([one], w) for w in self.grid], qualities)[0, 1])
        return fmean(factors)


def _best_on_the_others(qualities: np.ndarray) -> np.ndarray:
    return (qualities.sum(axis=0) - qualities).argmax(axis=1)


def weights_by_em(meetings: Sequence[HeldOut]) -> list[Mapping[str, float]]:
    return [by_perplexity([other.summaries for other in meetings if other is not one], NAMES) for one in meetings]


def search_seconds(meetings: Sequence[HeldOut]) -> tuple[float, float]:
    """CPU time to choose one test meeting's weights by EM, and by the grid under ROUGE-2 at 30%."""
    others, rotation = meetings[1:], Rotation(meetings[1:], "30%", "rouge-2")
    began = time.process_time()
    by_perplexity([one.summaries for one in others], NAMES)
    between = time.process_time()
    rotation.on_grid(rotation.alphas[0])
    return between - began, time.process_time() - between
