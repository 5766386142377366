"""English in, a checked robot plan out."""
