# What opens, joins and closes clauses.
_QUERY: ["? | ? ? | ? ! | (, right | , yes | , yeah | , isn't it | , is it | , aren't they | or not) ?"]
_SO: [". | ! | ; | <pause> | (| , | . | ;) so"]
_STOP: [<end>]
OTHERWISE:
  else:
    - <break> (| or) (otherwise | else | if not) | <break> failing that
    - <break> if (it | he | she | there) (is not | isn't | 's not)
    - <break> if (they are not | they aren't | there is none | there are none)
    # With no pause, a verb may be the condition's.
    - <break> if (it | he | she) (does not | doesn't | has not | hasn't | has none) (, | then)
    - <break> if (they | i | you) (<do_not> | have not | haven't | have none) (, | then)
    - <break> if (i am not | i 'm not | you are not | you aren't | there aren't | there are not) (, | then)
  in which case: ["(| ,) in which case | (, | ; | .) in that case"]
break: ["| . | ; | and | but"]
NOW:
  now: [now | at the moment | right now | these days | though | by the way]
ALTERNATIVE:
  else: ["(| , | ;) (and | or | but) | , | ;"]
_ELSE: [otherwise | if not | if it is not | if it isn't | if they are not | if they aren't]
_SAME:
  - (do the same (| thing) | do likewise | repeat (that | this) | (| the) same (| thing | again | goes)) (with | for | to)
_USING: [using]
_BE: [be | stay | remain]
_ONLY: [only | (nobody | no one) (but | except)]
may: [may | can | (is | are) (allowed | permitted) to]
must: [should | must | shall | (is | are) to]
_MAY_ONLY:
  plain: [<may> only (| ever) | (is | are) only (allowed | permitted) to]
  duty: [<must> only (| ever) | (is | are) only to]
ONLY_IF:
  while: ["(| , | but) only (if | when | while | whilst | as long as | provided (| that))"]
  after: ["(| , | but) only (after | once)"]
SO_LONG:
  while: [if | when | while | whilst | as long as | provided (| that)]
  after: [after | once]
_JUST: [only | solely | exclusively]
_ALONE_SO: ["only | (| ,) (and | but) (| to) (nobody | no one | nothing | nowhere) else"]
_NOWHERE_BUT: [anywhere (except | except for | but | other than) (| in | on | to | into)]
PROVIDED: ["(| ,) (provided (| that) | as long as | so long as)"]
_CONFINED_TO: [(is | are) (restricted | confined) to]
_KEEP_IT: [keep]
_CLEAR_OF: [(clear | free) of]
_CLEAR: [(| floor) clear]
IN_TURN: {itself: [first | last]}
_END_WITH: [(finish | end) (| (a | the | any | your) (job | task | errand)) with]
_IS_ALLOWED: [(is | are) (allowed | permitted)]
_WITH_SO: [with]
_DOWN: [down]
_ONLY_ALLOWED_IN: [(is | are) (only (allowed | permitted) | (allowed | permitted) only) (in | on) | (is | are) (not | never) (allowed | permitted) (outside (| of) | out of)]
_CARRYING: [carrying | holding]
_BUT_NOT_WHEN: ["(| ,) but (not | never) (while | whilst | when | if)"]
_BUT_NOT_THERE: ["(| ,) but (not | never)"]
_THAT_YOU: [(| that | which) you]
_THAT_IS: [(that | which) (is | are | gets | get)]
_IS_NOT_FOR: [((is | are) not | isn't | aren't) (| meant) for | (is | are) (off limits | off-limits | out of bounds | forbidden) (to | for)]
_AND_STAYS: [and (| <must>) (stay | stays | remain | remains | be kept | be left) there]
_THERE_MUST_NOT_BE: [there (should | must | may | can) (not | never) be]
_ALONG_WITH: ["(| ,) (along | together) with"]
_IS_ONLY_FOR: [(is | are) (only | reserved | solely | exclusively) for]
_IS_FOR: [(is | are) for]
_NEVER_IS: [(at no (point | time) | under no circumstances | on no account) (is | are | may | should | must | can | shall)]
_ACCESS: [(access | entry) (to | into)]
_EMPTY_HANDED: [your (hands are | hand is) (empty | free) | <you_are> (empty-handed | empty handed)]
_IN_DOING_SO: [","]
_BEING: [being]
_MAY_HAVE: [(may | can | should | is to | is allowed to) (have | get | be given)]
_MAY_GO: [(may | can | should | are to | is to) (go | be put) | (go | goes | belong | belongs) | (is | are) allowed]
_SAY_ANYTHING: [say (anything | a word) to]
_AROUND: [around | round]
_NOT_BOTH: [both]
_BOTH: [both | all]
_LET: [let]
_HAVE: [have]
_CHECK: [(check | see | find out | look | check to see | look to see) (if | whether) | check (| that)]
_IF_SO: [<break> (if so | if yes | if it is | if he is | if she is | if there is | if they are)]
_ON_THE_WAY_TO: [on the way to | on your way to | en route to]
_ON_THE_WAY: [first | <en_route>]
_AFTERWARDS: [behind you | afterwards | after you | when you are done]
BY:
  first: [start by | begin by | start off by]
  last: [(finish | end | finish off | finish up | follow that) by]
  plain: [(| would you | do you | would you ever) mind (| just | quickly | very much | terribly) | how about | any chance of you | fancy]
_NOTHING: [do nothing | <do_not> do anything]
_LEAVE: [leave | leaving]
_OFF_LIMITS: [(is | are | 's) (| strictly) (off limits | off-limits | out of bounds | forbidden | prohibited | not allowed | not permitted | to be avoided | barred | a no-go) (| (to | for) (you | the robot | robots))]
_YOU_MAY: [you (can | may) (| only) | <you_are> (| only) (allowed | permitted) (| to)]
YOU_MAY_ONLY:
  plain: [(you | (| the) robot | robots) (<may> only | (is | are) only (allowed | permitted) to)]
  duty: [(you | (| the) robot | robots) <must> only]
  bare: [only]
_ANYWHERE_BUT: [((you | the robot) (can | may) | <you_are> (allowed | free) to) (go anywhere | enter any room) (| you like) (but | except | except for | other than)]
IF_YOU: {plain: [if you (| ever)], need: [if you (need | have | want) to]}
THEREAFTER: [after that | afterwards | afterward | thereafter | from then on | any more | anymore]
_INSTEAD_OF: [instead of | rather than]
_HOLD_ON_TO: [(hold | hang | holding | hanging) (on to | onto) | (keep | keeping) hold of]
_KEPT: [kept | still | staying | remaining | left]
_NOR: [or | nor]
_LISTING: ["or | nor | and | ,"]
DEED_JOINT: {and: [and], or: [or]}  # with no comma, which would begin the main clause
FACT_JOINT:
  and: ["and | , | but | and that | and if"]
  or: [or | or if]
JOINT:
  and:
    - "and | : | - | as well as | plus | also | in addition | meanwhile | in the meantime | while | all while | both"
    - not only | now | just | simply | eventually | quickly | carefully | so | whatever you do | should you
    - (could | can | would | will) you (| possibly | maybe | perhaps) | go | (go | go ahead | come | try | run) and
    - (try | remember | proceed | be sure | make sure | be certain | be careful | take care | go ahead) to | be careful
    - (<do_not> | you mustn't | you must not) forget to | (make sure | ensure | be sure | see to it) (| that) you (| will)
    - (making sure | being sure | being careful | ensure) to | (your | the | my) (task | job | goal | plan | mission) is to
    - let 's | (have | make) the robot | (tell | get) the robot to | (| the) robot (should | must | shall | needs to | has to)
    - <wish> (| for) you to | <we_would> (love | prefer) (| for) you to | <we> (am | 'm | are | 're) asking you to
    - you (must | should | need to | have to | are to | ought to | 've got to | got to | are required to)
    - you (will | 'll) (need | have) to | you (had | 'd) better
    - (| would you | could you | will you) be (so kind as to | kind enough to | good enough to)
    - <we_would> (be grateful | appreciate it | really appreciate it | love it | like it) if you (could | would | 'd)
    - it (would | 'd) be (great | nice | good | lovely | helpful | a help | a big help) if you (could | would)
    - is it possible for you to | would it be possible (| for you) to | would you be able to | why don't you
    - do you (think | suppose | reckon) you could | is there any (way | chance) you (could | can)
    - (| is there) any chance you (could | can) | <we> (wonder | was wondering | were wondering) if you (could | would)
    - (<it_is> | it is now) time (| for you) to | time to | it (would | 'd) be a good idea to
    - be a (dear | love | darling | pal | star | sport | good robot) and | do (me | us) a (favour | favor) (and | ,)
    - do | (pop | nip | run | go | head) (in | over | round | down | up) and | (| would you) be so good as to
    - (can | could | may | might) i (ask | get | trouble) you to | i (will | 'll) thank you to
    - (can | could | would | will) (someone | somebody)
    - help (me | us) out and | while <you_are> at it | one more thing | (| if i were you (| ,)) i (would | 'd)
  courtesy:
    - hey | hi | hello | hiya | yo | oi | oh | ok | okay | alright | all right | right , | well | well , | yes , | yeah
    - <address> | good (morning | afternoon | evening) | excuse me | listen | look , | by the way | btw | <thanks>
    - (| i 'm | i am) sorry to (bother | trouble | disturb) you | <chance> | if you <do_not> mind | if you (would | could) ,
    - if (it 's | it is) not too much trouble | if possible | good , | great , | perfect , | nice , | lovely ,
  urgent:
    - urgent | urgently | emergency <pause> | (this is | it 's | it is) (urgent | an emergency) | asap | quick <pause>
    - hurry (| up) (and | ,) | (top | high) priority | priority <pause> | right now | drop everything (and | ,)
    - drop (what | whatever) <you_are> doing (and | ,) | stop (what | whatever) <you_are> doing and
  standing:
    - from (now on | today) | henceforth | in (| the) future | as a rule | from here on | going forward | (| a) new rule | house rule
    - for the rest of the (day | shift | night) | until further notice
  always: [always | you (must | should) always]
  then:
    - then | next | after that | after this | afterwards | afterward | finally | lastly | last | last of all | second
    - secondly | third | thirdly | subsequently | following that | fourth | fifth | (and | then) later | from there
    - after which | (after doing | having done) (that | so) | at the end | in the end | to finish | followed by
    - (when | once | after) <you_finish> | (when | once) (<you_are> there | you get there | there)
    - the last thing (you | to) do (is | is to | should be to | must be to)
  only then: [only (then | after that | afterwards) (| should you | may you | can you)]
  at once: [(right | immediately | straight | directly) (after that | afterwards) | immediately]
  ",": [","]
  but: [but | however | though]
  or: [or | or else]
  first:
    - first | firstly | first of all | before (that | this) | beforehand | before you do (| that | anything else)
    - before doing (so | that | anything else) | before anything else | to (start | begin) (| with) | <en_route>
    - the first thing (you | to) do (is | is to | should be to | must be to) | first things first
  only: [only]
  either: [either]
  any order: [<any_order>]
  anyway: [in any case | in either case | either way | regardless | whatever the case]
TAIL:
  too: [too | as well]
  singly: [one at a time | one by one]
  forever: [forever | for good]
  respectively: [respectively]
  again: [again | anymore | any more | ever again | a second time | once again | once more | one more time | all over again]
  at once next:
    - (right | immediately | straight | directly) (after that | afterwards | afterward) | right next
    - (at | in) the (| very) next (time step | time instant | instant)
  at once: [at once | at a time | at the same time | together]
  urgent:
    - right now | right away | straight away | straightaway | immediately | urgently | asap | stat | pronto
    - as (soon | fast | quickly | quick) as (possible | you can) | this (instant | minute | second)
    - (, | - | . | !) (urgent | <it_is> (urgent | an emergency) | this is urgent | hurry (| up) | quick | top priority)
  standing: [from (now on | now | today) | henceforth | every time | in (| the) future | from here on | going forward | until further notice]
  throughout: [at all times | the (whole | entire) (time | way) | throughout | all the while | from start to finish]
  plain:
    - now | at all | at any (point | time | stage | cost) | at all costs
    - ever | yet | each | apiece | for now | under any circumstances
    - for any reason | entirely | if necessary | if needed | if you need to | while you do (| so | it)
    - while doing so | no matter what | in the process | meanwhile | as you go | while <you_are> at it
    - by any route | (into | in) (slices | pieces) | yourself | whatever happens | on any account
    - whichever (is (easier | easiest | quicker | quickest) | you like | you prefer) | even once | at the latest | quickly | carefully
    - safely | all together | real quick | though | (| i) <do_not> (care | mind) which (| one | ones)
    - (either | any) (| one) (will do | is fine) | doesn't matter which (| one | ones) | (| but) not both
    - (and | then | and then | . then) (stop | halt | wait) (| there) | not ever
  courtesy:
    - if i were you | for (lunch | dinner | breakfast | supper | a snack) | instead | (| . | !) <thanks> | <address> | ok | okay | yeah | alright | (would | will | could | can) you | would you mind
    - if you (would | could | can | <do_not> mind | wouldn't mind) | if possible | <chance> | when you can
    - if (that 's | that is | it 's) (ok | okay | alright | all right | not too much trouble)
  behind:
    - behind you | after you (| go through | pass through | have gone through | 've gone through | leave)
    - (once | when) <you_are> (out | through) | on your way out | when you leave | as you leave
  anyway: [in any case | in either case | either way | regardless | anyway | whatever the case]
  first:
    - first | beforehand | before that | first of all | (before | before you do | before doing) anything else
    - to (begin | start) with | <en_route>
  once: [(| only | exactly | just) once each]
  last:
    - afterwards | afterward | after that | last | at the end | in the end | next | second | third
    - (when | once | after) <you_finish> | by the time <you_finish>
    - (at | by) the end of (every | each | any | the | a) (job | task | errand)
  any order:
    - <any_order> | (| . | ;) the order (is not important | doesn't matter | does not matter)
  in order: [in order | in turn | in sequence | one after (another | the other) | sequentially | consecutively | in (that | this) (order | sequence)]
  in strict order: [in (that | this) (exact order | specific order | strict order | exact sequence)]
IF:
  if:
    - if | only if | provided | provided that | but only if | providing | assuming | should | so long as
    - on condition that | in the event that | supposing | only provided
  unless: [unless | except when | except if | but not if]
ORDER:
  after: [after | once | as soon as]
  when: [when]
  strictly after: [but only after | but only once | but not until | but not before]
  only after: [only after | only once | only when]
  right after: [(right | immediately | straight | directly | just) after]
  before: [before | prior to]
  right before: [(right | immediately | directly | just) before]
  until: [until | till | until after]
  while: [while | whilst | (| for) as long as | as]
_WHENEVER: ["(| ,) (whenever | every time | each time | any time | anytime)"]
STAGE:
  before: [before]
  until: [until | until after | till]
  only after: [only after]
  strictly after: [but only after | but not until | but not before | but not until after]
_DONT:
  coaxing: [(would | will) you not]
  never:
    - never | never ever | <do_not> ever | (you | the robot) (must | should | may | can | are to) (never | not ever)
    - (at no (point | time) | under no circumstances | on no account) (| may you | should you | must you | are you to)
  not:
    - (<you_are> | the robot is) not (authorised | authorized | allowed | permitted) to | <it_is> (forbidden | prohibited | not allowed | not permitted) to | no robot (may | can | should | is to)
    - (robots | a robot) ((must | should | may | can) (not | never) | cannot | are not (| allowed | permitted) to)
    - (nobody | no one) (may | is (allowed | permitted) to | is to)
    - (nobody | no one) (| ,) (including | not even) (you | the robot) (| ,) (<may> | <must>)
    - <do_not> | neither | not to | (you | the robot) (must | should | shall | may | can) not | no stopping to
    - (can | could) you (| just) not | (would | will) you just not | let 's not
    - you (cannot | can't | mustn't | shouldn't) | (<you_are> (not | never) | you aren't) (| allowed | permitted | supposed | meant) to
    - (be careful | take care | make sure | be sure | try | making sure | taking care | being careful | remember | ensure | ensuring) (not to | to not)
    - <we_would> (rather | prefer | prefer it if) you (didn't | did not | don't) | <we_would> (prefer | like) you not to
    - <we> <do_not> want you to | (you 'd | you had) better not
_AND_BACK_AGAIN: [(and | then | and then) back (| again)]
_NOT_VIA_ANY: [(using | taking | via | through | by) (neither | no | neither of | none of)]
_NOT_VIA:
  - (but not | not | but never | and not) (via | through | by way of) | by avoiding | by going around
  - (by a route | by a way | by a path | taking a route) (that avoids | which avoids | avoiding) | (that | which) avoids
  - (that | which) (does not | doesn't) (go | pass) through
ONLY_VIA:
  through:
    - (| going | passing | moving) (only through | through only | only via) | only (going | passing) through
    - by only going through
  using: [using only | only using]
_BUT_NOT: ["(| ,) but (not | never) | , not | and not | rather than | instead of"]
_NO_DOING: [no]
_AVOID:
  - avoid | avoiding | without | refrain from | (steer | steering) clear of | bypass | bypassing | keep avoiding
  - (no entry | (| you have | (| the) robot has) no access) (to | into) | detour around | steer around | (stay | keep | staying | keeping) (out of | away from | clear of | off | outside)
_WITHOUT:
  - (| but | and) without | without (ever | first) | instead of | rather than | (| but | while) (never | not) | by not
_MAKE_SURE:
  - (make sure | making sure | ensure | ensuring | be sure | make it so | see to it | make certain) (| that)
  - (my | the | your | our) goal is (that | to have that | to have) | <wish> that | let | see that | arrange that
  - "goal : | arrange (things | it) so that | in the end | at the end | by the end"
_SHOULD:
  - (| both | all | really | also) (should | must | needs to | need to | has to | have to | ought to | shall)
  - is to | are to | (has | 's | have) got to
_SHOULD_NOT:
  - (may | can | must | should) (not | never) | cannot | can't | mustn't | shouldn't | (is | are) (not | never) to
  - (is | are) not allowed to
_MAY: [(may | can) (| ever) | (is | are) allowed to]
_IS_TO: {plain: [<may>], duty: [<must>]}
_NOT_ALLOWED:
  - ((is | are) (not | never) | isn't | aren't) (allowed | permitted | admitted) | (is | are) (banned | barred | forbidden | prohibited)
  - (<do_not> | does not | doesn't) belong
_THERE_SHOULD_BE: [there (should | must | needs to | has to) be]
_THERE_IS: [there (is | are | 's) (| still | already | now) | there]
KEEP:
  keep: [keep | keeping]
  leave: [leave | leaving]
  stay: [stay | staying | remain | wait | keep on | hang (about | around | out) | linger | stand by]
  end: [be | end up | end | finish | finish up | finish off | ending | finishing | ending up]
  want:
    - <wish> | (need | want) | <we_would> (| really) (love | like to have) | <we> (will | 'll) have
    - <we> could (| really) (do with | use) | (can | could | may | might) <we> (| possibly | just) (have | get)
    - (can | could | may | might) i trouble you for | all <we> (want | need) is | <we> (require | should like)
    - (| is there) any chance of | let (me | us) have | <we> (am | 'm | are | 're) going to need
  make: ["make | have | (my | the) goal is to have | end with | finish with | goal :"]
_WANTS:
  - (| really | urgently | also) (wants | needs | would like | 'd like | could do with | could use)
  - requires | (is | 's) (after | asking for) | (has | 's) asked for | (want | need)
_NEEDS: [(| both | all | really) (needs | need | wants | want | could do with | could use)]
_BELONGS: [(| both | all) (belongs | belong | goes | go | can go | lives | live)]
_THE_WAY: [the way (to | into) | how to get to]
_SHOW: [show]
