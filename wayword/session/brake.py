"""Stopping, from any thread, before anything slow is done."""

from __future__ import annotations

import re
import threading

from wayword.logic.formulas import Step
from wayword.worlds.domain import WAIT
from wayword.worlds.live.robot import Observation, Robot

# These only hold the robot while the turn is read, so they err towards stopping. The reader decides what was meant.
_MAY_STOP = re.compile(
    r"\b(s+t+o+p+\w*|halt\w*|pause\w*|freeze|wait|abort|cease|emergency|estop|wh?oa+h?|hold|hang on|stay|stand|still"
    r"|enough|careful|watch out|look out|no+|don'?t|do not|never|cancel)\b",
    re.IGNORECASE,
)
_SURELY_STOPS = re.compile(r"\b(s+t+o+p+|halt|freeze|abort|estop|pause)\b", re.IGNORECASE)


class Halted(Exception):
    """The step was not begun, or was cut short, because of a stop."""


def may_mean_stop(text: str) -> bool:
    return bool(_MAY_STOP.search(text))


def has_stop_word(text: str) -> bool:
    return bool(_SURELY_STOPS.search(text))


class BrakedRobot:
    """The robot, which begins no step while the brake is on. The conversation's lock is free while it moves."""

    def __init__(self, robot: Robot, lock: threading.Lock) -> None:
        self._robot, self._lock = robot, lock
        self._guard = threading.Condition()  # never held for long, so a stop waits for nothing
        self.stops = 0  # so that a turn which began before a stop cannot lift it
        self.is_stopped = False
        self._step: Step | None = None  # that the robot is in the middle of
        self._is_cut_short = False
        self._holds = 0  # turns that may be a stop, and are still being read

    @property
    def is_held(self) -> bool:
        return self.is_stopped or self._holds > 0

    def stop(self) -> None:
        with self._guard:
            self.is_stopped = True
            self.stops += 1
        self._cancel()

    def cut_wait_short(self) -> None:
        """So that the time until a later job can be put to use."""
        if self._step and self._step.action == WAIT.name:
            self._cancel()

    def _cancel(self) -> None:
        self._is_cut_short = True
        if cancel := getattr(self._robot, "cancel", None):
            cancel()

    def stop_after(self, stops: int) -> int:
        """Stops, for a turn that began after so many. Gives the count with which the rest of that turn may go on."""
        self.stop()
        return stops + 1

    def release(self, stops: int) -> bool:
        """Unless there has been another stop since there were that many."""
        with self._guard:
            self.is_stopped = self.is_stopped and stops != self.stops
            return not self.is_stopped

    def hold(self, more: int) -> None:
        with self._guard:
            self._holds += more
            self._guard.notify_all()

    def wait_until_free(self) -> bool:
        """Waits until every turn that may be a stop has been read. False if the robot is stopped."""
        with self._guard:
            self._guard.wait_for(lambda: self.is_stopped or not self._holds)
            return not self.is_stopped

    def observe(self) -> Observation:
        return self._robot.observe()

    def act(self, step: Step) -> bool | str:
        self._is_cut_short = False
        if self.is_held:
            raise Halted
        self._step = step
        self._lock.release()
        try:
            outcome = self._robot.act(step)
        finally:
            self._lock.acquire()
            self._step = None
        if self._is_cut_short and (isinstance(outcome, str) or not outcome):
            raise Halted
        return outcome
