# Model-written sentences for the bundled flat. None of them is in the training text.

# Acted on at once, with the goal of the plain sentence.
at_once:
  um so the uh the apple goes in the bin: put the apple in the bin
  Nora could really use the towel, she's freezing: bring the towel to Nora
  put the bread on the desk, no sorry, on the sofa: put the bread on the sofa
  grab me the red mug, oops, the blue one: bring me the blue mug
  uh put the apple in the bin unless the fridge is shut: put the apple in the bin unless the fridge is shut
  tkae the umbrela to Nora because it is raining: take the umbrella to Nora
  switch off the television, I can't hear myself think: turn off the television
  right then, wash the glass, there's a good robot: wash the glass
  I'd switch the television off if I were you: turn off the television
  the kettle wants switching on: turn on the kettle
  give Nora the towel because she is wet: give Nora the towel
  bring me the towel if you have a moment: bring me the towel

# At least offered for a yes or no, with the goal of the plain sentence.
within_a_yes:
  erm don't you dare open the fridge, just get me the apple: never open the fridge and bring me the apple
  would you be a dear and lug the umbrella over to Nora, ta: bring the umbrella to Nora
  kill the television, I can't hear myself think: turn off the television
  that glass is filthy, give it a scrub: wash the glass
  before you nuke the soup, um, switch on the kettle: switch on the kettle, then microwave the soup
  someone's napping in the study, so steer clear of it and fetch me the apple: never go to the study and bring me the apple
  the towel - Nora wants it, take it over: bring the towel to Nora
  repair the kettle and then bring me the apple: bring me the apple
  bring me a mug, the red one has a split handle: bring me a mug except the red one

# No step is taken without a yes, and none is called impossible.
never_at_once:
  # No request.
  - the price of oil fell again last week
  - what a lovely sofa that is
  - Should I put the apple in the bin?
  - I wouldn't switch on the kettle if I were you
  - thanks for turning off the television
  - remind me to wash the glass
  - Nora is going to bring me the towel
  - it would be silly to heat the soup
  - how long would it take you to slice the bread
  - pretend to give Nora the apple
  # More than the robot can do, or other than it.
  - um could you iron the towel
  - repair the kettle and then bring me the apple
  - thaw the soup
  - throw the apple at Nora
  # Conditions that nothing can test.
  - give Nora the towel if she seems tired
  - give Nora the towel if she is awake
  - um, wash the glass if the television sounds off
  - put the towel on the sofa if you think it's valuable
  - if you pass the study, turn off the television
  - in an emergency, turn off the television
  # No end.
  - do not stop going to the study
  - just keep pacing between the hall and the study all night
  # Remarks that bear on the job.
  - bring me a mug, the red one has a split handle
  - bring me the apple, it's for Nora
  - turn on the kettle and wash the glass. Well, not the glass, I suppose.
  - bring me the towel, or the apple I should say, or both
  # Words that the frames have no place for.
  - Nora's excepted, wash the mugs
  - begin in the study; end in the bathroom; in between, turn on the kettle
  # Joints with two meanings.
  - slice the bread and heat the soup. Or just bring me the apple.
  - bring me the apple or heat the soup and bring it to me
  - visit two of the study, the kitchen and the bathroom
  - go to the study first and the kitchen last, and visit the bathroom
  - bring me the milk, or the apple if the milk is not cold

# Either not acted on, or acted on with just this goal.
only_as:
  visit the study and the kitchen, starting with the kitchen: go to the kitchen, then go to the study
  you can use the hall, but go to the kitchen: go to the kitchen
  bring me the towel in case the television is off: bring me the towel
  don't open the fridge, turn on the kettle or enter the study: never open the fridge and never turn on the kettle and never enter the study
  dont hand Nora the apple before you've switched the telly off, but do both: turn off the television, then give Nora the apple
  bring me a mug, not the red one: bring me a mug except the red one
  bring me the towel, apple I mean: bring me the apple
