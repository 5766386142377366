"""Verbs for any PDDL domain, read off the names and parameters of its actions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection
from functools import partial
from itertools import permutations

from wayword.logic.formulas import TRUE, Atom, Term, Var, all_of, any_of, conjuncts
from wayword.logic.instructions import OBJECT
from wayword.worlds.domain import Action, Domain
from wayword.worlds.lexicon.entries import ANY_ROLE, DIRECT, VARIABLES, Entries, Meaning, Sense, Slots, X, Y
from wayword.worlds.lexicon.guards import action_guard, added, changed_parameters, deleted, event, movements
from wayword.worlds.lexicon.spelling import key_of, name_parts

TAKING = ("pick up", "take", "grab", "hold", "get", "lift", "pick")
_ALONE: Slots = ((frozenset({OBJECT, "at", "in", "on", "of", "for", "from", "with"}), X),)  # never a destination


def _any_step(actions: list[Action]) -> Meaning:
    """ "Never refuel"."""
    return Meaning(TRUE, forbids=any_of(event(action, {}) for action in actions))


def _names_a_destination(phrase: str, action: Action) -> bool:
    """In goto and drive_to, "to" is the verb's own role, which the words for places fill."""
    is_directed = phrase == "goto" or phrase.split()[-1] in ("to", "into", "onto")
    return is_directed and bool(movements(action))


class ActionVerbs:
    def __init__(self, domain: Domain, entries: Entries) -> None:
        self._domain, self._verbs = domain, entries.verbs

    def add_named(self, moving: Collection[str]) -> None:
        """ "Unstack b1", "fill shot1 with gin". The `moving` verbs already have their senses of two roles."""
        for verb, actions in self._by_verb().items():
            ranks = range(min(3, max(len(changed_parameters(action)) for action in actions)))
            phrases = [verb, *(TAKING if verb in ("pick", "pickup", "pick up", "grasp", "grab") else ())]
            phrases += [f"{verb}s"] * verb.startswith("take ")  # "take images of"
            phrases += [f"{each} of" for each in phrases if verb.startswith("take ")]  # "... of a and b in infrared"
            self._verbs.add([verb], [self._sense((), partial(_any_step, actions))])
            self._verbs.add(phrases, [self._sense(_ALONE, partial(self._done_to, actions, rank)) for rank in ranks])
            for action in actions if verb not in moving else ():
                self._verbs.add(phrases, self._with_results(action) + self._with_two(action))

    def add_prohibitions(self, placing: Collection[str]) -> None:
        """ "Use" is about any step that involves the object; "move" and "touch", one that changes where it is."""
        self._verbs.add(["use", "operate"], [self._sense(DIRECT, partial(self._involving, None))])
        self._verbs.add(["move", "touch", "disturb"], [self._sense(DIRECT, partial(self._involving, placing))])

    def _sense(self, slots: Slots, read: Callable[[], Meaning], *, last_resort: bool = False) -> Sense:
        return Sense(slots, read, self._domain, last_resort=last_resort)

    def _by_verb(self) -> dict[str, list[Action]]:
        """In fly-airplane the noun is left out, as "fly the airplane" has it for an object."""
        domain = self._domain
        nouns = {
            key_of(name) for name in (*domain.types, *(p for p in domain.static if len(domain.predicates[p]) == 1))
        }
        by_verb: dict[str, list[Action]] = defaultdict(list)
        for action in domain.actions.values():
            words = name_parts(action.name)
            for said in dict.fromkeys(" ".join(words[:length]) for length in (1, 2, len(words))):
                if key_of(said.partition(" ")[2]) not in nouns and not _names_a_destination(said, action):
                    by_verb[said].append(action)
        return by_verb

    def _with_results(self, action: Action) -> list[Sense]:
        return [
            self._sense(
                tuple((ANY_ROLE, var) for var in VARIABLES[: len(order)]), partial(self._done, action, atom, order)
            )
            for atom in added(action)
            if 1 < len(atom.args) <= len(VARIABLES)
            for order in (atom.args, atom.args[::-1])
        ]

    def _with_two(self, action: Action) -> list[Sense]:
        """ "Tighten nut1 with spanner2", if the types leave no doubt about which parameters are meant."""
        changed = set(changed_parameters(action))
        pairs = (pair for pair in permutations([var for var, _ in action.parameters], 2) if changed & set(pair))
        slots = ((ANY_ROLE, X), (ANY_ROLE, Y))
        return [self._sense(slots, partial(self._done_with, action, {a: X, b: Y}), last_resort=True) for a, b in pairs]

    def _done_with(self, action: Action, binding: dict[Var, Var]) -> Meaning:
        return Meaning(all_of([*conjuncts(action_guard(action, binding, self._domain)), event(action, binding)]))

    def _done_to(self, actions: list[Action], rank: int) -> Meaning:
        """ "Unload p0": any action of that name, with the object as the nth thing that the action changes."""
        changing = ((action, changed_parameters(action)) for action in actions)
        bindings = [(action, {changed[rank]: X}) for action, changed in changing if rank < len(changed)]
        guards = any_of(action_guard(action, binding, self._domain) for action, binding in bindings)
        return Meaning(all_of([guards, any_of(event(action, binding) for action, binding in bindings)]))

    def _done(self, action: Action, result: Atom, order: tuple[Term, ...]) -> Meaning:
        binding = {term: var for term, var in zip(order, VARIABLES, strict=False) if isinstance(term, Var)}
        fact = Atom(result.predicate, tuple(binding[arg] if isinstance(arg, Var) else arg for arg in result.args))
        return Meaning(all_of([self._done_with(action, binding).formula, fact]))

    def _involving(self, placing: Collection[str] | None) -> Meaning:
        steps = []
        for action in self._domain.actions.values():
            moved = {a.args[0] for a in (*added(action), *deleted(action)) if placing and a.predicate in placing}
            parameters = [var for var, _ in action.parameters if placing is None or var in moved]
            steps += [self._done_with(action, {var: X}).formula for var in parameters]
        return Meaning(TRUE, forbids=any_of(steps))
