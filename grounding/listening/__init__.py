"""Reading with the listener: words mended, dropped or linked so that the grammar can read, and each reading checked."""
