"""Turns a verb or a state into requests: finds its senses, and unfolds routes, sources and "each ... its"."""

from __future__ import annotations

from dataclasses import replace

from wayword.grammar.generate.from_trees import say
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.phrases import with_properties
from wayword.grounding.outcomes import Unclear
from wayword.grounding.reference.matching import as_robot_job
from wayword.grounding.reference.referents import Force
from wayword.grounding.reference.senses import Request
from wayword.logic.instructions import OBJECT, YOU, Do, Pronoun, Property, Reference, Role
from wayword.worlds.lexicon.entries import X, Y
from wayword.worlds.lexicon.verb_definitions import Defined
from wayword.worlds.lexicon.vocabulary import GO_VIA, Lexicon


def job_request(job: Do, lexicon: Lexicon, force: Force) -> tuple[Request, list[Reference]]:
    """The job, and the places that its route must pass."""
    verb, roles = job.verb, list(job.roles)
    if job.filler(OBJECT) == YOU:  # "move the robot to the hall", "charge yourself"
        roles = [role for role in roles if role.word != OBJECT]
        verb = verb if lexicon.senses(verb, []) else "go"
    if verb == "avoid" and force != "forbid":
        raise NotUnderstood('I cannot tell what "avoid" rules out.')
    route: list[Reference] = []
    is_for_me = (verb, force) == ("bring", "goal") and [role.word for role in roles] == [OBJECT, "via"]
    if is_for_me or not lexicon.senses(verb, [role.word for role in roles]):
        source = job.filler("from")
        route = [role.filler for role in roles if role.word == "via"]
        roles = [role for role in roles if role.word not in ("via", "from")]
        if source and all(role.word != OBJECT for role in roles):
            route.insert(0, source)
        elif source:
            roles = [_taken_from(role, source) for role in roles]
        if not roles and route:
            verb, roles = GO_VIA, [Role(OBJECT, route.pop())]
    senses = lexicon.senses(verb, [role.word for role in roles])
    if not senses or (route and force != "goal"):
        raise NotUnderstood(f'I do not know how to "{say(job)}".', "unsupported")
    own = [found for found in senses if not isinstance(found[0], Defined)]
    defined = [sense for sense, _ in senses if isinstance(sense, Defined) and not sense.is_implied]
    if not own or (defined and (force != "goal" or len(roles) < len(job.roles))):
        raise Unclear(f'"{verb}" was defined as a job to do. I cannot rule it out, test it, or give it a route.')
    return Request(verb, own, [(role.word, role.filler) for role in roles], force), route


def _taken_from(role: Role, source: Reference) -> Role:
    if role.word != OBJECT or isinstance(role.filler, Pronoun):
        return role
    return Role(OBJECT, with_properties(role.filler, [Property("from", source)]))


def state_request(subject: Reference, state: Property, lexicon: Lexicon, force: Force) -> Request | None:
    """None for a property that no formula defines, such as a colour."""
    target = state.target
    if target and (state.inverse or (target == YOU and state.word == "with")):
        subject, target = target, subject
    if subject == YOU and target:
        verb, role = as_robot_job(state.word)
        request, _ = job_request(Do(verb, (Role(role, target),)), lexicon, force)
        return replace(request, negated=state.negated, stated=True)
    if target is None:
        senses = [(sense, [X]) for sense in lexicon.entries.adjectives.of(state.word)]
        roles = [(OBJECT, subject)]
    else:
        word = {"into": "in", "onto": "on"}.get(state.word, state.word)
        senses = [(sense, [X, Y]) for sense in lexicon.relations.of(word)]
        roles = [(OBJECT, subject), (word, target)]
    return Request(state.word, senses, roles, force, state.negated, stated=True) if senses else None
