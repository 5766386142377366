"""A long shift: whether time and memory stay flat, how soon a stop is heard, and whether `kill -9` loses anything."""

from __future__ import annotations

import gc
import json
import random
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import psutil

import wayword
from wayword.robot import Step

THINGS = ("the bread", "the apple", "the red mug", "the towel", "the glass")
PLACES = ("the sofa", "the bed", "the counter", "the shelf")


def turns(seed: int) -> Iterator[str]:
    chance = random.Random(seed)
    while True:
        thing, place = chance.choice(THINGS), chance.choice(PLACES)
        yield chance.choice(
            [
                *[f"put {thing} on {place}"] * 2,
                f"urgent: bring me {thing}",
                f"where is {thing}?",
                f"{thing} is on {place} now",
                *chance.sample(["what are you doing?", "what's next?", "never mind", "stop"], 2),
                *["go on"] * 4,
            ]
        )


def long_shift(length: int) -> dict[str, float]:
    """The last tenth against the second: the first also fills the caches."""
    seconds, megabytes = [], []
    with (
        tempfile.TemporaryDirectory() as folder,
        wayword.Conversation(wayword.load_world("flat"), state=Path(folder) / "shift.db") as chat,
    ):
        said = turns(0)
        for _ in range(10):
            began = time.process_time()
            for turn in islice(said, length // 10):
                chat.say(turn, steps=6)
            seconds.append(time.process_time() - began)
            gc.collect()
            megabytes.append(psutil.Process().memory_info().rss / 1e6)
    return {
        "turns": length,
        "cpu_ms_a_turn": round(1000 * sum(seconds) / length, 2),
        "time_growth": round(seconds[-1] / seconds[1], 2),
        "memory_growth": round(megabytes[-1] / megabytes[1], 3),
    }


class Driver:
    """Each step lasts until it is cancelled."""

    def __init__(self) -> None:
        self.moving, self.cancelled, self.heard_at = threading.Event(), threading.Event(), 0.0

    def observe(self) -> dict[tuple[str, ...], bool]:
        return {}

    def act(self, step: Step) -> bool:
        self.moving.set()
        self.cancelled.wait()
        return False

    def cancel(self) -> None:
        self.heard_at = self.heard_at or time.perf_counter()
        self.cancelled.set()


def stops(number: int) -> dict[str, float]:
    """From the call of `say` in another thread to the robot's `cancel()`."""
    world, delays = wayword.load_world("flat"), []
    for index in range(number):
        robot = Driver()
        chat = wayword.Conversation(world, robot)
        worker = threading.Thread(target=chat.say, args=["bring me the milk"])
        worker.start()
        robot.moving.wait()
        began = time.perf_counter()
        chat.say(("stop", "emergency stop!", "whoa, hold on", "stop moving please")[index % 4])
        delays.append(1000 * (robot.heard_at - began))
        worker.join()
    return {"stop_median_ms": round(statistics.median(delays), 2), "stop_worst_ms": round(max(delays), 2)}


def work_until_killed(path: str, seed: int) -> None:
    chat = wayword.Conversation(wayword.load_world("flat"), state=path)
    for turn in turns(seed):
        print(json.dumps(chat.say(turn, steps=4).to_json()["jobs"]), flush=True)


def kills(number: int) -> dict[str, float]:
    """A job is lost if a reply showed it and the file does not, or the file has it less far on."""
    chance, lost, shown = random.Random(0), 0, {}
    with tempfile.TemporaryDirectory() as folder:
        path = str(Path(folder) / "shift.db")
        for seed in range(number):
            script = f"from benchmarks.shift import work_until_killed; work_until_killed({path!r}, {seed})"
            with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child:
                assert child.stdout is not None
                lines = [child.stdout.readline()]
                assert lines[0], "the state file could not be taken up again"
                time.sleep(chance.uniform(0, 0.2))
                child.kill()
                lines += child.stdout.readlines()
            shown |= {job["id"]: job for line in lines if line.endswith("\n") for job in json.loads(line)}
            with sqlite3.connect(path) as file:
                kept = {row[0]: row[1:] for row in file.execute("SELECT id, text, state FROM jobs")}
            for job in shown.values():
                text, state = kept.get(job["id"], (None, None))
                lost += text != job["text"] or (job["state"] in ("done", "cancelled") and state != job["state"])
    return {"kills": number, "jobs": len(shown), "lost": lost}


def run(data: Path | None, quick: bool) -> dict[str, float]:
    return long_shift(500 if quick else 10_000) | stops(8 if quick else 100) | kills(3 if quick else 100)
