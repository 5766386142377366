"""The seeded training loop. A run that resumes from its checkpoint ends with the same weights as an unbroken one."""

from __future__ import annotations

import hashlib
import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TypeVar

import torch
from torch import Tensor, nn

from wayword.learning import saving
from wayword.logic.errors import InputError

Model = TypeVar("Model", bound=nn.Module)
Batch = TypeVar("Batch")
CHECKPOINT = saving.Format("training checkpoint", 1)
WARM_UP = 0.15  # the share of the run in which the learning rate rises; it then falls to nothing


@dataclass(frozen=True, slots=True)
class Schedule:
    epochs: int
    learning_rate: float = 0.01
    weight_decay: float = 0.05
    largest_gradient: float = 2.0
    seed: int = 0


@dataclass(frozen=True, slots=True)
class Checkpoint:
    """Where to save after each epoch. `data` is any text that changes whenever the examples or the model do."""

    path: Path
    data: str


@dataclass(frozen=True, slots=True)
class Progress:
    epoch: int
    epochs: int
    loss: float


@contextmanager
def one_thread() -> Iterator[None]:
    """These models are small: more threads gain little, and on a busy machine they spin and cost tenfold."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        yield
    finally:
        torch.set_num_threads(threads)


def train(
    build: Callable[[], Model],
    batches: Callable[[random.Random], Sequence[Batch]],
    loss: Callable[[Model, Batch], Tensor],
    schedule: Schedule,
    *,
    checkpoint: Checkpoint | None = None,
    report: Callable[[Progress], object] | None = None,
) -> Model:
    """The trained model, in evaluation mode. `batches` gives one epoch; the caller's random state is left alone."""
    with torch.random.fork_rng(devices=[]), one_thread():
        torch.manual_seed(random.Random(schedule.seed).getrandbits(63))
        model = build().train()
        optimiser = torch.optim.AdamW(model.parameters(), weight_decay=schedule.weight_decay, fused=True)
        run = hashlib.sha256(f"{schedule} {checkpoint and checkpoint.data}".encode(errors="replace")).hexdigest()
        done = _resume(checkpoint.path, run, model, optimiser) if checkpoint else 0
        for epoch in range(done, schedule.epochs):
            chance = random.Random(f"{schedule.seed} {epoch}")
            torch.manual_seed(chance.getrandbits(63))
            listed, total = batches(chance), 0.0
            for number, batch in enumerate(listed):
                share = (epoch + (number + 0.5) / len(listed)) / schedule.epochs
                rate = schedule.learning_rate * min(share / WARM_UP, (1 - share) / (1 - WARM_UP))
                total += _descend(loss(model, batch), optimiser, rate, schedule.largest_gradient)
            if checkpoint:
                saving.save(checkpoint.path, CHECKPOINT, _state(model, optimiser), {"run": run, "epochs": epoch + 1})
            if report:
                report(Progress(epoch + 1, schedule.epochs, total / max(len(listed), 1)))
    return model.eval()


def _descend(loss: Tensor, optimiser: torch.optim.Optimizer, rate: float, largest_gradient: float) -> float:
    (group,) = optimiser.param_groups
    group["lr"] = rate
    optimiser.zero_grad()
    torch.autograd.backward(loss)
    nn.utils.clip_grad_norm_(group["params"], largest_gradient, error_if_nonfinite=True, foreach=True)
    optimiser.step()
    return loss.item()


def _state(model: nn.Module, optimiser: torch.optim.Optimizer) -> dict[str, Tensor]:
    tensors = {f"model/{name}": tensor for name, tensor in model.state_dict().items()}
    for number, moments in optimiser.state_dict()["state"].items():
        tensors |= {f"{number}/{name}": tensor for name, tensor in moments.items()}
    return tensors


def _resume(path: Path, run: str, model: nn.Module, optimiser: torch.optim.Optimizer) -> int:
    """The number of epochs already done. Another run's checkpoint counts for nothing."""
    if not path.exists():
        return 0
    try:
        tensors, details = saving.load(path, CHECKPOINT)
    except InputError as error:
        raise InputError(f"{error}; remove it to train from the start") from error
    if details.get("run") != run:
        return 0
    parts: dict[str, dict[str, Tensor]] = {}
    for key, tensor in tensors.items():
        part, _, name = key.partition("/")
        parts.setdefault(part, {})[name] = tensor
    model.load_state_dict(parts.pop("model"))
    optimiser.load_state_dict(optimiser.state_dict() | {"state": {int(part): held for part, held in parts.items()}})
    return int(details["epochs"])
