"""The grammar's rules for nouns, determiners and pieces, as descriptions."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import Any, NamedTuple

from wayword.grammar.lattice import Builder, Match
from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.trees.phrases import (
    AnyOf,
    AnyOne,
    Bare,
    Each,
    OneOf,
    Piece,
    coordinate,
    is_plural,
    misfit,
    settled,
    whole_phrase,
    with_properties,
)
from wayword.grammar.words.closed_classes import THING, Head, Quantifier
from wayword.logic.instructions import ONE, USED_TO, Description, Pronoun, Property, Reference, Several


class Words(NamedTuple):
    """A noun with its adjectives and number, before its determiner is known."""

    head: Head
    alternatives: tuple[tuple[Property, ...], ...]  # several, for "red and blue"
    joint: str
    number: Quantifier | None


def _describe(words: Words, *, definite: bool, owner: Reference | None = None) -> Reference:
    head, number = words.head, words.number
    shared = head.properties + (number.properties if number else ()) + ((Property("belongs to", owner),) * bool(owner))
    determiner: Any = "all" if head.plural else "the" if definite else "name"
    if number:
        determiner = "the" if definite else number.determiner
    elif head.noun == ONE and determiner == "name":
        determiner = "a"
    kind = Bare if head.plural and not definite and not number else Description
    count, bare = number.count if number else 1, head.plural and not number
    if len(words.alternatives) == 1:
        return kind(head.noun, determiner, words.alternatives[0] + shared, count, bare)
    if words.joint == "or":
        options = [Description(THING, "a", alternative) for alternative in words.alternatives]
        if determiner != "the":
            return kind(head.noun, determiner, (Property("is", Several(tuple(options), either=True)), *shared), count)
    elif words.joint == "and" and not head.plural:
        return kind(head.noun, determiner, sum(words.alternatives, ()) + shared, count)
    if count > 1:
        raise NotUnderstood(f"I cannot tell how the {count} are shared among the kinds of {head.noun}.")
    parts = tuple(Description(head.noun, determiner, each + shared, 1, bare) for each in words.alternatives)
    return Several(parts, either=words.joint == "or")


def _quantify(quantifier: Quantifier, reference: Reference) -> Reference:
    determiner: Any = quantifier.determiner
    count = quantifier.count
    if determiner == "the" and not is_plural(reference):  # "the heavier of a and b" is of both
        raise misfit()
    if determiner == "each":
        whole = _quantify(Quantifier("all"), reference)
        return (
            Each(whole.noun, whole.determiner, whole.properties, whole.count) if type(whole) is Description else whole
        )
    if determiner == "pair":  # two socks, but one pair of scissors
        determiner, count = "a", count if is_plural(reference) else 1
    if determiner == "any of":
        if isinstance(reference, Description) and reference.determiner == "all":
            return AnyOne(reference.noun, "a", reference.properties)
        return _quantify(Quantifier("a"), reference)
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
    if determiner in ("a", "no") and reference.determiner == "a" and reference.count > 1:  # "a 5 kilo crate"
        raise misfit()
    of_one = determiner in ("a", "exactly") and (reference.determiner, reference.count) == ("the", 1)
    kind = OneOf if of_one else Description
    return kind(reference.noun, determiner, reference.properties + quantifier.properties, count)


def _mood(parts: list[Any]) -> tuple[bool, str]:
    """Whether the auxiliaries and adverbs negate, and whether they say "never" or "always"."""
    values = [part.value for part in parts if isinstance(part, Match) and part.terminal in ("NOT", "BE")]
    return values.count("not") % 2 == 1, next((value for value in values if value in ("never", "keep")), "")


class PhraseBuilder(Builder):
    """One method for each rule of the grammar below the clause."""

    def ready(self, parts: list[Any]) -> Any:
        return parts[0].value if isinstance(parts[0], Match) else parts[0]

    def words(self, tokens: list[Match]) -> Words:
        number: Any = next((token.value for token in tokens if token.terminal == "NUMBER"), None)
        alternatives: list[tuple[Property, ...]] = [()]
        joints = [token.value for token in tokens if token.terminal == "MODIFIER_JOINT" and token.value != ","]
        for token in tokens:
            if token.terminal in ("MODIFIER", "COMPOUND"):
                alternatives[-1] += (token.value if isinstance(token.value, Property) else Property(token.value),)
            elif token.terminal == "MODIFIER_JOINT" and joints:
                alternatives.append(())
        if not alternatives[-1] and joints:
            raise misfit()
        return Words(tokens[-1].value, tuple(alternatives), joints[-1] if joints else "", number)

    def described(self, parts: list[Any]) -> Reference:
        return _describe(parts[-1], definite=len(parts) == 2)

    def owned(self, parts: list[Any]) -> Reference:
        return _describe(parts[1], definite=True, owner=parts[0].value)

    def possessed(self, parts: list[Any]) -> Reference:
        if isinstance(parts[0], Pronoun):  # "it's" is never "its"
            raise misfit()
        words = parts[1] if len(parts) == 2 else Words(Head(ONE), ((),), "", None)
        return _describe(words, definite=True, owner=parts[0])

    def whichever(self, parts: list[Any]) -> Reference:
        subject = _describe(parts[1], definite=True) if len(parts) == 3 else parts[0].value
        subject = replace(subject, count=1) if isinstance(subject, Description) else subject  # "of the two coats"
        return with_properties(subject, [self.relative(parts[-1:]).says])

    def to_wherever(self, parts: list[Any]) -> Piece:
        if any(_mood(parts)):
            raise NotUnderstood("I cannot tell which place is meant.")
        place = Description("place", "the", (Property("placed on", parts[0], inverse=True),))
        return Piece("link", Property("to", place))

    def quantified(self, parts: list[Any]) -> Reference:
        if parts[1] == Pronoun("him"):  # "no he can't"
            raise misfit()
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

    def described_as(self, parts: list[Match]) -> Piece:
        return Piece("relative", parts[0].value)

    def measure(self, parts: list[Any]) -> Property:
        """ "lighter than the box", "over 3 kg", "the most pages"."""
        first, last = parts[0], parts[-1]
        says: Property = Property(first.value) if first.terminal == "BOUND" else first.value
        if not isinstance(last, Match):
            return replace(says, target=last)
        return says if last is first else replace(says, amount=last.value.amount, scale=says.scale or last.value.scale)

    def exactly(self, parts: list[Match]) -> Piece:
        return self.measured([self.measure([Match("BOUND", "exactly", 0), *parts])])

    def weight(self, parts: list[Any]) -> Property:
        if len(parts) == 1 and parts[0].terminal == "WEIGHT":
            return Property(parts[0].value, scale="weight")
        return replace(self.measure([Match("BOUND", "exactly", 0), *parts][-2:]), scale="weight")

    def measured(self, parts: list[Property]) -> Piece:
        return Piece("relative", parts[0])

    def weighs(self, parts: list[Any]) -> Piece:
        negated, mood = _mood(parts)
        return Piece("main", replace(parts[-1], negated=negated), mood)

    def used_to(self, parts: list[Any]) -> Piece:
        """What is to be cut or wiped is a target only if it is named: "it" may be a thing that the world lacks."""
        use, is_tool = parts[0].value
        things = [part for part in parts if not isinstance(part, Match)]
        use = " ".join([use, *(part.value for part in parts[1:] if isinstance(part, Match))])
        use += " with" * ((is_tool or bool(things)) and use.split()[-1] not in ("with", "on", "from", "in"))
        target = things[0] if things and not isinstance(things[0], Pronoun) else None
        return Piece("relative", Property(USED_TO, target, use=use))

    def quality(self, parts: list[Any]) -> Piece:
        negated, mood = _mood(parts)
        last = parts[-1]
        if isinstance(last, Property) or (isinstance(last, Match) and last.terminal == "PROPERTY"):
            says = last if isinstance(last, Property) else last.value
        elif isinstance(last, Match):
            says = Property("in", last.value) if last.terminal == "PLACE" else Property(last.value)
        elif len(parts) > 1 and parts[-2].terminal == "PREPOSITION":
            is_outside = parts[-2].value in ("out of", "outside", "away from")
            says, negated = Property("in" if is_outside else parts[-2].value, last), negated != is_outside
        elif isinstance(last, Description) and (last.noun, len(last.properties), last.count) == (ONE, 1, 1):
            says = last.properties[0]  # "is mine"
        else:
            says = Property("is", last)
        of_all = isinstance(parts[0], Match) and (parts[0].terminal, parts[0].value) == ("NOT", "all")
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

    def where_there_is(self, parts: list[Any]) -> Piece:
        thing = parts[1]
        is_none = isinstance(thing, Description) and (thing.determiner, thing.count) == ("no", 1)
        thing = Description(thing.noun, "a", thing.properties) if is_none else thing
        return Piece("relative", Property(parts[0].value, thing, is_none, inverse=True))

    def reverse(self, parts: list[Match]) -> Property:
        if parts[-1].value == "from":  # "which upstairs lights are off" is not about rooms
            raise misfit()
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
