"""Keeping Python's garbage collector out of the way of a large world or a short time limit."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 200_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """If the work makes many objects, they are looked over once at its end, and not again in mid-instruction."""
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
        if gc.get_count()[0] > _MANY_OBJECTS:
            gc.collect()
    finally:
        gc.enable()
