"""Following and giving route directions on SAIL: train on two maps, test on the third. See docs/research/routes.md."""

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

from benchmarks.sail.corpus import MAPS, Directions, Fold, make_fold, read_corpus, sentences_of
from benchmarks.sail.speakers import is_literally_right, speakers
from wayword.learning import saving
from wayword.logic.errors import InputError
from wayword.routes.maps.route_map import Pose, RouteMap
from wayword.routes.model_fitting import Settings, load_follower, save_follower, train_baseline, train_follower
from wayword.routes.models.follower import Follower, Listener
from wayword.routes.models.mapless import follow_by_sight
from wayword.routes.models.sequence import SequenceFollower
from wayword.routes.route_words import Pair, Text

BEAM = 8
BASELINE = saving.Format("baseline follower", 1)
Follow = Callable[[Text, RouteMap, Pose], Pose]  # it is given the text and the start, never the recorded path
Counts = dict[str, tuple[float, int]]  # a total, and the number of cases that it is over


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seeds", type=int, default=3, help="how many times to run the three folds")
    parser.add_argument("--first-seed", type=int, default=0, help="the others count on from it")
    parser.add_argument("--jobs", type=int, default=cpu_count(), help="how many folds to run at once")
    parser.add_argument("--development", action="store_true", help="score the held-out part of the training maps")
    parser.add_argument("--models", type=File, metavar="DIR", help="keep the models here, and reuse those found")
    parser.add_argument(
        "--brief", action="store_true", help="leave out sight lines, and the speaker's single sentences"
    )


def run(
    data: File | None,
    quick: bool,
    seeds: int = 3,
    jobs: int = 1,
    development: bool = False,
    models: File | None = None,
    brief: bool = False,
    first_seed: int = 0,
) -> dict:
    if data is None:
        raise InputError("give --data DIR, the folder that holds sail/")
    folder = data / "sail" if (data / "sail").is_dir() else data
    started, seeds = time.monotonic(), 1 if quick else max(seeds, 1)
    runs = Parallel(n_jobs=max(jobs, 1), backend="multiprocessing")(
        delayed(run_fold)(folder, name, seed, quick, development, models, brief)
        for seed in range(first_seed, first_seed + seeds)
        for name in MAPS
    )
    return summary(runs) | {
        "split": "development" if development else "test",
        "minutes": round((time.monotonic() - started) / 60, 1),
    }


def summary(runs: list[Counts]) -> dict:
    """`runs` has each seed's folds in turn."""
    by_seed = [pooled(runs[first : first + len(MAPS)]) for first in range(0, len(runs), len(MAPS))]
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
        "cases": {unit: sum(one[f"whole_map/baseline/{unit}"][1] for one in runs[: len(MAPS)]) for unit in UNITS},
        "judge": "the action-sequence follower, or for `literal` a reader by rules; neither helps to choose the words",
        "seeds": len(by_seed),
    }


UNITS: dict[str, Callable[[list[Directions]], list[Pair]]] = {
    "sentence": sentences_of,
    "paragraph": lambda part: [directions.paragraph for directions in part],
}


def run_fold(
    folder: File, test_map: str, seed: int, quick: bool, development: bool, models: File | None, brief: bool
) -> Counts:
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    fold = make_fold(read_corpus(folder), test_map, seed)
    settings = Settings(epochs=2, members=1, seed=seed) if quick else Settings(seed=seed)
    started = time.process_time()
    follower, baseline = trained(fold, settings, models and models / f"{test_map}-{seed}{'-quick' * quick}")
    counts: Counts = {
        "training_seconds_a_fold": (time.process_time() - started, 1),
        "listening_weight": (follower.listening_weight, 1),
    }
    cases = (fold.development if development else fold.test)[: 10 if quick else None]
    for name, follow in listeners(follower, baseline, brief):
        for unit, pairs_of in UNITS.items():
            pairs = pairs_of(cases)
            counts[f"{name}/{unit}"] = followed(follow, pairs, [pair.sentences for pair in pairs])
    judge = cache(partial(baseline.follow, beam=BEAM))
    for name, say in speakers(follower).items():
        for unit in ["paragraph"] if brief else UNITS:
            pairs = UNITS[unit](cases)
            texts = list(map(say, pairs))
            counts[f"speaker/{name}/{unit}"] = followed(judge, pairs, texts)
            counts[f"speaker/{name}/literal/{unit}"] = sum(map(is_literally_right, pairs, texts)), len(pairs)
            words = sum(len(sentence) - 2 for text in texts for sentence in text)
            counts[f"speaker/{name}/words_a_{unit}"] = words, len(texts)
    print(f"map {test_map}, seed {seed}, {time.process_time() - started:.0f} s", file=sys.stderr)
    return counts


def trained(fold: Fold, settings: Settings, stem: File | None) -> tuple[Follower, SequenceFollower]:
    pairs = sentences_of(fold.training)
    if stem and stem.with_suffix(".baseline").exists():
        follower = load_follower(stem.with_suffix(".follower"))
        baseline = SequenceFollower(follower.words, follower.marks).eval()
        baseline.load_state_dict(saving.load(stem.with_suffix(".baseline"), BASELINE)[0])
        return follower, baseline
    follower = train_follower(pairs, sentences_of(fold.development), settings)
    baseline = train_baseline(pairs, settings)
    if stem:
        stem.parent.mkdir(parents=True, exist_ok=True)
        save_follower(follower, stem.with_suffix(".follower"))
        saving.save(stem.with_suffix(".baseline"), BASELINE, baseline.state_dict(), {})
    return follower, baseline


def listeners(follower: Follower, baseline: SequenceFollower, brief: bool) -> Iterator[tuple[str, Follow]]:
    """The baseline is one network, so `single` is its match: the first set of potentials, with no speaker."""
    yield "whole_map/baseline", cache(partial(baseline.follow, beam=BEAM))
    if not brief:
        yield "sight_lines/baseline", cache(partial(baseline.follow, beam=1))
    potentials = replace(follower, listening_weight=0)
    single = replace(potentials, listener=Listener(follower.listener.members[:1]))
    for name, listener in {"single": single, "potentials": potentials, "pragmatic": follower}.items():
        yield f"whole_map/{name}", cache(lambda *case, listener=listener: listener.routes(*case)[0].item.path.end)
        if not brief:
            yield f"sight_lines/{name}", by_sight(listener)


def by_sight(follower: Follower) -> Follow:
    walk = cache(partial(follow_by_sight, follower))

    def follow(text: Text, route_map: RouteMap, pose: Pose) -> Pose:
        for sentence in text:
            pose = walk(sentence, route_map, pose).end
        return pose

    return follow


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
