"""What a name says that its value is. It is the same for a label in text, a key in JSON and a column."""

from __future__ import annotations

import re

NOUN = r"(?:state|board|grid|puzzle|position|tiles|blocks|layout|arrangement|config(?:uration)?)s?"
SURELY_GOAL = r"goals?|targets?"
GOAL = rf"{SURELY_GOAL}|final|end(?:ing)?|desired|solved|finish(?:ed)?|dest(?:ination)?|objective|wanted"
START = r"start(?:ing)?|init(?:ial)?|scrambled?"

SPREADSHEET_ERROR = r"N/A|(?:DIV/0|VALUE|REF|NUM|NULL|SPILL|CALC)!|NAME\?"
"""What follows the ``#`` in a cell whose formula failed."""
DATE = re.compile(r"\W*[0-9]{1,4}([-./])[0-9]{1,2}\1[0-9]{2,4}[\W0-9]*")

_GOAL = re.compile(rf"(?:^| )(?:{GOAL}|to|expected|solution)(?:{NOUN})?(?: |$)")
_SURELY_GOAL = re.compile(rf"(?:{SURELY_GOAL}) ?(?:{NOUN})?|(?:{GOAL}) ?{NOUN}")
_TILES = re.compile(rf"(?:(?:{START}) ?)?{NOUN}|{START}")
_WEIGHTS = re.compile(r"(?:^| )(?:weights?|costs?)(?: |$)")
_MOVES = re.compile(r"(?:^| )(?:moves|actions|shifts|path|solution|answer)$")


def _words(name: str) -> str:
    return " ".join(re.findall(r"[^\W\d_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name[:200]))).casefold()


def is_goal(name: str, *, surely: bool = False) -> bool:
    """``end`` or ``solved`` may as well name a time or a flag, and is not ``surely`` a goal."""
    return bool(_SURELY_GOAL.fullmatch(_words(name)) if surely else _GOAL.search(_words(name)))


def is_tiles(name: str) -> bool:
    return bool(_TILES.fullmatch(_words(name))) and "[" not in name


def is_weights(name: str, *, surely: bool = False) -> bool:
    """A ``weight`` or a ``cost`` is mostly one number, and not ``surely`` those of tiles."""
    return bool((found := _WEIGHTS.search(_words(name))) and (not surely or found[0].rstrip().endswith("s")))


def is_moves(name: str) -> bool:
    """A list of the tiles that were moved can be a board by chance."""
    return bool(_MOVES.search(_words(name)))
