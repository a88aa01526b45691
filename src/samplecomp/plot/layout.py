"""Places for the vertices of a one-inclusion graph.

Each point gets a vector, and a concept lies at the sum of the vectors of the points that it labels 1. So the
edges of one point are parallel and equally long. The vectors are found by annealing, with a fixed seed and a
fixed number of steps. Every trial is scaled up until no two boxes meet and every edge has room for its label,
so the search only decides how good the picture is.
"""

from collections.abc import Callable
from math import exp, inf, log, sqrt
from random import Random

import numpy as np

from samplecomp.classes.words import Ints
from samplecomp.graph import OneInclusionGraph
from samplecomp.plot.faults import GAP, count_faults, least_scale, narrowness
from samplecomp.plot.sheet import Floats
from samplecomp.runtime.progress import task

_PAGE = 1.35  # The picture should be so many times as wide as it is high.
SPACING = 1.15  # The tightest drawing is enlarged by this factor.
_CROSSING, _NARROW, _HIT = 0.12, 1.0, 1.5  # These are the costs of the three faults.
_STARTS, _STEPS, _PAIRS = 6, 4000, 6e8  # All trials together compare at most _PAIRS pairs of parts.


class _Annealer:
    """The graph, on the points that have edges."""

    def __init__(self, bits: Floats, part: Ints, edges: Ints, half: Floats, label: Floats) -> None:
        self.bits, self.part, self.edges, self.half, self.label = bits, part, edges, half, label
        self.random = Random(0)
        self.steps = min(_STEPS, int(_PAIRS / _STARTS / (len(edges) * (len(edges) / 2 + len(bits)))))
        # The size is judged on the concepts around their component's mean.
        means = np.array([bits[part == k].mean(axis=0) for k in range(part.max() + 1)])
        centred = bits - means[part]
        self.spread = centred.T @ centred
        leaving = np.zeros_like(bits)
        for near, far in (edges.T, edges.T[::-1]):
            np.add.at(leaving, near, bits[far] - bits[near])
        both, net = np.abs(leaving).T @ np.abs(leaving), leaving.T @ leaving
        self.forks = np.array([both - net, both + net]) / 2

    def scaled(self, vectors: Floats) -> Floats:
        """`vectors`, made longer if boxes would meet."""
        scale = least_scale(self.bits @ vectors, self.part, vectors, self.half, self.label)
        return vectors * min(max(scale, 1.0), 1e9)

    def faults(self, vectors: Floats) -> tuple[float, int]:
        return count_faults(self.bits @ vectors, self.part, self.edges, self.half)

    def is_clear(self, vectors: Floats) -> bool:
        """Whether `vectors` need no more length, and lead no edge through a box."""
        places = self.bits @ vectors
        return (
            least_scale(places, self.part, vectors, self.half, self.label) <= 1
            and not self.faults(vectors)[0]
        )

    def edge_cost(self, vectors: Floats) -> float:
        hits, crossings = self.faults(vectors)
        return _HIT * hits + _CROSSING * crossings

    def size(self, vectors: Floats) -> float:
        return float((vectors.T @ self.spread @ vectors).diagonal() @ (1, _PAGE**2))

    def cost(self, vectors: Floats) -> float:
        vectors = self.scaled(vectors)
        faults = self.edge_cost(vectors) + _NARROW * narrowness(vectors, self.forks)
        return faults + (0.5 + sqrt(len(self.edges) ** 3) / 150) * log(self.size(vectors))

    def anneal(
        self, vectors: Floats, cost: Callable[[Floats], float], move: Callable[[Floats], None], goal: float
    ) -> tuple[float, Floats]:
        """The least cost that is met, and its vectors."""
        least, best = now, _ = cost(vectors), vectors
        for step in range(self.steps):
            if least <= goal:
                break
            move(trial := vectors.copy())
            heat = (0.3 + len(self.edges) / 60) * 0.02 ** (step / self.steps)
            if (value := cost(trial)) < now - heat * log(1 - self.random.random()):
                now, vectors = value, trial
                if value < least:
                    least, best = value, trial
        return least, best

    def shuffle(self, vectors: Floats) -> None:
        """Reverse one vector, or let two change directions."""
        i, j = (self.random.randrange(len(vectors)) for _ in range(2))
        vectors[[i, j]] = vectors[[j, i]]
        vectors[i] *= -1 if i == j else self.random.choice((1, -1))
        vectors[j] *= 1 if i == j else self.random.choice((1, -1))

    def perturb(self, vectors: Floats) -> None:
        """Shuffle, stretch all vectors or move one."""
        kind, amount = self.random.random(), exp(self.random.uniform(-4.5, -0.5))
        step = amount * np.array([self.random.gauss(), self.random.gauss()])
        if kind < 0.1:
            self.shuffle(vectors)
        elif kind < 0.2:
            vectors *= np.exp(step / 2)
        else:
            j = self.random.randrange(len(vectors))
            vectors[j] += step * np.hypot(*vectors[j])

    def star(self) -> Floats:
        """Evenly spread vectors, in the order and the senses that the two principal axes suggest.

        The cells of lines in the plane then tile a regular polygon with rhombi.
        """
        n = self.bits.shape[1]
        # The slight weights part equal eigenvalues, whose vectors would depend on the machine.
        axes = np.linalg.eigh(self.spread + np.diag(1e-3 * np.sqrt(np.arange(n))))[1][:, [-1, -min(n, 2)]]
        axes = axes * np.sign(np.cos(np.arange(n)) @ axes)
        angles = np.arctan2(*(axes.round(9) + 0.0).T[::-1]) % (2 * np.pi)
        ranks = np.argsort(np.argsort(angles % np.pi, kind="stable"))
        even = np.pi * (ranks / n + (angles >= np.pi))
        stretch = min((self.half[0] / self.half[1]) ** 0.5, 1.6)
        return np.column_stack([stretch * np.cos(even), np.sin(even)])

    def straightened(self, vectors: Floats) -> Floats:
        """`vectors`, with those that nearly follow an axis laid on it where that costs little."""
        for j, (short, long) in enumerate(np.argsort(np.abs(vectors), axis=1)):
            trial = vectors.copy()
            trial[j, short] = 0
            slight = abs(vectors[j, short]) < 0.2 * abs(vectors[j, long])
            if slight and self.cost(trial) < self.cost(vectors) + 0.3:
                vectors = self.scaled(trial)
        return vectors

    def free(self, star: Floats) -> Floats:
        """The best of several searches from near `star`."""
        found = []
        with task("Placing the concepts", _STARTS) as advance:
            for _ in range(_STARTS):
                uneven = np.array([[self.random.gauss(0, 0.1), self.random.gauss(0, 0.1)] for _ in star])
                start = (star + uneven) * self.half.max() * sqrt(len(self.bits))
                found.append(self.anneal(start, self.cost, self.perturb, -inf))
                advance(1)
        return self.straightened(SPACING * self.scaled(min(found, key=lambda pair: pair[0])[1]))

    def vectors(self) -> Floats:
        """A regular drawing if one has no crossing and wastes little room, and otherwise a free one."""
        large = 100 * self.half.max()
        edge_cost, star = self.anneal(large * self.star(), self.edge_cost, self.shuffle, 0)
        if edge_cost:
            return self.free(star / large)
        regular = SPACING * self.scaled(star / large)
        while self.faults(regular)[0]:
            regular *= 1.03
        if len(star) <= 8:
            return regular
        free = self.free(star / large)
        return free if not self.edge_cost(free) and self.size(free) < 0.6 * self.size(regular) else regular


def _packed(places: Floats, part: Ints, half: Floats) -> Floats:
    """The components side by side in rows, the largest first."""
    members = sorted((np.flatnonzero(part == k) for k in np.unique(part)), key=len, reverse=True)
    sizes = np.array([np.ptp(places[rows], axis=0) + 2 * half + 4 * GAP for rows in members])
    room, x, y, below = max(sizes[:, 0].max(), sqrt(1.3 * _PAGE * sizes.prod(axis=1).sum())), 0.0, 0.0, 0.0
    for rows, (wide, tall) in zip(members, sizes, strict=True):
        if x + wide > room:
            x, y = 0.0, below
        places[rows] += (x - places[rows, 0].min(), y - places[rows, 1].max())
        x, below = x + wide, min(below, y - tall)
    return places


def _components(graph: OneInclusionGraph) -> Ints:
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    links = coo_array((np.ones(len(graph.edges)), tuple(graph.edges.T)), shape=(len(graph), len(graph)))
    return np.asarray(connected_components(links, directed=False)[1], np.int64)


def needed_scale(graph: OneInclusionGraph, places: Floats, half: Floats, labels: Floats) -> float:
    """The factor on any `places` that parts all boxes and gives each edge room for its point's name."""
    along = places[graph.edges[:, 1]] - places[graph.edges[:, 0]]
    return least_scale(places, np.zeros(len(places), np.int64), along, half, labels[graph.edge_points])


def enlarged(graph: OneInclusionGraph, places: Floats, usual: Floats, half: Floats, labels: Floats) -> Floats:
    """`places` for boxes of the `usual` half size, moved apart as far as boxes of the size `half` need."""
    part, edges = np.zeros(len(places), np.int64), graph.edges.astype(np.int64)
    scale, hits = (
        max(1, needed_scale(graph, places, half, labels)),
        count_faults(places, part, edges, usual)[0],
    )
    while scale < max(half / usual) and count_faults(scale * places, part, edges, half)[0] > hits:
        scale *= 1.03
    return scale * places


def arrange(graph: OneInclusionGraph, half: Floats, labels: Floats, wanted: Floats | None = None) -> Floats:
    """The middle of each concept's box.

    `half` is half the size of a box, and `labels` has half the size of each point's name. The `wanted`
    vectors, one for each point, are taken if the boxes then stay apart and clear of the edges.
    """
    used, part = np.unique(graph.edge_points), _components(graph)
    bits = graph.concept_class.to_numpy()[:, used].astype(float, order="C")
    if not len(used):
        return _packed(np.zeros((len(bits), 2)), part, half)
    annealer = _Annealer(bits, part, graph.edges.astype(np.int64), half, labels[used])
    vectors = wanted[used] if wanted is not None and annealer.is_clear(wanted[used]) else annealer.vectors()
    return _packed(bits @ vectors, part, half)
