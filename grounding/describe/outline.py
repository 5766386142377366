"""A goal as an instruction tree: the reverse of lowering. Its objects still stand under their own names."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations
from typing import Literal, TypeAlias

from wayword.grammar.generate.formula_outlines import digest
from wayword.grammar.generate.from_formulas import Wording
from wayword.grounding.describe.demands import Demands, demands_of
from wayword.grounding.describe.lists import any_one, grouped
from wayword.grounding.describe.quantities import level, timed, with_hours, without_times
from wayword.grounding.describe.verb_choice import Verbs
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import (
    TRUE,
    Always,
    And,
    Atom,
    Equal,
    Eventually,
    Exists,
    Formula,
    Next,
    Not,
    Or,
    Until,
    Var,
    all_of,
    conjuncts,
    free_variables,
    is_temporal,
    negate,
)
from wayword.logic.instructions import (
    OBJECT,
    AtEnd,
    Be,
    Clause,
    Do,
    InOrder,
    Keep,
    Never,
    Property,
    Reference,
    Together,
    together,
)

# How the jobs are joined: by "and" alone, stage by stage, "in any order", as states to be made so, or two to a verb.
# A sequence in which jobs undo or repeat each other is "retold" moment by moment.
Arrangement: TypeAlias = Literal["listed", "staged", "free", "stated", "paired", "retold", "retold and left"]

_MOST_PAIRED = 6


@dataclass(frozen=True, slots=True)
class _Milestone:
    """Something that is true at one moment. A chain may pass the same one again."""

    facts: frozenset[Formula]
    again: int = 0


class Outline:
    def __init__(self, demands: Demands, scene: Scene) -> None:
        self._scene, self.choices = scene, demands.choices
        self._verbs = Verbs(scene, self.choices)
        self.wanted: dict[Var, list[Property]] = defaultdict(list)  # "a clean plate"
        self.qualities: dict[Reference, tuple[Property, ...]] = {}  # in a prohibition: "anything hot"
        self.exact: set[Var] = set()
        self.distinct: set[Var] = set()  # "another"
        self._said: dict[Formula, int] = {}  # the order in which the goal names each fact
        self._before: dict[_Milestone, set[_Milestone]] = {}
        self._at_once: set[_Milestone] = set()
        self._finals: list[Formula] = []
        self._others: list[Clause] = []
        gates = [gate for part in demands.parts for gate in self._read(part)]
        for facts, earlier in gates:
            self._before.setdefault(self._holding(facts, later_than=earlier), set()).add(earlier)
        for final in self._finals:
            if not any(final in milestone.facts for milestone in self._before) and not self._is_wanted(final):
                self._before[_Milestone(frozenset([final]))] = set()
        self._end_last()
        self._digest = digest(all_of(demands.parts))

    def _end_last(self) -> None:
        """In a goal that is only a route, the place to end at comes after the others."""
        facts = [fact for milestone in self._before for fact in milestone.facts]
        ends = [each for each in self._before if each.facts <= set(self._finals) and not self._before[each]]
        if len(ends) == 1 and len(facts) == len(self._before) and all(map(self._verbs.is_visit, facts)):
            self._before[ends[0]] = set(self._before) - set(ends)

    def arrangements(self) -> list[Arrangement]:
        ordered = any(self._before.values())
        if len(self._digest.orders) == 1 and self._has_returns():
            return ["retold", "retold and left", "staged"]
        if len(self._digest.orders) == 1 and len(self._digest.orders[0]) > 2:
            return ["staged", "listed", "retold"]
        return (
            ["staged", "listed"] if ordered else ["listed", "free", "stated", "paired"] if self._before else ["listed"]
        )

    def _has_returns(self) -> bool:
        facts = [fact for each in self._digest.orders[0] for fact in conjuncts(each.fact)] + self._digest.finals
        atoms = [fact.body if isinstance(fact, Not) else fact for fact in facts if not self._verbs.is_visit(fact)]
        return len(set(atoms)) < len(atoms)

    def _retold(self, *, is_left: bool) -> Clause:
        """If it `is_left` so, the last state is not a further job."""
        finals = self._digest.finals
        states = [AtEnd(state) for state in map(self._verbs.state, finals) if state] if is_left else []
        moments = [*(each.fact for each in self._digest.orders[0]), *([] if is_left else [all_of(finals)])]
        stages = [together(grouped(self._moment(whole))) for whole in moments if conjuncts(whole)]
        return together([InOrder(tuple(stages)), *states, *self._limits()])

    def _moment(self, whole: Formula) -> list[Clause]:
        rest, bounds = without_times(whole)
        parts = [rest] if self._verbs.deed(rest) else conjuncts(rest)
        return timed([self._clause(part) for part in parts], bounds, self._scene.world.clock)

    def _limits(self) -> list[Clause]:
        """ "Never give Nora the soup while it is hot", said of each of several things, describes them as hot."""
        plain: list[Clause] = []
        described: dict[tuple[Property, ...], list[Clause]] = defaultdict(list)
        for limit in self._others:
            match limit:
                case Never(Together((Do() as job, Be(subject, states))), None) if subject == job.filler(OBJECT):
                    described[states].append(Never(job))
                case _:
                    plain.append(limit)
        for states, bans in described.items():
            for ban in grouped(bans):
                if isinstance(ban, Never) and isinstance(ban.body, Do):
                    self.qualities[ban.body.roles[0].filler] = states
                plain.append(ban)
        return grouped(plain) if not described else plain

    def tree(self, arrangement: Arrangement) -> Clause:
        if arrangement in ("retold", "retold and left"):
            return self._retold(is_left=arrangement != "retold")
        stages = [self._stage(stage, arrangement) for stage in self._stages()]
        jobs = [job for stage in stages for job in stage]
        if arrangement == "staged":
            immediately = len(stages) == 2 and bool(self._at_once)
            jobs = [InOrder(tuple(together(stage) for stage in stages if stage), immediately)]
        elif arrangement == "free":
            loose = [job for job in jobs if not isinstance(job, AtEnd)]
            jobs = [Together(tuple(loose), ends_anywhere=True), *(job for job in jobs if isinstance(job, AtEnd))]
        parts = [*jobs, *self._limits()]
        return together(parts) if parts else Together(())

    def _read(self, part: Formula) -> Iterator[tuple[frozenset[Formula], _Milestone]]:
        """Sorts one demand, and gives what it holds back until some milestone."""
        match part:
            case Not(Equal(Var() as first, Var() as second)):
                self.distinct.add(max(first, second, key=list(self.choices).index))
            case Not(Exists(_, scope, _, count)) if counted := self._counted(scope, count - 1):
                self.exact.add(counted)
            case _ if not is_temporal(part):
                self._finals.append(part)
                self._said.setdefault(part, len(self._said))
            case Until(hold, And(later), False) if isinstance(later[-1], Always) and later[-1].body == negate(hold):
                self._others.append(self._throughout(negate(hold), None))
            case Until(state, Always(after), True) if after == negate(state):
                self._others.append(self._throughout(after, None))
            case Until(state, Until(after, release, True), True) if after == negate(state):
                self._others.append(self._throughout(after, release))
            case Until(hold, release, True):
                self._others.append(self._throughout(hold, release))
            case Always(body):
                self._others.append(self._throughout(body, None))
            case Eventually(body):
                self._chain(body)
            case Until(hold, body) if without_times(body)[1] and negate(hold) in conjuncts(body):
                self._chain(body)
            case Until(hold, body):
                yield frozenset(conjuncts(negate(hold))), self._chain(body)
            case _:
                self._others.append(self._clause(part))

    def _counted(self, scope: str | tuple[str, ...], count: int) -> Var | None:
        return next((var for var, each in self.choices.items() if each.count == count and each.scope == scope), None)

    def _chain(self, body: Formula) -> _Milestone:
        """Gives its last milestone."""
        passed: Counter[frozenset[Formula]] = Counter()
        previous, at_once = None, False
        while True:
            later = next((part for part in conjuncts(body) if isinstance(part, Eventually | Until | Next)), None)
            facts = [part for part in conjuncts(body) if part is not later]
            if isinstance(later, Next) and self._verbs.job(body):  # passing a door
                facts, later = [body], None
            rises = isinstance(later, Next) and set(conjuncts(negate(all_of(facts)))) <= set(conjuncts(later.body))
            if not rises or later is None:
                self._said.update({fact: self._said.get(fact, len(self._said)) for fact in facts})
                milestone = _Milestone(frozenset(facts), passed[frozenset(facts)])
                passed[milestone.facts] += 1
                self._before.setdefault(milestone, set()).update([previous] if previous else [])
                self._at_once.update([milestone] * at_once)
                if later is None:
                    return milestone
                previous, at_once = milestone, isinstance(later, Next)
            body = later.release if isinstance(later, Until) else later.body

    def _holding(self, facts: frozenset[Formula], later_than: _Milestone) -> _Milestone:
        self._said.update({fact: self._said.get(fact, len(self._said)) for fact in facts})
        known = (each for each in self._before if facts <= each.facts and each != later_than)
        return next(known, _Milestone(facts))

    def _stages(self) -> list[list[_Milestone]]:
        """Each milestone as early as its order allows."""
        stages: list[list[_Milestone]] = []
        left = dict(self._before)
        while left:
            ready = [each for each, earlier in left.items() if earlier.isdisjoint(left)] or [next(iter(left))]
            stages.append(sorted(ready, key=lambda each: min(map(self._said.__getitem__, each.facts), default=0)))
            left = {each: earlier for each, earlier in left.items() if each not in ready}
        followed = {earlier for some in self._before.values() for earlier in some}
        if len(stages) > 1 and (loose := [each for each in stages[0] if each not in followed]):
            stages[0], stages[-1] = [each for each in stages[0] if each in followed], stages[-1] + loose
        return [stage for stage in stages if stage]

    def _stage(self, milestones: Sequence[_Milestone], arrangement: Arrangement) -> list[Clause]:
        """Placings come first and the last place last, where "and" adds no order of its own."""
        clauses: list[tuple[int, Clause]] = []
        for milestone in self._paired(milestones) if arrangement == "paired" else milestones:
            whole = all_of(sorted((f for f in milestone.facts if not self._is_wanted(f)), key=self._said.__getitem__))
            if without_times(whole)[1]:
                clauses += [(1, clause) for clause in self._moment(whole)]
                continue
            for formula in [whole] if self._verbs.deed(whole) else self._pieces(whole):
                is_final = formula in self._finals
                is_visit = is_final and self._verbs.is_visit(formula)
                as_state = is_final and (arrangement == "stated" or (is_visit and arrangement == "free"))
                state = self._verbs.state(formula) if as_state else None
                clause = (AtEnd(state) if is_visit else state) if state else self._clause(formula)
                clauses.append((2 if is_visit else int(is_final and len(getattr(clause, "roles", "")) < 2), clause))
        return grouped([clause for _, clause in sorted(clauses, key=lambda each: each[0])])

    def _paired(self, milestones: Sequence[_Milestone]) -> list[_Milestone]:
        """ "Put it on the table next to the lamp" is one job with two results."""
        left = list(milestones)
        for first, second in combinations(milestones[:_MOST_PAIRED], 2):
            both = first.facts | second.facts
            if first in left and second in left and self._verbs.job(all_of(sorted(both, key=self._said.__getitem__))):
                left = [_Milestone(both) if each == first else each for each in left if each != second]
        return left

    def _pieces(self, whole: Formula) -> list[Formula]:
        """A visit made with a thing in hand is only a visit."""
        parts = conjuncts(whole)
        visits = [part for part in parts if self._verbs.is_visit(part)]
        return visits if visits and len(parts) == 2 else parts

    def _is_wanted(self, fact: Formula) -> bool:
        """Whether it goes into the description of a thing that another job handles."""
        if not (isinstance(fact, Atom) and fact.predicate in self._scene.lexicon.entries.achievable):
            return False
        var, state = fact.args[0], self._verbs.state(fact)
        alone = any(milestone.facts == {fact} for milestone in self._before)
        handled = any(var in free_variables(other) and len(getattr(other, "args", "")) > 1 for other in self._finals)
        if not isinstance(var, Var) or not state or alone or not handled:
            return False
        self.wanted[var] += [each for each in state.properties if each not in self.wanted[var]]
        return True

    def _clause(self, formula: Formula, *, tested: bool = False) -> Clause:
        verbs = self._verbs
        job, state = verbs.job(formula), verbs.state(formula)
        if not job and not state and (deed := verbs.deed(formula)):
            return deed
        if (
            found := (state or job)
            if tested or self._is_inside_another(formula) or (job and verbs.is_coined(job))
            else (job or state)
        ):
            return found
        if isinstance(formula, Or) and formula.parts:
            options = (self._whole(part) if not tested else self._clause(part, tested=True) for part in formula.parts)
            return any_one(list(options))
        if isinstance(formula, And) and formula.parts:
            return together([self._clause(part, tested=tested) for part in formula.parts])
        wording = Wording(self._scene.world, str)
        return Do(f"make sure that {wording.formula(formula)}")  # the lexicon has no word for it

    def _is_inside_another(self, formula: Formula) -> bool:
        """ "Put it in the fridge" would take it out of the bowl that the goal also wants it in."""
        profile = self._scene.world.profile
        if not isinstance(formula, Atom) or formula.predicate != profile.inside or not self._scene.world.entities:
            return False
        rivals = (each for each in self._finals if isinstance(each, Atom) and each.predicate in profile.containment)
        is_so = not free_variables(formula) and self._scene.holds(formula)
        return is_so or any(each != formula and each.args[0] == formula.args[0] for each in rivals)

    def _whole(self, formula: Formula) -> Clause:
        """One option of a choice, which is a goal of its own."""
        if job := self._verbs.job(formula.body if isinstance(formula, Eventually) else formula):
            return job
        demands = demands_of(formula, self._scene)
        if demands.choices or (demands.parts == [formula] and not isinstance(formula, Eventually | Until | Always)):
            return self._clause(formula)
        inner = Outline(replace(demands, choices=self.choices), self._scene)
        return inner.tree("staged" if "staged" in inner.arrangements() else "listed")

    def _throughout(self, state: Formula, release: Formula | None) -> Clause:
        until = self._clause(release, tested=True) if release else None
        (bad, hours), verbs = without_times(negate(state)), self._verbs
        if hours and bad != TRUE:
            return with_hours(self._throughout(negate(bad), release), hours, self._scene.world.clock)
        bad = negate(state)
        if job := verbs.prohibited(bad):
            return Never(job, until)
        if kept := verbs.state(state) or level(state):
            return Keep(kept, until)
        first, *rest = conjuncts(bad)
        if len(rest) == 1 and isinstance(rest[0], Next) and (job := verbs.job(rest[0].body)):
            return Never(InOrder((self._clause(first), job), immediately=True), until)
        if rest and (job := verbs.prohibited(first)):
            return Never(Together((job, *(self._clause(part, tested=True) for part in rest))), until)
        if len(rest) == 1 and isinstance(rest[0], Eventually) and (job := verbs.prohibited(rest[0].body)):
            return Never(Together((job, self._clause(first, tested=True))), until)
        return Never(self._clause(bad), until)
