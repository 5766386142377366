"""The dynamic programs against plain enumeration, with untrained weights."""

import math

import networkx as nx
import numpy as np
import pytest
import torch

from wayword.logic.errors import InputError
from wayword.routes.maps.route_map import Path, Pose, RouteMap
from wayword.routes.maps.sights import Sights
from wayword.routes.models.follower import Listener
from wayword.routes.models.potentials import Potentials, totals
from wayword.routes.models.route_lattice import Along, free_lattice, unroll
from wayword.routes.route_words import SPECIAL, split

TEXT = split("go on")


def bend():
    graph = nx.path_graph("abcd")
    for name, (x, y) in zip("abcd", [(0, 2), (0, 1), (0, 0), (1, 0)], strict=True):
        graph.nodes[name].update(x=x, y=y)
    return graph


@pytest.fixture(
    params=[bend(), nx.cycle_graph("abcd"), nx.cycle_graph("abcd", nx.DiGraph)], ids=["bend", "ring", "one way"]
)
def case(request):
    torch.manual_seed(0)
    route_map = RouteMap(request.param)
    model = Potentials([*SPECIAL, "go", "on"], Sights.of(route_map).marks, width=8).eval()
    for weights in model.parameters():
        torch.nn.init.normal_(weights, std=0.3)
    scores = model([TEXT], route_map).detach()
    ways = [((), Pose("a"), 0.0)]
    for word in scores[:, 0].tolist():
        ways = [
            ((*taken, route_map.stretches[one]), route_map.stretches[one].target, score + word[one])
            for taken, pose, score in ways
            for one in route_map.leaving[pose]
        ]
    return route_map, model, scores, [(Path.of(taken), taken, score) for taken, _, score in ways]


def log_total(ways):
    return np.logaddexp.reduce([score for _, _, score in ways])


def test_totals_sum_over_every_alignment(case):
    route_map, _, scores, ways = case
    assert totals(scores, [free_lattice(route_map)])[0, 0].item() == pytest.approx(log_total(ways), abs=1e-4)
    shown = unroll(route_map, Pose("a"), Along(Path(("a", "b", "c"))))
    along = [way for way in ways if way[0].places == ("a", "b", "c")]
    assert totals(scores, [shown])[0, 0].item() == pytest.approx(log_total(along), abs=1e-4)


def test_each_end_gets_its_chance_and_its_best_route(case):
    route_map, model, _, ways = case
    routes = Listener([model]).routes(TEXT, route_map, Pose("a"))
    assert len(routes) > 1
    for route in routes:
        there = [way for way in ways if way[0].end == route.item.path.end]
        assert route.score == pytest.approx(log_total(there) - log_total(ways), abs=1e-4)
        assert route.item.stretches == max(there, key=lambda way: way[2])[1]
        exactly = log_total([way for way in there if way[0] == route.item.path]) - log_total(ways)
        assert Listener([model]).follows(TEXT, route_map, route.item.path) == pytest.approx([exactly], abs=1e-4)


def test_padding_changes_no_total(case):
    route_map, model, scores, _ = case
    lattices = [unroll(route_map, Pose("a"), Along(Path(tuple(places)))) for places in ("ab", "abcd")]
    together = totals(model([TEXT, split("go on on. go go")], route_map), lattices)
    assert together[0, 0].item() == pytest.approx(totals(scores, lattices[:1])[0, 0].item(), abs=1e-4)


def test_a_route_goes_on_from_what_was_walked(case):
    route_map, model, _, _ = case
    routes = Listener([model]).routes(TEXT, route_map, Pose("a"), Along(Path(("a", "b")), then_free=True))
    assert {route.item.path.places[:2] for route in routes} == {("a", "b")}
    assert sum(math.exp(route.score) for route in routes) <= 1 + 1e-9


def test_a_path_is_cut_into_runs_and_turns():
    stretches = RouteMap(bend()).stretches_along(Path(tuple("abcd"), 180, 0))
    assert [(one.turn, one.places) for one in stretches] == [
        (180, ()),
        (0, ("b", "c")),
        (90, ()),
        (0, ("d",)),
        (270, ()),
    ]


def test_a_map_past_the_limit_is_refused():
    with pytest.raises(InputError, match="500 places"):
        RouteMap(nx.path_graph(501))
