"""Where steps stand: inserting, moving, reversing and swapping."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from itertools import combinations

from wayword.grounding.edit.draft import Draft, Inapplicable, Mention, Variant
from wayword.grounding.edit.finding import chain_of, hits, main_clause, parts_named
from wayword.grounding.edit.meanings import DESTINATION
from wayword.grounding.edit.nodes import exchanged, filtered, fresh, gap, is_among, members, parts_of, roles_of
from wayword.logic.edits import Aspect, Numbered, Place, Swap, Target, fragment, noun_phrase, readings_of
from wayword.logic.instructions import OBJECT, AtEnd, Clause, Do, InOrder, Node, Pronoun, Together, nodes

_MOST_PAIRS = 10


def inserted(clause: Clause, place: Place | None, draft: Draft) -> Draft:
    body = draft.body
    if place is None:
        return draft.with_body(Together((body, clause)))
    if place.side == "between":
        steps = parts_named(place.target, draft.steps, draft) if place.target else draft.steps
        if len(steps) != 2:
            raise Inapplicable("I cannot tell which two steps it is to come between.")
        draft = _in_turn(steps, draft)
        return draft.exchanged([(steps[0], InOrder((steps[0], clause)))])
    if place.side == "at":
        position = place.target.positions[0] if isinstance(place.target, Numbered) and place.target.positions else 0
        if not -1 <= position <= len(draft.steps) + 1 or not position:
            raise Inapplicable("The instruction has no such step.")
        if 0 < position <= len(draft.steps):
            draft = _in_turn(draft.steps, draft) if len(draft.steps) > 1 else draft
            return draft.exchanged([(draft.steps[position - 1], InOrder((clause, draft.steps[position - 1])))])
        place = Place("after")
    if place.target is None or place.target == Aspect("that"):
        return draft.with_body(InOrder((clause, body) if place.side == "before" else (body, clause)))
    beside = parts_named(place.target, draft.steps, draft)[0 if place.side == "before" else -1]
    return draft.exchanged([(beside, InOrder((clause, beside) if place.side == "before" else (beside, clause)))])


def moved(steps: Sequence[Clause], place: Place, draft: Draft) -> Draft:
    if len(steps) == len(draft.steps) and not place.target:
        raise Inapplicable("The instruction has no other step for that to come before or after.")
    block = filtered(draft.body, lambda part: is_among(part, steps))
    return replace(inserted(block, place, draft.without(steps)), focus=tuple(steps))


def unordered(draft: Draft) -> Draft:
    return draft.with_body(Together(tuple(draft.numbered)))


def _in_turn(steps: Sequence[Clause], draft: Draft) -> Draft:
    """Steps that were joined by "and" get the order in which they were said."""
    holders = [node for node in nodes(draft.body) if isinstance(node, Together | InOrder)]
    holder = [node for node in holders if all(is_among(step, parts_of(node)) for step in steps)][-1]
    return draft.exchanged([(holder, InOrder(holder.parts))]) if isinstance(holder, Together) else draft


def swapped(edit: Swap, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    steps: list[Clause] = [part for part in scope if is_among(part, draft.steps) and not isinstance(part, AtEnd)]
    targets = list(edit.targets)
    if len(targets) == 1 and not isinstance(targets[0], Numbered | Aspect):
        said = noun_phrase(readings_of(targets[0])[0])
        targets = [] if said == Pronoun("them") else [*map(fragment, members(said))] if said else targets
    if edit.of_two and len(steps) > 2 and targets in ([], [Aspect("that")], [Aspect("order")], [Numbered(())]):
        raise Inapplicable("I cannot tell which two are to be swapped.")
    match targets:
        case [] | [Aspect("that")]:
            return _either_way(steps, draft, named=bool(edit.targets))
        case [Aspect("order")] | [Numbered(())]:
            return [Variant(_reversed(steps, draft))]
        case [Aspect(word)] if word in (OBJECT, DESTINATION):
            return _roles_swapped(word, steps, draft)
        case [Numbered((_, _)) as both]:
            return [Variant(_steps_swapped(parts_named(both, steps, draft), draft))]
    if found := _things_swapped(targets, steps, draft):
        return [Variant(found)]
    return [Variant(_steps_swapped([step for each in targets for step in parts_named(each, steps, draft)], draft))]


def _either_way(steps: list[Clause], draft: Draft, *, named: bool) -> list[Variant]:
    """ "The other way round" is about the order if there is one, and else about what goes where."""
    if len(steps) == 1:
        mentions = [each for each in draft.mentions_in(steps) if each.kind in (OBJECT, DESTINATION)]
        if len(mentions) != 2:
            raise Inapplicable("The instruction has one step, and nothing in it to swap.")
        return [Variant(_exchanged(mentions[:1], mentions[1:], draft))]
    order = Variant(_reversed(steps, draft), "order")
    is_ordered = any(isinstance(node, InOrder) for node in nodes(draft.body))
    if len(steps) > 2 or not _pairs(DESTINATION, steps, draft) or (is_ordered and not named):
        return [order]
    places = replace(_roles_swapped(DESTINATION, steps, draft)[0], id="destinations")
    return [order, places] if is_ordered else [places]


def _reversed(steps: list[Clause], draft: Draft) -> Draft:
    if len(steps) < 2:
        raise Inapplicable("The instruction has only one step.")
    return _in_turn(steps, draft).exchanged(zip(steps, steps[::-1], strict=True))


def _steps_swapped(steps: list[Clause], draft: Draft) -> Draft:
    if len(steps) != 2 or steps[0] is steps[1] or gap() in steps:
        raise Inapplicable("I cannot tell which two are to be swapped.")
    return _reversed(steps, draft)


def _pairs(kind: str, steps: list[Clause], draft: Draft) -> list[tuple[Clause, Clause]]:
    """Those that differ both in their objects and in what is done with them."""

    def split(step: Clause) -> tuple[object, object] | None:
        mentions = draft.mentions_in([step])
        things = [each.names for each in mentions if each.kind == OBJECT]
        places = [each.names for each in mentions if each.kind == DESTINATION]
        clause = main_clause(step)
        has_place = places or (isinstance(clause, Do) and ("places", True) in draft.reader.deeds(clause))
        return (things, places or getattr(clause, "verb", "")) if things and (has_place or kind == OBJECT) else None

    return [
        (first, second)
        for first, second in combinations(steps, 2)
        if (one := split(first)) and (other := split(second)) and one[0] != other[0] and one[1] != other[1]
    ]


def _roles_swapped(kind: str, steps: list[Clause], draft: Draft) -> list[Variant]:
    """The verb goes with its destination, so that "give it to" and "put it on" both still make sense."""
    variants = []
    for first, second in _pairs(kind, steps, draft)[:_MOST_PAIRS]:
        one, other = (
            next(role.filler for role in roles_of(clause) if role.word == OBJECT)
            for step in (first, second)
            if (clause := main_clause(step))
        )
        new_first, new_second = exchanged(first, [(one, other)]), exchanged(second, [(other, one)])
        pairs = (
            [(first, new_first), (second, new_second)] if kind == OBJECT else [(first, new_second), (second, new_first)]
        )
        about = tuple(name for each in draft.mentions_in([first, second]) for name in each.names)
        variants.append(Variant(draft.exchanged(pairs), f"steps{draft.number(first)}-{draft.number(second)}", about))
    if not variants and kind == OBJECT and len(steps) == 1:
        return _either_way(steps, draft, named=True)
    if not variants:
        raise Inapplicable(f"The instruction has no two {kind}s to swap.")
    return variants


def _things_swapped(targets: list[Target], steps: list[Clause], draft: Draft) -> Draft | None:
    """ "Swap the desks", "swap the mug and the plate"."""
    groups: dict[object, list[Mention]] = {}
    for target in targets:
        said = None if isinstance(target, Numbered | Aspect) else noun_phrase(readings_of(target)[0])
        found = [hit.mention for hit in hits(said, draft.mentions_in(steps), draft) if hit.is_whole] if said else []
        if not found:
            return None
        for mention in found:
            groups.setdefault(mention.names, []).extend(chain_of(mention, draft.mentions))
    if len(groups) != 2:
        return None
    first, second = groups.values()
    changed = _exchanged(first, second, draft)
    if not all(map(draft.reader.makes_sense, changed.steps)):
        return None
    return (
        _in_turn([*changed.focus], changed)
        if {*changed.steps} == {*draft.steps} and len(changed.focus) > 1
        else changed
    )


def _exchanged(first: Sequence[Mention], second: Sequence[Mention], draft: Draft) -> Draft:
    pairs: list[tuple[Node, Node]] = [(each.said, fresh(second[0].said)) for each in first]
    return draft.exchanged([*pairs, *((each.said, fresh(first[0].said)) for each in second)])
