"""PDDL's `:action` and `:durative-action` sections."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import replace

from wayword.logic.definitions import Definition, Parameters, inline, predicates_in, predicates_under
from wayword.logic.errors import InputError, suggestion
from wayword.logic.formulas import Expression, all_of
from wayword.worlds.domain import Action
from wayword.worlds.pddl.durative import DurativeAction, as_one_step, needed_overlap
from wayword.worlds.pddl.expressions import FormulaReader
from wayword.worlds.pddl.syntax import Tree, brief, head

_PARTS = {
    ":action": (":parameters", ":precondition", ":effect"),
    ":durative-action": (":parameters", ":duration", ":condition", ":effect"),
}
_MOMENTS = (("at", "start"), ("over", "all"), ("at", "end"))


def read_actions(sections: list[Tree], reader: FormulaReader, derived: Mapping[str, Definition]) -> dict[str, Action]:
    fail = reader.source.fail
    actions: dict[str, Action] = {}
    durative: list[DurativeAction] = []
    names: set[str] = set()
    for section in sections:
        parts, parameters = _parts(section, reader)
        bound = {var.name for var, _ in parameters}
        if head(section) == ":action":
            precondition = reader.condition(parts.get(":precondition", []), bound, section)
            effects, cost = reader.effects(parts.get(":effect", []), bound, section)
            action = Action(section[1], parameters, precondition, tuple(effects), tuple(cost))
        else:
            durative.append(_durative(section, parts, parameters, reader, derived))
            try:
                action = as_one_step(durative[-1])
            except InputError as error:
                fail(section, f"action {section[1]} cannot be planned with: {error}")
        for atom in (atom for effect in action.effects for atom in effect.adds + effect.deletes):
            if atom.predicate in derived:
                fail(section, f"action {action.name} changes {atom.predicate}, which is derived")
        if action.name.lower() in names:
            fail(section, f"there are two actions named {action.name}")
        names.add(action.name.lower())
        actions[action.name] = action
    if overlap := needed_overlap(durative, list(actions.values())):
        fail("", overlap)
    return actions


def _parts(section: Tree, reader: FormulaReader) -> tuple[dict[str, Tree | str], Parameters]:
    fail, known = reader.source.fail, _PARTS[head(section)]
    if len(section) % 2 or not all(isinstance(word, str) for word in [section[1], *section[2::2]]):
        fail(section, f"expected ({head(section)} NAME {' '.join(f'{part} (...)' for part in known)})")
    parts = {keyword.lower(): value for keyword, value in zip(section[2::2], section[3::2], strict=True)}
    for keyword in parts:
        if keyword not in known:
            fail(section, f"action {section[1]} has an unknown part {keyword}{suggestion(keyword, known)}")
    parameters = reader.parameters(parts.get(":parameters", []))
    if len({var for var, _ in parameters}) < len(parameters):
        fail(section, f"action {section[1]} has two parameters of one name")
    return parts, parameters


def _durative(
    section: Tree,
    parts: Mapping[str, Tree | str],
    parameters: Parameters,
    reader: FormulaReader,
    derived: Mapping[str, Definition],
) -> DurativeAction:
    bound = {var.name for var, _ in parameters}
    duration, is_fixed = _duration(parts.get(":duration", []), bound, section, reader)
    reader = replace(reader, duration=duration if is_fixed else None)
    at_start, *later = (
        reader.condition(_at(moment, parts.get(":condition", []), section, reader), bound, section)
        for moment in _MOMENTS
    )
    (start, start_cost), (during, _), (end, end_cost) = (
        reader.effects(_at(moment, parts.get(":effect", []), section, reader), bound, section) for moment in _MOMENTS
    )
    if during:
        reader.source.fail(section, f"an effect of {section[1]} is `at start` or `at end`, not `over all`")
    after_start = inline(all_of(later), derived)
    end = [replace(effect, condition=inline(effect.condition, derived)) for effect in end]
    changed = {atom.predicate for effect in start for atom in effect.adds + effect.deletes}
    for name in predicates_in(all_of([after_start, *(effect.condition for effect in end)])) & derived.keys():
        if changed & predicates_under(derived[name].body, derived):
            reader.source.fail(section, f"{section[1]} tests the recursive {name} after changing what it rests on")
    return DurativeAction(section[1], parameters, duration, at_start, after_start, start, end, (*start_cost, *end_cost))


def _duration(form: Tree | str, bound: Collection[str], parent: Tree, reader: FormulaReader) -> tuple[Expression, bool]:
    """And whether it is fixed. Between bounds, the lower is taken."""
    bounds: dict[str, Expression] = {}
    for part in form[1:] if head(form) == "and" else [form]:
        match part:
            case ["=" | ">=" | "<=" as relation, str(name), value] if name.lower() == "?duration":
                bounds[relation] = reader.expression(value, bound, part)
            case _:
                reader.source.fail(parent, f"expected a :duration such as (= ?duration 5), but found {brief(part)}")
    if not bounds:
        reader.source.fail(parent, f"action {parent[1]} has no :duration")
    return next(bounds[relation] for relation in ("=", ">=", "<=") if relation in bounds), "=" in bounds


def _at(moment: tuple[str, str], form: Tree | str, parent: Tree, reader: FormulaReader) -> Tree:
    """The part of a timed condition or effect that is about one moment, with the times left out."""
    match head(form), form[1:]:
        case "", [] if not form:
            return []
        case "and", parts:
            return ["and", *filter(None, (_at(moment, part, parent, reader) for part in parts))]
        case "forall", [variables, inner]:
            return ["forall", variables, _at(moment, inner, parent, reader)]
        case "when", [test, inner]:
            effect = _at(moment, inner, parent, reader)
            elsewhen = [_at(other, test, parent, reader) for other in _MOMENTS if other != moment]
            if effect not in ([], ["and"]) and any(part not in ([], ["and"]) for part in elsewhen):
                reader.source.fail(form, "an effect with a condition at another time cannot be planned with")
            return ["when", _at(moment, test, parent, reader), effect]
        case first, [str(second), list(inner)] if (first, second.lower()) in _MOMENTS:
            return inner if (first, second.lower()) == moment else []
        case "increase" | "decrease", _:
            cause = "continuous effects cannot be planned with"
        case _:
            cause = f"expected `at start`, `over all` or `at end` around {brief(form)}"
    return reader.source.fail(parent, cause)
