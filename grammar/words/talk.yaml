# What is said to a robot at work, besides orders and questions about the world.
BREAK:
  pause: [<pause>]
  and: ["(| ,) (and | but)"]
_ASIDE: [", | -"]
halt: [stop | halt | freeze | pause | wait | whoa | woah | hold on | hang on | hold it | hold up | abort]
the_job: [that | it | this | (that | this | the | the current | the last | my last) (job | task | order | request | one)]
SIGNAL:
  stop:
    - (| emergency | full | no | no no | no no no) <halt> (| it | that | there | here | right there | now | right now | at once | immediately)
    - <halt> (| for) a (second | sec | moment | minute | bit | mo | tick) | e-stop | estop | e stop | stahp
    - (stop | halt | pause) (everything | moving | working | driving | going | the robot | the job | for now | dead)
    - (stop | pause | quit) (what | whatever) <you_are> doing | (stop | stay | wait | halt | freeze) (| right) where you are
    - <do_not> (move | move a muscle | go any further | go anywhere | take another step | do that | come any closer)
    - (stay | stand | hold | keep) still | stay (put | there | right there) | hold (position | your position | everything)
    - (that 's | that is) (far | close) enough | (that 'll | that will) do | (cease | quit) (moving | it) | hold | desist
    - back (off | away) | get (out of (the | my) way | away (| from me)) | leave me alone | not (now | yet)
    - wait up | come to a stop | you can stop (| here | there | now) | <do_not> move an inch | (come | go) no further
    - (that 's | that is) enough | enough | cut it out | knock it off | not so fast | look out | watch out | stand down
    - (one | just a | give me a) (moment | second | sec | minute) | no further | hold your horses | cease | brake
  resume:
    - (go | carry | move) on (| then | now) | continue | resume | keep going | go ahead | proceed | as you were | unpause
    - (carry on | continue | go on | get on) with (it | that | the job | what you were doing) | <do_not> stop | off you go
    - you (can | may) (| now) (go | go on | carry on | continue | resume | proceed | move) (| now | again) | all clear
    - (| get | go) back to (work | it | what you were doing) | (pick up | continue | carry on) where you left off | go
    - resume (<the_job> | work | working) | <do_not> stop (for anything | for anyone | on my account | now)
    - (<you_are> | <it_is> | the way is | the coast is) (| all) (clear | good to go | clear to go | ok to go) (| now)
    - crack on | on you go | away you go | keep (moving | working) | as you were (| then)
  cancel:
    - never mind (| that | it) | (cancel | forget | forget about | scrap | scratch | abort | skip | call off) <the_job>
    - (just | only | i 'm | i was) (kidding | joking) | (actually | no | wait) (| ,) don't
    - cancel | leave it | <do_not> bother | no need | call it off | <we> (| 've | have) changed (my | our) mind
  cancel all:
    - (cancel | forget | scrap | abort | clear) (everything | it all | all (| of) that | all (| the | your | my) (jobs | tasks | orders))
    - (cancel | forget | scrap | abort) (them all | all of (them | those))
    - cancel all | clear (the | your) (queue | list) | forget (about everything | the lot)
  cancel both:
    - (cancel | forget | scrap | abort | scratch) (both (| of them | of those | jobs | orders) | them both | (those | these) two)
  undo: [undo (| that | it | all that | what you did | what you just did)]
  retry: [try (| that | it) again | retry | have another go | give it another (go | try)]
  repeat: [another (| one) | one more | (| the) same again | (do | repeat) (it | that) again | again | repeat that | once more]
  hurry: [hurry | hurry up | faster | (that | it) ('s | is) urgent | make it quick | get a move on]
_STOP_DOING: [stop | quit]
JOB_SIGNAL:
  cancel:
    - cancel | forget (| about) | never mind (| about) | scrap | scratch | call off | abort | skip
    - <do_not> (bother (| with | to | about) | worry about) | (| there 's | there is) no need (to | for)
    - <we> (<do_not> | no longer | won't) (need | want) | you (<do_not> | no longer) (need | have) to | you needn't
  hurry: [prioritise | prioritize | hurry up with]
  resume: [resume | (carry on | continue | go on | get on) with]
_NEEDS_NO: [(doesn't | does not | <do_not>) need | no longer (needs | need)]
_JOB_NUMBER: [(job | task | order) (| number)]
_THE_JOB: [job | task | order | request | errand | delivery | run | thing | one]
_ANY_MORE: [any more | anymore | any longer | after all | now | for now | then]
WORK_QUESTION:
  doing:
    - what (are you | you) (doing | up to | working on | busy with) | what ('s | is) (going on | happening | your status)
    - (| give me a) status (| report | update) | are you (busy | free | working | stuck) | how ('s | is) it going
    - what ('s | is) (your | the) current (job | task) | what (job | task) are you (on | doing) | what <you_are> doing
  next:
    - what (were you | are you) (going | about) to do | what were you doing
    - what ('s | is | comes) (next | after that | after this) | what next | what ('s | is) (your | the) next (job | task | step)
    - what (will you | are you going to) do (next | after that | after this | then) | what are you doing (next | after that | after this)
  jobs:
    - what ('s | is) (left | remaining | pending | (in | on) (the | your) (queue | list)) (| to do)
    - (what | which | how many) (jobs | tasks | orders) (do you have | have you got | are there | are left | are waiting) (| left)
    - what (| else) (do you have | have you got) (| left) to do | (list | show | show me) (your | the) (jobs | tasks | queue)
  going: [where (are you | you) (going | heading | headed | off to) | where <you_are> going]
  done:
    - what (did you | have you) (| just) (do | done) (| so far | today)
  finished:
    - (are you | you) (| all) (done | finished) (| yet) | (| is (it | that) | are they) all (done | finished | sorted) (| yet)
    - (| is) everything (done | finished | sorted) (| yet)
    - (have you | did you) (finished | finish | done it | do it | done that | do that) | is (it | that) (done | finished)
  why:
    - why (| not | is that | so) | how come | what (is | 's | went) wrong | what ('s | is) the (problem | matter | hold up)
    - why (did | have | are | do) you (stop | stopped | waiting | do that | doing that | not moving)
    - why (did you go | are you going | did you take | did you come) (that | this | the long) (way | route) (| round)
    - why (can't | won't | couldn't) you (| do it | do that) | what happened | why aren't you moving
  how long:
    - how (long | much longer) (| (will | would | does) (it | that | this) take (| you) | will you be | to go | left)
    - how long (is (it | that | this) going to take | until <you_finish>) | when will you (be done | be finished | finish | be back)
    - (| what ('s | is) (the | your)) eta | how much time (is left | do you need)
  battery:
    - (what | how) ('s | is) (your | the) (battery | charge) (| level | at | doing) | (| your) battery (level | status)
    - how much (battery | charge | power) (do you have | have you got | is there | is) (| left)
  time: [what time is it | what ('s | is) the time | (do you have | have you got) the time]
  rules:
    - (what | which) (rules | restrictions | bans) (do you have | have you got | are there | apply | are in (force | place))
    - what are (the | your) (| current) (rules | restrictions) | (list | show | show me | tell me) (the | your) rules
    - (| are there | do you have | have you got) any (rules | restrictions) | where (can't you | are you not allowed to) go
    - what (are you not | aren't you) allowed to do
  help: [help | what can (you do | i say | i ask) | how does this work]
_WHAT_DID: [what (did | has | does | have)]
_ASK_FOR: [(ask | asked) (| you) (for | to do) | order | ordered | want | wanted | request | requested | tell you to do]
_WHICH_ONES: [which (| of) | what | how many (| of)]
_HAVE_YOU_DONE: [(have you done | did you do | have you finished | are done) (| so far | already | yet)]
# Before a signal, these take nothing back.
_ON_REFLECTION: ["(| oh | oh ,) (actually | sorry | on second thoughts | on second thought | right | fine | ok then | go on then) (| ,)"]
JOB_QUESTION:
  did: [did you (| already | manage to | remember to) | have you (| already | managed to) | are you done]
  why: [why (did | are | have) you]
  how long: [how long (will | would | does) it take (| you) to | how long to | when will you]
ANSWER:
  yes:
    - yes | yeah | yep | yup | y | sure | ok | okay | correct | right | exactly | affirmative | of course | do it | do that
    - (that 's | that is) (right | correct | it | fine) | go for it | sounds good | fine | do | confirm | confirmed | alright
  no: [no | nope | nah | negative | wrong | don't | not that | (that 's | that is) (wrong | not right | not it) | no thanks | no thank you]
SMALL_TALK:
  greeting: [(hello | hi | hey | hiya | good morning | good afternoon | good evening | morning) (| there | <address>) | how are you]
  thanks:
    - <thanks> (| <address> | for that | for your help | for the help) | well done | (good | great | nice) (job | work)
    - great | perfect | good | nice | lovely | brilliant | excellent | awesome | cool | wonderful | nice one
  patience:
    - (| there 's | there is) no (| great | big) (rush | hurry) (| on (it | that)) | take your time | in your own time
    - (| <it_is>) not urgent | it (can wait | isn't urgent) | whenever <you_are> ready
  farewell: [bye | goodbye | bye bye | good night | goodnight | see you (| later) | (that 's | that is | that will be) all (| for now)]
# A deed after one of these is only spoken of.
SPOKEN_OF:
  thanks: [<thanks> for]
  no request:
    - (should | shall | must | can | could | may) i | should we | do <we> (need | have) to | (how | when | where) (do | should | can) i
    - i (will | 'll) | (i 'm | i am | we 're | we are) going to | <we> (| 've | have) (| just | already) | let me
    - i (wouldn't | would not) | remind (me | us) to | pretend to | is it (safe | ok | okay | alright | wise | a good idea) to | do you remember
    - what (happens | would happen) if (you | <we>) | would it be (bad | ok | okay | safe | wise) to
_MYSELF: [if i were you | myself | ourselves | later]
_I_AM: [this is | (i 'm | i am) | my name (is | 's) | (you 're | you are) (talking | speaking) (to | with)]
_IT_IS: [<it_is>]
_SPEAKING: [here | speaking]
_WHAT_ABOUT: [(what | how) about]
_IS_ADJECTIVE: [(is | are | 's) (| now | still | a bit | very)]
UNUSABLE:
  broken:
    - (is | are | 's | 're) (| still | now | currently | both | all) (out of (order | service | action | use) | broken | down)
    - (is | are | 's | 're) (| still | now | currently) (blocked | jammed | stuck | faulty | unavailable | bust | closed off | flooded)
    - (is | are | 's | 're) (| still) not working | (isn't | aren't) working | (doesn't | does not | <do_not>) work
    - (| has | have | 's) (| just | both) (broken down | broke down | stopped working) | (is | are) being (repaired | serviced)
    - (is | are | 's) closed for (repairs | maintenance | cleaning) | (cannot | can't) be used
  mended:
    - (is | are | 's | 're) (| now) (working | fixed | repaired | mended | clear | usable | unblocked) (| again | now)
    - (is | are | 's | 're) back (in (service | order | action | use) | up) | (works | work) (again | now)
    - (has | have | 's) been (fixed | repaired | mended | cleared) | (is | are) no longer (out of order | broken | blocked)
# Between words and those that take their place.
REPAIR:
  slip:
    - (<pause> | .) (| oh) (no | sorry | oops) (| ,) (| wait | sorry) (| ,) (| i mean | i meant | make that | make it)
    - (| <pause> | .) (| no | no , | sorry | sorry , | well) (i mean | i meant | or rather | make that | correction) (| ,)
    - (| <pause> | .) (no (| ,) (wait | sorry | actually) | (wait | actually | sorry) (| ,) no) (| ,) (| make that | make it)
  retraction: ["(| <pause> | .) (| oh) (| no | wait | actually) (| ,) (scratch | scrap | strike) that (| <pause> | .)"]
endless:
  - patrol | patrolling | forever | endlessly | indefinitely | infinitely | repeatedly | back and forth | without end
  - (keep | <do_not> stop) (going | visiting | patrolling | circling | alternating | shuttling) | always eventually | never stop | over and over
  - every (day | hour | minute | morning | evening | night | week | few minutes | half hour | so often) | daily | hourly

# For taking a turn of a conversation apart, into a request and the remarks round it.
filler:
  - oh | ah | um | er | ok | okay | right | alright | well | so | and | but | sorry | actually | yeah | yes | no | hey
  - look | listen | apparently | thanks | cheers | please | robot | mate | love | fyi | btw
passing_on: [tell | ask | say | remind | know | inform | warn | announce | notify]
# With one of these, a statement may be a wish, a correction or a condition.
more_than_a_remark:
  - should | shouldn't | must | mustn't | can | could | may | might | will | won't | 'll | would | 'd | shall | let
  - wants | needs | (i | we | they) (want | need) | like | likes | prefer | prefers | rather | instead | asked | asking
  - said | says | mean | meant | supposed | allowed | going to | (has | have | got | is | are) to | goes | belongs
  - (is | are | 's | 're) for | (it | that) ('s | is) (| not) (the | a | an) | if | unless | until | till | when | once
  - before | after | tomorrow | later | tonight | stop | joking | kidding | wrong | mistake | only | except | urgent
  - out of bounds | off limits
hurrying:
  - quick | quickly | hurry | hurry up | fast | urgent | urgently | emergency | <at_once> | be quick | make it quick
  - (it | that | this) ('s | is) (| really | very) (urgent | an emergency) | quick as you can | top priority
at_once:
  - right now | right away | straight away | straightaway | immediately | urgently | asap | stat | pronto | quick
  - as (soon | fast | quickly | quick) as (possible | you can) | this (instant | minute | second)
before_the_rest: [first | firstly | before (that | this | anything else) | before you (do | start | go) (that | this | anything)]
ahead_of_the_rest: [(| but | and) do (that | it | this) (| one) (first | before anything else)]
# An order with one of these waits for the jobs before it, and shares no trip with them.
in_turn:
  - then | after (that | this | those | them) | afterwards | next | finally | last | lastly
  - (when | once | after) (you | that | those | they | it)
discarding: [forget | never mind | bother | scrap | scratch | cancel | skip | ditch | abandon | call it off | no need | leave it]
reminding: [<do_not> forget]
weather: [it ('s | is) (| so | very | really | too | a bit | getting) (cold | hot | warm | cool | wet | dry)]
denying: [no | not | never | don't | doesn't | isn't | needn't]
ban: [don't | not | never | avoid | keep | stay | steer | leave]
# A ban with one of these is about the jobs in hand, and is no standing rule.
this_job_only:
  - this (time | once) | (for | on) (this | that) (one | job | trip | run | delivery | errand) | on (the | your) way
  - while you (do | 're doing | are doing) (it | that | this)

# For checking a reading that is not the grammar's own. The first are never mere fillers.
telling: [respectively | upstairs | downstairs | apiece | separately | backwards | twice | except | unless | versa]
indefinite: [a | an | any | one | some | another | either | or | something | somewhere | anywhere | whichever]
