# What a change does: wishes, slips owned up to, leave given or refused.
REMARK:
  mixed up:
    - (| it 's | that 's | it is | that is | they 're | they are) (the wrong way (round | around | about) | back to
      front | backwards | reversed)
    - wrong way round | wrong way around
    - <i_have> (got it | got that | said it | said that) (the wrong way (round | around | about) | back to front |
      backwards | reversed)
    - <i_have> mixed (them | those | those two | the two) up
    - (it 's | it is | it should be | i meant | i meant it | i meant them | i want them) (the other way round | the
      other way around)
  misordered:
    - <i_have> got the order wrong
    - <i_have> (said | got | put | gave) (them | those | it | that | the steps) in the wrong order
  swap:
    - (| do it | do that | do them | put them | but) (the other way round | the other way around) | other way round
    - other way around | vice versa | swap | swap over | swap round | swap around
  reverse:
    - (| do it | do that | do them | do those | do the steps | do everything | do those two | do the two | do the two
      steps | do both | do it all | go | visit them) (in reverse | in reverse order | in the reverse order | in the
      opposite order | in opposite order | backwards | in the other order | back to front | reversed)
    - (reverse | invert | flip) (| it | that | them | the steps | those | the route) | reverse order | opposite order
    - the opposite order | other order | change the order
  any route:
    - any route will do | any route is fine | take any route | go any way you like
    - (go | go by any route | take any route) (wherever you like | wherever you want)
  no exceptions:
    - no exceptions | with no exceptions
  trade places:
    - (each | put each | each one | put each one | each should go | each goes | each one goes | send each) (where the
      other was going | where the other one was going | where the other goes | where the other one goes | where the
      other was going to go | where the other went | where the other would go | in the other 's place)
    - (| have them | let them | make them | they should | they) (trade places | swap places | change places)
  any order:
    - (| do it | do them | do those | do the steps) (in any order | in either order) | any order | any order is fine
    - any order will do | either order is fine
  detour:
    - (not | don't go | do not go | no not) (that way | this way | through there | by that route)
    - (| go | take | find | try | use) (another way | a different way | another route | a different route)
    - wrong way | go the other way | take the other route | go round the other way | the other way
  wrong one:
    - (that 's | that is | it 's | you 've got | you have |) the wrong one
    - (that 's | that is | it 's) (not it | not the one | not the right one | wrong)
  no delay:
    - (do it | do that | do them) (now | right now | right away | straight away | at once | immediately)
    - now instead | right away | straight away | immediately | (don't | do not | no need to | you needn't) wait
    - no waiting | without waiting | no point waiting
  regardless:
    - (do it | do that | do so) (anyway | regardless | either way | in any case | whether or not) | regardless
  silence:
    - (don't | do not | no need to) say anything | say nothing
  no check:
    - (don't | do not | no need to | you needn't | don't bother to) (check | look | count)
_UNNEEDED:
  - (can | may | should) be (dropped | removed | omitted | forgotten | cancelled | ignored)
  - (is | are | 's) (not needed | no longer needed | unnecessary | not necessary | not required | cancelled)
  - (isn't | aren't) (needed | necessary | required)
  - (can | should) (stay | wait | be skipped | be left out | stay where it is | stay put | stay as it is)
  - doesn't matter | does not matter | no longer matters | no longer applies | is lifted | can go | stays | stays put
_IS_FINE:
  - (isn't | aren't) (off limits | out of bounds | forbidden | a problem)
  - (is | are | 's | will be | would be | should be | is now | are now) (fine | ok | okay | alright | all right |
    allowed | permitted | no problem | not a problem | no longer a problem)
  - (is | are) (no longer off limits | not off limits | no longer forbidden | no longer out of bounds | not out of
    bounds)
_WILL_DO:
  - (| that) <we> (want | need | wanted | needed | require | will need | will want | meant | asked for | 'd like |
    had in mind)
  - (| that) (i 'm | we 're | i was | she 's | he 's | they 're) after
  - (is | are) (all we need | all we want | all that 's needed | what we need | what we want) | is needed
  - are needed
  - (is | are | 's | will be | would be | should be | is now | are now) (fine | ok | okay | alright | all right |
    enough | plenty | better | good | all i need | what i meant | what i want)
  - will do | would do | will suffice | works | should do | is the one | is the one i meant | that i want | i want
  - i meant | she wanted | he wanted | she wants | he wants | i wanted | i asked for
_COMES:
  - (| should | must | can | has to | needs to) (come | comes | go | goes | happen | be done | be) | can wait | is
_GOES:
  - goes | go | belongs | belong | went | should go | can go | must go | needs to go | has to go | is to go
  - is going | are going | should end up | ends up | was meant to go | is meant to go | lives | live | ought to go
  - had better go | will go | 's going | 's to go | are to go | have to go
  - (is | are | 's | 're | was | were) (supposed to | meant to) go | (should | must | can) <really> go
_IS_THE_PLACE:
  - (is | would be) (a better | the | the right) (place | spot) (| for it | for them)
  - is where (it goes | it belongs | it should go | they go | they belong | i want it)
_WANTS:
  - wants | would like | needs | gets | should get | should have | is to get
  - ('d | would) (like | like to have | love) | could do with | asked for | ordered | wanted | will need | will have
  - is asking for | 's asking for | has asked for | 's asked for | fancies
_PREFERS:
  - ('d | would) (rather have | much rather have | sooner have | prefer | much prefer | prefer to have) | prefers
  - meant | (only | just) (needs | wants | wanted | asked for)
_WANTS_NO:
  - (doesn't | does not | won't | didn't) (want | need) | no longer (wants | needs)
_WISH_FOR:
  - <we> (want | need | wanted | meant | 'd like | would like | 'd prefer | would prefer)
_TO_HAVE:
  - to have | to get
_ADVERB:
  - actually | really | now | definitely | in fact | probably
_GIVE:
  - give
_I_WILL:
  - (i will | we will | i can | let me) (| do | see to | deal with | handle | take care of)
_WILL_SEE_TO:
  - (will | can | (is | 's) going to) (do | see to | deal with | handle | take care of) | (is | 's) (doing | seeing to)
_HAS_ENOUGH:
  - (already (has | had | got) | (has | 's) already (got | had) | has | (has | 's) (got | had)) (one | some | enough |
    his | hers) (| already | now)
_BACK_TO:
  - back
_MYSELF:
  - myself | ourselves
_REPLACES:
  - (takes | should take | is to take) the place of | replaces | should replace
_GOT:
  - <i_have> (got | had | said | put) | i 've | i have | i had
_MIXED:
  - <i_have> (mixed up | muddled up | muddled | confused | swapped | switched)
_MIXED_UP:
  - the wrong way (round | around | about) | back to front | backwards | reversed | mixed up | muddled up | muddled
  - confused | swapped | switched
  - (is | are | 's | 're | were) (the wrong way (round | around | about) | back to front | backwards | reversed)
  - (should be | should go | go) (the other way round | the other way around)
NEEDS:
  needed:
    - needs | need | could do with | could use
  not needed:
    - doesn't need | does not need | don't need | needs no
    - (doesn't | does not | don't | no longer) (need to be | needs to be | have to be | has to be)
_COLON:
  - ":"
_MAKE:
  - make
_LESS:
  - without | minus
_STOP_AFTER:
  - (stop | finish | end | quit | you can stop) after | only go as far as
_NEED_NOT:
  - (no longer has to | no longer needs to | doesn't have to | does not have to | doesn't need to | needn't | does
    not need to | need not | don't have to | don't need to | no longer have to | no longer need to) (stay | remain |
    be kept | be left | be)
  - (can | may | can now | may now) (be opened | be used | be entered | be touched | be moved)
BECOMES:
  plain:
    - should be to | is now to | should be | becomes | should now be | should have been
  is:
    - is | is now | will be
_SWAP:
  - (swap | switch | exchange | interchange | reverse | flip | transpose) (| round | around)
  - (swap | switch | exchange | reverse | change | flip) (the order of | the roles of)
_REPLACE:
  - replace | change | swap | switch | exchange | substitute | swap out | trade | update | correct | increase
  - reduce | raise | lower | set
_BY:
  - with | by | to | for | into | out for
_SUBSTITUTE:
  - substitute | sub
_FOR:
  - for
_WITH:
  - with | and
_AROUND:
  - round | around | over | about | with each other
_INSERT:
  - add | insert | include | throw in | add in | (don't | do not) forget | (along | together) with
_SKIP:
  - (no need | there is no need | there 's no need | you don't need | you do not need | you don't have | you do not
    have | you no longer need | you no longer have | i don't need you | i don't want you | i no longer want you | i
    no longer need you | no longer any need) (to | to do | for)
  - skip | forget | forget about | cancel | delete | omit | leave out | ignore | never mind | scrap | scratch
  - remove | drop | miss out | exclude | disregard | ditch | except | except for | apart from | other than
  - excluding | all but | all except | everything but | everything except | all of them except | all of them but
  - never mind about | no more | do everything except | do everything but | you needn't | you need not
  - forget what i said about | i take back what i said about | every one but | every one except | get rid of
  - <we> (don't need | do not need | no longer need | no longer want | won't need | won't be needing)
  - (i | we | you) (can do without | can manage without | can skip | can forget | can forget about)
  - (you 're not | you are not | you aren't | you 're no longer | you are no longer) (required to | obliged to |
    expected to)
  - (there 's | there is |) (no reason to | no call to | no point in | no point) | you can stop | you may stop
  - (you needn't | you need not | no need to | there 's no need to | you don't need to | you don't have to) (bother |
    bother with | bother to | worry about)
  - (ignore | disregard | never mind | scrap) what i said about | (cross | strike) (off | out)
  - (don't | do not) (bother | bother with | bother to | bother about | worry about | do | include)
_LEAVE:
  - leave
_OUT:
  - out | out of it | behind
_REJECT:
  - not | anything but | no | i didn't mean | i did not mean | i don't want | i do not want | i don't mean
  - (that 's | that is | it 's | you 've got | you have | you took | you picked |) the wrong | wrong
  - <i_have> (said | named | asked for | gave you | told you | picked) the wrong
_MAY:
  - (you may | you can | you could | you 're allowed to | you are allowed to | you 're free to | you are free to |
    feel free to | you are now allowed to | you 're now allowed to | the robot may | the robot can | allow | i don't
    mind | i don't mind if you | i don't mind you | i don't care if you | you have permission to) (| now | also |
    actually)
  - (it 's | it is | it 's now | it is now) (fine to | ok to | okay to | alright to | all right to | safe to)
  - <it_is> (fine if you | ok if you | okay if you | all right if you | no problem if you)
  - (i 'm | i am | we 're | we are) (happy for you to | fine with you | ok with you | okay with you)
  - <you_are> (| now) (permitted to | cleared to | ok to | okay to | fine to) | by all means | there 's no harm in
  - there is no harm in | <it_is> (no longer a problem if you | not a problem if you)
  - <we> (no longer mind | no longer care) (| about | if you)
  - <it_is> (fine for you to | ok for you to | okay for you to | no longer forbidden to) | it doesn't matter if you
  - it does not matter if you | you 're allowed in | you are allowed in | you 're allowed into | you are allowed into
  - you are welcome to | you 're welcome to | no problem if you | you have my permission to
TAKING:
  object:
    - ((do | repeat) (that | it | this | the same | the same thing | the same again | that again | it again | all
      that | all of that) | same | the same | same thing | the same thing | same again | the same again | again |
      likewise | ditto | like that | like before | as before | same as before | same as that | same as last time |
      same job | keep everything the same | keep it the same | keep the rest | everything the same | same task | same
      plan | same idea | same deal | once more | like last time | just like that | same steps) (with | for | to | but
      with | , but with | but for | , but for)
    - what about | how about
  also:
    - (the same | same | that) (goes for | applies to)
  use:
    - use | using | try | go with | try using | let 's use
  plain:
    - make it | make that | make them | make those | change it to | change that to | change to | switch to | do
    - i meant | i mean | i said | i wanted | i prefer | i 'd prefer
    - i 'd rather have | i would rather have | i would prefer | i asked for
    - it should be | that should be | choose | go for
    - let 's say | say | it has to be | make it go | make them go
    - have it go | it must be | it needs to be | that should have been | i was talking about
    - (i | we | they) (| <really>) (wanted | needed | prefer | ('d | would) (rather have | much rather have |
      sooner have | prefer | much prefer | prefer to have) | asked for | ordered)
    - (i was | we were) (thinking of | referring to | after)
    - (could | can | may | shall) <we> (make it | make that | go with) | why not | let it be | can it go
    - could it go | let it go | <we> (will go with | can make do with | can manage with)
    - <we> (| <really>) (meant | meant to say | wanted to say | meant to ask for)
    - <we> (should have | should 've | ought to have) (said | asked for)
    - what <we> (meant | meant to say | want | wanted | need | 'd like) (is | was)
    - (it | that) (was | is | 's) (supposed to | meant to) be | (it | that) (was meant | is meant | 's meant)
    - (it | that) (ought to be | should have been | should 've been | had better be)
    - (better | you 'd better | you had better | best) (make it | make that)
    - (cut | bring | knock | take | bump | round | push) (it | that) (down to | up to)
    - (increase | reduce | raise | cut) (it | that) to | (move | push | put) (it | that) (| back | forward) to
  wish: # these also begin a new order
    - (i | we | they) (| <really>) (want | need | require | will need | will want | ('d | would) (like | like to have |
      love) | could do with)
    - (i 'm | i am | we 're | we are) (going to need | going to want | after)
    - (could | can | may | shall) <we> (have | get) | let me have | let 's have | <we> (will have | will take)
  is:
    - it 's | it is | it was
  only:
    - i only need | i only want | i just need | keep just | keep only | do only | do just | i just want
    - all i need is | all i want is
    - (i | we | they) (| will | actually | really | now | definitely | in fact | probably) (only | just) (need | want
      | needed | wanted | asked for)
    - <we> (only really need | only really want) | all <we> (need | want) is
  first:
    - (start | begin) (with | at)
  last:
    - (end | finish) (with | at | in)
_SCHEDULING:
  - move | leave | save | put | keep | postpone | delay | put off | handle | deal with | see to
IF:
  if:
    - if | provided | provided that | as long as
  unless:
    - unless | not if | except if
_YOU:
  - you | you have | you 've | you do | doing
_CUT:
  - lift | cut | cut out | take out | take away | relax | strike
_FROM_THE_PLAN:
  - from the plan | from the list | from the route | from it | from that | from the job
_NUDGE:
  - move | put | place | shift | push | slide | nudge | set | leave | make | go | stop | end | end up | finish
  - stand | stay | get | take | bring | drop | keep | position | head | walk
_AND:
  - and | , | , and | &
_PUT_BACK:
  - put back | return | take back | replace
_PUT:
  - put | take | move | set
_BACK:
  - (back |) (where it was | where they were | where you found it | where you found them) | back | back again
  - back where it belongs | back where it came from | back in its place
_ASK_AGAIN: [ask]
_DONT_TELL: [(don't | do not) (tell | ask) | (no need | you don't need | you don't have) to ask]
_IS_FOR: [(is | are | 's | 're) (| meant) for]
