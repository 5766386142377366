"""Training an adapter on triples, saving it, and handing what it knows to reinforcement learning."""
