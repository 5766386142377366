"""The planner and the text form, on random houses and goals."""

from pathlib import Path

from hypothesis import given, settings
from hypothesis import strategies as st

import wayword
from wayword import testing
from wayword.logic.formulas import Atom, Does, Equal, Exists, ForAll, map_children
from wayword.worlds.formats.loading import world_from_data

small_houses = testing.houses(max_rooms=3, max_things=4)
names = st.text(st.characters(categories=["L", "N", "P"]), min_size=1, max_size=6) | st.sampled_from(
    ["and", "not", "in", "open", "Mug", "mug", "2nd floor", "room|4", "thing"]
)


def renamed_data(value, new):
    if isinstance(value, dict):
        return {key: part if key in ("type", "traits") else renamed_data(part, new) for key, part in value.items()}
    return [renamed_data(part, new) for part in value] if isinstance(value, list) else new.get(value, value)


def renamed(formula, new):
    def term(old):
        return new.get(old, old)

    match formula:
        case Atom(name, args) | Does(name, args):
            return type(formula)(name, tuple(map(term, args)))
        case Equal(left, right):
            return Equal(term(left), term(right))
        case Exists(var, tuple(scope), body, count):
            formula = Exists(var, tuple(map(term, scope)), body, count)
        case ForAll(var, tuple(scope), body):
            formula = ForAll(var, tuple(map(term, scope)), body)
    return map_children(formula, lambda part: renamed(part, new))


@given(st.data())
def test_every_plan_replays_and_meets_its_goal(data):
    world = data.draw(small_houses)
    testing.assert_plan_replays(data.draw(testing.goals(world) | testing.formulas(world)), world)


@given(st.data())
def test_a_goal_that_a_walk_meets_is_never_impossible(data):
    world = data.draw(testing.houses())
    testing.assert_possible(*data.draw(testing.witnessed_goals(world)), world)


@given(st.data())
def test_slicing_never_changes_solvability(data):
    world = data.draw(small_houses)
    testing.assert_slicing_keeps_solvability(data.draw(testing.goals(world) | testing.formulas(world)), world)


@settings(max_examples=settings.default.max_examples // 2)
@given(st.data())
def test_small_tasks_cost_what_optimal_search_finds_on_the_whole_world(data):
    world = data.draw(small_houses)
    goal = data.draw(testing.witnessed_goals(world).map(lambda pair: pair[0]) | testing.goals(world))
    testing.assert_cheapest(goal, world)


@given(st.data())
def test_renaming_things_changes_nothing(data):
    file = data.draw(testing.house_files(max_rooms=3, max_things=4))
    world = world_from_data(file, "house", Path())
    goal, count = data.draw(testing.goals(world)), len(world.entities)
    new = dict(
        zip(world.entities, data.draw(st.lists(names, min_size=count, max_size=count, unique=True)), strict=True)
    )
    new |= {door: f"{new[door]} door" for door in world.members("door")}  # a door may not be called "open"
    things = {new[name]: renamed_data(thing, new) for name, thing in file["things"].items()}
    twin = world_from_data({**renamed_data(file, new), "things": things}, "house", Path())
    new |= dict(zip(world.members("count"), twin.members("count"), strict=True))
    ours, theirs = wayword.plan_goal(goal, world), wayword.plan_goal(renamed(goal, new), twin)
    assert (ours.status, ours.cost) == (theirs.status, theirs.cost)


@given(st.data())
def test_asking_a_b_a_gives_a_the_same_answer_twice(data):
    world = data.draw(small_houses).with_now("09:00")
    testing.assert_repeatable(data.draw(testing.goals(world)), data.draw(testing.goals(world)), world)


@given(st.data())
def test_asking_a_b_a_in_english_gives_a_the_same_answer_twice(data):
    world = data.draw(small_houses).with_now("09:00")
    first, other = (data.draw(testing.instructions(world)) for _ in range(2))
    before, _, after = (wayword.plan(text, world) for text in (first, other, first))
    assert before == after


@given(st.data())
def test_formulas_survive_printing_and_parsing(data):
    world = data.draw(small_houses)
    formula = data.draw(testing.formulas(world, depth=4))
    testing.assert_formula_survives_text(formula)
    testing.assert_formula_survives_text(renamed(formula, {name: data.draw(names) for name in world.objects}))
