now: "08:30"
rooms: {hall: {floor: 0, pose: [1, 2, 0]}, ward: {floor: 1, swept: false}, shed: {out_of_order: true}}
passages:
  - {between: [hall, ward], length: 9, one_way: true, door: fire door, self_closing: true, locked: true, key: badge}
  - {between: [hall, shed], blocked: true}
lifts: {lift1: {stops: [hall, ward], call_seconds: 5, floor_seconds: 2}}
things:
  badge: {}
  Ann: {type: nurse, in: hall}
  dock: {traits: [charges], in: hall}
  broom: {in: hall, weight: 1.5, home: shed, status: dirty}
robot: {in: hall, wearing: [badge], leading: Ann, payload: 3, battery: 80, drain: 0.5, speed: 2}
speaker: Ann
skills:
  sweep: {of: [room], with: [broom], needs: robot_in(?x) and holding(?y), gives: swept(?x), seconds: 20, aka: [brush]}
  beep: {}
