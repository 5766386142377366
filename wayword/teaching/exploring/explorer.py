"""Choose a goal, go there, explore until that stops paying, and choose again."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator

from wayword.teaching.exploring.cells import cell_reader
from wayword.teaching.exploring.dynamics import Dynamics, Pursuit
from wayword.teaching.exploring.goal_choice import Outlook
from wayword.teaching.exploring.novelty import Promise
from wayword.teaching.spaces import Environment, action_list

PATIENCE = 4
EPISODE_STEPS = 200  # for an environment that states no limit
_NEXT_STEP = 0.2  # what a find is worth if it is one step further off


def episode_limit(env: Environment) -> int:
    return (env.spec and env.spec.max_episode_steps) or EPISODE_STEPS


class Explorer:
    """It adds to the model, and never reads a reward."""

    def __init__(
        self, env: Environment, model: Dynamics, choose: Callable[[Outlook], int], patience: int, seed: int
    ) -> None:
        self._env, self._model, self._choose, self._patience = env, model, choose, patience
        self._actions, self._read = action_list(env.action_space), cell_reader(env.observation_space, model.widths)
        self._promise, self._chance = Promise(model), random.Random(seed)
        self._state = self._steps_left = self._steps = 0
        self.found_at: list[int] = []

    def explore(self, steps: int, episode_steps: int) -> None:
        while steps > 0:
            steps -= self._episode(min(steps, episode_steps))

    def _episode(self, limit: int) -> int:
        """The number of steps taken."""
        model, self._steps_left = self._model, limit
        self._state = self._number(self._env.reset(seed=self._chance.getrandbits(31))[0])
        self._promise.meet(self._state)
        for action in self._decisions():
            observation, _, ended, cut_off, _ = self._env.step(self._actions[action])
            self._steps += 1
            following = self._number(observation)
            self._promise.learn(self._state, action, following)
            model.record(self._state, action, following)
            self._state, self._steps_left = following, self._steps_left - 1
            if ended:
                model.final.add(following)
            if ended or cut_off or not self._steps_left:
                break
        return limit - self._steps_left

    def _number(self, observation: object) -> int:
        if (cell := self._read(observation)) not in self._model.numbers:
            self.found_at.append(self._steps)
        return self._model.number(cell)

    def _decisions(self) -> Iterator[int]:
        model, promise, chance = self._model, self._promise, self._chance
        while True:
            goal = self._choose(Outlook(model, promise, self._state, self._steps_left, self._patience, chance))
            pursuit = Pursuit(model, [goal])
            planned = pursuit.way(self._state)
            for _ in range(round(2 * planned.steps) + 2 if planned else 0):  # after which it is given up
                if not (way := pursuit.way(self._state)):
                    break
                yield way.action
            fruitless = 0
            while fruitless < self._patience:
                found = len(model.cells)
                yield self._exploring_action()
                fruitless = 0 if len(model.cells) > found else fruitless + 1

    def _exploring_action(self) -> int:
        """One that may find something at once, or that leads to a state where another may."""
        worth = self._promise.chances(self._state)
        for following, (tries, action) in self._model.ahead[self._state].items():
            worth[action] += _NEXT_STEP * self._promise.best[following] / tries
        return self._chance.choices(range(len(worth)), [each**2 for each in worth])[0]
