"""Corrections read against what has been asked and done: which job they are about, and what to put back."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, fields, replace
from typing import Any, TypeVar

from wayword.grounding.describe.verb_choice import Verbs
from wayword.grounding.edit.applying import variants
from wayword.grounding.edit.draft import Draft, Inapplicable, Variant, draft_of, named
from wayword.grounding.edit.meanings import Meanings
from wayword.grounding.edit.nodes import filtered
from wayword.grounding.edit.operations.merging import is_same_kind
from wayword.grounding.goals.from_demonstration import deeds_between
from wayword.grounding.outcomes import Talk
from wayword.grounding.questions import things_named
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.edits import Edit, Place, PutBack, clauses_in
from wayword.logic.formulas import Step, named_objects
from wayword.logic.instructions import (
    HERE,
    OBJECT,
    ONE,
    SPEAKER,
    AtEnd,
    Clause,
    Description,
    Node,
    Pronoun,
    Property,
    Reference,
    nodes,
    rewrite,
)
from wayword.worlds.world import World

_MOST_RECALLED = 20  # jobs

AnyEdit = TypeVar("AnyEdit", bound=Edit | PutBack | Place)


@dataclass
class Job:
    """An instruction that was given, as it stands after its corrections."""

    start: World
    earlier: Talk  # what its pronouns may point back at
    instruction: Clause | None = None
    corrected: Clause | None = None  # less what is put back on the way
    meant: Collection[str] = ()  # the objects that its descriptions were taken to mean
    steps: Sequence[Step] = ()  # taken, then planned
    done: int = 0
    is_open: bool = True
    abandoned: set[str] = field(default_factory=set)  # things that it was about before a correction

    def draft(self, deadline: Deadline) -> Draft | None:
        if self.instruction is None:
            return None
        reader = Meanings(self.start, deadline, lambda: self.steps, self.done)
        return draft_of(self.instruction, reader, {*self.meant, *reader.used()} - self.abandoned, self.earlier)


@dataclass(frozen=True, slots=True)
class Correction:
    job: Job
    draft: Draft
    variants: Sequence[Variant]
    is_anew: bool = False  # the changed instruction is a further job, and what was done stays done


def correction(
    readings: Sequence[Sequence[Edit | PutBack]], jobs: Sequence[Job], now: World, deadline: Deadline
) -> Correction:
    """It is about the latest job, unless it speaks of a kind of thing that only an earlier one does.

    Words that make no sense of the latest job may be about another that is still to be done. `now` has the speaker.
    """
    found: list[Correction] = []
    failure = Inapplicable("There is no instruction yet for that to change.")
    nouns = [node for remark in readings[0] for clause in clauses_in(remark) for node in _descriptions(clause)]
    said = [node for each in readings[0] for clause in clauses_in(each) for node in nodes(clause)]
    points_back = any(isinstance(node, Pronoun) for node in said)
    for job in jobs[: -_MOST_RECALLED - 1 : -1]:
        if (draft := job.draft(deadline)) is None:
            continue
        shares = any(is_same_kind(noun, mention, draft.reader) for noun in nouns for mention in draft.mentions)
        may_be_meant = (bool(nouns) or points_back) and job.is_open
        if job is not jobs[-1] and not shares and not may_be_meant:
            continue
        is_theirs = job.start.profile.speaker != now.profile.speaker
        try:
            spelt = [[_said_by(now, edit) for edit in edits] for edits in readings] if is_theirs else readings
            found.append(Correction(job, draft, variants(spelt, draft)))
        except Inapplicable as error:
            failure = error if job is jobs[-1] else failure
            continue
        fits = _has_antecedents(said, draft) if points_back else shares or not nouns
        if fits and not found[-1].variants[0].doubtful:
            return found[-1]
    if not found:
        raise failure
    return found[0] if points_back else next((each for each in found if not each.variants[0].doubtful), found[0])


def _has_antecedents(said: Sequence[Node], draft: Draft) -> bool:
    """Whether it has several things for a "them", and one alone for an "it"."""
    things = [each for each in draft.mentions_in(draft.steps) if each.kind == OBJECT]
    are_several = things[1:] or any(each.is_plural or each.said.noun.endswith("s") for each in things)
    is_one = not things or not all(each.is_plural for each in things)
    return (Pronoun("them") not in said or bool(are_several)) and (Pronoun("it") not in said or is_one)


def _said_by(now: World, edit: AnyEdit) -> AnyEdit:
    """With "me" and "here" spelt out, for a job that someone else gave."""
    speaker = now.profile.speaker
    if speaker not in now.objects:
        return edit
    rooms = now.holders(speaker)[-1:]
    spelt = {SPEAKER: named([speaker]), HERE: named(rooms) if rooms else HERE}
    changed: dict[str, Any] = {}
    for name, value in ((each.name, getattr(edit, each.name)) for each in fields(edit)):
        if isinstance(value, Clause):
            changed[name] = rewrite(value, lambda node: spelt.get(node, node))
        elif isinstance(value, Edit | Place):
            changed[name] = _said_by(now, value)
    return replace(edit, **changed)


def _descriptions(clause: Clause) -> Iterator[Description]:
    every = (node for node in nodes(clause) if isinstance(node, Description) and node.noun != "me")
    return (each for each in every if each.noun != ONE or any(one.word != "other" for one in each.properties))


def things_of(draft: Draft) -> set[str]:
    """All that its steps may handle."""
    return {name for each in draft.mentions_in(draft.steps) if each.kind == OBJECT for name in each.names}


def pinned(draft: Draft, *, since: Draft | None = None) -> Clause:
    """By the names of what it meant when it was given. With `since`, only the steps that differ from that one's."""
    pairs: list[tuple[Node, Node]] = [
        (each.said, named(each.names))
        for each in draft.mentions
        if not each.nested and each.names and (each.said.determiner == "all" or len(each.names) == each.said.count)
    ]
    is_retimed = since is not None and since.start != draft.start
    kept = filtered(draft.body, lambda step: since is None or is_retimed or step not in since.steps)
    return draft.with_body(kept).exchanged(pairs).finished


def restoring(before: World, now: World, things: Iterable[str] | None = None) -> dict[str, list[Clause]]:
    """For each thing that has changed, the states that would make it as it was, as far as a step could."""
    verbs, wanted = Verbs(Scene(now), {}), None if things is None else set(things)
    states: dict[str, list[Clause]] = {}
    for literal in deeds_between(now, before, verbs):
        names = named_objects(literal)
        if (wanted is None or names[0] in wanted) and all(name in now.objects for name in names):
            states.setdefault(names[0], []).extend(AtEnd(state) for state in filter(None, [verbs.state(literal)]))
    return states


def putting_back(things: Reference | None, jobs: Sequence[Job], now: World, talk: Talk) -> list[Clause]:
    """The states of the things before the latest job that moved them. "It" is the last thing moved.

    With no `things`, all that the latest job to change anything has changed.
    """
    for job in reversed(jobs):
        wanted = None
        if things is not None and not isinstance(things, Pronoun):
            wanted = [*things_named(things, now, talk), *things_named(things, job.start, talk)]
        handled = [name for step in job.steps[: job.done] for name in step.args]
        changed = {
            name: states
            for name, states in restoring(job.start, now, wanted).items()
            if name in handled and states and (things is None or any(map(_is_about_a_place, states)))
        }
        if changed and things == Pronoun("it"):
            return changed[next(name for name in reversed(handled) if name in changed)]
        if changed:
            return [state for states in changed.values() for state in states]
    return []


def _is_about_a_place(state: Clause) -> bool:
    return any(isinstance(node, Property) and node.target for node in nodes(state))
