"""Questions about the world, as inquiries."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from typing import Any, NamedTuple

from wayword.grammar.lattice import Match
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.scanning.degrees import is_comparative
from wayword.grammar.talk.provisos import ProvisoBuilder
from wayword.grammar.trees.complements import Strands
from wayword.grammar.trees.phrases import (
    PLACES,
    AnyOf,
    AnyOne,
    Piece,
    Storey,
    misfit,
    with_places_in_subject,
    with_properties,
)
from wayword.grammar.trees.statements import Passive
from wayword.grammar.words.closed_classes import THING
from wayword.logic.edits import readings_of
from wayword.logic.instructions import (
    COMPARISONS,
    HERE,
    ONE,
    YOU,
    Be,
    Clause,
    Description,
    Do,
    Either,
    Inquiry,
    Keep,
    Level,
    Never,
    Pronoun,
    Property,
    Reference,
    Several,
    nodes,
    rewrite,
    unsettled,
)

_OPPOSITES = ({"open", "closed"}, {"open", "shut"}, {"on", "off"}, {"locked", "unlocked"}, {"clean", "dirty"})


class Asked(NamedTuple):
    """ "which red cups", "who", "how many"."""

    kind: Any
    strand: list[Piece]


class QuestionBuilder(ProvisoBuilder):
    def asked(self, parts: list[Any]) -> Asked:
        word, *pieces = parts
        if any(isinstance(part, Match) for part in pieces):  # "how many apples and oranges"
            pieces = [_head(self.noun_phrases(self.statement(pieces))[0])] if word.terminal == "WHICH" else pieces
        if any(isinstance(part, Match) for part in pieces):
            raise misfit()
        if word.terminal == "WHAT":
            return Asked("which", [_head(word.value), *pieces])
        if pieces and pieces[0].kind != "head":
            raise misfit()
        return Asked(word.value, pieces or [_head(Description(THING if word.value == "which" else ONE, "all"))])

    def which_is(self, parts: list[Any]) -> Clause:
        asked, said, *among = parts
        if isinstance(said, Passive):
            raise misfit()
        facts = readings_of(self.fact([Strands([asked.strand], []), said]))
        choices = [Property("is", self.noun_phrases(given)[0]) for given in among]
        return self._which(asked.kind, facts, choices)

    def which_exists(self, parts: list[Any]) -> Clause:
        """ "how many beds are there", "what the largest things are", "what you are holding"."""
        asked, *pieces = parts
        strand = asked.strand + pieces
        first = strand[0].says.target
        if len(strand) > 1 and strand[1].kind == "head" and _is_any_thing(first):
            return self.name([Strands([strand[1:]], [])])
        is_bare = len(strand) == 1 and isinstance(first, Description) and first.noun in (ONE, THING, "person")
        if is_bare and not self._says("_EXISTS") and not self._is_ranked_among(first):
            raise misfit()
        if asked.kind == "which" and not self._says("_EXISTS", "_AS_IT_IS") and strand[-1].kind != "relative":
            raise misfit()
        return self._which(asked.kind, self._existing(Strands([strand], [])))

    def which_inverted(self, parts: list[Any]) -> Clause:
        """ "Which ward is Ann in", "what are you holding"."""
        asked, subject, word = parts
        about = Property(word.value, self.noun_phrases(Strands([subject], []))[0], inverse=True)
        if isinstance(word.value, Property):  # a domain's "holding" says nothing of who does
            if about.target != YOU or self._lexicon.profile.has_house_words:
                raise misfit()
            about = word.value
        things = self.noun_phrases(Strands([asked.strand], []))
        return self._which(asked.kind, [Be(each, (about,)) for each in things])

    def which_needs(self, parts: list[Any]) -> Clause:
        """ "Which plants need watering?"."""
        asked, verb = parts[0], parts[1].value
        done = next(filter(self._lexicon.can_change, (verb + "ed", verb + "d", verb + verb[-1] + "ed")), None)
        if not done:
            raise misfit()
        lacking = Property("dirty") if done in ("washed", "cleaned") else Property(done, negated=True)
        return self._which(
            asked.kind, [Be(each, (lacking,)) for each in self.noun_phrases(Strands([asked.strand], []))]
        )

    def home_of(self, parts: list[Strands]) -> Clause:
        return self.attribute([Match("ATTRIBUTE", "home", 0), *parts])

    def whose_is(self, parts: list[Any]) -> Clause:
        """ "Whose mug is on the counter?"."""
        facts = [] if isinstance(parts[1], Passive) else readings_of(self.fact(parts))
        things = [with_properties(each.subject, each.properties) for each in facts if isinstance(each, Be)]
        if not things or any(isinstance(node, Pronoun) for node in nodes(things[0])):
            raise misfit()
        return unsettled([Inquiry("attribute", Be(each), "owner") for each in things])

    def weight_of(self, parts: list[Strands]) -> Clause:
        return self.attribute([Match("ATTRIBUTE", "weight", 0), *parts])

    def name(self, parts: list[Strands]) -> Clause:
        """ "Name the three largest things on the desk"."""
        things = [each for each in self.noun_phrases(parts[0]) if isinstance(each, Description)]
        things = [each for each in things if each.determiner != "no" and all(p.word != "to" for p in each.properties)]
        return self._which("which", [Be(each) for each in things if each.properties or each.determiner == "all"])

    def where_is(self, parts: list[Any]) -> Clause:
        kind: Any = parts[0].value if len(parts) > 1 else "where"
        return unsettled([Inquiry(kind, Be(each)) for each in self.noun_phrases(parts[-1])])

    def attribute(self, parts: list[Any]) -> Clause:
        things = self.noun_phrases(parts[1])
        return unsettled([Inquiry("attribute", Be(each), parts[0].value) for each in things])

    def asked_within(self, parts: list[Any]) -> Clause:
        """ "In the sink, which is the heaviest?"."""
        (link, *rest), inquiry = parts
        if link.says.word not in PLACES:
            raise misfit()
        place = self.noun_phrases(Strands([[_head(link.says.target), *rest]], []))[0]
        return _narrowed(inquiry, lambda subject: with_properties(subject, [Property(link.says.word, place)]))

    def asked_among(self, parts: list[Any]) -> Clause:
        """ "Of the things on the desk, which three are the thinnest?"."""
        whole = self.noun_phrases(Strands([parts[0]], []))[0]

        def among(subject: Reference) -> Reference:
            if isinstance(subject, Description) and isinstance(whole, Description) and subject.noun in (ONE, THING):
                return replace(subject, noun=whole.noun, properties=whole.properties + subject.properties)
            return with_properties(subject, [Property("is", whole)])

        return _narrowed(parts[1], among)

    def asked_state(self, parts: list[Any]) -> Clause:
        """ "the fridge open", "the door still locked"."""
        given: Strands = parts[0]
        if len(parts) > 1:
            first, *rest = parts[2]
            if parts[1].value in ("never", "keep") or (parts[1].value == "not" and first.kind == "particle"):
                raise misfit()
            first = replace(first, says=replace(first.says, negated=parts[1].value == "not"))
            given = given._replace(strands=[*given.strands[:-1], [*given.strands[-1], first, *rest]])
        pieces = [piece for strand in given.strands for piece in strand]
        goals = [piece.says.target for piece in pieces if (piece.kind, piece.says.word) == ("link", "to")]
        if any(goal not in (HERE, Pronoun("there")) and not isinstance(goal, Storey) for goal in goals):
            raise misfit()
        if len(pieces) > 2 and {piece.says.word for piece in pieces[-2:]} in _OPPOSITES:  # "open or shut"
            given = Strands([pieces[:-1]], [])
        compared = next((piece for piece in pieces[1:] if piece.says.word in COMPARISONS), pieces[-1])
        if compared.kind == "relative" and not any(piece.kind in ("result", "particle") for piece in pieces):
            main = replace(compared, kind="main")  # "is it heavier than the box", "is it on the left"
            strands = [[main if piece is compared else piece for piece in each] for each in given.strands]
            return self._state(given._replace(strands=strands), starts_at=main)
        owner = pieces[-1].says.target if pieces[-1].kind == "head" and len(given.strands[0]) > 1 else None
        if isinstance(owner, Description) and owner.noun == ONE and len(owner.properties) == 1:  # "is it mine"
            given = Strands([[*pieces[:-1], Piece("main", owner.properties[0])]], [])
        return self._state(given)

    def is_it(self, parts: list[Any]) -> Clause:
        """ "Is it in the sink or the cupboard?" asks where it is."""
        fact = readings_of(parts[-1])[0]
        states = [
            each
            for part in (fact.parts if isinstance(fact, Either) else [fact])
            if isinstance(part, Be)
            for each in part.properties
        ]
        choices = [node for each in states for node in nodes(each) if isinstance(node, Several) and node.either]
        if not choices and not isinstance(fact, Either):
            return self.whether(parts[-1:])
        about = [node for each in states for node in nodes(each) if isinstance(node, Property) and node.word != "is"]
        first = fact.parts[0] if isinstance(fact, Either) else fact
        if not isinstance(first, Be) or about[0].word not in (*PLACES, "with"):
            raise NotUnderstood("I can only answer yes or no: ask about one of the choices.")
        return Inquiry("where", Be(first.subject))

    def is_so(self, parts: list[Match]) -> Clause:
        """ "Is the hand empty?", in a PDDL domain."""
        return self.whether([Do(parts[1].value)])

    def is_done(self, parts: list[Any]) -> Clause:
        """ "Has the guest been served?", where the domain has no adjective for that."""
        if self._lexicon.profile.has_house_words:
            raise misfit()
        return self.whether([self._job(parts[-1].value, parts[-2])])

    def has_it_been(self, parts: list[Any]) -> Clause:
        subject, (first, *rest) = parts
        return self.whether(
            [self._state(subject._replace(strands=[*subject.strands[:-1], [*subject.strands[-1], first, *rest]]))]
        )

    def does_it(self, parts: list[Any]) -> Clause:
        """ "Does Ann have the torch?"."""
        subject, relation, thing = parts
        said = [Property(relation.value, each) for each in self.noun_phrases(Strands([thing], []))]
        return self.whether([unsettled([Be(self.noun_phrases(subject)[0], (each,)) for each in said])])

    def is_there(self, parts: list[Strands]) -> Clause:
        facts = [each for each in self._existing(parts[0]) if isinstance(each, Be)]
        some = [replace(each, subject=_any_one(each.subject)) for each in facts if _is_indefinite(each.subject)]
        if not some:
            raise misfit()
        return self.whether([unsettled([*some])])

    def whether(self, parts: list[Clause]) -> Clause:
        has_deed = any(isinstance(node, Do) for node in nodes(parts[0])) and self._lexicon.profile.has_house_words
        if has_deed or any(isinstance(node, Never | Keep | Level) for node in nodes(parts[0])):
            raise NotUnderstood("I can only find out how things are now.", "unsupported")

        def asked(node: Any) -> Any:
            if not isinstance(node, Be):
                return node
            return with_places_in_subject(
                replace(node, subject=_any_one(node.subject)) if isinstance(node.subject, AnyOf | AnyOne) else node
            )

        return unsettled([Inquiry("whether", rewrite(each, asked)) for each in readings_of(parts[0])])

    def _existing(self, given: Strands) -> Sequence[Clause]:
        """ "mugs on the desk", or else "lights on upstairs"."""
        with suppress(NotUnderstood):
            return [Be(each) for each in self.noun_phrases(given)]
        if given.strands[0][0].kind != "head":
            raise misfit()
        return readings_of(self._state(given))

    def _which(self, kind: Any, facts: Sequence[Clause], among: Sequence[Property] = ()) -> Clause:
        asked = (self._as_asked(with_places_in_subject(each), among) for each in facts if isinstance(each, Be))
        if not (inquiries := [Inquiry(kind, each) for each in asked if each]):
            raise misfit()
        return unsettled([*inquiries])

    def _as_asked(self, fact: Be, among: Sequence[Property]) -> Be | None:
        """Its subject is all that could be the answer or, with a superlative, just those that are."""
        subject, said = with_properties(fact.subject, among), list(fact.properties)
        if isinstance(subject, Pronoun):
            subject = Description(THING, "all", (Property("is", subject),))
        if not isinstance(subject, Description):
            return fact if isinstance(subject, Several) else None
        if said and said[0].word == "is" and not said[0].negated and not isinstance(said[0].target, Several):
            same = said.pop(0).target
            is_role = subject.noun == "person" and isinstance(same, Description) and same.determiner == "the"
            if not isinstance(same, Description) or (_is_any_thing(subject) and not same.properties and not is_role):
                return None  # "what is a mug?"
            noun = subject.noun if same.noun in (ONE, THING) else same.noun
            if noun == subject.noun or subject.noun in (THING, ONE, "person"):
                determiner = same.determiner if _is_any_thing(subject) else subject.determiner
                count = max(subject.count, same.count)
                subject = Description(noun, determiner, subject.properties + same.properties, count)
            else:
                said.insert(0, Property("is", same))
        whole = replace(subject, properties=(*subject.properties, *said))
        if not self._is_ranked_among(whole):
            return Be(Description(subject.noun, "all", subject.properties), tuple(said))
        is_several = subject.determiner == "all" and subject.count == 1 and not _is_any_thing(subject)
        return Be(Description(whole.noun, "all" if is_several else "the", whole.properties, whole.count))

    def _is_ranked_among(self, things: Reference | None) -> bool:
        words = [each for each in things.properties if not each.target] if isinstance(things, Description) else []
        return any(self._is_ranked(each) or is_comparative(each.word, self._lexicon) for each in words)

    def _says(self, *terminals: str) -> bool:
        return any(label.terminal in terminals for label in self.labels)


def _head(reference: Reference | None) -> Piece:
    return Piece("head", Property("", reference))


def _is_any_thing(reference: Reference | None) -> bool:
    """ "what" or "who"."""
    is_all = isinstance(reference, Description) and reference.determiner == "all" and not reference.bare_plural
    return is_all and isinstance(reference, Description) and reference.noun in (THING, "person")


def _is_indefinite(reference: Reference) -> bool:
    if isinstance(reference, Several):
        return all(map(_is_indefinite, reference.parts))
    return isinstance(reference, Description) and reference.determiner != "the"


def _any_one(reference: Reference) -> Reference:
    if isinstance(reference, Several):
        return replace(reference, parts=tuple(map(_any_one, reference.parts)))
    if isinstance(reference, Description) and reference.determiner in ("all", "name"):
        return Description(reference.noun, "a", reference.properties)
    return reference


def _narrowed(inquiry: Clause, change: Any) -> Clause:
    def narrowed(node: Any) -> Any:
        is_asked = isinstance(node, Inquiry) and isinstance(node.fact, Be)
        return replace(node, fact=replace(node.fact, subject=change(node.fact.subject))) if is_asked else node

    return rewrite(inquiry, narrowed)
