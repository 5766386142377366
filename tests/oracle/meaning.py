"""What an instruction tree asks of a trace, straight from the manual's words."""

from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import combinations, product

from tests.oracle.house import ROBOT
from wayword.logic.instructions import (
    YOU,
    Again,
    Be,
    Description,
    Do,
    If,
    InOrder,
    Never,
    Pronoun,
    Several,
    Together,
)

# A verb's result: the aspect of the thing that it is about, and the state that it gives or takes.
RESULTS = {
    "turn on": ("switch", "switched_on", True),
    "turn off": ("switch", "switched_on", False),
    "open": ("lid", "open", True),
    "close": ("lid", "open", False),
    "wash": ("dirt", "clean", True),
    "heat": ("warmth", "hot", True),
    "cool": ("warmth", "cold", True),
}
ACTIONS = {"turn on": "switch_on", "turn off": "switch_off", "pick up": "pick"}
ADJECTIVES = {
    "on": ("switched_on", True), "off": ("switched_on", False), "open": ("open", True), "closed": ("open", False),
    "clean": ("clean", True), "dirty": ("clean", False), "hot": ("hot", True), "cold": ("cold", True),
}  # fmt: skip


@dataclass(frozen=True)
class Job:
    verb: str
    thing: str
    place: str | None = None
    needs_step: bool = False  # "again"

    @property
    def aspect(self):
        return self.thing, RESULTS[self.verb][0] if self.verb in RESULTS else self.verb == "go" or "place"

    def holds(self, house, state):
        if self.verb in RESULTS:
            _, flag, value = RESULTS[self.verb]
            return ((self.thing, flag) in state.flags) == value
        if self.verb == "go":
            return state.room == self.thing
        if self.verb == "pick up":
            return state.holder(self.thing) == ROBOT
        return self.place in state.holders(self.thing)[: None if self.place in house.rooms else 1]

    def is_done_by(self, step):
        return step is not None and step[:2] == (ACTIONS.get(self.verb, self.verb), self.thing)


@dataclass(frozen=True)
class Reading:
    """One way to make the choices that "a" and numbers leave open."""

    jobs: tuple = ()
    order: frozenset = frozenset()  # of (earlier, later), by position; every pair is listed
    bans: tuple = ()
    last_said: tuple = ()  # what "it" and "them" mean


def fits(house, state, name, description):
    kind = house.things[name]["type"] if name in house.things else "door" if name in house.doors else "room"
    is_thing = description.noun == "thing" and kind not in ("person", "room")
    return (is_thing or description.noun in (kind, name)) and all(
        has(house, state, name, each) != each.negated for each in description.properties
    )


def has(house, state, name, said):
    if said.word == "is":
        return name in matches(house, state, said.target)
    if said.target:
        return not set(state.holders(name)).isdisjoint(matches(house, state, said.target))
    if said.word not in ADJECTIVES:
        return house.stated.get(name, {}).get("color") == said.word
    flag, value = ADJECTIVES[said.word]
    return ((name, flag) in state.flags) == value and (value or flag in house.stated.get(name, {}))


@lru_cache(maxsize=100_000)
def matches(house, state, reference):
    if isinstance(reference, Several):
        return [name for part in reference.parts for name in matches(house, state, part)]
    return [name for name in [*house.stated, *house.rooms] if fits(house, state, name, reference)]


def is_so(house, state, fact, *, widely=False):
    """A condition: "the lamp is on", "you are holding the key", which `widely` is so of a key on a held tray."""
    (said,) = fact.properties
    if fact.subject == YOU:
        return any(ROBOT in state.holders(name)[: None if widely else 1] for name in matches(house, state, said.target))
    return any(has(house, state, name, said) for name in matches(house, house.start, fact.subject))


def choices(house, reference, reading):
    """Descriptions pick things out in the starting state."""
    if isinstance(reference, Pronoun):
        return [reading.last_said]
    if isinstance(reference, Several):
        return [sum(each, ()) for each in product(*(choices(house, part, reading) for part in reference.parts))]
    found = matches(house, house.start, reference)
    return list(combinations(found, reference.count)) if reference.determiner == "a" else [tuple(found)]


def readings(house, clause, so_far=Reading()):
    match clause:
        case Do(verb, (thing, *rest)):
            places = choices(house, rest[0].filler, so_far) if rest else [(None,)]
            return [
                replace(so_far, jobs=(*so_far.jobs, *(Job(verb, name, place) for name in names)), last_said=names)
                for names in _sensible(house, verb, choices(house, thing.filler, so_far), places[0][0], so_far)
                for (place,) in places
            ]
        case Again(body):
            known = len(so_far.jobs)
            return [
                replace(each, jobs=(*each.jobs[:known], *(replace(job, needs_step=True) for job in each.jobs[known:])))
                for each in readings(house, body, so_far)
            ]
        case Never():
            return [replace(so_far, bans=(*so_far.bans, clause))]
        case If(condition, then, otherwise):
            branch = then if is_so(house, house.start, condition) else otherwise
            return readings(house, branch, so_far) if branch else [so_far]
        case Together(parts) | InOrder(parts):
            found = [so_far]
            for part in parts:
                found = [
                    _after(earlier, longer, len(so_far.jobs)) if isinstance(clause, InOrder) else longer
                    for earlier in found
                    for longer in readings(house, part, earlier)
                ]
            return found
    raise TypeError(clause)


def _sensible(house, verb, options, place, so_far):
    """ "Turn on a lamp" is about one that is off, if there is one, or about one where the robot was last sent."""
    if verb not in (*RESULTS, "take", "give"):
        return options
    sent = [job.thing for job in so_far.jobs if job.verb == "go"][-1:]
    there = [names for names in options if all(house.start.holders(name)[-1:] == tuple(sent) != () for name in names)]
    undone = [names for names in options if not all(Job(verb, n, place).holds(house, house.start) for n in names)]
    return list(dict.fromkeys([*(undone or options), *([names for names in there if names in undone] or there)]))


def _after(earlier, longer, first):
    pairs = product(range(first, len(earlier.jobs)), range(len(earlier.jobs), len(longer.jobs)))
    return replace(longer, order=longer.order | set(pairs))


def breaks(house, ban, before, step, after, *, widely):
    """Whether the step is one that is ruled out. Descriptions hold of the moment at which it is taken.

    `widely` also counts what one might reasonably take to be ruled out: a thing that is only inside another, a
    state that is reached by some other way than the deed itself, a description that fitted at the start.
    """
    deed, *conditions = ban.body.parts if isinstance(ban.body, Together) else (ban.body,)
    moments = (before, after) if widely else (after,) if deed.verb == "carry" else (before,)
    if not any(all(is_so(house, moment, each, widely=widely) for each in conditions) for moment in moments):
        return False
    said = deed.roles[0].filler
    is_definite = isinstance(said, Description) and said.determiner in ("the", "name")
    if is_definite:
        things = matches(house, house.start, said)
    else:
        things = [name for moment in (*moments, *[house.start] * widely) for name in matches(house, moment, said)]
    places = [name for role in deed.roles[1:] for name in matches(house, before, role.filler)]
    if deed.verb == "enter":
        return after.room in things and (widely or before.room != after.room)
    if deed.verb == "carry":
        is_there = not places or (after.room in places and (widely or before.room != after.room))
        is_left = widely and any(place in after.holders(name) for name in things for place in places)
        was_so = bool(conditions) and not widely and not all(is_so(house, after, each) for each in conditions)
        return is_left or (is_there and not was_so and any(ROBOT in after.holders(name) for name in things))
    if deed.verb in ("put", "give"):
        arrivals = [(name, place) for name in things for place in places if place in after.holders(name)]
        return any(
            step[:3] == (deed.verb, *pair) or (widely and pair[1] not in before.holders(pair[0])) for pair in arrivals
        )
    return step[0] == ACTIONS.get(deed.verb, deed.verb) and step[1] in things


def is_lifted(house, ban, state):
    return isinstance(ban.until, Be) and is_so(house, state, ban.until)
