"""A robot guesses at an ambiguous instruction, and a simulated person who knows what was meant corrects it."""

from __future__ import annotations

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from statistics import fmean
from typing import Any

import wayword
from wayword.logic.formulas import Step
from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.house.model import House

MOST_CORRECTIONS = 3
ROOMS = ("hall", "kitchen", "study", "bedroom", "garage", "office")
COLORS = ("red", "blue", "green", "white", "black", "yellow")
THINGS, PLACES = ("mug", "book", "towel", "bottle", "pen"), ("table", "chair", "shelf", "desk")

# What the person says (model-written). The vague forms tell only that the guess is wrong.
INSTRUCTIONS = ("put the {thing} on the {place}", "take the {thing} to the {place}", "put a {thing} on a {place}")
VAGUE = {
    "thing": ("not that {thing}", "wrong {thing}", "no, the other {thing}", "no, a different {thing}"),
    "place": ("not that {place}", "wrong {place}", "no, the other {place}", "use a different {place}"),
}
PRECISE = {
    "thing": (
        "no, the {color} {thing}",
        "I meant the {color} {thing}",
        "not that {thing}, the {color} one",
        "sorry, the {thing} in the {room}",
        "take the {color} {thing} instead",
    ),
    "place": (
        "no, the {color} {place}",
        "on the {color} {place} instead",
        "it goes on the {place} in the {room}",
        "wrong {place}, I wanted the {color} one",
        "actually, put it on the {color} {place}",
    ),
    "way": ("not that way", "go another way", "no, take a different route"),
}


@dataclass(frozen=True)
class Episode:
    """What the person wants, and has not said in full."""

    house: House
    thing: str
    place: str
    shunned: frozenset[str]  # the two rooms of a passage, or none
    is_watching: bool  # corrects in mid-plan, and not only once the robot has finished


def add_options(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--seed", type=int, default=1, help="another seed draws other episodes")
    parser.add_argument("--misses", action="store_true", help="print each conversation that fails")


def run(data: Path | None, quick: bool, seed: int = 1, misses: bool = False) -> dict[str, Any]:
    rng = random.Random(seed)
    needed, chances = [], []
    for _ in range(20 if quick else 500):
        said: list[str] = []
        episode = _episode(rng)
        chances.append([_chance(episode, most) for most in range(MOST_CORRECTIONS + 1)])
        needed.append(_corrections_needed(episode, rng, said))
        if misses and needed[-1] is None:
            print(*said, sep=" | ")
    rates = [sum(n is not None and n <= most for n in needed) / len(needed) for most in range(MOST_CORRECTIONS + 1)]
    return {
        "episodes": len(needed),
        **{f"after_{n}": round(rate, 4) for n, rate in enumerate(rates)},
        "success": rates[-1],
        **{f"chance_after_{n}": round(fmean(each), 4) for n, each in enumerate(zip(*chances, strict=True))},
    }


def _chance(episode: Episode, corrections: int) -> float:
    """How often a robot would succeed that hears only which of the thing and the place is wrong, and tries another.

    It is given the way for nothing. The right thing is its i-th try and the right place its j-th, all equally likely.
    """
    types = [entity.type for entity in episode.house.entities.values()]
    things, places = (types.count(episode.house.entities[name].type) for name in (episode.thing, episode.place))
    return fmean(i + j <= corrections for i in range(things) for j in range(places))


def _episode(rng: random.Random) -> Episode:
    """The rooms form a ring. Two to four things, and two or three places, are alike but for colour and room."""
    rooms = rng.sample(ROOMS, rng.randint(4, len(ROOMS)))
    passages = [[room, rooms[index - 1]] for index, room in enumerate(rooms)]
    things: dict[str, dict[str, Any]] = {f"{room} counter": {"type": "counter", "in": room} for room in rooms}

    def alike(kind: str, count: int, *, loose: bool) -> Iterator[str]:
        for number, (room, color) in enumerate(
            zip(rng.sample(rooms, count), rng.sample(COLORS, count), strict=True), 1
        ):
            where = {"on": f"{room} counter"} if loose else {"in": room, "traits": ["surface"]}
            things[f"{kind}{number}"] = {"type": kind, "color": color, **where}
            yield f"{kind}{number}"

    kind, other_kind = rng.sample(THINGS, 2)
    thing = rng.choice(list(alike(kind, rng.randint(2, 4), loose=True)))
    list(alike(other_kind, 2, loose=True))
    minds_the_way = rng.random() < 0.25
    place = rng.choice(list(alike(rng.choice(PLACES), 1 if minds_the_way else rng.randint(2, 3), loose=False)))
    file = {"rooms": rooms, "passages": passages, "things": things, "robot": {"in": rng.choice(rooms)}}
    house = world_from_data(file, "ring", Path())
    assert isinstance(house, House)
    shunned = frozenset(rng.choice(passages) if minds_the_way else ())
    return Episode(house, thing, place, shunned, is_watching=minds_the_way or rng.random() < 0.7)


def _corrections_needed(episode: Episode, rng: random.Random, said: list[str]) -> int | None:
    """None unless the right thing ends in the right place, with all else where it was and no shunned passage used."""
    house, chat = episode.house, wayword.Conversation(episode.house, guess=True)
    nouns = {"thing": house.entities[episode.thing].type, "place": house.entities[episode.place].type}

    def say(pattern: str, about: str) -> str:
        room, color = house.holders(about)[-1], house.entities[about].attributes["color"]
        said.append(pattern.format(**nouns, room=room, color=color))
        return chat.say(said[-1], steps=0).status

    status = say(rng.choice(INSTRUCTIONS), episode.thing)
    while status in ("running", "done"):
        fault = _fault(episode, chat) if episode.is_watching or status == "done" else None
        if fault is None and status == "done":
            moved = [name for name in house.entities if chat.world.holder(name) != house.holder(name)]  # type: ignore[attr-defined]
            return len(said) - 1 if moved == [episode.thing] else None
        if fault is None:
            status = chat.advance(1).status
        elif len(said) > MOST_CORRECTIONS:
            return None
        else:
            patterns = VAGUE.get(fault, PRECISE[fault]) if len(said) == 1 and rng.random() < 0.5 else PRECISE[fault]
            status = say(rng.choice(patterns), episode.place if fault == "place" else episode.thing)
    said.append(status)
    return None


def _fault(episode: Episode, chat: wayword.Conversation) -> str | None:
    """The person sees the state, and the step that the robot is about to take."""
    now: Any = chat.world
    step = chat.plan[0] if chat.plan else None
    if step is None:
        return (
            "thing"
            if now.holder(episode.thing) == episode.house.holder(episode.thing)
            else ("place" if now.holder(episode.thing) != episode.place else None)
        )
    if step.action == "go" and {now.facts.of("robot_in")[0][1], step.args[0]} == episode.shunned:
        return "way"
    is_astray = step.action == "pick" and step.args[0] != episode.thing
    if is_astray and now.holder(step.args[0]) == episode.house.holder(step.args[0]):
        return "thing"
    is_misplacing = step == Step("put", (episode.thing, step.args[-1])) and step.args[-1] != episode.place
    return "place" if is_misplacing and now.entities[step.args[-1]].type == now.entities[episode.place].type else None
