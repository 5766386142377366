"""Fits the ways of dividing a complement to a verb of the lexicon, or to a state."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from wayword.grammar.compiled import word_class
from wayword.grammar.lattice import Match
from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.trees.complements import Divider, Frame, Strands, with_rooms_listed
from wayword.grammar.trees.examples import unfitting
from wayword.grammar.trees.phrase_building import PhraseBuilder, Words
from wayword.grammar.trees.phrases import (
    Each,
    Piece,
    Storey,
    any_property,
    is_plural,
    misfit,
    with_places_in_subject,
)
from wayword.grammar.trees.rearranging import as_plain_job
from wayword.grammar.trees.route_clauses import are_rooms, as_route
from wayword.grammar.words.closed_classes import (
    EMPTYING,
    ENGLISH_WORDS,
    GIVING,
    IMPLIED_DESTINATIONS,
    OTHER,
    POINTING,
    START,
    THING,
    THROWING,
)
from wayword.logic.instructions import (
    ANYWHERE,
    HERE,
    OBJECT,
    SPEAKER,
    YOU,
    Be,
    Clause,
    Description,
    Do,
    Pronoun,
    Property,
    Reference,
    Role,
    Several,
    Together,
    nodes,
    unsettled,
)
from wayword.worlds.lexicon.vocabulary import Lexicon

AGENT = "by"  # a role that only the verbs of a PDDL domain have, as they take any
_POSITIONS = frozenset(ENGLISH_WORDS.terminals["PROPERTY"]) - {"back"}
_TOWARDS = ("to", "into", "onto")
_COMING_BACK = ("go back", "come back", "head back", "walk back", "get back", "return")


class FrameBuilder(PhraseBuilder):
    def __init__(self, lexicon: Lexicon) -> None:
        self._lexicon = lexicon

    def link(self, parts: list[Any]) -> Piece:
        """Out of a box is where a thing is taken from, but out of a room is where it must end up."""
        word, target = parts[0].value, parts[1]
        if word == "away from":
            if self._sort(target) == "portable":  # that is a distance, and no source
                raise NotUnderstood("I cannot tell how far away it is to go: say where.")
            word = "from"
        if word == "outside":
            if not are_rooms(target, self._lexicon):
                raise misfit()
            return Piece("relative", Property("in", target, negated=True))
        word = "in" if word in ("on", "onto", "at") and isinstance(target, Storey) else word
        is_room = isinstance(target, Description) and self._lexicon.things.is_room(target.noun)
        return Piece("link", Property("from" if word == "out of" and not is_room else word, target))

    def words(self, tokens: list[Match]) -> Words:
        """Nouns share a head only if they are rooms: "the hall and kitchen lights", but not "the milk and tea cups"."""
        said = super().words(tokens)
        kinds = [token.terminal for token in tokens]
        if "COMPOUND" not in kinds or "MODIFIER_JOINT" not in kinds[kinds.index("COMPOUND") :]:
            return said
        rooms = [token.value for token in tokens if token.terminal in ("COMPOUND", "MODIFIER")]
        is_room = self._lexicon.things.means_rooms
        if len(said.alternatives) < 2 or not all(isinstance(room, str) and is_room(room) for room in rooms):
            raise misfit()
        if is_room(said.head.noun) or (said.joint == "and the" and not said.head.plural):
            raise misfit()
        return said._replace(joint="and the") if said.joint == "and" else said

    def quantified(self, parts: list[Any]) -> Reference:
        """ "some gin" is just gin, where that is the name of an object of a PDDL problem."""
        said = parts[1]
        is_name = isinstance(said, Description) and said.determiner == "name" and parts[0].value.determiner == "some"
        if is_name and not self._lexicon.profile.has_house_words and self._lexicon.things.is_only_a_name(said.noun):
            return Description(said.noun, "name", said.properties)
        return super().quantified(parts)

    def exception(self, parts: list[Reference]) -> Piece:
        """A room that is turned down is kept out of. A thing that is turned down needs no more thought."""
        piece = super().exception(parts)
        is_instead = any(label[:2] == ("_EXCEPT", "instead") for label in self.labels)
        return replace(piece, mood="instead") if is_instead and self._sort(piece.says.target) == "portable" else piece

    def strand(self, pieces: list[Piece]) -> list[Piece]:
        """In "enter the hall carrying the knife", it is not the hall that carries it."""
        for earlier, piece in pairwise(pieces):
            if piece.says.word == "carries" and are_rooms(earlier.says.target, self._lexicon):
                raise misfit()
            if piece.kind == "and" and earlier.says == Property("in", ANYWHERE):  # "everywhere but here"
                raise Ambiguous('I cannot tell which places are left out: say "all ... except", and name the rooms.')
        return super().strand(pieces)

    def containing(self, parts: list[Any]) -> Piece:
        """ "with a knife in it" can only describe a noun."""
        piece = self.link(parts)
        return replace(piece, kind="relative") if piece.says.word in ("with", "without") else piece

    def flanked(self, parts: list[Any]) -> Piece:
        """ "with a book next to it"."""
        return Piece("relative", Property("next to", parts[-1]))

    def _hangs(self, preposition: str) -> bool:
        if preposition in word_class("spatial") and self._lexicon.profile.has_house_words:
            return True
        return self._lexicon.is_relation("with" if preposition == "without" else preposition)

    def _state(self, given: Strands, starts_at: Piece | None = None) -> Clause:
        def allows(pieces: list[Piece]) -> bool:
            return starts_at not in pieces or pieces.index(starts_at) == 1 if starts_at else True

        return self._divide(Divider(self._states, self._hangs, allows), given, "be")

    def _states(self, frame: Frame) -> list[Clause]:
        subject, *said = frame.pieces or [Piece("link", Property(""))]
        properties = [Property(frame.particle)] if frame.particle and not (said and frame.particle == "back") else []
        for piece in said:
            if piece.says.word == "to" and are_rooms(subject.says.target, self._lexicon):  # rooms do not "go" anywhere
                return []
            says = replace(piece.says, word="in") if piece.says.word == "to" else piece.says
            if says.word in ("from", "out of"):  # "keep it out of the hall"
                says = replace(says, word="in", negated=not says.negated)
            if piece.kind == "head" or says == Property("is", Pronoun("them"), says.negated):
                return []
            if piece.kind == "or" and not properties:  # its other half was taken to describe the subject
                return []
            if piece.kind == "or" and not properties[-1].negated:
                properties[-1] = any_property([properties[-1], says])
            else:
                properties.append(replace(says, negated=True) if piece.kind == "or" else says)
        plain = [each.word for each in properties if not (each.target or each.scale or each.amount)]
        known = all(self._lexicon.is_adjective(word) or word in _POSITIONS for word in plain)
        if subject.kind != "head" or not subject.says.target or not properties or not known:
            return []
        fact = _as_company(Be(subject.says.target, tuple(properties)))
        if _is_in_two_places(fact):
            return []  # "turn on the fan if Ann is in the hall, and the lamp"
        return [with_places_in_subject(fact) if self._sort(fact.subject) == "fixed" else fact]

    def _job(self, verb: str, given: Strands) -> Clause:
        def allows(pieces: list[Piece]) -> bool:
            words = [piece.says.word for piece in pieces if piece.kind == "link"]
            return len(set(words)) == len(words) and all(piece.kind not in ("and", "or") for piece in pieces)

        given = self._without_beneficiary(given) if verb.partition(" ")[0] in GIVING else given
        divider = Divider(lambda frame: self._jobs(verb, frame), self._hangs, allows)
        if verb not in GIVING or not (moved := self._with_stray_phrase_moved(given)):
            return self._divide(divider, given, verb)
        return unsettled(divider.readings(given) + divider.readings(moved) or [self._divide(divider, given, verb)])

    def _with_stray_phrase_moved(self, given: Strands) -> Strands | None:
        """ "give Ann the soap by the sink" may say where Ann is, and "bring one to me that is red" says which one."""
        if len(given.strands) > 1 or len(given.strands[0]) < 3:
            return None
        first, second, third, *rest = given.strands[0]
        is_hers = second.kind == "head" and third.kind == "link" and third.says.word in ("in", "at", "next to")
        is_hers = is_hers and first.says.target != SPEAKER and self._sort(first.says.target) == "person"
        is_its = second.says == Property("to", SPEAKER) and third.kind == "relative"
        return Strands([[first, third, *rest, second]], []) if first.kind == "head" and (is_hers or is_its) else None

    def _without_beneficiary(self, given: Strands) -> Strands:
        """In "bring me the mug and the plate to the table", both go to the table."""
        first, last = given.strands[0], given.strands[-1]
        if len(first) < 2 or first[0] != Piece("head", Property("", SPEAKER)) or first[1].kind != "head":
            return given
        goal = next((each.says.target for each in last if each.kind == "link" and each.says.word in _TOWARDS), None)
        is_place = self._sort(goal) in ("fixed", "room") or (goal == HERE and len(given.strands) == 1)
        is_description = (
            goal != HERE
            and isinstance(named := last[-2].says.target if last[1:] else None, Description)
            and (named.noun in ("key", "door"))
        )
        return given._replace(strands=[first[1:], *given.strands[1:]]) if is_place and not is_description else given

    def _sort(self, reference: Reference | None) -> str:
        """ "person", "room", "portable" or "fixed", if all that the words could name are that."""
        if isinstance(reference, Several):
            sorts = set(map(self._sort, reference.parts))
            return sorts.pop() if len(sorts) == 1 else ""
        if reference in (SPEAKER, Pronoun("him")) or (
            isinstance(reference, Description) and reference.noun == "person"
        ):
            return "person"
        return self._lexicon.things.sort_of(reference.noun) if isinstance(reference, Description) else ""

    def _jobs(self, verb: str, frame: Frame) -> list[Clause]:
        for thing, state in pairwise(frame.pieces):
            is_any = isinstance(said := thing.says.target, Description) and said.noun == THING and not said.properties
            if is_any and (thing.kind, state.kind) == ("head", "result") and not state.says.word.startswith("on "):
                return []  # "anything hot" is a description
        if frame.pieces[1:] == (Piece("result", Property("on floor")),) and self._lexicon.places(verb):
            floor = Piece("link", Property("on", Description("floor", "a")))
            return [*self._jobs(verb, replace(frame, pieces=(frame.pieces[0], floor))), *self._states(frame)]
        if prepared := self._prepared(verb, frame):
            return prepared
        if any(piece.kind == "result" for piece in frame.pieces):  # "put it on the table", where that is an adjective
            results = [piece.says.word for piece in frame.pieces if piece.kind == "result"]
            if verb in GIVING and verb != "get" and not all(word.startswith(("on ", "in ")) for word in results):
                return []  # "bring the pie whole" asks for the pie too
            return (
                self._states(frame)
                if self._lexicon.places(verb) and all(map(self._lexicon.can_change, results))
                else []
            )
        heads, in_house = (
            [piece for piece in frame.pieces if piece.kind == "head"],
            self._lexicon.profile.has_house_words,
        )
        takes_two = verb.partition(" ")[0] in GIVING or bool(self._lexicon.senses(verb, [AGENT, OBJECT]))
        is_hers = bool(heads) and heads[0].says.target == Pronoun("him")  # "bring back her mug"
        takes_two = takes_two and not (is_hers and (frame.early or verb.endswith((" back", " away"))))
        takes_two = takes_two and frame.particle != "through"  # "take the pen through the hall" gives the pen nothing
        takes_two = takes_two and not (len(heads) > 1 and self._sort(heads[0].says.target) in ("portable", "fixed"))
        takes_two = takes_two and not (heads and heads[0].says.target == Pronoun("it") and in_house)  # "that soup"
        if len(heads) > 1 + takes_two or any(piece.kind not in ("head", "link") for piece in frame.pieces):
            return []
        if any(isinstance(head.says.target, Each) for head in heads) and any(map(_is_another, frame.pieces[1:])):
            raise NotUnderstood("I cannot give each thing a different place.")
        roles = [
            Role(piece.says.word or (OBJECT if piece is heads[-1] else "to"), piece.says.target)
            for piece in frame.pieces
            if piece.says.target
        ]
        whole = f"{verb} {frame.particle}".strip()
        roles = [Role("to", SPEAKER) if role == Role("to", HERE) else role for role in roles]
        if Role(OBJECT, YOU) in roles and in_house:
            return self._reflexive(verb, [role for role in roles if role.word != OBJECT])
        if whole.endswith((" up", " down")) and [role.word for role in roles] == ["in"] and in_house:
            return []  # "go up in the lift" does not end in it
        if (verb, frame.particle) == ("take", "up") and not frame.early and len(roles) == 1 and in_house:
            if any(isinstance(node, Property) and node.word == "to" for node in nodes(roles[0])):
                return []  # "take it up to Ann" says where
            raise Ambiguous('I cannot tell where "up" is: say where it is to go.')
        if whole == "exit" and [role.word for role in roles] in (["into"], ["to"]) and in_house:
            whole = "go"
        if verb in THROWING and any(role.word == "at" for role in roles):
            raise Ambiguous('I can only put things down, not throw them "at" anything.', "unsupported")
        if not self._lexicon.accepts(whole, {role.word for role in roles}):  # "wash it there"
            roles = [Role("at", role.filler) if role == Role("to", Pronoun("there")) else role for role in roles]
            roles = [Role("from", role.filler) if role.word == "out of" else role for role in roles]
        if (
            whole in _COMING_BACK
            and [role.word for role in roles if role.word != "via"] == ["to"]
            and self._lexicon.accepts("return", {"to"})
        ):
            return [as_route(Do("return", tuple(roles)), self._lexicon)]
        if whole in _COMING_BACK and [role.word for role in roles] == ["via"] and self._lexicon.profile.has_rooms:
            return [as_route(Do("go", (*roles, Role("to", START))), self._lexicon)]
        if self._lexicon.is_relation("placed on") and (spelt_out := as_plain_job(whole, roles)):
            literal = [Do("put", tuple(roles))] if whole in EMPTYING and whole != "empty" and roles[1:] else []
            return [*literal, spelt_out] if is_plural(roles[0].filler) else [spelt_out, *literal]
        options = [(whole, roles), (whole, [role for role in roles if role != Role("for", SPEAKER)])]
        if any(role.word not in (OBJECT, "from") for role in roles):
            has_direction = frame.points or any(role.word in (*_TOWARDS, "via") for role in roles)
            only_points = frame.particle in POINTING and (
                has_direction or frame.particle not in ("away", "out", "off", "up")
            )
            options += [(verb, roles)] if only_points else []
            options.append((whole, [role for role in roles if role != Role("with", YOU)] * (len(roles) > 2)))
        elif whole in _COMING_BACK and not roles:
            options.append(("go", [Role("to", START)]))
        elif whole in ("enter", "go in", "go inside", "arrive", "leave", "exit") and not roles:
            options.append(("leave" if whole in ("leave", "exit") else "enter", [Role(OBJECT, Pronoun("there"))]))
        elif whole in IMPLIED_DESTINATIONS and roles:
            options.append(("put", [*roles, Role("to", IMPLIED_DESTINATIONS[whole])]))
        elif frame.particle in ("up", "down") and (verb in word_class("finishing") or self._is_fetched(verb, roles)):
            options.append((verb, roles))
        elif frame.particle in ("in", "inside") and not frame.early:  # "open the box and put the ball inside"
            options.append((verb, [*roles, Role("in", Pronoun("there"))]))
        for word, given in options:
            words = [role.word for role in given]
            if len(set(words)) == len(words) and (given or not roles) and self._lexicon.accepts(word, set(words)):
                return [as_route(Do(word, tuple(given)), self._lexicon)]
        return []

    def _is_fetched(self, verb: str, roles: list[Role]) -> bool:
        """ "Bring the box down", but not "bring the lights down"."""
        return verb in ("bring", "fetch") and bool(roles) and self._sort(roles[0].filler) == "portable"

    def _reflexive(self, verb: str, roles: list[Role]) -> list[Clause]:
        """ "charge yourself", "get yourself to the hall"."""
        if verb in ("get", "take", "move") and any(role.word in ("to", "into") for role in roles):
            verb = "go"
        is_taken = self._lexicon.accepts(verb, {role.word for role in roles})
        return [as_route(Do(verb, tuple(roles)), self._lexicon)] if is_taken else []

    def _prepared(self, verb: str, frame: Frame) -> list[Clause]:
        """ "Bring me the soup hot" is "make the soup hot and bring it to me"."""
        states = [piece for piece in frame.pieces if piece.kind == "result"]
        rest = tuple(piece for piece in frame.pieces if piece.kind != "result")
        if len(states) != 1 or not self._lexicon.is_achievable(states[0].says.word) or (verb, len(rest)) == ("get", 1):
            return []
        if any(piece.kind == "head" for piece in frame.pieces[frame.pieces.index(states[0]) :]):
            return []
        readings: list[Clause] = []
        for job in self._jobs(verb, replace(frame, pieces=rest)):
            if isinstance(job, Do) and (subject := job.filler(OBJECT)):
                readings.append(Together((Be(subject, (states[0].says,)), with_object(job, again(subject)))))
        return readings

    def _on_a_floor(self, readings: list[Clause]) -> Iterator[Clause]:
        """ "Put it on the floor in the hall" is not about a thing that lies on some floor now."""
        for reading in readings:
            match reading:
                case Be(thing, (Property("on floor"), Property("in", room))) if are_rooms(room, self._lexicon):
                    yield Be(thing, (Property("placed on", room),))

    def _divide(self, divider: Divider, given: Strands, verb: str) -> Clause:
        if readings := divider.readings(with_rooms_listed(given, self._lexicon)):
            on_a_floor = [] if self._lexicon.accepts(verb, {OBJECT}) else list(self._on_a_floor(readings))
            return unsettled(on_a_floor or readings)
        if verb in ("be", "there is"):
            raise misfit()
        raise unfitting(verb, given, self._lexicon)


def _is_another(piece: Piece) -> bool:
    target = piece.says.target
    return (
        piece.kind == "link"
        and isinstance(target, Description)
        and OTHER in target.properties[-1:]
        and not is_plural(target)
        and target.determiner == "a"
    )


def again(reference: Reference) -> Pronoun:
    return Pronoun("them" if is_plural(reference) else "it")


def with_object(job: Do, filler: Reference) -> Do:
    return Do(job.verb, tuple(Role(OBJECT, filler) if role.word == OBJECT else role for role in job.roles))


def _as_company(fact: Be) -> Be:
    """ "a and b are in the same room" is about neither alone."""
    match fact:
        case Be(Several((one, other), False), (Property("in", Description("room", _, (Property("same"),)), negated),)):
            return Be(one, (Property("in same room as", other, negated),))
    return fact


def _is_in_two_places(fact: Be) -> bool:
    places = (each.target for each in fact.properties if each.word in ("in", "on") and not each.negated)
    return not is_plural(fact.subject) and any(isinstance(each, Several) and not each.either for each in places)
