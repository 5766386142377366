"""Whose job a change is about, when several people give orders."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.questions import things_named
from wayword.logic.edits import Add, Drop, Edit, Lift, PutBack, Replace, Restate, clauses_in, is_verbless
from wayword.logic.instructions import ONE, YOU, Description, Pronoun, nodes
from wayword.session.hearing.gist import is_ban
from wayword.session.hearing.speaker import Speaker
from wayword.session.jobs import Job


class Claim:
    """What a change, and the remarks beside it, show of the job that is meant."""

    def __init__(self, edits: Sequence[Edit | PutBack], who: Speaker, spoken_of: frozenset[str]) -> None:
        self._edits, self._who, self._spoken_of, world = edits, who, spoken_of, who.world()
        said = [node for edit in edits for clause in clauses_in(edit) for node in nodes(clause)]
        self._me, self._named = world.profile.speaker, set[str]()
        for each in (node for node in said if isinstance(node, Description) and node.noun != ONE):
            with suppress(NotUnderstood):
                self._named.update(things_named(each, world, who.talk()) if each.determiner != "a" else ())
        self._points_back = any(isinstance(node, Pronoun) and node != YOU for node in said)
        self.names_a_person = any(map(world.is_person, self._named))

    @property
    def only_adds(self) -> bool:
        """ "One for me too", "and the tape"."""
        return all(isinstance(each, Add) and is_verbless(each.clause) for each in self._edits)

    @property
    def is_about_rules(self) -> bool:
        first = self._edits[0]
        return isinstance(first, Lift | Drop) or (isinstance(first, Add | Restate) and is_ban(first.clause))

    def likeliest_last(self, jobs: Sequence[Job]) -> list[Job]:
        """The speaker's own and those that serve them, or else anyone's. A job that the words name comes last."""
        is_likewise = self.only_adds or any(isinstance(each, Replace) and each.is_likewise for each in self._edits)
        if is_likewise and self._me in self._named:
            return list(jobs)
        own = [job for job in jobs if self._is_own(job) or (job.is_open and self._me in job.things)]
        is_own_named = any(job.is_open and self._names(job) for job in own)
        theirs = [job for job in jobs if job.is_open and job not in own and self._names(job) and not is_own_named]
        likely = [*own, *theirs] if own else [*(job for job in jobs if job not in theirs), *theirs]
        return sorted(likely, key=lambda job: job.is_open and not self._spoken_of.isdisjoint(job.things))

    def allows(self, job: Job, *, is_order: bool) -> bool:
        """Whether the job is surely to be changed. `is_order` if the words would also do as an order of their own."""
        if self._is_own(job) or (self.is_about_rules and is_order):
            return True
        first = self._edits[0]
        replaces = isinstance(first, Replace) and (first.old is not None or first.hint == "instead")
        if self._me in job.things and job.is_open and (self._points_back or not is_order):
            return True
        return (self._names(job) or not self._spoken_of.isdisjoint(job.things)) and (replaces or not is_order)

    def _is_own(self, job: Job) -> bool:
        return job.task.speaker == self._who.name

    def _names(self, job: Job) -> bool:
        return not self._named.isdisjoint(job.things - job.places)
