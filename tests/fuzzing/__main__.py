"""Coverage-guided fuzzing: `pip install atheris`, then `python -m tests.fuzzing TARGET FOLDER [SECONDS]`.

The run goes on past a fault. FOLDER gets the corpus, and the shortest input and the traceback of each distinct fault.
"""

import random
import signal
import sys
import traceback
from pathlib import Path

import atheris

HANG_SECONDS = 5  # of CPU, with the code instrumented
MAX_BYTES = 8000


class Hang(BaseException):
    pass


def _hang(*_):
    raise Hang


def main(name, folder, seconds="600"):
    with atheris.instrument_imports(include=["wayword"]):
        from tests.fuzzing.damage import damaged
        from tests.fuzzing.targets import TARGETS

        target, folder = TARGETS[name], Path(folder)
        (corpus := folder / "corpus").mkdir(parents=True, exist_ok=True)
        for number, text in enumerate(seeds := target.seeds()):
            target.take(text, folder)  # what is imported on first use gets instrumented too
            (corpus / f"seed{number}").write_text(text, encoding="utf-8")

    def mutate(data, limit, seed):
        chance = random.Random(seed)
        if chance.random() < 0.15:
            return atheris.Mutate(data, limit)
        text = chance.choice(seeds) if chance.random() < 0.3 else data.decode(errors="surrogateescape")
        return damaged(text, seeds, chance).encode(errors="surrogateescape")[:limit]

    def attempt(data):
        try:
            signal.setitimer(signal.ITIMER_PROF, HANG_SECONDS)
            target.run(data.decode(errors="surrogateescape"), folder)
        except (Exception, Hang) as fault:
            signal.setitimer(signal.ITIMER_PROF, 0)
            _record(fault, data, folder)

    signal.signal(signal.SIGPROF, _hang)
    options = [f"-max_total_time={seconds}", f"-max_len={MAX_BYTES}", "-len_control=0", "-print_final_stats=1"]
    atheris.Setup([sys.argv[0], str(corpus), f"-artifact_prefix={folder}/", *options], attempt, custom_mutator=mutate)
    atheris.Fuzz()


def _record(fault, data, folder):
    frames = [frame for frame in traceback.extract_tb(fault.__traceback__) if frame.filename != __file__]
    kept = folder / f"fault-{type(fault).__name__}-{Path(frames[-1].filename).stem}-{frames[-1].lineno}"
    if not kept.exists() or len(data) < kept.stat().st_size:
        kept.write_bytes(data)
        report = "".join(traceback.format_exception(fault))
        kept.with_suffix(".txt").write_text(report, encoding="utf-8", errors="backslashreplace")


main(*sys.argv[1:])
