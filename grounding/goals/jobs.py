"""One verb or state with its roles, as a formula for each combination of the things that it names."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice, product, zip_longest

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.route_clauses import are_rooms, is_floor
from wayword.grammar.words.closed_classes import LEAVING
from wayword.grounding.goals.events import is_event, lasting
from wayword.grounding.goals.limits.bans import Ban, Lifter
from wayword.grounding.goals.narrowing import Narrower
from wayword.grounding.goals.placing import bent, check_relation, is_torn, with_places_known
from wayword.grounding.outcomes import Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.referents import Force, Referent, Resolver, Slot
from wayword.grounding.reference.scene import Scene
from wayword.grounding.reference.senses import MAX_COMBINATIONS, Request, SenseChooser
from wayword.logic.formulas import (
    ANY,
    CLOCK,
    FALSE,
    TRUE,
    Atom,
    Compare,
    Does,
    Exists,
    Formula,
    Not,
    Quantity,
    Term,
    Var,
    all_of,
    conjuncts,
    free_variables,
    negate,
    substitute,
)
from wayword.logic.instructions import OBJECT, Pronoun, Property, Reference, Several, nodes
from wayword.worlds.lexicon.derived import LOCATIVES
from wayword.worlds.lexicon.entries import Sense, X
from wayword.worlds.world import World

_VACUOUS, _ON_THE_FLOOR, _IN_TWO_PLACES = 20, 11, 30  # how much each counts against a reading
_ALREADY_THERE = 5
_LAST_RESORT = 1  # "serve the children at table2" is likelier about those who are there
_FEW = 50
_PLACES = ("to", "in", "on", "into", "onto", "at")
OWNING = ("belongs to", "of", "owns")
_HAVING = ("has", "gets", "receives", "holds", "contains")


@dataclass(frozen=True, slots=True)
class Window:
    """When a job is to be done, by the world's clock. With no `earliest`, it is a deadline for its end."""

    earliest: float | None
    latest: float | None

    def formula(self, moment: Quantity) -> Formula:
        moment = CLOCK if self.earliest is None else moment
        lower = TRUE if self.earliest is None else Compare(moment, ">=", self.earliest)
        return all_of([lower, TRUE if self.latest is None else Compare(moment, "<=", self.latest)])


@dataclass(eq=False)
class Job:
    """One thing to bring about."""

    effect: Formula
    terms: tuple[Term, ...] = ()
    subject: Term | None = None  # the direct object
    wanted: Formula = TRUE  # of the subject as well: "a clean plate"
    midway: Formula | None = None
    visit: bool = False
    handles: bool = False
    holds: bool = False  # it is a picking up
    stated: bool = False  # said as a state, which has no place in an order unless it is given one
    may_end: bool = True  # a visit at which the robot can be left
    at_end: bool = False
    step: object = None  # the same for all the jobs of one verb
    window: Window | None = None
    meanwhile: Formula = TRUE  # true at the moment of its completion
    is_member: bool = False  # one of "all the beds"
    pause: bool = False  # it is a waiting
    bans: Sequence[Ban] = ()  # in a prohibition, if it differs from ruling out the effect

    @property
    def done(self) -> Formula:
        return all_of([self.effect, self.wanted])


class JobMaker:
    def __init__(self, scene: Scene, discourse: Discourse) -> None:
        self._scene, self._discourse = scene, discourse
        self._senses = SenseChooser(scene, discourse)
        self.resolver = Resolver(scene, discourse)
        self._pick_up = [sense for sense, _ in scene.lexicon.senses("pick up", [OBJECT])]
        self._narrower = Narrower(self.resolver, self._senses, self._pick_up)

    def jobs(self, request: Request) -> list[Job]:
        discourse, roles = self._discourse, request.roles
        discourse.deadline.check()
        lifter = Lifter(self.resolver, request) if request.force == "forbid" else None
        referents = self._referents(request, lifter)
        if request.force == "goal" and not request.negated and self._is_placing(request):
            for (word, _), referent in zip(roles[1:], referents[1:], strict=True):
                check_relation(word, referent.terms, self._scene, discourse)
        for index, referent in enumerate(referents):
            for var, words in referent.unsure:
                self._narrower.by_sense(request, referents, index, var, definite=True)
                self.resolver.settle(var, words, request.force)
            for var in referent.fresh if request.force == "goal" else ():
                if isinstance(roles[index][1], Several):  # "the lamp in the hall or the kitchen" is about a lamp
                    scope = discourse.scope(var)
                    discourse.doubt += _VACUOUS * (len(self._fitting(request, index)(scope)) < len(scope))
                self._narrower.by_sense(request, referents, index, var, definite=False)
        if lifter:
            referents = [self._each_candidate(referent) for referent in referents]
        if sum(referent.none for referent in referents) % 2:
            request = replace(request, negated=not request.negated)
        combinations = self._combinations(referents, _subject(request), stated=request.stated)
        if lifter:
            jobs = [job for terms in combinations for job in self._forbidden(request, referents, terms, lifter)]
        else:
            jobs = [job for terms in combinations if (job := self._job(request, referents, terms))]
        if request.force == "goal" and roles[1:] and roles[-1][0] == "out of" and referents[0].members:
            jobs = [job for job in jobs if free_variables(job.effect) or not self._scene.holds(job.effect)] or jobs[:1]
        if request.force == "goal" and any(isinstance(filler, Several) for _, filler in roles[1:]):
            jobs = _as_one_step(jobs)
        if not jobs and all(referent.terms for referent in referents) and referents:
            if request.force == "goal" and not request.negated:
                raise self._unfit(request, [referent.terms[0] for referent in referents])
            if request.force == "forbid" and not self._scene.world.entities:  # a domain's words are only guessed
                raise NotUnderstood(f'I cannot tell what "{request.words}" rules out here.')
            discourse.doubt += _VACUOUS
        discourse.doubt += _ALREADY_THERE * self._is_idle(request, jobs)
        discourse.doubt += _VACUOUS * any(is_torn(job.effect, self._scene.world) for job in jobs[:1])
        for (word, filler), referent in zip(roles, referents, strict=True):
            place = word in _PLACES or (jobs and jobs[0].visit)
            if place and len(referent.terms) == 1:
                discourse.places += referent.terms
                if word in ("in", "on") and len(roles) > 1 and self._is_room(referent.terms[0]):
                    discourse.doubt += _ON_THE_FLOOR
            if place and request.force == "goal" and len(jobs) > 1 and jobs[0].handles and isinstance(filler, Several):
                discourse.doubt += _IN_TWO_PLACES * (jobs[0].subject == jobs[1].subject)
            if word == "with" and jobs and jobs[0].visit and len(referents) == 2 and request.words not in LEAVING:
                discourse.doubt += _ALREADY_THERE * self._is_there(referent, referents[0], request.force)
            if len(referent.terms) > 1 and not isinstance(filler, Several):
                for job in jobs:
                    job.may_end = False
        return jobs

    def _unfit(self, request: Request, terms: Sequence[Term]) -> Unmatched:
        """Said of a person, the verb may well have a sense that the lexicon lacks: "send Ann to the hall"."""
        names = [self._discourse.scope(term)[0] for term in terms]
        failure = self._senses.unfit(request, names)
        failure.certain &= not self._scene.world.is_person(names[_subject(request) or 0])
        return failure

    def _is_placing(self, request: Request) -> bool:
        profile = self._scene.world.profile
        effects = (sense.effect for sense, _ in request.senses)
        return profile.has_holders and any(
            isinstance(part, Atom) and part.predicate in profile.containment and part.args[0] == X
            for effect in effects
            for part in conjuncts(effect)
        )

    def _is_idle(self, request: Request, jobs: list[Job]) -> bool:
        """ "Collect the mugs on the table" is not about putting them where they are."""
        if request.force != "goal" or request.stated or not jobs or request.roles[-1:] == request.roles[:1]:
            return False
        is_so = (not free_variables(job.effect) and self._scene.holds(job.effect) for job in jobs)
        return request.roles[-1][0] in ("in", "on", "at") and self._is_placing(request) and all(is_so)

    def _forbidden(
        self, request: Request, referents: list[Referent], terms: tuple[Term, ...], lifter: Lifter
    ) -> Iterator[Job]:
        is_on = bool(request.roles[1:]) and request.roles[-1][0] in ("on", "onto")
        for scopes in lifter.cases(terms):
            holders = zip(request.roles[1:], terms[1:], strict=False) if self._is_placing(request) else ()
            if any(self._is_out_of_reach(word, term) for (word, _), term in holders):
                continue
            if job := self._job(request, referents, terms):
                job.effect = self._anywhere_on(job.effect, request.roles[-1][1]) if is_on else job.effect
                ban = Ban(job.effect, scopes, is_act=not (job.visit or job.stated or _is_carrying(job.effect)))
                job.bans = lifter.bans(ban, job.subject, handles=job.handles)
                yield from [job] * bool(job.bans)

    def _anywhere_on(self, state: Formula, place: Reference) -> Formula:
        """ "Never put a glass on the terrace" covers the table there, and not just the floor."""
        profile = self._scene.world.profile
        if not isinstance(state, Atom) or state.predicate != profile.placed or not profile.has_holders:
            return state
        return (
            Atom(profile.inside, state.args) if are_rooms(place, self._scene.lexicon) and not is_floor(place) else state
        )

    def _is_out_of_reach(self, word: str, holder: Term) -> bool:
        """Nothing can be put on a fridge, so "never put it on the fridge" rules nothing out."""
        name, world = self._discourse.scope(holder)[0], self._scene.world
        return len(self._discourse.scope(holder)) == 1 and ("openable", name) in world.facts and bent(word, name, world)

    def _is_there(self, thing: Referent, place: Referent, force: Force) -> bool:
        """ "Go to a room with a book" does not ask for a book to be carried, if a room has one."""
        things, places = ([n for term in each.terms for n in self._discourse.scope(term)] for each in (thing, place))
        needs_describing = force == "goal" or len(places) > 1
        return needs_describing and any(len(self._narrower.at(name, things[:_FEW])) > 1 for name in places[:_FEW])

    def _is_room(self, term: Term) -> bool:
        return self._discourse.scope(term)[0] in self._scene.members("room") if self._scene.world.entities else False

    def _referents(self, request: Request, lifter: Lifter | None) -> list[Referent]:
        """In the order said, but a role with "her" or "its" in it waits for the others: "give her pen to Anna"."""
        roles = request.roles
        found: dict[int, Referent] = {}
        events = all(lasting(sense.effect) != sense.effect for sense, _ in request.senses)
        for index in sorted(range(len(roles)), key=lambda index: has_possessive(roles[index][1])):
            word, filler = roles[index]
            direct = word == OBJECT and not all(sense.visit for sense, _ in request.senses)
            taken = tuple(term for referent in found.values() for term in referent.terms)
            handled = direct and any(self._handles(sense) for sense, _ in request.senses)
            placed = direct and request.stated and len(roles) > 1
            tool = not direct and (word == "with" or events or (request.force == "test" and request.stated))
            prepared = request.stated and self._scene.lexicon.is_achievable(request.words)  # "once it is clean"
            for earlier in found.values() if has_possessive(filler) else ():
                for var, words in earlier.unsure:
                    self.resolver.settle(var, words, request.force)
            slot = Slot(
                request.force,
                self._fitting(request, index),
                direct=direct,
                handled=handled or placed or (word == "with" and events) or self._is_supplied(request, index),
                moved=handled and any(other in _PLACES for other, _ in roles) and not events,
                prefers_direct=placed or prepared or word == "next to" or request.force == "test",
                tool=tool,
                receives=not direct and request.force == "goal" and any(other == OBJECT for other, _ in roles),
                taken=taken,
            )
            is_lifted = lifter and word != "without" and not (request.negated and index)
            found[index] = (
                lifter.referent(filler, slot) if lifter and is_lifted else self.resolver.resolve(filler, slot)
            )
        return [found[index] for index in range(len(roles))]

    def _is_supplied(self, request: Request, index: int) -> bool:
        """The plate, in "Anna is to have a clean plate" and "lay the table with a clean plate"."""
        word = request.roles[index][0]
        if request.force != "goal" or request.negated:
            return False
        if request.stated:
            return word in _HAVING
        return word == "with" and any(self._handles(sense) and each[index] == X for sense, each in request.senses)

    def _fitting(self, request: Request, index: int) -> Callable[[Collection[str]], list[str]]:
        word, filler = request.roles[index]
        is_had = (
            request.stated and word in _HAVING and isinstance(filler, Pronoun) and self._scene.world.profile.has_holders
        )

        def fitting(names: Collection[str]) -> list[str]:
            if is_had:  # "leave the jukebox off until he has it"
                return [name for name in names if self._scene.is_portable(name)]
            fit: dict[str, None] = {}
            for sense, variables in request.senses:
                needs = all_of(sense.needs_by_variable[variables[index]])
                fit |= dict.fromkeys(self._scene.such_that(needs, variables[index], names))
                if len(fit) == len(names):
                    return list(names)
            return [name for name in names if name in fit]

        return fitting

    def _handles(self, sense: Sense) -> bool:
        return not sense.visit and any(set(pick.needs) <= set(sense.needs) for pick in self._pick_up)

    def _each_candidate(self, referent: Referent) -> Referent:
        """A prohibition covers every candidate that is left."""
        own = {*referent.fresh, *(var for var, _ in referent.unsure)}
        names = (name for term in referent.terms for name in (self._discourse.scope(term) if term in own else [term]))
        return replace(referent, terms=tuple(names), fresh=(), unsure=())

    def _combinations(
        self, referents: list[Referent], subject: int | None, *, stated: bool
    ) -> Iterator[tuple[Term, ...]]:
        """With "a mug on each table", every table gets a mug of its own. So with "each mug should be on a table"."""
        discourse = self._discourse
        combinations = list(islice(product(*(referent.terms for referent in referents)), MAX_COMBINATIONS + 1))
        if len(combinations) > MAX_COMBINATIONS:
            raise NotUnderstood(f"The instruction names more than the limit of {MAX_COMBINATIONS:,} things at once.")
        if stated and len(referents) == 2 and len(referents[0].terms) > 1 and not referents[0].fresh:
            subject = 1
        used: set[Term] = set()
        for terms in discourse.deadline.watching(combinations):
            if subject is not None and (term := terms[subject]) in referents[subject].fresh:
                if term in used:
                    another = discourse.choose(discourse.scope(term), discourse.count(term))
                    terms = (*terms[:subject], another, *terms[subject + 1 :])
                used.add(term)
            yield terms

    def _job(self, request: Request, referents: list[Referent], terms: tuple[Term, ...]) -> Job | None:
        discourse = self._discourse
        said, terms = terms, tuple(map(discourse.settled, terms))
        sense, effect = self._senses.effect(request, terms)
        if sense is None:
            if request.force == "test":
                return Job(TRUE if request.negated else FALSE, terms)
            if request.force == "forbid" or request.negated or self._can_be_left_out(request, referents, terms):
                return None
            raise self._unfit(request, terms)
        if sense.effect == TRUE and sense.meaning.forbids and request.force != "forbid":
            raise NotUnderstood(f'"{request.words}" does not say what should come of it.')
        where: list[Formula] = []  # "beep in the hall" does not end there
        if self._scene.world.profile.has_rooms and request.force == "goal":
            effect = with_places_known(effect, self._scene.world)
            where = [part for part in conjuncts(effect) if is_event(effect) and _is_position(part, self._scene.world)]
            effect = all_of(part for part in conjuncts(effect) if part not in where)
            if isinstance(effect, Does) and effect.action == "follow" and len(effect.args) == 1:
                effect = Atom("following", effect.args)  # it has no end, so it is a state
        index = _subject(request)
        subject = terms[index] if index is not None and not sense.visit else None
        wanted = [
            substitute(formula, {var: term})
            for referent, term, original in zip(referents, terms, said, strict=True)
            for var, formula in referent.wanted
            if isinstance(var, Var) and (var == original or original not in referent.terms)
        ]
        for referent, term in zip(referents, said, strict=True):
            if referent.exactly and isinstance(term, Var):
                more = Var(f"{term.name}_")
                too_many = Exists(
                    more, discourse.scope(term), substitute(lasting(effect), {term: more}), discourse.count(term) + 1
                )
                wanted += [Not(too_many)] if len(discourse.scope(term)) > discourse.count(term) else []
        midway = sense.meaning.midway
        if sense.last_resort and isinstance(effect, Does) and request.roles[-1][0].split()[-1] in LOCATIVES:
            discourse.doubt += _LAST_RESORT
        return Job(
            negate(effect) if request.negated else effect,
            terms,
            subject,
            all_of(wanted),
            substitute(midway, {X: subject}) if midway and subject else None,
            visit=sense.visit,
            handles=self._handles(sense),
            holds=any(sense.effect == pick.effect for pick in self._pick_up) and not request.negated,
            stated=request.stated,
            step=request,
            meanwhile=all_of(where),
            is_member=any(term in referent.members for referent, term in zip(referents, terms, strict=True)),
            may_end=all(discourse.count(term) == 1 for term in terms),
        )

    def _can_be_left_out(self, request: Request, referents: list[Referent], terms: tuple[Term, ...]) -> bool:
        """ "Close all the boxes" does not mind a box that has no lid."""
        for index, (referent, term) in enumerate(zip(referents, terms, strict=True)):
            if isinstance(term, str) and term in referent.members and not self._fitting(request, index)([term]):
                sense, variables = request.senses[0]
                already = len(terms) == 1 and self._scene.holds(sense.effect, {variables[0]: term})
                return term in referent.optional or already
        return False


def _is_carrying(formula: Formula) -> bool:
    return any(isinstance(part, Atom) and part.predicate == "carried" for part in conjuncts(formula))


def _is_position(formula: Formula, world: World) -> bool:
    return isinstance(formula, Atom) and formula.predicate in (world.profile.robot_in, world.profile.near)


def _as_one_step(jobs: list[Job]) -> list[Job]:
    """ "Make s1 with bread1 and ham2" names several arguments of one action."""
    steps = [job.effect for job in jobs if isinstance(job.effect, Does)]
    if len(steps) < max(2, len(jobs)) or len({step.action for step in steps}) > 1:
        return jobs
    given = [set(args) - {ANY} for args in zip_longest(*(step.args for step in steps), fillvalue=ANY)]
    if any(len(args) > 1 for args in given):
        return jobs
    terms = tuple(dict.fromkeys(term for job in jobs for term in job.terms))
    return [replace(jobs[0], effect=Does(steps[0].action, tuple(next(iter(a), ANY) for a in given)), terms=terms)]


def _subject(request: Request) -> int | None:
    words = [word for word, _ in request.roles]
    return words.index(OBJECT) if OBJECT in words else None


def has_possessive(reference: Reference) -> bool:
    return any(
        isinstance(node, Property) and isinstance(node.target, Pronoun) and node.word in OWNING
        for node in nodes(reference)
    )
