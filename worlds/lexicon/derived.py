"""Words for any PDDL domain, read off the names and signatures of its predicates and actions."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise, permutations

from wayword.logic.formulas import Atom, Equal, Exists, Not, Term, Var, all_of, conjuncts, free_variables
from wayword.logic.instructions import OBJECT
from wayword.worlds.domain import ROOT, Domain
from wayword.worlds.house import catalogue
from wayword.worlds.lexicon.action_verbs import TAKING, ActionVerbs
from wayword.worlds.lexicon.entries import ANY_ROLE, DIRECT, VARIABLES, Entries, Meaning, Sense, Slots, X, Y
from wayword.worlds.lexicon.guards import fact_guard, movements
from wayword.worlds.lexicon.robots import AGENTS, GOING, SOME_ROBOT, robots_of
from wayword.worlds.lexicon.spelling import name_parts, with_s, without_ed, without_ing
from wayword.worlds.world import World

PLACING = (
    "put", "place", "move", "bring", "take", "carry", "get", "deliver", "send", "transport", "transfer", "set", "drop",
    "stack", "load", "unload", "store", "drive", "fly", "sail", "navigate", "ship", "push", "return", "put down",
    "ferry", "haul", "relocate", "shift",
)  # fmt: skip
LOCATIVES = ("at", "in", "on")

_HOLDS = ("hold", "holds", "holding", "carry", "carries", "carrying", "has", "have", "held", "grasped", "inhand")
_SAME_PLACE = {"inside": "in", "within": "in", "ontop": "on", "ontopof": "on", "located": "at", "locatedat": "at"}
_SAME_PLACE |= {"locatedin": "in", "position": "at", "pos": "at", "loc": "at", "location": "at", "isat": "at"}
_POSTURES = ("waiting", "sitting", "seated", "standing", "parked", "stationed")  # waiting(?child ?place) is "at"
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
_AFTER_RELATION = ("", "to", "at", "with", "on", "in", "of", "for", "towards")
_COMPARING = ("smaller", "larger", "bigger", "less", "greater", "higher", "lower", "heavier", "lighter")
_MOVER_NAMES = {"lift": ("elevator",), "elevator": ("lift",), "ferry": ("boat",)}
_SAME_VERBS = {"communicate": ("send", "transmit"), "have": ("get", "capture", "obtain", "acquire")}
_LONGEST_CHAIN = 3
_RELATED: Slots = (*DIRECT, (frozenset({"target"}), Y))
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
        senses += [replace(sense, slots=(*DIRECT, (words, Y))) for sense in entries.relations.of(word)]
    entries.verbs.add(PLACING, senses)


class _Deriver:
    def __init__(self, world: World) -> None:
        self._world = world
        self._domain = domain = world.domain
        self._robots = robots_of(world)
        self._positions = self._robots.positions()
        self.entries = Entries()
        self._located: dict[str, str] = {}  # each predicate of place, and its word
        self._visited: set[str] = set()  # the predicates that tell where the robot is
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
        verbs = ActionVerbs(domain, self.entries)
        verbs.add_named([*PLACING, *GOING, *self._movements()])
        holding = [p for p, args in domain.predicates.items() if len(args) == 1 and "".join(name_parts(p)) in _HOLDS]
        verbs.add_prohibitions([*self._located, *holding])

    def _sense(self, slots: Slots, predicate: str, args: Sequence[Term], *, negated: bool = False) -> Sense:
        atom = Atom(predicate, tuple(args))
        return Sense(
            slots, lambda: Meaning(Not(atom) if negated else atom, guard=fact_guard(atom, self._domain)), self._domain
        )

    def _robot_sense(self, predicate: str, slots: Slots) -> Sense:
        if len(self._robots.names) == 1:
            return self._sense(slots, predicate, [self._robots.names[0], X])
        kind = self._domain.predicates[predicate][1][1]
        formula = all_of([*[Atom(kind, (X,))] * (kind != ROOT), self._robots.fact(predicate, X)])
        guard = fact_guard(Atom(predicate, (SOME_ROBOT, X)), self._domain)
        own_guard = all_of(part for part in conjuncts(guard) if SOME_ROBOT not in free_variables(part))
        return Sense(slots, lambda: Meaning(formula, guard=own_guard), self._domain)

    def _for_the_robot(self, predicate: str, words: list[str], core: list[str]) -> None:
        """ "Go to" and "pick up", from predicates such as at-robby(?room), holding(?x) and inroom(?agent, ?room)."""
        kinds = [kind for _, kind in self._domain.predicates[predicate]]
        is_own = len(kinds) == 2 and bool(self._robots.names) and self._robots.are_subject_of(predicate)
        if predicate in self._domain.static or not (is_own or len(kinds) == 1):
            return
        said = partial(self._robot_sense, predicate) if is_own else partial(self._sense, predicate=predicate, args=[X])
        core = [word for word in core if word not in AGENTS] or core if is_own else core
        is_position = predicate in self._positions or _SAME_PLACE.get("".join(core), "".join(core)) in LOCATIVES
        mover = [word for word in words if word not in LOCATIVES]
        if "".join(core) in _HOLDS:
            self.entries.verbs.add(TAKING, [said(DIRECT)])
        elif is_position if is_own else _moves_itself(words, mover):
            sense = replace(said(_DESTINATION), visit=True)
            mover = [name for word in mover for name in (word, *_MOVER_NAMES.get(word, ())) if len(kinds) == 1]
            named = [f"{verb} {word}" for word in mover for verb in PLACING]
            self._visited.add(predicate)
            self.entries.verbs.add([*GOING, *named], [sense])
            self.entries.verbs.add(("visit", "enter", "reach", "avoid", "go via"), [replace(sense, slots=DIRECT)])
            self.entries.movers.update(mover)

    def _adjective(self, predicate: str, words: list[str], core: list[str]) -> None:
        holds, fails = (self._sense(DIRECT, predicate, [X], negated=negated) for negated in (False, True))
        adjectives, verbs, opposites, undoing = _STATES.get("".join(core), ((), (), (), ()))
        self.entries.adjectives.add([predicate, " ".join(core), *adjectives], [holds])
        self.entries.adjectives.add(self._loose_wordings(predicate, core), [holds])
        if "".join(words) == "ontable":
            self.entries.adjectives.add(["onto table", "to table"], [holds])
        self.entries.adjectives.add(opposites, [fails])
        if predicate not in self._domain.static:
            self.entries.verbs.add(verbs, [holds])
            self.entries.verbs.add(undoing, [fails])
        said = f"?x is {' '.join(core)}" if len(core) < 3 else f"{' '.join(words)} holds of ?x"
        if predicate in self._visited:
            mover = next(word for word in words if word not in LOCATIVES)
            said = f"the {'robot' if mover in AGENTS else mover} is at ?x"
        self.entries.say[predicate] = {"ontable": "?x is on the table", "holding": "the robot is holding ?x"}.get(
            "".join(words), said
        )

    def _loose_wordings(self, predicate: str, core: list[str]) -> list[str]:
        """ "allergic to gluten" and "allergic", for allergic_gluten; "gluten-free", for no_gluten."""
        if core[0] == "no" and len(core) > 1:
            return [f"{core[1]} free", f"with no {core[1]}", f"without {core[1]}"]
        if len(core) != 2 or core[0] in ("not", "has", "have", *LOCATIVES) or predicate not in self._domain.static:
            return []
        is_sole = sum(name_parts(other)[0] == core[0] for other in self._domain.predicates) == 1
        return [f"{core[0]} {word} {core[1]}" for word in ("to", "of", "for", "with")] + [core[0]] * is_sole

    def _relation(self, predicate: str, words: list[str], core: list[str]) -> None:
        sense, reverse = (self._sense(_RELATED, predicate, order) for order in ([X, Y], [Y, X]))
        core = [word for word in core if word not in (*AGENTS, "obj")] or core  # at-robby, robot-has, obj_ontop
        word = _SAME_PLACE.get("".join(core), " ".join(core))
        if word not in LOCATIVES and len(core) == 2 and len(places := set(core) & set(LOCATIVES)) == 1:
            word = places.pop() if core[0] in LOCATIVES and predicate in self._domain.static else word  # in-city
        phrases = [predicate, " ".join(words), word]
        if word in _POSTURES and predicate in self._domain.static:
            phrases += [f"{word} {after}" for after in LOCATIVES]
            word = "at"
        if predicate in self._positions and word not in LOCATIVES:
            word = "at"
        if word in LOCATIVES:
            self._located[predicate] = word
        else:
            self._unlocated += [sense] * (predicate not in self._domain.static)
            finite = [" ".join([with_s(stem), *core[1:]]) for stem in without_ing(core[0]) or core[:1]]
            phrases += [f"{form} {after}" for form in (word, *finite) for after in _AFTER_RELATION]
            phrases += [f"has {word}", f"has {word} of"] * (len(core) > 1)
        if word in _HOLDS:
            phrases += ["holds", "has", "carries"]
        self.entries.relations.add(phrases, [sense])
        if word in (*_HOLDS, "contains") and predicate not in self._domain.static:
            self._unlocated.append(reverse)
            either = [replace(each, slots=(*DIRECT, (frozenset({"in", "with"}), Y))) for each in (reverse, sense)]
            self.entries.verbs.add(
                ["fill"] if word == "contains" else TAKING, either[:: -1 if word == "contains" else 1]
            )
            self.entries.relations.add(["holds", "has", "carries"], [reverse] * (word == "carry"))  # carry(?ball ?hand)
        if word == "on":
            self.entries.relations.add(["under", "underneath", "beneath"], [reverse])
        if predicate in self._domain.static:
            self.entries.relations.add(["of", "for"], [sense, reverse])
        elif word not in LOCATIVES:
            self._placed_by[word] = None
        if word in LOCATIVES:
            self.entries.relations.add(["contains", "with"], [reverse])
        self.entries.say[predicate] = _saying(word)

    def _whereabouts(self) -> None:
        """A word of place means its own predicate if that fits, else another of place, else the only one that fits."""
        relations = self.entries.relations
        others = [replace(sense, last_resort=True) for sense in self._unlocated]
        located = {name: self._sense(_RELATED, name, [X, Y]) for name in self._located}
        typed_first = sorted(located, key=lambda name: self._domain.predicates[name][0][1] == ROOT)
        regions = self._regions()
        for word in (*LOCATIVES, "from"):
            own_first = sorted(typed_first, key=lambda name: self._located[name] != word)
            fitting = [sense for name in own_first for sense in self._called(word, name, located[name])]
            relations[word] = fitting + regions + others
        for word in LOCATIVES:  # in Ferry, on(?car) is "on the ferry"
            aboard = [f"{word} {mover}" for mover in self.entries.movers]
            self.entries.adjectives.add(
                aboard * bool(self.entries.adjectives.of(word)), self.entries.adjectives.of(word)
            )
        loading = ((frozenset({OBJECT}), Y), (frozenset({"with"}), X))
        self.entries.verbs.add(
            ["load"], [replace(located[p], slots=loading) for p in located if self._located[p] == "in"]
        )
        placing_verbs(self.entries, [*LOCATIVES, *self._placed_by])
        slots = (*DIRECT, (frozenset({"to"}), Y))
        self.entries.verbs.add(PLACING, [replace(sense, slots=slots) for sense in relations["at"]])

    def _called(self, word: str, predicate: str, sense: Sense) -> list[Sense]:
        """ "On" is not "in", unless the domain has one predicate for both, or it is aboard something that moves."""
        if {word, self._located[predicate]} != {"in", "on"} or self._moves(self._domain.predicates[predicate][1][1]):
            return [sense]
        if word in self._located.values():
            return []
        return [replace(sense, read=partial(self._less_unfit_holders, word, predicate, sense.read))]

    def _moves(self, kind: str) -> bool:
        return any(
            kind in self._domain.supertypes(dict(action.parameters)[atom.args[0]])
            for action in self._domain.actions.values()
            for atom in movements(action)
            if isinstance(atom.args[0], Var) and len(atom.args) == 2 and kind != ROOT
        )

    def _less_unfit_holders(self, word: str, predicate: str, read: Callable[[], Meaning]) -> Meaning:
        """Nothing is "on" a freezer by being inside it, or "in" a table by lying on it."""
        meaning, wrong = read(), {"container" if word == "on" else "surface"}
        unfit = []
        for name in self._world.members(self._domain.predicates[predicate][1][1]):
            known = catalogue.entry(" ".join(part for part in name_parts(name) if part.isalpha()))
            unfit += [Not(Equal(Y, name))] * bool(known and known.traits & {"container", "surface"} == wrong)
        return replace(meaning, formula=all_of([*unfit, meaning.formula]))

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
        if len(words) > 1 and (without_ed(words[0]) or words[0] == "have") and arity:  # "... and the rock data for w1"
            noun, stems = " ".join(words[1:]), (words[0], *without_ed(words[0]))
            phrases += [noun, *(f"{verb} {noun}" for stem in stems for verb in _SAME_VERBS.get(stem, ()))]
            phrases += [f"{phrase} {after}" for phrase in phrases for after in ("of", "for")]
            self.entries.statements.add("".join(words[1:]))
            self.entries.closings.update({words[0]} - {"have"})
        if not arity:
            phrases.append(" ".join(words[::-1]))  # empty-ferry
            self.entries.statements.update("".join(name_parts(phrase)) for phrase in phrases)
        if arity <= len(VARIABLES):
            variables = VARIABLES[:arity]
            slots = tuple((ANY_ROLE, var) for var in variables)
            orders = list(permutations(variables)) if arity < 4 else [variables]
            phrases = [phrase for phrase in phrases if phrase not in (*LOCATIVES, *PLACING)]
            self.entries.verbs.add(phrases, [self._sense(slots, predicate, order) for order in orders])

    def _movements(self) -> list[str]:
        """ "Walk driver1 to s0" and "sail to l1", from the actions that move something. Gives their verbs."""
        verbs: list[str] = []
        for action in self._domain.actions.values():
            verb, kinds = name_parts(action.name)[0].replace("goto", "go"), dict(action.parameters)
            moves = [atom for atom in movements(action) if atom.predicate in (*self._located, *self._visited)]
            for atom in moves:
                if len(atom.args) == 2 and verb not in (*PLACING, *verbs):
                    verbs.append(verb)
                    self.entries.verbs.add([verb], [s for s in self.entries.verbs.of("put") if len(s.slots) == 2])
                doers = [list(self._world.members(kinds[arg])) for arg in atom.args[:-1] if isinstance(arg, Var)]
                if len(moves) == 1 and all(len(names) == 1 for names in doers) and len(doers) == len(atom.args) - 1:
                    sense = self._sense(_DESTINATION, atom.predicate, [*(names[0] for names in doers), X])
                    self.entries.verbs.add([verb], [replace(sense, visit=True)])
        return verbs

    def _regions(self) -> list[Sense]:
        """A package is in a city if it is at a location that is, by a chain of facts that never change."""
        domain = self._domain
        fixed = [name for name in self._located if name in domain.static]
        chains = [[name] for name, word in self._located.items() if word == "at" or name in fixed]
        for chain in chains:
            inner = domain.predicates[chain[-1]][1][1]
            for name in fixed if len(chain) < _LONGEST_CHAIN else ():
                outer = domain.predicates[name][0][1]
                if name not in chain and (outer in domain.supertypes(inner) or inner in domain.supertypes(outer)):
                    chains.append([*chain, name])
        return [Sense(_RELATED, partial(self._within, chain), domain) for chain in chains if len(chain) > 1]

    def _within(self, chain: list[str]) -> Meaning:
        kinds = [[kind for _, kind in self._domain.predicates[name]] for name in chain]
        between = [Var(f"z{index}") for index in range(1, len(chain))]
        formula = all_of(Atom(name, pair) for name, pair in zip(chain, pairwise([X, *between, Y]), strict=True))
        for var, (kind, _) in zip(between, kinds[1:], strict=True):
            formula = Exists(var, kind, formula)
        is_region = Exists(between[-1], kinds[-1][0], Atom(chain[-1], (between[-1], Y)))
        typed = [Atom(kind, (var,)) for var, kind in ((X, kinds[0][0]), (Y, kinds[-1][1])) if kind != ROOT]
        return Meaning(all_of([*typed, is_region, formula]))


def _moves_itself(words: list[str], mover: list[str]) -> bool:
    """at-robby, lift-at and robot_in tell where something is that is no object; on-table does not."""
    return len(words) == 2 and len(mover) == 1 and (mover[0] in AGENTS or "at" in words)


def _saying(word: str) -> str:
    """A sentence for a relation: "?x has image ?y", "?x is smaller than ?y"."""
    first, *rest = word.split()
    if first in ("have", "carry", "hold") or (first.endswith("s") and not first.endswith("ss")):
        return " ".join(["?x", first if first.endswith("s") else with_s(first), *rest, "?y"])
    return f"?x is {word} than ?y" if word in _COMPARING else f"?x is {word} ?y"
