rooms: [hall, kitchen, study]
passages:
  - [hall, kitchen]
  - {between: [hall, study], door: study door, locked: true, key: key}
things:
  counter: {in: kitchen}
  key: {on: counter}
  fridge: {in: kitchen, open: false}
  milk: {in: fridge}
  desk: {in: study}
  lamp: {in: study, switched_on: false}
robot: {in: hall}
