"""A house's steps, written out again from the manual, with no formulas and no planner."""

from functools import lru_cache
from typing import NamedTuple

ROBOT = "<robot>"
STATES = ("open", "locked", "switched_on", "clean", "hot", "cold")
TREATMENTS = {"wash": ("washes", "clean", None), "heat": ("heats", "hot", "cold"), "cool": ("cools", "cold", "hot")}


@lru_cache(maxsize=100_000)
def _holders(places, thing):
    holder = dict(places).get(thing)
    return (holder, *_holders(places, holder)) if holder else ()


class State(NamedTuple):
    room: str
    at: str | None
    places: frozenset  # of (thing, holder)
    flags: frozenset  # of (thing, state)

    def holder(self, thing):
        return next(iter(self.holders(thing)), None)

    def holders(self, thing):
        """Innermost first. The last is a room, or the robot."""
        return _holders(self.places, thing)

    def moved(self, thing, holder, at):
        return self._replace(at=at, places=self.places - {(thing, self.holder(thing))} | {(thing, holder)})

    def flagged(self, thing, state, value):
        return self._replace(flags=self.flags | {(thing, state)} if value else self.flags - {(thing, state)})


class House:
    def __init__(self, data):
        self.rooms, self.passages, self.hands = data["rooms"], data["passages"], data["robot"]["hands"]
        self.doors = {passage["door"]: passage for passage in self.passages if "door" in passage}
        self.things = data["things"]
        self.stated = self.things | self.doors
        places = {(name, each.get("in") or each.get("on") or each.get("with")) for name, each in self.things.items()}
        flags = {(name, state) for name, each in self.stated.items() for state in STATES if each.get(state)}
        self.start = State(data["robot"]["in"], None, frozenset(places), frozenset(flags))

    def has(self, name, trait):
        return trait in self.stated.get(name, {}).get("traits", ())

    def is_closed(self, name, state):
        return "open" in self.stated.get(name, {}) and (name, "open") not in state.flags

    def is_at(self, name, state):
        if name in self.doors:
            return state.room in self.doors[name]["between"]
        return bool({name, *state.holders(name)} & {state.at, ROBOT})

    def reaches(self, name, state):
        return self.is_at(name, state) and not any(self.is_closed(holder, state) for holder in state.holders(name))

    def after(self, state, step):
        """None if the step cannot be taken."""
        action, thing, *rest = step
        other = rest[0] if rest else None
        is_held = state.holder(thing) == ROBOT
        if action == "go" and thing in self.rooms:
            ways = [each for each in self.passages if {*each["between"]} == {state.room, thing}]
            if ways and not self.is_closed(ways[0].get("door"), state):
                return state._replace(room=thing, at=None)
        elif action == "go":
            return state._replace(at=thing) if state.holder(thing) == state.room else None
        elif action == "pick":
            has_hand = sum(holder == ROBOT for _, holder in state.places) < self.hands
            if self.has(thing, "portable") and self.reaches(thing, state) and has_hand and not is_held:
                return state.moved(thing, ROBOT, None if state.at == thing else state.at)
        elif action in ("put", "give", "put_next_to"):
            return self._set_down(state, action, thing, other) if is_held else None
        elif action in TREATMENTS:
            trait, gained, lost = TREATMENTS[action]
            if is_held and self.has(other, trait) and self.reaches(other, state):
                return state.flagged(thing, lost, False).flagged(thing, gained, True)
        else:
            return self._flipped(state, action, thing, other) if self.reaches(thing, state) else None
        return None

    def _set_down(self, state, action, thing, other):
        if action == "put_next_to":
            is_able = self.reaches(other, state) and ROBOT not in state.holders(other)
            other = state.holder(other)
        elif action == "give":
            is_able = self.has(other, "person") and self.reaches(other, state)
        else:
            takes = self.has(other, "surface") or self.has(other, "container")
            is_able = other == state.room or (takes and self.reaches(other, state) and not self.is_closed(other, state))
        if not is_able or thing in [other, *state.holders(other)]:
            return None
        return state.moved(thing, other, thing if other == state.room else state.at)

    def _flipped(self, state, action, thing, key):
        stated = self.stated[thing]
        if action in ("open", "close"):
            flag, is_able = "open", "open" in stated and (thing, "locked") not in state.flags
        elif action in ("lock", "unlock"):
            flag = "locked"
            is_able = self.is_closed(thing, state) and stated.get("key") == key and state.holder(key) == ROBOT
        else:
            flag, is_able = "switched_on", "switched_on" in stated
        value = action in ("open", "lock", "switch_on")
        return state.flagged(thing, flag, value) if is_able and ((thing, flag) in state.flags) != value else None

    def steps(self, state, things, treatments):
        """All that may be worth trying with these things."""
        yield from (("go", name) for name in [*self.rooms, *self.things] if name in things or name in self.rooms)
        held = [name for name in things if state.holder(name) == ROBOT]
        for name in (name for name in things if name in self.stated and self.reaches(name, state)):
            yield from ((action, name) for action in ("pick", "open", "close", "switch_on", "switch_off"))
            for each in held:
                yield from ((action, each, name) for action in ("put", "give", *treatments))
                yield from ((action, name, each) for action in ("lock", "unlock"))
        yield from (("put", each, state.room) for each in held)
