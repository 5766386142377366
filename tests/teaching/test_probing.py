import json
import random
from dataclasses import replace
from functools import partial

import pytest

from benchmarks.teaching.lirf_tasks import JOBS
from wayword import InputError
from wayword.cli import run_command
from wayword.teaching import (
    Example,
    SimulatedRobot,
    check_reward,
    learn_check,
    learn_policy,
    load_check,
    simulated_example,
)
from wayword.worlds.pddl.parser import parse_pddl

JARS = """(define (domain jars) (:types jar)
  (:predicates (sealed ?j - jar) (upright ?j - jar) (held ?j - jar) (leaking ?j - jar))
  (:action seal :parameters (?j - jar) :precondition (upright ?j) :effect (and (sealed ?j) (not (leaking ?j))))
  (:action lift :parameters (?j - jar) :precondition (not (held ?j)) :effect (held ?j))
  (:action tip :parameters (?j - jar) :precondition (and (held ?j) (upright ?j))
    :effect (and (not (upright ?j)) (when (not (sealed ?j)) (leaking ?j))))
  (:action right :parameters (?j - jar) :precondition (not (upright ?j)) :effect (upright ?j)))"""


def jar_problem(name, sealed):
    facts = f"(upright {name})" + f" (sealed {name})" * sealed
    return f"(define (problem p) (:domain jars) (:objects {name} - jar) (:init {facts}))"


def jars():
    cases = [(name, sealed) for name in ("jam", "honey", "pickle") for sealed in (True, False)]
    return [simulated_example(parse_pddl(JARS, jar_problem(*case)), f"sealed({case[0]})") for case in cases]


def test_it_finds_a_probe_whose_first_step_tells_nothing():
    learned = learn_check(jars())
    assert [step.predicate for step in learned.check.probe] == ["lift", "tip"]
    assert (learned.accuracy, learned.snapshot_accuracy) == (1, 0.5)


def test_a_door_that_sticks_is_tried_more_than_once():
    chance = random.Random(0)
    learned = learn_check([JOBS["door"].example(chance, n % 2 == 0) for n in range(60)], longest=2)
    assert [step.predicate for step in learned.check.probe] == ["open", "open"]


def test_examples_that_cannot_teach_are_refused():
    with pytest.raises(InputError, match="no probe of up to 1 step"):
        learn_check(jars(), longest=1)
    with pytest.raises(InputError, match="there are 3 and 0"):
        learn_check(jars()[::2])
    world = parse_pddl(JARS, jar_problem("jam", True))
    strange = [Example(partial(SimulatedRobot, world, ["sealed"]), ("sealed", "tin"), s, world) for s in (True, False)]
    with pytest.raises(InputError, match="about 'tin'"):
        learn_check(strange)


def test_a_saved_check_is_the_same_check(tmp_path):
    path = tmp_path / "sealed.json"
    assert learn_check(jars(), out=path).check == load_check(path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"format_version":1', '"format_version":9', "version 9"),
        ('"kind":"check"', '"kind":"cake"', "a cake, not a check"),
        ('["tip","jar1"]', '["tip","lid"]', "no role 'lid'"),
        (',["tip","jar1"]', "", "a step that its probe does not have"),
        ('"bias"', '"bais"', "damaged"),
        ("{", "", "not a check saved by wayword"),
    ],
)
def test_a_damaged_file_is_refused(tmp_path, old, new, message):
    learn_check(jars(), out=(path := tmp_path / "sealed.json"))
    path.write_text(path.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_check(path)


def test_the_commands_teach_and_use_a_check(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "jars.pddl").write_text(JARS)
    for name, jar, sealed in ("yes", "jam", True), ("no", "jam", False), ("job", "honey", False):
        (tmp_path / f"{name}.pddl").write_text(jar_problem(jar, sealed))
    teach = ["teach", "probing", "sealed(jam)", *["yes.pddl", "no.pddl"] * 3, "--domain", "jars.pddl", "--out"]
    assert run_command([*teach, "yes.pddl"]) == 2 and "will not be replaced" in capsys.readouterr().err
    assert run_command([*teach, "sealed.json", "--json"]) == 0
    assert json.loads(capsys.readouterr().out)["accuracy"] == 1
    use = ["use", "check", "sealed.json", "make the honey sealed", "--world", "job.pddl", "--domain", "jars.pddl"]
    assert run_command([*use, "--json"]) == 0
    steps = json.loads(capsys.readouterr().out)["steps"]
    assert [(step["action"], step["probe"]) for step in steps] == [("seal", False), ("lift", True), ("tip", True)]


def test_the_check_as_the_only_reward_trains_a_policy_for_what_cannot_be_seen():
    world, check = parse_pddl(JARS, jar_problem("honey", False)), learn_check(jars()).check
    chance = random.Random(0)

    def set_up():
        return SimulatedRobot(world, ["sealed"], slip=0.5, seed=chance.getrandbits(32))

    def steps(check):
        policy = learn_policy(set_up, world, check_reward(check, ("sealed", "honey")), episodes=300, longest=3)
        return [step.action for step in policy.perform(set_up())]

    assert steps(check) == ["seal"] * 3
    assert "seal" not in steps(replace(check, probe=(), weights=(), bias=1))
    with pytest.raises(InputError, match="cannot tell whether"):
        check_reward(check, ("held", "honey"))
