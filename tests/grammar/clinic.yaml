now: "10:15"
rooms:
  foyer: {floor: 1}
  galley: {floor: 1}
  stairs: {floor: 1}
  surgery: {floor: 2}
  room 21: {floor: 2}
  IT: {floor: 2}
passages:
  - [foyer, galley]
  - [foyer, stairs]
  - [stairs, surgery]
  - {between: [surgery, room 21], door: side door}
  - [surgery, IT]
things:
  me: {type: person, in: foyer}
  Dr Imani: {type: person, in: surgery, aka: [vet], age: 61}
  Otto: {type: person, in: galley, age: 30}
  bench: {in: foyer, traits: [surface]}
  shelf: {in: galley}
  sink: {in: galley}
  bin: {in: galley}
  fridge: {in: galley, open: false}
  lamp1: {in: foyer, switched_on: true}
  lamp2: {in: galley, switched_on: false}
  heater: {in: surgery, switched_on: false}
  socket 1: {in: foyer, switched_on: false, traits: []}
  socket 2: {in: foyer, switched_on: false, traits: []}
  socket 3: {in: foyer, switched_on: false, traits: []}
  cup1: {type: cup, color: red, clean: false, on: shelf, weight: 0.2, position: [1, 0]}
  cup2: {type: cup, color: blue, clean: true, on: shelf, weight: 0.3, position: [2, 0], owner: Otto}
  spoon: {on: shelf}
  pear: {on: shelf}
  notebook: {on: bench, pages: 40, traits: [portable]}
  leash: {on: bench, traits: [portable]}
  charger: {in: foyer, traits: [charges]}
robot: {in: foyer, battery: 80, drain: 1, payload: 5}
skills:
  wipe: {of: [bench, shelf], gives: wiped(?x)}
  beep: {}
