"""A scene as SVG. What differs from step to step carries `data-from` and `data-to`, for the page to show and hide."""

import math
import textwrap
from collections import defaultdict
from collections.abc import Iterator, Mapping
from itertools import pairwise
from pathlib import Path

from wayword.pictures.floor_plan import BOX_WIDTH, HEADER, ROW, FloorPlan, Point, along, beside
from wayword.pictures.layout import arrange
from wayword.pictures.markup import element, escaped, label
from wayword.pictures.scenes import Link, Look, Row, Scene, places_to_show, rows_by_moment

_MARGIN = 28
_MIN_WIDTH = 536
_MAX_LISTED_STEPS = 60
_MARKS = {
    "thing": "M-4.5 0a4.5 4.5 0 1 0 9 0a4.5 4.5 0 1 0-9 0",
    "fixture": "M-4.5-4.5h9v9h-9z",
    "person": "M-2.7-3.5a2.7 2.7 0 1 0 5.4 0a2.7 2.7 0 1 0-5.4 0M-5 6a5 5.5 0 0 1 10 0z",
    "robot": "M-6.5-3.5h13v9.5h-13zM-1-7.5h2v4h-2zM-4-1v3h2.6v-3zM1.4-1v3h2.6v-3z",
}
_DOOR_MARKS = {
    "open": "M-4.5 5v-10h9v10M-4.5-5l5 2.5v9l-5-1.5",
    "closed": "M-4 5.5v-11h8v11zM1.5 0v1",
    "locked": "M-4.5-1h9v6h-9zM-2.5-1v-2a2.5 2.5 0 0 1 5 0v2",
}


class Drawing:
    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        involved = dict.fromkeys(name for moment in scene.moments for name in moment.involved)
        places = places_to_show(scene, involved)
        self._rows = rows_by_moment(scene, places, involved)
        self._links = [link for link in scene.links if all(end in self._rows for end in link.ends)]
        self._trips: dict[tuple[str, str], list[int]] = defaultdict(list)
        for number, moment in enumerate(scene.moments):
            if moment.came_from != moment.place and moment.came_from in self._rows and moment.place in self._rows:
                self._trips[moment.came_from, moment.place].append(number)
        robots = sum(look.mark == "robot" for look in scene.moments[0].changes.values())
        self._is_one_route = bool(self._trips) and robots <= 1
        joined = dict.fromkeys((min(ends), max(ends)) for ends in (*(link.ends for link in self._links), *self._trips))
        counts = {place: max(map(len, versions.values())) for place, versions in self._rows.items()}
        self._plan = FloorPlan(arrange(places, list(joined), scene.positions), counts, has_links=bool(joined))

    @property
    def note(self) -> str:
        shown, total = len(self._rows), len(self._scene.places)
        return f"Showing {shown} of {total:,} {self._scene.place_noun}." if shown < total else ""

    def still(self, title: str, subtitle: str) -> str:
        """The starting state, the whole route and the list of steps."""
        width = max(self._plan.width, _MIN_WIDTH)
        headings = [("title", line) for line in textwrap.wrap(title, int(width / 10), max_lines=3)]
        headings += [
            ("subtitle", line) for line in textwrap.wrap(f"{subtitle} {self.note}", int(width / 7), max_lines=4)
        ]
        heading = [element("text", kind, escaped(text), y=16 + 22 * row) for row, (kind, text) in enumerate(headings)]
        top = 22 * len(headings) + 20
        rooms = element("g", "", *self._map(every_moment=False), transform=f"translate(0 {top})")
        steps, bottom = self._step_list(width, top + self._plan.height)
        return _svg([*heading, rooms, *steps], width, bottom, title)

    def bare(self, title: str) -> str:
        return _svg(list(self._map(every_moment=False)), self._plan.width, self._plan.height, title)

    def stepped(self, title: str) -> str:
        return _svg(list(self._map(every_moment=True)), self._plan.width, self._plan.height, title)

    def _map(self, *, every_moment: bool) -> Iterator[str]:
        paths = {link: self._plan.path(*link.ends) for link in self._links}
        for link, path in paths.items():
            title = element("title", "", escaped(" to ".join(link.ends) + f": {link.note}" * bool(link.note)))
            yield element("polyline", "casing", points=_points(path))  # so that a crossing is no junction
            yield element("polyline", f"link {link.kind}", title, points=_points(path))
            if link.is_one_way:
                yield _arrow(along(path, 0.79), along(path, 0.8))
        for place, versions in self._rows.items():
            box = self._plan.boxes[place]
            drawn = {number: _contents(rows) for number, rows in versions.items() if every_moment or not number}
            parts = [*self._box(place, box.height), *_versions(drawn)]
            visits = " ".join(str(n) for n, moment in enumerate(self._scene.moments) if moment.place == place)
            classes = "place visited" if visits else "place"
            yield element("g", classes, *parts, transform=f"translate({box.x} {box.y})", data_visits=visits or None)
        for link, path in paths.items():
            yield self._link_marks(link, path, every_moment=every_moment)
        for ends, numbers in self._trips.items():
            yield _trip(beside(self._plan.path(*ends), 17), numbers)

    def _box(self, place: str, height: float) -> Iterator[str]:
        first, last = self._scene.moments[0], self._scene.moments[-1]
        tags = [
            tag for tag, moment in (("start", first), ("end", last)) if self._is_one_route and moment.place == place
        ]
        tags += [self._scene.tags[place]] if place in self._scene.tags and not tags else []
        yield element("rect", "floor", width=BOX_WIDTH, height=height, rx=10)
        yield element("path", "header", d=f"M0 {HEADER}V10q0-10 10-10H{BOX_WIDTH - 10}q10 0 10 10V{HEADER}z")
        yield element("rect", "walls", width=BOX_WIDTH, height=height, rx=10)
        yield label(place, "name", 12, 21, fits=23 - 7 * len(", ".join(tags)) // 10)
        if tags:
            yield label(", ".join(tags), "tag", BOX_WIDTH - 12, 20.5, fits=14)

    def _link_marks(self, link: Link, path: list[Point], *, every_moment: bool) -> str:
        x, y = along(path, 0.5) if len(path) == 2 else along(path[:2], 0.55)  # clear of crossings
        length = f"{link.length:g}" if link.length != 1 else ""
        if link.door is None:
            text = link.note if link.kind else length
            return label(text, "length", x, y + 3.5, fits=14) if text else ""
        moments = self._scene.moments if every_moment else self._scene.moments[:1]
        looks = {n: moment.changes[link.door] for n, moment in enumerate(moments) if link.door in moment.changes}
        name = f"{link.door} ({length})" if length else link.door
        lines = textwrap.wrap(name, 13, max_lines=3, placeholder="…")
        if len(path) > 2:  # down the middle of the gap, where no box is
            classes, left, top = "door-name", path[1][0] - x, path[1][1] - y + 40
        elif path[0][0] == path[-1][0]:
            classes, left, top = "door-name beside", 30, 10 - 6 * len(lines)
        else:
            classes, left, top = "door-name", 0, 40
        caption = "".join(label(line, classes, left, top + 12 * row, fits=14) for row, line in enumerate(lines))
        doors = _versions({number: _door(link.door, look) for number, look in looks.items()})
        return element("g", "", *doors, caption, transform=f"translate({x:.1f} {y:.1f})")

    def _step_list(self, width: float, top: float) -> tuple[list[str], float]:
        captions = [moment.caption for moment in self._scene.moments[1:]]
        if not captions:
            return [], top
        listed = captions[:_MAX_LISTED_STEPS]
        columns = max(1, int(width // (7 * min(max(map(len, listed)), 100) + 56)))
        rows, column_width = math.ceil(len(listed) / columns), width / columns
        parts = []
        for index, caption in enumerate(listed):
            x, y = index // rows * column_width, top + 36 + index % rows * 24
            parts += [
                _badge(str(index + 1), (x + 11, y)),
                label(caption, "step", x + 30, y + 4.5, fits=int(column_width / 7) - 4),
            ]
        if more := len(captions) - len(listed):
            parts.append(label(f"and {more:,} more steps", "note", 0, top + 40 + rows * 24, fits=40))
        return parts, top + 24 + (rows + bool(more)) * 24


def _svg(parts: list[str], width: float, height: float, title: str) -> str:
    width, height = width + 2 * _MARGIN, height + 2 * _MARGIN
    return element(
        "svg",
        "picture",
        element("style", "", Path(__file__).with_name("picture.css").read_text(encoding="utf-8")),
        element("rect", "paper", width=width, height=height, rx=12),
        element("g", "", "\n".join(parts), transform=f"translate({_MARGIN} {_MARGIN})"),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        width=width,
        height=height,
        role="img",
        aria_label=title,
    )


def _versions(drawn: Mapping[int, str]) -> Iterator[str]:
    if len(drawn) == 1:
        yield from drawn.values()
        return
    for number, until in zip(drawn, [*list(drawn)[1:], None], strict=False):
        yield element("g", "", drawn[number], data_from=number, data_to=until, display="none" if number else None)


def _contents(rows: list[Row]) -> str:
    return "".join(_row(row, HEADER + 18 + ROW * index) for index, row in enumerate(rows))


def _row(row: Row, y: float) -> str:
    if row.look is None:
        return label(row.text, "note", 14, y + 4, fits=30)
    x = 18 + 13 * min(row.depth, 7)
    fits = int((BOX_WIDTH - x - 18) / (6.6 if row.is_involved else 6.1))
    name, states = row.text, ", ".join(row.look.states)
    whole = element("title", "", escaped(f"{name}: {states}" if states else name))
    name = name if len(name) <= fits - 3 else name[: fits - 4] + "…"
    left = fits - len(name)
    states = states if len(states) <= left else states[: left - 1] + "…"
    text = escaped(name) + (element("tspan", "states", escaped(states), dx=6) if states else "")
    mark = element("path", "mark", d=_MARKS[row.look.mark], transform=f"translate({x} {y})", fill=row.look.colour)
    classes = f"row {row.look.mark}" + " involved" * row.is_involved
    return element("g", classes, whole, mark, element("text", "", text, x=x + 11, y=y + 4))


def _door(name: str, look: Look) -> str:
    state = "open" if "open" in look.states else "locked" if "locked" in look.states else "closed"
    title = element("title", "", escaped(f"{name}: {state}"))
    return element("g", f"door {state}", title, element("circle", r=10.5), element("path", d=_DOOR_MARKS[state]))


def _trip(path: list[Point], numbers: list[int]) -> str:
    (before_x, before_y), (x, y) = path[-2:]
    turn = math.degrees(math.atan2(y - before_y, x - before_x))
    head = element("path", "head", d="M0 0l-11-5.5v11z", transform=f"translate({x:.1f} {y:.1f}) rotate({turn:.0f})")
    length = sum(math.dist(a, b) for a, b in pairwise(path))
    line = element("polyline", points=_points([*path[:-1], along(path, 1 - 8 / length)]))
    badge = _badge(",".join(map(str, numbers[:2])) + "…" * (len(numbers) > 2), along(path, 0.24))
    title = element("title", "", "step " + ", ".join(map(str, numbers)))
    return element("g", "trip", title, line, head, badge, data_steps=" ".join(map(str, numbers)))


def _arrow(before: Point, tip: Point) -> str:
    turn = math.degrees(math.atan2(tip[1] - before[1], tip[0] - before[0]))
    return element(
        "path", "one-way", d="M5 0l-12-8v16z", transform=f"translate({tip[0]:.1f} {tip[1]:.1f}) rotate({turn:.0f})"
    )


def _badge(text: str, centre: Point) -> str:
    (x, y), width = centre, max(18, 8 + 6 * len(text))
    pill = element("rect", x=x - width / 2, y=y - 9, width=width, height=18, rx=9)
    return element("g", "badge", pill, element("text", "", text, x=x, y=y + 3.7))


def _points(path: list[Point]) -> str:
    return " ".join(f"{x:.1f},{y:.1f}" for x, y in path)
