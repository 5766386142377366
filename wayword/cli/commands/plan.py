"""`wayword plan`: one instruction, one goal, or a batch of instructions."""

from __future__ import annotations

import argparse
import io
import sys
import threading
import warnings
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module

from wayword.cli.answers import as_json_line, as_text, report
from wayword.cli.options import add_task_options, count, planning_from, result_from, world_from
from wayword.logic.errors import InputError
from wayword.worlds.files import read_text


def add_options(parser: argparse.ArgumentParser) -> None:
    add_task_options(parser)
    parser.add_argument("--json", action="store_true", help="answer with one JSON object on one line")
    group = parser.add_argument_group("many instructions")
    group.add_argument("--batch", metavar="FILE", help="one instruction a line; - answers standard input as it comes")
    group.add_argument("--jobs", type=count, metavar="N", help="plan the batch in N processes")
    group.add_argument("--cluster", metavar="ADDRESS", help="plan the batch on the Dask cluster with this scheduler")
    group.add_argument("--progress", action="store_true", help="count the lines done even if no terminal is watching")


def run(options: argparse.Namespace) -> int:
    if options.batch is not None:
        return _run_batch(options)
    if options.jobs is not None or options.progress or options.cluster is not None:
        raise InputError("--jobs, --cluster and --progress go with --batch")
    return report(result_from(options), as_json=options.json)


def _run_batch(options: argparse.Namespace) -> int:
    from wayword.batches import answer_each

    if options.instruction is not None or options.goal is not None or options.answer:
        raise InputError("--batch takes the place of an instruction, --goal and --answer")
    if options.reader is not None:
        raise InputError("--reader does not go with --batch")
    lines = standard_input() if options.batch == "-" else _lines_of(options.batch)
    planning, world = planning_from(options), world_from(options)
    jobs = options.jobs or (1 if options.cluster is None else -1)
    # Answers that scroll past on the terminal show the progress themselves.
    progress = options.progress or (not sys.stdout.isatty() and (jobs != 1 or sys.stderr.isatty()))
    render = as_json_line if options.json else as_text
    warnings.filterwarnings("ignore", r"\d+ tasks", module="joblib")  # left undone, when the reader goes away
    threading.excepthook = _report_unless_torn_down
    with nullcontext() if options.cluster is None else _on_dask(options.cluster):
        answers = answer_each(lines, world, render, jobs=jobs, progress=progress, **planning)
        for number, answer in enumerate(answers, 1):
            print(answer if options.json else f"Line {number}\n{answer}\n", flush=True)
    return 0


def _report_unless_torn_down(failure: threading.ExceptHookArgs) -> None:
    """When a batch is cut short, joblib's manager thread may look up a share that it has just cancelled."""
    if not (failure.exc_type is KeyError and failure.thread and failure.thread.name == "ExecutorManagerThread"):
        threading.__excepthook__(failure)


@contextmanager
def _on_dask(address: str) -> Iterator[None]:
    from joblib import parallel_config

    try:
        client = import_module("distributed").Client(address)
    except ImportError:
        raise InputError('--cluster needs Dask: pip install "dask[distributed]"') from None
    except (OSError, ValueError) as error:
        raise InputError(f"--cluster {address}: {error}") from None
    with client, parallel_config(backend="dask"):
        yield


def _lines_of(path: str) -> list[str]:
    """Split at line ends only: `splitlines` would split at other characters too, and the answers would not line up."""
    return [line.rstrip("\n") for line in io.StringIO(read_text(path))]


def standard_input() -> Iterable[str]:
    """A byte that is not UTF-8 becomes a word that nothing understands, and the next line is still answered."""
    if sys.stdin is None:
        raise InputError("there is no standard input")
    if isinstance(sys.stdin, io.TextIOWrapper):
        sys.stdin.reconfigure(encoding="utf-8-sig", errors="backslashreplace")
    return (line.rstrip("\r\n") for line in sys.stdin)
