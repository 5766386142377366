# The small words of noun phrases and statements. Meanings that are not plain text are in closed_classes.py.
_WITH: [with]
_PAUSE: [","]
VERB_JOINT:
  and: ["and | ,"]
  then: [then | and then]
WHICHEVER:
  the one: [whichever | whichever of the]
  everything: [whatever | what | all that | all which]
  the person: [whoever]
_WHEREVER: [(| to) (where | wherever)]
_WAS: [was | were | used to be]
_USE: [use]
_IN_ORDER_TO: [to | in order to]
_YOU: [having (| first) | you (| have | 've) (| first | already) | the robot has]
NOT:
  not: [not | does not | do not | doesn't | don't | no longer | neither | not yet | not already | isn't | aren't]
  never: [never]
  keep: [always]
  all: [both | all]
  plain: [ever | still | already | currently | also | now | either | each | securely | properly | fully | definitely]
BE:
  plain:
    - is | are | be | am | 's | 're | 'm | (has | have | 's) (| already) been | ends up | end up | gets | get | go | goes
    - to be | sits | stands | lies | (is | are) (located | kept | left) | (is | are | am) (sitting | standing | lying)
    - (is | 's) (waiting | seated) | be left
  not: [(isn't | aren't | is not | are not) (| left) | (hasn't | haven't | has not | have not) (| yet) been]
  keep: [stay | stays | remain | remains | be kept]
RELATION:
  has: [(| has | 's | have | 've) got]
_EXCEPT:
  plain:
    - except | except for | but | but not | apart from | other than | excluding | besides | aside from | save | save for
    - with the exception of | bar | excepting | leaving out | just not | all of them (except | except for | but | apart from)
  instead: [not | and not | rather than | instead of | in place of]
SIBLING: {and: [and | but], or: [or], nor: [nor]}
NOUN_JOINT:
  and: [and | as well as | and also | plus]
  with: [along with | together with | at the same time as]
  ",": [","]
  or: [or | nor | or else]
  then:
    - (| and) (then | finally | then finally | after that | next | lastly | afterwards) | and from there
    - (first | first ,) (and | then | and then) | followed by | before
  after: [after]
  right after: [(right | immediately | straight | directly) after]
_THAT: [that | which | who | whose (colour | color | size | material)]
WHERE: {in: [where | in which], on: [on which]}
_WHOSE: [whose]
_BESIDE_WHICH: [with | that has | which has]
_BESIDE_IT: [(next to | beside | by) (it | them)]
_WITH_THEM: [with (you | him | her | them) | on (you | him | her)]
_IN_IT: [(in | on | inside) (it | them) | inside | on top | on top of it]
_POSTURE:
  - lying | sitting | standing | located | kept | stored | placed | resting | hanging | parked | currently | right
  - directly | straight | somewhere | anywhere | all the way | going | passing | either | both | together | waiting
  - situated | seated | found | just | (| that | which | who | whom) you (| can | will | 'll) (find | see)
  - (that | which) (was | were)
side: ["| side | hand side | - hand side"]
spatial: [under | above | behind | in front of | left of | right of | between | farthest from]
PREPOSITION:
  in: [in | inside | inside of | within | throughout | all over]
  on: [on | on top of | upon | atop | over | on the top of]
  into: [into | in to | to the inside of]
  onto: [onto | on to | (to | onto) the top of]
  next to:
    - next to | beside | by | near | near to | nearby | close to | close by | alongside | adjacent to | right by
    - (by | at) the side of | adjoining | up against
  from: [from | off | off of | out from | from inside | from on top of | from the top of | from off]
  away from: [away from]
  out of: [out of]
  via:
    - via | through | by way of | by (going | passing) through | (| by) (going | passing) (by | past) | across | past
    - (stopping | calling | stopping off | calling in | with a stop | making a stop) (at | in | by)
    - (taking the route | taking the way | going round | travelling | traveling | cutting) (via | through)
  nearest to: [nearest to | closest to | nearest | closest]
  farthest from: [(farthest | furthest) (| away) from]
  with: [with | using | by means of]
  to: [to | towards | toward | in/on | on/in | into/onto | onto/into]
  at: [at | on or in | in or on]
  for: [for]
  of: [of]
  without: [without]
  outside: [outside (| of)]
  under: [(| from) (under | underneath | beneath | below)]
  above: [above | over]
  behind: [(| from) behind | in back of]
  in front of: [in front of]
  left of: [(| to the | on the | at the) (| immediate) left <side> of]
  right of: [(| to the | on the | at the) (| immediate) right <side> of]
  between: [between | in between]
_PURPOSE: [to | in order to | so as to | so that you can | so you can]
_BY_MEANS: [by | by first]
PLACE:
  there: [there | (in | on | over) there]
  here: [here | over here | right here]
  the start:
    - (| to) where you (started | began | are now | start | started from | came from | are | set out from)
  where it was:
    - (| to) where (it was | you found it | it came from | you got it)
    - (| to) where (it belongs | they belong)
    - (in | to) its (place | original place | original position)
PROPERTY:
  everywhere: [everywhere]
  left: [(on | at | to | from) the left <side>]
  right: [(on | at | to | from) the right <side>]
  leftmost:
    - (furthest | farthest | most) (| over) (| to the | on the) left | (on | at | to | from) the (far | very) left
    - (on | at | to | from) the (leftmost | left most | left-most) <side>
  rightmost:
    - (furthest | farthest | most) (| over) (| to the | on the) right | (on | at | to | from) the (far | very) right
    - (on | at | to | from) the (rightmost | right most | right-most) <side>
  middle: [in the (middle | centre | center)]
  top: [(at | on | from) the top]
  bottom: [(at | on | from) the bottom]
  front: [(at | in) the front]
  back: [(at | in) the back]
particle: [on | off | up | down | out | away | back | over | in | open | shut | closed | along | alone | inside | round
  | across | through]
PARTICLE:
  itself: [<particle>]
  on: [back on]
  off: [back off]
  up: [back up]
  down: [back down]
  round: [around]
  alone: [(where | as) (it is | they are) | untouched | be | undisturbed | in place]
QUANTIFIER:
  a: [a | an | a single | either of | either one of]
  any of: [any of | any one of]
  all: [all | all of]
  each: [every | each | each of | every one of | every single | every last | each one of | each and every (| one of)]
  both: [both of | both | the pair of]
  all but one: [all (but | except) one (| of)]
  no: [neither | neither of | no | none of]
  the nearest of: [the (nearest | closest | nearer | closer) of]
  the farthest of: [the (farthest | furthest) of]
  any: [any]
  some: [some]
  either: [either]
  another: [another | one more | a different | a second]
  two: [a couple of | a brace of | a couple]
  three: [a trio of]
  pair: [a pair of]
  the rest of: [the rest of]
THE: [(| only | just) the | that | this | those | these]
OWNER: {me: [my | our], him: [his | her], it: [its], them: [their]}
_POSSESSIVE: ["'s | '"]
REFERENCE:
  it: [it | that]
  them: [them | they | those | them all | them both | both | these]
  him: [him | her | he | she]
  you: [you | yourself | the robot]
  me: [me | i | us | we]
  here: [this room | this very room | the room <we> ('m | am | 're | are) in]
  mine: [mine]
  his: [his | hers]
  everything: [everything | whatever | what | all (| that) there is | everything there is]
  everything else: [everything else]
  everywhere: [everywhere]
  something: [something]
  anything: [anything]
  anything else: [anything else | something else]
  nothing: [nothing]
  everyone: [everyone | everybody]
  someone: [someone | somebody | anyone | anybody]
  the person: [whoever]
  nobody: [nobody | no one]
  another: [another]
  the start:
    - the start | (your | the) starting (point | room | position) | the room (| that) you started in
    - the room where you started
MODIFIER_JOINT: {",": [","], and: [and], or: [or | or the | or a], and the: [and the]}
MODIFIER:
  other: [other | remaining]
  nearest: [nearest | closest | nearer | closer]
  farthest: [farthest | furthest]
  same: [same]
  itself: [left | right | middle | top | bottom | front | back]
  left: [left hand | left-hand]
  right: [right hand | right-hand]
  leftmost: [leftmost | left most | left-most | far left | (furthest | farthest) left]
  rightmost: [rightmost | right most | right-most | far right | (furthest | farthest) right]
ADJECTIVE:
  nearest: [(| the) (nearest | closest) (| to you | you | to hand)]
  farthest: [(farthest | furthest) (| away | from you | away from you)]
HEAD: {one: [one], ones: [ones], other: [other], others: [others | rest]}
_GET_DONE: [get | have | <wish>]
_GIVE: [give]
ASSIGN:
  plain: [have | let | make | get | <wish>]
  told: [tell | ask | order | instruct]
_TO_DO: [to]
light_article: [(a | another) (| quick | good | proper | thorough | little | bit of a)]
