"""What the meanings that words/changes/ names stand for."""

from typing import Any

from wayword.grammar.compiled import Vocabulary
from wayword.grammar.words.closed_classes import Quantifier
from wayword.logic.edits import Aspect, Detour, Drop, Reject, Replace, Swap, fragment
from wayword.logic.instructions import ONE, Description, Property

MORE, FEWER, TWICE, ANY_ONE = (Property(word) for word in ("more", "fewer", "twice", "any"))
UNCOUNTED = Property("uncounted")  # marks a bare plural or adjective: in "plates instead" the number stays as it was
OF_THEM = Property("of them")  # marks a number that is part of an earlier one: "one of them to Ann"
NUMBERED = Property("number")  # marks a number that is part of a name: "number 2"
COUNTING_ON = {"more": MORE, "extra": MORE, "fewer": FEWER, "less": FEWER}

CHANGE_WORDS = Vocabulary("changes")
# These are tried only after the rules for orders have had their turn: "put it down" is no shift.
LAST_RESORTS = frozenset({"_SCHEDULING", "_NUDGE", "NUMERAL", "DIRECTION", "_LEAVE", "IF"})
# Terminals of orders, which have more words in a change.
SHARED_TERMINALS = frozenset({"REFERENCE", "QUANTIFIER", "_AVOID", "_DONT", "MODIFIER"})

_MEANINGS: dict[str, dict[str, Any]] = {
    "REMARK": {
        "mixed up": Swap(of_two=True),
        "misordered": Swap((Aspect("order"),), of_two=True),
        "swap": Swap(),
        "reverse": Swap((Aspect("order"),)),
        "trade places": Swap((Aspect("destination"),)),
        "any route": Drop(Aspect("route")),
        "any order": Drop(Aspect("order")),
        "no exceptions": Replace(fragment(Description(ONE, "all"))),
        "detour": Detour(),
        "wrong one": Reject(Aspect("that")),
        "no delay": Drop(Aspect("time")),
        "regardless": Drop(Aspect("condition")),
        "silence": Drop(Aspect("message")),
        "no check": Drop(Aspect("check")),
    },
    "NEEDS": {"needed": True, "not needed": False},
    "REFERENCE": {
        "all of them": Description(ONE, "all"),
        "both of them": Description(ONE, "the", (), 2),
        "any of them": Description(ONE, "a", (ANY_ONE,)),
        "twice as many": Description(ONE, "a", (TWICE,)),
        "a couple": Description(ONE, "a", (), 2),
        "a couple more": Description(ONE, "a", (MORE,), 2),
    },
    "QUANTIFIER": {
        "a different": Quantifier("a", 1, (Property("different"),)),
        "one more": Quantifier("a", 1, (MORE,)),
    },
}


def meaning_of(terminal: str, name: Any) -> Any:
    if terminal in _MEANINGS:
        return _MEANINGS[terminal][name]
    return Aspect(name) if terminal == "ASPECT" else int(name) if terminal == "ORDINAL" else name * (name != "plain")
