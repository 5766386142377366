"""The closed classes of English: for each terminal of the grammar, its phrases and what each one means."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from wayword.grammar.words.clause_classes import CLAUSE_WORDS
from wayword.grammar.words.tables import joined, phrases
from wayword.logic.instructions import ONE, SPEAKER, YOU, Description, Pronoun, Property
from wayword.worlds.lexicon.vocabulary import SUPERLATIVES


class Head(NamedTuple):
    noun: str
    plural: bool = False
    properties: tuple[Property, ...] = ()


@dataclass(frozen=True, slots=True)
class Quantifier:
    determiner: str
    count: int = 1
    properties: tuple[Property, ...] = ()


class Anything(Description):
    """ "anything": some one thing, but in "put away anything that is dirty", all that fit."""


OTHER = Property("other")
BUT_ONE = Property("is", Description(ONE, "a"), negated=True)
THING = "thing"
NEAREST_TO = "nearest to"
START = Description("room", "the", (Property("current"),))
WHERE_IT_WAS = Description("place", "the", (Property("placed on", Pronoun("it"), inverse=True),))
NUMBERS = {
    word: number
    for number, word in enumerate(
        "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen "  # noqa: SIM905
        "seventeen eighteen nineteen twenty".split(),
        1,
    )
}
DOZENS = dict.fromkeys(("half a dozen", "a half dozen", "a half-dozen", "half-a-dozen"), 6) | {
    f"{word} dozen": 12 * number for word, number in (NUMBERS | {"a": 1}).items()
}
ORDINALS = {"first": "1st", "second": "2nd", "third": "3rd", "fourth": "4th", "fifth": "5th", "sixth": "6th"}
# Words that go before a number: "exactly two", "any two".
# Each gives a determiner, and what to add to the number: "at most two mugs" is "no three mugs".
COUNTING = (
    dict.fromkeys(("exactly", "only", "just"), ("exactly", 0))
    | dict.fromkeys(("at least", "any", "another", "no fewer than", "no less than"), ("a", 0))
    | dict.fromkeys(("at most", "no more than", "not more than"), ("no", 1))
    | dict.fromkeys(("fewer than", "less than"), ("no", 0))
    | {"more than": ("a", 1)}
)
# A clause may begin with one of these with no "and" before it: "go home avoiding the hall".
UNJOINED = frozenset(
    {"avoiding", "bypassing", "keeping", "staying", "leaving", "making", "ensuring", "ending", "finishing"}
)
# Particles that only point the way, and add nothing when a destination is given: "take it back to Anna".
POINTING = frozenset({"back", "over", "down", "up", "out", "away", "along", "round", "across", "through", "off"})
# Terminals that a comma may come before.
AFTER_COMMA = frozenset(
    {"IF", "ORDER", "TAIL", "PREPOSITION", "SIBLING", "WHERE", "_WITHOUT", "_NOT_VIA", "_THAT", "_EXCEPT", "_WHOSE"}
    | {
        "_NOR",
        "_LISTING",
        "OTHERWISE",
        "_IF_SO",
        "_POSTURE",
        "_WITH",
        "_ON_THE_WAY",
        "VERB_JOINT",
        "FACT_JOINT",
        "NOUN_JOINT",
        "_STOP",
        "STAGE",
        "_ONLY_VIA",
        "_BY_MEANS",
        "BE",
        "_SHOULD",
    }
)


_PARTICLES = """on | off | up | down | out | away | back | over | in | open | shut | closed | along | alone | inside
    | round | across | through"""

# Earlier terminals are tried first, among matches of the same length.
CLOSED: dict[str, dict[str, Any]] = CLAUSE_WORDS | {
    "_WITH": phrases("with"),
    "_PAUSE": phrases(","),
    "VERB_JOINT": phrases("and | ,", "and") | phrases("then | and then", "then"),
    "WHICHEVER": phrases("whichever | whichever of the", Description(ONE, "the"))
    | phrases("whatever | what | all that | all which", Description(THING, "all"))
    | phrases("whoever", Description("person", "the")),
    "_WHEREVER": phrases("where | wherever | to where | to wherever"),
    "_USE": phrases("use"),
    "_IN_ORDER_TO": phrases("to | in order to"),
    "_YOU": phrases(
        "having | having first | you | you have | you 've | you have first | you first"
        " | you have already | the robot has"
    ),
    "NOT": phrases("not | does not | do not | doesn't | don't | no longer | neither | not yet | not already", "not")
    | phrases("isn't | aren't", "not")
    | phrases("never", "never")
    | phrases("always", "keep")
    | phrases("both | all", "all")
    | phrases("ever | still | already | currently | also | now | either | each", ""),
    "BE": phrases(
        "is | are | be | am | 's | 're | 'm | has been | have been | ends up | end up | gets | get | go | goes", ""
    )
    | phrases("to be | sits | stands | lies | is located | is kept | is sitting | is standing | is lying", "")
    | phrases("are sitting | are standing | are lying | am sitting | am standing | is waiting | is seated", "")
    | phrases("is left | are left | be left", "")
    | phrases("isn't | aren't | is not | are not | is not left | are not left", "not")
    | phrases("stay | stays | remain | remains | be kept", "keep"),
    "_EXCEPT": phrases("except | except for | but | but not | apart from | other than | excluding | besides")
    | phrases("aside from | with the exception of | save | save for | bar | excepting | leaving out | not")
    | phrases("rather than | instead of | and not"),
    "SIBLING": phrases("and | but", "and") | phrases("or", "or") | phrases("nor", "nor"),
    "NOUN_JOINT": phrases("and | as well as | and also | along with | together with | plus", "and")
    | phrases(",", ",")
    | phrases("or | nor | or else", "or")
    | joined("| and", "then | finally | then finally | after that | next | lastly | afterwards", "then")
    | phrases("and from there", "then")
    | joined("first | first ,", "and | then | and then", "then")
    | phrases("followed by | before", "then")
    | phrases("after", "after")
    | joined("right | immediately | straight | directly", "after", "right after"),
    "_THAT": phrases("that | which | who") | joined("whose", "colour | color | size | material"),
    "WHERE": phrases("where | in which", "in") | phrases("on which", "on"),
    "_WHOSE": phrases("whose"),
    "_BESIDE_WHICH": phrases("with | that has | which has"),
    "_BESIDE_IT": joined("next to | beside | by", "it | them"),
    "_IN_IT": phrases("in it | on it | inside it | in them | on them | inside | on top | on top of it"),
    "_POSTURE": phrases("lying | sitting | standing | located | kept | stored | placed | resting | hanging | parked")
    | phrases("currently | right | directly | straight | somewhere | anywhere | all the way | going | passing")
    | phrases("either | both | together"),
    "PREPOSITION": phrases("in | inside | inside of | within", "in")
    | phrases("on | on top of | upon | atop | over | on the top of", "on")
    | phrases("into | in to", "into")
    | phrases("onto | on to", "onto")
    | phrases("next to | beside | by | near | near to | close to | alongside | adjacent to", "next to")
    | phrases("from | off | off of | out from | from inside | from on top of | away from", "from")
    | phrases("out of", "out of")
    | phrases("via | through | by way of | by going through | by passing through | across | past", "via")
    | joined("stopping | calling | stopping off | calling in | with a stop | making a stop", "at | in | by", "via")
    | joined(
        "taking the route | taking the way | going round | travelling | traveling | cutting", "via | through", "via"
    )
    | phrases("by the side of | at the side of | right by | adjoining | up against", "next to")
    | phrases("nearest to | closest to | nearest | closest", NEAREST_TO)
    | phrases("with | using | by means of", "with")
    | phrases("to | towards | toward", "to")
    | {word: word for word in ("at", "for", "of", "under", "without")},
    "_PURPOSE": phrases("to | in order to | so as to | so that you can | so you can"),
    "_BY_MEANS": phrases("by | by first"),
    "PLACE": phrases("there | in there | on there", Pronoun("there"))
    | phrases("here | over here", SPEAKER)
    | joined("| to", "where you started | where you began | where you are now | where you start", START)
    | joined("| to", "where you started from | where you came from | where you are | where you set out from", START)
    | joined("| to", "where it was | where you found it | where it came from | where you got it", WHERE_IT_WAS)
    | joined("in | to", "its place | its original place | its original position", WHERE_IT_WAS),
    "PARTICLE": {word: word for word in phrases(_PARTICLES)}
    | {f"back {word}": word for word in ("on", "off", "up", "down")}
    | phrases(
        "where it is | where they are | as it is | as they are | untouched | be | undisturbed | in place", "alone"
    ),
    "QUANTIFIER": phrases("a | an | any of | any one of | either of | a single | either one of", Quantifier("a"))
    | phrases("all | all of", Quantifier("all"))
    | phrases("every | each | each of | every one of | every single | every last | each one of", Quantifier("each"))
    | phrases("both of | both | the pair of", Quantifier("both", 2))
    | joined("all but one | all except one", "| of", Quantifier("all", 1, (BUT_ONE,)))
    | phrases("neither | neither of", Quantifier("no"))
    | {f"the {word} of": Quantifier("the", 1, (Property(word),)) for word in (*SUPERLATIVES, "nearest", "farthest")}
    | phrases("the closest of | the nearer of | the closer of", Quantifier("the", 1, (Property("nearest"),)))
    | phrases("any", Quantifier("any"))
    | phrases("some", Quantifier("some"))
    | phrases("either", Quantifier("either"))
    | phrases("no | none of", Quantifier("no"))
    | phrases("another | one more | a different | a second", Quantifier("a", 1, (OTHER,)))
    | phrases("a couple of | a brace of", Quantifier("a", 2))
    | phrases("a trio of", Quantifier("a", 3))
    | {"a pair of": Quantifier("pair", 2)}
    | phrases("the rest of", Quantifier("all", 1, (OTHER,))),
    "THE": phrases("the | that | this | those | these"),
    "OWNER": phrases("my | our", SPEAKER)
    | phrases("his | her", Pronoun("him"))
    | phrases("its", Pronoun("it"))
    | phrases("their", Pronoun("them")),
    "_POSSESSIVE": phrases("'s | '"),
    "REFERENCE": phrases("it | that", Pronoun("it"))
    | phrases("them | they | those | them all | them both | both | these", Pronoun("them"))
    | phrases("him | her | he | she", Pronoun("him"))
    | phrases("you | yourself | the robot", YOU)
    | phrases("me | i | us", SPEAKER)
    | phrases("mine", Description(ONE, "the", (Property("belongs to", SPEAKER),)))
    | phrases("his | hers", Description(ONE, "the", (Property("belongs to", Pronoun("him")),)))
    | phrases(
        "everything | whatever | what | all there is | all that there is | everything there is",
        Description(THING, "all"),
    )
    | phrases("everything else", Description(THING, "all", (OTHER,)))
    | phrases("something", Description(THING, "a"))
    | phrases("anything", Anything(THING, "a"))
    | phrases("anything else", Description(THING, "a", (OTHER,)))
    | phrases("nothing", Description(THING, "no"))
    | phrases("everyone | everybody", Description("person", "all"))
    | phrases("someone | somebody | anyone | anybody", Description("person", "a"))
    | phrases("whoever", Description("person", "the"))
    | phrases("nobody | no one", Description("person", "no"))
    | phrases("another", Description(ONE, "a", (OTHER,)))
    | phrases("this room | the start | your starting point | the starting room | your starting room", START)
    | phrases(
        "the room you started in | the room where you started | the room that you started in | your starting position",
        START,
    ),
    "MODIFIER_JOINT": phrases(",", ",")
    | phrases("and", "and")
    | phrases("or | or the | or a", "or")
    | phrases("and the", "and the"),
    "MODIFIER": phrases("other | remaining", "other")
    | phrases("nearest | closest | nearer | closer", "nearest")
    | phrases("farthest | furthest", "farthest")
    | phrases("same", "same"),
    "ADJECTIVE": joined("nearest | closest | the nearest | the closest", "| to you | you | to hand", "nearest")
    | joined("farthest | furthest", "| away | from you | away from you", "farthest"),
    "HEAD": phrases("one", Head(ONE))
    | phrases("ones", Head(ONE, plural=True))
    | phrases("other", Head(ONE, False, (OTHER,)))
    | phrases("others | rest", Head(ONE, True, (OTHER,))),
}

# Verbs that need no destination, and where each one takes its object.
_BIN = Description("bin", "a")
IMPLIED_DESTINATIONS = dict.fromkeys(("throw away", "throw out", "discard", "bin", "dispose of"), _BIN)
IMPLIED_DESTINATIONS |= dict.fromkeys(("put back", "return", "replace", "take back"), WHERE_IT_WAS)
EMPTYING = frozenset({"empty", "empty out", "unload", "unpack", "tip", "tip out", "clear"})
SEARCHING = frozenset({"look", "search", "check", "hunt", "rummage"})  # "... in the box for the key"
LEAVING = frozenset({"leave", "exit", "get out of", "go out of", "come out of", "step out of"})
SWAPPING = frozenset({"swap", "exchange", "swap over", "swap round"})
# Verbs that may name who gets the thing before the thing itself: "bring me the mug".
GIVING = frozenset(
    phrases("""give | bring | fetch | hand | pass | get | take | send | serve | offer | lend | find | grab
    | deliver | carry | throw | toss | slip | issue | return | pick | retrieve""")
)
# "But" means "except" only after one of these, or a plural.
WHOLES = frozenset(
    phrases("""all | every | each | any | no | none | both | everything | anything | nothing | everyone | anyone
    | everybody | anybody | nobody | whatever""")
)
