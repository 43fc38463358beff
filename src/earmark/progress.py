"""Long work reports its progress here. Nothing is shown unless the command line installs a display."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

Advance = Callable[[float], None]
Display = Callable[[str, float | None], AbstractContextManager[Advance]]


@contextmanager
def _silent(description: str, total: float | None) -> Iterator[Advance]:
    yield lambda amount: None


display: ContextVar[Display] = ContextVar("display", default=_silent)


def task(description: str, total: float | None) -> AbstractContextManager[Advance]:
    """`with task("Listening", seconds) as advance: advance(30)`."""
    return display.get()(description, total)
