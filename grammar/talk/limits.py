"""Prohibitions that are not said with a plain "never" and a verb."""

from __future__ import annotations

from typing import Any

from wayword.grammar.talk.requests import RequestBuilder
from wayword.grammar.trees.complements import Strands
from wayword.grammar.trees.frames import with_object
from wayword.grammar.trees.phrases import Piece, misfit
from wayword.grammar.trees.route_clauses import are_rooms, ban, destination, likeliest
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Clause,
    Description,
    Do,
    InOrder,
    Never,
    Pronoun,
    Property,
    Role,
    Together,
)


class LimitBuilder(RequestBuilder):
    def never_be(self, parts: list[Strands]) -> Clause:
        first, *others = parts[0].strands
        if first[0].kind != "link":
            raise misfit()
        return Never(self._state(parts[0]._replace(strands=[[Piece("head", Property("", YOU)), *first], *others])))

    def only_for(self, parts: list[Strands]) -> Clause:
        """ "Only Ann may have the key"."""
        others = Description("person", "a", (Property("is", self.person(parts[0]), negated=True),))
        return Never(Do("give", (Role(OBJECT, self.noun_phrases(parts[1])[0]), Role("to", others))))

    def around(self, parts: list[Any]) -> Clause:
        """ "Go around the hall to the study"."""
        job = self.deed([parts[0], parts[2]])
        if not are_rooms(parts[1], self._lexicon) or not destination(job):
            raise misfit()
        return Together((job, ban(parts[1])))


def as_rule(clause: Clause) -> Clause:
    """ "Always wrap a vase before moving it" asks for no vase to be moved."""
    if not isinstance(clause, InOrder) or len(clause.parts) != 2 or clause.said_backwards:
        return clause
    first, second = map(likeliest, clause.parts)
    if not isinstance(first, Do) or not isinstance(second, Do) or second.filler(OBJECT) != Pronoun("it"):
        return clause
    thing = first.filler(OBJECT)
    return Never(with_object(second, thing), until=with_object(first, Pronoun("it"))) if thing else clause
