"""Comparisons as the clauses that ask for them: times on jobs, hours on prohibitions, and levels."""

from __future__ import annotations

from collections.abc import Sequence

from wayword.grammar.generate.formula_numbers import is_time
from wayword.logic.formulas import DAY, Compare, Formula, Or, Quantity, all_of, conjuncts
from wayword.logic.instructions import Clause, ClockTime, Comparison, Duration, Level, Timed, Wait

_COMPARISONS: dict[str, Comparison] = {
    ">": "more than", "<": "less than", ">=": "at least", "<=": "at most", "==": "exactly",
}  # fmt: skip
_PUNCTUAL = 60


def without_times(formula: Formula) -> tuple[Formula, dict[str, float]]:
    """The rest, and the bounds on the clock under ">" and "<"."""
    rest, bounds = [], {}
    for part in conjuncts(formula):
        sides = part.parts if isinstance(part, Or) and part.parts else (part,)
        if not all(map(is_time, sides)):
            rest.append(part)
        for side in sides if all(map(is_time, sides)) else ():
            if isinstance(side, Compare) and isinstance(side.right, int | float):
                bounds[side.relation[0]] = float(side.right)
    return all_of(rest), bounds


def timed(jobs: Sequence[Clause], bounds: dict[str, float], now: float) -> list[Clause]:
    start, end = bounds.get(">"), bounds.get("<")
    if start is None:
        return [job if end is None else Timed(job, "by", _time(end, now)) for job in jobs]
    if not jobs:
        return [Wait(_time(start, now))]
    if end is not None and end - start > _PUNCTUAL:
        return [Timed(job, "between", _time(start, now), ClockTime(int(end % DAY))) for job in jobs]
    return [Timed(job, "after" if end is None else "at", _time(start, now)) for job in jobs]


def with_hours(ban: Clause, bounds: dict[str, float], now: float) -> Clause:
    start, end = bounds.get(">"), bounds.get("<")
    if start is None:
        return ban if end is None else Timed(ban, "until", _time(end, now))
    if end is None:
        return Timed(ban, "after", _time(start, now))
    return Timed(ban, "between", ClockTime(int(start % DAY)), ClockTime(int(end % DAY)))


def level(formula: Formula) -> Level | None:
    match formula:
        case Compare(Quantity("battery" | "load" as gauge, ()), relation, int() | float() as value):
            return Level("battery" if gauge == "battery" else "load", _COMPARISONS[relation], value)
    return None


def _time(moment: float, now: float) -> ClockTime | Duration:
    return Duration(moment - now) if moment % 60 and moment > now else ClockTime(int(moment % DAY))
