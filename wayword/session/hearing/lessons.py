"""Which turns teach the speaker's own words: a description of the last job, or a rewording that was then done."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from wayword.grounding.decide import Interpretation
from wayword.grounding.exact import agreement
from wayword.grounding.outcomes import Reading
from wayword.grounding.translating import forms
from wayword.logic.formulas import Atom, Not, free_variables, walk
from wayword.logic.instructions import Do
from wayword.logic.utterances import Answer, Order, SmallTalk
from wayword.results import YES_OR_NO, Option
from wayword.session.brake import has_stop_word
from wayword.session.hearing.gist import in_words
from wayword.session.hearing.speaker import Speaker
from wayword.session.jobs import Job
from wayword.session.replies import REWORD, Choice, Reply
from wayword.teaching.words.by_conversation import Lesson, Notebook, lesson
from wayword.teaching.words.deeds import Act, Stage

_DESCRIPTION = re.compile(r"\s*(?:you(?: have|'ve)?(?: just)?|(?:that's|that is) called|(?:i|we) call that) (.+)", re.I)
_LEARN_OR_NOT = (Option("yes", "yes, learn that"), Option("no", "no, that is not what I meant"))
_PROMISE = "I will ask before I act on it."


@dataclass(slots=True)
class _Unclear:
    text: str
    job_before: Job | None
    is_reworded: bool = False


class Lessons:
    """What is learned here is only ever offered, to confirm, also with `guess`."""

    def __init__(self, follow: Callable[[Reading], Reply]) -> None:
        self._follow, self._notebook = follow, Notebook()
        self._unclear: dict[Speaker, _Unclear] = {}
        self._agreed: list[tuple[str, Job]] = []  # the words, and the job that was offered for them

    def notebook(self) -> Notebook:
        """With the offers that were agreed to, and have since been carried out."""
        for text, job in self._agreed:
            if learned := _lesson_of(text, job):
                self._notebook.add(learned, is_confirmed=True)
        self._agreed = [(text, job) for text, job in self._agreed if job.is_open]
        return self._notebook

    def hear(
        self, text: str, found: Interpretation, as_change: Interpretation | None, who: Speaker
    ) -> Reply | Choice | None:
        """None if the turn is to be taken as usual."""
        unclear = self._unclear.pop(who, None)
        if unclear and _is_acknowledgement(found):
            return self._reworded(unclear, who)
        if _is_clear(found) or (as_change and _is_clear(as_change)) or has_stop_word(text):
            if unclear and not unclear.is_reworded and any(isinstance(each, Order) for each in found.utterances):
                self._unclear[who] = _Unclear(unclear.text, who.job, is_reworded=True)
            return None
        if described := _DESCRIPTION.fullmatch(text):
            return self._described(described[1], who)
        self._unclear[who] = _Unclear(text, who.job)
        return self._offer(text, who)

    def _reworded(self, unclear: _Unclear, who: Speaker) -> Reply | None:
        is_done_since = unclear.is_reworded and who.job is not unclear.job_before
        if not (is_done_since and (learned := _lesson_of(unclear.text, who.job))):
            return None
        self._notebook.add(learned, is_confirmed=False)
        return Reply("told", f'Then I take "{learned.heard.said}" to mean "{learned.meant}". {_PROMISE}')

    def _described(self, said: str, who: Speaker) -> Choice | None:
        if not (learned := _lesson_of(said, who.job)) or not _tells_of_a_deed(learned):
            return None

        def take(text: str) -> Reply | None:
            if (agrees := agreement(text, who.world())) is None:
                return None
            if agrees:
                self._notebook.add(learned, is_confirmed=True)
            return Reply("told", f"Noted. {_PROMISE}" if agrees else "Then I will learn nothing from it.")

        return Choice(f'Is "{learned.heard.said}" your way of saying "{learned.meant}"?', _LEARN_OR_NOT, take)

    def _offer(self, said: str, who: Speaker) -> Choice | None:
        english = self.notebook().guess(said, who.world())
        if english is None or not _is_clear(found := who.interpreted(english)) or found.reading.tree is None:
            return None

        def take(text: str) -> Reply | None:
            if (agrees := agreement(text, who.world())) is None:
                return None
            if not agrees:
                self._notebook.reject(said, english, who.world())
                return REWORD
            self._unclear.pop(who, None)
            before, reply = who.job, self._follow(found.reading)
            if who.job and who.job is not before:
                self._agreed.append((said, who.job))
            return reply

        gist = " ".join([*map(in_words, found.utterances), *found.reading.notes])
        return Choice(f"Is this what you mean? {gist} I go by your earlier words.", YES_OR_NO, take)


def _is_clear(found: Interpretation) -> bool:
    return found.decision == "act" and not found.reading.guesses


def _is_acknowledgement(found: Interpretation) -> bool:
    return _is_clear(found) and all(each in (SmallTalk("thanks"), Answer(True)) for each in found.utterances)


def _tells_of_a_deed(learned: Lesson) -> bool:
    """ "You nabbed the cuppa" has something to teach. "You rock", "you are a star" and "you opened it" do not."""
    first, *rest = words = learned.heard.words
    is_verb = first not in learned.heard.english or len(forms(first)) > 1 or learned.meant.startswith(f"{first} ")
    return bool(rest) and is_verb and any(word not in learned.heard.english for word in words)


def _lesson_of(said: str, job: Job | None) -> Lesson | None:
    """None unless the job is done, as it was given, and asked for one deed."""
    if not (job and job.state == "done" and job.progress and job.steps) or job.order.corrected:
        return None
    parts = set(walk(job.task.goal))
    atoms = [each for each in parts if isinstance(each, Atom)]
    if len(atoms) != 1 or free_variables(atoms[0]) or not isinstance(job.task.instruction, Do):
        return None
    stage, atom = Stage(job.progress.start), atoms[0]
    deed = stage.deed(Act(atom.predicate, Not(atom) not in parts), tuple(map(str, atom.args)))
    return lesson(said, deed, stage) if deed else None
