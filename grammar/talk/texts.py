"""Whole texts: which of their sentences make one order, and what the others do."""

from __future__ import annotations

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise
from typing import Any

from wayword.grammar.generate.from_trees import statement
from wayword.grammar.lattice import Match
from wayword.grammar.refusal import Ambiguous, NotUnderstood
from wayword.grammar.talk.errands import ERRAND, ErrandBuilder
from wayword.grammar.talk.limits import as_rule
from wayword.grammar.talk.requests import INDIRECT
from wayword.grammar.trees.complements import Strands
from wayword.grammar.trees.exceptions import with_bans_as_exceptions, without_member
from wayword.grammar.trees.phrases import Bare, misfit, settled
from wayword.grammar.trees.repeats import with_returns_counted
from wayword.grammar.trees.route_clauses import likeliest, with_visits_merged
from wayword.grammar.trees.sequencing import LIKEWISE, Item, sequence
from wayword.grammar.words.closed_classes import GIVING, THING
from wayword.logic.edits import Numbered, fragment, readings_of
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    SPEAKER,
    YOU,
    AtEnd,
    Be,
    Clause,
    Description,
    Do,
    If,
    Inquiry,
    Keep,
    Level,
    Message,
    Never,
    Pronoun,
    Property,
    Reference,
    Role,
    Tell,
    Timed,
    Together,
    nodes,
    rewrite,
    unsettled,
)
from wayword.logic.utterances import (
    OUT_OF_ORDER,
    Answer,
    Introduction,
    Order,
    Phrase,
    Report,
    Rule,
    Signal,
    SmallTalk,
    Utterance,
    WorkQuestion,
    WorldQuestion,
)

_POINTERS = (Pronoun("it"), Pronoun("them"), Pronoun("him"))
_PLEASANTRIES = (SmallTalk("greeting"), SmallTalk("thanks"), SmallTalk("patience"))


class _Update(Report):
    """News, which an order beside it does not depend on: "... now", "... is out of order"."""


class _OpenEnded(tuple[Utterance]):
    """Talk of a deed, which an "and" or a comma may go on with: "should I wash it and put it away?"."""


class TextBuilder(ErrandBuilder):
    is_question = False  # the text ends with a question mark

    def text(self, parts: list[Any]) -> tuple[Utterance, ...]:
        for part, following in pairwise(parts):
            if isinstance(part, Match) and part.value == "and" and isinstance(following, Report):
                raise misfit()
            goes_on = isinstance(part, _OpenEnded) and isinstance(following, Match)
            if goes_on and (part[0], following.value) != (SmallTalk("thanks"), "pause"):
                raise misfit()
        said: list[Utterance | None] = []  # None holds the order's place
        items: list[Item] = []
        for part in _flattened(parts):
            if items and isinstance(part, Answer | Phrase):
                raise misfit()
            if items and type(part) is Report and _only_locates(part.fact):  # "Get it. It is on the desk."
                part = [Item((), If(part.fact, Together(()), asserted=True), "")]
            if not isinstance(part, list):
                said.append(part)
            elif any("standing" in (*item.joints, item.mark) for item in part):
                said.append(Rule(_finished(part)))
            else:
                if said[-2:] == [None, Signal("cancel")] and len(items) == 1:  # "Open it. Scratch that. Sit down."
                    said, items = said[:-2], []
                elif items and Signal("cancel") in said[said.index(None) :]:
                    raise Ambiguous("I cannot tell how much of that is taken back.")
                said += [None] * (not items)
                items += [part[0]._replace(joints=(*part[0].joints, ".")), *part[1:]]
        is_praise = self._says("VERBLESS") and said[:1] == [None] and self._says("SMALL_TALK")  # "lights off, perfect"
        if items and (is_praise or (self._says("NEW_WORD") and not (self.is_rule and said == [None]))):
            raise misfit()
        if items and said[-2:] == [None, Signal("cancel")]:  # "Open it. Just kidding."
            return (SmallTalk("no request"),)
        last = said[-1]
        if len(items) == 1 and said[-2:-1] == [None] and isinstance(last, Signal) and last.word == "cancel":
            rest = without_member(items[0].clause, last.job) if isinstance(last.job, Clause) else None
            said, items = (said[:-1], [items[0]._replace(clause=rest)]) if rest else (said, items)
        whole = [self._order(items) if each is None else _settled(each) for each in said]
        return tuple(each for each in whole if each not in _PLEASANTRIES) or tuple(whole[-1:])

    def stretch(self, parts: list[list[Item]]) -> Clause:
        return _finished(parts[0])

    def noun_phrase(self, parts: list[Any]) -> tuple[Reference, ...]:
        if isinstance(parts[-1], Match) and parts.pop().value not in ("", "courtesy"):
            raise misfit()
        facts = readings_of(rewrite(self.there_is(parts[-1:]), settled))
        return tuple(each.subject for each in facts if isinstance(each, Be))

    def _order(self, items: list[Item]) -> Utterance:
        first = items[0].clause
        if isinstance(first, Do) and first.verb == LIKEWISE and len(items) == 1:
            return Phrase((rewrite(first.roles[0].filler, settled),), adds=True)
        if isinstance(first, Tell) and isinstance(first.content, Message) and first.hearer in (None, SPEAKER):
            if len(items) == 1 and first.content == Message("the time", "topic"):
                return WorkQuestion("time")
            is_quoted = first.content.form == "quotation" and not self._says("QUOTATION")
            is_scripted = is_quoted or first.content.text in ("a joke", "your name")
            if not is_scripted and (first.hearer is None or len(items) == 1):
                raise NotUnderstood("That sends me to nobody: say whom I am to tell.", "no request")
        if self.is_question and len(items) == 1 and self._is_about_a_kind(likeliest(first)):
            raise Ambiguous("I cannot tell whether you ask what I can do, or want it done: say which ones.")
        if self.is_question and ("_DONT", "coaxing") in (label[:2] for label in self.labels):
            raise Ambiguous('I cannot tell whether "would you not" asks for that, or rules it out.')
        _check_what_is_added(self.labels)
        items = _without_echo(items)
        _check_indirect(items)
        if asked := _question_alone(items):
            return WorldQuestion(rewrite(asked, settled))
        clause = _finished(self.with_inquiries_placed(items))
        values = [
            label.value for label in self.labels if label.terminal in ("JOINT", "TAIL", "_DONT", "NOT", "_SHOULD_NOT")
        ]
        values += ["always"] * self._says("_WHENEVER")
        is_limit = _is_limit(clause)
        if (is_limit and ("never" in values or "always" in values)) or ("always" in values and len(items) == 1):
            return Rule(as_rule(clause))
        return Order(clause, urgent="urgent" in values)

    def _is_about_a_kind(self, job: Clause) -> bool:
        """ "Can you open boxes?"."""
        things = job.roles[0].filler if isinstance(job, Do) and len(job.roles) == 1 else None
        return isinstance(things, Bare) and not things.properties and self._sort(things) == "portable"

    def report(self, parts: list[Any]) -> Report | list[Item]:
        """ "The knife stays in the kitchen" is an order, though "the knife is in the kitchen" is not."""
        if isinstance(parts[0], list) and not {*parts[0]} <= {"and", ",", "but"}:  # "in the end it is shut"
            raise misfit()
        is_news = isinstance(parts[-1], Match)
        fact = parts[-1 - is_news]
        said = likeliest(fact)
        is_habit = ("NOT", "keep") in (label[:2] for label in self.labels) and YOU not in nodes(
            said
        )  # "it is always on"
        if is_habit or any(self._equates(node) for node in nodes(said)):
            raise misfit()
        if isinstance(said, Keep | Never):
            return [Item((), said, "")]
        match said:
            case Be(Description(determiner="no") as none, states) if self.is_rule:  # "nothing hot goes to Ann"
                return [Item((), Never(Be(replace(none, determiner="a"), states)), "")]
            case Be(Description() as things, (Property(_, Description(), True) as place,)) if self.is_rule:
                affirmed = Be(things, (replace(place, negated=False),))  # "it does not leave the lab"
                return [Item((), Never(affirmed), "")]
        if any(isinstance(node, Do | Never | Keep) for node in nodes(fact)):
            raise NotUnderstood(f'I cannot tell whether "{statement(said)}" is a report or an order.', "no request")
        if any(isinstance(node, Level) for node in nodes(fact)):
            raise misfit()
        return _Update(fact) if is_news else Report(fact)

    def _equates(self, fact: Any) -> bool:
        """ "Ann's tea" does not say that Ann is tea."""
        same = [each.target for each in fact.properties if each.word == "is"] if isinstance(fact, Be) else []
        is_named = any(isinstance(each, Description) and each.noun not in (ONE, THING) for each in same)
        return is_named and not self._sort(fact.subject) == self._sort(same[0]) == "person"

    def there_is_at(self, parts: list[Any]) -> Report:
        """ "On the desk there is a folder"."""
        *_, place, things = parts
        if len(things.strands) > 1:
            raise misfit()
        return Report(self.there_is([Strands([things.strands[0] + place], [])]))

    def unusable(self, parts: list[Any]) -> Report:
        index = next(i for i, part in enumerate(parts) if isinstance(part, Strands))
        return self._described(parts[index], Property(OUT_OF_ORDER, negated=parts[index + 1].value == "mended"))

    def newly_described(self, parts: list[Any]) -> Report:
        if any(each == SPEAKER or not isinstance(each, Description) for each in self.noun_phrases(parts[-2])):
            raise misfit()
        return self._described(parts[-2], Property(parts[-1].value))

    def _described(self, given: Strands, state: Property) -> Report:
        return _Update(unsettled([Be(each, (state,)) for each in self.noun_phrases(given)]))

    def premised(self, parts: list[Any]) -> Any:
        """ "The scarf is with Ann. Collect it."."""
        first, rest = parts
        is_reason = self.is_rule and self.labels[0].terminal != "JOINT"  # which may be "while"
        if is_reason and isinstance(first, Report) and isinstance(rest, list) and YOU not in nodes(first.fact):
            return _beside_its_reason(likeliest(first.fact), rest)
        if type(first) is not Report or not isinstance(rest, list) or any("standing" in i.joints for i in rest):
            return _Run((first, rest))
        return [Item(rest[0].joints, If(first.fact, sequence(self.with_inquiries_placed(rest)), asserted=True), "")]

    def phrase(self, parts: list[Any]) -> Phrase:
        if isinstance(parts[-1], Match) and parts.pop().value not in ("", "courtesy", "too"):
            raise misfit()
        adds = any(label[:2] in (("JOINT", "and"), ("JOINT", "then"), ("TAIL", "too")) for label in self.labels)
        return Phrase(tuple(self.noun_phrases(parts[-1])), self.is_question, adds and not self.is_question)

    def what_about(self, parts: list[Strands]) -> Phrase:
        return Phrase(tuple(self.noun_phrases(parts[0])), asks=True)

    def aside(self, parts: list[Any]) -> Any:
        joints = parts.pop(0) if isinstance(parts[0], list) else []
        talk, *tail = parts
        if {"or", "only", "either", "standing"} & {*joints} or (
            tail and tail[0].value not in ("", "courtesy", "urgent")
        ):
            raise misfit()
        if not isinstance(talk, Match):
            return talk
        if talk.terminal == "ANSWER":
            return Answer(talk.value == "yes")
        return {"SIGNAL": Signal, "SMALL_TALK": SmallTalk, "WORK_QUESTION": WorkQuestion}[talk.terminal](talk.value)

    def on_reflection(self, parts: list[Match]) -> Match:
        return parts[0]

    def asked_for(self, parts: list[Strands]) -> WorkQuestion:
        people = self.noun_phrases(parts[0])
        if self._sort(people[0]) != "person":
            raise misfit()
        return WorkQuestion("asked", fragment(people[0]))

    def which_done(self, parts: list[Strands]) -> WorkQuestion:
        return WorkQuestion("which done", fragment(self.noun_phrases(parts[0])[0]))

    def queried(self, parts: list[Any]) -> WorldQuestion:
        return WorldQuestion(self.whether(parts[-1:]))

    def world_question(self, parts: list[Clause]) -> WorldQuestion:
        return WorldQuestion(parts[0])

    def named_job(self, parts: list[Any]) -> Clause:
        """A job that is only named may lack its destination: "did you deliver it?"."""
        with suppress(NotUnderstood):
            return self.deed(parts)
        things = self.noun_phrases(parts[1]) if len(parts) > 1 else []
        return unsettled([Do(parts[0].value, (Role(OBJECT, each),)) for each in things] or [Do(parts[0].value)])

    def stop_doing(self, parts: list[Clause]) -> Any:
        if not self._says("GERUND"):
            raise misfit()
        return _OpenEnded((Signal("stop", parts[0]),))

    def job_signal(self, parts: list[Any]) -> Any:
        word, job = parts
        if not isinstance(job, Strands):
            return _OpenEnded((Signal(word.value, job),))
        return Signal(word.value, unsettled([*map(fragment, self.noun_phrases(job))]))

    def not_needed(self, parts: list[Any]) -> Signal:
        return Signal("cancel", self.get_done(parts))

    def numbered_signal(self, parts: list[Match]) -> Signal:
        return Signal(parts[0].value, Numbered((int(parts[1].value.amount.value),)))

    def job_question(self, parts: list[Any]) -> Any:
        return _OpenEnded((WorkQuestion(parts[0].value, parts[1]),))

    def spoken_of(self, parts: list[Any]) -> Any:
        return _OpenEnded((SmallTalk(parts[0].value),))

    def introduction(self, parts: list[Reference]) -> Introduction:
        speaker = parts[0]
        is_one = isinstance(speaker, Description) and speaker.determiner in ("name", "the")
        if not is_one or speaker == SPEAKER or self._sort(speaker) != "person":
            raise misfit()
        return Introduction(speaker)


class _Run(tuple[Any, ...]):
    """Sentences that follow one another."""


def _flattened(parts: Sequence[Any]) -> list[Any]:
    """Utterances, and lists of items."""
    groups = (_flattened(part) if isinstance(part, _Run | _OpenEnded) else [part] for part in parts)
    return [part for group in groups for part in group if not isinstance(part, Match)]


def _beside_its_reason(reason: Clause, rule: list[Item]) -> list[Item]:
    """ "The vase is fragile, so never move it" binds whether or not the world says that it is."""
    if not isinstance(reason, Be) or not all(isinstance(likeliest(item.clause), Never) for item in rule):
        raise misfit()
    pointers = (node for node in nodes(likeliest(rule[0].clause)) if node in _POINTERS)
    pointer = next(pointers, None)
    if pointer is None or any(node == pointer for node in nodes(reason)):
        return rule
    named = rewrite(rule[0].clause, lambda node: reason.subject if node == pointer else node)
    return [rule[0]._replace(clause=named), *rule[1:]]


def _finished(items: list[Item]) -> Clause:
    return rewrite(with_returns_counted(with_visits_merged(sequence(with_bans_as_exceptions(items)))), settled)


def _settled(utterance: Utterance) -> Utterance:
    match utterance:
        case Report(fact):
            return Report(rewrite(fact, settled))
        case WorldQuestion(clause):
            return WorldQuestion(rewrite(clause, settled))
        case Phrase(readings):
            return replace(utterance, readings=tuple(rewrite(each, settled) for each in readings))
        case Signal(_, job) | WorkQuestion(_, job) if isinstance(job, Clause):
            return replace(utterance, job=rewrite(job, settled))
    return utterance


def _only_locates(fact: Clause) -> bool:
    said = likeliest(fact)
    return (
        isinstance(said, Be)
        and said.subject in _POINTERS
        and all(p.word not in ("for", "belongs to", "is") for p in said.properties)
    )


def _is_limit(clause: Clause) -> bool:
    clause = likeliest(clause)
    if isinstance(clause, Together):
        return bool(clause.parts) and all(map(_is_limit, clause.parts))
    return _is_limit(clause.body) if isinstance(clause, Timed) else isinstance(clause, Never | Keep | AtEnd)


def _without_echo(items: list[Item]) -> list[Item]:
    """In "Ann needs the pen, take it to her" and "it goes in the sink, put it there", one job is asked for twice."""
    if len(items) != 2 or items[0].mark != INDIRECT or items[1].mark:
        return items
    wish, job = (likeliest(item.clause) for item in items)
    if not isinstance(wish, Do) or not isinstance(job, Do) or job.filler(OBJECT) not in _POINTERS:
        return items
    others = [role.filler for role in job.roles if role.word != OBJECT]
    is_handed = job.verb.partition(" ")[0] in GIVING and (
        others in ([Pronoun("him")], [Pronoun("them")]) or (job.verb.startswith(("hand", "pass")) and not others)
    )
    is_echo = is_handed if wish.verb == "give" else wish.verb == "put" and others == [Pronoun("there")]
    return items[:1] if is_echo else items


def _check_what_is_added(labels: Sequence[Match]) -> None:
    """In "the fan but not the radio, and the lamp too", the lamp may go with either."""
    joints = ("_EXCEPT", "_LISTING", "NOUN_JOINT", "JOINT", "VERB")
    shape = [label.terminal for label in labels if label.terminal in joints or label[:2] == ("TAIL", "too")]
    if any(shape[i : i + 3] in (["_EXCEPT", joint, "TAIL"] for joint in joints[1:3]) for i in range(len(shape))):
        raise Ambiguous("I cannot tell whether the last thing is wanted too, or left out too.")


def _check_indirect(items: list[Item]) -> None:
    """Beside a job, "Ann needs the phone" may be its reason. "Get the milk. Ann needs it." says where it is to go."""
    jobs = [item for item in items if item.mark != INDIRECT and not _is_limit(item.clause)]
    for wish in (likeliest(item.clause) for item in items if item.mark == INDIRECT and jobs):
        passes_on = isinstance(wish, Do) and wish.verb == "give" and wish.filler(OBJECT) in _POINTERS
        is_fetched = all(isinstance(job := likeliest(each.clause), Do) and len(job.roles) == 1 for each in jobs)
        if not passes_on or not is_fetched or any(node in (SPEAKER, YOU) for job in jobs for node in nodes(job.clause)):
            raise NotUnderstood("I cannot tell whether that is asked for too, or is only a reason.")


def _question_alone(items: list[Item]) -> Clause | None:
    """ "Tell me where it is" sends the robot nowhere."""
    if items[0].mark == ERRAND or any(item.clause != Tell(SPEAKER) for item in items[1:]):
        return None
    asked: list[Any] = [
        each.content if isinstance(each, Tell) and each.hearer in (SPEAKER, None) else each
        for each in readings_of(items[0].clause)
    ]
    return unsettled(asked) if all(isinstance(each, Inquiry) for each in asked) else None
