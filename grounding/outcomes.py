"""What grounding ends in: a goal, a question, or a reason why the words fit nothing in the world."""

from __future__ import annotations

from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, field, replace
from typing import TypeAlias

from wayword.grammar.refusal import NotUnderstood
from wayword.logic.formulas import Formula, Step, Term, Var
from wayword.logic.instructions import Clause, Description
from wayword.logic.utterances import Order, Span, Utterance

# Where a thing was mentioned: as a direct object, as a place or person in another role, or inside a description.
DIRECT, OBLIQUE, NESTED = range(3)


@dataclass(frozen=True, slots=True)
class Mention:
    terms: tuple[Term, ...]
    noun: str
    rank: int
    clause: int
    plural: bool = False


@dataclass(frozen=True, slots=True)
class Talk:
    """What an instruction spoke of, for a later one to point back at. `scopes` says what each variable may be."""

    mentions: tuple[Mention, ...] = ()
    places: tuple[Term, ...] = ()
    meanings: tuple[tuple[Description, tuple[Term, ...]], ...] = ()
    scopes: Mapping[Var, tuple[str, ...]] = field(default_factory=dict)

    def after(self, used: Collection[str]) -> Talk:
        """With each variable replaced by the objects that a plan used for it, or else by all that it may be."""

        def names(terms: tuple[Term, ...]) -> tuple[str, ...]:
            scopes = [self.scopes[term] if isinstance(term, Var) else (term,) for term in terms]
            return tuple(name for scope in scopes for name in [name for name in scope if name in used] or scope)

        mentions = [replace(mention, terms=names(mention.terms)) for mention in self.mentions]
        undecided = [each for each in mentions if not each.plural and len(each.terms) != 1]
        # "It" would be the thing that was never settled, so it must not reach past that to another.
        since = max((each.clause for each in undecided if each.rank == DIRECT), default=-1)
        return Talk(
            tuple(each for each in mentions if each not in undecided and each.clause > since),
            tuple(found[0] for place in self.places if len(found := names((place,))) == 1),
            tuple((description, names(terms)) for description, terms in self.meanings),
        )


@dataclass(frozen=True, slots=True)
class Question:
    """Which of the candidates the words mean. It is also the key under which its answer is kept."""

    words: str
    candidates: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Grounded:
    instruction: Clause  # with its doubtful attachments settled
    goal: Formula
    preferred: Formula  # to be met as well, if that can be done
    questions: tuple[Question, ...]  # while any is open, the goal takes whichever candidate is cheapest
    doubt: int  # 0 for a reading with nothing against it
    talk: Talk
    assumed: tuple[str, ...] = ()  # sentences for `reading`, on what was safely taken for granted
    guesses: tuple[str, ...] = ()  # sentences on what was guessed or left out: any of these forces a confirmation


class NoAntecedent(NotUnderstood):
    def __init__(self, words: str) -> None:
        super().__init__(f'I cannot tell what "{words}" refers to.')


class Unclear(NotUnderstood):
    """The likeliest reading has no certain meaning, which a less likely one that names nothing does not outweigh."""


class Unmatched(Exception):
    """The words are understood, but the thing is absent or that cannot be done to it.

    Unless `certain`, the words may have meant something else, so they are refused and not called impossible.
    """

    def __init__(self, message: str, *, certain: bool = True) -> None:
        super().__init__(message)
        self.certain = certain


Outcome: TypeAlias = Grounded | Unmatched | NotUnderstood
Grounder: TypeAlias = Callable[[Clause], Grounded]


@dataclass(frozen=True, slots=True)
class Reading:
    """What a text may mean. `tree` is all that it orders or forbids, and `outcome` what came of grounding that."""

    utterances: tuple[Utterance, ...]
    tree: Clause | None = None
    outcome: Outcome | None = None
    notes: tuple[str, ...] = ()  # a sentence for every word that was mended or passed over
    guesses: tuple[str, ...] = ()  # and for every guess, which forces a confirmation
    belief: float = 1.0  # that the speaker meant just this
    drops_much: bool = False  # the words that it passes over look as if they could matter
    in_passing: frozenset[str] = frozenset()  # the objects that those words name
    by_frames: bool = False  # the grammar did not read it, so that it has no plan proves nothing
    skipped: tuple[Span, ...] = ()  # what the grammar passed over
    others: tuple[tuple[Utterance, ...], ...] = ()  # the grammar's other parses of the same words

    @property
    def fits(self) -> bool:
        return not isinstance(self.outcome, Exception)

    def unheeded(self, steps: Iterable[Step]) -> list[str]:
        """What a plan uses unasked, though words that were passed over speak of it: "the hall floor is wet"."""
        meanings = self.outcome.talk.meanings if isinstance(self.outcome, Grounded) else ()
        asked = {name for _, names in meanings for name in names}
        return sorted(self.in_passing.intersection(name for step in steps for name in step.args) - asked)

    @property
    def doubts(self) -> tuple[str, ...]:
        return self.guesses + (self.outcome.guesses if isinstance(self.outcome, Grounded) else ())


def ordered(tree: Clause, ground: Grounder) -> Reading:
    """The reading that is just this order."""
    return Reading((Order(tree),), tree, attempt(ground, tree))


def attempt(ground: Grounder, tree: Clause) -> Outcome:
    try:
        return ground(tree)
    except (Unmatched, NotUnderstood) as failure:
        return failure
