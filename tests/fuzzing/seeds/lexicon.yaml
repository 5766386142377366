version: 1
names:
  mug2: [Nora's favourite, favourite]
  "mug#": "cup #"
nouns:
  dish | piece of crockery: [mug, plate]
  leftover: portable(?x) and cold(?x)
qualities: [large | big]
adjectives:
  ready: hot(?x) and color(?x, red)
achievable: [hot]
relations:
  atop: placed(?x, ?y)
verbs:
  stow: {"?x": {means: "placed(?x, fridge)", never: "in(?x, fridge)", midway: holding(?x)}}
  serve up:
    ?x to|for ?y:
      - person(?y) and placed(?x, ?y)
      - eventually does put(?x, ?y)
visits:
  drop by: room(?x) and robot_in(?x)
say:
  placed: "?x lies on ?y"
steps:
  pick: lift ?x
