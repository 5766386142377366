# Logistics, with PlanBench's names: package_0 for p0, location_1_2 for l1-2.
version: 1
names:
  "p#": "package_#"
  "t#": "truck_#"
  "a#": "airplane_#"
  "c#": "city_#"
  "l#-#": "location_#_#"
nouns:
  package | parcel: [obj, package]
  plane | aeroplane | aircraft: airplane
  lorry: truck
  vehicle: [truck, airplane]
