"""Clauses about states: "the lamp is on", "it must be washed", "keep it shut"."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace
from itertools import takewhile
from typing import Any, NamedTuple

from wayword.grammar.compiled import word_class
from wayword.grammar.lattice import Match
from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.scanning.degrees import is_superlative
from wayword.grammar.trees.complements import Divider, Frame, Strands, as_strands
from wayword.grammar.trees.frames import FrameBuilder
from wayword.grammar.trees.phrases import Piece, Storey, is_plural, misfit
from wayword.grammar.trees.route_clauses import all_rooms_but, are_rooms, ban, is_floor, likeliest
from wayword.grammar.trees.subordinates import denied
from wayword.grammar.trees.tails import with_tail
from wayword.grammar.words.closed_classes import THING
from wayword.logic.edits import readings_of
from wayword.logic.instructions import (
    HERE,
    OBJECT,
    ONE,
    SPEAKER,
    YOU,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    Either,
    If,
    InOrder,
    Keep,
    Never,
    Pronoun,
    Property,
    Role,
    Several,
    Together,
    nodes,
    rewrite,
    together,
    unsettled,
)

_OF_THINGS = ("from", "of", "for", "out of", "without")  # "I want the mug from the shelf" says which mug
NO_STRANDS = Strands([[]], [])


class Passive(NamedTuple):
    verb: str
    rest: Strands
    denied: bool = False
    others: tuple[Any, ...] = ()  # further passives: "washed and put away"
    in_order: bool = False


class StatementBuilder(FrameBuilder):
    def strands(self, parts: list[Any]) -> Strands:
        return Strands(parts[::2], ["and" if token.value == "with" else token.value for token in parts[1::2]])

    def facts(self, parts: list[Any]) -> Clause:
        joints = {token.value for token in parts[1::2]}
        if len(joints) > 1:
            raise Ambiguous('I cannot tell how "and" and "or" are grouped.')
        return Either(tuple(parts[::2])) if joints == {"or"} else together(parts[::2])

    def statement(self, parts: list[Any]) -> Strands:
        split = next((i for i, part in enumerate(parts) if isinstance(part, Match)), len(parts))
        return self.strands([parts[:split], *parts[split:]])

    def participle(self, parts: list[Any]) -> Passive:
        return Passive(parts[0].value, parts[1] if len(parts) > 1 else NO_STRANDS)

    def passive(self, parts: list[Any]) -> Passive:
        first, *others = (part for part in parts if isinstance(part, Passive))
        words = {part.value for part in parts if isinstance(part, Match)}
        return first._replace(denied=bool(words & {"not", "never"}), others=tuple(others), in_order="then" in words)

    def fact(self, parts: list[Any]) -> Clause:
        subject, said = parts
        if isinstance(said, Passive) and subject.joints and (anything := any_for_none(subject)):
            return self.forbidden_fact([anything, said])  # "neither a nor b is to be opened"
        if subject.joints and any_for_none(subject) and is_participle(said):  # it is likelier about the step
            raise misfit()
        rest: Strands = said.rest if isinstance(said, Passive) else said
        rest = _without_agent(rest) if isinstance(said, Passive) else _with_state_of_what_is_had(rest)
        last = subject.strands[-1] + rest.strands[0]
        whole = Strands([*subject.strands[:-1], last, *rest.strands[1:]], subject.joints + rest.joints)
        if isinstance(said, Passive):
            several = len(subject.strands) > 1 or is_plural(subject.strands[0][0].says.target)
            same = Piece("head", Property("", Pronoun("them" if several else "it")))
            jobs = [self._job(said.verb, whole)]
            for other in said.others:
                jobs.append(
                    self._job(
                        other.verb,
                        other.rest._replace(strands=[[same, *other.rest.strands[0]], *other.rest.strands[1:]]),
                    )
                )
            job = InOrder(tuple(jobs)) if said.in_order else together(jobs)
            return Never(job) if said.denied != (said.verb == "avoid") else job
        main = rest.strands[0][0]
        if any(piece.kind == "head" for strand in subject.strands for piece in strand[1:]):
            raise misfit()
        state = self._state(whole, starts_at=main)
        return Never(state) if main.mood == "never" else _kept(state) if main.mood else state

    def being_done(self, parts: list[Passive]) -> Clause:
        """ "before being put away"."""
        heads = [label.value for label in self.labels[: self.read] if label.terminal == "HEAD"]
        same = Pronoun("them" if heads and heads[0].plural else "it")
        return self.fact([as_strands(same), parts[0]])

    def there_is(self, parts: list[Any]) -> Clause:
        def make(frame: Frame) -> list[Clause]:
            subject = frame.pieces[0].says.target if frame.pieces else None
            if len(frame.pieces) != 1 or frame.particle or frame.pieces[0].kind != "head" or not subject:
                return []
            if isinstance(subject, Description) and subject.determiner == "name":
                subject = replace(subject, determiner="a")
            if len(parts) > 1 and parts[0].value in ("not", "never"):
                if not isinstance(subject, Description) or subject.count > 1:
                    return []
                subject = replace(subject, determiner="no")
            return [Be(subject)]

        given: Strands = parts[-1]
        targets = [strand[0].says.target if strand[1:] else None for strand in given.strands]
        if given.joints and all(isinstance(each, Description) and each.determiner != "the" for each in targets):
            if len(parts) > 1 or len(joints := set(given.joints) - {","}) != 1 or not joints <= {"and", "or"}:
                raise NotUnderstood("I cannot tell what is said to be so.")
            each = tuple(self.there_is([Strands([strand], [])]) for strand in given.strands)
            return Either(each) if joints == {"or"} else Together(each)  # "a mug on the desk and a book on the bed"
        return self._divide(Divider(make, self._hangs), given, "there is")

    def empty_handed(self, _: list[Any]) -> Clause:
        return Be(YOU, (Property("has", Description(THING, "a"), negated=True),))

    def there_should_be(self, parts: list[Strands]) -> Clause:
        return self._state(parts[0])

    def keep(self, parts: list[Any]) -> Clause:
        how, given = parts[0].value, parts[1]
        first = given.strands[0]
        if how in ("stay", "end") or (how == "keep" and first[0].kind == "link"):  # "keep holding it"
            given = Strands([[Piece("head", Property("", YOU)), *first], *given.strands[1:]], given.joints)
        is_state = any(
            p.kind in ("main", "link", "result", "particle") and p.says.word not in _OF_THINGS for p in first
        )
        if how == "want" and not is_state:
            return self._job("bring", given)
        if how == "leave" and given.strands[-1][-1] == Piece("particle", Property("alone")):
            return Never(self._job("touch", Strands([*given.strands[:-1], given.strands[-1][:-1]], given.joints)))
        if how == "leave" and self._is_going_out(first):
            raise misfit()
        if how == "want" and self._lexicon.accepts("bring", {OBJECT}):
            return self._wanted(given)
        if any(piece.says.word == "for" for piece in first[:1] + first[-1:]):  # "make tea for me", "wait for Ann"
            raise misfit()
        state = self._state(given) if how in ("stay", "end") else self._and_no_others(self._state(given))
        match how, state:
            case "leave", Be(person, (Property("in", room, False),)) if room and are_rooms(room, self._lexicon):
                if self._sort(person) == "person" and person != SPEAKER:
                    return If(state, None, Do("lead", (Role(OBJECT, person), Role("to", room))))
        if how == "stay" and isinstance(state, Be) and isinstance(storey := state.properties[0].target, Storey):
            return ban(storey if state.properties[0].negated else all_rooms_but([storey]))
        if how == "stay" and isinstance(state, Be) and len(state.properties) == 1:
            rooms = state.properties[0].target
            if isinstance(rooms, Several) and are_rooms(rooms, self._lexicon):  # it may move between them
                return ban(rooms if state.properties[0].negated else all_rooms_but([*rooms.parts]))
        if how == "leave":
            return AtEnd(state, undisturbed=True)
        return _kept(state) if how in ("keep", "stay") else AtEnd(state) if how == "end" else state

    def _and_no_others(self, state: Clause) -> Clause:
        """ "Leave only the hall light on" is as much about the other lights."""
        said = likeliest(state)
        own = takewhile(lambda label: label.terminal not in ("JOINT", "_STOP"), self.labels[: self.read - 1][::-1])
        if not any(label.terminal == "_JUST" or (label.terminal == "THE" and label.length > 1) for label in own):
            return state
        if not isinstance(said, Be) or len(said.properties) > 1 or said.properties[0].target:
            raise Ambiguous('I cannot tell what "only" asks of the others.')
        contrary = replace(said.properties[0], negated=not said.properties[0].negated)
        return Together((said, Be(Description(ONE, "all", (Property("is", said.subject, negated=True),)), (contrary,))))

    def _is_going_out(self, left: list[Piece]) -> bool:
        """ "Leave the kitchen with the knife" does not leave the knife there."""
        link = left[1].says if left[1:] else Property("")
        has_load = link.word in ("with", "without") and self._sort(link.target) == "portable"
        return (has_load or link.word in ("via", "next to")) and are_rooms(left[0].says.target, self._lexicon)

    def _wanted(self, given: Strands) -> Clause:
        """ "I want the mug on the desk" says where it is to be, or else which mug to bring."""
        readings: list[Clause] = []
        for read in (self._state, lambda strands: self._job("bring", strands)):
            with suppress(NotUnderstood):
                readings += readings_of(read(given))
        says_place = any(piece.says.target == HERE for piece in given.strands[-1])
        states = [each for each in readings if isinstance(each, Be)]
        taken_off = [each for each in states if any(p.negated and p.word == "in" for p in each.properties)]
        ranked = [each for each in states if any(self._is_ranked(n) for n in nodes(each.subject))]
        # "I'd like the soup, warmed up"
        is_aside = any(each.terminal == "ADJECTIVE" and each.length > len(each.value.split()) for each in self.labels)
        unlikely = (
            states
            if says_place or (is_aside and len(states) < len(readings))
            else ranked + taken_off * any(p.says.word == "from" for p in given.strands[0])
        )
        if not (likely := [each for each in readings if each not in unlikely]):
            raise misfit()
        return unsettled(likely)

    def _is_ranked(self, node: Any) -> bool:
        return isinstance(node, Property) and not node.target and is_superlative(node.word, self._lexicon)

    def not_left(self, parts: list[Strands]) -> Clause:
        def denied(node: Any) -> Any:
            if isinstance(node, Either):
                return Together(node.parts)
            if not isinstance(node, Be):
                return node
            if len(node.properties) > 1:
                raise NotUnderstood('I cannot tell how far "not" reaches.')
            subject = node.subject
            if isinstance(subject, Description) and subject.determiner == "a":
                subject = replace(subject, determiner="all")
            subject = replace(subject, either=False) if isinstance(subject, Several) else subject
            return Be(subject, (replace(node.properties[0], negated=not node.properties[0].negated),))

        if self._is_going_out(parts[0].strands[0]):
            raise misfit()
        match likeliest(state := self._state(parts[0])):
            case Be(Description(_, "a", _, count)) if count > 1:  # "never leave two lights on" allows one
                return Never(state)
        return AtEnd(rewrite(state, denied))

    def none_may(self, parts: list[Any]) -> Clause:
        """ "No glass may be put on the tray" forbids it of any glass."""
        if not (anything := any_for_none(parts[0])):
            raise NotUnderstood("That gives leave, but does not ask for anything.")
        if is_participle(parts[1]):  # "nothing may be unlocked" does not mind what is unlocked already
            raise misfit()
        return self.forbidden_fact([anything, parts[1]])

    def none_allowed(self, parts: list[Strands]) -> Clause:
        """ "Nothing hot is allowed in the nursery"."""
        if not (anything := any_for_none(parts[0])):
            raise misfit()
        return self.not_allowed([anything, parts[1]])

    def not_allowed(self, parts: list[Any]) -> Clause:
        things, places = parts
        (first, *rest), *others = places.strands
        if first.kind == "head" and not things.joints and self._sort(things.strands[0][0].says.target) == "person":
            return Never(self._job("give", places._replace(strands=[[*things.strands[0], first, *rest], *others])))
        if first.says.word in ("from", "to"):  # "banned from the lab", "not allowed upstairs"
            first = replace(first, says=replace(first.says, word="in"))
        if things.strands == [[Piece("head", Property("", YOU))]] and first.says.word in ("in", "into", "on"):
            room = Piece("head", replace(first.says, word=""))
            return Never(self._job("avoid", places._replace(strands=[[room, *rest], *others])))
        strands = [*things.strands[:-1], [*things.strands[-1], first, *rest], *others]
        return Never(self._job("put", Strands(strands, things.joints + places.joints)))

    def forbidden_fact(self, parts: list[Any]) -> Clause:
        if is_participle(parts[1]) and _is_only_done(parts[1].strands[0]):
            raise misfit()
        said, fact = {label[:2] for label in self.labels}, self.fact(parts)
        if isinstance(fact, Never | Keep):
            raise NotUnderstood("I cannot tell what is ruled out.")
        if ("NOUN_JOINT", "with") in said:
            return with_tail(Never(fact), "at once")
        if ("NOT", "all") not in said or ("TAIL", "at once") in said:
            return Never(fact)
        if not isinstance(fact, Be) or not (fact.subject == Pronoun("them") or isinstance(fact.subject, Several)):
            raise Ambiguous('I cannot tell how far "not both" reaches: say "never ... at the same time".')
        limit = with_tail(Never(fact), "at once")
        each = [denied(Be(part, fact.properties)) for part in getattr(fact.subject, "parts", ())]
        return Together((limit, AtEnd(Either(tuple(filter(None, each)))))) if each and all(each) else limit

    def never_so(self, parts: list[Strands]) -> Clause:
        return Never(self._state(parts[0]))


def _kept(state: Clause) -> Clause:
    """What is kept out of a place is not carried through it either."""
    match state:
        case Be(subject, (Property("in", place, True),)) if place and subject != YOU:
            return Never(Do("put", (Role(OBJECT, subject), Role("on" if is_floor(place) else "in", place))))
    return Keep(state)


def is_participle(said: Strands | Passive) -> bool:
    """Whether a word such as "opened" was taken for a state."""
    return not isinstance(said, Passive) and said.strands[0][0].says.word.partition(" ")[0].endswith("ed")


def _is_only_done(said: list[Piece]) -> bool:
    """ "must not be opened" and "must not be switched on or off" are about steps."""
    return said[0].says.word in word_class("only_done") or any(piece.kind == "or" for piece in said)


def _without_agent(said: Strands) -> Strands:
    """ "It must not be moved by the robot" says nothing of where."""
    *others, last = said.strands
    is_agent = last[-1:] == [Piece("link", Property("next to", YOU))]
    return said._replace(strands=[*others, last[:-1]]) if is_agent else said


def _with_state_of_what_is_had(said: Strands) -> Strands:
    """In "has a lamp on", it is the lamp that is on."""
    first, *others = said.strands
    if len(first) < 2 or first[0].says.word != "has" or first[1].kind not in ("particle", "result"):
        return said
    return said._replace(strands=[[first[0], replace(first[1], kind="relative"), *first[2:]], *others])


def any_for_none(subject: Strands) -> Strands | None:
    """ "no glass" as "a glass", and "neither a nor b" as "a or b". None if the subject denies nothing."""
    first = subject.strands[0][0].says.target
    if not isinstance(first, Description) or first.determiner != "no" or subject.joints[-1:] not in ([], ["or"]):
        return None
    strands = []
    for head, *rest in subject.strands:
        target = head.says.target
        if head.kind == "head" and isinstance(target, Description) and target.determiner in ("no", "name"):
            head = replace(head, says=Property("", replace(target, determiner="a")))
        strands.append([head, *rest])
    return subject._replace(strands=strands)
