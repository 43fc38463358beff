"""What a recogniser makes up: loops, and the sign-offs and credits that it learned from subtitles."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from earmark.transcript import Utterance

_SIGN_OFF = re.compile(
    r"\b(?:thanks?|thank you)(?: (?:so|very) much| all)? for watching\b"
    r"|\b(?:like (?:comment )?(?:share )?and|please|forget to) subscribe\b|\bsubscribe to (?:my|our|the) channel\b"
    r"|\bsee you in (?:the|my) next (?:video|one)\b|^(?:subtitles?|captions?|transcri\w+|translat\w+) by\b"
    r"|\bamara org\b|\buntertitel\w* (?:im auftrag|des zdf)|\bsous titr\w+ (?:réalisés|société)"
)
_CHINESE_SIGN_OFF = re.compile(
    "点赞订阅|订阅转发|打赏支持|[谢感]谢(?:大家|您的)?(?:观看|收看)|字幕(?:由|提供|志愿者|by)|ご視聴ありがとう"
)
_SIGN_OFF_TOKENS = 25  # a longer sentence says something besides

DOUBTFUL_CONFIDENCE = 0.35


def find_noise(utterances: Sequence[Utterance], tokens: Sequence[Sequence[str]]) -> np.ndarray:
    """A mask of the utterances that are loops, sign-offs, or words that the recogniser itself disbelieves."""
    texts = [" ".join(words) for words in tokens]
    copies = Counter(texts)
    return np.array(
        [
            not words
            or _loops(words)
            or _signs_off(text, words)
            or (copies[text] > 3 and len(words) > 3)
            or _disbelieved(u)
            for u, words, text in zip(utterances, tokens, texts, strict=True)
        ],
        dtype=bool,
    )


def _loops(words: Sequence[str]) -> bool:
    """Most of its word triples have been said before in the same breath."""
    if len(words) < 8 or len(set(words)) > 0.6 * len(words):
        return False
    return len(set(zip(words, words[1:], words[2:], strict=False))) <= 0.5 * (len(words) - 2)


def _signs_off(text: str, words: Sequence[str]) -> bool:
    if not 2 <= len(words) <= _SIGN_OFF_TOKENS:
        return False
    return bool(_SIGN_OFF.search(text) or (not text.isascii() and _CHINESE_SIGN_OFF.search("".join(words))))


def _disbelieved(utterance: Utterance) -> bool:
    confidences = [word.confidence for word in utterance.words if word.confidence is not None]
    return bool(confidences) and sum(confidences) / len(confidences) < DOUBTFUL_CONFIDENCE
