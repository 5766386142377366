"""Small worlds in the plane, for showing a task once and saying what differs."""
