"""What the ranker sees of each utterance, apart from its words. Most signals are relative to the document."""

from collections.abc import Callable, Iterator

import numpy as np
from scipy import sparse

from earmark.factorization.nmf import factorize
from earmark.methods.auto.view import View
from earmark.methods.graph import centrality
from earmark.methods.nmf import sentences_and_document
from earmark.text.language import FILLERS

Signals = Iterator[tuple[str, np.ndarray]]


def _shifted(values: np.ndarray, by: int) -> np.ndarray:
    """Each utterance's neighbour, `by` places later; its own value at the ends."""
    return values[np.clip(np.arange(len(values)) + by, 0, len(values) - 1)]


def _length(view: View) -> Signals:
    content = view.over_uses(np.ones(len(view.use_rows)))
    yield "length", np.log1p(view.tokens)
    yield "length rank", view.rank(view.tokens)
    yield "terms", np.log1p(content)
    yield "term density", view.rank(view.per_token(content))
    yield "information density", view.rank(view.per_token(view.over_uses(view.use_idf)))
    yield "length before", view.rank(_shifted(view.tokens, -1))
    yield "length after", view.rank(_shifted(view.tokens, 1))
    yield "length around", view.rank(view.around(view.tokens * np.log1p(view.tokens), 60, 60))


def _significance(view: View) -> Signals:
    total = view.over_uses(view.significance)
    yield "significance", view.rank(total)
    yield "significance density", view.rank(view.per_token(total))
    yield "significance ratio", view.per_token(total) / max(total.sum() / view.total, 1e-9)
    yield "significance before", view.rank(view.around(total, 50, 0))
    yield "significance after", view.rank(view.around(total, 0, 50))
    yield "significance around", view.rank(view.around(total, 250, 250))
    for reach in (40, 200):
        yield f"stands out {reach}", view.rank(view.per_token(total) - view.around(total, reach, reach))
    weight = view.index.idf * np.sqrt(view.index.counts.sum(axis=0))
    for count in (10, 50):
        key = (weight >= np.sort(weight)[-count:][0])[view.use_terms] & (view.spread > 1)
        yield f"top {count} terms", view.per_token(view.over_uses(key))
    yield "terms said once", view.per_token(view.over_uses(view.spread == 1))


def _centrality(view: View) -> Signals:
    yield "centrality", view.rank(centrality(view.index.unit))
    yield "cosine", view.rank(view.index.unit @ view.index.document)
    latent = factorize(sentences_and_document(view.index), 6, iterations=15).representation
    yield "nmf", view.rank(latent[:-1] @ latent[-1])


def _novelty(view: View) -> Signals:
    earlier = np.arange(len(view.use_rows)) - view.first_use
    first = earlier == 0
    opens = view.over_uses(first * view.use_idf * np.log(view.spread))
    yield "new terms", view.rank(view.per_token(view.over_uses(first * view.use_idf)))
    yield "opens a subject", view.rank(view.per_token(opens))
    yield "opens a subject, in all", view.rank(opens)
    yield "early use", view.rank(view.per_token(view.over_uses(view.significance / (1 + earlier))))
    yield "restates", view.likeness_nearby[0]
    yield "just said", view.per_token(view.over_uses(view.uses_within(-60) > 0))
    yield "fresh", view.rank(view.per_token(view.over_uses((view.uses_within(-400) == 0) * view.significance)))


def _echo(view: View) -> Signals:
    for reach in (60, 400):
        later, earlier = view.uses_within(reach), view.uses_within(-reach)
        yield f"echo {reach}", view.rank(view.per_token(view.over_uses(np.log1p(later) * view.use_idf)))
        taken_up = view.over_uses(np.log1p(later) / (1 + earlier) ** 2 * view.use_idf)
        yield f"taken up {reach}", view.rank(view.per_token(taken_up))
    burst = (view.uses_within(300) + view.uses_within(-300)) ** 2 / view.spread
    yield "local subject", view.rank(view.per_token(view.over_uses(np.log1p(burst) * view.use_idf)))
    yield "restated", view.likeness_nearby[1]
    first, last = (view.place[view.use_rows[use]] for use in (view.first_use, view.first_use + view.spread - 1))
    yield "lasting terms", view.rank(view.per_token(view.over_uses((last - first) / view.total * view.use_idf)))
    phrases: sparse.csr_array = view.analysis.bigrams.sign()
    yield "repeated phrases", view.rank(view.per_token(phrases @ np.log(np.maximum(phrases.sum(axis=0), 1))))


def _position(view: View) -> Signals:
    yield "position", view.place / view.total
    yield "opening", np.exp(-view.place / min(300, view.total / 10))
    yield "closing", np.exp((view.place - view.total) / min(300, view.total / 10))


def _turns(view: View) -> Signals:
    """Zero without speakers. A listener's "yeah" does not end a turn."""
    speakers, known = view.speakers, float(view.speakers.any())
    holder = speakers[np.maximum.accumulate(np.where(view.tokens > 3, np.arange(view.size), 0))]
    turn = np.cumsum(np.concatenate([[0], holder[1:] != holder[:-1]]))
    sizes = np.bincount(turn, view.tokens)
    into = view.place - view.tokens / 2 - (np.cumsum(sizes) - sizes)[turn]
    shares = np.bincount(speakers, view.tokens) / view.total
    yield "has speakers", np.full(view.size, known)
    yield "speaker's share", known * (shares / max(shares.max(), 1e-9))[speakers]
    yield "turn length", known * view.rank(sizes[turn])
    yield "starts a turn", known * np.exp(-into / 25)
    yield "ends a turn", known * np.exp((into + view.tokens - sizes[turn]) / 25)
    yield "acknowledged", ((_shifted(speakers, 1) != speakers) & (_shifted(view.tokens, 1) <= 3)).astype(float)
    next_use = np.minimum(np.arange(len(view.use_rows)) + 1, len(view.use_rows) - 1)
    by_another = (speakers[view.use_rows[next_use]] != speakers[view.use_rows]) & (view.uses_within(150) > 0)
    yield "taken up by another", view.per_token(view.over_uses(by_another))


def _roles(view: View) -> Signals:
    """Who speaks, and how their speech runs on across others'. Without speakers, everything is one person's."""
    speakers, known = view.speakers, float(view.speakers.any())
    at_the_ends = np.exp(-view.place / 200) + np.exp((view.place - view.total) / 200)
    yield "chairs", known * (speakers == np.bincount(speakers, view.tokens * at_the_ends).argmax())
    order, spoken = np.argsort(speakers, kind="stable"), np.bincount(speakers, view.tokens)
    places = np.argsort(order)
    said_so_far = np.cumsum(view.tokens[order])[places] - (np.cumsum(spoken) - spoken)[speakers]
    yield "speaker's progress", known * (said_so_far / np.maximum(spoken, 1)[speakers] - view.place / view.total)
    density = view.per_token(view.over_uses(view.significance))
    previous, following = (_shifted(order, by)[places] for by in (-1, 1))
    for name, own in ("previous", previous), ("next", following):
        yield f"own {name} length", view.rank(view.tokens[own])
        yield f"own {name} significance", view.rank(density[own])
    between = view.place - view.place[previous] - (view.tokens + view.tokens[previous]) / 2
    yield "waited", np.log1p(np.abs(between))
    users = np.bincount(np.unique(view.use_terms * len(spoken) + speakers[view.use_rows]) // len(spoken))
    yield "shared terms", view.rank(view.per_token(view.over_uses(np.log(users[view.use_terms]) * view.use_idf)))
    brief = (view.tokens <= 2).astype(float)
    yield "listeners before", view.around(brief, 40, 0)
    yield "listeners after", view.around(brief, 0, 40)


def _pauses(view: View) -> Signals:
    """Zero without times."""
    starts, ends = np.array([(u.start, u.end) for u in view.analysis.utterances], dtype=float).T
    known = np.isfinite(starts + ends)
    gaps = np.nan_to_num(starts[1:] - np.fmax.accumulate(ends)[:-1])
    pauses = np.concatenate([[0], np.log1p(np.clip(gaps, 0, 5)), [0]])
    pace = np.nan_to_num((ends - starts + 1) / (view.tokens + 3))
    yield "has times", known.astype(float)
    yield "pause before", pauses[:-1]
    yield "pause after", pauses[1:]
    yield "slowness", known * (view.rank(pace) - 0.5)
    yield "slowness around", known * (view.rank(view.around(np.maximum(pace, 0) * view.tokens, 60, 60)) - 0.5)


def _fluency(view: View) -> Signals:
    analysis, ids = view.analysis, view.analysis.token_ids
    fillers = FILLERS.get(analysis.language, frozenset())
    filler = np.array([word in fillers for word in analysis.vocabulary], dtype=bool)
    number = np.array([word[0].isdigit() for word in analysis.vocabulary], dtype=bool)
    repeats = (ids == _shifted(ids, -1)) | (ids == _shifted(ids, -2))
    texts = [u.text.rstrip() for u in analysis.utterances]
    finished = np.array([text.endswith((".", "!", "。", "！", "?", "？")) for text in texts], dtype=float)
    capital = np.array([text[:1].isupper() for text in texts], dtype=float)
    asks = np.array([text.endswith(("?", "？")) for text in texts], dtype=float)
    yield "fillers", view.per_token(view.over_tokens(filler[ids]))
    yield "stutters", view.per_token(view.over_tokens(repeats))
    yield "numbers", np.minimum(view.over_tokens(number[ids]), 2)
    yield "finished", finished - finished @ view.tokens / view.total
    yield "capital", capital - capital @ view.tokens / view.total
    yield "question", asks
    yield "after a question", _shifted(asks, -1)
    yield "questions before", view.around(asks, 30, 0)
    yield "questions after", view.around(asks, 0, 30)


GROUPS: dict[str, Callable[[View], Signals]] = {
    "length": _length,
    "significance": _significance,
    "centrality": _centrality,
    "novelty": _novelty,
    "echo": _echo,
    "position": _position,
    "turns": _turns,
    "roles": _roles,
    "pauses": _pauses,
    "fluency": _fluency,
}


def signals_of(view: View) -> dict[tuple[str, str], np.ndarray]:
    """Every signal, by its group and name."""
    return {(group, name): values for group, signals in GROUPS.items() for name, values in signals(view)}
