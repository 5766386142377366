"""The state file: jobs, rules, taught verbs and the belief in SQLite, with the log of all that was asked and done."""

from __future__ import annotations

import hashlib
import json
import os
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from wayword.grounding.edit import history
from wayword.logic.errors import InputError
from wayword.planner.execution.progress import Progress
from wayword.session.jobs import Job
from wayword.session.storage.encoding import decoded, encoded
from wayword.session.task import Task
from wayword.worlds.formats import load_world
from wayword.worlds.formats.writing import world_data
from wayword.worlds.house.model import House
from wayword.worlds.live.belief import differences
from wayword.worlds.world import World

FORMAT_VERSION = 1
_APPLICATION_ID = 0x77617977  # "wayw"
_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
CREATE TABLE state (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE houses (id INTEGER PRIMARY KEY, data TEXT NOT NULL);
CREATE TABLE jobs (
    id INTEGER PRIMARY KEY, speaker TEXT, text TEXT, priority TEXT, time TEXT, state TEXT, message TEXT, data TEXT
);
CREATE TABLE log (id INTEGER PRIMARY KEY, at TEXT, speaker TEXT, kind TEXT, job INTEGER, text TEXT);
COMMIT;
"""
_TASK = ("said", "earlier", "speaker", "answers", "agreed", "said_at", "put_right", "is_question")
_ORDER = ("earlier", "instruction", "corrected")
_JOB = (
    *("id", "text", "clock", "state", "status", "message", "put_off", "logged_state"),
    *("is_urgent", "is_in_turn", "is_settled"),
)

Entry = tuple[str | None, str, int | None, str]  # of the log: a speaker, a kind, a job and a text


class Store:
    """Each `save` is one transaction, on the disk when it returns. Worlds are kept as their changes from `world`."""

    def __init__(self, path: str | os.PathLike[str], world: World) -> None:
        self._path, self._world = os.fspath(path), world
        self._lock, self._owner = threading.Lock(), os.urandom(8).hex()
        self._houses: dict[int, World] = {0: world}  # the bases of the worlds that were stored lately
        with self._errors():
            self._file = sqlite3.connect(self._path, check_same_thread=False)
            self._prepare()

    def close(self) -> None:
        self._file.close()

    def value(self, name: str, default: Any = None) -> Any:
        with self._errors():
            row = self._file.execute("SELECT value FROM state WHERE name = ?", (name,)).fetchone()
            return default if row is None else decoded(json.loads(row[0]))

    def belief(self) -> World:
        with self._errors():
            return self._restored(stored) if (stored := self.value("belief")) else self._world

    def jobs(self, ended: int) -> list[Job]:
        """All that are open, and so many of the latest others."""
        query = """SELECT data FROM jobs WHERE state NOT IN ('done', 'cancelled', 'failed')
            OR id > (SELECT max(id) FROM jobs) - ? ORDER BY id"""
        with self._errors():
            return [self._job(decoded(json.loads(data))) for (data,) in self._file.execute(query, (ended,)).fetchall()]

    def save(
        self,
        values: Mapping[str, object],
        log: Iterable[Entry] = (),
        jobs: Iterable[Job] = (),
        belief: World | None = None,
    ) -> None:
        now = datetime.now(UTC).isoformat(timespec="milliseconds")
        with self._lock, self._errors(), self._file:
            if self.value("owner") != self._owner:
                raise InputError(f"{self._path}: another conversation has taken this state file over")
            values = {**values, **({"belief": self._stored(belief)} if belief else {})}
            self._put(values)
            self._file.executemany("REPLACE INTO jobs VALUES (?, ?, ?, ?, ?, ?, ?, ?)", list(map(self._row, jobs)))
            rows = [(now, speaker, kind, job, _storable(text)) for speaker, kind, job, text in log]
            self._file.executemany("INSERT INTO log VALUES (NULL, ?, ?, ?, ?, ?)", rows)

    def _prepare(self) -> None:
        (kind,), (version,) = (self._file.execute(f"PRAGMA {x}").fetchone() for x in ("application_id", "user_version"))
        if not kind and not self._file.execute("SELECT 1 FROM sqlite_master").fetchone():
            self._file.executescript(_SCHEMA)
        elif kind != _APPLICATION_ID:
            raise InputError(f"{self._path}: this is another program's database, not a state file")
        elif version > FORMAT_VERSION:
            raise InputError(f"{self._path}: its format is version {version}; this wayword reads {FORMAT_VERSION}")
        self._file.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL;")
        described = json.dumps([sorted(self._world.objects.items()), sorted(self._world.facts)])
        fingerprint = hashlib.sha256(described.encode()).hexdigest()
        if self.value("world", fingerprint) != fingerprint:
            raise InputError(f"{self._path}: it was begun with another world; give that world, or a new state file")
        with self._file:
            self._put({"world": fingerprint, "owner": self._owner})

    def _put(self, values: Mapping[str, object]) -> None:
        rows = [(name, json.dumps(encoded(value))) for name, value in values.items()]
        self._file.executemany("REPLACE INTO state VALUES (?, ?)", rows)

    @contextmanager
    def _errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise InputError(f"{self._path}: it cannot be used as a state file: {error}") from None
        except (ValueError, KeyError, TypeError) as error:
            if isinstance(error, InputError):
                raise
            raise InputError(f"{self._path}: the state file is damaged: {error!r}") from None

    def _row(self, job: Job) -> tuple[object, ...]:
        progress = job.progress
        data = {
            "job": {name: getattr(job, name) for name in _JOB},
            "task": {name: getattr(job.task, name) for name in _TASK},
            "order": {name: getattr(job.order, name) for name in _ORDER},
            "start": self._stored(progress.start if progress else job.order.start),
            "progress": progress and (progress.moments, progress.attempts),
        }
        shown = job.shown()
        texts = map(_storable, (shown.speaker, shown.text, shown.priority, shown.time, shown.state, shown.message))
        return job.id, *texts, json.dumps(encoded(data))

    def _job(self, data: dict[str, Any]) -> Job:
        task, start = Task(**data["task"]), self._restored(data["start"])
        progress = data["progress"] and Progress(start, *data["progress"])
        return Job(
            task=task, order=history.Job(task.heard_in(start), **data["order"]), progress=progress, **data["job"]
        )

    def _stored(self, world: World) -> dict[str, object]:
        base = self._base_of(world)
        facts = differences(self._houses[base], world)
        return {"base": base, "facts": facts, "numbers": dict(world.numbers), "clock": world.clock}

    def _base_of(self, world: World) -> int:
        """A house that has been built anew, with things found or told of, is stored whole, once."""
        if not isinstance(world, House):
            return 0
        for base, known in self._houses.items():
            if isinstance(known, House) and known.loaded is world.loaded:
                return base
        data = world_data(replace(world, lexicon_source=None))
        row = self._file.execute("INSERT INTO houses VALUES (NULL, ?)", (json.dumps(data),)).lastrowid
        assert row is not None
        self._houses = {0: self._world, **dict(list(self._houses.items())[-8:]), row: world}
        return row

    def _restored(self, stored: Mapping[str, Any]) -> World:
        base = stored["base"]
        if base not in self._houses:
            assert isinstance(self._world, House)
            (data,) = self._file.execute("SELECT data FROM houses WHERE id = ?", (base,)).fetchone()
            house = load_world(json.loads(data))
            assert isinstance(house, House)
            self._houses[base] = self._world.rebuilt(replace(house.loaded, name=self._world.name))
        world = self._houses[base].updated(stored["facts"])
        return replace(world, numbers=stored["numbers"], clock=stored["clock"], verbs=self.value("verbs", world.verbs))


def _storable(text: str) -> str:
    return text.encode(errors="replace").decode()
