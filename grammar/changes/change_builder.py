"""One method for each rule of changes.lark."""

from __future__ import annotations

from dataclasses import replace
from typing import Any, NamedTuple

from wayword.grammar.changes.change_classes import OF_THEM, UNCOUNTED
from wayword.grammar.changes.marks import PLACES, Said, adjusting, replacing, side_by_side, stating
from wayword.grammar.lattice import Builder, Match
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.phrases import misfit, with_properties
from wayword.logic.edits import (
    Adjust,
    Aspect,
    Drop,
    Edit,
    KeepOnly,
    Lift,
    Move,
    Numbered,
    Place,
    Provided,
    PutBack,
    Reject,
    Replace,
    Shift,
    Swap,
    Target,
    Within,
    bare_number,
    fragment,
    is_verbless,
    noun_phrase,
    readings_of,
)
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    YOU,
    Amount,
    Clause,
    Description,
    Do,
    Pronoun,
    Reference,
    Role,
    Several,
    Tell,
    Together,
    nodes,
    unsettled,
)
from wayword.worlds.lexicon.vocabulary import Lexicon

_ONLY_REPORTS = "That says how things are, but not what is to change."


class _Aside(NamedTuple):
    kind: str
    value: Any


class ChangeBuilder(Builder):
    def __init__(self, lexicon: Lexicon, *, is_question: bool) -> None:
        self._lexicon, self._is_question = lexicon, is_question

    def changes(self, parts: list[list[Edit | PutBack]]) -> tuple[Edit | PutBack, ...]:
        if self._is_question and [label.terminal for label in self.labels] == ["PHRASE", "_END"]:
            raise NotUnderstood("That may be a question. If it is a change, leave out the question mark.", "no request")
        if self._addresses_someone(parts):
            raise NotUnderstood("That seems to be said to someone else.", "no request")
        remarks: list[Edit | PutBack] = []
        for remark in (remark for part in parts for remark in part):
            if remark != Reject(Aspect("that")) or len(parts) == 1:  # "wrong one, the other"
                remarks[-1:] = side_by_side(remarks[-1], remark) if remarks else [remark]
        return tuple(remarks)

    def _addresses_someone(self, parts: list[list[Edit | PutBack]]) -> bool:
        """ "Thanks, Tom" and "Tom, stop that" do not put Tom in anyone's place."""
        first = parts[0][0]
        name = noun_phrase(readings_of(first.new)[0]) if isinstance(first, Replace) and not first.hint else None
        if getattr(first, "old", None) or not isinstance(name, Description) or name.determiner != "name":
            return False
        is_accompanied = len(parts) > 1 or self.labels[0].terminal == "LEAD"
        return is_accompanied and self._lexicon.things.sort_of(name.noun) == "person"

    def remark(self, parts: list[Any]) -> list[Edit | PutBack]:
        change = next(part for part in parts if not isinstance(part, Match | _Aside))
        marks = {part.value for part in parts if isinstance(part, Match)} | {getattr(change, "hint", "")}
        is_phrase = isinstance(change, Said) and isinstance(change.what, Clause) and is_verbless(change.what)
        ends_with_then = isinstance(parts[-1], Match) and parts[-1].value == "then"
        if is_phrase and ends_with_then and "and" not in marks:  # "the milk, then"
            marks = marks - {"then"} | {"instead"}
        listed = [part for part in parts if isinstance(part, _Aside)]
        asides = dict(listed)
        places = [*{PLACES[mark] for mark in marks if mark in PLACES}, *filter(None, [asides.get("place")])]
        if len(asides) < len(listed) or len(places) > 1:
            raise NotUnderstood("The change names two places for one thing.")
        place, old, scope = next(iter(places), None), asides.get("old"), asides.get("scope")
        if beside := asides.get("beside"):
            if scope or old or not isinstance(change, Said):
                raise NotUnderstood("I cannot tell which step the change is about.")
            scope, marks = beside, marks | {"also"}
        if isinstance(change, Said) and change.scope:
            if scope or place:
                raise NotUnderstood("I cannot tell which step the change is about.")
            scope = change.scope
        if isinstance(change, Lift) and ("instead" in marks or old):
            change = Said(change.target)
        if isinstance(old, Adjust) and isinstance(change, Said) and isinstance(change.what, Clause):
            number = bare_number(noun_phrase(readings_of(change.what)[0]))  # "10, not at 9"
            change = Adjust(number) if number else change
        edits: list[Edit | PutBack]
        if isinstance(change, Said) and isinstance(change.what, Adjust):
            change = change.what
        if isinstance(change, Adjust) and not place:
            edits = [adjusting(change, marks, old)]
        elif isinstance(old, Adjust):
            raise NotUnderstood("I cannot tell what is to take the place of that.")
        elif isinstance(change, Said) and isinstance(change.what, Numbered | Aspect):
            if old or not (place or "only" in marks):
                raise NotUnderstood("I cannot tell what is to be done with that step.")
            edits = [Move(change.what, place) if place else KeepOnly(change.what)]
        elif isinstance(change, Said):
            edits = replacing(change, place, old) if old or "instead" in marks else [stating(change, marks, place)]
        elif old or place or (isinstance(change, Drop) and "instead" in marks and change.target != Aspect("time")):
            raise NotUnderstood("I cannot tell what the change is about.")
        else:
            edits = change if isinstance(change, list) else [change]
        return [Within(scope, edit) if scope and isinstance(edit, Edit) else edit for edit in edits]

    def within(self, parts: list[Any]) -> _Aside:
        return _Aside("scope", parts[0])

    def placing(self, parts: list[Any]) -> _Aside:
        return _Aside("place", Place(parts[0].value if len(parts) > 1 else "at", parts[-1]))

    def instead_of(self, parts: list[Any]) -> _Aside:
        return _Aside("old", self.target(parts))

    def as_well_as(self, parts: list[Any]) -> _Aside:
        return _Aside("beside", parts[0])

    def target(self, parts: list[Any]) -> Any:
        return parts[0].value if isinstance(parts[0], Match) else parts[0]

    part = target

    def said(self, parts: list[Any]) -> Said:
        hint = parts[0].value or "wanted" if len(parts) > 1 else ""
        if hint == "is" and not _identifies(parts[-1]):
            raise NotUnderstood(_ONLY_REPORTS, "no request")
        job = readings_of(parts[-1])[0] if hint == "use" and isinstance(parts[-1], Clause) else None
        if any(isinstance(node, Do) and node.verb and bare_number(node.filler(OBJECT)) for node in nodes(job or YOU)):
            raise misfit()  # "use lift 1" lifts nothing
        return Said(parts[-1], hint)

    def adjusted(self, parts: list[Match]) -> Adjust:
        if parts[0].value == "is":  # "it's ten past nine"
            raise NotUnderstood(_ONLY_REPORTS, "no request")
        quantity: Adjust = parts[-1].value
        return quantity

    def adjusted_for(self, parts: list[Any]) -> Said:
        """ "Do it at 10", "the kettle at 10"."""
        job, quantity = parts[-2], self.adjusted([*parts[:-2], parts[-1]])
        is_whole = job in (Aspect("that"), fragment(Pronoun("it")), fragment(Pronoun("them")))
        if not quantity.relation and not (
            is_whole or isinstance(job, Numbered | Aspect) or isinstance(quantity.value, Amount)
        ):
            raise NotUnderstood("I cannot tell what that time is for.")
        return Said(quantity, scope=None if is_whole else job)

    def adjusted_to(self, parts: list[Any]) -> Adjust:
        return adjusting(parts[-1].value, {"instead"}, self.target(parts[:1]))

    def asked(self, parts: list[Match]) -> Said:
        """ "Ask Ann instead"."""
        return Said(Tell(_reference(parts[0].value), asks=True))

    def untold(self, parts: list[Match]) -> Drop:
        return Drop(Tell(_reference(parts[0].value)))

    def became(self, parts: list[Any]) -> Replace:
        """ "The destination is the desk" is a change, but "Ann is in the bar" is none."""
        old, verb, new = parts
        if verb.value == "is" and not isinstance(old, Numbered | Aspect):
            raise NotUnderstood(_ONLY_REPORTS, "no request")
        return self.replaced([old, new])

    def scheduled(self, parts: list[Any]) -> Said:
        return Said(parts[0], "scheduled")

    def comes(self, parts: list[Any]) -> Said:
        return Said(parts[0], "comes")

    def goes(self, parts: list[Match]) -> Said:
        thing = Role(OBJECT, _reference(parts[0].value))
        return Said(unsettled([Do("put", (thing, *place.roles)) for place in _places(parts[1].value)]), "but")

    def each_goes(self, parts: list[Match]) -> Said:
        """ "The mug goes on the sofa and the towel on the bed"."""
        if len(parts) == 4:
            both = (readings_of(self.goes(half).what)[0] for half in (parts[:2], parts[2:]))
            return Said(Together(tuple(both)), "but")
        others = [each for each in readings_of(parts[2].value) if isinstance(each, Do) and len(each.roles) == 2]
        if not others or others[0].roles[0].word != OBJECT:
            raise NotUnderstood("I cannot tell where it is to go.")
        return Said(Together((readings_of(self.goes(parts).what)[0], Do("put", others[0].roles))), "but")

    def step_goes(self, parts: list[Any]) -> Said:
        return Said(unsettled([*_places(parts[1].value)]), "goes", parts[0])

    def meant_for(self, parts: list[Match]) -> Said:
        """ "One is for Ann"."""
        thing, receiver = (_reference(part.value) for part in parts)
        if not _is_definite(receiver):
            raise NotUnderstood(_ONLY_REPORTS, "no request")
        thing = with_properties(thing, [OF_THEM]) if bare_number(thing) else thing
        return Said(Do("give", (Role(OBJECT, thing), Role("to", receiver))), "but")

    def is_the_place(self, parts: list[Match]) -> Replace:
        return Replace(parts[0].value, Aspect("destination"))

    def wants(self, parts: list[Match]) -> Said:
        if not noun_phrase(readings_of(parts[1].value)[0]):  # "Nora wants it on the desk"
            return Said(parts[1].value)
        receiver, thing = (_reference(part.value) for part in parts)
        return Said(Do("give", (Role(OBJECT, thing), Role("to", receiver))), "but")

    def prefers(self, parts: list[Match]) -> Said:
        """A preference is about the step that names whoever has it."""
        return Said(parts[1].value, "object", parts[0].value)

    def declines(self, parts: list[Match]) -> Within:
        return Within(parts[0].value, Drop(parts[1].value))

    def given_job(self, parts: list[Match]) -> Said:
        return Said(replace(parts[1].value, roles=(Role(OBJECT, _reference(parts[0].value)),)))

    def mixed_up(self, parts: list[Any]) -> Swap:
        return replace(self.swapped(parts), of_two=True)

    def needs(self, parts: list[Match]) -> Said | Drop:
        job = replace(parts[2].value, roles=(Role(OBJECT, _reference(parts[0].value)),))
        return Said(job, "also") if parts[1].value else Drop(job)

    def made(self, parts: list[Any]) -> Edit:
        return Move(parts[0], Place("at", parts[1])) if isinstance(parts[1], Numbered) else self.replaced(parts)

    def stopped(self, parts: list[Any]) -> KeepOnly:
        return KeepOnly(parts[0], and_earlier=True)

    def inserted(self, parts: list[Any]) -> Said:
        return Said(parts[0], "also")

    def replaced(self, parts: list[Any]) -> Replace:
        old, new = parts
        if isinstance(new, Numbered | Aspect):
            raise NotUnderstood("I cannot tell what is to take its place.")
        return Replace(new, old)

    def substituted(self, parts: list[Any]) -> Replace:
        return self.replaced(parts[::-1])

    def dropped(self, parts: list[Any]) -> Drop:
        return Drop(self.target(parts))

    def left_to(self, parts: list[Any]) -> Drop:
        """ "Ann will do the washing"."""
        self._check_person(parts[0].value)
        return Drop(parts[1])

    def served(self, parts: list[Match]) -> Drop:
        """ "Tom already has one"."""
        self._check_person(parts[0].value)
        return Drop(parts[0].value)

    def _check_person(self, phrase: Clause) -> None:
        said = _reference(phrase)
        is_person = isinstance(said, Description) and self._lexicon.things.sort_of(said.noun) == "person"
        if not is_person and said != Pronoun("him"):
            raise misfit()

    def other_verb(self, parts: list[Match]) -> Replace:
        return Replace(replace(parts[0].value, roles=(Role(OBJECT, Pronoun("it")),)), parts[1].value)

    def back_to(self, parts: list[Match]) -> Said:
        """ "And then back on the bench"."""
        return Said(unsettled([Do("put", (Role(OBJECT, Pronoun("it")), *to.roles)) for to in _places(parts[0].value)]))

    def rejected(self, parts: list[Any]) -> Reject:
        return Reject(parts[0])

    def swapped(self, parts: list[Any]) -> Swap:
        if any(
            isinstance(part, Clause) and is_verbless(part) and not noun_phrase(readings_of(part)[0]) for part in parts
        ):
            raise NotUnderstood("I cannot tell what is to be swapped.")  # "switch on the lamp"
        return Swap(tuple(parts))

    def lifted(self, parts: list[Any]) -> Lift:
        return Lift(self.target(parts))

    def provided(self, parts: list[Any]) -> Provided:
        return Provided(parts[1].value, unless=parts[0].value == "unless")

    def put_back(self, parts: list[Match]) -> PutBack:
        return PutBack(_reference(parts[0].value))

    def shifted(self, parts: list[Any]) -> list[Shift]:
        subject = _reference(parts.pop(0).value) if isinstance(parts[0], Match) else None
        return [replace(shift, subject=subject) for shift in parts]

    def way(self, parts: list[Any]) -> Shift:
        distances = [part[0] for part in parts if type(part) is list and part]
        if len(distances) > 1:
            raise NotUnderstood("The change gives two distances.")
        way, *landmark = (part.value for part in parts if isinstance(part, Match))
        return Shift(way, distances[0] if distances else None, landmark=_reference(landmark[0]) if landmark else None)

    def distance(self, tokens: list[Match]) -> list[float]:
        return [token.value for token in tokens]

    def numbered(self, tokens: list[Match]) -> Numbered:
        if any(token.value % 1 or (token.terminal == "NUMERAL" and not token.value) for token in tokens):
            raise NotUnderstood("Steps are numbered 1, 2, 3 and so on.")
        return Numbered(tuple(int(token.value) for token in tokens))

    def run_of_steps(self, tokens: list[Match]) -> Numbered:
        end, count = tokens[0].value, int(tokens[1].value)
        if end not in (1, -1) or not 0 < count < 1000:
            raise NotUnderstood("I cannot tell which steps are meant.")
        return Numbered(tuple(range(1, count + 1) if end == 1 else range(-count, 0)))


def _identifies(said: Target) -> bool:
    """ "It's the blue one" and "it's for Ann" do. "It's cold", "it's 8" and "it's on the desk" say how things are."""
    first = readings_of(said)[0] if isinstance(said, Clause) else None
    if not isinstance(first, Do) or first.verb:
        return first is None
    thing = noun_phrase(first)
    is_adjective = isinstance(thing, Description) and thing.noun == ONE and UNCOUNTED in thing.properties
    if first.roles[0].word != OBJECT:
        return first.roles[0].word in ("for", "to") and _is_definite(first.roles[0].filler)
    return not is_adjective and not bare_number(thing)


def _is_definite(receiver: Reference) -> bool:
    """ "It's for three people" names nobody."""
    return getattr(receiver, "determiner", "") != "a"


def _places(clause: Clause) -> list[Do]:
    places = [each for each in readings_of(clause) if isinstance(each, Do) and not each.filler(OBJECT)]
    if places and not any(isinstance(node, Several) and not node.either for node in nodes(places[0])):
        return places
    raise NotUnderstood("I cannot tell where it is to go.")


def _reference(clause: Clause) -> Reference:
    if reference := noun_phrase(readings_of(clause)[0]):
        return reference
    raise NotUnderstood("I cannot tell which thing is meant.")
