# Questions about the world, and what is said to people.
WHERE_IS:
  where: [where (| exactly | on earth) | whereabouts]
  room: [(| in) (which | what) room]
  floor: [(| on) (which | what) (floor | level | storey)]
_LOCATION_OF: [(| what (is | 's)) the (location | whereabouts) of]
_CAN_BE_FOUND: [(can | could | do | would | will) <we> (find | get) | did (<we> | you) (leave | put) | have (<we> | you) (left | put)]
_PLACED: [in | on | at | located | kept | (| got | gone) to | gone | now | right now | at the moment]
WHAT:
  everything: [what (| else | exactly)]
  everyone: [who (| else | exactly) | whom]
WHICH:
  which: [which (| of | one of) | what]
  count: [how many (| of) | (| what (is | 's)) the number of]
_HOW_MUCH: [(how much | what) (| does | do)]
_WHERE_DOES: [where (| do | does | should)]
_BELONG: [belong | belongs | go | goes | live | lives]
_OWNER_OF: [whose]
_HOW_MANY: [how (many | much)]
IS: [is | are | 's | 're | am | isn't | aren't]
_EXISTS:
  - (is | are | 's) there | there (is | are) | (do | have) <we> (have | got) | <we> (have | got | 've got)
  - (do | can) you see | you (| can) see | (is | are) left
_AS_IT_IS: [is | are | 's | am]
_IS_THIS: [is (this | that | it) | are (these | those | they)]
_IS_THERE:
  - (is | are) there (| still) | (do | have) <we> (| still) (have | got) | (do | can) you see | have you seen
_DOES: [does | do | has | have]
_INVERTED: [is | are | 's | does | do | has | have]
_BEEN: [been]
_OR_NOT: [or not | or what | yet | now | right now | at the moment | at all | currently | still | today | left]
_OF_THESE: [(| out) of | among]
_AMONG: [<pause>]
_AFTER_TOPIC: [<pause>]
_WHETHER: [whether (| or not) | if]
_ASKING:
  - do you (| happen to) know | (| do you have | have you | got) any idea | (| does) (anyone | anybody) know
  - show (me | us)
  - <we> (wonder | was wondering) | (<wish> | <we_would> love) to know
find_out:
  - find out | check | see | look | (check | look) (to | and) see | (have | take) a look (| at | and see | to see)
  - work out | figure out | determine | identify | verify | confirm | note | take note of | double check | double-check
FIND_OUT:
  here: [<find_out>]
  errand: [(go | come | run | pop over) (| and | to) <find_out>]
_VERIFY: [(check | verify | confirm | double check | double-check) (| that)]
COUNT:
  here: [(count | tally) (| up) | (add | tot) up | (do | take) a (| head | quick) count (of | on)]
  errand: [go (| and) count]
_NAME: [name | identify | list | detail | report | reveal | state | specify]

_TELL:
  tell:
    - (| come | come and | come back and | come back to | go back and | return and) (tell | inform | notify | report)
    - warn | reveal | advise | alert | give word to
  say: [say | announce | explain | mention | relay]
_REMIND: [remind]
_ASK: [ask | (enquire | inquire) (| of | with) | check with | find out from]
_KNOW: [know]
_ABOUT: ["about | of | as to | , | :"]
_TO_HEARER: [to]
_REPORT_BACK: [(| come) report back | (| come back and) report | get back (to | with) the answer]
_GET_BACK_TO: [(get | report) back to]
_FINDING:
  - the (number | answer | result | count | total | outcome) | how many (| there are | you (found | counted | saw))
  - what you (find | found | see | saw | find out | found out | learn) | what (they are | it is | he says | she says | they say)
  - (his | her | their | the) (answer | reply | response) | which (| one | ones) (it is | they are) | about it
_INTRODUCE: [introduce yourself]
TOPIC:
  the time: [the (| current) time | what time (it is | is it) | what the time is]
  the day:
    - the day (| of the week) | what day (| of the week) (it is | this is | is it | today is | is today) (| today)
    - what the day is
  the date: [the date | today 's date | what (the date is | date it is) (| today)]
  your name: [your name | what your name is | who you are]
  a joke: [a joke]
QUOTATION:
  itself:
    - hello | hi | goodbye | bye | good (morning | afternoon | evening | night) | goodnight | thank you | thanks | sorry
    - happy birthday | congratulations | welcome | yes | no
question_word: [whether | if | what | when | where | who | whom | whose | which | why | how]
# After a message that is itself a request, only these are surely the robot's own next job.
own_job:
  - (come | go | head | get | report) back | return | (tell | inform) me | let me know | come (here | and tell me)
  - (bring | take | lead | guide | escort | walk | show | follow | give | hand | ask | tell) (him | her)
