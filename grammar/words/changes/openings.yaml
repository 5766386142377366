# What opens, closes and separates the remarks of a change. EITHER_END is both a LEAD and a MARK.
i_have: [i | we | i 've | i have | we 've | we have | i must have | i seem to have | i had]
really: [actually | really | now | definitely | in fact | probably]
_END:
  - ", | . | ; | : | ! | ? | - | . . . | … | ! !"
_BREAK:
  - ", | . | ; | : | ! | ? | - | . . . | …"
_PAUSE:
  - ", | . | ; | : | ! | ? | - | . . . | … | but | , but | but rather | , but rather"
_INSTEAD_OF:
  - (| ,) (instead of | rather than | in place of | in lieu of | not | and not | as opposed to)
  - (don't | do not) (| use | take) | i didn't mean | i did not mean | i don't want | i don't mean | where i said
  - i said | when i said | did i say | i know i said
  - (that 's | that is | it 's | you 've got | you have | you took | you picked |) the wrong | wrong
  - <i_have> (said | named | asked for | gave you | told you | picked) the wrong
_AS_WELL_AS:
  - (| ,) (as well as | in addition to)
_WITHIN:
  - (| ,) (in | for | on | at | during | of | from | only in | just in | only for)
_AS:
  - as | to | to be | add a | add as | insert as | add another
_AS_FOR:
  - (| ,) (as for | for | of | regarding | when it comes to | about | only for | just for)
SIDE:
  before:
    - (| , | to | just) (before | ahead of | prior to)
  after:
    - (| , | to | just | until | till | only) (after | once)
  between:
    - between | in between
MARK:
  last:
    - (until | till | for) (last | the end)
  instead:
    - ", rather | in its stead"
  also:
    - either | with it | with them | with that | along with it | along with them
  plain:
    - for that | for this | for this one | for that one | for that job | for this job | for the job | , mind
    - ", mind you | , will you | , would you | , could you | , ok | , okay | altogether | entirely | completely"
    - than that | than before | matters | keep the rest | , keep the rest | , keeping the rest
    - ", keep the rest the same | this once | for once | at all | will you | would you | for me"
  second:
    - second
  third:
    - third
  fourth:
    - fourth
  only:
    - alone | is all i need | is all i want | is all | and nothing else | , nothing else | and that 's all
    - ", that 's all"
  may:
    - (| ,) (if you like | if you want | if you want to | if you need to | if you must | if you have to)
    - (| ,) (if necessary | if needed | if need be | if it helps | if that 's quicker | if it 's quicker)
LEAD:
  next:
    - (follow | follow up) (that with | that by | it with | it by | with | by)
    - (finish | end | finish off | finish up) by | round it off by | round off by | finish it off by
    - add a last step | add a final step | add a final step to | as a last step | as a final step
  first:
    - (start | begin | start off) by | add a first step | add a first step to | as a first step
  instead:
    - rather | better | better yet | i 'd rather you | i would rather you | i 'd prefer you to | change it so that
    - change it so | make it so that | change that so that | i 'd rather | i would rather
  also:
    - plus | one more (thing | job | task | step) | add a step | add a step to | add another step | don't forget to | do not forget to
  no:
    - no | stop | nope | nah | whoops | wait | no wait | hang on | hold on | correction | or rather | i said
    - change of plan | change of plans | i changed my mind | i misspoke | my apologies | silly me
    - i 've changed my mind | scratch that | wrong | that 's wrong | i was wrong | apologies | thinking about it
    - <i_have> got (it | that | the colour | the color | the size | the name | the number) wrong
    - <i_have> got (the place | the room | the order) wrong
    - <i_have> (made a mistake | got mixed up | got confused | miscounted | changed my mind)
    - (she | he | they) (| 's | has | 've | have) changed (her mind | his mind | their mind) | slip of the tongue
    - neither | none of (them | those) | neither of (them | those) | my fault | my error | silly of me
    - (one | two | three | four | five | that | it) (is too many | 's too many | isn't enough | is not enough | won't
      do)
  same:
    - (do | repeat) (that | it | this | the same | the same thing | the same again | that again | it again | all that
      | all of that)
    - same | the same | same thing | the same thing | same again | the same again | again | likewise | ditto
    - like that | like before | as before | same as before | same as that | same as last time | same job
    - keep everything the same | keep it the same | keep the rest | everything the same | same task | same plan
    - same idea | same deal | once more | like last time | just like that | same steps
  but:
    - but | however | except that | only this time | but now
  standing:
    - new rule | a new rule | house rule | rule | remember | always
  plain:
    - <you_are> (to | supposed to | meant to) | mind you | you 'd better | you had better | we can | would you mind
    - "why don't you | why not | she says | he says | they say | , | . | ; | : | ! | ? | - | . . . | … | oh | ah |
      um"
    - uh | er | hmm | hm | well | ok | okay | yes | yeah | right | so | (could | can | would | will) you
    - i want you to | i need you to | i 'd like you to | i would like you to | you should | you must | you need to
    - you have to | you will need to | remember to | be sure to | make sure to | make sure you | go ahead and | good
    - great | fine | let 's | lets | maybe | perhaps | you know what | i 'm sorry
  except:
    - except
  and:
    - and | oh and
  only:
    - just
  may:
    - (you may | you can | you could | you 're allowed to | you are allowed to | you 're free to | you are free to |
      feel free to | you are now allowed to | you 're now allowed to | the robot may | the robot can | allow | i
      don't mind | i don't mind if you | i don't mind you | i don't care if you | you have permission to) (| now |
      also | actually)
    - (it 's | it is | it 's now | it is now) (fine to | ok to | okay to | alright to | all right to | safe to)
    - <it_is> (fine if you | ok if you | okay if you | all right if you | no problem if you)
    - (i 'm | i am | we 're | we are) (happy for you to | fine with you | ok with you | okay with you)
    - <you_are> (| now) (permitted to | cleared to | ok to | okay to | fine to) | by all means | there 's no harm in
    - there is no harm in | <it_is> (no longer a problem if you | not a problem if you)
    - <we> (no longer mind | no longer care) (| about | if you)
    - <it_is> (fine for you to | ok for you to | okay for you to | no longer forbidden to) | it doesn't matter if you
    - it does not matter if you | you 're allowed in | you are allowed in | you 're allowed into
    - you are allowed into | you are welcome to | you 're welcome to | no problem if you | you have my permission to
EITHER_END:
  last:
    - last | at the end | last of all | at the very end | in the end | to the end
  next:
    - next | after that | afterwards | afterward | finally | lastly
    - (when | once | after | as soon as) (you 're done | you are done | that 's done | that is done | you finish |
      done | you 've done that | all that | you have done that | you 've finished | you have finished | you 're
      finished | you are finished | doing that | it 's done | it is done | that 's sorted | that 's finished | you
      're through | everything else | the rest | the others | you 're done with that)
    - to finish | after this | following that
  then:
    - then | and then
  first:
    - first | firstly | first of all | before that | before this | beforehand | at the start | at the beginning
    - before anything else | before everything else | before all that | before you start | before you do that
    - before you do | before you go | before doing that | to start with | to begin with | to the front | to the start
    - to the beginning | before the rest | before the others | before you do anything else | before any of that
    - before you get going | before you begin | before you set off | before you get started
  between:
    - in between | in the middle | between the two | between them | between the two steps
  instead:
    - instead | in its place | in that one 's place | in their place | instead of that | rather than that
    - instead of it
  also:
    - also | as well | too | in addition | on top of that | besides | additionally | while you 're at it
    - while you are at it | while you 're there | while you are there | on the way | on your way
  no:
    - actually | sorry | on second thought | on second thoughts | i mean | my mistake | my bad | i meant | oops
    - come to think of it | if you don't mind | to be precise | in fact | as it happens | as it turns out
    - it turns out | turns out | on reflection | to be honest | honestly | in actual fact | as a matter of fact
    - now i think about it | now that i think about it | i should have said
  but:
    - this time | next time | today | for now
  standing:
    - from now on | in future | in the future | as a rule | from here on | going forward
  plain:
    - after all | now | thanks | thank you | anymore | any more | any longer | though | really | by the way
    - incidentally | i think | i guess | i suppose | i 'm afraid | anyway | apparently | whatever you do
    - if possible | if you can | if you would | i forgot to say | i forgot to mention | i forgot | i almost forgot
    - i nearly forgot | come to that | cheers
  only:
    - only
# At the end of a sentence these speak of the task, and are no place or receiver.
tag: [for (that | this) (| one | job) | for the job | in (its | their) place | in its stead]
# A remark may begin with one of these with no comma before it.
joining: [and | but | then | except | without | avoiding | so | just | plus]
# These open a remark only if a comma follows: "stop the fan" and "no mugs" are something else.
interjection: [stop | wait | wrong | right | fine | good | great | well | better | rule | no]
# With "for" after them, these are about what follows: "thanks for the bread".
owing: [thanks | thank you | cheers | sorry | apologies | my apologies | i 'm sorry]
