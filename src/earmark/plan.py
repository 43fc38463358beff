"""What the user asked of a summary, checked before any long work and applied to an analysed transcript."""

import zlib
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from earmark import methods
from earmark._version import __version__
from earmark.budget import Budget
from earmark.errors import OptionError
from earmark.files import StrPath
from earmark.methods import choosing
from earmark.methods.base import Choice
from earmark.methods.selection import Allowance, ranking
from earmark.profiles import Profile, Value
from earmark.text.analysis import Analysis
from earmark.transcript import Transcript

_NO_SPEAKERS = "give a transcript that has them (Teams, Zoom, WhisperX), or use --split-channels if each has a channel"


@dataclass(frozen=True)
class Plan:
    budget: Budget
    method: str
    settings: dict[str, Value]
    profile: Profile | None
    seed: int
    query: str | None
    companion: str | None  # its text
    speakers: tuple[str, ...]
    exclude_speakers: tuple[str, ...]
    compact: float | None
    verbatim: bool

    @classmethod
    def of(
        cls,
        *,
        ratio: float | str | None = None,
        words: int | None = None,
        sentences: int | None = None,
        duration: float | str | None = None,
        method: str | None = None,
        settings: Mapping[str, Value] | None = None,
        profile: Profile | StrPath | None = None,
        seed: int = 0,
        query: str | None = None,
        companion: StrPath | None = None,
        speakers: Iterable[str] | str = (),
        exclude_speakers: Iterable[str] | str = (),
        compact: float | None = None,
        verbatim: bool = False,
    ) -> "Plan":
        """From the arguments of `summarize`."""
        budget = Budget.of(ratio, words, sentences, duration)
        if profile is not None and not isinstance(profile, Profile):
            profile = Profile.load(profile)
        method = method or (profile.method if profile else methods.DEFAULT)
        checked = choosing.resolve(method, settings, profile)
        if seed < 0:
            raise OptionError(f"--seed {seed}: give a whole number from 0 up")
        if compact is not None and not 0 < compact <= 1:
            raise OptionError(f"--compact {compact}: give the share of words to keep, above 0 and up to 1, such as 0.7")
        if query is not None and not any(map(str.isalnum, query)):
            raise OptionError('--query holds no words; give a subject, such as --query "budget"')
        text = None if companion is None else _companion(companion, method)
        included, excluded = _names(speakers), _names(exclude_speakers)
        return cls(budget, method, checked, profile, seed, query, text, included, excluded, compact, verbatim)

    def check_recording(self, name: str, split_channels: bool) -> None:
        if (self.speakers or self.exclude_speakers) and not split_channels:
            raise OptionError(f"{name}: a recording has no speaker labels; {_NO_SPEAKERS}")

    def choose(self, analysis: Analysis) -> Choice:
        """What is ruled out, by speaker or by the query, gets the lowest score."""
        allowed = self._allowed(analysis.transcript)
        choice = choosing.choose(
            analysis,
            self.method,
            self.budget,
            settings=self.settings,
            profile=self.profile,
            seed=self.seed,
            companion=self.companion,
            allowed=allowed,
        )
        if self.query is not None:
            from earmark.methods.query import focus

            choice = focus(self.query, analysis, self.budget, allowed, choice)
        return replace(choice, scores=np.where(allowed, choice.scores, choice.scores.min()))

    def refit(self, analysis: Analysis, picks: Sequence[int], scores: np.ndarray, may_add: bool) -> list[int]:
        """The picks that the budget holds now that their words have changed, and more if it has room to spare."""
        allowance = Allowance.of(self.budget, analysis, self._allowed(analysis.transcript))
        best_first = sorted(picks, key=lambda i: -scores[i])
        kept = allowance.fill(best_first)
        if len(kept) < self.budget.at_least:
            return sorted(best_first[: self.budget.at_least])
        if may_add and allowance.costs[kept].sum() < 0.9 * allowance.limit:
            kept = allowance.fill((i for i in ranking(scores) if scores[i] > scores.min()), kept)
        return sorted(kept)

    def reasons(self, choice: Choice) -> list[str]:
        """A method that gives no reasons of its own can at least say where each pick ranked."""
        places = np.argsort(ranking(choice.scores)) + 1
        return [choice.reasons.get(i) or f"ranked {places[i]} of {len(places)} by {self.method}" for i in choice.picks]

    def signature(self) -> str:
        """The version and every setting that decides the picks and their wording."""
        parts = {
            "earmark": __version__,
            "method": self.method,
            "budget": self.budget,
            "set": ",".join(f"{name}={value}" for name, value in self.settings.items()) or None,
            "seed": self.seed,
            "profile": self.profile and self.profile.digest(),
            "companion": self.companion and f"{zlib.crc32(self.companion.encode(errors='replace')):08x}",
            "query": self.query,
            "speakers": ",".join(self.speakers) or None,
            "without": ",".join(self.exclude_speakers) or None,
            "compact": self.compact,
            "verbatim": self.verbatim or None,
        }
        return "|".join(f"{name}:{value}" for name, value in parts.items() if value is not None)

    def _allowed(self, transcript: Transcript) -> np.ndarray:
        name = transcript.source or "the transcript"
        if (self.speakers or self.exclude_speakers) and not transcript.speakers:
            raise OptionError(f"{name}: has no speaker labels; {_NO_SPEAKERS}")
        included, excluded = _matching(self.speakers, transcript), _matching(self.exclude_speakers, transcript)
        speakers = (utterance.speaker for utterance in transcript.utterances)
        allowed = np.array([(not included or speaker in included) and speaker not in excluded for speaker in speakers])
        if not allowed.any():
            raise OptionError(f"{name}: every speaker is left out; keep one of {', '.join(transcript.speakers)}")
        return allowed


def _names(given: Iterable[str] | str) -> tuple[str, ...]:
    return (given,) if isinstance(given, str) else tuple(given)


def _matching(names: Iterable[str], transcript: Transcript) -> set[str]:
    """The labels that the names mean: in any case, and "Maya" for "Maya Chen" if there is one Maya."""
    labels: set[str] = set()
    for name in names:
        known, wanted = transcript.speakers, name.strip().casefold()
        exact = [label for label in known if label.casefold() == wanted]
        partial = [label for label in known if wanted in label.casefold().replace(",", " ").split()]
        if not exact and len(partial) != 1:
            listed = ", ".join(known[:20]) + (", ..." if len(known) > 20 else "")
            raise OptionError(f"{transcript.source or 'the transcript'}: has no speaker {name!r}; it has {listed}")
        labels.update(exact or partial)
    return labels


def _companion(path: StrPath, method: str) -> str:
    if not methods.get(method).takes_companion:
        raise OptionError(f"{method} cannot use --companion; use --method auto or --method linguistic")
    from earmark.companions import read_companion

    return read_companion(path)
