# The words of every house world (model-written). Nouns and attribute values come from the world itself.
version: 1
nouns:
  thing | item | object | stuff: thing(?x) and not person(?x)
  room | area: room(?x)
  door: door(?x)
  person | owner: person(?x)
  surface: surface(?x)
  container: container(?x)
  place: place(?x)
  floor | ground: room(?x)
qualities:
  - large | big | huge
  - small | little | tiny
  - grey | gray
  - wood | wooden
  - metal | metallic
  - gold | golden
  - wool | woollen | woolen
  - stripes | striped
adjectives:
  open | opened: openable(?x) and open(?x)
  closed | shut: openable(?x) and not open(?x)
  locked: openable(?x) and locked(?x)
  unlocked: openable(?x) and not locked(?x)
  on | switched on | turned on | lit | running | powered on | playing: switchable(?x) and switched_on(?x)
  off | switched off | turned off | unlit | powered off: switchable(?x) and not switched_on(?x)
  clean | washed | cleaned | rinsed: clean(?x)
  dirty | unwashed | unclean: thing(?x) and not clean(?x)
  hot | warm | heated | warmed | warmed up | heated up: hot(?x)
  cold | cool | chilled | cooled: cold(?x)
  sliced | chopped | cut | cut up: sliced(?x)
  unsliced | whole | uncut: sliceable(?x) and not sliced(?x)
  portable: portable(?x)
  empty: "thing(?x) and not (exists ?z in thing: placed(?z, ?x))"
  on floor: "exists ?r in room: placed(?x, ?r)"
  in your hand | in your hands | in hand | in your grip: holding(?x)
  current: robot_in(?x)
achievable: [clean, hot, cold, sliced]
relations:
  in | at | from: ["in(?x, ?y)", "room(?x) and ?x = ?y", "door(?x) and door_of(?x, ?y)"]
  on: in(?x, ?y)
  placed on: placed(?x, ?y)
  next to: ["next_to(?x, ?y)", "passage(?x, ?y)"]
  connected to | adjoins | connects to | leads to | leads into | opens onto | opens into | connects | joins: ["passage(?x, ?y)", "door_of(?x, ?y)"]
  with: ["person(?y) and in(?x, ?y)", "in(?y, ?x)", "door(?y) and door_of(?y, ?x)"]
  contains | has | holds | carries | gets | receives: ["in(?y, ?x)", "door(?y) and door_of(?y, ?x)"]
  belongs to | owned by: owner(?x, ?y)
  owns | owner of: owner(?y, ?x)
  opens | unlocks | locks | fits: key_of(?y, ?x)
  for: ["key_of(?y, ?x)", "owner(?x, ?y)", "exists ?d in door: door_of(?d, ?y) and key_of(?d, ?x)"]
  to: ["key_of(?y, ?x)", "door_of(?x, ?y)", "exists ?d in door: door_of(?d, ?y) and key_of(?d, ?x)"]
  of:
    - owner(?x, ?y)
    - key_of(?y, ?x)
    - door_of(?x, ?y)
    - "exists ?d in door: door_of(?d, ?y) and key_of(?d, ?x)"
    - room(?y) and in(?x, ?y)
    - room(?x) and ?x = ?y
  between: door_of(?x, ?y)
  in same room as: "exists ?r in room: in(?x, ?r) and in(?y, ?r)"
  held by | carried by: person(?y) and in(?x, ?y)
visits:
  ? >-
    go | come | walk | move | head | drive | travel | proceed | return | navigate | get | run | step | make your way | roll
    | hurry | pop | nip | continue | carry on | report | cross | call | call in | stop | stop off | stand | park | arrive
    | find your way | move on | go on | come round | wander | venture | advance | retreat | pull up | wait
  : to|into|in|onto|on|at|next to ?y: ["robot_in(?y)", "near(?y)"]
    to|into ?y with ?x: robot_in(?y) and holding(?x)
  ? >-
    enter | set foot in | set foot on | visit | reach | approach | find | locate | look for | search for | stop by | pass
    | cross | go inside | revisit | re-enter | see | meet | join | seek out | track down | head for | make for | drop by
    | swing by | look in on | check on | pay visit to | pass by | go past | walk past | tour | go up to | walk up to
  : ?y: ["robot_in(?y)", "near(?y)"]
  pass | cut:
    via ?y: robot_in(?y)
  leave | exit | get out of | go out of | come out of | step out of:
    ?y: room(?y) and not robot_in(?y)
  avoid:
    ?y: ["robot_in(?y)", "thing(?y) and near(?y)"]
  go via | avoid:
    ?y: &crossing "door(?y) and (exists ?a in room: exists ?b in room: doorway(?y, ?a, ?b) and robot_in(?a) and next robot_in(?b))"
  go via:
    ?y: ["robot_in(?y)", "near(?y)"]
verbs:
  ? >-
    pick up | pick | take | grab | get | lift | hold | collect | take out | get out | lift up | remove | carry | gather
    | take hold of | get hold of | gather up | scoop up | collect up | pick out | pull out | lift out | fish out | extract
    | take down | lift down | take off | take up | seize | grasp | snatch | obtain | acquire | withdraw | unload | unpack
  : portable(?x) and holding(?x)
  ? >-
    put | place | set | lay | drop | stick | store | stow | deposit | put down | set down | lay down | drop off | put away
    | throw | toss | move | load | insert | hang | hang up | stack | pack | position | transfer | tidy | pop | stand | sit | rest
    | pile | park | dump | chuck | slip | tuck | file | shelve | stash | prop | plonk | tidy away | pack away | tidy up
    | gather | collect | gather up | relocate | replace | slide | shove | arrange | line up | add | clear
    | hide | dispose of | discard | throw away | drop in | slot | unload | bin | lower | mount
  : ?x on|onto ?y: portable(?x) and room(?y) and placed(?x, ?y)
    ?x in|on|into|onto|to|at ?y: &placing
      - means: portable(?x) and room(?y) and in(?x, ?y)
        never: in(?x, ?y) or (holding(?x) and robot_in(?y))
      - means: portable(?x) and (surface(?y) or container(?y) or person(?y)) and placed(?x, ?y)
        never: in(?x, ?y)
    ?x next to ?y: portable(?x) and next_to(?x, ?y)
    ?x with ?y: portable(?x) and person(?y) and placed(?x, ?y)
    ?x in|on|into|onto ?y next to ?z: portable(?x) and in(?x, ?y) and next_to(?x, ?z)
  ? >-
    bring | fetch | take | carry | deliver | get | return | move | transfer | transport | send | grab | run | shift | haul
    | lug | ferry | cart | wheel | drag | convey | dispatch | lift | remove | courier | walk | rush | restore | push
  : ?x to|into|onto|for ?y: *placing
    ?x to ?y: portable(?x) and next_to(?x, ?y)
  fill | load | stock | supply | provide | present | load up:
    ?y with ?x: *placing
  lock | lock away | lock up:
    ?x in ?y: portable(?x) and placed(?x, ?y) and openable(?y) and locked(?y)
  shut | shut away:
    ?x in ?y: portable(?x) and placed(?x, ?y) and openable(?y) and not open(?y)
  bring | fetch | bring back | bring over | retrieve | hand over:
    ?x: {means: "portable(?x) and placed(?x, me)", midway: "holding(?x)", never: "holding(?x)"}
  ? >-
    give | hand | pass | give back | hand back | hand over | offer | serve | lend | find | retrieve | present | issue | slip
    | hand out | pass on | hand on | collect | pick up
  : ?x to|for ?y: {means: "portable(?x) and person(?y) and placed(?x, ?y)", never: "in(?x, ?y)"}
  put down | drop | set down | release | let go of | lay down | part with | set aside | put aside:
    ?x: {means: "portable(?x) and does put(?x) and not holding(?x)", never: "does put(?x) or does put_next_to(?x)"}
  open | open up | reopen | push open | pull open | throw open | swing open | slide open | prop open:
    ?x: openable(?x) and open(?x)
    ?x with ?y: key_of(?x, ?y) and open(?x)
  close | shut | close up | push shut | pull shut | push closed | pull closed | slide shut | slam: openable(?x) and not open(?x)
  unlock | unbolt:
    ?x: openable(?x) and not locked(?x)
    ?x with ?y: key_of(?x, ?y) and not locked(?x)
  lock | lock up | relock | bolt | secure:
    ?x: openable(?x) and locked(?x)
    ?x with ?y: key_of(?x, ?y) and locked(?x)
  turn on | switch on | power on | power up | start | start up | activate | light | put on | flick on | flip on | boot up:
    switchable(?x) and switched_on(?x)
  turn off | switch off | power off | power down | shut off | shut down | stop | deactivate | turn out | put out | flick off:
    switchable(?x) and not switched_on(?x)
  wash | clean | rinse | wash up | rinse off | rinse out | wash out | scrub | wash off | launder | clean up | clean off | scrub clean:
    ?x: portable(?x) and clean(?x)
    ?x in|at|with|under ?y:
      - portable(?x) and washes(?y) and does wash(?x, ?y) and clean(?x)
      - portable(?x) and robot_in(?y) and does wash(?x) and clean(?x)
  heat | heat up | warm | warm up | reheat | microwave | cook:
    ?x: portable(?x) and hot(?x)
    ?x in|on|at|with ?y:
      - portable(?x) and heats(?y) and does heat(?x, ?y) and hot(?x)
      - portable(?x) and robot_in(?y) and does heat(?x) and hot(?x)
  cool | chill | cool down | cool off | refrigerate:
    ?x: portable(?x) and cold(?x)
    ?x in|at|with ?y:
      - portable(?x) and cools(?y) and does cool(?x, ?y) and cold(?x)
      - portable(?x) and robot_in(?y) and does cool(?x) and cold(?x)
  slice | cut | chop | cut up | chop up | slice up | dice | carve | carve up:
    ?x: sliceable(?x) and sliced(?x)
    ?x with ?y: sliceable(?x) and cuts(?y) and does slice(?x, ?y) and sliced(?x)
  empty | empty out | clear | clear off: "thing(?x) and not (exists ?z in thing: placed(?z, ?x))"
  move | shift:
    ?x: {means: "true", never: "holding(?x)"}
  touch | disturb | handle | lay finger on | interfere with | tamper with:
    ?x:
      - means: "true"
        never: >-
          holding(?x) or does open(?x) or does close(?x) or does switch_on(?x) or does switch_off(?x)
          or does unlock(?x) or does lock(?x) or does slice(?x)
  use | operate:
    ?y:
      - {means: "door(?y)", never: *crossing}
      - {means: "room(?y)", never: "robot_in(?y)"}
      - means: "true"
        never: >-
          holding(?y) or does wash(?_, ?y) or does heat(?_, ?y) or does cool(?_, ?y) or does put(?_, ?y)
          or does switch_on(?y)
say:
  robot_in: the robot is in ?x
  robot_at: the robot is at ?x
  near: the robot is at ?x
  beside: the robot is at ?x
  in_reach: ?x is in reach
  shut_in: ?x is shut in
  holding: the robot is holding ?x
  hands_free: a hand is free
  in: ?x is ?at ?y
  placed: ?x is ?at ?y
  surface: ?x is a surface
  container: ?x is a container
  person: ?x is a person
  washes: ?x can wash things
  heats: ?x can heat things
  cools: ?x can cool things
  cuts: ?x can cut things
  sliceable: ?x can be sliced
  portable: ?x can be carried
  openable: ?x can be opened or closed
  switchable: ?x can be switched on or off
  key_of: ?y is the key to ?x
  passage: ?x is connected to ?y
  doorless: ?x is connected to ?y
  door_of: ?x is a door of ?y
  doorway: ?x is between ?y and ?z
steps:
  go: go to ?x
  pick: pick up ?x
  put: put ?x ?at ?y
  put_next_to: put ?x next to ?y
  give: give ?x to ?y
  unlock: unlock ?x with ?y
  lock: lock ?x with ?y
  wash: wash ?x in ?y
  heat: heat ?x in ?y
  cool: cool ?x in ?y
  slice: slice ?x with ?y
