"""A second interpreter of instruction trees, which shares nothing with lowering, to judge wayword's plans."""
