"""Training pairs for any world: random tasks from its own predicates, random edits, and wordings of them."""

from __future__ import annotations

import random
import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from wayword.adapter.candidates import Edit, candidates
from wayword.adapter.in_worlds import Laid, goal_of
from wayword.adapter.situation import Job, Situation
from wayword.adapter.world_terms import WorldTerms
from wayword.grammar.generate.from_trees import phrase
from wayword.grammar.words.closed_classes import NUMBERS, ORDINALS
from wayword.grounding.describe.realising import worded
from wayword.grounding.describe.referring import Referrer
from wayword.grounding.edit.draft import Draft, draft_of, unmarked
from wayword.grounding.edit.meanings import Meanings
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.instructions import Clause, Description, InOrder, Never, Together, rewrite
from wayword.worlds.files import read_text
from wayword.worlds.formats.documents import parse_document

Wordings = Mapping[str, Sequence[str]]
FRILLS = ("openings", "closings")
_PAIRS_A_TASK = 4
_MOST_FAILURES = 200  # tasks in a row
_FRILLED, _MUDDLED = 0.25, 0.04  # the shares of changes with each frill, and of those that are two changes at once
_SHARES = {"replace thing": 4, "replace place": 3, "drop": 2, "keep": 2, "the other": 2, "only": 2}
_NAMES_A_JOB = re.compile(r"\{(old|thing|step|was)\}")


class Pair(NamedTuple):
    source: Draft
    change: str
    wanted: Draft
    kind: str = ""


@cache
def bundled_wordings() -> Wordings:
    path = Path(__file__).with_name("wordings.yaml")
    wordings: Wordings = parse_document(read_text(path), path).data
    return wordings


def spelt(pattern: str, choose: Callable[[tuple[str, ...]], str], slots: Mapping[str, str]) -> str:
    """With one of each (a|b), and the slots filled."""
    chosen = re.sub(r"\((.*?)\)", lambda found: choose(tuple(found[1].split("|"))), pattern)
    return " ".join(chosen.format_map(slots).split())


def generated_pairs(terms: WorldTerms, seed: object = 0, wordings: Wordings | None = None) -> Iterator[Pair]:
    """Without end."""
    writer, failures = _Writer(terms, wordings or bundled_wordings(), random.Random(str(seed))), 0
    while failures < _MOST_FAILURES:
        source = writer.task()
        pairs = list(writer.pairs(source)) if source else []
        failures = 0 if pairs else failures + 1
        yield from pairs
    raise InputError(f"{terms.world.name}: this world has too few words for its predicates to make up tasks with")


class _Writer:
    def __init__(self, terms: WorldTerms, wordings: Wordings, chance: random.Random) -> None:
        self._terms, self._wordings, self._chance = terms, wordings, chance
        self._referrer, self._reader = Referrer(terms.scene), Meanings(terms.world, Deadline())
        self._things = chance.sample(terms.everything, min(len(terms.everything), 100))
        self._verbs = terms.verbs({name: name for name in self._things})

    def task(self) -> Draft | None:
        """Up to three jobs on different things, and perhaps a ban."""
        chance, verbs = self._chance, list(self._verbs)
        if not verbs:
            return None
        weights = [len(self._verbs[verb].fits) ** 3 for verb in verbs]
        chosen = chance.choices(verbs, weights, k=chance.choice([1, 2, 2, 3]))
        jobs = [Job(verb, tuple(chance.choice([*each]) for each in self._verbs[verb].fits)) for verb in chosen]
        bannable = [verb for verb in verbs if len(self._verbs[verb].fits) == 1 and not verb.startswith("not ")]
        if bannable and chance.random() < 0.15:
            verb = chance.choice(bannable)
            jobs.append(Job(verb, (chance.choice([*self._verbs[verb].fits[0]]),), is_ban=True))
        names = [name for job in jobs for name in job.args]
        clauses = [self._described(clause) for job in jobs if (clause := self._terms.worded(job))]
        if len(clauses) < len(jobs) or len(set(names)) < len(names):
            return None
        body = (InOrder if chance.random() < 0.7 else Together)(tuple(clauses[: len(chosen)]))
        draft = draft_of(Together((body, *map(Never, clauses[len(chosen) :]))), self._reader)
        return draft if goal_of(draft) else None

    def pairs(self, source: Draft) -> Iterator[Pair]:
        chance = self._chance
        others = chance.sample(self._things, min(3, len(self._things)))
        laid = Laid(source, " , ".join(others), self._terms)
        by_kind = defaultdict(list)
        for edit in candidates(laid.situation):
            for kind in self._kinds(edit, laid.situation):
                by_kind[kind].append(edit)
        made = []
        for kind in chance.choices([*by_kind], [_SHARES.get(kind, 1) for kind in by_kind], k=_PAIRS_A_TASK):
            edit = chance.choice(by_kind[kind])
            wanted = laid.after(edit)
            if wanted and (change := self._change(kind, edit, laid, others[0])):
                made.append(Pair(source, change, wanted, kind))
        changes = {pair.kind: pair.change for pair in made if pair.kind != "keep"}
        if len(changes) > 1 and "keep" in self._wordings and chance.random() < _MUDDLED * _PAIRS_A_TASK:
            both = chance.choice([", and ", ", ", " and "]).join([*changes.values()][:2])
            made.append(Pair(source, both, source, "keep"))
        yield from (pair._replace(change=self._frilled(pair.change)) for pair in made)

    def _kinds(self, edit: Edit, situation: Situation) -> list[str]:
        """The headings of the wordings that fit it."""
        kind, job = edit.kind, None if edit.step is None else situation.jobs[edit.step]
        found = [kind]
        if kind == "replace" and job and edit.old and edit.new:
            verb = situation.verbs.get(job.verb)
            fits = verb and len(verb.fits) == len(job.args) and edit.new in verb.fits[edit.slot]
            is_sensible = fits and not job.is_ban and edit.new not in situation.in_task
            found = ["replace place" if edit.slot else "replace thing"] * bool(is_sensible)
            peers = self._terms.alike(edit.new) if is_sensible else []
            found += ["the other"] * (len(peers) == 2 and edit.old in peers)
        elif kind == "exchange":
            found = ["exchange places" if edit.slot else "exchange things"]
        elif kind == "drop" and job and job.is_ban:
            found = ["lift"]
        elif edit.job and kind == "forbid":
            clause = self._terms.worded(edit.job)
            found = ["avoid" if clause and clause.verb == "avoid" else kind] * (not edit.job.verb.startswith("not "))
        elif edit.job and kind == "add" and len(situation.steps) == 1:
            own = situation.jobs[0]
            found = ["add alike"] if (own.verb, own.args[1:]) == (edit.job.verb, edit.job.args[1:]) else found
        return [each for each in found if each in self._wordings]

    def _change(self, kind: str, edit: Edit, laid: Laid, anything: str) -> str | None:
        situation, count = laid.situation, len(laid.situation.steps)
        slots = {"new": self._phrase(edit.new or anything), "old": self._phrase(edit.old or anything)}
        for suffix, step in ("", edit.step or 0), ("2", edit.other or 0):
            job = situation.jobs[step]
            slots |= {f"step{suffix}": self._numbered(step, count), f"thing{suffix}": self._phrase(job.args[0])}
            slots[f"was{suffix}"] = worded(laid.draft.parts[step])
        if edit.job and (clause := laid.clause(edit.job)):
            slots["job"] = worded(self._described(clause.body if isinstance(clause, Never) else clause))
            slots["added"] = self._phrase(edit.job.args[0])
            if count == 1 and edit.job.args[0] == situation.jobs[0].args[0] and self._chance.random() < 0.6:
                slots["job"] = slots["job"].replace(slots["added"], "it", 1)
        is_clear = edit.step is None or kind in ("lift", "redo") or count == 1 + (edit.other is not None)
        patterns = [each for each in self._wordings[kind] if is_clear or _NAMES_A_JOB.search(each)]
        patterns = [each for each in patterns if count > 1 or "{step}" not in each]
        return spelt(self._chance.choice(patterns), self._chance.choice, slots) if patterns else None

    def _numbered(self, step: int, count: int) -> str:
        noun = self._chance.choice(["step", "step", "job", "part", "task"])
        ways = [f"the {[*ORDINALS][step]} {noun}", f"{noun} {[*NUMBERS][step]}", f"{noun} {step + 1}"]
        return self._chance.choice(ways + [f"the {word} {noun}" for word in ("last", "final") if step == count - 1])

    def _frilled(self, change: str) -> str:
        opening, closing = (
            self._chance.choice(self._wordings[frill]) if self._chance.random() < _FRILLED else "" for frill in FRILLS
        )
        return f"{opening} {change} {closing}".strip().replace(" ,", ",")

    def _phrase(self, name: str) -> str:
        return phrase(self._referrer.one(name)) if name in self._terms.world.objects else name.strip("<>")

    def _described(self, clause: Clause) -> Clause:
        def change(node: object) -> object:
            if not isinstance(node, Description):
                return node
            is_name = node.determiner == "name" and node.noun in self._terms.world.objects
            return self._referrer.one(node.noun) if is_name else unmarked(node)

        return rewrite(clause, change)
