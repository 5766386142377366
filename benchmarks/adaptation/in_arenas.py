"""An adapter for each arena, tested on names and wordings that it never saw."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import permutations
from pathlib import Path
from statistics import mean
from typing import Any

import torch

from benchmarks.adaptation.adapted_ppo import compare
from benchmarks.adaptation.in_worlds import by_seed
from benchmarks.adaptation.tasks import UNFRAMED, Case, cases, edits_of, patterns
from wayword.adapter.adapter_file import load_adapter, save_adapter
from wayword.adapter.in_arenas import examples_in, guesses_in
from wayword.adapter.trained import Adapter
from wayword.adapter.training.control_fitting import train_control
from wayword.adapter.training.judging import judge
from wayword.adapter.training.reader_fitting import Settings, lessons, train_reader
from wayword.adapter.word_vectors import WordVectors
from wayword.arenas import adapt_episode
from wayword.arenas.arena import Action, Arena, Episode, Goal, State
from wayword.arenas.grids import Organiser
from wayword.arenas.guesses import Guesses
from wayword.arenas.triples import Triple

WORDINGS = {"templates": False, "paraphrases": True}
TEMPLATE_EVERY = 7  # training triples
POLICY_TASKS = 120
Judge = Callable[[list[Triple]], tuple[float, ...]]


@dataclass(frozen=True, slots=True)
class Scale:
    training: int  # tasks an edit
    testing: int
    runs: Sequence[Settings]  # one for each seed
    ppo_steps: dict[str, int]


def measure(
    arena: Arena, split: str, parts: Sequence[str], scale: Scale, vectors: WordVectors, saved: Path | None
) -> dict[str, Any]:
    tested, figures = cases(arena, split, scale.testing), dict[str, Any]()
    if "symbolic" in parts:
        figures["symbolic"] = _by_wording(tested, [_symbolic])
    if not set(parts) & {"baselines", "learned", "ppo"}:
        return figures
    triples = _training_triples(arena, split, scale.training)
    taught = cache(lambda: lessons(examples_in(triples))[0])

    def trained(settings: Settings) -> Adapter:
        path = saved and saved.with_name(f"{saved.name}-{settings.seed}.safetensors")
        if path and path.exists():
            return load_adapter(path)
        adapter = Adapter(train_reader(taught(), vectors, settings), arena, train_control(triples, settings))
        if path:
            save_adapter(adapter, path)
        return adapter

    if "baselines" in parts:
        figures["baselines"] = _baselines(triples, tested, vectors, replace(scale.runs[0], members=1, epochs=3))
    if "learned" in parts:
        adapters = list(map(trained, scale.runs))
        figures["learned"] = _by_wording(tested, [partial(judge, adapter) for adapter in adapters])
        seeds = [_control(adapter, tested[:POLICY_TASKS]) for adapter in adapters]
        for key in seeds[0]:
            figures["learned"][key] = round(mean(each[key] for each in seeds), 4)
            figures["learned"][f"{key}_by_seed"] = [round(each[key], 4) for each in seeds]
    if "ppo" in parts:
        adapter = adapters[0] if "learned" in parts else trained(scale.runs[0])
        figures["ppo"] = compare(adapter, tested[: len(scale.runs)], scale.ppo_steps[arena.name])
    return figures


def _training_triples(arena: Arena, split: str, count: int) -> list[Triple]:
    """Before the test, the validation patterns join the training ones. The validation names never do."""
    taught = ("training", "validation") if split == "test" else ("training",)
    wordings = {edit: [one for part in taught for one in patterns(arena, edit, part)] for edit in edits_of(arena)}
    listed = cases(arena, "training", count, wordings)
    return [case.triple(paraphrased=number // len(wordings) % TEMPLATE_EVERY > 0) for number, case in enumerate(listed)]


def _by_wording(tested: Sequence[Case], judges: Sequence[Judge]) -> dict[str, Any]:
    """There is a judge for each seed."""
    figures, edits = {}, list(dict.fromkeys(case.edit for case in tested))
    for wording, paraphrased in WORDINGS.items():
        triples = [[case.triple(paraphrased=paraphrased) for case in tested if case.edit == edit] for edit in edits]
        seeds = [list(map(shares, triples)) for shares in judges]
        right = {edit: round(mean(seed[number][0] for seed in seeds), 4) for number, edit in enumerate(edits)}
        figures[wording] = by_seed([list(map(mean, zip(*seed, strict=True))) for seed in seeds])
        figures[wording]["right_by_edit"] = right
        if unframed := [right[edit] for edit in edits if edit in UNFRAMED]:
            figures[wording]["right_unframed"] = round(mean(unframed), 4)
    return figures


def _symbolic(triples: list[Triple]) -> tuple[float, float, float]:
    """It is never asked to guess."""
    ends = [(adapt_episode(triple.change, triple.source)[1], triple.goal) for triple in triples]
    reached = [done.arena.reached(done.states[-1], goal) for done, goal in ends if done]
    return sum(reached) / len(ends), 1 - len(reached) / len(ends), reached.count(False) / len(ends)


def _baselines(
    triples: Sequence[Triple], tested: Sequence[Case], vectors: WordVectors, settings: Settings
) -> dict[str, dict[str, float]]:
    """The same model, trained and tested with no words, or with only the first state of the demonstration."""
    blinkers: dict[str, Callable[[Triple], Triple]] = {
        "ignores_text": lambda triple: replace(triple, change=""),
        "ignores_source": lambda triple: replace(
            triple, source=replace(triple.source, states=triple.source.states[:1])
        ),
    }
    figures: dict[str, dict[str, float]] = {}
    for name, blinker in blinkers.items():
        taught, _ = lessons(examples_in(map(blinker, triples[::5])))
        figures[name] = dict.fromkeys(WORDINGS, 0.0)
        if not taught:  # No goal is one edit from the first state.
            continue
        reader = train_reader(taught, vectors, settings)
        for wording, paraphrased in WORDINGS.items():
            blind = [blinker(case.triple(paraphrased=paraphrased)) for case in tested]
            goals = ((_best(guesses_in(one.source, one.change, reader), one.source), one) for one in blind)
            figures[name][wording] = round(mean(one.source.arena.reached(State(at), one.goal) for at, one in goals), 4)
    return figures


def _best(guesses: Guesses, shown: Episode) -> Goal:
    return next((guess.goal for guess in guesses.possible(shown)), shown.task.goal)


def _control(adapter: Adapter, tested: Sequence[Case]) -> dict[str, float]:
    """With no planner, on paraphrases: three policies, and LARVA's best-valued state.

    The plain policy is the fair baseline for the adapted one, as it is given the same predicted goal.
    """
    predicted = [(case, _best(adapter.guesses(case.source, case.paraphrase), case.source)) for case in tested]
    figures = {
        "source_policy": mean(_reaches(adapter, case, case.source.task.goal) for case in tested),
        "plain_policy": mean(_reaches(adapter, case, goal) for case, goal in predicted),
        "adapted_policy": mean(_reaches(adapter, case, case.source.task.goal, goal) for case, goal in predicted),
    }
    if isinstance(arena := adapter.arena, Organiser):
        states, some = [State(points) for points in permutations(arena.cells(), arena.movers)], predicted[:30]
        best = [states[int(torch.tensor(adapter.steps_to_go(states, goal)).argmin())] for _, goal in some]
        figures["best_valued_state"] = mean(at.points == case.goal for at, (case, _) in zip(best, some, strict=True))
    return figures


def _reaches(adapter: Adapter, case: Case, given: Goal, adapted_to: Goal | None = None) -> bool:
    """The policy stops at the goal that it believes in."""
    arena, state = case.source.arena, case.source.states[0]
    for _ in range(arena.horizon):
        (output,) = adapter.actions([state], given, adapted_to)
        action: Action = int(output.argmax()) if arena.actions else complex(*output.tolist())
        if arena.reached(state := arena.step(state, action), adapted_to or given):
            break
    return arena.reached(state, case.goal)
