"""Jobs: each order that was accepted, and how far it has got."""

from __future__ import annotations

from collections.abc import Collection, Iterable
from dataclasses import asdict, dataclass, replace
from typing import Any, Literal, TypeGuard

from wayword.grounding.edit import history
from wayword.grounding.edit.draft import named
from wayword.logic.formulas import DAY, Atom, Step, named_objects, walk
from wayword.logic.instructions import (
    OBJECT,
    Again,
    Clause,
    ClockTime,
    Description,
    Do,
    Duration,
    Node,
    Property,
    Role,
    Timed,
    Together,
    nodes,
    rewrite,
)
from wayword.planner.execution.progress import Progress
from wayword.session.run import Status
from wayword.session.task import Task
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

State = Literal["waiting", "running", "asking", "paused", "done", "cancelled", "failed"]
ENDED = ("done", "cancelled", "failed")


@dataclass(frozen=True, slots=True)
class JobStatus:
    """A job as replies show it. `time` is the world's clock when it was given, and `message` says how it ended."""

    id: int
    text: str
    speaker: str
    priority: Literal["normal", "urgent"]
    time: str
    state: State
    message: str

    def to_json(self) -> dict[str, Any]:
        return asdict(self)


@dataclass(eq=False)
class Job:
    id: int
    text: str  # in plain English
    task: Task
    order: history.Job  # as it was worded, for corrections
    clock: float
    is_urgent: bool = False
    state: State = "waiting"
    status: Status = "running"
    message: str = ""
    progress: Progress | None = None  # None until it has begun
    is_in_turn: bool = False  # it was asked for after the others
    is_revised: bool = False  # since the run took it up
    put_off: int = 0  # how often the robot has been told to try later
    changes: tuple[str, ...] = ()  # by the latest correction, until they have been told
    logged_state: str = ""
    is_settled: bool = False  # which things earlier jobs have used up has been decided

    @property
    def is_open(self) -> bool:
        return self.state not in ENDED

    @property
    def can_run(self) -> bool:
        return self.state in ("waiting", "running")

    @property
    def steps(self) -> list[Step]:
        return [each.step for each in self.progress.attempts if each.worked] if self.progress else []

    @property
    def wording(self) -> Clause:
        return self.order.corrected or self.order.instruction or Together(())

    @property
    def deadline(self) -> float | None:
        """The seconds from when it was given until it must be done, or begun."""
        tree = self.task.said if not isinstance(self.task.said, str) else Together(())
        times = [node.time for node in nodes(tree) if isinstance(node, Timed) and node.relation in ("by", "at")]
        due = [(time.seconds - self.clock) % (DAY / (1 + time.either_half)) for time in times if _is_clock(time)]
        return min(due, default=None)

    @property
    def used(self) -> set[str]:
        """The things that its steps have acted on."""
        return {step.args[0] for step in self.steps if step.args and step.action not in ("go", "look")}

    @property
    def things(self) -> set[str]:
        """All that its goal speaks of."""
        return set(named_objects(self.task.goal))

    @property
    def places(self) -> set[str]:
        """Where, or to whom, it takes things."""
        atoms = (each for each in walk(self.task.goal) if isinstance(each, Atom))
        return {name for atom in atoms for name in atom.args[1:] if isinstance(name, str)}

    def reopen(self) -> None:
        self.state, self.status, self.message, self.is_revised, self.put_off = "waiting", "running", "", True, 0

    def shown(self) -> JobStatus:
        priority: Literal["normal", "urgent"] = "urgent" if self.is_urgent else "normal"
        speaker = self.task.speaker or self.order.start.profile.speaker
        return JobStatus(self.id, self.text, speaker, priority, time_of_day(self.clock), self.state, self.message)


def _is_clock(time: object) -> TypeGuard[ClockTime]:
    return isinstance(time, ClockTime)


def time_of_day(clock: float) -> str:
    minutes = int(clock % DAY // 60)
    return f"{minutes // 60:02}:{minutes % 60:02}"


def as_meant_now(task: Task, clock: float) -> Clause:
    """For a job that must wait: "the mug on the desk" and "in ten minutes" keep the meaning that they have now."""
    assert task.instruction is not None
    meant = {
        description: named([str(name) for name in names])
        for description, names in task.talk.meanings
        if description.determiner == "the" and len(names) == description.count and all(map(_is_name, names))
    }

    def pinned(node: Node) -> Node:
        if isinstance(node, Role) and isinstance(node.filler, Description) and node.filler in meant:
            # An adjective may be a wish ("the soup, hot"), so only a description by place gives way to its name.
            by_place = [each for each in node.filler.properties if each.target]
            if by_place:
                itself = Property("is", meant[node.filler])
                kept = [each for each in node.filler.properties if not each.target]
                return replace(node, filler=replace(node.filler, properties=(*kept, itself)))
        return node

    tree = rewrite(task.instruction, pinned)
    if isinstance(tree, Timed) and tree.relation in ("at", "by", "after") and isinstance(tree.time, Duration):
        return replace(tree, time=ClockTime(round((clock + tree.time.seconds) % DAY)))
    return tree


def _is_name(term: object) -> bool:
    return isinstance(term, str)


def with_others_than(used: Collection[str], tree: Clause, world: World) -> Clause:
    """Each "a towel" that a verb acts on, less the towels that are used."""
    things = lexicon_of(world).things

    def other(node: Node) -> Node:
        if isinstance(node, Role) and node.word == OBJECT and _is_indefinite(node.filler):
            fitting = sorted(name for name in used if any(name in some for some in things.find(node.filler.noun)))
            barred = tuple(Property("is", named([name]), negated=True) for name in fitting)
            return replace(node, filler=replace(node.filler, properties=node.filler.properties + barred))
        return node

    return rewrite(tree, other)


def one_more(tree: Clause) -> Clause:
    """ "Another": the same job, for any one more thing of the kind."""

    def indefinite(node: Node) -> Node:
        if isinstance(node, Role) and node.word == OBJECT and isinstance(node.filler, Description):
            kept = tuple(each for each in node.filler.properties if each.word != "is")
            return replace(node, filler=Description(node.filler.noun, "a", kept))
        return node

    return rewrite(tree, indefinite)


def once_more(tree: Clause) -> Clause:
    """ "Again", of a job that takes nothing anywhere: the same things once more."""
    return Again(tree) if isinstance(tree, Do) else tree


def _is_indefinite(reference: object) -> TypeGuard[Description]:
    return isinstance(reference, Description) and reference.determiner == "a"


def is_same_kind_of_job(one: Clause, other: Clause) -> bool:
    """Whether they differ at most in how many things they ask for."""

    def uncounted(node: Node) -> Node:
        return replace(node, count=1) if isinstance(node, Description) else node

    return rewrite(one, uncounted) == rewrite(other, uncounted)


def verbs_of(trees: Iterable[Clause]) -> set[str]:
    return {node.verb for tree in trees for node in nodes(tree) if isinstance(node, Do) and node.verb}
