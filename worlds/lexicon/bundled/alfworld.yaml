# ALFWorld's official domain (model-written). Its types, such as CounterTopType, are nouns already.
version: 1
nouns:
  counter | worktop | kitchen counter | island | kitchen island: countertop
  sink | basin: sinkbasin
  bathtub | tub | bath: bathtubbasin
  refrigerator: fridge
  bin | trash | trash can | garbage | garbage bin | trash bin | waste basket | recycling bin: garbagecan
  table: [diningtable, sidetable, coffeetable, desk]
  nightstand | night stand | end table | bedside table: sidetable
  couch: sofa
  chair: [armchair, chair]
  cupboard: cabinet
  stove | burner | hob: stoveburner
  lamp | light: [desklamp, floorlamp]
  phone | mobile: cellphone
  remote: remotecontrol
  keys | set of keys: keychain
  card: creditcard
  clock: alarmclock
  computer: laptop
  disc | disk: cd
  soap | bar of soap: soapbar
  sponge: dishsponge
  rag | washcloth: cloth
  tissues | box of tissues: tissuebox
  toilet paper roll | roll of toilet paper: toiletpaper
  toilet paper holder: toiletpaperhanger
  salt: saltshaker
  pepper: peppershaker
  frying pan | skillet: pan
  coffee maker: coffeemachine
  figurine | sculpture: statue
  cushion: pillow
  bat: baseballbat
adjectives:
  clean | washed | cleaned | rinsed | wet: cleanable(?x) and isClean(?x)
  hot | warm | heated | warmed | cooked | microwaved: heatable(?x) and isHot(?x)
  cold | cool | chilled | cooled: coolable(?x) and isCool(?x)
  sliced | cut | chopped: sliceable(?x) and isSliced(?x)
  on | turned on | switched on: toggleable(?x) and isOn(?x)
  off | turned off | switched off: toggleable(?x) and not isOn(?x)
achievable: [isClean, isHot, isCool, isSliced]
relations:
  in | on: inReceptacle(?x, ?y)
visits:
  go | walk | move:
    to ?y: &at "receptacle(?y) and (exists ?l in location: receptacleAtLocation(?y, ?l) and (exists ?a in agent: atLocation(?a, ?l)))"
  visit | find:
    ?y: *at
verbs:
  pick up | take | grab | get | hold: "pickupable(?x) and (exists ?a in agent: holds(?a, ?x))"
  wash | clean | rinse:
    ?x: cleanable(?x) and isClean(?x)
    ?x in|at|with ?y: cleanable(?x) and receptacleType(?y, SinkBasinType) and isClean(?x)
  heat | heat up | warm | warm up | cook | microwave:
    ?x: heatable(?x) and isHot(?x)
    ?x in|with ?y: heatable(?x) and receptacleType(?y, MicrowaveType) and isHot(?x)
  cool | chill | cool down:
    ?x: coolable(?x) and isCool(?x)
    ?x in|with ?y: coolable(?x) and receptacleType(?y, FridgeType) and isCool(?x)
  slice | cut | chop: sliceable(?x) and isSliced(?x)
  turn on | switch on: toggleable(?x) and isToggled(?x) and isOn(?x)
  examine | look at | inspect | view:
    ?x under|with|in|next to ?y: >-
      pickupable(?x) and toggleable(?y) and isToggled(?y) and (exists ?a in agent: holds(?a, ?x)
      and (exists ?r in receptacle: inReceptacle(?y, ?r)
      and (exists ?l in location: receptacleAtLocation(?r, ?l) and atLocation(?a, ?l))))
say:
  inReceptacle: ?x is in ?y
  holds: the agent is holding ?y
  atLocation: the agent is at ?y
steps:
  GotoLocation: go to ?w
  OpenObject: open ?z
  CloseObject: close ?z
  PickupObject: take ?z from ?w
  PutObject: put ?z in ?w
  CleanObject: clean ?w in ?z
  HeatObject: heat ?w in ?z
  CoolObject: cool ?w in ?z
  ToggleObject: use ?z
