"""Reads the SAIL corpus (MacMahon et al. 2006; Chen and Mooney 2011) and splits it into folds."""

from __future__ import annotations

import ast
import random
from dataclasses import dataclass, replace
from itertools import groupby
from pathlib import Path as File
from xml.etree import ElementTree

import networkx as nx

from wayword.routes.maps.route_map import Path, RouteMap
from wayword.routes.route_words import Pair

MAPS = ("grid", "jelly", "l")
DEVELOPMENT_SHARE = 0.1


@dataclass(frozen=True, slots=True)
class Directions:
    """A paragraph, which need only end at the right place, and those of its sentences that have a path."""

    paragraph: Pair
    sentences: tuple[Pair, ...]


@dataclass(frozen=True, slots=True)
class Fold:
    training: list[Directions]
    development: list[Directions]
    test: list[Directions]


def read_corpus(folder: File) -> dict[str, list[Directions]]:
    maps = {name: read_map(folder / "maps" / f"map-{name}.xml") for name in MAPS}
    sentences: dict[str, list[Pair]] = {}
    for example in ElementTree.parse(folder / "SingleSentence.xml").getroot():
        earlier = sentences.setdefault(example.attrib["id"].split("-")[0], [])
        earlier.append(replace(_pair(example, maps, with_heading=True), opening=not earlier))
    corpus: dict[str, list[Directions]] = {name: [] for name in MAPS}
    for example in ElementTree.parse(folder / "Paragraph.xml").getroot():
        parts = tuple(sentences.get(example.attrib["id"], ()))
        corpus[example.attrib["map"].lower()].append(Directions(_pair(example, maps, with_heading=False), parts))
    return corpus


def read_map(file: File) -> RouteMap:
    root, graph = ElementTree.parse(file).getroot(), nx.Graph()
    for node in root.iter("node"):
        x, y = int(node.attrib["x"]), int(node.attrib["y"])
        graph.add_node(f"{x},{y}", x=x, y=y, item=node.attrib["item"])
    for edge in root.iter("edge"):
        graph.add_edge(edge.attrib["node1"], edge.attrib["node2"], wall=edge.attrib["wall"], floor=edge.attrib["floor"])
    return RouteMap(graph)


def _pair(example: ElementTree.Element, maps: dict[str, RouteMap], *, with_heading: bool) -> Pair:
    poses = ast.literal_eval(example.findtext("path", "").strip())
    places = tuple(place for place, _ in groupby(f"{x},{y}" for x, y, _ in poses))
    first, last = poses[0][2], poses[-1][2]
    path = Path(places, max(first, 0), max(last, 0) if with_heading else None)  # a heading of -1 is 0
    text = " ".join(example.findtext("instruction", "").split())
    return Pair(maps[example.attrib["map"].lower()], text, path)


def make_fold(corpus: dict[str, list[Directions]], test_map: str, seed: int, share: float = DEVELOPMENT_SHARE) -> Fold:
    """Development paragraphs come from the two training maps, and share no start and end with a training one."""

    def trip(directions: Directions) -> tuple[str, str]:
        places = directions.paragraph.path.places
        return places[0], places[-1]

    rest = [directions for name in MAPS if name != test_map for directions in corpus[name]]
    trips = sorted(set(map(trip, rest)))
    held = set(random.Random(seed).sample(trips, round(share * len(trips))))
    return Fold([d for d in rest if trip(d) not in held], [d for d in rest if trip(d) in held], corpus[test_map])


def sentences_of(part: list[Directions]) -> list[Pair]:
    return [sentence for directions in part for sentence in directions.sentences]
