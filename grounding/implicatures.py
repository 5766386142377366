"""What a prohibition asks for without saying so."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.trees.route_clauses import likeliest
from wayword.grounding.outcomes import Grounded, Grounder, Reading, ordered
from wayword.logic.instructions import YOU, Be, Clause, Do, InOrder, Keep, Never, Together, Unsettled

_ARRIVING = frozenset({"go", "visit", "reach", "enter", "get", "move", "arrive", "see"})


def with_somewhere_to_go(reading: Reading, ground: Grounder) -> Reading:
    """Said alone, "avoid the hall until you reach the study" sends the robot to the study."""
    tree = likeliest(reading.tree) if reading.tree else None
    limits = tree.parts if isinstance(tree, Together) else (tree,)
    releases = [limit.until for limit in limits if isinstance(limit, Never | Keep) and limit.until]
    if tree is None or len(releases) < len(limits) or not all(map(_is_arrival, releases)):
        return reading
    whole = Together((tree, Together(tuple(dict.fromkeys(releases)), ends_anywhere=True)))
    return _reread(reading, whole, ground) or reading


def with_jobs_implied(reading: Reading, ground: Grounder) -> list[Reading]:
    """Said alone, "don't serve the bread until you have sliced it" may ask for both jobs, or for neither."""
    ban = likeliest(reading.tree) if reading.tree and isinstance(reading.outcome, Grounded) else None
    if not isinstance(ban, Never) or not ban.until or not isinstance(likeliest(ban.until), Do):
        return [reading]
    both = _reread(reading, InOrder((ban.until, ban.body), said_backwards=True), ground)
    return [both, reading] if both else [reading]


def _reread(reading: Reading, tree: Clause, ground: Grounder) -> Reading | None:
    new = ordered(tree, ground)
    return replace(reading, utterances=new.utterances, tree=tree, outcome=new.outcome) if new.fits else None


def _is_arrival(clause: Clause) -> bool:
    if isinstance(clause, Unsettled):
        return _is_arrival(clause.readings[0])
    if isinstance(clause, Be):
        return clause.subject == YOU and all(
            each.word in ("in", "at") and not each.negated for each in clause.properties
        )
    return isinstance(clause, Do) and clause.verb in _ARRIVING
