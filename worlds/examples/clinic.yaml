# One floor of a clinic, with a two-handed robot.
rooms:
  reception:
  corridor:
  ward 1: {aka: [east ward]}
  ward 2: {aka: [west ward]}
  pharmacy:
  laboratory:
  staff room:
  operating theatre:

passages:
  - [reception, corridor]
  - [corridor, ward 1]
  - {between: [corridor, ward 2], length: 2}
  - [ward 1, ward 2]
  - [reception, staff room]
  - [corridor, operating theatre]
  - [operating theatre, laboratory]
  - {between: [ward 2, laboratory], door: laboratory door, open: false, length: 2}
  - {between: [corridor, pharmacy], door: pharmacy door, locked: true, key: keycard}

things:
  me: {type: nurse, in: reception}
  desk: {in: reception}
  keycard: {on: desk}
  chart1: {on: desk, owner: Ibrahim}
  chart2: {on: desk, owner: Rosa}

  trolley: {in: corridor}
  blanket1: {on: trolley, color: blue, clean: true}
  blanket2: {on: trolley, color: white, clean: false}

  Ibrahim: {type: patient, in: ward 1}
  bed1: {in: ward 1, owner: Ibrahim}
  lamp1: {in: ward 1, switched_on: true}
  sample1: {on: bed1, owner: Ibrahim}

  Rosa: {type: patient, in: ward 2}
  bed2: {in: ward 2, owner: Rosa}
  lamp2: {in: ward 2, switched_on: false}
  thermometer: {with: Rosa}

  cabinet: {in: pharmacy, open: false}
  aspirin: {in: cabinet}
  bandage1: {in: cabinet}
  bandage2: {in: cabinet}

  Chen: {type: technician, in: laboratory}
  workbench: {in: laboratory}
  freezer: {in: laboratory, open: false}
  sink: {in: laboratory}
  beaker: {on: workbench, clean: false}

  table: {in: staff room}
  microwave: {in: staff room}
  soup: {on: table}
  water: {on: table}

robot: {in: reception, hands: 2}

rules:
  - never enter the operating theatre
