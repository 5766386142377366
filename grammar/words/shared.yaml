# The words of the grammar. A name in capitals is a terminal of rules/*.lark: under it are its phrases or, if they
# differ in sense, each meaning with its phrases. A name in lower case is a class, which <name> stands for.
# "a (b | c)" is "a b" or "a c", and "(| b)" may be left out. Of two phrases of one length, the earlier is tried first.
# After a change, run: python -m wayword.grammar.compiling

we: [i | we]
you_are: [you are | you 're]
it_is: [it is | it 's]
we_would: [<we> (would | 'd)]
wish: [<we> (| really | just | urgently | still) (want | need | would like | 'd like | will need | 'll need)]
do_not: [don't | do not]
end: [". | ! | ? | ; | . . . | ! ! | ! ! ! | ? ! | ? ? | . ."]
pause: [", | - | :"]
en_route: [on (the | your) way (| there) | along the way | en route]
any_order: [in (any | either | whichever) order (| you like) | in (no particular | no specific | no special | arbitrary | an arbitrary) order]
you_finish:
  - <you_are> (done | finished | through) | you (have | 've) (finished | done that) | you finish | done | finished
  - that (is | 's) (done | finished | sorted)
chance: [(when | whenever | if) you (get | have | 've got) a (chance | sec | second | moment | minute | mo)]
address: [robot | mate | buddy | pal | love | dear | darling | my friend | my dear | dude]
thanks:
  - (| many) thanks (| a lot | so much | very much | a million | in advance) | thank you (| so much | very much | kindly)
  - cheers | ta | much appreciated
number:
  - one | two | three | four | five | six | seven | eight | nine | ten | eleven | twelve | thirteen | fourteen | fifteen
  - sixteen | seventeen | eighteen | nineteen | twenty
tens: [twenty | thirty | forty | fifty | sixty | seventy | eighty | ninety]
ordinal: [first | second | third | fourth | fifth | sixth | seventh | eighth | ninth | tenth]
title: [dr | mr | mrs | ms | mx | prof | st | sr | rev | capt | sgt | lt]

# Dropped wherever they stand, unless the world has a thing of that name.
hesitation: [um | umm | ummm | uh | uhh | uhm | er | err | erm | hmm | hmmm | hm | mm | ah | eh]
please: [please | pls | plz | plse | pleas | kindly]

# Verbs that may name who gets the thing before the thing itself: "bring me the mug".
giving:
  - give | bring | fetch | hand | pass | get | take | send | serve | offer | lend | find | grab | deliver | carry
  - throw | toss | slip | issue | return | pick | retrieve | chuck | present
emptying: [empty | empty out | tip | tip out | clear]
searching: [look | search | check | hunt | rummage]
leaving: [leave | exit | (get | go | come | step) out of]
swapping: [swap | exchange | swap over | swap round | replace]
# "up" and "down" only say that these are done thoroughly.
finishing:
  - wipe | scrub | wash | rinse | clean | seal | sanitise | sanitize | disinfect | mop | sweep | dust | polish | dry
  - fill | fold | wrap | pack | hose | spray | sponge | vacuum | hoover
# Participles that are said of the step, as the state has a word of its own.
only_done: [opened | washed | cleaned | heated | warmed | cooled | chilled | used]
throwing: [throw | toss | chuck]
# Particles that only point the way, and add nothing when a destination is given: "take it back to Anna".
pointing: [back | over | down | up | out | away | along | round | across | through | off]
# "But" means "except" only after one of these, or a plural.
wholes:
  - all | every | each | any | no | none | both | everything | anything | nothing | everyone | anyone | everybody
  - anybody | nobody | whatever | everywhere
# A clause may begin with one of these with no "and" before it: "go home avoiding the hall".
unjoined: [avoiding | bypassing | keeping | staying | leaving | making | ensuring | ending | finishing]
before_rooms:
  - to | into | through | via | then | avoid | avoiding | enter | entering | visit | visiting | reach | away from
  - clear of | out of | way of | go from | touch | touching | cross | crossing | passing | past
  - except | other than | but | not | around
determiner:
  - the | a | an | my | your | his | her | their | our | this | that | these | those | all | both | some | every | each
  - any | another
object_pronoun: [it | them | him | her | me | us | yourself | everything | something]
reflexive: [myself | yourself | himself | herself | ourselves | themselves]
subject_pronoun: [i | we | he | she | they | you | it | there]
# What shows that the words of a message make a statement.
finite:
  - is | are | am | was | were | 's | 're | 'm | 'll | 've | 'd | has | have | had | will | would | can | could | should
  - must | may | might | does | do | did | needs | need | wants | want | says | said | starts | begins | ends | leaves
  - arrives | came | got | went | broke | left | rang | isn't | aren't | wasn't | won't | can't | don't | doesn't
  - didn't | hasn't | haven't
modal: [should | must | can | could | may | will | 'll | would | to | can't | won't]
