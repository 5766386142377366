"""Jobs that are counted: "visit the hall twice", "never enter it more than once"."""

from __future__ import annotations

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words import Repeats
from wayword.logic.instructions import (
    YOU,
    Be,
    Clause,
    Description,
    Do,
    InOrder,
    Never,
    Node,
    Pronoun,
    Property,
    Times,
    Together,
    Unsettled,
    nodes,
    rewrite,
)
from wayword.worlds.lexicon import Lexicon

_RETURNING = frozenset({"return", "revisit", "re-enter"})


def with_returns_counted(tree: Clause) -> Clause:
    """After "go to the hall", "never return to the hall" allows that one visit."""
    places = [node.roles[0].filler for node in nodes(tree) if isinstance(node, Do) and len(node.roles) == 1]

    def counted(node: Node) -> Node:
        if not isinstance(node, Never) or node.until or not isinstance(job := node.body, Do):
            return node
        if job.verb not in _RETURNING or len(job.roles) != 1:
            return node
        place = job.roles[0].filler
        return Times(job, 0, 1) if isinstance(place, Pronoun) or places.count(place) > 1 else node

    return rewrite(tree, counted) if len(places) > 1 else tree


def repeated(clause: Clause, repeats: Repeats, lexicon: Lexicon) -> Clause:
    """Two visits are separate if the robot leaves in between."""
    if isinstance(clause, Unsettled):
        return Unsettled(tuple(repeated(reading, repeats, lexicon) for reading in clause.readings))
    if isinstance(clause, Never) and clause.until is None and repeats.most is None:
        return repeated(clause.body, Repeats(0, repeats.least - 1), lexicon)
    place = clause.roles[0].filler if isinstance(clause, Do) and len(clause.roles) == 1 else None
    if not isinstance(clause, Do) or not isinstance(place, Description) or place.determiner not in ("the", "name"):
        raise NotUnderstood("I can only count visits to one definite place.")
    senses = lexicon.senses(clause.verb, [clause.roles[0].word])
    if not senses or not all(sense.visit for sense, _ in senses):
        raise NotUnderstood("I can only count visits to one definite place.")
    limit = [] if repeats.most is None else [Times(clause, 0, repeats.most)]
    if not repeats.least:
        return limit[0]
    away = Be(YOU, (Property("in", place, negated=True),))
    visits = InOrder((clause, *(away, clause) * (repeats.least - 1))) if repeats.least > 1 else clause
    return Together((visits, *limit)) if limit else visits
