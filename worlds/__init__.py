"""Worlds: a graph, a PDDL domain and a lexicon, and the files that they are read from."""
