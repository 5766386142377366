"""What an utterance comes to, at a glance."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from wayword.grammar.generate.from_trees import say, sentence, statement
from wayword.grounding.edit.nodes import is_restriction, parts_of
from wayword.grounding.outcomes import Reading
from wayword.logic.edits import Add, Adjust, Lift, Move, Replace, Restate, Within, is_verbless, readings_of
from wayword.logic.instructions import YOU, Be, Clause, Description, InOrder, Keep, Property, Together, nodes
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
        case Signal(word, job):
            return sentence(f'{word} "{say(job).strip()}"' if isinstance(job, Clause) else word)
        case Report(fact):
            return sentence(statement(fact))
        case WorkQuestion():
            return "A question about my work."
        case Change():
            return "A change to a job."
    return ""


def gist_of(reading: Reading) -> str:
    return " ".join(filter(None, map(in_words, reading.utterances)))


def is_marked(said: Sequence[Utterance]) -> bool:
    """Whether words that would also do as a whole order say that they change one. A new order erases no other."""
    match next(each for each in said if isinstance(each, Change)).edits[0]:
        case Restate(_, opening):
            return bool(opening)
        case Within(_, Adjust(replaces=False)):  # "I need the box by ten"
            return False
        case Replace(new, old, hint):
            return old is not None or hint not in ("", "wish") or not is_verbless(new)
    return True


def names_an_owner(said: Sequence[Utterance]) -> bool:
    """ "The mug belongs to Ann" is news, though "it belongs on the shelf" may be a correction."""
    facts = (each.fact for each in said if isinstance(each, Report))
    return any(isinstance(fact, Be) and any(each.word == "belongs to" for each in fact.properties) for fact in facts)


def is_addition(said: Sequence[Utterance]) -> bool:
    return any(isinstance(each, Change) and isinstance(each.edits[0], Add) for each in said)


def is_only_a_stop(said: Sequence[Utterance]) -> bool:
    """ "Wait, stay where you are" sets no rule about rooms."""
    return Signal("stop") in said and all(each == Signal("stop") or _stays_put(each) for each in said)


def _stays_put(utterance: Utterance) -> bool:
    match utterance:
        case Order(Keep(Be(subject, (Property("in", Description(properties=(Property("current"),))),)), None)):
            return subject == YOU
    return False


def cancels_several(utterance: Utterance) -> bool:
    return isinstance(utterance, Signal) and utterance.word in ("cancel both", "cancel all")


def is_one_job(said: Sequence[Utterance]) -> bool:
    orders = [each.clause for each in said if isinstance(each, Order)]
    return len(orders) == 1 and not isinstance(readings_of(orders[0])[0], InOrder | Together)


def may_halt(change: Reading) -> bool:
    """Whether it takes something away, so that to go on as before could be just what is not wanted."""
    edits = [edit for each in change.utterances if isinstance(each, Change) for edit in each.edits]
    return any(not isinstance(edit, Add | Move | Lift) for edit in edits)


def names_something(utterance: Utterance) -> bool:
    return not isinstance(utterance, Order) or any(isinstance(node, Description) for node in nodes(utterance.clause))


def as_urgent(utterance: Utterance) -> Utterance:
    return replace(utterance, urgent=True) if isinstance(utterance, Order) else utterance


def only_forbids(utterance: Utterance) -> bool:
    return isinstance(utterance, Rule | Order) and is_ban(utterance.clause)


def is_ban(clause: Clause) -> bool:
    return all(is_restriction(readings_of(part)[0]) for part in parts_of(readings_of(clause)[0]))


def bans_added(change: Change) -> list[Clause]:
    """Empty unless that is all it does."""
    added = [each.clause for each in change.edits if isinstance(each, Add | Restate) and is_ban(each.clause)]
    return added if len(added) == len(change.edits) else []
