"""From jobs and their order to a temporal formula: each job is met in its own turn, and what is not undone lasts.

A job that is not done yet has a gate: its result must stay false until the jobs before it are done. So its first
completion is its own, and later formulas can start from there. A job with no gate may be so already when its turn
comes, and is only found by following the chain of turns that leads up to it.
"""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain, islice, product

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.events import beginnings, is_event, lasting
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.order.means import is_tool, may_be_a_means
from wayword.grounding.goals.order.sequences import Path, Turn, earliest_sequence, in_sequence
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
    Equal,
    Eventually,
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

MAX_PATHS = 256  # ways through the order to one job
_FEW = 4  # jobs side by side that are waited for one by one


def in_turns(part: Part, scene: Scene, discourse: Discourse) -> Formula:
    """With the discourse's variables still free."""
    return _Schedule(part, scene, discourse).formula()


class _Schedule:
    def __init__(self, part: Part, scene: Scene, discourse: Discourse) -> None:
        self._part, self._scene, self._discourse = part, scene, discourse
        self._undoing = Undoing(part, scene.world, discourse)
        self._before = self._undoing.before
        self._followed = {job for earlier in self._before.values() for job in earlier}
        self._last_asked = next((job for job in reversed(part.jobs) if job.visit or not job.at_end), None)
        self._turn_of: dict[Job, Turn] = {}
        self._all_before, self._names = cache(self._earlier_jobs), cache(self._names_in)
        self._in_force: list[Formula] = []  # the waits of the turns so far
        self._seen: set[Turn] = set()  # those of which some formula already says that they happen

    def formula(self) -> Formula:
        watching, turns = self._discourse.deadline.watching, self._turns()
        finals = [self._final(job) for job in watching(self._part.jobs)]
        orders = {turn: list(self._waits(turn)) for turn in watching(turns)}
        for turn in watching(reversed(turns)):
            is_final = all(self._lasts(job) and not is_event(job.done) and not job.window for job in turn.jobs)
            if (turn not in self._seen or _is_a_second_step(turn)) and not is_final:
                orders[turn] += [self._chain(path) for path in self._paths(turn)]
        close = [self._right_after(*pair) for pair in self._part.at_once]
        return all_of([*finals, *(each for turn in turns for each in orders[turn]), *close, *self._part.demands])

    def _turns(self) -> list[Turn]:
        """States that stand side by side in the order are true together when the last of them is reached."""
        after: dict[Job, list[Job]] = defaultdict(list)
        for job, earlier in self._before.items():
            for other in earlier:
                after[other].append(job)
        groups: dict[object, list[Job]] = defaultdict(list)
        for job in self._part.jobs:
            is_state = job in after and not (job.visit or job.holds or job.window or is_event(job.effect))
            groups[(frozenset(self._before.get(job, ())), frozenset(after[job])) if is_state else job].append(job)
        for group in groups.values():
            for jobs in [group] if len(group) > _FEW or self._undoing.reverses else ([job] for job in group):
                self._turn_of |= dict.fromkeys(jobs, Turn(jobs))
        turns = list(dict.fromkeys(self._turn_of[job] for job in self._part.jobs))
        for turn in turns:
            said = list(dict.fromkeys(self._turn_of[job] for job in self._before.get(turn.jobs[0], ())))
            implied = {job for earlier in said if said[1:] for job in self._ancestors(earlier.jobs[0])}
            turn.before = [earlier for earlier in said if earlier.jobs[0] not in implied]
            turn.met = all_of(self._met(job) for job in turn.jobs)
        return turns

    def _met(self, job: Job) -> Formula:
        """The moment of its completion. A step that needs no place is taken where the robot was sent."""
        visits = [
            other
            for other in self._before.get(job, ())
            if other.visit and not other.pause and not is_temporal(other.effect)
        ]
        is_placeless = job.pause or (
            is_event(job.effect) and (not job.terms or any(map(_is_putting, walk(job.effect))))
        )
        there = visits[0].effect if is_placeless and len(visits) == 1 else TRUE
        is_step = job.window and not job.stated and not self._is_so_in_turn(job)
        return all_of(
            [
                job.done,
                there,
                self._lid(job),
                job.meanwhile,
                job.window.formula(STARTED if is_step else CLOCK) if job.window else TRUE,
            ]
        )

    def _lid(self, job: Job) -> Formula:
        """ "Close the oven, then turn it on": it is still closed then, though a later job opens it."""
        if len(job.terms) != 1 or job.visit or not predicates_in(job.effect).isdisjoint(("open", "locked")):
            return TRUE
        lids = [each for each in self._related(job) if each.terms == job.terms and "open" in predicates_in(each.effect)]
        is_house = self._scene.world.profile.has_holders
        return lasting(max(lids, key=self._part.jobs.index).effect) if lids and is_house else TRUE

    def _is_so_in_turn(self, job: Job) -> bool:
        return job not in self._undoing.reverses and not free_variables(job.effect) and self._is_true_now(job.effect)

    def _lasts(self, job: Job) -> bool:
        if not job.visit:
            return job not in self._undoing.undone and job not in self._undoing.undone_if
        if is_temporal(job.effect) or job in self._followed:
            return False
        return job.stated or job.at_end or (job.may_end and job is self._last_asked)

    def _final(self, job: Job) -> Formula:
        if self._lasts(job):
            return lasting(job.done)
        if job in self._undoing.undone_if and job not in self._undoing.undone:
            return any_of([lasting(job.done), *self._undoing.undone_if[job]])
        return job.wanted if job in self._undoing.undone and job.holds else TRUE

    def _is_true_now(self, formula: Formula) -> bool:
        """For some choice of its variables."""
        return self._scene.can_hold(formula, {var: self._discourse.scope(var) for var in free_variables(formula)})

    def _ancestors(self, job: Job) -> list[Job]:
        return self._all_before(tuple(self._before.get(job, ())))

    def _related(self, job: Job) -> list[Job]:
        """The earlier jobs that may be about the same thing or step."""
        names = self._names(job)
        return [other for other in self._ancestors(job) if not names.isdisjoint(self._names(other))]

    def _names_in(self, job: Job) -> frozenset[object]:
        return frozenset(name for term in job.terms for name in self._discourse.scope(term)) | {job.effect}

    def _earlier_jobs(self, direct: tuple[Job, ...]) -> list[Job]:
        """Latest first."""
        found = list(dict.fromkeys(direct))
        known = set(found)
        for other in self._discourse.deadline.watching(found):
            found += (new := [each for each in dict.fromkeys(self._before.get(other, ())) if each not in known])
            known.update(new)
        return found

    def _waits(self, turn: Turn) -> Iterator[Formula]:
        """What keeps the turn's jobs from being completed too soon. One that is pinned also waits for a moment."""
        for job in turn.jobs:
            is_pinned = job.window is not None and job.window.earliest is not None and not job.stated
            is_pinned |= self._lid(job) != TRUE
            if not is_pinned and (not turn.before or job.visit or (job.at_end and len(job.terms) < 2)):
                continue
            seen = set(self._seen)
            for is_gate, found in self._ways_to_wait(turn, job, is_pinned):
                waits = list(found)
                if not (waits and self._is_a_means(job, waits)):
                    turn.is_gated |= is_gate and not job.visit
                    self._in_force += waits
                    yield from waits
                    break
                self._seen = set(seen)
            yield from self._stays_put(turn, job)
            yield from self._stays_loaded(turn, job)

    def _stays_put(self, turn: Turn, job: Job) -> list[Formula]:
        """What was put in the oven is not taken out again before the turn of the job that moves it on.

        Unless the jobs between are about the oven or about time, the words do not demand that, so it is only a wish.
        """
        world = self._scene.world
        source = self._undoing.moves_on.get(job, job)
        if source is job or not (world.profile.has_hands and source.handles and len(source.terms) > 1):
            return []
        between = [other for other in self._ancestors(job) if self._undoing.precedes(source, other)]
        if any(
            other is not source and other.handles and self._overlap(other.subject, job.subject) for other in between
        ):
            return []
        seen = set(self._seen)
        waits = list(self._gated_again(turn, source, negate(lasting(source.effect)), False, beside=False))
        names = self._discourse.scope(source.terms[0])[:_FEW]
        if waits and any(is_tool(name, world) for name in names) and self._cannot_be_kept(waits):
            waits = []
        stay = (other for other in between if other is not source)
        if waits and any(o.pause or o.window or any(self._overlap(t, source.terms[1]) for t in o.terms) for o in stay):
            return waits
        self._seen = seen
        self._part.wishes += waits
        return []

    def _stays_loaded(self, turn: Turn, job: Job) -> Iterator[Formula]:
        """What was put on the tray travels on it, and is not put back at the other end."""
        if not job.handles or len(job.terms) < 2 or self._is_true_now(job.effect):
            return
        for load in self._before.get(job, ()):
            is_load = load.handles and load.terms[1:] == (job.subject,) and not is_event(load.effect)
            if is_load and self._lasts(load) and sum(other.subject == load.subject for other in self._part.jobs) == 1:
                yield Until(negate(load.effect), all_of([load.effect, Until(load.effect, job.effect)]))

    def _ways_to_wait(self, turn: Turn, job: Job, is_pinned: bool) -> Iterator[tuple[bool, Iterator[Formula]]]:
        """The strictest first, each with whether it holds from the very start."""
        earlier = self._related(job)
        same = next((other for other in earlier if self._is_same(other, job)), None)
        handling = [other for other in earlier if job.holds and other.handles and other.subject == job.subject]
        handling = [other for other in handling if other.holds or self._needs_a_step(other)]
        if same is None and not handling and not self._is_true_now(job.effect):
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
        if not reversals and same is None and not handling and self._is_true_now(job.effect):
            yield False, self._gated_if_chosen(turn, job, is_pinned)

    def _upset_by(self, job: Job, earlier: list[Job]) -> Job | None:
        """The first job from which on the thing is not where this one leaves it. Heating it takes it from its place."""
        world, found = self._scene.world, None
        if not world.profile.has_hands or not job.handles or not (job.holds or len(job.terms) > 1):
            return None
        for other in (each for each in earlier if each.handles and each.subject == job.subject):
            if len(other.terms) == 1 and not other.holds:
                is_sure = (
                    is_event(other.effect) or other in self._undoing.reverses or not self._is_true_now(other.effect)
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
        start, own = self._turn_of[upset], Turn([upset], met=self._met(upset))
        hold = negate(all_of([negate(job.effect), Next(job.effect)]) if job.holds else job.effect)
        rest = (start,) * (len(start.jobs) > 1)
        for end in turn.before:
            ways = [()] if end is start else self._at_most(self._ways(start, end))
            tails = [(*rest, *way) for way in ways]
            beside = ((other, way) for way in filter(None, ways) for other in way[0].before if other is not start)
            tails += [(other, *way) for other, way in beside if _is_a_state(other) and other.before == start.before]
            for head, tail in product(self._paths(start), filter(None, tails or [(end,)])):
                wait = earliest_sequence((*head[:-1], own), tail, hold)
                is_passing = not tails and not _is_a_state(end)
                yield any_of([Until(negate(own.met), end.met), wait]) if is_passing else wait  # it may be over by then

    def _needs_a_step(self, job: Job) -> bool:
        if is_event(job.effect) or job in self._undoing.reverses:
            return True
        return not self._is_so_in_turn(job) and not any(self._is_same(other, job) for other in self._related(job))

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
            for path in () if self._goes_without_saying(earlier, turn) else self._paths(earlier):
                if len(path) > 1 or free_variables(path[0].met) or not self._is_true_at_start(path[0].met):
                    yield self._chain(path, negate(result))
                self._seen.update(path)
        if is_pinned:
            yield Until(negate(result), turn.met)
            self._seen.update([turn] * (not job.visit or not turn.before))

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
        self._seen.difference_update(self._turn_of[other] for other in self._ancestors(job))

    def _gated_again(
        self, turn: Turn, source: Job, result: Formula, is_pinned: bool, *, beside: bool = True
    ) -> Iterator[Formula]:
        """Once the source has undone the result, or has taken the same step, it must not come back out of turn."""
        start, after_step = self._turn_of[source], is_event(result) and not self._is_so_in_turn(source)
        # A source that needs no step is met at a moment that an earlier job's step may have ended.
        hold = negate(Next(result) if is_event(result) and not after_step else result)
        for end in [turn] if is_pinned else turn.before:
            tails = [()] if end is start else self._at_most(self._ways(start, end))
            for head in self._paths(start) if end is not start else ():
                self._seen.update(each for tail in tails for each in (*head, *tail))
                yield from (earliest_sequence(head, tail, hold, after_step=after_step) for tail in tails)
            # Side by side with the source, or after a step that one beside the source could stand in for.
            if beside and (not tails or any(map(_is_a_second_step, chain(*tails)))):
                flip = Turn([], met=negate(result)), Turn([], met=turn.met)
                yield from (self._chain((*path, *flip)) for path in self._paths(end))

    def _is_a_means(self, job: Job, waits: list[Formula]) -> bool:
        """Whether the earlier jobs cannot be done without its result: "go to the study, then open its door"."""
        if all(map(comparisons, waits)):
            return False
        is_doubtful = may_be_a_means(job, self._ancestors(job), self._scene.world, self._discourse.scope)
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
        self._seen.update([earlier] * goes)
        return goes

    def _paths(self, turn: Turn) -> list[Path]:
        """The turns that lead up to this one, back to one that cannot have come early."""

        def back_from(last: Turn) -> Iterator[Path]:
            if last.is_gated or not last.before:
                yield (last,)
            else:
                yield from ((*path, last) for earlier in last.before for path in back_from(earlier))

        return self._at_most(back_from(turn))

    def _ways(self, start: Turn, end: Turn) -> Iterator[Path]:
        """From just after one turn to a later one."""
        for earlier in end.before:
            if earlier is start:
                yield (end,)
            elif self._undoing.precedes(start.jobs[0], earlier.jobs[0]):
                yield from ((*way, end) for way in self._ways(start, earlier))

    def _at_most(self, paths: Iterator[Path]) -> list[Path]:
        limit = max(MAX_PATHS, len(self._part.jobs))
        if len(found := list(islice(self._discourse.deadline.watching(paths), limit + 1))) > limit:
            raise NotUnderstood(f"That puts more than the limit of {MAX_PATHS} chains of jobs in order.", "too long")
        return found

    def _chain(self, path: Path, hold: Formula | None = None) -> Formula:
        self._seen.update(path)
        return in_sequence(path, hold)

    def _right_after(self, earlier: Sequence[Job], later: Sequence[Job]) -> Formula:
        first, then = (all_of(self._met(job) for job in jobs) for jobs in (earlier, later))
        pending = TRUE if all(map(self._needs_no_step, later)) else negate(then)
        if all(map(self._needs_no_step, earlier)):
            return Eventually(all_of([first, pending, Next(then)]))
        return Eventually(all_of([negate(first), Next(all_of([first, pending, Next(then)]))]))

    def _needs_no_step(self, job: Job) -> bool:
        """Whether it can be met with no change of state at that moment."""
        return job.visit or is_event(job.effect) or self._is_so_in_turn(job)


def _is_a_state(turn: Turn) -> bool:
    return not any(job.visit or is_event(job.done) for job in turn.jobs)


def _is_a_second_step(turn: Turn) -> bool:
    return is_event(turn.met) and not turn.is_gated and len(turn.before) > 1


def _is_putting(formula: Formula) -> bool:
    return isinstance(formula, Does) and formula.action == "put"


def _outline(formula: Formula) -> list[object]:
    return [(type(part), getattr(part, "predicate", None), getattr(part, "action", None)) for part in walk(formula)]
