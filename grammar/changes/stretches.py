"""The trees of the clauses and phrases within a change, which may leave out what stays as it was."""

from __future__ import annotations

from dataclasses import replace
from typing import Any

from wayword.grammar.changes.change_classes import (
    UNCOUNTED,
)
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.talk.texts import TextBuilder
from wayword.grammar.trees.complements import Divider, Frame, Strands
from wayword.grammar.trees.phrases import Bare, Piece, misfit, settled
from wayword.logic.instructions import (
    HERE,
    OBJECT,
    ONE,
    SPEAKER,
    Be,
    Clause,
    Description,
    Do,
    Pronoun,
    Property,
    Role,
    rewrite,
    unsettled,
)

LACKING = "lacking"  # the value of a "no" or "without" that is read as "avoid"
_THINGS = (Pronoun("it"), Pronoun("them"))


class StretchBuilder(TextBuilder):
    def action(self, parts: list[Any]) -> Clause:
        """A change may leave out what stays as it was: "give the pen instead", "to Tom"."""
        try:
            if parts[0].value:
                return super().action(parts)
        except NotUnderstood:
            if len(parts) == 1:
                raise
        if len(parts) == 1:
            raise NotUnderstood("The change is empty.")
        return rewrite(self._partial(parts[0].value, parts[1]), _counted_as_before)

    def avoid(self, parts: list[Strands]) -> Clause:
        """ "No bread" and "without the bread" do not say to keep away from it."""
        if any(label.value == LACKING for label in self.labels) and self._is_portable(parts[0]):
            raise misfit()
        return super().avoid(parts)

    def _is_portable(self, given: Strands) -> bool:
        return any(self._sort(piece.says.target) == "portable" for piece in given.strands[0][:1])

    def _partial(self, verb: str, given: Strands) -> Clause:
        def make(frame: Frame) -> list[Clause]:
            pieces = frame.pieces
            if (
                not verb
                and (switch := " ".join([frame.particle, *(each.says.word for each in pieces)]).strip())
                in ("on", "off")
                and not any(each.says.target for each in pieces)
            ):  # "no, off"
                it, turning = Pronoun("it"), f"turn {switch}"
                is_job = self._lexicon.accepts(turning, {OBJECT})
                return [Do(turning, (Role(OBJECT, it),)) if is_job else Be(it, (Property(switch),))]
            if pieces and not verb and all(piece.kind == "result" for piece in pieces):  # "make it blue"
                said = Description(ONE, "the", (*(each.says for each in pieces), UNCOUNTED))
                pieces = (Piece("head", Property("", said)),)
            roles = [Role(each.says.word or OBJECT, each.says.target) for each in pieces if each.says.target]
            if not verb and [role.word for role in roles] == [OBJECT] * 2 and self._sort(roles[0].filler) == "person":
                roles = [roles[1], Role("to", roles[0].filler)]  # "and Tom the pen"
            roles = [Role("to", SPEAKER) if role == Role("to", HERE) else role for role in roles]
            goes_along = not verb and any(role.word == "with" and role.filler in _THINGS for role in roles)
            if goes_along or any(role.word == "without" for role in roles):  # these have rules of their own
                return []
            has_subject = not verb or any(role.word == OBJECT for role in roles)
            plain = has_subject and all(piece.kind in ("head", "link") for piece in pieces) and not frame.particle
            return [Do(verb, tuple(roles))] if plain and len({role.word for role in roles}) == len(pieces) else []

        readings = Divider(make, self._lexicon.is_relation).readings(given)
        if not readings:
            raise NotUnderstood(
                f'I cannot fit what follows "{verb}" to it.' if verb else "I cannot tell what is meant."
            )
        return unsettled(sorted(readings, key=lambda each: len(each.roles) if isinstance(each, Do) else len(readings)))


def _counted_as_before(node: Any) -> Any:
    plain = settled(node)
    return replace(plain, properties=(*plain.properties, UNCOUNTED)) if isinstance(node, Bare) else plain
