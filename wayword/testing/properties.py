"""Ready properties of a whole world. Each gives the number of cases tried, or raises its smallest `Counterexample`."""

from __future__ import annotations

import random
from collections.abc import Callable, Hashable
from contextlib import suppress
from dataclasses import dataclass
from typing import TYPE_CHECKING, TypeVar

from hypothesis import HealthCheck, Verbosity, find, settings
from hypothesis import strategies as st
from hypothesis.errors import NoSuchExample

from wayword.logic.deadline import OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.formulas import FALSE, Atom, Formula, all_of
from wayword.planner.outcomes import Solved
from wayword.planning import plan, understand
from wayword.testing.counterexamples import Counterexample
from wayword.testing.describing import assert_description_reads_back
from wayword.testing.goal_strategies import walks, witnessed_goals
from wayword.testing.instruction_strategies import Phrasebook, instructions
from wayword.testing.language import (
    assert_arrives,
    assert_keeps_its_roles,
    assert_names,
    assert_opposites_differ,
    assert_reads_back,
    assert_understood,
)
from wayword.testing.planning import assert_engine_agrees, assert_plan_replays, assert_possible
from wayword.worlds.world import World

if TYPE_CHECKING:
    from wayword.planner.engines.registry import Engine

Case = TypeVar("Case")

_PLACES = 4  # tried for each verb of motion
MOST_NAMED = 2_000  # things; in a larger world, a sample


@dataclass(frozen=True, slots=True)
class Trial:
    """How the properties are tried."""

    engine: str | Engine | None = None
    examples: int = 50  # for each property that draws its cases
    seed: int = 0
    timeout: float = 5.0  # for each plan; a case that takes longer is passed over


DEFAULT_TRIAL = Trial()


def every_thing_can_be_named(world: World, trial: Trial = DEFAULT_TRIAL) -> int:
    """Its own name, each name that the lexicon gives it, and the words that readings use all pick out just it."""
    phrasebook = Phrasebook(world)
    given, things = phrasebook.scene.lexicon.entries.names, phrasebook.things
    is_type = phrasebook.scene.lexicon.things.is_common_noun  # Such a name need not pick out one thing.
    if len(things) > MOST_NAMED:
        things = [*given, *random.Random(trial.seed).sample(things, MOST_NAMED)]
    cases = {(phrase, thing) for thing in things for phrase in given.get(thing, ())}
    for thing in things:
        if thing != (said := phrasebook.name(thing)) or not is_type(thing):
            cases |= {(said, thing), (said if is_type(thing) else thing, thing)}
    for phrase, thing in sorted(cases, key=lambda case: (len(case[0]), case)):
        assert_names(phrase, thing, world)
    return len(cases)


def every_phrase_reads_back(world: World, trial: Trial = DEFAULT_TRIAL) -> int:
    """Each word of the lexicon can be used, and a fact that is put into words reads back as something true."""
    phrasebook = Phrasebook(world)
    for usage in phrasebook.verbs + phrasebook.adjectives:
        if not phrasebook.scene.lexicon.places(usage.phrase):  # These take every relation, in good English or bad.
            assert_understood(usage, phrasebook)
    for usage in phrasebook.usages:
        assert_keeps_its_roles(usage, phrasebook)
    assert_opposites_differ(phrasebook)

    def new_facts_read_back(walk: Solved) -> None:
        for predicate in sorted(world.domain.fluents):
            for fact in walk.world.facts.of(predicate):
                if fact not in world.facts:
                    assert_reads_back(Atom(predicate, fact[1:]), walk.world, world)

    return len(phrasebook.usages) + _search(walks(world), new_facts_read_back, trial, lambda walk: walk.actions)


def every_move_arrives(world: World, trial: Trial = DEFAULT_TRIAL) -> int:
    """Each verb that says where to is planned, and judged by what the steps change and not by its own formula."""
    phrasebook = Phrasebook(world)
    moves = [usage for usage in phrasebook.verbs if usage.pattern.endswith(" to {}")]
    # Synonyms share their senses, so one usage of each is enough.
    distinct = {(usage.sense.effect, len(usage.sense.slots)): usage for usage in moves}
    cases = [(usage, filling) for usage in distinct.values() for filling in phrasebook.fillings(usage.sense)[:_PLACES]]
    for usage, filling in cases:
        assert_arrives(usage, filling, phrasebook, trial.timeout)
    return len(cases)


def every_plan_replays(world: World, trial: Trial = DEFAULT_TRIAL) -> int:
    """An instruction's plan is legal and meets its goal, and the engine finds one wherever there is one."""

    def holds_for(instruction: str) -> None:
        try:
            result = plan(instruction, world, guess=True, timeout=trial.timeout)
        except Exception as error:
            raise Counterexample(instruction, f"planning raised {error!r}") from error
        if result.status == "timeout":
            raise OutOfTime
        if result.formula not in (None, FALSE):
            goal = all_of(filter(None, [result.formula, result.rules]))
            try:
                assert_plan_replays(goal, world, timeout=trial.timeout)
                if trial.engine is not None:
                    assert_engine_agrees(goal, world, trial.engine, timeout=trial.timeout)
            except Counterexample as found:
                raise Counterexample(instruction, found.fault) from None

    return _search(instructions(world), holds_for, trial, str)


def possible_goals_get_plans(world: World, trial: Trial = DEFAULT_TRIAL) -> int:
    """A goal that a random walk meets is never called impossible."""

    def holds_for(case: tuple[Formula, Solved]) -> None:
        assert_possible(*case, world, timeout=trial.timeout)
        if trial.engine is not None:
            assert_engine_agrees(case[0], world, trial.engine, timeout=trial.timeout)

    return _search(witnessed_goals(world), holds_for, trial, lambda case: case[0])


def descriptions_read_back(world: World, trial: Trial = DEFAULT_TRIAL) -> int:
    """The goal of an instruction, described and planned again, is an equivalent goal and raises no question."""

    def holds_for(instruction: str) -> None:
        with suppress(InputError):
            assert_description_reads_back(understand(instruction, world), world, timeout=trial.timeout)

    return _search(instructions(world), holds_for, trial, str)


PROPERTIES = (
    every_thing_can_be_named,
    every_phrase_reads_back,
    every_move_arrives,
    every_plan_replays,
    possible_goals_get_plans,
)


def _search(
    cases: st.SearchStrategy[Case], check: Callable[[Case], None], trial: Trial, key: Callable[[Case], Hashable]
) -> int:
    """Each case is judged once: planning is slow, and a second look could fall on the other side of the time limit."""
    verdicts: dict[Hashable, Counterexample | None] = {}
    passed_over = set()

    def fails(case: Case) -> bool:
        if (name := key(case)) not in verdicts:
            verdicts[name] = None
            try:
                check(case)
            except Counterexample as found:
                verdicts[name] = found
            except OutOfTime:
                passed_over.add(name)
        return verdicts[name] is not None

    quietly = settings(
        max_examples=trial.examples,
        database=None,
        deadline=None,
        derandomize=False,
        verbosity=Verbosity.quiet,
        suppress_health_check=list(HealthCheck),
    )
    with suppress(NoSuchExample):
        find(cases, fails, settings=quietly, random=random.Random(trial.seed))
    if failures := [found for found in verdicts.values() if found]:
        raise min(failures, key=lambda found: len(found.shown))
    return len(verdicts) - len(passed_over)
