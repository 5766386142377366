"""Rebuilds the listener that ships: python -m wayword.learning.parser.listener.shipped --data DIR --out DIR."""

from __future__ import annotations

import argparse
import json
import random
import re
import sys
import time
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple, TypeVar

import safetensors.torch
import torch
from huggingface_hub import hf_hub_download
from rapidfuzz import process
from rapidfuzz.distance import OSA

from wayword.grounding.listening.listener import FILE_NAME, INPUTS, OUTPUTS, Details, Pieces
from wayword.grounding.listening.respelling import is_english
from wayword.grounding.neural.onnx_model import load_model
from wayword.learning.parser.corpus import alfred, huric, lang2ltl
from wayword.learning.parser.corpus.generating import Generator
from wayword.learning.parser.corpus.nouns import Nouns
from wayword.learning.parser.exporting import write
from wayword.learning.parser.listener import from_people
from wayword.learning.parser.listener.fitting import Batch, batched, calibrate, loss
from wayword.learning.parser.listener.from_frames import labelled_lessons, parser_lessons
from wayword.learning.parser.listener.from_sentences import Teacher, with_conjunctions
from wayword.learning.parser.listener.lessons import Lesson, as_typed
from wayword.learning.parser.listener.network import FROZEN_LAYERS, Network
from wayword.learning.parser.listener.sentences import Group, held_out_groups, missed_groups, training_groups
from wayword.learning.training import Checkpoint, Schedule, train

ENCODER = "cross-encoder/nli-deberta-v3-xsmall"
PIECES = 28_000  # of its 128,000
GENERATED, ROUTES, SPOKEN, CHORES, ASSISTANT = 7000, 1000, 200, 2500, 2000  # drawn in each round
GROUPS_A_DRAW = 7500  # written groups, for each such round that is mixed in with them
T = TypeVar("T")
_USUAL = 3  # times that a word is written in the sentences, for a slip to be mended to it


class Stage(NamedTuple):
    name: str
    passes: int
    learning_rate: float


STAGES = DRAWN, WRITTEN, REVISED = Stage("drawn", 4, 1.2e-4), Stage("written", 2, 1.5e-4), Stage("revised", 1, 6e-5)
_REPEATS = 4  # of the misses


class Drawn:
    """Lessons from the frame parser's patterns and from public data."""

    def __init__(self, data: Path) -> None:
        self._goals = [goal for goal in alfred.read_goals(data / "alfred", "train") if not goal.for_development]
        utterances = lang2ltl.read_utterances(data / "lang2ltl" / "train.csv")
        self._routes = [utterance for utterance in utterances if not utterance.for_development]
        self._spoken = list(huric.examples(data / "huric"))
        self._assistant = from_people.assistant_requests(data / "clinc")
        vocabulary = load_model().details.vocabulary
        self._generator, self._nouns = Generator(vocabulary), Nouns(vocabulary, held_out=False)

    def lessons(self, chance: random.Random, share: float = 1) -> list[Lesson]:
        def some(items: Sequence[T], count: int) -> list[T]:
            return chance.sample(items, min(round(count * share), len(items)))

        lessons: list[Lesson] = []
        routes = [
            lang2ltl.example(each, self._nouns, chance)
            for each in chance.choices(self._routes, k=round(ROUTES * share))
        ]
        generated = [self._generator.example(chance) for _ in range(round(GENERATED * share))]
        for example in (*generated, *filter(None, routes), *some(self._spoken, SPOKEN)):
            lessons += labelled_lessons(example, chance)
        for goal in some(self._goals, CHORES):
            lessons += from_people.chore_lessons(goal, chance.choice(self._goals), chance)
        for request in some(self._assistant, ASSISTANT):
            lessons += from_people.assistant_lessons(request, chance)
        return lessons


def written(groups: Sequence[Group], chance: random.Random) -> list[Lesson]:
    teacher = Teacher(groups)
    lessons = [lesson for group in groups for lesson in teacher.lessons(group, chance)]
    return lessons + [lesson for group in groups for lesson in parser_lessons(group) if chance.random() < 0.7]


def kept_pieces() -> dict[int, tuple[str, float]]:
    """The special pieces, single letters, and the commonest that have no capitals, by their number in the encoder."""
    vocabulary = json.loads(Path(hf_hub_download(ENCODER, "tokenizer.json")).read_bytes())["model"]["vocab"]
    plain = [n for n, (piece, _) in enumerate(vocabulary) if re.fullmatch(r"\u2581?(?!<0x)[!-@\[-~]*", piece)]
    plain.sort(key=lambda number: len(vocabulary[number][0]) > 1)
    return {number: (vocabulary[number][0], vocabulary[number][1]) for number in [0, 1, 2, 3, *plain[: PIECES - 4]]}


def usual_words(groups: Sequence[Group]) -> list[str]:
    lines = (line for group in groups for line in (group.plain, *group.coded("RXQIWLTOSBC")))
    counts = Counter(word for line in lines for word in re.findall(r"(?<![\w'])[a-z]{2,}(?![\w'])", line))
    usual = [word for word, times in counts.most_common() if times >= _USUAL]

    def is_slip(word: str) -> bool:
        near = process.extract(word, usual, scorer=OSA.distance, score_cutoff=1, limit=None)
        return len(word) > 2 and not is_english(word) and any(counts[each] > 20 * counts[word] for each, _, _ in near)

    return [word for word in usual if not is_slip(word)]


def save(network: Network, details: Details, folder: Path) -> None:
    sample = torch.ones(1, 7, dtype=torch.long), torch.zeros(1, 7, dtype=torch.long), torch.ones(2, 3, dtype=torch.long)
    axes = {"pieces": {1: "length"}, "sides": {1: "length"}, "named": {0: "phrases", 1: "phrase"}}
    write(network, dict(zip(INPUTS, sample, strict=True)), axes, OUTPUTS, details, folder / FILE_NAME)


def pretrained(kept: Sequence[int]) -> Network:
    network = Network(len(kept))
    network.adopt(safetensors.torch.load_file(hf_hub_download(ENCODER, "model.safetensors")), kept)
    for frozen in (network.pieces, network.norm, *network.layers[:FROZEN_LAYERS]):
        frozen.requires_grad_(False)
    return network


def rebuild(data: Path, out: Path) -> None:
    """First on generated and public text alone, and then on the written sentences with some of that mixed in."""
    kept, drawn = kept_pieces(), Drawn(data)
    pieces = Pieces(list(kept.values()))

    def trained(start: Network, stage: Stage, groups: Sequence[Group]) -> Network:
        def batches(chance: random.Random) -> list[Batch]:
            lessons = written(groups, chance) + drawn.lessons(chance, len(groups) / GROUPS_A_DRAW or 1)
            return batched([as_typed(lesson, chance) for lesson in lessons], pieces, chance)

        return train(
            lambda: start,
            batches,
            loss,
            Schedule(stage.passes, stage.learning_rate, 0.01, largest_gradient=3, seed=STAGES.index(stage)),
            checkpoint=Checkpoint(out / f"{stage.name}.safetensors", f"{ENCODER} {stage.name}"),
            report=lambda done: print(f"{stage.name} {done}, {time.process_time():.0f} s of CPU", file=sys.stderr),
        )

    out.mkdir(exist_ok=True)
    with torch.random.fork_rng(devices=[]):
        torch.manual_seed(0)
        network = pretrained(list(kept))
    network = trained(trained(network, DRAWN, []), WRITTEN, training_groups())
    chance = random.Random(0)
    revision = training_groups()[::2] + missed_groups() * _REPEATS
    network = trained(network, REVISED, [with_conjunctions(group, chance) for group in revision])
    pairs = [lesson for lesson in written(held_out_groups()[0], chance) if lesson.reading is not None]
    temperature, bias = calibrate(network, batched(pairs, pieces, chance)) if pairs else (1.0, 0.0)
    save(network, Details(list(kept.values()), usual_words(training_groups()), temperature, bias), out)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds alfred, clinc, huric and lang2ltl")
    parser.add_argument("--out", type=Path, required=True)
    options = parser.parse_args()
    rebuild(options.data, options.out)


if __name__ == "__main__":
    main()
