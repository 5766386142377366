import json
import random

import pytest

import wayword
from benchmarks.pddl_samples import SAMPLES, blocks
from benchmarks.speed import houses
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.text import read, show
from wayword.planner.distances import reach_costs
from wayword.planner.outcomes import Impossible
from wayword.planner.replay import InvalidPlan, replay
from wayword.planner.slice.relevance import slices
from wayword.planner.solve import solve
from wayword.worlds.domain import GroundAction
from wayword.worlds.pddl.goal import read_goal
from wayword.worlds.pddl.parser import parse_pddl

FLAT = wayword.load_world("flat")


def outcome(goal, world=FLAT, **options):
    return solve(read_goal(goal, world), world, Deadline(60), **options)


def steps(goal, world=FLAT):
    return " ".join(map(str, outcome(goal, world).steps))


@pytest.fixture
def build(tmp_path):
    def load(spec):
        (tmp_path / "house.json").write_text(json.dumps(spec))
        return wayword.load_world(tmp_path / "house.json")

    return load


def two_rooms(things, **robot):
    return {"rooms": ["hall", "den"], "passages": [["hall", "den"]], "things": things, "robot": {"in": "hall", **robot}}


def test_a_prohibition_takes_the_long_way():
    assert steps("robot_in(kitchen)") == "go(study) go(kitchen)"
    assert steps("robot_in(kitchen) and always not robot_in(study)") == "go(living room) go(kitchen)"


def test_passing_through_early_is_not_the_visit():
    assert steps("eventually (robot_in(kitchen) and eventually robot_in(study))") == "go(study) go(kitchen) go(study)"


def test_next_means_the_very_next_step():
    assert "open(fridge) go(study) go(kitchen)" in steps(
        "holding(milk) and always (does open(fridge) implies next does go(study))"
    )


def test_a_container_is_closed_again_unless_the_goal_opens_it():
    assert "pick(milk) close(fridge)" in steps("placed(milk, me)")
    assert "close" not in steps("placed(milk, me) and eventually does open(fridge)")


def test_tidiness_yields_to_the_goal():
    assert "close" not in steps("placed(milk, me) and always not does close(fridge)")


def test_a_free_thing_is_preferred_to_a_persons(build):
    world = build(two_rooms({"Al": {"type": "person", "in": "hall"}, "pen1": {"with": "Al"}, "pen2": {"in": "den"}}))
    assert steps("exists ?x in {pen1, pen2}: holding(?x)", world).endswith("pick(pen2)")
    assert steps("holding(pen1)", world) == "go(Al) pick(pen1)"


def test_a_thing_is_delivered_without_its_bag(build):
    world = build(two_rooms({"basket": {"in": "hall", "traits": ["portable", "container"]}, "pen": {"in": "basket"}}))
    assert steps("in(pen, den)", world) == "go(basket) pick(pen) go(den) put(pen, den)"


def test_one_mug_is_not_carried_in_another_unless_the_goal_puts_it_there(build):
    spec = two_rooms({"shelf": {"in": "hall"}, "desk": {"in": "den"}, "mug1": {"on": "shelf"}, "mug2": {"on": "shelf"}})
    world = build(spec | {"passages": [{"between": ["hall", "den"], "length": 9}]})
    assert steps("placed(mug1, desk) and placed(mug2, desk)", world).count("go(den)") == 2
    assert "put(mug1, mug2)" in steps("placed(mug1, mug2) and placed(mug2, desk)", world)


def test_a_hand_is_freed_to_save_a_journey(build):
    things = {
        "key": {},
        "table": {"in": "hall"},
        "desk": {"in": "den"},
        "cup1": {"on": "table"},
        "cup2": {"on": "table"},
    }
    world = build(two_rooms(things, hands=2, holding=["key"]))
    assert outcome("placed(cup1, desk) and placed(cup2, desk)", world).cost == 8


@pytest.mark.parametrize(
    ("goal", "ending", "last", "demands"),
    [
        ("placed(sofa, bed)", "fixed", "portable(sofa)", 1),
        ('locked("bathroom door")', "fixed", 'exists ?key in thing: key_of("bathroom door", ?key)', 1),
        ("placed(milk, desk) and clean(mug1) and always not robot_in(study)", "forbidden", "robot_in(study)", 2),
        ("holding(wine) and always not open(drawer)", "forbidden", "open(drawer)", 2),
        ("(not robot_in(kitchen) until holding(knife)) and holding(knife)", "forbidden", "robot_in(kitchen)", 1),
        ("holding(knife) and hot(soup) and holding(bread)", "clash", "holding(bread)", 2),
        ("in(mug1, study) and in(mug1, sink)", "clash", "in(mug1, sink)", 2),
        ("in(apple, bedroom) and next_to(apple, desk)", "clash", "next_to(apple, desk)", 2),
    ],
)
def test_the_cause_of_failure_is_found(goal, ending, last, demands):
    found = outcome(goal)
    assert (found.ending, show(found.chain[-1]), len(found.demands)) == (ending, last, demands)


def test_one_thing_cannot_serve_two_goals():
    world = parse_pddl(
        """(define (domain d) (:types room item kind)
        (:predicates (here ?r - room) (road ?a ?b - room) (is ?i - item ?k - kind) (lies ?i - item ?r - room)
                     (carries ?i - item ?k - kind) (stocked ?k - kind ?r - room))
        (:action go :parameters (?a ?b - room) :precondition (and (here ?a) (road ?a ?b))
         :effect (and (here ?b) (not (here ?a))))
        (:action take :parameters (?i - item ?k - kind ?r - room) :precondition (and (here ?r) (lies ?i ?r) (is ?i ?k))
         :effect (and (carries ?i ?k) (not (lies ?i ?r)) (not (stocked ?k ?r))))
        (:action leave :parameters (?i - item ?k - kind ?r - room)
         :precondition (and (here ?r) (carries ?i ?k) (is ?i ?k))
         :effect (and (lies ?i ?r) (stocked ?k ?r) (not (carries ?i ?k)))))""",
        """(define (problem p) (:objects a b c - room jar1 cup1 cup2 - item jar cup - kind)
        (:init (here a) (road a b) (road b a) (road b c) (road c b)
               (is jar1 jar) (is cup1 cup) (is cup2 cup) (lies jar1 a) (lies cup1 a) (lies cup2 a)))""",
    )
    assert outcome("stocked(jar, b) and stocked(jar, c)", world).ending == "clash"
    assert len(outcome("stocked(cup, b) and stocked(cup, c)", world).steps) == 6


def test_a_small_world_is_searched_to_its_end():
    found = outcome("on(b0, b1) and on(b1, b0) and down(b2)", blocks(3)[0])
    assert (found.ending, list(map(show, found.demands))) == ("exhausted", ["on(b0, b1)", "on(b1, b0)"])


@pytest.mark.parametrize("sample", SAMPLES)
def test_small_pddl_tasks_get_the_cheapest_plan(sample):
    world, goal = sample(2, seed=5)
    assert outcome(goal, world).cost == outcome(goal, world, engine="fast-downward-opt", sliced=False).cost


@pytest.mark.parametrize("sample", SAMPLES)
def test_larger_pddl_tasks_are_solved(sample):
    world, goal = sample(7 if sample.__name__ == "tour" else 15, seed=1)
    assert outcome(goal, world).world.holds(read_goal(goal, world))


def test_a_large_house_is_sliced_to_what_matters(build):
    rng = random.Random(3)
    spec = houses.house(rng, rooms=300, things=3000)
    goal = " and ".join(f"placed({item}, {surface})" for item, surface in houses.errands(rng, spec))
    houses.add_vault(rng, spec)
    world = build(spec)
    part = next(slices(read(goal), world, Deadline()))
    assert sum(kind == "thing" for kind in part.objects.values()) <= 9
    assert outcome(goal, world).world.holds(read(goal))
    stuck = outcome("holding(ring)", world)
    assert stuck.ending == "circular"
    assert 'holding("vault key")' in map(show, stuck.chain)


@pytest.mark.parametrize("rooms", [8, 200])
def test_nothing_can_be_taken_into_a_room_that_cannot_be_entered(build, rooms):
    spec = houses.house(rng := random.Random(5), rooms=rooms, things=10 * rooms)
    houses.add_vault(rng, spec)
    start, other = spec["robot"]["in"], next(room for room in spec["rooms"] if room != spec["robot"]["in"])
    spec["things"] |= {"chest": {"in": "vault", "traits": ["container"]}, "broom": {"in": start}}
    world = build(spec)
    assert outcome("in(broom, vault)", world).chain
    assert outcome(f"in(broom, {other}) and always not robot_in({other})", world).ending == "forbidden"


@pytest.mark.parametrize(
    ("text", "shelved"),
    [
        ("put all the books on the shelf", 40),
        ("put 25 books on the shelf", 25),
        ("put all the books on the shelf, then go to {room}", 40),
        ("go to {room}, then put all the books on the shelf", 40),
    ],
)
def test_many_things_are_moved_a_few_at_a_time(build, text, shelved):
    rng = random.Random(4)
    spec = houses.house(rng, rooms=20, things=200)
    houses.add_books(rng, spec, 40)
    result = wayword.plan(text.format(room=spec["rooms"][0]), build(spec))
    assert (result.status, len(result.world.facts.matching("placed", 1, "shelf"))) == ("plan", shelved)


def test_nearness_is_the_cost_of_getting_there():
    assert reach_costs(FLAT, ["shelf", "bed", "kitchen"]) == {"shelf": 1, "bed": 3, "kitchen": 2}


def test_running_out_of_time_is_not_impossible():
    with pytest.raises(OutOfTime):
        solve(read("placed(wine, me)"), FLAT, Deadline(0))
    assert not isinstance(outcome("placed(wine, me)"), Impossible)


@pytest.mark.parametrize(
    ("actions", "cause"),
    [
        ([("go_to_room", "kitchen", "hall")], "step 1, go.kitchen., cannot be taken"),
        ([("go_to_room", "study", "hall"), ("fly", "kitchen")], "step 2.*not an action"),
        ([("go_to_room", "study", "hall"), ("go_to_room", "kitchen", "study")], "do not meet the goal"),
    ],
)
def test_the_replay_refuses_a_bad_plan(actions, cause):
    goal = read("robot_in(kitchen) and always not robot_in(study)")
    with pytest.raises(InvalidPlan, match=cause):
        replay([GroundAction(name, tuple(args)) for name, *args in actions], goal, FLAT)


def test_twins_are_shared_out_among_several_choices(build):
    people = {name: {"type": "person", "in": "den"} for name in ("Al", "Bo", "Cy")}
    world = build(
        two_rooms({"shelf": {"in": "hall"}, **{f"towel{n}": {"on": "shelf"} for n in range(5)}, **people}, hands=3)
    )
    goal = "forall ?p in {Al, Bo, Cy}: exists ?t in {towel0, towel1, towel2, towel3, towel4}: placed(?t, ?p)"
    assert sum(name.startswith("towel") for name in next(slices(read(goal), world, Deadline())).objects) == 3
    assert outcome(goal, world).cost == 11


def test_a_clash_is_seen_through_choices():
    assert outcome("at least 2 ?x in {knife, bread, apple}: holding(?x)").ending == "clash"
    assert outcome("(exists ?r in room: placed(towel, ?r)) and in(towel, sink)").ending == "clash"


def test_a_thing_is_taken_to_its_landmark_and_not_the_other_way():
    assert steps("next_to(apple, laptop)").endswith("put_next_to(apple, laptop)")


@pytest.mark.parametrize("count", [8, 20])
def test_many_errands_in_turn_are_done_in_turn(build, count):
    rng = random.Random(5)
    spec = houses.house(rng, rooms=30, things=300)
    pairs = houses.errands(rng, spec, count)
    result = wayword.plan(", then ".join(f"put {item} on {to}" for item, to in pairs), build(spec), timeout=60)
    assert [step.args for step in result.steps if step.action == "put" and step.args in pairs] == pairs
    assert not any(("open", name) in result.world.facts for name in houses.with_trait(spec, "container"))


@pytest.mark.parametrize(
    "ban", ["take the pen into the den", "carry the pen through the den", "enter the den with the pen"]
)
def test_a_thing_inside_a_carried_thing_is_carried(build, ban):
    world = build(two_rooms({"mug": {"in": "hall"}, "pen": {"in": "mug"}}))
    result = wayword.plan(f"pick up the mug and go to the den, but never {ban}", world)
    assert result.status == "plan"
    assert ("in", "pen", "hall") in result.world.facts
