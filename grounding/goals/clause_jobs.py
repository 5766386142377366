"""The jobs of one simple clause, `Do` or `Be`, be it a goal, a prohibition or a condition."""

from __future__ import annotations

from collections import ChainMap
from dataclasses import replace
from itertools import product

from wayword.grammar.generate.from_trees import phrase, say
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.phrases import with_properties
from wayword.grammar.words.closed_classes import THING, WHERE_IT_WAS
from wayword.grounding.goals.acts.chores import Chores
from wayword.grounding.goals.acts.sparing import looking_inside
from wayword.grounding.goals.events import is_emptying, is_event
from wayword.grounding.goals.jobs import OWNING, Job, JobMaker, has_possessive
from wayword.grounding.goals.limits.bans import Ban
from wayword.grounding.goals.requests import job_request, state_request
from wayword.grounding.goals.schedule import Part, in_turn
from wayword.grounding.outcomes import DIRECT, Unclear
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.referents import Force, Referent, Slot
from wayword.grounding.reference.scene import Scene
from wayword.grounding.reference.senses import Request
from wayword.logic.definitions import predicates_in
from wayword.logic.formulas import (
    FALSE,
    TRUE,
    Atom,
    Does,
    Equal,
    Exists,
    Formula,
    Term,
    Var,
    all_of,
    any_of,
    conjuncts,
    free_variables,
    negate,
    substitute,
)
from wayword.logic.instructions import (
    OBJECT,
    YOU,
    Be,
    Description,
    Do,
    Pronoun,
    Property,
    Reference,
    Several,
    Tell,
    rewrite,
)
from wayword.worlds.lexicon.entries import DIRECT as ONE_THING
from wayword.worlds.lexicon.entries import Meaning, Sense, X
from wayword.worlds.lexicon.vocabulary import GO_VIA

_REMOVING = frozenset(
    {"take", "get", "remove", "extract", "withdraw", "take off", "take down"}
    | {f"{verb} out" for verb in ("take", "get", "pull", "lift", "fish")}
)

_WEATHER = ("hot", "warm", "cold", "cool", "chilly")


class ClauseJobs:
    def __init__(self, scene: Scene, discourse: Discourse) -> None:
        self._scene, self._discourse, self._lexicon = scene, discourse, scene.lexicon
        self._maker = JobMaker(scene, discourse)
        self._resolver = self._maker.resolver
        self.chores = Chores(scene, discourse)

    def addressing(self, hearer: Reference, action: str, force: Force) -> list[Job]:
        """A step of saying or asking for each hearer, with no words yet."""
        world = self._scene.world
        if not self._lexicon.profile.has_house_words:
            raise NotUnderstood("The robot of this world cannot speak.", "unsupported")
        meaning = Meaning(all_of([Atom(world.profile.person, (X,)), Does(action, (X,))]))
        sense = Sense(ONE_THING, lambda: meaning, world.domain)
        self._discourse.clause += 1
        return self._maker.jobs(Request("speak to", [(sense, [X])], [(OBJECT, hearer)], force))

    def part(self, clause: Do | Be | Tell, force: Force, *, prefers_done: bool = False) -> Part:
        if isinstance(clause, Tell):  # as a prohibition or a condition, it is about any words
            anyone = Description("person", "a")
            return Part(self.addressing(clause.hearer or anyone, "ask" if clause.asks else "say", force))
        if force != "goal" and isinstance(clause, Do) and (plain := self.chores.spelt_out(clause, force)):
            if not isinstance(plain, Do):
                raise NotUnderstood(f'I cannot rule out or test "{say(clause)}": say it step by step.', "unsupported")
            clause = plain
        self._discourse.clause += 1
        if isinstance(clause, Be):
            return Part(self._states(clause, force, prefers_done))
        request, route = job_request(clause, self._lexicon, force)
        sought = _sought(request)
        request = replace(request, roles=[("to", sought)]) if sought else request
        jobs = self._each_with_its_own(request) or self._without_any(request) or self._maker.jobs(request)
        for job in jobs if force == "forbid" and len(request.roles) == 1 else ():
            if is_event(job.effect) and (steps := self.chores.own_steps(request.words, job.terms[0])):
                job.bans = [replace(ban, state=any_of([ban.state, *steps])) for ban in job.bans]
        if force == "goal" and _is_sent_twice(request, jobs):
            raise Unclear("I cannot tell which thing goes where.")
        if force == "goal" and jobs and jobs[-1].visit and len(jobs[-1].terms) == 1:
            self._discourse.visited = jobs[-1].terms[0] if len(jobs) == 1 else None
            self._discourse.emptied = None
            if sought:
                self._note_surroundings()
        if force == "goal" and clause.verb in _REMOVING and len(jobs) > 1 and all(job.holds for job in jobs):
            self._only_take_out(request, jobs)
        if force == "goal" and len(jobs) == 1 and is_emptying(jobs[0].effect):
            self._discourse.emptied = jobs[0].subject
        source = clause.filler("from")
        if isinstance(source, Description) and isinstance(clause.filler(OBJECT), Pronoun):
            self._note_source(source)
        if force == "goal" and clause.verb.endswith(("look in", "look into", "look inside")):
            return looking_inside(jobs, [job.terms[0] for job in jobs], self._scene.world)
        places = self._discourse.places
        passages = [Part(self._passing(place, request, jobs)) for place in route]
        self._discourse.places = places
        return in_turn([*passages, Part(jobs)])

    def _without_any(self, request: Request) -> list[Job]:
        """To be "without a badge" is to have none, so any one badge meets "never go in without a badge"."""
        word, lacked = request.roles[-1] if request.roles else ("", None)
        if word != "without" or lacked is None or _every(lacked) == lacked:
            return []
        groups: dict[tuple[Term, ...], list[Job]] = {}
        for job in self._maker.jobs(replace(request, roles=[*request.roles[:-1], (word, _every(lacked))])):
            groups.setdefault(job.terms[:-1], []).append(job)
        return [
            replace(
                group[0],
                effect=(effect := all_of(job.effect for job in group)),
                may_end=len(groups) == 1,
                bans=[replace(ban, state=effect) for ban in group[0].bans],
            )
            for group in groups.values()
        ]

    def _note_surroundings(self) -> None:
        """After "go to where the mug is", "there" is the mug's place."""
        discourse, world = self._discourse, self._scene.world
        name = discourse.settled(discourse.visited) if discourse.visited else None
        if isinstance(name, str) and (holders := world.holders(name)):
            discourse.visited = holders[0]
            discourse.places += (holders[0],)

    def _only_take_out(self, request: Request, jobs: list[Job]) -> None:
        """ "Take everything out of the fridge" does not ask for it all to be held at once."""
        world, things = self._scene.world, request.roles[0][1]
        names = [job.subject for job in jobs if isinstance(job.subject, str)]
        if not world.profile.has_holders or not isinstance(things, Description) or len(names) < len(jobs):
            return
        source = next((p.target for p in things.properties if p.word == "from" and not p.negated), None)
        everything = things.noun == THING and request.words != "get"
        if not source or not (everything or world.clash([job.effect for job in jobs])):
            return
        holders = {name: [each for each in world.holders(name) if world.objects[each] != "room"] for name in names}
        around = {each: None for chain in holders.values() for each in chain}
        sources = self._resolver.having(Property("is", source), around)
        for job, name in zip(jobs, names, strict=True):
            if left := [each for each in holders[name] if each in sources]:
                # "placed" is said too, so that putting it back is seen to undo the job.
                facts = [Atom(predicate, (name, each)) for each in left for predicate in world.profile.containment]
                job.effect, job.midway, job.holds = all_of(map(negate, facts)), job.effect, False

    def _note_source(self, source: Description) -> None:
        """ "Take it out of the fridge" needs no source, but one that does not exist is not passed over."""
        if not self._resolver.matches(source := self._resolver.with_noun(source)):
            raise self._resolver.absent(source)

    def _passing(self, place: Reference, request: Request, jobs: list[Job]) -> list[Job]:
        """A visit on the way, made with the thing in hand if one thing is being carried."""
        senses = self._lexicon.senses(GO_VIA, [OBJECT])
        if not senses and [word for word, _ in request.roles] == [OBJECT, "to"]:  # "fly plane1 to a via b"
            stops = self._maker.jobs(replace(request, roles=[request.roles[0], ("to", place)]))
            return [replace(stop, visit=True) for stop in stops]
        if not senses:
            raise NotUnderstood(f'I do not know how to go via "{phrase(place)}" in this world.')
        last = jobs[-1].terms[-1] if jobs and jobs[-1].terms else None
        if isinstance(last, str) and isinstance(place, Description) and place.determiner == "the":
            other = with_properties(place, [Property("is", Description(last, "name"), negated=True)])
            place = (
                other if last in (names := self.chores.names(replace(place, determiner="all"))) and names[1:] else place
            )
        visits = self._maker.jobs(Request(GO_VIA, senses, [("via", place)], "goal"))
        world = self._scene.world
        ends = {
            *(term for job in jobs for term in job.terms),
            *(fact[1] for fact in world.facts.of(world.profile.robot_in)),
        }
        for term in (visit.terms[0] for visit in visits):  # the way is neither its start nor its end
            if len(
                between := [name for name in self._discourse.scope(term) if name not in ends]
            ) >= self._discourse.count(term):
                self._discourse.narrow(term, between)
        carrying = self._lexicon.senses("pick up", [OBJECT])
        if len(jobs) == 1 and jobs[0].handles and not jobs[0].holds and jobs[0].subject and carrying:
            for visit in visits:
                visit.wanted = substitute(carrying[0][0].effect, {X: jobs[0].subject})
        elif len(jobs) == 1 and jobs[0].visit:  # "go there with the box"
            held = [part for part in conjuncts(jobs[0].effect) if predicates_in(part) == {world.profile.holding}]
            for visit in visits:
                visit.wanted = all_of(held)
        return visits

    def _each_with_its_own(self, request: Request) -> list[Job]:
        """ "Give each parcel to its owner": the other roles are found anew for every member."""
        objects = [filler for word, filler in request.roles if _is_group(filler) and not has_possessive(filler)]
        if len(objects) != 1 or not any(has_possessive(f) or f == WHERE_IT_WAS for _, f in request.roles):
            return []
        group = self._resolver.resolve(objects[0], Slot(request.force, list, direct=True))
        if not all(isinstance(term, str) for term in group.terms):
            return []
        jobs = []
        for name in map(str, group.terms):
            self._discourse.clause += 1
            member = Description(name, "name")
            roles = [
                (word, member if filler is objects[0] else self._singular(filler, name))
                for word, filler in request.roles
            ]
            jobs += self._maker.jobs(replace(request, roles=roles))
        self._discourse.mention(group.terms, "", DIRECT, plural=True)
        return jobs

    def _singular(self, filler: Reference, name: str) -> Reference:
        def change(node: object) -> object:
            if isinstance(node, Property) and filler == WHERE_IT_WAS:  # "put them back"
                return replace(node, target=Description(name, "name"))
            if isinstance(node, Property) and isinstance(node.target, Pronoun) and node.word in OWNING:
                fits = node.target.word != "him" or self._resolver.are_people([name])
                return replace(node, target=Description(name, "name")) if fits else node
            return node

        return rewrite(filler, change)

    def _states(self, clause: Be, force: Force, prefers_done: bool) -> list[Job]:
        subject, properties = clause.subject, clause.properties
        if not properties:
            if not isinstance(subject, Description) or (force == "goal" and not _says_where(subject)):
                raise NotUnderstood(f'I cannot bring about "{say(clause)}".')
            return self._existence(subject, force)
        jobs: list[Job] = []
        for index, state in enumerate(properties):
            jobs += self._state(subject, state, force, prefers_done)
            if index + 1 < len(properties) and subject != Pronoun("you"):
                last = next(m for m in self._discourse.mentions[::-1] if m.rank == DIRECT)
                subject = Pronoun("them" if last.plural else "him" if self._resolver.is_person(last) else "it")
                self._discourse.clause += 1
                self._discourse.mention(last.terms, "", DIRECT, plural=last.plural)
        return _at_once(jobs) if force == "forbid" and len(properties) > 1 else jobs

    def _existence(self, subject: Description, force: Force) -> list[Job]:
        """ "There is a mug in the sink" is the state "a mug is in the sink"."""
        if subject.determiner == "all":  # "if there are mugs there, wash them"
            jobs = self._existence(replace(subject, determiner="a"), force)
            self._discourse.mention(self._resolver.matches(subject, quietly=True), subject.noun, DIRECT, plural=True)
            return jobs
        where = [each for each in subject.properties if state_request(subject, each, self._lexicon, force)][-1:]
        rest = replace(subject, properties=tuple(each for each in subject.properties if each not in where))
        if where:
            return self._state(rest, where[0], force, prefers_done=False)
        referent = self._resolver.resolve(rest, Slot("test", list, direct=True))
        exists = any(len(self._discourse.scope(term)) >= self._discourse.count(term) for term in referent.terms)
        return [Job(TRUE if exists != referent.none else FALSE)]

    def _state(self, subject: Reference, state: Property, force: Force, prefers_done: bool) -> list[Job]:
        is_none = isinstance(subject, Description) and (subject.determiner, subject.count) == ("no", 1)
        if state.negated != is_none and state.target and state.word != "is" and force != "forbid":
            state = replace(state, target=_every(state.target))
        if company := self._company(subject, state, force):
            return self._maker.jobs(company)
        if request := state_request(subject, state, self._lexicon, force):
            return self._maker.jobs(replace(request, prefers_done=prefers_done))
        referent = self._resolver.resolve(subject, Slot(force, list, direct=True))
        for var, words in referent.unsure:
            self._resolver.settle(var, words, force)
        options = alternatives(state)
        if options and all(state_request(subject, option, self._lexicon, force) for option in options):
            return self._any_state(referent, options, force)
        return [self._fixed_state(term, state, referent, force) for term in referent.terms]

    def _company(self, subject: Reference, state: Property, force: Force) -> Request | None:
        """Someone is "with you" in the same room, and not in the robot's hands."""
        other = state.target if subject == YOU else subject if state.target == YOU else None
        world = self._scene.world
        if other is None or not world.profile.has_rooms or state.word not in ("with", "in same room as"):
            return None
        if state.word == "with" and not any(map(world.is_person, self.chores.names(other))):
            return None
        room, profile = Var("room"), world.profile
        together = Exists(room, "room", all_of([Atom(profile.inside, (X, room)), Atom(profile.robot_in, (room,))]))
        meaning = Meaning(any_of([together, Atom(profile.near, (X,))]))
        sense = Sense(ONE_THING, lambda: meaning, world.domain, visit=True)
        return Request("be with", [(sense, [X])], [(OBJECT, other)], force, state.negated, stated=True)

    def _any_state(self, referent: Referent, options: list[Property], force: Force) -> list[Job]:
        """ "in the sink or on the table"."""
        jobs = []
        for term in referent.terms:
            effects = []
            for option in options:
                self._discourse.clause += 1
                self._discourse.mention([term], "", DIRECT)
                effects.append(all_of(job.effect for job in self._state(Pronoun("it"), option, force, False)))
            jobs.append(Job(negate(any_of(effects)) if referent.none else any_of(effects), (term,), term, stated=True))
        return jobs

    def _fixed_state(self, term: str | Var, state: Property, referent: Referent, force: Force) -> Job:
        """A property that no step changes: it is simply true or false of each candidate."""
        scope = self._discourse.scope(term)
        having = list(self._resolver.having(state, dict.fromkeys(scope)))
        is_senseless = force == "forbid" and state.word == "is" and not having  # "Sam must never get the knife"
        if is_senseless or (force == "goal" and (state.word == "is" or not (having or referent.none))):
            raise NotUnderstood(f'I do not know how to "{say(Be(Description(scope[0], "name"), (state,)))}".')
        truth = TRUE if scope and len(having) == len(scope) else any_of(Equal(term, name) for name in having)
        return Job(negate(truth) if referent.none else truth, (term,), term, stated=True)

    def condition(self, clause: Do | Be | Tell, *, asserted: bool = False) -> Formula:
        """The state in which the clause is true. "If there is an apple, bring it" narrows "it" to such apples."""
        discourse = self._discourse
        known = set(discourse.choices)
        jobs = self.part(clause, "test", prefers_done=asserted).jobs
        formula = all_of(job.done for job in jobs)
        if isinstance(clause, Be) and self._may_be_weather(clause, jobs):
            raise Unclear('I cannot tell whether "it" is the weather, of which I know nothing.', "unsupported")
        pointed = isinstance(clause, Be) and clause.subject == Pronoun("them")
        if pointed and len({self._scene.holds(j.effect) for j in jobs if not free_variables(j.effect)}) > 1:
            raise NotUnderstood('The condition is true of some of "them" and false of others.')
        own = [var for var in discourse.choices if var not in known]
        closed = discourse.closed(formula, own)
        for var in (var for var in own if var in free_variables(formula)):
            rest = discourse.closed(formula, set(own) - {var})
            if free_variables(rest) == [var] and (met := self._scene.such_that(rest, var, discourse.scope(var))):
                discourse.narrow(var, met)
            if discourse.count(var) > 1:
                discourse.widen(var)
        return closed

    def _may_be_weather(self, fact: Be, jobs: list[Job]) -> bool:
        """ "Open the window if it's hot"."""
        is_of_heat = fact.subject == Pronoun("it") and any(each.word in _WEATHER for each in fact.properties)
        names = (name for job in jobs for term in job.terms[:1] for name in self._discourse.scope(term))
        return is_of_heat and self._lexicon.profile.has_house_words and not any(map(self._scene.is_portable, names))


def _at_once(jobs: list[Job]) -> list[Job]:
    """ "The soup must not be hot and on the desk" rules out the two together."""
    if not jobs:
        return []
    groups: dict[object, list[Ban]] = {}
    for job in jobs:
        groups.setdefault(id(job.step or job), []).extend(job.bans or [Ban(job.effect)])
    bans = [
        Ban(
            all_of(all_of([ban.state, ban.meanwhile]) for ban in each),
            dict(ChainMap(*(dict(ban.scopes) for ban in each))),
        )
        for each in product(*groups.values())
    ]
    return [Job(all_of(job.effect for job in jobs), bans=bans)]


def _every(target: Reference) -> Reference:
    """What is not on "the desk or the bed" is on neither, and what is not on "a table" is on none."""
    if isinstance(target, Several):
        return Several(tuple(map(_every, target.parts)))
    is_any = isinstance(target, Description) and (target.determiner, target.count) == ("a", 1)
    return replace(target, determiner="all") if isinstance(target, Description) and is_any else target


def _is_sent_twice(request: Request, jobs: list[Job]) -> bool:
    """ "Take the apple to Ann, and the bread", "give the soup and the tea to Ann and Bob"."""
    subjects = [job.subject for job in jobs if job.handles and isinstance(job.subject, str)]
    return len(set(subjects)) < len(subjects) and any(word == "to" and _is_list(each) for word, each in request.roles)


def _sought(request: Request) -> Reference | None:
    """To go to where Anna is, is to go to Anna. To keep out of where she is covers the whole place."""
    if request.force != "goal" or not all(sense.visit for sense, _ in request.senses):
        return None
    match request.roles:
        case [("to", Description(noun="place", properties=(where,)) as place)] if place != WHERE_IT_WAS:
            return where.target if where.inverse and not where.negated and where.word in ("in", "placed on") else None
    return None


def alternatives(state: Property) -> list[Property]:
    target = state.target
    if state.word != "is" or state.negated or not isinstance(target, Several):
        return []
    plain = [p for p in target.parts if isinstance(p, Description) and p.noun == THING and len(p.properties) == 1]
    options = [part.properties[0] for part in plain] if len(plain) == len(target.parts) else []
    return [inner for option in options for inner in alternatives(option) or [option]]


def _is_list(reference: Reference) -> bool:
    return isinstance(reference, Several) and not reference.either


def _is_group(reference: Reference) -> bool:
    if isinstance(reference, Description):
        return reference.determiner == "all" or (reference.determiner == "the" and reference.count > 1)
    return _is_list(reference) or reference == Pronoun("them")


def _says_where(things: Description) -> bool:
    return things.determiner in ("a", "no", "exactly") and any(
        each.word in ("in", "on") for each in things.properties[-1:]
    )
