"""Carrying a goal out with a robot that sees part of the world, and whose steps can fail."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import replace

from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.formulas import (
    FALSE,
    TRUE,
    Always,
    Atom,
    Does,
    Eventually,
    Fact,
    Formula,
    Next,
    Not,
    Step,
    all_of,
    conjuncts,
    is_temporal,
    named_objects,
    negate,
)
from wayword.logic.truth import Trace
from wayword.planner.execution.handovers import ban_on_stray_handover, is_handover
from wayword.planner.execution.progress import OUTSIDE, Aim, Attempt, Done, Goal, Moment, Progress, Stuck
from wayword.planner.outcomes import Impossible, Solved
from wayword.planner.replay import InvalidPlan, Replay, replay
from wayword.planner.solve import solve
from wayword.planner.temporal.progression import after, at_end, limits
from wayword.worlds.domain import GroundAction
from wayword.worlds.live.belief import differences, first_belief
from wayword.worlds.live.robot import Failure, Observation, Robot, outcome_of
from wayword.worlds.world import World

PATIENCE = 8  # failures in a row, after which a step is given up and a way round it is sought


class Executor:
    """Takes one step at a time. A plan is kept for as long as it still replays, so equal targets cause no dithering."""

    def __init__(self, robot: Robot, known: World | None = None, *, timeout: float = 30, max_steps: int = 2000) -> None:
        self._robot, self._timeout, self._max_steps = robot, timeout, max_steps
        self._belief = first_belief(known, self._completed(robot.observe(), known))
        self.attempts: list[Attempt] = []
        self.outcome: Done | Impossible | Stuck | None = Done()
        self.remaining: Formula = TRUE
        self._wishes: list[Formula] = []  # what remains of the aim's
        self._goal: Goal = self.remaining
        self._aim = Aim(self.remaining)
        self._history = Trace(self.start)
        self._moments: list[Moment] = []
        self._failures: Counter[Step] = Counter()
        self._given_up: dict[Step, Attempt] = {}
        self._plan: list[GroundAction] = []
        self._exploring = self._checked = False
        self.is_acting = False  # the robot is in mid-step, so another thread must leave the plan alone

    @property
    def world(self) -> World:
        """What is believed now, less the things that are lost."""
        return self._belief.without_lost()

    @property
    def start(self) -> World:
        """The world when the goal was begun, with what has been found since as it was first seen."""
        return self._belief.start

    @property
    def steps(self) -> tuple[Step, ...]:
        return tuple(attempt.step for attempt in self.attempts if attempt.worked)

    @property
    def surprises(self) -> dict[Fact, bool]:
        """The facts that turned out otherwise than was believed, and still are so."""
        found = {
            fact: value for step, changes, _ in self._moments if step == OUTSIDE for fact, value in changes.items()
        }
        return {fact: value for fact, value in found.items() if (fact in self._belief.world.facts) == value}

    @property
    def plan(self) -> tuple[Step, ...]:
        """The steps to come, as things stand. Raises OutOfTime."""
        self._think()
        return tuple(map(self._stage().domain.step, self._plan))

    @property
    def is_searching(self) -> bool:
        """Whether the plan is only to look somewhere."""
        return self._exploring and bool(self._plan)

    @property
    def has_unseen(self) -> bool:
        return bool(self._belief.leads(again=False))

    @property
    def progress(self) -> Progress:
        return Progress(self.start, self._moments, self.attempts)

    def foresee(self) -> World:
        """The world after the steps to come."""
        self._think()
        run = Replay(self._stage())
        with suppress(InvalidPlan):  # in mid-step, an update may have overtaken the plan
            for action in self._plan:
                run.take(action)
        return run.solved().world

    def begin(self, goal: Goal, earlier: Progress | None = None) -> None:
        """Start on a goal, from what is believed now, or go on with one that was set aside."""
        self._see(self._robot.observe())
        self._belief.restart()
        self.attempts, self._moments, self.outcome = [], [], Done()
        if earlier:
            self._belief.rewind(earlier.start)
            self.attempts, self._moments = list(earlier.attempts), list(earlier.moments)
        self.retarget(goal)

    def tell(self, news: Callable[[World], World]) -> None:
        """Take in a change that the robot has not seen for itself."""
        start = self.start
        self._take_in(self._belief.hear(news), start)
        self._checked = False

    def add_verb(self, definition: str) -> None:
        """The worlds believed in carry it, for whoever reads instructions against them."""
        belief, verbs = self._belief, (*self._belief.world.verbs, definition)
        belief.world, belief.start = replace(belief.world, verbs=verbs), replace(belief.start, verbs=verbs)

    def retarget(self, goal: Goal) -> None:
        """Change the goal. What has been done since `begin` counts towards it; its prohibitions bind from now on."""
        if self.outcome is not None and self.start is not self._belief.world:  # it was idle, or at other work
            then = self.start.updated(self.progress.trace().changes())
            self._moments.append(Moment(OUTSIDE, differences(then, self._belief.world), self._belief.numbers))
        self._goal, self.outcome, self._plan = goal, None, []
        self._failures.clear()
        self._given_up.clear()
        self._reread()

    def step(self, *, look: bool = True) -> Attempt | None:
        """Try the next step; None once there is an `outcome`. Raises OutOfTime, after which it may be called again."""
        if look and self.outcome is None:
            self.look()
        self._think()
        if self.outcome is not None:
            return None
        step, changes, numbers = self.next_moment()
        self.is_acting = True
        try:
            worked, failure = outcome_of(self._robot.act(step))
        finally:
            self.is_acting = False
        start, seen = self.start, self._robot.observe()
        if worked:
            self._belief.expect(changes, numbers)
        surprises = self._see(seen)
        if worked and changes and changes.keys() <= surprises.keys():  # it said that it worked, but nothing happened
            worked, surprises = False, {fact: value for fact, value in surprises.items() if fact not in changes}
        self.attempts.append(attempt := Attempt(step, worked, failure=failure))
        if worked:
            self._plan.pop(0)
            self._failures.pop(step, None)
            self._record(Moment(step, changes, numbers), lenient=False)
        self._take_in(surprises, start)
        if not worked:
            self._give_up_or_not(attempt, changes)
        return attempt

    def next_moment(self) -> Moment:
        """What the plan's first step should change."""
        run = Replay(before := self._stage())
        changes = {fact: value for fact, value in run.take(self._plan[0]).items() if (fact in before.facts) != value}
        return Moment(before.domain.step(self._plan[0]), changes, run.trace.readings.latest())

    def _stage(self) -> World:
        """The belief, with the actions that are there only for a goal that asks for them."""
        return self._belief.world.for_goal(all_of([self.remaining, self._aim.preferred]))

    def _give_up_or_not(self, attempt: Attempt, changes: Mapping[Fact, bool]) -> None:
        """A refusal or a failed handover is never worked round. Any other step that is given up may be."""
        step, failure = attempt.step, attempt.failure
        self._failures[step] += 1
        gone = self._belief.lose(step.args[0]) if failure == Failure.MISSING and step.args else {}
        self._take_in(gone, self.start)
        if (failure and not gone) or self._failures[step] >= PATIENCE:
            self._given_up[step], self._checked = attempt, False
            if failure in (Failure.REFUSED, Failure.TRY_LATER) or is_handover(changes, self._belief.world):
                self._plan, self.outcome = [], Stuck((attempt,))

    def look(self) -> None:
        """Take in what has changed since the last step."""
        start = self.start
        self._take_in(self._see(self._robot.observe()), start)

    def _see(self, seen: Observation) -> dict[Fact, bool]:
        return self._belief.see(self._completed(seen, self._belief.world))

    def _completed(self, seen: Observation, believed: World | None) -> Observation:
        """For an executor that knows of facts which the robot cannot sense."""
        return seen

    def _take_in(self, surprises: Mapping[Fact, bool], start: World) -> None:
        numbers = self._belief.numbers
        read = self._history.readings
        if surprises or any(read.at(len(self._moments), name) != value for name, value in numbers.items()):
            self._record(Moment(OUTSIDE, surprises, numbers), lenient=True)
            self._checked = False
        if self.start is not start:
            self._reread()

    def _record(self, moment: Moment, *, lenient: bool) -> None:
        if self.outcome is None:  # an idle robot keeps no history, which would grow without end
            self._moments.append(moment)
            self._read(moment, lenient=lenient)

    def _reread(self) -> None:
        """Read the whole history against the goal as it is now understood."""
        self._aim = self._goal(self.start) if callable(self._goal) else Aim(self._goal)
        start = self.start.for_goal(self._aim.goal)
        self._history, self._checked = Trace(start), False
        self.remaining = after(start.spelt_out(self._aim.goal), self._history, stepped=False)
        self._wishes = [after(wish, self._history, stepped=False) for wish in conjuncts(self._aim.preferred)]
        for moment in self._moments:
            self._read(moment, lenient=True)

    def _read(self, moment: Moment, *, lenient: bool) -> None:
        self._history.extend(*moment)
        stepped = moment.step != OUTSIDE
        self.remaining = after(self.remaining, self._history, stepped=stepped, lenient=lenient)
        self._wishes = [after(wish, self._history, stepped=stepped, lenient=True) for wish in self._wishes]

    def _think(self) -> None:
        """Leaves a plan or an outcome."""
        if self.outcome is not None or self.is_acting:
            return
        if not self._plan or not (self._checked or (not self._exploring and self._still_works())):
            try:
                found = self._decide(Deadline(self._timeout))
            except OutOfTime:
                if not self._given_up:
                    raise
                found = Stuck(self._failing())
            self._plan, self.outcome = (list(found.actions), None) if isinstance(found, Solved) else ([], found)
        self._checked = True
        if self._plan and len(self.attempts) >= self._max_steps:
            self._plan, self.outcome = [], Stuck(out_of_steps=True)

    def _still_works(self) -> bool:
        try:
            replay(self._plan, all_of([self.remaining, *self._bans()]), self._stage())
        except InvalidPlan:
            return False
        return self._aim.complete

    def _decide(self, deadline: Deadline) -> Solved | Done | Impossible | Stuck:
        aim, self._exploring = self._aim, True
        if (aim.survey or not aim.complete) and (search := self._search(deadline, again=not aim.complete)):
            return search
        if not aim.complete:
            return self._errand(TRUE, deadline) or Stuck(self._failing())
        found = self._solve(self.remaining, deadline)
        if isinstance(found, Solved) and not found.steps and not self._history.holds(at_end(self.remaining), {}):
            found = self._solve(self._one_more_step(), deadline)
        if isinstance(found, Solved):
            self._exploring = False
            return found if found.steps else Done()
        # With a step given up, the cause is known, and only a place never seen could offer another way.
        again = not self._given_up or bool(self._belief.lost)
        if self.remaining != FALSE and not self._is_barred(found) and (search := self._search(deadline, again=again)):
            return search
        return self._errand(TRUE, deadline) or self._cause(found, deadline)

    def _is_barred(self, found: Solved | Impossible) -> bool:
        """Whether the very thing that is wanted lies where the robot may not go or look. No search can change that."""
        if not isinstance(found, Impossible) or not found.chain or self._aim.any_will_do:
            return False
        wanted, barred = found.chain[0], found.chain[-1]
        if found.ending != "forbidden":
            return found.ending == "clash" and barred == negate(wanted)
        needed = (part for d in found.demands for part in conjuncts(d.body if isinstance(d, Eventually) else d))
        named = {name for part in needed if isinstance(part, Atom) for name in named_objects(part)}
        places = {place for name in named.intersection(named_objects(wanted)) for place in self._belief.places_of(name)}
        return not places.isdisjoint(named_objects(barred))

    def _one_more_step(self) -> Formula:
        """The planner reads the present state again, without its step, and so may think the goal met too soon."""
        return all_of([self.remaining, Next(TRUE)])

    def _search(self, deadline: Deadline, *, again: bool) -> Solved | None:
        """The way to the nearest place not yet seen that breaks no prohibition."""
        leads = self._belief.leads(again=again)
        return next(filter(None, (self._errand(lead, deadline) for lead in leads)), None)

    def _errand(self, goal: Formula, deadline: Deadline) -> Solved | None:
        """Steps towards something else than the goal, within its prohibitions. With TRUE, they only tidy up."""
        found = self._solve(all_of([goal, limits(self.remaining)]), deadline)
        return found if isinstance(found, Solved) and found.steps else None

    def _solve(self, goal: Formula, deadline: Deadline) -> Solved | Impossible:
        """What the robot has disturbed, it puts right too if it can."""
        world = self._belief.world
        touched = dict.fromkeys(name for step in self.steps for name in step.args if name in self.start.objects)
        goal = all_of([goal, *self._bans()])
        if isinstance(found := self._planned(goal, deadline), Impossible):
            return found
        wishes = self.start.tidiness(all_of([self._aim.goal, goal]), touched)
        untidy = [wish for wish in wishes if not is_temporal(wish) and not world.holds(wish)]
        untidy += [wish for wish in wishes if untidy and is_temporal(wish)]
        preferred = [wish for wish in self._wishes if wish != FALSE]
        for more in dict.fromkeys([all_of([*untidy, *preferred]), all_of(untidy)]):
            if more != TRUE and isinstance(better := self._planned(all_of([goal, more]), deadline), Solved):
                return better
        return found

    def _planned(self, goal: Formula, deadline: Deadline) -> Solved | Impossible:
        world, wanted = self._belief.world, all_of([self._aim.goal, self._aim.preferred])
        while isinstance(found := solve(goal, world, deadline), Solved):
            if not (ban := ban_on_stray_handover(found, wanted, world.for_goal(goal))):
                break
            goal = all_of([goal, ban])
        return found

    def _cause(self, proof: Impossible, deadline: Deadline) -> Impossible | Stuck:
        if failing := self._failing():
            unbanned = solve(all_of([self.remaining, self._belief.limits]), self._belief.world, deadline)
            if isinstance(unbanned, Solved):
                return Stuck(failing)
            proof = unbanned
        return Stuck(failing, tuple(sorted(self._belief.lost))) if self._belief.lost else proof

    def _failing(self) -> tuple[Attempt, ...]:
        return tuple(self._given_up.values())

    def _bans(self) -> list[Formula]:
        return [self._belief.limits, *(Always(Not(Does(step.action, step.args))) for step in self._given_up)]
