"""The answer to each kind of question: a value, and a sentence."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any, TypeAlias

from wayword.grammar.generate.from_trees import say, sentence
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.outcomes import DIRECT, Question, Talk, Unmatched
from wayword.grounding.questions.subjects import Missing, Subjects, Verdict, joined
from wayword.grounding.questions.telling import MOST_TOLD, Teller, count_of, to_the_speaker
from wayword.grounding.reference.degrees import COMPARING
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Quantity
from wayword.logic.instructions import (
    YOU,
    Be,
    Clause,
    Description,
    Do,
    Either,
    Inquiry,
    Level,
    Property,
    Reference,
    Several,
    Together,
    Unsettled,
)
from wayword.logic.truth import Trace
from wayword.planner.analysis.places import Locator
from wayword.worlds.lexicon.name_index import each_value
from wayword.worlds.lexicon.storeys import STOREYS
from wayword.worlds.world import World

Value: TypeAlias = bool | float | list[str]
_UNSEEN = "I have not seen everywhere yet."
_LOW_BATTERY, _FULL_BATTERY = 20, 100


@dataclass(frozen=True, slots=True)
class Answer:
    value: Value
    text: str
    things: tuple[str, ...] = ()  # that it speaks of
    places: tuple[str, ...] = ()  # the things or rooms to look at, in order to find it out
    is_settled: bool = True  # seeing more of the world could not change it
    questions: tuple[Question, ...] = ()  # while any is open, the value is not to be told
    talk: Talk = field(default_factory=Talk)


def answer(
    question: Clause,
    world: World,
    earlier: Talk | None = None,
    *,
    answers: Mapping[Question, str] | None = None,
    deadline: Deadline | None = None,
    is_complete: bool = True,
) -> Answer:
    """Raises NotUnderstood, or an uncertain Unmatched where the world does not record what is asked.

    Unless `is_complete`, the world is a belief with places that have not been seen, and the text says so.
    """
    earlier = earlier or Talk()
    discourse = Discourse(answers or {}, deadline or Deadline(), mentions=earlier.mentions, places=earlier.places)
    discourse.clause = max((mention.clause for mention in earlier.mentions), default=0)
    found = _Answerer(Scene(world), discourse, is_complete=is_complete).best(question)
    # An answer cannot be confirmed, so what was taken on trust is said with it.
    notes = [*dict.fromkeys(discourse.assumed), *[_UNSEEN] * (not is_complete and not found.is_settled)]
    if discourse.doubts:
        doubt = f"{discourse.doubts[0].removesuffix('.')}, but I am not sure of that."
        raise Unmatched(doubt if discourse.questions else f"{doubt} If so: {to_the_speaker(found.text)}", certain=False)
    talk = Talk(discourse.mentions, discourse.places)
    text = " ".join([to_the_speaker(found.text), *notes])
    return replace(found, text=text, questions=tuple(dict.fromkeys(discourse.questions)), talk=talk)


def answer_in(inquiry: Clause, scene: Scene, discourse: Discourse) -> Answer:
    """For a question inside an errand. The discourse takes its mentions, questions and doubts.

    The text still calls the speaker "me": `to_the_speaker` turns it round.
    """
    return _Answerer(scene, discourse, is_complete=True).best(inquiry)


def things_named(things: Reference, world: World, earlier: Talk) -> list[str]:
    """All that the words fit. Raises NotUnderstood for a pronoun with nothing to point back at."""
    discourse = Discourse({}, Deadline(), mentions=earlier.mentions)
    names: list[str] = []
    for part in things.parts if isinstance(things, Several) else [things]:
        with suppress(Unmatched):
            found = Subjects(Scene(world), discourse).named(part)
            names += [] if discourse.doubts else found
        discourse.doubts = ()
    return [name for name in dict.fromkeys(names) if name in world.objects]


class _Answerer:
    def __init__(self, scene: Scene, discourse: Discourse, *, is_complete: bool) -> None:
        self._scene, self._world, self._discourse = scene, scene.world, discourse
        self._subjects, self._teller = Subjects(scene, discourse), Teller(scene, discourse.deadline)
        self._is_complete = is_complete

    def best(self, clause: Clause) -> Answer:
        """Of several readings, the least doubtful that speaks of things that are there."""
        discourse, start = self._discourse, self._discourse.copy()
        found: list[tuple[Discourse, Answer]] = []
        failures: list[tuple[Inquiry, Exception]] = []
        for inquiry in _readings(clause):
            discourse.become(start)
            discourse.clause += 1
            try:
                told = self._answer(inquiry)
            except (Unmatched, NotUnderstood) as failure:
                failures.append((inquiry, failure))
                continue
            found.append((discourse.copy(), told))
            if discourse.doubt == start.doubt:
                break
        if found:
            chosen, told = min(found, key=lambda each: each[0].doubt)
            discourse.become(chosen)
            return told
        discourse.become(start)
        inquiry, cause = next((each for each in failures if isinstance(each[1], Unmatched)), failures[0])
        if not isinstance(cause, Unmatched):
            raise cause
        if self._is_complete and not (isinstance(cause, Missing) and cause.certain):
            raise Unmatched(str(cause), certain=False)
        nothing: dict[str, Value] = {"whether": False, "count": 0}
        return Answer(
            nothing.get(inquiry.kind, []), str(cause).replace("There is no", "I know of no"), is_settled=False
        )

    def _answer(self, inquiry: Inquiry) -> Answer:
        fact = inquiry.fact
        if inquiry.kind == "whether":
            told = self._whether(fact)
        elif not isinstance(fact, Be):
            raise NotUnderstood(f'I cannot answer "{say(fact)}".', "unsupported")
        elif inquiry.kind in ("which", "count"):
            told = self._which(fact, counting=inquiry.kind == "count")
        elif fact.subject == YOU:
            told = self._of_the_robot(inquiry)
        else:
            told = self._about(inquiry, fact)
        subject = fact.subject if isinstance(fact, Be) else None
        if told.things:
            noun = subject.noun if isinstance(subject, Description) else ""
            self._discourse.mention(told.things, noun, DIRECT, plural=len(told.things) > 1)
        return replace(told, places=told.places or self._places(fact, told.things))

    def _whether(self, fact: Clause) -> Answer:
        verdict, teller = self._verdict(fact), self._teller
        text, subject = "Yes." if verdict.holds else "No.", fact.subject if isinstance(fact, Be) else None
        if verdict.so and isinstance(fact, Be) and not fact.properties:
            text += " " + teller.whereabouts(verdict.so)
        elif verdict.so and isinstance(subject, Description) and subject.determiner in ("a", "no", "exactly"):
            text = sentence(f"{text[:-1]}: {teller.listed(verdict.so)}")
        elif verdict.so and not verdict.holds and len(verdict.so) < len(verdict.things):
            text = sentence(f"No, only {teller.listed(verdict.so)}")
        elif len(verdict.things) == 1 and isinstance(fact, Be) and subject != YOU:
            states = [each for each in fact.properties if each == Property(each.word) and " " not in each.word]
            if len(states) == len(fact.properties) == 1 and self._scene.lexicon.can_change(states[0].word):
                said = f"{teller.subject(verdict.things[0])} {'not ' * (not verdict.holds)}{states[0].word}"
                text = sentence(f"{text[:-1]}, {said}")
        return Answer(verdict.holds, text, verdict.things, is_settled=verdict.is_settled)

    def _verdict(self, fact: Clause) -> Verdict:
        match fact:
            case Be():
                return self._subjects.whether(fact)
            case Together(parts) | Either(parts):
                return joined([self._verdict(part) for part in parts], either=isinstance(fact, Either))
            case Do():
                return self._subjects.whether_done(fact)
            case Unsettled(readings):
                return self._verdict(readings[0])
            case Level(gauge, comparison, limit):
                level = Trace(self._world).value(Quantity(gauge)) if self._has_gauge(gauge) else None
                if level is None or (limit is None and gauge != "battery"):
                    raise Unmatched(f"This world says nothing of my {gauge}.", certain=False)
                if comparison in ("low", "full"):
                    return Verdict(
                        level < _LOW_BATTERY if comparison == "low" else level >= _FULL_BATTERY, (), (), True
                    )
                return Verdict(COMPARING[comparison](level, limit or 0), (), (), True)
        raise NotUnderstood(f'I cannot tell whether "{say(fact)}".', "unsupported")

    def _has_gauge(self, gauge: str) -> bool:
        return gauge in self._world.totals or self._world.number((gauge,)) is not None

    def _which(self, fact: Be, *, counting: bool) -> Answer:
        subject, things = fact.subject, self._scene.lexicon.things
        if (
            isinstance(subject, Description)
            and subject.noun in STOREYS
            and things.rooms
            and not things.exactly(subject.noun)
        ):
            if not counting or subject.properties or fact.properties or not things.storeys:
                raise Unmatched("I cannot tell that of floors: ask about their rooms.", certain=False)
            count = len(set(things.storeys.of_room.values()))
            return Answer(count, count_of(subject, count))
        names, whole = self._subjects.which(fact)
        if not names:
            self._subjects.check_absence(whole)
        # What the robot holds, and who has a thing, are known without looking further.
        is_settled = any(each.target == YOU for each in whole.properties) or (
            bool(names) and any(each.inverse or each.word == "has" for each in whole.properties)
        )
        if counting:
            return Answer(len(names), count_of(whole, len(names)), tuple(names), is_settled=is_settled)
        nothing = {"thing": "Nothing.", "person": "Nobody."}.get(whole.noun, "None.")
        text = sentence(self._teller.listed(names)) if names else nothing
        return Answer(names, text, tuple(names), is_settled=is_settled)

    def _of_the_robot(self, inquiry: Inquiry) -> Answer:
        places = self._teller.own_places()
        if inquiry.kind == "floor":
            return self._floors(places)
        if inquiry.kind == "attribute":
            raise Unmatched(f'Nothing says how I am as to "{inquiry.attribute}".', certain=False)
        return Answer(places, self._teller.own_whereabouts())

    def _about(self, inquiry: Inquiry, fact: Be) -> Answer:
        subject = fact.subject
        if isinstance(subject, Description):
            subject = replace(subject, properties=(*subject.properties, *fact.properties))
        names = self._subjects.named(subject)
        if not names:
            raise self._subjects.missing(subject)
        is_one = isinstance(subject, Description) and subject.determiner in ("the", "name") and subject.count == 1
        told = self._told(inquiry, names)
        is_number = inquiry.kind in ("floor", "attribute")
        if is_number and is_one and isinstance(subject, Description) and len(names) > 1:
            alone = [self._told(inquiry, [name]).value for name in names[:MOST_TOLD]]
            if any(value != alone[0] for value in alone):
                told = self._told(inquiry, list(self._subjects.asked(subject, names)))
        is_all = isinstance(subject, Description) and subject.determiner == "all"
        return replace(told, is_settled=told.is_settled and not is_all)

    def _told(self, inquiry: Inquiry, names: list[str]) -> Answer:
        scene, teller = self._scene, self._teller
        if inquiry.kind == "floor":
            return self._floors(names)
        if inquiry.kind == "attribute":
            return self._attribute(inquiry.attribute, names)
        places_of = self._rooms_of if inquiry.kind == "room" else teller.holders
        places = list(dict.fromkeys(place for name in names for place in places_of(name)))
        if inquiry.kind == "room" and not self._world.profile.has_rooms:
            if not places:
                raise Unmatched(f"Nothing says which room {teller.subject(names[0])} in.", certain=False)
            return Answer(places, sentence(f"in {teller.listed(places)}"), tuple(names))
        is_found = not self._world.profile.has_rooms or all(map(scene.rooms_of, names))
        return Answer(places, teller.whereabouts(names), tuple(names), is_settled=is_found)

    def _rooms_of(self, name: str) -> list[str]:
        if self._world.profile.has_rooms:
            return self._scene.rooms_of(name)
        place = Locator(self._world, self._discourse.deadline).place(name)
        return [place] if place else self._teller.holders(name)

    def _floors(self, names: Sequence[str]) -> Answer:
        of_room = self._scene.lexicon.things.storeys.of_room
        floors = {name: of_room[room] for name in names for room in self._scene.rooms_of(name) if room in of_room}
        if not floors:
            raise Unmatched(f"Nothing says which floor {self._teller.subject(names[0])} on.", certain=False)
        told = [f"{self._teller.subject(name)} on floor {floors[name]}" for name in list(floors)[:MOST_TOLD]]
        return Answer(_as_value(list(floors.values())), " ".join(map(sentence, told)), tuple(floors))

    def _attribute(self, word: str, names: list[str]) -> Answer:
        """ "what colour is it", "how heavy is it", "whose is it"."""
        lexicon, entities, teller = self._scene.lexicon, self._world.entities, self._teller
        units = {scale.attribute: scale.unit for scale in lexicon.scales(word)}
        for attribute in filter(None, [lexicon.things.attribute_called(word), *units]):
            stated = [name for name in names if name in entities and attribute in entities[name].attributes]
            given = {name: each_value(entities[name].attributes[attribute]) for name in stated}
            told = [teller.attribute(name, attribute, given[name], units.get(attribute)) for name in stated[:MOST_TOLD]]
            if given:
                value = _as_value([value for values in given.values() for value in values])
                return Answer(value, " ".join(map(sentence, told)), tuple(given))
        raise Unmatched(f'Nothing that I know of {teller.listed(names)} says "{word}".', certain=False)

    def _places(self, fact: Clause, things: tuple[str, ...]) -> tuple[str, ...]:
        """The one place that the question names, or else its things."""
        subject = fact.subject if isinstance(fact, Be) else None
        if isinstance(fact, Be) and isinstance(subject, Description) and subject.determiner not in ("the", "name"):
            for each in (*subject.properties, *fact.properties):
                if each.word in ("in", "on", "at", "from") and each.target and not (each.negated or each.inverse):
                    before = self._discourse.copy()
                    places = self._subjects.named(each.target)
                    self._discourse.become(before)
                    if len(places) == 1:
                        return tuple(places)
        return things


def _readings(clause: Clause) -> list[Inquiry]:
    if isinstance(clause, Unsettled):
        return [inquiry for reading in clause.readings for inquiry in _readings(reading)]
    if not isinstance(clause, Inquiry):
        raise NotUnderstood(f'I cannot answer "{say(clause)}".', "unsupported")
    if isinstance(clause.fact, Unsettled):
        return [inquiry for fact in clause.fact.readings for inquiry in _readings(replace(clause, fact=fact))]
    return [clause]


def _as_value(values: list[Any]) -> Value:
    distinct = list(dict.fromkeys(values))
    return distinct[0] if len(distinct) == 1 and isinstance(distinct[0], int | float) else list(map(str, distinct))
