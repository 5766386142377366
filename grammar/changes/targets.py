"""The closed classes that say which step a change is about, and which way a thing is to be shifted."""

from typing import Any

from wayword.grammar.words.tables import joined, phrases
from wayword.logic.edits import Aspect

STEPS = "step | steps | part | parts | job | jobs | task | tasks | bit | bits | action | actions | stop | stops"
RULE = "restriction | rule | ban | prohibition | constraint | condition | limit"
RULES = "restrictions | rules | bans | prohibitions | constraints"
NOT_THAT = "that | that one | this one | those | these | that thing | them"
_ORDINALS = "first second third fourth fifth sixth seventh eighth ninth tenth"
_SHORT_ORDINALS = "1st 2nd 3rd 4th 5th 6th 7th 8th 9th 10th"

TARGET_WORDS: dict[str, dict[str, Any]] = {
    "ASPECT": phrases(f"{NOT_THAT} | that step | that part | that bit | the two | those two", Aspect("that"))
    | joined("the | the two | both |", "objects | object | things | items | thing | item", Aspect("object"))
    | joined(
        "the | their | its | the two | both |",
        "destination | destinations | places | place | targets | target | goals | goal | locations | location"
        "| recipients | recipient | positions | goal positions | final positions | end points",
        Aspect("destination"),
    )
    | phrases(
        "where they go | where it goes | where they end up | where each goes | who gets what", Aspect("destination")
    )
    | phrases(
        "what goes where | where each one goes | which goes where | who gets which | what they get",
        Aspect("destination"),
    )
    | phrases("the order | their order | the sequence | order | the order of the steps", Aspect("order"))
    | joined("the | that | this | my", RULE, Aspect("restriction"))
    | joined("the | those | all | all the | my | any", RULES, Aspect("restrictions"))
    | phrases("the route | the detour", Aspect("route"))
    | phrases("the number | the count | the amount | the quantity", Aspect("count")),
    "_PART": phrases(f"{STEPS} | {RULE}"),
    "_PART_ABOUT": joined("the | that", " | ".join(joined(f"{STEPS} | {RULE}", "about | with | on | where | of"))),
    "_THE": phrases("the | that"),
    "ORDINAL": {word: n for words in (_ORDINALS, _SHORT_ORDINALS) for n, word in enumerate(words.split(), 1)}
    | phrases("last | final | latter", -1)
    | phrases("former | initial", 1)
    | phrases("middle", 0)
    | phrases("second to last | second last | next to last | penultimate | second-to-last | last but one", -2),
    "_STEP": phrases(f"{STEPS} | one | ones | thing | things | instruction | step number | half | errand"),
    "_EVERY_STEP": joined("both | all | the | the two | all the | every | each | those | those two", STEPS)
    | phrases("both cases | both times | both places"),
    "_MORE": phrases("further | farther | more | further over | over"),
    "DIRECTION": {
        phrase: way
        for way, words in {
            "left": "left | to the left | leftwards | leftward | west | to the west",
            "right": "right | to the right | rightwards | rightward | east | to the east",
            "up": "up | upwards | upward | higher | higher up | north | to the north | above",
            "down": "down | downwards | downward | lower | lower down | south | to the south | below",
        }.items()
        for phrase in phrases(words)
    },
    "_MEASURED": phrases("by"),
    "RELATIVE": joined("closer | nearer", "| to", "closer")
    | phrases("towards | toward", "closer")
    | phrases("away | away from", "farther")
    | joined("further | farther", "from | away | away from | off", "farther")
    | joined("on | to | at |", "the opposite side | the other side | the far side", "opposite")
    | joined("on | to | at |", "the opposite side of | the other side of | the far side of", "opposite"),
    "_UNITS": phrases("unit | units | cell | cells | square | squares | step | steps | place | places | space | spaces")
    | phrases("metre | metres | meter | meters | tile | tiles | shelf | shelves | spot | spots"),
    "_A_BIT": phrases("a bit | a little | slightly | somewhat | a little bit"),
}
