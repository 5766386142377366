"""The instructions that are searched: a few clauses, each a verb with a description for each of its things."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import combinations

from wayword.grammar.generate.from_trees import phrase, say
from wayword.grammar.words.closed_classes import THING
from wayword.grounding.describe.referring import is_code
from wayword.logic.instructions import Description, Do, Pronoun, Property, Reference, Role, Together
from wayword.teaching.words.deeds import SLOTS, Act, Stage

# Costs are negative log-probabilities, so the shortest instruction is the likeliest.
CLAUSE = 2.0
WORD = 2.0
_WIDER_NOUN = 1.5  # "the fruit", where "the apples" would do
_LANDMARK = 0.9  # "on the desk" is less likely than "red", and "in the study" less again
_NAME, _CODE = 0.5, 3.5  # "Nora"; but mug1 means nothing in another world
_MOST_PROPERTIES = 2
_FIRST, _LAST = (Act("locked", False), Act("open")), (Act("open", False), Act("locked"), Act("robot_in"))


@dataclass(frozen=True, slots=True)
class Selection:
    description: Description
    cost: float
    members: tuple[frozenset[str], ...]  # in each world


@dataclass(frozen=True, slots=True)
class Clause:
    act: Act
    job: Do  # with SLOTS for the descriptions
    selections: tuple[Selection, ...]


class Selector:
    """Finds what descriptions fit in several worlds at once. It is a fast guide: the pipeline has the last word."""

    def __init__(self, stages: Sequence[Stage]) -> None:
        self._stages = stages
        self._having: list[dict[str | Property, set[str]]] = [defaultdict(set) for _ in stages]
        for stage, having in zip(stages, self._having, strict=True):
            for name in stage.world.entities or stage.world.objects:
                features: list[str | Property] = [*self._nouns(name, stage), *stage.properties(name)]
                for feature in features:
                    having[feature].add(name)

    def fitting(self, things: Iterable[tuple[int, str]], most: int = _MOST_PROPERTIES) -> list[Selection]:
        """The descriptions that are true of any of the things, each given with its world's number. Cheapest first."""
        costs: dict[Description, float] = {}
        for index, name in things:
            stage = self._stages[index]
            properties = stage.properties(name)
            for noun, cost in self._nouns(name, stage).items():
                is_name = noun == name and name not in stage.nouns(name)
                for chosen in (
                    some for size in range(1 if is_name else most + 1) for some in combinations(properties, size)
                ):
                    if sum(each.target is not None for each in chosen) < 2:
                        extra = sum(WORD + _LANDMARK * _remoteness(each, stage) for each in chosen)
                        bare = is_name and (is_code(name) or stage.lexicon.things.is_person(name))
                        costs[Description(noun, "name" if bare else "the", chosen)] = cost + extra
        return sorted((self._selection(*item) for item in costs.items()), key=lambda each: each.cost)

    def _selection(self, description: Description, cost: float) -> Selection:
        members = (
            frozenset(having[description.noun]).intersection(*(having[each] for each in description.properties))
            for having in self._having
        )
        return Selection(description, cost, tuple(members))

    @staticmethod
    def _nouns(name: str, stage: Stage) -> dict[str, float]:
        nouns = {noun: WORD + _WIDER_NOUN * bool(rank) for rank, noun in enumerate(stage.nouns(name))}
        if ("portable", name) in stage.world.facts and stage.world.entities:
            nouns[THING] = WORD + _NAME
        is_telling = not is_code(name) or not stage.world.entities
        return {name: WORD + (_NAME if is_telling else _CODE)} | nouns


def _remoteness(quality: Property, stage: Stage) -> int:
    return 1 + stage.lexicon.things.means_rooms(quality.target.noun) if isinstance(quality.target, Description) else 0


def quantified(selection: Selection, determiner: str, count: int = 1) -> Selection:
    return replace(selection, description=replace(selection.description, determiner=determiner, count=count))  # type: ignore[arg-type]


def cost_of(clauses: Iterable[Clause]) -> float:
    """A description is paid for once: the second time it is "it" or "them"."""
    listed = list(clauses)
    selections = {each.description: each.cost for clause in listed for each in clause.selections}
    return CLAUSE * len(listed) + sum(selections.values())


def instruction(clauses: Iterable[Clause]) -> str:
    """Things are opened first and closed last. In between, each is changed and then moved."""
    listed = list(clauses)
    moved = {each.selections[0].description for each in listed if len(each.selections) > 1}

    def stage(clause: Clause) -> tuple[object, ...]:
        order = [*_FIRST, None, *_LAST].index(clause.act if clause.act in _FIRST + _LAST else None)
        thing, is_held = clause.selections[0].description, clause.act == Act("holding")
        return order, is_held, thing not in moved, phrase(thing), len(clause.selections), clause.act

    jobs: list[Do] = []
    last = None
    for clause in sorted(listed, key=stage):
        jobs.append(_job(clause, last))
        last = clause.selections[0].description
    return say(Together(tuple(jobs)))


def _job(clause: Clause, last: Description | None) -> Do:
    fillers: list[Reference] = [each.description for each in clause.selections]
    if last and fillers[0] == last:
        fillers[0] = Pronoun("them" if last.determiner == "all" or last.count > 1 else "it")
    given = {Description(slot, "name"): filler for slot, filler in zip(SLOTS, fillers, strict=False)}
    return Do(clause.job.verb, tuple(Role(role.word, given[role.filler]) for role in clause.job.roles))  # type: ignore[index]
