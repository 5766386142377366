"""The house rules as the manual states them, read straight from a file's data. It shares no code with the product."""

import heapq
import re
from functools import lru_cache
from itertools import count, product
from typing import NamedTuple

HAND = "hand"


class State(NamedTuple):
    room: str
    at: str | None
    waiting: str | None  # the door that is held open, or the lift that has been called
    holders: frozenset
    flags: frozenset
    battery: float


@lru_cache(maxsize=100_000)
def _chain(holders, thing):
    holder = dict(holders).get(thing)
    return [thing, *_chain(holders, holder)] if holder else [thing]


class SlowHouse:
    def __init__(self, data):
        self.data, self.robot, self.things = data, data["robot"], data["things"]
        doors = [way for way in data["passages"] if "door" in way]
        holders = {name: thing.get("in") or thing.get("on") for name, thing in self.things.items()}
        flags = frozenset((state, way["door"]) for way in doors for state in ("open", "locked") if way.get(state))
        placed = frozenset(pair for pair in holders.items() if pair[1])
        self.start = State(self.robot["in"], None, None, placed, flags, self.robot.get("battery", 100))

    def chain(self, state, thing):
        return _chain(state.holders, thing)

    def load(self, state):
        return sum(thing.get("weight", 0) for name, thing in self.things.items() if HAND in self.chain(state, name))

    def holds(self, state, name, *args):
        if name == "near":
            return bool({state.at, HAND} & set(self.chain(state, args[0])))
        if name == "holding":
            return (args[0], HAND) in state.holders
        if name == "in":
            return args[1] in self.chain(state, args[0])[1:]
        return state.room == args[0] if name == "robot_in" else (name, *args) in state.flags

    def steps(self, state):
        """Each step that can be taken, with its seconds and the state after it."""
        for step, seconds, after in (*self._travel(state), *self._handling(state), *self._skills(state)):
            if after.battery >= 0 and self.load(after) <= self.robot.get("payload", 1e9):
                yield step, seconds, after

    def can_reach(self, is_goal, is_allowed, deadline):
        """Soonest first. A state that was reached sooner with as much battery makes another needless."""
        order, best = count(), {}
        queue = [(0, next(order), self.start)]
        while queue:
            seconds, _, state = heapq.heappop(queue)
            if best.get(state[:-1], -1) >= state.battery or seconds > deadline or not is_allowed(state):
                continue
            if is_goal(state):
                return True
            best[state[:-1]] = state.battery
            for _, more, after in self.steps(state):
                heapq.heappush(queue, (seconds + more, next(order), after))
        return False

    def _travel(self, state):
        moved = state._replace(at=None, waiting=None)
        for thing in (thing for thing, holder in state.holders if holder == state.room):
            yield ("go", thing), 1, moved._replace(at=thing)
        for way in (way for way in self.data["passages"] if state.room in way["between"]):
            (other,) = set(way["between"]) - {state.room}
            door = way.get("door")
            is_open = not door or ("open", door) in state.flags or state.waiting == door
            if is_open and not (way["one_way"] and way["between"][0] == other):
                battery = state.battery - way["length"] * self.robot.get("drain", 0)
                yield ("go", other), way["length"] / self.robot["speed"], moved._replace(room=other, battery=battery)
            yield from self._door(state, way, is_open) if door else ()
        for name, lift in self.data["lifts"].items():
            if state.room in lift["stops"] and not lift["out_of_order"]:
                yield ("call", name), lift["call_seconds"], moved._replace(waiting=name)
                for stop in set(lift["stops"]) - {state.room} if state.waiting == name else ():
                    yield ("ride", name, stop), lift["floor_seconds"], moved._replace(room=stop)

    def _door(self, state, way, is_open):
        door, key = way["door"], way.get("key")
        is_locked = ("locked", door) in state.flags
        if not is_locked and way.get("self_closing"):
            yield ("open", door), 1, state._replace(waiting=door)
        elif not is_locked:
            yield ("close" if is_open else "open", door), 1, state._replace(flags=state.flags ^ {("open", door)})
        if not is_open and ((key, HAND) in state.holders or key in self.robot.get("wearing", ())):
            turned = state._replace(flags=state.flags ^ {("locked", door)})
            yield ("unlock" if is_locked else "lock", door, key), 1, turned

    def _handling(self, state):
        def placing(thing, holder, at):
            return state._replace(holders=frozenset({**dict(state.holders), thing: holder}.items()), at=at)

        held = [thing for thing, holder in state.holders if holder == HAND]
        near = [thing for thing in self.things if self.holds(state, "near", thing)]
        for thing in near:
            traits = self.things[thing]["traits"]
            if "portable" in traits and thing not in held and len(held) < self.robot["hands"]:
                yield ("pick", thing), 1, placing(thing, HAND, None if state.at == thing else state.at)
            if "charges" in traits:
                yield ("charge", thing), 1, state._replace(battery=100)
        for thing in held:
            yield ("put", thing, state.room), 1, placing(thing, state.room, thing)
            for other in near:
                chain = self.chain(state, other)
                if "surface" in self.things[other]["traits"] and thing not in chain:
                    yield ("put", thing, other), 1, placing(thing, other, state.at)
                if HAND not in chain:
                    at = thing if chain[1] == state.room else state.at
                    yield ("put_next_to", thing, other), 1, placing(thing, chain[1], at)

    def _skills(self, state):
        for name, skill in self.data["skills"].items():
            kinds = [skill[key] for key in ("of", "with") if key in skill]
            for args in product(*([thing for thing in self.things if thing[:-1] in kind] for kind in kinds)):
                bound = dict(zip("xy", args, strict=False))
                needs, gives = (re.findall(r"(not )?(\w+)\(\?(\w)\)", skill[key]) for key in ("needs", "gives"))
                if all(self.holds(state, fact, bound[var]) != bool(no) for no, fact, var in needs):
                    gained, lost = ({(f, bound[var]) for no, f, var in gives if no == sign} for sign in ("", "not "))
                    yield (name, *args), skill["seconds"], state._replace(flags=state.flags - lost | gained)
