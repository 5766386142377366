"""Follows a trace through a reading, and searches for a trace that would meet one."""

from collections import deque
from typing import NamedTuple

from tests.oracle.house import TREATMENTS
from tests.oracle.meaning import RESULTS, Reading, breaks, is_lifted, matches
from wayword.logic.instructions import Description, Do, Property, nodes

MAX_STATES = 20_000
_MEANS = ("open", "close", "pick up", "put", "take")  # results that an earlier job may have a need of


class TooLarge(Exception):
    pass


class Progress(NamedTuple):
    met: frozenset = frozenset()  # jobs, by position
    lifted: frozenset = frozenset()  # prohibitions whose "until" has come


class Judge:
    """If `strict`, it takes every doubt against the plan: what meets it then is a plan beyond dispute."""

    def __init__(self, house, reading, rules, *, strict, means_may_come_early=False):
        self.house, self.jobs, self.bans = house, reading.jobs, (*reading.bans, *rules)
        self.strict, self.means_may_come_early = strict, means_may_come_early
        self.earlier = [{first for first, then in reading.order if then == index} for index in range(len(self.jobs))]

    def start(self):
        return self.advance(Progress(), self.house.start, None, self.house.start)

    def advance(self, progress, before, step, after):
        """The progress after a step, or a text that says what the step breaks."""
        house, met = self.house, set(progress.met)
        lifted = progress.lifted | {index for index, ban in enumerate(self.bans) if is_lifted(house, ban, after)}
        for index, ban in enumerate(self.bans if step else ()):
            if index not in (progress.lifted if self.strict else lifted) and breaks(
                house, ban, before, step, after, widely=self.strict
            ):
                return f"{step} breaks a prohibition"
        is_step_spent = False
        for index, job in enumerate(self.jobs):  # earlier jobs stand first, so one pass is enough
            has_step = job.is_done_by(step) and not is_step_spent and self.earlier[index] <= progress.met
            is_due = index not in met and self.earlier[index] <= met
            if is_due and job.holds(house, after) and (has_step or not job.needs_step):
                met.add(index)
                is_step_spent |= job.needs_step
        for index, job in enumerate(self.jobs):
            is_completed = job.verb != "go" and job.holds(house, after) and not job.holds(house, before)
            if is_completed and index not in met and not self._is_excused(index, met, progress):
                return f"{step} completes a job before its turn"
        for index in met - progress.met if self.strict else ():
            beside = [n for n in range(len(self.jobs)) if self.earlier[n] == self.earlier[index]]
            if met.issuperset(beside) and not all(self.jobs[n].holds(house, after) for n in beside):
                return f"the jobs that {step} ends are not all so at once"
        return Progress(frozenset(met), frozenset(lifted))

    def _is_excused(self, position, met, progress):
        """The step was taken for another job, whose turn it was, or is a means to one."""
        job, waited_for = self.jobs[position], [self.jobs[index] for index in self.earlier[position] - met]
        served = [self.jobs[index] for index in met - progress.met]
        is_repeat = any((other.verb, other.thing, other.place) == (job.verb, job.thing, job.place) for other in served)
        is_in_passing = not self.strict and job.verb in _MEANS and any(other.aspect == job.aspect for other in served)
        is_handled = job.verb == "pick up" and any(other.thing == job.thing for other in waited_for)
        is_undone_later = any(other.aspect == job.aspect for other in waited_for)
        is_so_already = job.holds(self.house, self.house.start) and not any(
            self.jobs[index].aspect == job.aspect and self.jobs[index].verb != "pick up" and self.jobs[index] != job
            for index in self.earlier[position]
        )
        is_restored = any(self.jobs[index] == job for index in met)
        is_incidental = not self.strict and (is_so_already or (job.verb in _MEANS and (is_undone_later or is_restored)))
        return (
            is_repeat
            or is_in_passing
            or is_handled
            or is_incidental
            or (self.means_may_come_early and job.verb in _MEANS)
        )

    def unmet(self, progress, state):
        """What is amiss if the trace ends here, or None."""
        if len(progress.met) < len(self.jobs):
            return f"never met in its turn: {[job for n, job in enumerate(self.jobs) if n not in progress.met]}"
        for index, job in enumerate(self.jobs):
            if self._lasts(index) and not job.holds(self.house, state):
                return f"not so in the end: {job}"
        return None

    def _lasts(self, index):
        job, later = self.jobs[index], self.jobs[index + 1 :]
        if job.verb == "go":
            return not later
        if any(other.aspect == job.aspect for other in later):
            return False
        handles = [other for other in later if other.verb not in ("go", "turn on", "turn off", "open", "close")]
        if job.verb == "pick up":
            return self.strict or not handles
        is_carried_on = job.place in self.house.rooms and any(other.aspect[1] == "place" for other in handles)
        return self.strict or not is_carried_on

    def fault(self, steps):
        """What is wrong with the plan, or None."""
        state, progress = self.house.start, self.start()
        for step in steps:
            if (after := self.house.after(state, step)) is None:
                return f"{step} cannot be taken"
            if isinstance(progress := self.advance(progress, state, step, after), str):
                return progress
            state = after
        return self.unmet(progress, state)

    def search(self):
        """A plan, or None if no order of steps gives one. Things and treatments that no word bears on are left be."""
        if not all(map(self._is_reachable, dict.fromkeys(self.jobs))):
            return None
        return self._shortest(*self._relevant(self.jobs))

    def _is_reachable(self, job):
        """With no order to keep, and nothing else to do. Most tasks with no plan fail here, in a few states."""
        alone = Judge(self.house, Reading((job,)), self.bans, strict=self.strict)
        carriers = [each for each in self.jobs if "tray" in (each.thing, each.place) and job.aspect[1] == "place"]
        return alone._shortest(*self._relevant([job, *carriers[:1]])) is not None

    def _shortest(self, things, treatments):
        first = self.house.start, self.start()
        plans, queue = {first: ()}, deque([first])
        while queue:
            state, progress = node = queue.popleft()
            if self.unmet(progress, state) is None:
                return plans[node]
            for step in self.house.steps(state, things, treatments):
                after = self.house.after(state, step)
                following = after and self.advance(progress, state, step, after)
                if isinstance(following, Progress) and (after, following) not in plans:
                    plans[after, following] = (*plans[node], step)
                    queue.append((after, following))
            if len(plans) > MAX_STATES:
                raise TooLarge
        return None

    def _relevant(self, jobs):
        house = self.house
        said = [node for ban in self.bans for node in nodes(ban)]
        words = {job.verb for job in jobs} | {node.word for node in said if isinstance(node, Property)}
        treatments = [verb for verb in TREATMENTS if verb in words or RESULTS[verb][1] in words]
        treatments += ["wash"] * ("dirty" in words) + ["heat"] * ("cold" in words) + ["cool"] * ("hot" in words)
        deeds = {id(role.filler) for node in said if isinstance(node, Do) for role in node.roles}
        tested = [node for node in said if isinstance(node, Description) and id(node) not in deeds]
        things = {name for job in jobs for name in (job.thing, job.place)}
        things |= {name for node in tested for name in matches(house, house.start, node)}
        things |= {*house.doors, *(door.get("key") for door in house.doors.values())}
        things |= {name for name in house.things for verb in treatments if house.has(name, TREATMENTS[verb][0])}
        things |= {holder for name in things for holder in house.start.holders(name)}
        return sorted(things & house.stated.keys()), sorted(set(treatments))
