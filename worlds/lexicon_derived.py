"""Words for any PDDL domain, read off the names and signatures of its predicates and actions."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import permutations

from wayword.logic.formulas import ANY, Atom, Does, Formula, Not, Term, Var, all_of, any_of, conjuncts
from wayword.logic.instructions import OBJECT
from wayword.worlds.domain import ROOT, Action, Domain
from wayword.worlds.lexicon_entries import ANY_ROLE, Entries, Meaning, Sense, Slots, X, Y
from wayword.worlds.spelling import name_parts, with_s, without_ed, without_ing
from wayword.worlds.world import World

PLACING = (
    "put", "place", "move", "bring", "take", "carry", "get", "deliver", "send", "transport", "transfer", "set", "drop",
    "stack", "load", "unload", "store", "drive", "fly", "sail", "navigate", "ship", "push", "return", "put down",
)  # fmt: skip
LOCATIVES = ("at", "in", "on")

_GOING = ("go", "move", "walk", "drive", "travel", "navigate", "head", "return", "come")
_TAKING = ("pick up", "take", "grab", "hold", "get", "lift", "pick")
_AGENTS = ("robot", "agent", "robby", "bot", "player", "rover", "drone")
_HOLDS = ("hold", "holds", "holding", "carry", "carries", "carrying", "has", "have", "held", "grasped", "inhand")
_SAME_PLACE = {"inside": "in", "within": "in", "ontop": "on", "ontopof": "on", "located": "at", "locatedat": "at"}
_SAME_PLACE |= {"locatedin": "in", "position": "at", "pos": "at", "loc": "at", "location": "at", "isat": "at"}
# For a state's name: its other adjectives, its verbs, the adjectives of its opposite, and their verbs.
_OPEN, _SHUT = (("open", "opened"), ("open",)), (("closed", "shut"), ("close", "shut"))
_ON = (("on", "switched on", "turned on", "powered on"), ("turn on", "switch on", "power on"))
_OFF = (("off", "switched off", "turned off", "powered off"), ("turn off", "switch off", "power off"))
_STATES = {
    "open": (*_OPEN, *_SHUT),
    "opened": (*_OPEN, *_SHUT),
    "closed": (*_SHUT, *_OPEN),
    **dict.fromkeys(("on", "poweron", "switchedon", "turnedon", "toggled"), (*_ON, *_OFF)),
    "locked": (("locked",), ("lock",), ("unlocked",), ("unlock",)),
    "clean": (("clean", "washed"), ("clean", "wash"), ("dirty",), ()),
    "hot": (("hot", "heated"), ("heat",), (), ()),
}
_AFTER_RELATION = ("", "to", "at", "with", "on", "in", "of", "for")
_VARIABLES = (X, Y, Var("z"), Var("w"))
_DIRECT: Slots = ((frozenset({OBJECT}), X),)
_DESTINATION: Slots = ((frozenset({"to", "into", "onto", *LOCATIVES}), X),)


def derive(world: World) -> Entries:
    return _Deriver(world).entries


def core_words(predicate: str, domain: Domain) -> list[str]:
    """The predicate's name less the types of its arguments: "in" for inreceptacle, "at" for itemAtLocation."""
    words = name_parts(predicate)
    kinds = [kind.lower() for _, kind in domain.predicates[predicate] if kind != ROOT]
    for kind in kinds:
        if words and words[0].startswith(kind):
            words[0] = words[0].removeprefix(kind + "s" * (kinds.count(kind) > 1))
        elif words and words[-1].endswith(kind):
            words[-1] = words[-1].removesuffix(kind)
        words = [word for word in words if word]
    if len(words) > 1 and words[0] in ("is", "are"):
        return words[1:]
    return [words[0][2:]] if len(words) == 1 and words[0].startswith("is") and words[0][2:] in _STATES else words


def placing_verbs(entries: Entries, relations: Iterable[str]) -> None:
    """Lets "put x R y" bring about each of the relations R."""
    senses = []
    for word in relations:
        words = frozenset({word, *{"in": ["into"], "on": ["onto"]}.get(word, [])})
        senses += [replace(sense, slots=(*_DIRECT, (words, Y))) for sense in entries.relations.of(word)]
    entries.verbs.add(PLACING, senses)


class _Deriver:
    def __init__(self, world: World) -> None:
        self._domain = domain = world.domain
        self._agents = {kind: next(iter(world.members(kind))) for kind in _AGENTS if len(world.members(kind)) == 1}
        self.entries = Entries()
        self._located: list[Sense] = []
        self._unlocated: list[Sense] = []
        self._placed_by: dict[str, None] = {}
        for predicate, parameters in domain.predicates.items():
            words, core = name_parts(predicate), core_words(predicate, domain)
            self._for_the_robot(predicate, words, core)
            if len(parameters) == 1:
                self._adjective(predicate, words, core or words)
            elif len(parameters) == 2:
                self._relation(predicate, words, core or words)
        self._whereabouts()
        for predicate in domain.predicates:
            if predicate not in domain.static:
                self._predicate_as_verb(predicate)
        self._actions_as_verbs()

    def _sense(self, slots: Slots, predicate: str, args: Sequence[Term], *, negated: bool = False) -> Sense:
        atom = Atom(predicate, tuple(args))
        return Sense(slots, lambda: Meaning(Not(atom) if negated else atom, guard=self._guard(atom)), self._domain)

    def _for_the_robot(self, predicate: str, words: list[str], core: list[str]) -> None:
        """ "Go to" and "pick up", from predicates such as at-robby(?room), holding(?x) and inroom(?agent, ?room)."""
        kinds = [kind for _, kind in self._domain.predicates[predicate]]
        args: list[Term] = [X]
        if len(kinds) == 2 and kinds[0] in self._agents:
            args.insert(0, self._agents[kinds[0]])
        elif len(kinds) != 1:
            return
        if predicate in self._domain.static:
            return
        mover = [word for word in words if word not in LOCATIVES]
        if "".join(core) in _HOLDS:
            self.entries.verbs.add(_TAKING, [self._sense(_DIRECT, predicate, args)])
        elif "".join(core) in LOCATIVES if len(kinds) == 2 else _moves_itself(words, mover):
            sense = replace(self._sense(_DESTINATION, predicate, args), visit=True)
            named = [f"{verb} {word}" for word in mover for verb in PLACING] if len(kinds) == 1 else []
            self.entries.verbs.add([*_GOING, *named], [sense])
            self.entries.verbs.add(("visit", "enter", "reach", "avoid", "go via"), [replace(sense, slots=_DIRECT)])
            self.entries.movers.update(mover if len(kinds) == 1 else ())

    def _adjective(self, predicate: str, words: list[str], core: list[str]) -> None:
        holds, fails = (self._sense(_DIRECT, predicate, [X], negated=negated) for negated in (False, True))
        adjectives, verbs, opposites, undoing = _STATES.get("".join(core), ((), (), (), ()))
        self.entries.adjectives.add([predicate, " ".join(core), *adjectives], [holds])
        self.entries.adjectives.add(opposites, [fails])
        if predicate not in self._domain.static:
            self.entries.verbs.add(verbs, [holds])
            self.entries.verbs.add(undoing, [fails])
        self.entries.say[predicate] = f"?x is {' '.join(core)}" if len(core) < 3 else f"{' '.join(words)} holds of ?x"

    def _relation(self, predicate: str, words: list[str], core: list[str]) -> None:
        slots = (*_DIRECT, (frozenset({"target"}), Y))
        sense = self._sense(slots, predicate, [X, Y])
        word = _SAME_PLACE.get("".join(core), " ".join(core))
        if word not in LOCATIVES and len(core) == 2 and len(places := set(core) & set(LOCATIVES)) == 1:
            word = places.pop() if core[0] in LOCATIVES and predicate in self._domain.static else word  # in-city
        phrases = [predicate, " ".join(words), word]
        if word in LOCATIVES:
            self._located.append(sense)
        else:
            self._unlocated += [sense] * (predicate not in self._domain.static)
            finite = [" ".join([with_s(stem), *core[1:]]) for stem in without_ing(core[0]) or core[:1]]
            phrases += [f"{form} {after}" for form in (word, *finite) for after in _AFTER_RELATION]
            phrases += [f"has {word}", f"has {word} of"] * (len(core) > 1)
        if word in _HOLDS:
            phrases += ["holds", "has", "carries"]
        self.entries.relations.add(phrases, [sense])
        if predicate in self._domain.static:
            self.entries.relations.add(["of", "for"], [sense, self._sense(slots, predicate, [Y, X])])
        elif word not in LOCATIVES:
            self._placed_by[word] = None
        if word in LOCATIVES:
            self.entries.relations.add(["contains", "with"], [self._sense(slots, predicate, [Y, X])])
        is_verb = word.split()[0].endswith("s") or word in _HOLDS
        self.entries.say[predicate] = (
            f"?x {with_s(word) if word == 'carry' else word} ?y" if is_verb else f"?x is {word} ?y"
        )

    def _whereabouts(self) -> None:
        """A word of place means its own predicate if that fits, else another of place, else the only one that fits."""
        relations = self.entries.relations
        others = [replace(sense, last_resort=True) for sense in self._unlocated]
        for word in (*LOCATIVES, "from"):
            own = relations.of(word)
            relations[word] = own + [sense for sense in self._located if sense not in own] + others
        placing_verbs(self.entries, [*LOCATIVES, *self._placed_by])
        slots = (*_DIRECT, (frozenset({"to"}), Y))
        self.entries.verbs.add(PLACING, [replace(sense, slots=slots) for sense in relations["at"]])

    def _predicate_as_verb(self, predicate: str) -> None:
        """ "serve p0" for served, "point s at d" for pointing, "have an image of d in m" for have_image."""
        arity = len(self._domain.predicates[predicate])
        phrases = [predicate]
        for words in name_parts(predicate), core_words(predicate, self._domain):
            for first in [words[0], *without_ed(words[0]), *without_ing(words[0])] if words else ():
                phrases.append(" ".join([first, *words[1:]]))
        words = name_parts(predicate)
        if len(words) > 1 and without_ed(words[0]):  # "soil data is communicated for ..."
            phrases.append(passive := " ".join([*words[1:], words[0]]))
            self.entries.statements.add(passive.replace(" ", ""))
        if not arity:
            self.entries.statements.update("".join(name_parts(phrase)) for phrase in phrases)
        if arity <= len(_VARIABLES):
            variables = _VARIABLES[:arity]
            slots = tuple((ANY_ROLE, var) for var in variables)
            orders = list(permutations(variables)) if arity < 4 else [variables]
            phrases = [phrase for phrase in phrases if phrase not in (*LOCATIVES, *PLACING)]
            self.entries.verbs.add(phrases, [self._sense(slots, predicate, order) for order in orders])

    def _actions_as_verbs(self) -> None:
        by_verb: dict[str, list[Action]] = defaultdict(list)
        for action in self._domain.actions.values():
            words = name_parts(action.name)
            for length in {1, 2, len(words)}:
                if action not in (same := by_verb[" ".join(words[:length])]):
                    same.append(action)
        for verb, actions in by_verb.items():
            ranks = range(min(3, max(len(_changed(action)) for action in actions)))
            senses = [Sense(((ANY_ROLE, X),), partial(self._done_to, actions, rank), self._domain) for rank in ranks]
            phrases = [verb, *(["pick up", "grab", "lift"] if verb in ("pick", "pickup", "grasp", "grab") else [])]
            self.entries.verbs.add([*phrases, *(_TAKING if len(phrases) > 1 else ())], senses)
            if verb in PLACING or verb in _GOING:
                continue
            for action in actions:
                for atom in _added(action):
                    slots = tuple((ANY_ROLE, var) for var in _VARIABLES[: len(atom.args)])
                    orders = [atom.args, atom.args[::-1]] if 1 < len(atom.args) <= len(_VARIABLES) else []
                    readers: list[Callable[[], Meaning]] = [partial(self._done, action, atom, args) for args in orders]
                    self.entries.verbs.add(phrases, [Sense(slots, read, self._domain) for read in readers])

    def _done_to(self, actions: list[Action], rank: int) -> Meaning:
        """ "Unload p0": any action of that name, with the object as the nth thing that the action changes."""
        bindings = [(action, {changed[rank]: X}) for action in actions if rank < len(changed := _changed(action))]
        guards = any_of(self._action_guard(action, binding) for action, binding in bindings)
        return Meaning(all_of([guards, any_of(_event(action, binding) for action, binding in bindings)]))

    def _done(self, action: Action, added: Atom, order: tuple[Term, ...]) -> Meaning:
        binding = {term: var for term, var in zip(order, _VARIABLES, strict=False) if isinstance(term, Var)}
        result = Atom(added.predicate, tuple(binding[arg] if isinstance(arg, Var) else arg for arg in added.args))
        return Meaning(all_of([*conjuncts(self._action_guard(action, binding)), _event(action, binding), result]))

    def _guard(self, atom: Atom) -> Formula:
        """Some action adds it for such objects and, if any deletes it, some action deletes it for them."""
        sides = []
        for side in "adds", "deletes":
            guards = [
                self._action_guard(action, dict(zip(changed.args, atom.args, strict=True)))
                for action in self._domain.actions.values()
                for effect in action.effects
                for changed in getattr(effect, side)
                if changed.predicate == atom.predicate
            ]
            sides += [any_of(guards)] if guards else []
        return all_of(sides)

    def _action_guard(self, action: Action, binding: dict[Var, Var] | dict[Term, Term]) -> Formula:
        """The types of some parameters, be they declared or tested by static predicates."""
        tests = [Atom(kind, (var,)) for var, kind in action.parameters if kind not in (ROOT, *self._domain.predicates)]
        tests += [
            part
            for part in conjuncts(action.precondition)
            if isinstance(part, Atom) and len(part.args) == 1 and part.predicate in self._domain.static
        ]
        values: dict[Term, Term] = dict(binding.items())
        return all_of(Atom(test.predicate, (values[test.args[0]],)) for test in tests if test.args[0] in values)


def _moves_itself(words: list[str], mover: list[str]) -> bool:
    """at-robby, lift-at and robot_in tell where something is that is no object; on-table does not."""
    return len(words) == 2 and len(mover) == 1 and (mover[0] in _AGENTS or "at" in words)


def _added(action: Action) -> Iterator[Atom]:
    return (atom for effect in action.effects if not effect.variables for atom in effect.adds)


def _changed(action: Action) -> list[Var]:
    deleted = (atom for effect in action.effects for atom in effect.deletes)
    changed = {arg for atom in (*_added(action), *deleted) for arg in atom.args}
    return [var for var, _ in action.parameters if var in changed]


def _event(action: Action, binding: dict[Var, Var]) -> Does:
    args: list[Term] = [binding.get(var, ANY) for var, _ in action.parameters]
    while args and args[-1] == ANY:
        args.pop()
    return Does(action.name, tuple(args))
