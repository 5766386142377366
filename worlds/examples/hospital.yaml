# Three floors of a small hospital, with a delivery robot that has skills of its own, a payload and a battery.
now: "08:30"

rooms:
  entrance: {type: lobby, floor: 0, pose: [2, 0, 0]}
  dispensary: {type: pharmacy, floor: 0, pose: [14, 6, 1.57]}
  kitchen: {floor: 0, pose: [14, -6, -1.57]}
  laundry: {type: laundry room, floor: 0, pose: [24, -6, 0]}
  ground corridor: {type: corridor, floor: 0, pose: [14, 0, 0]}
  ward corridor: {type: corridor, floor: 1, pose: [14, 0, 0]}
  nurses office: {type: office, floor: 1, aka: [nurses' office], pose: [6, 4, 3.14]}
  maple ward: {type: ward, floor: 1, pose: [22, 6, 1.57]}
  cedar ward: {type: ward, floor: 1, pose: [22, -6, -1.57]}
  linen room: {type: storeroom, floor: 1, pose: [6, -4, 3.14]}
  landing: {floor: 2, pose: [14, 0, 0]}
  laboratory: {floor: 2, pose: [20, 4, 0]}

passages:
  - {between: [entrance, ground corridor], length: 12}
  - {between: [ground corridor, dispensary], length: 6, door: dispensary door, locked: true, key: badge}
  - {between: [ground corridor, kitchen], length: 6}
  - {between: [kitchen, laundry], length: 10, one_way: true}
  - {between: [laundry, ground corridor], length: 12}
  - {between: [ward corridor, nurses office], length: 9}
  - {between: [ward corridor, maple ward], length: 10}
  - {between: [ward corridor, cedar ward], length: 10, door: cedar door, self_closing: true}
  - {between: [ward corridor, linen room], length: 9, door: linen room door, open: false}
  - {between: [landing, laboratory], length: 7, door: laboratory door, self_closing: true}

lifts:
  lift1: {stops: [ground corridor, ward corridor, landing], call_seconds: 20, floor_seconds: 8, aka: [main lift]}
  lift2: {stops: [ground corridor, ward corridor], call_seconds: 40, floor_seconds: 12, aka: [service lift]}

things:
  badge: {type: keycard}

  me: {type: nurse, in: nurses office}
  desk: {in: nurses office, pose: [5, 5, 1.57]}
  chart1: {type: chart, on: desk, owner: Mrs Lindqvist, weight: 0.3}
  chart2: {type: chart, on: desk, owner: Mr Adeyemi, weight: 0.3}
  thermometer: {on: desk, weight: 0.1, home: desk}
  desk lamp: {type: lamp, traits: [], on: desk, switched_on: true}
  dock: {type: charger, traits: [charges], in: nurses office, aka: [charging dock], pose: [4, 3, 3.14]}

  Mrs Lindqvist: {type: patient, in: maple ward}
  bed1: {in: maple ward, position: [20, 8], owner: Mrs Lindqvist}
  bed2: {in: maple ward, position: [24, 8]}
  table1: {in: maple ward, position: [21, 8], wiped: false}
  cup1: {on: table1, color: green, clean: false, weight: 0.2, home: cupboard}
  sample1: {on: table1, owner: Mrs Lindqvist, weight: 0.1, labelled: false}
  light1: {type: light, traits: [], in: maple ward, switched_on: true}

  Mr Adeyemi: {type: patient, in: cedar ward}
  Priya: {type: nurse, in: cedar ward}
  bed3: {in: cedar ward, position: [20, -8], owner: Mr Adeyemi}
  table2: {in: cedar ward, position: [21, -8], wiped: false}
  towel1: {on: bed3, clean: false, weight: 0.4, home: linen shelf}
  sample2: {on: table2, owner: Mr Adeyemi, weight: 0.1, labelled: true}
  light2: {type: light, traits: [], in: cedar ward, switched_on: false}

  linen shelf: {type: shelf, in: linen room}
  blanket1: {on: linen shelf, color: blue, clean: true, weight: 1.5, home: linen shelf}
  blanket2: {on: linen shelf, color: white, clean: true, weight: 1.5, home: linen shelf}
  pillow: {on: linen shelf, weight: 0.8, home: linen shelf}
  cloth: {on: linen shelf, weight: 0.1, home: linen shelf}
  mop: {in: linen room, weight: 1.2}

  Tomasz: {type: porter, traits: [person], in: entrance}
  Ms Duarte: {type: visitor, traits: [person], in: entrance}
  front desk: {type: desk, in: entrance}
  parcel: {on: front desk, weight: 4}
  linen cart: {type: cart, traits: [portable, surface], in: laundry, weight: 35}
  washing machine: {traits: [container, washes], in: laundry, open: false}

  Hana: {type: pharmacist, traits: [person], in: dispensary}
  cabinet: {in: dispensary, open: false}
  insulin: {traits: [portable], in: cabinet, weight: 0.1}
  bandage1: {in: cabinet, weight: 0.1}
  bandage2: {in: cabinet, weight: 0.1}
  saline1: {type: saline, traits: [portable], in: cabinet, weight: 5}
  saline2: {type: saline, traits: [portable], in: cabinet, weight: 5}

  counter: {in: kitchen}
  sink: {in: kitchen}
  microwave: {in: kitchen}
  fridge: {in: kitchen, open: false}
  cupboard: {in: kitchen, open: false}
  cup2: {in: cupboard, color: white, clean: true, weight: 0.2, home: cupboard}
  soup: {in: fridge, cold: true, weight: 0.5}
  juice: {in: fridge, cold: true, weight: 0.3}
  apple: {on: counter, weight: 0.2}

  Dr Weiss: {type: doctor, in: laboratory}
  workbench: {in: laboratory}
  freezer: {in: laboratory, open: false}

robot: {in: nurses office, hands: 2, wearing: [badge], payload: 8, battery: 80, drain: 0.2, speed: 0.8}

skills:
  wipe: {of: [table, desk, counter], with: [cloth], needs: near(?x) and holding(?y), gives: wiped(?x), seconds: 20}
  label: {of: [sample], gives: labelled(?x), seconds: 5}
  swab: {of: [ward, corridor], with: [mop], needs: robot_in(?x) and holding(?y), gives: swabbed(?x), seconds: 240}
  photograph: {of: [thing], aka: [take a picture of], seconds: 2}
  beep: {}

rules:
  - never give Mr Adeyemi the juice
