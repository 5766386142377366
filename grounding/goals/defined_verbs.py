"""Unfolds a verb that was defined in English into the jobs of its definition."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import islice, product
from typing import Any

from wayword.grammar import parsing
from wayword.grammar.generate.from_trees import phrase, say
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.schedule import Part, in_turn
from wayword.grounding.outcomes import DIRECT, OBLIQUE, Unclear, Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.referents import Referent, Resolver, Slot
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import Term, Var, all_of, free_variables, named_objects
from wayword.logic.instructions import (
    OBJECT,
    Clause,
    Description,
    Do,
    Pronoun,
    Property,
    Reference,
    Role,
    Several,
    Unsettled,
    nodes,
    rewrite,
    unsettled,
)
from wayword.worlds.lexicon.verb_definitions import Defined, Parameter, VerbDefinition, stand_in
from wayword.worlds.lexicon.vocabulary import Lexicon

MAX_DEPTH = 10  # of definitions within definitions
MAX_USES = 500  # in one instruction
_MOST_TREES = 6


def body_of(definition: VerbDefinition, lexicon: Lexicon) -> Clause:
    """Raises NotUnderstood."""
    return unsettled(list(islice(parsing.parse(definition.body, lexicon), _MOST_TREES)))


def with_definitions(instruction: Clause, lexicon: Lexicon) -> list[Clause]:
    """The instruction, and the body of every definition that it may come to use."""
    trees = [instruction]
    seen: set[VerbDefinition] = set()
    for tree in trees:
        for job in (node for node in nodes(tree) if isinstance(node, Do)):
            used = {sense.definition for sense in lexicon.verbs.of(job.verb) if isinstance(sense, Defined)} - seen
            seen |= used
            with suppress(NotUnderstood):
                trees += [body_of(definition, lexicon) for definition in used]
    return trees


def only_job(body: Clause) -> Do | None:
    """The job whose object the whole definition is about: in "put the toys in the box and close it", the first."""
    jobs = [node for node in nodes(body) if isinstance(node, Do)]
    for doubt in (node for node in nodes(body) if isinstance(node, Unsettled)):
        if not all(isinstance(reading, Do) for reading in doubt.readings):
            return None
        fuller = [each for each in doubt.readings if isinstance(each, Do) and len(each.roles) > 1]
        jobs = [job for job in jobs if job not in doubt.readings or job in fuller or not fuller]
    places = {role.filler for job in jobs for role in job.roles if role.word != OBJECT}
    named = [job for job in jobs if isinstance(thing := job.filler(OBJECT), Description) and thing not in places]
    return named[0] if len({job.filler(OBJECT) for job in named}) == 1 else None


class DefinedVerbs:
    """`lower` lowers a clause that is to be brought about."""

    def __init__(self, scene: Scene, discourse: Discourse, lower: Callable[[Clause], Part]) -> None:
        self._lexicon, self._discourse, self._lower = scene.lexicon, discourse, lower
        self._resolver = Resolver(scene, discourse)
        self._unfolding: list[VerbDefinition] = []
        self._uses = 0

    def part(self, job: Do) -> Part | None:
        """None if no definition applies, so that the verb has its usual meaning."""
        senses = self._lexicon.senses(job.verb, [role.word for role in job.roles])
        defined = [(sense, variables) for sense, variables in senses if isinstance(sense, Defined)]
        has_own_meaning = len(defined) < len(senses)
        start, misfit = self._discourse.copy(), None
        for sense, variables in sorted(defined, key=lambda found: _vagueness(found[0])):
            if sense.definition in self._unfolding or (sense.is_implied and (has_own_meaning or misfit)):
                continue
            given = dict(zip(variables, job.roles, strict=True))
            roles = [given[var] for _, var in sense.slots]
            try:
                arguments = self._arguments(sense, roles)
            except _WrongKind as failure:
                self._discourse.become(start)
                misfit = failure
                continue
            return self._unfolded(sense, roles, arguments)
        if defined and not has_own_meaning:
            raise misfit or NotUnderstood(f'"{job.verb}" is defined in terms of itself.')
        return None

    def _arguments(self, sense: Defined, roles: Sequence[Role]) -> list[tuple[Term, ...]]:
        """They are settled before the definition is entered, so that its words cannot change what they mean."""
        discourse = self._discourse
        discourse.clause += 1
        parameters = sense.definition.parameters or [Parameter(role.word, "", "") for role in roles]
        arguments: list[tuple[Term, ...]] = []
        for parameter, role in zip(parameters, roles, strict=True):
            kind = self._members(parameter)
            slot = Slot(
                "goal",
                lambda names, kind=kind: [name for name in names if kind is None or name in kind],  # type: ignore[misc]
                direct=role.word == OBJECT,
                prefers_direct=role.word == OBJECT,
                taken=tuple(term for terms in arguments for term in terms),
            )
            referent = self._resolver.resolve(role.filler, slot)
            if not all(slot.fitting(discourse.scope(term)) for term in referent.terms):
                raise _WrongKind(f'"{sense.definition.verb}" is for {parameter.said}, not "{phrase(role.filler)}".')
            arguments.append(self._settled(referent, role.filler))
        return arguments

    def _members(self, parameter: Parameter) -> list[str] | None:
        if not parameter.kind:
            return None
        for tree in islice(parsing.parse_reference(parameter.said, self._lexicon), 1):
            if isinstance(tree, Description):
                return self._resolver.matches(replace(tree, determiner="all"), quietly=True)
        raise NotUnderstood(f'I cannot tell what "{parameter.said}" is.')

    def _settled(self, referent: Referent, said: Reference) -> tuple[Term, ...]:
        if referent.none or referent.exactly or referent.wanted:
            raise Unclear(f'A defined verb cannot take "{phrase(said)}".')
        for var, words in referent.unsure:
            self._resolver.settle(var, words, "goal")
        return tuple(map(self._discourse.settled, referent.terms))

    def _unfolded(self, sense: Defined, roles: Sequence[Role], arguments: Sequence[tuple[Term, ...]]) -> Part:
        definition, discourse = sense.definition, self._discourse
        if len(self._unfolding) >= MAX_DEPTH:
            raise Unclear(f"Definitions nest deeper than the limit of {MAX_DEPTH}.")
        body = body_of(definition, self._lexicon)
        plural = [each.plural for each in definition.parameters]
        if sense.is_implied:
            body, plural = _opened(body, roles, definition)
        turns = [
            [terms] if many else self._turns(terms, stand_in(index), body)
            for index, (terms, many) in enumerate(zip(arguments, plural, strict=True))
        ]
        outer = discourse.mentions, discourse.places
        self._unfolding.append(definition)
        try:
            parts = [self._once(body, roles, turn, plural, definition) for turn in product(*turns)]
        finally:
            self._unfolding.pop()
        if roles:  # a later "it" is what was said, not something inside the definition
            discourse.mentions, discourse.places = outer
        else:
            discourse.mentions = outer[0] + discourse.mentions
        return in_turn(parts)

    def _turns(self, terms: tuple[Term, ...], parameter: str, body: Clause) -> list[tuple[Term, ...]]:
        """Several things go through a definition for one as a single variable that stands for each, so that a box is
        opened only once. Where other things are found by them ("its owner"), they go one after another."""
        landmarks = (part for node in nodes(body) if isinstance(node, Property) for part in nodes(node))
        is_landmark = any(isinstance(part, Pronoun) or getattr(part, "noun", "") == parameter for part in landmarks)
        if len(terms) == 1 or is_landmark or any(isinstance(term, Var) for term in terms):
            return [(term,) for term in terms]
        return [(self._discourse.choose(map(str, terms), len(terms)),)]

    def _once(
        self,
        body: Clause,
        roles: Sequence[Role],
        arguments: Sequence[tuple[Term, ...]],
        plural: Sequence[bool],
        definition: VerbDefinition,
    ) -> Part:
        discourse = self._discourse
        self._uses += 1
        if self._uses > MAX_USES:
            raise Unclear(f"That uses definitions more than the limit of {MAX_USES} times.")
        discourse.mentions, discourse.places = (), ()
        discourse.clause += 1
        for role, terms, many in zip(roles, arguments, plural, strict=True):
            discourse.mention(terms, "", DIRECT if role.word == OBJECT else OBLIQUE, plural=many or len(terms) > 1)
            discourse.places += terms if role.word != OBJECT or len(roles) == 1 else ()
        bound = {stand_in(index): terms for index, terms in enumerate(arguments)}
        part = self._lower(rewrite(body, lambda node: self._filled(node, bound)))
        self._check_all_used(part, body, roles, arguments, definition)
        return part

    def _filled(self, node: Any, bound: dict[str, tuple[Term, ...]]) -> Any:
        if isinstance(node, Property) and node.target:  # a landmark must be one thing in particular
            return replace(node, target=rewrite(node.target, self._chosen))
        if not isinstance(node, Description) or node.noun not in bound:
            return node
        each = [Description(_name(term), "name", node.properties) for term in bound[node.noun]]
        return each[0] if len(each) == 1 else Several(tuple(each))

    def _chosen(self, node: Any) -> Any:
        if not isinstance(node, Description) or not (var := self._discourse.variable(node.noun)):
            return node
        self._discourse.narrow(var, self._discourse.scope(var)[: self._discourse.count(var)])
        each = [replace(node, noun=name) for name in self._discourse.scope(var)]
        return each[0] if len(each) == 1 else Several(tuple(each))

    def _check_all_used(
        self,
        part: Part,
        body: Clause,
        roles: Sequence[Role],
        arguments: Sequence[tuple[Term, ...]],
        definition: VerbDefinition,
    ) -> None:
        """A parameter that only a pronoun could mean may have been passed over for another thing."""
        named = {node.noun for node in nodes(body) if isinstance(node, Description)}
        asked = all_of([*(job.effect for job in part.jobs), *part.demands])
        used = {*named_objects(asked), *map(self._discourse.settled, free_variables(asked))}
        for index, (role, terms) in enumerate(zip(roles, arguments, strict=True)):
            if stand_in(index) not in named and part.jobs and used.isdisjoint(map(self._discourse.settled, terms)):
                raise Unclear(f'The definition of "{definition.verb}" does nothing with "{phrase(role.filler)}".')


class _WrongKind(Unmatched):
    pass


def _vagueness(sense: Defined) -> tuple[bool, int]:
    return sense.is_implied, sum(not each.kind for each in sense.definition.parameters)


def _name(term: Term) -> str:
    return f"?{term.name}" if isinstance(term, Var) else term


def _opened(body: Clause, roles: Sequence[Role], definition: VerbDefinition) -> tuple[Clause, list[bool]]:
    """The body, with parameters in place of what its one job handles and of where that goes."""
    job = only_job(body)
    own = {role.word == OBJECT: role.filler for role in job.roles} if job and len(job.roles) <= 2 else {}
    replaced = [own.get(role.word == OBJECT) for role in roles]
    if not job or not all(isinstance(each, Description) for each in replaced):
        said = say(Do(definition.verb, tuple(roles)))
        raise Unclear(f'I cannot tell what "{said}" changes in "{definition.text}" Define it with a parameter.')
    swaps = {each: Description(stand_in(index)) for index, each in enumerate(replaced)}

    def swapped(node: Any) -> Any:
        if isinstance(node, Unsettled):  # the other readings no longer have what was replaced
            return unsettled([each for each in node.readings if set(swaps.values()) & set(nodes(each))][:1] or [node])
        return replace(node, filler=swaps.get(node.filler, node.filler)) if isinstance(node, Role) else node

    many = [isinstance(each, Description) and (each.determiner == "all" or each.count > 1) for each in replaced]
    return rewrite(body, swapped), many
