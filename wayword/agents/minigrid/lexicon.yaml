# The words of BabyAI (model-written). Its verifier waits for events, not states: an open door must be opened again.
version: 1
nouns:
  object | thing: item(?x)
adjectives:
  on your left: on_left(?x)
  on your right: on_right(?x)
  in front of you: in_front(?x)
  behind you: behind(?x)
verbs:
  go to: does go_to(?x)
  pick up: item(?x) and does pick(?x)
  open: door(?x) and does open(?x)
  put:
    ?x next to ?y: item(?x) and does put_next_to(?x, ?y)
