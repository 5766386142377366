"""Define a verb in English."""

from __future__ import annotations

from contextlib import suppress
from dataclasses import replace

from wayword.grammar import parsing
from wayword.grammar.generate.from_trees import phrase
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import CLOSED
from wayword.grounding.goals.defined_verbs import body_of, only_job
from wayword.grounding.goals.limits.standing_rules import standing_rules
from wayword.logic.errors import InputError
from wayword.logic.instructions import OBJECT, Do, nodes
from wayword.planning import checked_world
from wayword.teaching.words.lexicon_files import Source, continued, with_section
from wayword.worlds.lexicon.spelling import key_of, name_parts
from wayword.worlds.lexicon.verb_definitions import (
    Defined,
    VerbDefinition,
    looks_like_definition,
    read_definition,
    stand_in,
)
from wayword.worlds.lexicon.vocabulary import Lexicon, lexicon_of
from wayword.worlds.world import World

_OPENINGS = ("start", "begin", "start with", "begin with", "start off", "finish", "finish off", "end", "be safe")
_GRAMMAR = ("_DONT", "_AVOID", "IF", "JOINT", "NOT", "THE", "QUANTIFIER", "PREPOSITION", "ORDER", "REFERENCE", "OWNER")


def define(definition: str, world: World, *, out: Source | None = None) -> World:
    """The world in which the verb of "To VERB ..., DO THIS" is known. With `out`, it is saved to that lexicon file."""
    if not isinstance(definition, str):
        raise TypeError(f"the definition must be text, not {type(definition).__name__}")
    world = checked_world(world) if out is None else continued(checked_world(world), out)
    read = read_definition(definition)
    _refuse_own_verb(read, world)
    knowing = replace(world, verbs=(*world.verbs, read.text))
    try:
        _check(read, lexicon_of(knowing))
    except NotUnderstood as failure:
        raise InputError(f'I cannot learn "{read.usage}". {_in_own_words(str(failure), read)}') from None
    standing_rules(replace(knowing, shared={}))
    return knowing if out is None else save_verbs(knowing, out)


def save_verbs(world: World, out: Source) -> World:
    """Adds the verbs defined in this world to a lexicon file, which starts as a copy of the world's own."""
    world = continued(checked_world(world), out)
    latest = {each.frame: each.text for each in lexicon_of(world).entries.definitions}
    return replace(with_section(world, out, "definitions", list(latest.values())), verbs=())


def usage(definition: str, world: World) -> str:
    """How the verb may be said, in a world that knows it."""
    read = read_definition(definition)
    lexicon = lexicon_of(world)
    has_object = any(not isinstance(sense, Defined) for sense, _ in lexicon.senses(read.verb, [OBJECT]))
    job = only_job(body_of(read, lexicon)) if read.takes_any_object and not has_object else None
    thing = job.filler(OBJECT) if job else None
    return f'"{read.usage}"' + (f', or "{read.verb} X" with X in place of {phrase(thing)}' if thing else "")


def is_definition(text: str, world: World) -> bool:
    """ "To get the milk, open the fridge" is not one: what comes before its comma can be asked for already."""
    if not looks_like_definition(text):
        return False
    head = " ".join(text.lower().split()[1:]).replace(":", ",").partition(",")[0].strip()
    if head in _OPENINGS or _is_grammar(head):
        return False
    lexicon = lexicon_of(world)
    with suppress(NotUnderstood):
        next(parsing.parse(text, lexicon))
        return False
    with suppress(InputError, NotUnderstood):
        if not (read := read_definition(text)).parameters:
            next(parsing.parse(head, lexicon))
            return any(each.frame == read.frame for each in lexicon.entries.definitions)
    return True


def _is_grammar(words: str) -> bool:
    return any(words.partition(" ")[0] in CLOSED[terminal] for terminal in _GRAMMAR)


def _refuse_own_verb(definition: VerbDefinition, world: World) -> None:
    """The robot says its steps and readings with these, so they keep their meaning. "Put away" is no step."""
    if _is_grammar(definition.verb):
        raise InputError(f'A verb cannot begin with "{definition.verb.split()[0]}", which is a word of grammar.')
    actions = {word for name in world.domain.actions for word in name_parts(name)[:1]}
    senses = lexicon_of(world).senses(definition.verb, [each.role for each in definition.parameters])
    first, *particles = definition.verb.split()
    if first in actions and "away" not in particles and any(not isinstance(sense, Defined) for sense, _ in senses):
        raise InputError(f'"{definition.usage}" is one of the robot\'s own actions. Choose another verb.')


def _check(definition: VerbDefinition, lexicon: Lexicon) -> None:
    body = body_of(definition, lexicon)
    for each in definition.parameters:
        if each.kind and not next(parsing.parse_reference(each.said, lexicon), None):
            raise NotUnderstood(f'I cannot tell what "{each.said}" is.')
    for job in (node for node in nodes(body) if isinstance(node, Do)):
        senses = [sense for sense, _ in lexicon.senses(job.verb, [role.word for role in job.roles])]
        if senses and all(isinstance(sense, Defined) and sense.definition == definition for sense in senses):
            raise NotUnderstood("It is defined in terms of itself.")
    roles = (f"{'' if p.role == OBJECT else p.role} the {stand_in(i)}" for i, p in enumerate(definition.parameters))
    trees = parsing.parse(" ".join([definition.verb, *roles]), lexicon)
    jobs = (node for tree in trees for node in nodes(tree) if isinstance(node, Do))
    wanted = key_of(" ".join(word for word in definition.verb.split() if word not in ("the", "a", "an")))
    if not any(key_of(job.verb) == wanted and len(job.roles) == len(definition.parameters) for job in jobs):
        raise NotUnderstood("Those words already have another use in a sentence. Choose another verb.")


def _in_own_words(message: str, definition: VerbDefinition) -> str:
    for index, each in enumerate(definition.parameters):
        message = message.replace(stand_in(index), each.said.partition(" ")[2] or each.said)
    return message
