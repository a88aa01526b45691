"""Maximum classes with no table: Kuzmin and Warmuth's scheme on real points."""

from samplecomp.families.base import Family, Predictor
from samplecomp.families.intervals import Intervals
from samplecomp.families.linear import Balls, Halfspaces, Linear, Polynomials, PositiveHalfspaces
from samplecomp.families.oracle import FromForbiddenLabelings
from samplecomp.families.storage import load_kept, save_kept

__all__ = [
    "Balls",
    "Family",
    "FromForbiddenLabelings",
    "Halfspaces",
    "Intervals",
    "Linear",
    "Polynomials",
    "PositiveHalfspaces",
    "Predictor",
    "load_kept",
    "save_kept",
]
