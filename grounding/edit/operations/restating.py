"""A clause with neither "instead" nor "too", which could be a further step or a replacement."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wayword.grammar.trees.phrases import with_properties
from wayword.grounding.edit.draft import Draft, Inapplicable, Variant, options
from wayword.grounding.edit.finding import (
    main_clause,
    pointed_at,
)
from wayword.grounding.edit.meanings import VISITS
from wayword.grounding.edit.nodes import (
    exchanged,
    gap,
    is_among,
)
from wayword.grounding.edit.operations.adding import added, recounted, way_of
from wayword.grounding.edit.operations.removing import dropped
from wayword.grounding.edit.operations.replacing import candidates, replaced
from wayword.logic.edits import Add, Replace, Restate, fragment, readings_of
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    Inquiry,
    Pronoun,
    Tell,
    Together,
    nodes,
)


def restated(edit: Restate, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """It replaces a step that it would undo. If it merely resembles one, the words before it decide, or the user."""
    first, reader = readings_of(edit.clause)[0], draft.reader
    if first == gap():  # "do nothing"
        return [Variant(draft.without(part for part in scope if is_among(part, draft.steps)))]
    is_job = isinstance(first, Do | Tell | Inquiry) or (isinstance(first, Together) and isinstance(first.parts[0], Do))
    if (
        not draft.steps
        or not (is_job or isinstance(first, Be | AtEnd))
        or (draft.focus and not edit.opening)
        or way_of(first)
    ):
        return added(Add(edit.clause), scope, draft)
    if isinstance(first, AtEnd):
        if not isinstance(first.body, Be) or not any(each.target for each in first.body.properties):
            return added(Add(edit.clause), scope, draft)
        staying = fragment(with_properties(first.body.subject, first.body.properties))
        if (
            first.undisturbed
            and not isinstance(first.body.subject, Pronoun)
            and pointed_at(staying, draft.steps, draft)
        ):
            return dropped(staying, scope, draft)  # "leave the one on the desk"
        edit = replace(edit, clause=first.body)  # "leave it on the table"
    if edit.opening != "no" and (counted := recounted(edit.clause, scope, draft)):
        return counted
    try:
        _, found = candidates(Replace(edit.clause), scope, draft)
    except Inapplicable:
        return added(Add(edit.clause), scope, draft)
    instead = replaced(Replace(edit.clause), scope, draft)
    old, new = main_clause(found[0].part), main_clause(exchanged(found[0].part, found[0].pairs))
    if not (old and new) or isinstance(first, Tell | Inquiry):  # two things may well be said, or looked into
        if not found[0].resembles and edit.opening != "no":
            return added(Add(edit.clause), scope, draft)
        return instead if edit.opening else options({"instead": instead, "also": added(Add(edit.clause), scope, draft)})
    same_things = reader.meaning(new).names.get(OBJECT) == reader.meaning(old).names.get(OBJECT)
    same_deed = bool(reader.deeds(new) & reader.deeds(old))
    is_visit = VISITS in reader.deeds(new)
    says_which = any(isinstance(node, Description) and node.noun == ONE for node in nodes(first))
    revises = (same_things and not is_visit and (same_deed or reader.undoes(new, old))) or (same_deed and says_which)
    overlaps = not set(reader.meaning(new).names.get(OBJECT, ())).isdisjoint(reader.meaning(old).names.get(OBJECT, ()))
    named = [{name for names in reader.meaning(each).names.values() for name in names} for each in (new, old)]
    is_news = edit.opening == "but" and getattr(first, "verb", "") == "give" and named[0].isdisjoint(named[1])
    is_news |= edit.opening == "but" and getattr(first, "verb", "") == "put" and not overlaps
    contrasts = edit.opening and not is_news  # "Nora wants the apple", with neither of them in the step
    if revises or (same_deed and (contrasts or overlaps or len(scope) < len(draft.parts))):
        return instead
    also = added(Add(edit.clause), scope, draft)
    if not same_deed and edit.opening != "no" and len(scope) == len(draft.parts):
        return also
    if instead[0].doubtful and also[0].doubtful:
        return also[:1]
    names = ["instead"] if len(instead) == 1 else [each.id for each in instead]
    return [
        *(replace(each, id=name) for each, name in zip(instead, names, strict=True)),
        replace(also[0], id="also", about=()),
    ]
