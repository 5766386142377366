"""What a turn may mean, as an order and as a change. If it is not clear whole, its clauses are read one by one."""

from __future__ import annotations

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

from wayword.grammar.parsing import parse_utterances
from wayword.grammar.refusal import NotUnderstood
from wayword.grounding.decide import Interpretation
from wayword.grounding.exact import passed_over, quoted
from wayword.grounding.outcomes import Grounded, Reading, Unmatched
from wayword.logic.edits import Restate
from wayword.logic.errors import InputError
from wayword.logic.instructions import Pronoun, Tell, nodes
from wayword.logic.utterances import Change, Order, Phrase, Report, Signal, WorkQuestion, WorldQuestion
from wayword.session.dispatcher import Dispatcher
from wayword.session.hearing.gist import as_urgent, is_addition, is_marked, is_one_job, names_an_owner, only_forbids
from wayword.session.hearing.reading import clauses
from wayword.session.hearing.reading.rewording import reworded
from wayword.session.hearing.reports import News, battery_in, news_in
from wayword.session.hearing.rivals import rivals
from wayword.session.hearing.speaker import Speaker
from wayword.session.task import wording
from wayword.worlds.lexicon.vocabulary import lexicon_of

Reasons = dict[clauses.Remark, list[str]]  # each with the things that it speaks of

_THERE = re.compile(r"(?:\b(?P<link>of|from|through|near) |\b(?:down|up|over|in|into) )?\bthere\b(?!'s| is| are)", re.I)
_HIM = re.compile(r"\bhim\b|\bher\b(?= (?:the|a|an|some|instead|too|first)\b|\W*$)", re.IGNORECASE)


@dataclass(frozen=True)
class Understood:
    found: Interpretation | None  # None if the turn was only news
    as_change: Interpretation | None = None
    noted: tuple[str, ...] = ()  # the news in it, which has been taken
    spoken_of: frozenset[str] = frozenset()  # by its other remarks
    is_all_harmless: bool = False  # it has remarks, and each is news or only about people

    @property
    def is_order(self) -> bool:
        found = self.found
        return bool(found and found.reading.tree and (found.decision == "act" or found.reading.belief == 1))

    @property
    def change(self) -> Reading | None:
        """If the words are surely one."""
        reading = self.as_change.reading if self.as_change and self.as_change.decision == "act" else None
        return reading if reading and (not self.is_order or is_marked(reading.utterances)) else None

    def with_readings(self, change: Callable[[Reading], Reading]) -> Understood:
        found, as_change = (
            each and replace(each, readings=tuple(map(change, each.readings))) for each in (self.found, self.as_change)
        )
        return replace(self, found=found, as_change=as_change)


@dataclass
class Understanding:
    """Of one turn. `note` takes a piece of news, and gives it in words."""

    who: Speaker
    dispatcher: Dispatcher
    note: Callable[[News], str]
    _noted: list[str] = field(default_factory=list)

    def of(self, said: str) -> Understood:
        order = clauses.less_call_to_go_first(said)
        goes_first = order != said and self._read(order).is_order
        found = self._whole(order if goes_first else said)
        if goes_first:
            found = replace(found, as_change=None)
        elif found.found and is_one_job(found.found.utterances):
            goes_first = clauses.says_first(said, lexicon_of(self.who.world()))
        if goes_first or clauses.is_urgent(said):
            found = found.with_readings(lambda each: replace(each, utterances=tuple(map(as_urgent, each.utterances))))
        return replace(found, noted=tuple(self._noted))

    def _whole(self, said: str) -> Understood:
        text = reworded(said, self.who.world())
        whole, turn = self._read(text), clauses.parted(text, lexicon_of(self.who.world()))
        if turn.remarks and not _is_exact(whole) and not _has_message(whole):
            reasons = self._reasons(turn)
            is_harmless = all(each.is_about_a_person and len(names) < 2 for each, names in reasons.items())
            whole = replace(self._by_clauses(turn, reasons, whole), is_all_harmless=is_harmless)
        if text != said:
            whole = whole.with_readings(lambda each: replace(each, notes=(f'I took that for "{text}".', *each.notes)))
        return whole

    def _read(self, text: str) -> Understood:
        found = self.who.interpreted(text)
        return Understood(found, None if names_an_owner(found.utterances) else self._as_change(text))

    def _as_change(self, text: str) -> Interpretation | None:
        may_change = self.dispatcher.jobs or self.dispatcher.run.rules
        found = self.who.interpreted(text, changing=True) if may_change else None
        if found is None or found.decision == "refuse":
            return None
        reading = found.reading
        if isinstance(reading.utterances[-1], Phrase) and not self.who.inquiry:  # "and one for Ann"
            reading = replace(reading, utterances=next(filter(is_addition, reading.others[:1]), ()), others=())
        is_change = any(isinstance(each, Change) for each in reading.utterances)
        return replace(found, readings=(reading,)) if is_change else None

    def _reasons(self, turn: clauses.Parted) -> Reasons:
        """Takes the remarks that are news, and gives the rest."""
        reasons: Reasons = {}
        for remark in turn.remarks:
            if news := self._news(remark):
                self._noted.append(self.note(news))
                # "It is not on the rack, it is on the bench."
                reasons = {each: names for each, names in reasons.items() if set(news.things).isdisjoint(names[:1])}
            else:
                reasons[remark] = self.who.things_in(remark.text)
                self._point_at(reasons[remark][:1], turn.request)
        return reasons

    def _by_clauses(self, turn: clauses.Parted, reasons: Reasons, whole: Understood) -> Understood:
        """A reason for doing less, or for a correction, needs no confirming."""
        spoken_of = frozenset(name for names in reasons.values() for name in names)
        if not turn.request:
            return replace(whole, spoken_of=spoken_of) if reasons else Understood(None)
        part = replace(self._read(self._spelt_out(turn, spoken_of)), spoken_of=spoken_of)
        part = self._as_correction(part) or part
        if not reasons:
            return part
        unread = [each.text for each in reasons]
        noted = part.with_readings(lambda each: replace(each, notes=(*each.notes, *passed_over(unread))))
        if _only_holds_back(part) or (part.change and self._are_all_in_hand(spoken_of)):
            return noted
        if _is_settled(part, spoken_of) and not part.change and all(each.is_about_a_person for each in reasons):
            return noted
        assert whole.found is not None
        if (whole.found.decision == "act" and not part.change) or not (part.change or part.is_order):
            return replace(whole, spoken_of=spoken_of)
        return _in_doubt(part, whole.found, f"I cannot take {quoted(unread)} into account.")

    def _news(self, remark: clauses.Remark) -> News | None:
        world, talk = self.who.world(), self.who.talk()
        with suppress(NotUnderstood, Unmatched, InputError):
            if battery := battery_in(remark.text, world):
                battery.applied(world)
                return battery
            match next(parse_utterances(remark.text, lexicon_of(world))).utterances:
                case (Report(fact),) if _may_point_back(remark) or not any(isinstance(n, Pronoun) for n in nodes(fact)):
                    news = news_in(fact, world, talk)
                    news.applied(world)
                    return None if news.faulted else news
        return None

    def _point_at(self, subject: Sequence[str], request: str) -> None:
        """What a remark is about is "it" in the request, unless that is a place to which a job takes something."""
        world = self.who.world()
        for name in subject:
            is_destination = any(name in job.places for job in self.dispatcher.open) and not world.is_person(name)
            is_spelt_out = _THERE.search(request) or name in self.who.things_in(request)
            if world.is_person(name) or not (is_spelt_out or (is_destination and not clauses.has_any("ban", request))):
                self.who.mention([name])

    def _spelt_out(self, turn: clauses.Parted, spoken_of: frozenset[str]) -> str:
        """ "There" is the one room that the remarks speak of, and "him" the person whom they open with."""
        world, request, first = self.who.world(), turn.request, turn.remarks[0]
        rooms = [wording(world).name(name) for name in spoken_of if world.objects[name] == "room"]
        people = [wording(world).name(name) for name in self.who.things_in(first.text) if world.is_person(name)]
        if len(rooms) == 1:
            request = _THERE.sub(lambda found: f"{found['link'] or 'in'} {rooms[0]}", request)
        return _HIM.sub(lambda _: people[0], request) if first.is_leading and len(people) == 1 else request

    def _as_correction(self, part: Understood) -> Understood | None:
        """With a reason beside it, an order that sends a job's thing elsewhere takes that job's place."""
        if part.change or not part.found or part.found.decision != "act":
            return None
        match part.found.utterances:
            case (Order(clause),) if rivals(clause, self.who.open_jobs(), self.who):
                reading = replace(part.found.reading, utterances=(Change((Restate(clause, "no"),)),), tree=None)
                return replace(part, as_change=Interpretation("act", (reading,)))
        return None

    def _are_all_in_hand(self, names: frozenset[str]) -> bool:
        world = self.who.world()
        in_hand = {name for job in (*self.dispatcher.open, *self.dispatcher.jobs[-1:]) for name in job.things}
        return all(name in in_hand or world.is_person(name) or world.objects[name] == "room" for name in names)


def _may_point_back(remark: clauses.Remark) -> bool:
    """In "it's cold, shut the window", "it" is no thing."""
    return remark.is_leading and not clauses.has_any("weather", remark.text)


def _is_exact(whole: Understood) -> bool:
    """Whether the grammar needed no help. A remark that it takes for a phrase of a change does not count."""
    is_changed = whole.change and whole.as_change and not whole.as_change.speech_acts
    return bool(is_changed or (whole.found and whole.found.decision == "act" and not whole.found.speech_acts))


def _has_message(whole: Understood) -> bool:
    tree = whole.found and whole.found.decision == "act" and whole.found.reading.tree
    return any(isinstance(node, Tell) for node in nodes(tree)) if tree else False


def _only_holds_back(part: Understood) -> bool:
    """Whether it asks for no new work: a ban, a signal or a question."""
    said = part.found.utterances if part.found and part.found.decision != "refuse" else ()
    kinds = Signal | WorkQuestion | WorldQuestion
    return bool(said) and all(only_forbids(each) or isinstance(each, kinds) for each in said)


def _is_settled(part: Understood, spoken_of: frozenset[str]) -> bool:
    """Whether an order leaves no choice that a remark could bear on, and names all that the remarks do."""
    outcome = part.found.reading.outcome if part.found and part.found.decision == "act" else None
    if not isinstance(outcome, Grounded) or any(scope[1:] for scope in outcome.talk.scopes.values()):
        return False
    return spoken_of <= {name for mention in outcome.talk.mentions for name in mention.terms}


def _in_doubt(part: Understood, whole: Interpretation, doubt: str) -> Understood:
    doubted = part.with_readings(lambda each: replace(each, guesses=(*each.guesses, doubt), belief=0))
    assert doubted.found is not None
    found = replace(doubted.found, speech_acts=whole.speech_acts, has_denial=whole.has_denial)
    found = replace(found, decision="confirm") if found.decision == "act" else found
    as_change = replace(doubted.as_change, decision="confirm") if part.change and doubted.as_change else None
    return replace(doubted, found=found, as_change=as_change)
