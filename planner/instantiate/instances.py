"""The instances of the rules that could ever apply among some objects, if nothing were deleted."""

from __future__ import annotations

from collections.abc import Collection
from itertools import filterfalse

from wayword.logic.formulas import Fact
from wayword.planner.analysis.joins import Getter, Row, Tables, getter
from wayword.planner.instantiate.schemas import Program, Schema, Template, Twins


def instantiate(
    program: Program,
    tables: Tables,
    move_tables: Tables,
    banned: dict[str, set[tuple[str | None, ...]]],
    initial: Collection[Fact] | None,
) -> dict[Schema, list[Row]]:
    """Each schema's rows. The tables' facts grow by all that those add. `banned` lists steps by the domain's action.

    Given the `initial` facts, rows that need twins which never came together are left out: a guess, fit for a slice.
    """
    facts, schemas = tables.facts, program.schemas
    rows: dict[Schema, list[Row]] = {schema: [] for schema in schemas}
    together: set[tuple[Fact, Fact]] = set()
    seen: dict[Template, int] = {}
    seeds: dict[Template, dict[Row, None]] = {}
    sown: dict[Template, int] = {}

    def stale(template: Template) -> bool:
        size = sum(map(len, map(facts.of, template.join.reads)))
        changed, seen[template] = seen.get(template) != size, size
        return changed

    def add(template: Template, matches: list[Row]) -> None:
        for fact in template.adds:
            for new in filterfalse(facts.all.__contains__, map(fact, matches)):
                facts.add(new)

    schemas = [s for s in schemas if all(map(facts.of, s.main.join.static))]
    schemas = [s for s in schemas if not (s.rule.action and () in banned.get(s.rule.action.name, ()))]
    size = None
    while size != (size := len(facts.all)):
        for schema in schemas:
            if stale(schema.main):
                found = schema.main.join.run([schema.seed], move_tables if schema.is_move else tables)
                if found and schema.rule.action and (patterns := banned.get(schema.rule.action.name)):
                    found = _allowed(found, schema.args, patterns)
                if initial is not None and schema in program.twins:
                    found = _paired(found, program.twins[schema], initial, together)
                if len(found) > len(rows[schema]):
                    add(schema.main, found)
                    for template, seed, _ in schema.effects:
                        if template.adds:
                            seeds.setdefault(template, {}).update(dict.fromkeys(map(seed, found)))
                rows[schema] = found
        for template, starts in seeds.items():
            if stale(template) or sown.get(template) != len(starts):
                sown[template] = len(starts)
                add(template, template.join.run(list(starts), move_tables))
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


def _paired(rows: list[Row], twins: Twins, initial: Collection[Fact], together: set[tuple[Fact, Fact]]) -> list[Row]:
    for first, second in twins.needed:
        pairs = zip(map(first, rows), map(second, rows), strict=True)
        rows = [
            r for r, (a, b) in zip(rows, pairs, strict=True) if (a, b) in together or (a in initial and b in initial)
        ]
    for first, second in twins.given:
        together.update(zip(map(first, rows), map(second, rows), strict=True))
    return rows
