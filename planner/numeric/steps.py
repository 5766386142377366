"""A ground task with its variables, one step at a time."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from wayword.logic.arithmetic import number_text
from wayword.planner.instantiate.ground_task import Operator, Task
from wayword.planner.numeric.meters import Meters, Values
from wayword.planner.search.macro_moves import TaskSpace
from wayword.worlds.domain import WAIT, GroundAction


class Moment(NamedTuple):
    bits: int  # the facts, and the tests that are passed
    watcher: int
    values: Values


class Steps:
    def __init__(self, task: Task) -> None:
        assert task.numbers
        self.meters = meters = Meters(task)
        self._task, self._wait_events = task, task.numbers.wait_events
        self._facts = ~task.numbers.variable_tests
        self._inputs = task.derived_from
        self.space = TaskSpace(task, task.initial | meters.passed(meters.start, meters.start[0], task.initial))
        self.start = Moment(*self.space.start, meters.start)
        # Steps such as charging change only numbers, so they can be put in anywhere, as moves can.
        self.refills = [
            step
            for step in self.space.actions
            if step in task.numbers.updates and not (step.add or step.delete or step.conditional)
        ]
        # Dear enough that a way round beats waiting for hours, and cheap enough that pacing about never does.
        seconds = [(step.cost, task.numbers.durations.get(step)) for step in self.space.moves + self.refills]
        self._wait_price = (
            min([cost / time for cost, time in seconds if isinstance(time, float) and time], default=1) / 2
        )

    def is_goal(self, moment: Moment) -> bool:
        return self.space.is_goal(moment[:2])

    def standing(self, moment: Moment) -> tuple[Hashable, tuple[float, ...]]:
        exact, measures = self.meters.standing(moment.values)
        return (moment.bits, moment.watcher, exact), measures

    def taking(self, steps: Iterable[Operator], moment: Moment) -> Iterator[tuple[Operator, Moment]]:
        """Those that can be taken, and where they lead."""
        bits, _, values = moment
        for step in steps:
            if bits & step.true == step.true and not bits & step.false:
                changed = self.meters.after(step, values, bits)
                if changed is None or (step.action.name == WAIT.name and not self._may_wait(step, moment, changed[0])):
                    continue
                if following := self._read(step.apply(bits), step.events, changed, moment):
                    yield step, following

    def on_the_way(self, moment: Moment) -> Iterator[tuple[Operator, Moment]]:
        """Moves, refills, and waits until a time that brings something wanted."""
        yield from self.taking([entry[0] for entry in self.space.exits(moment.bits & self.space.position)], moment)
        yield from self.taking(self.refills, moment)
        if self._wait_events is None or not self.meters.phases.rewards_waiting:
            return
        phases, clock = self.meters.phases, moment.values[0]
        for begins, is_gain in phases.ahead(clock):
            seconds: float = math.ceil(begins - clock - 1e-9)
            if phases.of(clock + seconds) != phases.of(begins):
                seconds = round(begins - clock, 9)
            following = self._read(moment.bits, self._wait_events, (clock + seconds, *moment.values[1:]), moment)
            if not following:
                return  # waiting any longer would pass through this phase
            if is_gain:
                yield self._wait(seconds), following

    def _wait(self, seconds: float) -> Operator:
        action = GroundAction(WAIT.name, (number_text(seconds),))
        return Operator(action, 1 + seconds * self._wait_price, 0, 0, 0, 0, [], False)

    def _may_wait(self, step: Operator, moment: Moment, until: float) -> bool:
        """A rule about hours binds all through a wait, not just at its ends."""
        for begins, _ in self.meters.phases.ahead(moment.values[0]):
            if begins >= until:
                break
            if not self._read(moment.bits, step.events, (begins, *moment.values[1:]), moment):
                return False
        return True

    def _read(self, bits: int, events: int, values: Values, before: Moment) -> Moment | None:
        bits = bits & self._facts | self.meters.passed(values, before.values[0], bits)
        if (bits ^ before.bits) & self._inputs:
            bits = self._task.derive(bits)
        watcher = self.space.monitor.step(before.watcher, bits | events)
        return Moment(bits, watcher, values) if watcher else None
