"""A user's own function, named on the command line."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable
from typing import Any

from wayword.logic.errors import InputError


def named_function(location: str) -> Callable[..., Any]:
    """`module:function`, from a module on Python's path."""
    try:
        function: Callable[..., Any] = pkgutil.resolve_name(location)
    except (ImportError, AttributeError, ValueError) as error:
        raise InputError(f"{location!r} cannot be imported (is its folder in PYTHONPATH?): {error}") from None
    if not callable(function):
        raise InputError(f"{location!r} is not a function")
    return function
