version: 1
rooms: {hall: , kitchen: {color: white, aka: [galley]}, study: {type: office}}
passages:
  - [hall, kitchen]
  - {between: [hall, study], door: study door, open: false, locked: true, key: brass key, length: 2.5}
things:
  desk: {in: study, traits: [surface]}
  fridge: {in: kitchen, open: false}
  microwave: &plain {in: kitchen}
  sink: *plain
  mug1: {type: mug, color: red, clean: false, on: desk, next_to: [mug2]}
  mug2: {on: desk, owner: me}
  apple: {in: fridge, color: red, size: large, cold: true}
  brass key: {type: key, with: me}
  pen:
    aka: biro
  me: {type: person, in: hall}
robot: {in: hall, hands: 2, holding: [pen]}
rules: [never put the pen in the fridge]
