"""From jobs and their order to a temporal formula: each job is met in its own turn, and what is not undone lasts."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from wayword.grounding.goals.events import is_emptying, is_event, lasting
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.order.turns import Turns
from wayword.grounding.goals.order.waits import Waits, is_a_second_step
from wayword.grounding.goals.schedule import Part
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import (
    TRUE,
    Atom,
    Eventually,
    Formula,
    Next,
    all_of,
    any_of,
    negate,
)


def in_turns(part: Part, scene: Scene, discourse: Discourse) -> Formula:
    """With the discourse's variables still free."""
    return _Timeline(part, scene, discourse).formula()


class _Timeline:
    def __init__(self, part: Part, scene: Scene, discourse: Discourse) -> None:
        self._part, self._world, self._discourse = part, scene.world, discourse
        self._turns = Turns(part, scene, discourse)
        self._undoing, self._waits = self._turns.undoing, Waits(self._turns, part, scene, discourse)

    def formula(self) -> Formula:
        watching, turns = self._discourse.deadline.watching, self._turns.all
        finals = [self._final(job) for job in watching(self._part.jobs)]
        orders = {turn: list(self._waits.of(turn)) for turn in watching(turns)}
        for turn in watching(reversed(turns)):
            is_final = all(self._turns.lasts(job) and not is_event(job.done) and not job.window for job in turn.jobs)
            if (turn not in self._turns.seen or is_a_second_step(turn)) and not is_final:
                orders[turn] += [self._turns.chain(path) for path in self._turns.paths(turn)]
        close = [self._right_after(*pair) for pair in self._part.at_once]
        return all_of([*finals, *(each for turn in turns for each in orders[turn]), *close, *self._part.demands])

    def _final(self, job: Job) -> Formula:
        if self._turns.lasts(job):
            return lasting(job.done)
        if job in self._undoing.undone_if and job not in self._undoing.undone:
            return any_of([lasting(job.done), *self._undoing.undone_if[job]])
        if job in self._undoing.undone and is_emptying(job.effect):
            return all_of(self._kept_off(job))
        return job.wanted if job in self._undoing.undone and job.holds else TRUE

    def _kept_off(self, clearing: Job) -> Iterator[Formula]:
        """ "Clear the table and put the pear on it": what was cleared away is not put back."""
        world, scope = self._world, self._discourse.scope
        if not world.profile.has_holders or not isinstance(clearing.subject, str):
            return
        handled = {name for job in self._part.jobs if job.subject for name in scope(job.subject)}
        for placed, name, holder in world.facts.matching(world.profile.placed, 1, clearing.subject):
            if name not in handled and (world.profile.portable, name) in world.facts:
                yield negate(Atom(placed, (name, holder)))

    def _right_after(self, earlier: Sequence[Job], later: Sequence[Job]) -> Formula:
        first, then = (all_of(self._turns.met(job) for job in jobs) for jobs in (earlier, later))
        pending = TRUE if all(map(self._needs_no_step, later)) else negate(then)
        if all(map(self._needs_no_step, earlier)):
            return Eventually(all_of([first, pending, Next(then)]))
        return Eventually(all_of([negate(first), Next(all_of([first, pending, Next(then)]))]))

    def _needs_no_step(self, job: Job) -> bool:
        """Whether it can be met with no change of state at that moment."""
        return job.visit or is_event(job.effect) or self._turns.is_so_in_turn(job)
