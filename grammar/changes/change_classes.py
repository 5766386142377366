"""The closed classes of changes and corrections: for each terminal of changes.lark, its phrases and their meanings."""

from typing import Any

from wayword.grammar.changes import attitudes
from wayword.grammar.changes.targets import TARGET_WORDS
from wayword.grammar.words.closed_classes import OTHER, Quantifier
from wayword.grammar.words.tables import joined, phrases
from wayword.logic.edits import Aspect, Detour, Drop, Reject, Replace, Signal, Swap, fragment
from wayword.logic.instructions import ONE, Description, Property

MORE, FEWER, TWICE, ANY_ONE = (Property(word) for word in ("more", "fewer", "twice", "any"))
UNCOUNTED = Property("uncounted")  # marks a bare plural or adjective: in "plates instead" the number stays as it was
COUNTING_ON = {"more": MORE, "extra": MORE, "fewer": FEWER, "less": FEWER}

# A remark may begin with one of these with no comma before it.
JOINING = frozenset({"and", "but", "then", "except", "without", "avoiding", "so", "just", "plus"})

# These open a remark only if a comma follows: "stop the fan" and "no mugs" are something else.
INTERJECTIONS = frozenset({"stop", "wait", "wrong", "right", "fine", "good", "great", "well", "better", "rule", "no"})

_THAT = "that | it | this | the same | the same thing | the same again | that again | it again | all that | all of that"
_SAME = (
    joined("do | repeat", _THAT)
    | phrases("same | the same | same thing | the same thing | same again | the same again | again | likewise | ditto")
    | phrases(
        "like that | like before | as before | same as before | same as that | same as last time"
        "| same job | keep everything the same | keep it the same | keep the rest | everything the same"
    )
    | phrases(
        "same task | same plan | same idea | same deal | once more | like last time | just like that | same steps"
    )
)
_AGAIN = " | ".join(_SAME)
_NO_NEED = joined(
    """no need | there is no need | there 's no need | you don't need | you do not need | you don't have
    | you do not have | you no longer need | you no longer have | i don't need you | i don't want you
    | i no longer want you | i no longer need you | no longer any need""",
    "to | to do | for",
)
_DONT = "don't | dont | do not"
_PUNCTUATION = ", | . | ; | : | ! | ? | - | \u2013 | \u2014 | . . . | \u2026"
_LATER = "next | after that | afterwards | afterward | finally | lastly | last | at the end | later"
_DONE = joined(
    "when | once | after | as soon as",
    """you 're done | you are done | that 's done | that is done | you finish | done | you 've done that | all that
    | you have done that | you 've finished | you have finished | you 're finished | you are finished | doing that
    | it 's done | it is done | that 's sorted | that 's finished | you 're through | everything else
    | the rest | the others | you 're done with that""",
)
_WRONG = joined("that 's | that is | it 's | you 've got | you have | you took | you picked |", "the wrong")
_WRONG |= phrases("wrong") | attitudes.MISNAMED
_TRADING = joined(
    "each | put each | each one | put each one | each should go | each goes | each one goes | send each",
    """where the other was going | where the other one was going | where the other goes | where the other one goes
    | where the other was going to go | where the other went | where the other would go | in the other 's place""",
) | joined("| have them | let them | make them | they should | they", "trade places | swap places | change places")
_LAST = (
    phrases(_LATER)
    | _DONE
    | phrases("last of all | at the very end | in the end | to the end | to finish | after this | following that")
)
_FIRST = phrases(
    """first | firstly | first of all | before that | before this | beforehand | at the start | at the beginning
    | before anything else | before everything else | before all that | before you start | before you do that
    | before you do | before you go | before doing that | to start with | to begin with | to the front | to the start
    | to the beginning | before the rest | before the others | before you do anything else | before any of that
    | before you get going | before you begin | before you set off | before you get started"""
)
_IS = "is | are | 's | will be | would be | should be | is now | are now"
_FINE = "fine | ok | okay | alright | all right"
_MAY = (
    joined(
        "you may | you can | you could | you 're allowed to | you are allowed to | you 're free to | you are free to"
        "| feel free to | you are now allowed to | you 're now allowed to | the robot may | the robot can | allow"
        "| i don't mind | i don't mind if you | i don't mind you | i don't care if you | you have permission to",
        "| now | also | actually",
    )
    | joined("it 's | it is | it 's now | it is now", "fine to | ok to | okay to | alright to | all right to | safe to")
    | joined("it 's | it is", "fine if you | ok if you | okay if you | all right if you | no problem if you")
    | attitudes.LEAVE
    | joined("it 's | it is", "fine for you to | ok for you to | okay for you to | no longer forbidden to")
    | phrases(
        "it doesn't matter if you | it does not matter if you | you 're allowed in | you are allowed in"
        "| you 're allowed into | you are allowed into | you are welcome to | you 're welcome to"
        "| no problem if you | you have my permission to"
    )
)
_BOTH_ENDS = (
    dict.fromkeys(_LAST, "last")
    | phrases("then | and then", "then")
    | dict.fromkeys(_FIRST, "first")
    | phrases("in between | in the middle | between the two | between them | between the two steps", "between")
    | phrases(
        "instead | in its place | in that one 's place | in their place | instead of that"
        "| rather than that | instead of it",
        "instead",
    )
    | phrases(
        "also | as well | too | in addition | on top of that | besides | additionally | while you 're at it", "also"
    )
    | phrases("while you are at it | while you 're there | while you are there | on the way | on your way", "also")
    | phrases("actually | sorry | on second thought | on second thoughts | i mean | my mistake | my bad", "no")
    | phrases("i meant | oops | come to think of it | if you don't mind | to be precise", "no")
    | phrases("this time | next time | today | for now", "but")
    | phrases("from now on | in future | in the future | as a rule | from here on | going forward", "standing")
    | phrases("after all | now | please | thanks | thank you | anymore | any more | any longer | though", "")
    | dict.fromkeys(attitudes.SECOND_THOUGHTS, "no")
    | dict.fromkeys(attitudes.ASIDES, "")
)

# Earlier terminals are tried first, among matches of the same length.
CHANGE_WORDS: dict[str, dict[str, Any]] = {
    "_END": phrases(f"{_PUNCTUATION} | ! !"),
    "_BREAK": phrases(_PUNCTUATION),
    "_PAUSE": phrases(f"{_PUNCTUATION} | but | , but | but rather | , but rather"),
    "_INSTEAD_OF": joined("| ,", "instead of | rather than | in place of | in lieu of | not | and not | as opposed to")
    | joined(_DONT, "| use | take")
    | phrases("i didn't mean | i did not mean | i don't want | i don't mean | where i said | i said")
    | attitudes.MISSAID
    | _WRONG,
    "_WITHIN": joined("| ,", "in | for | on | at | during | of | from | only in | just in | only for"),
    "_AS": phrases("as | to | to be | add a | add as | insert as | add another"),
    "_AS_FOR": joined("| ,", "as for | for | of | regarding | when it comes to | about | only for | just for"),
    "SIDE": joined("| , | to | just", "before | ahead of | prior to", "before")
    | joined("| , | to | just | until | till | only", "after | once", "after")
    | phrases("between | in between", "between"),
    "MARK": _BOTH_ENDS
    | {word: word for word in ("second", "third", "fourth")}
    | phrases(", rather", "instead")
    | attitudes.TAGS
    | attitudes.CLOSERS
    | {f", {phrase}": value for phrase, value in _BOTH_ENDS.items()}
    | joined("until | till | for", "last | the end | later", "last")
    | phrases(
        "only | alone | is all i need | is all i want | is all | and nothing else | , nothing else"
        "| and that 's all | , that 's all",
        "only",
    )
    | joined("| ,", "if you like | if you want | if you want to | if you need to | if you must | if you have to", "may")
    | joined(
        "| ,", "if necessary | if needed | if need be | if it helps | if that 's quicker | if it 's quicker", "may"
    )
    | phrases("with it | with them | with that | along with it | along with them", "also")
    | phrases(
        "altogether | entirely | completely | than that | than before | matters | keep the rest"
        "| , keep the rest | , keeping the rest | , keep the rest the same | this once | for once | at all",
        "",
    )
    | phrases("will you | would you | . thanks | . thank you | for me", ""),
    "LEAD": _BOTH_ENDS
    | dict.fromkeys(_SAME, "but")
    | phrases("but | however | except that | only this time | but now", "but")
    | phrases("except", "except")
    | phrases("and | oh and", "and")
    | joined("follow | follow up", "that with | that by | it with | it by | with | by", "last")
    | phrases("plus | one more thing | add a step | add a step to | add another step", "also")
    | joined("start | begin | start off", "by", "first")
    | joined("finish | end | finish off | finish up", "by", "last")
    | phrases("round it off by | round off by | finish it off by", "last")
    | phrases("add a first step | add a first step to | as a first step", "first")
    | phrases("add a last step | add a final step | add a final step to | as a last step | as a final step", "last")
    | phrases(
        "no | stop | nope | nah | oops | whoops | wait | no wait | hang on | hold on | correction | or rather", "no"
    )
    | phrases(
        "i meant | i said | change of plan | change of plans | i changed my mind | i misspoke"
        "| my apologies | silly me | i 've changed my mind",
        "no",
    )
    | phrases("scratch that | wrong | that 's wrong | in fact | i was wrong | apologies | thinking about it", "no")
    | phrases(
        "rather | better | better yet | i 'd rather you | i would rather you | i 'd prefer you to"
        "| change it so that | change it so | make it so that | change that so that | i 'd rather | i would rather",
        "instead",
    )
    | dict.fromkeys(attitudes.SLIPS, "no")
    | dict.fromkeys(attitudes.ORDERS, "")
    | phrases("only | just", "only")
    | dict.fromkeys(_MAY, "may")
    | phrases("new rule | a new rule | house rule | rule | remember | always", "standing")
    | phrases(f"{_PUNCTUATION} | oh | ah | um | uh | er | hmm | hm | well | ok | okay | yes | yeah | right | so", "")
    | joined("could | can | would | will", "you", "")
    | phrases("i want you to | i need you to | i 'd like you to | i would like you to | you should | you must", "")
    | phrases(
        "you need to | you have to | you will need to | remember to | be sure to | make sure to | make sure you", ""
    )
    | phrases("don't forget to | do not forget to", "also")
    | phrases(
        "go ahead and | good | great | fine | let 's | lets | maybe | perhaps | you know what | i think | i 'm sorry",
        "",
    ),
    "REMARK": dict.fromkeys(attitudes.ALL_MIXED_UP, Swap(of_two=True))
    | dict.fromkeys(attitudes.MISORDERED, Swap((Aspect("order"),), of_two=True))
    | joined("| do it | do that | do them | put them | but", "the other way round | the other way around", Swap())
    | phrases("other way round | other way around | vice versa | swap | swap over | swap round | swap around", Swap())
    | joined(
        "| do it | do that | do them | do those | do the steps | do everything | do those two"
        "| do the two | do the two steps | do both | do it all | go | visit them",
        "in reverse | in reverse order | in the reverse order | in the opposite order | in opposite order | backwards"
        "| in the other order | back to front | reversed",
        Swap((Aspect("order"),)),
    )
    | joined("reverse | invert | flip", "| it | that | them | the steps | those | the route", Swap((Aspect("order"),)))
    | phrases(
        "reverse order | opposite order | the opposite order | other order | change the order", Swap((Aspect("order"),))
    )
    | phrases("any route will do | any route is fine | take any route | go any way you like", Drop(Aspect("route")))
    | joined("go | go by any route | take any route", "wherever you like | wherever you want", Drop(Aspect("route")))
    | phrases("no exceptions | with no exceptions", Replace(fragment(Description(ONE, "all"))))
    | dict.fromkeys(_TRADING, Swap((Aspect("destination"),)))
    | joined("| do it | do them | do those | do the steps", "in any order | in either order", Drop(Aspect("order")))
    | phrases("any order | any order is fine | any order will do | either order is fine", Drop(Aspect("order")))
    | joined("not | don't go | do not go | no not", "that way | this way | through there | by that route", Detour())
    | joined(
        "| go | take | find | try | use", "another way | a different way | another route | a different route", Detour()
    )
    | phrases("wrong way | go the other way | take the other route | go round the other way | the other way", Detour())
    | joined("that 's | that is | it 's | you 've got | you have |", "the wrong one", Reject(Aspect("that")))
    | joined("that 's | that is | it 's", "not it | not the one | not the right one | wrong", Reject(Aspect("that")))
    | phrases(
        "stop | halt | wait | hold on | hang on | pause | freeze | stop it | stop that | stop there", Signal("stop")
    )
    | phrases("never mind | cancel | forget it | cancel that | abort | leave it | don't bother", Signal("cancel"))
    | phrases("go on | carry on | continue | resume | keep going | go ahead | proceed", Signal("resume"))
    | joined("undo", "| that | it | all that | what you did | what you just did", Signal("undo")),
    "_UNNEEDED": attitudes.SPARED
    | joined("is | are | 's", "not needed | no longer needed | unnecessary | not necessary | not required | cancelled")
    | joined("isn't | aren't", "needed | necessary | required")
    | joined("can | should", "stay | wait | be skipped | be left out | stay where it is | stay put | stay as it is")
    | phrases(
        "doesn't matter | does not matter | no longer matters | no longer applies | is lifted | can go"
        "| stays | stays put"
    ),
    "_IS_FINE": joined("isn't | aren't", "off limits | out of bounds | forbidden | a problem")
    | joined(_IS, f"{_FINE} | allowed | permitted | no problem | not a problem | no longer a problem")
    | joined(
        "is | are",
        "no longer off limits | not off limits | no longer forbidden | no longer out of bounds | not out of bounds",
    ),
    "_WILL_DO": attitudes.WISHED
    | joined(_IS, f"{_FINE} | enough | plenty | better | good | all i need | what i meant | what i want")
    | phrases(
        "will do | would do | will suffice | works | should do | is the one | is the one i meant"
        "| that i want | i want | i meant | she wanted | he wanted | she wants | he wants | i wanted | i asked for"
    ),
    "_COMES": joined("| should | must | can | has to | needs to", "come | comes | go | goes | happen | be done | be")
    | phrases("can wait | is"),
    "_GOES": phrases("goes | go | belongs | belong | went | should go | can go | must go | needs to go | has to go")
    | phrases("is to go | is going | are going | should end up | ends up | was meant to go | is meant to go")
    | attitudes.GOES,
    "_IS_THE_PLACE": attitudes.IS_THE_PLACE,
    "_WANTS": phrases("wants | would like | needs | gets | should get | should have | is to get") | attitudes.WANTS,
    "_PREFERS": attitudes.PREFERS,
    "_WANTS_NO": attitudes.WANTS_NO,
    "_WISH_FOR": attitudes.WISH_FOR,
    "_TO_HAVE": phrases("to have | to get"),
    "_ADVERB": phrases(attitudes.ADVERBS),
    "_GIVE": phrases("give"),
    "_I_WILL": joined("i will | we will | i can | let me", "| do | see to | deal with | handle | take care of"),
    "_MYSELF": phrases("myself | ourselves"),
    "_REPLACES": joined("takes | should take | is to take", "the place of") | phrases("replaces | should replace"),
    "_GOT": attitudes.GOT,
    "_MIXED": attitudes.MIXED,
    "_MIXED_UP": attitudes.MIXED_UP,
    "NEEDS": phrases("needs | need | could do with | could use", True)
    | phrases("doesn't need | does not need | don't need | needs no", False)
    | joined("doesn't | does not | don't | no longer", "need to be | needs to be | have to be | has to be", False),
    "_COLON": phrases(":"),
    "_MAKE": phrases("make"),
    "_LESS": phrases("without | minus"),
    "_STOP_AFTER": joined("stop | finish | end | quit | you can stop", "after") | phrases("only go as far as"),
    "_NEED_NOT": joined(
        "no longer has to | no longer needs to | doesn't have to | does not have to | doesn't need to | needn't"
        "| does not need to | need not | don't have to | don't need to | no longer have to | no longer need to",
        "stay | remain | be kept | be left | be",
    )
    | joined("can | may | can now | may now", "be opened | be used | be entered | be touched | be moved"),
    "_BECOMES": phrases(
        "should be to | is now to | should be | becomes | is now | should now be | should have been | is | will be"
    ),
    "_SWAP": joined("swap | switch | exchange | interchange | reverse | flip | transpose", "| round | around")
    | joined("swap | switch | exchange | reverse | change | flip", "the order of | the roles of"),
    "_REPLACE": phrases(
        "replace | change | swap | switch | exchange | substitute | swap out | trade | update | correct"
    )
    | phrases("increase | reduce | raise | lower | set"),
    "_BY": phrases("with | by | to | for | into | out for"),
    "_SUBSTITUTE": phrases("substitute | sub"),
    "_FOR": phrases("for"),
    "_WITH": phrases("with | and"),
    "_AROUND": phrases("round | around | over | about | with each other"),
    "_INSERT": phrases("add | insert | include | throw in | add in") | joined(_DONT, "forget"),
    "_SKIP": _NO_NEED
    | phrases(
        "skip | forget | forget about | cancel | delete | omit | leave out | ignore | never mind | scrap | scratch"
    )
    | phrases("remove | drop | miss out | exclude | disregard | ditch")
    | phrases("except | except for | apart from | other than | excluding | all but | all except | everything but")
    | phrases("everything except | all of them except | all of them but | never mind about | no more")
    | phrases(
        "do everything except | do everything but | you needn't | you need not | forget what i said about"
        "| i take back what i said about | every one but | every one except | get rid of"
    )
    | attitudes.NO_WISH
    | attitudes.RELEASES
    | joined(_DONT, "bother | bother with | bother to | bother about | worry about | do | include"),
    "_LEAVE": phrases("leave"),
    "_OUT": phrases("out | out of it | behind"),
    "_REJECT": phrases(
        "not | anything but | no | i didn't mean | i did not mean | i don't want | i do not want | i don't mean"
    )
    | _WRONG,
    "_MAY": _MAY,
    "TAKING": joined(_AGAIN, "with | for | to | but with | , but with | but for | , but for", "object")
    | phrases("with | what about | how about", "object")
    | joined("the same | same | that", "goes for | applies to", "also")
    | phrases("use | using | try | go with | try using | let 's use", "use")
    | phrases(
        "make it | make that | make them | make those | change it to | change that to | change to | switch to", ""
    )
    | phrases("do | i meant | i mean | i said | i want | i wanted | i need | i 'd like | i would like | i prefer", "")
    | phrases("i 'd prefer | i 'd rather have | i would rather have | i would prefer | i asked for | i will have", "")
    | phrases("i will take | it 's | it is | it should be | that should be | it was | choose | go for", "")
    | phrases("could i have | can i have | may i have | can i get | let me have | let 's have | let 's say | say", "")
    | phrases(
        "it has to be | make it go | make them go | have it go | it must be | it needs to be"
        "| that should have been | i was talking about",
        "",
    )
    | phrases(
        "i only need | i only want | i just need | keep just | keep only | do only | do just"
        "| i just want | all i need is | all i want is",
        "only",
    )
    | dict.fromkeys(attitudes.WISHES, "")
    | dict.fromkeys(attitudes.LESSER_WISHES, "only")
    | joined("start | begin", "with | at", "first")
    | joined("end | finish", "with | at | in", "last"),
    "_SCHEDULING": phrases(
        "move | leave | save | put | keep | postpone | delay | put off | handle | deal with | see to"
    ),
    "IF": phrases("if | provided | provided that | as long as", "if")
    | phrases("unless | not if | except if", "unless"),
    "_YOU": phrases("you | you have | you 've | you do | doing"),
    "_CUT": phrases("lift | cut | cut out | take out | take away | relax | strike"),
    "_FROM_THE_PLAN": phrases("from the plan | from the list | from the route | from it | from that | from the job"),
    "_NUDGE": phrases(
        "move | put | place | shift | push | slide | nudge | set | leave | make | go | stop | end | end up"
    )
    | phrases("finish | stand | stay | get | take | bring | drop | keep | position | head | walk"),
    "_AND": phrases("and | , | , and | &"),
    "_PUT_BACK": phrases("put back | return | take back | replace"),
    "_PUT": phrases("put | take | move | set"),
    "_BACK": joined("back |", "where it was | where they were | where you found it | where you found them")
    | phrases("back | back again | back where it belongs | back where it came from | back in its place"),
    "_WHERE_IS": joined("| tell me | do you know", "where is | where are | where 's | where")
    | phrases("where did you put | where did you leave | where did i leave | where have you put | who has"),
    "_LOCATED": phrases("is | are"),
} | TARGET_WORDS
# These are tried only after the instruction grammar has had its turn: "put it down" is no shift.
LAST_RESORTS = frozenset({"_SCHEDULING", "_NUDGE", "NUMERAL", "DIRECTION", "_LEAVE", "IF"})
# More words for the instruction grammar's own terminals.
PHRASE_WORDS: dict[str, dict[str, Any]] = {
    "REFERENCE": phrases("all of them | all | every one | every one of them | the lot", Description(ONE, "all"))
    | phrases("both | both of them", Description(ONE, "the", (), 2))
    | phrases("any | any one | any of them | either | either one | whichever", Description(ONE, "a", (ANY_ONE,)))
    | phrases("twice as many | double that | double", Description(ONE, "a", (TWICE,)))
    | phrases("a couple | a pair", Description(ONE, "a", (), 2)),
    "QUANTIFIER": phrases("a different | some other", Quantifier("a", 1, (Property("different"),)))
    | phrases("one more | an extra | a second", Quantifier("a", 1, (MORE,))),
    "_AVOID": phrases("no") | attitudes.BANS_ON_DOING | attitudes.KEEPING_OUT,
    "_DONT": attitudes.BANS,
    "MODIFIER": phrases("wrong | different", OTHER.word),
}
