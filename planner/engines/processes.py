"""Run another program within limits of time and memory, and leave none of its processes behind."""

from __future__ import annotations

import contextlib
import math
import os
import subprocess
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import IO

from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError

LONGEST_WAIT = 60.0  # seconds between looks at the deadline, which may be infinite
MEMORY_VARIABLE = "WAYWORD_ENGINE_MEGABYTES"
MEGABYTES = 4000

# A limit that cannot be set is one that is lower already.
_LIMITED = 'ulimit -t "$1" 2>/dev/null; ulimit -d "$2" 2>/dev/null; shift 2; exec "$@"'
# Its input ends only when this process does, however that comes about.
_GUARD = 'read _; kill -s TERM -- "-$1"; sleep 1; kill -s KILL -- "-$1"; rm -rf -- "$2"'


class EngineError(InputError):
    """An engine is missing, crashed or gave up. That says nothing on whether a plan exists."""

    @classmethod
    def from_process(cls, engine: str, done: subprocess.CompletedProcess[str]) -> EngineError:
        last_words = " ".join(done.stdout.strip().splitlines()[-3:])[-400:]
        if done.returncode < 0:
            return cls(
                f"{engine} was ended by signal {-done.returncode}, as happens when it crashes or memory runs out"
            )
        return cls(f"{engine} stopped with exit code {done.returncode}: {last_words}")


def megabytes() -> int:
    """The memory that each process of an engine may use."""
    given = os.environ.get(MEMORY_VARIABLE, str(MEGABYTES))
    if not (given.isascii() and given.isdigit() and 0 < len(given) < 10 and int(given)):
        raise InputError(f"{MEMORY_VARIABLE} must be a whole number of megabytes, not {given[:40]!r}")
    return int(given)


def run_program(
    command: Sequence[str | Path], folder: Path, deadline: Deadline, stdin: IO[bytes] | int = subprocess.DEVNULL
) -> subprocess.CompletedProcess[str]:
    """Errors and output come back together.

    It runs in `folder`, which takes its temporary files and must be private: it is removed if this process is killed.
    """
    deadline.check()
    processor_seconds = deadline.left() * (os.cpu_count() or 1) + 2
    limits = [str(math.ceil(processor_seconds)) if processor_seconds < 2**31 else "unlimited", str(megabytes() * 1024)]
    with subprocess.Popen(
        ["/bin/sh", "-c", _LIMITED, "sh", *limits, *command],
        cwd=folder,
        env={**os.environ, "TMPDIR": str(folder)},
        stdin=stdin,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        encoding="utf-8",
        errors="replace",
        start_new_session=True,  # Ctrl-C must reach us first, while the program's children can still be found.
    ) as process:
        try:
            with _guarded(process.pid, folder):
                while True:
                    with contextlib.suppress(subprocess.TimeoutExpired):
                        output, _ = process.communicate(timeout=max(0.0, min(deadline.left(), LONGEST_WAIT)))
                        return subprocess.CompletedProcess(command, process.returncode, output)
                    deadline.check()
        finally:
            if process.poll() is None:
                end_family(process.pid)
                process.wait()


@contextlib.contextmanager
def _guarded(group: int, folder: Path) -> Iterator[None]:
    with subprocess.Popen(
        ["/bin/sh", "-c", _GUARD, "sh", str(group), folder],
        stdin=subprocess.PIPE,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as guard:
        try:
            yield
        finally:
            guard.kill()
            guard.wait()


def end_family(pid: int) -> None:
    """A signal to the process group would miss the planners that unified-planning starts in sessions of their own."""
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        if pid != os.getpid():
            parent.suspend()  # so that it starts no more
        for member in [*parent.children(recursive=True), parent]:
            with contextlib.suppress(psutil.NoSuchProcess):
                member.kill()
