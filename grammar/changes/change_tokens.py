"""What could begin at each word of a change: its own words, and stretches that the instruction grammar reads."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Collection, Iterator, Mapping
from dataclasses import dataclass, replace
from functools import cache
from itertools import islice
from typing import Any

from wayword.grammar.changes.attitudes import LIGHT_ARTICLES, TAGS
from wayword.grammar.changes.change_classes import (
    CHANGE_WORDS,
    COUNTING_ON,
    INTERJECTIONS,
    JOINING,
    LAST_RESORTS,
    PHRASE_WORDS,
    UNCOUNTED,
)
from wayword.grammar.lattice import Labelling
from wayword.grammar.parsing import ENGLISH, build
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.tokens import LONGEST_PHRASE, Match, Scanner
from wayword.grammar.trees.clauses import ClauseBuilder
from wayword.grammar.trees.complements import Divider, Frame, Strands
from wayword.grammar.trees.phrases import Bare, Piece, settled
from wayword.grammar.words.closed_classes import NUMBERS, Quantifier
from wayword.logic.edits import readings_of
from wayword.logic.instructions import (
    OBJECT,
    ONE,
    Be,
    Clause,
    Description,
    Do,
    Pronoun,
    Property,
    Role,
    rewrite,
    unsettled,
)
from wayword.worlds.lexicon.vocabulary import Lexicon

# For each kind of stretch, the terminal that would come before it in an instruction.
_CARRIERS = {"PHRASE": ("VERB",), "CLAUSE": (), "DEED": (), "FACTS": ("_MAKE_SURE",)}
_VERB_FORMS = {"CLAUSE": ("GERUND",), "DEED": ("GERUND", "DONE")}
_CONTRASTS = ("instead", "rather")
_IN_PLACE_OF = ["in", "place", "of"]
_TAKEN_OVER = {"MARK": "TAIL", "_INSTEAD_OF": "_EXCEPT"}
_UNBROKEN = ("PREPOSITION", "HEAD", "COMPOUND", "MODIFIER")
_MOST_STRETCHES = 200
_MOST_LABELLINGS = 4  # of one stretch


def _by_phrase(words: Mapping[str, Mapping[str, Any]]) -> dict[str, list[tuple[str, Any]]]:
    meanings = defaultdict(list)
    for terminal, phrases in words.items():
        for phrase, value in phrases.items():
            meanings[phrase].append((terminal, value))
    return dict(meanings)


_CHANGE_PHRASES, _EXTRA_PHRASES = _by_phrase(CHANGE_WORDS), _by_phrase(PHRASE_WORDS)
_ARTICLES, _TAGS = _by_phrase({"JOB": LIGHT_ARTICLES}), _by_phrase({"MARK": TAGS})


@cache
def _phrase_terminals() -> set[str]:
    return ENGLISH.terminals_under("strands")


@dataclass
class _Stretch:
    """Its tree is built only if the change's grammar has a use for it."""

    labellings: list[list[Match]]
    meaning: Clause | NotUnderstood | None = None


class ChangeScanner:
    def __init__(self, text: str, lexicon: Lexicon) -> None:
        text = text.replace("\u2019", "'").replace("'ll ", " will ")
        self._scanner, self._builder = Scanner(text, lexicon), _StretchBuilder(lexicon)
        self.words = self._scanner.words
        self._english = cache(self._english_matches)
        self._own = cache(self._own_matches)
        self._stretches = cache(self._find_stretches)

    def matches(self, position: int, accepted: Collection[str]) -> Iterator[Match]:
        own, word = self._own(position), self.words[position].text
        yield from (match for match in own if match.terminal not in LAST_RESORTS)
        stretches = [match for kind in _CARRIERS if kind in accepted for match in self._stretches(kind, position)]
        yield from sorted(stretches, key=lambda match: (_has_order(match.value), -match.length))
        yield from (match for match in own if match.terminal in LAST_RESORTS)
        form = "DONE" if position and self.words[position - 1].text == "be" else "GERUND"
        yield from (Match("DOING", Do(m.value), m.length) for m in self._english(position) if m.terminal == form)
        if "JOB" in accepted:
            yield from self._jobs(position)
        if word in NUMBERS or word == "a" or (word.replace(".", "", 1).isdecimal() and len(word) < 9):
            yield Match("NUMERAL", float(word) if word[0].isdecimal() else NUMBERS.get(word, 1), 1)
        if any(match.terminal in ("VERB", "TAKING") for match in [*own, *self._english(position)]):
            yield Match("_PAUSE", None, 0)
        if word in JOINING:
            yield Match("_BREAK", None, 0)

    def read(self, label: Match) -> Match:
        """With a stretch's tree as its value. Raises NotUnderstood if it has none."""
        if not isinstance(stretch := label.value, _Stretch):
            return label
        if stretch.meaning is None:
            readings: list[Clause] = []
            for labels in stretch.labellings[:_MOST_LABELLINGS]:
                try:
                    readings += _wishes(build(labels, self._builder))
                except NotUnderstood as refusal:
                    stretch.meaning = stretch.meaning or refusal
            stretch.meaning = unsettled(readings) if readings else stretch.meaning
        if isinstance(stretch.meaning, NotUnderstood):
            raise stretch.meaning
        return label._replace(value=stretch.meaning)

    def unknown(self) -> NotUnderstood | None:
        """Names the words that belong to no phrase of either grammar."""
        covered = {
            self.words[start + i]
            for start in range(len(self.words))
            for match in [*self._own(start), *self._english(start)]
            for i in range(match.length)
        }
        words = [f'"{word.text[:80]}"' for word in self._scanner.unknown_words() if word not in covered][:5]
        return NotUnderstood(f"I do not know the word{'s' * (len(words) > 1)} {', '.join(words)}.") if words else None

    def lost_at(self, position: int) -> NotUnderstood:
        if not self.words:
            return NotUnderstood("The change is empty.")
        rest = self.words[position:][:6] if position < len(self.words) - 1 else self.words[-6:]
        return NotUnderstood(f'I cannot tell what "{self._scanner.text[rest[0].start : rest[-1].end]}" is to change.')

    def _closed(self, position: int, phrases: Mapping[str, list[tuple[str, Any]]]) -> list[Match]:
        words = [word.text for word in self.words[position : position + LONGEST_PHRASE]]
        return [
            Match(terminal, value, length)
            for length in range(len(words), 0, -1)
            for terminal, value in phrases.get(" ".join(words[:length]), ())
        ]

    def _jobs(self, position: int) -> Iterator[Match]:
        """A verb used as a noun: "a quick wash". In "give her a brush", the brush is a thing."""
        for article in self._closed(position, _ARTICLES):
            if position + article.length < len(self.words):
                after = self._scanner.matches(position + article.length)
                if not any(match.terminal == "HEAD" for match in after):
                    verbs = (match for match in after if match.terminal == "VERB")
                    yield from (Match("JOB", Do(verb.value), article.length + verb.length) for verb in verbs)

    def _is_passive(self, position: int, match: Match) -> bool:
        """ "It needs to be washed" asks for a step, and not for a washed one."""
        end = position + match.length
        if match.terminal != "TAKING" or end == len(self.words) or self.words[end - 1].text != "be":
            return False
        return any(each.terminal == "DONE" for each in self._scanner.matches(end))

    def _is_own_place(self, position: int, match: Match) -> bool:
        """ "Put it in its place" does not mean "instead"."""
        before, last = self.words[max(position - 1, 0)].text, self.words[position + match.length - 1].text
        return match.value == "instead" and last == "place" and before in ("it", "them", "back")

    def _begins_tag(self, position: int) -> bool:
        ends = (position + tag.length for tag in self._closed(position, _TAGS))
        return any(
            end == len(self.words) or any(m.terminal in ("_END", "MARK") for m in self._own(end)) for end in ends
        )

    def _own_matches(self, position: int) -> list[Match]:
        """Less those that would cut a longer phrase short: "next to", "first aid kit"."""
        whole = max((m.length for m in self._scanner.matches(position) if m.terminal in _UNBROKEN), default=0)
        whole *= self.words[position].text != ","
        return [
            match
            for match in self._closed(position, _CHANGE_PHRASES)
            if match.length >= whole or match.terminal not in ("LEAD", "MARK", "TAKING")
            if match.terminal != "LEAD" or match.length > 1 or self._may_lead(position)
            if not self._is_passive(position, match) and not self._is_own_place(position, match)
        ]

    def _may_lead(self, position: int) -> bool:
        word, rest = self.words[position].text, self.words[position + 1 :]
        if word not in INTERJECTIONS or not rest or not rest[0].text[0].isalnum():
            return True
        begins = {match.terminal for match in self._scanner.matches(position + 1)}
        return word in ("no", "wait") and (
            rest[0].text in ("no", "not", "i") or not begins & {"GERUND", "MODIFIER", "HEAD"}
        )

    def _english_matches(self, position: int) -> list[Match]:
        """Less those that would pass over a word such as "instead" or "too", which means much in a change."""
        if self._begins_tag(position) or [word.text for word in self.words[position : position + 3]] == _IN_PLACE_OF:
            return []
        taken = {(_TAKEN_OVER.get(match.terminal), match.length) for match in self._own(position)}
        found = [
            match
            for match in self._scanner.matches(position)
            if (match.terminal, match.length) not in taken
            if not any(word.text in _CONTRASTS for word in self.words[position : position + match.length])
        ]
        extra = [*self._closed(position, _EXTRA_PHRASES), *self._amounts(position, found)]
        found = [match for match in found if match.terminal not in ("NUMBER", "_STOP")]
        if self.words[position].text == "the" and position + 1 < len(self.words):  # "all but the blue"
            adjectives = (match for match in self._scanner.matches(position + 1) if match.terminal == "ADJECTIVE")
            found += [
                Match("REFERENCE", Description(ONE, "the", (Property(m.value),)), m.length + 1) for m in adjectives
            ]
        return extra + found

    def _amounts(self, position: int, matches: list[Match]) -> Iterator[Match]:
        """A number needs no noun: "three", "two of them", "one fewer"."""
        words = [word.text for word in self.words[position : position + 7]]
        for match in (match for match in matches if match.terminal == "NUMBER"):
            length = match.length - (words[match.length - 1] == "more")
            relative = COUNTING_ON.get(words[length]) if length < len(words) else None
            length += relative is not None
            determiner: Any = "exactly" if words[0] == "exactly" else "a"
            properties = (relative,) if relative else match.value.properties
            yield Match("NUMBER", Quantifier(determiner, match.value.count, properties), length)
            length += 2 * (words[length : length + 2] in (["of", "them"], ["of", "those"], ["of", "these"]))
            yield Match("REFERENCE", Description(ONE, determiner, properties, match.value.count), length)

    def _find_stretches(self, kind: str, start: int) -> list[Match]:
        carrier = _CARRIERS[kind]
        search = Labelling(ENGLISH, self._matcher(kind, start), len(self.words))
        by_length: dict[int, list[list[Match]]] = defaultdict(list)
        for labels in islice(search.labellings(start, after=carrier, whole=False), _MOST_STRETCHES):
            by_length[sum(label.length for label in labels)].append(
                [*(Match(each, "", 0) for each in carrier), *labels]
            )
        return [Match(kind, _Stretch(labellings), length) for length, labellings in by_length.items() if length]

    def _matcher(self, kind: str, start: int) -> Callable[[int, Any], list[Match]]:
        """A stretch is one clause: only "if ..., ..." and the like may hold a joint."""
        opens = [match for match in self._english(start) if match.terminal not in ("JOINT", "_POSTURE")]
        opens = [m._replace(terminal="VERB") if m.terminal in _VERB_FORMS.get(kind, ()) else m for m in opens]
        is_complex = any(match.terminal in ("IF", "ORDER") for match in opens)

        def matches(position: int, _: Any) -> list[Match]:
            found = opens if position == start else self._english(position)
            if kind == "PHRASE":
                return [match for match in found if match.terminal in _phrase_terminals()]
            return found if is_complex else [match for match in found if match.terminal != "JOINT"]

        return matches


def _wishes(clause: Clause) -> list[Clause]:
    """In a change, "it goes on the desk" says what is wanted, and not how things are."""
    if wishes := [each for each in readings_of(clause) if not getattr(each, "asserted", False)]:
        return wishes
    raise NotUnderstood("That says how things are, but not what is to change.")


def _has_order(stretch: _Stretch) -> bool:
    """In "wash it before you put it away", the second half is likelier to name a step than to add one."""
    return any(label.value in ("before", "after") or label.terminal == "ORDER" for label in stretch.labellings[0])


class _StretchBuilder(ClauseBuilder):
    def action(self, parts: list[Any]) -> Clause:
        """A change may leave out what stays as it was: "give the pen instead", "to Tom"."""
        try:
            if parts[0].value:
                return super().action(parts)
        except NotUnderstood:
            if len(parts) == 1:
                raise
        if len(parts) == 1:
            raise NotUnderstood("The change is empty.")
        return rewrite(self._partial(parts[0].value, parts[1]), _counted_as_before)

    def _partial(self, verb: str, given: Strands) -> Clause:
        def make(frame: Frame) -> list[Clause]:
            pieces = frame.pieces
            if (
                not verb
                and (switch := " ".join([frame.particle, *(each.says.word for each in pieces)]).strip())
                in ("on", "off")
                and not any(each.says.target for each in pieces)
            ):  # "no, off"
                return [Be(Pronoun("it"), (Property(switch),))]
            if pieces and not verb and all(piece.kind == "result" for piece in pieces):  # "make it blue"
                said = Description(ONE, "the", (*(each.says for each in pieces), UNCOUNTED))
                pieces = (Piece("head", Property("", said)),)
            roles = [Role(each.says.word or OBJECT, each.says.target) for each in pieces if each.says.target]
            has_subject = not verb or any(role.word == OBJECT for role in roles)
            plain = has_subject and all(piece.kind in ("head", "link") for piece in pieces) and not frame.particle
            return [Do(verb, tuple(roles))] if plain and len({role.word for role in roles}) == len(pieces) else []

        readings = Divider(make, self._lexicon.is_relation).readings(given)
        if not readings:
            raise NotUnderstood(
                f'I cannot fit what follows "{verb}" to it.' if verb else "I cannot tell what is meant."
            )
        return unsettled(sorted(readings, key=lambda each: len(each.roles) if isinstance(each, Do) else len(readings)))


def _counted_as_before(node: Any) -> Any:
    plain = settled(node)
    return replace(plain, properties=(*plain.properties, UNCOUNTED)) if isinstance(node, Bare) else plain
