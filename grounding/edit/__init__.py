"""Changes to an instruction tree, for adaptation and for corrections alike."""
