"""Readings of a text that the grammar does not take as it stands. The checker gives each its belief."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import islice, product
from pathlib import Path
from time import monotonic

from wayword.grammar import parsing
from wayword.grammar.generate.from_trees import listing, say
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.decide import LIKELY
from wayword.grounding.exact import ExactReader, passed_over, quoted
from wayword.grounding.listening.exclusions import with_exclusions
from wayword.grounding.listening.linking import links
from wayword.grounding.listening.listener import Listener
from wayword.grounding.listening.respelling import Respeller
from wayword.grounding.listening.trimming import Dropped, Trimmer, runs
from wayword.grounding.neural.decoding import Labelling
from wayword.grounding.neural.labels import DENIALS
from wayword.grounding.neural.onnx_model import SHIPPED, load_model
from wayword.grounding.neural.readings import Framed, Frames, names_thing
from wayword.grounding.neural.tokenizing import Word, joined, parted, words_of
from wayword.grounding.outcomes import Grounded, Reading, ordered
from wayword.logic.deadline import Deadline
from wayword.logic.utterances import Change, Report, Signal, Utterance, WorkQuestion, WorldQuestion
from wayword.worlds.lexicon.vocabulary import lexicon_of

MOST_PARSES, MOST_CHECKS = 24, 3  # of one kind of proposal
_CLEAR_DISAGREEMENT = 0.15
_MOST_LINKED = 2  # unknown words in a text
_SURE_FRAMES, _LIKELY_FRAMES = 0.7, 0.05  # shares of the frame parser's own belief
# The speech acts that bear out each kind of utterance, other than an order.
_SUPPORT: dict[type[Utterance], tuple[str, ...]] = {
    WorldQuestion: ("question", "request", "beyond"),
    WorkQuestion: ("question", "request", "beyond"),
    Report: ("information", "change"),
    Signal: ("stop", "change", "request"),
    Change: ("change", "request", "information"),
}
_ORDERING = ("request", "rule", "change")


class Proposer:
    def __init__(self, reader: ExactReader, listener: Listener, deadline: Deadline, *, has_chores: bool) -> None:
        self._reader, self._listener, self._deadline, self._has_chores = reader, listener, deadline, has_chores
        self._text, self._world = reader.text, reader.world
        typed, respeller = words_of(reader.text), Respeller(reader.world, listener.details.usual_words)
        self._mendings = {place: found for place, word in enumerate(typed) if (found := respeller.mendings(word.text))}
        self.words = [w._replace(text=self._mendings[p][0]) if p in self._mendings else w for p, w in enumerate(typed)]
        self.acts, marks = listener.hear(self.words)
        self._unknown = self._unknown_places()
        self._trimmer = Trimmer(self.words, marks, self._unknown)
        self._read: dict[Dropped, Reading] = {}
        self.refusals: list[NotUnderstood] = []  # of the trimmed text, which point at its words better than others

    @property
    def is_request(self) -> float:
        return sum(self.acts[act] for act in _ORDERING)

    def _unknown_places(self) -> list[int]:
        starts, text = [], ""
        for place, word in enumerate(self.words):
            text += " " * (place > 0 and self.words[place - 1].end < word.start)
            starts.append(len(text))
            text += word.text
        unknown = {word.start for word in parsing.unknown_words(text, lexicon_of(self._world))}
        return [place for place, start in enumerate(starts) if start in unknown]

    def marked(self) -> Iterator[Reading]:
        """The grammar's, with slips mended and the words dropped that the listener marks."""
        whole = [frozenset[int]()] if self._mendings and not self._trimmer.harmless else []
        return self._trimmed([*whole, *self._trimmer.marked()])

    def nearby(self) -> Iterator[Reading]:
        return self._trimmed(self._trimmer.nearby())

    def parts(self) -> Iterator[Reading]:
        """What is left of a request, less the clauses that cannot be followed. The checker has no say in these."""
        for dropped in self._trimmer.parts()[:MOST_PARSES]:
            reading = self._without(dropped)
            if reading.tree and reading.fits and (left := quoted(self._written(dropped - self._trimmer.harmless))):
                notes = (*self._mended(dropped), *passed_over(self._written(dropped & self._trimmer.harmless)))
                yield replace(reading, notes=notes, guesses=(f"I cannot follow {left}, so I would leave that out.",))

    def linked(self) -> Iterator[Reading]:
        """The grammar's, with each unknown word taken for a known one of like meaning."""
        dropped = self._trimmer.harmless
        places = [place for place in self._unknown if place not in dropped]
        if not 0 < len(places) <= _MOST_LINKED:
            return
        options = product(*(links(self.words[place].text, self._world, self._listener) for place in places))
        linkings = (dict(zip(places, option, strict=True)) for option in options)
        readings = ((linking, self._without(dropped, linking)) for linking in linkings)
        for linking, reading in islice((each for each in readings if each[1].fits), MOST_CHECKS):
            guesses = [f'I took "{self.words[place].text}" to mean "{word}".' for place, word in linking.items()]
            checked = self._checked(reading, self._kept(dropped, linking), dropped)
            yield replace(checked, guesses=(*checked.guesses, *guesses))

    def weighed(self, exact: Reading) -> Reading:
        """A whole reading that fits nothing may be a misreading. It stands unless the checker clearly disagrees."""
        agreement = self._listener.agreement(self.words, say(exact.tree)) if exact.tree else 1.0
        return exact if agreement >= _CLEAR_DISAGREEMENT else replace(exact, belief=agreement)

    def beside_remarks(self, exact: Reading) -> Reading:
        """The grammar read it whole, but only the checker can tell whether the rest bears on the order."""
        assert exact.tree is not None
        checked = self._checked(exact, say(exact.tree), frozenset())
        left = quoted(self._written(self._trimmer.harmless | self._trimmer.remarks)) or "the rest of what you said"
        if self._trimmer.remarks or not self._trimmer.harmless:
            return replace(checked, guesses=(f"I am not sure how {left} bears on it.",))
        return replace(checked, notes=(*exact.notes, f"I passed over {left}."), drops_much=True)

    def excluding(self, bare: Reading) -> Iterator[Reading]:
        """Ways of obeying the remark that a reading leaves out. Any of them is a guess."""
        marked = self._trimmer.remarks or self._trimmer.harmless
        remark = max(runs(marked), key=len, default=[])
        if bare.tree is None or not remark:
            return
        tree = bare.outcome.instruction if isinstance(bare.outcome, Grounded) else bare.tree
        for changed in with_exclusions(tree, [self.words[place] for place in remark], self._world):
            if (reading := ordered(changed, self._reader.ground)).fits:
                checked = self._checked(reading, say(changed), self._trimmer.harmless.difference(remark))
                yield replace(checked, guesses=(f"That is what I made of {quoted(self._written(remark))}.",))

    def _trimmed(self, options: Iterable[Dropped]) -> Iterator[Reading]:
        checks = 0
        for dropped in islice((each for each in options if each not in self._read), MOST_PARSES):
            reading = self._without(dropped)
            if not reading.utterances or not (dropped or self._mendings):
                continue
            if (
                reading.tree is None
                and self.is_request > LIKELY
                and not isinstance(reading.utterances[0], WorldQuestion | Change | Signal)
            ):
                continue
            if reading.tree is not None and any(isinstance(each, Report) for each in reading.utterances):
                continue
            yield self._checked(reading, self._kept(dropped), dropped)
            if (checks := checks + 1) == MOST_CHECKS:
                return

    def _without(self, dropped: Dropped, linking: Mapping[int, str] | None = None) -> Reading:
        self._deadline.check()
        if not linking and dropped in self._read:
            return self._read[dropped]
        changes = {place: self.words[place].text for place in self._mendings} | dict(linking or {})
        respelt = {(self.words[p].start, self.words[p].end): word for p, word in changes.items() if p not in dropped}
        respelt |= {(self.words[run[0]].start, self.words[run[-1]].end): "" for run in runs(dropped)}
        reading = self._reader.read(respelt)
        if not linking:
            self._read[dropped] = reading
        if dropped == self._trimmer.harmless and not linking and isinstance(reading.outcome, NotUnderstood):
            self.refusals.append(reading.outcome)
        return reading

    def _kept(self, dropped: Dropped, linking: Mapping[int, str] | None = None) -> str:
        words = [word._replace(text=(linking or {}).get(place, word.text)) for place, word in enumerate(self.words)]
        return joined([word for place, word in enumerate(words) if place not in dropped]).strip(" ,.;:!?-")

    @cached_property
    def _frames(self) -> Frames:
        began = monotonic()
        model = load_model(Path(self._world.parser_source or SHIPPED))
        self._deadline.extend(monotonic() - began)
        return Frames(self.words, self._world, model, has_chores=self._has_chores)

    def framed(self) -> Iterator[Reading]:
        """The frame parser's. Where it finds no tree, it has a refusal to offer."""
        for rank, framed in enumerate(self._frames.readings(self._reader.ground)[:MOST_CHECKS]):
            reading = framed.reading
            if (
                reading.tree is None
                and rank == 0
                and isinstance(reading.outcome, NotUnderstood)
                and reading.outcome.code == "endless"
            ):
                yield reading
            if reading.tree is None or reading.belief < _LIKELY_FRAMES or (rank and not reading.fits):
                continue
            if rank == 0 and (own := self._frames.in_own_verbs(framed, self._reader.ground)):
                yield self._checked_frames(own)
            yield self._checked_frames(framed)

    def _checked_frames(self, framed: Framed) -> Reading:
        frames, labelling, share = self._frames, framed.labelling, framed.reading.belief
        aside, beyond = (
            self._places(frames.words[p - 1] for p in labelling.tagged(tag)) for tag in ("aside", "beyond")
        )
        reading = self._checked(framed.reading, frames.wording(labelling), aside)
        if self._is_taught(framed):
            return replace(
                reading,
                belief=max(reading.belief, share * (1 - self.acts["question"] - self.acts["later"]) ** 0.1),
                drops_much=False,
            )
        guesses = [f'I guessed at "{word}".' for word in self._guessed_verbs(labelling)]
        unread = (beyond | self._trimmer.remarks - aside - self._places(self._mentioned(framed))) if beyond else beyond
        if left := quoted(self._written(unread)):
            guesses.append(f"I cannot take {left} into account.")
        is_shaky = share < _SURE_FRAMES or frames.unaccounted(labelling) or not reading.fits
        belief = min(reading.belief, LIKELY + share / 4) if is_shaky else reading.belief
        return replace(reading, guesses=(*reading.guesses, *guesses), belief=belief)

    def _guessed_verbs(self, labelling: Labelling) -> list[str]:
        """A job with no verb is anchored at a small word, such as "off" or "needs", and that is no guess."""
        places, things = self._places(self._frames.foreign_verbs(labelling)), lexicon_of(self._world).things
        return [self.words[p].text for p in sorted(places) if p in self._unknown or things.is_noun(self.words[p].text)]

    def _mentioned(self, framed: Framed) -> list[Word]:
        return [self._frames.words[place - 1] for span in framed.labelling.spans.values() for place in span.positions]

    def _is_taught(self, framed: Framed) -> bool:
        """The checker knows nothing of the words that a user's own parser was trained on."""
        if not self._world.parser_source or framed.reading.belief < _SURE_FRAMES:
            return False
        shipped = Frames(self.words, self._world, load_model()).readings(self._reader.ground)[0]
        is_new = shipped.reading.tree != framed.reading.tree or shipped.reading.belief < _SURE_FRAMES
        return is_new or bool(self._guessed_verbs(framed.labelling))

    def chore(self) -> Reading | None:
        """The whole text as one household chore, in a world that has those."""
        reading = next(self._frames.chores(self._reader.ground), None) if self._has_chores else None
        return reading and replace(reading, notes=self._mended(frozenset()))

    def _places(self, parts: Iterable[Word]) -> Dropped:
        starts = {part.start for part in parts}
        return frozenset(place for place, word in enumerate(self.words) if word.start in starts)

    def _checked(self, reading: Reading, wording: str, dropped: Dropped) -> Reading:
        self._deadline.check()
        acts = _ORDERING if reading.tree else _SUPPORT.get(type(reading.utterances[0]), tuple(self.acts))
        belief = self._listener.agreement(self.words, wording) * sum(self.acts[act] for act in acts)
        spoken = frozenset(place for place in dropped if self.words[place].text[0].isalnum())
        remarks = dropped if not self._trimmer.remarks.isdisjoint(spoken) else frozenset()
        remarks = frozenset(
            place for run in runs(remarks) if not self._trimmer.remarks.isdisjoint(run) for place in run
        )
        guesses = [f"I cannot take {quoted(self._written(remarks))} into account."] if remarks else []
        guesses += [
            f'"{self._written([place])[0]}" could be {listing(options, "or")}.'
            for place, options in self._mendings.items()
            if options[1:] and place not in dropped
        ]
        said = [word.text for word in parted([self.words[place] for place in spoken])]
        drops_much = not spoken <= self._trimmer.harmless or any(
            w in DENIALS or names_thing(w, self._world) for w in said
        )
        notes = (*self._mended(dropped), *passed_over(self._written(dropped - remarks)), *reading.notes)
        return replace(reading, notes=notes, guesses=tuple(guesses), belief=belief, drops_much=drops_much)

    def _mended(self, dropped: Dropped) -> tuple[str, ...]:
        places = [place for place in self._mendings if place not in dropped]
        return tuple(f'I read "{self._written([place])[0]}" as "{self.words[place].text}".' for place in places)

    def _written(self, places: Dropped | Sequence[int]) -> list[str]:
        return [self._text[self.words[run[0]].start : self.words[run[-1]].end] for run in runs(places)]
