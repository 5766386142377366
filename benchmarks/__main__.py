"""Run benchmarks/NAME.py, and print its figures as one JSON object on the last line."""

from __future__ import annotations

import argparse
import importlib
import json
import re
import sys
from pathlib import Path

from wayword.logic.errors import InputError


def benchmark_names() -> list[str]:
    """The modules and packages here that define `run`. Their text is searched, as importing them takes seconds."""
    defines_run = re.compile(r"^def run\(\s*data\b", re.MULTILINE)
    here = Path(__file__).parent
    files = {path.stem: path for path in here.glob("*.py")}
    files |= {path.parent.name: path for path in here.glob("*/__init__.py")}
    return sorted(name for name, path in files.items() if defines_run.search(path.read_text("utf-8")))


def main(arguments: list[str]) -> int:
    chooser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    chooser.add_argument("name", choices=benchmark_names(), help="add --help after the name for its options")
    name = chooser.parse_args(arguments[:1]).name
    benchmark = importlib.import_module(f"benchmarks.{name}")

    parser = argparse.ArgumentParser(prog=f"{chooser.prog} {name}", description=benchmark.__doc__)
    parser.add_argument("--data", type=Path, metavar="DIR", help="the folder that holds the public data")
    parser.add_argument("--quick", action="store_true", help="a small sample, to see that it runs")
    if hasattr(benchmark, "add_options"):
        benchmark.add_options(parser)
    options = parser.parse_args(arguments[1:])
    if options.data and not options.data.is_dir():
        parser.error(f"--data: {options.data} is not a folder")
    try:
        figures = benchmark.run(**vars(options))
    except (InputError, FileNotFoundError) as error:
        print(f"{parser.prog}: {error}", file=sys.stderr)
        return 2
    print(json.dumps(figures))
    return 0


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
