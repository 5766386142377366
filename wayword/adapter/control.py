"""What is learned from demonstrations: the distance to a goal, a policy for any goal, and its adaptation."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor, nn

from wayword.arenas.arena import Arena, Goal, State
from wayword.arenas.grids import Organiser

WIDTH = 128


def relations(arena: Arena, states: Sequence[State], goals: Sequence[Goal]) -> Tensor:
    """Each state as seen from its goal, or all from one goal: offsets, both coarsely and close up."""
    points = np.array([state.points[: arena.movers] for state in states])
    places = np.array([goal[: arena.movers] for goal in goals])
    offsets, flags = [places - points], []
    if arena.has_hand:
        offsets.append(points - np.array([[state.hand] for state in states]))
        flags.append(np.array([[thing == state.held for thing in range(arena.movers)] for state in states]))
    if isinstance(arena, Organiser):  # Its actions name places, not directions.
        offsets.append(np.broadcast_to(places - arena.corner / 2, points.shape))
    vectors = np.concatenate(offsets, 1).astype(complex)
    parts, lengths = vectors.view(float), abs(vectors)
    wide, close = max(arena.width, arena.height) / 2, (arena.tolerance or 1) / 2
    directions = (vectors / np.maximum(lengths, close)).view(float)
    features = [parts / wide, abs(parts) / wide, np.tanh(parts / close), directions, lengths / wide]
    return torch.from_numpy(np.concatenate([*features, np.exp(-lengths / close), *flags], 1, dtype=np.float32))


class Control(nn.Module):
    """An action is the logits of the arena's actions, or a velocity."""

    def __init__(self, arena: Arena) -> None:
        super().__init__()
        nowhere = (0j,) * arena.movers
        features, actions = relations(arena, [State(nowhere)], [nowhere]).shape[1], arena.actions or 2
        self.discrete, self.usual_steps = bool(arena.actions), arena.horizon / 4
        self.distance = _network(features, 1)
        self.policy = _network(features, actions)
        self.adaptation = _network(2 * features + actions, actions)

    def steps_to_go(self, seen: Tensor) -> Tensor:
        steps: Tensor = self.distance(seen)[:, 0] * self.usual_steps
        return steps

    def adapted(self, from_source: Tensor, from_new: Tensor) -> Tensor:
        """What the policy would do for the source goal, changed to suit the goal that the words asked for."""
        action = self.policy(from_source).detach()
        action = action.softmax(-1) if self.discrete else action
        changed: Tensor = self.adaptation(torch.cat([action, from_source, from_new], -1))
        return changed


def _network(inputs: int, outputs: int) -> nn.Module:
    return nn.Sequential(
        nn.Linear(inputs, WIDTH), nn.ReLU(), nn.Linear(WIDTH, WIDTH), nn.ReLU(), nn.Linear(WIDTH, outputs)
    )
