"""Resources and time in the search: a battery, a clock, the numeric fluents of PDDL."""
