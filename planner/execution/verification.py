"""An executor that probes the facts that it cannot see, and does again what turns out not to be done."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from itertools import product
from typing import Any

from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.facts import Facts
from wayword.logic.formulas import FALSE, Atom, Fact, Step, all_of, free_variables, walk
from wayword.logic.truth import Trace, ground
from wayword.planner.execution.checks import Check, Showing, steps_of
from wayword.planner.execution.executor import PATIENCE, Executor
from wayword.planner.execution.progress import OUTSIDE, Attempt, Done, Goal, Moment, Progress
from wayword.planner.outcomes import Impossible
from wayword.planner.simulation import world_after
from wayword.planner.temporal.progression import after, at_end
from wayword.worlds.house.model import Thing
from wayword.worlds.live.robot import Observation, Robot, Sight, outcome_of
from wayword.worlds.world import World

_ERRANDS = 3  # for one fact, to get to where it can be checked


@dataclass(frozen=True, slots=True)
class _Deed:
    """The step that is believed to have set a fact."""

    attempt: int
    moment: int
    failures: int  # of that step in a row, before this try


@dataclass(frozen=True, slots=True)
class _Probing:
    fact: Fact
    believed: bool
    steps: tuple[Step, ...]  # still to take
    showing: Showing


class VerifyingExecutor(Executor):
    """A fact is checked after a step that should change it, after a step on its things fails, and before the goal is
    called met on the strength of it. One that no step changes, and that `known` gives to nothing, may be true of all.
    """

    def __init__(self, robot: Robot, known: World | None, checks: Iterable[Check], **limits: Any) -> None:
        self._checks: dict[str, Check] = {}
        for check in checks:
            if self._checks.setdefault(check.fact.predicate, check) is not check:
                raise InputError(f"there are two checks of {check.fact.predicate!r}; give one")
        super().__init__(robot, known, **limits)
        self._doubted: dict[Fact, _Deed | None] = {}
        self._settled: set[Fact] = set()  # checked since they last changed
        self._probing: _Probing | None = None
        self._errands: Counter[Fact] = Counter()
        self._may_reconsider = True
        for name, check in self._checks.items():
            world = self._belief.world
            check.require_fit(world)
            if name in world.domain.static and not world.facts.of(name):
                members = (world.members(kind) for _, kind in world.domain.predicates[name])
                self._correct_start({(name, *args): True for args in product(*members)})

    @property
    def plan(self) -> tuple[Step, ...]:
        planned = super().plan
        return self._probing.steps if self._probing else planned

    def begin(self, goal: Goal, earlier: Progress | None = None) -> None:
        self._settled = {fact for fact in self._settled if fact[0] in self.start.domain.static}
        self._doubted = {}
        super().begin(goal, earlier)

    def retarget(self, goal: Goal) -> None:
        self._probing, self._may_reconsider = None, True
        self._errands.clear()
        super().retarget(goal)

    def step(self, *, look: bool = True) -> Attempt | None:
        if look and self.outcome is None:
            self.look()
        self._think()
        if self._probing:
            return self._probe(self._probing)
        moment, failures = len(self._moments), self._failures.copy()
        attempt = super().step(look=False)
        if attempt and attempt.worked:
            deed = _Deed(len(self.attempts) - 1, moment, failures[attempt.step])
            self._doubt({fact: deed for fact in self._moments[moment][1] if fact[0] in self._checks})
        elif attempt:
            suspects = [(name, *attempt.step.args[: len(check.fact.args)]) for name, check in self._checks.items()]
            self._doubt({fact: self._doubted.get(fact) for fact in suspects if self._is_fact(fact)})
        return attempt

    def _completed(self, seen: Observation, believed: World | None) -> Observation:
        """In a sight, a state that is not given is false. One that cannot be seen must stay as it was believed."""
        if not isinstance(seen, Sight) or believed is None:
            return seen

        def completed(name: str, thing: Thing) -> Thing:
            shown = [Atom(state, (name,)) for state, value in thing.states.items() if value]
            kept = [state for state in self._checks if (state, name) in believed.facts]
            states = {state: True for state in kept if not believed.clash([Atom(state, (name,)), *shown])}
            return replace(thing, states={**states, **thing.states}) if states else thing

        doors, things = ({n: completed(n, thing) for n, thing in part.items()} for part in (seen.doors, seen.things))
        return replace(seen, doors=doors, things=things)

    def _think(self) -> None:
        while self.outcome is None and not self._probing:
            if self._start_probing():
                continue
            super()._think()
            if isinstance(self.outcome, Done):
                self._make_sure()
            elif isinstance(self.outcome, Impossible):
                self._reconsider()
            else:
                return

    def _is_fact(self, fact: Fact) -> bool:
        world = self._belief.world
        kinds = [kind for _, kind in world.domain.predicates[fact[0]]]
        return len(kinds) == len(fact) - 1 and all(n in world.members(k) for n, k in zip(fact[1:], kinds, strict=True))

    def _doubt(self, facts: Mapping[Fact, _Deed | None]) -> None:
        self._doubted |= facts
        self._settled.difference_update(facts)

    def _start_probing(self) -> bool:
        world = self._belief.world
        for fact in self._doubted:
            check = self._checks[fact[0]]
            if (binding := check.binding(fact, world)) is not None:
                steps = tuple(steps_of(check.probe, binding))
                if all(self._is_allowed(steps, world.updated({fact: value})) for value in (True, False)):
                    self._carry_on(_Probing(fact, fact in world.facts, steps, Showing(binding, (world,))))
                    return True
        return False

    def _is_allowed(self, steps: Iterable[Step], world: World) -> bool:
        left = all_of([self.remaining, self._belief.limits])
        for step in steps:
            world = world_after(step, world) or world
            trace = Trace(world)
            trace.extend(step, {})
            left = after(left, trace, stepped=True)
        return left != FALSE

    def _probe(self, probing: _Probing) -> Attempt:
        step, start = probing.steps[0], self.start
        worked, _ = outcome_of(self._robot.act(step))
        changes = self._see(self._robot.observe())
        self.attempts.append(Attempt(step, worked, probes=probing.fact))
        if worked:
            self._record(Moment(step, changes), lenient=True)
        self._take_in({} if worked else changes, start)
        self._checked = False
        self._carry_on(
            replace(probing, steps=probing.steps[1:], showing=probing.showing.then(self._belief.world, worked))
        )
        return self.attempts[-1]

    def _carry_on(self, probing: _Probing) -> None:
        self._probing = probing if probing.steps else None
        if probing.steps:
            return
        fact, holds = probing.fact, self._checks[probing.fact[0]].says(probing.showing, probing.believed)
        deed = self._doubted.pop(fact)
        self._settled.add(fact)
        if holds == probing.believed:
            return
        if deed:
            self._retract(fact, deed)
        if not deed and not any(fact in changes for step, changes, _ in self._moments if step != OUTSIDE):
            self._correct_start({fact: holds})
        self._belief.see({fact: holds})
        self._moments.append(Moment(OUTSIDE, {fact: holds}))
        self._reread()

    def _retract(self, fact: Fact, deed: _Deed) -> None:
        """The history is told again without it, so that no job counts as done on its account."""
        step, changes, numbers = self._moments[deed.moment]
        rest = {other: value for other, value in changes.items() if other != fact}
        self._moments[deed.moment] = Moment(step if rest else OUTSIDE, rest, numbers)
        self.attempts[deed.attempt] = replace(self.attempts[deed.attempt], worked=bool(rest))
        self._failures[step] = deed.failures + 1
        if self._failures[step] >= PATIENCE:
            self._given_up[step] = self.attempts[deed.attempt]

    def _correct_start(self, changes: Mapping[Fact, bool]) -> None:
        """What was prepared for the world may rest on facts that no step changes, so none of it is kept."""
        self._belief.start = replace(self.start, facts=Facts(self.start.facts.changed(changes)), shared={})
        self._belief.see(changes)

    def _make_sure(self) -> None:
        """Goes on, if the goal rests on a fact that is unchecked and can be got at."""
        self.outcome, unchecked = None, self._relied_on()
        for fact in (fact for fact in unchecked if self._errands[fact] < _ERRANDS):
            self._doubted.setdefault(fact, None)
            if self._start_probing():
                return
            errand = self._errand(self._checks[fact[0]].staging(fact), Deadline(self._timeout))
            self._errands[fact] += 1
            if errand:
                self._plan, self._exploring = list(errand.actions), True
                return
        self.outcome = Done(tuple(unchecked))

    def _relied_on(self) -> list[Fact]:
        """Unchecked facts enough to meet the goal, even if all the others were otherwise than believed."""
        facts, atoms = self._belief.world.facts, [part for part in walk(self._aim.goal) if isinstance(part, Atom)]
        named = [ground(atom, {}) for atom in atoms if atom.predicate in self._checks and not free_variables(atom)]
        otherwise, needed = dict[Fact, bool](), []
        for fact in dict.fromkeys([*named, *(fact for name in self._checks for fact in facts.of(name))]):
            if fact in self._settled:
                continue
            if self._would_meet(flipped := {**otherwise, fact: fact not in facts}):
                otherwise = flipped
            else:
                needed.append(fact)
        return needed

    def _would_meet(self, throughout: Mapping[Fact, bool]) -> bool:
        trace = Trace(self.start.updated(throughout))
        left = after(self._aim.goal, trace, stepped=False, lenient=True)
        for step, changes, _ in self._moments:
            trace.extend(step, {**changes, **throughout})
            left = after(left, trace, stepped=step != OUTSIDE, lenient=True)
        return trace.holds(at_end(left))

    def _reconsider(self) -> None:
        """A check can err. Before it gives up, it once more takes for true what only a check has ruled out."""
        world = self._belief.world
        ruled_out = {f: True for f in sorted(self._settled) if f[0] in world.domain.static and f not in world.facts}
        if ruled_out and self._may_reconsider:
            self._may_reconsider, self.outcome = False, None
            self._settled.difference_update(ruled_out)
            self._correct_start(ruled_out)
            self._moments.append(Moment(OUTSIDE, ruled_out))
            self._reread()
