"""What a picture shows, whatever kind of world it comes from."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice

import networkx as nx

from wayword.logic.formulas import Fact

MAX_PLACES = 30
MAX_PLACES_ON_ROUTE = 120
MAX_ROWS = 16
MAX_FAVOURED = 100


@dataclass(frozen=True, slots=True)
class Change:
    """One step of a plan, and the facts that it made true or false."""

    caption: str
    args: tuple[str, ...]
    facts: Mapping[Fact, bool]


@dataclass(frozen=True, slots=True)
class Look:
    """How a thing appears. `mark` is "thing", "fixture", "person" or "robot"."""

    holder: str | None
    states: tuple[str, ...] = ()
    mark: str = "thing"
    colour: str | None = None
    label: str = ""  # shown in place of its name


@dataclass(frozen=True, slots=True)
class Link:
    ends: tuple[str, str]
    door: str | None = None
    length: float = 1
    is_one_way: bool = False
    kind: str = ""  # or "blocked", or "lift"
    note: str = ""


@dataclass(frozen=True, slots=True)
class Moment:
    """The world after a step. `changes` holds only the looks that differ from the moment before: at first, all."""

    changes: Mapping[str, Look]
    place: str | None
    caption: str = ""
    involved: tuple[str, ...] = ()
    came_from: str | None = None  # the place that the robot has just left


@dataclass(frozen=True, slots=True)
class Scene:
    places: list[str]
    links: list[Link]
    moments: list[Moment]
    positions: Mapping[str, tuple[float, float]] = field(default_factory=dict)
    place_noun: str = "rooms"
    is_centred: bool = True  # otherwise the places keep their order, wherever the robot is
    tags: Mapping[str, str] = field(default_factory=dict)  # a few words beside a place's name


@dataclass(frozen=True, slots=True)
class Row:
    """One line in a place's box. With no look, it is a note such as "and 40 more"."""

    text: str
    depth: int = 0
    look: Look | None = None
    is_involved: bool = False


def places_to_show(scene: Scene, involved: Collection[str]) -> list[str]:
    """The route and the places of the things involved, then as many of the places around them as fit."""
    known, looks = set(scene.places), scene.moments[0].changes
    wanted = [place for moment in scene.moments for place in (moment.came_from, moment.place)]
    wanted += [holders(name, looks)[-1] for name in involved]
    shown = dict.fromkeys(place for place in wanted if place in known and place is not None)
    if len(scene.places) <= MAX_PLACES_ON_ROUTE and not scene.is_centred:
        return scene.places
    graph = nx.Graph(link.ends for link in scene.links)
    graph.add_nodes_from(shown)
    around = (place for layer in nx.bfs_layers(graph, list(shown)) for place in layer)
    places = list(dict.fromkeys([*shown, *islice(around, MAX_PLACES), *scene.places]))
    return places[: min(max(len(shown), MAX_PLACES), MAX_PLACES_ON_ROUTE)]


def holders(name: str, looks: Mapping[str, Look]) -> list[str]:
    """The thing itself, then what holds it, outwards."""
    chain = [name]
    while (look := looks.get(chain[-1])) and look.holder is not None and look.holder not in chain:
        chain.append(look.holder)
    return chain


def rows_by_moment(scene: Scene, places: Iterable[str], involved: Collection[str]) -> dict[str, dict[int, list[Row]]]:
    """For each place, its rows at the start and at every moment when they change."""
    looks: dict[str, Look] = {}
    contents: dict[str | None, dict[str, None]] = defaultdict(dict)
    versions: dict[str, dict[int, list[Row]]] = {place: {} for place in places}
    robots = [name for name, look in scene.moments[0].changes.items() if look.mark == "robot"]
    favoured = [*robots, *list(involved)[:MAX_FAVOURED]]
    for number, moment in enumerate(scene.moments):
        touched = {holders(name, looks)[-1] for name in moment.changes} if number else set(versions)
        for name, look in moment.changes.items():
            if name in looks and looks[name].holder != look.holder:
                del contents[looks[name].holder][name]
            contents[look.holder][name] = None
            looks[name] = look
        touched |= {holders(name, looks)[-1] for name in moment.changes} if number else set()
        notable = {holder for name in (*moment.involved, *favoured) for holder in holders(name, looks)}
        for place in touched & versions.keys():
            versions[place][number] = _rows(place, contents, looks, involved, notable)
    return versions


def _rows(
    place: str,
    contents: Mapping[str | None, Iterable[str]],
    looks: Mapping[str, Look],
    involved: Collection[str],
    notable: Collection[str],
) -> list[Row]:
    """A place's contents as an outline. When they do not fit, what the plan involves stays, then the outermost."""
    outline: list[tuple[str, int]] = []
    pending = [(name, 0) for name in sorted(contents[place], key=lambda name: looks[name].mark != "robot")[::-1]]
    while pending:
        outline.append(found := pending.pop())
        pending += [(name, found[1] + 1) for name in reversed(list(contents[found[0]]))]
    room = MAX_ROWS if len(outline) <= MAX_ROWS else MAX_ROWS - 1
    kept = set(sorted(outline, key=lambda row: (row[0] not in notable, row[1]))[:room])
    rows = [
        Row(looks[name].label or name, depth, looks[name], name in involved)
        for name, depth in outline
        if (name, depth) in kept
    ]
    return rows + ([Row(f"and {len(outline) - room:,} more")] if len(outline) > room else [])
