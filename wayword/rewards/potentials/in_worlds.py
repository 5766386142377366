"""The planner's potential in any environment whose observations can be told as a `World`."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from wayword.grounding.goals.standing_rules import standing_rules
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import FALSE, Fact, Formula, Step, all_of
from wayword.logic.truth import Trace
from wayword.planner.outcomes import Solved
from wayword.planner.solve import solve
from wayword.planner.temporal.progression import after
from wayword.planning import DEFAULT_TIMEOUT, understand
from wayword.rewards.sentences import Sentence, sentence_for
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
        self._costs: dict[tuple[Formula, frozenset[Fact]], float | None] = {}
        self._worst, self._left = 1.0, all_of([])

    @property
    def is_violated(self) -> bool:
        return self._left == FALSE

    def reset(self, observation: Any) -> float:
        self._world = world = self._world_of(observation)
        self._facts = frozenset(world.facts)
        goal = all_of([understand(sentence_for(self._sentence, observation), world), *standing_rules(world).values()])
        self._left = after(goal, Trace(world), stepped=False)
        return self._potential()

    def step(self, action: Any, observation: Any) -> float:
        trace, self._world = Trace(self._world), self._world_of(observation)
        facts = frozenset(self._world.facts)
        step = self._step_of(action) if self._step_of else _SOME_STEP
        trace.extend(step, {fact: fact in facts for fact in facts ^ self._facts})
        self._facts, self._left = facts, after(self._left, trace, stepped=True)
        return self._potential()

    def _potential(self) -> float:
        if (key := (self._left, self._facts)) not in self._costs:
            if len(self._costs) >= _MOST_REMEMBERED:
                self._costs.clear()
            outcome = solve(self._left, self._world, Deadline(DEFAULT_TIMEOUT))
            self._costs[key] = outcome.cost if isinstance(outcome, Solved) else None
        if (cost := self._costs[key]) is None:
            return -2 * self._worst
        self._worst = max(self._worst, cost)
        return -cost
