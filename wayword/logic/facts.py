"""An immutable, indexed set of facts. A changed copy costs only as much as its changes."""

from __future__ import annotations

import copy
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

from wayword.logic.formulas import Fact


class FactTable:
    """Facts in the order they came, indexed on first use."""

    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.all = dict.fromkeys(facts)
        self._by_predicate: dict[str, list[Fact]] = defaultdict(list)
        self._indexes: dict[tuple[str, int], dict[str, list[Fact]]] = {}
        for fact in self.all:
            self._by_predicate[fact[0]].append(fact)

    def add(self, fact: Fact) -> None:
        if fact not in self.all:
            self.all[fact] = None
            self._by_predicate[fact[0]].append(fact)
            for position, value in enumerate(fact[1:]) if self._indexes else ():
                if (index := self._indexes.get((fact[0], position))) is not None:
                    index[value].append(fact)

    def of(self, predicate: str) -> Sequence[Fact]:
        return self._by_predicate.get(predicate, ())

    def index(self, predicate: str, position: int) -> Mapping[str, Sequence[Fact]]:
        index = self._indexes.get((predicate, position))
        if index is None:
            index = defaultdict(list)
            for fact in self.of(predicate):
                index[fact[position + 1]].append(fact)
            self._indexes[predicate, position] = index
        return index

    def matching(self, predicate: str, position: int, value: str) -> Sequence[Fact]:
        return (self._indexes.get((predicate, position)) or self.index(predicate, position)).get(value, ())


class Facts:
    def __init__(self, facts: Iterable[Fact] = ()) -> None:
        self.loaded = FactTable(facts)
        self._changes: dict[Fact, bool] = {}
        self._changed_predicates: set[str] = set()
        self._added = FactTable()
        self._listed: dict[str, list[Fact]] = {}

    def __contains__(self, fact: Fact) -> bool:
        return self._changes.get(fact, fact in self.loaded.all)

    def __iter__(self) -> Iterator[Fact]:
        return iter(self._current(self.loaded.all, self._added.all))

    def __len__(self) -> int:
        return len(self.loaded.all) + 2 * len(self._added.all) - len(self._changes)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Facts) and set(self) == set(other)

    def of(self, predicate: str) -> Sequence[Fact]:
        if predicate not in self._changed_predicates:
            return self.loaded.of(predicate)
        if predicate not in self._listed:
            self._listed[predicate] = self._current(self.loaded.of(predicate), self._added.of(predicate))
        return self._listed[predicate]

    def matching(self, predicate: str, position: int, value: str) -> Sequence[Fact]:
        """The predicate's facts whose argument at `position`, counted from 0, is `value`."""
        found = self.loaded.matching(predicate, position, value)
        if predicate in self._changed_predicates:
            return self._current(found, self._added.matching(predicate, position, value))
        return found

    def changed(self, changes: Mapping[Fact, bool]) -> Facts:
        new = copy.copy(self)
        merged = {**self._changes, **changes}
        new._changes = {fact: value for fact, value in merged.items() if value != (fact in self.loaded.all)}
        new._changed_predicates = {fact[0] for fact in new._changes}
        new._added = FactTable(fact for fact, value in new._changes.items() if value)
        new._listed = {}
        return new

    def changes_to(self, later: Facts) -> dict[Fact, bool]:
        """What is otherwise there. If both come from one loaded table, only their own changes are compared."""
        touched = [*later._changes, *self._changes] if later.loaded is self.loaded else [*later, *self]
        return {fact: fact in later for fact in touched if (fact in self) != (fact in later)}

    def _current(self, loaded: Iterable[Fact], added: Iterable[Fact]) -> list[Fact]:
        changes = self._changes
        return [*(fact for fact in loaded if fact not in changes), *added]
