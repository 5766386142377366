"""What holds over a stretch of the plan, as formulas: prohibitions, states to keep, and counts."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from wayword.grammar.generate.from_trees import phrase, say
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.phrases import with_properties
from wayword.grammar.trees.route_clauses import are_rooms, likeliest
from wayword.grammar.words.closed_classes import LEAVING
from wayword.grounding.goals.acts.clock import Clock
from wayword.grounding.goals.clause_jobs import ClauseJobs
from wayword.grounding.goals.conditions import Conditions
from wayword.grounding.goals.events import is_event, step_for
from wayword.grounding.goals.jobs import Job, has_possessive
from wayword.grounding.goals.limits.bans import Ban, ruled_out
from wayword.grounding.goals.limits.circumstances import with_its_circumstance
from wayword.grounding.goals.schedule import Part
from wayword.grounding.outcomes import Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.ranking import Chooser
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import (
    FALSE,
    TRUE,
    Always,
    Atom,
    Eventually,
    Exists,
    Formula,
    Next,
    Not,
    Until,
    Var,
    all_of,
    any_of,
    conjuncts,
    free_variables,
    map_children,
    named_objects,
    negate,
    substitute,
    walk,
)
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Again,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    Either,
    InOrder,
    Level,
    Pronoun,
    Property,
    Reference,
    Role,
    Several,
    Tell,
    Timed,
    Times,
    Together,
    Unsettled,
    nodes,
    together,
)

_SAME = Property("same")
_NO_DEED = 25  # counts against a reading


class Limits:
    def __init__(self, scene: Scene, discourse: Discourse, jobs: ClauseJobs, chooser: Chooser, clock: Clock) -> None:
        self._scene, self._discourse, self._jobs, self._chooser = scene, discourse, jobs, chooser
        self._clock = clock
        self._conditions = Conditions(scene, discourse, jobs, chooser)
        self.wishes: list[Formula] = []  # to be met as well, if that can be done
        self.releases: list[Formula] = []  # what each "until" waits for

    def never(self, body: Clause, until: Clause | None) -> Part:
        clauses = [body] if until is None else [body, until]
        start = self._discourse.copy()
        for backwards in (False, True):  # in "avoid the hall until you get there", "there" is not the hall
            bans, *ends = self._chooser.as_said(
                clauses, backwards, lambda index, c: [Ban(self.release(c))] if index else self._forbidden(c)
            )
            if not ends or all(ban.scopes or ban.state != ends[0][0].state for ban in bans):
                break
            self._discourse.become(start.copy())
        else:
            raise NotUnderstood("That rules something out only until it has happened.")
        releases = self._in_turn(ends[0][0].state) if ends else [None]
        absolute = [ban for ban in bans if not ends and ban == Ban(ban.state, ban.scopes, ban.is_act)]
        stated = likeliest(body)
        must_end = not ends and isinstance(stated, Be) and stated.subject != YOU  # "the lamp must not be on"
        must_end &= not isinstance(stated, Be) or getattr(stated.subject, "determiner", "") != "a"
        return Part(
            demands=[
                demand
                for ban in self._discourse.deadline.watching(bans)
                for release in releases
                for demand in ruled_out(ban, release, self._scene.world, ends=must_end)
            ],
            bans=absolute,
        )

    def _in_turn(self, release: Formula) -> Sequence[Formula | None]:
        """ "Until you have visited a and b" waits for each, as both cannot be so at once."""
        parts = conjuncts(release)
        is_apart = not free_variables(release) and self._scene.world.clash(list(parts))
        return parts if is_apart or sum(map(is_event, parts)) > 1 else [release]

    def _forbidden(self, clause: Clause) -> list[Ban]:
        """What a prohibition rules out, each on its own."""
        match clause:
            case Unsettled(readings):  # "never carry anything dirty" is not about making it dirty
                if isinstance(job := readings[0], Do) and job.verb == "move" and (job.filler("in") or job.filler("on")):
                    clause = Unsettled((*readings[1:], readings[0]))  # "never move the things on the desk"
                if any(isinstance(each, Do) for each in readings):
                    return self._chooser.best(clause, self._forbidden_deed)
                return self._chooser.best(clause, self._forbidden)
            case Do(verb, (Role("from", start), Role("to") as end)) if self._scene.lexicon.is_visit(verb, ["to"]):
                legs = Do(verb, (Role("to", start),)), Do(verb, (end,))
                return self._forbidden(InOrder(legs, immediately=True))
            case Together((Do(verb, (Role(word, Description(_, "a") as any_one),)), Be(subject) as fact)) if (
                has_possessive(subject)
            ):
                each = (
                    Do(verb, (Role(word, Description(name, "name")),))
                    for name in self._jobs.chores.names(replace(any_one, determiner="all"))
                )
                return [ban for job in each for ban in self._if_there(Together((job, fact)))]
            case Do(_, (Role("object", Several((one, other), False)), Role(_, place))) | Be(
                Several((one, other), False), (Property(_, place, False),)
            ) if isinstance(place, Description) and _SAME in place.properties:
                if isinstance(clause, Do) and not self._scene.lexicon.places(clause.verb):
                    raise NotUnderstood(f'I cannot rule out "{say(clause)}".', "unsupported")
                return [ban for each in self._in_one_place(one, other, place) for ban in self._forbidden(each)]
            case Do("enter", (Role("object", end), Role("via", start))) if are_rooms(start, self._scene.lexicon):
                return self._forbidden(Do("go", (Role("from", start), Role("to", end))))
            case Be(Description(_, "all") as things, (place, Property(_, None) as state)) if place.target:
                return self._forbidden(Be(with_properties(things, [state]), (place,)))  # "never put them away dirty"
            case Be(Description() as things, (Property(word, place, False),)) if place and _is_a_move(things, word):
                return self._forbidden(Do("put", (Role(OBJECT, things), Role("in", place))))
            case Be(holder, (Property("holds" | "contains", Description(_, "a") as things, False),)) if (
                things.count > 1 and holder != YOU
            ):
                return self._forbidden(Be(things, (Property("in", holder),)))
            case Do() if at_times := with_its_circumstance(clause, self._scene, self._jobs.chores):
                return self._forbidden(at_times)
            case Do() if deeds := self._jobs.chores.with_its_scene(clause):
                return [ban for each in deeds for ban in self._forbidden_plainly(each)]
            case Do() | Be() | Tell():
                return self._forbidden_plainly(clause)
            case Level():
                return [Ban(self._conditions.test(clause))]
            case Again(body):
                return self._forbidden(body)
            case Timed(body):
                hours = self._clock.hours(clause)
                return [ban.during(hours) for ban in self._forbidden(body)]
            case Either(parts):
                return [ban for part in parts for ban in self._forbidden(part)]
            case Together((Be(subject, states), Do() as job)) if isinstance(job.filler(OBJECT), Pronoun):
                described = with_properties(subject, list(states))  # "never serve the soup hot"
                roles = (Role(OBJECT, described) if role.word == OBJECT else role for role in job.roles)
                return self._forbidden(replace(job, roles=tuple(roles)))
            case Together((first, *others)) if clause.at_once or not any(map(_has_job, others)):
                bans, (meanwhile,) = self._chooser.as_said(
                    [first, together(others)],
                    False,
                    lambda index, c: [Ban(self._conditions.at_each_moment(c))] if index else self._forbidden(c),
                )
                condition = self._at_any_depth(meanwhile.state)
                is_act = not clause.at_once or not any(map(_has_job, others))
                is_act &= getattr(first, "verb", "") != "run"  # it must not be running then, either
                limited = (replace(ban, is_act=ban.is_act and is_act).during(condition) for ban in bans)
                return [_on_leaving(self._on_entering(ban, first), first) for ban in limited]
            case Together(parts):
                return [ban for part in parts for ban in self._forbidden(part)]
            case InOrder((first, second), immediately, backwards):
                (trigger,), bans = self._chooser.as_said(
                    [first, second],
                    backwards,
                    lambda index, c: self._forbidden(c) if index else [Ban(self._conditions.at_each_moment(c))],
                )
                return [self._following(trigger.state, ban, immediately=immediately) for ban in bans]
            case AtEnd(Be() as body):  # "never leave the fridge open"
                return [replace(ban, at_end=True) for ban in self._forbidden(body)]
        raise NotUnderstood(f'I cannot rule out "{say(clause)}".', "unsupported")

    def _in_one_place(self, one: Reference, other: Reference, place: Description) -> list[Clause]:
        """ "Never put a and b in the same cupboard" allows either alone."""
        if place.noun == "place":
            return [Do("put", (Role(OBJECT, one), Role("with", other)))]
        kind = Description(place.noun, "all", tuple(each for each in place.properties if each != _SAME))
        if not (names := self._jobs.chores.names(kind)):
            raise NotUnderstood(f'I cannot tell what "{phrase(place)}" is.')
        inside = [(Property("in", self._jobs.chores.named([name])),) for name in names]
        return [Together((Be(one, there), Be(other, there))) for there in inside]

    def _on_entering(self, ban: Ban, said: Clause) -> Ban:
        """ "Never enter the stage while the curtain is open" lets the robot open it once it is there."""
        said = likeliest(said)
        if not isinstance(said, Do) or not said.verb.endswith(("enter", "into")):
            return ban
        world = self._scene.world
        rooms = {*named_objects(ban.state), *(name for scope in ban.scopes.values() for name in scope)}
        names = [*named_objects(ban.meanwhile)]
        names += [name for part in walk(ban.meanwhile) if isinstance(part, Exists) for name in part.scope]
        things = (name for name in names if name in world.objects and not world.is_person(name))
        things = (name for name in things if said.verb == "enter" or not self._scene.is_portable(name))
        return replace(ban, is_act=True) if any(not rooms.isdisjoint(world.holders(n)) for n in things) else ban

    def _at_any_depth(self, condition: Formula) -> Formula:
        """ "While holding the knife" is not got round by putting it in a box."""
        world = self._scene.world
        if isinstance(condition, Atom) and condition.predicate == world.profile.holding and world.profile.has_holders:
            return Atom("carried", condition.args)
        return condition if isinstance(condition, Not) else map_children(condition, self._at_any_depth)

    def _if_there(self, clause: Clause) -> list[Ban]:
        """ "... unless its door is open" says nothing of a room that has none."""
        self._discourse.mentions = ()
        with suppress(Unmatched):
            return self._forbidden(clause)
        return []

    def _forbidden_plainly(self, clause: Clause) -> list[Ban]:
        """A participle that is no state of its subject is likelier a step: "the lift must not be used"."""
        if not isinstance(clause, Do | Be | Tell):
            return self._forbidden(clause)
        known = set(self._discourse.choices)
        jobs = self._jobs.part(clause, "forbid").jobs
        if not jobs and isinstance(clause, Be) and any(each.word.endswith("ed") for each in clause.properties):
            raise NotUnderstood(f'I cannot tell what "never {say(clause)}" rules out.')
        return [self._on_entering(ban, clause) for job in jobs for ban in self._bans(job, known)]

    def _forbidden_deed(self, clause: Clause) -> list[Ban]:
        self._discourse.doubt += _NO_DEED * isinstance(clause, Be)
        return self._forbidden(clause)

    def _following(self, trigger: Formula, ban: Ban, *, immediately: bool) -> Ban:
        breach = ban.breach(self._scene.world)
        later = Next(breach) if immediately else Eventually(all_of([negate(breach), Next(breach)]))
        return Ban(all_of([trigger, later]), ban.scopes)

    def _bans(self, job: Job, known: set[Var]) -> Sequence[Ban]:
        """ "Never carry two plates" is about any two, at one moment."""
        counted = [var for var in free_variables(job.effect) if var not in known and self._discourse.count(var) > 1]
        if counted and not (job.holds or job.stated or len(job.terms) > 1):
            raise NotUnderstood("I can only limit how many things are held, or are in a place.")
        bans = job.bans or [Ban(job.effect)]
        if not counted:
            return bans
        bans = [replace(ban, state=self._discourse.closed(ban.state, counted), is_act=False) for ban in bans]
        for var in counted:
            self._discourse.widen(var)
        return bans

    def kept(self, state: Formula, release: Formula | None) -> Formula:
        """What is to stay in a room may be carried about in it."""
        state = self._or_carried(state) if self._scene.world.profile.has_holders else state
        kept = Always(state) if release is None else Until(state, release, weak=True)
        return (
            kept
            if not free_variables(state) and self._scene.holds(state)
            else Until(negate(state), all_of([state, kept]))
        )

    def _or_carried(self, state: Formula) -> Formula:
        world = self._scene.world
        match state:
            case Atom(world.profile.inside, (thing, str() as room)) if world.objects.get(room) == "room":
                return any_of([state, all_of([Atom("carried", (thing,)), Atom(world.profile.robot_in, (room,))])])
            case Exists(var, tuple(scope), body, 1) if all(world.objects[name] == "room" for name in scope):
                return any_of(self._or_carried(substitute(body, {var: name})) for name in scope)
        return state if isinstance(state, Not) else map_children(state, self._or_carried)

    def release(self, condition: Clause) -> Formula:
        self.releases.append(self._conditions.at_each_moment(condition))
        if self.releases[-1] == FALSE:
            raise NotUnderstood(f'I cannot tell how "{say(condition)}" could come about.')
        return self.releases[-1]

    def counted(self, clause: Times) -> Formula:
        state, release = (
            self._conditions.test(clause.body),
            self._conditions.test(clause.until) if clause.until else None,
        )
        if any(isinstance(node, Do) for node in nodes(clause.body)) and self._scene.world.profile.has_hands:
            state = step_for(state, self._scene.world.domain) or state  # a visit has no one step of its own
        if clause.most is None:
            return _comes_true(state, clause.least, release)
        if release is not None:  # "without going back" is better met for good
            self.wishes.append(negate(_comes_true(state, clause.most + 1, None)))
        return all_of([_comes_true(state, clause.least, release), negate(_comes_true(state, clause.most + 1, release))])


def _is_a_move(things: Description, word: str) -> bool:
    """ "It must never go into the lab" and "nothing from the yard goes in the lab" rule out taking it there."""
    return word in ("into", "onto") or (word in ("in", "on") and any(p.word == "from" for p in things.properties))


def _on_leaving(ban: Ban, said: Clause) -> Ban:
    """ "Never leave the kitchen while carrying the knife" lets it be carried there."""
    job = likeliest(said)
    is_leaving = isinstance(job, Do) and job.verb in LEAVING and isinstance(ban.state, Not)
    return replace(ban, state=all_of([negate(ban.state), Next(ban.state)])) if is_leaving else ban


def _has_job(clause: Clause) -> bool:
    return any(isinstance(node, Do | Tell) for node in nodes(clause))


def _comes_true(state: Formula, times: int, release: Formula | None) -> Formula:
    """At least so many separate times, and before any release."""
    formula: Formula = TRUE
    for index in range(0, 2 * times - 1, 1 + is_event(state)):
        is_next_step = index and is_event(state)
        now = all_of([negate(state) if index % 2 else state, Next(formula) if is_next_step else formula])
        formula = Eventually(now) if release is None else Until(negate(release), all_of([negate(release), now]))
    return formula
