"""Senses that a word has, but not beside these words: "but" as "except", "go" as a courtesy, "can" as a tin."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from wayword.grammar.compiled import word_class
from wayword.grammar.lattice import Match
from wayword.grammar.scanning.nouns import nouns_at
from wayword.grammar.scanning.sentence import ARTICLES, Sentence
from wayword.grammar.words.closed_classes import CLOSED, NEAREST_TO
from wayword.logic.instructions import Pronoun
from wayword.worlds.lexicon.object_words import COMMON_QUALITIES
from wayword.worlds.lexicon.spelling import singulars

_REACH_OF_BUT = 25  # in words
_HAVING = ("have", "hold", "carry")


def is_misread(sentence: Sentence, position: int, match: Match, rivals: Sequence[Match]) -> bool:
    if match.terminal == "JOINT" and match.length == 1:  # "first floor lights off"
        names = (each for each in rivals if each.terminal in ("MODIFIER", "HEAD") and each.length > 1)
        if any(each.terminal == "MODIFIER" or sentence.lexicon.things.has(each.value.noun) for each in names):
            return sentence.at(position) in word_class("ordinal") or sentence.at(position) in ("last", "next")
    return match.terminal in _CHECKS and _CHECKS[match.terminal](sentence, position, match)


def are_listed(sentence: Sentence, first: int, second: int) -> bool:
    """Whether two nouns with nothing between them are two things of a list: "the drill saw and ladder"."""
    one, other = _thing_at(sentence, first, second), _thing_at(sentence, second, len(sentence.said))
    if not one or not other or first + one.length != second:
        return False
    things, end = sentence.lexicon.things, second + other.length
    describes = not set(things.with_quality(one.value.noun)).isdisjoint(things.find(other.value.noun).own)
    if describes or things.is_noun(f"{one.value.noun} {other.value.noun}"):
        return False
    third = _thing_at(sentence, end, len(sentence.said)) or (first and _thing_at(sentence, first - 1, first))
    return sentence.at(end) in ("and", "or") or bool(third)


def _thing_at(sentence: Sentence, position: int, limit: int) -> Match | None:
    """The longest noun for something here that can be carried."""
    things = sentence.lexicon.things
    for length in range(min(3, limit - position), 0, -1):
        if "".join(sentence.said[position : position + length]).isalnum():
            for match in nouns_at(sentence, position, length):
                if match.terminal == "HEAD" and things.has(match.value.noun):
                    return match if things.sort_of(match.value.noun) == "portable" else None
    return None


def _joint(sentence: Sentence, position: int, match: Match) -> bool:
    """ "Go" and "do" add nothing only before another verb, and "I would" asks only as advice."""
    after = sentence.at(position + 1)
    if sentence.at(end := position + match.length - 1) == "to" and sentence.at(position) in sentence.lexicon.verbs:
        following = sentence.at(end + 1)  # "proceed to the hall"
        is_noun = following in word_class("determiner") or sentence.lexicon.things.has(following)
        return is_noun and following not in sentence.lexicon.verbs
    if sentence.said[position : position + match.length] in (["i", "would"], ["i", "'d"]):
        return "if i were you" not in " ".join(sentence.said)
    if match.length == 1 and sentence.at(position) == "do":
        is_verb = after in sentence.lexicon.verbs or after in ("tell", "ask", "let", "make", "keep", "be")
        return not is_verb or sentence.said[-1] == "?"
    says_where = after in CLOSED["PREPOSITION"] or after in ("the", "everywhere")
    return match.length == 1 and sentence.at(position) == "go" and says_where


def _adjective(sentence: Sentence, position: int, match: Match) -> bool:
    """The study of "in the hall and study" is a room, though there is a study lamp."""
    if sentence.lexicon.things.is_room(match.value):
        return not sentence.lexicon.can_change(match.value) and match.value not in COMMON_QUALITIES
    return _nearest(sentence, position, match)


def _preposition(sentence: Sentence, position: int, match: Match) -> bool:
    """In "are the lights off upstairs", "off" is their state."""
    is_state = sentence.at(position) in ("on", "off") and sentence.at(position + 1) in ("upstairs", "downstairs")
    is_adverb = not sentence.lexicon.things.is_common_noun(sentence.at(position + 2))
    return (is_state and is_adverb) or _nearest(sentence, position, match)


def _nearest(sentence: Sentence, position: int, match: Match) -> bool:
    last, after = sentence.at(position + match.length - 1), sentence.at(position + match.length)
    compares = after in ("to", "my", *ARTICLES)  # "nearest (to) the bed"
    is_near = match.value in ("nearest", NEAREST_TO) and last in ("nearest", "closest")
    return is_near and compares == (match.terminal == "ADJECTIVE")


def _modifier(sentence: Sentence, position: int, match: Match) -> bool:
    is_thing = isinstance(match.value, str) and sentence.lexicon.things.has(match.value)
    return (is_thing and are_listed(sentence, position, position + match.length)) or _head(sentence, position, match)


def _head(sentence: Sentence, position: int, match: Match) -> bool:
    """ "in that case", "in case it rains", "the tray can go"."""
    word, before = sentence.at(position), sentence.at(position - 1)
    if sentence.at(last := position + match.length - 1) == "can":
        return sentence.at(last + 1) in ("go", "be") and sentence.at(last - 1) not in ARTICLES
    if word != "case" or match.length > 1:
        return False
    is_idiom = sentence.at(position - 2) == "in" and before in ("that", "any")
    return before == "in" or (is_idiom and not sentence.lexicon.things.has("case"))


def _pronoun(sentence: Sentence, position: int, match: Match) -> bool:
    """ "Go to IT"."""
    written = sentence.written(position, position + 1)
    is_name = written.isupper() and not sentence.text.isupper() and sentence.lexicon.things.has(written)
    return is_name and isinstance(match.value, Pronoun) and match.length == 1


def _wish(sentence: Sentence, position: int, match: Match) -> bool:
    """ "Will you need the key?" asks for nothing."""
    if match.length == 1 and match.value == "want" and sentence.said[-1] == "?":  # "Need it go in the sink?"
        return True
    is_plan = sentence.at(position) == "be" and sentence.at(position - 2) in ("will", "would")
    return sentence.at(position - 1) == "you" and (match.value == "want" or is_plan)


def _be(sentence: Sentence, position: int, match: Match) -> bool:
    """ "It should have been off" is a complaint, and "it is left of the vase" is about sides."""
    if sentence.at(position - 1) == "," and sentence.at(position) in ("go", "get"):  # "robot2, go to the hall"
        return True
    if sentence.said[position + match.length - 1 :][:2] == ["left", "of"]:
        return True
    return sentence.at(position) in ("have", "'ve") and sentence.at(position - 1) in ("should", "must", "to")


def _article(sentence: Sentence, position: int, match: Match) -> bool:
    """In "not the fan, just the lamp", "just" sets one against the other."""
    return match.length > 1 and sentence.at(position - 1) in (",", "and", "but", "or")


def _name(sentence: Sentence, position: int, _: Match) -> bool:
    """ "name badge" is no order to name badges."""
    after = sentence.at(position + 1)
    return after not in (*word_class("determiner"), *word_class("number"), "what", "everything", "everyone")


def _that(sentence: Sentence, position: int, _: Match) -> bool:
    return sentence.said[position : position + 3] == [",", "that", "'s"]


def _verb(sentence: Sentence, position: int, _: Match) -> bool:
    """ "Scrap that" throws nothing away, and "can you see it" goes nowhere."""
    if sentence.said[max(0, position - 1) : position + 1] == ["the", "rest"]:
        return True
    if sentence.said[max(0, position - 2) : position + 1] == ["can", "you", "see"]:
        return sentence.at(position + 1) != "to"
    if sentence.said[position : position + 2] == ["stop", "everything"] and sentence.pauses_at(position + 2):
        return True
    is_bare = sentence.at(position + 1) == "that" and sentence.pauses_at(position + 2)
    return is_bare and f"{sentence.at(position)} that" in CLOSED["SIGNAL"] and sentence.at(position) != "stop"


def _participle(sentence: Sentence, position: int, match: Match) -> bool:
    """In "taken out of the fridge", "of" does not say whose it is."""
    verb, _, particle = match.value.partition(" ")
    return (
        particle in ("out", "off") and sentence.at(position + match.length) == "of" and verb in sentence.lexicon.verbs
    )


def _except(sentence: Sentence, position: int, match: Match) -> bool:
    """ "But" is "except" only after "all" or a plural."""
    if match.length > 1 or sentence.at(position) != "but":
        return False
    is_noun = sentence.lexicon.things.is_common_noun
    earlier = sentence.said[max(0, position - _REACH_OF_BUT) : position]
    return not any(word in word_class("wholes") or any(map(is_noun, singulars(word))) for word in earlier)


def _noun_joint(sentence: Sentence, position: int, match: Match) -> bool:
    """After "if", "or else" is "otherwise"."""
    is_else = sentence.at(position + match.length - 1) == "else"
    return is_else and any(word in ("if", "unless") for word in sentence.said[:position])


def _order(sentence: Sentence, position: int, match: Match) -> bool:
    """ "As" is "while" only before "you"."""
    end = position + match.length
    return sentence.at(end - 1) == "as" and match.length < 3 and sentence.at(end) != "you"


def _condition(sentence: Sentence, position: int, match: Match) -> bool:
    """Neither "should it be on?" nor "if you open it" is a test of the starting state."""
    end = position + match.length
    if sentence.at(end - 1) == "should" and (sentence.said[-1] == "?" or "," not in sentence.said):
        return True
    is_deed = sentence.at(end) == "you" and sentence.at(end + 1) in sentence.lexicon.verbs
    return is_deed and sentence.at(end + 1) not in _HAVING and sentence.at(position) != ","


def _from_a_time(sentence: Sentence, position: int, _: Match) -> bool:
    """In "take it from 14 to 12", those are rooms, if there are any with those numbers."""
    numbers, lexicon = (sentence.at(position + 1), sentence.at(position + 3)), sentence.lexicon
    is_span = sentence.at(position) == "from" and sentence.at(position + 2) == "to"
    are_names = is_span and all(each.isdigit() and lexicon.things.has(f"room {each}") for each in numbers)
    return are_names and any(word in lexicon.verbs and lexicon.places(word) for word in sentence.said[:position])


_CHECKS: dict[str, Callable[[Sentence, int, Match], bool]] = {
    "JOINT": _joint,
    "ADJECTIVE": _adjective,
    "PREPOSITION": _preposition,
    "COMPOUND": _modifier,
    "MODIFIER": _modifier,
    "HEAD": _head,
    "REFERENCE": _pronoun,
    "_THAT": _that,
    "VERB": _verb,
    "DONE": _participle,
    "_EXCEPT": _except,
    "NOUN_JOINT": _noun_joint,
    "ORDER": _order,
    "IF": _condition,
    "KEEP": _wish,
    "BE": _be,
    "_NAME": _name,
    "THE": _article,
    "FROM_CLOCK": _from_a_time,
    "AT_CLOCK": _from_a_time,
    "_EXISTS": lambda sentence, position, _: sentence.said[position + 1 : position + 3] == ["left", "of"],
}
