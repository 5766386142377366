"""`python -m wayword` is the `wayword` command."""

import sys

from wayword.cli import main

if __name__ == "__main__":
    sys.exit(main())
