"""The planner's potential in any environment whose observations can be told as a `World`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wayword.grounding.goals.limits.standing_rules import standing_rules
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import FALSE, Fact, Formula, Step, all_of
from wayword.logic.truth import Trace
from wayword.planner.outcomes import Solved
from wayword.planner.solve import solve
from wayword.planner.temporal.progression import after, at_end
from wayword.planning import DEFAULT_TIMEOUT, understand
from wayword.rewards.sentences import Sentence, as_subgoals, sentence_for
from wayword.worlds.world import World

_MOST_REMEMBERED = 20_000
_SOME_STEP = Step("")


class WorldPotential:
    """Minus the cost of the plan for what is left of the sentence. Each state is planned from once.

    `world_of(observation)` gives the state. `step_of(action)` is needed only if the sentence asks for an event, such
    as "wash it in the sink". Where no plan is left, the potential is twice the worst that has had one.
    """

    def __init__(
        self, world_of: Callable[[Any], World], sentence: Sentence = None, step_of: Callable[[Any], Step] | None = None
    ) -> None:
        self._world_of, self._sentence, self._step_of = world_of, sentence, step_of
        self._plans: dict[tuple[Formula, frozenset[Fact]], tuple[float, tuple[Step, ...]] | None] = {}
        self._worst, self._left = 1.0, all_of([])
        self._start: tuple[str, World] | None = None  # what `_goal` was read for

    @property
    def is_violated(self) -> bool:
        return self._left == FALSE

    @property
    def done(self) -> bool:
        return Trace(self._world).holds(at_end(self._left))

    @property
    def possible(self) -> bool:
        return self._plan() is not None

    def subgoals(self) -> list[str]:
        return as_subgoals(plan[1], self._world) if (plan := self._plan()) else []

    def reset(self, observation: Any) -> float:
        self._world = world = self._world_of(observation)
        self._facts = frozenset(world.facts)
        sentence = sentence_for(self._sentence, observation)
        if self._start != (sentence, world):
            goal = all_of([understand(sentence, world), *standing_rules(world).values()])
            self._start, self._goal = (sentence, world), after(goal, Trace(world), stepped=False)
        self._left = self._goal
        return self._potential()

    def step(self, action: Any, observation: Any) -> float:
        trace, self._world = Trace(self._world), self._world_of(observation)
        facts = frozenset(self._world.facts)
        step = self._step_of(action) if self._step_of else _SOME_STEP
        trace.extend(step, {fact: fact in facts for fact in facts ^ self._facts})
        self._facts, self._left = facts, after(self._left, trace, stepped=True)
        return self._potential()

    def _potential(self) -> float:
        if (plan := self._plan()) is None:
            return -2 * self._worst
        self._worst = max(self._worst, plan[0])
        return -plan[0]

    def _plan(self) -> tuple[float, tuple[Step, ...]] | None:
        """Its cost and its steps."""
        if (key := (self._left, self._facts)) not in self._plans:
            if len(self._plans) >= _MOST_REMEMBERED:
                self._plans.clear()
            outcome = solve(self._left, self._world, Deadline(DEFAULT_TIMEOUT))
            self._plans[key] = (outcome.cost, outcome.steps) if isinstance(outcome, Solved) else None
        return self._plans[key]
