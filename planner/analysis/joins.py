"""Finding every match of a clause, a whole table of rows at a time."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from operator import itemgetter
from typing import Any, TypeAlias

from wayword.logic.deadline import Deadline
from wayword.logic.facts import FactTable
from wayword.logic.formulas import Atom, Term, Var
from wayword.planner.analysis.normal_form import Clause
from wayword.planner.search.astar import GaveUp

Row: TypeAlias = tuple[str, ...]
Getter: TypeAlias = Callable[[Row], Row]
Columns: TypeAlias = Mapping[Term, int]  # a row holds constants and predicates' names too, so one getter builds a fact

_MAX_ROWS = 150_000


def getter(indexes: Sequence[int]) -> Getter:
    if len(indexes) > 1:
        return itemgetter(*indexes)
    return itemgetter(slice(indexes[0], indexes[0] + 1) if indexes else slice(0))


def fact_getter(atom: Atom, columns: Columns) -> Getter:
    return getter([columns[term] for term in (atom.predicate, *atom.args)])


@dataclass(frozen=True, slots=True)
class _Lookup:
    """Extend each row with the facts that agree with it; with no predicate, with the objects of a type."""

    shape: tuple[str | None, tuple[int, ...], tuple[tuple[int, str], ...]]  # predicate; known and new columns of a fact
    key: Getter


class Join:
    """A clause, with the order in which its variables get bound."""

    def __init__(self, clause: Clause, columns: Columns, assumed: Collection[str], static: Collection[str]) -> None:
        """Atoms of `assumed` predicates are taken to be true, and negated ones that are not static to be false."""
        self.columns = dict(columns)
        self.lookups: list[_Lookup] = []
        self._same: list[tuple[int, int]] = []
        types = dict(clause.variables)
        atoms = [atom for atom in clause.true if atom.predicate not in assumed]
        self.reads = {atom.predicate for atom in atoms} - set(static)
        self.static = {atom.predicate for atom in atoms} - self.reads
        while atoms:
            atoms.remove(atom := min(atoms, key=lambda atom: self._rank(atom, static)))
            self._add_lookup(atom.predicate, atom.args, types)
        for var in types:
            if var not in self.columns:
                self._add_lookup(None, (var,), types)
        self._same += [(self.columns[left], self.columns[right]) for left, right in clause.same]
        self._different = [(self.columns[left], self.columns[right]) for left, right in clause.different]
        self._absent = [fact_getter(atom, self.columns) for atom in clause.false if atom.predicate in static]

    def _rank(self, atom: Atom, static: Collection[str]) -> tuple[bool, bool, bool, int]:
        """Tests come first, then atoms that join on something known."""
        unknown = sum(term not in self.columns for term in atom.args)
        return unknown > 0, unknown == len(atom.args), atom.predicate not in static, unknown

    def _add_lookup(self, predicate: str | None, args: tuple[Term, ...], types: Mapping[Var, str]) -> None:
        known = [place for place, term in enumerate(args, 1) if term in self.columns]
        key = getter([self.columns[args[place - 1]] for place in known])
        new = []
        for place, term in enumerate(args, 1):
            if place not in known:
                assert isinstance(term, Var)
                new.append((place, types[term]))
                if term in self.columns:  # the variable stands twice in this atom
                    self._same.append((self.columns[term], len(self.columns)))
                    term = Var(f"{term.name}#again{len(self.columns)}")
                self.columns[term] = len(self.columns)
        self.lookups.append(_Lookup((predicate, tuple(known), tuple(new)), key))

    def run(self, rows: list[Row], tables: Tables) -> list[Row]:
        """Raises GaveUp if there would be more rows than the tables allow."""
        for lookup in self.lookups:
            if not rows:
                return rows
            find, key = tables.index(lookup).get, lookup.key
            matches = [find(key(row), ()) for row in rows]
            if sum(map(len, matches)) > _MAX_ROWS + 2 * len(tables.facts.all):
                raise GaveUp
            tables.deadline.check()
            rows = [row + new for row, found in zip(rows, matches, strict=True) for new in found]
        summaries, facts = tables.summaries, tables.facts.all
        for left, right in self._same:
            rows = [row for row in rows if row[left] == row[right]]
        for left, right in self._different:
            rows = [row for row in rows if row[left] != row[right] or row[left] in summaries]
        for fact in self._absent:
            rows = [row for row in rows if fact(row) not in facts or not summaries.isdisjoint(fact(row)[1:])]
        return rows


class Tables:
    """Indexes over a table of facts that may grow."""

    def __init__(
        self,
        facts: FactTable,
        members: Callable[[str], Collection[str]],
        deadline: Deadline,
        summaries: Iterable[str] = (),
        passing: Collection[str] = (),
    ) -> None:
        """Nothing is known to be false of a summary object: it stands for many. Only a fact leads to one `passing`."""
        self.facts, self.deadline, self.summaries = facts, deadline, frozenset(summaries)
        self._members, self._passing = members, passing
        self._indexes: dict[Any, tuple[dict[Row, list[Row]], int]] = {}

    def index(self, lookup: _Lookup) -> Mapping[Row, Sequence[Row]]:
        predicate, known, new = lookup.shape
        index, done = self._indexes.get(lookup.shape) or ({}, 0)
        if predicate is None:
            names = () if done else self._members(new[0][1])
            facts: Sequence[Row] = [("", name) for name in names if name not in self._passing]
        else:
            facts = self.facts.of(predicate)[done:]
        if facts:
            self._indexes[lookup.shape] = index, done + len(facts)
            for place, kind in new:
                members = self._members(kind)
                facts = [fact for fact in facts if fact[place] in members]
            key, values = getter(known), getter([place for place, _ in new])
            for fact in facts:
                index.setdefault(key(fact), []).append(values(fact))
        return index


def constant_columns(clauses: Iterable[Clause]) -> dict[Term, int]:
    """Columns for the constants and predicates' names in the clauses. Their keys, in order, are the first row."""
    words = [word for c in clauses for word in (*(atom.predicate for atom in c.true + c.false), *c.terms())]
    return {word: column for column, word in enumerate(dict.fromkeys(w for w in words if isinstance(w, str)))}
