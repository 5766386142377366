"""What follows "=>" in a pattern: jobs made out of its numbered mentions, and how its jobs relate."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, field

from wayword.grounding.neural.labels import CLASSES
from wayword.learning.parser.examples import Job, Mention, Token, new_job

MOODS = {"never": "never", "keep": "keep", "leave": "leave", "is": "test", "is-asked": "test", "isnt": "test not"}
_ORDERS = {"after": "after", "or": "or", "any": "any order", "strictly": "not before", "singly": "once each"}
_TIES = {"promptly": "whenever next", "only-next": "only next"}
_BOUNDS = ("at", "exactly", "more", "fewer")


@dataclass
class Parts:
    """What one pattern has named."""

    jobs: dict[str, list[Job]] = field(default_factory=dict)
    mentions: dict[str, Mention] = field(default_factory=dict)
    references: dict[str, str] = field(default_factory=dict)
    verbs: dict[str, int] = field(default_factory=dict)  # each job's place among the tokens

    def related(self, relations: Sequence[Sequence[str]], tokens: Sequence[Token]) -> list[Job]:
        """Applies the relations, and gives the jobs that they spell out."""
        for number, referred in self.references.items():
            mention, source = self.mentions[number], self.mentions[referred]
            mention.refers, mention.plural = source, source.plural
            if source.plural and mention.tokens[0].text == "it":
                mention.tokens[0].text = "them"
        made: list[Job] = []
        for name, *words in relations:
            if any(word.isdigit() and word not in self.mentions for word in words):
                continue  # its mention was optional
            if any(word in CLASSES["act"] for word in words[:2]):
                job = self._job(words, made)
                job.verb = tokens[self.verbs[name]] if name in self.verbs else None
                self.jobs[name] = [job]
                made.append(job)
            else:
                self._relate(name, *words)
        return made

    def _job(self, words: list[str], earlier: list[Job]) -> Job:
        mood, (act, *rest) = (MOODS[words[0]], words[1:]) if words[0] in MOODS else ("do", words)
        job = new_job(act, mood)
        job.roles = {role: self.mentions[n] for role, n in zip(["object", *rest[1::2]], rest[::2], strict=False)}
        job.shares_object = bool(rest) and any(other.roles.get("object") is job.roles["object"] for other in earlier)
        return job

    def _relate(self, name: str, word: str, *rest: str) -> None:
        jobs, others = self.jobs.get(name, []), self.jobs.get(rest[0], []) if rest else []
        if word == "never":
            for job in jobs:
                job.classes["mood"] = "never"
        elif word in _BOUNDS:
            jobs[0].classes["bound"] = " ".join([word, *rest])
        elif not (jobs and others):
            return
        elif word in _ORDERS:
            jobs[0].classes["order"], jobs[0].follows = _ORDERS[word], others[-1]
        else:
            for other in others:
                other.classes["mood"] = "test not" if other.classes["mood"] == "test not" else "test"
            for job in jobs:
                job.classes["tie"], job.depends = _TIES.get(word, word), others[0]
