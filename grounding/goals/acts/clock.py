"""Times, deadlines, waits and hours, and the levels of the robot's battery and load."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.generate.from_trees import say
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.events import beginnings, is_event, result_of, step_for
from wayword.grounding.goals.jobs import Job, Window
from wayword.grounding.goals.schedule import Part, in_turn
from wayword.grounding.reference.discourse import Discourse
from wayword.logic.arithmetic import is_related, number_text
from wayword.logic.formulas import (
    CLOCK,
    DAY,
    FALSE,
    STARTED,
    TIME_OF_DAY,
    TRUE,
    Compare,
    Does,
    Formula,
    Quantity,
    Relation,
    Until,
    all_of,
    any_of,
    negate,
)
from wayword.logic.instructions import ClockTime, Duration, Level, Timed
from wayword.worlds.world import World

HOUR, HALF_DAY = 3600.0, DAY / 2
LOW_BATTERY = 20.0  # percent
_PUNCTUAL = 30.0  # seconds by which a step that is asked for "at 9" may start late
_JUST_PASSED = 2 * HOUR
_RELATIONS: dict[str, Relation] = {
    "more than": ">", "less than": "<", "at least": ">=", "at most": "<=", "exactly": "==", "low": "<", "full": ">=",
}  # fmt: skip


def level(clause: Level, world: World, discourse: Discourse) -> Formula:
    """A battery that the world does not speak of is always full."""
    quantity, value = Quantity(clause.gauge), clause.value
    if not world.profile.has_hands and world.number((clause.gauge,)) is None:
        raise NotUnderstood(f"This world says nothing of the robot's {clause.gauge}.", "unsupported")
    if value is None and clause.gauge != "battery":
        raise NotUnderstood(f'I cannot tell how much a "{clause.comparison}" load is: say it in kg.')
    if value is None:
        value = LOW_BATTERY if clause.comparison == "low" else 100.0
        discourse.assumed += (f"I took a low battery to be one under {value:g}%.",) * (clause.comparison == "low")
    relation = _RELATIONS[clause.comparison]
    if clause.gauge == "battery" and world.number(("battery",)) is None:
        return TRUE if is_related(100.0, relation, value) else FALSE
    return Compare(quantity, relation, float(value))


class Clock:
    """In a standing rule, hours come round every day."""

    def __init__(self, world: World, discourse: Discourse, *, is_rule: bool) -> None:
        self._world, self._discourse, self._is_rule = world, discourse, is_rule

    def moment(self, time: ClockTime | Duration | None) -> float:
        """The next time that the clock shows it."""
        now = self._world.clock
        if time is None:
            raise NotUnderstood("I cannot tell when that is.")
        if isinstance(time, Duration):
            return now + time.seconds
        period = HALF_DAY if time.either_half else DAY
        ahead = (time.seconds - now) % period
        if period - ahead < 60:  # this very minute
            return now
        if period - ahead < _JUST_PASSED:
            hours = f"{ahead / HOUR:.0f} hours"
            self._discourse.confirm(f"That time has just passed, so I took it to be the next one, in {hours}.")
        return now + ahead

    def pause(self, time: ClockTime | Duration) -> Job:
        if "wait" not in self._world.domain.actions:
            raise NotUnderstood("Nothing can wait in this world.", "unsupported")
        if isinstance(time, Duration):
            return Job(Does("wait", (number_text(time.seconds),)) if time.seconds else TRUE, pause=True, step=object())
        return Job(Compare(CLOCK, ">=", self.moment(time)), visit=True, may_end=False, pause=True)

    def timed(self, clause: Timed, part: Part, *, follows: bool) -> Part:
        """If it `follows` other jobs, "in five minutes" counts from when they are done."""
        relation, time = clause.relation, clause.time
        if relation == "vague" or time is None:
            words = clause.words or "later"
            self._discourse.confirm(f'"{words}" names no time that I can keep, such as "at 9". I can do it now.')
            return part
        if not part.jobs and (part.demands or not part.orderable):
            raise NotUnderstood(f'I cannot give a time to "{say(clause.body)}".', "unsupported")
        if relation in ("for", "until"):
            return self.lasting(part, time, undo=True)
        if follows and isinstance(time, Duration):
            if relation != "by":
                return in_turn([Part([self.pause(time)]), part])
            self._discourse.confirm("I counted the time from now, not from the end of the job before.")
        moment = self.moment(time)
        end = (
            moment + (clause.end.seconds - moment) % (HALF_DAY if clause.end.either_half else DAY)
            if clause.end
            else None
        )
        if clause.end and isinstance(time, ClockTime) and self._is_between(time, clause.end):
            moment, end = self._world.clock, self.moment(clause.end)
        if relation != "by":
            self.pause(Duration(0))
            waiting = {job for _, later in part.order for job in later}
            first = [job for job in part.jobs if job not in waiting]
            for job in first:
                window = Window(moment, moment + _PUNCTUAL if relation == "at" and len(first) == 1 else None)
                starts = beginnings(job.effect)
                part.demands += [Until(negate(start), all_of([start, window.formula(STARTED)])) for start in starts]
                _narrow(job, Window(moment, None) if starts else window)
        for job in part.jobs if relation == "by" or end else ():
            _narrow(job, Window(None, end or moment))
        return part

    def _is_between(self, start: ClockTime, end: ClockTime) -> bool:
        period = HALF_DAY if start.either_half and end.either_half else DAY
        return (self._world.clock - start.seconds) % period < (end.seconds - start.seconds) % period

    def lasting(self, part: Part, time: ClockTime | Duration, *, undo: bool) -> Part:
        """The robot waits by it. With `undo`, a state is then reversed: "turn the radio on for five minutes"."""
        if not part.jobs:
            return part
        followed = {job for earlier, _ in part.order for job in earlier}
        states = [job for job in part.jobs if job not in followed]
        reversals = [self._reversal(job) for job in states if undo and not job.visit and not job.holds]
        pause = self.pause(time)
        whole = in_turn([part, Part([pause]), Part(reversals)])
        if isinstance(time, Duration) and len(states) == 1 and not states[0].visit and not states[0].window:
            whole.at_once.append((states, [pause]))
        for job in reversals if isinstance(pause.effect, Compare) and len(reversals) == 1 else ():
            job.window = Window(moment := self.moment(time), moment + _PUNCTUAL)
        pause.meanwhile = all_of(job.effect for job in states if not job.visit or len(states) == 1)
        return whole

    def _reversal(self, job: Job) -> Job:
        is_placing = job.handles and len(job.terms) > 1
        step = step_for(negate(job.effect), self._world.domain)
        is_reversible = isinstance(step, Does) and result_of(step, self._world.domain) == negate(job.effect)
        if is_event(job.effect) or not (is_placing or is_reversible):
            raise NotUnderstood(
                "That step takes its own time, so I cannot make it last as long as you say.", "unsupported"
            )
        if is_placing:
            self._discourse.confirm("I took it that I am to take it away again when the time is up.")
        return replace(job, effect=negate(job.effect), wanted=TRUE, midway=None, step=object(), window=None)

    def hours(self, clause: Timed) -> Formula:
        """When a prohibition is in force."""
        relation, time, now = clause.relation, clause.time, self._world.clock
        if time is None:
            self._discourse.confirm(f'"{clause.words}" names no time, so I took it to hold from now on.')
            return TRUE
        if isinstance(time, Duration):
            return Compare(CLOCK, ">=" if relation in ("at", "after") else "<", now + time.seconds)
        if relation in ("until", "by", "for") and not self._is_rule:
            ahead = (time.seconds - now) % (HALF_DAY if time.either_half else DAY)
            return Compare(CLOCK, "<", now + ahead) if ahead <= HALF_DAY else FALSE
        start = self._time_of_day(time, is_evening=relation == "after")
        if relation in ("until", "by", "for"):
            return Compare(TIME_OF_DAY, "<", start)
        if relation == "after":
            return Compare(TIME_OF_DAY, ">=", start)
        end = float(clause.end.seconds) if clause.end else start + 60
        if clause.end and clause.end.either_half:
            end = (start + ((end - start) % HALF_DAY or HALF_DAY)) % DAY
        sides = [Compare(TIME_OF_DAY, ">=", start), Compare(TIME_OF_DAY, "<", end)]
        return all_of(sides) if start < end else any_of(sides)

    def _time_of_day(self, time: ClockTime, *, is_evening: bool) -> float:
        """With no am or pm, "before 2" is in the afternoon, "before 8" in the morning, and "after 8" in the evening."""
        is_afternoon = time.either_half and time.seconds < HALF_DAY and (is_evening or time.seconds < 6 * HOUR)
        seconds = time.seconds + HALF_DAY * is_afternoon
        if is_afternoon:
            self._discourse.assumed += (f"I took that time to be {seconds // HOUR:02.0f}:{seconds // 60 % 60:02.0f}.",)
        return seconds


def _narrow(job: Job, window: Window) -> None:
    old = job.window or window
    starts = [each for each in (old.earliest, window.earliest) if each is not None]
    ends = [each for each in (old.latest, window.latest) if each is not None]
    job.window = Window(max(starts, default=None), min(ends, default=None))
