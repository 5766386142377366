"""Proof that a goal is out of reach, and the chain of needs that shows why."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from wayword.logic.deadline import Deadline
from wayword.logic.facts import FactTable
from wayword.logic.formulas import Atom, Exists, Formula, Not, Term, Var, all_of, conjuncts, substitute
from wayword.logic.truth import Binding, unify
from wayword.planner.analysis.joins import Join, Tables, constant_columns, fact_getter
from wayword.planner.analysis.normal_form import Clause, rules_of
from wayword.planner.analysis.travel import Literal
from wayword.planner.instantiate.ground_task import with_any_answer
from wayword.planner.instantiate.grounder import Grounder
from wayword.planner.outcomes import Ending, Impossible
from wayword.planner.proofs.fixpoint import reachable
from wayword.planner.search.astar import GaveUp
from wayword.planner.search.macro_moves import TaskSpace
from wayword.planner.search.relaxation import needed
from wayword.planner.slice.subworld import Slice
from wayword.planner.temporal.ltlf import Monitor, may_hold

_MAX_LITERALS = 200


def refute(goal: Formula, part: Slice, deadline: Deadline) -> Impossible | None:
    with suppress(GaveUp):
        if (reach := _Reach(goal, part, deadline)).falls_short:
            return Impossible(tuple(conjuncts(goal)), *reach.chain())
    return None


class _Reach:
    """What can be reached under the goal's prohibitions, if nothing is ever undone."""

    def __init__(self, goal: Formula, part: Slice, deadline: Deadline) -> None:
        self._part, self._deadline = part, deadline
        self._domain, self._rules = part.world.domain, rules_of(part.world.domain)
        self._fixed, self._fixed_read = Tables(FactTable(), part.members, deadline, part.summaries), set[str]()
        self._grounder = Grounder(goal, part, deadline)
        self._task = task = self._grounder.task()
        if task.derived_from & task.tests:
            raise GaveUp  # what is derived at the start is not known
        space = TaskSpace(replace(task, goal=with_any_answer(task.goal, task.tests)))
        pending = space.monitor.pending[space.start[1]]
        self._reached = reachable(task, space.start[0], pending, deadline)
        self._broken_at_start = space.start[1] == Monitor.DEAD
        unreached = not all(may_hold(part, *self._reached) for part in (needed(pending), space.final))
        self.falls_short = unreached and not space.is_goal(space.start)

    def _reaches(self, literal: Literal) -> bool:
        fact, value = literal
        if bit := self._task.bits.get(fact):
            return bool(bit & (self._reached.true if value else self._reached.false))
        return (fact in self._grounder.initial or fact in self._part.world.facts) == value

    def chain(self) -> tuple[tuple[Formula, ...], Ending]:
        """The longest chain of unmet needs, breadth first: short ones are the dead ends of unlikely ways."""
        asked = [literal for literal in self._grounder.asked if not self._reaches(literal)]
        starts = [literal for literal in asked if literal[0][0] not in self._domain.static]
        endings: list[tuple[list[Literal], list[Formula], Ending]] = []
        for shown, args in self._grounder.asked_steps:
            ways = [
                (rule.when, {var.name: arg for (var, _), arg in zip(rule.action.parameters, args, strict=False) if arg})
                for rule in self._rules.actions
                if rule.action and self._domain.signature(rule.action.name)[0] == shown
            ]
            needs, missing = self._needs(ways)
            starts += needs
            endings += [([], [missing], "fixed")] if missing else []
        paths = {literal: [literal] for literal in starts}
        pending = list(paths)
        for literal in pending:
            if len(pending) > _MAX_LITERALS and endings:
                break
            path = paths[literal]
            needs, missing = self._needs_of(literal, path)
            if missing or not needs:
                endings.append(
                    (path, [missing] if missing else [], "fixed" if missing or self._is_final(literal) else "forbidden")
                )
            for need in needs:
                if need in path:
                    endings.append((path, [_formula(need)], "circular"))
                elif need not in paths:
                    paths[need] = [*path, need]
                    pending.append(need)
        if not endings:
            if self._broken_at_start or not asked:
                broken = [(fact, not value) for fact, value in self._grounder.asked if not self._is_true((fact, value))]
                return tuple(map(_formula, broken[:1])), "forbidden" if broken else "exhausted"
            return (_formula(asked[-1]),), "fixed"
        path, last, ending = max(endings, key=lambda found: len(found[0]) + _PREFERENCE[found[2]])
        shown_literals = [step for step in path if step[0][0] not in self._rules.derived]
        return (*map(_formula, shown_literals), *last), ending

    def _is_true(self, literal: Literal) -> bool:
        fact, value = literal
        if bit := self._task.bits.get(fact):
            return bool(self._task.derive(self._task.initial) & bit) == value
        return self._reaches(literal)

    def _is_final(self, literal: Literal) -> bool:
        """Whether no action could give the fact that value."""
        return not any(self._ways(*literal))

    def _ways(self, fact: tuple[str, ...], value: bool) -> Iterator[tuple[Clause, Binding]]:
        found = self._rules.achievers.get((fact[0], value), ())
        direct = [entry for entry in found if not entry[1].conditional]
        for rule, change, atom in direct or found:
            clause, binding = rule.when & change.when, unify(atom.args, fact[1:], {})
            typed = {var.name: self._part.world.members(kind) for var, kind in clause.variables}
            if binding is not None and all(
                name in typed[var] or name in self._part.summaries for var, name in binding.items()
            ):
                yield clause, binding

    def _needs_of(self, literal: Literal, path: Sequence[Literal]) -> tuple[list[Literal], Formula | None]:
        fact, value = literal
        if value or fact[0] not in self._rules.derived:
            return self._needs(list(self._ways(fact, value)), path)
        cases = [case for way in self._ways(fact, True) for case in self._cases(*way)]
        return [(f, not v) for case in cases if all(map(self._is_true, case)) for f, v in case], None

    def _needs(
        self, ways: Sequence[tuple[Clause, Binding]], path: Sequence[Literal] = ()
    ) -> tuple[list[Literal], Formula | None]:
        """The unmet needs of the ways that lack least; or, if there is no way, the fixed fact that is missing."""
        unmet = [[need for need in case if not self._reaches(need)] for way in ways for case in self._cases(*way)]
        if not unmet:
            missing = [self._missing(*way) for way in ways]
            return [], max(missing, key=lambda entry: entry[0])[1] if missing else None
        # A way that needs an earlier link is a circle, whatever else it lacks.
        unmet = [[need for need in case if need in path] or case for case in unmet]
        fewest = min(map(len, unmet))
        needs = (need for case in unmet if len(case) == fewest for need in case)
        return [need for need in dict.fromkeys(needs) if set(need[0]).isdisjoint(self._part.summaries)], None

    def _cases(self, clause: Clause, binding: Binding) -> list[list[Literal]]:
        """The changeable conditions of each instance that the fixed facts allow."""
        static = self._domain.static
        constants = constant_columns([clause])
        columns = constants | {Var(name): column for column, name in enumerate(binding, len(constants))}
        join = Join(clause, columns, {atom.predicate for atom in clause.true} - static, static)
        for name in sorted({atom.predicate for atom, _ in clause.literals()} & static - self._fixed_read):
            self._fixed_read.add(name)
            for fact in self._part.facts(name):
                self._fixed.facts.add(fact)
        rows = join.run([(*map(str, constants), *binding.values())], self._fixed)
        needs = [(fact_getter(a, join.columns), value) for a, value in clause.literals() if a.predicate not in static]
        return [[(fact(row), value) for fact, value in needs] for row in rows]

    def _missing(self, clause: Clause, binding: Binding) -> tuple[int, Formula]:
        """The first fixed conditions that cannot be met, and how many could before them."""
        fixed = [(atom, value) for atom, value in clause.literals() if atom.predicate in self._domain.static]

        def part(literals: list[tuple[Atom, bool]]) -> Clause:
            used = {term for atom, _ in literals for term in atom.args}
            variables = tuple(variable for variable in clause.variables if variable[0] in used)
            return Clause(
                variables, tuple(a for a, value in literals if value), tuple(a for a, value in literals if not value)
            )

        met = next((n for n in range(len(fixed)) if not self._cases(part(fixed[: n + 1]), binding)), len(fixed))
        alone = fixed[met : met + 1]
        culprit = part(alone if alone and not self._cases(part(alone), binding) else fixed[: met + 1])
        values: dict[Var, Term] = {Var(name): value for name, value in binding.items()}
        values |= {var: Var(var.name.partition("#")[0]) for var, _ in culprit.variables if var not in values}
        formula = substitute(all_of(atom if value else Not(atom) for atom, value in culprit.literals()), values)
        for var, kind in reversed(culprit.variables):
            formula = Exists(free, kind, formula) if isinstance(free := values[var], Var) else formula
        return met, formula


_PREFERENCE = {"forbidden": 2.5, "fixed": 0.5, "circular": 0}


def _formula(literal: Literal) -> Formula:
    atom = Atom(literal[0][0], literal[0][1:])
    return atom if literal[1] else Not(atom)
