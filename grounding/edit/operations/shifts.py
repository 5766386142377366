"""Metric changes, for worlds whose things have a `position`: x grows to the right, and y upwards."""

from __future__ import annotations

import math
from collections.abc import Sequence

from wayword.grammar.generate.from_trees import phrase
from wayword.grounding.edit.draft import Draft, Inapplicable, Mention, Variant, named
from wayword.grounding.edit.finding import hits, not_there
from wayword.grounding.edit.meanings import DESTINATION
from wayword.logic.edits import Shift, fragment
from wayword.logic.instructions import OBJECT, YOU, Clause, Pronoun, Reference

Point = tuple[float, float]
_DIRECTIONS = {"left": (-1, 0), "right": (1, 0), "up": (0, 1), "down": (0, -1)}


def shifted(point: Point, shift: Shift, landmark: Point | None = None) -> Point:
    """With no `units`: one unit in a direction, or half the distance to or from the landmark."""
    x, y = point
    if shift.way in _DIRECTIONS:
        (right, up), units = _DIRECTIONS[shift.way], 1 if shift.units is None else shift.units
        return x + right * units, y + up * units
    if landmark is None:
        raise Inapplicable(f'I cannot tell what "{shift.way}" is measured from.')
    distance = math.dist(point, landmark)
    if not distance:
        raise Inapplicable("The two are at the same point, so there is no line between them to move along.")
    share = 2 if shift.way == "opposite" else 0.5 if shift.units is None else shift.units / distance
    share *= -1 if shift.way == "farther" else 1
    return x + share * (landmark[0] - x), y + share * (landmark[1] - y)


def shifted_places(shift: Shift, scope: Sequence[Clause], draft: Draft) -> list[Variant]:
    """The destination becomes the place of its kind that is nearest to the shifted point."""
    places = [each for each in draft.mentions_in(scope) if each.kind == DESTINATION and _position(each.names, draft)]
    if not places:
        raise Inapplicable("No destination of the instruction has a position to be measured from.")
    if shift.subject not in (None, YOU, Pronoun("it"), Pronoun("them")) and shift.subject:
        places = _places_of(shift.subject, places, draft)
        if not places:
            raise not_there(fragment(shift.subject))
    elif len(places) > 1:
        others = _places_of(shift.landmark, places, draft) if shift.landmark else []
        places = [each for each in places if each not in others]
        places = [each for each in places if any(each.part is step for step in draft.focus)] or places
    pairs = [(each.said, named([_new_place(shift, each, draft)])) for each in places]
    every = Variant(draft.exchanged(pairs), "all")
    if len(places) == 1 or shift.subject == Pronoun("them") or getattr(shift.subject, "determiner", "") == "all":
        return [every]
    return [
        *(
            Variant(draft.exchanged([pair]), f"step{draft.number(each.part)}", _things(each, draft))
            for each, pair in zip(places, pairs, strict=True)
        ),
        every,
    ]


def _things(place: Mention, draft: Draft) -> tuple[str, ...]:
    return tuple(name for each in draft.mentions_in([place.part]) for name in each.names)


def _places_of(things: Reference, places: Sequence[Mention], draft: Draft) -> list[Mention]:
    objects = [each for each in draft.mentions_in(draft.steps) if each.kind == OBJECT]
    clauses = [hit.mention.clause for hit in hits(things, objects, draft)]
    return [each for each in places if any(each.clause is clause for clause in clauses)]


def _position(names: Sequence[str], draft: Draft) -> Point | None:
    """Of one thing, or else of what holds it."""
    world = draft.reader.world
    for name in [*names, *world.holders(names[0])] if len(names) == 1 else ():
        position = world.entities[name].attributes.get("position") if name in world.entities else None
        if isinstance(position, tuple) and len(position) > 1:
            return position[0], position[1]
    return None


def _landmark(shift: Shift, place: Mention, draft: Draft) -> Point | None:
    """A thing that the instruction moves counts where it ends up. Of two, each is the other's landmark."""
    others = [each for each in draft.mentions_in(draft.steps) if each.kind == DESTINATION and each is not place]
    if shift.landmark is None or isinstance(shift.landmark, Pronoun):
        return _position(others[0].names, draft) if len(others) == 1 else None
    moved = _places_of(shift.landmark, others, draft)
    if point := _position(moved[-1].names if moved else draft.reader.names(shift.landmark), draft):
        return point
    raise Inapplicable(f'"{phrase(shift.landmark)}" is not one thing with a position.')


def _new_place(shift: Shift, place: Mention, draft: Draft) -> str:
    reader, (old,) = draft.reader, place.names
    start = _position([old], draft)
    assert start
    target = shifted(start, shift, _landmark(shift, place, draft))
    world = reader.world
    kind = [name for name, entity in world.entities.items() if entity.type == world.entities[old].type]
    points = {name: point for name in kind if (point := _position([name], draft))}
    nearest = min(points, key=lambda name: math.dist(points[name], target))
    spacing = min(
        (math.dist(point, points[nearest]) for point in points.values() if point != points[nearest]), default=0
    )
    if nearest == old or math.dist(points[nearest], target) > 0.75 * spacing:
        raise Inapplicable(f"There is no other {reader.label(old)} at ({target[0]:g}, {target[1]:g}).")
    return nearest
