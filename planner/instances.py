"""The instances of the rules that could ever apply among some objects, if nothing were deleted."""

from __future__ import annotations

from collections.abc import Collection
from itertools import permutations

from wayword.logic.formulas import Atom, Fact
from wayword.planner.joins import Getter, Row, Tables, fact_getter, getter
from wayword.planner.rules import Clause
from wayword.planner.schemas import Schema, Template


class Twins:
    """Where one predicate is only ever added along with another, as an item's container is with its location, most
    pairs of their facts never hold together. Keeping only those that came together is a guess, fit for a slice.
    """

    def __init__(self, schemas: list[Schema], initial: Collection[Fact]) -> None:
        self._initial, self._together = initial, set[tuple[Fact, Fact]]()
        added = [{atom.predicate for c in s.rule.changes for atom in c.adds} for s in schemas]
        loose = {atom.predicate for s in schemas for c in s.rule.changes if c.when != Clause() for atom in c.adds}
        self._needed: dict[Schema, list[tuple[Getter, Getter]]] = {}
        self._given: dict[Schema, list[tuple[Getter, Getter]]] = {}
        names = set()
        for schema in (schema for schema in schemas if not schema.is_move):
            for first, second in permutations(schema.rule.when.true, 2):
                givers = [group for group in added if first.predicate in group]
                shared, pair = set(first.args) & set(second.args), (first.predicate, second.predicate)
                if givers and all(second.predicate in group for group in givers) and loose.isdisjoint(pair):
                    if shared and shared < set(first.args) and shared < set(second.args) and pair[0] != pair[1]:
                        self._needed.setdefault(schema, []).append(_getters(schema, first, second))
                        names.add(pair)
        for schema in schemas if names else ():
            pairs = permutations([atom for change in schema.rule.changes for atom in change.adds], 2)
            self._given[schema] = [_getters(schema, a, b) for a, b in pairs if (a.predicate, b.predicate) in names]

    def sift(self, schema: Schema, rows: list[Row]) -> list[Row]:
        initial, together = self._initial, self._together
        for first, second in self._needed.get(schema, ()):
            rows = [
                r
                for r in rows
                if (pair := (first(r), second(r))) in together or (pair[0] in initial and pair[1] in initial)
            ]
        for first, second in self._given.get(schema, ()):
            together.update(zip(map(first, rows), map(second, rows), strict=True))
        return rows


def _getters(schema: Schema, first: Atom, second: Atom) -> tuple[Getter, Getter]:
    return fact_getter(first, schema.main.join.columns), fact_getter(second, schema.main.join.columns)


def instantiate(
    schemas: list[Schema],
    tables: Tables,
    move_tables: Tables,
    banned: dict[str, set[tuple[str | None, ...]]],
    twins: Twins | None,
) -> dict[Schema, list[Row]]:
    """Each schema's rows. The tables' facts grow by all that those add. `banned` lists events by the domain's action."""
    facts = tables.facts
    rows: dict[Schema, list[Row]] = {schema: [] for schema in schemas}
    seen: dict[Template, int] = {}

    def stale(template: Template) -> bool:
        size = sum([len(facts.of(name)) for name in template.join.reads])
        changed, seen[template] = seen.get(template) != size, size
        return changed

    def add(template: Template, matches: list[Row]) -> None:
        for fact in template.adds:
            for new in [found for found in map(fact, matches) if found not in facts.all]:
                facts.add(new)

    schemas = [s for s in schemas if not (s.rule.action and () in banned.get(s.rule.action.name, ()))]
    size = None
    while size != (size := len(facts.all)):
        for schema in schemas:
            if renewed := stale(schema.main):
                found = schema.main.join.run([schema.seed], move_tables if schema.is_move else tables)
                if found and schema.rule.action and (patterns := banned.get(schema.rule.action.name)):
                    found = _allowed(found, schema.args, patterns)
                found = twins.sift(schema, found) if twins else found
                renewed, rows[schema] = len(found) > len(rows[schema]), found
                add(schema.main, found if renewed else [])
            for effect in schema.effects if rows[schema] else ():
                if effect.adds and (stale(effect) or renewed):
                    add(effect, effect.join.run(rows[schema], move_tables))
    return rows


def _allowed(rows: list[Row], args: Getter, patterns: Collection[tuple[str | None, ...]]) -> list[Row]:
    refused: dict[tuple[int, ...], set[Row]] = {}
    for pattern in patterns:
        given = {place: arg for place, arg in enumerate(pattern) if arg is not None}
        refused.setdefault(tuple(given), set()).add(tuple(given.values()))
    for places, values in refused.items():
        pick = getter(places)
        rows = [row for row in rows if pick(args(row)) not in values]
    return rows
