"""Finds the lexicon's word for a formula. Objects and variables stand in the clause under their own names."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from itertools import permutations
from typing import NamedTuple

from wayword.grammar.words.closed_classes import CLOSED
from wayword.grounding.describe.demands import Choice, shape
from wayword.grounding.describe.quantities import level
from wayword.grounding.goals.events import result_of
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import (
    ANY,
    TRUE,
    And,
    Atom,
    Does,
    Formula,
    Term,
    Var,
    all_of,
    conjuncts,
    free_variables,
    negate,
    substitute,
    walk,
)
from wayword.logic.formulas import terms as terms_of
from wayword.logic.instructions import (
    OBJECT,
    SPEAKER,
    YOU,
    Again,
    Be,
    Clause,
    Description,
    Do,
    Duration,
    Message,
    Property,
    Role,
    Tell,
    Wait,
)
from wayword.worlds.domain import WAIT
from wayword.worlds.lexicon.derived import LOCATIVES
from wayword.worlds.lexicon.entries import ANY_ROLE, Sense, Senses, X, Y, changes
from wayword.worlds.lexicon.spelling import name_parts
from wayword.worlds.lexicon.vocabulary import GO_VIA

# Of verbs with the same meaning, these are said first; the others go by their order in the lexicon.
_PLAIN = ("give", "put", "go", "pick up", "turn on", "turn off", "open", "close", "slice", "heat", "lead", "carry")
_PREPOSITIONS = (OBJECT, "to", "in", "on", "at", "with")
_ANY_ROLES = (OBJECT, "with", "in", "on")
_MOST_TERMS = 5


class _Entry(NamedTuple):
    word: str
    sense: Sense
    pattern: Formula


def placeholder(term: Term) -> Description:
    return Description(f"?{term.name}" if isinstance(term, Var) else term, "name")


class Verbs:
    def __init__(self, scene: Scene, choices: Mapping[Var, Choice]) -> None:
        self._scene, self._choices, self._world = scene, choices, scene.world
        self._matches = cache(lambda formula, table: list(self._entries_for(formula, table)))

    def job(self, formula: Formula) -> Do | None:
        return next((self._do(*found) for found in self._matches(formula, "verbs")), None)

    def deed(self, formula: Formula) -> Clause | None:
        """The job, or for words and waits, which have no verb in the lexicon, the clause that asks for them."""
        match formula:
            case Does("say" | "ask" as action, (hearer, str() as text)) if self._world.profile.has_house_words:
                return Tell(placeholder(hearer), Message(text, "quotation"), asks=action == "ask")
            case Does(WAIT.name, (str() as seconds,)) if seconds.replace(".", "", 1).isdigit():
                return Wait(Duration(float(seconds)))
            case And((Does() as step, state) | (state, Does() as step)) if result_of(step, self._world.domain) == state:
                return Again(job) if (job := self.job(state)) else None
            case Atom("following", (person,)):
                return Do("follow", (Role(OBJECT, placeholder(person)),))
        return self.job(formula) or level(formula)

    def prohibited(self, formula: Formula) -> Do | None:
        """The job that "never" would rule the formula out with."""
        state = result_of(formula, self._world.domain) if isinstance(formula, Does) else None
        matches = [*self._matches(formula, "forbids"), *(self._matches(state, "forbids") if state else ())]
        matches += self._matches(state, "verbs") if state else []
        return next((self._do(*found, forbidden=True) for found in matches), None)

    def state(self, formula: Formula) -> Be | None:
        if isinstance(formula, Atom) and formula.predicate == "carried" and self._world.profile.has_holders:
            formula = Atom(self._world.profile.holding, formula.args)
        for said, negated in (formula, False), (negate(formula), True):
            for entry, values in self._matches(said, "verbs"):
                if (entry.sense.visit or entry.word == "pick up") and len(values) == 1:
                    word = "holds" if not entry.sense.visit else "in" if self._is_place(*values.values()) else "at"
                    return Be(YOU, (Property(word, placeholder(*values.values()), negated),))
            for entry, values in self._matches(said, "adjectives"):
                return Be(placeholder(values[X]), (Property(entry.word, None, negated),))
            for entry, values in self._matches(said, "relations"):
                word = self._preposition(values) if entry.word in ("in", "placed on") else entry.word
                return Be(placeholder(values[X]), (Property(word or entry.word, placeholder(values[Y]), negated),))
        return None

    def is_coined(self, job: Do) -> bool:
        """Whether its verb is only made from the name of a predicate: "live n3"."""
        senses = self._scene.lexicon.senses(job.verb, [role.word for role in job.roles])
        actions = {word for name in self._world.domain.actions for word in name_parts(name)[:1]}
        return bool(job.roles) and senses[0][0].slots[0][0] is ANY_ROLE and job.verb.split()[0] not in actions

    def is_visit(self, formula: Formula) -> bool:
        return any(entry.sense.visit for entry, _ in self._matches(formula, "verbs"))

    def _is_place(self, term: Term) -> bool:
        return not self._world.profile.has_rooms or self._world.objects[self._example(term)] == "room"

    def _example(self, term: Term) -> str:
        return self._choices[term].scope[0] if isinstance(term, Var) else term

    def _entries_for(self, formula: Formula, table: str) -> Iterator[tuple[_Entry, dict[Var, Term]]]:
        """First those that keep the order of the formula's terms, and that use its predicate's own preposition."""
        scene = self._scene
        variables = [var for var in free_variables(formula) if var != ANY]
        terms = list(dict.fromkeys(term for part in walk(formula) for term in terms_of(part) if term != ANY))
        terms = [term for term in terms if isinstance(term, str) or term in variables]
        if len(terms) > _MOST_TERMS or not all(var in self._choices and self._choices[var].scope for var in variables):
            return
        if self._world.profile.has_rooms and len(terms) == 2:  # a door is passed by leaving one room for the other
            terms += [
                fact[1] for fact in self._world.facts.matching("doorway", 1, str(terms[0])) if fact[3] == terms[1]
            ]
        names = {var: var.name for var in variables}
        wanted = shape(formula, dict(names), scene)
        entries = _index(scene, table)
        found = []
        for entry in [*entries.get(_heads(formula), ()), *entries.get(_loosened(formula, scene), ())]:
            slots = [var for _, var in entry.sense.slots]
            for chosen in permutations(terms, len(slots)) if len(terms) > 1 else [tuple(terms * len(slots))]:
                values = dict(zip(slots, chosen, strict=False))
                if len(values) == len(slots) and self._suits(entry.sense, values):
                    meant = scene.unfolded(substitute(entry.pattern, values))
                    if shape(meant, dict(names), scene) == wanted:
                        found.append((entry, values))
        spoken = {word for head in _heads(formula) for word in name_parts(head)} & set(LOCATIVES)

        def rank(match: tuple[_Entry, dict[Var, Term]]) -> tuple[bool, bool]:
            entry, values = match
            words = {entry.word, *(word for words, _ in entry.sense.slots for word in words)}
            return bool(values) and values.get(X, terms[0]) != terms[0], not spoken <= words

        yield from sorted(found, key=rank)

    def _suits(self, sense: Sense, values: Mapping[Var, Term]) -> bool:
        examples = {var: self._example(term) for var, term in values.items()}
        return all(self._scene.holds(need, examples) for need in sense.needs)

    def _is_avoided(self, entry: _Entry, values: Mapping[Var, Term]) -> bool:
        """Whether "avoid" says it. To avoid a door is not to pass through it, though one may go up to it."""
        (term,) = values.values()
        senses = self._scene.lexicon.senses("avoid", [OBJECT])
        meant = next((substitute(s.effect, {var: term}) for s, (var,) in senses if self._suits(s, {var: term})), None)
        return meant == substitute(entry.pattern, values)

    def _preposition(self, values: Mapping[Var, Term]) -> str:
        if not self._world.profile.has_holders or X not in values or Y not in values:
            return ""
        return self._world.preposition(self._example(values[X]), self._example(values[Y]))

    def _do(self, entry: _Entry, values: dict[Var, Term], *, forbidden: bool = False) -> Do:
        sense, verb = entry.sense, entry.word
        if not sense.slots:
            return Do(self._scene.lexicon.entries.say.get(next(iter(_heads(entry.pattern))), verb))
        if forbidden and len(values) == 1 and self._is_avoided(entry, values):
            return Do("avoid", (Role(OBJECT, placeholder(*values.values())),))
        own = [self._preposition(values)] if verb == "put" else []
        own += [word for word in LOCATIVES if any(word in name_parts(head) for head in _heads(entry.pattern))]
        roles = []
        for index, (words, var) in enumerate(sense.slots):
            likely = [*own, *_PREPOSITIONS] if not sense.visit else _PREPOSITIONS
            word = _ANY_ROLES[index] if words is ANY_ROLE else next((w for w in likely if w in words), min(words))
            roles.append(Role(word, placeholder(values[var])))
        if (
            verb == "put"
            and len(roles) == 2
            and roles[1].word != "next to"
            and self._world.is_person(self._example(values[Y]))
        ):
            verb, roles = "give", [roles[0], Role("to", roles[1].filler)]
        verb = "bring" if verb == "give" and roles[-1].filler == SPEAKER and not forbidden else verb
        return Do("go", (Role("via", roles[0].filler),)) if verb == GO_VIA else Do(verb, tuple(roles))


def _heads(formula: Formula) -> frozenset[str]:
    parts = (part for part in walk(formula) if isinstance(part, Atom | Does))
    return frozenset(part.predicate if isinstance(part, Atom) else f"does {part.action}" for part in parts)


def _loosened(formula: Formula, scene: Scene) -> frozenset[str]:
    heads, containment = _heads(formula), {*scene.world.profile.containment}
    return heads ^ containment if len(heads & containment) == 1 else frozenset()


def _index(scene: Scene, table: str) -> dict[frozenset[str], list[_Entry]]:
    """The senses, each under its best word, by the predicates and actions that they change."""
    key = ("words by meaning", scene.world.lexicon_source, table)
    if key not in scene.world.shared:
        entries, domain = scene.lexicon.entries, scene.world.domain
        senses: Senses = getattr(entries, table.replace("forbids", "verbs"))
        index = defaultdict(list)
        seen: set[Sense] = set()
        for word in _ranked(list(senses.phrases.values()), is_verb=senses is entries.verbs):
            for sense in (sense for sense in senses.of(word) if sense not in seen and not sense.last_resort):
                seen.add(sense)
                forbids = sense.meaning.forbids if table == "forbids" else None
                pattern = (
                    sense.effect if forbids is None else all_of(p for p in conjuncts(forbids) if changes(p, domain))
                )
                if pattern != TRUE:
                    heads = frozenset(head for head in _heads(pattern) if head not in domain.static)
                    index[heads].append(
                        _Entry(" ".join(name_parts(word)) if "-" in word or "_" in word else word, sense, pattern)
                    )
        scene.world.shared[key] = dict(index)
    found: dict[frozenset[str], list[_Entry]] = scene.world.shared[key]
    return found


def _ranked(words: Sequence[str], *, is_verb: bool) -> list[str]:
    """A verb should not be a predicate's bare name ("served"), nor a relation a word of grammar that it is not."""

    def rank(word: str) -> int:
        if not is_verb:
            return (not word.replace(" ", "").isalpha() or not word.islower()) - (
                word in CLOSED["PREPOSITION"] and word in ("in", "on", "at")
            )
        first = name_parts(word)[0] if name_parts(word) else word
        return _PLAIN.index(word) - len(_PLAIN) if word in _PLAIN else word == "avoid" or first.endswith(("ed", "ing"))

    return sorted(words, key=rank)
