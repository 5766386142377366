"""The frame parser's readings of a text. The checker gives each its belief."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from time import monotonic

from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.decide import LIKELY
from wayword.grounding.listening.heard import HeardText
from wayword.grounding.listening.trimming import Dropped
from wayword.grounding.neural.decoding import Labelling
from wayword.grounding.neural.frame_clauses import verb_for
from wayword.grounding.neural.onnx_model import SHIPPED, load_model
from wayword.grounding.neural.readings import Framed, Frames
from wayword.grounding.outcomes import Grounder, Reading
from wayword.worlds.lexicon.vocabulary import lexicon_of

MOST_CHECKS = 3
# Words that only hold a sentence together, so that a reading accounts for them without saying them.
_LINKING = """a an the it them me you i and then so but please to in into on onto at of for from with through over
    up down out off here is are be been has have do does not don't can could would will should must ought
    need needs want wants go goes get gets times time""".split()  # noqa: SIM905
_SURE, _POSSIBLE = 0.7, 0.05  # shares of the frame parser's own belief


class FrameProposer:
    def __init__(self, heard: HeardText, ground: Grounder, *, has_chores: bool) -> None:
        self._heard, self._world, self._ground, self._has_chores = heard, heard.world, ground, has_chores

    @cached_property
    def _frames(self) -> Frames:
        began = monotonic()
        model = load_model(Path(self._world.parser_source or SHIPPED))
        self._heard.deadline.extend(monotonic() - began)
        return Frames(self._heard.words, self._world, model, has_chores=self._has_chores)

    def readings(self) -> Iterator[Reading]:
        ranked = self._frames.readings(self._ground, self._heard.deadline)[:MOST_CHECKS]
        best = ranked[0].reading
        if isinstance(best.outcome, NotUnderstood) and best.outcome.code == "endless":
            yield best
        if best.tree and (own := self._frames.in_own_verbs(ranked[0], self._ground)):
            yield self._checked(own)
        for framed in ranked:
            reading = framed.reading
            if reading.tree and reading.belief >= _POSSIBLE and (reading is best or reading.fits):
                yield self._checked(framed)

    def chore(self) -> Reading | None:
        """The whole text as one household chore, in a world that has those."""
        reading = next(self._frames.chores(self._ground), None) if self._has_chores else None
        return reading and replace(reading, notes=self._heard.notes(reading))

    def _checked(self, framed: Framed) -> Reading:
        heard, frames, labelling, share = self._heard, self._frames, framed.labelling, framed.reading.belief
        guessed = self._guessed_verbs(labelling)
        if taught := self._taught(framed, guessed):
            # The listener knows nothing of these words, so it hears them as the verbs that they stand for.
            heard = heard.hearing_as(taught)
        # A word that nothing knows is not used, even if it is taken for mere grammar.
        unknown = self._tagged(labelling, "cue").intersection(heard.unknown).difference(guessed)
        wording = frames.wording(labelling)
        reading = heard.checked(framed.reading, wording, self._tagged(labelling, "aside") | unknown)
        guesses = [f"I guessed at {heard.quoted([place])}." for place in guessed if place not in taught]
        if beyond := heard.quoted(self._tagged(labelling, "beyond")):
            guesses.append(f"I cannot take {beyond} into account.")
        unread = [p for p in self._tagged(labelling, "cue") - unknown if heard.words[p].text not in wording.split()]
        if unread and reading.belief < LIKELY:
            guesses.append(f"I may have missed what you mean by {heard.quoted(unread)}.")
        # A word that the listener takes for a remark must at least be within a mention.
        is_remark_lost = not heard.remarks.isdisjoint(self._tagged(labelling, "cue"))
        # Before the first job's thing, people put a request in countless ways. After it, any word may matter.
        first = min(frames.words[job.anchor - 1].start for job in labelling.frames)
        verbs = heard.places(frames.words[job.verb - 1] for job in labelling.frames if job.verb)
        later = (heard.words[p] for p in self._tagged(labelling, "cue") - verbs - heard.harmless)
        is_word_lost = any(w.start > first and w.text not in (*_LINKING, *re.findall(r"\w+", wording)) for w in later)
        is_shaky = share < _SURE or is_remark_lost or is_word_lost or frames.unaccounted(labelling) or not reading.fits
        belief = min(reading.belief, LIKELY + share / 4) if is_shaky else reading.belief
        # The checker is least reliable on conditions, and on bans beside jobs.
        jobs = labelling.frames
        is_intricate = any(job.tie in ("if", "unless") for job in jobs) or {"do", "never"} <= {job.mood for job in jobs}
        reading = replace(reading, drops_much=reading.drops_much or is_intricate, by_frames=True)
        return replace(reading, guesses=(*reading.guesses, *guesses), belief=belief)

    def _tagged(self, labelling: Labelling, tag: str) -> Dropped:
        words = (self._frames.words[position - 1] for position in labelling.tagged(tag))
        return self._heard.places(word for word in words if tag == "aside" or word.text[0].isalnum())

    def _guessed_verbs(self, labelling: Labelling) -> list[int]:
        """A job with no verb is anchored at a small word, such as "off" or "needs", and that is no guess."""
        heard, things = self._heard, lexicon_of(self._world).things
        places = sorted(heard.places(self._frames.foreign_verbs(labelling)))
        return [place for place in places if place in heard.unknown or things.is_noun(heard.words[place].text)]

    def _taught(self, framed: Framed, guessed: list[int]) -> dict[int, str]:
        """The verbs that a user's own parser was trained on, each with the verb that it stands for."""
        heard, frames = self._heard, self._frames
        if not self._world.parser_source or framed.reading.belief < _SURE:
            return {}
        taught = load_model(Path(self._world.parser_source)).details.taught
        if taught is None:  # an older file has no list, but it shows in what the shipped parser is less sure of
            shipped = Frames(heard.words, self._world, load_model()).readings(self._ground, heard.deadline)[0].reading
            is_new = shipped.tree != framed.reading.tree or 1 - shipped.belief > 2 * (1 - framed.reading.belief)
            taught = [word.text for word in heard.words] if is_new else []
        acts = {
            place: job.act for job in framed.labelling.frames for place in heard.places([frames.words[job.verb - 1]])
        }
        return {place: verb_for(acts[place]) for place in guessed if heard.words[place].text in taught}
