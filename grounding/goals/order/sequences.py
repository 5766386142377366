"""Turns one after another, as nested temporal formulas."""

from __future__ import annotations

from dataclasses import dataclass, field

from wayword.grounding.goals.events import is_event, lasting
from wayword.grounding.goals.jobs import Job
from wayword.logic.formulas import TRUE, Does, Eventually, Formula, Next, Until, all_of, conjuncts, negate, walk


@dataclass(eq=False)
class Turn:
    """Jobs that are all met at one moment."""

    jobs: list[Job]
    before: list[Turn] = field(default_factory=list)
    met: Formula = TRUE
    is_gated: bool = False


Path = tuple[Turn, ...]


def in_sequence(path: Path, hold: Formula | None = None) -> Formula:
    """Each completion at or after the one before, with `hold` true up to the last."""
    formula: Formula = TRUE
    for index, turn in reversed(list(enumerate(path))):
        reached = all_of([turn.met, formula])
        formula = Eventually(reached) if hold is None else Until(hold, reached)
        formula = (
            all_of([TRUE if hold is None else hold, Next(formula)]) if _repeats_a_step(turn, path[:index]) else formula
        )
    return formula


def earliest_sequence(head: Path, tail: Path, hold: Formula, *, after_step: bool = False) -> Formula:
    """Each turn is met as soon as it can be, so no repeat can stand in for it. `hold` lasts through `tail`.

    With `after_step`, the step that ends `head` is the very one that `hold` rules out, so that begins a step later.
    """
    path = (*head, *tail)
    formula: Formula = TRUE
    for index, turn in reversed(list(enumerate(path))):
        pending = all_of([hold if index >= len(head) else TRUE, negate(turn.met) if index < len(head) else TRUE])
        formula = Until(pending, all_of([turn.met, formula]))
        is_after_step = index == len(head) and after_step
        if is_after_step or _repeats_a_step(turn, path[:index]):
            formula = all_of([hold if index > len(head) and not is_event(hold) else TRUE, Next(formula)])
    return formula


def _repeats_a_step(turn: Turn, earlier: Path) -> bool:
    """One step answers for one event."""

    def steps(each: Turn) -> set[str]:
        return {part.action for part in walk(each.met) if isinstance(part, Does)}

    results = {*conjuncts(lasting(turn.met))} if steps(turn) else set()
    return any(steps(turn) & steps(other) or results & {*conjuncts(other.met)} for other in earlier)
