"""Lessons from the written groups of sentences."""

from __future__ import annotations

import random
import re
from collections.abc import Iterator, Sequence

from wayword.learning.parser.listener.corruptions import THING, content_words, corrupted, less_a_span, reworded
from wayword.learning.parser.listener.lessons import (
    Lesson,
    harmless_spans,
    less_harmless,
    less_remarks,
    pair,
    tidied,
    unmarked,
)
from wayword.learning.parser.listener.sentences import ACTS, NO_REQUEST, Group

_HESITATIONS = ("um", "uh", "er", "erm", "like", "uh,", "you know", "hmm", ", um,", ", like,", "ah", "umm", "just")
_LAST_REMARK = re.compile(r"\{[^{}]*\}(?=[.!?]*$)")
_PREPOSITION = re.compile(r"(?<!turn )\b(?:in|on|to|from|into) $")
_REASON = re.compile(r"(.*\w) ?\[, ((?:I|i|it|It|we|he|she|they|the|my)\b(?:'\w+)? \w[^][]*)\][.!]?")
_BECAUSE = ("because", "because", "because", "since", "as", "cos", "because", "cause", "seeing as", "coz", "bc")
_REPAIRS = ("no", "sorry", "i mean", "no wait", "no sorry", "oops", "er no", "actually no", "or rather", "scratch that")


class Teacher:
    """Draws lessons afresh each time, borrowing harmless words and wrong things from other groups."""

    def __init__(self, groups: Sequence[Group]) -> None:
        self._plains = [group.plain for group in groups]
        self._things = [thing for plain in self._plains for thing in THING.findall(plain.lower())]
        spans = [span for group in groups for line in group.coded("RX") for span in harmless_spans(line)]
        # One that names a thing may be an abandoned start, or have a bearing on another job.
        spans = [span for span in spans if not THING.search(span[0].lower()) or span.start() > 0]
        self._openings = [span[0] for span in spans if span.start() == 0] or ["[so]"]
        self._closings = [span[0] for span in spans if not span.string[span.end() :].strip(" .!?")] or ["[, thanks]"]
        remarks = [found[0] for group in groups for line in group.coded("X") if (found := _LAST_REMARK.search(line))]
        self._remarks = [remark for remark in remarks if not THING.search(remark.lower())] or ["{ tomorrow}"]

    def lessons(self, group: Group, chance: random.Random) -> Iterator[Lesson]:
        if chance.random() < 0.4:
            yield Lesson(group.plain, "request", is_marked=True)
        for code, line in group.lines:
            line = self.padded(line, chance) if chance.random() < 0.15 and "[" not in line else line
            yield Lesson(line, ACTS[code], is_marked=True)
            if code == "R":
                yield from self._same(line, group.plain, chance)
            elif code == "X":
                yield from self._different(line, group.plain, chance)
            elif code in NO_REQUEST and chance.random() < 0.7:
                yield pair(line, _as_an_order(line, group.plain, chance), agrees=False)
        yield from self.padded_lessons(group.plain, "request", chance)
        if chance.random() < 0.5:  # a time, a manner or a condition matters to any job
            line = chance.choice(
                [group.plain, *(line for line in group.coded("R") if not line.rstrip(".!?").endswith("]"))]
            )
            line = line.rstrip(".!?") + " " + chance.choice(self._remarks)
            yield pair(line, less_harmless(less_remarks(line)), agrees=False)
        for code, line in group.lines:
            if code in "SBC" or (code == "Q" and chance.random() < 0.4):
                yield from self.padded_lessons(line, ACTS[code], chance)

    def padded(self, text: str, chance: random.Random) -> str:
        """With harmless words added: an opening, a closing, a hesitation, a stutter or a self-correction."""
        words, things, kind = text.split(), list(THING.finditer(text)), chance.random()
        place = chance.randrange(len(words))
        if kind < 0.25 or re.search(r"[\[{]", text):
            return f"{chance.choice(self._openings)} {text}"
        if kind < 0.55:
            closing = chance.choice(self._closings)
            return text.rstrip(".!?") + " " * (closing[1] not in ",.;!? ") + closing
        if kind < 0.68:
            return (
                self.padded(f"{chance.choice(self._openings)} {text}", chance)
                if kind < 0.57
                else _with(words, place, chance.choice(_HESITATIONS))
            )
        if kind < 0.76 or not things:
            for stutter in sorted(chance.sample(range(len(words)), min(len(words), chance.choice([1, 1, 2]))))[::-1]:
                words = _with(
                    words, stutter, unmarked(" ".join(words[stutter : stutter + chance.randint(1, 2)]))
                ).split()
            return " ".join(words)
        if kind < 0.88:
            return f"{chance.choice(self._openings)} {text.rstrip('.!?')} {chance.choice(self._closings)}"
        start, comma = chance.choice(things).start(), chance.choice([",", ",", " -", "...", ""])
        repeated = _PREPOSITION.search(text[:start]) if chance.random() < 0.6 else None
        start, lead = (repeated.start(), repeated[0]) if repeated else (start, "")
        abandoned = f"{lead}{chance.choice(self._things)}{comma} {chance.choice(_REPAIRS)}{',' * bool(comma)}"
        return f"{text[:start]}[{abandoned}] {text[start:]}"

    def padded_lessons(self, plain: str, act: str, chance: random.Random) -> Iterator[Lesson]:
        text = self.padded(plain, chance)
        if chance.random() < 0.7:
            yield Lesson(text, act, is_marked=True)
        if chance.random() < 0.5 and (rest := _half_dropped(text, chance)):
            yield pair(text, rest, agrees=False)
        if chance.random() < 0.6:
            yield pair(text, less_harmless(text), agrees=True)
        elif rest := less_a_span(less_harmless(text), content_words(plain), chance):
            yield pair(text, rest, agrees=False)

    def _same(self, line: str, plain: str, chance: random.Random) -> Iterator[Lesson]:
        kept = less_harmless(line)
        if chance.random() < 0.75:
            yield pair(line, reworded(plain, chance), agrees=True)
        if "[" in line and chance.random() < 0.7:
            yield pair(line, _from_the_verb(kept, plain) if chance.random() < 0.3 else kept, agrees=True)
        if chance.random() < 0.35 and (rest := _half_dropped(line, chance)):
            yield pair(line, rest, agrees=False)
        wrong = corrupted(reworded(plain, chance), unmarked(line), self._plains, chance)
        if wrong and chance.random() < 0.55:
            yield pair(line, wrong, agrees=False)
        if chance.random() < 0.25 and (rest := less_a_span(kept, content_words(plain), chance)):
            yield pair(line, rest, agrees=False)

    def _different(self, line: str, plain: str, chance: random.Random) -> Iterator[Lesson]:
        yield pair(line, reworded(plain, chance), agrees=False)
        if "{" in line and (rest := less_harmless(less_remarks(line))) != tidied(plain):
            yield pair(line, rest, agrees=False)
        if chance.random() < 0.4:  # so that the text alone does not give the answer away
            text = line if "[" in line else self.padded(unmarked(line), chance)
            yield pair(text, less_harmless(text), agrees=True)


def with_conjunctions(group: Group, chance: random.Random) -> Group:
    """The writers mostly join a reason on with a comma. Here some have "because" or the like, after or before."""

    def joined(line: str) -> str:
        found = _REASON.fullmatch(line)
        if not found or chance.random() < 0.4:
            return line
        job, reason = found.groups()
        if chance.random() < 0.15:
            return f"[{chance.choice(_BECAUSE[:5])} {reason},] {job}"
        return f"{job}[{chance.choice(['', '', ','])} {chance.choice(_BECAUSE)} {reason}]"

    return Group(group.plain, tuple((code, joined(line)) for code, line in group.lines))


def _with(words: list[str], place: int, harmless: str) -> str:
    return " ".join([*words[:place], f"[{harmless}]", *words[place:]])


def _half_dropped(text: str, chance: random.Random) -> str | None:
    """With a thing left in that was taken back or only mentioned: beside the one that is meant, or in its place."""
    spans = [(span, found[0]) for span in harmless_spans(text) if (found := THING.search(span[0].lower()))]
    if not spans:
        return None
    span, thing = chance.choice(spans)
    before, after = less_harmless(text[: span.start()]), less_harmless(text[span.end() :])
    if not content_words(thing) - content_words(f"{before} {after}"):
        return None
    if before and after and chance.random() < 0.5:
        return f"{before} {span[0][1:].lower().partition(thing)[0]}{thing}"
    return " ".join([before, chance.choice(["and", ",", "with", "on"] if before else [""]), thing, after])


def _verb_in(text: str, plain: str) -> re.Match[str] | None:
    return re.search(rf"\b{re.escape(plain.lower().split()[0])}\b", text)


def _from_the_verb(kept: str, plain: str) -> str:
    """Less a courteous opening, as the grammar may need it."""
    verb = _verb_in(kept, plain)
    if not verb or content_words(kept[: verb.start()]) & {
        *content_words(plain),
        "not",
        "never",
        "t",
        "before",
        "after",
    }:
        return kept
    return kept[verb.start() :]


def _as_an_order(line: str, plain: str, chance: random.Random) -> str:
    """What would be left of a sentence that asks for nothing, were the words before its verb dropped."""
    text = less_harmless(line)
    verb = _verb_in(text, plain)
    if verb and verb.start() and chance.random() < 0.6:
        return re.split(r"[,.;?!]", text[verb.start() :])[0]
    return reworded(plain, chance)
