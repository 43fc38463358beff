"""Selection under a budget, apart from how utterances are scored."""

import math
from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np

from earmark.budget import PADDING, Budget
from earmark.errors import OptionError
from earmark.text.analysis import Analysis

_SLACK = 1e-9  # 0.1 * 30 words must hold 3


@dataclass(frozen=True)
class Allowance:
    """A budget laid over one document: what each utterance costs, the limit, and which may be picked.

    Of utterances that say the same, only one is `eligible`, so no method can pick a sentence twice.
    """

    costs: np.ndarray
    limit: float
    eligible: np.ndarray

    @classmethod
    def of(cls, budget: Budget, analysis: Analysis, allowed: np.ndarray | None = None) -> "Allowance":
        """A ratio is a share of the `allowed` utterances (all, by default)."""
        allowed = np.ones(len(analysis), bool) if allowed is None else allowed
        everything = budget.unit == "ratio" and budget.amount == 1
        costs = _costs(budget, analysis)
        usable = allowed & np.isfinite(costs) & (analysis.lengths > 0)
        if not everything and (usable & ~analysis.noise).any():
            usable &= ~analysis.noise
        eligible = usable if everything else analysis.first_of_each(usable)
        limit = budget.amount * costs[allowed].sum() if budget.unit == "ratio" else budget.amount
        return cls(np.where(np.isfinite(costs), costs, 0), float(limit) + _SLACK, eligible)

    @property
    def candidates(self) -> np.ndarray:
        """Indices of the eligible utterances that fit the budget by themselves."""
        return np.flatnonzero(self.eligible & (self.costs <= self.limit))

    def fill(self, order: Iterable[int], picks: Iterable[int] = ()) -> list[int]:
        """Add to `picks` each utterance of `order` that still fits."""
        chosen = dict.fromkeys(map(int, picks))
        costs, eligible = self.costs.tolist(), self.eligible.tolist()
        left = self.limit - sum(costs[i] for i in chosen)
        for i in map(int, order):
            if eligible[i] and costs[i] <= left and i not in chosen:
                chosen[i] = None
                left -= costs[i]
        return list(chosen)

    def fill_by(self, scores: np.ndarray, picks: Iterable[int] = ()) -> list[int]:
        return self.fill(ranking(scores).tolist(), picks)

    def greedy(self, gains: np.ndarray, take: Callable[[int], np.ndarray]) -> list[int]:
        """Repeatedly pick the largest gain that fits. `take(i)` is told of each pick and returns the new gains.

        A gain of minus infinity rules an utterance out.
        """
        open_, left = self.eligible.copy(), self.limit
        picks: list[int] = []
        while True:
            open_ &= self.costs <= left
            offered = np.where(open_, gains, -math.inf)
            best = int(offered.argmax())
            if offered[best] == -math.inf:
                return picks
            picks.append(best)
            open_[best] = False
            left -= self.costs[best]
            gains = take(best)


def ranking(scores: np.ndarray) -> np.ndarray:
    """Best first; of equals, the earlier."""
    return np.argsort(-scores, kind="stable")


def _costs(budget: Budget, analysis: Analysis) -> np.ndarray:
    if budget.unit == "sentences":
        return np.ones(len(analysis))
    if budget.unit != "duration":
        return analysis.lengths.astype(float)
    transcript = analysis.transcript
    seconds = np.array([math.inf if u.duration is None else u.duration for u in transcript.utterances])
    if not np.isfinite(seconds).any():
        raise OptionError(
            f"{transcript.source or 'the transcript'}: has no times, so --duration cannot apply; use --words or --ratio"
        )
    # With a recording the picks can become a reel, whose real length includes the padding.
    return seconds + (2 * PADDING if transcript.media else 0)
