"""People's extracts as places in a transcript."""

from collections.abc import Collection, Iterable, Sequence
from itertools import accumulate

from earmark.metrics.tokens import Text


def agreement(picks: Iterable[int], extracts: Sequence[Collection[int]], lengths: Sequence[int]) -> float:
    """The share of the summary's words that lie in utterances which a person picked, averaged over people."""
    chosen = set(picks)
    total = sum(lengths[i] for i in chosen) * len(extracts)
    return (
        float(sum(lengths[i] for extract in extracts for i in chosen.intersection(extract)) / total) if total else 0.0
    )


def locate(extract: Text, transcript: Text) -> list[int] | None:
    """The positions in `transcript.words` of the extract's words, or None if deleting words cannot give it.

    A sentence is taken to be the first whole utterance that says it, else the tightest stretch that holds its words.
    """
    words = transcript.words
    latest = _embed(extract.words[::-1], words, range(len(words) - 1, -1, -1))
    if latest is None:
        return None
    bounds = [*reversed(latest), len(words)]  # beyond these, the rest of the extract would not fit
    starts: dict[tuple[str, ...], list[int]] = {}
    for start, utterance in zip(
        accumulate(map(len, transcript.sentences), initial=0), transcript.sentences, strict=False
    ):
        starts.setdefault(tuple(utterance), []).append(start)

    path: list[int] = []
    for sentence in extract.sentences:
        low, high = path[-1] + 1 if path else 0, bounds[len(path) + len(sentence)]
        whole = next((at for at in starts.get(tuple(sentence), ()) if low <= at <= high - len(sentence)), None)
        path += _tightest(sentence, words, low, high) if whole is None else range(whole, whole + len(sentence))
    return path


def _tightest(sentence: list[str], words: list[str], low: int, high: int) -> list[int]:
    best: list[int] = []
    while forward := _embed(sentence, words, range(low, high)):
        found = (_embed(sentence[::-1], words, range(forward[-1], low - 1, -1)) or forward)[::-1]
        if not best or found[-1] - found[0] < best[-1] - best[0]:
            best = found
        if best[-1] - best[0] < 2 * len(sentence):  # tight enough: to look further could pass over later sentences
            break
        low = found[0] + 1
    return best


def _embed(sentence: list[str], words: list[str], positions: range) -> list[int] | None:
    """The first of `positions` at which each word of the sentence stands, in turn."""
    remaining = iter(positions)
    found = [next((at for at in remaining if words[at] == word), -1) for word in sentence]
    return None if -1 in found else found
