"""What an utterance comes to, at a glance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wayword.grammar.generate.from_trees import say, sentence
from wayword.grounding.edit.nodes import is_restriction
from wayword.grounding.outcomes import Reading
from wayword.logic.edits import Add, Lift, Move, Replace, Restate, is_verbless, readings_of
from wayword.logic.instructions import Be, Description, nodes
from wayword.logic.utterances import (
    Change,
    Order,
    Report,
    Rule,
    Signal,
    Utterance,
    WorkQuestion,
    WorldQuestion,
)


def in_words(utterance: Utterance) -> str:
    match utterance:
        case Order(clause, urgent):
            return sentence(f"{'urgently: ' * urgent}{say(clause)}")
        case Rule(clause):
            return sentence(f"from now on, {say(clause)}")
        case WorldQuestion(clause):
            return sentence(say(clause))
        case Signal(word):
            return sentence(word)
        case Report():
            return "News of the world."
        case WorkQuestion():
            return "A question about my work."
        case Change():
            return "A change to a job."
    return ""


def is_marked(said: Sequence[Utterance]) -> bool:
    """Whether words that would also do as a whole order say that they change one. A new order erases no other."""
    match next(each for each in said if isinstance(each, Change)).edits[0]:
        case Restate(_, opening):
            return bool(opening)
        case Replace(new, old, hint):
            return old is not None or hint not in ("", "wish") or not is_verbless(new)
    return True


def names_an_owner(said: Sequence[Utterance]) -> bool:
    """ "The mug belongs to Ann" is news, though "it belongs on the shelf" may be a correction."""
    facts = (each.fact for each in said if isinstance(each, Report))
    return any(isinstance(fact, Be) and any(each.word == "belongs to" for each in fact.properties) for fact in facts)


def is_addition(said: Sequence[Utterance]) -> bool:
    return any(isinstance(each, Change) and isinstance(each.edits[0], Add) for each in said)


def may_halt(change: Reading) -> bool:
    """Whether it takes something away, so that to go on as before could be just what is not wanted."""
    edits = [edit for each in change.utterances if isinstance(each, Change) for edit in each.edits]
    return any(not isinstance(edit, Add | Move | Lift) for edit in edits)


def names_something(utterance: Utterance) -> bool:
    return not isinstance(utterance, Order) or any(isinstance(node, Description) for node in nodes(utterance.clause))


def as_urgent(utterance: Utterance) -> Utterance:
    return replace(utterance, urgent=True) if isinstance(utterance, Order) else utterance


def only_forbids(utterance: Utterance) -> bool:
    return isinstance(utterance, Rule) and is_restriction(readings_of(utterance.clause)[0])
