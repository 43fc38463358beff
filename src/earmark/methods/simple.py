"""Baselines that read no words."""

import numpy as np

from earmark.methods.base import Choice, Method, Request, by_score


def lead(request: Request) -> Choice:
    """The first utterances (Baxendale 1958). One that does not fit is passed over, so the budget is filled."""
    return by_score(request, np.linspace(1, 0, len(request.analysis)))


def longest(request: Request) -> Choice:
    return by_score(request, request.analysis.lengths.astype(float))


def random(request: Request) -> Choice:
    return by_score(request, np.random.default_rng(request.seed).random(len(request.analysis)))


METHODS = {
    "lead": Method(lead, "The first utterances.", "Baxendale 1958"),
    "longest": Method(longest, "The longest utterances: hard to beat on meetings.", "baseline"),
    "random": Method(random, "Utterances at random, by --seed.", "baseline"),
}
