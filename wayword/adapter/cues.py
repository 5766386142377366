"""What is true of a candidate edit, as cues for the words to weigh. Its potential is the sum of their weights.

A cue is a number: its low bits say which words weigh it, the whole sentence or one mention, and the rest is its key.
No cue says what any words mean, or where a goal goes: those on positions are plain measurements.
"""

from __future__ import annotations

import zlib
from collections.abc import Iterator, Sequence
from functools import cache, lru_cache
from itertools import combinations
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from wayword.adapter.candidates import Edit
from wayword.adapter.situation import MOST_MENTIONS, Job, Situation

ROWS = MOST_MENTIONS + 1
SENTENCE = 0
ROLES = ("<new>", "<old>", "<in job>", "<aside>")  # that a mention may have in an edit
Measure: TypeAlias = tuple[int, str, NDArray[np.float64]]  # a row, a name, and for each place a value in fine bins
_COARSE = 3  # fine bins in a coarse one
_TURN, _RATIO = np.pi / 24, 0.1  # the fine bins of an angle, and of the logarithm of a ratio
_MOST_ANCHORS = 3


@lru_cache(maxsize=100_000)
def cue(name: str, row: int = SENTENCE) -> int:
    return (zlib.crc32(name.encode(errors="replace")) << 16) * ROWS + row


def roles(edit: Edit, situation: Situation) -> list[str]:
    """The part that each mention plays."""
    jobs = [situation.jobs[step] for step in (edit.step, edit.other) if step is not None]
    in_jobs = [name for job in (*jobs, edit.job) if job for name in job.args]
    casts: list[Sequence[str | None]] = [[edit.new], [edit.old], in_jobs]

    def role(meant: Sequence[str]) -> str:
        return next((ROLES[part] for part, cast in enumerate(casts) if set(cast).intersection(meant)), ROLES[-1])

    return [role(token.things) for token in situation.tokens if token.things]


def cues_of(edits: Sequence[Edit], situation: Situation) -> list[list[int]]:
    return list(map(_Cues(situation, edits).of, edits))


class _Cues:
    """Most of a candidate's cues are shared with many others, so each group is worked out once."""

    def __init__(self, situation: Situation, edits: Sequence[Edit]) -> None:
        self._situation, self._things = situation, situation.things
        self._words = {token.word for token in situation.tokens}
        self._places = list(dict.fromkeys(e.new for e in edits if e.new and self._things[e.new].position is not None))
        self._frame, self._new, self._job = cache(self._of_frame), cache(self._of_new), cache(self._of_job)
        self._measured = cache(self._measurements)

    def of(self, edit: Edit) -> list[int]:
        kind, step, slot, old, new, other, job = edit
        found = self._frame(kind, step, slot, old, other)
        if job:
            found = found + self._job(job, kind)
        if new and self._things[new].has_name and (not job or len(job.args) > 1):
            found = found + self._new(new, old, step, slot)
        if new and self._things[new].position is not None:
            found = found + self._measured(old, step)[new]
        return found

    def _of_frame(self, kind: str, step: int | None, slot: int, old: str | None, other: int | None) -> list[int]:
        jobs, family = self._situation.jobs, kind.split()[0]
        count = len(self._situation.steps)
        found = [cue(kind), cue(f"some {family}"), cue(f"{kind} among {min(count, 3)}")]
        if step is not None and (old or kind == "exchange"):
            found.append(cue(f"{family} {_slot_name(jobs[step], slot)}"))
        if old and self._things[old].has_name:
            found += self._named(old, "old", family)
        for number in (number for number in (step, other) if number is not None):
            job = jobs[number]
            if kind != "replace everywhere":
                found += [cue(f"step {number}"), cue(f"step {number - count} from the end")]
            found += [cue(f"step of {job.verb}"), cue(f"{family} ban {job.is_ban}")]
            found += [cue(f"{family} verb said")] * self._is_said(job.verb)
            for index, name in enumerate(job.args):
                found += self._named(name, f"step's {_slot_name(job, index)}", family) * (name != old)
        return found

    def _of_job(self, job: Job, kind: str) -> list[int]:
        family, jobs = kind.split()[0], self._situation.jobs
        found = [cue(f"job of {job.verb}"), cue(f"new verb said {self._is_said(job.verb)}")]
        found.append(cue(f"{family} with {len(job.args)}"))
        if alike := [each for each in jobs if each.verb == job.verb]:
            found.append(cue("verb again"))
            found += [cue("verb and place again")] * any(each.args[1:] == job.args[1:] for each in alike)
        for slot, name in enumerate(job.args):
            role = f"job's {_slot_name(job, slot)}"
            found += self._named(name, role, family)
            found += [cue(f"{role} is a first")] * any(each.args[:1] == (name,) for each in jobs)
        return found

    def _of_new(self, new: str, old: str | None, step: int | None, slot: int) -> list[int]:
        situation, thing = self._situation, self._things[new]
        found = [cue(f"new is {trait}") for trait in (thing.kind, *thing.traits)]
        found += [cue("new is in the task")] * (new in situation.in_task)
        for row, meant in enumerate(situation.mentions, 1):
            found += [cue(f"new {name} it", row) for name in self._between(new, meant[:1])]
        if old and step is not None:
            job = situation.jobs[step]
            fits = situation.verbs[job.verb].fits if job.verb in situation.verbs else ()
            found += self._named(new, "new", _slot_name(job, slot))
            found += [cue("same kind")] * (thing.kind == self._things[old].kind)
            found += [cue("same traits")] * (thing.traits[:1] == self._things[old].traits[:1])
            found += [cue(f"fits {new in fits[slot]}")] if len(fits) == len(job.args) else []
            found += [cue(f"new {name} old") for name in self._between(new, [old])]
            found += [cue(f"new {name} rest") for name in self._between(new, [arg for arg in job.args if arg != old])]
        return found

    def _named(self, name: str, role: str, family: str) -> list[int]:
        rows = [row for row, meant in enumerate(self._situation.mentions, 1) if name in meant]
        unsaid = [cue(f"{role} unsaid"), cue(f"{role} unsaid in {family}")] * self._things[name].has_name
        return [cue(each, row) for row in rows for each in ("has a part", role, f"{role} in {family}")] or unsaid

    def _between(self, name: str, others: Sequence[str]) -> list[str]:
        return [relation for other in others for relation in self._situation.relations.get((name, other), ())]

    def _is_said(self, verb: str) -> bool:
        known = self._situation.verbs.get(verb)
        return known is not None and any(self._words.issuperset(phrase) for phrase in known.phrases)

    def _measurements(self, old: str | None, step: int | None) -> dict[str, list[int]]:
        points = np.array([self._things[name].position for name in self._places], complex)
        columns = []
        for row, name, values in self._measures(points, self._things[old].position if old else None, step):
            for label, bins in (name, values), (f"coarse {name}", values / _COARSE):
                columns.append(cue(label, row) + np.floor(bins + 0.5).clip(-999, 999).astype(np.int64) * ROWS)
        return dict(zip(self._places, np.stack(columns, 1).tolist(), strict=True))

    def _measures(self, points: NDArray[np.complex128], old: complex | None, step: int | None) -> Iterator[Measure]:
        """Each place as seen from the room, from the old place, from each anchor, and along the lines between them."""
        situation, grain = self._situation, self._situation.grain

        def offsets(row: int, name: str, origin: complex) -> Iterator[Measure]:
            yield row, f"x {name}", (points.real - origin.real) / grain
            yield row, f"y {name}", (points.imag - origin.imag) / grain

        def along(row: int, name: str, origin: complex, end: complex) -> Iterator[Measure]:
            seen = (points - origin) / (end - origin)
            turns = np.angle(seen) / _TURN
            yield row, f"ratio {name}", np.log(abs(seen) + 1e-3) / _RATIO
            yield row, f"turn {name}", np.where(turns < -22.5, turns + 48, turns)  # no bin is cut in two
            # Far from the origin a bin of angle spans several places, so these tell what lies just on an axis.
            yield row, f"ahead {name}", (seen.real * abs(end - origin) / grain).clip(-_COARSE, _COARSE)
            yield row, f"aside {name}", (seen.imag * abs(end - origin) / grain).clip(-_COARSE, _COARSE)

        yield from offsets(SENTENCE, "in the room", 0j)
        if old is not None:
            yield from offsets(SENTENCE, "from old", old)
            yield from offsets(SENTENCE, "from old's mirror", -old)
        named = [(row, meant[0]) for row, meant in enumerate(situation.mentions, 1)]
        others = [job.args[0] for number, job in enumerate(situation.jobs) if number != step and job.args]
        anchors = []
        for row, name in named[:_MOST_ANCHORS] + [(SENTENCE, name) for name in others if len(others) == 1]:
            start, end = self._things[name].position, situation.end_of(name)
            if start is not None and start != end and row:
                yield from offsets(row, "from its start", start)
            if end is not None and end != old:
                anchors += [(row, end)] * bool(row)
                yield from offsets(row, "from it", end)
                if old is not None:
                    yield from along(row, "on the way to old", end, old)
                    yield row, "further from it", (abs(points - end) - abs(old - end)) / grain
        for (_, first), (row, second) in combinations(anchors, 2):
            if first != second:
                yield from along(row, "on the way to it", first, second)


def _slot_name(job: Job, slot: int) -> str:
    return "only" if len(job.args) == 1 else "first" if slot == 0 else "last"
