"""Times, loads, battery levels and other comparisons in English."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from wayword.grammar.generate.from_trees import listing
from wayword.logic.formulas import CLOCK, DAY, STARTED, TIME_OF_DAY, Arithmetic, Compare, Expression, Formula, Term
from wayword.worlds.lexicon.spelling import name_parts

CLOCKS = (CLOCK, STARTED, TIME_OF_DAY)
_UNITS = {"battery": "%", "load": " kg", "payload": " kg", "weight": " kg"}
_AMOUNTS = {"<": "under", "<=": "at most", "==": "exactly", ">=": "at least", ">": "over"}
_TIMES = {"<": "before", "<=": "by", "==": "at", ">=": "from", ">": "after"}
_PUNCTUAL = 60  # a window that is no longer than this is said as a moment


def clock_text(seconds: float, now: float = 0) -> str:
    """With seconds only where there are any, and with the day if it is not today."""
    minutes, rest = divmod(round(seconds), 60)
    text = f"{minutes // 60 % 24:02}:{minutes % 60:02}" + f":{rest:02}" * bool(rest)
    return text + " the next day" * (seconds // DAY > now // DAY)


def duration_text(seconds: float) -> str:
    minutes, rest = divmod(seconds, 60) if seconds >= 60 else (0, seconds)
    parts = zip((minutes // 60, minutes % 60, round(rest, 1)), ("hour", "minute", "second"), strict=True)
    return " ".join(f"{count:g} {unit}{'s' * (count != 1)}" for count, unit in parts if count) or "no time"


def amount_text(value: float, quantity: Expression) -> str:
    return f"{round(value, 3):g}{_UNITS.get(getattr(quantity, 'name', ''), '')}"


def is_time(formula: Formula) -> bool:
    return isinstance(formula, Compare) and formula.left in CLOCKS and isinstance(formula.right, int | float)


def when_text(times: Sequence[Formula], now: float) -> str:
    """ "at 13:55", "by noon", "between 22:00 and 23:00"."""
    bounds = [(each.relation, each.right) for each in times if isinstance(each, Compare)]
    said = [(relation, float(value)) for relation, value in bounds if isinstance(value, int | float)]
    if [relation[0] for relation, _ in said] == [">", "<"]:
        (_, start), (_, end) = said
        is_moment = end - start <= _PUNCTUAL
        return (
            f"at {clock_text(start, now)}"
            if is_moment
            else f"between {clock_text(start, now)} and {clock_text(end, now)}"
        )
    return listing([f"{_TIMES[relation]} {clock_text(value, now)}" for relation, value in said])


def comparison_text(formula: Compare, name: Callable[[Term], str], now: float) -> str:
    if is_time(formula) and isinstance(formula.right, int | float):
        moment = clock_text(formula.right, now)
        return {">=": f"it is {moment} or later", "<=": f"it is {moment} or earlier"}.get(
            formula.relation, f"it is {when_text([formula], now).removeprefix('at ')}"
        )
    left, right = formula.left, formula.right
    value = amount_text(right, left) if isinstance(right, int | float) else expression_text(right, name)
    return f"{expression_text(left, name)} is {_AMOUNTS[formula.relation]} {value}"


def expression_text(expression: Expression, name: Callable[[Term], str]) -> str:
    if isinstance(expression, int | float):
        return f"{expression:g}"
    if isinstance(expression, Arithmetic):
        left, right = expression_text(expression.left, name), expression_text(expression.right, name)
        return f"({left} {expression.operator} {right})"
    owners = listing([name(arg) for arg in expression.args])
    return f"the {' '.join(name_parts(expression.name))}" + f" of {owners}" * bool(owners)
