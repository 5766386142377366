"""Saying, asking, and finding something out in order to report it."""

from __future__ import annotations

from wayword.grammar.generate.from_trees import listing
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.goals.acts.messages import spoken, third_person
from wayword.grounding.goals.acts.sparing import looking_inside
from wayword.grounding.goals.clause_jobs import ClauseJobs
from wayword.grounding.goals.events import lasting
from wayword.grounding.goals.jobs import Job
from wayword.grounding.goals.schedule import Part
from wayword.grounding.outcomes import Unclear
from wayword.grounding.questions import answer_in, to_the_speaker
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.naming import Namer
from wayword.grounding.reference.scene import Scene
from wayword.logic.formulas import TRUE, Does, Formula, Term, map_children
from wayword.logic.instructions import (
    SPEAKER,
    Clause,
    Description,
    Do,
    InOrder,
    Inquiry,
    Message,
    Reference,
    Tell,
    nodes,
)

_THE_TIME = ("the time", "time", "what time it is", "what the time is", "the current time")


class Speech:
    """`instruction` is the whole order, which may say further on who is to hear what was found."""

    def __init__(self, scene: Scene, discourse: Discourse, jobs: ClauseJobs, instruction: Clause) -> None:
        self._scene, self._world, self._discourse, self._jobs = scene, scene.world, discourse, jobs
        self._instruction = instruction
        self._found: dict[object, tuple[str, list[Job]]] = {}  # what each inquiry gives, and the jobs that find it out

    def tell(self, clause: Tell, earlier: list[Job]) -> Part:
        """`earlier` are the jobs that were said before it."""
        content = clause.content
        if isinstance(content, Message):
            hearer = clause.hearer or self._met() or SPEAKER
            jobs = self._jobs.addressing(hearer, "ask" if clause.asks else "say", "goal")
            jobs = [job for job in jobs if not job.is_member or job.terms[0] != self._world.profile.speaker]
            for job in jobs:
                job.effect = _with_text(job.effect, self._words(clause, content, job.terms[0], several=len(jobs) > 1))
            if clause.asks:
                name = Namer(self._scene).short
                asked = listing([name(term) for job in jobs for term in job.terms if isinstance(term, str)])
                self._found[clause] = f"I have asked {asked or 'them'}, and have the reply.", jobs
            return Part(jobs)
        if clause.asks:
            raise NotUnderstood("I cannot tell what I am to ask.")
        part = Part()
        self._forget_all_but(earlier)
        if content:
            self._found.clear()
            part = self._looking(content, earlier)
        if not self._found and earlier:  # "do it and let me know"
            self._found[clause] = "I have done it.", list(earlier)
        if not self._found:
            raise NotUnderstood("I cannot tell what I am to report.")
        part.include(self._report(clause.hearer or SPEAKER))
        return part

    def inquiry(self, clause: Inquiry, earlier: list[Job]) -> Part:
        self._forget_all_but(earlier)
        part = self._looking(clause, earlier)
        is_told_later = any(isinstance(node, Tell) and node.content is None for node in nodes(self._instruction))
        if not is_told_later and self._world.profile.speaker in self._world.objects:
            part.include(self._report(SPEAKER))
            self._found.clear()
        return part

    def _forget_all_but(self, earlier: list[Job]) -> None:
        """Readings that were tried and not chosen have left findings too."""
        self._found = {key: found for key, found in self._found.items() if set(found[1]) <= set(earlier)}

    def _report(self, hearer: Reference) -> Part:
        text = " ".join(dict.fromkeys(text for text, _ in self._found.values()))
        jobs = self._jobs.addressing(hearer, "say", "goal")
        for job in jobs:
            is_speaker = job.terms[0] == self._world.profile.speaker
            job.effect = _with_text(job.effect, to_the_speaker(text) if is_speaker else text)
        return Part(jobs, order=[(sources, jobs) for _, sources in self._found.values()])

    def _looking(self, clause: Inquiry, earlier: list[Job]) -> Part:
        discourse = self._discourse
        if not self._scene.lexicon.senses("look at", ["object"]):
            raise NotUnderstood(
                "The robot of this world cannot look or speak. Ask the question on its own.", "unsupported"
            )
        discourse.clause += 1
        known = len(discourse.mentions)
        found = answer_in(clause, self._scene, discourse)
        about = {
            name for mention in discourse.mentions[known:] for term in mention.terms for name in discourse.scope(term)
        }
        changing = (job for job in earlier if not job.visit and lasting(job.effect) != TRUE)
        changed = {name for job in changing for term in job.terms for name in discourse.scope(term)}
        if not changed.isdisjoint({*about, *found.things, *found.places}):
            raise Unclear("I cannot say beforehand what I will see of things that I am to change. Ask me afterwards.")
        if found.value is False and self._is_a_precaution(clause):
            discourse.confirm(f"What I am to check first is not so. {found.text}")
        visited = discourse.settled(discourse.visited) if discourse.visited else None
        places: list[Term] = [*found.places] or [visited or self._world.facts.of(self._world.profile.robot_in)[0][1]]
        if isinstance(visited, str) and len(places) > 1 and all(visited in self._world.holders(str(p)) for p in places):
            places = [visited]
        jobs = [Job(Does("look", (place,)), (place,), step=clause) for place in places]
        self._found[clause] = found.text, jobs
        inside = {holder for name in found.things for holder in self._world.holders(name)}
        return looking_inside(jobs, inside, self._world)

    def _is_a_precaution(self, clause: Inquiry) -> bool:
        """ "Check that she is inside before you lock the door" may well mean not to, if she is not."""
        pairs = (node.parts for node in nodes(self._instruction) if isinstance(node, InOrder) and len(node.parts) == 2)
        return any(
            clause in nodes(check)
            and not any(isinstance(node, Do) for node in nodes(check))
            and not any(isinstance(node, Tell) for node in nodes(job))
            for check, job in pairs
        )

    def _met(self) -> Reference | None:
        visited = self._discourse.settled(self._discourse.visited) if self._discourse.visited else None
        if visited is None or not all(map(self._world.is_person, self._discourse.scope(visited))):
            return None
        return Description(visited if isinstance(visited, str) else f"?{visited.name}", "name")

    def _words(self, clause: Tell, message: Message, hearer: Term, *, several: bool) -> str:
        world, discourse = self._world, self._discourse
        if message.form == "topic" and not clause.asks:
            return self._own_words(message.text)
        speaker = world.profile.speaker
        said = {name for mention in discourse.mentions for term in mention.terms for name in discourse.scope(term)}
        others = [name for name in said if world.is_person(name) and name not in (speaker, *discourse.scope(hearer))]
        named = [
            word
            for word in message.text.split()
            if self._scene.lexicon.things.is_person(word.strip(".,")) and word.lower() not in ("me", "i")
        ]
        text = spoken(
            message,
            sender=None if hearer == speaker else "the person who sent me" if speaker == SPEAKER.noun else speaker,
            asks=clause.asks,
            to_several=several,
        )
        if message.form != "quotation" and third_person(message.text) and (named or (others and not several)):
            discourse.confirm(f'I took "he" or "she" to be the hearer, and so will say: "{text}"')
        return text

    def _own_words(self, topic: str) -> str:
        if words := self._scene.lexicon.phrase(topic):
            return words
        if topic.lower() in _THE_TIME:
            minutes = int(self._world.clock // 60)
            return f"It was {minutes // 60 % 24:02}:{minutes % 60:02} when I was asked."
        raise Unclear(
            f'I do not know what to say for "{topic}". Give me the words, or add them to the lexicon.', "unsupported"
        )


def _with_text(effect: Formula, text: str) -> Formula:
    if isinstance(effect, Does):
        return Does(effect.action, (*effect.args, text))
    return map_children(effect, lambda part: _with_text(part, text))
