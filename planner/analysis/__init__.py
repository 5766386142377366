"""What is read off a domain, a map and a goal once, for every later stage."""
