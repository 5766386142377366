"""Trains the route models from pairs of a text and a path, and saves and loads a follower."""

from __future__ import annotations

import os
import random
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path as File
from typing import TypeVar

import msgspec
import numpy as np
import torch
from torch import Tensor, nn

from wayword.grounding.pragmatics import Scored, Trial, tune_weight
from wayword.learning import saving
from wayword.learning.training import Checkpoint, Progress, Schedule, train
from wayword.logic.errors import InputError
from wayword.routes.maps.route_map import Path, RouteMap
from wayword.routes.maps.sights import Sights
from wayword.routes.models.follower import Follower, Listener
from wayword.routes.models.potentials import Potentials
from wayword.routes.models.route_lattice import Along, Lattice, unroll
from wayword.routes.models.route_speaker import Speaker
from wayword.routes.models.sequence import SequenceFollower
from wayword.routes.route_words import Pair, Phrase, Text, common_words, phrases_of

FORMAT = saving.Format("route follower", 1)
BATCH, LEAST_BATCHES = 32, 24  # few pairs are cut into smaller batches, so that an epoch still has steps enough
MOST_SCORES = 20_000_000  # in one batch: words times stretches
STRONG_DECAY = 0.3  # for the networks that pay no price for their claims, lest they learn a map by heart
UNRECORDED_TURN = 0.2  # with no end heading a last turn is unlikely: were it free, any word could learn to make one
Example = TypeVar("Example")
Report = Callable[[str, Progress], object]


@dataclass(frozen=True, slots=True)
class Settings:
    epochs: int = 16
    members: int = 3
    seed: int = 0


@dataclass(frozen=True, slots=True)
class _Details:
    words: list[str]
    marks: list[str]
    members: int
    listening_weight: float
    phrases: tuple[Phrase, ...] = ()  # older files have none


def train_follower(
    pairs: Sequence[Pair],
    tuning: Sequence[Pair],
    settings: Settings,
    *,
    checkpoints: File | None = None,
    report: Report | None = None,
) -> Follower:
    """`tuning` sets the speaker's share in listening. The checkpoints' names begin with `checkpoints`."""
    if all(pair.opening and len(pair.sentences) == 1 for pair in pairs):  # then a later sentence is read like a first
        pairs = [replace(pair, opening=number % 2 == 0) for number, pair in enumerate(pairs)]
    words, marks = common_words(pairs), _marks(pairs)
    maps = [(one.graph.nodes.data(), one.graph.edges.data()) for one in dict.fromkeys(pair.map for pair in pairs)]
    data = repr([settings, maps, [(pair.text, pair.path, pair.opening) for pair in pairs]])

    def fit(name: str, epochs: int, weight_decay: float) -> Callable[..., nn.Module]:
        checkpoint = Checkpoint(saving.checkpoint_file(checkpoints, name), data) if checkpoints else None
        schedule = Schedule(epochs, weight_decay=weight_decay, seed=settings.seed)
        return partial(train, schedule=schedule, checkpoint=checkpoint, report=report and partial(report, name))

    shown = [(pair.map, pair.sentences, lattice) for pair in pairs if (lattice := shown_lattice(pair))]
    if not shown:
        raise InputError("no pair can be learned from: each path has more turns and runs than its text has words")
    members = fit("potentials", settings.epochs, 0.05)(
        lambda: nn.ModuleList(Potentials(words, marks) for _ in range(settings.members)),
        partial(_batches, shown),
        _potentials_loss,
    )
    listener = Listener([member for member in members.children() if isinstance(member, Potentials)])
    told = [example for pair in pairs for example in _by_sentence(listener, pair)]
    speaker = fit("speaker", 2 * settings.epochs, STRONG_DECAY)(
        lambda: Speaker(words, marks, phrases_of(pairs, words)), partial(_batches, told), _likelihood_loss
    )
    assert isinstance(speaker, Speaker)
    follower = Follower(words, marks, listener, speaker)
    return replace(follower, listening_weight=tune_weight([_trial(follower, pair) for pair in tuning]))


def remove_checkpoints(stem: File) -> None:
    for network in "potentials", "speaker":
        saving.checkpoint_file(stem, network).unlink(missing_ok=True)


def train_baseline(pairs: Sequence[Pair], settings: Settings) -> SequenceFollower:
    """It cannot find sentences' shares of a path for itself: each pair is read as one sentence."""
    examples = [(pair.map, (sum(pair.sentences, ()),), pair.path) for pair in pairs]
    schedule = Schedule(settings.epochs * 3 // 2, weight_decay=STRONG_DECAY, seed=settings.seed)
    build = partial(SequenceFollower, common_words(pairs), _marks(pairs))
    return train(build, partial(_batches, examples), _likelihood_loss, schedule)


def shown_lattice(pair: Pair) -> Lattice | None:
    """The ways of walking the pair's path; None if its text has too few words for any."""
    lattice = unroll(pair.map, pair.path.start, Along(pair.path))
    reached = lattice.poses < 0
    reached[0] = True
    for _ in range(sum(map(len, pair.sentences))):
        reached[lattice.targets[reached[lattice.sources]]] = True
    if not (reached & lattice.final).any():
        return None
    if pair.path.end_heading is not None or len(pair.path.places) == 1:
        return lattice
    arrival = pair.map.number[pair.map.stretches_along(pair.path)[-1].target]
    return replace(lattice, final=lattice.final * np.where(lattice.poses == arrival, 1.0, UNRECORDED_TURN))


def save_follower(follower: Follower, path: str | os.PathLike[str]) -> None:
    members, phrases = len(follower.listener.members), tuple(follower.speaker.phrases)
    details = _Details(list(follower.words), list(follower.marks), members, follower.listening_weight, phrases)
    saving.save(File(path), FORMAT, follower.networks.state_dict(), msgspec.to_builtins(details))


def load_follower(path: str | os.PathLike[str]) -> Follower:
    with saving.opened(File(path), FORMAT) as (tensors, stated):
        details = msgspec.convert(stated, _Details)
        words, marks, weight = details.words, details.marks, details.listening_weight
        if not (0 < details.members <= len(tensors) and 0 <= weight <= 1):
            raise ValueError("a setting is out of range")
        if not all(0 <= number < len(words) for phrase in details.phrases for number in phrase):
            raise ValueError("a phrase has an unknown word")
        listener = Listener([Potentials(words, marks) for _ in range(details.members)])
        follower = Follower(words, marks, listener, Speaker(words, marks, details.phrases), weight)
        follower.networks.eval().load_state_dict(tensors)
    return follower


def _marks(pairs: Sequence[Pair]) -> list[str]:
    return sorted({mark for route_map in {pair.map for pair in pairs} for mark in Sights.of(route_map).marks})


def _batches(
    examples: Sequence[tuple[RouteMap, Text, Example]], chance: random.Random
) -> list[list[tuple[RouteMap, Text, Example]]]:
    """Each batch is of one map, and of texts of like length."""
    most = min(BATCH, max(len(examples) // LEAST_BATCHES, 1))
    batches: list[list[tuple[RouteMap, Text, Example]]] = []
    filling: dict[RouteMap, list[tuple[RouteMap, Text, Example]]] = {}
    for example in sorted(examples, key=lambda example: sum(map(len, example[1])) + 6 * chance.random()):
        route_map, text, _ = example
        held = len(filling.get(route_map, ()))
        if held in (0, most) or held * sum(map(len, text)) * len(route_map.stretches) > MOST_SCORES:
            filling[route_map] = []
            batches.append(filling[route_map])
        filling[route_map].append(example)
    chance.shuffle(batches)
    return batches


def _potentials_loss(members: Sequence[Potentials], batch: Sequence[tuple[RouteMap, Text, Lattice]]) -> Tensor:
    maps, texts, lattices = zip(*batch, strict=True)
    return torch.stack([member.loss(texts, maps[0], lattices) for member in members]).mean()


def _likelihood_loss(model: nn.Module, batch: Sequence[tuple[RouteMap, Text, Path]]) -> Tensor:
    maps, texts, paths = zip(*batch, strict=True)
    chances: Tensor = model([sentence for (sentence,) in texts], maps[0], paths)
    return -chances.mean()


def _by_sentence(listener: Listener, pair: Pair) -> Iterator[tuple[RouteMap, Text, Path]]:
    """The speaker learns single sentences, so a longer text's path is shared out as the potentials align it."""
    text = pair.sentences
    if len(text) == 1:
        yield pair.map, text, pair.path
        return
    for best in listener.routes(text, pair.map, pair.path.start, Along(pair.path))[:1]:
        for sentence, path in zip(text, best.item.sentence_paths(), strict=True):
            yield pair.map, (sentence,), path


def _trial(follower: Follower, pair: Pair) -> Trial:
    routes = follower.listener.routes(pair.sentences, pair.map, pair.path.start)
    merits = [Scored(float(pair.path.ends_at(one.item.path.end)), one.score) for one in routes]
    return Trial(merits, follower.explains(pair.map, [one.item for one in routes]))
