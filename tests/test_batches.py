import json
import subprocess
import sys

import joblib
import pytest
from distributed import Client, LocalCluster, get_task_stream

import wayword

FLAT = wayword.load_world("flat")
LINES = ["go to the kitchen", "zzz qqq", None, "pick up the book", "pick up the sofa", "open the fridge"] * 3
STATUSES = ["plan", "not_understood", "not_understood", "question", "impossible", "plan"] * 3


def assert_in_order(results):
    assert [result.status for result in results] == STATUSES
    assert results[0].steps == results[6].steps == wayword.plan(LINES[0], FLAT).steps
    assert results[3].answer("book2").steps[-1].args == ("book2",)
    assert wayword.plan("close the fridge", results[-1].world).cost == 1


@pytest.mark.parametrize("jobs", [None, 1, 2])
def test_results_keep_their_order_and_survive_a_bad_line(jobs, capsys):
    assert_in_order(wayword.plan_many(iter(LINES), FLAT, jobs=jobs, progress=True))
    assert capsys.readouterr().err.endswith("answered 18 of 18\n")


# Ray's back end is a subclass of "multiprocessing", which hands back no result until it has them all.
@pytest.mark.parametrize("backend", ["threading", "multiprocessing"])
def test_the_back_end_is_the_callers_choice(backend):
    with joblib.parallel_config(backend=backend, n_jobs=2):
        assert_in_order(wayword.plan_many(LINES, FLAT))


def test_it_runs_unchanged_on_a_dask_cluster(tmp_path):
    (tmp_path / "batch.txt").write_text("\n".join(line or "" for line in LINES))
    command = [sys.executable, "-m", "wayword", "plan", "--batch", tmp_path / "batch.txt", "--world", "flat", "--json"]
    loopback = {"host": "127.0.0.1", "protocol": "tcp://", "dashboard_address": None}
    with (
        LocalCluster(n_workers=2, threads_per_worker=1, local_directory=tmp_path, **loopback) as cluster,
        Client(cluster) as client,
        joblib.parallel_config(backend="dask"),
    ):
        with get_task_stream(client) as stream:
            assert_in_order(wayword.plan_many(LINES, FLAT))
        assert stream.data
        with get_task_stream(client) as stream:
            done = subprocess.run([*command, "--cluster", cluster.scheduler_address], capture_output=True, check=True)
    assert [json.loads(line)["status"] for line in done.stdout.splitlines()] == STATUSES
    assert stream.data


def test_an_engine_that_fails_on_one_line_spoils_no_other():
    def only_to_the_study(task, deadline):
        if "(robot_in study)" not in task.problem:
            raise RuntimeError("lost")
        return "(go_to_room study hall)"

    first, second = wayword.plan_many(["go to the kitchen", "go to the study"], FLAT, jobs=2, engine=only_to_the_study)
    assert (first.status, second.status) == ("not_understood", "plan")
    assert "lost" in first.message


def test_no_instructions_give_no_results():
    assert wayword.plan_many([], FLAT, jobs=2) == []


@pytest.mark.parametrize("options", [{"jobs": 0}, {"timeout": -1}, {"engine": "nowhere:nothing"}])
def test_a_bad_option_is_the_callers_error(options):
    with pytest.raises(wayword.InputError):
        wayword.plan_many(LINES, FLAT, **options)
