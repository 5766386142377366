"""One adapter for houses and PDDL worlds, tested on worlds and wordings that it never saw."""

from __future__ import annotations

import random
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, partial
from itertools import islice, pairwise
from statistics import mean
from typing import Any

import wayword
from benchmarks import changes, pddl_samples
from wayword.adapter.candidates import Edit, candidates
from wayword.adapter.in_worlds import Laid, goal_of
from wayword.adapter.reader import EditReader, as_spoken
from wayword.adapter.situation import Situation
from wayword.adapter.trained import Adapter
from wayword.adapter.training.generating import FRILLS, Pair, Wordings, bundled_wordings, generated_pairs
from wayword.adapter.training.judging import judge_pairs
from wayword.adapter.training.reader_fitting import Settings, lessons, train_reader
from wayword.adapter.word_vectors import WordVectors
from wayword.adapter.world_terms import WorldTerms
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.words.closed_classes import NUMBERS, ORDINALS
from wayword.grounding.edit.draft import draft_of
from wayword.grounding.edit.meanings import Meanings
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import all_of
from wayword.planner.replay import Replay
from wayword.results import Result
from wayword.worlds.world import World

WORLDS: dict[str, Callable[[], World]] = {
    **{name: partial(wayword.load_world, name) for name in ("flat", "clinic", "hospital")},
    "blocks": lambda: pddl_samples.blocks(6)[0],
    "gripper": lambda: pddl_samples.gripper(4)[0],
    "freight": lambda: pddl_samples.freight(4)[0],
}
TAUGHT = {"flat": 0.55, "clinic": 0.25, "blocks": 0.2}  # as shares of the pairs
TESTED = {"validation": ("flat", "gripper"), "test": ("hospital", "freight")}
SHARES = ("right", "asks_or_refuses", "wrong_unasked")


@cache
def terms_of(name: str) -> WorldTerms:
    return WorldTerms(WORLDS[name]())


def wordings(*splits: str) -> Wordings:
    """Each kind's are dealt 60:20:20 by a fixed shuffle."""
    dealt = {frill: list(bundled_wordings()[frill]) for frill in FRILLS}
    for kind in (kind for kind in bundled_wordings() if kind not in FRILLS):
        listed = list(bundled_wordings()[kind])
        random.Random(kind).shuffle(listed)
        fifth = len(listed) // 5
        parts = {"test": listed[:fifth], "validation": listed[fifth : 2 * fifth], "training": listed[2 * fifth :]}
        dealt[kind] = [pattern for split in splits for pattern in parts[split]]
    return dealt


def measure(split: str, sizes: tuple[int, int], vectors: WordVectors, runs: Sequence[Settings]) -> dict[str, Any]:
    """`sizes` are the pairs for training, and those for testing in each world. There is a run for each seed."""
    known, overlap = wordings("training", *["validation"] * (split == "test")), Overlap()
    examples = (
        Laid(pair.source, pair.change, terms_of(name)).example(pair.wanted)
        for name, share in TAUGHT.items()
        for pair in islice(generated_pairs(terms_of(name), "training", known), round(share * sizes[0]))
    )
    taught, _ = lessons(overlap.noted(example.situation, example.right) or example for example in examples)
    readers = [train_reader(taught, vectors, settings) for settings in runs]
    figures = {}
    for name in TESTED[split]:
        terms = terms_of(name)
        familiar = list(islice(generated_pairs(terms, split, known), sizes[1]))
        planned = list(islice(_with_plans(generated_pairs(terms, split, wordings(split)), terms.world), sizes[1]))
        pairs = [pair for pair, _ in planned]
        figures[name] = {
            "taught_wordings": by_seed([judge_pairs(reader, familiar, terms) for reader in readers]),
            **_alone(readers, overlap, pairs, terms),
            "grammar": by_seed([_adapted(planned, terms.world, None)]),
            "grammar_and_adapter": by_seed([_adapted(planned, terms.world, Adapter(each)) for each in readers]),
        }
    written = [pair for n, pair in enumerate(_written_changes()) if (n % 5 == 0) == (split == "validation")]
    written = written[:: 1 if sizes[1] > 50 else 40]
    return figures | {"written_changes": {"count": len(written), **_alone(readers, overlap, written, terms_of("flat"))}}


def by_seed(shares: Sequence[Sequence[float]]) -> dict[str, Any]:
    means = {key: round(mean(column), 4) for key, column in zip(SHARES, zip(*shares, strict=True), strict=True)}
    return means | {"right_by_seed": [round(each[0], 4) for each in shares]}


def _alone(readers: Sequence[EditReader], overlap: Overlap, pairs: Sequence[Pair], terms: WorldTerms) -> dict[str, Any]:
    deaf = [replace(reader, speaker_weight=0, rarest_word=0) for reader in readers]
    return {
        "learned": by_seed([judge_pairs(reader, pairs, terms) for reader in readers]),
        "no_speaker": by_seed([judge_pairs(reader, pairs, terms) for reader in deaf]),
        "word_overlap": round(mean(overlap.is_right(pair, terms) for pair in pairs), 4),
    }


def _with_plans(pairs: Iterator[Pair], world: World) -> Iterator[tuple[Pair, Result]]:
    for pair in pairs:
        if (wanted := wayword.plan(pair.wanted.finished, world, timeout=5)).status == "plan":
            yield pair, wanted


def _adapted(planned: Sequence[tuple[Pair, Result]], world: World, adapter: Adapter | None) -> tuple[float, ...]:
    """Through `adapt`, with its defaults. A plan is right, even if only proposed, when it and the wanted one each meet
    the other's goal. Where no change is asked for, to offer none is right."""
    right = asks = wrong = 0
    for pair, wanted in planned:
        result = wayword.adapt(pair.change, pair.source.finished, world, adapter=adapter)
        offered = result.proposed or result
        agrees = offered.status == "plan" and _meets(offered, wanted) and _meets(wanted, offered)
        right += agrees or (pair.kind == "keep" and offered.status != "plan")
        asks, wrong = asks + (result.status != "plan"), wrong + (result.status == "plan" and not agrees)
    return right / len(planned), asks / len(planned), wrong / len(planned)


def _meets(done: Result, asked: Result) -> bool:
    assert asked.formula
    assert done.formula
    world = done.start.for_goal(all_of([done.formula, asked.formula]))
    run = Replay(world)
    for action in done.actions:
        run.take(action)
    return run.trace.holds(world.spelt_out(asked.formula))


def _written_changes() -> Iterator[Pair]:
    """The grammar's own examples, written apart from the adapter's wordings. Many are more than one edit."""
    world = terms_of("flat").world
    reader = Meanings(world, Deadline())
    draft = cache(lambda text: draft_of(wayword.parse(text, world), reader))
    for name, source, change, wanted in changes.cases():
        if name == "flat" and wanted not in set(changes.STATUSES) - {"unchanged"}:
            try:
                yield Pair(draft(source), change, draft(source if wanted == "unchanged" else wanted))
            except NotUnderstood:
                continue


class Overlap:
    """The baseline: the candidate for which the change shares most words with a taught sentence for such an edit.

    It has the adapter's candidates, its training pairs, and its links from words to things and to verbs.
    """

    def __init__(self) -> None:
        self._taught: dict[object, set[frozenset[object]]] = defaultdict(set)
        self._counts = Counter[object]()

    def noted(self, situation: Situation, right: Sequence[Edit]) -> None:
        for sort, words in (self._described(situation, edit) for edit in right):
            self._taught[sort].add(words)
            self._counts[sort] += 1

    def is_right(self, pair: Pair, terms: WorldTerms) -> bool:
        laid = Laid(pair.source, pair.change, terms)

        @cache
        def score(sort: object, words: frozenset[object]) -> tuple[float, int]:
            shares = (len(words & other) / len(words | other) for other in self._taught[sort])
            return max(shares, default=0), self._counts[sort]

        edits = sorted(candidates(laid.situation), key=lambda e: score(*self._described(laid.situation, e)))
        return goal_of(next(filter(None, map(laid.after, reversed(edits))))) == goal_of(pair.wanted)

    @staticmethod
    def _described(situation: Situation, edit: Edit) -> tuple[object, frozenset[object]]:
        steps = [step for step in (edit.step, edit.other) if step is not None and step < len(ORDINALS)]
        numbers = {[*table][step] for table in (NUMBERS, ORDINALS) for step in steps}
        words = ["<number>" if word in numbers else word for word in as_spoken(situation, edit)]
        phrases = situation.verbs[edit.job.verb].phrases if edit.job else ()
        is_said = any(set(words).issuperset(phrase) for phrase in phrases)
        is_alike = edit.new and edit.old and situation.things[edit.new].kind == situation.things[edit.old].kind
        sort = edit.kind, edit.slot > 0, is_said, bool(is_alike) and "<new>" not in words
        return sort, frozenset([*words, *pairwise(words)])
