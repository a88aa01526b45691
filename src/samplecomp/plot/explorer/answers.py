"""The answer to every sample, as a decision diagram: a decision tree in which equal subtrees are one.

A sample's number has a digit in base 3 for each point: 0 if it lacks the point, and else 1 + the label. A set
of points, or the points that are labeled 1, is an integer in which point j has the bit j.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from samplecomp.classes import ConceptClass
from samplecomp.classes.words import Bits, Ints
from samplecomp.errors import LimitError
from samplecomp.plot.positions import RESTRICT
from samplecomp.schemes import Scheme

MOST_SAMPLES = 4_000_000


def masks(table: Bits) -> Ints:
    """Each row as an integer."""
    return np.asarray(np.einsum("ij,j->i", table, 1 << np.arange(table.shape[1])))


def realizable_samples(C: ConceptClass) -> Bits:
    """For each sample's number, whether some concept fits it. Too many such samples are refused."""
    n = len(C.domain)
    realizable = np.zeros(3**n, np.bool_)
    realizable[(C.to_numpy() + 1) @ 3 ** np.arange(n)] = True
    for j in range(n):
        by_digit = realizable.reshape(-1, 3, 3**j)
        by_digit[:, 0] = by_digit[:, 1] | by_digit[:, 2]
    if (count := np.count_nonzero(realizable)) > MOST_SAMPLES:
        raise LimitError(
            f"the explorer has room for {MOST_SAMPLES:,} samples that some concept fits, not for {count:,}; "
            + RESTRICT
        )
    return realizable


def _forbidden_parts(numbers: Ints, n: int, realizable: Bits) -> Ints:
    """The points of the `witness` that `compress` gives for each of these samples, which no concept fits."""
    parts = np.zeros_like(numbers)
    for j in reversed(range(n)):
        fewer = numbers - numbers // 3**j % 3 * 3**j
        needed = realizable[fewer]
        numbers, parts = np.where(needed, numbers, fewer), 2 * parts + needed
    return parts


class _Diagram:
    def __init__(self) -> None:
        self.nodes: list[Any] = []

    def _distinct(self, keys: Ints) -> tuple[Ints, Ints]:
        """Where each distinct key first stands, and for each key the number that its node is about to get."""
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        return first, which + len(self.nodes)

    def add_round_trips(self, scheme: Scheme, samples: NDArray[np.int8]) -> Ints:
        kept = scheme.compress_many(samples)
        points = masks(kept >= 0 if scheme.labeled else kept)
        first, numbers = self._distinct(points << 32 | masks(kept > 0) if scheme.labeled else points)
        rows = {labels: row for row, labels in enumerate(masks(scheme.concept_class.to_numpy()).tolist())}
        rebuilt = masks(scheme.reconstruct_many(kept[first])).tolist()
        for members, labels in zip(points[first].tolist(), rebuilt, strict=True):
            self.nodes.append({"kept": members, "rebuilt": labels, "row": rows.get(labels)})
        return numbers

    def add_forbidden(self, parts: Ints) -> Ints:
        first, numbers = self._distinct(parts)
        self.nodes += [{"forbidden": part} for part in parts[first].tolist()]
        return numbers

    def add_questions(self, point: int, children: Ints) -> Ints:
        numbers, asks = children[:, 0].copy(), (children != children[:, :1]).any(axis=1)
        first, numbers[asks] = self._distinct(np.ravel_multi_index(children[asks].T, [len(self.nodes)] * 3))
        self.nodes += [[point, *three] for three in children[asks][first].tolist()]
        return numbers


def decision_diagram(scheme: Scheme, realizable: Bits) -> list[Any]:
    """The nodes, of which the last is the root.

    A question is a list of a point and the next node for each of its three digits. An answer is a dict of
    the `kept` points, the `rebuilt` labels and their `row` in the class, or of a `forbidden` set of points.
    """
    n, diagram, levels = len(scheme.points), _Diagram(), []
    # The samples grow a point at a time. Once no concept fits one, further points change nothing.
    numbers, samples = np.zeros(1, np.int32), np.full((1, n), -1, np.int8)
    for j in range(n):
        children = numbers[:, None] + 3**j * np.arange(3, dtype=np.int32)
        fits = realizable[children]
        levels.append((fits, _forbidden_parts(children[~fits], j + 1, realizable)))
        parents, digits = np.nonzero(fits)
        numbers, samples = children[fits], samples[parents]
        samples[:, j] = digits - 1
    nodes = diagram.add_round_trips(scheme, samples)
    for j, (fits, parts) in reversed(list(enumerate(levels))):
        children = np.empty(fits.shape, np.int64)
        children[fits], children[~fits] = nodes, diagram.add_forbidden(parts)
        nodes = diagram.add_questions(j, children)
    return diagram.nodes[: nodes[0] + 1]
