"""The frame parser: a network that labels words with jobs and roles, for what the grammar cannot read."""
