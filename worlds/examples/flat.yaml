# A small flat. Traits are left out: they come from the catalogue of common types.
rooms: [hall, living room, kitchen, study, bedroom, bathroom, cellar]

passages:
  - [hall, living room]
  - [hall, study]
  - [study, kitchen] # the short way to the kitchen
  - {between: [living room, kitchen], length: 3}
  - {between: [hall, bedroom], door: bedroom door, open: false}
  - {between: [hall, bathroom], door: bathroom door}
  - {between: [kitchen, cellar], door: cellar door, locked: true, key: cellar key}

things:
  shelf: {in: hall}
  umbrella: {in: hall}
  mug1: {on: shelf, color: red, clean: false}

  me: {type: person, in: living room}
  sofa: {in: living room}
  coffee table: {in: living room, next_to: [sofa]}
  television: {in: living room, switched_on: true}
  lamp1: {in: living room, switched_on: true}
  book1: {on: sofa, color: green, owner: me}
  glass: {on: coffee table, clean: false}

  counter: {in: kitchen}
  sink: {in: kitchen}
  fridge: {in: kitchen, open: false}
  microwave: {in: kitchen}
  cupboard: {in: kitchen, open: false}
  bin: {in: kitchen}
  kettle: {on: counter, switched_on: false}
  knife: {on: counter}
  bread: {on: counter}
  apple: {on: counter}
  milk: {in: fridge, cold: true}
  soup: {in: fridge, cold: true}
  plate: {in: cupboard, clean: true}

  desk: {in: study}
  laptop: {on: desk, owner: Nora, switched_on: false}
  mug2: {on: desk, color: blue, clean: true, next_to: [laptop]}
  book2: {on: desk, color: yellow, owner: Nora}

  Nora: {type: person, in: bedroom}
  bed: {in: bedroom}
  drawer: {in: bedroom, open: false}
  lamp2: {in: bedroom, switched_on: false}
  cellar key: {type: key, in: drawer}
  towel: {on: bed, clean: false}

  washing machine: {in: bathroom}

  toolbox: {in: cellar, open: false}
  hammer: {in: toolbox}
  wine: {in: cellar}

robot: {in: hall}

rules:
  - never put the laptop in the sink
