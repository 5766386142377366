"""Placement from free text on the blocks of Bisk, Yuret and Marcu (2016). See docs/research/placement.md."""

from __future__ import annotations

import argparse
import gzip
import json
import math
import sys
import time
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import asdict
from pathlib import Path
from statistics import mean

import numpy as np
import torch

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.decide import SURE, WORTH_CONFIRMING
from wayword.learning.training import Progress
from wayword.logic.errors import InputError
from wayword.placement.fitting import Lessons
from wayword.placement.judging import judge
from wayword.placement.mentions import THING, Names, Sentence
from wayword.placement.placer import Placement, Placer
from wayword.placement.requests import without_courtesy
from wayword.placement.symmetry import DIRECTION_WORDS
from wayword.placement.tabletop import Move, Tabletop
from wayword.placement.training import EPOCHS, MEMBERS, fit_placer, score

LOGOS = (
    "adidas", "bmw", "burger king", "coca cola", "esso", "heineken", "hp", "mcdonalds", "mercedes benz", "nvidia",
    "pepsi", "shell", "sri", "starbucks", "stella artois", "target", "texaco", "toyota", "twitter", "ups",
)  # fmt: skip
AKA = {"coca cola": ["coke"], "mcdonalds": ["mcdonald"], "starbucks": ["starbuck"], "sri": ["sri international"]}
BLOCKS = {"logo": LOGOS, "digit": tuple(str(number) for number in range(1, 21))}


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", default="dev", metavar="NAME", help="scores NAMEset.json.gz; default: dev")
    parser.add_argument("--seeds", type=int, default=1, help="how many times to train, on the training split alone")


def run(data: Path | None, quick: bool, split: str = "dev", seeds: int = 1) -> dict:
    if data is None:
        raise InputError("give --data DIR, the folder that holds blocks/")
    torch.set_num_threads(1)
    torch.set_flush_denormal(True)
    folder = data / "blocks" if (data / "blocks").is_dir() else data
    cases, training = read_split(folder, split), read_split(folder, "train")
    if quick:
        cases, training = cases[::9], training[::9]
    started, lessons, by_seed = time.process_time(), Lessons(training), []
    for seed in range(max(seeds, 1)):
        placer = fit_placer(lessons, 3 if quick else EPOCHS, 1 if quick else MEMBERS, seed, progress=show_progress)
        by_seed.append(figures(cases, [placer.place(case.text, case.table) for case in cases]) | acted(placer, cases))
        print(f"seed {seed}: {by_seed[-1]}", file=sys.stderr)
    baseline = OffsetTable(training)
    return {
        **{name: round(mean(one[name] for one in by_seed), 4) for name in by_seed[0]},
        "by_seed": [one["mean_distance"] for one in by_seed],
        "baseline": figures(cases, [baseline.place(case.text, case.table) for case in cases]),
        "sentences": len(cases),
        "split": split,
        "cpu_minutes": round((time.process_time() - started) / 60, 1),
    }


def show_progress(network: str, progress: Progress) -> None:
    print(f"{network}: epoch {progress.epoch} of {progress.epochs}", file=sys.stderr)


def figures(cases: Sequence[Move], found: Sequence[Placement | None]) -> dict[str, float]:
    scored = asdict(score(cases, found))
    scored["source_accuracy"] = scored["right_thing"]
    return {name: round(scored[name], 4) for name in ("mean_distance", "median_distance", "source_accuracy")}


def acted(placer: Placer, cases: Sequence[Move]) -> dict[str, float]:
    """The shares that its reader is sure of and would confirm, and of the first, those right to half a block."""
    sure, offered = [], 0
    for case in cases:
        with suppress(NotUnderstood):
            found, doubts = judge(placer, without_courtesy(case.text), case.table)
            if found.belief >= SURE and not doubts:
                sure.append(found.thing == case.thing and math.dist(found.to, case.to) <= 0.5)
            else:
                offered += found.belief >= WORTH_CONFIRMING
    right = sum(sure) / max(len(sure), 1)
    return {"sure": len(sure) / len(cases), "right_when_sure": right, "to_confirm": offered / len(cases)}


class OffsetTable:
    """The baseline. The first block named moves, to the last one named plus the median offset of the training
    sentences with the same direction words; failing that, with the same last two of them, or one, or any."""

    def __init__(self, moves: Sequence[Move]) -> None:
        offsets = defaultdict(list)
        for move in moves:
            if (sentence := move.table.names.link(move.text)).named:
                for key in self._keys(sentence):
                    offsets[key].append(np.subtract(move.to, move.table.positions[sentence.named[-1]]))
        self._offsets = {key: np.median(seen, 0) for key, seen in offsets.items() if len(seen) > 2 or not key}

    def place(self, text: str, table: Tabletop) -> Placement | None:
        sentence = table.names.link(text)
        if not sentence.named:
            return None
        offset = next(self._offsets[key] for key in self._keys(sentence) if key in self._offsets)
        x, y = offset + table.positions[sentence.named[-1]]
        return Placement(sentence.named[0], (x, y), 1.0, 0.0)

    @staticmethod
    def _keys(sentence: Sentence) -> list[tuple[str, ...]]:
        telling = tuple(word for word in sentence.words if word in DIRECTION_WORDS or word.isdigit() or word == THING)
        directions = tuple(word for word in telling if word != THING)
        return list(dict.fromkeys([telling, directions, directions[-2:], directions[-1:], ()]))


def read_split(folder: Path, split: str) -> list[Move]:
    """One move for each sentence of type A0, in block lengths. The data's y is height, and its z is our y."""
    name = split.removesuffix(".json.gz").removesuffix("set")
    path = folder / f"{name}set.json.gz"
    if not path.is_file():
        raise InputError(f"{path}: there is no such file")
    moves = []
    with gzip.open(path, "rt", encoding="utf-8") as lines:
        for game in map(json.loads, filter(str.strip, lines)):
            blocks, side = BLOCKS[game["decoration"]][: len(game["states"][0])], game["side_length"]
            names = Names({block: AKA.get(block, ()) for block in blocks})
            states = [
                {block: (x / side, z / side) for block, (x, _, z) in zip(blocks, state, strict=True)}
                for state in game["states"]
            ]
            for note in game["notes"]:
                if note["type"] == "A0":
                    table, after = Tabletop(states[note["start"]], names), states[note["finish"]]
                    _, moved = max((math.dist(table.positions[block], after[block]), block) for block in blocks)
                    moves += [Move(text, table, moved, after[moved]) for text in note["notes"]]
    return moves
