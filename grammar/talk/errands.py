"""Errands of words: finding out, telling and asking."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from wayword.grammar.lattice import Match
from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.talk.questions import QuestionBuilder
from wayword.grammar.trees.complements import Strands
from wayword.grammar.trees.phrases import PLACES, Piece, misfit, with_properties
from wayword.grammar.trees.route_clauses import destination, likeliest
from wayword.grammar.trees.sequencing import Item, Marked
from wayword.logic.edits import readings_of
from wayword.logic.instructions import (
    SPEAKER,
    Be,
    Clause,
    Description,
    Do,
    Inquiry,
    Message,
    Never,
    Pronoun,
    Property,
    Reference,
    Tell,
    nodes,
    rewrite,
    unsettled,
)

ERRAND = "errand"  # marks an inquiry for which the robot is told to go and look


class ErrandBuilder(QuestionBuilder):
    def find_out(self, parts: list[Any]) -> Marked:
        return Marked(parts[1], ERRAND * (parts[0].value == ERRAND))

    def verify(self, parts: list[Clause]) -> Clause:
        return self.whether(parts)

    def count(self, parts: list[Any]) -> Marked:
        return self.find_out([parts[0], self._which("count", self._existing(parts[1]))])

    def told(self, parts: list[Any]) -> Message | Clause | None:
        if not parts or not isinstance(said := parts[0], Match):
            return next(iter(parts), None)
        if said.terminal in ("TOPIC", "QUOTATION"):
            return Message(said.value, "topic" if said.terminal == "TOPIC" else "quotation")
        return _message(said)

    def tell(self, parts: list[Any]) -> Clause:
        return self._telling(self.person(parts[0]), parts[1] if len(parts) > 1 else None)

    def tell_at(self, parts: list[Any]) -> Any:
        return self.timed([self.tell([parts[0], parts[2]]), parts[1]])

    def say(self, parts: list[Any]) -> Clause:
        hearer = self.person(parts[1]) if len(parts) > 1 else None
        is_open_topic = isinstance(parts[0], Message) and parts[0].form == "topic" and not self._says("TOPIC")
        if is_open_topic and not any(label[:2] == ("_TELL", "say") for label in self.labels) and not hearer:
            raise misfit()  # "tell the nurse"
        return self._telling(hearer, parts[0])

    def tell_of(self, parts: list[Strands]) -> Clause:
        """ "Tell me", "tell Ann the three largest things on the desk", "tell the largest things"."""
        given = parts[0]
        first = given.strands[0]
        start = next((i for i, piece in enumerate(first) if i and (piece.kind == "head" or piece.says.word == "of")), 0)
        if not start:
            is_person = self._sort(self.noun_phrases(given)[0]) == "person"
            return Tell(self.person(given)) if is_person else self.name(parts)
        things = [Piece("head", Property("", first[start].says.target)), *first[start + 1 :]]
        named = self.name([given._replace(strands=[things, *given.strands[1:]])])
        return self._telling(self.person(Strands([first[:start]], [])), named)

    def tell_about(self, parts: list[Strands]) -> Clause:
        """ "Tell me about the largest things on the desk"."""
        if self.person(parts[0]) != SPEAKER:
            raise misfit()
        return self._telling(SPEAKER, self.name(parts[1:]))

    def remind(self, parts: list[Any]) -> Clause:
        if (hearer := self.person(parts[0])) == SPEAKER or _message(parts[1]).form == "topic":
            raise misfit()
        return self._telling(hearer, _message(parts[1]))

    def ask(self, parts: list[Any]) -> Clause:
        message = _message(parts[-1])
        if message.form in ("statement", "topic") or (len(parts) == 1 and message.form == "request"):
            raise misfit()
        return Tell(self.person(parts[0]) if len(parts) > 1 else None, message, asks=True)

    def report_back(self, parts: list[Strands]) -> Clause:
        return Tell(self.person(parts[0]) if parts else SPEAKER)

    def never_tell(self, parts: list[Any]) -> Clause:
        if not isinstance(parts[0], Tell) or parts[0].hearer in (None, SPEAKER):
            raise misfit()
        return Never(parts[0])

    def introduce(self, parts: list[Strands]) -> Clause:
        return Tell(self.person(parts[0]) if parts else None, Message("your name", "topic"))

    def _telling(self, hearer: Reference | None, content: Any) -> Clause:
        if content is None or isinstance(content, Message):
            if hearer == SPEAKER and content and content.form != "quotation" and not self._says("TOPIC"):
                raise misfit()
            return Tell(hearer, content)
        return unsettled([Tell(hearer, each) for each in readings_of(content) if isinstance(each, Inquiry)])

    def with_inquiries_placed(self, items: list[Item]) -> list[Item]:
        """ "Go to the kitchen and count the apples" is about the apples there."""
        placed, is_away = [], False
        for item in items:
            placed.append(item._replace(clause=rewrite(item.clause, self._there)) if is_away else item)
            job = likeliest(item.clause)
            opens = isinstance(job, Do) and len(job.roles) == 1 and job.verb.partition(" ")[0] in ("look", "open")
            if place := job.roles[0].filler if isinstance(job, Do) and opens else destination(job):
                is_away = self._sort(place) != "person"
        return placed

    def _there(self, node: Any) -> Any:
        if (
            not isinstance(node, Inquiry)
            or not isinstance(fact := node.fact, Be)
            or node.kind in ("where", "room", "floor")
        ):
            return node
        subject = fact.subject
        is_open = isinstance(subject, Description) and (
            subject.determiner in ("all", "a") or self._is_ranked_among(subject)
        )
        says_where = any(
            isinstance(each, Property) and each.target and each.word in (*PLACES, "has", "holds")
            for each in nodes(fact)
        )
        if not is_open or says_where or any(isinstance(each, Pronoun) for each in nodes(fact)):
            return node
        return replace(node, fact=replace(fact, subject=with_properties(subject, [Property("at", Pronoun("there"))])))


def _message(said: Match) -> Message:
    if said.value is None:
        raise Ambiguous("I cannot tell where the message ends: put it in quotation marks.")
    message: Message = said.value
    if not message.text.strip():
        raise NotUnderstood("The message is empty.")
    return message
