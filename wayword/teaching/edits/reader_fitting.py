"""Trains, saves and loads the reader. Tasks give no rule: any that explains a task's examples counts as right."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

import msgspec
import torch
from torch import Tensor

from wayword.learning import saving
from wayword.learning.training import Progress, Schedule, train
from wayword.teaching.edits.edit_rules import SHAPES, Pair, Rule, fitting
from wayword.teaching.edits.rule_reader import PAD, UNKNOWN, Batch, Network, RuleReader, Text, scanned
from wayword.teaching.edits.wording import invented

FORMAT = saving.Format("reader of word edits", 1)
SHIPPED = Path(__file__).with_name("reader.safetensors")
EPOCHS = 30
NETWORKS = 4
_BATCH = 32
_INVENTED = 500  # descriptions of our own in each epoch
_WORD_DROPOUT = 0.05
_SHAPE_NUMBERS = {shape: number for number, shape in enumerate(SHAPES)}


@dataclass(frozen=True, slots=True)
class Task:
    description: str
    examples: tuple[Pair, ...]


@dataclass(frozen=True, slots=True)
class _Lesson:
    text: Text
    answers: list[tuple[int, int, int]]  # a shape and two spans


def train_reader(
    tasks: Sequence[Task],
    *,
    seed: int = 0,
    epochs: int = EPOCHS,
    networks: int = NETWORKS,
    report: Callable[[Progress], object] | None = None,
) -> RuleReader:
    rules = [fitting(task.examples) for task in tasks]
    lessons = [
        lesson for task, own in zip(tasks, rules, strict=True) if (lesson := _lesson(task.description, own)).answers
    ]
    chance = random.Random(seed)
    counts = Counter(word for lesson in [*lessons, *_invented(chance)] for word in lesson.text.words)
    reader = RuleReader(sorted(word for word, count in counts.items() if count > 2), [])
    schedule = Schedule(epochs, learning_rate=0.012, weight_decay=0.1)
    build = partial(Network, len(reader.vocabulary) + UNKNOWN + 1)
    for _ in range(networks):
        own_schedule = replace(schedule, seed=chance.getrandbits(32))
        reader.networks.append(train(build, partial(_epoch, reader, lessons), _loss, own_schedule, report=report))
    for own in rules:
        for rule in own:
            reader.shape_counts[_SHAPE_NUMBERS[rule.shape]] += 1 / len(own)
    return reader.eval()


def save_reader(reader: RuleReader, path: Path) -> None:
    halved = {name: tensor.half() for name, tensor in reader.state_dict().items()}
    saving.save(path, FORMAT, halved, {"vocabulary": reader.vocabulary})


def load_reader(path: Path = SHIPPED) -> RuleReader:
    with saving.opened(path, FORMAT) as (tensors, details):
        vocabulary = msgspec.convert(details["vocabulary"], list[str])
        count = sum(name.endswith("embedding.weight") for name in tensors)
        reader = RuleReader(vocabulary, [Network(len(vocabulary) + UNKNOWN + 1) for _ in range(max(count, 1))])
        reader.load_state_dict(tensors)
    return reader.eval()


def _lesson(description: str, rules: Sequence[Rule]) -> _Lesson:
    """It has no answer if the description leaves out the letters of every rule."""
    text = scanned(description)
    answers = [
        (_SHAPE_NUMBERS[rule.shape], i, j)
        for rule in rules
        for i, sought in enumerate(text.spans)
        if sought.letters == rule.letters[0]
        for j, written in enumerate(text.spans)
        if written.letters == rule.letters[1] and (not i or sought.last < written.first or written.last < sought.first)
    ]
    return _Lesson(text, answers)


def _invented(chance: random.Random) -> list[_Lesson]:
    return [_lesson(text, [rule]) for text, rule in (invented(chance) for _ in range(_INVENTED))]


def _epoch(reader: RuleReader, lessons: Sequence[_Lesson], chance: random.Random) -> list[tuple[Batch, Tensor]]:
    """Texts of about one length go together, which spares padding."""
    mixed = sorted([*lessons, *_invented(chance)], key=lambda lesson: len(lesson.text.words) + chance.uniform(0, 8))
    batches = []
    for start in range(0, len(mixed), _BATCH):
        some = mixed[start : start + _BATCH]
        most = max(len(lesson.answers) for lesson in some)
        answers = torch.tensor([each.answers + [(-1, 0, 0)] * (most - len(each.answers)) for each in some])
        batches.append((reader.batch([lesson.text for lesson in some]), answers))
    chance.shuffle(batches)
    return batches


def _loss(network: Network, given: tuple[Batch, Tensor]) -> Tensor:
    batch, answers = given
    dropped = (torch.rand(batch.words.shape) < _WORD_DROPOUT) & (batch.words != PAD)
    shapes, pairs = network(replace(batch, words=batch.words.masked_fill(dropped, UNKNOWN)))
    shape, sought, written = answers.unbind(-1)
    rows = torch.arange(len(answers))[:, None]
    scores: Tensor = shapes[rows, shape] + pairs[rows, sought, written]
    return -scores.masked_fill(shape < 0, -torch.inf).logsumexp(-1).mean()
