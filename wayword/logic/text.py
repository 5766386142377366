"""The text form of formulas, which reads back as the same formula."""

from __future__ import annotations

import json
import math
import re
from collections.abc import Callable
from functools import cache
from typing import TYPE_CHECKING, Any

from wayword.logic.arithmetic import number_text
from wayword.logic.errors import InputError
from wayword.logic.formulas import (
    FALSE,
    MAX_DEPTH,
    TRUE,
    Always,
    And,
    Arithmetic,
    Atom,
    Compare,
    Does,
    Equal,
    Eventually,
    Exists,
    Expression,
    ForAll,
    Formula,
    Next,
    Not,
    Or,
    Quantity,
    Term,
    Until,
    Var,
    children,
    free_variables,
    implies,
    is_too_deep,
)

if TYPE_CHECKING:
    from lark import Lark

MAX_LENGTH = 10_000_000
TOO_DEEP = f"the formula is nested more than {MAX_DEPTH} deep"

_GRAMMAR = r"""
?formula: disjunction | disjunction "implies" formula -> implies
    | "exists" variable scope ":" formula -> exists
    | "at" "least" name variable scope ":" formula -> at_least
    | "forall" variable scope ":" formula -> forall
?disjunction: conjunction ("or" conjunction)*
?conjunction: until ("and" until)*
?until: unary | unary "until" until | unary "unless" until -> unless
?unary: "not" unary -> not_ | "eventually" unary -> eventually | "always" unary -> always | "next" unary -> next_
    | "(" formula ")" | "true" -> true | "false" -> false
    | predicate arguments -> atom | "does" predicate arguments -> does | term "=" term -> equal
    | sum RELATION sum -> compare
?sum: product | sum ADDITIVE product -> arithmetic
?product: factor | product MULTIPLICATIVE factor -> arithmetic
?factor: NUMBER -> number | predicate arguments -> quantity | "[" sum "]"
!?predicate: name | "in" -> keyword | "at" -> keyword
arguments: "(" (term ("," term)*)? ")"
?scope: "in" name | "in" "{" (name ("," name)*)? "}" -> listed
?term: name | variable
variable: VARIABLE
name: NAME | NUMBER | STRING -> quoted
RELATION: /[<>]=?|==/
ADDITIVE: /[-+]/
MULTIPLICATIVE: /[*\/]/
NUMBER.2: /-?[0-9]+(\.[0-9]+)?(e[-+]?[0-9]+)?(?![\w-])/
VARIABLE: /\?[\w-]+/
NAME: /\w[\w-]*/
STRING: /"([^"\\\x00-\x1f]|\\["\\\/bfnrt]|\\u[0-9a-fA-F]{4})*"/
%ignore /\s+/
"""
_KEYWORDS = frozenset(re.findall(r'"([a-z]+)"', _GRAMMAR))
_BARE = re.compile(r"\w[\w-]*|[0-9]+\.[0-9]+")
_PREFIXES = {Not: "not", Eventually: "eventually", Always: "always", Next: "next"}
_QUANTIFIER, _OR, _AND, _UNTIL, _UNARY = range(5)

_MEANINGS: dict[str, Callable[..., Any]] = {
    "implies": implies,
    "exists": Exists,
    "at_least": lambda count, var, scope, body: Exists(var, scope, body, _count(count)),
    "forall": ForAll,
    "disjunction": lambda *parts: Or(parts),
    "conjunction": lambda *parts: And(parts),
    "until": Until,
    "unless": lambda hold, release: Until(hold, release, weak=True),
    "not_": Not,
    "eventually": Eventually,
    "always": Always,
    "next_": Next,
    "true": lambda: TRUE,
    "false": lambda: FALSE,
    "atom": Atom,
    "does": Does,
    "equal": Equal,
    "compare": lambda left, relation, right: Compare(left, relation.value, right),
    "arithmetic": lambda left, operator, right: _shallow(Arithmetic(operator.value, left, right)),
    "number": lambda token: _number(token),
    "quantity": Quantity,
    "arguments": lambda *terms: terms,
    "listed": lambda *names: names,
    "variable": lambda token: Var(token[1:]),
    "name": str,
    "keyword": str,
    "quoted": json.loads,
}


def show(formula: Formula) -> str:
    return _show(formula, _QUANTIFIER)


def read(text: str) -> Formula:
    from lark import UnexpectedInput

    if len(text) > MAX_LENGTH:
        raise InputError(f"the formula has {len(text):,} characters; the limit is {MAX_LENGTH:,}")
    try:
        formula: Formula = _parser().parse(text)  # type: ignore[assignment]
    except UnexpectedInput as error:
        ended = getattr(getattr(error, "token", None), "type", None) == "$END"
        cause = "it ends too early" if ended else f"it cannot be read at line {error.line}, column {error.column}"
        shown = f":\n{error.get_context(text).rstrip()}" if text.strip() and not ended else ""
        raise InputError(f"not a formula, such as in(mug1, sink): {cause}{shown}") from None
    except RecursionError:  # 'implies' compares its sides
        raise InputError(TOO_DEEP) from None
    if is_too_deep(formula):
        raise InputError(TOO_DEEP)
    if free := free_variables(formula):
        raise InputError(f"the formula uses ?{free[0].name} outside any 'exists' or 'forall' that introduces it")
    return formula


@cache
def _parser() -> Lark:
    from lark import Lark, Transformer

    methods = {rule: staticmethod(lambda parts, make=make: make(*parts)) for rule, make in _MEANINGS.items()}
    return Lark(_GRAMMAR, start="formula", parser="lalr", transformer=type("Meaning", (Transformer,), methods)())


def _count(text: str) -> int:
    if not (text.isascii() and text.isdigit() and len(text) <= 6):
        raise InputError(f"'at least' takes a whole number under a million, not {str(text)!r}")
    return int(text)


def _number(text: str) -> float:
    if not math.isfinite(number := float(text)):
        raise InputError(f"the number {text[:20]} is too large")
    return number


def _shallow(expression: Arithmetic) -> Arithmetic:
    level = [expression]
    for _ in range(MAX_DEPTH):
        if not (level := [side for part in level for side in (part.left, part.right) if isinstance(side, Arithmetic)]):
            return expression
    raise InputError(TOO_DEEP)


def show_expression(expression: Expression, context: int = 0) -> str:
    """Square brackets group, since round ones would begin a formula."""
    if isinstance(expression, Quantity):
        return _call(expression.name, expression.args)
    if not isinstance(expression, Arithmetic):
        return number_text(expression)
    level = int(expression.operator in "*/")
    left, right = show_expression(expression.left, level), show_expression(expression.right, level + 1)
    text = f"{left} {expression.operator} {right}"
    return f"[{text}]" if level < context else text


def _call(name: str, args: tuple[Term, ...]) -> str:
    return f"{name if name in ('in', 'at') else _term(name)}({', '.join(map(_term, args))})"


def _show(formula: Formula, context: int) -> str:
    text, level = _layout(formula)
    return f"({text})" if level < context else text


def _layout(formula: Formula) -> tuple[str, int]:
    """The text, and how tightly it binds."""
    match formula:
        case Atom(name, args) | Does(name, args):
            return f"{'does ' if isinstance(formula, Does) else ''}{_call(name, args)}", _UNARY
        case Compare(first, relation, second):
            return f"{show_expression(first)} {relation} {show_expression(second)}", _UNARY
        case Equal(left, right):
            return f"{_term(left)} = {_term(right)}", _UNARY
        case And(()) | Or(()):
            return "true" if formula == TRUE else "false", _UNARY
        case And(parts):
            return " and ".join(_show(part, _UNTIL) for part in parts), _AND
        case Or(parts):
            return " or ".join(_show(part, _AND) for part in parts), _OR
        case Until(hold, release, weak):
            return f"{_show(hold, _UNARY)} {'unless' if weak else 'until'} {_show(release, _UNTIL)}", _UNTIL
        case Exists(var, scope, body) | ForAll(var, scope, body):
            word = "forall"
            if isinstance(formula, Exists):
                word = "exists" if formula.count == 1 else f"at least {formula.count}"
            over = _term(scope) if isinstance(scope, str) else "{" + ", ".join(map(_term, scope)) + "}"
            return f"{word} {_term(var)} in {over}: {show(body)}", _QUANTIFIER
    return f"{_PREFIXES[type(formula)]} {_show(children(formula)[0], _UNARY)}", _UNARY


def _term(term: Term) -> str:
    if isinstance(term, Var):
        return f"?{term.name}"
    return term if _BARE.fullmatch(term) and term not in _KEYWORDS else json.dumps(term, ensure_ascii=False)
