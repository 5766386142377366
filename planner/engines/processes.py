"""Run another program under a deadline, and leave none of its processes behind."""

from __future__ import annotations

import contextlib
import os
import subprocess
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError

LONGEST_WAIT = 60.0  # seconds between looks at the deadline, which may be infinite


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


def run_program(
    command: Sequence[str | Path], folder: Path, deadline: Deadline, stdin: IO[bytes] | int = subprocess.DEVNULL
) -> subprocess.CompletedProcess[str]:
    """Run in `folder`, which also takes the program's temporary files. Errors and output come back together."""
    deadline.check()
    with subprocess.Popen(
        command,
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
            while True:
                with contextlib.suppress(subprocess.TimeoutExpired):
                    output, _ = process.communicate(timeout=max(0.0, min(deadline.left(), LONGEST_WAIT)))
                    return subprocess.CompletedProcess(command, process.returncode, output)
                deadline.check()
        finally:
            if process.poll() is None:
                _end_family(process.pid)
                process.wait()


def _end_family(pid: int) -> None:
    """A signal to the process group would miss the planners that unified-planning starts in sessions of their own."""
    import psutil

    with contextlib.suppress(psutil.NoSuchProcess):
        parent = psutil.Process(pid)
        parent.suspend()  # so that it starts no more
        for member in [*parent.children(recursive=True), parent]:
            with contextlib.suppress(psutil.NoSuchProcess):
                member.kill()
