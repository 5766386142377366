"""The closed classes that open, join and close clauses. They come first in the table of closed_classes.py."""

from typing import Any, NamedTuple

from wayword.grammar.words.tables import joined, phrases


class Repeats(NamedTuple):
    """ "twice", "at most three times"."""

    least: int
    most: int | None


_WISH = " | ".join(joined("i | we", "want | need | would like | 'd like | will need | 'll need"))
_POLITE = (
    phrases(
        """please | kindly | now | just | also | simply | robot | hey | ok | okay | hello | hi | eventually | always
        | could you | can you | would you | will you | go and | go ahead and | come and | go | try to | remember to
        | don't forget to | do not forget to | be sure to | make sure to | make sure you | make sure that you
        | ensure you | ensure that you | be careful to | take care to | be careful | your task is to | your job is to
        | the task is to | the goal is to | my goal is to | your goal is to | proceed to | whatever you do
        | not only | should you | in addition | meanwhile | while | all while | both
        | in the meantime | let 's | quickly | carefully
        | would you be so kind as to | be so kind as to | i 'd be grateful if you could
        | it would be great if you could | is it possible to | are you able to | the plan is to | be certain to
        | making sure to | being sure to | being careful to | have the robot | make the robot | tell the robot to""",
        "and",
    )
    | joined(_WISH, "you to", "and")
    | joined("you", "must | should | need to | have to | are to | ought to | 've got to | are required to", "and")
    | joined("you will | you 'll", "need to | have to", "and")
)
_DONE = "when | once | after"
_THEN = phrases(
    """then | next | after that | after this | afterwards | afterward | finally | lastly | last | last of all | second
    | secondly | third | thirdly | subsequently | following that | fourth | fifth | later | from there | after which
    | after doing that | after doing so | having done that | having done so | at the end | in the end | to finish""",
    "then",
) | joined(_DONE, "you are done | you 're done | that is done | that 's done | you have done that | done", "then")
_ONLY_THEN = joined("only then | only after that | only afterwards", "| should you | may you | can you", "only then")
_AT_ONCE = joined("right | immediately | straight | directly", "after that | afterwards", "at once") | {
    "immediately": "at once"
}
_BREAK = "| . | ; | and | but"
_EN_ROUTE = "on the way | on your way | along the way | en route | on the way there | on your way there"
_NEVER = "never | not | not ever"
_DOES_NOT = " | ".join(
    joined("if it | if he | if she", "does not | doesn't | has not | hasn't | has none")
    | joined("if they | if i | if you", "do not | don't | have not | haven't | have none")
    | phrases("if i am not | if i 'm not | if you are not | if you aren't | if there aren't | if there are not")
)
_KEEP_OUT = "stay | keep | staying | keeping"

_TIMES = {"once": 1, "twice": 2, "two times": 2, "three times": 3, "four times": 4, "five times": 5}
_REPEATS = {
    f"{bound} {times}".strip(): repeats
    for times, n in _TIMES.items()
    for bounds, repeats in (
        ("| at least", Repeats(n, None)),
        ("exactly | only | just", Repeats(n, n)),
        ("more than", Repeats(n + 1, None)),
        ("at most | no more than | not more than", Repeats(0, n)),
    )
    for bound in phrases(bounds)
}

CLAUSE_WORDS: dict[str, dict[str, Any]] = {
    "_STOP": phrases(". | ! | ? | ; | . . . | ! !"),
    "OTHERWISE": joined(_BREAK, "otherwise | else | or else | if not | failing that | or otherwise | or if not", "else")
    | joined(_BREAK, " | ".join(joined("if it | if he | if she | if there", "is not | isn't | 's not")), "else")
    | joined(_BREAK, "if they are not | if they aren't | if there is none | if there are none", "else")
    | joined(_BREAK, " | ".join(joined(_DOES_NOT, ", | then")), "else")  # with no pause, a verb may be the condition's
    | phrases("in which case | , in that case | ; in that case | . in that case", "in which case"),
    "_SO": phrases(". | ! | ; | : | , | - | so | , so | . so | ; so"),
    "ALTERNATIVE": joined("| , | ;", "and | or | but", "else") | phrases(", | ;", "else"),
    "_ELSE": phrases("otherwise | if not | if it is not | if it isn't | if they are not | if they aren't"),
    "_SAME": joined("do the same | do the same thing | do likewise | repeat that | repeat this", "with | for | to"),
    "_USING": phrases("using"),
    "_BOTH": phrases("both | all"),
    "_LET": phrases("let"),
    "_HAVE": phrases("have"),
    "_CHECK": joined("check | see | find out", "if | whether"),
    "_IF_SO": joined(_BREAK, "if so | if it is | if he is | if she is | if there is | if they are"),
    "_ON_THE_WAY_TO": phrases("on the way to | on your way to | en route to"),
    "_ON_THE_WAY": phrases(f"first | {_EN_ROUTE}"),
    "_AFTERWARDS": phrases("behind you | afterwards | after you | when you are done"),
    "BY": phrases("start by | begin by | start off by", "first")
    | phrases("finish by | end by | finish off by | finish up by | follow that by", "last")
    | phrases("would you mind | do you mind | how about", ""),
    "_NOTHING": phrases("do nothing | do not do anything | don't do anything"),
    "_LEAVE": phrases("leave | leaving"),
    "_OFF_LIMITS": joined("is | are", "off limits | off-limits | out of bounds | forbidden | to be avoided | barred"),
    "_HOLD_ON_TO": joined("hold | hang | holding | hanging", "on to | onto") | joined("keep | keeping", "hold of"),
    "_KEPT": phrases("kept | still | staying | remaining | left"),
    "_NOR": phrases("or | nor"),
    "_LISTING": phrases("or | nor | and | ,"),
    "DEED_JOINT": {"and": "and", "or": "or"},  # with no comma, which would begin the main clause
    "FACT_JOINT": phrases("and | , | but | and that | and if", "and") | phrases("or | or if", "or"),
    "JOINT": _POLITE
    | _THEN
    | _ONLY_THEN
    | _AT_ONCE
    | phrases(",", ",")
    | phrases("and | : | - | as well as | plus", "and")
    | phrases("but | however | though", "but")
    | phrases("or | or else", "or")
    | joined("the last thing you do | the last thing to do", "is | is to | should be to | must be to", "then")
    | joined("the first thing you do | the first thing to do", "is | is to | should be to | must be to", "first")
    | phrases("only", "only")
    | phrases("either", "either")
    | phrases("in any case | in either case | either way | regardless | whatever the case", "anyway")
    | phrases("first | firstly | first of all | before that | before this | beforehand | before you do", "first")
    | phrases("before doing so | before doing that | before you do that | before anything else | to start", "first")
    | phrases("before you do anything else | before doing anything else | to begin with", "first")
    | phrases(f"to start with | to begin | {_EN_ROUTE}", "first"),
    "TAIL": _REPEATS
    | phrases("too | as well", "too")
    | phrases("again | ever again | a second time | once again | once more", "again")
    | joined("right | immediately | straight | directly", "after that | afterwards | afterward", "at once next")
    | phrases("at once | at a time | at the same time | together", "at once")
    | phrases("please | now | at all | right now | right away | at any point", "")
    | phrases("at any time | at all times | the whole time | the whole way | ever | yet | each | apiece | for now", "")
    | phrases("throughout | one at a time | one by one | under any circumstances | for any reason | entirely", "")
    | phrases("if necessary | if needed | if you need to | instead | while you do | while doing so", "")
    | phrases("at all costs | at any cost | no matter what", "")
    | phrases("behind you", "behind")
    | phrases("in any case | in either case | either way | regardless | anyway | whatever the case", "anyway")
    | joined("| . | !", "thanks | thank you", "")
    | phrases("at any stage | the entire time | all the while | in the process | meanwhile | as you go", "")
    | phrases("while you do so | while you do it | while you are at it | from start to finish | by any route", "")
    | joined("into | in", "slices | pieces", "")
    | joined("whichever", "is easier | is easiest | is quicker | is quickest | you like | you prefer", "")
    | phrases("whatever happens | on any account | even once | quickly | carefully | safely | all together", "")
    | phrases(f"first | beforehand | before that | first of all | before anything else | {_EN_ROUTE}", "first")
    | phrases("before you do anything else | before doing anything else | to begin with | to start with", "first")
    | joined("once | only once | exactly once | just once", "| each", "once")
    | phrases(
        "afterwards | afterward | after that | last | at the end | in the end | when finished | next | second | third",
        "last",
    )
    | joined(_DONE, "you are done | you 're done | you are finished | you have finished | you finish | done", "last")
    | phrases("in any order | in either order | in whichever order | in any order you like", "any order")
    | joined("in no particular | in no specific | in no special | in arbitrary | in an arbitrary", "order", "any order")
    | phrases("in order | in turn | in sequence | one after another | one after the other | sequentially", "in order")
    | joined("in that | in this", "order | sequence", "in order")
    | joined("in that | in this", "exact order | specific order | strict order | exact sequence", "in strict order"),
    "IF": phrases("if | only if | provided | provided that | but only if | providing | assuming | should", "if")
    | phrases("so long as | on condition that | in the event that | supposing | only provided", "if")
    | phrases("unless | except when | except if | but not if", "unless"),
    "ORDER": phrases("after | once", "after")
    | phrases("when", "when")
    | phrases("but only after | but only once | but not until | but not before", "strictly after")
    | phrases("only after | only once | only when", "only after")
    | joined("right | immediately | straight | directly | just", "after", "right after")
    | phrases("as soon as", "after")
    | phrases("before | prior to", "before")
    | joined("right | immediately | directly | just", "before", "right before")
    | phrases("until | till | until after", "until")
    | phrases("while | whilst | as long as | as", "while"),
    "STAGE": phrases("before", "before")
    | phrases("until | until after | till", "until")
    | phrases("only after", "only after")
    | phrases("but only after | but not until | but not before | but not until after", "strictly after"),
    "_DONT": phrases("don't | dont | do not | never | never ever | don't ever | do not ever | neither | not to")
    | joined("you must | you should | you may | you can", _NEVER)
    | phrases("you cannot | you can't | you mustn't | you shouldn't | you are not allowed to | you are not to")
    | joined("the robot must | the robot should | the robot may", _NEVER)
    | phrases("be careful not to | take care not to | make sure not to | be sure not to | try not to")
    | phrases("making sure not to | taking care not to | being careful not to | remember not to")
    | joined("at no point | at no time | under no circumstances | on no account", "| may you | should you | must you"),
    "_NOT_VIA": joined("but not | not | but never | and not", "via | through | by way of")
    | joined("by a route | by a way | by a path | taking a route", "that avoids | which avoids | avoiding")
    | phrases("by avoiding | by going around | that avoids | which avoids")
    | joined("that does not | that doesn't | which does not | which doesn't", "go through | pass through"),
    "_ONLY_VIA": joined("| going | passing | moving", "only through | through only | only via")
    | phrases("using only | only using | only going through | only passing through | by only going through"),
    "_BUT_NOT": phrases("but not | , but not | but never | , but never | , not | and not | rather than | instead of"),
    "_AVOID": phrases("avoid | avoiding | without | refrain from | steer clear of | steering clear of")
    | phrases("bypass | bypassing | keep avoiding | detour around | steer around")
    | joined(_KEEP_OUT, "out of | away from | clear of | off | outside"),
    "_WITHOUT": phrases("without | without ever | but without | and without | without first")
    | phrases("instead of | rather than | never | not | but never | but not | while not | while never | by not"),
    "_MAKE_SURE": joined("make sure | making sure | ensure | ensuring | be sure | make it so | see to it", "| that")
    | joined("my goal is | the goal is | your goal is | our goal is", "that | to have that | to have")
    | joined(_WISH, "that")
    | phrases("let | see that | arrange that | goal : | check that | make certain | make certain that")
    | phrases("arrange things so that | arrange it so that | in the end | at the end | by the end"),
    "_SHOULD": phrases("should | must | needs to | need to | has to | have to | ought to | shall | is to | are to"),
    "_SHOULD_NOT": phrases("may not | may never | cannot | can't | can never | is not to | are not to | is never to")
    | phrases("mustn't | shouldn't | must not | must never | should never | is not allowed to | are not allowed to"),
    "_MAY": phrases("may | can | may ever | can ever | is allowed to | are allowed to"),
    "_NOT_ALLOWED": joined("is not | are not | is never | are never | isn't | aren't", "allowed | permitted"),
    "_THERE_SHOULD_BE": joined("there", "should be | must be | needs to be | has to be"),
    "_THERE_IS": phrases(
        "there is | there are | there 's | there is still | there are still | there is already | there"
    ),
    "KEEP": phrases("keep | keeping", "keep")
    | phrases("leave | leaving", "leave")
    | phrases("stay | staying | remain | wait | keep on", "stay")
    | phrases("be | end up | end | finish | finish up | finish off | ending | finishing | ending up", "end")
    | phrases(_WISH, "want")
    | phrases("make | have | my goal is to have | the goal is to have | end with | finish with | goal :", "make"),
}
