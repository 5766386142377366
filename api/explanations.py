"""Puts the planner's causes of failure into words."""

from __future__ import annotations

from collections.abc import Mapping

from wayword.grammar.speaking import listing, sentence
from wayword.grammar.wording import Wording
from wayword.logic.formulas import Atom, Formula, Not, conjuncts, negate, walk
from wayword.planner.outcomes import Impossible
from wayword.worlds.house import House

_MOST_LINKS = 10


def explain(failure: Impossible, rules: Mapping[str, Formula], wording: Wording) -> str:
    broken = [text for text, rule in rules.items() if any(_is_part(demand, rule) for demand in failure.demands)]
    asked = [d for d in failure.demands if not any(_is_part(d, rules[text]) for text in broken)]
    said = [wording.formula(demand) for demand in asked[:6]]
    quoted = listing([f'"{text}"' for text in broken])
    if broken and said:
        opening = (
            f"I cannot make it so that {listing(said)} without breaking the rule{'s' * (len(broken) > 1)} {quoted}"
        )
    elif broken:
        opening = f"the rule{'s' * (len(broken) > 1)} {quoted} cannot be kept"
    elif len(said) > 1:
        opening = f"these demands conflict: {'; '.join(said)}"
    else:
        opening = f"I cannot make it so that {said[0]}" if said else "no plan meets the goal"
    cause = _cause(failure, wording)
    return " ".join(sentence(part) for part in (opening, cause) if part)


def _is_part(demand: Formula, rule: Formula) -> bool:
    return any(demand == part for part in walk(rule)) or any(demand in walk(part) for part in conjuncts(rule))


def _cause(failure: Impossible, wording: Wording) -> str:
    chain = failure.chain
    if not chain:
        return "I tried every way"
    if failure.ending == "clash":
        return f"it cannot be that {listing([wording.formula(literal) for literal in chain])} at once"
    last = wording.formula(chain[-1])
    ending = {
        "fixed": f"nothing can change that {wording.formula(negate(chain[-1]))}",
        "forbidden": f"that cannot be done unless {last}, which is ruled out",
        "circular": "each of these waits on another",
    }.get(failure.ending, "")
    if failure.ending == "fixed" and not isinstance(chain[-1], Atom | Not):
        ending = ""
    if isinstance(wording.world, House):
        facts = [fact for literal in chain if (fact := _obstacle(literal, wording.world, wording))]
    else:
        facts = [f"first {wording.formula(literal)}" for literal in chain[1:-1]]
    return "; ".join(filter(None, [*list(dict.fromkeys(facts))[:_MOST_LINKS], ending]))


def _obstacle(literal: Formula, house: House, wording: Wording) -> str:
    """The fact that makes this link of the chain necessary: where a thing is, or what is shut or locked."""
    atom = literal.body if isinstance(literal, Not) else literal
    if not isinstance(atom, Atom) or not atom.args or not isinstance(thing := atom.args[0], str):
        return ""
    if atom.predicate == "locked" and atom is not literal:
        keys = [wording.name(fact[2]) for fact in house.facts.matching("key_of", 0, thing)]
        return f"{wording.name(thing)} is locked, and {f'its key is {keys[0]}' if keys else 'it has no key'}"
    if atom.predicate == "locked" and not house.facts.matching("key_of", 0, thing):
        return f"{wording.name(thing)} has no key"
    if atom.predicate == "open" and atom is literal and ("locked", thing) not in house.facts:
        return f"{wording.name(thing)} is closed"
    if atom is literal and house.holder(thing):
        holders = house.holders(thing)
        places = [
            f"{house.preposition(a, b)} {wording.name(b)}" for a, b in zip([thing, *holders], holders, strict=False)
        ]
        return f"{wording.name(thing)} is {' '.join(places)}"
    return ""
