"""The terminal: results on standard output; notices, warnings and progress on standard error."""

import logging
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from typing import TYPE_CHECKING

from earmark import progress
from earmark.text.display import one_line

if TYPE_CHECKING:
    from rich.progress import Progress


def show(result: str | bytes) -> None:
    """Print a result. Into a file or pipe it is UTF-8, whatever the locale."""
    if isinstance(result, str):
        result = result if result.endswith("\n") or not result else result + "\n"
        result = result.encode(sys.stdout.encoding if sys.stdout.isatty() else "utf-8", errors="replace")
    sys.stdout.flush()
    sys.stdout.buffer.write(result)
    sys.stdout.buffer.flush()


def tell(message: str) -> None:
    print(f"earmark: {one_line(message)}", file=sys.stderr, flush=True)


class _Handler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        tell(("warning: " if record.levelno >= logging.WARNING else "") + record.getMessage())


@contextmanager
def attached() -> Iterator[None]:
    """Show the library's log and, on a terminal, its progress."""
    logger, handler = logging.getLogger("earmark"), _Handler()
    level = logger.level
    logger.addHandler(handler)
    logger.setLevel(logging.INFO)
    token = progress.display.set(_bar if sys.stderr.isatty() else progress.display.get())
    try:
        yield
    finally:
        progress.display.reset(token)
        logger.removeHandler(handler)
        logger.setLevel(level)


@cache
def bars() -> "Progress":
    from rich.console import Console
    from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn, TimeRemainingColumn

    columns = TextColumn("{task.description}", markup=False), BarColumn(), TaskProgressColumn(), TimeRemainingColumn()
    # Recognition reports seldom, so the time left is estimated over a long stretch.
    return Progress(
        *columns,
        TextColumn("left"),
        console=Console(stderr=True),
        transient=True,
        redirect_stdout=False,
        speed_estimate_period=900,
    )


@contextmanager
def _bar(description: str, total: float | None) -> Iterator[progress.Advance]:
    shown = bars()
    task = shown.add_task(one_line(description), total=total)
    shown.advance(task, 0)
    shown.start()
    try:
        yield lambda amount: shown.advance(task, amount)
    finally:
        shown.remove_task(task)
        if not shown.tasks:
            shown.stop()
