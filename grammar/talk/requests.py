"""Requests that are not imperatives: wishes, needs, orders with no verb, and jobs for a named doer."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

from wayword.grammar.compiled import word_class
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.talk.timing import TimeBuilder
from wayword.grammar.trees.clauses import anything_as_all
from wayword.grammar.trees.complements import Divider, Frame, Strands, with_rooms_listed
from wayword.grammar.trees.frames import with_object
from wayword.grammar.trees.phrases import Piece, misfit, with_properties
from wayword.grammar.trees.route_clauses import is_visit, visit
from wayword.grammar.trees.sequencing import Item, Marked, inside, sequence, unmarked
from wayword.grammar.trees.statements import any_for_none
from wayword.grammar.words.closed_classes import START, THING
from wayword.logic.edits import readings_of
from wayword.logic.instructions import (
    HERE,
    OBJECT,
    ONE,
    SPEAKER,
    YOU,
    Assigned,
    Be,
    Clause,
    Description,
    Do,
    InOrder,
    Never,
    Pronoun,
    Property,
    Reference,
    Role,
    nodes,
    rewrite,
    unsettled,
)

INDIRECT = "indirect"  # marks a request that, beside an order, may only be its reason
_POINTERS = (Pronoun("it"), Pronoun("them"), Pronoun("him"))


class RequestBuilder(TimeBuilder):
    def noun_phrases(self, given: Strands) -> list[Reference]:
        """The readings of the strands as one noun phrase."""

        def make(frame: Frame) -> list[Clause]:
            is_one = len(frame.pieces) == 1 and not frame.particle and frame.pieces[0].kind == "head"
            return [Be(target)] if is_one and (target := frame.pieces[0].says.target) else []

        try:
            readings = Divider(make, self._hangs).readings(with_rooms_listed(given, self._lexicon))
        except NotUnderstood:
            raise misfit() from None
        if not (phrases := [each.subject for each in readings if isinstance(each, Be)]):
            raise misfit()
        return phrases

    def person(self, given: Strands) -> Reference:
        phrases = (each for each in self.noun_phrases(given) if not _describes_speaker(each))
        people = (each for each in phrases if self._sort(each) == "person" or each == Pronoun("them"))
        if not (found := next(people, None)):
            raise misfit()
        return found

    def wanted_by(self, parts: list[Strands]) -> Marked:
        """ "Tom needs the blue folder", "Ann wants the door shut"."""
        person, given = self.person(parts[0]), parts[1]
        if person == SPEAKER:
            raise misfit()
        if any(
            piece.kind == "particle" or (piece.kind == "result" and piece is given.strands[0][-1])
            for piece in given.strands[0]
        ):
            return Marked(self._state(given), INDIRECT)
        if any(piece.says.word in ("in", "on", "into", "onto", "to") for each in given.strands for piece in each):
            raise NotUnderstood("I cannot tell whether that is where it is, or where it is to go.")
        things = [each for each in self.noun_phrases(given) if self._sort(each) in ("portable", "")]
        if not things or any(each == YOU for each in things):
            raise misfit()
        return Marked(unsettled([Do("give", (Role("to", person), Role(OBJECT, each))) for each in things]), INDIRECT)

    def needs_doing(self, parts: list[Any]) -> Marked:
        """ "The mug needs washing"."""
        return Marked(self.get_done(parts), INDIRECT)

    def needs_job(self, parts: list[Any]) -> Marked:
        """ "The pan needs a wash"."""
        return Marked(self.given_job(parts), INDIRECT)

    def must_be(self, parts: list[Any]) -> Clause:
        """Where a person should be is up to them, but what they are to have is the robot's job."""
        fact = self.fact(parts)
        if any_for_none(parts[0]) and isinstance(fact, Be) and fact.properties[0].word in word_class("only_done"):
            raise misfit()  # "nothing is to be opened" closes nothing
        for said in (node for node in nodes(readings_of(fact)[0]) if isinstance(node, Be)):
            has_thing = all(each.word in ("has", "gets", "receives") for each in said.properties)
            if (
                self._sort(said.subject) == "person"
                and (said.subject == SPEAKER or not has_thing)
                and self._lexicon.profile.has_house_words
            ):
                raise NotUnderstood("I can only plan what the robot itself does.", "no request")
        return self._and_no_others(fact) if isinstance(fact, Be) else fact

    def must_not_do(self, parts: list[Any]) -> Clause:
        """ "robot2 must not enter the vault"."""
        agent = self.noun_phrases(parts[0])[0]
        if agent != YOU and self._lexicon.profile.has_house_words:
            raise misfit()
        return Never(parts[1]) if agent == YOU else Assigned(agent, Never(parts[1]))

    def get_done(self, parts: list[Any]) -> Clause:
        said = self.passive(parts[1:])
        return self._of_each(parts[0], lambda thing: self.fact([Strands([[thing]], []), said]))

    def belongs(self, parts: list[Strands]) -> Marked:
        """ "The socks belong in the basket"."""
        things, (first, *others) = parts[0], parts[1].strands
        is_place = first[0].says.word in ("in", "on", "into", "onto", "back", "next to")
        subject = self.noun_phrases(things)[0]
        if not is_place or (self._sort(subject) != "portable" and subject != Description(THING, "no")):
            raise misfit()
        put = self._of_each(
            things, lambda thing: self._job("put", parts[1]._replace(strands=[[thing, *first], *others]))
        )
        return Marked(put, INDIRECT)

    def _of_each(self, subject: Strands, make: Callable[[Piece], Clause]) -> Clause:
        """For each reading of the subject, whose end the words have marked."""
        clauses = (make(Piece("head", Property("", each))) for each in self.noun_phrases(subject))
        return unsettled([reading for clause in clauses for reading in readings_of(clause)])

    def given_job(self, parts: list[Any]) -> Clause:
        """ "Give the mug a quick wash". In "give her a brush", the brush is a thing."""
        if self._sort(self.noun_phrases(parts[0])[0]) == "person":
            raise misfit()
        return self._job(parts[1].value, parts[0])

    def there_and_back(self, parts: list[Any]) -> Any:
        if not is_visit(unmarked(parts[0])):
            raise misfit()
        return inside(parts[0], lambda there: InOrder((there, visit(START))))

    def show_the_way(self, parts: list[Any]) -> Clause:
        places = self.noun_phrases(Strands([parts[1]], []))
        return unsettled([Do("lead", (Role(OBJECT, self.person(parts[0])), Role("to", place))) for place in places])

    def verbless(self, parts: list[Any]) -> Clause:
        """ "Lights off", "envelope to Grace". "The keys in the drawer" is a phrase, unless it is one of several."""
        terse, given = parts[0].value, parts[1]
        is_marked = terse.is_polite or sum(len(strand) > 1 for strand in given.strands) > 1

        def make(frame: Frame) -> list[Clause]:
            head, *rest = frame.pieces or [Piece("link", Property(""))]
            thing = head.says.target
            if head.kind != "head" or thing is None or isinstance(thing, Pronoun) or len(rest) > 1:
                return []
            if not rest and frame.particle in ("on", "off") and not frame.early:
                return self._jobs("turn", frame) if is_marked or not terse.has_article else []
            if not rest and frame.particle in ("up", "down") and self._sort(thing) == "fixed" and not terse.has_article:
                return self._jobs("raise" if frame.particle == "up" else "lower", replace(frame, particle=""))
            if not rest and frame.particle in ("open", "shut", "closed"):
                return self._states(frame) if is_marked and not frame.early else []
            if not rest:
                is_any = isinstance(thing, Description) and thing.determiner != "the" and thing.noun != ONE
                is_wanted = terse.is_polite and is_any and not frame.particle and self._sort(thing) == "portable"
                return self._jobs("bring", frame) if is_wanted else []
            if rest[0].kind != "link" or self._sort(thing) not in ("portable", ""):
                return []
            is_refused = isinstance(thing, Description) and thing.determiner == "no"
            if (is_refused or is_marked) and rest[0].says.word == "for" and self._sort(rest[0].says.target) == "person":
                return self._jobs(
                    "give", replace(frame, pieces=(head, Piece("link", Property("to", rest[0].says.target))))
                )
            if rest[0].says.word in ("to", "into", "onto") and (is_marked or not terse.has_article):
                return self._jobs("bring", frame)
            is_sent = is_marked or (frame.particle in ("back", "away") and not terse.has_article)
            return self._jobs("put", frame) if is_sent and rest[0].says.word in ("in", "on") else []

        first = given.strands[0][0].says.target
        if not self._lexicon.profile.has_house_words or (isinstance(first, Description) and first.noun == ONE):
            raise misfit()
        try:
            readings = Divider(make, self._hangs).readings(with_rooms_listed(given, self._lexicon))
        except NotUnderstood:
            readings = []
        if not readings:
            raise misfit()
        return unsettled(readings)

    def assigned(self, parts: list[Any]) -> Clause:
        """ "Have robot2 pick it up". In a house, "tell Ann to" passes a message on."""
        agent, items = parts[1], parts[2]
        in_house = self._lexicon.profile.has_house_words
        if (in_house and (parts[0].value or self._sort(agent) != "person")) or agent == SPEAKER:
            raise misfit()
        return _for_agent(agent, items)

    def topic(self, parts: list[Strands]) -> Strands:
        first = parts[0].strands[0][0]
        if first.kind != "link":
            self.noun_phrases(parts[0])
        elif first.says.word not in ("in", "on", "from", "at") and first.says.target != HERE:
            raise misfit()
        return parts[0]

    def topical(self, parts: list[Any]) -> list[Item]:
        """What is named first: "the mug, wash it", "in the kitchen, find the milk", "robot2, go to the hall"."""
        given: Strands = parts[-2]
        items: list[Item] = parts[-1]
        if given.strands[0][0].kind == "link":
            return self._with_place(given, items)
        topic = self.noun_phrases(given)[0]
        is_name = isinstance(topic, Description) and topic.determiner == "name"
        if topic == YOU:
            return items
        if topic == SPEAKER:
            raise misfit()
        if is_name and (self._sort(topic) == "person" or not self._lexicon.profile.has_house_words):
            return [Item((), _for_agent(topic, items), "")]
        pointers = [node for node in nodes(readings_of(items[0].clause)[0]) if node in _POINTERS]
        is_person = self._sort(topic) == "person"
        if not pointers or isinstance(topic, Pronoun) or pointers[0] == Pronoun("it" if is_person else "him"):
            raise misfit()
        readings = [
            rewrite(_with_first(each, pointers[0], said), anything_as_all)
            for said in self.noun_phrases(given)
            for each in readings_of(items[0].clause)
        ]
        return [items[0]._replace(clause=unsettled(readings)), *items[1:]]

    def _with_place(self, given: Strands, items: list[Item]) -> list[Item]:
        link, *rest = given.strands[0]
        place = self.noun_phrases(
            given._replace(strands=[[Piece("head", Property("", link.says.target)), *rest], *given.strands[1:]])
        )[0]
        said = Property("in" if place == HERE else link.says.word, place)
        jobs = [
            job
            for job in readings_of(items[0].clause)
            if isinstance(job, Do) and isinstance(job.filler(OBJECT), Description)
        ]
        jobs = [job for job in jobs if all(role.word == OBJECT or role.filler == SPEAKER for role in job.roles)]
        is_about_one = all(any(node in _POINTERS for node in nodes(item.clause)) for item in items[1:])
        if not jobs or not is_about_one:
            raise NotUnderstood("I cannot tell what the place at the start is about.")
        placed = [
            replace(job, roles=with_object(job, with_properties(job.filler(OBJECT) or place, [said])).roles)
            for job in jobs
        ]
        return [items[0]._replace(clause=unsettled([*placed])), *items[1:]]


def _describes_speaker(reference: Reference) -> bool:
    return isinstance(reference, Description) and reference.noun == SPEAKER.noun and reference != SPEAKER


def _for_agent(agent: Reference, items: Sequence[Item]) -> Clause:
    """The jobs are the agent's, up to the first that names another."""
    end = next(
        (i for i, item in enumerate(items) if i and any(isinstance(n, Assigned) for n in nodes(item.clause))),
        len(items),
    )
    return sequence([Item((), Assigned(agent, sequence([*items[:end]])), ""), *items[end:]])


def _with_first(clause: Clause, pronoun: Any, topic: Reference) -> Clause:
    left = [topic]
    return rewrite(clause, lambda node: left.pop() if left and node == pronoun else node)
