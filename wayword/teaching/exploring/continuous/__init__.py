"""Planning exploratory goals (PEG) in continuous states, with an ensemble of networks as the model."""
