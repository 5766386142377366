"""What grounding remembers as it goes through an instruction."""

from __future__ import annotations

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace

from wayword.grounding.outcomes import Mention, Question
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Exists, Formula, Term, Var, all_of, conjuncts, free_variables, substitute
from wayword.logic.instructions import Description

_ASSUMING, _GUESSING = 3, 12  # how much each counts against a reading


@dataclass(frozen=True, slots=True)
class Choice:
    """A variable stands for `count` objects out of its scope."""

    scope: tuple[str, ...]
    count: int = 1
    conditions: tuple[Formula, ...] = ()


@dataclass
class Discourse:
    answers: Mapping[Question, str]
    deadline: Deadline
    choices: dict[Var, Choice] = field(default_factory=dict)
    mentions: tuple[Mention, ...] = ()
    meanings: tuple[tuple[Description, tuple[Term, ...]], ...] = ()
    questions: tuple[Question, ...] = ()
    places: tuple[Term, ...] = ()  # what "there" may mean, latest last
    visited: Term | None = None  # where the robot was last sent
    emptied: Term | None = None  # what it was last told to empty
    is_momentary: bool = False  # a condition is being read that is tested anew in each state
    is_loose: bool = False  # see `ground`
    clause: int = 0
    doubt: int = 0
    assumed: tuple[str, ...] = ()  # a sentence for each thing that was taken on trust
    doubts: tuple[str, ...] = ()  # and for each that the speaker must confirm

    def copy(self) -> Discourse:
        return replace(self, choices=dict(self.choices))

    def become(self, other: Discourse) -> None:
        vars(self).update(vars(other), choices=dict(other.choices))

    def assume(self, note: str) -> None:
        self.assumed += (note,)
        self.doubt += _ASSUMING

    def confirm(self, doubt: str) -> None:
        self.doubts += (doubt,)
        self.doubt += _GUESSING

    def choose(self, scope: Iterable[str], count: int = 1) -> Var:
        var = Var(f"x{len(self.choices) + 1}")
        self.choices[var] = Choice(tuple(scope), count)
        return var

    def variable(self, noun: str) -> Var | None:
        """The one that a name such as "?x1" stands for, where a defined verb was given a thing yet to be chosen."""
        return Var(noun[1:]) if noun.startswith("?") and Var(noun[1:]) in self.choices else None

    def narrow(self, term: Term, scope: Iterable[str]) -> None:
        if isinstance(term, Var):
            self.choices[term] = replace(self.choices[term], scope=tuple(scope))

    def widen(self, var: Var) -> None:
        """After "never carry two socks" or "if two are open", "them" is all of them."""
        self.choices[var] = replace(self.choices[var], count=len(self.choices[var].scope))

    def require(self, var: Var, condition: Formula) -> None:
        self.choices[var] = replace(self.choices[var], conditions=(*self.choices[var].conditions, condition))

    def scope(self, term: Term) -> tuple[str, ...]:
        return self.choices[term].scope if isinstance(term, Var) else (term,)

    def count(self, term: Term) -> int:
        return self.choices[term].count if isinstance(term, Var) else 1

    def settled(self, term: Term) -> Term:
        return scope[0] if len(scope := self.scope(term)) == 1 else term

    def mention(self, terms: Iterable[Term], noun: str, rank: int, *, plural: bool = False) -> None:
        self.mentions += (Mention(tuple(terms), noun, rank, self.clause, plural),)

    def closed(self, formula: Formula, variables: Iterable[Var] | None = None) -> Formula:
        """Binds the variables (by default, all), each as narrowly as the conjuncts that share it allow."""
        wanted = set(self.choices if variables is None else variables)
        parts = conjuncts(formula)
        pending = [var for var in free_variables(formula) if var in wanted] if wanted else []
        for var in pending:
            parts += self.choices[var].conditions
            pending += [v for part in self.choices[var].conditions for v in free_variables(part) if v not in pending]
        # A single choice stands outside a count: "two plates on a table" share the table.
        for var in sorted((var for var in pending if var in wanted), key=lambda var: -self.choices[var].count):
            choice = self.choices[var]
            inside = [part for part in parts if var in free_variables(part)]
            first = parts.index(inside[0])
            if len(choice.scope) == choice.count:
                bound = [substitute(part, {var: name}) for name in choice.scope for part in inside]
            else:
                bound = [Exists(var, choice.scope, all_of(inside), choice.count)]
            parts = [*parts[:first], *bound, *(part for part in parts[first:] if part not in inside)]
        return all_of(parts)
