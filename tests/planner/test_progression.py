from hypothesis import given
from hypothesis import strategies as st

import wayword
from wayword.logic.formulas import FALSE, TRUE, Step
from wayword.logic.text import read, show
from wayword.logic.truth import Trace
from wayword.planner.replay import Replay
from wayword.planner.temporal.progression import after, at_end, awaited, limits
from wayword.testing.goal_strategies import formulas, goals, walks
from wayword.testing.house_strategies import houses

FLAT = wayword.load_world("flat")


def progressed(goal, house, actions):
    run = Replay(house)
    left = after(goal, run.trace, stepped=False)
    for action in actions:
        run.take(action)
        left = after(left, run.trace, stepped=True)
    return left, run.trace


@given(houses(), st.data())
def test_what_is_left_at_the_end_agrees_with_truth_on_the_trace(house, data):
    walk = data.draw(walks(house))
    for goal in data.draw(formulas(house)), data.draw(goals(house)):
        left, trace = progressed(goal, house, walk.actions)
        assert trace.holds(at_end(left)) == trace.holds(goal)


@given(houses(), st.data())
def test_no_part_of_a_good_trace_breaks_the_limits(house, data):
    walk, goal = data.draw(walks(house)), data.draw(st.one_of(formulas(house), goals(house)))
    run = Replay(house)
    kept = [run.trace.holds(limits(goal))]
    for action in walk.actions:
        run.take(action)
        kept.append(run.trace.holds(limits(goal)))
    assert all(kept) or not run.trace.holds(goal)


def left_after(text, *changes, lenient=False):
    trace = Trace(FLAT)
    left = after(read(text), trace, stepped=False)
    for change in changes:
        trace.extend(Step("go"), change)
        left = after(left, trace, stepped=True, lenient=lenient)
    return left


def test_a_sequence_keeps_only_its_rest():
    goal = "eventually (open(fridge) and eventually holding(milk))"
    assert left_after(goal, {("holding", "milk"): True}, {("holding", "milk"): False}) == read(goal)
    assert left_after(goal, {("open", "fridge"): True}) == read("eventually holding(milk)")


def test_a_count_goes_down_and_stays_one_quantifier():
    left = left_after("at least 2 ?x in {mug1, mug2, glass}: eventually holding(?x)", {("holding", "mug2"): True})
    assert show(left) == "exists ?x in {mug1, glass}: eventually holding(?x)"


def test_what_others_break_binds_again_once_mended_and_the_rest_still_binds():
    goal, opened = "always not (open(fridge) or open(drawer))", {("open", "fridge"): True}
    assert left_after(goal, opened) == FALSE
    assert left_after(goal, opened, {("open", "fridge"): False}, lenient=True) == read(
        "always not open(fridge) and always not open(drawer)"
    )


def test_limits_keep_prohibitions_and_order_but_ask_for_nothing():
    goal = read("holding(milk) and eventually open(drawer) and (not open(fridge) until holding(mug1))")
    assert limits(goal) == read("not open(fridge) unless holding(mug1)")
    assert limits(read("eventually open(drawer)")) == TRUE


def test_only_the_first_of_a_sequence_is_awaited():
    goal = read("eventually (does open(a) and eventually does pick(b)) and eventually does pick(c)")
    assert list(map(show, awaited(goal))) == ["does open(a)", "does pick(c)"]
