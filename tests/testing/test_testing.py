"""The harness passes what is sound, and finds planted faults."""

import json

import pytest

import wayword
from wayword import testing
from wayword.cli import run_command
from wayword.planner.fast_downward import lama_first

DOMAIN = """(define (domain blocks) (:predicates (on ?x ?y) (ontable ?x) (clear ?x) (holding ?x) (handempty))
  (:action pick-up :parameters (?x) :precondition (and (clear ?x) (ontable ?x) (handempty))
    :effect (and (holding ?x) (not (ontable ?x)) (not (clear ?x)) (not (handempty))))
  (:action put-down :parameters (?x) :precondition (holding ?x)
    :effect (and (ontable ?x) (clear ?x) (handempty) (not (holding ?x))))
  (:action stack :parameters (?x ?y) :precondition (and (holding ?x) (clear ?y))
    :effect (and (on ?x ?y) (clear ?x) (handempty) (not (holding ?x)) (not (clear ?y))))
  (:action unstack :parameters (?x ?y) :precondition (and (on ?x ?y) (clear ?x) (handempty))
    :effect (and (holding ?x) (clear ?y) (not (on ?x ?y)) (not (clear ?x)) (not (handempty)))))"""
PROBLEM = """(define (problem three) (:domain blocks) (:objects b1 b2 b3)
  (:init (ontable b1) (ontable b2) (on b3 b2) (clear b1) (clear b3) (handempty)))"""
SOUND = "names: {b1: red block, b2: blue block}\nrelations: {under: 'on(?y, ?x)'}"


@pytest.fixture
def blocks(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def with_lexicon(text=SOUND):
        for name, content in ("domain.pddl", DOMAIN), ("problem.pddl", PROBLEM), ("words.yaml", text):
            (tmp_path / name).write_text(content)
        return wayword.load_world("problem.pddl", domain="domain.pddl", lexicon="words.yaml")

    return with_lexicon


def forgets_the_last_step(task, deadline):
    plan = lama_first(task, deadline)
    return plan and "\n".join([line for line in plan.splitlines() if line.startswith("(")][:-1])


def gives_up_on_unstacking(task, deadline):
    plan = lama_first(task, deadline)
    return None if "(unstack" in (plan or "") else plan


@pytest.mark.parametrize("check", testing.PROPERTIES)
def test_a_sound_domain_and_the_bundled_flat_pass(check, blocks):
    assert check(blocks()) >= 3
    assert check(wayword.load_world("flat"), testing.Trial(examples=20, timeout=1)) >= 3


@pytest.mark.parametrize(
    ("lexicon", "check", "case", "fault"),
    [
        ("names: {b1: red block, b2: red block}", "every_thing_can_be_named", "red block", "names b1 or b2"),
        ("names: {b1: b2}", "every_thing_can_be_named", "b2", "should name"),
        ("relations: {on: 'on(?y, ?x)'}", "every_phrase_reads_back", " b1 on b2", "b2 is on b1"),
        ("verbs: {pile: {'?x on ?y': 'on(?y, ?x)'}}", "every_phrase_reads_back", "pile b1 on b2", "b2 is on b1"),
        ("relations: {under: 'on(?x, ?y)'}", "every_phrase_reads_back", "b1 should be under b2", "just as"),
        ("adjectives: {clear: 'not clear(?x)'}", "every_phrase_reads_back", "b2 should be clear", "not clear(b2)"),
    ],
)
def test_a_fault_in_a_lexicon_shrinks_to_one_line(blocks, lexicon, check, case, fault):
    with pytest.raises(testing.Counterexample) as found:
        getattr(testing, check)(blocks(lexicon))
    assert found.value.case.endswith(case)
    assert len(found.value.case.split()) <= 5
    assert fault in found.value.fault
    assert "\n" not in str(found.value)


@pytest.mark.parametrize(
    ("engine", "fault"), [(forgets_the_last_step, "does not replay"), (gives_up_on_unstacking, "there is no plan")]
)
def test_a_fault_in_an_engine_shrinks_to_one_short_instruction(blocks, engine, fault):
    with pytest.raises(testing.Counterexample, match=fault) as found:
        testing.every_plan_replays(blocks("version: 1"), testing.Trial(engine, examples=20))
    assert len(found.value.case.split()) <= 5
    assert "\n" not in str(found.value)


def test_fast_downward_passes(blocks):
    assert testing.every_plan_replays(blocks(), testing.Trial("fast-downward", examples=8)) >= 3


def test_check_prints_the_smallest_case_and_leaves_no_files(blocks, tmp_path, capsys):
    command = [
        "check",
        "--world",
        "problem.pddl",
        "--domain",
        "domain.pddl",
        "--lexicon",
        "words.yaml",
        "--examples",
        "10",
    ]
    blocks()
    assert run_command([*command, "--json"]) == 0
    assert [json.loads(line)["passed"] for line in capsys.readouterr().out.splitlines()] == [True] * 5
    blocks("verbs: {pile: {'?x on ?y': 'on(?y, ?x)'}}")
    assert run_command(command) == 1
    assert '"pile b1 on b2": it reads back as "b2 is on b1"' in capsys.readouterr().out
    assert len(list(tmp_path.iterdir())) == 3
