"""Learning from a teacher who describes, shows, sketches or only lets the robot try."""
