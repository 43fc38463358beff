"""Whether an utterance makes sense alone: fragments, and answers that need their question."""

import numpy as np

from earmark.text.analysis import Analysis
from earmark.text.language import FILLERS

_QUESTION_MARKS = ("?", "？", "؟")
_STOPS = (".", "!", "。", "！", "।", '"', "”", *_QUESTION_MARKS)

_WORDS = {
    "en": {
        "dangles": "and but or because the a an of if than my our your their its i we they very whether",
        "leans": "which whereas or than",
        "points back": "it it's that that's those they they're he she he's she's",
        "answers": "yes yeah yep no nope because cause absolutely exactly definitely probably about around roughly "
        "only not never sure correct maybe either both neither",
        "asks": "what what's why how when where who which do does did is are can could would will should",
        "subjects": "i we i'm we're i've we've i'll we'll there there's",
    },
    "zh": {
        "dangles": "和 跟 因为 但是 所以 然后 就是 把 如果 而且",
        "leans": "以及 或者",
        "points back": "它 它们 他 她",
        "answers": "对 是的 是 不是 没有 不 因为 当然 大概 差不多 可以 没错 有 会",
        "asks": "",
        "subjects": "我 我们",
    },
}
_BARE_TOKENS = 7  # an answer this short is bare however it begins
_FULL_TOKENS = 25  # and one this long explains itself


def _words(analysis: Analysis, role: str) -> frozenset[str]:
    return frozenset(_WORDS.get(analysis.language, {}).get(role, "").split())


def _spoken(analysis: Analysis) -> list[list[str]]:
    skipped = FILLERS.get(analysis.language, frozenset()) | {"well", "oh"}
    return analysis.remember(
        "spoken", lambda: [[t for t in tokens if t not in skipped] or [""] for tokens in analysis.tokens]
    )


def _is_punctuated(analysis: Analysis) -> bool:
    return sum(u.text.rstrip().endswith(_STOPS) for u in analysis.utterances) > 0.3 * len(analysis)


def incompleteness(analysis: Analysis) -> np.ndarray:
    """By utterance: 0 for a whole sentence, 1 or more for a fragment that a reader could not follow."""
    dangles, leans, points_back = (_words(analysis, role) for role in ("dangles", "leans", "points back"))
    punctuated = _is_punctuated(analysis)
    cased = sum(u.text[:1].isupper() for u in analysis.utterances) > 0.3 * len(analysis)
    terms = np.diff(analysis.index().counts.indptr)
    return np.array(
        [
            1.0 * (count < 2 or len(words) < 4)
            + 1.0 * (words[-1] in dangles and not u.text.endswith(_STOPS))
            + 0.5 * (words[0] in leans)
            + 0.3 * (words[0] in points_back and len(words) < 15)
            + 0.4 * (punctuated and not u.text.rstrip().endswith(_STOPS))
            + 0.2 * (cased and u.text[:1].islower())
            for u, words, count in zip(analysis.utterances, _spoken(analysis), terms.tolist(), strict=True)
        ]
    )


def questions(analysis: Analysis) -> np.ndarray:
    """A mask of the utterances that ask something. A tag such as "right?" does not."""
    asks, punctuated = _words(analysis, "asks"), _is_punctuated(analysis)
    return np.array(
        [
            len(words) > 2 and (u.text.rstrip().endswith(_QUESTION_MARKS) if punctuated else words[0] in asks)
            for u, words in zip(analysis.utterances, _spoken(analysis), strict=True)
        ],
        dtype=bool,
    )


def questions_needed(analysis: Analysis) -> dict[int, int]:
    """For each bare answer, its question: "About two weeks." says nothing alone."""
    answers, subjects, spoken = _words(analysis, "answers"), _words(analysis, "subjects"), _spoken(analysis)
    counts, needed = analysis.index().counts, {}

    def terms(i: int) -> set[int]:
        return set(counts.indices[counts.indptr[i] : counts.indptr[i + 1]].tolist())

    asking = questions(analysis)
    for question in np.flatnonzero(asking[:-1] & ~asking[1:]).tolist():
        reply, words = question + 1, spoken[question + 1]
        asker, replier = analysis.utterances[question].speaker, analysis.utterances[reply].speaker
        restates = len(terms(question) & terms(reply)) >= 2
        bare = words[0] in answers or (len(words) <= _BARE_TOKENS and words[0] not in subjects)
        if bare and not restates and len(words) < _FULL_TOKENS and (asker is None or asker != replier):
            needed[reply] = question
    return needed
