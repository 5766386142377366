"""Load, battery and time in houses, and numeric fluents in PDDL."""

from pathlib import Path

import pytest
from hypothesis import given

from tests.planner.depot import depots
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.text import show
from wayword.planner.outcomes import Impossible, Solved
from wayword.planner.replay import InvalidPlan, replay
from wayword.planner.solve import solve
from wayword.worlds.domain import GroundAction
from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.pddl.goal import read_goal
from wayword.worlds.pddl.parser import parse_pddl

NINE = 9 * 3600
MILL = {
    "now": "09:00",
    "rooms": ["office", "yard", "shed", "loft"],
    "passages": [
        {"between": ["office", "yard"], "length": 10},
        {"between": ["yard", "shed"], "length": 30},
        {"between": ["yard", "loft"], "length": 5},
        {"between": ["office", "loft"], "length": 20},
    ],
    "things": {
        "me": {"type": "person", "in": "office"},
        "desk": {"in": "office"},
        "lamp": {"in": "office", "switched_on": False},
        "dock": {"in": "yard", "traits": ["charges"]},
        "sack1": {"in": "loft", "traits": ["portable"], "weight": 4},
        "sack2": {"in": "loft", "traits": ["portable"], "weight": 4},
        "anvil": {"in": "loft", "traits": ["portable"], "weight": 40},
        "crate": {"in": "loft", "traits": ["portable", "container"], "weight": 2},
        "brick": {"in": "crate", "traits": ["portable"], "weight": 5},
        "saw": {"in": "shed", "traits": ["portable"], "weight": 1},
        **{f"nail{n}": {"in": ["shed", "yard"][n % 2], "traits": ["portable"]} for n in range(40)},
    },
    "robot": {"in": "office", "hands": 2, "payload": 6, "battery": 70, "drain": 1},
}


def outcome(text, **changes):
    world = world_from_data(MILL | changes, "mill", Path())
    return solve(read_goal(text, world), world, Deadline(60))


def steps(text, **changes):
    return list(map(str, outcome(text, **changes).steps))


def at(event, seconds):
    return (
        f"(not {event}) until ({event} and step_start() >= {NINE + seconds} and step_start() <= {NINE + seconds + 5})"
    )


def test_what_is_too_heavy_for_one_trip_takes_two():
    found = steps("placed(sack1, desk) and placed(sack2, desk)")
    assert [step[:3] for step in found if step[:3] in ("pic", "put")] == ["pic", "put", "pic", "put"]


def test_a_container_is_emptied_if_its_contents_make_it_too_heavy():
    solved = outcome("placed(crate, desk)")
    assert "pick(brick)" in map(str, solved.steps)
    assert solved.world.holder("brick") != "crate"


def test_a_charging_stop_is_added_only_where_it_is_needed():
    assert "charge(dock)" not in steps("placed(sack1, me)")
    solved = outcome("placed(saw, me)")
    assert list(map(str, solved.steps)).count("charge(dock)") == 1
    assert solved.world.numbers["battery",] >= 0


def test_a_rule_on_the_load_in_one_room_changes_the_route():
    assert steps("placed(sack1, me) and always not (robot_in(yard) and load() > 3)")[-4:-2] == [
        "pick(sack1)",
        "go(office)",
    ]


def test_the_step_itself_starts_at_its_time_and_other_jobs_are_not_kept_waiting():
    solved = outcome(f"{at('does switch_on(lamp)', 600)} and placed(sack1, me)")
    assert str(solved.steps[-1]) == "switch_on(lamp)"
    assert (solved.starts[0], solved.starts[-1], solved.world.clock) == (NINE, NINE + 600, NINE + 601)


def test_jobs_with_times_are_done_in_the_order_of_their_times():
    found = steps(f"{at('does switch_on(lamp)', 600)} and {at('does pick(sack1)', 300)}")
    assert found.index("pick(sack1)") < found.index("switch_on(lamp)")


def test_a_job_with_a_deadline_goes_first():
    found = steps(f"switched_on(lamp) and eventually (holding(saw) and clock() <= {NINE + 42})")
    assert found.index("pick(saw)") < found.index("switch_on(lamp)")


def test_a_wait_of_a_given_length_is_one_step():
    goal = "eventually (does switch_on(lamp) and next (does wait(90.5) and next does switch_off(lamp)))"
    assert steps(goal) == ["go(lamp)", "switch_on(lamp)", "wait(90.5)", "switch_off(lamp)"]


def test_night_hours_are_waited_out_across_midnight():
    quiet = "always not (robot_in(shed) and (time_of_day() >= 79200 or time_of_day() < 21600))"
    solved = outcome(f"holding(saw) and {quiet}", now="23:00")
    assert solved.starts[list(map(str, solved.steps)).index("go(shed)")] == 86_400 + 21_600


def test_a_way_round_beats_a_long_wait():
    assert steps("robot_in(loft) and always not (robot_in(yard) and time_of_day() < 43200)") == ["go(loft)"]


def test_a_rule_about_hours_binds_all_through_a_wait():
    shut = f"always not (robot_in(office) and clock() >= {NINE + 100} and clock() < {NINE + 200})"
    assert "go(office)" in steps(f"{at('does switch_on(lamp)', 600)} and {shut}")


@pytest.mark.parametrize(
    ("goal", "limit", "allowed", "needed", "is_built_in"),
    [
        ("placed(anvil, me)", "load() <= payload()", 6, 40, True),
        ("placed(saw, me) and always not does charge()", "battery() >= 0", 0, -10, True),
        ("placed(sack1, desk) and always not (robot_in(office) and load() > 3)", "load() <= 3", 3, 4, False),
        (
            f"eventually (holding(saw) and clock() <= {NINE + 41})",
            f"clock() <= {NINE + 41}",
            NINE + 41,
            NINE + 42,
            False,
        ),
    ],
)
def test_a_conflict_in_numbers_is_proved_and_measured(goal, limit, allowed, needed, is_built_in):
    found = outcome(goal).shortfall
    assert (show(found.limit), found.allowed, found.needed, found.is_built_in) == (limit, allowed, needed, is_built_in)


def test_replay_refuses_a_step_past_a_limit_and_a_wait_of_no_length():
    world = world_from_data(MILL, "mill", Path())
    there, back = GroundAction("go_to_room", ("loft", "office")), GroundAction("go_to_room", ("office", "loft"))
    with pytest.raises(InvalidPlan, match=r"step 4.*battery\(\) >= 0"):
        replay([there, back] * 2, read_goal("true", world), world)
    for text in "soon", "-5", "nan":
        with pytest.raises(InvalidPlan):
            replay([GroundAction("wait", (text,))], read_goal("true", world), world)


@pytest.mark.parametrize(
    ("goal", "cause"),
    [
        ("eventually clock() - battery() > 50000", "only with a fixed number"),
        ("batery() > 3", "did you mean 'battery'"),
        ("weight() > 3", "takes 1"),
        ("eventually does wait(soon)", "number of seconds"),
    ],
)
def test_numbers_that_cannot_be_planned_for_are_refused(goal, cause):
    with pytest.raises(InputError, match=cause):
        outcome(goal)


@given(depots())
def test_plans_and_proofs_agree_with_exhaustive_search(depot):
    found = solve(depot.goal(), depot.world(), Deadline(60))
    assert depot.accepts(found.steps) if isinstance(found, Solved) else not depot.is_possible()


def jugs(small, large):
    return parse_pddl(
        """(define (domain jugs) (:functions (amount ?j) (room ?j))
          (:action fill :parameters (?j) :effect (assign (amount ?j) (room ?j)))
          (:action empty :parameters (?j) :effect (assign (amount ?j) 0))
          (:action pour :parameters (?a ?b) :precondition (not (= ?a ?b))
            :effect (and (when (<= (+ (amount ?a) (amount ?b)) (room ?b))
                           (and (increase (amount ?b) (amount ?a)) (assign (amount ?a) 0)))
                         (when (> (+ (amount ?a) (amount ?b)) (room ?b))
                           (and (assign (amount ?b) (room ?b)) (decrease (amount ?a) (- (room ?b) (amount ?b))))))))""",
        f"""(define (problem p) (:domain jugs) (:objects small large)
          (:init (= (amount small) 0) (= (amount large) 0) (= (room small) {small}) (= (room large) {large})))""",
    )


def test_a_numeric_puzzle_is_solved_or_refuted_in_process():
    world = jugs(3, 5)
    assert solve(read_goal("(= (amount large) 4)", world), world, Deadline(60)).world.numbers["amount", "large"] == 4
    world = jugs(2, 6)
    assert isinstance(solve(read_goal("(= (amount large) 3)", world), world, Deadline(60)), Impossible)


def test_a_step_that_reads_a_value_not_given_cannot_be_taken():
    world = parse_pddl(
        """(define (domain tolls) (:predicates (at ?p)) (:functions (purse) (toll ?a ?b))
          (:action drive :parameters (?a ?b) :precondition (at ?a)
            :effect (and (not (at ?a)) (at ?b) (decrease (purse) (toll ?a ?b)))))""",
        """(define (problem p) (:domain tolls) (:objects a b c)
          (:init (at a) (= (purse) 9) (= (toll a b) 2) (= (toll b c) 3)))""",
    )
    solved = solve(read_goal("(at c)", world), world, Deadline(60))
    assert (len(solved.steps), solved.world.numbers["purse",]) == (2, 4)


def test_a_long_chore_meets_its_deadline_first_and_never_strands_the_robot():
    nails = ", ".join(f"nail{n}" for n in range(1, 34, 2))
    goal = f"(forall ?x in {{{nails}}}: placed(?x, desk)) and eventually (placed(sack1, me) and clock() <= {NINE + 60})"
    found = steps(goal, robot=MILL["robot"] | {"hands": 1, "battery": 100, "drain": 1.1})
    assert found.index("give(sack1, me)") < 10 and found.count("charge(dock)") >= 3
