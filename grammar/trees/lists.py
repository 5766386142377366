"""Lists whose members the words alone show to belong together."""

from __future__ import annotations

from wayword.grammar.trees.complements import Strands
from wayword.grammar.trees.phrases import Piece, coordinate, is_plural
from wayword.grammar.trees.route_clauses import are_rooms
from wayword.logic.instructions import Description
from wayword.worlds.lexicon.vocabulary import Lexicon


def with_rooms_listed(given: Strands, lexicon: Lexicon) -> Strands:
    """In "the lights in the hall, kitchen and study", the other rooms say where too, and are not themselves meant."""
    strands, joints = given
    for start, strand in enumerate(strands[:-1]):
        if len(strand) < 2 or strand[-1].says.word not in ("in", "from", "of") or not _is_room(strand[-1], lexicon):
            continue
        end = start + 1
        while joints[end - 1] == "," and len(strands[end]) == 1 and end + 1 < len(strands):
            end += 1
        others = [each[0] for each in strands[start + 1 : end + 1]]
        if joints[end - 1] not in ("and", "or") or not all(p.kind == "head" and _is_room(p, lexicon) for p in others):
            continue
        things = [piece for piece in strand[:-1] if piece.says.target and not _is_room(piece, lexicon)]
        is_bare = isinstance(last := others[-1].says.target, Description) and last.determiner == "name"
        if things and (is_bare or is_plural(things[-1].says.target)):
            rooms = [piece.says.target for piece in (strand[-1], *others) if piece.says.target]
            listed = strand[-1].about(coordinate(rooms, either=joints[end - 1] == "or"))
            joined = [*strand[:-1], listed, *strands[end][1:]]
            rest = Strands([*strands[:start], joined, *strands[end + 1 :]], joints[:start] + joints[end:])
            return with_rooms_listed(rest, lexicon)
    return given


def _is_room(piece: Piece, lexicon: Lexicon) -> bool:
    return isinstance(piece.says.target, Description) and are_rooms(piece.says.target, lexicon)
