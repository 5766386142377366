from dataclasses import replace
from pathlib import Path

import pytest

import wayword
from wayword.logic.formulas import Step
from wayword.logic.text import read
from wayword.planner.execution.executor import PATIENCE, Executor
from wayword.planner.execution.progress import Done, Stuck
from wayword.planner.simulation import SimulatedHouse, world_after
from wayword.session.run import Run
from wayword.worlds.formats.loading import world_from_data
from wayword.worlds.house.model import Thing
from wayword.worlds.pddl.parser import parse_pddl
from wayword.worlds.world import Entity

FLAT = wayword.load_world("flat")


def begun(text, *, mapped=True):
    robot = SimulatedHouse(FLAT)
    run = Run(robot, FLAT if mapped else robot.floor_plan())
    run.begin(text)
    return run, robot


def steps(run):
    return list(map(str, run.executor.steps))


def run_until(run, step):
    while step not in steps(run):
        assert run.step(), run.message


def test_with_nothing_amiss_it_takes_the_planned_steps():
    run, _ = begun("put the milk on the shelf")
    assert run.finish() == "done"
    assert run.executor.steps == wayword.plan("put the milk on the shelf", FLAT).steps


@pytest.mark.parametrize("known", ["floor plan", "nothing"])
def test_it_searches_within_its_prohibitions_and_shuts_what_it_opens(known):
    robot = SimulatedHouse(FLAT, failure_rate=0.2, seed=1)
    run = Run(robot, robot.floor_plan() if known == "floor plan" else None)
    run.begin("put the milk on the shelf but stay out of the study")
    assert run.finish() == "done"
    assert robot.world.holds(read("placed(milk, shelf) and not open(fridge) and not open(drawer)"))
    assert "go(study)" not in steps(run)
    assert not all(attempt.worked for attempt in run.executor.attempts)


@pytest.mark.parametrize("as_rule", [False, True])
def test_a_prohibition_binds_while_some_of_its_rooms_are_unknown(as_rule):
    run = Run(SimulatedHouse(FLAT))
    run.rules += ["never enter the study or the cellar"] * as_rule
    run.begin("bring me the milk" + ", and never enter the study or the cellar" * (not as_rule))
    assert run.finish() == "done"
    assert "go(study)" not in steps(run)


def test_all_means_those_not_yet_seen_too():
    run, robot = begun("open all the drawers", mapped=False)
    assert run.finish() == "done"
    assert ("open", "drawer") in robot.world.facts
    assert "go(cellar)" in steps(run)


@pytest.mark.parametrize(
    "condition", ["the kettle is off", "there is a hammer in the cellar", "the milk is in the fridge"]
)
def test_a_condition_is_judged_once_its_things_are_seen(condition):
    run, robot = begun(f"if {condition}, turn off the television", mapped=False)
    assert run.finish() == "done"
    assert ("switched_on", "television") not in robot.world.facts


def test_an_absent_thing_is_reported_after_a_whole_search():
    run, _ = begun("bring me a banana", mapped=False)
    assert run.finish() == "impossible"
    assert "banana" in run.message
    assert {"open(toolbox)", "close(toolbox)", "open(cupboard)"} <= set(steps(run))


def test_a_moved_thing_is_found_and_the_visit_before_it_is_not_repeated():
    run, robot = begun("go to the bathroom, then put the apple on the shelf")
    run_until(run, "go(bathroom)")
    robot.move("apple", "cupboard")
    assert run.finish() == "done"
    assert ("placed", "apple", "shelf") in robot.world.facts
    assert steps(run).count("go(bathroom)") == 1


def test_a_thing_taken_where_the_robot_may_not_go_is_reported_missing():
    run, robot = begun("bring me the apple but stay out of the bathroom")
    robot.move("apple", "bathroom")
    assert run.finish() == "impossible"
    assert "apple went missing" in run.message


@pytest.mark.parametrize(
    "text",
    [
        "put the apple on the bed",
        "go to the bed, then to the kitchen",
        "go to the bedroom",
        "take the apple to the bed",
    ],
)
def test_nothing_is_searched_for_when_the_target_lies_in_a_forbidden_room(text):
    run = Run(SimulatedHouse(FLAT), FLAT)
    run.rules += ["never go in the bedroom"]
    run.begin(text)
    assert (run.finish(), steps(run)) == ("impossible", [])
    assert "never go in the bedroom" in run.message


def test_another_is_searched_for_when_the_one_known_lies_in_a_forbidden_room():
    spec = {"rooms": ["hall", "den"], "passages": [["hall", "den"]], "robot": {"in": "hall"}}
    things = {"box": {"in": "hall", "open": False}, "pen1": {"in": "den"}}
    known = world_from_data({**spec, "things": things}, "h", Path())
    real = world_from_data({**spec, "things": {**things, "pen2": {"in": "box"}}}, "h", Path())
    run = Run(SimulatedHouse(real), known)
    run.begin("pick up a pen but stay out of the den")
    assert run.finish() == "done"
    assert "pick(pen2)" in steps(run)


def test_a_door_found_locked_is_named():
    run, robot = begun("go to the bathroom")
    robot.set_state("bathroom door", "locked", True)
    assert run.finish() == "impossible"
    assert "bathroom door is locked" in run.message


def test_a_nearer_equal_does_not_turn_it_round():
    run, robot = begun("put a book on the shelf")
    run.step()
    planned = run.executor.plan
    (chosen,) = (step.args[0] for step in planned if step.action == "pick")
    robot.move("book1" if chosen == "book2" else "book2", robot.observe().room)
    assert run.finish() == "done"
    assert run.executor.steps[1:] == planned


def test_a_changed_instruction_keeps_progress_and_forgives_the_past():
    run, robot = begun("go to the study, then put the apple on the shelf")
    run_until(run, "pick(apple)")
    run.change("go to the study, then put the apple on the bed, and never enter the study")
    assert run.finish() == "done"
    assert steps(run).count("go(study)") == 1
    assert ("placed", "apple", "bed") in robot.world.facts


def test_a_second_match_brings_a_question_and_the_answer_lasts():
    run, robot = begun("put the mug in the sink", mapped=False)
    assert run.finish() == "question"
    assert [option.id for option in run.options] == ["mug1", "mug2"]
    with pytest.raises(wayword.InputError, match="fits none"):
        run.answer("the purple one")
    run.answer("the blue one")
    assert run.finish() == "done"
    run.begin("wash it and put it on the shelf")
    assert run.finish() == "done"
    assert ("placed", "mug2", "shelf") in robot.world.facts


def test_what_is_not_understood_moves_nothing():
    run, _ = begun("frobnicate the wibble")
    assert (run.finish(), run.executor.attempts) == ("not_understood", [])


class Jammed(SimulatedHouse):
    """Some steps never work, whatever it reports."""

    jammed, reports = (), False

    def act(self, step):
        return self.reports if str(step) in self.jammed else super().act(step)


@pytest.mark.parametrize("reports", [False, True])
def test_a_step_that_never_works_is_gone_round_or_named(reports):
    rooms = ["hall", "study", "kitchen", "living room"]
    passages = [["hall", "study"], ["study", "kitchen"], ["hall", "living room"]]
    passages.append({"between": ["living room", "kitchen"], "length": 3})
    things = {"fridge": {"in": "kitchen", "open": False}, "milk": {"in": "fridge"}}
    house = world_from_data(
        {"rooms": rooms, "passages": passages, "things": things, "robot": {"in": "hall"}}, "h", Path()
    )
    robot = Jammed(house)
    robot.jammed, robot.reports = ("go(study)", "open(fridge)"), reports
    run = Run(robot, house)
    run.begin("go to the kitchen")
    assert run.finish() == "done"
    assert steps(run) == ["go(living room)", "go(kitchen)"]
    run.begin("pick up the milk")
    assert run.finish() == "stuck"
    assert f"{PATIENCE} times to open the fridge" in run.message


def test_the_steps_are_bounded():
    executor = Executor(SimulatedHouse(FLAT), FLAT, max_steps=3)
    executor.begin(read("holding(hammer)"))
    while executor.step():
        pass
    assert (executor.outcome, len(executor.attempts)) == (Stuck(out_of_steps=True), 3)


def test_a_sight_that_makes_no_sense_is_refused():
    class Muddled(SimulatedHouse):
        def observe(self):
            return replace(super().observe(), things={"pen": Thing(Entity("pen"), holder="pot")})

    with pytest.raises(wayword.InputError, match="'pen' in 'pot', which it does not report"):
        Run(Muddled(FLAT))


def test_a_pddl_world_is_run_on_reported_facts():
    domain = """(define (domain roads) (:predicates (at ?a) (road ?a ?b))
        (:action drive :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b))
            :effect (and (not (at ?a)) (at ?b))))"""
    problem = """(define (problem p) (:domain roads) (:objects a b c d)
        (:init (at a) (road a b) (road b d) (road b c) (road c d)) (:goal (and)))"""
    known = parse_pddl(domain, problem)

    class Car:
        world = known.changed({("road", "b", "d"): False})

        def observe(self):
            return {
                fact: fact in self.world.facts for fact in known.facts.of("road") if ("at", fact[1]) in self.world.facts
            }

        def act(self, step):
            self.world = world_after(step, self.world)
            return True

    executor = Executor(Car(), known)
    executor.begin(read("at(d)"))
    while executor.step():
        pass
    assert executor.outcome == Done()
    assert executor.steps == tuple(Step("drive", tuple(pair)) for pair in ("ab", "bc", "cd"))
