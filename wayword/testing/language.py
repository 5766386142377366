"""What must be true of a world's words. Each function raises `Counterexample` if it is not."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import product

from wayword.grammar.generate.from_formulas import Wording
from wayword.grammar.parsing import NotUnderstood, parse, parse_reference
from wayword.grounding.goals.lowering import candidates
from wayword.grounding.outcomes import Unmatched
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.definitions import predicates_in
from wayword.logic.errors import InputError
from wayword.logic.formulas import FALSE, TRUE, Atom, Formula, Var, named_objects, walk
from wayword.logic.instructions import Description
from wayword.logic.text import show
from wayword.planner.replay import Replay
from wayword.planning import plan_goal, understand
from wayword.testing.counterexamples import Counterexample
from wayword.testing.instruction_strategies import Phrasebook, Usage
from wayword.worlds.lexicon.spelling import key_of
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_OPPOSITES = (
    (("open", "opened"), ("close", "closed", "shut")),
    (("lock", "locked"), ("unlock", "unlocked")),
    (("on", "turn on", "switch on"), ("off", "turn off", "switch off")),
    (("clean", "wash"), ("dirty",)),
    (("hot", "heat", "warm"), ("cold", "cool", "chill")),
    (("full", "fill"), ("empty",)),
    (("on", "above", "over", "on top of"), ("under", "below", "beneath", "underneath")),
    (("left of",), ("right of",)),
)


def assert_names(phrase: str, thing: str, world: World) -> None:
    """The noun phrase picks out the thing, and nothing else."""
    try:
        readings = [found for found in parse_reference(phrase, lexicon_of(world)) if isinstance(found, Description)]
        named = (replace(found, determiner="name") if found.determiner == "a" else found for found in readings)
        meant = next(filter(None, (candidates(found, world) for found in named)), [])
    except (NotUnderstood, Unmatched):
        raise Counterexample(phrase, f"it should name {thing}, but is not understood") from None
    if meant != [thing]:
        raise Counterexample(phrase, f"it should name {thing}, but names {' or '.join(meant[:5]) or 'nothing'}")


def assert_reads_back(fact: Atom, state: World, world: World) -> None:
    """A fact of a later state, put into words and asked for in `world`, asks for something true in that state.

    Words that the grammar does not take are passed over: a lexicon's sentences are written for people.
    """
    statement = Wording(world, Namer(Scene(world)).short).formula(fact)
    sentence = statement.replace(" is ", " should be ", 1) if " is " in statement else f"make sure that {statement}"
    if (goal := _goal(sentence, world)) is not None and not state.holds(goal):
        raise Counterexample(sentence, f"it is how {show(fact)} is said, but it reads back as {show(goal)}")


def assert_understood(usage: Usage, phrasebook: Phrasebook) -> None:
    """A phrase can be said of things that it suits."""
    sentence = phrasebook.sentence(usage, phrasebook.fillings(usage.sense)[0])
    try:
        next(parse(sentence, phrasebook.scene.lexicon))
    except NotUnderstood as error:
        raise Counterexample(sentence, f"the lexicon defines it, but it is not understood: {error}") from None


def assert_keeps_its_roles(usage: Usage, phrasebook: Phrasebook) -> None:
    """Asking for x on y is not said back as y on x. "With" goes either way: one loads a van with a box."""
    world, filling = phrasebook.scene.world, phrasebook.fillings(usage.sense)[0]
    sentence = phrasebook.sentence(usage, filling)
    if len(filling) == 2 and " with " not in usage.pattern and (goal := _goal(sentence, world)) is not None:
        first, second = map(phrasebook.name, filling.values())
        link = usage.pattern.split("{}")[1].removeprefix(" should be")
        said = [Wording(world, phrasebook.name).formula(part) for part in walk(goal) if isinstance(part, Atom)]
        if (turned := f"{second} is{link}{first}") in said and f"{first} is{link}{second}" not in said:
            raise Counterexample(sentence, f'it reads back as "{turned}"')


def assert_arrives(usage: Usage, filling: Mapping[Var, str], phrasebook: Phrasebook, timeout: float) -> None:
    """After "go to x", or "take it to x", the domain's own facts have something at x that was not."""
    world = phrasebook.scene.world
    sentence, place = phrasebook.sentence(usage, filling), filling[usage.sense.slots[-1][1]]
    goal = _goal(sentence, world)
    if goal is None or place not in named_objects(goal) or predicates_in(goal) & world.definitions.keys():
        return
    if world.for_goal(goal) is not world:  # a person who is led arrives through a derived fact
        return
    result, run = plan_goal(goal, world, timeout=timeout), Replay(world)
    changed = {fact for action in result.actions for fact in run.take(action) if place in fact[1:]}
    if result.steps and not any(fact in result.world.facts for fact in changed):
        raise Counterexample(sentence, f"its plan ends with {result.steps[-1]}, and nothing has come to {place}")


def assert_opposites_differ(phrasebook: Phrasebook) -> None:
    """Words such as "open" and "close", or "on" and "under", never ask for the same."""
    world = phrasebook.scene.world
    for one, other in _opposite_usages(phrasebook):
        for filling in phrasebook.fillings(other.sense)[:1] if one.sense.effect == other.sense.effect else ():
            sentence, opposite = (phrasebook.sentence(usage, filling) for usage in (other, one))
            if (goal := _goal(sentence, world)) is not None and goal == _goal(opposite, world):
                raise Counterexample(sentence, f'it asks for {show(goal)}, just as "{opposite}" does')


def _opposite_usages(phrasebook: Phrasebook) -> Iterator[tuple[Usage, Usage]]:
    usages = [usage for usage in phrasebook.usages if not usage.sense.last_resort]
    for sides in _OPPOSITES:
        for one, other in product(
            *([usage for usage in usages if key_of(usage.phrase) in map(key_of, side)] for side in sides)
        ):
            if [var for _, var in one.sense.slots] == [var for _, var in other.sense.slots]:
                yield one, other


def _goal(sentence: str, world: World) -> Formula | None:
    """None unless the grammar gives the sentence one clear meaning, which some step could bear on."""
    try:
        goal = understand(sentence, world)
    except InputError:
        return None
    return None if goal in (TRUE, FALSE) else goal
