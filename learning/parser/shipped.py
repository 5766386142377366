"""Rebuilds the model that ships: python -m wayword.learning.parser.shipped --data DIR --out DIR."""

from __future__ import annotations

import argparse
import random
import sys
import time
from collections import Counter
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import safetensors.torch
import torch
from huggingface_hub import hf_hub_download

from wayword.grounding.parser.model import Details
from wayword.grounding.parser.words import Pieces
from wayword.learning.parser import alfred, huric, lang2ltl
from wayword.learning.parser.examples import Example
from wayword.learning.parser.exporting import save
from wayword.learning.parser.fitting import batched, calibrate, loss
from wayword.learning.parser.generating import Generator
from wayword.learning.parser.network import Network, Shape
from wayword.learning.parser.notation import usual_words
from wayword.learning.parser.nouns import Nouns
from wayword.learning.training import Checkpoint, Progress, Schedule, train

ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
EPOCHS, FURTHER_EPOCHS = 20, 7
HELD_OUT = 2000


class Mix(NamedTuple):
    """How many examples of each kind make an epoch."""

    generated: int
    chores: int
    routes: int
    spoken: int


FIRST, FURTHER = Mix(7200, 2900, 640, 100), Mix(5200, 5000, 680, 60)


class Corpus:
    def __init__(self, data: Path, vocabulary: list[str]) -> None:
        self.goals = [goal for goal in alfred.read_goals(data / "alfred", "train") if not goal.for_development]
        self.kinds = alfred.kinds_of(self.goals)
        self.chores = alfred.examples(self.goals, self.kinds)
        utterances = lang2ltl.read_utterances(data / "lang2ltl" / "train.csv")
        self._utterances = [utterance for utterance in utterances if not utterance.for_development]
        self._spoken = list(huric.examples(data / "huric"))
        self._generator, self._nouns = Generator(vocabulary), Nouns(vocabulary, held_out=False)

    def epoch(self, mix: Mix, chance: random.Random) -> list[Example]:
        routes = [lang2ltl.example(each, self._nouns, chance) for each in chance.sample(self._utterances, mix.routes)]
        generated = [self._generator.example(chance) for _ in range(mix.generated)]
        chosen = chance.sample(self.chores, mix.chores) + chance.sample(self._spoken, mix.spoken)
        return [*generated, *filter(None, routes), *chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds alfred, lang2ltl and huric")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("--further-epochs", type=int, default=FURTHER_EPOCHS, help="with more of the human text")
    parser.add_argument("--from-scratch", action="store_true", help="a small encoder with no pretraining, to compare")
    options = parser.parse_args()
    torch.set_num_threads(1)
    vocabulary = Path(hf_hub_download(ENCODER, "vocab.txt")).read_text("utf-8").removesuffix("\n").split("\n")
    corpus, pieces = Corpus(options.data, vocabulary), Pieces(vocabulary)

    def build() -> Network:
        if options.from_scratch:
            return Network(Shape(len(vocabulary), len(corpus.kinds), width=128, layers=4, heads=4))
        network = Network(Shape(len(vocabulary), len(corpus.kinds)))
        network.adopt(safetensors.torch.load_file(hf_hub_download(ENCODER, "model.safetensors")))
        network.pieces.requires_grad_(False)
        return network

    def show(progress: Progress) -> None:
        print(f"epoch {progress.epoch}: loss {progress.loss:.3f}, {time.process_time():.0f} s of CPU", file=sys.stderr)

    def fitted(start: Callable[[], Network], mix: Mix, epochs: int, rate: float, seed: int, name: str) -> Network:
        return train(
            start,
            lambda chance: batched(corpus.epoch(mix, chance), pieces, chance),
            loss,
            Schedule(epochs, rate, weight_decay=0.01, largest_gradient=5, seed=seed),
            checkpoint=Checkpoint(options.out / f"{name}.safetensors", f"shipped {options.from_scratch}"),
            report=show,
        )

    options.out.mkdir(exist_ok=True)
    network = fitted(build, FIRST, options.epochs, 1e-3 if options.from_scratch else 2.5e-4, 0, "checkpoint")
    if options.further_epochs:
        fitted(lambda: network, FURTHER, options.further_epochs, 1.2e-4, 1, "further")
    unseen, chance = Generator(vocabulary, held_out=True), random.Random(0)
    held_out = batched([unseen.example(chance) for _ in range(HELD_OUT)], pieces, chance)
    temperature, exact = calibrate(network, held_out)
    print(f"held-out nouns and patterns: {exact:.1%} labelled exactly; temperature {temperature}")
    counts = Counter(example.chore for example in corpus.chores)
    details = Details(
        vocabulary,
        usual_words(),
        corpus.kinds,
        [(*chore, count) for chore, count in sorted(counts.items())],
        temperature,
    )
    save(network, details, options.out)


if __name__ == "__main__":
    main()
