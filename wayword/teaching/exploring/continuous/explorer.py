"""Choose a goal, go there, explore until that stops paying, and choose again. The model is trained all along."""

from __future__ import annotations

import random
from collections.abc import Callable, Iterator
from typing import Any

import torch
from torch import Tensor

from wayword.teaching.exploring.continuous.goal_choice import Outlook
from wayword.teaching.exploring.continuous.knowledge import Knowledge
from wayword.teaching.exploring.continuous.policies import allowance, exploring, has_arrived, pursuing
from wayword.teaching.exploring.continuous.replay import Trainer
from wayword.teaching.spaces import Environment, action_list

PATIENCE = 16
_TRAIN_EVERY = 3  # steps of a pursuit
_UNDONE = 0.5  # the share of a step that may be left, for another to count as undoing it


class Explorer:
    """It adds to the model and the roadmap, and never reads a reward."""

    def __init__(
        self,
        env: Environment,
        read: Callable[[Any], Tensor],
        known: Knowledge,
        choose: Callable[[Outlook], list[int]],
        patience: int,
        chance: torch.Generator,
    ) -> None:
        self._env, self._read, self._actions = env, read, action_list(env.action_space)
        self._known, self._model, self._roadmap = known, known.model, known.roadmap
        self._trainer = Trainer(known.model, known.steps, chance)
        self._choose, self._patience, self._chance = choose, patience, random.Random(chance.initial_seed())
        self._state, self._landmark, self._steps_left = known.model.origin, 0, 0

    def explore(self, steps: int, episode_steps: int) -> None:
        while steps > 0:
            steps -= self._episode(min(steps, episode_steps))
        self._known.steps = self._trainer.steps.clone()

    def _episode(self, limit: int) -> int:
        """The number of steps taken."""
        self._state, self._steps_left = self._read(self._env.reset(seed=self._chance.getrandbits(31))[0]), limit
        self._landmark = self._roadmap.visit(self._state)
        for action in self._decisions():
            observation, _, ended, cut_off, _ = self._env.step(self._actions[action])
            self._note(action, self._read(observation))
            if ended:
                self._roadmap.final.add(self._landmark)
            if ended or cut_off or not self._steps_left:
                break
        return limit - self._steps_left

    def _note(self, action: int, following: Tensor) -> None:
        self._trainer.record(self._state, action, following)
        links, landmark = self._roadmap.links, self._roadmap.visit(following)
        if landmark != self._landmark:
            links.add_edge(self._landmark, landmark)
            if not links.has_edge(landmark, self._landmark) and self._can_be_undone(following):
                links.add_edge(landmark, self._landmark)
        self._state, self._landmark, self._steps_left = following, landmark, self._steps_left - 1

    def _can_be_undone(self, following: Tensor) -> bool:
        misses = (self._model.predict(following[None])[0][0] - self._state).norm(dim=1)
        return bool(misses.min() < _UNDONE * (following - self._state).norm())

    def _decisions(self) -> Iterator[int]:
        model, roadmap = self._model, self._roadmap
        while True:
            routes = roadmap.routes(self._landmark, self._steps_left // 2)
            open_routes = [route for goal, route in routes.items() if goal not in roadmap.final] or [[self._landmark]]
            route = self._choose(Outlook(model, roadmap, self._state, open_routes, self._chance))
            roadmap.visits[route[-1]] += 1  # so that a goal that cannot be reached does not stay on the frontier
            waypoints = roadmap.waypoints([route])
            for step in range(allowance(route)):
                if has_arrived(self._state[None], waypoints):
                    break
                yield int(pursuing(model, self._state[None], waypoints).action)
                if step % _TRAIN_EVERY == 0:
                    self._trainer.train()
            fruitless = 0
            while fruitless < self._patience:
                found = len(roadmap.visits)
                yield int(exploring(model, self._state[None]).action)
                self._trainer.train()
                fruitless = 0 if len(roadmap.visits) > found else fruitless + 1
