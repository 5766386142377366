import json
import os
import pty
import signal
import subprocess
import sys
import time

import psutil
import pytest

import wayword
from wayword.cli import COMMANDS, run_command

WAYWORD = [sys.executable, "-m", "wayword"]
FLAT = ["--world", "flat"]
PIGEONS = """(define (domain pigeons) (:types pigeon hole) (:predicates (housed ?p - pigeon) (taken ?h - hole))
  (:action house :parameters (?p - pigeon ?h - hole)
    :precondition (and (not (housed ?p)) (not (taken ?h))) :effect (and (housed ?p) (taken ?h))))"""


@pytest.fixture
def cli(capsys, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(*arguments):
        return run_command(list(map(str, arguments))), *capsys.readouterr()

    return run


@pytest.fixture
def endless(tmp_path):
    """Options for a task that no search finishes: thirty pigeons for twenty-nine holes."""
    pigeons, holes = (" ".join(f"{letter}{n}" for n in range(count)) for letter, count in [("p", 30), ("h", 29)])
    (tmp_path / "d.pddl").write_text(PIGEONS)
    (tmp_path / "p.pddl").write_text(
        f"(define (problem p) (:domain pigeons) (:objects {pigeons} - pigeon {holes} - hole))"
    )
    goal = ["--goal", "forall ?p in pigeon: housed(?p)", "--engine", "fast-downward-opt"]
    return [*goal, "--world", str(tmp_path / "p.pddl"), "--domain", str(tmp_path / "d.pddl")]


def test_a_plan_is_the_reading_and_then_numbered_steps(cli):
    code, out, err = cli("plan", "put the red mug in the sink, but stay out of the study", *FLAT)
    reading, *steps = out.splitlines()
    assert (code, err) == (0, "")
    assert reading.startswith("Reading: ")
    assert steps[0].startswith("  1. ")
    assert steps[-1] == "  6. put the red mug in the sink"


@pytest.mark.parametrize(
    ("instruction", "status", "code", "keys"),
    [
        ("go to the kitchen", "plan", 0, {"goal", "reading", "steps"}),
        ("pick up the book", "question", 3, {"options"}),
        ("pick up the sofa", "impossible", 4, {"goal"}),
        ("frobnicate the quux", "not_understood", 5, set()),
    ],
)
def test_each_status_has_its_exit_code_and_keys(cli, instruction, status, code, keys):
    found, out, err = cli("plan", instruction, *FLAT, "--json")
    answer = json.loads(out)
    assert (found, answer["status"], err) == (code, status, "")
    assert answer.keys() >= {"message", "seconds", *keys}
    assert cli("plan", instruction, *FLAT)[0] == code


def test_running_out_of_time_exits_6(cli, endless):
    code, out, _ = cli("plan", *endless, "--timeout", "0.5", "--json")
    assert (code, json.loads(out)["status"]) == (6, "timeout")


def test_a_goal_reads_back_and_may_be_pddl(cli):
    first = json.loads(cli("plan", "put the apple in the fridge", *FLAT, "--json")[1])
    for goal in first["goal"], "(and (placed apple fridge))":
        assert json.loads(cli("plan", "--goal", goal, *FLAT, "--json")[1])["steps"] == first["steps"]


@pytest.mark.parametrize("options", [["--answer", "book2"], ["--answer", "the yellow one"], ["--guess"]])
def test_a_question_is_answered_or_guessed(cli, options):
    code, out, _ = cli("plan", "pick up the book", *FLAT, *options, "--json")
    assert code == 0
    assert json.loads(out)["steps"][-1]["args"] in ([["book1"], ["book2"]] if "--guess" in options else [["book2"]])


def test_at_a_terminal_it_asks_until_it_has_an_answer():
    ours, theirs = pty.openpty()
    with subprocess.Popen(
        [*WAYWORD, "plan", "pick up the book", *FLAT], stdin=theirs, stdout=theirs, stderr=theirs
    ) as p:
        os.write(ours, b"the purple one\nthe yellow one\n")
        assert p.wait(60) == 0
        screen = ""
        while "pick up the yellow book" not in screen:
            screen += os.read(ours, 4096).decode()
    assert screen.count("book1  ") == 2
    os.close(ours)
    os.close(theirs)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["plan", *FLAT], "give an instruction or --goal"),
        (["plan", "go", "--goal", "true", *FLAT], "not both"),
        (["plan", "go to the hall"], "--world"),
        (["plan", "go", "--world", "nowhere.yaml"], "nowhere.yaml"),
        (["plan", "go", *FLAT, "--timeout", "nan"], "--timeout"),
        (["plan", "go", *FLAT, "--engine", "warp"], "fast-downward"),
        (["plan", "go", *FLAT, "--jobs", "2"], "--batch"),
        (["plan", "go", *FLAT, "--batch", "-"], "--batch"),
        (["plan", *FLAT, "--batch", "missing.txt"], "missing.txt"),
        (["plan", *FLAT, "--batch", "-", "--jobs", "0"], "--jobs"),
        (["plan", "--goal", "open(moon)", *FLAT], "moon"),
        (["plan", "pick up the book", *FLAT, "--answer", "mug1"], "book1"),
        (["pln"], "plan"),
    ],
)
def test_bad_input_exits_2_with_one_message(cli, arguments, cause):
    code, out, err = cli(*arguments)
    assert (code, out, err.count("\n")) == (2, "", 1)
    assert cause in err


@pytest.mark.parametrize("command", COMMANDS)
def test_every_command_has_help(cli, command, capsys):
    with pytest.raises(SystemExit, match="0"):
        cli(command, "--help")
    assert f"wayword {command}" in capsys.readouterr().out


@pytest.mark.parametrize("jobs", [[], ["--jobs", "2"]])
def test_a_batch_answers_every_line_in_order_from_the_same_state(cli, tmp_path, jobs):
    lines = ["go to the kitchen", "", "zzz qqq", "go " * 20_000, "go to\u2028the study", "go to the kitchen"]
    (tmp_path / "batch.txt").write_bytes(("\r\n".join(lines) + "\r\n").encode("utf-8-sig"))
    code, out, err = cli("plan", "--batch", "batch.txt", *FLAT, "--json", *jobs)
    answers = list(map(json.loads, out.splitlines()))
    assert code == 0
    assert [answer["status"] for answer in answers] == ["plan", *["not_understood"] * 3, "plan", "plan"]
    assert answers[0]["steps"] == answers[-1]["steps"]
    assert ("6 of 6" in err) == bool(jobs)


def test_standard_input_is_answered_as_it_comes():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*WAYWORD, "plan", "--batch", "-", *FLAT, "--json"], **pipes) as robot:
        for line, status in (b"go to the study", "plan"), (b"\xff\xfe\xfd", "not_understood"), (b"find Nora", "plan"):
            robot.stdin.write(line + b"\n")
            robot.stdin.flush()
            assert json.loads(robot.stdout.readline())["status"] == status
    assert robot.returncode == 0


def test_a_reader_that_goes_away_causes_no_traceback(tmp_path):
    (tmp_path / "batch.txt").write_text("go to the study\n" * 5000)
    command = [*WAYWORD, "plan", "--batch", tmp_path / "batch.txt", *FLAT, "--json"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as writer:
        writer.stdout.readline()
        writer.stdout.close()
        assert writer.stderr.read() == b""
    assert writer.returncode == 141


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_being_stopped_leaves_no_process_or_file(endless, tmp_path, stop):
    (scratch := tmp_path / "scratch").mkdir()
    options = {
        "env": {**os.environ, "TMPDIR": str(scratch)},
        "stderr": subprocess.PIPE,
        "preexec_fn": lambda: signal.signal(stop, signal.SIG_DFL),  # a background job may inherit it ignored
    }
    with subprocess.Popen([*WAYWORD, "plan", *endless], **options) as command:
        while not list(scratch.glob("*/output.sas")):
            assert command.poll() is None
            time.sleep(0.05)
        time.sleep(0.3)
        engines = psutil.Process(command.pid).children(recursive=True)
        command.send_signal(stop)
        assert b"Traceback" not in command.stderr.read()
    assert command.returncode == 128 + stop
    assert psutil.wait_procs(engines, timeout=5)[1] == []
    assert list(scratch.iterdir()) == []


def test_ctrl_c_is_quiet_while_workers_start(tmp_path):
    (batch := tmp_path / "batch.txt").write_text("bring me a clean plate\n" * 5000)
    options = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "start_new_session": True}
    options["preexec_fn"] = lambda: signal.signal(signal.SIGINT, signal.SIG_DFL)
    with subprocess.Popen([*WAYWORD, "plan", "--batch", batch, "--jobs", "2", *FLAT], **options) as command:
        while len(psutil.Process(command.pid).children()) < 4:  # two that track resources, and the workers
            assert command.poll() is None
            time.sleep(0.02)
        os.killpg(command.pid, signal.SIGINT)  # as a terminal does
        assert b"Traceback" not in command.stderr.read()
    assert command.returncode == 130


def test_long_work_shows_life_at_a_terminal(endless):
    terminal, screen = pty.openpty()
    with subprocess.Popen([*WAYWORD, "plan", *endless], stderr=screen) as command:
        os.close(screen)
        shown = b""
        while b"planning, for at most 30 s: 1 s" not in shown:
            shown += os.read(terminal, 1000)
        command.terminate()
    os.close(terminal)
    assert command.returncode == 128 + signal.SIGTERM


def test_the_command_starts_before_the_planner_is_imported_and_with_telemetry_off():
    program = (
        "import os, sys, wayword.cli; print('wayword.planning' in sys.modules, os.getenv('ORT_DISABLE_TELEMETRY'))"
    )
    plain = {name: value for name, value in os.environ.items() if name != "ORT_DISABLE_TELEMETRY"}
    assert subprocess.check_output([sys.executable, "-c", program], env=plain, text=True) == "False 1\n"


def test_a_missing_extra_is_named(cli, monkeypatch):
    def importing(*_):
        raise ModuleNotFoundError(name="onnx")

    monkeypatch.setattr("wayword.cli.commands.parse.run", importing)
    code, _, err = cli("parse", "go", *FLAT)
    assert (code, "pip install '.[learn]'" in err) == (2, True)


def test_planning_imports_nothing_heavy():
    command = [sys.executable, "-X", "importtime", *WAYWORD[1:], "plan", "put the red mug in the sink", *FLAT]
    imported = {
        line.split()[-1] for line in subprocess.run(command, capture_output=True, text=True).stderr.splitlines()
    }
    assert "wayword.planning" in imported
    assert not imported & {"torch", "spacy", "unified_planning", "networkx", "numpy", "joblib", "hypothesis", "psutil"}


def test_parse_shows_the_tree_or_the_unknown_word(cli):
    code, out, _ = cli("parse", "open the fridge, then go to the hall", *FLAT)
    assert (code, out.splitlines()[0]) == (0, "in order:")
    assert json.loads(cli("parse", "open the fridge", *FLAT, "--json")[1])["tree"]["verb"] == "open"
    code, out, _ = cli("parse", "frobnicate the quux", *FLAT)
    assert code == 5
    assert "frobnicate" in out


def test_export_replaces_its_own_files_and_no_others(cli, tmp_path):
    for room in "study", "kitchen":
        assert cli("export", f"go to the {room}", *FLAT, "--out", "task")[0] == 0
        assert f"(robot_in {room})" in (tmp_path / "task" / "problem.pddl").read_text()
    (tmp_path / "domain.pddl").write_text("mine")
    assert cli("export", "go to the study", *FLAT)[0] == 2
    assert (tmp_path / "domain.pddl").read_text() == "mine"
    assert cli("export", "pick up the book", *FLAT, "--out", "asked")[0] == 3
    assert not (tmp_path / "asked").exists()


def test_a_starter_lexicon_loads_and_is_not_overwritten(cli, endless, tmp_path):
    world = endless[-4:]
    assert cli("lexicon", *world, "--out", "words.yaml")[0] == 0
    assert wayword.load_world(world[1], domain=world[3], lexicon="words.yaml").lexicon_source == "words.yaml"
    (tmp_path / "words.yaml").write_text("mine")
    assert cli("lexicon", *world, "--out", "words.yaml")[0] == 2
    assert (tmp_path / "words.yaml").read_text() == "mine"
