"""Instructions inferred from 3 pairs of houses, or from rewards alone, and applied to a house that was not seen."""

from __future__ import annotations

import random
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from statistics import fmean
from typing import Any

import wayword
from benchmarks.teaching import houses
from wayword.logic.formulas import Atom, Formula, Not, all_of
from wayword.results import Result
from wayword.teaching import Inferred, teach_by_examples, teach_by_rewards
from wayword.worlds.house.model import STATES, House
from wayword.worlds.world import World

EXAMPLES = 3
_ITEMS = 14
_MOST_HANDLED = 4
_MOST_DRAWS = 200


@dataclass(frozen=True)
class Task:
    """Tasks are written against the house's facts, with no English."""

    goal: Callable[[House], list[Formula]]
    things: Callable[[House], list[str]]


def measure(data: Path | None, quick: bool, seeds: Sequence[int]) -> dict[str, Any]:
    shown = [Counter(_from_examples(random.Random(f"{seed} {n}")) for n in range(4 if quick else 50)) for seed in seeds]
    paid = [[_from_rewards(random.Random(f"paid {seed} {n}")) for n in range(1 if quick else 6)] for seed in seeds]
    total, rewarded = sum(shown, Counter()), Counter(verdict for run in paid for verdict, _ in run)
    details = {
        "tasks": total.total(),
        "from_examples": _shares(total),
        "by_seed": [round(each["right"] / each.total(), 4) for each in shown],
        "reward_tasks": rewarded.total(),
        "from_rewards": _shares(rewarded),
        "mean_episodes": round(fmean(episodes for run in paid for _, episodes in run)),
    }
    return {"latent_house": _shares(total)["right"], "latent_house_details": details}


def _shares(verdicts: Counter[str]) -> dict[str, float]:
    return {name: round(verdicts[name] / verdicts.total(), 4) for name in ("right", "asked", "refused", "wrong")}


def _from_examples(chance: random.Random) -> str:
    task, (*pairs, (new, _)) = _drawn(chance)
    try:
        return _verdict(teach_by_examples(pairs), task, new)
    except wayword.InputError:
        return "refused"


def _from_rewards(chance: random.Random) -> tuple[str, int]:
    task, (*pairs, (new, _)) = _drawn(chance)

    def reward(result: Result) -> float:
        """The share of what was wanted that came about, less a little for each needless change."""
        assert isinstance(result.start, House)
        wanted = [each for each in task.goal(result.start) if not result.start.holds(each)]
        return fmean(map(result.world.holds, wanted)) - 0.05 * len(_needless(result, task, result.start))

    try:
        found = teach_by_rewards(reward, [before for before, _ in pairs], episodes=1500, seed=chance.randrange(1000))
    except wayword.InputError:
        return "refused", 1500
    return _verdict(found, task, new), found.episodes


def _verdict(found: Inferred, task: Task, world: House) -> str:
    result = found.apply(world)
    if result.status != "plan":
        return "asked" if result.status == "question" else "refused"
    is_right = result.world.holds(all_of(task.goal(world))) and not _needless(result, task, world)
    return "right" if is_right else "wrong"


def _needless(result: Result, task: Task, world: House) -> set[str]:
    """The things that changed though the task is not about them. The knife may go anywhere."""
    changed = set(world.facts) ^ set(result.world.facts)
    asked = {
        (atom.predicate, atom.args[0])
        for each in task.goal(world)
        if isinstance(atom := getattr(each, "body", each), Atom)
    }
    excused = {("placed", name) for name in [*task.things(world), "knife"]}
    return {fact[1] for fact in changed if fact[0] in ("placed", *STATES) and fact[:2] not in asked | excused}


def _drawn(chance: random.Random) -> tuple[Task, list[tuple[House, World]]]:
    while True:
        task = _task(chance)
        if len(pairs := list(islice(_pairs(task, chance), EXAMPLES + 1))) > EXAMPLES:
            return task, pairs


def _pairs(task: Task, chance: random.Random) -> Iterator[tuple[House, World]]:
    """Random houses in which each part of the task has something to change."""
    for _ in range(_MOST_DRAWS):
        world = houses.house(chance, _ITEMS)
        goal = task.goal(world)
        is_telling = 0 < len(task.things(world)) <= _MOST_HANDLED and not any(map(world.holds, goal))
        if is_telling and (result := wayword.plan_goal(all_of(goal), world)).status == "plan":
            yield world, result.world


def _task(chance: random.Random) -> Task:
    """Move some things, or change their state, or both; and perhaps then close or switch something."""
    state = chance.choice([None, None, None, "clean", "hot", "cold", "sliced"])
    kinds = houses.ITEMS if state is None else houses.DISHES if state == "clean" else houses.FOODS
    kind, color, source = chance.choice(kinds), chance.choice(houses.COLORS), chance.choice(houses.SURFACES)
    tests: dict[str, Callable[[House, str], bool]] = {
        "kind": lambda world, name: world.entities[name].type == kind,
        "color": lambda world, name: world.entities[name].attributes.get("color") == color,
        "source": lambda world, name: world.holder(name) == source,
        "dirty": lambda world, name: ("clean", name) not in world.facts,
    }
    choices = [["kind"], ["kind", "color"], ["kind", "source"]] + [["kind", "dirty"]] * (kind in houses.DISHES)
    chosen = chance.choice(choices + [["color"]] * (state is None))
    places = [name for name in [*houses.SURFACES, *houses.CONTAINERS, "sink", "Ann"] if name != source]
    place = chance.choice(places) if state is None or chance.random() < 0.5 else None
    device = Atom("switched_on", (chance.choice(houses.DEVICES),))
    endings: list[list[Formula]] = [[], [], [], [device], [Not(device)]]
    ending = chance.choice(
        endings + [[Not(Atom("open", (place,)))]] * 3 * (place in houses.CONTAINERS) if place else endings
    )

    def things(world: House) -> list[str]:
        return [name for name in houses.of_type(world, houses.ITEMS) if all(tests[t](world, name) for t in chosen)]

    def goal(world: House) -> list[Formula]:
        states = [Atom(state, (name,)) for name in things(world) if state]
        return [*states, *(Atom("placed", (name, place)) for name in things(world) if place), *ending]

    return Task(goal, things)
