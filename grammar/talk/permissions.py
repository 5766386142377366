"""Leave that is limited by "only", which rules out all else, and the terse wordings of a notice."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise
from typing import Any

from wayword.grammar.lattice import Match
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.talk.limits import LimitBuilder
from wayword.grammar.talk.timing import When
from wayword.grammar.trees.complements import Strands, as_strands
from wayword.grammar.trees.frames import with_object
from wayword.grammar.trees.phrases import Piece, misfit
from wayword.grammar.trees.route_clauses import all_rooms_but, are_rooms, ban, is_visit, likeliest
from wayword.grammar.trees.statements import NO_STRANDS, Passive, any_for_none, is_participle
from wayword.grammar.trees.subordinates import denied, ordered
from wayword.grammar.words.closed_classes import THING
from wayword.logic.edits import readings_of
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Be,
    Clause,
    ClockTime,
    Description,
    Do,
    InOrder,
    Never,
    Property,
    Reference,
    Role,
    Timed,
    Together,
    together,
    unsettled,
)

_PLACING = ("in", "into", "on", "onto")
_HALF_A_DAY = 12 * 3600


class PermissionBuilder(LimitBuilder):
    def may_only(self, parts: list[Any]) -> Clause:
        """ "The safe may only be opened while ...", "knives may only be given to cooks"."""
        if self.is_rule and not parts[2:]:
            match likeliest(self.fact(parts)):
                case Together((Be() as state, Do() as job)):  # "only be served cold"
                    return InOrder((state, job))
        return self._limited(self._deed_of(*parts[:2]), parts[2:], has_subject=True)

    def may_only_so(self, parts: list[Any]) -> Clause:
        """ "Knives may be given only to cooks"."""
        subject, said, rest = parts
        if not isinstance(said, Passive):
            raise misfit()
        return self.may_only([subject, said._replace(rest=_joined(said.rest, rest))])

    def you_may_only(self, parts: list[Any]) -> Clause:
        is_bare = not isinstance(parts[0], Match) or parts.pop(0).value == "bare"
        is_no_job = getattr(likeliest(parts[0]), "verb", "") == "use" or any(
            one[:2] == ("JOINT", "but") and other.terminal == "YOU_MAY_ONLY" for one, other in pairwise(self.labels)
        )
        if is_bare and not (is_no_job and parts[1:] and getattr(parts[1], "value", "") == "while"):
            self._check_is_rule()
        return self._limited(parts[0], parts[1:], has_subject=False)

    def you_may_if(self, parts: list[Any]) -> Clause:
        return self._limited(parts[0], parts[1:], has_subject=False)

    def anywhere_but(self, parts: list[Any]) -> Clause:
        """ "The scissors may be taken anywhere except the nursery". With "not", they may only be taken there."""
        if not isinstance(said := parts[1], Passive) or said.rest != NO_STRANDS:
            raise misfit()
        places = self.noun_phrases(parts[2])[0]
        if said.denied:
            return self._nowhere_but(said.verb, self.noun_phrases(parts[0])[0], places)
        return self.not_allowed([parts[0], Strands([[Piece("link", Property("in", places))]], [])])

    def never_elsewhere(self, parts: list[Any]) -> Clause:
        """ "Never put it anywhere but the sink", "don't go anywhere except the hall"."""
        said, *things, rest = parts
        verb, places = said.value, self.noun_phrases(rest)[0]
        if things:
            return self._nowhere_but(verb, things[0], places)
        if not self._lexicon.is_visit(verb, ["to"]) or not are_rooms(places, self._lexicon):
            raise misfit()
        return ban(all_rooms_but([places]))

    def _nowhere_but(self, verb: str, things: Reference, places: Reference) -> Clause:
        sets_down = self._lexicon.accepts(verb, {OBJECT, "in"})
        job = Do(verb, (Role(OBJECT, things), Role("in" if sets_down else "to", places)))
        if not self._lexicon.accepts(verb, {role.word for role in job.roles}):
            raise misfit()
        if not are_rooms(places, self._lexicon):
            return self._limited(job, [], has_subject=True)
        others = all_rooms_but([places])
        if sets_down:  # it may be carried through them
            return Never(Be(things, (Property("in", others),)))
        return Never(Do(verb, (Role(OBJECT, things), Role("to", others))))

    def only_allowed_in(self, parts: list[Strands]) -> Clause:
        """ "Drinks are only allowed in the foyer and the office"."""
        things, rooms = (self.noun_phrases(each)[0] for each in parts)
        if not are_rooms(rooms, self._lexicon):
            raise misfit()
        return ban(all_rooms_but([rooms])) if things == YOU else self._nowhere_but("take", things, rooms)

    def none_of_these_done(self, parts: list[Any]) -> Clause:
        """ "The safe is not to be opened or moved"."""
        if parts[1].value:
            raise misfit()
        return Together(tuple(self.forbidden_fact([parts[0], Passive(verb.value, NO_STRANDS)]) for verb in parts[2:]))

    def stays_there(self, parts: list[Strands]) -> Clause:
        """ "The trophy lives in the cabinet and must stay there"."""
        return self.keep([Match("KEEP", "keep", 0), _joined(*parts)])

    def not_for(self, parts: list[Strands]) -> Clause:
        """ "The wine is not for Sam", "the garage is off limits to Sam", "the sink is not for boots"."""
        self._check_is_rule()
        first, second = (self.noun_phrases(each)[0] for each in parts)
        match self._sort(first), self._sort(second):
            case "portable", "person":
                return Never(Do("give", (Role(OBJECT, first), Role("to", second))))
            case ("room", "person") | ("fixed", "portable"):
                verb = "lead" if self._sort(second) == "person" else "put"
                return Never(Do(verb, (Role(OBJECT, second), Role("to", first))))
        raise misfit()

    def confined(self, parts: list[Strands]) -> Clause:
        """ "The robot is restricted to the ground floor"."""
        rooms = self.noun_phrases(parts[1])[0]
        if self.noun_phrases(parts[0])[0] != YOU or not are_rooms(rooms, self._lexicon):
            raise misfit()
        return ban(all_rooms_but([rooms]))

    def kept_clear(self, parts: list[Strands]) -> Clause:
        """ "Keep the shelf clear of cups". Said to the robot, that may also ask for it to be cleared."""
        self._check_is_rule()
        place, anything = self.noun_phrases(parts[0])[0], Description(THING, "a")
        if not parts[1:] and self._sort(place) == "room":
            return Never(Be(anything, (Property("placed on", place),)))
        things = self.noun_phrases(parts[1])[0] if parts[1:] else anything
        if self._sort(place) not in ("fixed", "room") or (parts[1:] and self._sort(things) != "portable"):
            raise misfit()
        return Never(Do("put", (Role(OBJECT, things), Role("to", place))))

    def only_so(self, parts: list[Any]) -> Clause:
        """ "Give knives only to cooks"."""
        self._check_is_rule()
        return self._limited(self._job(parts[0].value, _joined(*parts[1:])), [], has_subject=True)

    def only_may(self, parts: list[Any]) -> Clause:
        """ "Only clean mugs may be given to guests", "only one door may be open"."""
        allowed = self.noun_phrases(parts[0])[0]
        if too_many := self._one_too_many(allowed):
            return Never(self.fact([as_strands(too_many), parts[1]]))
        self._check_ends()
        return Never(self._deed_of(as_strands(self.all_but(allowed)), parts[1]))

    def reserved(self, parts: list[Strands]) -> Clause:
        """ "The top shelf is for glasses only", "the key is reserved for Ann"."""
        self._check_is_rule()
        self._check_ends()
        first, second = (self.noun_phrases(each)[0] for each in parts)
        if self._sort(first) == "portable" and self._sort(second) == "person":
            return Never(Do("give", (Role(OBJECT, first), Role("to", self.all_but(second)))))
        if self._sort(first) == "fixed" and self._sort(second) == "portable":
            return Never(Do("put", (Role(OBJECT, self.all_but(second)), Role("to", first))))
        raise misfit()

    def notice(self, parts: list[Strands]) -> Clause:
        """ "No food in the lab"."""
        self._check_is_rule()
        things = any_for_none(parts[0])
        links = [piece.says.word for strand in parts[0].strands for piece in strand if piece.kind == "link"]
        if not things or len(links) != 1 or links[0] not in (*_PLACING, "to", "for", "next to"):
            raise misfit()
        place = things.strands[-1][-1].says.target
        if things.strands[-1][-1].kind != "link" and self._sort(place) not in ("room", "fixed"):
            raise misfit()
        if self._sort(place) != "person":
            return Never(self._job("put", things))
        last = [*things.strands[-1][:-1], Piece("link", Property("to", place))]
        return Never(self._job("give", things._replace(strands=[*things.strands[:-1], last])))

    def _check_is_rule(self) -> None:
        """Said to the robot, the same words would be an order or a report."""
        if not self.is_rule:
            raise misfit()

    def _check_ends(self) -> None:
        """Whatever followed would be a likelier thing for "only" to be about. With "should", it may be a job too."""
        if any(label.value == "duty" for label in self.labels):
            self._check_is_rule()
        if any(label.terminal not in ("_STOP", "JOINT") for label in self.labels[self.read - 1 : self.read]):
            raise misfit()

    def _deed_of(self, subject: Strands, said: Strands | Passive) -> Clause:
        """A participle is about the step, and not about the state that it leaves."""
        job = self.fact([subject, said])
        if is_participle(said) or not isinstance(likeliest(job), Do | Be):
            raise misfit()
        return job

    def _limited(self, job: Clause, limit: list[Any], *, has_subject: bool) -> Clause:
        match likeliest(job):
            case Do(_, (Role("object", things), *_)) as deed if not limit and (too_many := self._one_too_many(things)):
                return Never(with_object(deed, too_many))  # "only carry one thing"
        self._check_ends()
        if not limit:
            others = [each for reading in readings_of(job) if (each := self._elsewhere(reading, has_subject))]
            if not others:
                raise NotUnderstood('I cannot tell what "only" rules out.')
            return unsettled(others)
        if isinstance(when := limit[0], When):
            return _outside(when, job)
        word, condition = limit
        facts = condition.parts if isinstance(condition, Together) else (condition,)
        if all(contraries := [denied(likeliest(fact)) for fact in facts]):
            return together([ordered(Never(job), "while", each, main_first=True) for each in contraries if each])
        if word.value != "after":
            raise NotUnderstood('I cannot tell when that is ruled out: say "never ... while ...".')
        return Never(job, until=condition)

    def _elsewhere(self, job: Clause, has_subject: bool) -> Clause | None:
        """The ban on the same job with anything else in its last role."""
        if not isinstance(job, Do) or not job.roles:
            return None
        *roles, last = job.roles
        if are_rooms(last.filler, self._lexicon):  # what is taken to one room passes through others
            return ban(all_rooms_but([last.filler])) if is_visit(job) and not roles and last.word != "via" else None
        if last.word == OBJECT and has_subject and not roles:
            return None
        others = self.all_but(last.filler)
        if last.word not in _PLACING or not roles:
            return Never(replace(job, roles=(*roles, Role(last.word, others))))
        on_the_floor = Never(Be(roles[0].filler, (Property("on floor"),)))
        return Together((Never(replace(job, roles=(*roles, Role("to", others)))), on_the_floor))


def _outside(hours: When, job: Clause) -> Clause:
    """With no am or pm, the hours that are allowed are those of the day."""
    start, end = hours.time, hours.end
    if not isinstance(start, ClockTime) or not end or (start.either_half and start.seconds < _HALF_A_DAY // 2):
        raise NotUnderstood('Say which hours are ruled out: "never ... between 22:00 and 06:00".')
    is_later = end.either_half and end.seconds <= start.seconds
    return Timed(Never(job), "between", ClockTime(end.seconds + _HALF_A_DAY * is_later), ClockTime(start.seconds))


def _joined(first: Strands, second: Strands) -> Strands:
    if second.strands[0][0].kind != "link":
        raise misfit()
    strands = [*first.strands[:-1], first.strands[-1] + second.strands[0], *second.strands[1:]]
    return Strands(strands, first.joints + second.joints)
