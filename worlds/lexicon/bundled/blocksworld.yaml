# Blocksworld, with PlanBench's colours for the blocks a, b, c, ...
version: 1
names:
  a: red block
  b: blue block
  c: orange block
  d: yellow block
  e: white block
  f: magenta block
  g: black block
  h: cyan block
  i: green block
  j: violet block
  k: silver block
  l: gold block
nouns:
  block | cube: "?x = ?x"
relations:
  under | beneath | below | underneath: on(?y, ?x)
say:
  on: ?x is on ?y
  ontable: ?x is on the table
  handempty: the hand is empty
  holding: the hand is holding ?x
