# Model-written. Three floors, a row of desks, a stack of crates, and people with titles.
rooms:
  foyer: {floor: 0}
  canteen: {floor: 0}
  dorm: {floor: 1}
  staff dorm: {floor: 1}
  Wing - East: {floor: 1}
  cabin 204: {floor: 2}
  loft: {floor: 2, color: orange}
passages:
  - [foyer, canteen]
  - {between: [foyer, dorm], door: dorm door, open: true}
  - [dorm, staff dorm]
  - [dorm, Wing - East]
  - [dorm, cabin 204]
  - {between: [dorm, loft], door: loft door, open: false, locked: true, key: loft key}
things:
  me: {type: person, in: dorm}
  Dr. Lena Voss: {type: person, in: foyer, age: 51}
  Mr Idris: {type: person, in: canteen, age: 38, pose: holding up a sign}
  Kit: {type: person, in: canteen, age: 12, gesture: nodding}
  foyer light: {type: light, in: foyer, switched_on: true}
  porch: {type: light, in: foyer, switched_on: true}
  light1: {type: light, in: dorm, switched_on: true}
  light2: {type: light, in: dorm, switched_on: true}
  light3: {type: light, in: loft, switched_on: true}
  heater1: {type: heater, in: dorm, switched_on: false}
  staff dorm heater: {type: heater, in: staff dorm, switched_on: false}
  blind left: {type: blind, in: canteen, open: false}
  blind right: {type: blind, in: canteen, open: false}
  socket 7: {type: socket, in: foyer, switched_on: false}
  socket 8: {type: socket, in: foyer, switched_on: false}
  desk1: {type: desk, in: foyer, position: [4, 1], height: 0.7}
  desk2: {type: desk, in: foyer, position: [0, 1], height: 1.1}
  desk3: {type: desk, in: foyer, position: [2, 1], height: 0.9}
  fern: {in: foyer, position: [2, 3], traits: []}
  stool1: {type: stool, in: foyer, position: [2, 4]}
  stool2: {type: stool, in: foyer, position: [2, -2]}
  crate1: {type: crate, in: dorm, color: green, weight: 9, bottles: 12, traits: [portable, surface]}
  crate2: {type: crate, on: crate1, color: yellow, weight: 2, bottles: 20, traits: [portable, surface]}
  crate3: {type: crate, on: crate2, color: black, weight: 5, bottles: 6, traits: [portable, surface]}
  freezer: {in: canteen, open: false, traits: [container, surface, cools]}
  sorbet: {in: freezer}
  peanut butter: {on: hatch}
  jam jar: {on: hatch}
  tray: {on: freezer}
  hatch: {type: counter, in: canteen}
  pepsi: {type: soda, on: hatch}
  juice: {on: hatch}
  orange: {in: foyer}
  papaya: {on: hatch}
  pretzel: {on: hatch}
  fork: {on: hatch}
  spoon: {on: hatch}
  rag: {on: hatch}
  crayon: {with: Kit}
  notepad: {on: desk1, owner: Kit}
  tankard: {on: desk1}
  mandolin: {on: desk2}
  computer: {on: desk3}
  loft key: {type: key, on: desk2}
robot: {in: foyer}
skills:
  polish: {of: [desk], with: [rag], needs: near(?x) and holding(?y), gives: shiny(?x), aka: [buff]}
  stamp: {of: [crate], gives: stamped(?x)}
  weigh: {of: [crate], aka: [take the weight of]}
  beep: {}
