"""The learned route of goal adaptation: a demonstration and a change give a goal, a potential and a policy."""
