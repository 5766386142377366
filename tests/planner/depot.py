"""Tiny houses with weights, a battery, a skill and times, and a model of them that shares nothing with the planner."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hypothesis import strategies as st

from wayword.logic.text import read
from wayword.worlds.formats.loading import world_from_data

ROOMS = ("dock", "aisle", "bay")
HAND = "hand"
NOW = 86_390  # ten seconds before midnight
LATEST = 24  # no task names a later second


class State(NamedTuple):
    room: str
    at: str | None
    crate: str  # what holds it: a room, the tray, the bench or the hand
    tray: str
    battery: int
    seconds: int  # since the start; it stops counting after the last that a task names
    is_sealed: bool = False
    is_done: bool = False  # the job has been met within its times


@dataclass(frozen=True)
class Depot:
    lengths: tuple[int, int, int]  # round the ring of rooms; 0 is a wall
    places: tuple[str, str, str, str]  # of the crate, the tray, the bench and the charger
    weights: tuple[int, int]
    payload: int
    hands: int
    battery: int
    seal_seconds: int
    job: str  # "bench", "sealed", "tray", or the room to take the crate to
    by: int | None
    not_before: int | None
    floor: int | None  # of the battery
    light_room: tuple[str, int] | None  # with the most that may be carried there
    shut_room: tuple[str, int, int] | None  # with the seconds between which the robot may not be there
    may_charge: bool

    def world(self):
        crate, tray, bench, charger = self.places
        data = {
            "now": "23:59:50",
            "rooms": list(ROOMS),
            "passages": [{"between": [a, b], "length": n} for (a, b), n in self._ways().items() if a < b],
            "things": {
                "crate": {"on" if crate == "tray" else "in": crate, "traits": ["portable"], "weight": self.weights[0]},
                "tray": {"in": tray, "traits": ["portable", "surface"], "weight": self.weights[1]},
                "bench": {"in": bench, "traits": ["surface"]},
                "charger": {"in": charger, "traits": ["charges"]},
            },
            "robot": {"in": "dock", "hands": self.hands, "payload": self.payload, "battery": self.battery, "drain": 20},
            "skills": {"seal": {"of": ["crate"], "gives": "sealed(?x)", "seconds": self.seal_seconds}},
        }
        return world_from_data(data, "depot", Path())

    def goal(self):
        named = {"bench": "placed(crate, bench)", "sealed": "sealed(crate)", "tray": "placed(tray, bench)"}
        job = named.get(self.job, f"in(crate, {self.job})")
        times = [f"clock() <= {NOW + self.by}"] if self.by is not None else []
        times += [f"step_start() >= {NOW + self.not_before}"] if self.not_before is not None else []
        parts = [f"(not {job}) until ({' and '.join([job, *times])})" if times else job]
        parts += [] if self.floor is None else [f"always not battery() < {self.floor}"]
        parts += [] if self.may_charge else ["always not does charge()"]
        if self.light_room:
            parts.append("always not (robot_in({}) and load() > {})".format(*self.light_room))
        if self.shut_room:
            room, begins, ends = self.shut_room
            hours = [f"time_of_day() >= {(NOW + begins) % 86_400}", f"time_of_day() < {(NOW + ends) % 86_400}"]
            parts.append(
                f"always not (robot_in({room}) and ({(' or ' if begins < 10 <= ends else ' and ').join(hours)}))"
            )
        return read(" and ".join(parts))

    def accepts(self, steps):
        state = self._start()
        for step in steps:
            if step.action == "wait":
                for _ in range(min(int(step.args[0]), LATEST + 2)):
                    state = state and dict(self._after(state)).get(("wait",))
            else:
                state = state and dict(self._after(state)).get((step.action, *step.args))
        return bool(state) and self._is_met(state)

    def is_possible(self):
        seen = {start} if (start := self._start()) else set()
        pending = list(seen)
        while pending:
            if self._is_met(state := pending.pop()):
                return True
            pending += (new := {after for _, after in self._after(state)} - seen)
            seen |= new
        return False

    def _ways(self):
        ring = zip(ROOMS, ROOMS[1:] + ROOMS[:1], self.lengths, strict=True)
        return {pair: length for a, b, length in ring if length for pair in ((a, b), (b, a))}

    def _start(self):
        return self._judged(State("dock", None, *self.places[:2], self.battery, 0), 0)

    def _holders(self, state, thing):
        holder = {"crate": state.crate, "tray": state.tray, "bench": self.places[2], "charger": self.places[3]}.get(
            thing
        )
        return [holder, *self._holders(state, holder)] if holder else []

    def _holds(self, state):
        named = {"bench": state.crate == "bench", "sealed": state.is_sealed, "tray": state.tray == "bench"}
        return named.get(self.job, self.job in self._holders(state, "crate"))

    def _is_met(self, state):
        return self._holds(state) if self.by is None and self.not_before is None else state.is_done

    def _judged(self, state, started):
        """None if the state breaks a rule."""
        weights = zip(("crate", "tray"), self.weights, strict=True)
        load = sum(weight for thing, weight in weights if HAND in self._holders(state, thing))
        if load > self.payload or state.battery < (self.floor or 0):
            return None
        if self.light_room and state.room == self.light_room[0] and load > self.light_room[1]:
            return None
        if (
            self.shut_room
            and state.room == self.shut_room[0]
            and self.shut_room[1] <= state.seconds < self.shut_room[2]
        ):
            return None
        if state.is_done or not self._holds(state) or (self.by is None and self.not_before is None):
            return state
        is_in_time = (self.by is None or state.seconds <= self.by) and started >= (self.not_before or 0)
        return state._replace(is_done=True) if is_in_time else None

    def _after(self, state):
        is_timed = self.by is not None or self.not_before is not None or self.shut_room
        for step, seconds, changes in self._steps(state):
            clock = min(state.seconds + seconds, LATEST + 1) if is_timed else 0
            if after := self._judged(state._replace(seconds=clock, **changes), state.seconds):
                yield step, after

    def _steps(self, state):
        def is_near(thing):
            return not {state.at, HAND}.isdisjoint([thing, *self._holders(state, thing)])

        yield ("wait",), 1, {}
        for (here, there), length in self._ways().items():
            if here == state.room:
                yield ("go", there), length, {"room": there, "at": None, "battery": state.battery - 20 * length}
        for thing in "crate", "tray", "bench", "charger":
            if self._holders(state, thing)[0] == state.room:
                yield ("go", thing), 1, {"at": thing}
        if self.may_charge and state.at == "charger":
            yield ("charge", "charger"), 1, {"battery": 100}
        if is_near("crate"):
            yield ("seal", "crate"), self.seal_seconds, {"is_sealed": True}
        for thing, holder in ("crate", state.crate), ("tray", state.tray):
            if holder == HAND:
                yield ("put", thing, state.room), 1, {thing: state.room, "at": thing}
                for surface in {"tray", "bench"} - {thing}:
                    if is_near(surface):
                        yield ("put", thing, surface), 1, {thing: surface}
            elif is_near(thing) and [state.crate, state.tray].count(HAND) < self.hands:
                yield ("pick", thing), 1, {thing: HAND, "at": None if state.at == thing else state.at}


def depots():
    rooms, seconds = st.sampled_from(ROOMS), st.integers(1, LATEST)
    spans = st.lists(st.integers(0, LATEST), min_size=2, max_size=2, unique=True).map(sorted)
    return st.builds(
        Depot,
        lengths=st.tuples(st.integers(1, 3), st.integers(1, 3), st.integers(0, 4)),
        places=st.tuples(st.sampled_from([*ROOMS, "tray"]), rooms, rooms, rooms),
        weights=st.tuples(st.integers(1, 3), st.integers(1, 3)),
        payload=st.integers(2, 6),
        hands=st.integers(1, 2),
        battery=st.sampled_from([100, 80, 60, 40]),
        seal_seconds=st.integers(1, 6),
        job=st.sampled_from(["bench", "sealed", "tray", *ROOMS]),
        by=st.none() | seconds,
        not_before=st.none() | seconds,
        floor=st.none() | st.sampled_from([10, 30]),
        light_room=st.none() | st.tuples(rooms, st.integers(1, 4)),
        shut_room=st.none() | st.builds(lambda room, span: (room, *span), rooms, spans),
        may_charge=st.sampled_from([True, True, False]),
    )
