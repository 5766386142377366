"""Clauses with "if": the condition is tested on the starting state, and one branch is lowered."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace

from wayword.grammar.generate.from_trees import statement
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.conditions import Conditions
from wayword.grounding.goals.schedule import Part
from wayword.grounding.outcomes import NoAntecedent, Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.logic.instructions import Clause, If


class Branches:
    def __init__(self, discourse: Discourse, conditions: Conditions, goal: Callable[[Clause], Part]) -> None:
        self._discourse, self._conditions, self._goal = discourse, conditions, goal

    def part(self, clause: If) -> Part:
        if clause.asserted and clause.then:
            if not self._conditions.holds(clause.condition, asserted=True):
                raise NotUnderstood(f"That starts from something that is not so: {statement(clause.condition)}.")
            return self._goal(clause.then)
        start = self._discourse.copy()
        main = clause.otherwise if clause.otherwise_first else clause.then or clause.otherwise
        try:
            return self._conditional(clause, main)
        except NoAntecedent:
            if clause.said_backwards:
                raise
        self._discourse.become(start)
        # "If it is on, switch off the lamp".
        return self._conditional(replace(clause, said_backwards=True), main)

    def _conditional(self, clause: If, main: Clause | None) -> Part:
        """`main` is the branch that was said first."""
        discourse = self._discourse
        if not clause.said_backwards or main is None:
            branch = clause.then if self._conditions.holds(clause.condition) else clause.otherwise
            if branch is clause.otherwise and clause.then:
                self._only_mention(clause.then)
            return self._goal(branch) if branch else self._nothing(clause)
        # "Turn the lamp off if it is on": the condition may point back at a job that is not to be done.
        start = discourse.copy()
        outcome: Part | Unmatched
        try:
            outcome = self._goal(main)
        except Unmatched as failure:
            outcome = failure
        asked = discourse.questions[len(start.questions) :]
        try:
            holds = self._conditions.holds(clause.condition)
        except NotUnderstood:
            if isinstance(outcome, Unmatched):
                raise outcome from None
            if not asked:
                raise
            return outcome
        branch = clause.then if holds else clause.otherwise
        if branch is not main:
            discourse.questions = tuple(question for question in discourse.questions if question not in asked)
            discourse.visited = start.visited
            return self._goal(branch) if branch else self._nothing(clause)
        if isinstance(outcome, Unmatched):
            raise outcome
        return outcome

    def _nothing(self, clause: If) -> Part:
        is_so = "so" if clause.then is None else "not so"
        self._discourse.assume(f'"{statement(clause.condition)}" is {is_so}, so that part needs nothing.')
        return Part()

    def _only_mention(self, clause: Clause) -> None:
        """Lets "otherwise put it ..." find its noun in the branch that is not taken."""
        discourse, start = self._discourse, self._discourse.copy()
        try:
            self._goal(clause)
        except (Unmatched, NotUnderstood):
            return
        finally:
            discourse.questions, discourse.doubt, discourse.visited = start.questions, start.doubt, start.visited
