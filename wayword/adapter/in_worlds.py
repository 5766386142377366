"""An instruction in a house or a PDDL world as a situation, and an edit of it as another instruction."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import cache

from wayword.adapter.candidates import REORDERINGS, Edit, Example, applied, candidates
from wayword.adapter.reader import SURE, EditReader, Ranked
from wayword.adapter.situation import Job, Situation, Thing, Token
from wayword.adapter.world_terms import WorldTerms, verb_of
from wayword.adapting import Proposal
from wayword.grammar.generate.from_trees import phrase
from wayword.grounding.edit.draft import Draft, Mention, named, pointing_at, unmarked
from wayword.grounding.edit.nodes import exchanged, fresh, gap, is_among, simple_clauses
from wayword.grounding.goals.lowering import ground
from wayword.grounding.outcomes import Grounded, attempt
from wayword.logic.formulas import Formula, conjuncts
from wayword.logic.instructions import OBJECT, Clause, Description, Do, InOrder, Never, Reference, Together, rewrite

MOST_THINGS = 150  # in a larger world, only things that bear on the task or the change are candidates
_MOST_ALIKE = 25
_MOST_WORDED, WORTH_OFFERING = 8, 0.2  # of the likeliest edits; and the least chance


class Laid:
    """A draft laid out for one change. A description that fits several things, "a mug", is a thing of its own."""

    def __init__(self, draft: Draft, change: str, terms: WorldTerms) -> None:
        self.draft, self._terms = draft, terms
        self._mentions = [
            sorted(draft.mentions_in([part]), key=lambda mention: mention.kind != OBJECT) for part in draft.parts
        ]
        self._groups = {_name(each): each for listed in self._mentions for each in listed if len(each.names) != 1}
        tokens = [self._with_groups(token) for token in terms.names.tokens(change)]
        names = self._bearing(tokens)
        things = {name: terms.thing(name) for name in names} | {name: self._group(name) for name in self._groups}
        relations = defaultdict(list)
        for name in names:
            for other, relation in terms.relations(name):
                relations[name, other].append(relation)
                relations[other, name].append(f"{relation} by")
        verbs = terms.verbs({name: self._example(name) for name in things})
        self.situation = Situation(things, tuple(map(self._job, range(len(draft.parts)))), verbs, tokens, relations)

    def _job(self, number: int) -> Job:
        part = self.draft.parts[number]
        effects = [effect for each in simple_clauses(part) for effect in self.draft.reader.meaning(*each).effects]
        verb = verb_of(conjuncts(effects[-1])[0]) if effects and conjuncts(effects[-1]) else None
        args = tuple(map(_name, self._mentions[number]))
        return Job(verb or type(part).__name__, args, number, is_among(part, self.draft.restrictions))

    def _with_groups(self, token: Token) -> Token:
        groups = [name for name, each in self._groups.items() if not set(each.names).isdisjoint(token.things)]
        return token._replace(things=(*groups, *token.things[:_MOST_ALIKE]))

    def _bearing(self, tokens: Iterable[Token]) -> Collection[str]:
        terms = self._terms
        own = [name for listed in self._mentions for each in listed for name in each.names[:1]]
        if len(terms.everything) <= MOST_THINGS:
            return dict.fromkeys([*terms.everything, *own])
        said = [name for token in tokens for name in token.things if name not in self._groups]
        alike = [other for name in own for other in terms.alike(name)[:_MOST_ALIKE]]
        related = [other for name in own + said[:_MOST_ALIKE] for other, _ in terms.relations(name)[:_MOST_ALIKE]]
        return dict.fromkeys([*own, *said, *alike, *related])

    def _example(self, name: str) -> str:
        return next(iter(self._groups[name].names), name) if name in self._groups else name

    def _group(self, name: str) -> Thing:
        names = self._groups[name].names
        return self._terms.thing(names[0])._replace(position=None) if names else Thing("")

    def after(self, edit: Edit) -> Draft | None:
        """None if the world has no words for it, or they make no sense."""
        draft, jobs = self.draft, applied(edit, self.situation) or []
        clauses = {job: clause for job in jobs if (clause := self.clause(job))}
        if not jobs or any(job not in clauses for job in jobs):
            return None
        if edit.kind in REORDERINGS:
            return draft.with_body(InOrder(tuple(clauses[job] for job in jobs if not job.is_ban)))
        if edit.job and edit.step is None:
            new = clauses[edit.job]
            bodies = {"add first": InOrder((new, draft.body)), "add last": InOrder((draft.body, new))}
            return draft.with_body(bodies.get(edit.kind) or Together((draft.body, new)))
        kept = {job.origin: clause for job, clause in clauses.items()}
        return draft.exchanged((part, kept.get(number, gap())) for number, part in enumerate(draft.parts))

    def clause(self, job: Job) -> Clause | None:
        """A job of the source keeps its own words, if they still make sense."""
        reader = self.draft.reader
        if job.origin is not None and job.verb == self.situation.jobs[job.origin].verb:
            part, mentions = self.draft.parts[job.origin], zip(self._mentions[job.origin], job.args, strict=True)
            pairs = [(old.said, self._reference(new)) for old, new in mentions if _name(old) != new]
            changed = exchanged(part, pairs)
            changed = reader.with_preposition(changed) if pairs and isinstance(changed, Do) else changed
            if not pairs or reader.makes_sense(changed):
                return changed
        if job.origin is not None and not isinstance(self.draft.parts[job.origin], Do):
            return None  # its time or its condition would be lost
        examples = {self._example(name): name for name in job.args}
        worded = self._terms.worded(job._replace(args=tuple(examples)))

        def filled(node: object) -> object:
            is_argument = isinstance(node, Description) and node.noun in examples
            return self._reference(examples[getattr(node, "noun", "")]) if is_argument else node

        if worded is None:
            return None
        clause = Never(rewrite(worded, filled)) if job.is_ban else rewrite(worded, filled)
        return clause if reader.makes_sense(clause) else None

    def _reference(self, name: str) -> Reference:
        return pointing_at(fresh(self._groups[name].said)) if name in self._groups else named([name])

    def example(self, wanted: Draft) -> Example:
        """The right edits give the same jobs as `wanted`, and if any of them does, the same goal."""
        edits, situation = candidates(self.situation), self.situation
        things = [sorted(map(_name, wanted.mentions_in([part]))) for part in wanted.steps]
        possible = {None, *(_name(each) for each in wanted.mentions)}
        effects, drafts = _effects(wanted), cache(self.after)

        def is_right(edit: Edit) -> bool:
            jobs = applied(edit, situation) or []
            if len(jobs) != len(wanted.parts) or [sorted(job.args) for job in jobs if not job.is_ban] != things:
                return False
            return (draft := drafts(edit)) is not None and _effects(draft) == effects

        right = [edit for edit in edits if edit.new in possible and is_right(edit)]
        if len({draft.finished for edit in right if (draft := drafts(edit))}) > 1:
            goal = goal_of(wanted)
            right = [edit for edit in right if (draft := drafts(edit)) and goal_of(draft) == goal] or right
        return Example(situation, edits, right)


def proposal_in(draft: Draft, change: str, reader: EditReader, terms: WorldTerms) -> Proposal | None:
    """The likeliest new instruction. Edits that give the same one pool their chances. None if none is likely."""
    laid = Laid(draft, change, terms)
    ranked = reader.ranked(laid.situation)
    pooled: dict[Clause, float] = defaultdict(float)
    firsts: dict[Clause, tuple[Draft, Ranked]] = {}
    for each in ranked[:_MOST_WORDED]:
        draft.reader.deadline.check()
        if each.chance > 1e-3 and (changed := laid.after(each.edit)):
            pooled[changed.finished] += each.chance
            firsts.setdefault(changed.finished, (changed, each))
    pooled.pop(draft.finished, None)
    best = max(pooled, key=pooled.__getitem__, default=None)
    if best is None or pooled[best] < WORTH_OFFERING:
        return None
    changed, edit = firsts[best]
    doubts = reader.doubts(laid.situation, edit)
    return Proposal(changed, tuple(doubts), pooled[best] >= SURE and not doubts)


def goal_of(draft: Draft) -> frozenset[Formula] | None:
    outcome = attempt(lambda tree: ground(tree, draft.reader.world), draft.finished)
    return frozenset(conjuncts(outcome.goal)) if isinstance(outcome, Grounded) else None


def _effects(draft: Draft) -> list[object]:
    clauses = (each for part in draft.parts for each in simple_clauses(part))
    return [(force, draft.reader.meaning(clause, force).effects) for clause, force in clauses]


def _name(mention: Mention) -> str:
    return mention.names[0] if len(mention.names) == 1 else f"<{phrase(unmarked(mention.said))}>"
