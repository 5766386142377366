"""A user's own function, named on the command line."""

from __future__ import annotations

import pkgutil
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

from wayword.logic.errors import InputError


def named_function(location: str) -> Callable[..., Any]:
    """`module:function`, which may lie in the current folder."""
    sys.path.append(str(Path.cwd()))
    try:
        function: Callable[..., Any] = pkgutil.resolve_name(location)
    except (ImportError, AttributeError, ValueError, SyntaxError) as error:
        raise InputError(f"{location!r} cannot be imported as module:function: {error}") from None
    finally:
        sys.path.pop()
    if not callable(function):
        raise InputError(f"{location!r} is not a function")
    return function
