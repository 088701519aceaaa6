"""``python -m slidepuzzle``."""

from slidepuzzle.cli import main

if __name__ == "__main__":
    main(prog_name="slidepuzzle")
