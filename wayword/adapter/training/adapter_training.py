"""Training an adapter on a user's examples, or on pairs that are generated for their world."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import islice
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from wayword.adapter.adapter_file import save_adapter
from wayword.adapter.candidates import Example
from wayword.adapter.in_arenas import examples_in
from wayword.adapter.in_worlds import Laid
from wayword.adapter.reader import EditReader
from wayword.adapter.trained import Adapter
from wayword.adapter.training.control_fitting import train_control
from wayword.adapter.training.generating import generated_pairs
from wayword.adapter.training.judging import Report, judge, judge_pairs
from wayword.adapter.training.pairs import read_pairs
from wayword.adapter.training.reader_fitting import Settings, lessons, train_reader
from wayword.adapter.word_vectors import no_vectors, pretrained_vectors
from wayword.adapter.world_terms import WorldTerms
from wayword.arenas.arena import Arena
from wayword.arenas.random_tasks import arena_named
from wayword.arenas.triples import read_triples
from wayword.learning.saving import check_destination, checkpoint_file
from wayword.learning.training import Progress
from wayword.logic.errors import InputError
from wayword.worlds.world import World

Examples: TypeAlias = str | os.PathLike[str] | Iterable[Mapping[str, Any]]
Reporter: TypeAlias = Callable[[str, Progress], object]
Item = TypeVar("Item")
FEWEST_EXAMPLES, MOST_EXAMPLES, GENERATED = 20, 50_000, 3000
HELD_OUT, MOST_HELD_OUT = 0.1, 300
_USUAL = Settings()


def train_adapter(
    triples: Examples | None,
    world: str | World,
    *,
    size: tuple[int, int] | None = None,
    generated: int | None = None,
    vectors: str | None = None,
    out: str | os.PathLike[str] | None = None,
    epochs: int = _USUAL.epochs,
    demonstrated_steps: int = _USUAL.demonstrated_steps,
    seed: int = 0,
    progress: Reporter | None = None,
) -> tuple[Adapter, Report]:
    """`triples` is a JSON Lines file, or its objects. With `out`, the adapter is saved, and a stopped run resumes.

    `world` is an arena's name, or a loaded world. For the latter, `generated` pairs are added to those given; with
    none given, 3,000 are. `vectors` names a pretrained BERT-like model, or its folder, which helps with new wordings.
    """
    for name, value in ("epochs", epochs), ("demonstrated_steps", demonstrated_steps):
        if value < 1:
            raise InputError(f"{name} must be at least 1, not {value}")
    run = _Run(Settings(epochs, demonstrated_steps, seed=seed), vectors, None if out is None else Path(out), progress)
    if run.out:
        check_destination(run.out)
    if isinstance(world, World):
        if size:
            raise InputError("only an arena has a size to choose")
        generated = GENERATED * (triples is None) if generated is None else generated
        adapter, report = run.in_world(triples, world, generated)
    elif triples is None or generated:
        raise InputError("pairs are generated only for a house or a PDDL world: an arena needs triples of your own")
    else:  # The triples give the number of things.
        arena = arena_named(world)
        arena = replace(arena, width=size[0], height=size[1], movers=1) if size else arena
        adapter, report = run.in_arena(triples, arena)
    if run.out:
        save_adapter(adapter, run.out)
        for network in "reader", "control":
            checkpoint_file(run.out, network).unlink(missing_ok=True)
    return adapter, report


@dataclass(frozen=True)
class _Run:
    settings: Settings
    vectors: str | None
    out: Path | None
    progress: Reporter | None

    def in_arena(self, given: Examples, arena: Arena) -> tuple[Adapter, Report]:
        taught, held = self._dealt(list(dict.fromkeys(read_triples(given, arena))), "triples")
        reader, left_out = self._reader(examples_in(taught))
        adapter = Adapter(reader, taught[0].source.arena, train_control(taught, self.settings, *self._notes("control")))
        return adapter, Report(len(taught) - left_out, left_out, len(held), *judge(adapter, held))

    def in_world(self, given: Examples | None, world: World, generated: int) -> tuple[Adapter, Report]:
        """The report is on the user's own pairs, if there are any."""
        if not 0 <= generated <= MOST_EXAMPLES:
            raise InputError(f"from 0 to {MOST_EXAMPLES:,} pairs can be generated, not {generated}")
        terms = WorldTerms(world)
        own = None if given is None else self._dealt(read_pairs(given, world), "pairs")
        made = list(islice(generated_pairs(terms, self.settings.seed), generated))
        taught, held = (own[0] + made, own[1]) if own else self._dealt(made, "pairs")
        reader, left_out = self._reader(Laid(pair.source, pair.change, terms).example(pair.wanted) for pair in taught)
        shares = judge_pairs(reader, held, terms)
        return Adapter(reader), Report(len(taught) - left_out, left_out, len(held), *shares, "pairs")

    def _dealt(self, listed: Sequence[Item], what: str) -> tuple[list[Item], list[Item]]:
        """Those to train on, and those to hold out."""
        if not FEWEST_EXAMPLES <= len(listed) <= MOST_EXAMPLES:
            bound = f"at least {FEWEST_EXAMPLES}" if len(listed) < FEWEST_EXAMPLES else f"at most {MOST_EXAMPLES:,}"
            raise InputError(f"training needs {bound} different {what}, and there are {len(listed):,}")
        shuffled = list(listed)
        random.Random(self.settings.seed).shuffle(shuffled)
        held = min(round(HELD_OUT * len(listed)), MOST_HELD_OUT)
        return shuffled[held:], shuffled[:held]

    def _reader(self, examples: Iterable[Example]) -> tuple[EditReader, int]:
        table = pretrained_vectors(self.vectors) if self.vectors else no_vectors()
        taught, left_out = lessons(examples, self.settings.seed)
        return train_reader(taught, table, self.settings, *self._notes("reader")), left_out

    def _notes(self, network: str) -> tuple[Path | None, Callable[[Progress], object] | None]:
        """Where its checkpoint goes, and who is told of each epoch."""
        return self.out and checkpoint_file(self.out, network), self.progress and partial(self.progress, network)
