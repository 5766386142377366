"""Noun phrases: from the grammar's pieces to descriptions, in every way that the pieces could attach."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, pairwise
from typing import Any, Literal, NamedTuple

from lark import Token, Transformer

from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.words import START, THING, Head, Quantifier
from wayword.logic.instructions import ONE, Description, Do, Pronoun, Property, Reference, Several, nodes

MAX_ATTACHMENTS = 8
MAX_PIECES = 25  # in one noun phrase
_PLACING = ("in", "on", "from", "of")

# head: a noun phrase with no preposition. link: a preposition, which may belong to a noun or to the verb.
# relative: belongs to a noun. and, or: goes with an earlier relative. main: what a statement says of its subject.
Kind = Literal["head", "link", "particle", "result", "relative", "and", "or", "except", "main"]


@dataclass(frozen=True, slots=True)
class Piece:
    kind: Kind
    says: Property  # of a head, only its target matters
    mood: str = ""  # "never" or "keep", in a statement
    of_all: bool = False  # "both on"

    def about(self, target: Reference | None) -> Piece:
        says = self.says
        return Piece(self.kind, Property(says.word, target, says.negated, says.inverse), self.mood, self.of_all)


class Words(NamedTuple):
    """A noun with its adjectives and number, before its determiner is known."""

    head: Head
    alternatives: tuple[tuple[Property, ...], ...]  # several, for "red and blue"
    joint: str
    number: Quantifier | None


def with_properties(reference: Reference, properties: Sequence[Property]) -> Reference:
    if not properties:
        return reference
    if isinstance(reference, Several):
        return replace(reference, parts=tuple(with_properties(part, properties) for part in reference.parts))
    if isinstance(reference, Pronoun):
        determiner: Any = "all" if reference.word == "them" else "the"
        return Description(THING, determiner, (Property("is", reference), *properties))
    return type(reference)(reference.noun, reference.determiner, (*reference.properties, *properties), reference.count)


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
    if (pieces[0].kind == "result" and not indefinite and " " not in pieces[0].says.word) or (
        isinstance(reference, Pronoun) and pieces[0].kind != "except"
    ):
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
    if piece.kind in ("and", "or") and not earlier:
        return
    if piece.kind == "except" and nested and not takes_exceptions(head):
        return
    is_adverb = target in (Pronoun("there"), START) or isinstance(target, Storey)
    if piece.says.word == "to" and is_adverb:  # "the lamp there", "the lamp upstairs"
        piece = replace(piece, says=replace(piece.says, word="in"))
    if piece.says.word == "of" and isinstance(head, Description) and head.noun == ONE and is_plural(target):
        piece = replace(piece, says=replace(piece.says, word="is"))  # "the dirty one of the towels"
    if piece.says.word == "without":
        piece = replace(piece, says=Property("with", target, negated=True))
    takes_more = target is not None and not isinstance(target, Pronoun)
    ends = range(len(pieces) if takes_more else 1, 0, -1)
    for end in reversed(ends) if _resumes_whole(head, earlier, pieces) else ends:
        for inner in _properties(target, pieces[1:end], [], nested=True) if target else [[]]:
            says = replace(piece.says, target=with_properties(target, inner)) if target and inner else piece.says
            if piece.kind != "or":
                joined = [*earlier, says]
            elif earlier[-1].negated:  # "not red or blue" is neither
                joined = [*earlier, replace(says, negated=True)]
            else:
                joined = [*earlier[:-1], any_property([earlier[-1], says])]
            yield from _properties(head, pieces[end:], joined, nested)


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
    if isinstance(first, OneOf):
        if first.count > 1:
            raise NotUnderstood("I can only choose one of a list.")
        return Several((Description(first.noun, "the", first.properties), *parts[1:]), either=True)
    if isinstance(last, Description) and is_plural(first) and not _is_bare(last) and _excepts_ones(last):
        raise NotUnderstood("I cannot tell what the exception is taken from.")
    if isinstance(first, Description) and isinstance(last, Description) and _is_bare(last) and not _is_bare(first):
        before = tuple(each for each in first.properties if each.target is None or each.word == "belongs to")
        after = tuple(each for each in last.properties if each.target)
        if first.count > 1 and isinstance(last, _Bare):
            raise NotUnderstood(f"I cannot tell how many of each the {first.count} are.")
        if last.determiner == "name" and first.determiner in ("a", "all"):
            last = replace(last, determiner=first.determiner)
        if last.determiner == "all" and after == last.properties:
            middle = [with_properties(part, before + after) for part in parts[1:-1]]
            parts = [with_properties(first, after), *middle, with_properties(last, before)]
    return Several(tuple(parts), either)


class _Bare(Description):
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
    return isinstance(description, _Bare) or description.determiner == "name"


def settled(node: Any) -> Any:
    """The plain node, for one whose class only served to build the tree."""
    if isinstance(node, Visit):
        return Do(node.verb, node.roles)
    if isinstance(node, Description) and type(node) is not Description:
        return Description(node.noun, node.determiner, node.properties, node.count)
    return node


def _describe(words: Words, *, definite: bool, owner: Reference | None = None) -> Reference:
    head, number = words.head, words.number
    shared = head.properties + (number.properties if number else ()) + ((Property("belongs to", owner),) * bool(owner))
    determiner: Any = "all" if head.plural else "the" if definite else "name"
    if number:
        determiner = "the" if definite else number.determiner
    elif head.noun == ONE and determiner == "name":
        determiner = "a"
    kind = _Bare if head.plural and not definite and not number else Description
    count = number.count if number else 1
    if len(words.alternatives) == 1:
        return kind(head.noun, determiner, words.alternatives[0] + shared, count)
    if words.joint == "or":
        options = [Description(THING, "a", alternative) for alternative in words.alternatives]
        if determiner != "the":
            return kind(head.noun, determiner, (Property("is", Several(tuple(options), either=True)), *shared), count)
    elif words.joint == "and" and not head.plural:
        return kind(head.noun, determiner, sum(words.alternatives, ()) + shared, count)
    if count > 1:
        raise NotUnderstood(f"I cannot tell how the {count} are shared among the kinds of {head.noun}.")
    parts = tuple(Description(head.noun, determiner, each + shared) for each in words.alternatives)
    return Several(parts, either=words.joint == "or")


def _quantify(quantifier: Quantifier, reference: Reference) -> Reference:
    determiner: Any = quantifier.determiner
    count = quantifier.count
    if determiner == "each":
        whole = _quantify(Quantifier("all"), reference)
        return (
            Each(whole.noun, whole.determiner, whole.properties, whole.count) if type(whole) is Description else whole
        )
    if determiner == "pair":  # two socks, but one pair of scissors
        determiner, count = "a", count if is_plural(reference) else 1
    if determiner in ("any", "some"):
        if is_plural(reference) and determiner == "some":
            raise NotUnderstood('I cannot tell how many "some" are: give a number.')
        if is_plural(reference) and isinstance(reference, Description):
            return AnyOf(reference.noun, "all", reference.properties)
        if determiner == "any" and isinstance(reference, Description) and reference.determiner == "name":
            return AnyOne(reference.noun, "a", reference.properties + quantifier.properties, count)
        determiner = "a"
    if isinstance(reference, Several):
        if determiner in ("both", "either"):
            return reference
        return replace(reference, parts=tuple(_quantify(quantifier, part) for part in reference.parts))
    if isinstance(reference, Pronoun):
        if determiner in ("all", "both"):
            return reference
        reference = Description(THING, "all", (Property("is", reference),))
    if determiner == "either":  # "either mug", but "either the mug or the cup"
        return replace(settled(reference), determiner="a") if reference.determiner in ("all", "name") else reference
    if determiner == "both" and reference.determiner != "all":  # "both the mug and the cup"
        if reference.noun.endswith("s") and reference.noun.islower():
            raise NotUnderstood(f'I cannot tell which two "{reference.noun}" are meant.')
        return reference
    if determiner == "both" or (determiner == "all" and reference.count > 1):
        determiner, count = "the", max(count, reference.count)
    of_one = determiner in ("a", "exactly") and (reference.determiner, reference.count) == ("the", 1)
    kind = OneOf if of_one else Description
    return kind(reference.noun, determiner, reference.properties + quantifier.properties, count)


def _mood(parts: list[Any]) -> tuple[bool, str]:
    """Whether the auxiliaries and adverbs negate, and whether they say "never" or "always"."""
    values = [part.value for part in parts if isinstance(part, Token) and part.type in ("NOT", "BE")]
    return values.count("not") % 2 == 1, next((value for value in values if value in ("never", "keep")), "")


class PhraseBuilder(Transformer[Token, Any]):
    """One method for each rule of the grammar below the clause."""

    def ready(self, parts: list[Any]) -> Any:
        return parts[0].value if isinstance(parts[0], Token) else parts[0]

    def words(self, tokens: list[Token]) -> Words:
        number: Any = tokens[0].value if tokens[0].type == "NUMBER" else None
        alternatives: list[tuple[Property, ...]] = [()]
        joints = [token.value for token in tokens if token.type == "MODIFIER_JOINT" and token.value != ","]
        for token in tokens:
            if token.type in ("MODIFIER", "COMPOUND"):
                alternatives[-1] += (Property(token.value),)
            elif token.type == "MODIFIER_JOINT" and joints:
                alternatives.append(())
        if not alternatives[-1] and joints:
            raise NotUnderstood(f'An adjective is missing after "{joints[-1]}".')
        return Words(tokens[-1].value, tuple(alternatives), joints[-1] if joints else "", number)

    def described(self, parts: list[Any]) -> Reference:
        return _describe(parts[-1], definite=len(parts) == 2)

    def owned(self, parts: list[Any]) -> Reference:
        return _describe(parts[1], definite=True, owner=parts[0].value)

    def possessed(self, parts: list[Any]) -> Reference:
        words = parts[1] if len(parts) == 2 else Words(Head(ONE), ((),), "", None)
        return _describe(words, definite=True, owner=parts[0])

    def whichever(self, parts: list[Any]) -> Reference:
        subject = _describe(parts[1], definite=True) if len(parts) == 3 else parts[0].value
        return with_properties(subject, [self.relative(parts[-1:]).says])

    def to_wherever(self, parts: list[Any]) -> Piece:
        if any(_mood(parts)):
            raise NotUnderstood("I cannot tell which place is meant.")
        place = Description("place", "the", (Property("placed on", parts[0], inverse=True),))
        return Piece("link", Property("to", place))

    def quantified(self, parts: list[Any]) -> Reference:
        return _quantify(parts[0].value, parts[1])

    def head(self, parts: list[Any]) -> Piece:
        return Piece("head", Property("", parts[0]))

    def place(self, parts: list[Any]) -> Piece:
        return Piece("link", Property("to", parts[0].value))

    def particle(self, parts: list[Any]) -> Piece:
        return Piece("particle", Property(parts[0].value))

    def result(self, parts: list[Any]) -> Piece:
        word = parts[0].value
        return Piece("relative" if word in ("nearest", "farthest") else "result", Property(word))

    def quality(self, parts: list[Any]) -> Piece:
        negated, mood = _mood(parts)
        last = parts[-1]
        if isinstance(last, Token):
            says = Property("in", last.value) if last.type == "PLACE" else Property(last.value)
        elif len(parts) > 1 and parts[-2].type == "PREPOSITION":
            says = Property("in" if parts[-2].value == "out of" else parts[-2].value, last)
            negated = negated != (parts[-2].value == "out of")
        elif isinstance(last, Description) and last.noun == ONE and len(last.properties) == 1:
            says = last.properties[0]  # "is mine"
        else:
            says = Property("is", last)
        of_all = isinstance(parts[0], Token) and (parts[0].type, parts[0].value) == ("NOT", "all")
        return Piece("main", replace(says, negated=negated), mood, of_all)

    def copula(self, parts: list[Any]) -> Piece:
        negated, mood = _mood(parts)
        piece: Piece = parts[-1]
        if negated and piece.of_all:
            raise Ambiguous('I cannot tell how far "not all" reaches.')
        return Piece("main", replace(piece.says, negated=piece.says.negated != negated), piece.mood or mood)

    def relation(self, parts: list[Any]) -> Piece:
        negated, mood = _mood(parts)
        return Piece("main", Property(parts[-2].value, parts[-1], negated), mood)

    def relative(self, parts: list[Piece]) -> Piece:
        if parts[0].mood:
            raise NotUnderstood('A description cannot say "never" or "always".')
        return Piece("relative", parts[0].says)

    def sibling(self, parts: list[Any]) -> Piece:
        joint, says = parts[0].value, self.relative(parts[1:]).says
        return Piece("and", replace(says, negated=True)) if joint == "nor" else Piece(joint, says)

    def strand(self, pieces: list[Piece]) -> list[Piece]:
        for earlier, piece in pairwise(pieces):
            if piece.kind in ("and", "or") and earlier.kind == "head":
                raise NotUnderstood(f'I cannot tell what "{piece.kind}" joins.')
        return pieces

    def where(self, parts: list[Any]) -> Piece:
        return Piece("relative", Property(parts[0].value, whole_phrase(parts[1]), _mood(parts)[0], inverse=True))

    def reverse(self, parts: list[Token]) -> Property:
        return Property(parts[-1].value, None, _mood(parts)[0], inverse=True)

    def inverse(self, parts: list[Any]) -> Piece:
        subject = whole_phrase(parts[0]) if isinstance(parts[0], list) else parts[0]
        return Piece("relative", replace(parts[1], target=subject))

    def whose(self, parts: list[Any]) -> Piece:
        words, says = parts[0], parts[1].says
        if says.word == "is" and says.target:  # "whose owner is Anna"
            return Piece("relative", Property(f"{words.head.noun} of", says.target, says.negated, inverse=True))
        part = Description(words.head.noun, "a", (*words.alternatives[0], says))
        return Piece("relative", Property("of", part, inverse=True))

    def exception(self, parts: list[Reference]) -> Piece:
        return Piece("except", Property("is", coordinate(parts, either=False), negated=True))


def whole_phrase(strand: list[Piece]) -> Reference:
    """The strand as one noun phrase, each piece attached to the nearest noun."""
    head = strand[0].says.target
    hangs_together = strand[0].kind == "head" and all(piece.kind not in ("head", "particle") for piece in strand[1:])
    if not (head and hangs_together and (phrases := attachments(head, strand[1:]))):
        raise NotUnderstood("I cannot tell what the relative clause is about.")
    return phrases[0]
