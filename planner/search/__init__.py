"""Searching a ground task: a good plan first, then a cheaper one."""
