"""The turns in which jobs are met, and the ways through the order that lead up to each."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator
from functools import cache
from itertools import islice

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.events import is_event, lasting
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.order.sequences import Path, Turn, in_sequence
from wayword.grounding.goals.order.undoing import Undoing
from wayword.grounding.goals.schedule import Part
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.scene import Scene
from wayword.logic.definitions import predicates_in
from wayword.logic.formulas import (
    CLOCK,
    STARTED,
    TRUE,
    Does,
    Formula,
    all_of,
    free_variables,
    is_temporal,
    walk,
)

MAX_PATHS = 256  # ways through the order to one job
FEW = 4  # jobs side by side that are waited for one by one


class Turns:
    def __init__(self, part: Part, scene: Scene, discourse: Discourse) -> None:
        self._part, self._scene, self._discourse = part, scene, discourse
        self.undoing = Undoing(part, scene.world, discourse)
        self.before = self.undoing.before
        self._followed = {job for earlier in self.before.values() for job in earlier}
        self._last_asked = next((job for job in reversed(part.jobs) if job.visit or not job.at_end), None)
        self.turn_of: dict[Job, Turn] = {}
        self._all_before, self._names = cache(self._earlier_jobs), cache(self._names_in)
        self.seen: set[Turn] = set()  # those of which some formula already says that they happen
        self.all = self._grouped()

    def _grouped(self) -> list[Turn]:
        """States that stand side by side in the order are true together when the last of them is reached."""
        after: dict[Job, list[Job]] = defaultdict(list)
        for job, earlier in self.before.items():
            for other in earlier:
                after[other].append(job)
        groups: dict[object, list[Job]] = defaultdict(list)
        for job in self._part.jobs:
            is_state = job in after and not (job.visit or job.holds or job.window or is_event(job.effect))
            groups[(frozenset(self.before.get(job, ())), frozenset(after[job])) if is_state else job].append(job)
        for group in groups.values():
            for jobs in [group] if len(group) > FEW or self.undoing.reverses else ([job] for job in group):
                self.turn_of |= dict.fromkeys(jobs, Turn(jobs))
        turns = list(dict.fromkeys(self.turn_of[job] for job in self._part.jobs))
        for turn in turns:
            said = list(dict.fromkeys(self.turn_of[job] for job in self.before.get(turn.jobs[0], ())))
            implied = {job for earlier in said if said[1:] for job in self.ancestors(earlier.jobs[0])}
            turn.before = [earlier for earlier in said if earlier.jobs[0] not in implied]
            turn.met = all_of(self.met(job) for job in turn.jobs)
        return turns

    def met(self, job: Job) -> Formula:
        """The moment of its completion. A step that needs no place is taken where the robot was sent."""
        visits = [
            other
            for other in self.before.get(job, ())
            if other.visit and not other.pause and not is_temporal(other.effect)
        ]
        is_placeless = job.pause or (
            is_event(job.effect) and (not job.terms or any(map(_is_putting, walk(job.effect))))
        )
        there = visits[0].effect if is_placeless and len(visits) == 1 else TRUE
        is_step = job.window and not job.stated and not self.is_so_in_turn(job)
        return all_of(
            [
                job.done,
                there,
                self.lid(job),
                job.meanwhile,
                job.window.formula(STARTED if is_step else CLOCK) if job.window else TRUE,
            ]
        )

    def lid(self, job: Job) -> Formula:
        """ "Close the oven, then turn it on": it is still closed then, though a later job opens it."""
        if len(job.terms) != 1 or job.visit or not predicates_in(job.effect).isdisjoint(("open", "locked")):
            return TRUE
        lids = [each for each in self.related(job) if each.terms == job.terms and "open" in predicates_in(each.effect)]
        is_house = self._scene.world.profile.has_holders
        return lasting(max(lids, key=self._part.jobs.index).effect) if lids and is_house else TRUE

    def is_so_in_turn(self, job: Job) -> bool:
        return job not in self.undoing.reverses and not free_variables(job.effect) and self.is_true_now(job.effect)

    def lasts(self, job: Job) -> bool:
        if not job.visit:
            return job not in self.undoing.undone and job not in self.undoing.undone_if
        if is_temporal(job.effect) or job in self._followed:
            return False
        return job.stated or job.at_end or (job.may_end and job is self._last_asked)

    def is_true_now(self, formula: Formula) -> bool:
        """For some choice of its variables."""
        return self._scene.can_hold(formula, {var: self._discourse.scope(var) for var in free_variables(formula)})

    def ancestors(self, job: Job) -> list[Job]:
        return self._all_before(tuple(self.before.get(job, ())))

    def related(self, job: Job) -> list[Job]:
        """The earlier jobs that may be about the same thing or step."""
        names = self._names(job)
        return [other for other in self.ancestors(job) if not names.isdisjoint(self._names(other))]

    def _names_in(self, job: Job) -> frozenset[object]:
        return frozenset(name for term in job.terms for name in self._discourse.scope(term)) | {job.effect}

    def _earlier_jobs(self, direct: tuple[Job, ...]) -> list[Job]:
        """Latest first."""
        found = list(dict.fromkeys(direct))
        known = set(found)
        for other in self._discourse.deadline.watching(found):
            found += (new := [each for each in dict.fromkeys(self.before.get(other, ())) if each not in known])
            known.update(new)
        return found

    def paths(self, turn: Turn) -> list[Path]:
        """The turns that lead up to this one, back to one that cannot have come early."""

        def back_from(last: Turn) -> Iterator[Path]:
            if last.is_gated or not last.before:
                yield (last,)
            else:
                yield from ((*path, last) for earlier in last.before for path in back_from(earlier))

        return self.at_most(back_from(turn))

    def ways(self, start: Turn, end: Turn) -> Iterator[Path]:
        """From just after one turn to a later one."""
        for earlier in end.before:
            if earlier is start:
                yield (end,)
            elif self.undoing.precedes(start.jobs[0], earlier.jobs[0]):
                yield from ((*way, end) for way in self.ways(start, earlier))

    def at_most(self, paths: Iterator[Path]) -> list[Path]:
        limit = max(MAX_PATHS, len(self._part.jobs))
        if len(found := list(islice(self._discourse.deadline.watching(paths), limit + 1))) > limit:
            raise NotUnderstood(f"That puts more than the limit of {MAX_PATHS} chains of jobs in order.", "too long")
        return found

    def chain(self, path: Path, hold: Formula | None = None) -> Formula:
        self.seen.update(path)
        return in_sequence(path, hold)


def _is_putting(formula: Formula) -> bool:
    return isinstance(formula, Does) and formula.action == "put"
