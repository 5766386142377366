"""Clauses that are more than one verb's formula: times, messages, reports and everyday chores."""
