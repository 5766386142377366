"""Which job the robot works on: urgent ones first, then those with a time, then the rest in their order."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress

from wayword.garbage import collector_paused
from wayword.grammar.generate.from_trees import say
from wayword.grounding.edit import history
from wayword.logic.deadline import Deadline, OutOfTime
from wayword.logic.definitions import predicates_under
from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE, Formula, all_of, is_temporal, named_objects
from wayword.logic.instructions import Together
from wayword.planner.analysis.travel import travel_of
from wayword.planner.execution.executor import PATIENCE
from wayword.planner.execution.progress import Attempt, Stuck
from wayword.planner.outcomes import Solved
from wayword.planner.solve import solve
from wayword.session.jobs import Job, State, as_meant_now, is_same_kind_of_job, with_others_than
from wayword.session.replies import Choice
from wayword.session.run import Run
from wayword.session.task import Task
from wayword.worlds.domain import WAIT
from wayword.worlds.live.robot import Failure
from wayword.worlds.world import World

MAX_OPEN_JOBS = 200
REMEMBERED = 30  # jobs that have ended
_MOST_TOGETHER = 3  # further jobs on one trip
_LOOKAHEAD = 0.5  # seconds for each plan that only weighs one order of jobs against another


class Dispatcher:
    """Turns only change jobs. `settle` then brings the run into line with them, between two steps."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self.jobs: list[Job] = []  # in the order given
        self.current: Job | None = None
        self.ended: list[Job] = []  # since the last reply
        self.touched: set[Job] = set()  # since they were last stored
        self.spared: list[str] = []  # things that someone has found fault with
        self.queries: dict[Job, tuple[str | None, Choice]] = {}  # who was asked what, of the jobs that wait for it
        self.next_id = 1
        self._companions: list[Job] = []
        self._resting: set[Job] = set()  # until the next call to work
        self._ahead: Job | None = None  # let in before its turn

    @property
    def open(self) -> list[Job]:
        return [job for job in self.jobs if job.is_open]

    @property
    def queue(self) -> list[Job]:
        """The jobs that can run, in the order in which they will."""
        return sorted((job for job in self.jobs if job.can_run), key=self._rank)

    @property
    def is_tidying(self) -> bool:
        """Whether it is still shutting what it opened for a job that was cancelled."""
        return self.current is None and self.run.status == "running"

    def accept(self, task: Task, *, is_urgent: bool = False) -> Job:
        if len(self.open) >= MAX_OPEN_JOBS:
            raise InputError(f"There are {MAX_OPEN_JOBS} open jobs already, which is the limit.")
        assert not isinstance(task.said, str)
        world = task.heard_in(self.run.executor.world)
        order = history.Job(world, task.earlier, task.said)
        job = Job(self.next_id, say(task.said), task, order, world.clock, is_urgent)
        self.next_id += 1
        for old in [each for each in self.jobs if not each.is_open][:-REMEMBERED]:
            self.jobs.remove(old)
        self.jobs.append(job)
        self.review(job)
        if self.queue[:1] != [job] and job.can_run:
            task.said = as_meant_now(task, job.clock)
            self._let_in_if_late(job)
        return job

    def review(self, job: Job) -> None:
        """Reads a job that is not running against the world, so that its speaker is asked now and not later."""
        self.touched.add(job)
        self.queries.pop(job, None)
        if job is self.current:
            return
        attempts = job.progress.attempts if job.progress else []
        job.task.aim(job.progress.start if job.progress else self.run.executor.world, self.run.terms, attempts)
        halt = job.task.halt
        if halt and halt.status == "question":
            job.state, job.status, job.message = "asking", halt.status, halt.message
        elif halt:
            job.status = halt.status
            self.end(job, "failed", halt.message)

    def end(self, job: Job, state: State, message: str) -> None:
        job.state, job.message = state, message
        self.queries.pop(job, None)
        self.ended.append(job)
        self.touched.add(job)

    def take_ended(self) -> list[Job]:
        ended, self.ended = [job for job in dict.fromkeys(self.ended) if not job.is_open], []
        return ended

    def set_state(self, job: Job, state: State) -> None:
        job.state = state
        self.touched.add(job)

    def wake(self) -> None:
        self._resting.clear()

    def settle(self) -> bool:
        """Leaves the run with a step to take, or says that there is none."""
        if self.run.executor.is_acting:
            return True
        while True:
            job = next((each for each in self.queue if each not in self._resting), None)
            if job is not self.current:
                self._set_aside()
            if self.is_tidying and self.run.plan():
                return True
            if job is None:
                return False
            if job is not self.current:
                self._take_up(job)
            elif job.is_revised or any(not each.can_run or each.is_revised for each in self._companions):
                self._think_again(job)
            if not self.run.plan():
                self._close(job)
            elif not self._makes_way(job):
                return True

    def step(self) -> Attempt | None:
        job = self.current
        self.touched.update([job] if job else [])
        attempt = self.run.executor.step(look=False)
        if job and attempt and not attempt.worked and self._companions:
            self._part_company(job, attempt)
        return attempt

    def remember(self) -> None:
        """Brings what corrections read up to date."""
        for job in self.jobs:
            order, steps, job.order.is_open = job.order, job.steps, job.is_open
            order.start = job.task.heard_in(job.progress.start) if job.progress else order.start
            order.instruction = order.corrected or (job.task.instruction if job.progress else order.instruction)
            order.steps, order.done = (*steps, *(self.run.plan() if job is self.current else ())), len(steps)
            order.meant = {str(names[0]) for _, names in job.task.talk.after(()).meanings if len(names) == 1}

    def seconds_until_done(self, job: Job) -> float | None:
        """If it and the jobs ahead of it go to plan. None where that cannot be told quickly."""
        world = now = self.run.executor.world
        with suppress(OutOfTime):
            for each in self.queue[: self.queue.index(job) + 1]:
                if each is self.current and world is now:
                    world = self.run.executor.foresee()
                elif solved := self._try(each.task.goal, world):
                    world = solved.world
                else:
                    return None
            return world.clock - now.clock
        return None

    def _rank(self, job: Job) -> tuple[object, ...]:
        due = job.deadline
        in_turn = (job.put_off, job is not self.current, due is None, job.clock + (due or 0), job.id)
        return (not job.is_urgent, job is not self._ahead, *in_turn)

    def _set_aside(self) -> None:
        job, self.current, self._companions = self.current, None, []
        if job is None:
            return
        job.progress = self.run.executor.progress
        self.touched.add(job)
        if job.state == "running":
            job.state = "waiting"
        tidies = job.state == "cancelled" and not any(each.is_urgent for each in self.queue)
        self.run.take_up(Task(Together(())), job.progress if tidies else None)
        self.run.plan()

    def _take_up(self, job: Job) -> None:
        self._leave_used_things(job)
        job.task.spared = (*self.spared, *self._used_before(job))
        is_new = job.progress is None
        self.run.take_up(job.task, job.progress)
        self.current, job.state, job.is_revised, job.progress = job, "running", False, self.run.executor.progress
        self.touched.add(job)
        if is_new and not job.is_urgent and job is not self._ahead:
            with suppress(OutOfTime):
                self._choose_companions(job)

    def _think_again(self, job: Job) -> None:
        job.state, job.is_revised, self._companions, self.run.alongside = "running", False, [], TRUE
        job.task.spared = (*self.spared, *self._used_before(job))
        self.run.think_again()

    def _close(self, job: Job) -> None:
        run, outcome = self.run, self.run.executor.outcome
        job.status, message = run.status, run.message
        is_put_off = isinstance(outcome, Stuck) and any(each.failure == Failure.TRY_LATER for each in outcome.failing)
        if job.status == "question":
            job.state, job.message = "asking", message
        elif is_put_off and job.put_off < PATIENCE:
            job.state, job.status, job.message, job.put_off = "waiting", "running", message, job.put_off + 1
            self._resting.add(job)
        else:
            self.end(job, "done" if job.status in ("done", "told") else "failed", message)
        self._set_aside()

    def _used_before(self, job: Job) -> set[str]:
        used = {name for each in self.jobs if each.state == "done" and each is not job for name in each.used}
        return {name for name in used if self.run.executor.start.objects.get(name) != "room"}

    def _leave_used_things(self, job: Job) -> None:
        """The same order twice is two jobs: "a towel" is not the one that an earlier job brought."""
        task, world = job.task, self.run.executor.world
        if job.is_settled or isinstance(task.said, str):
            return
        job.is_settled = True
        other = with_others_than(self._used_before(job), task.said, world)
        if other == task.said:
            return
        done = [each for each in self.jobs if each.state == "done" and each.task.speaker == task.speaker]
        repeats = any(is_same_kind_of_job(each.wording, job.wording) for each in done)
        task.aim(world, self.run.terms)
        if repeats or (task.goal != TRUE and world.holds(task.goal)):
            task.said = other

    def _choose_companions(self, job: Job) -> None:
        """Waiting jobs that have nothing to do with one another share a trip, if that is shorter."""
        world, executor = self.run.executor.world, self.run.executor
        others = [each for each in self.queue if each is not job and not each.put_off]
        if not others or not self.run.plan() or executor.is_searching or any(each.deadline for each in others):
            return
        goals = dict(self._independent([job, *others[:_MOST_TOGETHER]], world))
        if job not in goals or len(goals) < 2:
            return
        one_by_one, state = 0.0, world
        for goal in goals.values():
            if not (solved := self._try(goal, state)):
                return
            one_by_one, state = one_by_one + solved.cost, solved.world
        if (together := self._try(all_of(goals.values()), world)) and together.cost < one_by_one:
            self._companions = [each for each in goals if each is not job]
            for each in self._companions:
                each.is_revised, each.is_settled = False, True
            self.run.alongside = all_of(goals[each] for each in self._companions)
            self.run.think_again()

    def _independent(self, jobs: list[Job], world: World) -> Iterator[tuple[Job, Formula]]:
        """The first jobs, for as long as each asks only for an end state, and of other things than the rest."""
        position, taken = travel_of(world).position, set[str]()
        for job in jobs:
            if job is not self.current:
                if job.is_in_turn or with_others_than(self._used_before(job), job.wording, world) != job.wording:
                    return
                job.task.aim(world, self.run.terms)
            goal = job.task.goal
            things = {name for name in named_objects(goal) if not _only_receives(name, world)}
            is_simple = not is_temporal(goal) and position.isdisjoint(predicates_under(goal, world.definitions))
            if job.task.halt or goal == TRUE or not is_simple or things & taken:
                return
            taken |= things
            yield job, goal

    def _part_company(self, job: Job, attempt: Attempt) -> None:
        """After a failed step, each job goes its own way, and a refusal ends the one that it was about."""
        own = named_objects(job.task.goal)
        things = {*attempt.step.args[:1]}.difference(own)
        about = [each for each in self._companions if things.intersection(named_objects(each.task.goal))]
        if isinstance(self.run.executor.outcome, Stuck) and not about:
            return
        if about and attempt.failure == Failure.REFUSED:
            about[0].status = "stuck"
            self.end(about[0], "failed", self.run.message)
        job.is_revised = True

    def _let_in_if_late(self, job: Job) -> None:
        """A job with a deadline interrupts the one in hand only if it would otherwise be late."""
        with suppress(OutOfTime):
            is_timed = job.deadline is not None and self.current and not self.run.executor.is_acting
            if is_timed and self.run.plan():
                job.task.aim(self.run.executor.world, self.run.terms)
                self._ahead = self._ahead if self._try(job.task.goal, self.run.executor.foresee()) else job

    def _makes_way(self, job: Job) -> bool:
        """Rather than wait for its time, a job lets in another that will be over by then."""
        if self.run.plan()[0].action != WAIT.name or job is self._ahead or job.deadline is None:
            return False
        world = self.run.executor.world
        with suppress(OutOfTime):
            for other in [each for each in self.queue if each is not job and each not in self._resting][:1]:
                other.task.aim(world, self.run.terms)
                first = self._try(other.task.goal, world)
                if other.is_urgent == job.is_urgent and first and self._try(self.run.executor.remaining, first.world):
                    self._ahead = other
                    return True
        return False

    @collector_paused()  # In a large program, one collection can outlast the lookahead.
    def _try(self, goal: Formula, world: World) -> Solved | None:
        found = solve(all_of([goal, *self.run.terms.standing(world).values()]), world, Deadline(_LOOKAHEAD))
        return found if isinstance(found, Solved) else None


def _only_receives(name: str, world: World) -> bool:
    """Two jobs may bring things to one person or room."""
    return world.is_person(name) or (world.profile.has_rooms and world.objects[name] == "room")
