"""What `auto` has learned, and how it turns a document into log-odds of being picked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from importlib.resources import as_file, files

import numpy as np

from earmark.lm import WordModel
from earmark.methods.auto.network import Inputs, Network, probability
from earmark.methods.auto.phrases import Phrases
from earmark.methods.auto.signals import signals_of
from earmark.methods.auto.view import View
from earmark.methods.auto.wording import BLANKS, Wording
from earmark.profiles import Profile, Value, damaged
from earmark.text.analysis import Analysis

LANGUAGES = ("en", "zh")  # those with weights of their own
WORDLESS = "any"

# Stored weights mean nothing without the signals that they were fitted to. A change to those needs a new number
# here, and the old signals kept for the profiles that users have.
SIGNALS_VERSION = 1
_RANKER_SIGNALS, _PHRASE_SIGNALS = 79, 19


@dataclass(frozen=True, eq=False)
class Style:
    """Bigram models of all speech and of what people picked from it, over the same blanked wording."""

    spoken: WordModel
    picked: WordModel


class Evidence:
    """Everything about one document that does not depend on learned weights."""

    def __init__(self, analysis: Analysis) -> None:
        self.view = View(analysis)
        self.signals = signals_of(self.view)
        self.phrases = Phrases(self.view)


def evidence_of(analysis: Analysis) -> Evidence:
    return analysis.remember("auto", lambda: Evidence(analysis))


class Reading:
    """One document as the first stage of a model reads it: the inputs of the ranker, and their groups."""

    def __init__(self, evidence: Evidence, cue_words: Sequence[str], style: Style, phrases: Network) -> None:
        view = evidence.view
        wording = Wording(view.analysis, cue_words)
        self.evidence = evidence
        self.phrase_chances = probability(phrases.log_odds(evidence.phrases.inputs(wording)))
        self.signals = {**evidence.signals, **self._style(wording, style)}
        expected = evidence.phrases.counts.sign() @ self.phrase_chances
        self.signals["significance", "summary phrases"] = view.rank(view.per_token(expected))
        self.signals["significance", "summary phrases, in all"] = view.rank(expected)
        self.signals["significance", "summary phrases around"] = view.rank(view.around(expected, 60, 60))
        self.inputs = Inputs(np.column_stack(list(self.signals.values())).astype(np.float32), wording.bag())

    @cached_property
    def groups(self) -> np.ndarray:
        return np.array([group for group, _ in self.signals])

    def _style(self, wording: Wording, style: Style) -> dict[tuple[str, str], np.ndarray]:
        """Chatain et al., eqs. (2) and (4), as log(adapted / baseline) with the two models mixed evenly."""
        view = self.evidence.view
        baseline = style.spoken.log_probabilities(wording.sentences)
        adapted = np.logaddexp(style.picked.log_probabilities(wording.sentences), baseline) - np.log(2)
        ratio = view.over_tokens(np.minimum(adapted - baseline, 2))
        usual = baseline.sum() / view.total
        signals = {
            "adapted": view.per_token(ratio),
            "adapted before": view.around(ratio, 30, 0),
            "adapted after": view.around(ratio, 0, 30),
            "adapted around": view.around(ratio, 150, 150),
            "baseline": view.per_token(view.over_tokens(baseline - usual)),
        }
        return {("wording", name): view.rank(values) for name, values in signals.items()}


@dataclass(frozen=True, eq=False)
class Model:
    """`phrases` predicts which word pairs a person's own summary would use; `ranker`, which utterances they pick."""

    cue_words: Sequence[str]
    style: Style
    phrases: Network
    ranker: Network

    def read(self, analysis: Analysis) -> Reading:
        return Reading(evidence_of(analysis), self.cue_words, self.style, self.phrases)

    def to_profile(self, language: str | None, settings: Mapping[str, Value] | None = None) -> Profile:
        parts = {
            "spoken": self.style.spoken,
            "picked": self.style.picked,
            "phrases": self.phrases,
            "ranker": self.ranker,
        }
        arrays = {f"{name}.{key}": array for name, part in parts.items() for key, array in part.to_arrays().items()}  # type: ignore[attr-defined]
        data = {"signals": SIGNALS_VERSION, "cue_words": " ".join(self.cue_words)}
        return Profile("auto", dict(settings or {}), language, data, arrays)

    @classmethod
    def from_profile(cls, profile: Profile) -> "Model":
        def part(name: str) -> dict[str, np.ndarray]:
            return {
                key.removeprefix(f"{name}."): array for key, array in profile.arrays.items() if key.startswith(name)
            }

        try:
            if profile.data["signals"] != SIGNALS_VERSION:
                raise ValueError("fitted to other signals")
            cue_words = profile.data["cue_words"].split()
            size = len(BLANKS) + len(cue_words)
            return cls(
                cue_words,
                Style(WordModel.from_arrays(part("spoken")), WordModel.from_arrays(part("picked"))),
                Network.from_arrays(part("phrases"), _PHRASE_SIGNALS, 2 * size),
                Network.from_arrays(part("ranker"), _RANKER_SIGNALS, 3 * size),
            )
        except (KeyError, ValueError, TypeError, AttributeError) as error:
            raise damaged(profile.name) from error


@cache
def shipped(language: str) -> Model:
    """Made by scripts/build_auto.py."""
    with as_file(files("earmark") / "data" / f"auto-{language if language in LANGUAGES else WORDLESS}.npz") as path:
        return Model.from_profile(Profile.load(path))
