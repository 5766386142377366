"""Who gives the directions that are judged. All but people write from the path alone."""

from __future__ import annotations

from collections.abc import Callable
from functools import cache, partial
from itertools import groupby

from benchmarks.sail.literal import follow_literally
from wayword.routes.maps.route_map import Path, RouteMap
from wayword.routes.models.follower import Follower
from wayword.routes.models.telling import SENTENCES_TRIED, Teller
from wayword.routes.route_words import Pair, Sentence, Text, split, written

TURNS = {90: "turn right", 180: "turn right. turn right", 270: "turn left"}
RUNS = ["once", "twice", *(f"{count} times" for count in ("three", "four", "five", "six", "seven"))]


def speakers(follower: Follower) -> dict[str, Callable[[Pair], Text]]:
    teller = cache(partial(Teller, follower))

    @cache
    def likeliest(route_map: RouteMap, part: Path, opening: bool) -> Sentence:
        return follower.speaker.propose(route_map, part, opening=opening, count=SENTENCES_TRIED)[0].item

    def unchecked(pair: Pair) -> Text:
        parts = [Path.of([stretch]) for stretch in pair.map.stretches_along(pair.path)] or [pair.path]
        return tuple(likeliest(pair.map, part, pair.opening and not number) for number, part in enumerate(parts))

    return {
        "human": lambda pair: pair.sentences,
        "template": by_template,
        "base": unchecked,
        "pragmatic": lambda pair: teller(pair.map).tell(pair.path, opening=pair.opening).text,
    }


def by_template(pair: Pair) -> Text:
    """The baseline that learns nothing, written for this corpus in its commonest words."""
    stretches = pair.map.stretches_along(pair.path)
    said = [f"walk forward {RUNS[len(one.places) - 1]}" if one.places else TURNS[one.turn] for one in stretches]
    return split(". ".join(said), opening=pair.opening)


def is_literally_right(pair: Pair, text: Text) -> bool:
    """The literal reader must pass through just the path's places, and not merely end at the last."""
    poses = follow_literally(written(text), pair.map, pair.path.start)
    places = tuple(place for place, _ in groupby(pose.place for pose in poses or ()))
    return places == pair.path.places and pair.path.ends_at(poses[-1])
