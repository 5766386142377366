"""The grammar's readings of a text with words dropped, mended or linked. The checker gives each its belief."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from itertools import islice, product

from wayword.grammar.generate.from_trees import say, statement
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.decide import LIKELY
from wayword.grounding.exact import ExactReader
from wayword.grounding.listening.heard import HeardText
from wayword.grounding.listening.linking import links
from wayword.grounding.listening.trimming import Dropped, runs
from wayword.grounding.neural.mentions import things_spoken_of
from wayword.grounding.outcomes import Grounded, Reading, ordered
from wayword.grounding.remarks import heeding_faults, remarks_in, with_exclusions
from wayword.logic.utterances import Change, Order, Report, Rule, Signal, WorldQuestion
from wayword.worlds.lexicon.vocabulary import lexicon_of

MOST_PARSES, MOST_CHECKS = 24, 3  # of one kind of proposal
_MOST_LINKED, _SHORTEST_LINKED = 2, 3  # unknown words in a text, and letters in each
_CLEAR_DISAGREEMENT = 0.15
_AGREEMENT_WITH_REMARKS = 0.7  # the grammar may have taken a remark for a part of the job
_PRONOUNS = ("it", "them", "him", "her")
_HANDING_OVER = frozenset({"you", "so", ".", ";"})
_TURNING = _HANDING_OVER | {",", "and", "but", "just"}
_SOMETHING = ("something", "anything")
_NEEDS = ("to drink", "to eat", "to clean with", "to cover with", "to write with", "to cut with")


class GrammarProposer:
    def __init__(self, heard: HeardText, reader: ExactReader) -> None:
        self._heard, self._reader, self._trimmer = heard, reader, heard.trimmer
        self._read: dict[Dropped, Reading] = {}

    def refusal(self) -> NotUnderstood | None:
        """Of the text less its harmless words, which points at those that matter."""
        is_left = len(self._heard.harmless) < len(self._heard.words)
        outcome = self._without(self._heard.harmless).outcome if is_left else None
        return outcome if isinstance(outcome, NotUnderstood) and outcome.code != "empty" else None

    def marked(self) -> Iterator[Reading]:
        """With slips mended, and the words dropped that the listener marks."""
        return self._trimmed(self._trimmer.marked())

    def nearby(self) -> Iterator[Reading]:
        return self._trimmed(self._trimmer.nearby())

    def resolved(self) -> Iterator[Reading]:
        """Less an opening remark, with "it" spelt out as a thing that the remark speaks of."""
        heard, words = self._heard, self._heard.words
        for clause in list(self._trimmer.clauses())[1:]:
            dropped = self._trimmer.with_loose_joint(heard.harmless.union(range(clause.start)))
            pronoun = next(
                (p for p in range(clause.start, len(words)) if words[p].text in _PRONOUNS and p not in dropped), None
            )
            if pronoun is None or not dropped.issuperset(heard.unknown):
                continue
            things = [text for text, _ in things_spoken_of(words[: clause.start], heard.world)][:MOST_CHECKS]
            readings = [({pronoun: text}, self._without(dropped, {pronoun: text})) for text in things]
            if readings := [each for each in readings if _is_whole(each[1])]:
                yield from (
                    heard.checked(reading, heard.kept(dropped, linking), dropped) for linking, reading in readings
                )
                return

    def linked(self) -> Iterator[Reading]:
        """With each unknown word taken for a known one of like spelling or meaning."""
        heard = self._heard
        places = [place for place in heard.unknown if place not in heard.harmless]
        if not 0 < len(places) <= _MOST_LINKED:
            return
        said = [heard.words[place].text for place in places]
        if min(map(len, said)) < _SHORTEST_LINKED:
            return
        options = product(*([*heard.respeller.spelt_like(w), *links(w, heard.world, heard.listener)] for w in said))
        linkings = (dict(zip(places, option, strict=True)) for option in options)
        readings = ((linking, self._without(heard.harmless, linking)) for linking in linkings)
        for linking, reading in islice((each for each in readings if _is_whole(each[1])), MOST_CHECKS):
            guesses = [f'I took {heard.quoted([place])} to mean "{word}".' for place, word in linking.items()]
            checked = heard.checked(reading, heard.kept(heard.harmless, linking), heard.harmless)
            yield replace(checked, guesses=(*checked.guesses, *guesses))

    def needs(self) -> Iterator[Reading]:
        """With what follows "something", up to the end of its clause, taken for each of the usual needs."""
        heard = self._heard
        for clause in self._trimmer.clauses():
            if start := next((place for place in clause if heard.words[place].text in _SOMETHING), None):
                purpose = range(start + 1, clause.stop)
                options = (heard.harmless, heard.harmless.union(range(clause.start)))
                found = (list(self._for_each_need(start, purpose, each - {start, *purpose})) for each in options)
                yield from next(filter(None, found), [])

    def _for_each_need(self, start: int, purpose: range, dropped: Dropped) -> Iterator[Reading]:
        heard = self._heard
        for need in _NEEDS:
            linking = dict.fromkeys(purpose, "") | {start: f"something {need}"}
            if _is_whole(reading := self._without(dropped, linking)) and reading.tree:
                checked = heard.checked(reading, heard.kept(dropped.union(purpose), linking), dropped)
                yield replace(
                    checked, guesses=(f'I took {heard.quoted([start, *purpose])} to mean "something {need}".',)
                )

    def part(self) -> Reading | None:
        """What is left of a request, less the clauses that cannot be followed. The checker has no say in this."""
        heard = self._heard
        for dropped in self._trimmer.parts()[:MOST_PARSES]:
            reading = self._without(dropped)
            if reading.tree and _is_whole(reading) and (left := heard.quoted(self._left_out(dropped))):
                notes = heard.notes(reading, dropped - self._left_out(dropped))
                guesses = (f"I cannot follow {left}, so I would leave that out.",)
                return replace(reading, notes=notes, guesses=guesses, belief=0)
        return None

    def own_share(self) -> Reading | None:
        """The order in "Ann can wash it herself. Fetch the towel" and "Ann has her hands full, so fetch the towel"."""
        heard, said = self._heard, [word.text for word in self._heard.words]
        for clause in list(self._trimmer.clauses())[1:]:
            start = next((place for place in clause if said[place] not in _TURNING), None)
            if start is None or _HANDING_OVER.isdisjoint(said[clause.start : start]):
                continue
            reading = self._without(frozenset(range(start)))
            if reading.tree and _is_whole(reading):
                guess = f"I took {heard.quoted(range(clause.start))} to be no job of mine."
                return replace(reading, notes=(), guesses=(guess,), belief=0)
        return None

    def _left_out(self, dropped: Dropped) -> Dropped:
        return frozenset(place for run in runs(dropped) if not self._heard.harmless.issuperset(run) for place in run)

    def weighed(self, exact: Reading) -> Reading:
        """A whole reading that fits nothing may be a misreading. It stands unless the checker clearly disagrees."""
        agreement = self._heard.agreement(say(exact.tree)) if exact.tree else 1.0
        needed = _AGREEMENT_WITH_REMARKS if self._heard.remarks else _CLEAR_DISAGREEMENT
        return exact if agreement >= needed else replace(exact, belief=agreement)

    def beside_remarks(self, exact: Reading) -> Reading:
        """The grammar read it whole, but only the checker can tell whether the rest bears on the order."""
        assert exact.tree is not None
        heard, remarks = self._heard, remarks_in(exact)
        checked = heard.checked(exact, say(exact.tree), heard.harmless)
        reports = [f'"{statement(each.fact)}"' for each in remarks if isinstance(each, Report)]
        if heard.remarks or not heard.harmless or len(reports) < len(remarks):
            return replace(checked, guesses=(f"I am not sure how {', '.join(reports) or 'the rest'} bears on it.",))
        return replace(checked, drops_much=True)

    def excluding(self, bare: Reading) -> Iterator[Reading]:
        """Ways of obeying a remark that the reading leaves out. Any of them is a guess."""
        heard = self._heard
        if not isinstance(bare.outcome, Grounded):
            return
        for clause in self._trimmer.clauses():
            if (heard.harmless | heard.remarks).isdisjoint(clause):  # a job that cannot be done is no remark
                continue
            things = (thing for _, thing in things_spoken_of(heard.words[clause.start : clause.stop], heard.world))
            thing = next((each for each in things if not lexicon_of(heard.world).things.is_person(each.noun)), None)
            for tree in with_exclusions(bare.outcome.instruction, thing, heard.world) if thing else ():
                if (reading := ordered(tree, self._reader.ground)).fits:
                    guess = f"That is what I made of {heard.quoted(clause)}."
                    yield replace(heard.checked(reading, say(tree)), guesses=(guess,))

    def _trimmed(self, options: Iterable[Dropped]) -> Iterator[Reading]:
        heard = self._heard
        untried = islice((each for each in options if each not in self._read), MOST_PARSES)
        readings = ((dropped, self._without(dropped)) for dropped in untried if dropped or heard.mendings)
        for dropped, reading in islice((each for each in readings if self._is_worth_checking(each[1])), MOST_CHECKS):
            yield heard.checked(reading, heard.kept(dropped, {}), dropped)
        if (marked := self._read.get(heard.harmless)) and is_ambiguous(marked):
            yield marked

    def _is_worth_checking(self, reading: Reading) -> bool:
        """A request is not to be heard as a report or a bare phrase."""
        kinds = Order | Rule | WorldQuestion | Change | Signal
        may_be_request = any(isinstance(each, kinds) for each in reading.utterances)
        return bool(reading.utterances) and (may_be_request or self._heard.request_share < LIKELY)

    def _without(self, dropped: Dropped, linking: Mapping[int, str] | None = None) -> Reading:
        heard, words = self._heard, self._heard.words
        if not linking and dropped in self._read:
            return self._read[dropped]
        heard.deadline.check()
        changes = {place: words[place].text for place in heard.mendings} | dict(linking or {})
        respelt = {(words[p].start, words[p].end): word for p, word in changes.items() if p not in dropped}
        respelt |= {(words[run[0]].start, words[run[-1]].end): "" for run in runs(dropped)}
        reading = self._reader.read(respelt)
        if remarks_in(reading):  # unless they are heeded, a shorter text has to be found
            reading = heeding_faults(reading, heard.world, self._reader.ground) or Reading(())
        if not linking:
            self._read[dropped] = reading
        return reading


def is_ambiguous(reading: Reading) -> bool:
    return isinstance(reading.outcome, NotUnderstood) and reading.outcome.code == "ambiguous"


def _is_whole(reading: Reading) -> bool:
    return bool(reading.utterances) and reading.fits
