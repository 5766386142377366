# Which step a change is about, and which way a thing is to be shifted.
ASPECT:
  that:
    - that | that one | this one | those | these | that thing | them | that step | that part | that bit | the two
    - those two
  object:
    - (the | the two | both |) (objects | object | things | items | thing | item)
  destination:
    - (the | their | its | the two | both |) (destination | destinations | places | place | targets | target | goals
      | goal | locations | location | recipients | recipient | positions | goal positions | final positions | end
      points)
    - where they go | where it goes | where they end up | where each goes | who gets what | what goes where
    - where each one goes | which goes where | who gets which | what they get
  order:
    - the order | their order | the sequence | order | the order of the steps
  restriction:
    - (the | that | this | my) (restriction | rule | ban | prohibition | constraint | limit)
  condition:
    - (the | that | this | my) condition
  restrictions:
    - (the | those | all | all the | my | any) (restrictions | rules | bans | prohibitions | constraints)
  route:
    - the route | the detour
  count:
    - the number | the count | the amount | the quantity
  time:
    - the time | the timing | the deadline | the delay
  wait:
    - the wait | the pause | the waiting
  message:
    - the message | the question | the announcement
  check:
    - the check | the checking | the counting
  battery limit:
    - the battery (| limit | level | rule)
_PART:
  - step | steps | part | parts | job | jobs | task | tasks | bit | bits | action | actions | stop | stops
  - restriction | rule | ban | prohibition | constraint | condition | limit
_PART_ABOUT:
  - (the | that) (step | steps | part | parts | job | jobs | task | tasks | bit | bits | action | actions | stop |
    stops | restriction | rule | ban | prohibition | constraint | condition | limit) (about | with | on | where | of)
_THE:
  - the | that
ORDINAL:
  1:
    - first | 1st | former | initial
  2:
    - second | 2nd
  3:
    - third | 3rd
  4:
    - fourth | 4th
  5:
    - fifth | 5th
  6:
    - sixth | 6th
  7:
    - seventh | 7th
  8:
    - eighth | 8th
  9:
    - ninth | 9th
  10:
    - tenth | 10th
  "-1":
    - last | final | latter
  0:
    - middle
  "-2":
    - second to last | second last | next to last | penultimate | second-to-last | last but one
_STEP:
  - step | steps | part | parts | job | jobs | task | tasks | bit | bits | action | actions | stop | stops | one
  - ones | thing | things | instruction | step number | half | errand
_EVERY_STEP:
  - (both | all | the | the two | all the | every | each | those | those two) (step | steps | part | parts | job |
    jobs | task | tasks | bit | bits | action | actions | stop | stops)
  - both cases | both times | both places
_MORE:
  - further | farther | more | further over | over
DIRECTION:
  left:
    - left | to the left | leftwards | leftward | west | to the west
  right:
    - right | to the right | rightwards | rightward | east | to the east
  up:
    - up | upwards | upward | higher | higher up | north | to the north | above
  down:
    - down | downwards | downward | lower | lower down | south | to the south | below
_MEASURED:
  - by
RELATIVE:
  closer:
    - (closer | nearer) (| to) | towards | toward
  farther:
    - away | away from | (further | farther) (from | away | away from | off)
  opposite:
    - (on | to | at |) (the opposite side | the other side | the far side)
    - (on | to | at |) (the opposite side of | the other side of | the far side of)
_UNITS:
  - unit | units | cell | cells | square | squares | step | steps | place | places | space | spaces | metre | metres
  - meter | meters | tile | tiles | shelf | shelves | spot | spots
_A_BIT:
  - a bit | a little | slightly | somewhat | a little bit
# What may follow a length of time.
later_by: [later]
earlier_by: [earlier | sooner]
longer_by: [longer | more]
shorter_by: [shorter | less]

# More words for the terminals of orders, which mean something only beside an earlier instruction.
REFERENCE:
  all of them: [all of them | all | every one | every one of them | the lot]
  both of them: [both | both of them]
  any of them: [any | any one | any of them | either | either one | whichever]
  twice as many: [twice as many | double that | double]
  a couple: [a couple | a pair]
  a couple more: [a couple more | another couple | another pair]
QUANTIFIER:
  a different: [a different | some other]
  one more: [one more | an extra | a second]
_AVOID:
  - no | <we> (<do_not> want you | can't have you | won't have you) (| in | into)
  - (<you_are> not | you aren't) (allowed | permitted) (in | into)
_DONT: [better not | best not to]
MODIFIER:
  other: [wrong | different]
