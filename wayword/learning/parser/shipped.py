"""Rebuilds the model that ships: python -m wayword.learning.parser.shipped --data DIR --out DIR."""

from __future__ import annotations

import argparse
import random
import sys
import time
from collections import Counter
from dataclasses import replace
from pathlib import Path

import safetensors.torch
from huggingface_hub import hf_hub_download

from wayword.grounding.neural.onnx_model import Details
from wayword.grounding.neural.tokenizing import Pieces
from wayword.learning.parser.corpus import alfred, huric, lang2ltl
from wayword.learning.parser.corpus.generating import Generator
from wayword.learning.parser.corpus.notation import usual_words
from wayword.learning.parser.corpus.nouns import Nouns
from wayword.learning.parser.examples import Example
from wayword.learning.parser.exporting import save
from wayword.learning.parser.fitting import batched, calibrate, loss
from wayword.learning.parser.network import Network, Shape
from wayword.learning.training import Checkpoint, Progress, Schedule, train

ENCODER = "sentence-transformers/all-MiniLM-L12-v2"
EPOCHS, LEARNING_RATE = 24, 2e-4
GENERATED, CHORES, ROUTES, SPOKEN = 10_500, 4600, 360, 60  # examples an epoch
WITHOUT_SCENE = 0.35  # the share of chores that are given every kind of thing, so that the words count for most
HELD_OUT = 2000


class Corpus:
    def __init__(self, data: Path, vocabulary: list[str]) -> None:
        self.goals = [goal for goal in alfred.read_goals(data / "alfred", "train") if not goal.for_development]
        self.kinds = alfred.kinds_of(self.goals)
        self.chores = alfred.examples(self.goals, self.kinds)
        utterances = lang2ltl.read_utterances(data / "lang2ltl" / "train.csv")
        self._utterances = [utterance for utterance in utterances if not utterance.for_development]
        self._spoken = list(huric.examples(data / "huric"))
        self._generator, self._nouns = Generator(vocabulary), Nouns(vocabulary, held_out=False)

    def epoch(self, chance: random.Random) -> list[Example]:
        routes = [lang2ltl.example(each, self._nouns, chance) for each in chance.sample(self._utterances, ROUTES)]
        generated = [self._generator.example(chance) for _ in range(GENERATED)]
        chores = chance.sample(self.chores, CHORES)
        chores = [replace(each, absent=()) if chance.random() < WITHOUT_SCENE else each for each in chores]
        return [*generated, *filter(None, routes), *chores, *chance.sample(self._spoken, SPOKEN)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="holds alfred, lang2ltl and huric")
    parser.add_argument("--out", type=Path, required=True)
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    parser.add_argument("--encoder", default=ENCODER, help="a MiniLM on Hugging Face, 384 wide")
    parser.add_argument("--from-scratch", action="store_true", help="a small encoder with no pretraining, to compare")
    options = parser.parse_args()
    vocabulary = Path(hf_hub_download(options.encoder, "vocab.txt")).read_text("utf-8").removesuffix("\n").split("\n")
    corpus, pieces = Corpus(options.data, vocabulary), Pieces(vocabulary)

    def build() -> Network:
        if options.from_scratch:
            return Network(Shape(len(vocabulary), len(corpus.kinds), width=128, layers=4, heads=4))
        bert = safetensors.torch.load_file(hf_hub_download(options.encoder, "model.safetensors"))
        layers = sum(name.endswith("attention.self.query.weight") for name in bert)
        network = Network(Shape(len(vocabulary), len(corpus.kinds), layers=layers))
        network.adopt(bert)
        network.pieces.requires_grad_(False)
        return network

    def show(progress: Progress) -> None:
        print(f"epoch {progress.epoch}: loss {progress.loss:.3f}, {time.process_time():.0f} s of CPU", file=sys.stderr)

    options.out.mkdir(exist_ok=True)
    network = train(
        build,
        lambda chance: batched(corpus.epoch(chance), pieces, len(corpus.kinds), chance),
        loss,
        Schedule(options.epochs, 1e-3 if options.from_scratch else LEARNING_RATE, 0.01, largest_gradient=5),
        checkpoint=Checkpoint(options.out / "checkpoint.safetensors", f"{options.encoder} {options.from_scratch}"),
        report=show,
    )
    unseen, chance = Generator(vocabulary, held_out=True), random.Random(0)
    held_out = batched([unseen.example(chance) for _ in range(HELD_OUT)], pieces, len(corpus.kinds), chance)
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
