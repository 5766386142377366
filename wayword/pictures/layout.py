"""Places on a grid, arranged so that their links are short, straight and clear of other places."""

import math
import random
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import count

Cell = tuple[int, int]

_TRIES_A_PLACE = 1200
_MAX_TRIES = 36_000


def arrange(
    places: Sequence[str], links: Sequence[tuple[str, str]], positions: Mapping[str, tuple[float, float]]
) -> dict[str, Cell]:
    """Each place's column and row. Known positions decide which lies left of or above which."""
    return dict(_arranged(tuple(places), tuple(links), tuple((p, positions[p]) for p in places if p in positions)))


@lru_cache(maxsize=32)  # a console draws the same floor after every step
def _arranged(
    places: tuple[str, ...], links: tuple[tuple[str, str], ...], known: tuple[tuple[str, tuple[float, float]], ...]
) -> dict[str, Cell]:
    positions = dict(known)
    columns = max(min(len(places), 3), math.ceil(math.sqrt(len(places) * 1.5)))
    rows = math.ceil(len(places) / columns) + bool(links)
    # A snake keeps places that are listed together, such as a route's, side by side.
    snake = [
        (column if row % 2 == 0 else columns - 1 - column, row) for row in range(rows) for column in range(columns)
    ]
    grid = _Grid(dict(zip(places, snake, strict=False)), links, positions)
    if links:
        grid.anneal(snake, min(_TRIES_A_PLACE * len(places), _MAX_TRIES))
    used_columns, used_rows = (
        dict(zip(sorted({cell[axis] for cell in grid.cells.values()}), count())) for axis in (0, 1)
    )
    return {place: (used_columns[column], used_rows[row]) for place, (column, row) in grid.cells.items()}


class _Grid:
    def __init__(
        self, cells: dict[str, Cell], links: Sequence[tuple[str, str]], positions: Mapping[str, tuple[float, float]]
    ) -> None:
        self.cells, self._positions = cells, positions
        self._occupants: dict[Cell, str | None] = {cell: place for place, cell in cells.items()}
        self._links: dict[str | None, list[tuple[str, str]]] = defaultdict(list)
        for link in links:
            for end in link:
                self._links[end].append(link)

    def anneal(self, cells: Sequence[Cell], tries: int) -> None:
        chance = random.Random(0)
        places = list(self.cells)
        # Too few tries to cool down a large grid: only improve on the snake.
        heat = 2.0 if tries >= _TRIES_A_PLACE * len(places) else 0.0
        for attempt in range(tries):
            place, target = chance.choice(places), chance.choice(cells)
            source, moved = self.cells[place], (place, self._occupants.get(target))
            before = self._cost(moved)
            self._swap(source, target)
            if self._cost(moved) - before >= heat * (1 - attempt / tries) * chance.expovariate(1):
                self._swap(source, target)

    def _swap(self, a: Cell, b: Cell) -> None:
        self._occupants[a], self._occupants[b] = self._occupants.get(b), self._occupants.get(a)
        for cell in (a, b):
            if (place := self._occupants[cell]) is not None:
                self.cells[place] = cell

    def _cost(self, places: Sequence[str | None]) -> float:
        cost = 0.0
        for place in places:
            if place is not None:
                cost += 0.12 * self.cells[place][1]  # a wide picture fits a screen better than a tall one
            for a, b in self._links[place]:
                (ax, ay), (bx, by) = self.cells[a], self.cells[b]
                cost += _link_cost(abs(bx - ax), abs(by - ay))
                if a in self._positions and b in self._positions:
                    east, north = (self._positions[b][axis] - self._positions[a][axis] for axis in (0, 1))
                    cost += 2 * ((east * (bx - ax) < 0) + (north * (by - ay) > 0))
        return cost


@cache
def _link_cost(across: int, down: int) -> float:
    """Links to one of the eight cells around are the only ones that cross no other place."""
    return across + down + (3.5 if max(across, down) > 1 else 1.0 if across == down else 0.0)
