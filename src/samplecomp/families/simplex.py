"""Pivoting in a linear family: the dual simplex method for the least (|w_1|, |w_2|, ...).

`vertex.py` defines anchors, edges and the breaking of ties. On doubles this module only proposes a kept set,
which is then checked. On fractions, with no tolerance, its answer is right, and it ends, because each pivot
raises the objective.
"""

from fractions import Fraction
from math import inf
from typing import Any

import numpy as np

from samplecomp.families import ordering
from samplecomp.families.points import Bits
from samplecomp.working_set.rows import Array, Floats, Indices

_TOLERANCE = 2.0**-34


def _priced_columns(d: int) -> int:
    """How many columns each pivot looks at: enough to choose well, and few enough to stay in the cache."""
    return max(8192 // (d + 1), 16 * d)


class Simplex:
    """The search for the vertex at which the slack (1, w) @ `rows` is at least 0 in every column.

    A column of `rows` is a point's lift, negated if its entry in `labels` is 0, and a row of `anchors` is an
    anchor's. Any coordinates will do, if they leave the 1 in its place. Doubles come with entries of about
    the size 1. Whole numbers come in the coordinates of the starting vertex's edges.

    `basis` maps each free place to the column of a kept point. Invariant: `edges[0]` is its vertex,
    `edges[i]` is the edge of that point or of anchor i, and the objective rises along every edge of a kept
    point. `X` holds the points, whose lexicographic order breaks ties.
    """

    def __init__(self, rows: Array, anchors: Array, X: Floats, labels: Bits, basis: dict[int, int]) -> None:
        self.rows, self.anchors, self.X, self.labels, self.basis = rows, anchors, X, labels, basis
        self.exact = rows.dtype == object
        self.tolerance: float = 0 if self.exact else _TOLERANCE
        self._most_pivots = inf if self.exact else 100 * (len(anchors) + 2)
        self.edges, self._pivots, self._ranks = self._invert(), 0, np.zeros(0, np.intp)

    def _rank(self, columns: Indices) -> Indices:
        """Ranks that hold among these columns and the basis. Sorting is slow, so it is done only on need."""
        columns = np.concatenate([columns, np.fromiter(self.basis.values(), np.intp)])
        if not len(self._ranks) or self._ranks[columns].min() < 0:
            self._ranks = np.full(len(self.X), -1)
            self._ranks[columns] = ordering.ranks(self.X.take(columns, axis=0))
        return self._ranks

    def _invert(self) -> Array:
        matrix = np.zeros((len(self.rows),) * 2, self.rows.dtype)
        matrix[0, 0], matrix[:, 1:] = 1, self.anchors.T
        if self.basis:
            matrix[:, list(self.basis)] = self.rows[:, list(self.basis.values())]
        if self.exact:
            return np.diag([Fraction(1, entry) for entry in matrix.diagonal()])
        return np.linalg.inv(matrix)

    def run(self) -> int | None:
        """Pivot until no column is violated, or give one that the basis blocks. Doubles may give up."""
        n, most = self.rows.shape[1], _priced_columns(len(self.anchors))
        columns = np.arange(n)
        if self.exact or n <= 2 * most:
            return self._descend(self.rows, columns)
        chosen = None
        if not self.basis:  # The columns that least squares leaves the least slack are likeliest to matter.
            gram = self.rows @ self.rows.T
            gram.flat[:: len(gram) + 1] += 1e-6
            chosen = np.linalg.solve(gram, self.rows.sum(axis=1)).dot(self.rows).argpartition(most)[:most]
        while self._pivots < self._most_pivots:
            blocked = None if chosen is None else self._descend(self.rows.take(chosen, axis=1), chosen)
            if blocked is not None:
                return blocked
            slack = (vertex := self.edges[0]).dot(self.rows)
            if slack.min() >= -(noise := self.tolerance * vertex.dot(vertex) ** 0.5):
                if (column := self._violated_tie(self.rows, columns, slack, noise)) is None:
                    break
                if self.basis:  # The earliest kept point orders the ties, and the violated ones are shuffled.
                    slack = np.where(slack > noise, np.inf, self._tie_edge(self._slots()[0]).dot(self.rows))
                    slack[slack < 0] *= np.cos(np.arange(np.count_nonzero(slack < 0))) + 1
                slack[column] = -np.inf
            chosen = slack.argpartition(most)[:most]
        return None

    def _descend(self, rows: Array, columns: Indices) -> int | None:
        """`run` on the `rows` that some `columns` make up.

        An edge *leads* at the first place of w that it moves. After a *plain* pivot, which exchanges two
        points as in general position, all their edges lead at the first free place, which stays free.
        """
        basis, peak, size, is_plain = self.basis, 0.0, 0 if self.exact else inf, True
        is_packed = self._is_packed()
        while self._pivots < self._most_pivots:
            self._pivots += 1
            vertex = self.edges[0]
            place: Any = (slack := vertex.dot(rows)).argmin()
            least = slack[place]
            if size and not (is_plain and least < -1e-6 * size):  # Else the last size still serves.
                peak = max(peak, size := vertex.dot(vertex) ** 0.5)
                if size * 1024 < peak:  # Coming back from far away has cancelled the leading digits.
                    self.edges, peak = self._invert(), 0.0
                    continue
            noise = self.tolerance * size
            if least >= -noise and (place := self._violated_tie(rows, columns, slack, noise)) is None:
                if not is_plain and self._restore_anchor():
                    is_packed = self._is_packed()
                    continue
                break
            changes = self.edges.dot(rows[:, place])
            slot = self._plain_leaving(changes) if is_packed else None
            is_plain = slot in basis
            if (slot := slot or self._leaving(changes)) is None:
                return int(columns[place])
            self._pivot(slot, changes)
            basis[slot] = int(columns[place])
            is_packed = is_plain or self._is_packed()
        return None

    def _is_packed(self) -> bool:
        """Whether the free places are the last ones."""
        return not self.basis or min(self.basis) + len(self.basis) == len(self.edges)

    def _pivot(self, slot: int, changes: Array) -> None:
        edge = self.edges[slot] / changes[slot]
        self.edges -= changes[:, None].dot(edge[None])
        self.edges[slot] = edge

    def _plain_leaving(self, changes: Array) -> int | None:
        """The slot that leaves, if the first free place decides that by itself, as in general position."""
        first, noise = len(changes) - len(self.basis), self.tolerance
        if self.basis:
            costs = abs(self.edges[first:].dot(self.anchors[first - 1]))
            if not costs[costs.argmin()] > 64 * noise * costs[costs.argmax()]:
                return None
            gains = changes[first:] / costs
            best = int(gains.argmax())
            if changes[first + best] > noise:
                gain, gains[best] = gains[best], 0
                return first + best if gains[gains.argmax()] < gain * (1 - 64 * noise) else None
        return first - 1 if first > 1 and abs(changes[first - 1]) > noise else None

    def _heights(self) -> Array:
        """What each anchor scores at the vertex and along each edge, with rounding noise set to 0."""
        heights: Array = self.anchors.dot(self.edges.T)
        if not self.exact:
            heights[abs(heights) <= self.tolerance * abs(self.edges).max(axis=1)] = 0
        return heights

    def _anchor_sign(self, heights: Array) -> int:
        """The sign of an anchor's score at the vertex, from its row of `_heights`."""
        if heights[0]:
            return 1 if heights[0] > 0 else -1
        if (slot := next((slot for slot in self._slots() if heights[slot]), None)) is None:
            return 0
        return -1 if (heights[slot] > 0) == self.labels[self.basis[slot]] else 1

    def _leaving(self, changes: Array) -> int | None:
        """The slot whose edge mends the entering column at the least cost, in lexicographic order."""
        sizes = changes.tolist()
        slots = [
            slot
            for slot in range(1, len(sizes))
            if (sizes[slot] if slot in self.basis else abs(sizes[slot])) > self.tolerance
        ]
        if len(slots) < 2:
            return slots[0] if slots else None
        heights = self._heights()
        leads = (heights != 0).argmax(axis=0).tolist()
        lead = max(leads[slot] for slot in slots)
        slots = [slot for slot in slots if leads[slot] == lead]
        for place in range(lead, len(heights)):
            if len(slots) == 1:
                break
            # The objective takes w_i with the sign of the edges that lead at i, even while w_i has the other.
            leading = [slot for slot in self.basis if leads[slot] == place]
            row = heights[place].tolist()
            sign = (1 if row[leading[0]] > 0 else -1) if leading else self._anchor_sign(heights[place])
            costs = [sign * row[slot] / sizes[slot] for slot in slots]
            limit = min(costs) + 64 * self.tolerance * abs(min(costs))
            slots = [slot for slot, cost in zip(slots, costs, strict=True) if not cost > limit]
        return slots[0]

    def _restore_anchor(self) -> bool:
        """If some w_i has passed 0 against an edge that leads at i, bring its anchor back."""
        heights = self._heights()
        leads = (heights != 0).argmax(axis=0).tolist()
        for place, leading in {leads[slot]: slot for slot in self.basis}.items():
            sign = 1 if heights[place, leading] > 0 else -1
            if place + 1 in self.basis and self._anchor_sign(heights[place]) == -sign:
                changes = sign * self.edges.dot(self.anchors[place])
                if (slot := self._leaving(changes)) not in self.basis:
                    return False
                self._pivot(slot, sign * changes)
                self.edges[[slot, place + 1]] = self.edges[[place + 1, slot]]
                self.basis[slot] = self.basis[place + 1]
                del self.basis[place + 1]
                return True
        return False

    def _slots(self) -> list[int]:
        """The free places, in the lexicographic order of their kept points."""
        return sorted(self.basis, key=lambda slot: self.X[self.basis[slot]].tolist())

    def _tie_edge(self, slot: int) -> Array:
        """How the vertex moves when g is raised at a kept point."""
        edge: Array = self.edges[slot]
        return -edge if self.labels[self.basis[slot]] else edge

    def _violated_tie(self, rows: Array, columns: Indices, slack: Array, noise: Any) -> int | None:
        """The place of a column of slack 0 that is violated once ties are broken."""
        tied = (slack <= noise).nonzero()[0]
        if len(tied) <= len(self.basis) and set(columns[tied].tolist()) <= set(self.basis.values()):
            return None
        is_mostly_tied = len(columns) < len(self.X) and 8 * len(tied) > len(columns)
        ranks = self._rank(columns if is_mostly_tied else columns[tied])
        own, zeros = ranks[columns[tied]], ~self.labels[columns[tied]]
        for slot in [*sorted(self.basis, key=lambda slot: ranks[self.basis[slot]]), None]:
            rank = inf if slot is None else ranks[self.basis[slot]]
            if len(early := ((own < rank) & zeros).nonzero()[0]):
                return int(tied[early[own[early].argmin()]])
            if slot is None:
                break
            changes = self._tie_edge(slot).dot(rows)[tied]
            changes[own <= rank] = 1
            if len(violated := (changes < -self.tolerance).nonzero()[0]):
                # Taking the worst may go through the points one by one, so every third choice is arbitrary.
                arbitrary = violated[self._pivots * 7919 % len(violated)]
                return int(tied[changes.argmin() if self._pivots % 3 else arbitrary])
            if not len(still := (changes <= self.tolerance).nonzero()[0]):
                break
            tied, own, zeros = tied[still], own[still], zeros[still]
        return None
