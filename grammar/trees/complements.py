"""What follows a verb: the ways of dividing its strands into an object and roles.

"Put the mug on the table in the hall" may divide before "on" or before "in", and "put a on b and c on d" may be one
job or two. Every division that the verb allows is kept, likeliest first, for grounding to settle.
"""

from __future__ import annotations

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import combinations, islice, pairwise, product
from typing import NamedTuple

from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.trees.phrases import MAX_PIECES, Piece, attachments, coordinate, is_plural, takes_exceptions
from wayword.grammar.trees.route_clauses import are_rooms, as_one_journey
from wayword.logic.instructions import (
    HERE,
    ONE,
    SPEAKER,
    Clause,
    Description,
    Either,
    InOrder,
    Pronoun,
    Property,
    Reference,
    Together,
    unsettled,
)
from wayword.worlds.lexicon.vocabulary import Lexicon

MAX_READINGS = 32
_ATTACHMENTS = (8, 4)  # for the likeliest division, and for each other
_MAX_ROLES = 3
_WHERE = ("in", "on", "into", "onto")
_ORDERING = ("then", "after", "right after")


class Strands(NamedTuple):
    strands: list[list[Piece]]
    joints: list[str]  # one fewer


@dataclass(frozen=True, slots=True)
class Frame:
    """One division: its top-level pieces, each with all that hangs from it, and any particle."""

    pieces: tuple[Piece, ...]
    particle: str = ""
    early: bool = False  # the particle stands before the object
    points: bool = False  # the particle stands just before a preposition: "away in the bin"


@dataclass(frozen=True, slots=True)
class Divider:
    """`make` gives the clauses that a frame can be, and `hangs` says whether a preposition can describe a noun."""

    make: Callable[[Frame], list[Clause]]
    hangs: Callable[[str], bool]
    allows: Callable[[list[Piece]], bool] = lambda _: True

    def readings(self, given: Strands) -> list[Clause]:
        given = _with_ways_joined(given)
        joints = given.joints
        if joints and joints[-1] == "," and not all(map(_has_role, given.strands)):
            if len(joints) < 2 or set(joints) != {","}:  # the second of two may correct the first
                raise NotUnderstood('A list needs an "and" or an "or" before its last item.')
            given = given._replace(joints=(joints := [*joints[:-1], "and"]))
        if any(strand[0].kind == "particle" and len(strand) > 1 for strand in given.strands[1:]):
            return []  # "... and on the desk" is not "put on the desk"
        stages = _cut(given, [joint in _ORDERING for joint in joints])
        if len(stages) > 1:
            return self._in_order(stages, [joint for joint in joints if joint in _ORDERING])
        inner = _with_inner_lists(given)
        if any(piece.says.word == "between" for strand in given.strands for piece in strand):
            return self._unordered(inner, None)
        may_be_inner = 1 < len(given.strands) < 4 and not _starts_anew(given)
        if may_be_inner and _is_denied_list(given):
            return self._unordered(inner, None) + self._unordered(given, None)
        return self._unordered(given, None) + (self._unordered(inner, None) if may_be_inner else [])

    def _in_order(self, stages: list[Strands], joints: list[str]) -> list[Clause]:
        if len(set(joints)) > 1 or (joints[0] != "then" and len(joints) > 1):
            return []
        model = next((frame for stage in stages for frame in self._frames(stage) if self.make(frame)), None)
        parts = [self._unordered(stage, model) for stage in stages]
        if not all(parts):
            return []
        clauses = tuple(map(unsettled, parts))
        if joints[0] == "then":
            return [InOrder(as_one_journey(clauses))]
        return [InOrder(clauses[::-1], joints[0] == "right after", said_backwards=True)]

    def _unordered(self, given: Strands, model: Frame | None) -> list[Clause]:
        has_role = [_has_role(strand) for strand in given.strands]
        last = max((i for i, has in enumerate(has_role) if has), default=0)
        cuts = [has_role[i] and i < last for i in range(len(given.joints))]
        groups = _cut(given, cuts)
        separate: list[Clause] = []
        if len(groups) > 1:
            first = next((frame for frame in self._frames(groups[0]) if _is_full(frame) and self.make(frame)), None)
            parts = [self._clauses(group, first, full=True) for group in groups] if first else [[]]
            kinds = {joint for joint, cut in zip(given.joints, cuts, strict=True) if cut} - {","}
            if all(parts) and kinds == {"and"} and _is_placed_twice(groups):
                raise NotUnderstood('One thing cannot go to two places at once: say "then" or "or".')
            is_mixed = len(kinds) > 1 or (kinds == {"or"} and any("and" in group.joints for group in groups[1:]))
            if all(parts) and (is_mixed or _meet_unmarked(groups)):
                raise Ambiguous('I cannot tell how "and" and "or" are grouped.')
            if all(parts):
                clauses = tuple(map(unsettled, parts))
                separate = [Either(clauses) if kinds == {"or"} else Together(clauses)]
        if separate and (len(groups) > 3 or _are_parallel(groups)):
            return separate
        return separate + self._clauses(given, model, full=False)

    def _clauses(self, given: Strands, model: Frame | None, *, full: bool) -> list[Clause]:
        frames = (frame for frame in self._frames(given, partial=bool(model)) if _is_full(frame) or not full)
        completed = ((full and _by_another_way(frame, model)) or _completed(frame, model) for frame in frames)
        clauses = (clause for frame in completed for clause in self.make(frame))
        return list(islice(clauses, MAX_READINGS))

    def _frames(self, given: Strands, *, partial: bool = False) -> Iterator[Frame]:
        """One strand holds the roles. Those before it add objects, and those after it add to its last role."""
        particles = [piece.says.word for strand in given.strands for piece in strand if piece.kind == "particle"]
        strands = [[piece for piece in strand if piece.kind != "particle"] for strand in given.strands]
        if len(particles) > 1 or (len(strands) > 1 and not all(strands)):
            return
        if _starts_anew(given):
            return
        particle = "".join(particles)
        early = bool(particle) and given.strands[0][0].kind == "particle"
        points = any((a.kind, b.kind) == ("particle", "link") for each in given.strands for a, b in pairwise(each))
        strands, joints = _with_exceptions_merged(strands, given.joints)
        recipient: list[Piece] = []
        if len(strands) > 1 and len(heads := [i for i, piece in enumerate(strands[0]) if piece.kind == "head"]) == 2:
            recipient, strands = strands[0][: heads[1]], [strands[0][heads[1] :], *strands[1:]]
        pivots = [i for i, strand in enumerate(strands) if any(piece.kind != "head" for piece in strand)]
        for pivot in (pivots[::-1] or [len(strands) - 1])[:3]:
            before = [self._whole(strand) for strand in strands[:pivot]]
            after = [self._whole(strand) for strand in strands[pivot + 1 :]]
            if not all(before) or not all(after):
                continue
            for index, segments in enumerate(self._divisions(recipient + strands[pivot], partial)):
                options = [_hung(segment) for segment in segments]
                for chosen in islice(product(*options, *before, *after), _ATTACHMENTS[index > 0]):
                    pieces, others = list(chosen[: len(segments)]), list(chosen[len(segments) :])
                    if _spread(pieces, others[:pivot], others[pivot:], joints, bool(recipient)):
                        yield Frame(tuple(pieces), particle, early, points)

    def _whole(self, strand: list[Piece]) -> list[Piece]:
        return _hung(strand) if strand[0].kind == "head" and not any(map(self._stands_alone, strand[1:])) else []

    def _stands_alone(self, piece: Piece) -> bool:
        if piece.kind == "link" and piece.says == Property("for", SPEAKER):  # a favour, and no description
            return True
        may_hang = piece.says.target in (Pronoun("there"), HERE) or self.hangs(piece.says.word)
        return piece.kind in ("head", "main") or (piece.kind == "link" and not may_hang)

    def _divisions(self, strand: list[Piece], partial: bool) -> Iterator[list[list[Piece]]]:
        if not strand:
            yield []
            return
        if len(strand) > MAX_PIECES:
            raise NotUnderstood(f"A description has more than the limit of {MAX_PIECES} parts.")
        fixed = [i for i, piece in enumerate(strand) if i == 0 or self._stands_alone(piece)]
        free = [i for i, piece in enumerate(strand) if i not in fixed and piece.kind in ("link", "result", "and", "or")]

        def rank(extra: tuple[int, ...]) -> tuple[int, int, int]:
            sources = sum(strand[i].says.word == "from" for i in extra)
            sources += sum(strand[i].kind == "result" for i in extra[:-1])  # "the towel on the floor in the basket"
            settled = len(fixed) > 1 or strand[0].kind != "head"
            return sources, 0 if settled else extra[0] if extra else len(strand), len(extra)

        for extra in sorted((each for n in range(_MAX_ROLES + 1) for each in combinations(free, n)), key=rank):
            starts = sorted([*fixed, *extra])
            if partial or self.allows([strand[i] for i in starts]):
                segments = [strand[start:end] for start, end in zip(starts, [*starts[1:], len(strand)], strict=True)]
                yield _with_exception_moved(segments)


def _cut(given: Strands, cuts: list[bool]) -> list[Strands]:
    groups = [Strands([given.strands[0]], [])]
    for strand, joint, cut in zip(given.strands[1:], given.joints, cuts, strict=True):
        if cut:
            groups.append(Strands([strand], []))
        else:
            groups[-1].strands.append(strand)
            groups[-1].joints.append(joint)
    return groups


def _with_inner_lists(given: Strands) -> Strands:
    """Reads "and" as joining the nouns on either side of it: "the lamps in the hall and the study"."""
    strands, joints = given.strands[:1], []
    for strand, joint in zip(given.strands[1:], given.joints, strict=True):
        last = strands[-1][-1] if len(strands[-1]) > 1 else None
        first = strand[0].says.target if strand[0].kind == "head" else None
        if last and last.kind in ("link", "relative") and last.says.target and first and joint != ",":
            if (
                last.says.word == "belongs to" and isinstance(first, Description) and first.noun == ONE
            ):  # "mine or Anna's"
                first = next((p.target for p in first.properties if p.word == "belongs to" and p.target), first)
            both = coordinate([last.says.target, first], either=joint == "or")
            strands[-1] = [*strands[-1][:-1], last.about(both), *strand[1:]]
        else:
            strands.append(strand)
            joints.append(joint)
    return Strands(strands, joints)


def _with_ways_joined(given: Strands) -> Strands:
    """In "take it via the study or the hall to the kitchen", the hall is another way, and no thing to be taken."""
    strands, joints = given
    start = next((index for index, strand in enumerate(strands) if strand and strand[-1].says.word == "via"), None)
    if (
        start is None
        or strands[0][0].kind != "head"
        or any(p.says.word == "to" for s in strands[: start + 1] for p in s)
    ):
        return given
    end = next((index for index, strand in enumerate(strands) if index > start and len(strand) > 1), None)
    if end is None or strands[end][1].says.word not in ("to", *_WHERE):
        return given
    ways, kinds = [strands[start][-1], *(strand[0] for strand in strands[start + 1 : end + 1])], {*joints[start:end]}
    if kinds - {","} not in ({"and"}, {"or"}) or any(way.kind != "head" and way.says.word != "via" for way in ways):
        raise NotUnderstood("I cannot tell which places are on the way.")
    way = ways[0].about(coordinate([each.says.target for each in ways if each.says.target], either="or" in kinds))
    joined = [*strands[start][:-1], way, *strands[end][1:]]
    return Strands([*strands[:start], joined, *strands[end + 1 :]], joints[:start] + joints[end:])


def _is_denied_list(given: Strands) -> bool:
    """In "a book that is not on the desk or the shelf", the shelf is a second place that it is not on."""
    ends = (strand[-1] for strand, joint in zip(given.strands, given.joints, strict=False) if joint == "or")
    return any(piece.kind == "relative" and piece.says.negated and piece.says.target for piece in ends)


def _is_placed_twice(groups: list[Strands]) -> bool:
    """ "Put it in the sink and on the table", which is not "keep it in the box and out of the hall"."""
    first, *later = (group.strands[0] for group in groups)
    places = [strand[0].says.word for strand in later if strand[0].kind == "link"]
    return first[0].kind == "head" and all(p.kind != "main" for p in first) and any(p in _WHERE for p in places)


def _meet_unmarked(groups: list[Strands]) -> bool:
    """In "turn off a and b and c on", b may go with either."""
    return any(
        one.strands[0][0].kind == "particle" and len(other.strands) > 1 and other.strands[-1][-1].kind == "particle"
        for one, other in pairwise(groups)
    )


def _are_parallel(groups: list[Strands]) -> bool:
    """ "put a in the hall and b in the study" is two jobs, even if a is in the hall."""
    shapes = {tuple(piece.says.word for strand in group.strands for piece in strand) for group in groups}
    return shapes <= {("", "in"), ("", "on")}


def _starts_anew(given: Strands) -> bool:
    """In "put a in b and c back on d", "back" shows that c is no second place for a."""
    first, *later = given.strands
    return _has_role(first) and any(piece.kind == "particle" for strand in later for piece in strand[1:-1])


def _has_role(strand: list[Piece]) -> bool:
    kinds = [piece.kind for piece in strand]
    return kinds.count("head") > 1 or any(kind in ("link", "particle", "result", "main") for kind in kinds)


def _is_full(frame: Frame) -> bool:
    return bool(frame.particle) or len(frame.pieces) > 1 or any(piece.kind != "head" for piece in frame.pieces)


def _completed(frame: Frame, model: Frame | None) -> Frame:
    """Fills in what a later part leaves unsaid: "go to a, then b"; "bring me a, then b"; "turn it off, then on"."""
    if model is None or frame == model:
        return frame
    heads = [piece for piece in frame.pieces if piece.kind == "head"]
    known = [piece for piece in model.pieces if piece.kind == "head"]
    pieces = frame.pieces
    if not heads and known:
        pieces = (*known[:-1], known[-1], *pieces)
    elif len(pieces) == 1 and heads and model.pieces and not frame.particle:
        slot = known[-1] if known else model.pieces[-1]
        filled = slot.about(heads[0].says.target)
        pieces = tuple(filled if piece is slot else piece for piece in model.pieces)
    return Frame(pieces, frame.particle or model.particle)


def _by_another_way(frame: Frame, model: Frame | None) -> Frame | None:
    """The second part of "to the study via the hall or via the kitchen" goes to the study too."""
    if not model or frame.particle or [p.says.word for p in (*model.pieces[-1:], *frame.pieces)] != ["via", "via"]:
        return None
    way = frame.pieces[-1].says.target
    goes_on = isinstance(way, Description) and any(each.word == "to" for each in way.properties)
    return None if goes_on else replace(model, pieces=(*model.pieces[:-1], *frame.pieces))


def _hung(segment: list[Piece]) -> list[Piece]:
    """The segment's first piece, with the rest hung from it in each possible way."""
    first = segment[0]
    if len(segment) == 1:
        return [first]
    targets = attachments(first.says.target, segment[1:]) if first.says.target else []
    return [first.about(target) for target in targets]


def _spread(pieces: list[Piece], before: list[Piece], after: list[Piece], joints: list[str], second: bool) -> bool:
    """Joins the other strands' nouns to the object and to the last role, in place. False if they cannot be."""
    if not before and not after:
        return True
    if len(pieces) <= second or (before and pieces[second].kind != "head") or (after and not pieces[-1].says.target):
        return False
    slots = {second: ([*before, pieces[second]], joints[: len(before)])} if before else {}
    if after:
        last = len(pieces) - 1
        earlier, used = slots.get(last, ([pieces[last]], []))  # type: ignore[call-overload]
        slots[last] = (earlier + after, used + joints[len(before) :])  # type: ignore[index]
    for slot, (members, used) in slots.items():
        if len(set(used) - {","}) != 1:
            return False
        targets = [member.says.target for member in members if member.says.target]
        joined = coordinate(targets, either="or" in used)
        pieces[slot] = pieces[slot].about(joined)
    return True


def _with_exceptions_merged(strands: list[list[Piece]], joints: list[str]) -> tuple[list[list[Piece]], list[str]]:
    """In "all but the one on the desk and the red one", the second strand is one more exception."""
    merged, kept = strands[:1], []
    for strand, joint in zip(strands[1:], joints, strict=True):
        if strand[0].kind == "head" and any(piece.kind == "except" for piece in merged[-1]):
            excepted = Piece("except", replace(strand[0].says, word="is", negated=True))
            merged[-1] = [*merged[-1], excepted, *strand[1:]]
        else:
            merged.append(strand)
            kept.append(joint)
    return merged, kept


def _with_exception_moved(segments: list[list[Piece]]) -> list[list[Piece]]:
    """In "put all the books on the shelf except the red one", the exception goes back to the books."""
    last = segments[-1]
    start = next((i for i, piece in enumerate(last) if piece.kind == "except"), 0)
    is_anyone = isinstance(goal := last[0].says.target, Description) and goal.noun == "person"
    if not start or is_plural(goal) or is_anyone:
        return segments
    moved = last[start:]
    if moved[1:] and moved[1].kind == "link" and moved[1].says.word in _WHERE:  # it stays with the exception's noun
        moved = _hung(moved)[:1] or moved
    for index, segment in enumerate(segments[:-1]):
        if takes_exceptions(segment[0].says.target):
            return [*segments[:index], segment + moved, *segments[index + 1 : -1], last[:start]]
    return segments


def as_strands(things: Reference) -> Strands:
    return Strands([[Piece("head", Property("", things))]], [])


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
