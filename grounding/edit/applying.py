"""Applies the edits of a change to a draft, and lists the ways in which they could be meant."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace

from wayword.grammar.words.closed_classes import OTHER
from wayword.grounding.edit.draft import Draft, Inapplicable, Variant, options
from wayword.grounding.edit.finding import Hit, bindings, is_alone, jobs_in, parts_named, pointed_at, set_apart
from wayword.grounding.edit.meanings import PLACES
from wayword.grounding.edit.nodes import fresh, is_among, is_restriction, one_by_one, roles_of
from wayword.grounding.edit.operations.adding import added
from wayword.grounding.edit.operations.adjusting import adjusted, has_setting, setting_in
from wayword.grounding.edit.operations.ellipses import elliptic, retold
from wayword.grounding.edit.operations.ordering import inserted, moved, swapped
from wayword.grounding.edit.operations.removing import dropped, lifted, without
from wayword.grounding.edit.operations.replacing import candidates, replaced
from wayword.grounding.edit.operations.restating import restated
from wayword.grounding.edit.operations.sharing import shared_out
from wayword.grounding.edit.operations.shifts import shifted_places
from wayword.logic.edits import (
    Add,
    Adjust,
    Aspect,
    Detour,
    Drop,
    Edit,
    KeepOnly,
    Lift,
    Move,
    Numbered,
    Provided,
    PutBack,
    Reject,
    Replace,
    Restate,
    Shift,
    Swap,
    Target,
    Within,
    fragment,
    is_verbless,
    noun_phrase,
    readings_of,
)
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    Be,
    Clause,
    ClockTime,
    Description,
    Do,
    Either,
    If,
    InOrder,
    Never,
    Role,
    Several,
    Timed,
    Together,
    nodes,
)

MAX_VARIANTS = 24


def variants(readings: Iterable[Sequence[Edit | PutBack]], draft: Draft) -> list[Variant]:
    """Of the first reading that makes sense, or else of the first that applies at all. Raises NotUnderstood."""
    doubtful: list[Variant] = []
    failures: list[Inapplicable] = []
    for remarks in readings:
        try:
            found = _in_turn(remarks, draft)
        except Inapplicable as failure:
            failures.append(failure)
            continue
        if not (found := [variant for variant in found if variant.draft.finished != draft.finished]):
            failures.append(Inapplicable("That is what the instruction says already."))
            continue
        if not any(isinstance(each, Add) and (each.place or not is_verbless(each.clause)) for each in remarks):
            found = [variant for variant in found if _placed_twice(variant.draft) <= _placed_twice(draft)]
        if not found:
            raise Inapplicable("That would give one thing two places to go.")
        if not all(variant.doubtful for variant in found):
            return found
        if len(remarks) > 1 or any(map(_is_loose, remarks)):
            failures.append(Inapplicable("I cannot tell what that is to change."))
        else:
            doubtful = doubtful or found[:1]
    if doubtful:
        return doubtful
    raise failures[0]


def _is_loose(edit: Edit | PutBack) -> bool:
    """A phrase such as "for the bread", with nothing to mark it as a change, is one only if it makes sense as one."""
    is_unmarked = isinstance(edit, Replace) and not edit.hint and edit.old is None
    return (
        isinstance(edit, Replace)
        and is_unmarked
        and is_verbless(edit.new)
        and not noun_phrase(readings_of(edit.new)[0])
    )


def _placed_twice(draft: Draft) -> int:
    """How many placings are of a thing that another step places too."""
    mentions = [each for each in draft.mentions_in(draft.steps) if each.kind == OBJECT and each.clause is each.part]
    placed = [each.names for each in mentions if len(each.names) == 1 and PLACES in draft.reader.deeds(each.clause)]
    return len(placed) - len(set(placed))


def _in_turn(edits: Sequence[Edit | PutBack], draft: Draft) -> list[Variant]:
    found = [Variant(replace(draft, focus=()))]
    for index, edit in enumerate(edits):
        if isinstance(edit, PutBack):
            raise Inapplicable("That is said to a robot at work, and is no change to an instruction.")
        draft.reader.deadline.check()
        if index and isinstance(edits[index - 1], KeepOnly) and _drops_the_rest(edit):
            continue
        has_changed = index and found[0].draft.finished != draft.finished
        found = [each for earlier in found for each in _following(earlier, _applied(edit, earlier.draft))]
        found = found[:MAX_VARIANTS]
        if has_changed and _overwrites(edits[index - 1], edit, found[0].draft, draft):
            raise Inapplicable("I cannot tell whether both of those are wanted, or only the last.")
    return list({variant.draft.finished: variant for variant in found[::-1]}.values())[::-1]


def _drops_the_rest(edit: Edit) -> bool:
    """ "Only the lamp, never mind the rest" says one thing twice."""
    return isinstance(edit, Drop) and isinstance(edit.target, Clause) and OTHER in nodes(edit.target)


def _overwrites(earlier: Edit | PutBack, later: Edit, changed: Draft, original: Draft) -> bool:
    """Of "the pen, the book", nothing would be left of the pen, though no word takes it back."""
    if not (isinstance(earlier, Replace) and isinstance(later, Replace)) or later.hint or later.old:
        return False
    with suppress(Inapplicable):
        return _applied(later, original)[0].draft.finished == changed.finished
    return False


def _following(earlier: Variant, laters: Sequence[Variant]) -> Iterator[Variant]:
    for later in laters:
        name = "+".join(filter(None, [earlier.id, later.id * (len(laters) > 1)]))
        yield Variant(later.draft, name, earlier.about + later.about, earlier.doubtful or later.doubtful)


def _applied(edit: Edit, draft: Draft) -> list[Variant]:
    """If the edit needs more steps than there are, "visit a and b" counts as two."""
    try:
        return _within(edit, draft.parts, draft)
    except Inapplicable:
        unrolled = replace(draft.exchanged((step, one_by_one(step)) for step in draft.steps), focus=())
        if len(unrolled.steps) == len(draft.steps):
            raise
        return _within(edit, unrolled.parts, unrolled)


def _within(edit: Edit, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    match edit:
        case Within(target, inner):
            hit = pointed_at(target, scope, draft)
            if isinstance(inner, Adjust) and isinstance(target, Clause) and not hit and (inner.replaces or inner.adds):
                job = Add(target) if inner.adds else Replace(target)  # "the fan at 10 instead"
                return _with_setting(_within(job, scope, draft), replace(inner, adds=False))
            draft, own = set_apart(hit[0], draft) if len(hit) == 1 else (draft, None)
            parts = [own] if own else parts_named(target, scope, draft)
            if isinstance(inner, Replace) and inner.hint == "goes" and not _place_one_each(parts, draft):
                raise Inapplicable("I cannot tell which thing is to go there.")
            if len(parts) > 1 and isinstance(inner, Replace | Restate):
                whole = inner if isinstance(inner, Replace) else Replace(inner.clause)
                return replaced(whole, parts, draft, everywhere=isinstance(target, Numbered))
            return _within(inner, parts, draft)
        case Adjust(ClockTime(seconds, either_half), "" | "at", None) if not has_setting(edit, scope, draft) and (
            messages := retold(_as_written(seconds, either_half), None, scope, draft)
        ):  # "at 12 instead", of "tell her that it is at 11"
            return options({"message": messages, "time": adjusted(edit, scope, draft) if edit.relation else []})
        case Adjust():
            return adjusted(edit, scope, draft)
        case Replace() | Restate() if found := _retimed(edit, scope, draft) or _piecemeal(edit, scope, draft):
            return found
        case Replace() | Restate() | Add() if found := shared_out(edit, scope, draft) or elliptic(edit, scope, draft):
            return found
        case Replace():
            return replaced(edit, scope, draft)
        case Restate():
            return restated(edit, scope, draft)
        case Add():
            return added(edit, scope, draft)
        case Move(target, place):
            return [Variant(moved(parts_named(target, scope, draft), place, draft))]
        case Drop(target):
            return dropped(target, scope, draft)
        case KeepOnly(target, True):
            last = draft.number(parts_named(target, scope, draft)[-1])
            return [Variant(draft.without(step for step in draft.steps if draft.number(step) > last))]
        case KeepOnly(If(condition, job, None)) if job:  # "only wash the cup if it is dirty"
            return _provided(Provided(condition), parts_named(job, scope, draft), draft)
        case KeepOnly(target):
            return _only(target, scope, draft)
        case Reject(target):
            return _rejected(target, scope, draft)
        case Swap():
            return swapped(edit, scope, draft)
        case Lift(target):
            return lifted(target, scope, draft)
        case Provided():
            return _provided(edit, scope, draft)
        case Shift():
            return shifted_places(edit, scope, draft)
        case Detour():
            return [Variant(_avoiding(draft.reader.way(), draft))]


def _as_written(seconds: int, either_half: bool) -> str:
    hour, minute = divmod(seconds // 60, 60)
    return f"{hour % 12 or 12}" + f":{minute:02}" * bool(minute) if either_half else f"{hour}:{minute:02}"


def _retimed(edit: Replace | Restate, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "Turn it on at 10 instead" is a change to the job, if it makes any, and then one to its time."""
    new = readings_of(edit.new if isinstance(edit, Replace) else edit.clause)[0]
    if not (setting := setting_in(new)) or getattr(edit, "old", None):
        return []
    if not isinstance(new, Timed):
        return adjusted(setting, scope, draft) if has_setting(setting, scope, draft) else []
    if hit := pointed_at(new.body, scope, draft):
        draft, own = set_apart(hit[0], draft) if len(hit) == 1 else (draft, None)
        return adjusted(setting, [own] if own else parts_named(new.body, scope, draft), draft)
    if is_restriction(new) or (isinstance(edit, Restate) and not edit.opening):
        return []
    untimed = replace(edit, new=new.body) if isinstance(edit, Replace) else replace(edit, clause=new.body)
    return _with_setting(_within(untimed, scope, draft), setting)


def _with_setting(changed: Sequence[Variant], setting: Adjust) -> list[Variant]:
    return [one for each in changed for one in _following(each, adjusted(setting, each.draft.focus, each.draft))]


def _place_one_each(parts: Sequence[Clause], draft: Draft) -> bool:
    things = [each for each in draft.mentions_in(parts) if each.kind == OBJECT]
    are_placed = all(PLACES in draft.reader.deeds(each.clause) for each in things)
    return len(draft.steps) > 1 and len(things) == len(parts) and are_placed


def _piecemeal(edit: Replace | Restate, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "Put a on b and c on d instead" and "use the glass and the counter" are two changes, if both make sense."""
    if len(scope) < len(draft.parts) or getattr(edit, "old", None):
        return []
    for reading in readings_of(edit.new if isinstance(edit, Replace) else edit.clause):
        edits: list[Edit] = []
        if isinstance(reading, Be):
            break
        if isinstance(reading, Together) and reading.parts:
            opening = edit.opening if isinstance(edit, Restate) else "but"
            edits = [Replace(part) if is_verbless(part) else Restate(part, opening) for part in reading.parts]
            edits[0] = Replace(reading.parts[0], hint="instead") if isinstance(edit, Replace) else edits[0]
            if len(draft.steps) == 1 and all(len(roles_of(job)) > 1 for job in jobs_in(reading)):
                edits = [_as_whole(edits[0]), *map(Add, reading.parts[1:])]  # "one for me and one for Ann"
        elif isinstance(several := noun_phrase(reading), Several) and not several.either:
            edits = [Replace(fragment(part)) for part in several.parts]
        with suppress(Inapplicable):
            if edits and (isinstance(reading, Together) or _fill_different_roles(edits, draft)):
                found = _in_turn(edits, draft)
                if not all(variant.doubtful for variant in found):
                    return found
    return []


def _as_whole(edit: Edit) -> Edit:
    return replace(edit, hint="job") if isinstance(edit, Replace) else edit


def _fill_different_roles(edits: Sequence[Edit], draft: Draft) -> bool:
    places = [candidates(edit, draft.parts, draft)[1] for edit in edits if isinstance(edit, Replace)]
    return len({(id(found[0].part), getattr(found[0].mention, "kind", "")) for found in places}) == len(places)


def _only(target: Target, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """ "Only the red ones" narrows a phrase, "only the mug" shortens a list, and "only step two" drops the others."""
    steps = [part for part in scope if is_among(part, draft.steps)]
    if isinstance(target, Numbered | Aspect):
        kept = parts_named(target, steps, draft)
        return [Variant(draft.without(step for step in steps if not is_among(step, kept)))]
    found = pointed_at(target, steps, draft)
    said = noun_phrase(readings_of(target)[0])
    counts = isinstance(said, Description) and (said.noun == ONE or said.determiner in ("a", "exactly"))
    if not found or counts or not all(hit.is_whole for hit in found):
        changed = replaced(Replace(target), scope, draft)
        if found or is_verbless(target) or not isinstance(readings_of(target)[0], Do):
            return changed
        first = changed[0].draft  # "just pick it up"
        return [replace(changed[0], draft=first.without(s for s in first.steps if not is_among(s, first.focus[:1])))]
    kept = [hit.mention.part for hit in found]
    roles = [(hit.mention.clause, hit.mention.word) for hit in found if not is_alone(hit.mention)]
    others = [
        Hit(each, each.names)
        for each in draft.mentions_in(kept)
        if (each.clause, each.word) in roles and not any(hit.mention is each for hit in found)
    ]
    if others:
        return [Variant(without(others, draft, follow=True))]
    return [Variant(draft.without(step for step in steps if not is_among(step, kept)))]


def _rejected(target: Target, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    if target == Aspect("that"):
        return replaced(Replace(fragment(Description(ONE, "the", (OTHER,)))), scope, draft)
    first = None if isinstance(target, Numbered | Aspect) else readings_of(target)[0]
    found = pointed_at(target, [part for part in scope if is_among(part, draft.steps)], draft)
    if isinstance(first, Do) and not first.verb and (way := first.filler("via")):  # "not through the kitchen"
        rest = without(found, draft, follow=False)
        return [Variant(inserted(Never(Do("avoid", (Role(OBJECT, way),))), None, rest))]
    said = noun_phrase(first)
    sole = [hit for hit in found if hit.is_whole and is_alone(hit.mention) and not hit.mention.is_plural]
    is_person = any(draft.reader.world.is_person(name) for hit in sole for name in hit.names)
    if sole and said and not is_person and (len(draft.steps) == 1 or getattr(said, "noun", "") == ONE):
        another = replaced(Replace(fragment(Description(ONE, "the", (OTHER,))), target), scope, draft)
        if another[0].doubtful:
            raise Inapplicable("I cannot tell what is wanted instead.")
        return another
    if not found and first:
        raise Inapplicable("The instruction does not ask for that, so I cannot tell what is to change.")
    if sole and len(draft.steps) == 1:
        raise Inapplicable("I cannot tell what is wanted instead.")
    return dropped(target, scope, draft)


def _provided(edit: Provided, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    steps = [part for part in scope if is_among(part, draft.steps)]
    whole = steps[0] if len(steps) == 1 else draft.body
    ways = [way for step in steps for each in readings_of(edit.condition) for way in bindings(each, step, draft)[:1]]
    if not ways or (
        len(steps) > 1 and (len(steps) < len(draft.steps) or len(set(ways)) > len(readings_of(edit.condition)))
    ):
        raise Inapplicable("I cannot tell which step the condition is for.")
    tested = If(ways[0], None, whole) if edit.unless else If(ways[0], whole)
    return [Variant(draft.exchanged([(whole, tested)]))]


def _avoiding(passage: tuple[str, str] | None, draft: Draft) -> Draft:
    if not passage:
        raise Inapplicable("I know of no other way.")
    visits = tuple(Do("go", (Role("to", Description(end, "name")),)) for end in passage)
    crossings = Either((InOrder(visits, immediately=True), InOrder(visits[::-1], immediately=True)))
    return inserted(fresh(Never(crossings)), None, draft)
