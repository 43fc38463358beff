"""Methods side by side on a labelled corpus."""

from earmark.experiments.measures import measure

__all__ = ["measure"]
