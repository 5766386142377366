"""Fine-tunes a parser on a user's examples, mixed with generated ones so that it keeps what it knew."""

from __future__ import annotations

import random
from collections.abc import Callable, Sequence
from pathlib import Path

import msgspec

from wayword.grounding.neural.onnx_model import SHIPPED
from wayword.grounding.neural.tokenizing import Pieces
from wayword.learning.parser import exporting
from wayword.learning.parser.corpus.generating import Generator
from wayword.learning.parser.examples import Example
from wayword.learning.parser.fitting import Batch, batched, loss
from wayword.learning.training import Checkpoint, Progress, Schedule, train

CHECKPOINT_NAME = "checkpoint.safetensors"
LEARNING_RATE = 2e-4
_LEAST_AN_EPOCH = 100  # few examples are repeated up to this many
_REHEARSED = 3  # generated examples for each of the user's
_TUNED_LAYERS = 3


def fine_tune(
    examples: Sequence[Example],
    source: Path,
    out: Path,
    *,
    epochs: int,
    seed: int,
    report: Callable[[Progress], object] | None = None,
) -> None:
    """From the model in one folder to a new one in another. A stopped run resumes from its last whole epoch."""
    network, details = exporting.load(source)
    for frozen in (network.pieces, network.positions, network.marks, network.norm, *network.layers[:-_TUNED_LAYERS]):
        frozen.requires_grad_(False)
    generator, pieces = Generator(details.vocabulary), Pieces(details.vocabulary)
    repeated = list(examples) * -(-_LEAST_AN_EPOCH // len(examples))

    def batches(chance: random.Random) -> list[Batch]:
        rehearsed = [generator.example(chance) for _ in range(_REHEARSED * len(repeated))]
        return batched(repeated + rehearsed, pieces, len(details.kinds), chance)

    if details.taught is not None or source == SHIPPED:
        taught = {word for example in examples for word in example.words}.union(details.taught or ())
        details = msgspec.structs.replace(details, taught=sorted(taught))
    checkpoint = Checkpoint(out / CHECKPOINT_NAME, f"{source} {examples}")
    schedule = Schedule(epochs, LEARNING_RATE, weight_decay=0, largest_gradient=5, seed=seed)
    exporting.save(train(lambda: network, batches, loss, schedule, checkpoint=checkpoint, report=report), details, out)
    checkpoint.path.unlink()
