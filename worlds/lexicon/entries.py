"""What a lexicon holds: words, and the formulas that they stand for."""

from __future__ import annotations

from collections.abc import Callable, Collection
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING

from wayword.logic.formulas import TRUE, Atom, Does, Formula, Var, all_of, conjuncts, free_variables, walk
from wayword.logic.instructions import OBJECT
from wayword.worlds.domain import ROOT, Domain
from wayword.worlds.lexicon.spelling import key_of

if TYPE_CHECKING:
    from wayword.worlds.lexicon.phrasebook import Phrasebook
    from wayword.worlds.lexicon.verb_definitions import VerbDefinition

_PARTICLES = frozenset({"on", "off", "up", "down", "out", "away", "back", "over"})
X, Y = Var("x"), Var("y")
VARIABLES = (X, Y, Var("z"), Var("w"))
ANY_ROLE = frozenset({"*"})  # filled by the next role said, whatever its preposition
Slots = tuple[tuple[frozenset[str], Var], ...]  # for each variable, the role words that can fill it
DIRECT: Slots = ((frozenset({OBJECT}), X),)


@dataclass(frozen=True)
class Meaning:
    formula: Formula
    forbids: Formula | None = None  # what "never ..." rules out, where that is more than the formula
    midway: Formula | None = None  # all that is meant if a later job moves the thing on: "fetch it and put it ..."
    guard: Formula = TRUE  # of which objects an action could make it true; only for choosing among senses


@dataclass(frozen=True, eq=False)
class Sense:
    """One meaning of a word. The parts of its formula that no action changes are what it needs of its objects."""

    slots: Slots
    read: Callable[[], Meaning]  # called on first use, as most words are never used
    domain: Domain
    visit: bool = False  # about where the robot is, so it lasts only if it is the last thing asked
    last_resort: bool = False  # applies only if it is the one sense that fits

    @cached_property
    def meaning(self) -> Meaning:
        return self.read()

    @cached_property
    def effect(self) -> Formula:
        return all_of(part for part in conjuncts(self.meaning.formula) if changes(part, self.domain))

    @cached_property
    def needs(self) -> tuple[Formula, ...]:
        """A type stands here as a predicate of one argument."""
        parts = conjuncts(self.meaning.formula)
        typed = [
            Atom(kind, (arg,))
            for part in parts
            if isinstance(part, Atom) and part.predicate in self.domain.predicates
            for arg, (_, kind) in zip(part.args, self.domain.predicates[part.predicate], strict=True)
            if isinstance(arg, Var) and kind != ROOT and kind not in self.domain.predicates
        ]
        return tuple(dict.fromkeys([*(part for part in parts if not changes(part, self.domain)), *typed]))

    @cached_property
    def needs_by_variable(self) -> dict[Var | None, list[Formula]]:
        """Under None, the needs that concern several objects at once."""
        sorted_needs: dict[Var | None, list[Formula]] = {None: [], **{var: [] for _, var in self.slots}}
        for need in self.needs:
            variables = free_variables(need)
            sorted_needs[variables[0] if len(variables) == 1 else None].append(need)
        return sorted_needs

    def variables_for(self, words: list[str]) -> list[Var] | None:
        """The variable that each role would fill; None unless the roles are just those that this sense has."""
        free = list(self.slots)
        if len(words) != len(free):
            return None
        variables = []
        for word in words:
            # A route is no argument, and nor is a source, which describes the object.
            is_apart = word in ("via", "without") or (word == "from" and OBJECT in words)
            slot = next((slot for slot in free if word in slot[0] or (slot[0] is ANY_ROLE and not is_apart)), None)
            if slot is None:
                return None
            free.remove(slot)
            variables.append(slot[1])
        return variables


def changes(formula: Formula, domain: Domain) -> bool:
    """Whether a step could make a difference to the formula."""
    return any(
        isinstance(part, Does)
        or (isinstance(part, Atom) and (part.predicate in domain.fluents or part.predicate in domain.derived))
        for part in walk(formula)
    )


class Senses(dict[str, list[Sense]]):
    """Senses by the key of their phrase, likeliest first."""

    def __init__(self) -> None:
        super().__init__()
        self.phrases: dict[str, str] = {}  # each key as it was first written

    def add(self, phrases: Collection[str], senses: Collection[Sense]) -> None:
        for key in dict.fromkeys(map(key_of, phrases)):
            self[key] = [*self.get(key, ()), *senses]
        for phrase in phrases:
            self.phrases.setdefault(key_of(phrase), phrase)
            if " " in phrase and (words := phrase.split())[-1] in _PARTICLES:
                self.setdefault(words[0], [])  # "switch", for "switch the lamp on"

    def of(self, phrase: str) -> list[Sense]:
        return self.get(key_of(phrase), [])


@dataclass
class Entries:
    """The words of one source: a file, or a domain's own names."""

    names: dict[str, list[str]] = field(default_factory=dict)  # an object's further names
    kinds: dict[str, list[str]] = field(default_factory=dict)  # the nouns that a noun covers
    nouns: Senses = field(default_factory=Senses)
    adjectives: Senses = field(default_factory=Senses)
    relations: Senses = field(default_factory=Senses)
    verbs: Senses = field(default_factory=Senses)
    statements: set[str] = field(default_factory=set)  # keys of verbs that are whole sentences: "the hand is empty"
    closings: set[str] = field(default_factory=set)  # participles that add nothing: "soil data ... is communicated"
    movers: set[str] = field(default_factory=set)  # nouns for the robot that name no object: "robby", "lift"
    qualities: list[list[str]] = field(default_factory=list)  # attribute values, each with its synonyms
    achievable: set[str] = field(default_factory=set)  # predicates that "a clean plate" asks the robot to bring about
    spellings: dict[str, str] = field(default_factory=dict)  # a pattern such as "location_#_#" for "l#-#"
    say: dict[str, str] = field(default_factory=dict)  # a sentence for each predicate
    steps: dict[str, str] = field(default_factory=dict)  # and for each action
    phrases: dict[str, str] = field(default_factory=dict)  # what the robot says on a topic, by `topic_key`
    definitions: list[VerbDefinition] = field(default_factory=list)  # verbs defined in English
    phrasebook: Phrasebook | None = None  # words taught by description

    def include(self, other: Entries) -> None:
        """Adds the other's words after these, which keep the first say."""
        for mine, theirs in (
            (self.nouns, other.nouns),
            (self.adjectives, other.adjectives),
            (self.relations, other.relations),
            (self.verbs, other.verbs),
        ):
            mine.update({key: mine[key] + senses if key in mine else senses for key, senses in theirs.items()})
            mine.phrases = theirs.phrases | mine.phrases
        self.names, self.kinds = other.names | self.names, other.kinds | self.kinds
        self.spellings, self.say, self.steps = (
            other.spellings | self.spellings,
            other.say | self.say,
            other.steps | self.steps,
        )
        self.definitions, self.phrasebook = self.definitions + other.definitions, self.phrasebook or other.phrasebook
        self.phrases = other.phrases | self.phrases
        self.qualities += other.qualities
        self.statements |= other.statements
        self.closings |= other.closings
        self.movers |= other.movers
        self.achievable |= other.achievable
