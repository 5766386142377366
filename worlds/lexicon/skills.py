"""The verbs and adjectives of a house's own skills."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterable

from wayword.logic.formulas import Atom, Does, Formula, Not, Var, all_of, free_variables
from wayword.logic.instructions import OBJECT
from wayword.worlds.domain import Domain
from wayword.worlds.house.spec import STATES, Skill
from wayword.worlds.lexicon.entries import DIRECT, Entries, Meaning, Sense, Slots, X, Y
from wayword.worlds.lexicon.spelling import name_parts, with_ed
from wayword.worlds.world import World

_WITH_TOOL: Slots = ((frozenset({OBJECT}), X), (frozenset({"with", "in", "on", "at", "under"}), Y))
_AT = frozenset({"in", "at", "next to"})
# Particles that add nothing to these verbs: "wipe down", "seal up".
_PARTICLES = {
    "down": ("wipe", "hose", "scrub", "brush", "sand", "spray", "dust", "rub"),
    "off": ("wipe", "dust", "brush", "dry"),
    "up": ("mop", "sweep", "seal", "wrap", "bag", "box", "fold", "tape", "fill", "polish", "vacuum", "pack", "tie"),
    "in": ("scan", "log"),
}


def skill_words(house: World) -> Entries:
    entries = Entries()
    givers = Counter(state for skill in house.skills for state in {(a.predicate, value) for a, value in skill.gives})
    for skill in house.skills:
        is_its_own = all(givers[a.predicate, value] == 1 and a.predicate not in STATES for a, value in skill.gives)
        _add_verbs(entries, skill, house.domain, only_state=is_its_own)
        _add_adjectives(entries, skill, house.domain)
        verb = _spoken(skill.name)
        entries.steps[skill.name] = " ".join([verb, "?x", "with ?y"][: len(skill.kinds) + 1])
        entries.say |= zip(skill.guards, (f"?x can be {with_ed(verb)}", f"?x can be used to {verb}"), strict=False)
    return entries


def _add_verbs(entries: Entries, skill: Skill, domain: Domain, *, only_state: bool) -> None:
    """With `only_state`, nothing else gives the skill's result, so the result alone is the goal."""
    verbs = [_spoken(phrase) for phrase in (skill.name, *skill.aka)]
    verbs += [f"{verb} {particle}" for particle, takers in _PARTICLES.items() for verb in verbs if verb in takers]
    fits = [Atom(guard, (var,)) for guard, var in zip(skill.guards, skill.variables, strict=True)]

    def sense(slots: Slots, parts: Iterable[Formula], forbids: Formula) -> Sense:
        meaning = Meaning(all_of(parts), forbids)
        return Sense(slots, lambda: meaning, domain)

    if not skill.kinds:
        step = Does(skill.name)
        places = [all_of([Atom("room", (Y,)), Atom("robot_in", (Y,)), step]), all_of([Atom("near", (Y,)), step])]
        there = [sense(((_AT, Y),), [*_result(skill, ()), each], each) for each in places]
        entries.verbs.add(verbs, [sense((), [step, *_result(skill, ())], step), *there])
        return
    step, result = Does(skill.name, (X,)), _result(skill, (X,))
    is_whole = only_state and result and len(result) == len(skill.gives)
    goal = [fits[0], *([] if is_whole else [step]), *result]
    senses = [sense(DIRECT, goal, step)]
    if fits[1:]:
        with_tool = Does(skill.name, (X, Y))
        senses.append(sense(_WITH_TOOL, [*fits, with_tool, *_result(skill, (X, Y))], with_tool))
    senses.append(sense(((frozenset({"in"}), X),), [Atom("room", (X,)), *goal], step))  # "vacuum in the hall"
    entries.verbs.add(verbs, senses)
    entries.verbs.add([f"re{verbs[0]}"], [sense(DIRECT, [fits[0], step, *result], step)])


def _add_adjectives(entries: Entries, skill: Skill, domain: Domain) -> None:
    """ "sealed" and "unsealed", for each state that it gives, and for the participle of each of its verbs."""
    fits = [Atom(guard, (X,)) for guard in skill.guards]

    def add(word: str, formula: Formula, among: list[Atom]) -> None:
        opposite = all_of([*among, formula.body if isinstance(formula, Not) else Not(formula)])
        entries.adjectives.add([word], [Sense(DIRECT, lambda: Meaning(formula), domain)])
        entries.adjectives.add([f"un{word}"], [Sense(DIRECT, lambda: Meaning(opposite), domain)])

    states = {_spoken(atom.predicate): (atom, value) for atom, value in skill.gives if atom.predicate not in STATES}
    for word, (atom, value) in states.items():
        about = [fit for fit, var in zip(fits, skill.variables, strict=True) if atom.args == (var,)]
        add(word, Atom(atom.predicate, (X,)), about)
        entries.say[atom.predicate] = f"?x is {word}"
        entries.achievable |= {atom.predicate} if value else set()
    result = _result(skill, (X,))
    if skill.kinds and len(result) == 1 and states:
        verbs = [_spoken(phrase) for phrase in (skill.name, *skill.aka)]
        for word in dict.fromkeys(with_ed(verb) for verb in verbs if verb.count(" ") < 2):
            if word not in states:
                add(word, result[0], fits[:1])


def _result(skill: Skill, said: tuple[Var, ...]) -> list[Formula]:
    """What the skill gives, as far as that is about the arguments that were said."""
    literals = (atom if value else Not(atom) for atom, value in skill.gives)
    return [literal for literal in literals if set(free_variables(literal)) <= set(said)]


def _spoken(phrase: str) -> str:
    """As the scanner looks verbs up: with no articles."""
    return " ".join(word for word in name_parts(phrase) if word not in ("the", "a", "an"))
