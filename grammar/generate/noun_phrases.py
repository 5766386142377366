"""References and their properties in English."""

from __future__ import annotations

import re
from collections.abc import Sequence

from wayword.grammar.words.closed_classes import CLOSED, NUMBERS, ORDINALS, THING
from wayword.logic.instructions import (
    ANYWHERE,
    HERE,
    ONE,
    SPEAKER,
    USED_TO,
    YOU,
    Description,
    Pronoun,
    Property,
    Reference,
    Several,
)
from wayword.worlds.lexicon.knowledge.measures import degrees
from wayword.worlds.lexicon.object_words import STOREYS
from wayword.worlds.lexicon.spelling import plural, singulars

_NUMBER_WORDS = {number: word for word, number in NUMBERS.items()}
_EVERYWHERE = Property("in", ANYWHERE)
_POSSESSIVES: dict[Reference, str] = {
    SPEAKER: "my",
    Pronoun("him"): "his",
    Pronoun("it"): "its",
    Pronoun("them"): "their",
}


def listing(parts: Sequence[str], joint: str = "and") -> str:
    return f" {joint} ".join(parts) if len(parts) < 3 else f"{', '.join(parts[:-1])} {joint} {parts[-1]}"


def number_word(count: int) -> str:
    return _NUMBER_WORDS.get(count, str(count))


def with_article(words: str) -> str:
    return f"{'an' if words[:1].lower() in 'aeiou' else 'a'} {words}"


def phrase(reference: Reference, *, article: bool = True) -> str:
    """The reference as a noun phrase; with no `article`, the words that follow "there is no"."""
    if isinstance(reference, Pronoun):
        return reference.word
    if isinstance(reference, Several):
        return listing([phrase(part) for part in reference.parts], "or" if reference.either else "and")
    if reference == HERE:
        return "this room"
    determiner, count = reference.determiner, reference.count
    before = [each for each in reference.properties if each.target is None and not each.negated and _is_short(each)]
    owners = [each for each in reference.properties if article and determiner == "the" and _is_owner(each)][:1]
    after = [each for each in reference.properties if each not in before + owners]
    noun = plural(reference.noun) if article and (determiner == "all" or count > 1) else reference.noun
    if (
        reference.noun == ONE
        and article
        and before
        and [each.word for each in after] == ["is"]
        and not after[0].negated
    ):
        return f"the {' '.join(map(predicative, before))} of {phrase(after[0].target or reference)}"  # "the heavier of"
    words = " ".join(
        [*(predicative(each) for each in before), noun, *_modifiers(after, "is" if noun == reference.noun else "are")]
    )
    if not article or determiner == "name":
        return words
    counted = f"{number_word(count)} {words}" if count > 1 or determiner == "exactly" else words
    if owners and (owner := owners[0].target):
        return f"{_POSSESSIVES.get(owner) or phrase(owner) + chr(39) + 's'} {counted}"
    if determiner == "no" and count > 1:
        return f"fewer than {counted}"
    if determiner == "a":
        return counted if count > 1 else re.sub("^an other ", "another ", with_article(words))
    return f"{('the' if reference.bare_plural else 'all the') if determiner == 'all' else determiner} {counted}"


def _is_short(adjective: Property) -> bool:
    if adjective.scale or adjective.amount or adjective.use:
        return adjective.word == "nth"
    return " " not in adjective.word and adjective.word not in ("on", "off")


def _is_there(each: Property) -> bool:
    return each == Property("at", Pronoun("there"))


def _is_storey(each: Property) -> bool:
    """ "floor 2"."""
    return each.target is None and each.word.rpartition(" ")[0] in STOREYS


def _is_owner(each: Property) -> bool:
    owner = each.target
    simple = isinstance(owner, Pronoun) or (isinstance(owner, Description) and not owner.properties)
    return each.word == "belongs to" and simple and not each.negated and not each.inverse


def _modifiers(properties: list[Property], verb: str) -> list[str]:
    """A lone preposition goes bare; several are tied together, so that each is about the same noun."""
    exceptions = [each for each in properties if each.word == "is" and each.negated and each.target]
    rest = [each for each in properties if each not in exceptions]
    if rest and all(
        each.use or each.word in ("most", "least") or each == _EVERYWHERE or _is_there(each) for each in rest[-1:]
    ):
        last = rest.pop()
        tie = "with " * (last.word in ("most", "least"))
        return [*_modifiers(rest, verb), tie + predicative(last), *_modifiers(exceptions, verb)]
    words = [f"except {listing([phrase(each.target) for each in exceptions if each.target])}"] if exceptions else []
    if len(rest) == 1 and _is_storey(rest[0]) and not rest[0].negated:
        return [predicative(rest[0]), *words]
    if len(rest) == 1 and rest[0].word in CLOSED["PREPOSITION"] and rest[0].target and not rest[0].negated:
        return [predicative(rest[0]) if not rest[0].inverse else f"that {predicate_of(rest[0], verb)}", *words]
    return [" and ".join(f"that {predicate_of(each, verb)}" for each in rest), *words] if rest else words


def _is_verb(word: str) -> bool:
    return word != "is" and word.split()[0].endswith("s") and word not in CLOSED["PREPOSITION"]


def predicate_of(each: Property, verb: str = "is") -> str:
    word, verb = each.word, copula(each.target) if each.inverse and each.target else verb
    if each.scale == "weight" and each.amount and not each.negated:
        return f"{'weighs' if verb == 'is' else 'weigh'} {predicative(each)}"
    if each.target and not each.scale and _is_verb(word):
        first, _, rest = word.partition(" ")
        plain = f"{'have' if first == 'has' else singulars(first)[-1 if first.endswith('ies') else 0]} {rest}".strip()
        said = f"{'does' if verb == 'is' else 'do'} not {plain}" if each.negated else word if verb == "is" else plain
        return f"{phrase(each.target)} {said}" if each.inverse else f"{said} {phrase(each.target)}"
    if each.inverse and each.target:
        return f"{phrase(each.target)} {'are' if each.target == YOU else 'is'} {'not ' * each.negated}{word}"
    return f"{verb} {predicative(each)}"


def predicative(each: Property) -> str:
    target = each.target
    if each == _EVERYWHERE:
        return "everywhere"
    if _is_there(each):
        return "there"
    if each.word == "nth" and each.amount:
        return next(iter([*ORDINALS][int(each.amount.value) - 1 :]), "last")
    if each.word == USED_TO:
        verb, _, rest = each.use.partition(" ")
        return " ".join(filter(None, ["to", verb, phrase(target) if target else "", rest]))
    if each.scale or each.amount:
        return "not " * each.negated + _compared(each)
    if each.word == "is" and isinstance(target, Several) and target.either:
        options = [part for part in target.parts if isinstance(part, Description) and part.noun == THING]
        if len(options) == len(target.parts):
            return " or ".join(predicative(one) for option in options for one in option.properties)
    words = [] if each.word == "is" else ["on"] * _is_storey(each) + [each.word]
    return " ".join(["not"] * each.negated + words + ([phrase(target)] if target else []))


def _compared(each: Property) -> str:
    """ "the most pages", "heavier than the box", "more than 3 kg"."""
    if each.word in ("most", "least"):
        return f"the {each.word} {each.scale}"
    if each.amount:
        unit = each.amount.unit or ("years old" if each.scale == "age" else each.scale)
        return f"{each.word} {each.amount.value:g} {unit}".strip()
    other = phrase(each.target) if each.target else ""
    degree, _, than = each.word.partition(" ")
    if than != "than":
        return f"as {each.scale} as {other}"
    comparative = next((word for word, plain in degrees().items() if plain == each.scale and word.endswith("er")), "")
    return f"{comparative if comparative and degree == 'more' else f'{degree} {each.scale}'} than {other}"


def copula(subject: Reference) -> str:
    if isinstance(subject, Description):
        return "are" if subject.determiner == "all" or subject.count > 1 else "is"
    return "are" if isinstance(subject, Several) or subject in (YOU, Pronoun("them")) else "is"
