"""An instruction tree and a world to a goal, with the questions that are still open."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from wayword.grammar.generate.from_trees import phrase, say
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.frames import with_object
from wayword.grammar.trees.legs import for_its_leg
from wayword.grammar.trees.repeats import RETURNING, never_back
from wayword.grounding.goals.acts.clock import Clock
from wayword.grounding.goals.acts.repeats import again, behind, can_repeat, repeated
from wayword.grounding.goals.acts.sparing import left_in_place, without_exceptions
from wayword.grounding.goals.acts.speech import Speech
from wayword.grounding.goals.branches import Branches
from wayword.grounding.goals.clause_jobs import ClauseJobs
from wayword.grounding.goals.conditions import Conditions, as_any, is_bound, is_none, sole_exception
from wayword.grounding.goals.defined_verbs import DefinedVerbs
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.limits.constraints import Limits
from wayword.grounding.goals.limits.duties import Duties
from wayword.grounding.goals.order.choices import scheduled
from wayword.grounding.goals.schedule import Part, in_turn, side_by_side
from wayword.grounding.outcomes import DIRECT, Grounded, NoAntecedent, Question, Talk, Unclear, Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.ranking import Chooser
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.edits import readings_of
from wayword.logic.formulas import (
    Always,
    Atom,
    Equal,
    Exists,
    Formula,
    Or,
    all_of,
    any_of,
    free_variables,
    implies,
    is_temporal,
    map_children,
    substitute,
    walk,
)
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Again,
    Assigned,
    AtEnd,
    Be,
    Behind,
    Clause,
    Description,
    Do,
    Either,
    If,
    InOrder,
    Inquiry,
    Keep,
    Level,
    Never,
    Pronoun,
    Reference,
    Role,
    Tell,
    Timed,
    Times,
    Together,
    Unsettled,
    Wait,
    Whenever,
    nodes,
)
from wayword.worlds.lexicon.robots import SOME_ROBOT, addressed, robots_of
from wayword.worlds.world import World

_REMEMBERED = 30  # mentions from earlier instructions


def ground(
    instruction: Clause,
    world: World,
    answers: Mapping[Question, str] | None = None,
    deadline: Deadline | None = None,
    earlier: Talk | None = None,
    *,
    is_rule: bool = False,
    is_loose: bool = False,
) -> Grounded:
    """Raises Unmatched if something is absent, and NotUnderstood if the tree makes no sense in this world.

    If `is_loose`, "a mug" is any mug, and "and" any order, not just those that the rest of the sentence makes likely.
    A limit on the way then binds only its own leg, and "never go back" allows a first visit.
    """
    discourse = Discourse(answers or {}, deadline or Deadline(), is_loose=is_loose)
    if earlier:
        discourse.mentions, discourse.places = earlier.mentions[-_REMEMBERED:], earlier.places[-_REMEMBERED:]
        discourse.clause = max((mention.clause for mention in earlier.mentions), default=0)
    scene, start = Scene(world), discourse.copy()
    try:
        return _Lowering(scene, discourse, instruction, is_rule=is_rule).grounded()
    except NoAntecedent:
        held = [fact[1] for fact in world.facts.of(world.profile.holding)] if world.profile.has_hands else []
        if len(held) != 1 or is_rule or Pronoun("it") not in nodes(instruction):
            raise
    start.mention(held, "", DIRECT)
    note = 'I took "it" to be what I am holding.'
    if any(isinstance(node, Tell) for node in nodes(instruction)):  # which may name what is meant
        start.confirm(note)
    else:
        start.assumed += (note,)
    return _Lowering(scene, start, instruction, is_rule=False).grounded()


def candidates(description: Description, world: World) -> list[str]:
    """All that the description fits, before any verb or question narrows it."""
    matcher = Matcher(Scene(world), Discourse({}, Deadline()))
    description = matcher.with_noun(description)
    return matcher.ranked(description, matcher.matches(description, quietly=True))


class _Lowering:
    def __init__(self, scene: Scene, discourse: Discourse, instruction: Clause, *, is_rule: bool) -> None:
        self._scene, self._world, self._discourse = scene, scene.world, discourse
        self._instruction, self._is_rule = instruction, is_rule
        self._earlier: list[Job] = []  # the jobs that were said before the clause in hand
        self._follows = False  # whether it has been put after some of them
        self._in_errand = isinstance(instruction, Together | InOrder)
        self._addressee: str | None = None
        self._jobs = ClauseJobs(scene, discourse)
        self._defined = DefinedVerbs(scene, discourse, self._goal)
        self._chooser = Chooser(scene, discourse)
        self._conditions = Conditions(scene, discourse, self._jobs, self._chooser)
        self._branches = Branches(discourse, self._conditions, self._goal)
        self._clock = Clock(scene.world, discourse, is_rule=is_rule)
        self._limits = Limits(scene, discourse, self._jobs, self._chooser, self._clock)
        self._duties = Duties(scene, self._jobs, self._chooser, self._conditions, self._goal, is_rule=is_rule)
        self._speech = Speech(scene, discourse, self._jobs, instruction)

    def grounded(self) -> Grounded:
        discourse, instruction = self._discourse, self._instruction
        part = without_exceptions(self._goal(instruction), self._scene, discourse)
        unbound = scheduled(part, self._scene, discourse)
        goal, wishes = discourse.closed(unbound), all_of(part.wishes)
        if free_variables(wishes):  # they are about the very things that the goal chooses
            wishes = discourse.closed(all_of([unbound, wishes]))
        if not self._world.profile.has_house_words and not self._is_rule and len(robots_of(self._world).names) > 1:
            goal = addressed(goal, self._world, self._addressee)
        if part.demands and any(map(_is_endless, part.jobs)):
            discourse.confirm("While I follow, I go wherever they go, so I cannot promise to keep to that limit.")
        preferred = [Always(job.effect) for job in part.undisturbed if self._can_stay(job, part)]
        settled = self._chooser.settled(instruction)
        if isinstance(settled, Be) and isinstance(goal, Exists) and _only_names(goal.body):
            raise NotUnderstood("No step can make that so.")  # "get a soda with no caffeine" asks for one
        scopes = {var: choice.scope for var, choice in discourse.choices.items()}
        talk = Talk(discourse.mentions, discourse.places, discourse.meanings, scopes)
        questions = tuple(dict.fromkeys(discourse.questions))
        return Grounded(
            settled,
            goal,
            all_of([*preferred, wishes, *self._limits.wishes, *left_in_place(part, self._world)]),
            questions,
            discourse.doubt,
            talk,
            tuple(dict.fromkeys(discourse.assumed)),
            tuple(dict.fromkeys(discourse.doubts)),
        )

    def _can_stay(self, job: Job, part: Part) -> bool:
        needed = any(job.subject in other.terms for other in part.jobs if other is not job)
        return not needed and not free_variables(job.effect) and self._scene.holds(job.effect)

    def _goal(self, clause: Clause) -> Part:
        match clause:
            case Unsettled():
                return self._chooser.best(clause, self._goal)
            case Do(verb, roles) if any(is_none(role.filler) for role in roles):  # "open no doors"
                anything = (replace(r, filler=as_any(r.filler)) for r in roles)
                ban = self._limits.never(Do(verb, tuple(anything)), None)
                if clause.filler("to") and is_bound(things := clause.filler(OBJECT)) and not self._in_errand:
                    return self._up_to(clause, things, ban)
                return self._nothing_but(clause, ban)
            case Do() if unfolded := self._defined.part(clause):
                return unfolded
            case Do() if plain := self._jobs.chores.spelt_out(clause, "goal", in_errand=self._in_errand):
                return self._goal(plain)
            case Be(subject) if is_bound(subject):
                return Part([Job(self._conditions.test(clause), stated=True)])
            case Level():
                return Part([Job(self._conditions.test(clause), stated=True, at_end=True)])
            case Do() | Be():
                return self._jobs.part(clause, "goal")
            case Tell():
                return self._speech.tell(clause, self._earlier)
            case Inquiry():
                return self._speech.inquiry(clause, self._earlier)
            case Wait(time):
                return Part([self._clock.pause(time)])
            case Timed():
                return self._timed(clause)
            case Again(body):
                return again(self._goal(body), self._world)
            case Behind(Do(_, (Role("object", door),)) as body) if self._is_rule and self._duties.is_a_door(door):
                return Part(demands=[self._duties.after_passing(door, body)])
            case Behind(body):
                return behind(lambda: self._goal(body), self._earlier, self._world, self._discourse)
            case Assigned(agent, body):
                return self._assigned(agent, body)
            case Together(parts, ends_anywhere):
                has_holders = self._world.profile.has_holders
                series, is_loose = self._series(parts), self._discourse.is_loose
                return side_by_side(series, ends_anywhere=ends_anywhere, has_holders=has_holders, is_loose=is_loose)
            case InOrder(parts, immediately, backwards):
                parts = (*map(for_its_leg, parts[:-1]), parts[-1]) if self._discourse.is_loose else parts
                return in_turn(self._series(parts, ordered=True, backwards=backwards), immediately=immediately)
            case Either(parts):
                return self._either(parts)
            case Never(Do(verb) as going, None) if verb in RETURNING and self._discourse.is_loose:
                return self._goal(never_back(going))
            case Never(body, until):
                return self._limits.never(body, until)
            case Times():
                return self._counted(clause)
            case Whenever():
                return Part(demands=[self._duties.reaction(clause)])
            case Keep(body, until):
                states = self._duties.kept(body)
                release = self._limits.release(until) if until else None
                return Part(demands=[self._limits.kept(state, release) for state in states])
            case AtEnd(body, undisturbed):
                jobs = self._duties.states(body, prefers_done=undisturbed)
                for job in jobs:
                    job.at_end = True
                return Part(jobs, undisturbed=jobs if undisturbed else [])
            case If():
                return self._branches.part(clause)

    def _up_to(self, job: Do, things: Description, ban: Part) -> Part:
        """ "Bring me no more than two" may only set a limit, but said alone it is likelier to ask for some."""
        if self._is_rule:
            return ban
        self._discourse.confirm(f"I took it that you want {things.count - 1} now.")
        most = replace(things, determiner="a", count=things.count - 1)
        return side_by_side([self._goal(with_object(job, most)), ban])

    def _nothing_but(self, job: Do, ban: Part) -> Part:
        """Said alone, "bring me nothing but the pen" may only set a limit, but is likelier to ask for the pen."""
        if self._is_rule or job not in readings_of(self._instruction):
            spared = sole_exception(job.roles[0].filler) if job.roles else None
            if spared and len(names := self._jobs.chores.names(spared)) == 1:  # it is what "it" means from here on
                self._discourse.clause += 1
                self._discourse.mention(names, "", DIRECT)
            return ban
        asked = Do(
            job.verb, tuple(replace(role, filler=sole_exception(role.filler) or role.filler) for role in job.roles)
        )
        if asked == job:
            return ban
        try:
            part = self._goal(asked)
        except NotUnderstood:  # "touch nothing but the pen"
            return ban
        self._discourse.confirm(f"I took it that I am to {say(asked)} now.")
        return part

    def _series(self, clauses: Sequence[Clause], *, ordered: bool = False, backwards: bool = False) -> list[Part]:
        earlier, follows = self._earlier, self._follows
        lowered: dict[int, Part] = {}

        def lower(index: int, clause: Clause) -> Part:
            self._earlier = [*earlier, *(job for at in range(index) if at in lowered for job in lowered[at].jobs)]
            self._follows = follows or (ordered and index > 0)
            lowered[index] = self._stage(clause) if ordered else self._goal(clause)
            return lowered[index]

        try:
            return self._chooser.as_said(clauses, backwards, lower)
        finally:
            self._earlier, self._follows = earlier, follows

    def _timed(self, clause: Timed) -> Part:
        match clause.body:
            case Unsettled() as body:
                return self._chooser.best(body, lambda reading: self._timed(replace(clause, body=reading)))
            case Never(body, until):
                return self._limits.never(replace(clause, body=body), until)
            case Together(parts) if all(isinstance(part, Never) for part in parts):
                return side_by_side([self._timed(replace(clause, body=part)) for part in parts])
            case Keep(body, None) if self._is_rule or clause.relation in ("after", "between"):
                hours = self._clock.hours(clause)
                return Part(
                    demands=[Always(implies(hours, job.effect)) for job in self._duties.states(body, prefers_done=True)]
                )
            case Keep(body, None) | AtEnd(body) if clause.time and clause.relation in ("for", "until"):
                jobs = self._duties.states(body, prefers_done=True)
                for job in jobs:
                    job.stated = False
                part = self._clock.lasting(Part(jobs), clause.time, undo=False)
                release = part.jobs[-1].effect
                part.demands += [self._limits.kept(job.effect, release) for job in jobs if not job.visit]
                return part
        return self._clock.timed(clause, self._goal(clause.body), follows=self._follows)

    def _counted(self, clause: Times) -> Part:
        """A step is taken so many times. A visit, or a bound from above, counts the times that a state comes about."""
        if clause.least and clause.until is None and clause.most in (None, clause.least):
            start = self._discourse.copy()
            if can_repeat(part := self._goal(clause.body), self._world):
                return repeated(part, clause.least, self._world)
            self._discourse.become(start)
        return Part(demands=[self._limits.counted(clause)])

    def _assigned(self, agent: Reference, body: Clause) -> Part:
        """Only a robot of this world can be given a job."""
        robots = () if self._world.profile.has_house_words else robots_of(self._world).names
        meant = self._jobs.chores.names(agent) if agent != YOU else []
        if agent == YOU or (meant and tuple(meant) == robots and len(robots) == 1):
            return self._goal(body)
        match body:  # "Sam must not enter the shed" is for the robot to see to
            case Never(Do(verb, (place,)), until) if self._jobs.chores.are_people(agent):
                if self._scene.lexicon.is_visit(verb, [place.word]):
                    return self._limits.never(Do("lead", (Role(OBJECT, agent), Role("to", place.filler))), until)
        if len(meant) != 1 or meant[0] not in robots:
            raise Unclear(
                f'That is a job for {phrase(agent)}, not for me. I could pass it on: "ask them to ...".', "no request"
            )
        part = self._goal(body)
        if part.jobs and self._addressee not in (None, meant[0]):
            raise Unclear("I can give a job to one robot at a time.", "unsupported")
        self._addressee = meant[0] if part.jobs else self._addressee
        part.demands = [_for_robot(demand, meant[0]) for demand in part.demands]
        return part

    def _stage(self, clause: Clause) -> Part:
        """What follows "keep it shut until the oven is on" waits for the oven, and its "it" is not the oven."""
        discourse, known = self._discourse, len(self._discourse.mentions)
        part = self._goal(clause)
        if isinstance(clause, Never | Keep) and clause.until:
            said = discourse.mentions[known:]
            part.jobs.append(Job(self._limits.releases[-1], visit=True, may_end=False))
            discourse.clause += 1
            discourse.mentions += tuple(replace(m, clause=discourse.clause) for m in said[:1] if m.rank == DIRECT)
        return part

    def _either(self, clauses: Sequence[Clause]) -> Part:
        discourse = self._discourse
        options: list[tuple[Part, Formula]] = []
        failures = []
        for clause in clauses:
            known = set(discourse.choices)
            try:
                part = self._goal(clause)
            except Unmatched as failure:
                failures.append(failure)
                continue
            formula = scheduled(part, self._scene, discourse)
            # What was first mentioned in one option stays free, for "put a mug here or put it there".
            later = set(discourse.choices) - known if options else set()
            options.append((part, discourse.closed(formula, later)))
        if not options:
            raise failures[0]
        if len(options) == 1:
            return options[0][0]
        formula, jobs = any_of(formula for _, formula in options), [job for part, _ in options for job in part.jobs]
        if is_temporal(formula):
            return Part(demands=[formula], orderable=False)
        return Part([Job(formula, visit=all(job.visit for job in jobs), stated=all(job.stated for job in jobs))])


def _for_robot(formula: Formula, robot: str) -> Formula:
    if isinstance(formula, Exists) and formula.var == SOME_ROBOT:
        return substitute(formula.body, {SOME_ROBOT: robot})
    return map_children(formula, lambda part: _for_robot(part, robot))


def _only_names(formula: Formula) -> bool:
    return all(isinstance(node, Equal | Or) for node in walk(formula))


def _is_endless(job: Job) -> bool:
    return isinstance(job.effect, Atom) and job.effect.predicate == "following"
