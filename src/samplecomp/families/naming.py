"""The families that files and the command line can name, as in "balls" or "intervals:2"."""

import re
from collections.abc import Callable
from typing import TypeVar

from samplecomp.errors import SampleCompError
from samplecomp.families.base import Family, NamedFamily
from samplecomp.families.intervals import Intervals
from samplecomp.families.linear import Balls, Halfspaces, Polynomials, PositiveHalfspaces
from samplecomp.runtime.arguments import refusal
from samplecomp.runtime.text import counted

F = TypeVar("F", bound=Family)

# The size of these is the number of columns.
_OF_ANY_WIDTH: dict[str, Callable[[int], NamedFamily]] = {
    "halfspaces": Halfspaces,
    "positive-halfspaces": PositiveHalfspaces,
    "balls": Balls,
}
_OF_ONE_WIDTH: dict[str, Callable[[int], NamedFamily]] = {"intervals": Intervals, "polynomials": Polynomials}
NAMES = "halfspaces, positive-halfspaces, balls, intervals:K or polynomials:DEGREE"


def family_named(name: str, width: int | None = None) -> NamedFamily:
    """The family of a name on `width` columns. Without a width, only the name is checked."""
    words = re.fullmatch(r"([a-z -]+?)(?:[ :=(]+(\d{1,9})\)?)?", str(name).strip().lower().replace("_", "-"))
    word = words and words[1].replace(" ", "-").removesuffix("s") + "s"
    if words and word in _OF_ANY_WIDTH and not words[2]:
        return _OF_ANY_WIDTH[word](width or 1)
    if not (words and word in _OF_ONE_WIDTH and words[2]):
        raise refusal("family", f"one of {NAMES}", name)
    return require_width(_OF_ONE_WIDTH[word](int(words[2])), width)


def require_width(family: F, width: int | None) -> F:
    """`family`, if its points have so many coordinates."""
    if None not in (width, family._width) and width != family._width:
        raise SampleCompError(
            f"{family!r} takes points of {counted(family._width or 0, 'column')}, not {width:,}"
        )
    return family


def name_of(family: Family) -> str | None:
    """The name that gives the family back on its own number of columns, if it has one."""
    for name, kind in (_OF_ANY_WIDTH | _OF_ONE_WIDTH).items():
        if type(family) is kind and isinstance(family, NamedFamily):
            return name if name in _OF_ANY_WIDTH else f"{name}:{family._size}"
    return None
