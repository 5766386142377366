"""Hypothesis strategies and ready properties, to test a domain, a lexicon or an engine."""

from wayword.testing.counterexamples import Counterexample
from wayword.testing.describing import assert_description_reads_back
from wayword.testing.goal_strategies import formulas, goals, walks, witnessed_goals
from wayword.testing.house_strategies import house_files, houses
from wayword.testing.instruction_strategies import instructions
from wayword.testing.language import assert_names, assert_reads_back
from wayword.testing.planning import (
    assert_cheapest,
    assert_engine_agrees,
    assert_formula_survives_text,
    assert_plan_replays,
    assert_possible,
    assert_repeatable,
    assert_slicing_keeps_solvability,
)
from wayword.testing.properties import (
    PROPERTIES,
    Trial,
    descriptions_read_back,
    every_move_arrives,
    every_phrase_reads_back,
    every_plan_replays,
    every_thing_can_be_named,
    possible_goals_get_plans,
)

__all__ = [
    "PROPERTIES",
    "Counterexample",
    "Trial",
    "assert_cheapest",
    "assert_description_reads_back",
    "assert_engine_agrees",
    "assert_formula_survives_text",
    "assert_names",
    "assert_plan_replays",
    "assert_possible",
    "assert_reads_back",
    "assert_repeatable",
    "assert_slicing_keeps_solvability",
    "descriptions_read_back",
    "every_move_arrives",
    "every_phrase_reads_back",
    "every_plan_replays",
    "every_thing_can_be_named",
    "formulas",
    "goals",
    "house_files",
    "houses",
    "instructions",
    "possible_goals_get_plans",
    "walks",
    "witnessed_goals",
]
