"""Some of a step's things, or more like them, for another place: "one is for Ann", "and one for Ann"."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wayword.grammar.changes.change_classes import OF_THEM
from wayword.grammar.words.closed_classes import OTHER
from wayword.grounding.edit.candidates import SENSELESS, Candidate
from wayword.grounding.edit.draft import Draft, Inapplicable, Mention, Variant, is_pin, options
from wayword.grounding.edit.meanings import DESTINATION
from wayword.grounding.edit.nodes import exchanged, fresh
from wayword.grounding.edit.operations.merging import described, noun_of
from wayword.grounding.edit.operations.ordering import inserted
from wayword.grounding.edit.operations.replacing import candidates, replaced
from wayword.logic.edits import Add, Replace, Restate, clause_of, readings_of
from wayword.logic.instructions import OBJECT, ONE, Clause, Description, Do, Together, nodes


def shared_out(edit: Replace | Restate | Add, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """Empty if the change is not of this kind. Words that do not say whether the old step stays are asked about."""
    new = next((each for each in readings_of(clause_of(edit)) if _number_in(each)), None)
    said = _number_in(new) if new else None
    if not new or not said or getattr(edit, "hint", "") == "job" or (said.noun != ONE and isinstance(edit, Add)):
        return []
    try:
        base, found = candidates(Replace(new), scope, draft)
    except Inapplicable:
        return []
    old = _thing_sent_elsewhere(found[0], base) if base is draft and found[0].distance < SENSELESS else None
    if old is None or said.noun not in (ONE, old.said.noun):
        return []
    total = len(old.names) if old.said.determiner == "all" else old.said.count
    is_some = said.count < total
    if said.noun != ONE and not is_some:
        return []
    if len(found) > 1:
        raise Inapplicable("I cannot tell which of the things that is about.")
    further = _further(said.count, old, found[0], draft)
    beside = draft.exchanged([(old.part, Together((old.part, further)))])
    also = Variant(inserted(further, edit.place, draft) if isinstance(edit, Add) and edit.place else beside)
    fewer = replace(old.said, determiner="a", count=total - said.count)
    share = [Variant(beside.exchanged([(old.said, fewer)]))] * is_some
    if OF_THEM in said.properties and is_some:
        return share
    if isinstance(edit, Add):
        return [also]
    is_marked = edit.opening == "no" if isinstance(edit, Restate) else edit.hint or edit.old
    instead = replaced(Replace(new), scope, draft)
    return options({"share": share, "also": [also] * (not is_marked), "instead": instead})


def _number_in(clause: Clause) -> Description | None:
    """The "one" of "one for Ann"."""
    said = clause.filler(OBJECT) if isinstance(clause, Do) and len(clause.roles) == 2 else None
    if sum(getattr(node, "noun", "") == ONE for node in nodes(clause)) > 1:  # "bring another one" has no receiver
        return None
    is_number = isinstance(said, Description) and said.determiner in ("a", "exactly")
    return said if isinstance(said, Description) and is_number and set(said.properties) <= {OF_THEM, OTHER} else None


def _thing_sent_elsewhere(candidate: Candidate, draft: Draft) -> Mention | None:
    changed = draft.exchanged(candidate.pairs)
    before, after = draft.mentions_in([candidate.part]), changed.mentions_in(changed.focus[:1])
    places = [[each.names for each in some if each.kind == DESTINATION] for some in (before, after)]
    things = [each for each in before if each.kind == OBJECT]
    return things[0] if len(things) == 1 and places[1] and places[0] != places[1] and candidate.resembles else None


def _further(count: int, old: Mention, candidate: Candidate, draft: Draft) -> Clause:
    """The changed step, for other things than those of the old one."""
    changed = draft.exchanged(candidate.pairs)
    step = changed.focus[0]
    thing = next(each.said for each in changed.mentions_in([step]) if each.kind == OBJECT)
    kept = () if len(old.names) == 1 else tuple(each for each in described(old.said) if not is_pin(each))
    others = Description(noun_of(old, draft.reader)[0], "a", (*[OTHER] * (old.said.determiner != "a"), *kept), count)
    return fresh(exchanged(step, [(thing, others)]))
