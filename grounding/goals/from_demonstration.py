"""The goal behind a demonstration: what it changed for its own sake, and in what order."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.describe.passing_deeds import Deed, passing_deeds
from wayword.grounding.describe.verb_choice import Verbs
from wayword.grounding.goals.lowering import ground
from wayword.grounding.outcomes import Unmatched
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.errors import InputError
from wayword.logic.formulas import (
    Atom,
    Does,
    Eventually,
    Fact,
    Formula,
    Not,
    Step,
    Until,
    all_of,
    named_objects,
    negate,
)
from wayword.logic.instructions import AtEnd, Clause, Do, InOrder, together
from wayword.logic.text import show
from wayword.planner.analysis.travel import travel_of
from wayword.planner.outcomes import Solved
from wayword.planner.replay import Replay
from wayword.planner.solve import solve
from wayword.worlds.profile import Profile
from wayword.worlds.world import World


@dataclass(frozen=True, slots=True)
class Demonstration:
    """The states of a world, first to last. They need not be one step apart."""

    states: tuple[World, ...]
    steps: tuple[Step | None, ...] = ()  # those that are known to lead from each state to the next


def inferred_goal(shown: Demonstration, deadline: Deadline) -> Formula:
    task = inferred_task(shown, deadline)
    try:
        return task if isinstance(task, Formula) else ground(task, shown.states[0], deadline=deadline).goal
    except (NotUnderstood, Unmatched) as failure:
        raise InputError(f"the demonstration cannot be put in words. {failure}") from None


def inferred_task(shown: Demonstration, deadline: Deadline) -> Formula | Clause:
    """Its lasting changes, less those that were only a means to a later one, in the order in which they were made.

    Steps that leave no trace are kept too, unless they only cleared the way: a machine that was run and stopped.
    With any of those, it is an instruction to do it all in turn, and else a goal.
    """
    start, end = shown.states[0], shown.states[-1]
    verbs, position = Verbs(Scene(start), {}), travel_of(start).position
    moments = [_changes(before, after) for before, after in deadline.watching(pairwise(shown.states))]
    deeds = [
        (n, each)
        for n, changes in enumerate(deadline.watching(moments))
        for each in _deeds(changes, position, verbs, start)
    ]
    last_done = {literal: moment for moment, literal in deeds}
    lasting = [
        each for each in sorted(last_done, key=last_done.__getitem__) if end.holds(each) and not start.holds(each)
    ]
    ends = _ends(lasting, start, deadline)
    if told := _with_passing_deeds(shown, deeds, {last_done[end]: end for end in ends}, verbs):
        return told
    if not ends:
        return _route_goal(shown, verbs, deadline)
    order = [
        Until(negate(later), earlier) for earlier, later in pairwise(ends) if last_done[earlier] < last_done[later]
    ]
    moves_on = [each for changes in moments[deeds[-1][0] + 1 :] for each in _visits(changes, verbs, start.profile)]
    return all_of([*ends, *order, *moves_on[-1:]])


def _with_passing_deeds(
    shown: Demonstration, deeds: Sequence[Deed], ends: Mapping[int, Formula], verbs: Verbs
) -> Clause | None:
    """The instruction to do it all in turn. None if the lasting changes say everything."""
    start, end = shown.states[0], shown.states[-1]
    if not start.profile.has_holders:
        return None
    events = [(n, Does(step.action, step.args)) for n, step in enumerate(shown.steps) if step and _is_idle(shown, n)]
    passing = passing_deeds(deeds, ends, start, end)
    if not passing and not events:
        return None
    told = sorted({*passing, *ends.items(), *events}, key=lambda deed: (deed[0], str(deed[1])))
    jobs = [verbs.deed(literal) for _, literal in told]
    if not all(jobs):
        raise InputError(f"the demonstration: this world has no words for {show(told[jobs.index(None)][1])}")
    last = {(deed.body if isinstance(deed, Not) else deed): deed for _, deed in told}
    left_open = [atom for atom, deed in last.items() if isinstance(deed, Atom) and len(deed.args) == 1]
    restored = [verbs.state(Not(atom)) for atom in left_open if not end.holds(atom)]
    return together([InOrder(tuple(filter(None, jobs))), *map(AtEnd, filter(None, restored))])


def _is_idle(shown: Demonstration, moment: int) -> bool:
    """Whether the step is one that never changes a fact, as speaking, waiting and some skills are."""
    step, domain = shown.steps[moment], shown.states[0].whole_domain
    actions = [action for name, action in domain.actions.items() if step and domain.signature(name)[0] == step.action]
    return not any(effect.adds or effect.deletes or effect.updates for each in actions for effect in each.effects)


def deeds_between(before: World, after: World, verbs: Verbs) -> list[Formula]:
    """The literals that someone would ask for, to get from one state to the other."""
    return _deeds(_changes(before, after), travel_of(before).position, verbs, before)


def _changes(before: World, after: World) -> dict[Fact, bool]:
    changes = before.facts.changes_to(after.facts)
    ranks = {name: rank for rank, name in enumerate(before.domain.predicates) if name in before.domain.fluents}
    changed = sorted(
        (fact for fact in changes if fact[0] in ranks), key=lambda fact: (not changes[fact], ranks[fact[0]])
    )
    return {fact: changes[fact] for fact in changed}


def _literal(fact: Fact, value: bool) -> Formula:
    atom = Atom(fact[0], fact[1:])
    return atom if value else Not(atom)


def _deeds(changes: Mapping[Fact, bool], position: Iterable[str], verbs: Verbs, world: World) -> list[Formula]:
    """For each thing, where it went and the states that a verb of its own gave it."""
    placed: dict[str, tuple[tuple[int, int], Formula]] = {}
    states: list[Formula] = []
    profile = world.profile
    # A step that makes one of these true makes the later ones true in passing.
    telling = (profile.next_to, profile.placed, profile.holding, profile.robot_at, profile.robot_in)
    for fact, value in changes.items():
        literal = _literal(fact, value)
        job = verbs.job(literal) if len(fact) > 1 and not verbs.is_visit(literal) else None
        if job is None or (profile.has_holders and fact[0] in (profile.inside, *position)):
            continue
        if value and (len(fact) > 2 or job.verb == "pick up"):
            rank = telling.index(fact[0]) if fact[0] in telling else 0, -len(fact)
            moved = fact[0] != profile.next_to or any(other[:2] == (profile.placed, fact[1]) for other in changes)
            if moved and (fact[1] not in placed or rank < placed[fact[1]][0]):
                placed[fact[1]] = rank, literal
        elif len(fact) == 2:
            states.append(literal)
    if placed and not profile.has_holders:  # clear(b) and its like come with a move
        states = [each for each in states if _has_own_verb(verbs.job(each), each)]
    return [*states, *(literal for _, literal in placed.values())]


def _has_own_verb(job: Do | None, literal: Formula) -> bool:
    predicate = getattr(literal, "predicate", "")
    return job is not None and job.verb.replace(" ", "") != predicate.replace("-", "").replace("_", "")


def _visits(changes: Mapping[Fact, bool], verbs: Verbs, profile: Profile) -> list[Formula]:
    arrivals = (
        Atom(profile.near if fact[0] == profile.robot_at else fact[0], fact[1:])
        for fact, value in changes.items()
        if value
    )
    return [atom for atom in arrivals if verbs.is_visit(atom)]


def _ends(lasting: Sequence[Formula], start: World, deadline: Deadline) -> list[Formula]:
    """A change is a means if a plan for the later ends makes it too, or moves the same thing out of its way."""
    ends: list[Formula] = []
    run: Replay | None = None
    for literal in deadline.watching(reversed(lasting)):
        if ends and run is None:
            run = Replay(start)
            for action in getattr(solve(all_of(ends), start, deadline), "actions", ()):
                run.take(action)
        if run:
            thing = named_objects(literal)[0]
            moved = any(
                fact[1:2] == (thing,) and (fact in start.facts) != value for fact, value in run.trace.changes().items()
            )
            placing = len(named_objects(literal)) > 1
            in_passing = run.trace.holds(Eventually(literal)) or (placing and moved)
            if in_passing and not (placing and thing in named_objects(all_of(ends))):
                continue
        ends, run = [literal, *ends], None
    return ends


def _route_goal(shown: Demonstration, verbs: Verbs, deadline: Deadline) -> Formula:
    steps = pairwise(shown.states)
    visits = [each for old, new in steps for each in _visits(_changes(old, new), verbs, old.profile)[-1:]]
    return route_goal(visits, shown.states[0], deadline)


def route_goal(visits: Sequence[Formula], start: World, deadline: Deadline) -> Formula:
    """The last of the visits, by way of as few of the others as will make a planner pass them all."""
    kept = list(range(len(visits)))
    for index in range(len(visits) - 1):
        fewer = [each for each in kept if each != index]
        found = solve(_tour([visits[each] for each in fewer]), start, deadline)
        if isinstance(found, Solved):
            run = Replay(start)
            for action in found.actions:
                run.take(action)
            kept = fewer if run.trace.holds(_tour(visits)) else kept
    return _tour([visits[each] for each in kept])


def _tour(visits: Sequence[Formula]) -> Formula:
    chain: list[Formula] = []
    for visit in reversed(visits[:-1]):
        chain = [Eventually(all_of([visit, *chain]))]
    return all_of([*visits[-1:], *chain])
