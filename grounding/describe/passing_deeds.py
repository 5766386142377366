"""Which of a demonstration's deeds that leave no trace were meant, and which only cleared the way."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TypeAlias

from wayword.logic.formulas import Atom, Formula, Not, named_objects
from wayword.worlds.world import World

Deed: TypeAlias = tuple[int, Formula]  # a moment, and the literal that was made true then
_WAY_CLEARING = ("open", "locked")


def passing_deeds(deeds: Sequence[Deed], ends: Mapping[int, Formula], start: World, end: World) -> list[Deed]:
    """Those that were meant, with what was done to the same fixtures meanwhile: closing a machine before it is run."""
    profile = start.profile
    picks = [(moment, _thing(deed)) for moment, deed in deeds if _predicate(deed) == profile.holding]
    others = [(n, deed) for n, deed in deeds if ends.get(n) != deed and _predicate(deed) != profile.holding]
    states = [(n, deed) for n, deed in others if len(named_objects(deed)) == 1]
    placings = [(n, deed) for n, deed in others if _predicate(deed) == profile.placed and not end.holds(deed)]
    meant = [(n, deed) for n, deed in states if _predicate(deed) not in _WAY_CLEARING and _passes(deed, n, deeds)]
    meant += [(n, deed) for n, deed in placings if not _is_parked(deed, n, picks, start)]
    worked = [*meant, *((n, deed) for n, deed in ends.items() if _predicate(deed) not in _WAY_CLEARING)]
    around = []
    for moment, deed in worked:
        thing = _thing(deed)
        if len(named_objects(deed)) == 1:
            own = [(n, each) for n, each in states if _thing(each) == thing]
            lids = [(n, each) for n, each in own if _predicate(each) in _WAY_CLEARING]
            shut = [(n, each) for n, each in lids if n < moment][-1:]
            if shut and isinstance(shut[0][1], Not) and _predicate(shut[0][1]) == "open":
                around += [*shut, *[(n, each) for n, each in lids if n > moment and isinstance(each, Atom)][:1]]
            around += [(n, each) for n, each in own if n > moment and (n, each) not in lids]
            around += [(n, each) for n, each in placings if n < moment and named_objects(each)[1] == thing]
    return list(dict.fromkeys([*meant, *around]))


def _passes(deed: Formula, moment: int, deeds: Sequence[Deed]) -> bool:
    """Whether a later deed changes the same state back."""
    return any(n > moment and other != deed and _atom(other) == _atom(deed) for n, other in deeds)


def _is_parked(deed: Formula, moment: int, picks: Sequence[tuple[int, str]], start: World) -> bool:
    """Set down on the floor, or to free a hand for something else."""
    thing, holder = named_objects(deed)
    following = next((name for n, name in picks if n > moment), None)
    return start.objects[holder] == "room" or following != thing


def _atom(literal: Formula) -> Formula:
    return literal.body if isinstance(literal, Not) else literal


def _predicate(literal: Formula) -> str:
    return getattr(_atom(literal), "predicate", "")


def _thing(literal: Formula) -> str:
    return named_objects(literal)[0]
