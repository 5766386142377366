"""Following and giving route directions on SAIL: train on two maps, test on the third. See docs/routes.md."""

from __future__ import annotations

import argparse
import sys
import time
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, partial
from pathlib import Path as File
from statistics import mean, pstdev

import torch
from joblib import Parallel, cpu_count, delayed

from benchmarks.sail.corpus import MAPS, Directions, make_fold, read_corpus, sentences_of
from wayword.logic.errors import InputError
from wayword.routes.maps.route_map import Pose, RouteMap
from wayword.routes.model_fitting import Settings, train_baseline, train_follower
from wayword.routes.models.follower import Follower, sentence_parts
from wayword.routes.models.mapless import follow_by_sight
from wayword.routes.models.sequence import SequenceFollower
from wayword.routes.route_words import Pair, Text

BEAM = 8
Follow = Callable[[Text, RouteMap, Pose], Pose]  # it is given the text and the start, never the recorded path
Counts = dict[str, tuple[float, int]]  # a total, and the number of cases that it is over


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, default=3, help="how many times to run the three folds")
    parser.add_argument("--jobs", type=int, default=cpu_count(), help="how many folds to run at once")
    parser.add_argument("--development", action="store_true", help="score the held-out part of the training maps")


def run(data: File | None, quick: bool, seeds: int = 3, jobs: int = 1, development: bool = False) -> dict:
    if data is None:
        raise InputError("give --data DIR, the folder that holds sail/")
    folder = data / "sail" if (data / "sail").is_dir() else data
    started, seeds = time.monotonic(), 1 if quick else max(seeds, 1)
    runs = Parallel(n_jobs=max(jobs, 1), backend="multiprocessing")(
        delayed(run_fold)(folder, name, seed, quick, development) for seed in range(seeds) for name in MAPS
    )
    by_seed = [pooled(runs[seed * len(MAPS) : (seed + 1) * len(MAPS)]) for seed in range(seeds)]
    rows = {name: round(mean(figures[name] for figures in by_seed), 4) for name in by_seed[0]}
    return {
        "sentence": rows["whole_map/pragmatic/sentence"],
        "paragraph": rows["whole_map/pragmatic/paragraph"],
        "speaker_gain": round(rows["speaker/pragmatic/paragraph"] - rows["speaker/base/paragraph"], 4),
        **nested(rows),
        "spread_over_seeds": nested({name: round(pstdev(one[name] for one in by_seed), 4) for name in rows}),
        "by_map": {
            name: {unit: round(pooled(runs[number :: len(MAPS)])[f"whole_map/pragmatic/{unit}"], 4) for unit in UNITS}
            for number, name in enumerate(MAPS)
        },
        "cases": {unit: sum(one[f"speaker/human/{unit}"][1] for one in runs[: len(MAPS)]) for unit in UNITS},
        "judge": "a model: the action-sequence follower, which takes no part in rescoring",
        "split": "development" if development else "test",
        "seeds": seeds,
        "minutes": round((time.monotonic() - started) / 60, 1),
    }


UNITS: dict[str, Callable[[list[Directions]], list[Pair]]] = {
    "sentence": sentences_of,
    "paragraph": lambda part: [directions.paragraph for directions in part],
}


def run_fold(folder: File, test_map: str, seed: int, quick: bool, development: bool) -> Counts:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    fold = make_fold(read_corpus(folder), test_map, seed)
    settings = Settings(epochs=2, members=1, seed=seed) if quick else Settings(seed=seed)
    started = time.process_time()
    follower = train_follower(sentences_of(fold.training), sentences_of(fold.development), settings)
    baseline = train_baseline(sentences_of(fold.training), settings)
    counts: Counts = {
        "training_seconds_a_fold": (time.process_time() - started, 1),
        "listening_weight": (follower.listening_weight, 1),
    }
    cases = (fold.development if development else fold.test)[: 10 if quick else None]
    for name, follow in listeners(follower, baseline):
        for unit, pairs_of in UNITS.items():
            pairs = pairs_of(cases)
            counts[f"{name}/{unit}"] = followed(follow, pairs, [pair.sentences for pair in pairs])
    judge = cache(partial(baseline.follow, beam=BEAM))
    for name, unit, texts in speakers(follower, cases):
        counts[f"speaker/{name}/{unit}"] = followed(judge, UNITS[unit](cases), texts)
        words = sum(len(sentence) - 2 for text in texts for sentence in text)
        counts[f"speaker/{name}/words_a_{unit}"] = words, len(texts)
    print(f"map {test_map}, seed {seed}, {time.process_time() - started:.0f} s", file=sys.stderr)
    return counts


def listeners(follower: Follower, baseline: SequenceFollower) -> Iterator[tuple[str, Follow]]:
    yield "whole_map/baseline", cache(partial(baseline.follow, beam=BEAM))
    yield "sight_lines/baseline", cache(partial(baseline.follow, beam=1))
    for name, listener in {"potentials": replace(follower, listening_weight=0), "pragmatic": follower}.items():
        yield f"whole_map/{name}", cache(lambda *case, listener=listener: listener.routes(*case)[0].item.path.end)
        yield f"sight_lines/{name}", by_sight(listener)


def by_sight(follower: Follower) -> Follow:
    walk = cache(partial(follow_by_sight, follower))

    def follow(text: Text, route_map: RouteMap, pose: Pose) -> Pose:
        for sentence in text:
            pose = walk(sentence, route_map, pose).end
        return pose

    return follow


def speakers(follower: Follower, cases: list[Directions]) -> Iterator[tuple[str, str, list[Text]]]:
    """A paragraph is written from its path alone: the speaker is not told where the person's sentences ended."""
    for unit, pairs_of in UNITS.items():
        yield "human", unit, [pair.sentences for pair in pairs_of(cases)]
    for name, speaker in {"base": replace(follower, speaking_weight=0), "pragmatic": follower}.items():
        say = cache(speaker.sentence_for)
        yield name, "sentence", [(say(pair.map, pair.path, opening=pair.opening),) for pair in sentences_of(cases)]
        parts = [(pair.map, sentence_parts(pair.map, pair.path)) for pair in UNITS["paragraph"](cases)]
        yield (
            name,
            "paragraph",
            [tuple(say(on, path, opening=not n) for n, path in enumerate(paths)) for on, paths in parts],
        )


def followed(follow: Follow, pairs: list[Pair], texts: list[Text]) -> tuple[int, int]:
    ends = [follow(text, pair.map, pair.path.start) for pair, text in zip(pairs, texts, strict=True)]
    return sum(pair.path.ends_at(end) for pair, end in zip(pairs, ends, strict=True)), len(pairs)


def pooled(folds: list[Counts]) -> dict[str, float]:
    return {name: sum(fold[name][0] for fold in folds) / sum(fold[name][1] for fold in folds) for name in folds[0]}


def nested(rows: dict[str, float]) -> dict:
    tree: dict = {}
    for name, figure in rows.items():
        *branches, leaf = name.split("/")
        node = tree
        for branch in branches:
            node = node.setdefault(branch, {})
        node[leaf] = figure
    return tree
