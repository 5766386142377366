"""Trees, steps and facts as JSON data. Only the classes named here are ever made from a file."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import fields, is_dataclass
from typing import Any, get_args

from wayword.grounding.outcomes import Mention, Talk
from wayword.logic.formulas import Step, Var
from wayword.logic.instructions import Amount, ClockTime, Duration, Message, Node
from wayword.planner.execution.progress import Attempt, Moment

_CLASSES = {
    each.__name__: each
    for each in (*get_args(Node), Amount, ClockTime, Duration, Message, Talk, Mention, Var, Step, Attempt, Moment)
}


def encoded(value: object) -> Any:
    if isinstance(value, Moment):
        return {"Moment": {name: encoded(part) for name, part in value._asdict().items()}}
    if is_dataclass(value):
        return {type(value).__name__: {each.name: encoded(getattr(value, each.name)) for each in fields(value)}}
    if isinstance(value, Mapping):
        return {"mapping": [[encoded(key), encoded(part)] for key, part in value.items()]}
    if isinstance(value, list):
        return {"list": list(map(encoded, value))}
    return list(map(encoded, value)) if isinstance(value, tuple) else value


def decoded(data: Any) -> Any:
    if isinstance(data, list):
        return tuple(map(decoded, data))
    if not isinstance(data, dict):
        return data
    ((kind, content),) = data.items()
    if kind == "list":
        return list(map(decoded, content))
    if kind == "mapping":
        return dict(map(decoded, content))
    return _CLASSES[kind](**{name: decoded(part) for name, part in content.items()})
