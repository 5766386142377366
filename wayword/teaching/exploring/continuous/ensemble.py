"""The learned model: small networks that predict the next state. Where they disagree, something is left to learn."""

from __future__ import annotations

import torch
from torch import Tensor, nn

MEMBERS, HIDDEN = 4, 48
TILINGS, TILE, TABLE, CODE = 4, 2.0, 1024, 8  # a tile is 2 cells wide; each tiling has a hashed table of codes
_CODE_SPREAD = 0.1
_PRIOR = 0.5  # the spread, in cells, of the members' predictions where there are no data
_EXTENT = 15  # cells: about half of a range


class Ensemble(nn.Module):
    """States are in cells. Each member reads the state, the action, and its codes of the tiles that hold the state.

    A code ends in an offset that is added to the prediction. Codes start at random, with a mean of 0 over the members,
    and change only where there are data. So the members come to agree just there.
    """

    origin: Tensor
    shifts: Tensor
    hashes: Tensor

    def __init__(self, origin: Tensor, actions: int, chance: torch.Generator) -> None:
        super().__init__()
        self.size, self.actions = len(origin), actions

        def drawn(*shape: int, spread: float) -> nn.Parameter:
            return nn.Parameter(torch.randn(shape, generator=chance) * spread)

        self.register_buffer("origin", origin.clone())
        self.register_buffer("shifts", torch.rand(TILINGS, self.size, generator=chance))
        self.register_buffer("hashes", torch.randint(2**20, (self.size,), generator=chance) * 2 + 1)
        codes = drawn(TILINGS * TABLE, MEMBERS, CODE + self.size, spread=TILINGS**0.5)
        spreads = torch.tensor([_CODE_SPREAD] * CODE + [_PRIOR] * self.size)
        self.codes = nn.Parameter(((codes - codes.mean(1, keepdim=True)) * spreads).flatten(1))
        self.by_action = drawn(MEMBERS, actions, HIDDEN, spread=0.5)
        self.first = drawn(MEMBERS, CODE + self.size, HIDDEN, spread=0.3)
        self.second = drawn(MEMBERS, HIDDEN, HIDDEN, spread=HIDDEN**-0.5)
        self.last = drawn(MEMBERS, HIDDEN, self.size, spread=0.01)

    def forward(self, states: Tensor, actions: Tensor) -> Tensor:
        """The next states, by member, state and action. `actions` has a row of them for each state."""
        tiles = (states[:, None] / TILE + self.shifts).floor().long()
        rows = (tiles * self.hashes).sum(-1) // 64 % TABLE + torch.arange(TILINGS) * TABLE
        codes = nn.functional.embedding(rows, self.codes, scale_grad_by_freq=True).mean(1)
        code, offset = torch.split(codes.view(len(states), MEMBERS, -1).transpose(0, 1), [CODE, self.size], -1)
        inputs = torch.cat([code, ((states - self.origin) / _EXTENT).expand(MEMBERS, -1, -1)], -1)
        hidden = ((inputs @ self.first)[:, :, None] + self.by_action[:, actions]).relu().flatten(1, 2)
        moves = ((hidden @ self.second).relu() @ self.last).view(MEMBERS, *actions.shape, -1)
        return moves + (states + offset)[:, :, None]

    @torch.no_grad()
    def predict(self, states: Tensor, actions: Tensor | None = None) -> tuple[Tensor, Tensor]:
        """The mean next state, and the disagreement on it, by state and action: for every action, unless given."""
        following = self(states, torch.arange(self.actions).expand(len(states), -1) if actions is None else actions)
        mean = following.mean(0)
        return mean, (following - mean).square().mean((0, 3))
