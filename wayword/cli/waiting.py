"""A sign of life at a terminal, for work that cannot say how far along it is."""

from __future__ import annotations

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread

TICK = 1.0  # seconds; quicker work shows nothing
_CLEAR_LINE = f"\r{' ' * 60}\r"


def note(line: str) -> None:
    """A line on standard error, in the place of any count."""
    print(_CLEAR_LINE * sys.stderr.isatty() + line, file=sys.stderr)


@contextmanager
def waiting(doing: str) -> Iterator[None]:
    """Counts the seconds on one line of standard error, and clears it at the end."""
    if sys.stderr is None or not sys.stderr.isatty():
        yield
        return
    done = Event()

    def count() -> None:
        ticks = 0
        while not done.wait(TICK):
            ticks += 1
            print(f"{_CLEAR_LINE}{doing}: {ticks * TICK:.0f} s", end="", file=sys.stderr, flush=True)
        if ticks:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)

    counter = Thread(target=count, daemon=True)
    counter.start()
    try:
        yield
    finally:
        done.set()
        counter.join()
