"""Text to edits: "no, the red one", "skip the second step", "swap the destinations"."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from typing import Any, NamedTuple

from wayword.grammar.changes.change_tokens import ChangeScanner
from wayword.grammar.lattice import Builder, Grammar, Labelling, Match
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.sequencing import Item, sequence
from wayword.grammar.trees.tails import with_tail
from wayword.logic.edits import (
    Add,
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
    Remark,
    Replace,
    Restate,
    Shift,
    Standing,
    Swap,
    Target,
    Where,
    Within,
    fragment,
    is_verbless,
    noun_phrase,
    readings_of,
)
from wayword.logic.instructions import (
    OBJECT,
    AtEnd,
    Be,
    Clause,
    Do,
    Keep,
    Never,
    Pronoun,
    Reference,
    Role,
    Several,
    Together,
    nodes,
    unsettled,
)
from wayword.worlds.lexicon.vocabulary import Lexicon

MAX_CHARACTERS = 1_000
CHANGES = Grammar("changes")

_MAX_LABELLINGS = 40
_IT, _THERE = Pronoun("it"), Pronoun("there")
_ENDS = {"first": 1, "last": -1}
_PLACES = {"first": Place("before"), "last": Place("after"), "between": Place("between")}
_PLACES |= {word: Place("at", Numbered((n,))) for n, word in enumerate(("second", "third", "fourth"), 2)}


def prepare() -> None:
    """The grammar is ready once this module is imported."""


def parse_changes(text: str, lexicon: Lexicon) -> Iterator[tuple[Remark, ...]]:
    """What the text could say, likeliest first. Raises NotUnderstood if there is nothing."""
    if len(text) > MAX_CHARACTERS:
        raise NotUnderstood(f"The change is longer than the limit of {MAX_CHARACTERS:,} characters.", "too long")
    scanner = ChangeScanner(text, lexicon)
    search = Labelling(CHANGES, scanner.matches, len(scanner.words))
    builder = _ChangeBuilder()
    yield from search.meanings(
        builder, lambda labels: CHANGES.build([*map(scanner.read, labels)], builder), _MAX_LABELLINGS
    )
    if not search.found_any:
        raise scanner.unknown() or search.refusal or scanner.lost_at(search.furthest)


class _Said(NamedTuple):
    """A clause or a topic, whose force depends on the words around it."""

    what: Any
    hint: str = ""
    scope: Target | None = None


class _Aside(NamedTuple):
    kind: str
    value: Any


class _ChangeBuilder(Builder):
    """One method for each rule of changes.lark."""

    def changes(self, parts: list[list[Remark]]) -> tuple[Remark, ...]:
        remarks: list[Remark] = []
        for remark in (remark for part in parts for remark in part):
            if remark != Reject(Aspect("that")) or len(parts) == 1:  # "wrong one, the other"
                remarks[-1:] = _together(remarks[-1], remark) if remarks else [remark]
        return tuple(remarks)

    def remark(self, parts: list[Any]) -> list[Remark]:
        change = next(part for part in parts if not isinstance(part, Match | _Aside))
        marks = {part.value for part in parts if isinstance(part, Match)} | {getattr(change, "hint", "")}
        listed = [part for part in parts if isinstance(part, _Aside)]
        asides = dict(listed)
        places = [*{_PLACES[mark] for mark in marks if mark in _PLACES}, *filter(None, [asides.get("place")])]
        if len(asides) < len(listed) or len(places) > 1:
            raise NotUnderstood("The change names two places for one thing.")
        place, old, scope = next(iter(places), None), asides.get("old"), asides.get("scope")
        if isinstance(change, _Said) and change.scope:
            if scope or place:
                raise NotUnderstood("I cannot tell which step the change is about.")
            scope = change.scope
        if isinstance(change, Lift) and ("instead" in marks or old):
            change = _Said(change.target)
        if isinstance(change, _Said) and marks & {"instead", "but", "except", "only", "no"}:
            change = _with_as_object(change)
        edits: list[Remark]
        if isinstance(change, _Said) and isinstance(change.what, Numbered | Aspect):
            if old or not (place or "only" in marks):
                raise NotUnderstood("I cannot tell what is to be done with that step.")
            edits = [Move(change.what, place) if place else KeepOnly(change.what)]
        elif isinstance(change, _Said):
            edits = _replacing(change, place, old) if old or "instead" in marks else [_stating(change, marks, place)]
        elif old or place or (isinstance(change, Drop) and "instead" in marks):
            raise NotUnderstood("I cannot tell what the change is about.")
        else:
            edits = change if isinstance(change, list) else [change]
        return [Within(scope, edit) if scope and isinstance(edit, Edit) else edit for edit in edits]

    def within(self, parts: list[Any]) -> _Aside:
        return _Aside("scope", parts[0])

    def placing(self, parts: list[Any]) -> _Aside:
        return _Aside("place", Place(parts[0].value if len(parts) > 1 else "at", parts[-1]))

    def instead_of(self, parts: list[Any]) -> _Aside:
        return _Aside("old", parts[0])

    def target(self, parts: list[Any]) -> Any:
        return parts[0].value if isinstance(parts[0], Match) else parts[0]

    part = target

    def said(self, parts: list[Any]) -> _Said:
        return _Said(parts[-1], parts[0].value if len(parts) > 1 else "")

    def scheduled(self, parts: list[Any]) -> _Said:
        return _Said(parts[0], "scheduled")

    def goes(self, parts: list[Match]) -> _Said:
        thing = Role(OBJECT, _reference(parts[0].value))
        return _Said(unsettled([Do("put", (thing, *place.roles)) for place in _places(parts[1].value)]), "but")

    def each_goes(self, parts: list[Match]) -> _Said:
        """ "The mug goes on the sofa and the towel on the bed"."""
        if len(parts) == 4:
            both = (readings_of(self.goes(half).what)[0] for half in (parts[:2], parts[2:]))
            return _Said(Together(tuple(both)), "but")
        others = [each for each in readings_of(parts[2].value) if isinstance(each, Do) and len(each.roles) == 2]
        if not others or others[0].roles[0].word != OBJECT:
            raise NotUnderstood("I cannot tell where it is to go.")
        return _Said(Together((readings_of(self.goes(parts).what)[0], Do("put", others[0].roles))), "but")

    def step_goes(self, parts: list[Any]) -> _Said:
        return _Said(unsettled([*_places(parts[1].value)]), "goes", parts[0])

    def meant_for(self, parts: list[Match]) -> _Said:
        """ "One is for Ann"."""
        thing, receiver = (_reference(part.value) for part in parts)
        return _Said(Do("give", (Role(OBJECT, thing), Role("to", receiver))), "but")

    def is_the_place(self, parts: list[Match]) -> Replace:
        return Replace(parts[0].value, Aspect("destination"))

    def wants(self, parts: list[Match]) -> _Said:
        if not noun_phrase(readings_of(parts[1].value)[0]):  # "Nora wants it on the desk"
            return _Said(parts[1].value)
        receiver, thing = (_reference(part.value) for part in parts)
        return _Said(Do("give", (Role(OBJECT, thing), Role("to", receiver))), "but")

    def prefers(self, parts: list[Match]) -> _Said:
        """A preference is about the step that names whoever has it."""
        return _Said(parts[1].value, "object", parts[0].value)

    def declines(self, parts: list[Match]) -> Within:
        return Within(parts[0].value, Drop(parts[1].value))

    def given_job(self, parts: list[Match]) -> _Said:
        return _Said(replace(parts[1].value, roles=(Role(OBJECT, _reference(parts[0].value)),)))

    def mixed_up(self, parts: list[Any]) -> Swap:
        return replace(self.swapped(parts), of_two=True)

    def needs(self, parts: list[Match]) -> _Said | Drop:
        job = replace(parts[2].value, roles=(Role(OBJECT, _reference(parts[0].value)),))
        return _Said(job, "also") if parts[1].value else Drop(job)

    def made(self, parts: list[Any]) -> Edit:
        return Move(parts[0], Place("at", parts[1])) if isinstance(parts[1], Numbered) else self.replaced(parts)

    def stopped(self, parts: list[Any]) -> KeepOnly:
        return KeepOnly(parts[0], and_earlier=True)

    def inserted(self, parts: list[Any]) -> _Said:
        return _Said(parts[0], "also")

    def replaced(self, parts: list[Any]) -> Replace:
        old, new = parts
        if isinstance(new, Numbered | Aspect):
            raise NotUnderstood("I cannot tell what is to take its place.")
        return Replace(new, old)

    def substituted(self, parts: list[Any]) -> Replace:
        return self.replaced(parts[::-1])

    def dropped(self, parts: list[Any]) -> Drop:
        return Drop(self.target(parts))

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

    def whereabouts(self, parts: list[Match]) -> Where:
        return Where(_reference(parts[0].value))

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


def _together(first: Remark, second: Remark) -> list[Remark]:
    """Two remarks, as each is read beside the other."""
    match first, second:
        case Swap(of_two=True), Swap():  # "I mixed them up, so swap them"
            return [second if second.targets and not first.targets else first]
        case Drop(old), Replace(_, None):  # "forget the mug, bring the plate instead"
            return [replace(second, old=old)]
        case Reject(old), Replace(_, None):  # "wrong shelf, it should be the top one"
            return [replace(second, old=old)]
        case Within(scope, Reject(old)), Replace(_, None):
            return [Within(scope, replace(second, old=old))]
        case Within(scope, Drop(old)), Within(same, Replace(new, None)) if scope == same:
            return [Within(scope, Replace(new, old))]
        case Within(scope, Drop(old)), Restate(Do("give") as gift) if gift.filler("to") == noun_phrase(scope):
            return [Within(scope, Replace(gift, old))]  # "she doesn't want the bread, she wants the apple"
        case Within(_, Replace()), Within(scope, Add(clause, None)) if is_verbless(clause):  # "and b in step two"
            return [first, Within(scope, Replace(clause))]
        case Drop(old), Restate(clause) if old == Aspect("that") or _THERE in nodes(clause):
            return [Replace(clause, old)]
        case Drop(Do() as old), Add(Do("take" | "grab", (Role(word, _),)) as new, None) if word == OBJECT:
            return [Replace(new, old)]  # "leave the red one and take the blue"
        case Replace(new, None) | Restate(new, "no"), Add(clause, None) if not is_verbless(new) and _IT in nodes(
            clause
        ):
            return [Replace(new, hint="job"), Add(clause, joined=True)]  # "instead, take the bread and give it to Leo"
        case Add(_, Place()) | Add(joined=True), Add(clause, None) if not is_verbless(clause):
            return [first, Add(clause, joined=True)]  # "first open the fridge and take the milk"
    return [first, second]


def _with_as_object(said: _Said) -> _Said:
    """ "The same, only with the knife" is about the knife, though "with a fork" alone adds one."""
    first = readings_of(said.what)[0] if isinstance(said.what, Clause) else None
    if not isinstance(first, Do) or first.verb or [role.word for role in first.roles] != ["with"]:
        return said
    return said._replace(what=fragment(first.roles[0].filler), hint="object")


def _replacing(said: _Said, place: Place | None, old: Target | None) -> list[Remark]:
    if said.hint in _ENDS and not old:  # "end in the study instead"
        return [Within(Numbered((_ENDS[said.hint],)), Replace(said.what))]
    replaced = Replace(said.what, old, _hint(said))
    return [replaced, Move(Aspect("that"), place)] if place else [replaced]


def _stating(said: _Said, marks: set[str], place: Place | None) -> Remark:
    """A clause or a phrase with no "instead"."""
    what, first = said.what, readings_of(said.what)[0]
    is_limit = isinstance(first, Never | Keep)
    place = place or (_PLACES["last"] if "then" in marks and not is_limit else None)
    if "standing" in marks:
        if not is_limit and not isinstance(first, AtEnd):
            raise NotUnderstood('A standing rule must forbid something, or say what to "keep" or "leave".')
        return Standing(what)
    if place == _PLACES["last"] and isinstance(first, Be | Keep | AtEnd):
        return Add(with_tail(what, "last"))
    if (place and is_limit) or (said.hint == "scheduled" and not place):
        raise NotUnderstood("I cannot tell when that is to be.")
    if "may" in marks:
        return Lift(what)
    if "except" in marks and noun_phrase(first) and not _hint(said):
        return Drop(what)
    contrasts = bool(marks & {"but", "except"})
    what = sequence([Item(("but",) * contrasts, what, "")])
    says_where = isinstance(first, Do) and not first.verb and not first.filler(OBJECT)  # "and on the desk"
    if place or "also" in marks or ("and" in marks and not says_where):
        return Add(what, place)
    if "only" in marks and not (_hint(said) or says_where or is_limit):
        return KeepOnly(what)
    if is_verbless(what):
        return Replace(what, None, _hint(said))
    return Restate(what, "no" if "no" in marks else "but" if contrasts or said.hint == "but" else "")


def _hint(said: _Said) -> Any:
    return said.hint if said.hint in ("object", "use", "goes") else ""


def _places(clause: Clause) -> list[Do]:
    places = [each for each in readings_of(clause) if isinstance(each, Do) and not each.filler(OBJECT)]
    if places and not any(isinstance(node, Several) and not node.either for node in nodes(places[0])):
        return places
    raise NotUnderstood("I cannot tell where it is to go.")


def _reference(clause: Clause) -> Reference:
    if reference := noun_phrase(readings_of(clause)[0]):
        return reference
    raise NotUnderstood("I cannot tell which thing is meant.")
