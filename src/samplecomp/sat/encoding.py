"""A problem as clauses. They come in three sections, and docs/scheme-search.md proves the last two.

Most clauses of the definition are never needed, so they are made only for samples that a model fails.
"""

from collections.abc import Iterator
from itertools import combinations
from math import comb
from typing import NamedTuple

import numpy as np

from samplecomp.classes import sauer_bound
from samplecomp.classes.words import Bits, Ints
from samplecomp.errors import LimitError
from samplecomp.runtime.threads import slices
from samplecomp.sat.problem import Problem, bits_of
from samplecomp.symmetry import some_products, table_symmetries

MAX_CLAUSES = 30_000_000  # The solver needs about 100 bytes for each.
_CLAUSES_A_BLOCK = 200_000
_FEW_CLAUSES = 300_000  # Samples of one size that need no more than this may be added before they fail.
_SYMMETRIES, _COMPARED = 64, 40

# The reason why a block of clauses may be added is its place in this table.
REASONS = {
    "labels": ("definition", "A kept sample's hypothesis has its labels."),
    "proper": ("definition", "No hypothesis ends in labels that no concept ends in."),
    "samples": (
        "definition",
        "Each of these samples is served. It has a new variable for each kept set inside it, which implies "
        "that the set's hypothesis fits it, and one of these variables is true.",
    ),
    "blank": (
        "definition",
        "A hypothesis serves no sample with a point that the imposed symmetries leave without a label.",
    ),
    "stable": (
        "definition",
        "Here a new variable says that the sample is compressed to that kept set. Then so is the sample "
        "without any point that is not kept. The sample on the union of two sets is not compressed to both.",
    ),
    "crowded": (
        "counting",
        "A kept set serves at most one sample on given points, and the reason above names points that have "
        "more samples than kept sets. That count is the whole proof, so these clauses just contradict.",
    ),
    "clash": (
        "counting",
        "A set of points is tight if it has as many samples as subsets that may be kept, so that each subset "
        "serves exactly one. If the union of K and L is tight, their hypotheses differ on a point that is in "
        "just one of them. A new variable implies that they differ on its point.",
    ),
    "forbidden": (
        "counting",
        "A tight set A with one point too many to be kept has one labeling that is not a sample. The "
        "hypothesis of each K inside A differs from that labeling on a point of A outside K.",
    ),
    "least": (
        "symmetry",
        "A map of the class onto itself takes schemes to schemes. So if there is a scheme, there is one "
        "that, read as variables 1, 2, ... with false first, is no greater than its images. A new "
        "variable is implied when it equals one image up to some place.",
    ),
}


class Block(NamedTuple):
    """Clauses with one reason."""

    reason: str
    clauses: list[list[int]]


def members_of(sets: Ints, n: int) -> Ints:
    """The bits that are set in each of some sets of one size."""
    return np.nonzero(bits_of(sets, n))[1].reshape(len(sets), -1)


def _pairs_with_union(a: int, size: int) -> int:
    return sum(comb(a, i) * comb(i, a - j) for i in range(size + 1) for j in range(min(size, a) + 1)) // 2


class Solution(NamedTuple):
    """The hypothesis of each kept set and, in a stable scheme, the points that are kept of each sample."""

    hypotheses: Ints
    kept: Ints | None = None


class Encoding:
    """The clauses of a problem. The literal `variables[i, x]` is bit x of the hypothesis of kept set i.

    A `plain` encoding has the definition alone.
    """

    def __init__(self, problem: Problem, plain: bool = False) -> None:
        self.problem, self.plain, self.n = problem, plain, problem.n
        self._tight = problem.tight & (not plain)
        self._counted_size = 0  # Tight sets of up to this size have their clauses.
        self._failures, self._clauses = [0] * (self.n + 1), 0
        self._sizes = problem.samples.set_sizes[problem.samples.keys >> self.n]
        self._firsts = problem.sample_orbits == np.arange(len(self._sizes))
        self._waiting = self._firsts & ~self._tight[problem.samples.keys >> self.n]
        self.top = 0  # This is the last variable in use.
        self.variables = self._fresh(len(problem.kept_sets), self.n)
        if problem.symmetries:
            self.variables = np.where(problem.ties, problem.ties, self.variables)

    def _reserve(self, clauses: int) -> None:
        self._clauses += clauses
        if self._clauses > MAX_CLAUSES:
            raise LimitError(
                f"the search for size {self.problem.size} needs more than its limit of {MAX_CLAUSES:,} "
                "clauses; restrict the class to fewer points"
            )

    def _clauses_a_sample(self, size: int) -> int:
        return sauer_bound(size, self.problem.size) * size + 1

    def _fresh(self, *shape: int) -> Ints:
        numbers = self.top + 1 + np.arange(np.prod(shape)).reshape(shape)
        self.top += numbers.size
        return numbers

    def _fits(self, owners: Ints, points: Ints, labels: Ints) -> Ints:
        """Literals: the hypotheses of the kept sets numbered `owners` have `labels` on `points`."""
        return np.asarray(self.variables[owners, points] * (2 * (labels >> points & 1) - 1))

    def _hypotheses(self, model: list[int]) -> Ints:
        values = np.array(model[: self.variables.size])[abs(self.variables) - 1] * self.variables > 0
        return np.asarray(values @ (1 << np.arange(self.n)))

    def examine(self, model: list[int]) -> Solution | Iterator[Block]:
        """The solution that a model gives, or else clauses that rule the model out."""
        unserved = self.problem.unserved(hypotheses := self._hypotheses(model))
        return self._blocks_against(unserved & self._firsts) if unserved.any() else Solution(hypotheses)

    def first_blocks(self) -> Iterator[Block]:
        """The clauses that every search starts with."""
        if self.problem.labeled:
            owners, points = np.nonzero(bits_of(self.problem.kept_sets >> self.n, self.n))
            yield Block(
                "labels", self._fits(owners, points, self.problem.kept_sets[owners])[:, None].tolist()
            )
        if self.problem.proper:
            yield from self._proper()
        yield from self._forbidden()
        yield from self._clashes(self.problem.size + 1)

    def _blocks_against(self, unserved: Bits) -> Iterator[Block]:
        """Clauses that rule out a model that left these samples unserved. The shortest go first."""
        samples, size = self.problem.samples, int(self._sizes[unserved].min())
        due = unserved & (self._sizes == size)
        if size > self._counted_size and (tight := due & self._tight[samples.keys >> self.n]).any():
            yield from self._clashes(size)
            due &= ~tight
        self._failures[size] += 1
        # Where each model fails on other samples, it is quicker to add all of this size, if they are few.
        waiting = self._waiting & (self._sizes == size)
        few = waiting.sum() * self._clauses_a_sample(size) <= _FEW_CLAUSES
        if self._failures[size] > (2 if few and not self.problem.has_tight_set else 20):
            due |= waiting
        self._waiting &= ~due
        for keys in self._parts(samples.keys[due], size):
            yield from self._served(keys)[2]

    def _parts(self, samples: Ints, size: int) -> Iterator[Ints]:
        """Samples of one `size`, in parts that are small enough for a block."""
        each = self._clauses_a_sample(size)
        self._reserve(len(samples) * each)
        return (samples[part] for part in slices(len(samples), min(_CLAUSES_A_BLOCK // each, 1000)))

    def _served(self, samples: Ints) -> tuple[Ints, Ints, list[Block]]:
        """The sets that may be kept of each sample, a variable for each, and clauses that one serves it."""
        problem, n = self.problem, self.n
        inside = np.nonzero(problem.small_sets & ~(samples[:, None] >> n) == 0)[1]
        kept = problem.small_sets[inside].reshape(len(samples), -1, 1)
        known = kept if problem.labeled else 0 * kept
        owners = np.searchsorted(problem.kept_sets, kept << n | samples[:, None, None] & known)
        points, choices = members_of(samples >> n, n)[:, None, :], self._fresh(*kept.shape)
        fits = self._fits(owners, points, samples[:, None, None])
        implications = np.stack(np.broadcast_arrays(-choices, fits), axis=-1)[known >> points & 1 == 0]
        blocks = [Block("samples", implications.tolist() + choices[:, :, 0].tolist())]
        if problem.symmetries:
            useless = choices[problem.blank[owners] & samples[:, None, None] >> n != 0]
            blocks.append(Block("blank", (-useless[:, None]).tolist()))
        return kept[:, :, 0], choices[:, :, 0], blocks

    def _proper(self) -> Iterator[Block]:
        owners, rows = np.arange(len(self.variables))[:, None, None], self.problem.samples.rows
        for x in range(self.n):
            ends = rows & (2 << x) - 1
            absent = np.setdiff1d(ends ^ 1 << x, ends)[:, None]
            self._reserve(len(owners) * len(absent))
            yield Block("proper", (-self._fits(owners, np.arange(x + 1), absent)).reshape(-1, x + 1).tolist())

    def _forbidden(self) -> Iterator[Block]:
        size, (sets, missing) = self.problem.size, self.problem.forbidden()
        if self.plain or not len(sets):
            return
        members = members_of(sets, self.n)
        for outside in range(1, size + 2):
            points = members[:, list(combinations(range(size + 1), outside))]
            owners = np.searchsorted(self.problem.small_sets, sets[:, None] - (1 << points).sum(axis=2))
            fits = self._fits(owners[:, :, None], points, missing[:, None, None])
            yield Block("forbidden", (-fits).reshape(-1, outside).tolist())

    def _clashes(self, largest: int) -> Iterator[Block]:
        sets, sizes = self.problem.small_sets, self.problem.samples.set_sizes
        due = self._tight & (sizes > self._counted_size) & (sizes <= largest)
        self._counted_size = largest
        counts = enumerate(np.bincount(sizes[due]).tolist())
        self._reserve(
            sum(count * _pairs_with_union(a, self.problem.size) * (2 * a + 1) for a, count in counts)
        )
        # Each orbit of pairs has one in which a set is the first of its own orbit.
        owner = self.problem.owners == np.arange(len(sets)) if due.any() else due[:0]
        for part in slices(len(owner), (1 << 19) // len(sets)):
            pairs = due[sets[part, None] | sets] & (sets[part, None] < sets) & (owner[part, None] | owner)
            first, second = np.nonzero(pairs)
            yield from self._differences(first + part.start, second)

    def _differences(self, first: Ints, second: Ints) -> Iterator[Block]:
        sets, sizes = self.problem.small_sets, self.problem.samples.set_sizes
        apart = sets[first] ^ sets[second]
        for width in np.flatnonzero(np.bincount(sizes[apart])).tolist():
            chosen = sizes[apart] == width
            points = members_of(apart[chosen], self.n)
            a, b = self.variables[first[chosen, None], points], self.variables[second[chosen, None], points]
            if width <= 2:  # One clause against each labeling is as few, and needs no new variable.
                signs = np.tile(2 * bits_of(np.arange(1 << width), width) - 1, 2)
                yield Block("clash", (np.hstack([a, b])[:, None] * signs).reshape(-1, 2 * width).tolist())
            else:
                differ = self._fresh(*a.shape)
                implications = np.stack([-differ, a, b, -differ, -a, -b], axis=-1).reshape(-1, 3)
                yield Block("clash", implications.tolist() + differ.tolist())

    def symmetry_blocks(self) -> Iterator[Block]:
        """Clauses that leave at least one scheme of each orbit under the symmetries of the class."""
        for g in some_products(table_symmetries(bits_of(self.problem.samples.rows, self.n)), _SYMMETRIES):
            images = self.problem.label_images(g)[::2].reshape(self.variables.shape)
            moved = ((images >> 1) + 1) * (1 - 2 * (images & 1))
            differs = moved != self.variables
            clauses: list[list[int]] = []
            unequal: list[int] = []
            for a, b in np.column_stack([self.variables[differs], moved[differs]])[:_COMPARED].tolist():
                equal = int(self._fresh(1)[0])
                clauses += [[*unequal, -a, b], [*unequal, -a, equal], [*unequal, b, equal]]
                unequal = [-equal]
            yield Block("least", clauses)
