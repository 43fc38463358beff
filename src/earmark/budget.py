"""How long a summary may be."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from earmark.errors import OptionError

Unit = Literal["ratio", "words", "sentences", "duration"]

DEFAULT_RATIO = 0.1
DEFAULT_UTTERANCES = 3

# Recognisers' word times run up to 0.3 s early, so a reel keeps this much on both sides of a pick.
PADDING = 0.3


@dataclass(frozen=True)
class Budget:
    """An amount of one unit; durations are seconds. `at_least` utterances are kept whatever they cost."""

    unit: Unit = "ratio"
    amount: float = DEFAULT_RATIO
    at_least: int = 1

    @classmethod
    def of(
        cls,
        ratio: float | str | None = None,
        words: int | None = None,
        sentences: int | None = None,
        duration: float | str | None = None,
    ) -> "Budget":
        """The budget for at most one length option. With none: 10%, but at least three utterances."""
        options: dict[Unit, float | str | None] = {
            "ratio": ratio,
            "words": words,
            "sentences": sentences,
            "duration": duration,
        }
        given = [(unit, value) for unit, value in options.items() if value is not None]
        if not given:
            return cls(at_least=DEFAULT_UTTERANCES)
        if len(given) > 1:
            raise OptionError(f"{' and '.join(f'--{unit}' for unit, _ in given)} each set the length; give only one")
        unit, value = given[0]
        amount = _amount(unit, str(value).strip().lower())
        if not 0 < amount < math.inf or (unit == "ratio" and amount > 1):
            raise OptionError(f"--{unit} {value} is not a usable length; give {_EXAMPLES[unit]}")
        return cls(unit, amount)

    def __str__(self) -> str:
        return f"{self.unit}={self.amount:g}" + (f",at_least={self.at_least}" if self.at_least > 1 else "")


_EXAMPLES = {
    "ratio": "a share above 0 and up to 1, such as 0.1 or 10%",
    "words": "a whole number above 0",
    "sentences": "a whole number above 0",
    "duration": "a time above 0, such as 90s, 5m, 1h30m or 5:00",
}
_NUMBER = r"(\d+(?:\.\d*)?|\.\d+)"
_SPELLED = re.compile(
    rf"(?:{_NUMBER} ?h(?:ours?|rs?)? ?)?(?:{_NUMBER} ?m(?:in(?:ute)?s?)? ?)?(?:{_NUMBER} ?(?:s(?:ec(?:ond)?s?)?)?)?"
)
_CLOCK = re.compile(rf"(?:(\d+):)?(\d+):{_NUMBER}")


def _amount(unit: Unit, text: str) -> float:
    """The number in `text`, or NaN."""
    if unit == "duration":
        match = _CLOCK.fullmatch(text) or _SPELLED.fullmatch(text)
        return sum(float(n or 0) * s for n, s in zip(match.groups(), (3600, 60, 1), strict=True)) if match else math.nan
    try:
        if unit == "ratio":
            return float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
        return float(text) if float(text).is_integer() else math.nan
    except ValueError:
        return math.nan
