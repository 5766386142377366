"""An agent for BabyAI: it picks the nearest job whose turn it is, has it planned, and otherwise explores."""

from __future__ import annotations

from collections import deque
from collections.abc import Mapping
from typing import Any

from wayword.agents.agenda import Agenda, Errand
from wayword.agents.minigrid.body import Body, Cast
from wayword.agents.minigrid.grid import Motion, News
from wayword.agents.minigrid.looking import Look, last_look, next_look
from wayword.agents.missions import Mission, next_jobs, read_mission
from wayword.logic.errors import InputError
from wayword.logic.formulas import Step


class BabyAIAgent:
    """One for each episode. Every action that `act` returns must be taken before it is called again."""

    def __init__(self) -> None:
        self._body = Body()
        self._grid = self._body.grid
        self._mission: Mission | None = None
        self._text = ""
        self._agenda = Agenda(self._body)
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
            self._agenda.players = {role: [] for role in self._mission.roles}
            news.things.extend(filter(None, [grid.carrying]))
        elif text != self._text:
            raise InputError("the mission has changed: make a new BabyAIAgent for each episode")
        if self._matters(news, self._mission) | self._agenda.progresses(self._last):
            self._steps.clear()
            self._motions.clear()
        if not self._agenda.jobs:  # at the start, or if the level does not agree that all is done
            self._agenda.jobs = next_jobs(self._mission.goal)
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
                    self._agenda.players[role].append(thing)
                    matters = matters or any(role in job.args for job in self._agenda.jobs)
            matters = matters or thing.kind.type == "door" or (thing.kind.type == "key" and self._grid.locked > 0)
        return matters or bool(self._sought and (news.reshaped or not self._sought & ~self._grid.seen))

    def _think(self) -> None:
        """Leaves at least one motion."""
        if not self._next_step():
            self._sought = 0
            errands = self._agenda.errands()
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

    def _set_out(self, errand: Errand | None) -> bool:
        if errand is None:
            return False
        steps, self._cast = self._agenda.plan(errand)
        self._steps = deque(steps)
        return self._next_step()

    def _take_along(self) -> bool:
        """What is to be put next to something not yet seen is better carried on the search than fetched after it."""
        if self._grid.carrying:
            return False
        roles = (job.args[0] for job in self._agenda.jobs if job.action == "put_next_to")
        things = [thing for role in roles for thing in self._agenda.players[role] if not thing.moved]
        return self._set_out(self._agenda.nearest("pick", things))

    def _explore(self) -> bool:
        assert self._mission
        for_doors = any(next(iter(kinds)).type == "door" for kinds in self._mission.roles.values())
        return self._look(next_look(self._grid, self._body.tolls(), for_doors=for_doors))

    def _explore_blindly(self) -> bool:
        return self._look(last_look(self._grid, self._body.tolls()))

    def _look(self, look: Look | None) -> bool:
        if look is None or not self._set_out(Errand(0, "go_to", {None: look.way}, [])):
            return False
        self._sought = 0 if self._steps else look.sought
        return True

    def _unpack(self) -> bool:
        """When all has been seen and a locked door has no key, it may be in a box."""
        grid = self._grid
        spoken_of = {thing for things in self._agenda.players.values() for thing in things}
        things = filter(None, [*grid.things.values(), grid.carrying] if grid.locked else [])
        boxes = [thing for thing in things if thing.kind.type == "box" and thing not in spoken_of]
        return self._set_out(self._agenda.nearest("unpack", boxes))
