"""Fine-tunes the learned parser on a user's sentences, each with its goal, a plan for it, or its plain English."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from wayword.demonstrations import demonstration
from wayword.grounding.goals.from_demonstration import inferred_goal
from wayword.grounding.goals.lowering import ground
from wayword.grounding.interpret import MAX_LEARNED_CHARACTERS, interpret, with_model
from wayword.grounding.neural.onnx_model import SHIPPED, load_model
from wayword.grounding.neural.readings import Frames
from wayword.grounding.neural.tokenizing import words_of
from wayword.grounding.outcomes import Grounded
from wayword.learning.parser.aligning import Meaning, aligned
from wayword.learning.parser.tuning import fine_tune
from wayword.learning.records import decoded, records
from wayword.learning.training import Progress
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.formulas import Formula, all_of, conjuncts, is_temporal
from wayword.planning import understand
from wayword.worlds.pddl.goal import read_goal
from wayword.worlds.world import World

EPOCHS = 6
FEWEST_PAIRS = 10
HELD_OUT, MOST_HELD_OUT = 0.2, 500


class _Record(msgspec.Struct):
    text: str
    goal: str | None = None
    plain: str | None = None
    plan: list[Any] | None = None


class _Pair(NamedTuple):
    place: str
    text: str
    meaning: Meaning


@dataclass(frozen=True, slots=True)
class Report:
    """Counts of pairs. Of those held out, some are read rightly, some wrongly, and the rest get no plan."""

    trained_on: int
    unaligned: tuple[str, ...]  # where the pairs are whose words could not be matched to their goals
    held_out: int
    right_before: int
    wrong_before: int
    right: int
    wrong: int

    def __str__(self) -> str:
        lines = [f"Trained on {self.trained_on} pairs."]
        if self.unaligned:
            lines.append(f"Left out {len(self.unaligned)} that fit no labelling, such as {self.unaligned[0]}.")
        before = f"before training, {self.right_before} and {self.wrong_before}"
        return "\n".join(
            [*lines, f"Of {self.held_out} held out, {self.right} are right and {self.wrong} wrong; {before}."]
        )


def train_parser(
    pairs: str | os.PathLike[str] | Iterable[Mapping[str, Any]],
    world: World,
    out: str | os.PathLike[str],
    *,
    epochs: int = EPOCHS,
    seed: int = 0,
    progress: Callable[[Progress], object] | None = None,
) -> Report:
    """`pairs` is a JSON Lines file, or its objects. From the world's parser, to one in the folder `out`."""
    if epochs < 1:
        raise InputError(f"epochs must be at least 1, not {epochs}")
    source, folder = Path(world.parser_source or SHIPPED), Path(out)
    if folder.resolve() == source.resolve():
        raise InputError(f"{folder}: this holds the model that training starts from; give another folder")
    training, held_out = _divided([_pair(place, given, world) for place, given in records(pairs)], seed)
    try:
        folder.mkdir(exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}") from error
    model = load_model(source)
    examples = {
        pair.place: aligned(Frames(words_of(pair.text), world, model), pair.meaning, world) for pair in training
    }
    usable = [example for example in examples.values() if example]
    if not usable:
        raise InputError("no pair's words could be matched to its goal: does the world's lexicon have their nouns?")
    before = _judged(held_out, world)
    fine_tune(usable, source, folder, epochs=epochs, seed=seed, report=progress)
    unaligned = tuple(place for place, example in examples.items() if not example)
    return Report(len(usable), unaligned, len(held_out), *before, *_judged(held_out, with_model(world, folder)))


def _pair(place: str, given: object, world: World) -> _Pair:
    try:
        record = decoded(given, _Record)
        if not 0 < len(record.text.strip()) <= MAX_LEARNED_CHARACTERS // 2:
            raise InputError(f"the text must have from 1 to {MAX_LEARNED_CHARACTERS // 2} characters")
        if (record.goal, record.plan, record.plain).count(None) != 2:
            raise InputError('give one of "goal", "plan" and "plain"')
        if record.plain is not None:
            goal = understand(record.plain, world)
        else:
            goal = _goal_of(record.plan or [], world) if record.goal is None else read_goal(record.goal, world)
    except InputError as error:
        raise InputError(f"{place}: {error}") from None
    return _Pair(place, record.text, Meaning(goal, world))


def _goal_of(plan: Sequence[Any], world: World) -> Formula:
    """A plan has to do its jobs in some order, which says nothing of whether one was asked for."""
    goal = inferred_goal(demonstration(plan, world), Deadline())
    ends = [part for part in conjuncts(goal) if not is_temporal(part)]
    return all_of(ends) if len(ends) > 1 else goal


def _divided(pairs: list[_Pair], seed: int) -> tuple[list[_Pair], list[_Pair]]:
    """Copies of a sentence stay together, so that the report is of new ones."""
    texts = sorted({pair.text for pair in pairs})
    if len(texts) < FEWEST_PAIRS:
        raise InputError(f"training needs at least {FEWEST_PAIRS} different sentences, and there are {len(texts)}")
    held = set(random.Random(seed).sample(texts, min(round(HELD_OUT * len(texts)), MOST_HELD_OUT)))
    return [pair for pair in pairs if pair.text not in held], [pair for pair in pairs if pair.text in held]


def _judged(pairs: list[_Pair], world: World) -> tuple[int, int]:
    """How many are read rightly, and how many wrongly."""
    verdicts = []
    for pair in pairs:
        found = interpret(pair.text, world, partial(ground, world=world))
        if found.decision == "act" and isinstance(found.reading.outcome, Grounded):
            verdicts.append(pair.meaning.is_same(found.reading.outcome.goal))
    return sum(verdicts), len(verdicts) - sum(verdicts)
