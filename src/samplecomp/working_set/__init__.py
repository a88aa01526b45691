"""Solve on a few rows, scan the rest, and repeat: the engine for samples too large to solve at once."""

from samplecomp.working_set.growing import grow
from samplecomp.working_set.rows import BLOCK_CELLS, GapError, Rows, lowest, spread
from samplecomp.working_set.solving import Outcome, Problem, solve, working_size

__all__ = [
    "BLOCK_CELLS",
    "GapError",
    "Outcome",
    "Problem",
    "Rows",
    "grow",
    "lowest",
    "solve",
    "spread",
    "working_size",
]
