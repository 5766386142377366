"""Learning a probe and a check (LIRF) from solved and unsolved examples that look alike."""
