"""An agent for BabyAI: it picks the nearest job whose turn it is, has it planned, and otherwise explores."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from functools import lru_cache
from typing import Any, NamedTuple

from wayword.agents.missions import Mission, next_jobs, read_mission
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.formulas import Does, Eventually, Formula, Step
from wayword.planner.outcomes import Solved
from wayword.planner.solving import solve
from wayword.worlds.live.babyai.boards import distance
from wayword.worlds.live.babyai.body import Body, Cast
from wayword.worlds.live.babyai.grid import Motion, News, Thing
from wayword.worlds.live.babyai.looking import Look, last_look, next_look
from wayword.worlds.live.babyai.ways import Way
from wayword.worlds.live.babyai.worlds import Situation

_EVENTS = {Motion.PICK: "pick", Motion.DROP: "put_next_to", Motion.TOGGLE: "open"}
_SETTING_DOWN = 100  # counts against a job that needs the hand, while it holds what another job needs


class _Errand(NamedTuple):
    """One job, with the things chosen for it."""

    cost: int
    action: str
    targets: dict[Thing | None, Way | None]
    place: list[Thing]


@lru_cache(maxsize=4096)
def _planned(job: Does, situation: Situation) -> tuple[Step, ...]:
    outcome = solve(Eventually(job), situation.world(), Deadline())
    return outcome.steps if isinstance(outcome, Solved) else ()


class BabyAIAgent:
    """One for each episode. Every action that `act` returns must be taken before it is called again."""

    def __init__(self) -> None:
        self._body = Body()
        self._grid = self._body.grid
        self._mission: Mission | None = None
        self._text = ""
        self._jobs: dict[Does, Formula] = {}
        self._players: dict[Any, list[Thing]] = {}  # the things seen so far that can play each role
        self._steps: deque[Step] = deque()
        self._cast = Cast()
        self._motions: deque[Motion] = deque()
        self._path = 0
        self._sought = 0  # while exploring, the cells that are being looked for
        self._last: Motion | None = None

    def act(self, observation: Mapping[str, Any]) -> int:
        """The next action, from Minigrid's observation: its "image", "direction" and "mission"."""
        try:
            image, text = observation["image"], str(observation["mission"])
            direction = range(4).index(int(observation["direction"]))
        except (KeyError, TypeError, IndexError, ValueError):
            raise InputError("an observation is a mapping of 'image', 'direction' (0 to 3) and 'mission'") from None
        grid, held = self._grid, self._grid.carrying
        news = grid.see(image, direction, self._last)
        if self._last in (Motion.PICK, Motion.DROP) and grid.carrying is held:  # it did not work
            self._last = None
        if self._mission is None:
            self._mission, self._text = read_mission(text), text
            self._players = {role: [] for role in self._mission.roles}
            news.things.extend(filter(None, [grid.carrying]))
        elif text != self._text:
            raise InputError("the mission has changed: make a new BabyAIAgent for each episode")
        if self._matters(news, self._mission) | self._progresses():
            self._steps.clear()
            self._motions.clear()
        if not self._jobs:  # at the start, or if the level does not agree that all is done
            self._jobs = next_jobs(self._mission.goal)
        if not self._motions:
            self._think()
        if self._motions[0] == Motion.FORWARD and grid.shut >> grid.front & 1:
            self._motions.appendleft(Motion.TOGGLE)
        self._last = self._motions.popleft()
        self._body.note(self._last)
        return int(self._last)

    def _matters(self, news: News, mission: Mission) -> bool:
        matters = bool(news.obstacles & self._path)
        for thing in news.things:
            for role, kinds in mission.roles.items():
                if thing.kind in kinds:
                    self._players[role].append(thing)
                    matters = matters or any(role in job.args for job in self._jobs)
            matters = matters or thing.kind.type == "door" or (thing.kind.type == "key" and self._grid.locked > 0)
        return matters or bool(self._sought and (news.reshaped or not self._sought & ~self._grid.seen))

    def _progresses(self) -> bool:
        """Ticks off the jobs that the last motion did. The next job's turn may come while its thing is still faced."""
        grid, last = self._grid, self._last
        thing = grid.carrying if last == Motion.PICK else grid.things.get(grid.front)
        if thing is None or last is None:
            return False
        faced = [] if last == Motion.PICK else ["go_to"]
        actions = [*faced, _EVENTS[last]] if last in _EVENTS else faced
        done = [job for job in self._jobs if job.action in actions and self._is_done(job, thing)]
        for job in done:
            self._jobs = next_jobs(self._jobs[job]) if job in self._jobs else self._jobs
            done += [job for job in self._jobs if job.action in faced and job not in done and self._is_done(job, thing)]
        return bool(done)

    def _is_done(self, job: Does, thing: Thing) -> bool:
        if thing not in self._players[job.args[0]]:
            return False
        if job.action == "put_next_to":
            return any(distance(thing.cell, other.cell) == 1 for other in self._players[job.args[1]])
        return job.action != "open" or not self._grid.shut >> thing.cell & 1

    def _think(self) -> None:
        """Leaves at least one motion."""
        if not self._next_step():
            self._body.survey()
            self._sought = 0
            errands = sorted(filter(None, map(self._errand, self._jobs)), key=lambda errand: errand.cost)
            searches = self._take_along, self._explore, self._unpack, self._explore_blindly
            if not any(map(self._set_out, errands)) and not any(search() for search in searches):
                self._motions.append(Motion.LEFT)

    def _next_step(self) -> bool:
        while self._steps:
            found = self._body.motions(list(self._steps), self._cast)
            self._steps.popleft()
            if found is None:
                self._steps.clear()
            elif found[0]:
                self._motions, self._path = deque(found[0]), found[1]
                return True
        return False

    def _set_out(self, errand: _Errand | None) -> bool:
        if errand is None:
            return False
        self._cast = cast = self._body.cast(errand.targets, errand.place, unlock=errand.action == "open")
        job = Does(errand.action, tuple(cast.name(target) if target else "place" for target in errand.targets))
        self._steps = deque(_planned(job, cast.situation()))
        return self._next_step()

    def _errand(self, job: Does) -> _Errand | None:
        things = self._players[job.args[0]]
        if job.action == "put_next_to":
            return self._putting(things, self._players[job.args[1]])
        if job.action == "open":
            things = [door for door in things if self._body.can_open(door)]
            things = [door for door in things if not self._grid.locked >> door.cell & 1] or things
        return self._nearest(job.action, things)

    def _nearest(self, action: str, things: list[Thing]) -> _Errand | None:
        if (held := self._grid.carrying) in things:
            return _Errand(2, action, {held: None}, [])
        if not (way := self._body.way_to(things)):
            return None
        return _Errand(way.cost + self._fuss(action == "pick"), action, {self._grid.things[way.front]: way}, [])

    def _putting(self, things: list[Thing], others: list[Thing]) -> _Errand | None:
        held = self._grid.carrying
        if not things or not others:
            return None
        if others == [held]:
            return _Errand(2, "drop", {held: None}, [])
        if not (beside := self._body.way_beside(others)):
            return None
        if held in things:
            return _Errand(beside.cost, "put_next_to", {held: None, None: beside}, others)

        def carry(thing: Thing) -> int:
            return min(distance(thing.cell, other.cell) for other in others)

        near = sorted(things, key=lambda thing: distance(self._grid.cell, thing.cell) + carry(thing))[:3]
        ways = {thing: way for thing in near if (way := self._body.way_to([thing]))}
        if not ways and (way := self._body.way_to(things)):
            ways = {self._grid.things[way.front]: way}
        if not ways:
            return None
        thing = min(ways, key=lambda thing: ways[thing].cost + 1.3 * carry(thing))
        return _Errand(ways[thing].cost + self._fuss(True), "put_next_to", {thing: ways[thing], None: beside}, others)

    def _fuss(self, needs_hand: bool) -> int:
        held = self._grid.carrying
        wanted = any(job.action == "put_next_to" and held in self._players[job.args[0]] for job in self._jobs)
        return _SETTING_DOWN * (needs_hand and wanted)

    def _take_along(self) -> bool:
        """What is to be put next to something not yet seen is better carried on the search than fetched after it."""
        if self._grid.carrying:
            return False
        roles = (job.args[0] for job in self._jobs if job.action == "put_next_to")
        things = [thing for role in roles for thing in self._players[role] if not thing.moved]
        return self._set_out(self._nearest("pick", things))

    def _explore(self) -> bool:
        assert self._mission
        for_doors = any(next(iter(kinds)).type == "door" for kinds in self._mission.roles.values())
        return self._look(next_look(self._grid, self._body.tolls(), for_doors=for_doors))

    def _explore_blindly(self) -> bool:
        return self._look(last_look(self._grid, self._body.tolls()))

    def _look(self, look: Look | None) -> bool:
        if look is None or not self._set_out(_Errand(0, "go_to", {None: look.way}, [])):
            return False
        self._sought = 0 if self._steps else look.sought
        return True

    def _unpack(self) -> bool:
        """When all has been seen and a locked door has no key, it may be in a box."""
        grid = self._grid
        spoken_of = {thing for things in self._players.values() for thing in things}
        things = filter(None, [*grid.things.values(), grid.carrying] if grid.locked else [])
        boxes = [thing for thing in things if thing.kind.type == "box" and thing not in spoken_of]
        return self._set_out(self._nearest("unpack", boxes))
