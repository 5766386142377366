"""The words outside every mention, and the checks that none of them is dropped though it matters."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import groupby, pairwise

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.neural.decoding import Labelling
from wayword.grounding.neural.labels import DENIALS, denies
from wayword.grounding.neural.mentions import Malformed
from wayword.grounding.neural.tokenizing import Word, joined
from wayword.logic.instructions import Clause, Description, nodes
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_SHORTEST_REMARK = 4  # words: "he has been waiting forever" asks for no patrol
_COURTEOUS = frozenset("you u ya i we it its that thats not so possible poss need only".split())  # noqa: SIM905
_JUDGING = frozenset({"think", "reckon", "believe", "see", "find", "notice", "hear", "looks", "seems"})
_MENDING = frozenset({("i", "mean"), ("i", "meant"), ("should", "say"), ("or", "rather"), (",", "rather")})
_DELAYS = ("until", "till", "before")
_STATE_WORDS = {
    ("heat", "cool"): ("hot", "warm", "cold", "chilled", "heated"),
    ("wash",): ("clean", "dirty", "washed"),
    ("slice",): ("sliced", "chopped"),
    ("lock", "unlock"): ("locked", "unlocked"),
}
_GENERAL = ("person", "robot", "room", "thing", "object", "location", "agent", "key", "tap", "water", "can")
_FOR_EVER = frozenset(
    """forever endlessly indefinitely infinitely infinite repeatedly continuously constantly perpetually patrol
    cycle frequent""".split()  # noqa: SIM905
)
_ROAMING = frozenset(
    {"visit", "going", "visiting", "moving", "returning", "coming", "reaching", "exploring", "patrolling"}
)
_AT_ALL_TIMES = frozenset({("any", "point"), ("every", "point"), ("all", "times")})
_LATER = frozenset({"future", "after", "later", "again", "eventually"})
_GOING_ON, _STOPPING = ("keep", "continue"), ("stop", "cease", "quit")
_IN_FULL = {"n't": "not", "nt": "not"}


class LooseDenial(NotUnderstood):
    """A word such as "not" seems to matter, and no job answers to it."""


def tagged(words: Sequence[Word], labelling: Labelling, tag: str) -> list[Word]:
    return [words[position - 1] for position, given in labelling.loose.items() if given == tag]


def asides(words: Sequence[Word], labelling: Labelling) -> list[list[Word]]:
    """Each run of words that is passed over."""
    runs = groupby(enumerate(words, 1), lambda pair: labelling.loose.get(pair[0]) == "aside")
    return [[word for _, word in run] for is_aside, run in runs if is_aside]


def check_nothing_is_lost(words: Sequence[Word], labelling: Labelling, clauses: list[Clause], world: World) -> None:
    _check_denials(words, labelling)
    _check_leftovers(words, labelling, world)
    _check_rejections(words, labelling, clauses)
    _check_conditions(words, labelling)
    _check_last_word(words, labelling, world)


def is_endless(words: Sequence[Word], labelling: Labelling) -> bool:
    """ "forever", "keep going to" and "never stop" are never passed over, unless a limit is set."""
    if any(frame.tie == "until" for frame in labelling.frames):
        return False
    remarks = {word for aside in asides(words, labelling) if len(aside) >= _SHORTEST_REMARK for word in aside}
    loose = (words[position - 1] for position in labelling.loose)
    cues = [word.text for word in loose if word.text not in ("on", "to") and word not in remarks]
    pairs = list(pairwise(cues))
    asks = any(frame.mood == "do" for frame in labelling.frames)
    denials = sum(word in DENIALS for word in cues)
    is_plain = all(frame.tie == frame.bound == "none" for frame in labelling.frames)
    return (
        ((asks or denials > 1) and not _FOR_EVER.isdisjoint(cues))
        or (asks and is_plain and not _AT_ALL_TIMES.isdisjoint(pairs) and not _LATER.isdisjoint(cues))
        or (
            asks
            and set(_DELAYS).isdisjoint(cues)
            and any(first in _GOING_ON and second in _ROAMING for first, second in pairs)
        )
        or (denials > 0 and any(first in _STOPPING and second in _ROAMING for first, second in pairs))
    )


def _check_denials(words: Sequence[Word], labelling: Labelling) -> None:
    """A "not" that the tags say matters must show in the jobs: two heads have to agree before one is dropped."""
    plain = [frame for frame in labelling.frames if not denies(vars(frame), frame.roles)]
    if any(frame.order in ("not before", "once each") for frame in labelling.frames):
        return  # one strict order answers for the many "not"s that spell it out
    is_ordered = any(frame.order == "after" for frame in labelling.frames)
    for position, tag in labelling.loose.items():
        if is_ordered and any(word.text in _DELAYS for word in words[position : position + 1]):
            continue  # "not until" only says what comes first
        if tag == "cue" and (word := words[position - 1].text) in DENIALS:
            governed = (frame for frame in plain if position < frame.verb < frame.anchor and frame.verb <= position + 2)
            is_direct = any(words[position].text not in _DELAYS and frame.mood == "do" for frame in governed)
            if is_direct or len(plain) == len(labelling.frames):
                raise LooseDenial(f'I cannot tell what "{_IN_FULL.get(word, word)}" rules out.')


def _check_rejections(words: Sequence[Word], labelling: Labelling, clauses: list[Clause]) -> None:
    """ "not the big one" may be passed over beside "the small spanner", but not beside "a spanner"."""
    things = (part for clause in clauses for part in nodes(clause) if isinstance(part, Description))
    open_ended = [thing for thing in things if thing.determiner != "the" and not thing.properties]
    nouns = {thing.noun.split()[-1] for thing in open_ended if thing.determiner != "name"}
    for aside in asides(words, labelling):
        said = [word.text for word in aside]
        denied = next((said[place:] for place, word in enumerate(said) if word in DENIALS), [])
        if nouns and "the" in denied and not {*nouns, "one", "ones"}.isdisjoint(denied):
            raise LooseDenial(f'I cannot tell what "{" ".join(denied)}" rules out.')


def _check_conditions(words: Sequence[Word], labelling: Labelling) -> None:
    """ "if you have time" is politeness, but "if she is awake" is a condition."""
    for aside in asides(words, labelling):
        for place, word in enumerate(aside[:-1]):
            is_idle = place and aside[place - 1].text in ("even", "as")
            if (
                word.text in ("if", "unless")
                and not is_idle
                and not _is_courtesy([each.text for each in aside[place + 1 :]])
            ):
                raise NotUnderstood(f'I cannot test "{joined(aside[place:]).strip(" ,.;!?-")}".')


def _is_courtesy(condition: list[str]) -> bool:
    return condition[0] in _COURTEOUS and _JUDGING.isdisjoint(condition[1:3])


def _check_last_word(words: Sequence[Word], labelling: Labelling, world: World) -> None:
    """In "to Ann - Bob, I should say", what comes last is what is meant."""
    for aside in asides(words, labelling)[-1:]:
        said = [word.text for word in aside]
        is_last = words.index(aside[0]) >= max(labelling.spans, default=0)
        names = any(word not in _GENERAL and word != "me" and lexicon_of(world).things.has(word) for word in said)
        if is_last and names and DENIALS.isdisjoint(said) and not _MENDING.isdisjoint(pairwise(said)):
            raise LooseDenial(f'I cannot tell what "{joined(aside).strip(" ,.;!?-")}" corrects.')


def _check_leftovers(words: Sequence[Word], labelling: Labelling, world: World) -> None:
    """A word for one of the world's things or states cannot be mere grammar."""
    lexicon, acts = lexicon_of(world), {frame.act for frame in labelling.frames}
    mentioned = {words[position - 1].text for span in labelling.spans.values() for position in span.positions}
    verbs = {words[frame.verb - 1].text for frame in labelling.frames if frame.verb}
    for word in (word.text for word in tagged(words, labelling, "cue") if word.text not in mentioned):
        is_unused_state = any(word in states and not acts & set(served) for served, states in _STATE_WORDS.items())
        names_thing = (
            bool(lexicon.things.strictly(word)) and not lexicon.verbs.of(word) and word not in (*verbs, *_GENERAL)
        )
        if is_unused_state or names_thing:
            raise Malformed(f'I cannot tell what "{word}" is for.')
