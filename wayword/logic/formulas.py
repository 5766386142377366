"""Immutable formulas of first-order temporal logic on finite traces.

In a goal, what stands outside every temporal operator is about the last state, as in PDDL.
A temporal operator looks at the trace from its first state on.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal, TypeAlias


@dataclass(frozen=True, slots=True)
class Var:
    name: str


Term: TypeAlias = str | Var
Fact: TypeAlias = tuple[str, ...]  # a predicate, then its objects
Scope: TypeAlias = str | tuple[str, ...]  # what a variable ranges over: a type, or the objects listed
ANY = Var("_")  # in `Does`, matches every object


@dataclass(frozen=True, slots=True)
class Step:
    """One step of a plan, in the world's own names."""

    action: str
    args: tuple[str, ...] = ()

    def __str__(self) -> str:
        return f"{self.action}({', '.join(self.args)})"


@dataclass(frozen=True, slots=True)
class Atom:
    predicate: str
    args: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Does:
    """True in the state that a matching step leads to. Arguments left off the end match anything."""

    action: str
    args: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Equal:
    left: Term
    right: Term


@dataclass(frozen=True, slots=True)
class Quantity:
    """A number that the world keeps, such as `battery()` or `weight(box1)`."""

    name: str
    args: tuple[Term, ...] = ()


@dataclass(frozen=True, slots=True)
class Arithmetic:
    operator: Literal["+", "-", "*", "/"]
    left: Expression
    right: Expression


Expression: TypeAlias = float | Quantity | Arithmetic
Relation: TypeAlias = Literal["<", "<=", "==", ">=", ">"]

# Every world has these, in seconds.
CLOCK = Quantity("clock")  # when the step that led here ended. It counts from a midnight, and on past the next
STARTED = Quantity("step_start")  # when that step began; in the first state, the clock
TIME_OF_DAY = Quantity("time_of_day")  # the clock less whole days, for what holds every day
TIMES = (CLOCK, STARTED, TIME_OF_DAY)
DAY = 86_400.0


@dataclass(frozen=True, slots=True)
class Compare:
    """False if a side has no value."""

    left: Expression
    relation: Relation
    right: Expression


@dataclass(frozen=True, slots=True)
class Not:
    body: Formula


@dataclass(frozen=True, slots=True)
class And:
    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Or:
    parts: tuple[Formula, ...]


@dataclass(frozen=True, slots=True)
class Exists:
    """At least `count` different objects make the body true."""

    var: Var
    scope: Scope
    body: Formula
    count: int = 1


@dataclass(frozen=True, slots=True)
class ForAll:
    var: Var
    scope: Scope
    body: Formula


@dataclass(frozen=True, slots=True)
class Eventually:
    body: Formula


@dataclass(frozen=True, slots=True)
class Always:
    body: Formula


@dataclass(frozen=True, slots=True)
class Next:
    """There is a next state, and the body is true in it."""

    body: Formula


@dataclass(frozen=True, slots=True)
class Until:
    """`hold` is true in every state before the first in which `release` is. If `weak`, that need never come."""

    hold: Formula
    release: Formula
    weak: bool = False


Formula: TypeAlias = (
    Atom | Does | Equal | Compare | Not | And | Or | Exists | ForAll | Eventually | Always | Next | Until
)
LEAVES = (Atom, Does, Equal, Compare)
TEMPORAL = (Eventually, Always, Next, Until)
TRUE = And(())
FALSE = Or(())
MAX_DEPTH = 120  # of a formula that a user gives; work on it is recursive


def all_of(parts: Iterable[Formula]) -> Formula:
    """The conjunction, flattened and without repeats."""
    flat = tuple(dict.fromkeys(inner for part in parts for inner in conjuncts(part)))
    return FALSE if FALSE in flat else flat[0] if len(flat) == 1 else And(flat)


def any_of(parts: Iterable[Formula]) -> Formula:
    """The disjunction, flattened and without repeats."""
    flat = tuple(dict.fromkeys(inner for part in parts for inner in (part.parts if isinstance(part, Or) else [part])))
    return TRUE if TRUE in flat else flat[0] if len(flat) == 1 else Or(flat)


def negate(formula: Formula) -> Formula:
    if formula in (TRUE, FALSE):
        return FALSE if formula == TRUE else TRUE
    return formula.body if isinstance(formula, Not) else Not(formula)


def opposite(formula: Formula) -> Formula:
    """The negation, pushed one level in where a law allows it."""
    match formula:
        case And(parts):
            return any_of(map(negate, parts))
        case Or(parts):
            return all_of(map(negate, parts))
        case Exists(var, scope, body, 1):
            return ForAll(var, scope, negate(body))
        case ForAll(var, scope, body):
            return Exists(var, scope, negate(body))
        case Eventually(body):
            return Always(negate(body))
        case Always(body):
            return Eventually(negate(body))
        case Until(hold, release, weak):
            return Until(negate(release), all_of([negate(hold), negate(release)]), not weak)
    return negate(formula)


def implies(condition: Formula, consequence: Formula) -> Formula:
    return any_of([negate(condition), consequence])


def conjuncts(formula: Formula) -> list[Formula]:
    return [inner for part in formula.parts for inner in conjuncts(part)] if isinstance(formula, And) else [formula]


def children(formula: Formula) -> tuple[Formula, ...]:
    if isinstance(formula, LEAVES):
        return ()
    if isinstance(formula, (And, Or)):
        return formula.parts
    return (formula.hold, formula.release) if isinstance(formula, Until) else (formula.body,)


def map_children(formula: Formula, change: Callable[[Formula], Formula]) -> Formula:
    if isinstance(formula, LEAVES):
        return formula
    if isinstance(formula, (And, Or)):
        return type(formula)(tuple(map(change, formula.parts)))
    if isinstance(formula, Until):
        return Until(change(formula.hold), change(formula.release), formula.weak)
    if isinstance(formula, (Exists, ForAll)):
        return replace(formula, body=change(formula.body))
    return type(formula)(change(formula.body))


def walk(formula: Formula) -> Iterator[Formula]:
    """The formula and all its parts, outermost first."""
    stack = [formula]
    while stack:
        yield (part := stack.pop())
        stack.extend(reversed(children(part)))


def is_too_deep(formula: Formula) -> bool:
    depth, level = 0, [formula]
    while level and depth < MAX_DEPTH:
        depth, level = depth + 1, [part for parent in level for part in children(parent)]
    return bool(level)


def is_temporal(formula: Formula) -> bool:
    return any(isinstance(part, TEMPORAL) for part in walk(formula))


def quantities(part: Expression | Compare) -> list[Quantity]:
    if isinstance(part, (Arithmetic, Compare)):
        return quantities(part.left) + quantities(part.right)
    return [part] if isinstance(part, Quantity) else []


def map_quantities(expression: Expression, change: Callable[[Quantity], Expression]) -> Expression:
    if isinstance(expression, Arithmetic):
        left, right = map_quantities(expression.left, change), map_quantities(expression.right, change)
        return Arithmetic(expression.operator, left, right)
    return change(expression) if isinstance(expression, Quantity) else expression


def comparisons(formula: Formula) -> list[Compare]:
    return [part for part in walk(formula) if isinstance(part, Compare)]


def terms(formula: Formula) -> tuple[Term, ...]:
    """The terms that stand in this node itself."""
    if isinstance(formula, (Atom, Does)):
        return formula.args
    if isinstance(formula, Equal):
        return formula.left, formula.right
    if isinstance(formula, Compare):
        return tuple(term for quantity in quantities(formula) for term in quantity.args)
    return formula.scope if isinstance(formula, (Exists, ForAll)) and not isinstance(formula.scope, str) else ()


def named_objects(formula: Formula) -> list[str]:
    """Every object that the formula names, in order of first mention."""
    return list(dict.fromkeys(term for part in walk(formula) for term in terms(part) if isinstance(term, str)))


def free_variables(formula: Formula) -> list[Var]:
    found = [term for term in terms(formula) if isinstance(term, Var) and term != ANY]
    found += [var for part in children(formula) for var in free_variables(part)]
    bound = formula.var if isinstance(formula, (Exists, ForAll)) else None
    return [var for var in dict.fromkeys(found) if var != bound]


def substitute(formula: Formula, values: Mapping[Var, Term]) -> Formula:
    """Replace free variables, renaming a bound one that would capture a replacement."""

    def value(term: Term) -> Term:
        return values.get(term, term) if isinstance(term, Var) else term

    def bound(quantity: Quantity) -> Quantity:
        return Quantity(quantity.name, tuple(map(value, quantity.args)))

    if isinstance(formula, Atom):
        return Atom(formula.predicate, tuple(map(value, formula.args)))
    if isinstance(formula, Does):
        return Does(formula.action, tuple(map(value, formula.args)))
    if isinstance(formula, Equal):
        return Equal(value(formula.left), value(formula.right))
    if isinstance(formula, Compare):
        return Compare(map_quantities(formula.left, bound), formula.relation, map_quantities(formula.right, bound))
    if isinstance(formula, (Exists, ForAll)):
        var = formula.var
        if var in values.values():
            taken = {*values.values(), *free_variables(formula)}
            while var in taken:
                var = Var(var.name + "_")
        return replace(formula, var=var, body=substitute(formula.body, {**values, formula.var: var}))
    return map_children(formula, lambda part: substitute(part, values))
