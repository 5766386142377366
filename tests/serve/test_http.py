import json

import httpx
import pytest

from tests.serve.servers import eventually, served
from wayword.cli import run_command

TOKEN = "a-long-enough-secret"


@pytest.fixture(scope="module")
def client():
    with served("--world", "flat", "--pace", "0.02") as address, httpx.Client(base_url=address, timeout=60) as client:
        yield client


def test_a_plan_moves_nothing(client):
    asked = client.post("plan", json={"text": "bring me the mug"}).json()
    assert [option["id"] for option in asked["options"]] == ["mug1", "mug2"]
    planned = client.post("plan", json={"text": "bring me the mug", "answers": ["mug2"], "speaker": "Nora"}).json()
    assert planned["steps"][-1]["args"] == ["mug2", "Nora"]
    assert client.post("plan", json={"goal": planned["goal"]}).json()["cost"] == planned["cost"]
    assert client.get("world", params={"about": "mug2"}).json()["things"]["mug2"]["in"][0] == "desk"


def test_an_order_is_worked_on_and_streamed(client):
    reply = client.post("say", json={"text": "put the bread on the sofa", "wait": 60}).json()
    assert (reply["status"], reply["steps"][-1]["args"]) == ("done", ["bread", "sofa"])
    with client.stream("GET", "events") as stream:
        events = (json.loads(line[6:]) for line in stream.iter_lines() if line.startswith("data: "))
        assert next(event for event in events if "Put the bread on the sofa." in event["step_texts"])


def test_a_stop_holds_until_it_is_lifted_and_a_job_can_be_cancelled(client):
    job = client.post("say", json={"text": "put the towel on the desk, then put the milk on the bed"}).json()["jobs"][
        -1
    ]
    assert client.post("stop").json()["status"] == "paused"
    assert client.get("jobs").json()[-1]["state"] == "paused" and client.get("state").json()["is_stopped"]
    assert client.post(f"jobs/{job['id']}/cancel").json()["jobs"][-1]["state"] == "cancelled"
    assert client.post(f"jobs/{job['id']}/cancel").status_code == 400
    client.post("resume")
    assert not client.get("state").json()["is_stopped"]


def test_an_update_is_checked_and_used(client):
    assert client.post("update", json={"changes": [{"fact": ["placed", "apple", "bed"]}]}).status_code == 200
    assert client.post("say", json={"text": "where is the apple?"}).json()["value"] == ["bed"]
    refused = client.post("update", json={"changes": [{"fact": ["placed", "piano", "bed"]}]})
    assert refused.status_code == 400 and "piano" in refused.json()["detail"]


@pytest.mark.parametrize(
    ("options", "code"),
    [
        ({"headers": {"Origin": "https://example.org"}}, 403),
        ({"headers": {"Origin": "null"}}, 403),
        ({"headers": {"Sec-Fetch-Site": "same-site"}}, 403),
        ({"headers": {"Host": "example.org"}}, 403),
        ({"json": {"text": "a" * 70_000}}, 413),
        ({"json": None, "content": iter([b" " * 40_000] * 2)}, 413),
        ({"json": {"txet": "open the fridge"}}, 422),
        ({"json": None, "content": b"{"}, 422),
        ({"json": {"text": "open the fridge", "speaker": "Nobody"}}, 400),
    ],
)
def test_a_bad_request_starts_no_job(client, options, code):
    jobs = len(client.get("jobs").json())
    assert client.post("say", **{"json": {"text": "open the fridge"}, **options}).status_code == code
    assert len(client.get("jobs").json()) == jobs


def test_the_interface_is_described(client):
    assert {"/plan", "/say", "/stop", "/update", "/events"} <= client.get("openapi.json").json()["paths"].keys()


def test_another_address_needs_a_token(monkeypatch, capsys):
    monkeypatch.delenv("WAYWORD_TOKEN", raising=False)
    assert run_command(["serve", "--world", "flat", "--host", "0.0.0.0"]) == 2
    assert "WAYWORD_TOKEN" in capsys.readouterr().err


def test_a_users_robot_behind_a_token(tmp_path):
    (tmp_path / "driver.py").write_text(
        "from wayword.robot import SimulatedHouse\n"
        "class Fragile(SimulatedHouse):\n"
        "    def act(self, step):\n"
        "        return 'refused' if step.action == 'open' else super().act(step)\n"
    )
    with served("--world", "flat", "--robot", "driver:Fragile", token=TOKEN, cwd=tmp_path) as address:
        assert httpx.get(address).status_code == 200
        assert httpx.post(f"{address}say", json={"text": "open the fridge"}).status_code == 401
        with httpx.Client(base_url=address, headers={"Authorization": f"Bearer {TOKEN}"}, timeout=60) as client:
            client.post("say", json={"text": "open the fridge"})
            assert "refused" in eventually(lambda: client.get("jobs").json()[0]["message"])
