"""`wayword train follower` and `wayword follow` in a house, whose rooms have no positions."""

import json
import subprocess
import sys
from itertools import islice, permutations

import networkx as nx
import pytest
import torch

import wayword
from wayword import routes
from wayword.cli import run_command

HOUSE = """
rooms: [hall, study, kitchen, lounge, pantry, cellar]
passages:
  - [hall, study]
  - [study, kitchen]
  - [hall, lounge]
  - [lounge, kitchen]
  - {between: [kitchen, pantry], door: pantry door, open: false}
  - {between: [kitchen, cellar], door: cellar door, locked: true}
things:
  kettle: {in: kitchen}
robot: {in: hall}
"""
NICKNAMES = {"hall": "way in", "study": "quiet room", "kitchen": "galley", "lounge": "snug", "pantry": "larder"}


def house_pairs():
    graph = nx.Graph([("hall", "study"), ("study", "kitchen"), ("hall", "lounge"), ("lounge", "kitchen")])
    graph.add_edges_from([("kitchen", "pantry"), ("kitchen", "cellar")])
    for start, end in permutations(graph, 2):
        for path in nx.all_shortest_paths(graph, start, end):
            for name in end, NICKNAMES.get(end, end):
                yield {"text": f"head for the {name}", "path": path}
                if len(path) > 2:
                    yield {"text": f"cut through the {path[1]} and on to the {name}", "path": path}


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    torch.set_num_threads(1)
    folder = tmp_path_factory.mktemp("house")
    (folder / "house.yaml").write_text(HOUSE)
    (folder / "ruled.yaml").write_text(HOUSE + "rules: [never go into the study]\n")
    (folder / "pairs.jsonl").write_text("\n".join(map(json.dumps, house_pairs())))
    command = ["train", "follower", folder / "pairs.jsonl", "--world", folder / "house.yaml", "--out", folder / "model"]
    assert run_command([*map(str, command), "--epochs", "6"]) == 0
    return folder


@pytest.fixture
def follow(folder, capsys):
    def run(text, *options, world="house.yaml"):
        code = run_command(
            ["follow", text, "--world", str(folder / world), "--model", str(folder / "model"), "--json", *options]
        )
        out, err = capsys.readouterr()
        return code, json.loads(out) if out else err

    return run


def test_training_leaves_the_model_and_no_checkpoint(folder):
    assert {path.name for path in folder.iterdir()} == {"house.yaml", "ruled.yaml", "pairs.jsonl", "model"}


@pytest.mark.parametrize("via", ["study", "lounge"])
def test_the_route_is_a_replayed_plan_that_works_the_doors(follow, via):
    code, answer = follow(f"cut through the {via} and on to the larder")
    assert (code, answer["places"]) == (0, ["hall", via, "kitchen", "pantry"])
    assert [step["action"] for step in answer["steps"]] == ["go", "go", "open", "go", "close"]


@pytest.mark.parametrize(
    ("options", "via"),
    [
        (["--goal", "always not robot_in(study)"], "lounge"),
        (["--goal", "always not robot_in(lounge)"], "study"),
        (["--goal", "eventually does go(lounge)"], "lounge"),
        (["--constraint", "stay out of the lounge"], "study"),
        (["--constraint", "stay out of the study"], "lounge"),
    ],
)
def test_a_constraint_changes_the_way(follow, options, via):
    assert follow("head for the galley", *options)[1]["places"] == ["hall", via, "kitchen"]


def test_standing_rules_bind(follow):
    assert follow("head for the galley", world="ruled.yaml")[1]["places"] == ["hall", "lounge", "kitchen"]
    assert follow("head for the quiet room", world="ruled.yaml")[0] == 4


@pytest.mark.parametrize(
    "arguments", [["head for the cellar"], ["head for the larder", "--goal", 'always not open("pantry door")']]
)
def test_a_door_that_cannot_be_opened_bars_the_way(follow, arguments):
    code, answer = follow(*arguments)
    assert (code, answer["status"]) == (4, "impossible")


def test_doubt_is_a_question_that_can_be_answered(folder):
    graph, follower = nx.star_graph(["hall", "east", "west"]), routes.load_follower(folder / "model")
    nx.set_node_attributes(graph, {"hall": "hall", "east": "study", "west": "study"}, "name")
    asked = routes.follow("head for the study", graph, follower, start="hall")
    assert (asked.status, set(asked.ends)) == ("question", {"east", "west"})
    assert routes.follow("head for the study", graph, follower, start="hall", answer="west").places == ("hall", "west")
    assert routes.follow("head for the study", graph, follower, start="hall", guess=True).status == "plan"


def test_a_room_that_training_never_saw_is_found_by_its_name(folder, tmp_path):
    (tmp_path / "other.yaml").write_text(HOUSE.replace("study", "workshop").replace("lounge", "nursery"))
    world, follower = wayword.load_world(tmp_path / "other.yaml"), routes.load_follower(folder / "model")
    followed = routes.follow("head for the nursery", world, follower)
    assert followed.places == ("hall", "nursery")
    assert ("robot_in", "nursery") in followed.world.facts
    assert ("robot_in", "hall") in world.facts


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--start", "hal"], "did you mean 'hall'"),
        (["--heading", "90"], "needs a position"),
        (["--answer", "cellar"], "not one of the options"),
        (["--goal", "robot_in(attic)"], "attic"),
        (["--constraint", "zorble the frob"], "zorble"),
    ],
)
def test_a_bad_option_exits_with_its_cause(follow, options, cause):
    code, message = follow("head for the galley", *options)
    assert code == 2
    assert cause in message


def test_without_torch_the_command_says_what_to_install():
    script = "import sys; sys.modules['torch'] = None; from wayword.cli import main; sys.exit(main())"
    arguments = ["follow", "go", "--world", "flat", "--model", "m"]
    done = subprocess.run([sys.executable, "-c", script, *arguments], capture_output=True, text=True, check=False)
    assert done.returncode == 2
    assert "pip install '.[learn]'" in done.stderr


@pytest.fixture
def plan(folder):
    reader = routes.load_reader(folder / "model")
    return lambda text, world="house.yaml": wayword.plan(text, wayword.load_world(folder / world), reader=reader)


def rooms(result):
    return [step.args[0] for step in (result.proposed or result).steps if step.action == "go"]


@pytest.mark.parametrize("via", ["study", "lounge"])
def test_inside_plan_the_route_is_a_goal_that_reads_back(plan, via):
    result = plan(f"cut through the {via} and on to the larder")
    assert (result.status, rooms(result)) == ("plan", [via, "kitchen", "pantry"])
    assert wayword.plan_goal(result.goal, result.start).steps == result.steps


def test_inside_plan_rules_and_prohibitions_change_the_way(plan):
    assert rooms(plan("head for the galley", "ruled.yaml")) == ["lounge", "kitchen"]
    assert rooms(plan("head for the galley, but stay out of the lounge")) == ["study", "kitchen"]
    assert "never go into the study" in plan("head for the quiet room", "ruled.yaml").message


def test_inside_plan_a_way_that_the_words_do_not_describe_is_only_offered(plan):
    assert plan("cut through the study and on to the galley", "ruled.yaml").status == "question"


def test_inside_plan_an_unknown_word_is_named(plan):
    assert "never learned 'bake'" in plan("bake a cake").message


def test_the_plan_command_takes_a_reader(folder, capsys):
    arguments = ["head for the snug", "--world", str(folder / "house.yaml"), "--reader", str(folder / "model")]
    assert run_command(["plan", *arguments, "--json"]) == 0
    answer = json.loads(capsys.readouterr().out)
    assert (answer["reading"], answer["steps"]) == (
        "Go straight to the lounge.",
        [{"action": "go", "args": ["lounge"]}],
    )


def test_the_command_trains_on_several_maps(folder, tmp_path, capsys):
    pairs = [pair | {"map": "ab"[number % 2]} for number, pair in enumerate(islice(house_pairs(), 14))]
    (tmp_path / "pairs").write_text("\n".join(map(json.dumps, pairs)))
    command = ["train", "follower", str(tmp_path / "pairs"), "--out", str(tmp_path / "m"), "--epochs", "1"]
    assert run_command([*command, "--map", f"a={folder / 'house.yaml'}"]) == 2
    assert "line 2: `map` must be one of 'a'" in capsys.readouterr().err
    assert run_command([*command, "--map", f"a={folder / 'house.yaml'}", "--map", f"b={folder / 'ruled.yaml'}"]) == 0
