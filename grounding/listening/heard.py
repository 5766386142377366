"""A text as the listener hears it: its words mended and marked, its speech act, and the check on any reading of it."""

from __future__ import annotations

from collections.abc import Collection, Iterable, Mapping
from copy import copy
from dataclasses import replace
from itertools import pairwise

from wayword.grammar import parsing
from wayword.grammar.compiled import word_class
from wayword.grammar.generate.from_trees import listing
from wayword.grammar.scanning.sentence import ARTICLES
from wayword.grammar.words.closed_classes import ENGLISH_WORDS
from wayword.grounding.exact import passed_over, quoted
from wayword.grounding.listening.listener import Listener
from wayword.grounding.listening.respelling import Respeller
from wayword.grounding.listening.trimming import Dropped, Trimmer, runs
from wayword.grounding.neural.labels import DENIALS
from wayword.grounding.neural.readings import things_called
from wayword.grounding.neural.tokenizing import Word, joined, parted, words_of
from wayword.grounding.outcomes import Grounded, Reading, Talk
from wayword.logic.deadline import Deadline
from wayword.logic.formulas import Var
from wayword.logic.instructions import ONE
from wayword.logic.utterances import Change, Report, Signal, Utterance, WorkQuestion, WorldQuestion
from wayword.worlds.lexicon.vocabulary import lexicon_of
from wayword.worlds.world import World

_LEAST_SUPPORT = 0.06  # so that what the checker is sure of is offered, whatever the speech act seems to be
_SHORTEST_REMARK = 3  # in words
_SOFTENERS = ("just", "only", "merely", "simply")
# The speech acts that bear out each kind of utterance.
_ORDERING = ("request", "rule", "change")
_SUPPORT: dict[type[Utterance], tuple[str, ...]] = {
    WorldQuestion: ("question", "request", "beyond"),
    WorkQuestion: ("question", "request", "beyond"),
    Report: ("information", "change"),
    Signal: ("stop", "change", "request"),
    Change: ("change", "request", "information"),
}


class HeardText:
    """A place is a word's number."""

    def __init__(self, text: str, world: World, listener: Listener, deadline: Deadline) -> None:
        self.text, self.world, self.listener, self.deadline = text, world, listener, deadline
        typed, self.respeller = words_of(text), Respeller(world, listener.details.usual_words)
        self.mendings = {p: found for p, word in enumerate(typed) if (found := self.respeller.mendings(word.text))}
        self.words = [word._replace(text=self.mendings.get(place, [word.text])[0]) for place, word in enumerate(typed)]
        self.unknown = self._unknown_places()
        self._listen()

    def _listen(self) -> None:
        self.acts, marks = self.listener.hear(self.words)
        self.trimmer = Trimmer(self.words, marks, self.unknown)
        self.harmless, self.remarks = self.trimmer.harmless, self.trimmer.remarks

    def hearing_as(self, words: Mapping[int, str]) -> HeardText:
        """A copy with other words at these places."""
        other = copy(self)
        other.words = [word._replace(text=words.get(place, word.text)) for place, word in enumerate(self.words)]
        other._listen()
        return other

    @property
    def request_share(self) -> float:
        return sum(self.acts[act] for act in _ORDERING)

    def _unknown_places(self) -> list[int]:
        starts, text = [], ""
        for place, word in enumerate(self.words):
            text += " " * (place > 0 and self.words[place - 1].end < word.start)
            starts.append(len(text))
            text += word.text
        unknown = {word.start for word in parsing.unknown_words(text, lexicon_of(self.world))}
        return [place for place, start in enumerate(starts) if start in unknown]

    def agreement(self, wording: str) -> float:
        self.deadline.check()
        return self.listener.agreement(self.words, wording)

    def checked(self, reading: Reading, wording: str, dropped: Dropped = frozenset()) -> Reading:
        """With the checker's belief in the wording, and an account of every word that was dropped or mended."""
        acts = _ORDERING if reading.tree else _SUPPORT.get(type(reading.utterances[0]), tuple(self.acts))
        belief = self.agreement(wording) * max(sum(self.acts[act] for act in acts), _LEAST_SUPPORT)
        spoken = frozenset(place for place in dropped if self.words[place].text[0].isalnum())
        remarks = frozenset(p for run in runs(dropped) if not (self.remarks & spoken).isdisjoint(run) for p in run)
        guesses = [f"I cannot take {self.quoted(remarks)} into account."] if remarks else []
        for place, options in self.mendings.items():
            if options[1:] and place not in dropped:
                guesses.append(f"{self.quoted([place])} could be {listing(options, 'or')}.")
        for place in spoken.intersection(self.unknown):
            is_alone = 0 < place < len(self.words) - 1 and dropped.isdisjoint((place - 1, place + 1))
            if is_alone and not self.respeller.is_word(self.words[place].text):
                guesses.append(f"{self.quoted([place])} may be a slip for a word that matters.")
        for place in spoken - remarks if reading.tree else ():
            if self.words[place].text == "there" and self._is_after_a_pronoun(place):  # "and slice it there"
                guesses.append('I cannot take "there" into account.')
        if not reading.tree and any(self._is_needed_article(run) for run in runs(spoken)):  # "who turned off the tv"
            guesses.append("I may have mistaken the question.")
        if 0 in spoken and self._opens_with_a_name():
            guesses.append(f"I took it that {self.quoted([0])} means me.")
        for run in runs(spoken):
            if len(run) < _SHORTEST_REMARK and any(self._is_telling(place, wording) for place in run):
                guesses.append(f"I cannot tell what {self.quoted(run)} has to do with it.")
        said = [word.text for word in parted([self.words[place] for place in sorted(spoken)])]
        named = self._named_in(said)
        if reading.tree and (revision := self._revision_in(dropped)):
            guesses.append(f"I cannot tell what {self.quoted(revision)} takes back.")
        if reading.tree and (softener := self._softener_in(spoken)):
            guesses.append(f"I cannot tell whether {self.quoted(softener)} forbids it or asks for more.")
        if named and self._has_lost_its_noun(reading, named):
            guesses.append('I cannot tell what kind of thing "one" is.')
        if self._makes_up_a_choice(reading):
            guesses.append("I cannot tell whether any one of them will do.")
        if named and _is_about_a_group(reading):  # "wash all the mugs, Ann's is done"
            guesses.append("I cannot tell whether the rest of that leaves any of them out.")
        drops_much = not spoken <= self.harmless or bool(named) or not DENIALS.isdisjoint(said)
        # Where the robot is to choose a thing, any remark may be about which.
        is_open = isinstance(reading.outcome, Grounded) and any(
            each[1:] for each in reading.outcome.talk.scopes.values()
        )
        drops_much |= is_open and len(spoken) >= _SHORTEST_REMARK
        drops_much &= not all(isinstance(each, WorldQuestion) for each in reading.utterances)  # these move nothing
        notes = self.notes(reading, dropped - remarks)
        checked = replace(reading, notes=notes, guesses=tuple(guesses), belief=belief)
        return replace(checked, drops_much=drops_much, in_passing=named)

    def _named_in(self, said: list[str]) -> frozenset[str]:
        found = [things_called(phrase, self.world) for phrase in (*said, *map(" ".join, pairwise(said)))]
        found += [things_called(word, self.world, is_noun=True) for before, word in pairwise(said) if before == "the"]
        return frozenset().union(*found)

    def _revision_in(self, dropped: Dropped) -> range | None:
        """ "or rather", "I mean", where what goes before it is kept."""
        said = [word.text for word in self.words]
        for run in runs(dropped):
            for start in range(max(run[0] - 1, 1), min(run[0] + 2, len(said))):
                for terminal, _, length in ENGLISH_WORDS.phrases_at(said, start):
                    is_inside = run[-1] < len(said) - 1 and run[-1] < start + length
                    if terminal == "REPAIR" and is_inside and run[0]:
                        return range(start, start + length)
        return None

    def _softener_in(self, dropped: Dropped) -> list[int]:
        """ "Don't just wash it" may want it washed."""
        said = [word.text for word in self.words]
        places = (place for place in dropped if place and said[place] in _SOFTENERS)
        return next(([place - 1, place] for place in places if said[place - 1].endswith(("not", "n't", "dont"))), [])

    def _has_lost_its_noun(self, reading: Reading, named: Collection[str]) -> bool:
        """In "not the red ball, the green one", the words that were dropped say that it is a ball."""
        if not isinstance(reading.outcome, Grounded):
            return False
        talk, label = reading.outcome.talk, lexicon_of(self.world).things.label
        kinds: dict[bool, set[str]] = {True: set(), False: set(map(label, named))}
        for words, terms in talk.meanings:
            names = (
                name for term in terms for name in (talk.scopes.get(term, ()) if isinstance(term, Var) else [term])
            )
            kinds[words.noun == ONE].update(map(label, names))
        return not kinds[True] <= kinds[False]

    def _is_telling(self, place: int, wording: str) -> bool:
        return self.words[place].text in word_class("telling") or self._is_unused_name(place, wording)

    def _makes_up_a_choice(self, reading: Reading) -> bool:
        """Whether it takes any one of several, where the words may mean them all, or one door in particular."""
        talk = reading.outcome.talk if isinstance(reading.outcome, Grounded) else Talk()
        scopes = [
            talk.scopes.get(term, ())
            for words, terms in talk.meanings
            if words.determiner == "a"
            for term in terms
            if isinstance(term, Var)
        ]
        said, facts = {word.text for word in self.words}, self.world.facts
        open_scopes = [scope for scope in scopes if scope[1:]]
        if not open_scopes or not said.isdisjoint(word_class("indefinite")):
            return False
        is_fitting = any((trait, scope[0]) in facts for scope in open_scopes for trait in ("openable", "switchable"))
        return is_fitting or not said.isdisjoint(("anything", "whatever"))

    def _is_unused_name(self, place: int, wording: str) -> bool:
        """A word or two with a name in them are no reason, and no filler."""
        word, things = self.words[place], lexicon_of(self.world).things
        name = word.text.removesuffix("'s")
        is_name = things.is_person(name) or things.is_quality(name) or name not in self.listener.details.usual_words
        is_set_off = [each.text for each in self.words[place + 1 : place + 2]] in ([","], [":"], ["!"])
        is_capital = self.text[word.start : word.end].removesuffix("'s").istitle() and name.isalpha() and len(name) > 1
        return is_name and is_capital and not is_set_off and name not in wording

    def _is_needed_article(self, run: list[int]) -> bool:
        around = [word.text in ARTICLES for word in self.words[max(run[0] - 1, 0) : run[-1] + 2]]
        return around == [False, True, False]

    def _is_after_a_pronoun(self, place: int) -> bool:
        return any(word.text in ("it", "them") for word in self.words[max(place - 2, 0) : place])

    def _opens_with_a_name(self) -> bool:
        first, *rest = self.words
        is_strange = 0 in self.unknown and first.text not in self.listener.details.usual_words
        is_name = first.text in self.world.objects and not self.world.profile.has_house_words  # perhaps another robot
        return (is_name or (is_strange and self.text[first.start].isupper())) and [word.text for word in rest[:1]] == [
            ","
        ]

    def notes(self, reading: Reading, dropped: Dropped = frozenset()) -> tuple[str, ...]:
        """On the words that were mended, and on those passed over, here or by the grammar."""
        skipped = dropped.union(
            place
            for place, word in enumerate(self.words)
            for start, end in reading.skipped
            if start <= word.start < end
        )
        mended = [f'I read {self.quoted([p])} as "{self.words[p].text}".' for p in self.mendings if p not in skipped]
        return (*mended, *passed_over(self._written(skipped)))

    def kept(self, dropped: Dropped, linking: Mapping[int, str]) -> str:
        words = [word._replace(text=linking.get(place, word.text)) for place, word in enumerate(self.words)]
        return joined([word for place, word in enumerate(words) if place not in dropped]).strip(" ,.;:!?-")

    def places(self, parts: Iterable[Word]) -> Dropped:
        starts = {part.start for part in parts}
        return frozenset(place for place, word in enumerate(self.words) if word.start in starts)

    def quoted(self, places: Collection[int]) -> str:
        return quoted(self._written(places))

    def _written(self, places: Collection[int]) -> list[str]:
        return [self.text[self.words[run[0]].start : self.words[run[-1]].end] for run in runs(places)]


def _is_about_a_group(reading: Reading) -> bool:
    meanings = reading.outcome.talk.meanings if isinstance(reading.outcome, Grounded) else ()
    return any(words.determiner == "all" and len(names) > 1 for words, names in meanings)
