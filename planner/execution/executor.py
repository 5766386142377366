"""Carrying a goal out with a robot that sees part of the world, and whose steps can fail."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import TypeAlias

from wayword.logic.deadline import Deadline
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
from wayword.planner.outcomes import Impossible, Solved
from wayword.planner.replay import InvalidPlan, Replay, replay
from wayword.planner.solve import solve
from wayword.planner.temporal.progression import after, at_end, limits
from wayword.worlds.domain import GroundAction
from wayword.worlds.live.belief import first_belief
from wayword.worlds.live.robot import Observation, Robot
from wayword.worlds.world import World

PATIENCE = 8  # failures in a row, after which a step is given up and a way round it is sought
OUTSIDE = Step("")  # stands in the history for a change that was not the robot's doing


@dataclass(frozen=True, slots=True)
class Aim:
    """A goal, as far as it can be told from what has been seen."""

    goal: Formula
    complete: bool = True  # if not, the goal lacks something yet to be found, and only its prohibitions count
    survey: bool = False  # it speaks of all things of a kind, so every place must be seen first
    preferred: Formula = TRUE  # to be met as well, if it can be
    any_will_do: bool = False  # it asks for "a" thing, so one not yet seen might serve


Goal: TypeAlias = Formula | Callable[[World], Aim]  # the function is asked again whenever new things are seen


@dataclass(frozen=True, slots=True)
class Attempt:
    step: Step
    worked: bool
    probes: Fact | None = None  # the fact that the step was taken to check


@dataclass(frozen=True, slots=True)
class Done:
    """The goal is met, as far as the robot has seen."""

    unchecked: tuple[Fact, ...] = ()  # facts that it rests on, which cannot be seen and could not be probed


@dataclass(frozen=True, slots=True)
class Stuck:
    """No proof that the goal is impossible, but nothing is left to try. With no cause, the aim is incomplete."""

    failing: tuple[Step, ...] = ()  # the steps that were given up
    lost: tuple[str, ...] = ()  # the things that have gone, and are in no place that could be searched
    out_of_steps: bool = False


class Executor:
    """Takes one step at a time. A plan is kept for as long as it still replays, so equal targets cause no dithering."""

    def __init__(self, robot: Robot, known: World | None = None, *, timeout: float = 30, max_steps: int = 2000) -> None:
        self._robot, self._timeout, self._max_steps = robot, timeout, max_steps
        self._belief = first_belief(known, self._completed(robot.observe(), known))
        self.attempts: list[Attempt] = []
        self.outcome: Done | Impossible | Stuck | None = Done()
        self.remaining: Formula = TRUE
        self._goal: Goal = self.remaining
        self._aim = Aim(self.remaining)
        self._history = Trace(self.start)
        self._moments: list[tuple[Step, Mapping[Fact, bool]]] = []
        self._failures: Counter[Step] = Counter()
        self._plan: list[GroundAction] = []
        self._exploring = self._checked = False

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
        found = {fact: value for step, changes in self._moments if step == OUTSIDE for fact, value in changes.items()}
        return {fact: value for fact, value in found.items() if (fact in self._belief.world.facts) == value}

    @property
    def plan(self) -> tuple[Step, ...]:
        """The steps to come, as things stand. Raises OutOfTime."""
        self._think()
        return tuple(map(self.start.domain.step, self._plan))

    def begin(self, goal: Goal) -> None:
        """Start on a new goal, from what is believed now."""
        self._see(self._robot.observe())
        self._belief.restart()
        self.attempts, self._moments, self._plan = [], [], []
        self.retarget(goal)

    def add_verb(self, definition: str) -> None:
        """The worlds believed in carry it, for whoever reads instructions against them."""
        belief, verbs = self._belief, (*self._belief.world.verbs, definition)
        belief.world, belief.start = replace(belief.world, verbs=verbs), replace(belief.start, verbs=verbs)

    def retarget(self, goal: Goal) -> None:
        """Change the goal. What has been done since `begin` counts towards it; its prohibitions bind from now on."""
        self._goal, self.outcome, self._plan = goal, None, []
        self._failures.clear()
        self._reread()

    def step(self, *, look: bool = True) -> Attempt | None:
        """Try the next step; None once there is an `outcome`. Raises OutOfTime, after which it may be called again."""
        if look and self.outcome is None:
            self.look()
        self._think()
        if self.outcome is not None:
            return None
        action, before = self._plan[0], self._belief.world
        step = before.domain.step(action)
        changes = {
            fact: value for fact, value in Replay(before).take(action).items() if (fact in before.facts) != value
        }
        worked = self._robot.act(step)
        start, seen = self.start, self._robot.observe()
        if worked:
            self._belief.expect(changes)
        surprises = self._see(seen)
        if worked and changes and changes.keys() <= surprises.keys():  # it said that it worked, but nothing happened
            worked, surprises = False, {fact: value for fact, value in surprises.items() if fact not in changes}
        if worked:
            self._plan.pop(0)
            self._failures.pop(step, None)
            self._moments.append((step, changes))
            self._read(step, changes, lenient=False)
        else:
            self._failures[step] += 1
            self._checked = self._failures[step] < PATIENCE
        self.attempts.append(Attempt(step, worked))
        self._take_in(surprises, start)
        return self.attempts[-1]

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
        if surprises:
            self._moments.append((OUTSIDE, surprises))
            self._read(OUTSIDE, surprises, lenient=True)
            self._checked = False
        if self.start is not start:
            self._reread()

    def _reread(self) -> None:
        """Read the whole history against the goal as it is now understood."""
        self._aim = self._goal(self.start) if callable(self._goal) else Aim(self._goal)
        self._history, self._checked = Trace(self.start), False
        self.remaining = after(self._aim.goal, self._history, stepped=False)
        for step, changes in self._moments:
            self._read(step, changes, lenient=True)

    def _read(self, step: Step, changes: Mapping[Fact, bool], *, lenient: bool) -> None:
        self._history.extend(step, changes)
        self.remaining = after(self.remaining, self._history, stepped=step != OUTSIDE, lenient=lenient)

    def _think(self) -> None:
        """Leaves a plan or an outcome."""
        if self.outcome is not None:
            return
        if not self._plan or not (self._checked or (not self._exploring and self._still_works())):
            found = self._decide(Deadline(self._timeout))
            self._plan, self.outcome = (list(found.actions), None) if isinstance(found, Solved) else ([], found)
        self._checked = True
        if self._plan and len(self.attempts) >= self._max_steps:
            self._plan, self.outcome = [], Stuck(out_of_steps=True)

    def _still_works(self) -> bool:
        try:
            replay(self._plan, all_of([self.remaining, *self._bans()]), self._belief.world)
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
        if self.remaining != FALSE and not self._is_barred(found) and (search := self._search(deadline, again=True)):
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
        world, touched = self._belief.world, dict.fromkeys(name for step in self.steps for name in step.args)
        goal = all_of([goal, *self._bans()])
        if isinstance(found := solve(goal, world, deadline), Impossible):
            return found
        wishes = self.start.tidiness(all_of([self._aim.goal, goal]), touched)
        untidy = [wish for wish in wishes if not is_temporal(wish) and not world.holds(wish)]
        untidy += [wish for wish in wishes if untidy and is_temporal(wish)]
        for more in dict.fromkeys([all_of([*untidy, self._aim.preferred]), all_of(untidy)]):
            if more != TRUE and isinstance(better := solve(all_of([goal, more]), world, deadline), Solved):
                return better
        return found

    def _cause(self, proof: Impossible, deadline: Deadline) -> Impossible | Stuck:
        if failing := self._failing():
            unbanned = solve(all_of([self.remaining, self._belief.limits]), self._belief.world, deadline)
            if isinstance(unbanned, Solved):
                return Stuck(failing)
            proof = unbanned
        return Stuck(failing, tuple(sorted(self._belief.lost))) if self._belief.lost else proof

    def _failing(self) -> tuple[Step, ...]:
        return tuple(step for step, count in self._failures.items() if count >= PATIENCE)

    def _bans(self) -> list[Formula]:
        return [self._belief.limits, *(Always(Not(Does(step.action, step.args))) for step in self._failing())]
