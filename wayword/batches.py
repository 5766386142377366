"""Many instructions on one world: in this process, in several, or on any cluster that joblib can use."""

from __future__ import annotations

import math
import signal
import sys
import time
import uuid
from collections.abc import Callable, Iterable, Iterator, Sequence, Sized
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from wayword.logic.errors import InputError
from wayword.logic.formulas import TRUE
from wayword.planning import DEFAULT_TIMEOUT, plan, plan_goal
from wayword.results import Result

if TYPE_CHECKING:
    from wayword.planner.engines.registry import Engine
    from wayword.worlds.world import World

Answer = TypeVar("Answer")

LARGEST_SHARE = 64  # lines that a worker gets at once
SHARES_A_WORKER = 4  # so that one slow line does not keep the others idle


def plan_many(
    instructions: Iterable[str],
    world: World,
    *,
    jobs: int | None = None,
    progress: bool = False,
    guess: bool = False,
    timeout: float = DEFAULT_TIMEOUT,
    engine: str | Engine | None = None,
) -> list[Result]:
    """One result for each instruction, in order, each planned from `world`. A bad one is `not_understood`.

    `jobs` is joblib's `n_jobs`: -1 takes every core, and None leaves it to `joblib.parallel_config`, which also
    chooses a Dask or Ray cluster. `progress` counts the instructions done on standard error.
    """
    if isinstance(instructions, str):
        raise InputError("plan_many takes a list of instructions; for one, call plan")
    answers = answer_each(
        list(instructions), world, _itself, jobs=jobs, progress=progress, guess=guess, timeout=timeout, engine=engine
    )
    return list(answers)


def answer_each(
    instructions: Iterable[str],
    world: World,
    render: Callable[[Result], Answer],
    *,
    jobs: int | None,
    progress: bool,
    guess: bool,
    timeout: float,
    engine: str | Engine | None,
) -> Iterator[Answer]:
    """Each result as `render` makes it, which runs in the worker. With one job, a line is answered as it comes."""
    if jobs is not None and (not isinstance(jobs, int) or jobs == 0):
        raise InputError(f"jobs is a number of processes, or -1 for every core, not {jobs!r}")
    if engine is not None:
        from wayword.planner.engines.registry import find_engine

        engine = find_engine(engine)  # here, as a worker does not know what was registered
    plan_goal(TRUE, world, timeout=timeout)  # A bad world or timeout is the caller's error, and no line's.
    job = _Job(world, render, guess, timeout, engine, uuid.uuid4().hex)
    if jobs == 1:
        answers: Iterator[Answer] = map(job.answer, instructions)
    else:
        instructions = list(instructions)
        answers = _in_parallel(job, instructions, jobs)
    return _counted(answers, len(instructions) if isinstance(instructions, Sized) else None) if progress else answers


@dataclass(frozen=True, slots=True)
class _Job(Generic[Answer]):
    world: World
    render: Callable[[Result], Answer]
    guess: bool
    timeout: float
    engine: Engine | None
    token: str  # the same in every copy that reaches a worker

    def answer(self, instruction: str) -> Answer:
        start = time.perf_counter()
        try:
            return self.render(
                plan(instruction, self.world, guess=self.guess, timeout=self.timeout, engine=self.engine)
            )
        except Exception as error:  # Whatever one line does, the others get their answers.
            cause = str(error) if isinstance(error, InputError) else f"planning failed: {error!r}"
            seconds = time.perf_counter() - start
            return self.render(Result("not_understood", cause, self.world, self.world, seconds=seconds))


_latest_job: dict[str, _Job[Any]] = {}  # in a worker: its first copy of the job, whose world has its indexes built


def _answer_share(job: _Job[Answer], instructions: Sequence[str]) -> list[Answer]:
    if job.token not in _latest_job:
        _latest_job.clear()
    with _interrupts(held=False):
        return list(map(_latest_job.setdefault(job.token, job).answer, instructions))


@contextmanager
def _interrupts(*, held: bool) -> Iterator[None]:
    """Workers inherit a held Ctrl-C, and take it only during a share: otherwise they would print a traceback."""
    if not hasattr(signal, "pthread_sigmask"):
        yield
        return
    if held:
        from multiprocessing.resource_tracker import ensure_running

        ensure_running()  # joblib would start it, and in Python 3.11 that lets go of Ctrl-C
    before = signal.pthread_sigmask(signal.SIG_BLOCK if held else signal.SIG_UNBLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _in_parallel(job: _Job[Answer], instructions: Sequence[str], jobs: int | None) -> Iterator[Answer]:
    from joblib import Parallel, delayed, effective_n_jobs
    from joblib.parallel import get_active_backend

    workers = effective_n_jobs(jobs)
    size = max(1, min(LARGEST_SHARE, math.ceil(len(instructions) / (workers * SHARES_A_WORKER))))
    tasks = [delayed(_answer_share)(job, instructions[at : at + size]) for at in range(0, len(instructions), size)]
    if get_active_backend()[0].supports_return_generator:
        with _interrupts(held=True):
            shares = Parallel(n_jobs=jobs, batch_size=1, return_as="generator")(tasks)
        for share in shares:
            yield from share
        return
    with Parallel(n_jobs=jobs, batch_size=1) as parallel:  # Ray's back end answers only in whole rounds.
        for at in range(0, len(tasks), round_size := workers * SHARES_A_WORKER):
            yield from (answer for share in parallel(tasks[at : at + round_size]) for answer in share)


def _counted(answers: Iterator[Answer], total: int | None) -> Iterator[Answer]:
    """At a terminal one line is rewritten; a log gets a new one every few seconds."""
    ending, interval = ("\r", 0.1) if sys.stderr.isatty() else ("\n", 5.0)
    out_of = "" if total is None else f" of {total:,}"
    done, shown_at = 0, time.monotonic()
    for done, answer in enumerate(answers, 1):
        yield answer
        if time.monotonic() > shown_at + interval:
            print(f"answered {done:,}{out_of}", end=ending, file=sys.stderr, flush=True)
            shown_at = time.monotonic()
    print(f"answered {done:,}{out_of}", file=sys.stderr)


def _itself(result: Result) -> Result:
    return result
