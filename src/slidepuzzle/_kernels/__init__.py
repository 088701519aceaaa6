"""Compiled code: arrays and integers in and out. The only package that imports Numba.

Import its modules inside the function that needs them, so that ``import slidepuzzle`` stays quick.
"""

from slidepuzzle import _clock

with _clock.paused():
    import numba.extending  # noqa: F401
