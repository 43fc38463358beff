"""ROUGE (Lin 2004), computed as the ROUGE-1.5.5 script does with `-n 2 -2 4 -u -f A`."""

from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import NamedTuple

from earmark.metrics.lcs import union_lcs
from earmark.metrics.tokens import Text


class Overlap(NamedTuple):
    p: float
    r: float
    f: float


_UNITS: dict[str, Callable[[Text], Counter]] = {
    "rouge-1": lambda text: text.unigrams,
    "rouge-2": lambda text: text.bigrams,
    "rouge-l": lambda text: text.unigrams,
    "rouge-su4": lambda text: text.skip_units,
}
VARIANTS = tuple(_UNITS)


def rouge(
    summary: Text | str | Sequence[str],
    references: Iterable[Text | str | Sequence[str]],
    variants: Iterable[str] = VARIANTS,
) -> dict[str, Overlap]:
    """Precision, recall and F. Pass `Text` objects to stem, to cut Chinese into words or to reuse their counts."""
    system, *models = (text if isinstance(text, Text) else Text(text) for text in (summary, *references))
    return {variant: _pooled(variant, system, models) for variant in variants}


def _pooled(variant: str, summary: Text, references: list[Text]) -> Overlap:
    """Several references pool their counts; their scores are not averaged."""
    units = _UNITS[variant]
    hits = 0
    for reference in references:
        lcs = variant == "rouge-l"
        found = Counter(union_lcs(reference.sentences, summary.sentences)) if lcs else units(reference)
        hits += sum(min(count, found[unit]) for unit, count in units(summary).items() if unit in found)
    if not hits:
        return Overlap(0.0, 0.0, 0.0)
    p = hits / (len(references) * units(summary).total())
    r = hits / sum(units(reference).total() for reference in references)
    return Overlap(p, r, 2 * p * r / (p + r))
