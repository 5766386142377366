"""A simulated teacher with an invented language. It sees only the steps that the robot took."""

from __future__ import annotations

import random
from collections.abc import Sequence
from functools import cache

from benchmarks.teaching import houses
from wayword.grammar.tokens import Scanner
from wayword.logic.formulas import Step
from wayword.results import Result
from wayword.worlds.house.model import House
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

SLIPS = 0.05  # the share of descriptions in which one word is wrong
_SYNONYMS = 0.25  # the share of meanings that have two words
_SAYS_WHERE = 0.15
_NEEDLESS_COLOR = 0.3
_UNFOLLOWED = ("the", "from")


class Teacher:
    """The seed decides its words, whether the verb comes first or last, and on which side adjectives go."""

    def __init__(self, seed: int, world: World, slips: float = SLIPS) -> None:
        self._chance, self._slips, self._lexicon = random.Random(seed), slips, lexicon_of(world)
        self._verb_last, self._adjective_last = seed % 3 == 1, seed % 3 != 0
        self._used: list[str] = []
        self._words = cache(self._coin)

    def __call__(self, result: Result) -> str:
        words = self.say(point_of(result.steps), result.start).split()
        if self._chance.random() < self._slips:
            words[self._chance.randrange(len(words))] = self._chance.choice(self._used)
        return " ".join(words)

    def say(self, step: Step, world: World) -> str:
        assert isinstance(world, House)
        thing, *place = (self._phrase(name, world) for name in step.args)
        holder = world.holder(step.args[0])
        if step.action == "pick" and holder and self._chance.random() < _SAYS_WHERE:
            thing += [self._word("from"), *self._phrase(holder, world)]
        rest = [*thing, *([self._word(f"after {step.action}"), *place[0]] if place else [])]
        verb = [self._word("switch"), self._word(step.action)] if "switch" in step.action else [self._word(step.action)]
        return " ".join([*rest, *verb] if self._verb_last else [*verb, *rest])

    def _phrase(self, name: str, world: World) -> list[str]:
        entity = world.entities[name]
        if entity.type == "person":
            return [self._word(name)]
        words, color = [self._word(entity.type)], entity.attributes.get("color")
        has_rivals = sum(other.type == entity.type for other in world.entities.values()) > 1
        if color and (has_rivals or self._chance.random() < _NEEDLESS_COLOR):
            words.insert(self._adjective_last, self._word(color))
        return [self._word("the"), *words]

    def _word(self, meaning: str) -> str:
        return self._chance.choice(self._words(meaning))

    def _coin(self, meaning: str) -> list[str]:
        chance, start = self._chance, len(self._used)
        wanted = 1 + (meaning not in _UNFOLLOWED and chance.random() < _SYNONYMS)
        while len(self._used) < start + wanted:
            word = "".join(
                chance.choice("bdfgklmnprstvz") + chance.choice("aeiou") for _ in range(chance.randint(2, 3))
            )
            if word not in self._used and Scanner(word, self._lexicon).unknown_words():
                self._used.append(word)
        return self._used[start:]


def point_of(steps: Sequence[Step]) -> Step:
    """The last step, but for closing again what was opened on the way. Tools go unmentioned."""
    opened = {step.args for step in steps if step.action == "open"}
    done = [step for step in steps if step.action != "close" or step.args not in opened]
    is_tidying = len(done) < len(steps)
    last = next((step for step in reversed(done) if step.action != "go" or not is_tidying), steps[-1])
    return last if last.action in ("put", "give", "put_next_to") else Step(last.action, last.args[:1])


def wish(chance: random.Random, world: House) -> Step:
    """Something worth asking for here."""
    items, facts = houses.of_type(world, houses.ITEMS), world.facts
    places = [*houses.SURFACES, *houses.CONTAINERS, "sink"]
    wishes = {
        "go": [(name,) for name in [*houses.ROOMS, *houses.SURFACES, *houses.DEVICES, "Ann", "Bob"]],
        "pick": [(name,) for name in items],
        "put": [(name, place) for name in items for place in places if world.holder(name) != place],
        "give": [(name, person) for name in items for person in ("Ann", "Bob")],
        "open": [(name,) for name in houses.CONTAINERS if ("open", name) not in facts],
        "close": [(name,) for name in houses.CONTAINERS if ("open", name) in facts],
        "switch_on": [(name,) for name in houses.DEVICES if ("switched_on", name) not in facts],
        "switch_off": [(name,) for name in houses.DEVICES if ("switched_on", name) in facts],
        "wash": [(name,) for name in houses.of_type(world, houses.DISHES) if ("clean", name) not in facts],
        **{action: [(name,) for name in houses.of_type(world, houses.FOODS)] for action in ("heat", "cool", "slice")},
    }
    action = chance.choice([action for action in [*wishes, "put", "put", "pick"] if wishes[action]])
    return Step(action, chance.choice(wishes[action]))
