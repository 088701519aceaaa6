"""Problems at an exact distance from their goal: ``slidepuzzle.scramble`` and ``slidepuzzle.levels``."""
