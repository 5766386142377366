"""The planner's distance to a sentence's goal, as a potential."""
