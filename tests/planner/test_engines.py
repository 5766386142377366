import subprocess
import sys
import tempfile
import textwrap
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from multiprocessing import get_context

import psutil
import pytest
from unified_planning.environment import get_environment

from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.errors import InputError
from wayword.logic.text import read
from wayword.planner.engines.processes import EngineError, run_program
from wayword.planner.engines.registry import register_engine, run_engine
from wayword.planner.engines.unified_engines import UnifiedEngine
from wayword.planner.replay import replay
from wayword.worlds.formats import load_world
from wayword.worlds.pddl.parser import parse_pddl

FLAT = load_world("flat")
PLACES = [name for name, kind in FLAT.objects.items() if kind != "thing"]

# Thirty pigeons for twenty-nine holes: easy to translate, and no search finishes.
PIGEONS = (
    """(define (domain pigeons) (:types pigeon hole) (:predicates (housed ?p - pigeon) (taken ?h - hole))
      (:action house :parameters (?p - pigeon ?h - hole)
        :precondition (and (not (housed ?p)) (not (taken ?h))) :effect (and (housed ?p) (taken ?h))))""",
    f"""(define (problem p) (:domain pigeons)
      (:objects {" ".join(f"p{n}" for n in range(30))} - pigeon {" ".join(f"h{n}" for n in range(29))} - hole))""",
)
ALL_HOUSED = " and ".join(f"housed(p{n})" for n in range(30))


def solve(engine, text, things=()):
    goal = read(text)
    actions = run_engine(engine, goal, FLAT, [*PLACES, *things], Deadline(120))
    return actions and replay(actions, goal, FLAT)


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    """The folder that takes every temporary file."""
    (folder := tmp_path / "scratch").mkdir()
    monkeypatch.setenv("TMPDIR", str(folder))
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


def processes_in(folder):
    return [p for p in psutil.process_iter(["cwd"]) if (p.info["cwd"] or "").startswith(str(folder))]


@pytest.fixture
def unified_engine(monkeypatch):
    """Fast Downward under another name, so that it is reached through unified-planning."""
    factory = get_environment().factory
    monkeypatch.setitem(factory._engines, "theirs", factory.engine("fast-downward"))
    return "theirs"


def test_the_optimal_engine_keeps_order_prohibitions_and_costs():
    goal = "placed(mug1, sink) and always not robot_in(study)"
    goal += " and eventually (robot_in(bathroom) and eventually clean(mug1))"
    solved = solve("fast-downward-opt", goal, ["shelf"])
    assert solved.cost == 11
    assert "go(living room)" in map(str, solved.steps)


def test_none_means_that_the_slice_has_no_plan():
    assert solve("fast-downward", "robot_in(cellar)") is None
    assert solve("fast-downward", "robot_in(cellar)", ["cellar key", "drawer"]).steps[-1].args == ("cellar",)


def test_a_goal_that_holds_needs_no_steps():
    assert run_engine("fast-downward", read("robot_in(hall)"), FLAT, PLACES, Deadline(60)) == []


def test_many_visits_do_not_multiply_out():
    names = [f"p{n}" for n in range(28)]
    goal, world = read(" and ".join(f"(eventually housed({name}))" for name in names)), parse_pddl(*PIGEONS)
    assert len(replay(run_engine("fast-downward", goal, world, None, Deadline(120)), goal, world).steps) == 28


def test_an_engine_of_unified_planning_is_reached_by_name(unified_engine):
    assert solve(unified_engine, "robot_in(kitchen) and always not robot_in(study)").cost == 4


def test_a_partial_order_from_such_an_engine_is_put_in_sequence(monkeypatch, tmp_path):
    source = """
        from unified_planning.plans import PlanKind
        from up_fast_downward import FastDownwardPDDLPlanner

        class Unordered(FastDownwardPDDLPlanner):
            def solve(self, problem):
                answer = super().solve(problem)
                answer.plan = answer.plan.convert_to(PlanKind.PARTIAL_ORDER_PLAN, problem)
                return answer
    """
    (tmp_path / "unordered_engine.py").write_text(textwrap.dedent(source))
    monkeypatch.syspath_prepend(tmp_path)
    engine = UnifiedEngine("unordered", "unordered_engine:Unordered")
    solved = solve(engine, "robot_in(kitchen) and always not robot_in(study)")
    assert list(map(str, solved.steps)) == ["go(living room)", "go(kitchen)"]


@pytest.mark.parametrize(
    ("codes", "cause"),
    [
        ([20], "ran out of memory"),
        ([0, 22], "ran out of memory"),
        ([0, 24], "ran out of memory"),
        ([0, -9], "signal 9"),
    ],
)
def test_running_out_of_memory_is_an_error_and_no_proof(codes, cause, monkeypatch):
    exits = iter(codes)  # of the translator, then of the search

    def run_program(command, folder, deadline, stdin=None):
        (folder / "output.sas").touch()
        return subprocess.CompletedProcess(command, next(exits), "")

    monkeypatch.setattr("wayword.planner.fast_downward.run_program", run_program)
    with pytest.raises(EngineError, match=cause):
        solve("fast-downward", "robot_in(study)")


def test_an_unknown_engine_is_refused_with_the_choices():
    with pytest.raises(InputError, match=r"fast-downward, fast-downward-opt; did you mean 'fast-downward'"):
        solve("fast-downwards", "robot_in(study)")
    with pytest.raises(InputError, match="cannot be imported"):
        solve("no_such_module:solve", "robot_in(study)")


def test_a_users_engine_is_passed_registered_or_imported(monkeypatch, tmp_path):
    def straight_there(task, deadline):
        assert "(robot_in study)" in task.problem
        return "(go_to_room study hall)"

    register_engine("mine", straight_there)
    (tmp_path / "my_engine.py").write_text("def solve(task, deadline): return '(go_to_room study hall)'")
    monkeypatch.syspath_prepend(tmp_path)
    for engine in straight_there, "mine", "my_engine:solve":
        assert list(map(str, solve(engine, "robot_in(study)").steps)) == ["go(study)"]


@pytest.mark.parametrize(("answer", "cause"), [(["go"], "returned list"), ("(go_to_room study)", "takes 2")])
def test_an_engines_malformed_answer_is_an_error(answer, cause):
    with pytest.raises(EngineError, match=cause):
        solve(lambda task, deadline: answer, "robot_in(study)")


def plan_to(room):
    return solve("fast-downward", f'robot_in("{room}")').steps[-1].args[0]


@pytest.mark.parametrize("pool", [ThreadPoolExecutor, lambda n: ProcessPoolExecutor(n, get_context("fork"))])
def test_eight_at_once_in_one_folder_never_mix_answers(pool, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rooms = ["living room", "kitchen", "study", "bedroom", "bathroom"] * 3
    with pool(8) as workers:
        assert list(workers.map(plan_to, rooms)) == rooms
    assert list(tmp_path.iterdir()) == []


@pytest.mark.parametrize(("engine", "seconds"), [("fast-downward-opt", 1), ("theirs", 6)])
def test_a_time_out_leaves_no_process_or_file(engine, seconds, scratch, unified_engine):
    with pytest.raises(OutOfTime):
        run_engine(engine, read(ALL_HOUSED), parse_pddl(*PIGEONS), None, Deadline(seconds))
    assert psutil.wait_procs(processes_in(scratch), timeout=5)[1] == []
    assert list(scratch.iterdir()) == []


def test_fast_downward_runs_without_unified_planning():
    script = """
        import sys
        from wayword.logic.deadline import Deadline
        from wayword.logic.text import read
        from wayword.planner.engines.registry import run_engine
        from wayword.worlds.formats import load_world
        assert run_engine("fast-downward", read("robot_in(study)"), load_world("flat"), ["hall"], Deadline(60))
        assert "unified_planning" not in sys.modules
    """
    subprocess.run([sys.executable, "-c", textwrap.dedent(script)], check=True)


def test_an_engine_and_its_folder_do_not_outlive_a_caller_that_is_killed(tmp_path):
    (folder := tmp_path / "private").mkdir()
    script = f"""
        from pathlib import Path
        from wayword.logic.deadline import Deadline
        from wayword.planner.engines.processes import run_program
        run_program(["sleep", "60"], Path({str(folder)!r}), Deadline(60))
    """
    with subprocess.Popen([sys.executable, "-c", textwrap.dedent(script)]) as caller:
        try:
            while len(family := psutil.Process(caller.pid).children()) < 2:  # the program and its guard
                assert caller.poll() is None
                time.sleep(0.05)
        finally:
            caller.kill()
    for _ in range(200):
        if not (folder.exists() or processes_in(folder)):
            break
        time.sleep(0.05)
    assert len(family) == 2 and not folder.exists() and not processes_in(folder)


def test_an_engine_has_limits_of_time_and_memory(tmp_path, monkeypatch):
    monkeypatch.setenv("WAYWORD_ENGINE_MEGABYTES", "200")
    script = "import resource; print(resource.getrlimit(resource.RLIMIT_CPU)[0] > 0); bytearray(300 * 2**20)"
    said = run_program([sys.executable, "-c", script], tmp_path, Deadline(60)).stdout
    assert "True" in said and "MemoryError" in said
    monkeypatch.setenv("WAYWORD_ENGINE_MEGABYTES", "lots")
    with pytest.raises(InputError, match="whole number of megabytes"):
        run_program(["true"], tmp_path, Deadline(60))


def priced(cost):
    return parse_pddl(
        f"""(define (domain d) (:predicates (done)) (:functions (total-cost))
          (:action do :effect (and (done) (increase (total-cost) {cost}))))""",
        "(define (problem p) (:domain d) (:metric minimize (total-cost)))",
    )


def test_a_huge_cost_reaches_fast_downward_or_is_refused_as_a_cost():
    assert len(run_engine("fast-downward", read("done()"), priced("123456789.125"), None, Deadline(60))) == 1
    with pytest.raises(EngineError, match="a step has a cost of 1e\\+12"):
        run_engine("fast-downward", read("done()"), priced("1000000000000.5"), None, Deadline(60))


def test_fast_downward_is_not_given_a_task_that_turns_on_numbers():
    with pytest.raises(EngineError, match="turns on numbers"):
        solve("fast-downward", "robot_in(study) and clock() <= 50")
