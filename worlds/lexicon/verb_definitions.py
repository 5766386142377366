"""Verbs defined in English: "To stow a thing in a container, open the container, ...". This reads the part before
the comma; what follows is parsed when the verb is used."""

from __future__ import annotations

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from wayword.logic.errors import InputError
from wayword.logic.formulas import FALSE, Var
from wayword.logic.instructions import OBJECT
from wayword.worlds.domain import Domain
from wayword.worlds.lexicon.entries import Entries, Meaning, Sense
from wayword.worlds.lexicon.spelling import key_of, singulars

MAX_CHARACTERS = 2_000
MAX_PARAMETERS = 4
MAX_VERB_WORDS = 6  # the most that the scanner takes as one verb
FORM = 'A definition goes "To VERB ..., DO THIS", as in "To stow a thing, put it in the cupboard".'

_SENTENCE = re.compile(r"to\s+(?P<head>[^,:;.]+?)\s*[,:]\s*(?:you\s+(?:should\s+|must\s+)?)?(?P<body>\S.*)", re.I)
_PREPOSITIONS = "next to|into|onto|in|on|to|with|for|at|from"
_PARTICLES = "away|up|down|out|off|back|over|on"
_PARAMETER = re.compile(
    r"\b(?:(?P<vague>something|someone|somebody|somewhere|things)|(?P<letter>(?-i:[B-HJ-Z]|[xyz]))|"
    rf"(?:an?|some)\s+(?P<noun>\w+(?:\s+(?!(?:{_PREPOSITIONS}|{_PARTICLES})\b)\w+)*))\b",
    re.I,
)
_VAGUE = {"something": "thing", "someone": "person", "somebody": "person", "somewhere": "place", "things": "things"}
_ANYTHING = ("thing", "things", "object", "objects", "item", "items", "place")
_PRONOUN_FIRST = re.compile(r"(?:(?!\b(?:the|an?|all|every)\b).)*?\b(it|them|there|him|her)\b", re.I)
_SAME_ROLES = {"in": {"in", "into"}, "into": {"in", "into"}, "on": {"on", "onto"}, "onto": {"on", "onto"}}
_DESTINATION = frozenset({"into", "onto", "to"})


@dataclass(frozen=True, slots=True)
class Parameter:
    role: str  # OBJECT, or a preposition
    said: str  # as in the definition: "a room"
    kind: str  # the noun that what fills it must fit; empty if anything will do
    plural: bool = False


@dataclass(frozen=True, slots=True)
class VerbDefinition:
    text: str
    verb: str
    parameters: tuple[Parameter, ...]
    body: str  # with each parameter called by its `stand_in`

    @property
    def frame(self) -> tuple[str, ...]:
        """A later definition with the same frame takes this one's place."""
        return key_of(self.verb), *(f"{each.role} {each.kind}" for each in self.parameters)

    @property
    def takes_any_object(self) -> bool:
        """ "Tidy up" may be given one, though it was defined with none. "Set the table" has its own."""
        return not self.parameters and bool(re.fullmatch(rf"\S+(?: (?:{_PARTICLES}))?", self.verb))

    @property
    def usage(self) -> str:
        roles = (each.said if each.role == OBJECT else f"{each.role} {each.said}" for each in self.parameters)
        return " ".join([self.verb, *roles])


@dataclass(frozen=True, eq=False)
class Defined(Sense):
    """Makes the verb known to the grammar. It has no formula of its own: grounding unfolds the definition."""

    definition: VerbDefinition = field(kw_only=True)

    @property
    def is_implied(self) -> bool:
        """Whether its roles stand in for those of the definition's one job: "tidy up the books"."""
        return len(self.slots) > len(self.definition.parameters)


def stand_in(index: int) -> str:
    return f"parameter{index + 1}"


def looks_like_definition(text: str) -> bool:
    return text.lstrip()[:3].lower() == "to " and bool(_SENTENCE.match(" ".join(text[:MAX_CHARACTERS].split())))


def read_definition(given: str) -> VerbDefinition:
    if len(given) > MAX_CHARACTERS:
        raise InputError(f"The definition is longer than the limit of {MAX_CHARACTERS:,} characters.")
    text = " ".join(given.split())
    if not (found := _SENTENCE.fullmatch(text)):
        raise InputError(FORM)
    head, body = found["head"], found["body"]
    verb, end = "", 0
    parameters: list[Parameter] = []
    for mention in _PARAMETER.finditer(head):
        noun = (mention["noun"] or _VAGUE.get((mention["vague"] or "").lower(), "")).lower()
        again = rf"\b(?:the|that|this|those|these) {noun}\b" if noun else rf"\b(?-i:{mention['letter']})\b"
        body, uses = re.subn(again, f"the {stand_in(len(parameters))}", body, flags=re.I)
        is_vague = noun in (*_ANYTHING, "person") or not noun
        if not (uses or is_vague or parameters or _PRONOUN_FIRST.match(body)):
            continue  # "to make a sandwich" only names the job
        before, end = head[end : mention.start()].strip().lower(), mention.end()
        if not parameters:
            verb, before = before, OBJECT
        elif not re.fullmatch(_PREPOSITIONS, before):
            raise InputError(f'"{mention[0]}" needs one of these before it: {_PREPOSITIONS.replace("|", ", ")}.')
        if uses and noun and noun in (each.said.lower().partition(" ")[2] for each in parameters):
            raise InputError(f'I cannot tell which "the {noun}" is. Use letters: "To swap X with Y, ...".')
        plural = noun == "things" or (mention[0].lower().startswith("some ") and bool(singulars(noun)))
        parameters.append(Parameter(before, mention[0], "" if noun in _ANYTHING else noun, plural))
    rest = head[end:].strip().lower()
    if parameters and rest and not re.fullmatch(_PARTICLES, rest):
        raise InputError(f'I cannot tell what "{rest}" is doing after "{parameters[-1].said}".')
    return _checked(VerbDefinition(text, f"{verb} {rest}".strip(), tuple(parameters), body))


def _checked(definition: VerbDefinition) -> VerbDefinition:
    roles = [min(_SAME_ROLES.get(each.role, {each.role})) for each in definition.parameters]
    kinds = [each.said.lower().partition(" ")[2] for each in definition.parameters if " " in each.said]
    if not re.fullmatch(rf"[^\W\d][\w-]*(?: [\w-]+){{0,{MAX_VERB_WORDS - 1}}}", definition.verb):
        raise InputError(f"The verb must be 1 to {MAX_VERB_WORDS} plain words. {FORM}")
    if len(set(roles)) < len(roles) or len(roles) > MAX_PARAMETERS:
        raise InputError(f"A verb has at most {MAX_PARAMETERS} parameters, each with its own preposition.")
    if len(set(kinds)) < len(kinds):
        raise InputError('Two parameters have the same name. Use letters: "To swap X with Y, ...".')
    return definition


def defined_verbs(definitions: Iterable[VerbDefinition], domain: Domain) -> Entries:
    entries = Entries()
    for definition in {each.frame: each for each in definitions}.values():
        frames = [[frozenset(_SAME_ROLES.get(each.role, {each.role})) for each in definition.parameters]]
        if definition.takes_any_object:
            frames += [[frozenset({OBJECT})], [frozenset({OBJECT}), _DESTINATION], [_DESTINATION]]
        for frame in frames:
            slots = tuple((words, Var(stand_in(index))) for index, words in enumerate(frame))
            first, *others = definition.verb.split()
            verb = " ".join([first, *(word for word in others if word not in ("the", "a", "an"))])
            entries.verbs.add([verb], [Defined(slots, lambda: Meaning(FALSE), domain, definition=definition)])
        entries.kinds = {stand_in(index): [] for index in range(MAX_PARAMETERS)}
    return entries
