"""Policy sketches: one sub-policy a symbol, learned from sketches and a final reward alone."""
