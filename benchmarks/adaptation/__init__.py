"""Goal adaptation in the Organiser, Rearrangement and Navigation worlds: the symbolic route, the learned one, PPO."""

from __future__ import annotations

import argparse
import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from pathlib import Path
from statistics import mean
from typing import Any

import torch

from benchmarks.adaptation.adapted_ppo import compare, draw_curves
from benchmarks.adaptation.tasks import Case, cases, edits_of, patterns
from wayword.adapter.adapter_file import load_adapter, save_adapter
from wayword.adapter.adapter_fitting import Settings, train_adapter, train_reader
from wayword.adapter.adapter_training import judge
from wayword.adapter.change_mentions import WordVectors
from wayword.adapter.trained import Adapter, ChangeReader, likeliest_new_goal
from wayword.adapter.word_vectors import MINILM, no_vectors, pretrained_vectors
from wayword.arenas import adapt_episode
from wayword.arenas.arena import Action, Arena, Goal, State
from wayword.arenas.grids import Organiser
from wayword.arenas.random_tasks import ARENAS
from wayword.arenas.triples import Triple

WORDINGS = {"templates": False, "paraphrases": True}
PARTS = ("learned", "baselines", "symbolic", "ppo")
TEMPLATE_EVERY = 7  # training triples


@dataclass(frozen=True, slots=True)
class Scale:
    training: int  # tasks an edit
    testing: int
    settings: Settings
    ppo_steps: dict[str, int]
    seeds: int


FULL = Scale(1500, 200, Settings(), {"organiser": 15_360, "rearrangement": 40_960, "navigation": 20_480}, 3)
QUICK = Scale(60, 4, Settings(epochs=2, demonstrated_steps=3000, members=1), dict.fromkeys(ARENAS, 1024), 1)


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--split", choices=("validation", "test"), default="test")
    parser.add_argument("--parts", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--models", type=Path, metavar="DIR", help="keep the adapters here, and reuse those found")
    parser.add_argument("--curves", type=Path, metavar="FILE.svg", help="draw PPO's learning curves")


def run(
    data: Path | None,
    quick: bool,
    split: str = "test",
    parts: Sequence[str] = PARTS,
    models: Path | None = None,
    curves: Path | None = None,
) -> dict[str, Any]:
    """The tasks are generated, so `data` is not read. A quick run downloads no word vectors."""
    torch.set_num_threads(1)
    scale, worlds = QUICK if quick else FULL, {}
    vectors = no_vectors() if quick or set(parts) == {"symbolic"} else pretrained_vectors(MINILM)
    for name, arena in ARENAS.items():
        print(f"{name} ...", file=sys.stderr)
        saved = models and models / f"{name}-{split}{'-quick' * quick}.safetensors"
        worlds[name] = _measure(arena, split, parts, scale, vectors, saved)
    figures: dict[str, Any] = {"split": split, "tasks_an_edit": scale.testing}
    for wording in WORDINGS:
        if "learned" in parts:
            figures[wording] = min(world["learned"][wording]["right"] for world in worlds.values())
        if "symbolic" in parts:
            figures[f"symbolic_{wording}"] = min(world["symbolic"][wording]["right"] for world in worlds.values())
    if "ppo" in parts:
        for key in "share_of_true_successes", "distillation_speedup":
            figures[key] = min(world["ppo"][key] for world in worlds.values())
        if curves:
            draw_curves({name: world["ppo"] for name, world in worlds.items()}, curves)
    return figures | {"worlds": worlds}


def _measure(
    arena: Arena, split: str, parts: Sequence[str], scale: Scale, vectors: WordVectors, saved: Path | None
) -> dict[str, Any]:
    tested, figures = cases(arena, split, scale.testing), dict[str, Any]()
    if "symbolic" in parts:
        figures["symbolic"] = _by_wording(tested, _symbolic)
    if set(parts) == {"symbolic"}:
        return figures
    triples = _training_triples(arena, split, scale.training)
    if "baselines" in parts:
        figures["baselines"] = _baselines(triples, tested, vectors, replace(scale.settings, members=1))
    if set(parts) & {"learned", "ppo"}:
        adapter = (
            load_adapter(saved) if saved and saved.exists() else train_adapter(triples, vectors, scale.settings)[0]
        )
        if saved:
            save_adapter(adapter, saved)
        if "learned" in parts:
            figures["learned"] = _by_wording(tested, lambda triples: judge(adapter, triples))
            figures["learned"] |= _control(adapter, tested[: scale.testing])
        if "ppo" in parts:
            figures["ppo"] = compare(adapter, tested[: scale.seeds], scale.ppo_steps[arena.name])
    return figures


def _training_triples(arena: Arena, split: str, count: int) -> list[Triple]:
    """Before the test, the validation patterns join the training ones. The validation names never do."""
    taught = ("training", "validation") if split == "test" else ("training",)
    wordings = {edit: [one for part in taught for one in patterns(arena, edit, part)] for edit in edits_of(arena)}
    listed = cases(arena, "training", count, wordings)
    return [case.triple(paraphrased=number // len(wordings) % TEMPLATE_EVERY > 0) for number, case in enumerate(listed)]


def _by_wording(tested: Sequence[Case], shares: Callable[[list[Triple]], tuple[float, ...]]) -> dict[str, Any]:
    figures = {}
    for wording, paraphrased in WORDINGS.items():
        by_edit = {
            edit: shares([case.triple(paraphrased=paraphrased) for case in tested if case.edit == edit])
            for edit in dict.fromkeys(case.edit for case in tested)
        }
        means = (round(mean(column), 4) for column in zip(*by_edit.values(), strict=True))
        overall = dict(zip(("right", "asks_or_refuses", "wrong_unasked"), means, strict=True))
        figures[wording] = overall | {"right_by_edit": {edit: found[0] for edit, found in by_edit.items()}}
    return figures


def _symbolic(triples: list[Triple]) -> tuple[float, float, float]:
    """It is never asked to guess."""
    ends = [(adapt_episode(triple.change, triple.source)[1], triple.goal) for triple in triples]
    reached = [done.arena.reached(done.states[-1], goal) for done, goal in ends if done]
    return sum(reached) / len(ends), 1 - len(reached) / len(ends), reached.count(False) / len(ends)


def _baselines(
    triples: Sequence[Triple], tested: Sequence[Case], vectors: WordVectors, settings: Settings
) -> dict[str, dict[str, float]]:
    """The same predictor, trained and tested with no words, or with only the first state of the demonstration."""
    blinkers: dict[str, Callable[[Triple], Triple]] = {
        "ignores_text": lambda triple: replace(triple, change=""),
        "ignores_source": lambda triple: replace(
            triple, source=replace(triple.source, states=triple.source.states[:1])
        ),
    }
    figures = {}
    for name, blinker in blinkers.items():
        reader, _ = train_reader([blinker(triple) for triple in triples], vectors, settings)
        figures[name] = {
            wording: _goals_right(reader, [blinker(case.triple(paraphrased=paraphrased)) for case in tested])
            for wording, paraphrased in WORDINGS.items()
        }
    return figures


def _goals_right(reader: ChangeReader, triples: Sequence[Triple]) -> float:
    goals = _predicted(reader, triples)
    pairs = zip(triples, goals, strict=True)
    return round(mean(triple.source.arena.reached(State(goal), triple.goal) for triple, goal in pairs), 4)


def _predicted(reader: ChangeReader, triples: Sequence[Triple]) -> list[Goal]:
    guesses = reader.guesses([(triple.source, triple.change) for triple in triples])
    best = (likeliest_new_goal(triple.source, found) for triple, found in zip(triples, guesses, strict=True))
    return [guess.goal if guess else triple.source.task.goal for triple, guess in zip(triples, best, strict=True)]


def _control(adapter: Adapter, tested: Sequence[Case]) -> dict[str, float]:
    """With no planner, on paraphrases: the policy before and after adaptation, and LARVA's best-valued state."""
    goals = _predicted(adapter.reader, [case.triple(paraphrased=True) for case in tested])
    predicted = list(zip(tested, goals, strict=True))
    figures = {
        "source_policy": mean(_policy_reaches(adapter, case, None) for case in tested),
        "adapted_policy": mean(_policy_reaches(adapter, case, goal) for case, goal in predicted),
    }
    if isinstance(arena := adapter.arena, Organiser):
        states = [State(points) for points in permutations(arena.cells(), arena.movers)]
        best = [states[int(torch.tensor(adapter.steps_to_go(states, goal)).argmin())] for _, goal in predicted]
        figures["best_valued_state"] = mean(state.points == case.goal for state, case in zip(best, tested, strict=True))
    return figures


def _policy_reaches(adapter: Adapter, case: Case, goal: Goal | None) -> bool:
    """The policy stops at the goal that it believes in."""
    arena, source, state = adapter.arena, case.source.task.goal, case.source.states[0]
    for _ in range(arena.horizon):
        (output,) = adapter.actions([state], source, goal)
        action: Action = int(output.argmax()) if arena.actions else complex(*output.tolist())
        if arena.reached(state := arena.step(state, action), goal or source):
            break
    return arena.reached(state, case.goal)
