"""Prohibitions about kinds, which are checked as written and enter the search only when broken."""

import random
from pathlib import Path

import pytest

import wayword
from benchmarks.speed import houses
from benchmarks.speed.sentences import Sentences
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import all_of, conjuncts
from wayword.logic.text import read, show
from wayword.logic.truth import Trace
from wayword.planner.lazy_rules import LazyRules
from wayword.planner.outcomes import Impossible
from wayword.planner.replay import replay, traced
from wayword.planner.solve import solve
from wayword.worlds.formats import load_world
from wayword.worlds.formats.loading import world_from_data

FLAT = load_world("flat")
COUNT = 400


def listed(kind):
    return "{" + ", ".join(f"{kind}{n}" for n in range(COUNT)) + "}"


@pytest.fixture(scope="module")
def stable():
    """Each stall has a bin and a brush, and opens off a long aisle."""
    things = {f"bin{n}": {"in": f"stall{n}", "traits": ["container"]} for n in range(COUNT)}
    things |= {f"brush{n}": {"in": f"stall{n}", "traits": ["portable"]} for n in range(COUNT)}
    things |= {
        "tray": {"in": "stall3", "traits": ["portable", "surface"]},
        "pot": {"in": "stall9", "traits": ["container"]},
    }
    things["brush3"] = {"on": "tray", "traits": ["portable"]}
    passages = [[f"stall{n}", f"stall{n + 1}"] for n in range(COUNT - 1)]
    data = {
        "rooms": [f"stall{n}" for n in range(COUNT)],
        "passages": passages,
        "things": things,
        "robot": {"in": "stall0"},
    }
    return world_from_data(data, "stable", Path())


RULE = read(f"forall ?a in {listed('brush')}: forall ?b in {listed('bin')}: always not in(?a, ?b)")


def test_only_the_broken_instance_of_a_rule_about_pairs_is_taken_in(stable):
    job = read("placed(brush1, bin2)")
    rules = LazyRules([job, RULE], Trace(stable))
    assert rules.goal() == job
    assert rules.tighten(traced(solve(job, stable, Deadline(60)).actions, stable, Deadline()))
    assert show(rules.goal()) == "placed(brush1, bin2) and always not in(brush1, bin2)"
    assert rules.origins(conjuncts(rules.goal())) == [job, RULE]


def test_a_job_that_breaks_the_rule_is_impossible_and_the_rule_is_named_whole(stable):
    job = read("placed(brush1, bin2)")
    assert solve(all_of([job, RULE]), stable, Deadline(60)).demands == (job, RULE)


def test_a_choice_is_made_that_keeps_the_rule(stable):
    goal = all_of([read("exists ?y in {bin1, bin2, bin3, pot}: placed(brush1, ?y)"), RULE])
    assert solve(goal, stable, Deadline(60)).world.holder("brush1") == "pot"


def test_the_rule_binds_what_comes_along_with_the_thing_that_is_named(stable):
    goal = all_of([read("placed(tray, bin3)"), RULE])
    solved = solve(goal, stable, Deadline(60))
    assert "pick(brush3)" in map(str, solved.steps)
    replay(solved.actions, goal, stable)


@pytest.mark.parametrize(
    "goal",
    [
        'placed(milk, me) and always not (exists ?x in thing: carried(?x) and robot_in("living room"))',
        'placed(wine, Nora) and always not (carried(wine) and open("cellar door"))',
        "(exists ?x in {mug1, mug2}: placed(?x, bed))"
        " and (forall ?x in thing: always not (carried(?x) and robot_in(hall)))",
        "hot(soup) and placed(soup, Nora) and (forall ?x in thing: always not (in(?x, Nora) and hot(?x)))",
    ],
)
def test_a_conflict_with_a_rule_is_proved_without_an_engine(goal, monkeypatch):
    monkeypatch.delattr("wayword.planner.engines.registry.run_engine")
    assert len(solve(read(goal), FLAT, Deadline(60)).demands) >= 2


def test_what_lifts_a_bar_is_fetched_first():
    goal = read("placed(apple, shelf) and placed(knife, shelf) and (not robot_in(kitchen) unless holding(towel))")
    found = list(map(str, solve(goal, FLAT, Deadline(60)).steps))
    assert found.index("pick(towel)") < found.index("go(kitchen)")


def test_a_room_is_emptied_and_nothing_else_is_moved(monkeypatch):
    monkeypatch.delattr("wayword.planner.engines.registry.run_engine")
    movable = [fact[1] for fact in FLAT.facts.of("portable")]
    goal = read(" and ".join(f'not in("{x}", kitchen) and not (carried("{x}") and robot_in(kitchen))' for x in movable))
    picked = {step.args[0] for step in solve(goal, FLAT, Deadline(60)).steps if step.action == "pick"}
    assert picked == {name for name in movable if "kitchen" in FLAT.holders(name)}


def test_a_row_of_locked_rooms_is_passed_a_few_at_a_time():
    spec = houses.house(rng := random.Random(0), rooms=4, things=16)
    last = houses.add_locked_rooms(rng, spec, 14)
    world = world_from_data(spec, "cells", Path())
    assert [step.action for step in solve(read(f"robot_in({last})"), world, Deadline(60)).steps].count("unlock") == 14
    assert isinstance(solve(read(f"robot_in({last}) and always not holding(key9)"), world, Deadline(60)), Impossible)


def test_ordinary_instructions_with_prohibitions_are_settled_without_an_engine(monkeypatch):
    monkeypatch.delattr("wayword.planner.engines.registry.run_engine")
    sentences, rng = Sentences(FLAT), random.Random(0)
    statuses = [wayword.plan(sentences.one(rng), FLAT, guess=True, timeout=60).status for _ in range(25)]
    assert statuses.count("plan") >= 12 and "timeout" not in statuses
