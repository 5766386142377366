"""How far a BabyAI mission has got, and the things and steps for each job whose turn it is."""

from __future__ import annotations

from functools import lru_cache
from typing import Any, NamedTuple

from wayword.agents.minigrid.boards import distance
from wayword.agents.minigrid.body import Body, Cast
from wayword.agents.minigrid.grid import Motion, Thing
from wayword.agents.minigrid.situations import Situation
from wayword.agents.minigrid.ways import Way
from wayword.agents.missions import next_jobs
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Does, Eventually, Formula, Step
from wayword.planner.outcomes import Solved
from wayword.planner.solve import solve

_EVENTS = {Motion.PICK: "pick", Motion.DROP: "put_next_to", Motion.TOGGLE: "open"}
_SETTING_DOWN = 100  # counts against a job that needs the hand, while it holds what another job needs


class Errand(NamedTuple):
    """One job, with the things chosen for it."""

    cost: int
    action: str
    targets: dict[Thing | None, Way | None]
    place: list[Thing]


@lru_cache(maxsize=4096)
def _planned(job: Does, situation: Situation) -> tuple[Step, ...]:
    outcome = solve(Eventually(job), situation.world(), Deadline())
    return outcome.steps if isinstance(outcome, Solved) else ()


class Agenda:
    def __init__(self, body: Body) -> None:
        self._body, self._grid = body, body.grid
        self.jobs: dict[Does, Formula] = {}  # those whose turn it is, each with what it would leave
        self.players: dict[Any, list[Thing]] = {}  # the things known so far that can play each role

    def errands(self) -> list[Errand]:
        """The cheapest first."""
        self._body.survey()
        return sorted(filter(None, map(self._errand, self.jobs)), key=lambda errand: errand.cost)

    def plan(self, errand: Errand) -> tuple[tuple[Step, ...], Cast]:
        """No steps if the errand cannot be done."""
        cast = self._body.cast(errand.targets, errand.place, unlock=errand.action == "open")
        job = Does(errand.action, tuple(cast.name(target) if target else "place" for target in errand.targets))
        return _planned(job, cast.situation()), cast

    def progresses(self, last: Motion | None) -> bool:
        """Ticks off the jobs that the last motion did. The next job's turn may come while its thing is still faced."""
        grid = self._grid
        thing = grid.carrying if last == Motion.PICK else grid.things.get(grid.front)
        if thing is None or last is None:
            return False
        faced = [] if last == Motion.PICK else ["go_to"]
        actions = [*faced, _EVENTS[last]] if last in _EVENTS else faced
        done = [job for job in self.jobs if job.action in actions and self._is_done(job, thing)]
        for job in done:
            self.jobs = next_jobs(self.jobs[job]) if job in self.jobs else self.jobs
            done += [job for job in self.jobs if job.action in faced and job not in done and self._is_done(job, thing)]
        return bool(done)

    def _is_done(self, job: Does, thing: Thing) -> bool:
        if thing not in self.players[job.args[0]]:
            return False
        if job.action == "put_next_to":
            return any(distance(thing.cell, other.cell) == 1 for other in self.players[job.args[1]])
        return job.action != "open" or not self._grid.shut >> thing.cell & 1

    def _errand(self, job: Does) -> Errand | None:
        things = self.players[job.args[0]]
        if job.action == "put_next_to":
            return self._putting(things, self.players[job.args[1]])
        if job.action == "open":
            things = [door for door in things if self._body.can_open(door)]
            things = [door for door in things if not self._grid.locked >> door.cell & 1] or things
        return self.nearest(job.action, things)

    def nearest(self, action: str, things: list[Thing]) -> Errand | None:
        if (held := self._grid.carrying) in things:
            return Errand(2, action, {held: None}, [])
        if not (way := self._body.way_to(things)):
            return None
        return Errand(way.cost + self._fuss(action == "pick"), action, {self._grid.things[way.front]: way}, [])

    def _putting(self, things: list[Thing], others: list[Thing]) -> Errand | None:
        held = self._grid.carrying
        if not things or not others:
            return None
        if others == [held]:
            return Errand(2, "drop", {held: None}, [])
        if not (beside := self._body.way_beside(others)):
            return None
        if held in things:
            return Errand(beside.cost, "put_next_to", {held: None, None: beside}, others)

        def carry(thing: Thing) -> int:
            return min(distance(thing.cell, other.cell) for other in others)

        near = sorted(things, key=lambda thing: distance(self._grid.cell, thing.cell) + carry(thing))[:3]
        ways = {thing: way for thing in near if (way := self._body.way_to([thing]))}
        if not ways and (way := self._body.way_to(things)):
            ways = {self._grid.things[way.front]: way}
        if not ways:
            return None
        thing = min(ways, key=lambda thing: ways[thing].cost + 1.3 * carry(thing))
        return Errand(ways[thing].cost + self._fuss(True), "put_next_to", {thing: ways[thing], None: beside}, others)

    def _fuss(self, needs_hand: bool) -> int:
        held = self._grid.carrying
        wanted = any(job.action == "put_next_to" and held in self.players[job.args[0]] for job in self.jobs)
        return _SETTING_DOWN * (needs_hand and wanted)
