"""Which steps, restrictions and phrases of a draft the words of a change point at."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from wayword.grammar.generate.from_trees import number_word, phrase, say
from wayword.grounding.edit.draft import Draft, Inapplicable, Mention, named, pointing_at, unmarked
from wayword.grounding.edit.meanings import DESTINATION, PLACES, VISITS
from wayword.grounding.edit.nodes import (
    Simple,
    core_of,
    exchanged,
    fresh,
    is_among,
    is_ban,
    members,
    roles_of,
    simple_clauses,
)
from wayword.grounding.edit.operations.merging import described, noun_of
from wayword.logic.edits import Aspect, Numbered, Target, bare_number, noun_phrase, readings_of
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    YOU,
    Be,
    Clause,
    Description,
    Do,
    Inquiry,
    Level,
    Never,
    Node,
    Pronoun,
    Property,
    Reference,
    Several,
    Tell,
    Together,
    Wait,
    nodes,
)

_KINDS = {"message": Tell, "wait": Wait, "check": Inquiry, "battery limit": Level}


class Hit(NamedTuple):
    mention: Mention
    names: tuple[str, ...]  # those of its objects that the words pick out

    @property
    def is_whole(self) -> bool:
        return len(self.names) == len(self.mention.names)


def hits(reference: Reference, mentions: Sequence[Mention], draft: Draft) -> list[Hit]:
    """The mentions that the words pick out, wholly or in part: "the ball", in "all the toys"."""
    reader, found = draft.reader, []
    for mention in mentions:
        names: dict[str, None] = {}
        literal = False
        for said in members(reference):
            if isinstance(said, Pronoun):
                fits = _fits_pronoun(said, mention, draft)
                names |= dict.fromkeys(mention.names * fits)
                literal |= fits
            elif isinstance(said, Description) and bare_number(said) and said.count not in (1, mention.said.count):
                names |= dict.fromkeys(name for name in mention.names if _has_number(name, said.count, draft))
            elif isinstance(said, Description):
                noun = noun_of(mention, reader)[-1] if said.noun == ONE else said.noun
                wide = Description(noun, "name" if said.determiner == "name" else "all", described(said))
                fitting = set(reader.names(wide if said.count == 1 else replace(wide, count=said.count)))
                names |= dict.fromkeys(name for name in mention.names if name in fitting)
                if noun == mention.said.noun and set(described(said)) <= set(mention.said.properties):
                    names, literal = dict.fromkeys(mention.names), True
        if names or literal:
            found.append(Hit(mention, tuple(names)))
    return found


def _has_number(name: str, number: int, draft: Draft) -> bool:
    """Itself or its place: "except 12" is about lamp 12, or the lamp in room 12."""
    places = [name, *draft.reader.world.holders(name)]
    return any(each.removeprefix(each.rstrip("0123456789")) == str(number) for each in places)


def _fits_pronoun(pronoun: Pronoun, mention: Mention, draft: Draft) -> bool:
    is_person = bool(mention.names) and draft.reader.world.is_person(mention.names[0])
    if mention.nested or mention.names == (draft.reader.world.profile.speaker,) or pronoun == YOU:
        return False
    if pronoun.word == "there":
        return mention.kind == DESTINATION and not is_person
    return is_person == (pronoun.word == "him") and (pronoun.word != "it" or not mention.is_plural)


def main_clause(part: Clause) -> Simple | None:
    """What a step does or a restriction rules out, less its conditions."""
    return next(iter(jobs_in(part)), None)


def jobs_in(part: Clause) -> list[Simple]:
    return [clause for clause, force in simple_clauses(part) if force != "test"]


def bare_steps(target: Target, parts: Sequence[Clause]) -> list[Clause]:
    """The steps that the target repeats, of those that have no thing by which to point at them: "beep", "wait"."""
    said = None if isinstance(target, Numbered | Aspect) else readings_of(target)[0]
    is_bare = isinstance(said, Wait) or (isinstance(said, Simple) and not roles_of(said))
    return [part for part in parts if is_bare and core_of(part) == said]


def like(said: Simple, parts: Sequence[Clause], draft: Draft, *, loosely: bool = False) -> list[Hit]:
    """For each clause that the words repeat, perhaps in short, the hit that narrows it most.

    If `loosely`, picking a thing up is like any step that moves it.
    """
    reader, found = draft.reader, []
    deeds = reader.deeds(said)
    for part in parts:
        for clause in jobs_in(part):
            if isinstance(said, Tell) and said.content not in (None, getattr(clause, "content", None)):
                continue
            theirs = reader.deeds(clause)
            carries = PLACES in theirs and isinstance(said, Do) and is_carrying(said, draft)
            carries = carries and (loosely or draft.reader.lexicon.places(getattr(said, "verb", "")))
            if deeds and theirs and not deeds & theirs and not carries:
                continue
            mentions = [each for each in draft.mentions_in([part]) if each.clause is clause]
            matched = []
            for role in (role for role in roles_of(said) if role.filler != YOU):
                kind = reader.role_kind(role.word, said if deeds else clause)
                anywhere = not theirs or (not deeds and role.word == OBJECT) or (VISITS in deeds & theirs)
                matched.append(hits(role.filler, [m for m in mentions if anywhere or m.kind == kind], draft))
            if len(matched) == 2 and not matched[1] and len(mentions) == 1 and PLACES in theirs:  # "bring it (to me)"
                matched = matched[:1] if Description("me", "name") in members(roles_of(said)[1].filler) else matched
            if all(matched):
                every = matched or [[Hit(mention, mention.names) for mention in mentions]]
                found += min(every, key=lambda some: all(hit.is_whole and is_alone(hit.mention) for hit in some))
    return found


def is_carrying(said: Do, draft: Draft) -> bool:
    """ "take the knife", with nothing said of where to."""
    lexicon = draft.reader.lexicon
    taking = draft.reader.deeds(Do("pick up"))
    deeds = draft.reader.deeds(said)
    fetches = PLACES in deeds or lexicon.places(said.verb) or bool(deeds & taking)
    return fetches and [role.word for role in said.roles if role.word != "from"] == [OBJECT]


def is_alone(mention: Mention) -> bool:
    """Not one of a list."""
    return any(role.filler is mention.said for role in roles_of(mention.clause))


def pointed_at(target: Target, parts: Sequence[Clause], draft: Draft) -> list[Hit]:
    """By a phrase or a clause."""
    for reading in () if isinstance(target, Numbered | Aspect) else readings_of(target):
        if reference := noun_phrase(reading):
            mentions = draft.mentions_in(parts, nested=True)
            found = hits(reference, [each for each in mentions if not each.nested], draft)
            found = found or hits(reference, mentions, draft) or _in_rooms(reference, mentions, draft)
        elif isinstance(reading, Inquiry) and isinstance(reading.fact, Be):
            asking = [part for part in parts if any(isinstance(node, Inquiry) for node in nodes(part))]
            found = hits(reading.fact.subject, draft.mentions_in(asking), draft)
        else:
            forbids = any(isinstance(node, Never) for node in nodes(reading))
            among = list(filter(is_ban, parts)) if forbids else parts
            each = [like(clause, among, draft) for clause in jobs_in(reading)]
            found = [hit for some in each for hit in some] if all(each) else []
        if found:
            return [hit for hit in found if hit.is_whole] if _one_thing(reading, found) else found
    return []


def _in_rooms(rooms: Reference, mentions: Sequence[Mention], draft: Draft) -> list[Hit]:
    """A room stands for what is in it: "except the kitchen", of all the lights."""
    reader = draft.reader
    if not reader.are_rooms(rooms):
        return []
    named_rooms = set(reader.names(rooms))
    things = [each for each in mentions if each.kind == OBJECT and not each.nested]
    found = [
        Hit(each, tuple(name for name in each.names if named_rooms.intersection(reader.world.holders(name))))
        for each in things
        if each.said.determiner == "all" or PLACES not in reader.deeds(each.clause)
    ]
    return [hit for hit in found if hit.names]


def _one_thing(reading: Clause, found: list[Hit]) -> bool:
    said = noun_phrase(reading)
    return isinstance(said, Description) and said.determiner != "all" and any(hit.is_whole for hit in found)


def parts_named(target: Target, parts: Sequence[Clause], draft: Draft) -> list[Clause]:
    """The steps, or else the restrictions, that the target names. Raises Inapplicable if there is none."""
    if isinstance(target, Numbered):
        return [_numbered(position, draft) for position in target.positions] or draft.steps
    if isinstance(target, Aspect):
        if target.word.startswith("restriction"):
            found = list(draft.restrictions)
        elif kind := _KINDS.get(target.word):
            found = [part for part in parts if any(isinstance(node, kind) for node in nodes(part))]
            if len(found) > 1:
                raise Inapplicable(f"I cannot tell which {target.word} is meant.")
        else:
            found = (list(draft.focus) or draft.steps[-1:]) if target.word == "that" else []
    else:
        steps = [part for part in parts if is_among(part, draft.steps)]
        hit = pointed_at(target, steps, draft) or pointed_at(target, parts, draft)
        found = [part for part in parts if any(each.mention.part is part for each in hit)]
        found = found or bare_steps(target, steps)
    if not found:
        raise not_there(target)
    return found


def not_there(target: Target) -> Inapplicable:
    if isinstance(target, Numbered | Aspect):
        return Inapplicable(f"The instruction has no such {getattr(target, 'word', 'step')}.".replace("that", "step"))
    reference = noun_phrase(readings_of(target)[0])
    return Inapplicable(
        f'The instruction says nothing like "{phrase(reference) if reference else say(target).strip()}".'
    )


def _numbered(position: int, draft: Draft) -> Clause:
    """Position 0 is the middle."""
    steps, count = draft.numbered, len(draft.numbered)
    if not draft.steps or abs(position) > count or (position == 0 and count != 3):
        raise Inapplicable(f"The instruction has {number_word(len(draft.steps))} step{'s' * (len(draft.steps) != 1)}.")
    return steps[position - 1 if position > 0 else position or 1]


def bindings(clause: Clause, part: Clause, draft: Draft) -> list[Clause]:
    """The clause, in each way that its pronouns could point at the things of a step; likeliest first."""
    clause = fresh(clause)
    own = [role.filler for each, _ in simple_clauses(clause) for role in roles_of(each)]
    pronouns = [node for node in nodes(clause) if isinstance(node, Pronoun) and node != YOU]
    if not pronouns:
        return [clause]
    mentions = draft.mentions_in([part])
    ways: list[list[tuple[Node, Node]]] = [[]]
    for pronoun in pronouns:
        fitting = sorted(hits(pronoun, mentions, draft), key=lambda hit: hit.mention.kind != OBJECT)
        options: list[Reference] = [_whole(hit.mention, pronoun) for hit in fitting]
        options = options or [
            hit.mention.said for hit in hits(pronoun, draft.mentions, draft)[-1:] if pronoun.word != "it"
        ]
        options = options or [each.said for each in mentions if each.kind == OBJECT and pronoun.word == "it"]
        spelt = [pointing_at(option) if is_among(pronoun, own) else fresh(option) for option in dict.fromkeys(options)]
        ways = [
            [*way, (pronoun, one)]
            for way in ways
            for one in spelt
            if one not in [new for _, new in way[-1:]] or len(spelt) == 1
        ][:8]
    return [exchanged(clause, way) for way in ways]


def _whole(mention: Mention, pronoun: Pronoun) -> Reference:
    """ "them" is all of a list."""
    fillers = (role.filler for role in roles_of(mention.clause) if role.word == mention.word)
    return next(fillers) if pronoun.word == "them" else mention.said


def chain_of(mention: Mention, mentions: Sequence[Mention]) -> list[Mention]:
    """The mention, and the others that stand for the same thing: its pronouns, and an object said again."""
    said = unmarked(mention.said)
    equal = [each for each in mentions if unmarked(each.said) == said and not each.nested]
    if mention.nested:
        return [mention]
    linked = any(each.said != said for each in equal)
    repeated = said.determiner not in ("a", "exactly") and any(each.kind == OBJECT for each in equal)
    return equal if linked or repeated else [mention]


def excepting(mention: Mention, names: Sequence[str]) -> Description:
    said = replace(mention.said, determiner="all", count=1) if _is_whole_group(mention) else mention.said
    return replace(said, properties=(*said.properties, Property("is", named(names), negated=True)))


def _is_whole_group(mention: Mention) -> bool:
    """ "All the cups", or "both cups"."""
    said = mention.said
    return said.determiner == "all" or (said.determiner == "the" and 1 < said.count == len(mention.names))


def set_apart(hit: Hit, draft: Draft) -> tuple[Draft, Clause]:
    """Makes a step of their own for some of a step's things: the ball, out of "put all the toys away"."""
    mention, step = hit.mention, hit.mention.part
    if mention.nested or step is not mention.clause or (hit.is_whole and is_alone(mention)):
        return draft, step
    if not hit.is_whole and not _is_whole_group(mention):
        return draft, step
    filler = next(role.filler for role in roles_of(mention.clause) if role.word == mention.word)
    own = fresh(exchanged(step, [(filler, mention.said if hit.is_whole else named(hit.names))]))
    rest = left_out(hit, filler)
    return draft.exchanged([(step, Together((exchanged(step, [(filler, rest)]), own)) if rest else own)]), own


def left_out(hit: Hit, filler: Reference) -> Reference | None:
    """The role's filler, less what was hit."""
    if not hit.is_whole:
        return exchanged(filler, [(hit.mention.said, excepting(hit.mention, hit.names))])
    rest = tuple(each for each in members(filler) if each is not hit.mention.said)
    if len(rest) > 1 and isinstance(filler, Several):
        return Several(rest, filler.either)
    return rest[0] if rest else None
