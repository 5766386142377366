"""The policy that follows a sketch, and the two baselines that ignore its structure."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal, TypeAlias

import msgspec
import torch
from torch import Tensor, nn

from wayword.learning import saving
from wayword.logic.errors import InputError, suggestion

Sketches: TypeAlias = Mapping[str, Sequence[str]]  # a task -> its symbols, in order
Sharing: TypeAlias = Literal["modular", "independent", "joint"]
_Size: TypeAlias = Annotated[int, msgspec.Meta(ge=1, le=10**9)]
FORMAT = saving.Format("sketch policy", 1)
WIDTH = 32  # hidden units of one sub-policy. The joint policy has as many as all of them together
SYMBOL_STEPS = 15  # actions after which a symbol is made to stop
_RELUCTANCE = 3.0  # to stop, before training


@dataclass(frozen=True, slots=True)
class Layout:
    sketches: dict[str, tuple[str, ...]]  # those trained on
    signature: str  # of the environment
    inputs: _Size
    actions: _Size
    sharing: Sharing = "modular"
    symbol_steps: _Size = SYMBOL_STEPS


@dataclass(frozen=True, slots=True)
class Program:
    """How a policy does one task: its networks in turn, each for at most `limit` actions and told the `context`."""

    networks: tuple[int, ...]
    limit: int
    context: tuple[float, ...] = ()


class SketchPolicy(nn.Module):
    """A network for each symbol (modular), for each task (independent), or one that reads the whole sketch (joint)."""

    def __init__(self, layout: Layout) -> None:
        super().__init__()
        self.layout = layout
        self.symbols = list(dict.fromkeys(symbol for sketch in layout.sketches.values() for symbol in sketch))
        self._longest = max(map(len, layout.sketches.values()))
        count, width, inputs = len(self.symbols), WIDTH, layout.inputs
        if layout.sharing == "independent":
            count = len(layout.sketches)
        elif layout.sharing == "joint":
            count, width, inputs = 1, WIDTH * count, inputs + count * (self._longest + 1)
        self.hidden = nn.Parameter(torch.randn(count, inputs + 1, width) / inputs**0.5)
        self.output = nn.Parameter(torch.zeros(count, width + inputs + 1, layout.actions + 1))

    @property
    def stop(self) -> int:
        """The action that hands over to the next symbol."""
        return self.layout.actions

    def program(self, task: str, sketch: Sequence[str]) -> Program:
        for symbol in sketch:
            if symbol not in self.symbols:
                known = suggestion(symbol, self.symbols) or f"; the symbols are: {', '.join(self.symbols)}"
                raise InputError(f"the symbol {symbol!r} was never learned{known}")
        numbers = tuple(map(self.symbols.index, sketch))
        whole_limit = self.layout.symbol_steps * len(sketch)
        if self.layout.sharing == "modular":
            return Program(numbers, self.layout.symbol_steps)
        if self.layout.sharing == "independent":
            if task not in self.layout.sketches:
                raise InputError(f"independent policies can only do the tasks that they were trained on, not {task!r}")
            return Program((list(self.layout.sketches).index(task),), whole_limit)
        symbols = range(len(self.symbols))
        placed = [numbers[place : place + 1] == (symbol,) for place in range(self._longest) for symbol in symbols]
        return Program((0,), whole_limit, tuple(map(float, [*map(numbers.count, symbols), *placed])))

    def forward(self, seen: Tensor, networks: Tensor, may_stop: Tensor) -> Tensor:
        """The log-probability of each action, and last of stopping."""
        order = networks.argsort()
        inputs = nn.functional.pad(seen[order], (0, 1), value=1.0)
        groups = torch.split(inputs, networks.bincount().tolist())
        scores = torch.cat([self._scores(number, rows) for number, rows in enumerate(groups) if len(rows)])
        bar = torch.where(may_stop, _RELUCTANCE, 1e4)[:, None]
        return (scores[order.argsort()] - nn.functional.pad(bar, (self.stop, 0))).log_softmax(1)

    def _scores(self, network: int, inputs: Tensor) -> Tensor:
        hidden = (inputs @ self.hidden[network]).relu()
        return torch.cat([hidden * (WIDTH / hidden.shape[1]) ** 0.5, inputs], 1) @ self.output[network]


def save_policy(path: Path, policy: SketchPolicy) -> None:
    saving.save(path, FORMAT, policy.state_dict(), msgspec.to_builtins(policy.layout))


def load_policy(path: Path) -> SketchPolicy:
    with saving.opened(path, FORMAT) as (tensors, details):
        with torch.device("meta"):  # sizes in a damaged header must not be allocated
            policy = SketchPolicy(msgspec.convert(details, Layout))
        policy.load_state_dict(tensors, assign=True)
    return policy.eval()
