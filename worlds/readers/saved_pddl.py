"""A PDDL world as plain data, and back. PDDL text would not do: it folds case and forbids many names."""

from collections.abc import Collection, Iterable
from typing import Any

from wayword.logic.definitions import Definition, Parameters, with_cycles
from wayword.logic.errors import suggestion
from wayword.logic.facts import Facts
from wayword.logic.formulas import And, Atom, Equal, Exists, Fact, ForAll, Formula, Not, Or, Term, Var
from wayword.worlds.domain import ROOT, Action, Domain, Effect
from wayword.worlds.readers import values
from wayword.worlds.readers.faults import Fault, Place, wrong_type
from wayword.worlds.readers.house_things import refuse_unknown_keys
from wayword.worlds.world import World

Data = dict[str, Any]

_SECTIONS = ("version", "domain", "types", "predicates", "derived", "actions", "objects", "facts", "costs")


def pddl_data(world: World) -> Data:
    domain = world.domain
    data = {
        "domain": domain.name,
        "types": {name: list(parents) for name, parents in domain.types.items()},
        "predicates": {name: _typed(parameters) for name, parameters in domain.predicates.items()},
        "derived": {
            name: {"parameters": _typed(definition.parameters), "body": _listed(definition.body)}
            for name, definition in domain.derived.items()
        },
        "actions": {name: _action_data(action) for name, action in domain.actions.items()},
        "objects": dict(world.objects),
        "facts": [list(fact) for fact in world.facts],
    }
    if world.functions is not None:
        data["costs"] = [[*term, value] for term, value in world.functions.items()]
    return data


def read_saved_pddl(data: Data, name: str) -> World:
    refuse_unknown_keys(data, (), (*_SECTIONS, "rules", "lexicon"), "section")
    return _Reader(data).world(name)


def _action_data(action: Action) -> Data:
    effects = [
        {
            "forall": _typed(effect.variables),
            "when": _listed(effect.condition),
            "add": [_words(atom) for atom in effect.adds],
            "delete": [_words(atom) for atom in effect.deletes],
        }
        for effect in action.effects
    ]
    cost = [_words(term) if isinstance(term, Atom) else term for term in action.cost]
    return {
        "parameters": _typed(action.parameters),
        "needs": _listed(action.precondition),
        "effects": effects,
        "cost": cost,
    }


def _listed(formula: Formula) -> list[Any]:
    match formula:
        case Atom():
            return ["is", *_words(formula)]
        case Equal(left, right):
            return ["=", _word(left), _word(right)]
        case Not(body):
            return ["not", _listed(body)]
        case And(parts) | Or(parts):
            return ["and" if isinstance(formula, And) else "or", *map(_listed, parts)]
        case Exists(var, str(kind), body, 1) | ForAll(var, str(kind), body):
            return ["exists" if isinstance(formula, Exists) else "forall", [_word(var), kind], _listed(body)]
    raise ValueError(f"not a condition of a classical domain: {formula}")


def _typed(parameters: Parameters) -> list[list[str]]:
    return [[_word(var), kind] for var, kind in parameters]


def _words(atom: Atom) -> list[str]:
    return [atom.predicate, *map(_word, atom.args)]


def _word(term: Term) -> str:
    return f"?{term.name}" if isinstance(term, Var) else term


class _Reader:
    def __init__(self, data: Data) -> None:
        self._data = data
        self._types = {name: values.names(parents, place) for name, place, parents in self._section("types")}
        self._types.setdefault(ROOT, ())
        self._objects = {
            name: _known(kind, place, self._types, "type") for name, place, kind in self._section("objects")
        }
        self._predicates = {name: self._parameters(typed, place) for name, place, typed in self._section("predicates")}

    def world(self, name: str) -> World:
        derived = {name: self._definition(name, body, place) for name, place, body in self._section("derived")}
        actions = {name: self._action(name, body, place) for name, place, body in self._section("actions")}
        title = values.text(self._data["domain"], ("domain",))
        domain = Domain(title, self._types, self._predicates, actions, with_cycles(derived))
        facts = Facts(_fact(self._atom(words, place, ())) for place, words in _numbered(self._data, "facts", ()))
        costs = {}
        for place, words in _numbered(self._data, "costs", ()):
            *term, value = values.items(words, place) or [None]
            costs[_fact(self._call(term, place, ()))] = values.number(value, place)
        rules = values.sentences(self._data.get("rules"), ("rules",))
        return World(domain, self._objects, facts, costs if "costs" in self._data else None, rules=rules, name=name)

    def _section(self, key: str) -> Iterable[tuple[str, Place, Any]]:
        return ((name, (key, name), value) for name, value in values.mapping(self._data.get(key), (key,)).items())

    def _definition(self, name: str, value: object, place: Place) -> Definition:
        body = values.mapping(value, place)
        parameters = self._parameters(body.get("parameters"), place)
        self._atom([name, *(_word(var) for var, _ in parameters)], place, parameters)
        return Definition(parameters, self._condition(body.get("body"), place, parameters))

    def _action(self, name: str, value: object, place: Place) -> Action:
        body = values.mapping(value, place)
        refuse_unknown_keys(body, place, ("parameters", "needs", "effects", "cost"), "key")
        bound = self._parameters(body.get("parameters"), (*place, "parameters"))
        effects = tuple(self._effect(effect, at, bound) for at, effect in _numbered(body, "effects", place))
        cost = tuple(
            self._call(term, at, bound) if isinstance(term, list) else values.number(term, at)
            for at, term in _numbered(body, "cost", place)
        )
        return Action(name, bound, self._condition(body.get("needs"), (*place, "needs"), bound), effects, cost)

    def _effect(self, value: object, place: Place, outer: Parameters) -> Effect:
        body = values.mapping(value, place)
        refuse_unknown_keys(body, place, ("forall", "when", "add", "delete"), "key")
        variables = self._parameters(body.get("forall"), place)
        adds, deletes = (
            tuple(self._atom(words, at, outer + variables) for at, words in _numbered(body, key, place))
            for key in ("add", "delete")
        )
        return Effect(variables, self._condition(body.get("when"), place, outer + variables), adds, deletes)

    def _condition(self, form: object, place: Place, bound: Parameters) -> Formula:
        match form:
            case ["is", *words]:
                return self._atom(words, place, bound)
            case ["=", _, _]:
                return Equal(*self._call(form, place, bound).args)
            case ["not", body]:
                return Not(self._condition(body, place, bound))
            case ["and" | "or" as word, *parts]:
                return (And if word == "and" else Or)(tuple(self._condition(part, place, bound) for part in parts))
            case ["exists" | "forall" as word, typed, body]:
                ((var, kind),) = inner = self._parameters([typed], place)
                return (Exists if word == "exists" else ForAll)(var, kind, self._condition(body, place, bound + inner))
        raise wrong_type(place, "a condition that starts with is, =, not, and, or, exists or forall", form)

    def _parameters(self, value: object, place: Place) -> Parameters:
        parameters = []
        for pair in values.items(value, place):
            match pair:
                case [str(name), kind] if name.startswith("?"):
                    parameters.append((Var(name[1:]), _known(kind, place, self._types, "type")))
                case _:
                    raise wrong_type(place, "a variable and its type, as in ['?x', block]", pair)
        return tuple(parameters)

    def _atom(self, words: object, place: Place, bound: Parameters) -> Atom:
        atom = self._call(words, place, bound)
        arity = len(self._predicates[_known(atom.predicate, place, self._predicates, "predicate")])
        if len(atom.args) != arity:
            raise Fault(place, f"{atom.predicate} takes {arity} argument(s), not {len(atom.args)}")
        return atom

    def _call(self, words: object, place: Place, bound: Parameters) -> Atom:
        name, *args = (values.text(word, place) for word in values.items(words, place) or [None])
        variables = {_word(var): var for var, _ in bound}
        return Atom(name, tuple(variables.get(arg) or _known(arg, place, self._objects, "object") for arg in args))


def _known(value: object, place: Place, names: Collection[str], noun: str) -> str:
    if (name := values.text(value, place)) not in names:
        raise Fault(place, f"there is no {noun} called {name!r}{suggestion(name, names)}")
    return name


def _numbered(data: Data, key: str, place: Place) -> Iterable[tuple[Place, Any]]:
    return (((*place, key, index), item) for index, item in enumerate(values.items(data.get(key), (*place, key))))


def _fact(atom: Atom) -> Fact:
    return atom.predicate, *map(str, atom.args)
