"""What following directions ends in."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from wayword.logic.formulas import Step
from wayword.routes.maps.route_map import Stretch
from wayword.routes.models.route_search import Route
from wayword.worlds.world import World

TURNS = {90: "turn right", 180: "turn around", 270: "turn left"}


@dataclass(frozen=True, slots=True)
class Leg:
    """Words, and the moves that went with them: "turn left", or "go to kitchen"."""

    words: str
    moves: tuple[str, ...]


@dataclass(frozen=True)
class Followed:
    """The statuses are those of `wayword.plan`. `ends` holds the chance of each likely last place, likeliest first."""

    status: Literal["plan", "question", "impossible", "not_understood", "timeout"]
    message: str
    ends: Mapping[str, float] = field(default_factory=dict)
    places: tuple[str, ...] = ()
    heading: int | None = None  # at the end; None on a map without positions
    legs: tuple[Leg, ...] = ()
    steps: tuple[Step, ...] = ()  # as replayed, with the doors that are worked on the way
    world: World | None = None  # after the route, if a world was given
    unknown_words: tuple[str, ...] = ()
    seconds: float = 0.0
    nodes: tuple[Hashable, ...] = ()  # `places` as the graph's own nodes

    def to_json(self) -> dict[str, Any]:
        answer = {"status": self.status, "message": self.message, "seconds": self.seconds}
        answer |= {"unknown_words": list(self.unknown_words), "ends": dict(self.ends)}
        if self.status == "question":
            answer["options"] = [{"id": end, "text": f"{end} ({chance:.0%})"} for end, chance in self.ends.items()]
        if self.status == "plan":
            answer |= {"places": list(self.places), "heading": self.heading}
            answer |= {"legs": [asdict(leg) for leg in self.legs], "steps": [asdict(step) for step in self.steps]}
        return answer

    def __str__(self) -> str:
        if self.status == "question":
            return "\n".join([self.message, *(f"  {end} ({chance:.0%})" for end, chance in self.ends.items())])
        width = max((len(leg.words) for leg in self.legs), default=0)
        return "\n".join(
            [*(f"{leg.words:{width}}  -> {', '.join(leg.moves) or 'stay'}" for leg in self.legs), self.message]
        )


def legs_of(route: Route) -> Iterator[Leg]:
    """A leg starts at each word that moves. Words that stay, and a marker's move, join their neighbours'."""
    stretches = iter(route.stretches)
    for sentence in route.text:
        words: list[str] = []
        moves: list[str] = []
        for position, word in enumerate(sentence):
            taken, spoken = _moves(next(stretches)), 0 < position < len(sentence) - 1
            if taken and moves and words and spoken:
                yield Leg(" ".join(words).replace(" ,", ","), tuple(moves))
                words, moves = [], []
            words += [word] * spoken
            moves += taken
        yield Leg(" ".join(words).replace(" ,", ","), tuple(moves))


def _moves(stretch: Stretch) -> list[str]:
    return [TURNS[stretch.turn]] if stretch.turn else [f"go to {place}" for place in stretch.places]
