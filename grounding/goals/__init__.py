"""From an instruction tree to a goal formula."""
