"""What the small words around a clause or a phrase make of it: "instead", "too", "first", "only"."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from wayword.grammar.changes.change_classes import OF_THEM
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.sequencing import Item, sequence
from wayword.grammar.trees.tails import with_tail
from wayword.logic.edits import (
    Add,
    Adjust,
    Aspect,
    Drop,
    Edit,
    KeepOnly,
    Lift,
    Move,
    Numbered,
    Place,
    PutBack,
    Reject,
    Replace,
    Restate,
    Swap,
    Target,
    Within,
    bare_number,
    is_verbless,
    noun_phrase,
    readings_of,
)
from wayword.logic.instructions import (
    OBJECT,
    AtEnd,
    Be,
    Clause,
    Do,
    Keep,
    Never,
    Pronoun,
    Role,
    Tell,
    nodes,
)

_IT, _THERE = Pronoun("it"), Pronoun("there")
_CONTRASTS = {"but", "same", "except", "only", "no"}
_ENDS = {"first": 1, "last": -1}
PLACES = {"first": Place("before"), "last": Place("after"), "next": Place("after"), "between": Place("between")}
PLACES |= {word: Place("at", Numbered((n,))) for n, word in enumerate(("second", "third", "fourth"), 2)}


class Said(NamedTuple):
    """A clause or a topic, whose force depends on the words around it."""

    what: Any
    hint: str = ""
    scope: Target | None = None


def side_by_side(first: Edit | PutBack, second: Edit | PutBack) -> list[Edit | PutBack]:
    """Two remarks, as each is read beside the other."""
    match first, second:
        case Swap(of_two=True), Swap():  # "I mixed them up, so swap them"
            return [second if second.targets and not first.targets else first]
        case Drop(old), Replace(_, None):  # "forget the mug, bring the plate instead"
            return [replace(second, old=old)]
        case Drop(old), Add(clause, None, is_further=False) if is_verbless(clause):  # "scratch a and make it b"
            return [Replace(clause, old, "instead")]
        case Drop(Aspect("that") as old), Add(clause, None) if _IT in nodes(clause):  # "forget that and heat it"
            return [Replace(clause, old)]
        case Replace(), Add(clause, None, is_further=False) if _is_a_place(readings_of(clause)[0]):
            return [first, Replace(clause)]  # "the blue one, and on the desk"
        case Reject(old), Replace(_, None):  # "wrong shelf, it should be the top one"
            return [replace(second, old=old)]
        case Within(scope, Reject(old)), Replace(_, None):
            return [Within(scope, replace(second, old=old))]
        case Within(scope, Drop(old)), Within(same, Replace(new, None)) if scope == same:
            return [Within(scope, Replace(new, old))]
        case Within(scope, Drop(old)), Restate(Do("give") as gift) if gift.filler("to") == noun_phrase(scope):
            return [Within(scope, Replace(gift, old))]  # "she doesn't want the bread, she wants the apple"
        case Within(_, Replace()), Within(scope, Add(clause, None)) if is_verbless(clause):  # "and b in step two"
            return [first, Within(scope, Replace(clause))]
        case Within(scope, Drop(old)), Restate(clause) | Replace(clause, None) if _IT in nodes(clause):
            return [Within(scope, Replace(clause, old, "instead"))]  # "Tom doesn't want it, give it to Ann"
        case Drop(old), Restate(clause) if old == Aspect("that") or _THERE in nodes(clause):
            return [Replace(clause, old)]
        case Drop(Tell() as old), Restate(Tell(_, None) as new):  # "don't ask Ann, ask Tom"
            return [Replace(new, old)]
        case Drop(Do() as old), Add(Do("take" | "grab", (Role(word, _),)) as new, None) if word == OBJECT:
            return [Replace(new, old)]  # "leave the red one and take the blue"
        case Replace(new, None) | Restate(new, "no"), Add(clause, None) if not is_verbless(new) and _IT in nodes(
            clause
        ):
            return [Replace(new, hint="job"), Add(clause, joined=True)]  # "instead, take the bread and give it to Leo"
        case Add(_, Place()) | Add(joined=True), Add(clause, None) if not is_verbless(clause):
            return [first, Add(clause, joined=True)]  # "first open the fridge and take the milk"
    return [first, second]


def replacing(said: Said, place: Place | None, old: Target | None) -> list[Edit | PutBack]:
    if said.hint in _ENDS and not old:  # "end in the study instead"
        return [Within(Numbered((_ENDS[said.hint],)), Replace(said.what))]
    replaced = Replace(said.what, old, _hint(said) or "instead")
    return [replaced, Move(Aspect("that"), place)] if place else [replaced]


def stating(said: Said, marks: set[str], place: Place | None) -> Edit:
    """A clause or a phrase with no "instead"."""
    what, first = said.what, readings_of(said.what)[0]
    is_limit = isinstance(first, Never | Keep)
    place = place or (PLACES["last"] if "then" in marks and not is_limit else None)
    if said.hint == "comes" and place and not is_limit:  # it speaks of a step that there is already
        return Move(what, place)
    if "standing" in marks:
        if not is_limit and not isinstance(first, AtEnd):
            raise NotUnderstood('A standing rule must forbid something, or say what to "keep" or "leave".')
        return Add(what)
    if place == PLACES["last"] and isinstance(first, Be | Keep | AtEnd):
        return Add(with_tail(what, "last"))
    if (place and is_limit) or (said.hint in ("scheduled", "comes") and not place):
        raise NotUnderstood("I cannot tell when that is to be.")
    if "may" in marks:
        return Lift(what)
    if "except" in marks and noun_phrase(first) and not _hint(said):
        return Drop(what)
    contrasts = bool(marks & {"but", "same", "except"})
    what = sequence([Item(("but",) * contrasts, what, "")])
    says_where = isinstance(first, Do) and not first.verb and not first.filler(OBJECT)  # "on the desk"
    if place or "also" in marks or ("and" in marks and (not says_where or (_is_a_place(first) and not said.hint))):
        return Add(what, place, is_further=not marks.isdisjoint({"then", "next", "also"}))
    if "only" in marks and not (_hint(said) or says_where or is_limit):
        return KeepOnly(what)
    if any(isinstance(each, Do) and each.roles[1:] and OF_THEM in nodes(each) for each in readings_of(what)):
        return Restate(what, "but")  # "one of them to Ann" is no new order
    if is_verbless(what):
        unsaid: Any = "object" if "same" in marks and _says_with(first) else "contrast" * bool(marks & _CONTRASTS)
        if said.hint in ("wanted", "wish"):
            unsaid = "wish" if said.hint == "wish" and not unsaid else "instead"
        return Replace(what, None, _hint(said) or unsaid, "same" in marks and "no" not in marks)
    return Restate(what, "no" if "no" in marks else "but" if contrasts or said.hint == "but" else "")


def adjusting(edit: Adjust, marks: set[str], old: Target | Adjust | None) -> Adjust:
    number = noun_phrase(readings_of(old)[0]) if isinstance(old, Clause) else None
    was = old.value if isinstance(old, Adjust) else bare_number(number)
    if old and not was and old not in (Aspect("time"), Aspect("wait"), Aspect("battery limit"), Aspect("count")):
        raise NotUnderstood("I cannot tell what that is to take the place of.")
    adds = not marks.isdisjoint({"also", "and", "then"})
    return replace(edit, old=was or edit.old, replaces=bool(old) or not marks.isdisjoint({"instead", "no"}), adds=adds)


def _is_a_place(clause: Clause) -> bool:
    return isinstance(clause, Do) and not clause.verb and [role.word for role in clause.roles] in (["in"], ["on"])


def _says_with(clause: Clause) -> bool:
    return isinstance(clause, Do) and [role.word for role in clause.roles] == ["with"]


def _hint(said: Said) -> Any:
    return said.hint if said.hint in ("object", "use", "goes") else ""
