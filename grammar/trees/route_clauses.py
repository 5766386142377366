"""What is special to speaking of routes: rooms are passed, not handled, and one visit may be mentioned twice."""

from __future__ import annotations

from dataclasses import replace
from itertools import pairwise

from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.trees.phrases import Storey, Visit, is_plural
from wayword.grammar.words.closed_classes import LEAVING, START
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    Clause,
    Description,
    Do,
    InOrder,
    Keep,
    Never,
    Node,
    Property,
    Reference,
    Role,
    Several,
    Times,
    Together,
    Unsettled,
    nodes,
    together,
)
from wayword.worlds.lexicon.vocabulary import Lexicon

_TAKING_A_WAY = frozenset({"take", "touch", "disturb"})  # "take the corridor", "without touching the red room"
_WAYS = ("via", "from")
_MOVING_ON = frozenset({"continue", "carry on", "go on", "move on", "proceed", "go out", "get out", "come out"})


def visit(place: Reference) -> Visit:
    return Visit("go", (Role("to", place),))


def ban(place: Reference) -> Never:
    return Never(Visit("avoid", (Role(OBJECT, place),)))


def likeliest(clause: Clause) -> Clause:
    return clause.readings[0] if isinstance(clause, Unsettled) else clause


def is_visit(clause: Clause) -> bool:
    """One visit, a choice or a sequence of them, or one with limits on how it is made."""
    clause = likeliest(clause)
    if isinstance(clause, Together | InOrder):
        jobs = [part for part in clause.parts if not isinstance(part, Never | Times)]
        return bool(jobs) and all(map(is_visit, jobs))
    return isinstance(clause, Visit)


def destination(clause: Clause) -> Reference | None:
    """Where a visit, with any limits on it, ends."""
    clause = likeliest(clause)
    if isinstance(clause, Together) and clause.parts and all(isinstance(p, Never | Times) for p in clause.parts[1:]):
        return destination(clause.parts[0])
    places = [role.filler for role in clause.roles if role.word not in _WAYS] if isinstance(clause, Visit) else []
    return places[0] if len(places) == 1 and isinstance(clause, Do) and clause.verb not in LEAVING else None


def is_passage(clause: Clause) -> bool:
    """ "pass through the hall", which is no place to stop."""
    job = likeliest(clause)
    return isinstance(job, Visit) and [role.word for role in job.roles] == ["via"]


def is_onward(clause: Clause) -> bool:
    """ "come back", "leave through the hall": it follows what was said before, even with no "then"."""
    job = main_job(likeliest(clause))
    if not isinstance(job, Visit):
        return False
    is_return = job.verb == "return" or job.verb.endswith(" back") or job.filler("to") == START
    return is_return or (is_passage(job) and (job.verb in _MOVING_ON or job.verb in LEAVING))


def main_job(clause: Clause) -> Do | None:
    """The first job, past any limits on it."""
    if isinstance(clause, Together):
        return next((main_job(part) for part in clause.parts if not isinstance(part, Never | Keep)), None)
    return clause if isinstance(clause, Do) else None


def not_early(place: Reference, stages: list[list[Clause]]) -> list[Clause]:
    """ "Go to a, and only then to b" does not let b be passed on the way, as "then" would."""
    last = [job for job in stages[-1] if not isinstance(job, Never | Keep)]
    before = [end for job in last if (end := destination(job))]
    if len(before) < len(last) or any(place in places_asked(job) for stage in stages for job in stage):
        return []
    return [Never(visit(place), until=visit(each)) for each in before]


def places_asked(clause: Clause) -> set[Node]:
    clause = likeliest(clause)
    if isinstance(clause, Together | InOrder):
        return {place for part in clause.parts for place in places_asked(part)}
    fillers = [clause.roles[-1].filler] if isinstance(clause, Visit) else []
    return {part for each in fillers for part in (each.parts if isinstance(each, Several) else [each])}


def places_passed(clause: Clause) -> set[Node]:
    """Those asked for, and those to go by."""
    if isinstance(clause, Together | InOrder | Unsettled):
        parts = clause.readings if isinstance(clause, Unsettled) else clause.parts
        return {place for part in parts for place in places_passed(part)}
    way = clause.filler("via") if isinstance(clause, Do) else None
    return places_asked(clause) | set(way.parts if isinstance(way, Several) else [way] if way else [])


def are_rooms(reference: Reference | None, lexicon: Lexicon) -> bool:
    if isinstance(reference, Several):
        return all(are_rooms(part, lexicon) for part in reference.parts)
    return isinstance(reference, Description) and lexicon.things.means_rooms(reference.noun)


def is_floor(place: Reference) -> bool:
    """Whether it is the floor of a room that is meant, and not the whole room."""
    return any(isinstance(node, Description) and node.noun in ("floor", "ground") for node in nodes(place))


def _is_no_room(description: Description, lexicon: Lexicon) -> bool:
    return bool(lexicon.things.find(description.noun).own) and not are_rooms(description, lexicon)


def as_route(job: Do, lexicon: Lexicon) -> Clause:
    """The job as it is, unless it is a way of going somewhere."""
    words = [role.word for role in job.roles]
    is_preferred = job.verb == "use" and any(isinstance(node, Property) and node.negated for node in nodes(job))
    if (
        (is_preferred or job.verb in _TAKING_A_WAY)
        and words in ([OBJECT], [OBJECT, "to"])
        and are_rooms(job.filler(OBJECT), lexicon)
    ):
        job = Do("go", (Role("via", job.roles[0].filler), *job.roles[1:]))
    left = job.filler(OBJECT) if job.verb == "leave" and words == [OBJECT] and lexicon.profile.has_rooms else None
    if isinstance(left, Description) and (left.noun == ONE or _is_no_room(left, lexicon)):
        raise NotUnderstood('I cannot tell where or how to "leave" it.')  # "wash the mugs, but leave mine"
    of_rooms = all(are_rooms(role.filler, lexicon) for role in job.roles)
    if not lexicon.is_visit(job.verb, [role.word for role in job.roles], ever=of_rooms):
        return job
    if job.verb == "enter" and words == [OBJECT, "from"] and are_rooms(job.roles[1].filler, lexicon):
        return InOrder((visit(job.roles[1].filler), Visit("enter", job.roles[:1])), True, said_backwards=True)
    last = job.roles[-1]
    if isinstance(last.filler, Storey) and {"tour", "round"} & {*job.verb.split()}:
        return Visit(job.verb, (*job.roles[:-1], Role(last.word, replace(last.filler, determiner="all"))))
    place, onward = _and_onward(last.filler)
    if of_rooms and onward:  # "go from the hall to the study to the bath"
        first = Do(job.verb, (*job.roles[:-1], Role(last.word, place)))
        return InOrder((as_route(first, lexicon), as_route(visit(onward), lexicon)))
    return Visit(job.verb, job.roles)


def _and_onward(place: Reference) -> tuple[Reference, Reference | None]:
    """Splits "the hall or the study to the bath" at its last "to"."""
    if isinstance(place, Several):
        last, onward = _and_onward(place.parts[-1])
        firsts = (
            _and_onward(part)[0] if onward and _and_onward(part)[1] == onward else part for part in place.parts[:-1]
        )
        return replace(place, parts=(*firsts, last)), onward
    if isinstance(place, Description) and place.properties:
        *others, final = place.properties
        if final.word == "to" and final.target and not final.negated:
            onward = final.target
            if isinstance(onward, Description) and onward.noun == ONE and place.noun == "room":
                onward = replace(onward, noun="room")
            return replace(place, properties=tuple(others)), onward
    return place, None


def as_one_journey(stages: tuple[Clause, ...]) -> tuple[Clause, ...]:
    """ "To the bath via the hall and then the study" arrives once."""
    jobs = [job for job in map(likeliest, stages) if isinstance(job, Do)]
    ways = [way for job in jobs if (way := job.filler("via"))]
    ends = {tuple(role for role in job.roles if role.word != "via") for job in jobs}
    return (*map(visit, ways[:-1]), stages[-1]) if len(ways) == len(stages) and len(ends) == 1 else stages


def with_detours_banned(clause: Clause, lexicon: Lexicon) -> Clause:
    """ "Go to the hall but not the study" and "go through rooms that are not red" rule rooms out all the way."""
    job = likeliest(clause)
    if isinstance(job, InOrder) and len(job.parts) == 2 and is_passage(job.parts[0]):
        way = with_detours_banned(job.parts[0], lexicon)
        return Together((job.parts[1], way)) if isinstance(way, Never) else clause
    if not isinstance(job, Do):
        return clause
    roles, banned = [], []
    for role in job.roles:
        place = role.filler
        is_way = role.word == "via" or (isinstance(job, Visit) and not is_plural(place))
        denied = [each for each in place.properties if each.negated] if isinstance(place, Description) else []
        if isinstance(place, Description) and is_way and are_rooms(place, lexicon):
            if place.determiner == "the" and (role.word != "via" or all(each.word == "is" for each in denied)):
                banned += [each.target for each in denied if each.word == "is" and each.target]
            elif role.word == "via" and denied and len(denied) == len(place.properties):
                banned += [_having(place, each) for each in denied]
                continue
        roles.append(role)
    if not banned:
        return clause
    jobs: list[Clause] = [replace(job, roles=tuple(roles))] if roles else []
    splits = [_and_onward(place) for place in dict.fromkeys(banned)]  # "... other than the hall to the study"
    jobs += [visit(onward) for _, onward in splits if onward]
    return together([*jobs, *(ban(place) for place, _ in splits)])


def _having(places: Description, denied: Property) -> Reference:
    if denied.word == "is" and denied.target:
        return denied.target
    return Description(places.noun, "a", (replace(denied, negated=False),))


def all_rooms_but(allowed: list[Reference]) -> Description:
    return Description("room", "a", tuple(Property("is", place, negated=True) for place in allowed))


def with_visits_merged(tree: Clause) -> Clause:
    """ "Go to c after b, and go to b after a" speaks twice of one visit to b: it is a, then b, then c."""
    route = _Route()
    if not isinstance(tree, Together | InOrder) or route.read(tree) is None or route.mentions == len(route.visits):
        return tree
    chain = route.chain()
    return together([InOrder(chain), *route.limits]) if len(chain) > 1 else tree


class _Route:
    """The visits of an instruction that asks for nothing else, and which must come before which."""

    def __init__(self) -> None:
        self.visits: dict[Node, Clause] = {}
        self.limits: list[Clause] = []
        self.mentions = 0
        self._order: set[tuple[Node, Node]] = set()

    def read(self, clause: Clause) -> list[Node] | None:
        """The places that the clause asks for. None if it asks for anything but plain visits."""
        clause = likeliest(clause)
        if isinstance(clause, Never | Times):
            self.limits.append(clause)
            if isinstance(clause, Never) and clause.until:
                earlier, later = _places(clause.until), _places(clause.body)
                self._order.update((first, second) for first in earlier for second in later)
                self.mentions += bool(earlier and later)
            return []
        if isinstance(clause, Together) or (isinstance(clause, InOrder) and not clause.immediately):
            groups = [self.read(part) for part in clause.parts]
            stages = [group for group in groups if group]
            for before, after in pairwise(stages) if isinstance(clause, InOrder) else ():
                self._order.update((first, second) for first in before for second in after if second not in before)
                if set(after) <= set(before):  # a return, and no second mention
                    return None
            return None if None in groups else [place for stage in stages for place in stage]
        places = _places(clause)
        self.mentions += len(places)
        for place in places:
            self.visits.setdefault(place, visit(place))
        return [*places] or None

    def chain(self) -> tuple[Clause, ...]:
        """The visits in the one order that is allowed. Empty if there are several, or none."""
        left, chain = set(self.visits), []
        while left:
            free = left - {later for earlier, later in self._order if earlier in left}
            if len(free) != 1:
                return ()
            left -= free
            chain.append(self.visits[free.pop()])
        return tuple(chain)


def _places(clause: Clause) -> list[Reference]:
    """Of a plain visit to one or more definite places."""
    job = likeliest(clause)
    if not isinstance(job, Visit) or len(job.roles) != 1 or job.verb in LEAVING:
        return []
    place = job.roles[0].filler
    places = list(place.parts) if isinstance(place, Several) and not place.either else [place]
    definite = all(isinstance(each, Description) and each.determiner in ("the", "name") for each in places)
    needs_earlier = any(isinstance(each, Description) and each.noun == ONE for each in places)
    return places if definite and not needs_earlier else []
