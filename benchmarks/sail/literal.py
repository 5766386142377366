"""A judge of directions that learns nothing: it does just what the words say, by rules, and never guesses.

It gives up on a word that no rule covers, a move with no stated end, a turn with no stated side, or a false claim.
It shares no code with the speaker or the follower but the map.
"""

from __future__ import annotations

import re
from collections.abc import Callable

from wayword.routes.maps.route_map import Pose, RouteMap

COUNTS = {word: n for n, word in enumerate(["one", "two", "three", "four", "five", "six", "seven"], 1)}
COUNTS |= {str(n): n for n in range(1, 8)} | {"once": 1, "twice": 2, "a": 1}
SIDES = {"right": 90, "around": 180, "back": 180, "left": 270}
ITEMS = {
    "hatrack": "hat ?rack|coat ?rack",
    "easel": "easel",
    "lamp": "lamp",
    "barstool": "(?:bar ?)?stool",
    "sofa": "sofa chair|sofa|bench",
    "chair": "chair",
}
FLOORS = {
    "brick": "red brick|brick|red",
    "grass": "grass|grassy|green",
    "blue": "blue",
    "flower": "pink flowered|flowered|flower|pink|rose",
    "yellow": "yellow|green octagon|octagon",
    "gravel": "black|gray stone|grey stone|stone",
    "wood": "wooden|wood",
    "concrete": "bare concrete|concrete|cement|plain|grey|gray",
}
WAY = "(?:hall|hallway|alley|path|corridor|carpet|floor|flooring)"
ITEM = f"(?:the|an?) (?:{'|'.join(ITEMS.values())})"
FLOOR = f"(?:the|an?) (?:{'|'.join(FLOORS.values())})(?: tiled| floored| carpet| carpeted)?(?: {WAY})?"
END = f"the (?:very |far |dead )?end(?: of (?:the|this) {WAY})?|the wall"
JUNCTION = "the (?:next |first )?(?:intersection|(?:side )?alley)"
SPOT = f"(?:the intersection (?:with|containing) )?(?:{ITEM}|{FLOOR})|{END}|the (?:empty )?corner|{JUNCTION}"
UNIT = "(?:times?|segments?|steps?|spaces?|blocks?|sections?|movements?)"
COUNT = f"(?:once|twice|(?:{'|'.join(COUNTS)}) {UNIT})"
TURN = "(?:turn(?: to the| to your)?|(?:take|make) a|go)"
GO = "(?:walk|go|move|continue)(?: straight| forward| ahead| down)*"


class Lost(Exception):
    """The words do not say what to do here, or say something false."""


def follow_literally(text: str, route_map: RouteMap, start: Pose) -> list[Pose] | None:
    """Each pose on the way, the start first; None if the reader gives up."""
    walker = _Walker(route_map, [start])
    try:
        for sentence in filter(str.strip, text.lower().split(".")):
            walker.read(" ".join(re.findall(r"\w+", sentence)))
    except Lost:
        return None
    return walker.poses


class _Walker:
    def __init__(self, route_map: RouteMap, poses: list[Pose]) -> None:
        self.map, self.graph, self.poses = route_map, route_map.graph, poses
        along, past = f"(?: along (?P<along>{FLOOR}))?", f"(?: (?:past|passing) (?P<{{}}>{ITEM}))?"
        run = f"{GO}{along}(?: (?P<count>{COUNT}))?{past.format('past')}"
        self.rules: dict[str, Callable[..., None]] = {
            f"{TURN} (?P<side>left|right|around)(?: onto (?P<onto>{FLOOR}))?": self.turn,
            f"{run}(?: (?:to|into|until you reach) (?P<spot>{SPOT}))?{past.format('passing')}": self.walk,
            f"(?:turn to )?face (?P<sight>{ITEM}|{FLOOR})": self.face,
            "(?:place|put|with) your (?P<side>back) (?:to|against) the wall(?: of the t intersection)?": self.wall,
            "turn so(?: that)? the wall is (?:on|to) your (?P<side>left|right|back)": self.wall,
        }

    def read(self, words: str) -> None:
        for pattern, act in self.rules.items():
            if found := re.match(f"(?:then )?(?:{pattern})(?:$| (?:and )?)", words):
                act(**found.groupdict())
                return self.read(words[found.end() :]) if found[0].endswith(" ") else None
        raise Lost

    def turn(self, side: str, onto: str | None) -> None:
        self.poses.append(self.map.turned(self.poses[-1], SIDES[side]))
        if onto and not self.sees(self.poses[-1], onto):
            raise Lost

    def walk(self, along: str | None, count: str | None, spot: str | None, **passed: str | None) -> None:
        here, line = self.poses[-1], self.line(self.poses[-1])
        ends = [n for n, pose in enumerate(line, 1) if not spot or self.is_at(pose, spot)]
        steps = COUNTS[count.split()[0]] if count else ends[0] if spot and ends else None
        if steps not in ends or (along and not self.sees(here, along)):
            raise Lost
        if not all(any(self.is_at(pose, item) for pose in line[: steps - 1]) for item in filter(None, passed.values())):
            raise Lost
        self.poses += line[:steps]

    def face(self, sight: str) -> None:
        self.turn_to_only(lambda pose: self.sees(pose, sight))

    def wall(self, side: str) -> None:
        self.turn_to_only(lambda pose: not self.line(self.map.turned(pose, SIDES[side])))

    def turn_to_only(self, fits: Callable[[Pose], bool]) -> None:
        fitting = list(filter(fits, (Pose(self.poses[-1].place, heading) for heading in self.map.headings)))
        if len(fitting) != 1:
            raise Lost
        self.poses += fitting

    def line(self, pose: Pose) -> list[Pose]:
        return [Pose(run[-1], pose.heading) for run in self.map.runs[pose]]

    def sees(self, pose: Pose, sight: str) -> bool:
        if floor := _named(FLOORS, sight, FLOOR):
            return any(self.graph[pose.place][other]["floor"] == floor for other in self.map.ahead[pose])
        return any(self.is_at(onward, sight) for onward in self.line(pose))

    def is_at(self, pose: Pose, spot: str) -> bool:
        sides = [self.map.turned(pose, degrees) for degrees in (90, 270)]
        if item := _named(ITEMS, spot, ITEM):
            return self.graph.nodes[pose.place]["item"] == item
        if _named(FLOORS, spot, FLOOR):
            return any(self.sees(side, spot) for side in sides)
        ways, is_blocked = sum(bool(self.line(side)) for side in sides), not self.line(pose)
        if "corner" in spot:
            return is_blocked and ways == 1 and not ("empty" in spot and self.graph.nodes[pose.place]["item"])
        return is_blocked and not ("dead" in spot and ways) if re.fullmatch(END, spot) else ways > 0


def _named(names: dict[str, str], words: str, kind: str) -> str | None:
    found = re.search(rf"\b{kind}$", words)
    return found and next(value for value, said in names.items() if re.search(rf"\b(?:{said})\b", found[0]))
