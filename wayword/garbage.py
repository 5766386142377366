"""Keeping Python's garbage collector out of the way of a large world."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 200_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes many objects and no garbage. They are looked over once, and not again in mid-instruction."""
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
