import pytest

import wayword
from benchmarks.pddl_samples import blocks, gripper
from wayword.logic.text import read
from wayword.worlds.pddl.parser import parse_pddl, read_pddl

DOMAIN = """(define (domain Café) ; a comment (with a bracket
  (:requirements :adl)
  (:types Cup Pot - vessel table)
  (:predicates (On ?v - (either Cup Pot) ?t - table) (full?v - vessel) (kind ?v ?k))
  (:functions (total-cost) (far ?a ?b))
  (:action Move :parameters (?v - vessel, ?a ?b -table)
    :precondition (and (ON ?v ?a) (not (= ?a ?b)))
    :effect (and (on ?v ?b) (not (on ?v ?a)) (increase (total-cost) (far ?a ?b))))
  (:action fill :parameters (?v - vessel) :precondition (kind ?v TeaKind)
    :effect (and (full ?v) (increase (total-cost) 2))))"""
PROBLEM = """(define (problem p) (:domain café) (:metric minimize (total-cost))
  (:objects Mug - cup T1 T2 T3 - TABLE teakind)
  (:init (on mug t1) (KIND MUG TEAKIND) (not (full mug)) (= (total-cost) 0)
         (= (far t1 t3) 9) (= (far t1 t2) 1) (= (far t2 t3) 1.5))
  (:goal (never read)))"""


def test_files_as_people_write_them(tmp_path):
    for name, text in ("domain", DOMAIN), ("problem", PROBLEM):
        (tmp_path / name).write_bytes(b"\xef\xbb\xbf" + text.replace("\n", "\r\n").encode())
    result = wayword.plan_goal("(and (on mug t3) (full mug))", read_pddl(tmp_path / "domain", tmp_path / "problem"))
    assert sorted(map(str, result.steps)) == ["Move(Mug, T1, T2)", "Move(Mug, T2, T3)", "fill(Mug)"]
    assert result.cost == 4.5


def test_without_a_metric_every_step_costs_one():
    world = parse_pddl(DOMAIN, PROBLEM.replace("(:metric minimize (total-cost))", ""))
    assert list(map(str, wayword.plan_goal("(on mug t3)", world).steps)) == ["Move(Mug, T1, T3)"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("(:action fill", "(:durative-action fill", "domain, line 9: action fill has an unknown part :precondition"),
        ("(kind ?v TeaKind)", "(> (far ?v) 1)", "line 9: far takes 2 argument"),
        ("(increase (total-cost) 2)", "(decrease (fuel) 2)", "line 10: the domain declares no function"),
        ("minimize (total-cost)", "maximize (total-cost)", "line 1: this :metric cannot be obeyed"),
        ("(= (far t1 t3) 9)", "(= (far t1 t3) -9)", r"0 or more, but far\(T1, T3\) is -9"),
        ("(increase (total-cost) 2)", "(increase (total-cost) -2)", "0 or more"),
        ("(ON ?v ?a)", "(onn ?v ?a)", "line 7: .* did you mean 'on'"),
        ("(ON ?v ?a)", "(on ?v)", "takes 2 argument"),
        ("(ON ?v ?a)", "(on ?v ?z)", r"\?z is not declared"),
        (":precondition (kind", ":precondtion (kind", "did you mean ':precondition'"),
        ("(:requirements :adl)", "(:requirements :adl", "line 1: this '.' is never closed"),
        ("(:requirements :adl)", "(:derived (dry ?v) (not (dry ?v)))", "its own negation"),
        ("(on mug t1)", "(on mugg t1)", "problem, line 3: 'mugg' is not among the objects; did you mean 'Mug'"),
        ("(on mug t1)", "(at 5 (full mug))", "timed initial literals"),
        ("(problem p)", "(domain p)", "expected a PDDL problem"),
    ],
)
def test_a_fault_is_named_with_its_place(old, new, message):
    with pytest.raises(wayword.InputError, match=message):
        parse_pddl(DOMAIN.replace(old, new), PROBLEM.replace(old, new))


@pytest.mark.parametrize(
    ("sample", "first", "second", "clashes"),
    [
        (blocks, "on(b0, b1)", "on(b0, b2)", True),
        (blocks, "on(b0, b1)", "clear(b1)", True),
        (blocks, "held(b0)", "held(b1)", True),
        (blocks, "on(b0, b1)", "on(b1, b2)", False),
        (gripper, "carry(ball0, left)", "at(ball0, b)", True),
        (gripper, "carry(ball0, left)", "carry(ball1, right)", False),
    ],
)
def test_exclusions_are_found_from_the_actions(sample, first, second, clashes):
    assert sample(3)[0].clash([read(first), read(second)]) == clashes
