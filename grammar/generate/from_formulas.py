"""Formulas and steps in English: the reading of a goal, and the parts of an explanation."""

from __future__ import annotations

import re
from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass, field
from operator import add

from wayword.grammar.generate.formula_numbers import comparison_text, duration_text, is_time, when_text
from wayword.grammar.generate.formula_outlines import EACH, Order, digest, grouped
from wayword.grammar.generate.from_trees import listing, number_word, with_article
from wayword.logic.formulas import (
    ANY,
    Always,
    And,
    Atom,
    Compare,
    Does,
    Equal,
    Eventually,
    Exists,
    ForAll,
    Formula,
    Next,
    Not,
    Or,
    Step,
    Term,
    Until,
    Var,
    all_of,
    conjuncts,
    is_temporal,
    negate,
    substitute,
    walk,
)
from wayword.worlds.domain import WAIT
from wayword.worlds.lexicon.entries import X
from wayword.worlds.lexicon.spelling import name_parts, plural, sounds_plural, with_s
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_PLACEHOLDERS = "xyzw"
_PLACEHOLDER = re.compile(r"\?(at|[xyzw])\b")
_UNSAID = re.compile(r"(?: (?:in|on|with|at|to))? something$")
_PARTICLE_FIRST = re.compile(r"^(up|on|off) it$")
_OPPOSITES = ("off", "closed", "unlocked")
_MOST_LISTED = 8
_MOST_NAMED = 5
_MOST_PARTS = 12
_MANY_STEPS = 3


@dataclass
class Wording:
    """`name` says an object in English."""

    world: World
    name: Callable[[str], str]
    _variables: dict[Var, list[str]] = field(default_factory=dict)  # a first mention, then the later ones
    _examples: dict[Var, str] = field(default_factory=dict)
    _several: set[Term] = field(default_factory=set)  # variables that stand for a list

    def goal(self, goal: Formula) -> str:
        """Short enough to check at a glance: each sequence once, and things of which the same is said in one list."""
        found = digest(goal)
        for choice in found.choices:
            self._introduce(choice)
        said = [self._order(order) for order in found.orders[: _MOST_PARTS + 1]]
        said += [f"in the end {self._together(found.finals)}"] if found.finals else []
        said += [self._each(*group) for group in grouped(found.limits)[: _MOST_PARTS + 1]]
        return "; ".join(said[:_MOST_PARTS] + ["and so on"] * (len(said) > _MOST_PARTS)) or "nothing is asked"

    def _wide_noun(self, names: Sequence[str]) -> str:
        return "rooms" if self.world.objects[names[0]] == self.world.objects[names[-1]] == "room" else "things"

    def _order(self, order: Order) -> str:
        said, known = [], list[Formula]()
        for milestone in order[:_MOST_PARTS]:
            facts = conjuncts(milestone.fact)
            new = [fact for fact in facts if fact not in known or isinstance(fact, Does)]
            said.append(self._together(new or facts))
            known = facts
        if len(order) == 1:
            is_plain = any(isinstance(part, Does) or is_time(part) for part in conjuncts(order[0].fact))
            return said[0] if is_plain else f"at some point {said[0]}"
        joints = ["first ", *(", and right after that " if each.at_once else ", then " for each in order[1:])]
        return "".join(map(add, joints, said)) + ", and so on" * (len(order) > _MOST_PARTS)

    def _together(self, parts: Sequence[Formula]) -> str:
        """What is so at one moment. A step says what it gives, so that is not said again."""
        match parts:
            case [Does("leave", (person,)), Atom(_, (led, room)), *rest] if person == led:
                more = f" and {self._together(rest)}" if rest else ""
                return f"the robot leads {self._term(person)} to {self._term(room)}{more}"
        times = [part for part in parts if is_time(part)]
        steps = {part.args[:1] for part in parts if isinstance(part, Does)}
        facts = [part for part in parts if part not in times and not _is_result(part, steps)]
        groups = grouped(facts or times)
        said = [words for group in groups[: _MOST_LISTED + 1] if (words := self._each(*group))]
        when = f" {when_text(times, self.world.clock)}" if times and facts else ""
        return (_some_of(said, "and", len(groups) * (len(groups) > _MOST_LISTED)) or "anything goes") + when

    def _by_cases(self, cases: Sequence[Formula]) -> str:
        """Goals that depend on which thing is chosen."""
        said = []
        for parts in map(conjuncts, cases):
            choice = self._choice(parts[0])
            rest = self.goal(all_of(part for part in parts if not self._choice(part)))
            said.append(f"with {choice} chosen: {rest}")
        return "; or ".join(said)

    def _is_case(self, goal: Formula) -> bool:
        return isinstance(goal, And) and is_temporal(goal) and bool(self._choice(goal.parts[0]))

    def _choice(self, test: Formula) -> str:
        match test:
            case Equal(Var(), str() as name):
                return self.name(name)
            case Not(Equal(Var(), str())):
                return "another"
        return ""

    def _each(self, pattern: Formula, names: Sequence[str]) -> str:
        if len(names) < 2:
            return self.formula(substitute(pattern, {EACH: names[0]}) if names else pattern)
        is_ban = isinstance(pattern, Always | Until) or (isinstance(pattern, Not) and isinstance(pattern.body, And))
        is_ban &= len(names) > _MOST_NAMED or not self._is_subject(pattern)
        self._examples[EACH] = names[0]
        self._variables[EACH] = [self._some(names, "or" if is_ban else "and"), "it"]
        self._several = set() if is_ban else {EACH}
        return self.formula(pattern)

    def _is_subject(self, pattern: Formula) -> bool:
        """Whether the sentence for it starts with the things themselves, and not with the robot."""
        first = next((part for part in walk(pattern) if isinstance(part, Atom | Does | Or)), None)
        return (
            isinstance(first, Atom)
            and first.args[:1] == (EACH,)
            and lexicon_of(self.world).entries.say.get(first.predicate, "?x")[:2] == "?x"
        )

    def _some(self, names: Sequence[str], joint: str) -> str:
        """A whole kind by its noun, and a long list by its first few."""
        things = lexicon_of(self.world).things
        noun = things.label(names[0])
        kind = things.find(noun, plural=True).own if len(names) > 2 else ()
        if len(kind) == len(names) and all(name in kind for name in names):
            return f"any {noun}" if joint == "or" else f"all {number_word(len(names))} {plural(noun)}"
        if joint == "or" and len(names) > _MOST_NAMED:
            is_kind = all(things.label(name) == noun for name in names[:: len(names) // _MOST_NAMED])
            return f"any of {len(names):,} {plural(noun) if is_kind else self._wide_noun(names)}"
        shown = names[: _MOST_NAMED - (len(names) > _MOST_NAMED)]
        return listing([*map(self.name, shown), *[f"{len(names) - len(shown):,} more"] * (shown != names)], joint)

    def step(self, step: Step) -> str:
        return self._action(step.action, step.args)

    def formula(self, formula: Formula, denial: str = "") -> str:
        """`denial` is "not" or "never", to say that the formula is false."""
        match formula:
            case Not(Eventually() as body) if not denial and (counted := _times(body)):
                limit = {1: "once", 2: "twice"}.get(counted[1] - 1, f"{number_word(counted[1] - 1)} times")
                return f"it comes about at most {limit} that {self.formula(counted[0])}"
            case Not(Equal(Var() as one, Var() as other)) if not denial and self._is_new(one) != self._is_new(other):
                mentions = self._variables[one if self._is_new(one) else other]
                if mentions[0] != with_article(noun := mentions[1].removeprefix("that ")):
                    return self.formula(formula.body, "not")
                mentions[0] = f"another {noun}"
                return ""
            case Exists(var, scope, Atom() as body, 1) if (
                denial == "not" and isinstance(scope, str) and body.args[0] == var
            ):
                self._variables[var] = ["nothing" if scope == "thing" else f"no {scope}"]
                return self.formula(body)
            case Not(Atom(predicate, (term,))) if not denial and (word := self._opposite(predicate)):
                return self._filled(f"?x is {word}", [term])
            case Not(body) if denial != "never":
                return self.formula(body, "" if denial else "not")
            case Not(Atom() | Compare() as body):
                return self.formula(body, "always")
            case Atom(predicate, args):
                return _denied(self._fact(predicate, args), denial)
            case Does(action, args):
                return self._deed(action, args, denial)
            case Compare():
                return _denied(comparison_text(formula, self._term, self.world.clock), denial)
            case And(parts) if denial == "never" and (ban := self._conditional_ban(parts)):
                return ban
            case Equal(left, right):
                return _denied(f"{self._term(left)} is {self._term(right)}", denial)
            case Or((Atom(_, (thing, room)), And((Atom("carried"), Atom(_, (there,)))))) if (room, denial) == (
                there,
                "never",
            ):
                return f"the robot never takes {self._term(thing)} into {self._term(room)}"
            case Or((And((Atom(_, (one,)) as left, Next(Atom(_, (other,)) as right))), back)) if (
                denial == "never" and back == And((right, Next(left)))
            ):
                return f"the robot never passes between {self._term(one)} and {self._term(other)}"
            case Or(parts) if denial == "never" and (ban := self._hands_off(parts)):
                return ban
            case Or(parts) if not denial and parts and all(map(self._is_case, parts)):
                return self._by_cases(parts)
            case Or(parts) if denial and parts:
                return _some_of([self.formula(part, denial) for part in parts])
            case _ if denial:
                return f"it is {denial} so that {self.formula(formula)}"
            case And(parts) if any(map(is_time, parts)):
                return self._together(parts)
            case And(parts):
                said = [words for part in parts if (words := self.formula(part))]
                return _some_of(said) if parts else "anything goes"
            case Or(parts):
                return (
                    "either " + _some_of([self.formula(part) for part in parts], "or") if parts else "nothing will do"
                )
            case Exists() | ForAll():
                return self._quantified(formula)
            case Eventually(And((first, Eventually() as later))):
                start = self.formula(first)
                return f"at some point {start}, and {self.formula(later).replace('at some point', 'later', 1)}"
            case Eventually(body):
                return f"at some point {self.formula(body)}"
            case Always(body):
                return (
                    self.formula(body.body, "never") if isinstance(body, Not) else self.formula(negate(body), "never")
                )
            case Next(body):
                return f"one step later {self.formula(body)}"
            case Until(hold, Always(after), True) if negate(hold) == after:
                return f"{self.formula(hold)} at the start, but never again once that has ended"
            case Until(hold, Until(after, release, True), True) if negate(hold) == after:
                return f"{self.formula(hold)} at the start, but once that ends, not again until {self.formula(release)}"
            case Until(before, And((state, Always(kept))), False) if state == kept == negate(before):
                return f"at some point {self.formula(state)}, and that stays so"
            case Until(before, And((state, Until(kept, release, True))), False) if state == kept == negate(before):
                return f"at some point {self.formula(state)}, and that stays so until {self.formula(release)}"
            case Until(Not(later), release, weak):
                return f"{self.formula(later)} only {'once' if weak else 'after'} {self.formula(release)}"
            case Until(hold, release):
                return f"{self.formula(hold)} until {self.formula(release)}"
        raise TypeError(formula)

    def _opposite(self, predicate: str) -> str | None:
        """ "closed", for "not open"."""
        lexicon = lexicon_of(self.world)
        words = (word for word in _OPPOSITES if lexicon.profile.has_house_words)
        wanted = Not(Atom(predicate, (X,)))
        return next((w for w in words if any(s.effect == wanted for s in lexicon.entries.adjectives.of(w))), None)

    def _deed(self, action: str, args: Sequence[Term], denial: str) -> str:
        if action not in lexicon_of(self.world).entries.steps and len(name_parts(action)) > 1:
            named = listing([self._term(arg) for arg in args if arg != ANY])
            verb = {"": "does", "not": "does not do"}.get(denial, f"{denial} does")
            return f'the robot {verb} "{" ".join(name_parts(action))}"' + f" with {named}" * bool(named)
        verb, space, rest = _UNSAID.sub("", self._action(action, args)).partition(" ")
        rest = f"{rest} down" if (action, len(args)) == ("put", 1) else _PARTICLE_FIRST.sub(r"it \1", rest)
        verb = f"does not {verb}" if denial == "not" else f"{denial} {with_s(verb)}".strip()
        return f"the robot {verb}{space}{rest}"

    def _conditional_ban(self, parts: Sequence[Formula]) -> str:
        """ "the robot never opens anything while it is holding the laptop"."""
        if isinstance(parts[-1], Eventually):
            return f"once {self.formula(all_of(parts[:-1]))}, {self.formula(parts[-1].body, 'never')}"
        match parts:
            case [*before, Not(state), Next(later)] if {*conjuncts(state)} <= {*conjuncts(later)}:
                said = self.formula(state)
                others = [self.formula(p) for p in (*before, *conjuncts(later)) if p not in conjuncts(state)]
                return f"it never comes about that {said}" + f" while {_some_of(others)}" * bool(others)
        first, *rest = parts
        if isinstance(first, Or) and all(isinstance(part, Does) for part in first.parts) and isinstance(rest[0], Atom):
            first, *rest = Does("put", rest[0].args), *rest[1:]  # any of the steps that set it down there
        if not isinstance(first, Atom | Does | Or) or any(map(is_temporal, parts)):
            return ""
        ban, times = self.formula(first, "never"), [part for part in rest if is_time(part)]
        others = [self.formula(part) for part in rest if part not in times]
        return " ".join(
            [ban, *[f"while {_some_of(others)}"] * bool(others), when_text(times, self.world.clock)]
        ).strip()

    def _is_new(self, var: Var) -> bool:
        return len(self._variables.get(var, ())) > 1

    def _hands_off(self, banned: Sequence[Formula]) -> str:
        """A long list of steps that are all about one thing."""
        named = [[arg for arg in part.args if arg != ANY] for part in banned if isinstance(part, Does | Atom)]
        if len(banned) < _MANY_STEPS or len(named) < len(banned) or any(args != named[0][:1] for args in named):
            return ""
        is_tool = any(isinstance(part, Does) and part.args[0] == ANY for part in banned)
        return f"the robot never {'uses' if is_tool else 'handles'} {self._term(named[0][0])}"

    def _quantified(self, formula: Exists | ForAll) -> str:
        self._introduce(formula)
        if (
            isinstance(formula, ForAll)
            and is_temporal(formula)
            and formula.scope
            and not isinstance(formula.scope, str)
        ):
            self._variables[formula.var][0] = self._some(formula.scope, "or")
        return self.formula(formula.body)

    def _introduce(self, formula: Exists | ForAll) -> None:
        scope, things = formula.scope, lexicon_of(self.world).things
        count = formula.count if isinstance(formula, Exists) else 0
        noun = scope if isinstance(scope, str) else things.label(scope[0]) if scope else "thing"
        if isinstance(scope, str) or (
            scope and len(kind := things.find(noun, plural=True).own) == len(scope) and scope[-1] in kind
        ):
            first = {0: f"every {noun}", 1: with_article(noun)}.get(
                count, f"each of {number_word(count)} {plural(noun)}"
            )
        else:
            options = _some_of([self.name(name) for name in scope[: _MOST_LISTED + 1]], "and", len(scope))
            options = options if len(scope) <= _MOST_LISTED else f"{len(scope):,} {self._wide_noun(scope)}"
            first = {0: "each", 1: "one"}.get(count, f"each of {number_word(count)}") + f" of {options or 'no things'}"
            noun = noun if all(things.label(name) == noun for name in scope[:_MOST_LISTED]) else "one"
        self._variables[formula.var] = [first, f"that {noun}"]
        self._examples.update({formula.var: scope[0]} if scope and not isinstance(scope, str) else {})

    def _term(self, term: Term) -> str:
        if isinstance(term, str):
            return self.name(term) if term in self.world.objects else f'"{term}"'
        mentions = self._variables.get(term, ["something"])
        return mentions.pop(0) if len(mentions) > 1 else mentions[0]

    def _fact(self, predicate: str, args: Sequence[Term]) -> str:
        words = " ".join(name_parts(predicate))
        plain = {0: f"{words} holds", 1: f"?x is {words}", 2: f"?x is {words} ?y"}.get(len(args))
        if predicate in self.world.domain.types and predicate not in self.world.domain.predicates:
            plain = f"?x is {with_article(words)}"
        template = lexicon_of(self.world).entries.say.get(predicate, plain)
        return (
            self._filled(template, args) if template else f"{words} holds of {listing([self._term(a) for a in args])}"
        )

    def _action(self, action: str, args: Sequence[Term]) -> str:
        if action == WAIT.name and args and isinstance(args[0], str) and args[0].replace(".", "", 1).isdigit():
            return f"wait for {duration_text(float(args[0]))}"
        if action == "follow" and len(args) == 2 and self.world.profile.has_house_words:
            return self._filled("follow ?x to ?y", args)
        if template := lexicon_of(self.world).entries.steps.get(action):
            return self._filled(template, args)
        return f"{' '.join(name_parts(action))} {', '.join(self._term(arg) for arg in args if arg != ANY)}".strip()

    def _filled(self, template: str, args: Sequence[Term]) -> str:
        def value(found: re.Match[str]) -> str:
            if found[1] == "at":
                return self._preposition(args)
            position = _PLACEHOLDERS.index(found[1])
            return self._term(args[position]) if position < len(args) else "something"

        if args and self._is_plural(args[0]):
            template = template.replace("?x is ", "?x are ", 1)
        return _PLACEHOLDER.sub(value, template)

    def _is_plural(self, term: Term) -> bool:
        """ "the scissors"."""
        return term in self._several or (term in self.world.entities and sounds_plural(self.name(str(term))))

    def _preposition(self, args: Sequence[Term]) -> str:
        names = [arg if isinstance(arg, str) else self._examples.get(arg, "") for arg in args]
        return self.world.preposition(*names[:2]) if len(names) > 1 else "in"


def _is_result(literal: Formula, steps: Collection[tuple[Term, ...]]) -> bool:
    atom = literal.body if isinstance(literal, Not) else literal
    return isinstance(atom, Atom) and atom.args in steps


def _times(formula: Formula) -> tuple[Formula, int] | None:
    """The state and the count, if the formula says that a state comes about several separate times."""
    states: list[Formula] = []
    while isinstance(formula, Eventually):
        *first, last = conjuncts(formula.body) or [formula.body]
        states.append(all_of(first) if isinstance(last, Eventually | Next) else formula.body)
        formula = last.body if isinstance(last, Next) else last
    if len(states) > 1 and len(set(states)) == 1 and isinstance(states[0], Does):
        return states[0], len(states)
    alternates = all(state == (negate(states[0]) if i % 2 else states[0]) for i, state in enumerate(states))
    return (states[0], (len(states) + 1) // 2) if alternates and len(states) > 1 and len(states) % 2 else None


def _denied(statement: str, denial: str) -> str:
    if not denial:
        return statement
    if verb := next((verb for verb in (" is ", " are ") if verb in statement), None):
        if statement.startswith("any ") and denial == "never":
            return statement.replace("any of", "none of", 1).replace("any ", "no ", 1).replace(verb, f"{verb}ever ", 1)
        return statement.replace(verb, f"{verb}{denial} ", 1)
    if " can " in statement and denial == "not":
        return statement.replace(" can ", " cannot ", 1)
    return f"it is {denial} so that {statement}"


def _some_of(parts: list[str], joint: str = "and", total: int = 0) -> str:
    if (total := total or len(parts)) > _MOST_LISTED:
        parts = [*parts[:_MOST_LISTED], f"{total - _MOST_LISTED} more"]
    return listing(parts, joint)
