"""Random English instructions in a world's own words."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import islice, product

from hypothesis import strategies as st

from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Var, all_of
from wayword.logic.instructions import OBJECT
from wayword.testing.goal_strategies import drawn, one_of
from wayword.worlds.lexicon.entries import ANY_ROLE, Sense, Senses
from wayword.worlds.world import World

_MOST_TRIED = 2_000  # combinations of objects, for one sense
_MOST_FILLINGS = 200
_PATTERNS = ("{}", "{} and {}", "{}, then {}", "{}, but do not {}", "{} or {}")
_PLAINEST_FIRST = (OBJECT, "to", "in", "on", "at")


def instructions(world: World) -> st.SearchStrategy[str]:
    """One or two jobs, each a verb of the lexicon said of things that it suits. Some are impossible."""
    phrasebook = Phrasebook(world)
    if not (usages := phrasebook.verbs):
        raise InputError(f"{world.name}: no verb of the lexicon suits anything in the world; try `wayword lexicon`")

    def instruction(draw: st.DrawFn) -> str:
        def job() -> str:
            usage = one_of(draw, usages)
            return phrasebook.sentence(usage, one_of(draw, phrasebook.fillings(usage.sense)))

        pattern = one_of(draw, _PATTERNS)
        return pattern.format(*(job() for _ in range(pattern.count("{}"))))

    return drawn(instruction)


@dataclass(frozen=True, slots=True)
class Usage:
    """A phrase in one of its senses. `pattern` has a `{}` for each of the sense's variables."""

    phrase: str
    sense: Sense
    pattern: str


class Phrasebook:
    """Everything that a world's lexicon lets one ask for."""

    def __init__(self, world: World) -> None:
        self.scene = Scene(world)
        self.name = Namer(self.scene).short
        self.things = list(world.entities or world.objects)
        self._entries = self.scene.lexicon.entries
        self._fillings: dict[Sense, list[dict[Var, str]]] = {}

    @cached_property
    def verbs(self) -> list[Usage]:
        def pattern(phrase: str, sense: Sense) -> str:
            roles = [_preposition(words, first=not at) for at, (words, _) in enumerate(sense.slots)]
            return " ".join([phrase, *(f"{role} {{}}".strip() for role in roles)])

        return self._usable(self._entries.verbs, pattern)

    @cached_property
    def adjectives(self) -> list[Usage]:
        return self._usable(self._entries.adjectives, lambda phrase, _: f"{{}} should be {phrase}")

    @cached_property
    def usages(self) -> list[Usage]:
        relations = self._usable(self._entries.relations, lambda phrase, _: f"{{}} should be {phrase} {{}}")
        return [*self.verbs, *self.adjectives, *relations]

    def fillings(self, sense: Sense) -> list[dict[Var, str]]:
        """Different objects for the sense's variables, such as it suits."""
        if sense not in self._fillings:
            needs, variables = sense.needs_by_variable, [var for _, var in sense.slots]
            ranges = [self.scene.such_that(all_of([*needs[var]]), var, self.things) for var in variables]
            distinct = (names for names in islice(product(*ranges), _MOST_TRIED) if len({*names}) == len(names))
            fillings = (dict(zip(variables, names, strict=True)) for names in distinct)
            suited = (filling for filling in fillings if self.suits(sense, filling))
            self._fillings[sense] = list(islice(suited, _MOST_FILLINGS))
        return self._fillings[sense]

    def suits(self, sense: Sense, filling: Mapping[Var, str]) -> bool:
        return self.scene.holds(all_of([*sense.needs, sense.meaning.guard]), filling)

    def sentence(self, usage: Usage, filling: Mapping[Var, str]) -> str:
        first, *rest = usage.pattern.split("{}")
        names = [self.name(filling[var]) for _, var in usage.sense.slots]
        return first + "".join(name + text for name, text in zip(names, rest, strict=True))

    def _usable(self, senses: Senses, pattern: Callable[[str, Sense], str]) -> list[Usage]:
        """The senses that ask for a change, and that suit something in the world."""
        return [
            Usage(phrase, sense, pattern(phrase, sense))
            for key, phrase in senses.phrases.items()
            for sense in senses[key]
            if sense.effect != TRUE and self.fillings(sense)
        ]


def _preposition(words: frozenset[str], *, first: bool) -> str:
    if words is ANY_ROLE:
        return "" if first else "with"
    word = next((word for word in _PLAINEST_FIRST if word in words), min(words))
    return "" if word == OBJECT else word
