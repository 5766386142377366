"""Generated examples: drafts from the patterns, as people would type them or a speech recogniser would write them."""

from __future__ import annotations

import random
from collections.abc import Callable, Collection, Sequence
from functools import cache, lru_cache

from wayword.grounding.neural.labels import CHORES, denies
from wayword.grounding.neural.tokenizing import noun_marks, split
from wayword.learning.parser.corpus.drafting import Draft, Misfit
from wayword.learning.parser.corpus.notation import sections
from wayword.learning.parser.corpus.nouns import Nouns
from wayword.learning.parser.examples import Example, Job, Token, labelled
from wayword.worlds.house.catalogue import ENTRIES
from wayword.worlds.lexicon.spelling import key_of, singulars

MAX_WORDS = 44
FORMS = {"text": 36, "natural": 52, "constraint": 12}  # the sections that whole sentences come from, by share
_FILLERS = ("um", "uh", "er", "erm", "like", "uhm", "ah", "you know", "hmm", "eh", "sort of", "uh", "um")
_AS_TEXTED = {
    "you": ["u", "ya"], "to": ["2", "too", "to"], "for": ["4", "for"], "and": ["n", "&", "an"],
    "please": ["plz", "pls"], "with": ["w"], "off": ["of", "off"], "then": ["than", "then"], "there": ["their"],
    "here": ["hear"], "them": ["em"],
}  # fmt: skip
_ALWAYS_NOUNS = ("thing", "item", "object", "stuff", "room", "area", "door", "person", "place", "floor", "me")


@cache
def _common_nouns() -> frozenset[str]:
    kinds = [kind for entry in ENTRIES.values() for kind in entry.kind_of]
    return frozenset(map(key_of, [*ENTRIES, *kinds, *_ALWAYS_NOUNS]))


def knowing(nouns: Collection[str]) -> Callable[[str], bool]:
    """Tells nouns as would the lexicon of a world that has these."""
    own = set(map(key_of, nouns))
    return lambda phrase: any(key in own or key in _common_nouns() for key in map(key_of, [phrase, *singulars(phrase)]))


@lru_cache(maxsize=200_000)
def _words(chunk: str) -> list[str]:
    return [word.text for word in split(chunk)]


def finished(tokens: Sequence[Token], jobs: list[Job], nouns: Collection[str]) -> Example:
    """Splits the tokens as the frame parser will, and labels them."""
    parts: dict[Token, list[Token]] = {}
    for token in tokens:
        token.text, *rest = [token.text] if token.text in ("'s", "'re", "'ve") else _words(token.text)
        parts[token] = [token, *(Token(word, token.tag) for word in rest)]
    mentions = [mention for job in jobs for mention in job.roles.values()]
    for mention in mentions:
        mentions += [mention.refers] if mention.refers else []
    for mention in set(mentions):
        mention.tokens = [part for token in mention.tokens for part in parts.get(token, ())]
    whole = [part for token in tokens for part in parts[token]]
    return labelled(whole, jobs, noun_marks([token.text for token in whole], knowing(nouns)))


class Generator:
    """With `held_out`, every noun is one that training never sees, and most sentences use such a pattern."""

    def __init__(self, vocabulary: Sequence[str], *, held_out: bool = False) -> None:
        self._nouns, self._held_out = Nouns(vocabulary, held_out=held_out), held_out

    def example(self, chance: random.Random) -> Example:
        (form,) = chance.choices(list(FORMS), list(FORMS.values()))
        needs_new_pattern = self._held_out and (form == "natural" or chance.random() < 1 / 3)
        while True:
            try:
                draft = Draft(self._nouns, chance, held_out=self._held_out, pattern=chance.choice(sections()[form]))
            except Misfit:
                continue
            # Long sentences cost more to learn from and are rarer in use.
            longest = chance.uniform(14, MAX_WORDS) if form == "text" else 2 * MAX_WORDS
            if 0 < len(draft.tokens) <= longest and draft.uses_held_out >= needs_new_pattern:
                known = [noun for noun in draft.nouns if chance.random() < 0.93]
                example = finished(_styled(draft, chance), draft.jobs, known)
                if _is_no_chore(draft.jobs, example.words):
                    example.chore = (CHORES.index("none"), *example.chore[1:])
                return example


def _is_no_chore(jobs: list[Job], words: list[str]) -> bool:
    """Sure cases only: people who set chores say "clean the mug on the table" for one that ends there."""
    acts = [job.classes["act"] for job in jobs]
    delivered = {job.roles["object"] for job in jobs if job.classes["act"] == "put" and not job.roles["object"].refers}
    if len(delivered) > 1 or any(denies(job.classes, job.roles) or job.depends for job in jobs):
        return True
    return "put" not in acts and not (len(acts) > 1 and "on" in acts) and not {"in", "on"} & set(words[2:])


def _styled(draft: Draft, chance: random.Random) -> list[Token]:
    tokens, style = draft.tokens, chance.random()
    if style < 0.3:
        tokens = [token for token in tokens if any(map(str.isalnum, token.text))] or tokens
    if style < 0.12 or style > 0.95:
        for token in tokens:
            token.text = token.text.replace("'", "")
    if style < 0.1 or 0.3 < style < 0.33:
        for _ in range(chance.randint(1, 2)):
            place = chance.randrange(len(tokens))
            extra = tokens[place].text if chance.random() < 0.3 else chance.choice(_FILLERS)
            if not tokens[place].text.startswith("'"):
                tokens = [*tokens[:place], *(Token(word, "aside") for word in extra.split()), *tokens[place:]]
    if chance.random() < 0.05:
        tokens = [token for token in tokens if token.text != "the"] or tokens
    if chance.random() < 0.03:
        for token in tokens:
            token.text = chance.choice(_AS_TEXTED.get(token.text, [token.text]))
    if chance.random() < 0.07:
        token = chance.choice(tokens)
        if token.text.isalpha() and len(token.text) > 2:
            token.text = _mistyped(token.text, chance)
    return tokens


def _mistyped(word: str, chance: random.Random) -> str:
    place = chance.randrange(1, len(word) - 1)
    before, letter, after = word[:place], word[place], word[place + 1 :]
    return before + chance.choice([after, after[0] + letter + after[1:], letter * 2 + after])
