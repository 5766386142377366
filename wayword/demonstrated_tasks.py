"""The instruction behind a demonstration, checked by planning it: each deed is kept, or said to be left out."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable
from itertools import pairwise, zip_longest

from wayword.demonstrations import demonstration
from wayword.grounding.describe.realising import worded
from wayword.grounding.describe.referring import Referrer
from wayword.grounding.describe.verb_choice import Verbs
from wayword.grounding.goals.from_demonstration import Demonstration, deeds_between
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import Does, Formula, named_objects
from wayword.logic.instructions import Clause, Description, InOrder, rewrite
from wayword.results import Result


def kept_whole(inferred: Clause, shown: Demonstration, plan: Callable[[Clause], Result]) -> tuple[Clause, list[str]]:
    """The instruction, and in words each deed of the demonstration that a plan for it leaves out.

    If the inferred one leaves any out, the instruction to do every deed in turn is tried in its place.
    """
    start = shown.states[0]
    scene = Scene(start)
    verbs, referrer = Verbs(scene, {}), Referrer(scene)

    def done_for(task: Clause) -> list[Formula]:
        result = plan(task)
        return _deeds(demonstration((result.proposed or result).steps, start), verbs, with_steps=any(shown.steps))

    def described(node: object) -> object:
        is_name = isinstance(node, Description) and node.noun in start.objects
        return referrer.one(node.noun) if is_name and isinstance(node, Description) else node

    deeds = _deeds(shown, verbs, with_steps=True)
    if not (missing := Counter(deeds) - Counter(done_for(inferred))):
        return inferred, []
    jobs = tuple(filter(None, map(verbs.deed, deeds)))
    if start.profile.has_holders and done_for(InOrder(jobs)) == deeds:
        return InOrder(jobs), []
    return inferred, [worded(rewrite(job, described)) for job in map(verbs.deed, missing) if job]


def _deeds(shown: Demonstration, verbs: Verbs, *, with_steps: bool) -> list[Formula]:
    """To pick a thing up, or to set it on the floor, is only a means."""
    start, found = shown.states[0], list[Formula]()
    profile = start.profile
    for (before, after), step in zip_longest(pairwise(shown.states), shown.steps):
        deeds = deeds_between(before, after, verbs)
        if with_steps and step and not before.facts.changes_to(after.facts):
            deeds = [Does(step.action, step.args)]
        for deed in deeds:
            predicate = getattr(deed, "predicate", "")
            is_on_floor = predicate == profile.placed and start.objects[named_objects(deed)[-1]] == "room"
            if predicate != profile.holding and not is_on_floor and verbs.deed(deed):
                found.append(deed)
    return found
