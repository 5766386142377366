"""What keeps a job from being completed before its turn.

A job that is not done yet has a gate: its result must stay false until the jobs before it are done. So its first
completion is its own, and later formulas can start from there. A job with no gate may be so already when its turn
comes, and is only found by following the chain of turns that leads up to it.
"""

from __future__ import annotations

from collections.abc import Iterator
from itertools import chain, product

from wayword.grounding.goals.events import beginnings, is_event, lasting
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.order.means import is_tool, may_be_a_means
from wayword.grounding.goals.order.sequences import Turn, earliest_sequence
from wayword.grounding.goals.order.turns import FEW, Turns
from wayword.grounding.goals.schedule import Part
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.scene import Scene
from wayword.logic.definitions import predicates_in
from wayword.logic.formulas import (
    TRUE,
    Equal,
    Formula,
    Next,
    Term,
    Until,
    all_of,
    any_of,
    comparisons,
    conjuncts,
    free_variables,
    is_temporal,
    negate,
    walk,
)
from wayword.planner.outcomes import Impossible
from wayword.planner.solve import solve


class Waits:
    def __init__(self, turns: Turns, part: Part, scene: Scene, discourse: Discourse) -> None:
        self._turns, self._undoing = turns, turns.undoing
        self._part, self._scene, self._discourse = part, scene, discourse
        self._in_force: list[Formula] = []  # the waits of the turns so far

    def of(self, turn: Turn) -> Iterator[Formula]:
        """What keeps the turn's jobs from being completed too soon. One that is pinned also waits for a moment."""
        for job in turn.jobs:
            is_pinned = job.window is not None and job.window.earliest is not None and not job.stated
            is_pinned |= self._turns.lid(job) != TRUE
            if not is_pinned and (not turn.before or job.visit or (job.at_end and len(job.terms) < 2)):
                continue
            seen = set(self._turns.seen)
            for is_gate, found in self._ways_to_wait(turn, job, is_pinned):
                waits = list(found)
                if not (waits and self._is_a_means(job, waits)):
                    turn.is_gated |= is_gate and not job.visit
                    self._in_force += waits
                    yield from waits
                    break
                self._turns.seen = set(seen)
            self._stays_ajar(turn, job)
            yield from self._stays_put(turn, job)
            yield from self._stays_loaded(turn, job)

    def _stays_ajar(self, turn: Turn, job: Job) -> None:
        """ "Fetch it, then close the door": one that is opened on the way is not closed before its turn.

        A key or a rule may need it closed sooner, so that is only a wish.
        """
        is_lid = not job.visit and not is_event(job.effect) and predicates_in(job.effect) in ({"open"}, {"locked"})
        if not is_lid or free_variables(job.effect) or not self._scene.world.profile.has_holders:
            return
        related = self._turns.related(job)
        closing = all_of([negate(job.effect), Next(job.effect)])
        beside = [each for each in related if len(self._turns.turn_of[each].jobs) > 1]
        undoing = [source for source, _ in self._undoing.reverses.get(job, [])]
        is_first = not undoing and not any(self._is_same(other, job) for other in related)
        if self._scene.holds(job.effect) and (is_first or (related == beside == undoing and len(undoing) == 1)):
            seen = set(self._turns.seen)
            self._part.wishes += self._gated(turn, closing, False)
            self._turns.seen = seen

    def _stays_put(self, turn: Turn, job: Job) -> list[Formula]:
        """What was put in the oven is not taken out again before the turn of the job that moves it on.

        Unless the jobs between are about the oven or about time, the words do not demand that, so it is only a wish.
        """
        world = self._scene.world
        source = self._undoing.moves_on.get(job, job)
        if source is job or not (world.profile.has_hands and source.handles and len(source.terms) > 1):
            return []
        between = [other for other in self._turns.ancestors(job) if self._undoing.precedes(source, other)]
        if any(
            other is not source and other.handles and self._overlap(other.subject, job.subject) for other in between
        ):
            return []
        seen = set(self._turns.seen)
        waits = list(self._gated_again(turn, source, negate(lasting(source.effect)), False, beside=False))
        names = self._discourse.scope(source.terms[0])[:FEW]
        if waits and any(is_tool(name, world) for name in names) and self._cannot_be_kept(waits):
            waits = []
        stay = (other for other in between if other is not source)
        if waits and any(o.pause or o.window or any(self._overlap(t, source.terms[1]) for t in o.terms) for o in stay):
            self._in_force += waits
            return waits
        self._turns.seen = seen
        self._part.wishes += waits
        return []

    def _stays_loaded(self, turn: Turn, job: Job) -> Iterator[Formula]:
        """What was put on the tray travels on it, and is not put back at the other end."""
        if not job.handles or len(job.terms) < 2 or self._turns.is_true_now(job.effect):
            return
        for load in self._turns.before.get(job, ()):
            is_load = load.handles and load.terms[1:] == (job.subject,) and not is_event(load.effect)
            if (
                is_load
                and self._turns.lasts(load)
                and sum(other.subject == load.subject for other in self._part.jobs) == 1
            ):
                yield Until(negate(load.effect), all_of([load.effect, Until(load.effect, job.effect)]))

    def _ways_to_wait(self, turn: Turn, job: Job, is_pinned: bool) -> Iterator[tuple[bool, Iterator[Formula]]]:
        """The strictest first, each with whether it holds from the very start."""
        earlier = self._turns.related(job)
        same = next((other for other in earlier if self._is_same(other, job)), None)
        handling = [other for other in earlier if job.holds and other.handles and other.subject == job.subject]
        handling = [other for other in handling if other.holds or self._needs_a_step(other)]
        if same is None and not handling and not self._turns.is_true_now(job.effect):
            new = [each for each in beginnings(job.effect) if all(each not in beginnings(o.effect) for o in earlier)]
            starts = (wait for start in new for wait in self._gated(turn, start, False))
            yield True, chain(starts, self._gated(turn, job.effect, is_pinned))
        if same and is_event(job.effect):
            yield False, self._gated_again(turn, same, job.effect, is_pinned, beside=False)
            return
        reversals, upset = self._undoing.reverses.get(job, []), self._upset_by(job, earlier)
        if upset and not is_pinned and all(source is not upset for source, _ in reversals):
            yield False, self._gated_once_upset(turn, upset, job)
        for source, result in reversals:
            if not any(self._undoing.precedes(source, other) for other in handling if other is not source):
                yield False, self._gated_again(turn, source, result, is_pinned)
        if not reversals and same is None and not handling and self._turns.is_true_now(job.effect):
            yield False, self._gated_if_chosen(turn, job, is_pinned)

    def _upset_by(self, job: Job, earlier: list[Job]) -> Job | None:
        """The first job from which on the thing is not where this one leaves it. Heating it takes it from its place."""
        world, found = self._scene.world, None
        if not world.profile.has_hands or not job.handles or not (job.holds or len(job.terms) > 1):
            return None
        for other in (each for each in earlier if each.handles and each.subject == job.subject):
            if len(other.terms) == 1 and not other.holds:
                is_sure = (
                    is_event(other.effect)
                    or other in self._undoing.reverses
                    or not self._turns.is_true_now(other.effect)
                )
                found = other if is_sure and self._needs_a_step(other) else found
                if job.holds and found:  # any earlier job has to pick it up too
                    break
            elif job.holds or self._is_same(other, job):
                break
            elif self._undoing.excludes(job, other):
                found = other
            elif world.profile.placed not in predicates_in(job.effect):  # the table may stand in that room
                break
        return found

    def _gated_once_upset(self, turn: Turn, upset: Job, job: Job) -> Iterator[Formula]:
        """What is in hand may stay there, but is not picked up anew."""
        start, own = self._turns.turn_of[upset], Turn([upset], met=self._turns.met(upset))
        if start.is_gated and self._turns.is_true_now(own.met):  # the starting state would pass for its moment
            own = start
        hold = negate(all_of([negate(job.effect), Next(job.effect)]) if job.holds else job.effect)
        rest = (start,) * (len(start.jobs) > 1)
        for end in turn.before:
            ways = [()] if end is start else self._turns.at_most(self._turns.ways(start, end))
            tails = [(*rest, *way) for way in ways]
            beside = ((other, way) for way in filter(None, ways) for other in way[0].before if other is not start)
            tails += [(other, *way) for other, way in beside if _is_a_state(other) and other.before == start.before]
            for head, tail in product(self._turns.paths(start), filter(None, tails or [(end,)])):
                wait = earliest_sequence((*head[:-1], own), tail, hold)
                is_passing = not tails and not _is_a_state(end)
                yield any_of([Until(negate(own.met), end.met), wait]) if is_passing else wait  # it may be over by then

    def _needs_a_step(self, job: Job) -> bool:
        if is_event(job.effect) or job in self._undoing.reverses:
            return True
        return not self._turns.is_so_in_turn(job) and not any(
            self._is_same(other, job) for other in self._turns.related(job)
        )

    def _overlap(self, one: Term | None, other: Term | None) -> bool:
        scope = self._discourse.scope
        return one is not None and other is not None and not set(scope(one)).isdisjoint(scope(other))

    def _is_same(self, one: Job, other: Job) -> bool:
        """Whether they may have the same result."""
        result = lasting(other.effect)
        if one.effect == other.effect or (result != TRUE and {*conjuncts(result)} <= {*conjuncts(one.done)}):
            return True
        if len(one.terms) != len(other.terms) or not (free_variables(one.effect) or free_variables(other.effect)):
            return False
        return all(map(self._overlap, one.terms, other.terms)) and _outline(one.effect) == _outline(other.effect)

    def _gated(self, turn: Turn, result: Formula, is_pinned: bool) -> Iterator[Formula]:
        job = turn.jobs[0]
        for earlier in turn.before if not job.visit else ():
            for path in () if self._goes_without_saying(earlier, turn) else self._turns.paths(earlier):
                if len(path) > 1 or free_variables(path[0].met) or not self._is_true_at_start(path[0].met):
                    yield self._turns.chain(path, negate(result))
                self._turns.seen.update(path)
        if is_pinned:
            yield Until(negate(result), turn.met)
            self._turns.seen.update([turn] * (not job.visit or not turn.before))

    def _is_true_at_start(self, formula: Formula) -> bool:
        return not is_temporal(formula) and not comparisons(formula) and self._scene.holds(formula)

    def _gated_if_chosen(self, turn: Turn, job: Job, is_pinned: bool) -> Iterator[Formula]:
        """Some of the things that it may choose are so already. Any other must wait."""
        variables = free_variables(job.effect)
        is_own = not any(set(variables) & set(other.terms) for other in self._part.jobs if other is not job)
        if not variables or (is_own and self._scene.holds(self._discourse.closed(job.done))):
            return
        if len(variables) > 1:
            yield from self._gated(turn, self._discourse.closed(job.done), is_pinned)
            return
        so = self._scene.such_that(job.effect, variables[0], self._discourse.scope(variables[0]))
        for wait in self._gated(turn, job.effect, is_pinned):
            yield any_of([*(Equal(variables[0], name) for name in so), wait])
        self._turns.seen.difference_update(self._turns.turn_of[other] for other in self._turns.ancestors(job))

    def _gated_again(
        self, turn: Turn, source: Job, result: Formula, is_pinned: bool, *, beside: bool = True
    ) -> Iterator[Formula]:
        """Once the source has undone the result, or has taken the same step, it must not come back out of turn."""
        start, after_step = self._turns.turn_of[source], is_event(result) and not self._turns.is_so_in_turn(source)
        # A source that needs no step is met at a moment that an earlier job's step may have ended.
        hold = negate(Next(result) if is_event(result) and not after_step else result)
        for end in [turn] if is_pinned else turn.before:
            tails = [()] if end is start else self._turns.at_most(self._turns.ways(start, end))
            for head in self._turns.paths(start) if end is not start else ():
                self._turns.seen.update(each for tail in tails for each in (*head, *tail))
                yield from (earliest_sequence(head, tail, hold, after_step=after_step) for tail in tails)
            # Side by side with the source, or after a step that one beside the source could stand in for.
            if beside and (not tails or any(map(is_a_second_step, chain(*tails)))):
                flip = Turn([], met=negate(result)), Turn([], met=turn.met)
                yield from (self._turns.chain((*path, *flip)) for path in self._turns.paths(end))
                for head in self._turns.paths(start) if not tails else ():  # nor, if it can be helped, once too soon
                    is_over = Until(negate(start.met), end.met)
                    self._part.wishes.append(any_of([is_over, earliest_sequence(head, (end,), hold)]))

    def _is_a_means(self, job: Job, waits: list[Formula]) -> bool:
        """Whether the earlier jobs cannot be done without its result: "go to the study, then open its door"."""
        if all(map(comparisons, waits)):
            return False
        is_doubtful = may_be_a_means(job, self._turns.ancestors(job), self._scene.world, self._discourse.scope)
        return is_doubtful and self._cannot_be_kept(waits)

    def _cannot_be_kept(self, waits: list[Formula]) -> bool:
        """Whatever the rules and prohibitions: they never change what an order means."""
        world = self._scene.world
        untimed = [wait for wait in [*self._in_force, *waits] if not comparisons(wait)]
        return isinstance(solve(self._discourse.closed(all_of(untimed)), world, self._discourse.deadline), Impossible)

    def _goes_without_saying(self, earlier: Turn, later: Turn) -> bool:
        """With hands, nothing is moved or washed before it has been picked up."""
        first = earlier.jobs[0]
        is_picked_first = first.holds and all(job.handles and job.subject == first.subject for job in later.jobs)
        goes = is_picked_first and not earlier.before and not first.window and self._scene.world.profile.has_hands
        self._turns.seen.update([earlier] * goes)
        return goes


def _is_a_state(turn: Turn) -> bool:
    return not any(job.visit or is_event(job.done) for job in turn.jobs)


def is_a_second_step(turn: Turn) -> bool:
    return is_event(turn.met) and not turn.is_gated and len(turn.before) > 1


def _outline(formula: Formula) -> list[object]:
    return [(type(part), getattr(part, "predicate", None), getattr(part, "action", None)) for part in walk(formula)]
