# Times, amounts and comparisons. Numbers and clock times themselves are read in scanning/.
VAGUE:
  itself:
    - later (| on | today | tonight) | in a (bit | while | little while | moment | minute | sec | second | mo | little bit)
    - in a few (minutes | mins | seconds | hours) | soon | shortly | sometime | some time | at some point | tomorrow
    - tomorrow (morning | afternoon | evening | night) | tonight | this (morning | afternoon | evening) | next week
    - (after | before | at) (lunch | dinner | breakfast | lunchtime | dinnertime | bedtime) | in the (morning | evening)
    - at night | for a (bit | while | little while | few minutes | moment)
FROM_CLOCK: {between: [between], from: [from]}
AT_CLOCK:
  at: [at (| exactly | about | around) | when <it_is> | around]
  by: [by | (no | not) later than]
  before: [before]
  after: [after | (no | not) earlier than | (| but) not (before | until) | from | past]
  until: [until | till | up to | up until]
FOR_DURATION:
  at: [(in | after) (| about | around | exactly)]
  by: [within (| the next) | in (under | less than | no more than | at most | the next) | inside (| of)]
  for: [for (| about | around | exactly | the next)]
_TO_CLOCK: ["and | to | until | till | - | ,"]
_AND_BACK: ["(| ,) (and | then | and then) (| back)"]
SWITCHED: {on: [on (| again)], off: [off (| again)]}
_LATER: [later | after (that | this) | afterwards]
_TO_FULL: [(until | till) (| <you_are> | <it_is> | (your | the) battery is) (full | fully charged) | fully | to (full | 100 %)]
_WAIT: [wait | pause | hold on | hang on | stand still | stay put | stay still | (wait | stay) where you are]
seconds: [second | seconds | sec | secs | s]
minutes: [minute | minutes | min | mins]
hours: [hour | hours | hr | hrs | h]
morning: [am | in the morning | this morning]
evening: [pm | (in the | this) (afternoon | evening) | tonight]

BOUND:
  more than: [more than | over | above | greater than | higher than | in excess of]
  less than: [less than | under | below | fewer than | lower than]
  at least: [at least | no less than | not less than | at or above]
  at most: [at most | no more than | not more than | up to | at or below | a maximum of]
  exactly: [exactly]
BOUND_AFTER:
  at least: [or (more | above | over | higher)]
  at most: [or (less | below | under | lower)]
_AT_LEVEL: [at]
_LOAD_NOT_OVER: [(your | the | the robot 's) (| total) load (must | should | may) (not | never) (exceed | be (more than | over | above))]
TIMES_BOUND:
  at least: [at least | (no | not) (fewer | less) than | a minimum of | equal (| to) or more than]
  at most: [at most | (no | not) more than | up to | a maximum of | equal (| to) or (less | fewer) than]
  more than: [(| any) more than]
  less than: [(| any) (fewer | less) than]
  exactly: [exactly | precisely | no (more | fewer | less) (or | and no) (more | fewer | less | greater) than]
  only: [only | just]
  other than: [(| any) more or (| any) (less | fewer) than]
TIMES_BOUND_AFTER:
  at least: [or more | at least]
  at most: [or (fewer | less) | at (| the) most]
  exactly: ["(| ,) no more (| , | and) no less | exactly"]
apart: ["| separate | different | distinct"]
TIMES:
  times: [<apart> (time | times | occasion | occasions | instances)]
  visits: [<apart> (visit | visits | trip | trips) to]
_PAY: [(make | pay | complete | have) | you need]
UNIT:
  kg: [kg | kgs | kilo | kilos | kilogram | kilograms | kilogramme | kilogrammes]
  g: [g | gram | grams]
  lb: [lb | lbs | pound | pounds]
  m: [m | metre | metres | meter | meters]
  cm: [cm | centimetre | centimetres | centimeter | centimeters]
  percent: ["% | percent | per cent"]
  years: [years (| old | of age)]
_WEIGHS: [weighs | weigh | weights | weight]
_WEIGHING: [weighing]
_HAS_AMOUNT: [has | have | (has | 's) got]
_WITH_AMOUNT: [with | of]
WEIGHT:
  most: [(| the) most]
  least: [(| the) least]
GAUGE: [(| your | the | the robot 's) (battery | charge | battery level | battery charge | charge level | power level) | <you_are>]
GAUGE_IS:
  plain: [(is | 's | be) (| at | already | still | now)]
  keep: [stay | stays | remain | remains | be kept]
_FALLS: [drop | drops | fall | falls | go | goes | get | gets | dip | dips | run | runs | sink]
CHARGE:
  low: [low | running low | flat | nearly flat | almost (empty | flat | dead)]
  full: [full | fully charged | charged]
_YOU_ARE_LOW: [<you_are> (| running) low on (battery | charge | power) | you need (charging | to charge | a charge)]
_CARRY: [carry | hold | lift | take | pick up | move | transport | haul]
of_time: [o'clock | oclock | noon | midday | midnight | half | quarter | pm | sharp | times | twice | dozen | hundred]
attribute: [colour | color | material | size | weight | kind | type]
