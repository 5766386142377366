"""`wayword serve` on loopback: what HTTP adds to a plan, and how 50 clients and a stop fare at once."""

from __future__ import annotations

import json
import re
import statistics
import subprocess
import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from http.client import HTTPConnection
from itertools import product
from pathlib import Path
from typing import Any

CLIENTS = 50
THINGS = ("thermometer", "pillow", "cloth", "parcel", "apple", "soup", "insulin", "cup1", "blanket1", "towel1")
PLACES = ("bed1", "workbench", "counter", "bed2", "table2")
ERRANDS = list(product(THINGS, PLACES))


def post(connection: HTTPConnection, path: str, body: object) -> tuple[dict[str, Any], float]:
    began = time.perf_counter()
    connection.request("POST", path, json.dumps(body), {"Content-Type": "application/json"})
    answer = json.loads(connection.getresponse().read())
    return answer, 1000 * (time.perf_counter() - began)


def errands(port: int, first: int, count: int) -> list[tuple[bool, float]]:
    """For each: whether the answer was its own, and the milliseconds that it took beyond the planning."""
    connection, outcomes = HTTPConnection("127.0.0.1", port, timeout=120), []
    for index in range(first, first + count):
        thing, place = ERRANDS[index % len(ERRANDS)]
        answer, took = post(connection, "/plan", {"text": f"put {thing} on {place}"})
        is_own = answer["status"] == "plan" and answer["goal"] == f"placed({thing}, {place})"
        outcomes.append((is_own, took - 1000 * answer["seconds"]))
    return outcomes


def stops(port: int, over: threading.Event) -> list[float]:
    connection, delays = HTTPConnection("127.0.0.1", port, timeout=120), []
    while not over.wait(0.1):
        answer, took = post(connection, *(("/stop", {}), ("/say", {"text": "stop"}))[len(delays) % 2])
        assert answer["status"] == "paused"
        delays.append(took)
    return delays


def run(data: Path | None, quick: bool) -> dict[str, float]:
    command = [sys.executable, "-m", "wayword", "serve", "--world", "hospital", "--port", "0"]
    each = 2 if quick else 20
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as server:
        try:
            assert server.stderr is not None
            port, over = int(re.findall(r":(\d+)/", server.stderr.readline())[0]), threading.Event()
            alone = errands(port, 0, 10 * each)
            with ThreadPoolExecutor(CLIENTS + 1) as clients:
                stopping = clients.submit(stops, port, over)
                try:
                    loaded = [x for some in clients.map(lambda n: errands(port, n, each), range(CLIENTS)) for x in some]
                finally:
                    over.set()
        finally:
            server.terminate()
    return {
        "added_median_ms": round(statistics.median(added for _, added in alone), 2),
        "clients": CLIENTS,
        "requests": CLIENTS * each,
        "own_answers": sum(is_own for is_own, _ in loaded) / (CLIENTS * each),
        "stops": len(stopping.result()),
        "stop_median_ms": round(statistics.median(stopping.result()), 1),
        "stop_worst_ms": round(max(stopping.result()), 1),
    }
