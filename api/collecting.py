"""Keeping Python's garbage collector out of the way of a large world."""

import gc
from collections.abc import Iterator
from contextlib import contextmanager

_MANY_OBJECTS = 200_000


@contextmanager
def collector_paused() -> Iterator[None]:
    """Loading makes many objects and no garbage. They are looked over once, and not again in mid-instruction.

    A full collection over a very large world would stop the clock's checks for a fifth of a second, so what is alive
    then is frozen until the next such load. Frozen objects are still freed when nothing refers to them.
    """
    if not gc.isenabled():
        yield
        return
    gc.disable()
    try:
        yield
        if gc.get_count()[0] > _MANY_OBJECTS:
            gc.unfreeze()
            gc.collect()
            gc.freeze()
    finally:
        gc.enable()
