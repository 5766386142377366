"""Pictures of an arena: one state as a frame, or demonstrations side by side."""

from __future__ import annotations

import zlib
from collections.abc import Mapping, Sequence
from itertools import pairwise

from PIL import Image, ImageColor, ImageDraw, ImageFont

from wayword.arenas.arena import ROBOT, Arena, Episode, Point, State
from wayword.arenas.grids import Grid
from wayword.arenas.random_tasks import NOUNS

SIDE, TITLE = 320, 28  # in pixels
_SMOOTHING = 2  # drawn this much larger, then shrunk
_INK, _LINES, _PAPER = "#222222", "#cccccc", "white"
_SHADES = {"yellow": "gold", "blue": "royalblue", "green": "seagreen", "red": "crimson", "purple": "darkorchid"}
_SHAPES = ((4, 0), (32, 0), (3, 0), (3, 180), (6, 0), (4, 45))  # corners and turn, for each of NOUNS


def frame(arena: Arena, names: Sequence[str], state: State) -> Image.Image:
    canvas = _Canvas(arena)
    canvas.state(names, state)
    return canvas.finished()


def picture(panels: Episode | Mapping[str, Episode]) -> Image.Image:
    """Each demonstration under its title: things are hollow where they start, and solid where they end."""
    titled = {"": panels} if isinstance(panels, Episode) else panels
    sheet = Image.new("RGB", (SIDE * len(titled), SIDE + TITLE), _PAPER)
    for column, (title, shown) in enumerate(titled.items()):
        canvas = _Canvas(shown.arena)
        canvas.trails(shown)
        canvas.state(shown.names, shown.states[-1])
        sheet.paste(canvas.finished(), (SIDE * column, TITLE))
        font = ImageFont.load_default(max(6, min(14, 1.9 * SIDE / (len(title) + 1))))
        ImageDraw.Draw(sheet).text((SIDE * (column + 0.5), TITLE * 0.6), " ".join(title.split()), _INK, font, "mm")
    return sheet


class _Canvas:
    def __init__(self, arena: Arena) -> None:
        side = SIDE * _SMOOTHING
        self._arena, self._image = arena, Image.new("RGB", (side, side), _PAPER)
        self._draw, self._font = ImageDraw.Draw(self._image), ImageFont.load_default(11 * _SMOOTHING)
        margin = 0.02 if isinstance(arena, Grid) else 0.09
        self._unit = side * (1 - 2 * margin) / max(arena.width, arena.height)
        self._radius = min(0.24 * self._unit, side / 16) if isinstance(arena, Grid) else side / 36
        if isinstance(arena, Grid):
            for cell in arena.cells():
                self._draw.rectangle([self._at(cell - 0.5 + 0.5j), self._at(cell + 0.5 - 0.5j)], None, _LINES, 2)
        else:
            self._draw.rectangle([self._at(arena.height * 1j), self._at(arena.width)], None, _LINES, 4)

    def trails(self, shown: Episode) -> None:
        for before, after in pairwise(shown.states):
            if before.held is None and before.hand != after.hand:
                self._draw.line([self._at(before.hand + 0.1 + 0.1j), self._at(after.hand + 0.1 + 0.1j)], "grey", 2)
        order = shown.order()
        for number, thing in enumerate(order, 1):
            name, way = shown.names[thing], [self._at(state.points[thing]) for state in shown.states]
            self._draw.line(way, _colour(name), 4, "curve")
            self._shape(name, way[0], _PAPER)
            if len(order) > 1:
                self._draw.text(way[0], str(number), _INK, self._font, "mm")

    def state(self, names: Sequence[str], state: State) -> None:
        for name, point in zip(names, state.points, strict=True):
            self._shape(name, self._at(point), _colour(name))
        if self._arena.has_hand:
            reach = self._radius * (1.5 if state.held is None else 1.1)
            self._draw.circle(self._at(state.hand), reach, None, _INK, 3 if state.held is None else 7)
        for name, point in zip(names, state.points, strict=True):
            x, y = self._at(point)
            label = " ".join(name.split())[:20]
            self._draw.text(
                (x, y + 1.1 * self._radius), label, _INK, self._font, "mt", stroke_width=3, stroke_fill=_PAPER
            )

    def finished(self) -> Image.Image:
        return self._image.reduce(_SMOOTHING)

    def _shape(self, name: str, centre: tuple[float, float], fill: str) -> None:
        noun = name.rpartition(" ")[2]
        kind = NOUNS.index(noun) if noun in NOUNS else zlib.crc32(noun.encode(errors="replace")) % len(_SHAPES)
        corners, turn = (32, 0) if name == ROBOT else _SHAPES[kind]
        self._draw.regular_polygon((*centre, self._radius), corners, turn, fill, _colour(name), 3)

    def _at(self, point: Point) -> tuple[float, float]:
        offset, middle = (point - self._arena.corner / 2) * self._unit, SIDE * _SMOOTHING / 2
        return middle + offset.real, middle - offset.imag


def _colour(name: str) -> str:
    word = next((word for word in name.lower().split() if word in ImageColor.colormap), _INK)
    return _SHADES.get(word, word)
