"""Prohibitions that are not said with a plain "never" and a verb."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from wayword.grammar.lattice import Match
from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.talk.requests import RequestBuilder
from wayword.grammar.trees.complements import Strands
from wayword.grammar.trees.frames import again, with_object
from wayword.grammar.trees.phrases import Piece, coordinate, is_plural, misfit, whole_phrase
from wayword.grammar.trees.repeats import repeated
from wayword.grammar.trees.route_clauses import all_rooms_but, are_rooms, ban, destination, likeliest
from wayword.grammar.trees.sequencing import inside, sequence, unmarked
from wayword.grammar.trees.tails import one_by_one
from wayword.grammar.words.closed_classes import THING, Repeats
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Clause,
    Description,
    Do,
    Either,
    InOrder,
    Never,
    Pronoun,
    Property,
    Reference,
    Role,
    Several,
    Tell,
    Together,
    Unsettled,
)

_BETWEEN_FLOORS = ("stairs", "lift", "elevator")


class LimitBuilder(RequestBuilder):
    def never_be(self, parts: list[Strands]) -> Clause:
        first, *others = parts[0].strands
        if first[0].kind != "link":
            raise misfit()
        return Never(self._state(parts[0]._replace(strands=[[Piece("head", Property("", YOU)), *first], *others])))

    def without_leaving(self, parts: list[Any]) -> Any:
        return inside(parts[0], lambda main: Together((main, self.not_left(parts[1:]))))

    def off_limits(self, parts: list[Strands]) -> Clause:
        return Never(self._job("use" if self._lexicon.accepts("use", {OBJECT}) else "avoid", parts[0]))

    def never_both(self, parts: list[Any]) -> Clause:
        """ "Don't visit both the hall and the study" allows either alone."""
        (head, *rest), *others = parts[-1].strands
        first = Piece("link", Property(parts[1].value, head.says.target)) if len(parts) > 2 else head
        return self._not_all(parts[0].value, parts[-1]._replace(strands=[[first, *rest], *others]))

    def never_both_to(self, parts: list[Any]) -> Clause:
        """ "Never give Ann both the pen and the map"."""
        verb, person, things = parts
        first, *others = things.strands
        return self._not_all(verb.value, things._replace(strands=[[self.head([person]), *first], *others]))

    def _not_all(self, verb: str, given: Strands) -> Clause:
        jobs = one_by_one(likeliest(self._job(verb, given)))
        if len(jobs) < 2:
            raise Ambiguous('I cannot tell whether one alone is allowed: name each, or say "neither".')
        return Either(tuple(map(Never, jobs)))

    def without(self, parts: list[Any]) -> Any:
        def limited(main: Clause) -> Clause:
            if isinstance(main, Never) and main.until is None:  # "don't leave without closing it"
                return Never(main.body, parts[1])
            return Together((main, Never(parts[1])))

        return inside(parts[0], limited)

    def not_that_way(self, parts: list[Any]) -> Any:
        """ "Wash it, but not in the sink"."""

        def limited(main: Clause) -> Clause:
            if isinstance(main, Unsettled):
                return Unsettled(tuple(map(limited, main.readings)))
            role = Role(parts[1].value, parts[2])
            subject = main.filler(OBJECT) if isinstance(main, Do) else None
            if not isinstance(main, Do) or not subject or not self._lexicon.senses(main.verb, [OBJECT, role.word]):
                raise NotUnderstood(f'I cannot tell what "not {role.word}" rules out.')
            is_definite = isinstance(subject, Description) and subject.determiner in ("the", "name")
            same = subject if is_definite else again(subject)
            return Together((main, Never(Do(main.verb, (Role(OBJECT, same), role)))))

        return inside(parts[0], limited)

    def not_via(self, parts: list[Any]) -> Any:
        return inside(parts[0], lambda main: Together((main, self.avoid(parts[1:]))))

    def not_via_any(self, parts: list[Any]) -> Any:
        """ "using neither lift", "using neither the lift nor the stairs"."""
        ways = [whole_phrase(strand) for strand in parts[1].strands]
        if not set(parts[1].joints) <= {",", "or"} or not all(are_rooms(way, self._lexicon) for way in ways):
            raise misfit()
        each = [Description(way.noun, "a", way.properties) if isinstance(way, Description) else way for way in ways]
        return inside(parts[0], lambda main: Together((main, ban(coordinate(each, either=True)))))

    def forbidden_deed(self, parts: list[Any]) -> Any:
        """ "Opening the safe is forbidden"."""
        return self.tail([Never(parts[0]), parts[1]]) if parts[1:] else Never(parts[0])

    def instead_first(self, parts: list[Any]) -> Clause:
        """ "Rather than washing it, bin it"."""
        return Together((Never(parts[0]), sequence(parts[1])))

    def visits(self, parts: list[Any]) -> Clause:
        """ "Make three trips to the store"."""
        return repeated(self._job("visit", parts[1]), parts[0].value, self._lexicon)

    def allowed_so_often(self, parts: list[Any]) -> Clause:
        """ "You may open it twice at most" is a limit. Other leave asks for nothing."""
        if isinstance(parts[0], Match):
            job, count = self._job("visit", parts[1]), parts[0].value if len(parts) == 2 else None
        else:
            job, count = parts[0], parts[1].value if parts[1:] else None
        count = Repeats(1, 1) if count == "once" else count
        if not isinstance(count, Repeats) or count.most is None or count.is_excluded:
            raise misfit()
        return repeated(job, Repeats(0, count.most), self._lexicon)

    def only_for(self, parts: list[Strands]) -> Clause:
        """ "Only Ann may have the key"."""
        others = self.all_but(self.person(parts[0]))
        return Never(Do("give", (Role(OBJECT, self.noun_phrases(parts[1])[0]), Role("to", others))))

    def only_in(self, parts: list[Any]) -> Clause:
        """ "Only clean bowls may go in the locker"."""
        things = self.noun_phrases(parts[0])[0]
        if not isinstance(things, Description) or parts[1][0].kind != "link":
            raise misfit()
        others = self._one_too_many(things) or self.all_but(things)
        return Never(self._job("put", Strands([[Piece("head", Property("", others)), *parts[1]]], [])))

    def _one_too_many(self, allowed: Reference) -> Description | None:
        is_counted = any(label.terminal == "NUMBER" for label in self.labels[: self.read])
        if not is_counted or not isinstance(allowed, Description) or allowed.determiner not in ("a", "exactly"):
            return None
        return Description(allowed.noun, "a", allowed.properties, allowed.count + 1)

    def all_but(self, allowed: Reference) -> Description:
        """What "only" rules out: of "only clean bowls", the other bowls; of "only Ann", the other people."""
        if isinstance(allowed, Description) and len(allowed.properties) == 1 and allowed.determiner == "all":
            state = allowed.properties[0]
            return Description(allowed.noun, "a", (replace(state, negated=not state.negated),))
        noun = "person" if self._sort(allowed) == "person" or getattr(allowed, "noun", "") == "owner" else THING
        return Description(noun, "a", (Property("is", allowed, negated=True),))

    def never_speak(self, parts: list[Strands]) -> Clause:
        return Never(Tell(self.person(parts[0])))

    def only_via(self, parts: list[Any]) -> Any:
        """ "Only through the hall" also asks to pass through it, which "using only" does not.

        "Using only the stairs" rules out the other ways between floors, and not the corridors.
        """
        main, word, ways = parts
        allowed, end = [whole_phrase(strand) for strand in ways.strands], destination(unmarked(main))
        if not end or not all(are_rooms(place, self._lexicon) for place in (end, *allowed)):
            raise NotUnderstood('I can only use "only" of the rooms on the way to a room.')

        def limited(job: Clause) -> Clause:
            is_one_way = word.value == "through" and len(allowed) == 1 and not is_plural(allowed[0])
            if is_one_way and isinstance(plain := likeliest(job), Do) and not plain.filler("via"):
                job = replace(plain, roles=(*plain.roles, Role("via", allowed[0])))
            others = all_rooms_but([end, *allowed])
            shafts = Several(tuple(replace(others, noun=noun) for noun in _BETWEEN_FLOORS), either=True)
            changes_floor = all({*getattr(way, "noun", "").split()} & {*_BETWEEN_FLOORS} for way in allowed)
            return Together((job, ban(shafts if changes_floor else others)))

        return inside(main, limited)

    def around(self, parts: list[Any]) -> Clause:
        """ "Go around the hall to the study"."""
        job = self.deed([parts[0], parts[2]])
        if not are_rooms(parts[1], self._lexicon) or not destination(job):
            raise misfit()
        return Together((job, ban(parts[1])))


def as_rule(clause: Clause) -> Clause:
    """ "Always wrap a vase before moving it" asks for no vase to be moved."""
    if not isinstance(clause, InOrder) or len(clause.parts) != 2 or clause.said_backwards or clause.said_with_after:
        return clause
    first, second = map(likeliest, clause.parts)
    if not isinstance(first, Do) or not isinstance(second, Do) or second.filler(OBJECT) != Pronoun("it"):
        return clause
    thing = first.filler(OBJECT)
    return Never(with_object(second, thing), until=with_object(first, Pronoun("it"))) if thing else clause
