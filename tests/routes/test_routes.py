"""Training, following and giving directions on a grid with positions."""

import json
import re
from dataclasses import replace
from itertools import pairwise

import networkx as nx
import pytest
import torch

from tests.routes.town import COUNTS, SPOKEN, records, town
from wayword import routes
from wayword.learning import saving
from wayword.logic.errors import InputError
from wayword.routes.maps.grounds import map_of
from wayword.routes.maps.local_maps import open_ground
from wayword.routes.maps.route_map import Pose, RouteMap
from wayword.routes.model_fitting import FORMAT, Settings, train_baseline, train_follower
from wayword.routes.models.mapless import follow_by_sight
from wayword.routes.pairs import read_pairs
from wayword.routes.route_words import split

NEW_TOWN = town(5)


@pytest.fixture(scope="module")
def pairs():
    torch.set_num_threads(1)
    return read_pairs(records(town(0), 300), RouteMap(town(0))) + read_pairs(records(town(1), 300), RouteMap(town(1)))


@pytest.fixture(scope="module")
def follower(pairs):
    return train_follower(pairs[20:], pairs[:20], Settings(epochs=5, members=1))


@pytest.fixture(scope="module")
def new_pairs():
    return read_pairs(records(NEW_TOWN, 30, seed=9), RouteMap(NEW_TOWN))


def test_it_follows_paragraphs_in_a_town_that_it_never_saw(follower, new_pairs):
    walked = [follower.routes(pair.sentences, pair.map, pair.path.start)[0].item.path for pair in new_pairs]
    assert sum(path == pair.path for path, pair in zip(walked, new_pairs, strict=True)) >= 27


def test_words_go_with_their_steps(follower):
    followed = routes.follow("Go two blocks. Turn right and go one blocks.", NEW_TOWN, follower, start="0,3")
    assert (followed.places, followed.heading) == (("0,3", "0,2", "0,1", "1,1"), 90)
    assert followed.legs[0] == routes.Leg("go two blocks", ("go to 0,2", "go to 0,1"))
    assert [move for leg in followed.legs[1:] for move in leg.moves] == ["turn right", "go to 1,1"]


def test_a_later_sentence_settles_an_earlier_one(follower):
    graph = town(5)
    graph.remove_edges_from([("0,2", "1,2"), ("0,0", "1,0")])
    for place in "0,2", "0,1", "0,0":
        graph.nodes[place]["landmark"] = "oak"
    sight = SPOKEN[graph.nodes["2,1"]["landmark"]]
    followed = routes.follow(
        f"Walk to the tree. Turn right and walk to the {sight}.", graph, follower, start="0,3", guess=True
    )
    assert followed.places == ("0,3", "0,2", "0,1", "1,1", "2,1")


def test_a_constraint_that_rules_out_the_end_is_not_met_by_going_elsewhere(follower):
    followed = routes.follow("go two blocks", NEW_TOWN, follower, start="0,3", goal='always not robot_in("0,1")')
    assert followed.status == "impossible"
    assert "lead to 0,1" in followed.message


@pytest.mark.parametrize("text", ["", " , ", "bake a cake", "never go two blocks"])
def test_unknown_words_are_not_followed(follower, text):
    assert routes.follow(text, NEW_TOWN, follower, start="0,3").status == "not_understood"


def test_a_guess_reads_past_an_unknown_word_and_names_it(follower):
    followed = routes.follow("go two blokcs", NEW_TOWN, follower, start="0,3", guess=True)
    assert (followed.places[-1], followed.unknown_words) == ("0,1", ("blokcs",))


def test_running_out_of_time_is_a_status(follower):
    assert routes.follow("go two blocks", NEW_TOWN, follower, start="0,3", timeout=1e-9).status == "timeout"


def test_its_own_directions_lead_along_the_path(follower):
    path = ["0,3", "0,2", "0,1"]
    text = routes.directions(path, NEW_TOWN, follower)
    assert routes.follow(text, NEW_TOWN, follower, start="0,3").places == tuple(path)


def read_literally(text, graph, pose):
    """By the rules that made the training texts. Anything else fails."""
    route_map, places = RouteMap(graph), [pose.place]
    for sentence in text.lower().rstrip(".").split(". "):
        side, sight, count = re.fullmatch(
            r"(?:turn (\w+) and )?(?:walk to the (\w+)|go (\w+) blocks)", sentence
        ).groups()
        pose = route_map.turned(pose, {None: 0, "right": 90, "left": 270}[side])
        runs = route_map.runs[pose]
        seen = [SPOKEN[graph.nodes[run[-1]]["landmark"]] for run in runs]
        run = runs[seen.index(sight) if sight else COUNTS.index(count)]
        places, pose = [*places, *run], Pose(run[-1], pose.heading)
    return tuple(places)


@pytest.mark.filterwarnings("error")
def test_a_literal_reader_follows_its_directions(follower, new_pairs):
    for pair in new_pairs[:12]:
        text = routes.directions(pair.path.places, NEW_TOWN, follower, heading=pair.path.start_heading)
        assert read_literally(text, NEW_TOWN, pair.path.start) == pair.path.places, text


def test_a_run_longer_than_any_in_training_is_told_in_parts(follower):
    street = nx.Graph(pairwise(map(str, range(6))))
    nx.set_node_attributes(street, {place: {"x": 0, "y": -int(place), "landmark": "oak"} for place in street})
    text = routes.directions(list(street), street, follower)
    assert read_literally(text, street, Pose("0")) == tuple(street), text


def test_what_training_had_no_words_for_is_warned_of(follower):
    with pytest.warns(UserWarning, match="may not be followed"):
        routes.directions(["0,0", "0,1"], NEW_TOWN, follower, heading=0)  # nobody ever turned round


def test_in_open_ground_no_wall_says_where_to_turn_or_stop():
    ground = open_ground(RouteMap(NEW_TOWN), "0,1", "0,0")
    assert all(ground.ahead[Pose(place, heading)] for place in ("0,1", "0,0") for heading in ground.headings)
    assert ground.graph.nodes["0,0"] == NEW_TOWN.nodes["0,0"]


def test_following_by_sight_ignores_what_is_round_a_corner(follower):
    (sentence,), start, changed = split("turn right and go two blocks"), Pose("0,3"), town(5)
    changed.remove_edge("1,1", "2,1")
    paths = [follow_by_sight(follower, sentence, RouteMap(graph), start) for graph in (NEW_TOWN, changed)]
    assert [path.places for path in paths] == [("0,3", "1,3", "2,3")] * 2


@pytest.mark.parametrize("beam", [1, 4])
def test_the_baseline_learns_too(baseline, new_pairs, beam):
    ends = [baseline.follow(pair.sentences, pair.map, pair.path.start, beam=beam) for pair in new_pairs]
    assert sum(pair.path.ends_at(end) for pair, end in zip(new_pairs, ends, strict=True)) >= 20


@pytest.fixture(scope="module")
def baseline(pairs):
    return train_baseline([pair for pair in pairs if len(pair.sentences) == 1], Settings(epochs=6))


def test_a_saved_follower_answers_alike(follower, tmp_path):
    routes.save_follower(follower, tmp_path / "m")
    first, second = (
        routes.follow("walk to the pub", NEW_TOWN, one, start="0,3")
        for one in (follower, routes.load_follower(tmp_path / "m"))
    )
    assert replace(first, seconds=0) == replace(second, seconds=0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("{", "truncated"),
        ('{"text": "go"}', "path"),
        ('{"text": "go", "path": []}', "from 1 to"),
        ('{"text": "go", "path": ["0,9"]}', "no place called '0,9'"),
        ('{"text": "go", "path": ["0,0", "2,2"]}', "no passage leads from '0,0' to '2,2'"),
        ('{"text": "go", "path": ["0,0"], "heading": 45}', "heading"),
        ('{"text": "...", "path": ["0,0"]}', "no words"),
        (json.dumps({"text": "go " * 1000, "path": ["0,0"]}), "the limit is 2,000"),
    ],
    ids=range(8),
)
def test_a_bad_pair_is_named_by_its_line(tmp_path, line, cause):
    (tmp_path / "p.jsonl").write_bytes(b'\xef\xbb\xbf{"text": "stay", "path": ["0,0"]}\r\n\r\n' + line.encode())
    with pytest.raises(InputError, match=f"p.jsonl, line 3: .*{cause}"):
        routes.train_follower(tmp_path / "p.jsonl", NEW_TOWN)


def test_too_few_pairs_are_refused():
    with pytest.raises(InputError, match="at least 10 different pairs"):
        routes.train_follower(records(NEW_TOWN, 3) * 5, NEW_TOWN)


def test_a_file_from_before_phrases_were_kept_still_gives_directions(follower, tmp_path):
    routes.save_follower(follower, tmp_path / "m")
    tensors, details = saving.load(tmp_path / "m", FORMAT)
    del details["phrases"]
    saving.save(tmp_path / "m", FORMAT, tensors, details | {"speaking_weight": 0.8})
    text = routes.directions(["0,3", "0,2", "0,1"], NEW_TOWN, routes.load_follower(tmp_path / "m"))
    assert read_literally(text, NEW_TOWN, Pose("0,3")) == ("0,3", "0,2", "0,1")


def test_one_follower_learns_the_words_of_several_maps():
    mills = town(1)
    nx.set_node_attributes(mills, "cobbles", "ground")
    named = [record | {"map": "oaks"} for record in records(town(0), 12)]
    named += [record | {"map": "mills"} for record in records(mills, 12)]
    trained, _ = routes.train_follower(named, {"oaks": town(0), "mills": mills}, epochs=1)
    assert "place ground=cobbles" in trained.marks
    with pytest.raises(InputError, match="example 13: `map` must be one of 'oaks', but it is mills"):
        routes.train_follower(named, {"oaks": town(0)})


def test_any_hashable_may_be_a_node(follower):
    street = [(0, 3), 1, "1", frozenset([2])]
    graph = nx.relabel_nodes(NEW_TOWN, dict(zip(["0,3", "0,2", "0,1", "0,0"], street, strict=True)))
    assert routes.follow("go three blocks", graph, follower, start=(0.0, 3.0)).nodes == tuple(street)
    (pair,) = read_pairs(['{"text": "go", "path": [[0, 3], 1, "1"]}'], map_of(graph))
    assert pair.path.places == ("(0, 3)", "1 (2)", "1")
