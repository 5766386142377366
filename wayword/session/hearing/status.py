"""Answers about the robot's own work: what it is doing, what comes next, and what it has done."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress

from wayword.grammar.generate.from_trees import listing, sentence
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.lowering import ground
from wayword.grounding.outcomes import Talk, Unmatched
from wayword.grounding.questions import things_named, to_the_speaker
from wayword.logic.edits import noun_phrase
from wayword.logic.formulas import TRUE, Eventually, is_temporal, named_objects
from wayword.logic.instructions import SPEAKER, Clause, Description, Pronoun, Role, nodes
from wayword.logic.utterances import WorkQuestion
from wayword.planner.execution.progress import Progress
from wayword.session.dispatcher import Dispatcher
from wayword.session.hearing.help import help_for
from wayword.session.jobs import Job, time_of_day, verbs_of
from wayword.session.task import wording
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_MOST_LISTED = 8


def jobs_about(clause: Clause, jobs: Sequence[Job], world: World, talk: Talk) -> list[Job]:
    """Those that share the most with the words: first their things, then their verb. With only "it", any job."""
    fillers = [node.filler for node in nodes(clause) if isinstance(node, Role) and node.filler != SPEAKER]
    described = [filler for filler in fillers if not isinstance(filler, Pronoun)]
    wanted = [set(things_named(each, world, talk)) for each in described]
    nouns = [each.noun if isinstance(each, Description) else "" for each in described]

    def fit(job: Job) -> int:
        things = set(named_objects(job.task.goal))
        said = {node.noun for node in nodes(job.wording) if isinstance(node, Description)}
        if not all(names & things or (noun in said and not things) for names, noun in zip(wanted, nouns, strict=True)):
            return 0
        return 1 + bool(verbs_of([clause]) & verbs_of([job.wording]))

    fits = {job: fit(job) for job in jobs}
    return [job for job in jobs if fits[job] == max(1, *fits.values())]


class StatusReport:
    def __init__(self, dispatcher: Dispatcher, world: World, talk: Talk, *, is_stopped: bool) -> None:
        self._dispatcher, self._run, self._world, self._talk = dispatcher, dispatcher.run, world, talk
        self._is_stopped = is_stopped

    def answer(self, question: WorkQuestion) -> str:
        match question.kind:
            case "doing":
                return self._doing()
            case "next":
                return self._next()
            case "jobs":
                jobs = self._dispatcher.open[:_MOST_LISTED]
                return " ".join(f"Job {job.id}, {job.state}: {_quoted(job)}." for job in jobs) or "I have no jobs."
            case "going":
                return self._going()
            case "did":
                return self._did(question.job)
            case "done":
                return self._done()
            case "why":
                return self._why()
            case "how long":
                return self._how_long(question.job)
            case "battery":
                level = self._world.number(("battery",))
                return "I have no battery to speak of." if level is None else f"My battery is at {level:.0f}%."
            case "time":
                return f"It is {time_of_day(self._world.clock)}."
            case "help":
                return help_for(self._world)
            case "rules":
                rules = [f'"{rule}"' for rule in self._run.rules]
                return f"My rules: {'; '.join(rules)}." if rules else "I have no standing rules."
            case "finished":
                return self._finished()
            case "which done":
                return self._which_done(question.job)
            case "asked":
                return self._asked(question.job)

    def _doing(self) -> str:
        held = [_quoted(job) for job in self._dispatcher.open if job.state == "paused" or self._is_stopped]
        on_hold = f" On hold: {listing(held[:_MOST_LISTED])}." if held else ""
        if self._is_stopped:
            return f"Nothing: I have stopped.{on_hold}"
        if job := self._dispatcher.current:
            return f"Job {job.id}: {_quoted(job)}.{self._next_step(' Now I am to ')}{on_hold}"
        waiting = [job for job in self._dispatcher.open if job.state != "paused"]
        return f"Nothing just now.{f' Still open: {_quoted(waiting[0])}.' if waiting else ''}{on_hold}"

    def _next_step(self, opening: str) -> str:
        steps = self._run.plan() if self._dispatcher.current else ()
        return f"{opening}{to_the_speaker(self._run.step_text(steps[0]))}." if steps else ""

    def _next(self) -> str:
        current = self._dispatcher.current
        later = [_quoted(job) for job in self._dispatcher.queue if job is not current][:_MOST_LISTED]
        now = f"{self._next_step('Next I will ')} That is for {_quoted(current)}. " if current else ""
        return now.lstrip() + (f"Then: {'; '.join(later)}." if later else "There is nothing else after that.")

    def _going(self) -> str:
        job, steps = self._dispatcher.current, self._run.plan()
        moves = next((index for index, step in enumerate(steps) if step.action != steps[0].action), len(steps))
        if job is None or self._is_stopped or not steps:
            return "Nowhere just now."
        if self._world.profile.has_rooms and steps[0].action != "go":
            return f"Nowhere just now.{self._next_step(' I am to ')}"
        return to_the_speaker(f"I am to {self._run.step_text(steps[moves - 1])}, for {_quoted(job)}.")

    def _did(self, deed: Clause | None) -> str:
        jobs = self._dispatcher.jobs
        is_vague = deed is None or not any(isinstance(node, Description) and node != SPEAKER for node in nodes(deed))
        for job in reversed(jobs) if deed else ():
            if deed and job.progress and self._came_about(deed, job, job.progress):
                return "Yes, I did."
        about = jobs_about(deed, jobs, self._world, self._talk) if deed else jobs
        if not about:
            return "No, I did not."
        job = about[-1]
        if job.state != "done" and deed and self._has_other_result(deed, job):
            return "No, I did not."
        if job.state == "done":
            # "Did you deliver it?" is about the last job, whatever its verb. Any other deed is told as it was.
            is_it = is_vague and not (deed and self._has_other_result(deed, job))
            return f"Yes, I did: {_quoted(job)}." if is_it else f"What I did was this: {_quoted(job)}."
        return f"No, not yet. It is {job.state}." if job.is_open else f"No, I did not. {job.message}"

    def _came_about(self, deed: Clause, job: Job, progress: Progress) -> bool:
        with suppress(NotUnderstood, Unmatched):
            goal = ground(deed, job.task.heard_in(progress.start), earlier=self._talk).goal
            ever = goal if is_temporal(goal) else Eventually(goal)
            is_own = not job.used.isdisjoint(named_objects(goal)) or job.state == "done"
            return goal != TRUE and is_own and not progress.start.holds(goal) and progress.trace().holds(ever)
        return False

    def _has_other_result(self, deed: Clause, job: Job) -> bool:
        """Whether it asks after a change of state, such as "did you turn it off?", and not after a delivery."""
        lexicon = lexicon_of(self._world)
        asked, done = verbs_of([deed]), verbs_of([job.wording])
        is_delivery = all(map(lexicon.places, asked)) and any(map(lexicon.places, done))
        return bool(asked) and not (is_delivery or asked <= done)

    def _done(self) -> str:
        job = next((job for job in reversed(self._dispatcher.jobs) if job.steps), None)
        if job is None or job.progress is None:
            return "Nothing."
        words = wording(job.task.heard_in(job.progress.start))
        steps = to_the_speaker(" ".join(sentence(words.step(step)) for step in job.steps))
        return f"Job {job.id}, {_quoted(job)}, is {job.state}. My steps: {steps}"

    def _finished(self) -> str:
        jobs = self._dispatcher.jobs
        if left := [_quoted(job) for job in self._dispatcher.open]:
            return f"No, not yet. Still to do: {listing(left[:_MOST_LISTED])}."
        if jobs and jobs[-1].state == "cancelled":
            return f"I have no job left. The last, {_quoted(jobs[-1])}, was cancelled."
        if jobs and jobs[-1].state == "failed":
            return f"No, I gave up {_quoted(jobs[-1])}. {jobs[-1].message}"
        return f"Yes. My last job was {_quoted(jobs[-1])}." if jobs else "I have had no job yet."

    def _named(self, phrase: Clause | None) -> list[str]:
        said = noun_phrase(phrase)
        return things_named(said, self._world, self._talk) if said else []

    def _which_done(self, things: Clause | None) -> str:
        names, words, handling = self._named(things), wording(self._world), ("go", "pick", "look")
        steps = [step for job in self._dispatcher.jobs for step in job.steps if step.action not in handling]
        deeds = [sentence(words.step(step)) for step in steps if step.args[:1] and step.args[0] in names]
        return f"My steps so far: {to_the_speaker(' '.join(deeds[-_MOST_LISTED:]))}" if deeds else "None so far."

    def _asked(self, person: Clause | None) -> str:
        names = self._named(person)
        jobs = [job for job in self._dispatcher.jobs if job.shown().speaker in names][-_MOST_LISTED:]
        return " ".join(f"Job {job.id}, {job.state}: {_quoted(job)}." for job in jobs) or "Nothing that I recall."

    def _why(self) -> str:
        jobs = self._dispatcher.jobs
        if self._is_stopped:
            return "I was told to stop."
        job = self._dispatcher.current or (jobs[-1] if jobs else None)
        if job is None or job.state in ("failed", "asking"):
            return job.message if job else "Nothing has gone wrong."
        words = wording(self._world)
        failed = dict.fromkeys(each.step for each in job.progress.attempts if not each.worked) if job.progress else {}
        broken = [words.name(fact[1]) for fact in self._world.facts.of("out_of_order")]
        reasons = [f"I could not {words.step(step)}" for step in list(failed)[:3]]
        reasons += [f"{name} is out of order" for name in broken[:3]]
        reasons += [f'a rule says "{rule}"' for rule in self._run.rules[:3]]
        given = f", given that {listing(reasons)}" if reasons else ""
        return f"It is the shortest way that I found for {_quoted(job)}{given}."

    def _how_long(self, deed: Clause | None) -> str:
        queue = self._dispatcher.queue
        about = jobs_about(deed, queue, self._world, self._talk) if deed else queue[:1]
        if not about:
            return "I have no such job in hand." if deed else "I have no job in hand."
        if self._run.executor.is_searching:
            return "I cannot say yet, as I am still searching."
        seconds = self._dispatcher.seconds_until_done(about[0])
        if seconds is None:
            return f"I cannot say yet: {_quoted(about[0])} has {queue.index(about[0])} job(s) ahead of it."
        span = f"{seconds:.0f} seconds" if seconds < 120 else f"{seconds / 60:.0f} minutes"
        return f"About {span}, for {_quoted(about[0])}."


def _quoted(job: Job) -> str:
    return f'"{job.text}"'
