"""What a turn does to the jobs, the rules and the belief."""
