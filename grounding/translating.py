"""Puts a teacher's words into English, by the lexicon's phrasebook. Whatever is in doubt is refused."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, product

from wayword.grammar.generate.from_trees import listing, phrase
from wayword.grammar.refusal import NotUnderstood
from wayword.grammar.tokens import Scanner
from wayword.grounding.goals.lowering import candidates
from wayword.grounding.outcomes import Unmatched
from wayword.grounding.reference.discourse import Discourse
from wayword.grounding.reference.matching import Matcher
from wayword.grounding.reference.scene import Scene
from wayword.logic.deadline import Deadline
from wayword.logic.instructions import Description, Property
from wayword.worlds.lexicon.phrasebook import SLOT, Phrasebook
from wayword.worlds.lexicon.spelling import key_of, without_ed, without_ing
from wayword.worlds.lexicon.vocabulary import Lexicon, lexicon_of
from wayword.worlds.world import World

MAX_WORDS = 200
_TOKEN = re.compile(r"\w+(?:['\u2019-]\w+)*|[^\w\s]")
_UNSAID = frozenset({"the", "you", "please", '"', "\u201c", "\u201d"})  # what a report and a request differ by
_JOINTS = frozenset({"and", "then", "but", "or", "first", "never", "don't", "not", "before", "after"})
_PRONOUNS = ("it", "them")
_LONGEST_NAME = 3  # in words
_LONGEST_PHRASE = 5
_PAST = {
    "went": "go",
    "took": "take",
    "gave": "give",
    "came": "come",
    "threw": "throw",
    "hid": "hide",
    "drove": "drive",
}


@dataclass(frozen=True, slots=True)
class Token:
    text: str  # in lower case; an English name of several words is one token
    start: int
    end: int

    @property
    def is_joint(self) -> bool:
        return self.text in _JOINTS or not self.text[0].isalnum()


def tokens(text: str, lexicon: Lexicon) -> list[Token]:
    words = [Token(found[0].casefold(), *found.span()) for found in _TOKEN.finditer(text)]
    joined, index = [], 0
    while index < len(words):
        runs = (words[index : index + size] for size in range(_LONGEST_NAME, 1, -1))
        plain = (run for run in runs if len(run) > 1 and not any(each.is_joint or each.text in _UNSAID for each in run))
        names = (run for run in plain if lexicon.things.has(" ".join(each.text for each in run)))
        run = next(names, words[index : index + 1])
        joined.append(Token(" ".join(each.text for each in run), run[0].start, run[-1].end))
        index += len(run)
    return [token for token in joined if token.text not in _UNSAID]


def forms(word: str) -> set[str]:
    """The word, and the plain verbs whose past it may be: one who says "you stashed it" will ask "stash it"."""
    return {word, _PAST.get(word, word), *without_ed(word)}


def is_english_for_things(word: str, lexicon: Lexicon) -> bool:
    return lexicon.things.has(word) or is_adjective(word, lexicon)


def is_adjective(meaning: str, lexicon: Lexicon) -> bool:
    return lexicon.is_adjective(meaning) and not lexicon.things.strictly(meaning)


def fitted_by(meaning: str, world: World) -> frozenset[str]:
    """The things that an English noun, name or adjective is true of."""
    if is_adjective(meaning, lexicon := lexicon_of(world)):
        matcher = Matcher(Scene(world), Discourse({}, Deadline()))
        return frozenset(matcher.having(Property(meaning), dict.fromkeys(world.objects)))
    try:
        return frozenset(candidates(Description(meaning), world) if lexicon.things.has(meaning) else ())
    except (Unmatched, NotUnderstood):
        return frozenset()


def translated(text: str, world: World) -> str | None:
    """None if the text has nothing of the teacher's in it. Raises NotUnderstood."""
    lexicon = lexicon_of(world)
    book = lexicon.entries.phrasebook
    return _Translator(text, world, book).english() if book else None


class _Translator:
    def __init__(self, text: str, world: World, book: Phrasebook) -> None:
        self._text, self._world, self._book, self._lexicon = text, world, book, lexicon_of(world)
        self._sentences = [(said.split(), meant) for said, meant in book.sentences.items()]
        bound = {word for said, _ in self._sentences for word in said}
        self._unsure = {form for word in book.unsure for form in forms(word)}
        self._bound = {form for word in bound for form in forms(word)}  # these mean something only in their sentences

    def english(self) -> str | None:
        known = self._bound | self._unsure | self._book.words.keys()
        if not any(forms(found[0].casefold()) & known for found in _TOKEN.finditer(self._text)):
            return None
        words = tokens(self._text, self._lexicon)
        if len(words) > MAX_WORDS:
            if any(word.text in self._book.words for word in words):
                raise NotUnderstood(f"An instruction in taught words has a limit of {MAX_WORDS} words.")
            return None
        changes: list[tuple[int, int, str]] = []
        loose: list[Token] = []
        index = 0
        while index < len(words):
            begins = index == 0 or words[index - 1].is_joint
            ends = [end for end in range(len(words), index, -1) if end == len(words) or words[end].is_joint]
            found = next(((end, said) for end in ends if begins and (said := self._sentence(words[index:end]))), None)
            if found:
                changes.append((self._start(words, index), words[found[0] - 1].end, found[1]))
            else:
                loose.append(words[index])
            index = found[0] if found else index + 1
        self._refuse_strays(loose)
        changes += self._phrases_among_english(words, loose)
        text = self._text
        for start, end, said in sorted(changes, reverse=True):
            text = f"{text[:start]}{said}{text[end:]}"
        return text if changes else None

    def _start(self, words: Sequence[Token], index: int) -> int:
        """Where a token begins, with the unsaid words before it."""
        return words[index - 1].end + (self._text[words[index - 1].end] == " ") if index else 0

    def _refuse_strays(self, loose: Sequence[Token]) -> None:
        for word in loose:
            is_heard = forms(word.text) & (self._unsure | self._bound) and word.text not in self._book.words
            if is_heard and Scanner(word.text, self._lexicon).unknown_words():
                if forms(word.text) & self._bound:
                    uses = [
                        said for said in self._book.sentences if any(forms(word.text) & forms(w) for w in said.split())
                    ]
                    shown = "; ".join(SLOT.sub("...", said) for said in uses[:4])
                    stuck = [each.text for each in loose if each.text in self._unsure - self._bound]
                    cause = f'I am not yet sure what "{stuck[0]}" means' if stuck else f'I only know it as in "{shown}"'
                    raise NotUnderstood(f'I cannot follow "{word.text}" here. {cause}.')
                raise NotUnderstood(f'I have heard "{word.text}", but am not yet sure what it means.')

    def _phrases_among_english(self, words: Sequence[Token], loose: Sequence[Token]) -> Iterator[tuple[int, int, str]]:
        """In "bring me the dax", only the teacher's nouns and adjectives change."""
        for is_taught, group in groupby(words, lambda word: word in loose and word.text in self._book.words):
            if is_taught:
                run = list(group)
                meant = self._description([word.text for word in run], needs_noun=False)
                if meant is None:
                    raise NotUnderstood(f'I cannot tell what "{self._text[run[0].start : run[-1].end]}" is.')
                yield run[0].start, run[-1].end, phrase(meant, article=False).strip()

    def _sentence(self, words: Sequence[Token]) -> str | None:
        if not (words[0].text[0].isalnum() and words[-1].text[0].isalnum()):
            return None
        said = [word.text for word in words if word.text[0].isalnum()]
        meanings = {
            SLOT.sub(lambda slot: filled[slot[0]], meant): None  # noqa: B023 (used at once)
            for pattern, meant in self._sentences
            if len(pattern) <= len(said) <= len(pattern) * _LONGEST_PHRASE
            for filled in self._fillings(pattern, said)
        }
        if len(meanings) > 1:
            raise NotUnderstood(f"That could mean {listing([f'{each!r}' for each in meanings], 'or')}.")
        return next(iter(meanings), None)

    def _fillings(self, pattern: Sequence[str], said: Sequence[str]) -> Iterator[dict[str, str]]:
        if not pattern or not said:
            yield from [{}] if not pattern and not said else []
        elif not SLOT.fullmatch(pattern[0]):
            yield from self._fillings(pattern[1:], said[1:]) if forms(pattern[0]) & forms(said[0]) else ()
        else:
            for size in range(1, min(len(said), _LONGEST_PHRASE) + 1):
                rests = list(self._fillings(pattern[1:], said[size:]))
                if rests and (thing := self._thing(said[:size])):
                    yield from ({pattern[0]: thing, **rest} for rest in rests)

    def _thing(self, words: Sequence[str]) -> str | None:
        if len(words) == 1 and words[0] in _PRONOUNS and words[0] not in self._book.words:
            return words[0]
        is_any = words[0] in ("a", "an") and words[0] not in self._book.words.keys() | self._bound
        if not (found := self._description(words[is_any:], needs_noun=True)):
            return None
        things = self._lexicon.things
        is_name = things.is_person(found.noun) or (things.is_only_a_name(found.noun) and things.has(found.noun))
        determiner = "name" if is_name and not found.properties else "a" if is_any else "the"
        return phrase(Description(found.noun, determiner, found.properties))  # type: ignore[arg-type]

    def _description(self, words: Sequence[str], *, needs_noun: bool) -> Description | None:
        """One noun, with its adjectives on a side where the teacher puts them."""
        if not all(word in self._book.words or is_english_for_things(word, self._lexicon) for word in words):
            return None
        self._refuse_homonyms(words)
        for meanings in product(*map(self._meanings, words)):
            places = [index for index, each in enumerate(meanings) if not is_adjective(each, self._lexicon)]
            nouns = {meanings[index] for index in places}
            sides = {
                "before" if index < places[0] else "after"
                for index, word in enumerate(words)
                if places and index not in places and (word in self._book.words or index > places[0])
            }
            if len(nouns) <= 1 and (nouns or not needs_noun) and sides <= set(self._book.adjectives):
                adjectives = dict.fromkeys(each for each in meanings if each not in nouns)
                return Description(nouns.pop() if nouns else "", "the", tuple(map(Property, adjectives)))
        return None

    def _refuse_homonyms(self, words: Sequence[str]) -> None:
        """One who calls the television "the goggle box" may still mean a box by "the box"."""
        if not all(is_english_for_things(word, self._lexicon) for word in words):
            return
        for word in (word for word in words if word in self._book.words):
            taught = self._book.words[word][0]
            if fitted_by(word, self._world) not in (frozenset(), fitted_by(taught, self._world)):
                raise NotUnderstood(
                    f'I cannot tell whether "{word}" means "{taught}", as taught, or what it usually does.'
                )

    def _meanings(self, word: str) -> list[str]:
        """A noun and an adjective at most: meanings that agree here are interchangeable."""
        meanings = self._book.words.get(word, [word])
        if len(meanings) > 1 and len({fitted_by(meaning, self._world) for meaning in meanings}) > 1:
            choices = listing([f'"{meaning}"' for meaning in meanings], "or")
            raise NotUnderstood(f'I am not yet sure whether "{word}" means {choices}.')
        return list({is_adjective(meaning, self._lexicon): meaning for meaning in reversed(meanings)}.values())[::-1]


def has_defined_verb(text: str, lexicon: Lexicon) -> bool:
    """The learned parser knows nothing of definitions, and would take the verb in its everyday sense."""
    plain = [key_of(word) for word in text.split()]
    said = {"the", "a", "an", *(form for word in plain for form in [*forms(word), *without_ing(word)])}
    return any(said.issuperset(map(key_of, each.verb.split())) for each in lexicon.entries.definitions)
