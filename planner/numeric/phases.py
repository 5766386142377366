"""Time cut into phases, within each of which every test of the clock has one answer."""

from __future__ import annotations

import math
from bisect import bisect_right
from collections.abc import Iterator, Mapping

from wayword.logic.arithmetic import CONVERSE, TOLERANCE, is_related
from wayword.logic.errors import InputError
from wayword.logic.formulas import DAY, STARTED, TIME_OF_DAY, TIMES, Compare, Quantity, quantities
from wayword.logic.text import show
from wayword.planner.temporal.ltlf import Bits

_INSTANT = 1e-6  # how long after a time "later than" it begins
_MAX_DAYS = 400  # over which daily hours are laid out


def is_about_time(test: Compare) -> bool:
    return any(quantity in TIMES for quantity in quantities(test))


def time_first(test: Compare) -> Compare:
    """A ground test of the time, as that time, a relation and a number."""
    if test.right in TIMES:
        test = Compare(test.right, CONVERSE[test.relation], test.left)
    if test.left not in TIMES or not isinstance(test.right, int | float):
        raise InputError(f"a time can be compared only with a fixed number: {show(test)}")
    return test


class Phases:
    def __init__(self, tests: Mapping[Compare, int], wanted: Bits, now: float) -> None:
        """`wanted` has the tests that something wants passed, and those that something wants failed."""
        self._tests = [(time_first(test), bit) for test, bit in tests.items() if is_about_time(test)]
        self.bits = sum(bit for _, bit in self._tests)
        self._of_starts = sum(bit for test, bit in self._tests if test.left == STARTED)
        self._daily = sorted({at % DAY for at in [0.0, *turns]}) if (turns := self._turns(True)) else []
        fixed = [at for at in self._turns(False) if at > now]
        if self._daily and fixed and max(fixed) > now + _MAX_DAYS * DAY:
            raise InputError(f"a time lies more than {_MAX_DAYS} days ahead, which is too far for rules about hours")
        # From the midnight after the last fixed time, every day is like the one before.
        self._routine = (max([now, *fixed]) // DAY + 1) * DAY if self._daily else math.inf
        days = range(int(now // DAY), int(self._routine // DAY) + 1) if self._daily else ()
        repeated = [day * DAY + at for day in days for at in self._daily]
        self._begins = [now, *sorted({at for at in [*fixed, *repeated] if at > now})]
        self._passed = [self._passed_at(at) for at in self._begins]
        self._gains = [
            bool(after & ~before & wanted.true or before & ~after & wanted.false)
            for before, after in zip(self._passed[:1] + self._passed, self._passed, strict=False)
        ]
        self.rewards_waiting = any(self._gains)

    def _turns(self, daily: bool) -> list[float]:
        """When a test's answer changes."""
        found = []
        for test, _ in self._tests:
            assert isinstance(test.right, int | float)
            if (test.left == TIME_OF_DAY) == daily and math.isfinite(test.right):
                found += [test.right] * (test.relation in ("<", ">=", "=="))
                found += [test.right + _INSTANT] * (test.relation in (">", "<=", "=="))
        return found

    def _passed_at(self, clock: float) -> int:
        passed = 0
        for test, bit in self._tests:
            assert isinstance(test.left, Quantity) and isinstance(test.right, int | float)
            time = round(clock, 6) % DAY if test.left == TIME_OF_DAY else clock
            passed |= bit * is_related(time, test.relation, test.right)
        return passed

    def folded(self, clock: float) -> float:
        """The earliest time from which the future looks the same."""
        return clock if clock < self._routine else self._routine + (clock - self._routine) % DAY

    def of(self, clock: float) -> int:
        return bisect_right(self._begins, self.folded(clock + TOLERANCE)) - 1

    def passed(self, started: float, ended: float) -> int:
        """The tests that are passed after a step."""
        passed = self._passed[self.of(ended)]
        if self._of_starts:
            passed = passed & ~self._of_starts | self._passed[self.of(started)] & self._of_starts
        return passed

    def ahead(self, clock: float) -> Iterator[tuple[float, bool]]:
        """When each later phase begins, for a day past the last fixed time, and whether it brings anything wanted."""
        shift, phase = clock - self.folded(clock), self.of(clock)
        for later in range(phase + 1, len(self._begins)):
            yield self._begins[later] + shift, self._gains[later]
        if self._daily:
            first = len(self._begins) - len(self._daily)
            for later in range(first, min(phase + 1, len(self._begins))):
                yield self._begins[later] + shift + DAY, self._gains[later]

    def lost(self, clock: float) -> Bits:
        """The tests that will never be passed again, and those that will never be failed."""
        phase = self.of(clock)
        if self._daily:
            phase = min(phase, len(self._begins) - len(self._daily))
        passed = failed = 0
        for answers in self._passed[phase:]:
            passed, failed = passed | answers, failed | self.bits & ~answers
        return Bits(self.bits & ~passed, self.bits & ~failed)

    def earliest(self, bits: int) -> float:
        """The first fixed time that one of these tests names."""
        times = [test.right for test, bit in self._tests if bit & bits and test.left != TIME_OF_DAY]
        return min((time for time in times if isinstance(time, int | float)), default=math.inf)
