"""Selection for `auto`: likely picks that add what the summary still lacks, each making sense alone."""

import math
from collections.abc import Mapping

import numpy as np

from earmark.methods.auto.model import Reading
from earmark.methods.selection import Allowance

_PARAPHRASE = 0.45  # the cosine above which a sentence begins to repeat a pick
_REPETITION = 10  # log-odds lost for each unit of cosine above that
_SAYS_THE_SAME = 0.9


class Coverage:
    """What each utterance would add, in log-odds, as picks are taken.

    The worth of a phrase is the chance p that a person's own summary uses it. Counts are taken as geometric, so a
    second use is worth p², and so on. That makes the sum the expected number of ROUGE-2 matches.
    """

    def __init__(self, reading: Reading, weight: float) -> None:
        view = self.view = reading.evidence.view
        self.phrases, self.chances = reading.evidence.phrases.counts.sign(), reading.phrase_chances
        self.holders, self.users = self.phrases.T.tocsr(), view.index.unit.T.tocsr()
        self.worth = self.chances.copy()
        self.expected = self.phrases @ self.worth
        self.likeness = np.zeros(view.size)
        density = view.per_token(self.expected)
        self.scale = weight / max(density[view.rank(density) >= 0.9].min(initial=density.max()), 1e-9)

    @property
    def gains(self) -> np.ndarray:
        repeated = _REPETITION * np.maximum(self.likeness - _PARAPHRASE, 0)
        return np.minimum(self.scale * self.view.per_token(self.expected), 4) - repeated

    def take(self, pick: int) -> None:
        used = self.phrases.indices[self.phrases.indptr[pick] : self.phrases.indptr[pick + 1]]
        spent = self.worth[used] * (1 - self.chances[used])
        self.worth[used] -= spent
        self.expected -= spent @ self.holders[used]
        unit = self.view.index.unit
        terms = slice(unit.indptr[pick], unit.indptr[pick + 1])
        np.maximum(self.likeness, unit.data[terms] @ self.users[unit.indices[terms]], out=self.likeness)


def select(
    allowance: Allowance, log_odds: np.ndarray, coverage: Coverage, sound: np.ndarray, needs: Mapping[int, int]
) -> list[int]:
    """Greedily, an answer together with the question that it `needs`.

    What is not `sound` is never used to top up the last few words: it comes in only when nothing else is left.
    """
    costs, open_, left = allowance.costs, allowance.eligible.copy(), allowance.limit
    answers, questions = np.array(list(needs), dtype=int), np.array(list(needs.values()), dtype=int)
    picks: list[int] = []
    while True:
        together = costs.copy()
        together[answers] += costs[questions] * open_[questions]
        wanted = open_ & sound & (coverage.likeness < _SAYS_THE_SAME)
        gains = np.where(wanted & (together <= left), log_odds + coverage.gains, -math.inf)
        best = int(gains.argmax())
        if gains[best] == -math.inf:
            break
        for pick in (needs.get(best, best), best):
            if open_[pick]:
                picks.append(pick)
                open_[pick], left = False, left - costs[pick]
                coverage.take(pick)
    # A budget in sentences is met exactly, a large one is filled, and something is always picked if it fits.
    if not picks or not wanted.any() or left >= costs[wanted].min():
        return allowance.fill_by(log_odds + coverage.gains, picks)
    return picks
