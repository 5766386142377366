"""PDDL domain and problem files as a world, read as people really write them."""

from __future__ import annotations

import os
import warnings
from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

from wayword.logic.definitions import Definition, Parameters, with_cycles
from wayword.logic.errors import InputError, suggestion
from wayword.logic.facts import Facts
from wayword.logic.formulas import Arithmetic, Atom, Fact, Formula, Not, Var, any_of, children
from wayword.logic.truth import ground
from wayword.worlds.domain import ROOT, Domain
from wayword.worlds.files import read_text
from wayword.worlds.lexicon.spelling import key_of
from wayword.worlds.pddl.actions import read_actions
from wayword.worlds.pddl.expressions import FormulaReader, function_name
from wayword.worlds.pddl.metric import TOTAL_COST, TOTAL_TIME, priced
from wayword.worlds.pddl.syntax import Source, Tree, brief, head
from wayword.worlds.world import World

OWN_OBJECT_TYPE = "object_"  # for a user's type that is called like the root, but is not above all others
_DOMAIN_SECTIONS = (
    ":requirements",
    ":types",
    ":constants",
    ":predicates",
    ":functions",
    ":action",
    ":derived",
    ":durative-action",
)
_PROBLEM_SECTIONS = (":domain", ":requirements", ":objects", ":init", ":goal", ":metric", ":length")
_REFUSED = {
    ":process": "processes",
    ":event": "exogenous events",
    ":constraints": "trajectory constraints (state them in the instruction or the goal)",
    ":task": "hierarchical tasks",
    ":method": "hierarchical methods",
}


def read_pddl(domain: str | os.PathLike[str], problem: str | os.PathLike[str]) -> World:
    """The problem's starting state; its goal is not read."""
    return parse_pddl(
        read_text(domain, errors="surrogateescape"),
        read_text(problem, errors="surrogateescape"),
        str(domain),
        str(problem),
    )


def parse_pddl(domain: str, problem: str, domain_origin: str = "domain", problem_origin: str = "problem") -> World:
    return _TaskReader(Source(domain, domain_origin)).world(Source(problem, problem_origin))


def parse_domain(text: str, origin: str = "domain") -> Domain:
    return _TaskReader(Source(text, origin)).domain()


class _TaskReader:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.name, self.sections = _sections(source, "domain", _DOMAIN_SECTIONS)
        self.types: dict[str, tuple[str, ...]] = {ROOT: ()}
        self.type_names = {ROOT: ROOT}  # by lower-case name, as are the next two
        self.object_names: dict[str, str] = {}
        self.predicates: dict[str, tuple[str, Parameters]] = {}
        self.objects: dict[str, str] = {}
        self.quantities: dict[str, Parameters] = {}
        self.formulas = FormulaReader(source, self.predicates, self._constant, self._type, self.quantities)
        for section in self.sections.get(":types", ()):
            declared = source.typed(section, 1)
            if any(name.lower() == ROOT and str(parent or ROOT).lower() != ROOT for name, parent in declared):
                self.type_names[ROOT] = OWN_OBJECT_TYPE
            for name, parent in declared:
                if (kind := self._type(name, section)) != (above := self._type(parent, section)) and kind != ROOT:
                    self._add_parent(kind, above)
        for section in self.sections.get(":constants", ()):
            self._declare_objects(source, section)

    def world(self, problem: Source) -> World:
        name, sections = _sections(problem, "problem", _PROBLEM_SECTIONS)
        for section in sections.get(":domain", ()):
            if section[1:] and key_of(str(section[1])) != key_of(self.name):
                message = f"{problem.origin} was written for the domain {brief(section[1])}, not {self.name!r}"
                warnings.warn(message, stacklevel=2)
        for section in sections.get(":objects", ()):
            self._declare_objects(problem, section)
        domain = self.domain()
        facts, numbers = self._init(problem, [form for section in sections.get(":init", ()) for form in section[1:]])
        world = World(domain, self.objects, Facts(facts), name=name or Path(problem.origin).stem, numbers=numbers)
        world = self._priced(world, problem, sections[":metric"][0]) if ":metric" in sections else world
        return replace(world, domain=_as_read_before(world.domain))

    def domain(self) -> Domain:
        declared = [form for section in self.sections.get(":predicates", ()) for form in section[1:]]
        for form in declared + [section[1] for section in self.sections.get(":derived", ()) if len(section) == 3]:
            if not head(form):
                self.source.fail(form, f"expected a predicate such as (on ?x ?y), but found {brief(form)}")
            self.predicates.setdefault(head(form), (form[0], self.formulas.parameters(form, 1)))
        for form in (form for section in self.sections.get(":functions", ()) for form in section[1:]):
            if head(form) and (name := function_name(head(form))) != TOTAL_COST.name:
                self.quantities[name] = self.formulas.parameters(form, 1)
        sections = [*self.sections.get(":action", ()), *self.sections.get(":durative-action", ())]
        derived = self._derived()
        actions = read_actions(sections, self.formulas, derived)
        predicates = dict(self.predicates.values())
        return Domain(self.name, self.types, predicates, actions, derived, quantities=self.quantities)

    def _priced(self, world: World, problem: Source, metric: Tree) -> World:
        if len(metric) != 3 or str(metric[1]).lower() not in ("minimize", "maximize"):
            problem.fail(metric, f"expected (:metric minimize EXPRESSION), but found {brief(metric)}")
        totals: dict[str, Parameters] = {TOTAL_COST.name: (), TOTAL_TIME.name: ()}
        value = replace(self.formulas, source=problem, quantities=self.quantities | totals).expression(
            metric[2], (), metric
        )
        try:
            return priced(world, value if metric[1].lower() == "minimize" else Arithmetic("*", -1.0, value))
        except InputError as error:
            problem.fail(metric, f"this :metric cannot be obeyed: {error}. Without one, every step costs 1")

    def _derived(self) -> dict[str, Definition]:
        definitions: dict[str, Definition] = {}
        for section in self.sections.get(":derived", ()):
            if len(section) != 3:
                self.source.fail(section, "expected (:derived (PREDICATE ...) CONDITION)")
            name, declared = self.predicates[head(section[1])]
            parameters = self.formulas.parameters(section[1], 1)
            if len(parameters) != len(declared):
                self.source.fail(section, f"{name} takes {len(declared)} argument(s), not {len(parameters)}")
            body = self.formulas.condition(section[2], {var.name for var, _ in parameters}, section)
            rule = Definition(parameters, body)
            if earlier := definitions.get(name):
                variables: tuple[Var, ...] = tuple(var for var, _ in earlier.parameters)
                rule = Definition(earlier.parameters, any_of([earlier.body, rule.applied_to(Atom(name, variables))]))
            definitions[name] = rule
        definitions = with_cycles(definitions)
        for name, definition in definitions.items():
            if _denies(definition.body, definition.cycle):
                self.source.fail(name, f"derived predicate {name} is defined through its own negation")
        return definitions

    def _init(self, problem: Source, forms: Tree) -> tuple[list[Fact], dict[Fact, float]]:
        def find(word: str, form: Tree) -> str:
            if word.lower() not in self.object_names:
                problem.fail(form, f"{word!r} is not among the objects{suggestion(word, self.objects)}")
            return self.object_names[word.lower()]

        reader = FormulaReader(problem, self.predicates, find, self._type)
        spelt = {word: name for name in self.objects for word in (name, name.lower(), name.upper())}
        shapes = {word: (name, len(p) + 1) for name, p in self.predicates.values() for word in (name, name.lower())}
        facts: list[Fact] = []
        numbers: dict[Fact, float] = {}
        for form in forms:
            try:  # nearly every form is a plain fact, and large files have many
                name, length = shapes[form[0]]
                if length == len(form) and isinstance(form, list):
                    facts.append((name, *map(spelt.__getitem__, form[1:])))
                    continue
            except (KeyError, TypeError, IndexError):
                pass
            match head(form), form[1:]:
                case "=", [list(term), str(value)] if head(term) and all(isinstance(word, str) for word in term):
                    args = (find(word, form) for word in term[1:])
                    numbers[function_name(head(term)), *args] = reader.number(value, form)
                case "not", [list(_)]:
                    pass
                case "at", [str(_), list(_)]:
                    problem.fail(form, "timed initial literals cannot be planned with")
                case "", _:
                    problem.fail(form, f"expected a fact in :init, but found {brief(form)}")
                case _:
                    facts.append(ground(reader.atom(form, ()), {}))
        return facts, numbers

    def _declare_objects(self, source: Source, section: Tree) -> None:
        for word, declared in source.typed(section, 1):
            name, kind = self.object_names.setdefault(word.lower(), word), self._type(declared, section)
            if (earlier := self.objects.setdefault(name, kind)) != kind:
                self.objects[name] = both = f"{earlier} and {kind}"
                self.types[both] = (earlier, kind)

    def _constant(self, word: str, _: Tree) -> str:
        """Real domains use constants that only their problems declare, or that nothing does."""
        name = self.object_names.setdefault(word.lower(), word)
        self.objects.setdefault(name, ROOT)
        return name

    def _type(self, declared: Tree | str | None, form: Tree) -> str:
        if isinstance(declared, list):
            if head(declared) != "either" or len(declared) < 2:
                self.source.fail(declared, f"expected a type or (either ...), but found {brief(declared)}")
            options = [self._type(option, form) for option in declared[1:]]
            union = self._type(" or ".join(options), form)
            for option in set(options) - {union}:
                self._add_parent(option, union)
            return union
        name = self.type_names.setdefault(declared.lower(), declared) if declared else ROOT
        self.types.setdefault(name, ())
        return name

    def _add_parent(self, kind: str, parent: str) -> None:
        if parent not in self.types[kind]:
            self.types[kind] += (parent,)


def _as_read_before(domain: Domain) -> Domain:
    """The problems of one domain share all that is compiled from it, unless they change it, as by a metric."""
    slot = _last_read(domain.name, *domain.types, *domain.predicates, *domain.actions)
    slot[:] = [kept := next((last for last in slot if last == domain), domain)]
    return kept


@lru_cache(maxsize=16)
def _last_read(*names: str) -> list[Domain]:
    return []


def _sections(source: Source, kind: str, known: tuple[str, ...]) -> tuple[str, dict[str, list[Tree]]]:
    name, sections = source.sections(kind)
    for keyword, (first, *_) in sections.items():
        if keyword in _REFUSED:
            source.fail(first, f"{_REFUSED[keyword]} cannot be planned with: found {brief(first[:2])}")
        if keyword not in known:
            source.fail(first, f"a {kind} has no section {keyword}{suggestion(keyword, known)}")
    return name, sections


def _denies(formula: Formula, predicates: Collection[str], negated: bool = False) -> bool:
    if isinstance(formula, Atom):
        return negated and formula.predicate in predicates
    return any(_denies(part, predicates, negated != isinstance(formula, Not)) for part in children(formula))
