"""Noun phrases: from the grammar's pieces to descriptions, in every way that the pieces could attach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import START, THING
from wayword.logic.instructions import (
    HERE,
    ONE,
    SPEAKER,
    Be,
    Description,
    Do,
    Pronoun,
    Property,
    Reference,
    Several,
    nodes,
)

MAX_ATTACHMENTS = 8
MAX_PIECES = 25  # in one noun phrase
PLACES = ("in", "on", "at", "from")
_WITHIN_IT = (Property("in", Pronoun("it")), Property("on", Pronoun("it")))
_PLACING = ("in", "on", "from", "of")

# head: a noun phrase with no preposition. link: a preposition, which may belong to a noun or to the verb.
# relative: belongs to a noun. and, or: goes with an earlier relative. main: what a statement says of its subject.
Kind = Literal["head", "link", "particle", "result", "relative", "and", "or", "except", "main"]


@dataclass(frozen=True, slots=True)
class Piece:
    kind: Kind
    says: Property  # of a head, only its target matters
    mood: str = ""  # "never" or "keep" in a statement; "instead" in an exception
    of_all: bool = False  # "both on"

    def about(self, target: Reference | None) -> Piece:
        return Piece(self.kind, replace(self.says, target=target), self.mood, self.of_all)


def with_properties(reference: Reference, properties: Sequence[Property]) -> Reference:
    if not properties:
        return reference
    if isinstance(reference, Several):
        return replace(reference, parts=tuple(with_properties(part, properties) for part in reference.parts))
    if isinstance(reference, Pronoun):
        determiner: Any = "all" if reference.word == "them" else "the"
        return Description(THING, determiner, (Property("is", reference), *properties))
    return replace(reference, properties=(*reference.properties, *properties))


def with_places_in_subject(fact: Be) -> Be:
    """In "are the lights on in the kitchen", the kitchen says which lights."""
    first, places = fact.properties[:1], fact.properties[1:]
    is_state = bool(first) and first[0].target is None and isinstance(fact.subject, Description)
    if not is_state or not places or any(each.word not in PLACES or not each.target or each.negated for each in places):
        return fact
    return Be(with_properties(fact.subject, places), first)


def takes_exceptions(reference: Reference | None) -> bool:
    if isinstance(reference, Several):
        return all(map(takes_exceptions, reference.parts))
    return isinstance(reference, Description) and (reference.determiner in ("all", "a", "no") or reference.count > 1)


def is_plural(reference: Reference | None) -> bool:
    if isinstance(reference, Description):
        return reference.determiner == "all" or reference.count > 1
    return not reference.either if isinstance(reference, Several) else reference == Pronoun("them")


def any_property(properties: Sequence[Property]) -> Property:
    """One property that holds if any of these does."""
    return Property("is", Several(tuple(Description(THING, "a", (each,)) for each in properties), either=True))


def attachments(reference: Reference, pieces: Sequence[Piece]) -> list[Reference]:
    """The phrases that the pieces could make with their head, those attached to the nearest noun first."""
    if len(pieces) > MAX_PIECES:
        raise NotUnderstood(f"A description has more than the limit of {MAX_PIECES} parts.")
    if not pieces:
        return [reference]
    indefinite = isinstance(reference, Description) and reference.noun == THING  # "something hot"
    first = pieces[0]
    may_follow = indefinite or " " in first.says.word or first.says.word.endswith("ing")  # "the person waving"
    if (first.kind == "result" and not may_follow) or (isinstance(reference, Pronoun) and first.kind != "except"):
        return []
    if reference == HERE or (reference == SPEAKER and first.kind != "link"):
        return []
    ways = islice(_properties(reference, pieces, []), MAX_ATTACHMENTS)
    return [_one_for_each(with_properties(reference, properties)) for properties in ways]


def _one_for_each(reference: Reference) -> Reference:
    """ "The lamp in each room" is several lamps."""
    if not isinstance(reference, Description) or (reference.determiner, reference.count) != ("the", 1):
        return reference
    is_spread = any(isinstance(p.target, Each) and p.word in _PLACING and not p.negated for p in reference.properties)
    return replace(reference, determiner="all") if is_spread else reference


def _properties(
    head: Reference, pieces: Sequence[Piece], earlier: list[Property], nested: bool = False
) -> Iterator[list[Property]]:
    if not pieces:
        yield earlier
        return
    piece, target = pieces[0], pieces[0].says.target
    is_contents = piece.says.word in ("has", "with") and {each.kind for each in pieces[1:-1]} in (
        {"except"},
        {"result"},
    )
    if is_contents and pieces[-1].says in _WITHIN_IT:  # "with anything hot in it", "with anyone but Ann in it"
        pieces = pieces[:-1]
    if piece.kind in ("and", "or") and not earlier:
        return
    if piece.mood == "instead" and len(pieces) == 1 and not nested and _is_another_kind(head, target):
        yield earlier
        return
    if piece.kind == "except" and nested and not takes_exceptions(head):
        return
    is_adverb = target in (Pronoun("there"), START, HERE) or isinstance(target, Storey)
    if piece.says.word == "to" and is_adverb:  # "the lamp there", "the lamp upstairs"
        piece = replace(piece, says=replace(piece.says, word="in"))
    if piece.says.word == "of" and isinstance(head, Description) and head.noun == ONE:
        if is_plural(target):
            piece = replace(piece, says=replace(piece.says, word="is"))  # "the dirty one of the towels"
        elif any(each.word.endswith(("er", "est")) for each in head.properties):  # "the heavier of a and b"
            return
    match piece.says:
        case Property("of", Description("one", "the", (Property("belongs to", owner),))):  # "a toy of Leo's"
            piece, target = replace(piece, says=Property("belongs to", owner, piece.says.negated)), owner
    if piece.says.word == "without":
        piece = replace(piece, says=Property("with", target, negated=True))
    takes_more = target is not None and target != HERE and not isinstance(target, Pronoun)
    ends = range(len(pieces) if takes_more else 1, 0, -1)
    for end in reversed(ends) if _resumes_whole(head, earlier, pieces) or _ranks_head(head, pieces) else ends:
        for inner in _properties(target, pieces[1:end], [], nested=True) if target else [[]]:
            says = replace(piece.says, target=with_properties(target, inner)) if target and inner else piece.says
            if piece.kind != "or":
                joined = [*earlier, says]
            elif earlier[-1].negated:  # "not red or blue" is neither
                joined = [*earlier, replace(says, negated=True)]
            else:
                joined = [*earlier[:-1], any_property([earlier[-1], says])]
            yield from _properties(head, pieces[end:], joined, nested)


def _is_another_kind(head: Reference, other: Reference | None) -> bool:
    """ "the bread instead of the soup"."""
    if not isinstance(head, Description) or not isinstance(other, Description) or takes_exceptions(head):
        return False
    return other.noun not in (head.noun, ONE) and head.noun not in (THING, ONE)


def _ranks_head(head: Reference, pieces: Sequence[Piece]) -> bool:
    """In "the box in the store that is heaviest" it is the box that is, and so is "the thing in it on the left"."""
    if len(pieces) != 2 or pieces[1].kind != "relative" or (says := pieces[1].says).target:
        return False
    is_vague = isinstance(head, Description) and head.noun.lower() in (THING, "object", "item")
    return (
        bool(says.scale or says.use)
        or says.word.endswith(("est", "most"))
        or (is_vague and says.word in ("left", "right", "middle"))
    )


def _resumes_whole(head: Reference, earlier: list[Property], pieces: Sequence[Piece]) -> bool:
    """In "everything but the hammer from the bench", the bench is where everything is."""
    target = pieces[0].says.target
    if pieces[0].kind != "except" or len(pieces) < 2 or pieces[1].kind != "link":
        return False
    if isinstance(target, Description) and target.noun == ONE and not target.properties:
        return False
    unbounded = isinstance(head, Description) and head.noun == THING and not earlier
    return unbounded or pieces[1].says.word == "from"


def coordinate(parts: Sequence[Reference], *, either: bool) -> Reference:
    """ "the dirty mugs and plates on the table": a bare noun shares what is said around the list."""
    if len(parts) == 1:
        return parts[0]
    first, last = parts[0], parts[-1]
    if either and isinstance(first, Description) and (first.determiner, first.count) == ("no", 1):  # "neither a nor b"
        return Several(tuple(replace(p, determiner="no") if isinstance(p, Description) else p for p in parts), either)
    if isinstance(first, OneOf):
        if first.count > 1:
            raise NotUnderstood("I can only choose one of a list.")
        return Several((Description(first.noun, "the", first.properties), *parts[1:]), either=True)
    if isinstance(last, Description) and is_plural(first) and not _is_bare(last) and _excepts_ones(last):
        raise NotUnderstood("I cannot tell what the exception is taken from.")
    if isinstance(first, Description) and isinstance(last, Description) and _is_bare(last) and not _is_bare(first):
        before = tuple(each for each in first.properties if each.target is None or each.word == "belongs to")
        after = tuple(each for each in last.properties if each.target)
        if first.count > 1 and isinstance(last, Bare):
            raise NotUnderstood(f"I cannot tell how many of each the {first.count} are.")
        if last.determiner == "name" and first.determiner in ("a", "all"):
            last = replace(last, determiner=first.determiner)
        if last.determiner == "all" and after == last.properties:
            middle = [with_properties(part, before + after) for part in parts[1:-1]]
            parts = [with_properties(first, after), *middle, with_properties(last, before)]
    return Several(tuple(parts), either)


class Bare(Description):
    """A plural with no determiner. It equals no plain description, so `settled` must take its place in a tree."""


class AnyOf(Description):
    """ "any mugs": all of them in a command, but at least one in a condition."""


class AnyOne(Description):
    """ "any mug": one will do, but after "if", "it" is each that meets the condition."""


class Each(Description):
    """ "every mug": all of them, but "it" may stand for each in turn."""


class OneOf(Description):
    """ "one of the hall", as the start of a list."""


class Storey(Description):
    """ "the second floor": any of its rooms."""


class Visit(Do):
    """A job that only sends the robot somewhere."""


def _excepts_ones(description: Description) -> bool:
    """ "except the green ones", which does not say of what."""
    excepted = [each.target for each in description.properties if each.word == "is" and each.negated and each.target]
    return any(isinstance(node, Description) and node.noun == ONE for each in excepted for node in nodes(each))


def _is_bare(description: Description) -> bool:
    return isinstance(description, Bare) or description.determiner == "name"


def settled(node: Any) -> Any:
    """The plain node, for one whose class only served to build the tree."""
    if isinstance(node, Visit):
        return Do(node.verb, node.roles)
    if isinstance(node, Description) and type(node) is not Description:
        return Description(node.noun, node.determiner, node.properties, node.count, node.bare_plural)
    return node


def misfit(message: str = "") -> NotUnderstood:
    """The words were tried in a form that they do not have, which is no reason to give for refusing them."""
    return NotUnderstood(message or "Those words do not go together.", "syntax")


def whole_phrase(strand: list[Piece]) -> Reference:
    """The strand as one noun phrase, each piece attached to the nearest noun."""
    head = strand[0].says.target
    hangs_together = strand[0].kind == "head" and all(piece.kind not in ("head", "particle") for piece in strand[1:])
    if not (head and hangs_together and (phrases := attachments(head, strand[1:]))):
        raise misfit()
    return phrases[0]
