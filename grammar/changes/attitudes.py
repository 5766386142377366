"""How people wrap a change: in a wish, a slip owned up to, a plain fact, leave given or refused, or an aside."""

from typing import Any

from wayword.grammar.words.tables import joined, phrases


def _chained(*slots: str) -> dict[str, Any]:
    """Every phrase with one choice from each slot."""
    first, *rest = slots
    return joined(first, " | ".join(_chained(*rest))) if rest else phrases(first)


ADVERBS = "actually | really | now | definitely | in fact | probably"
_WE = "i | we"
_I_HAVE = "i | we | i 've | i have | we 've | we have | i must have | i seem to have | i had"
_WOULD = "'d | would"
_NEEDING = "want | need | wanted | needed | require | will need | will want"
_PREFERRING = _chained(_WOULD, "rather have | much rather have | sooner have | prefer | much prefer | prefer to have")
_LIKING = _chained(_WOULD, "like | like to have | love") | phrases("could do with | asked for | ordered")
_MEANT_TO = "supposed to | meant to"
_WRONG_WAY = _chained("the wrong way", "round | around | about") | phrases("back to front | backwards | reversed")
_MUDDLED = "mixed up | muddled up | muddled | confused | swapped | switched"
_OTHER_WAY = "the other way round | the other way around"

# Before what the speaker wants, or meant all along.
WISHES = (
    _chained(f"{_WE} | they", f"| {ADVERBS}", " | ".join([_NEEDING, "prefer", *_PREFERRING, *_LIKING]))
    | _chained("i 'm | i am | we 're | we are", "going to need | going to want | after")
    | _chained("i was | we were", "thinking of | referring to | after")
    | _chained("could | can | may | shall", _WE, "have | get | make it | make that | go with")
    | phrases("why not | let it be | can it go | could it go | let it go")
    | _chained(_WE, "will have | will take | will go with | can make do with | can manage with")
    | _chained(_WE, f"| {ADVERBS}", "meant | meant to say | wanted to say | meant to ask for")
    | _chained(_WE, "should have | should 've | ought to have", "said | asked for")
    | _chained("what", _WE, "meant | meant to say | want | wanted | need | 'd like", "is | was")
    | _chained("it | that", "was | is | 's", _MEANT_TO, "be")
    | _chained("it | that", "was meant | is meant | 's meant")
    | _chained("it | that", "ought to be | should have been | should 've been | had better be")
    | _chained("better | you 'd better | you had better | best", "make it | make that")
    | _chained("cut | bring | knock | take | bump | round | push", "it | that", "down to | up to")
    | _chained("increase | reduce | raise | cut", "it | that", "to")
)
LESSER_WISHES = (
    _chained(f"{_WE} | they", f"| will | {ADVERBS}", "only | just", "need | want | needed | wanted | asked for")
    | _chained(_WE, "only really need | only really want")
    | _chained("all", _WE, "need | want", "is")
)
WISHED = _chained("| that", _WE, f"{_NEEDING} | meant | asked for | 'd like | had in mind")
WISHED |= _chained("| that", "i 'm | we 're | i was | she 's | he 's | they 're", "after")
WISHED |= _chained("is | are", "all we need | all we want | all that 's needed | what we need | what we want")
WISHED |= phrases("is needed | are needed")
# After whoever is to get something.
WANTS = _LIKING | phrases(
    "wanted | will need | will have | is asking for | 's asking for | has asked for | 's asked for | fancies"
)
PREFERS = _PREFERRING | phrases("prefers | meant") | _chained("only | just", "needs | wants | wanted | asked for")
WANTS_NO = _chained("doesn't | does not | won't | didn't", "want | need") | _chained("no longer", "wants | needs")
WISH_FOR = _chained(_WE, "want | need | wanted | meant | 'd like | would like | 'd prefer | would prefer")
NO_WISH = _chained(_WE, "don't need | do not need | no longer need | no longer want | won't need | won't be needing")
NO_WISH |= _chained(f"{_WE} | you", "can do without | can manage without | can skip | can forget | can forget about")

SLIPS = (
    _chained(_I_HAVE, "got", "it | that | the colour | the color | the size | the name | the number", "wrong")
    | _chained(_I_HAVE, "got", "the place | the room | the order", "wrong")
    | _chained(_I_HAVE, "made a mistake | got mixed up | got confused | miscounted | changed my mind")
    | _chained("she | he | they", "| 's | has | 've | have", "changed", "her mind | his mind | their mind")
    | phrases("slip of the tongue | my fault | my error | silly of me | on reflection | thinking about it")
)
SLIPS |= _chained(
    "one | two | three | four | five | that | it", "is too many | 's too many | isn't enough | is not enough | won't do"
)
MISNAMED = _chained(_I_HAVE, "said | named | asked for | gave you | told you | picked", "the wrong")
MISSAID = phrases("when i said | did i say | i know i said")
GOT = _chained(_I_HAVE, "got | had | said | put") | phrases("i 've | i have | i had")
MIXED = _chained(_I_HAVE, _MUDDLED)
MIXED_UP = _WRONG_WAY | phrases(_MUDDLED) | _chained("is | are | 's | 're | were", " | ".join(_WRONG_WAY))
MIXED_UP |= _chained("should be | should go | go", _OTHER_WAY)
ALL_MIXED_UP = (
    _chained("| it 's | that 's | it is | that is | they 're | they are", " | ".join(_WRONG_WAY))
    | phrases("wrong way round | wrong way around")
    | _chained(_I_HAVE, "got it | got that | said it | said that", " | ".join(_WRONG_WAY))
    | _chained(_I_HAVE, "mixed", "them | those | those two | the two", "up")
    | _chained("it 's | it is | it should be | i meant | i meant it | i meant them | i want them", _OTHER_WAY)
)
MISORDERED = _chained(_I_HAVE, "got the order wrong") | _chained(
    _I_HAVE, "said | got | put | gave", "them | those | it | that | the steps", "in the wrong order"
)

GOES = (
    phrases("lives | live | ought to go | had better go | will go | 's going | 's to go | are to go | have to go")
    | _chained("is | are | 's | 're | was | were", _MEANT_TO, "go")
    | _chained("should | must | can", ADVERBS, "go")
)
IS_THE_PLACE = _chained("is | would be", "a better | the | the right", "place | spot", "| for it | for them")
IS_THE_PLACE |= _chained("is where", "it goes | it belongs | it should go | they go | they belong | i want it")

_YOU_ARE = "you 're | you are"
_YOU_ARE_NOT = "you 're not | you are not | you aren't"
ORDERS = _chained(_YOU_ARE, f"to | {_MEANT_TO}") | phrases("mind you | you 'd better | you had better | we can")
ORDERS |= phrases("would you mind | why don't you | why not | she says | he says | they say")
BANS = (
    _chained(_YOU_ARE_NOT, f"to | {_MEANT_TO} | allowed to | permitted to")
    | _chained(_WE, _WOULD, "rather | prefer | prefer it if", "you didn't | you did not | you don't")
    | _chained(_WE, _WOULD, "prefer you not to | like you not to")
    | _chained(_WE, "don't want you to | do not want you to")
    | phrases("on no account are you to | you 'd better not | you had better not | better not | best not to")
)
BANS_ON_DOING = _chained(_WE, "don't want you | do not want you | can't have you | won't have you")
KEEPING_OUT = _chained(" | ".join([*BANS_ON_DOING, *_chained(_YOU_ARE_NOT, "allowed | permitted")]), "in | into")
LEAVE = (
    _chained("i 'm | i am | we 're | we are", "happy for you to | fine with you | ok with you | okay with you")
    | _chained(_YOU_ARE, "| now", "permitted to | cleared to | ok to | okay to | fine to")
    | phrases("by all means | there 's no harm in | there is no harm in")
    | _chained("it 's | it is", "no longer a problem if you | not a problem if you")
    | _chained(_WE, "no longer mind | no longer care", "| about | if you")
)
RELEASES = (
    _chained(f"{_YOU_ARE_NOT} | you 're no longer | you are no longer", "required to | obliged to | expected to")
    | _chained("there 's | there is |", "no reason to | no call to | no point in | no point")
    | phrases("you can stop | you may stop")
    | _chained(
        "you needn't | you need not | no need to | there 's no need to | you don't need to | you don't have to",
        "bother | bother with | bother to | worry about",
    )
    | _chained("ignore | disregard | never mind | scrap", "what i said about")
    | _chained("cross | strike", "off | out")
)
SPARED = _chained("can | may | should", "be", "dropped | removed | omitted | forgotten | cancelled | ignored")

# Sentence adverbs, at either end.
SECOND_THOUGHTS = phrases(
    "in fact | as it happens | as it turns out | it turns out | turns out | on reflection | to be honest | honestly"
    "| in actual fact | as a matter of fact | now i think about it | now that i think about it | i should have said"
)
ASIDES = phrases(
    "really | by the way | incidentally | i think | i guess | i suppose | i 'm afraid | anyway | apparently"
    "| whatever you do | if possible | if you can | if you would | i forgot to say | i forgot to mention | i forgot"
    "| i almost forgot | i nearly forgot | come to that | cheers"
)
# At the end of a sentence these speak of the task, and are no place or receiver.
TAGS = phrases("for that | for this | for this one | for that one | for that job | for this job | for the job", "")
TAGS |= phrases("in its place | in their place | in its stead", "instead")
CLOSERS = phrases(", mind | , mind you | , will you | , would you | , could you | , ok | , okay", "")
CLOSERS |= phrases("either", "also")

# "give it a quick wash"
LIGHT_ARTICLES = _chained("a | another", "| quick | good | proper | thorough | little")
