"""Growing weighted rules: an alternating decision tree under the logistic loss.

A region is a set of rows: all of them, or those of another region that pass a node's condition, or that fail
it. A node adds its weights to the scores of the rows of its region that pass. Each step adds the node that
promises most, in any region, and fits all weights again. The size is the one whose loss, with a price for
each node, is least.
"""

from functools import cached_property
from math import log
from typing import NamedTuple

import numpy as np

from samplecomp.errors import LimitError
from samplecomp.learners.compressed import Array, Floats, Indices
from samplecomp.learners.fitted import FittedModel, Sample
from samplecomp.learners.rules.binning import Bins, Cut
from samplecomp.learners.rules.gini import gini_tree
from samplecomp.learners.rules.program import (
    MOST_POINTS,
    POINTS_PER_LOGIT,
    Block,
    RuleProgram,
    branch,
    keep_program,
    state_program,
)
from samplecomp.runtime.arguments import whole
from samplecomp.runtime.progress import task
from samplecomp.runtime.threads import one_blas_thread

_MOST_SCORES, MOST_CLASSES, MOST_CONDITIONS = 32, 256, 512
_RIDGE = 1.0
# A node costs a part of the ln of the number of cuts, and a part of the loss.
_PRICE_OF_CHOICE, _PRICE_IN_LOSS = 0.45, 0.0015
_PRICE_OF_NESTING = 1.0  # there are many regions to choose from, so the best cut in one of them is flattered
_LEAST_CORRECTED = 0.01  # the part of the errors that a node must put right to stay
_NEARLY_SAME = 0.03  # the part of the rows on which two cuts that are nearly the same may differ
_CLASSES_A_NODE = 16  # a step costs more with more classes, and adds one more node for every so many
_COMPARED, _PATIENCE = 4, 5


class Node(NamedTuple):
    """`parent` is the node that gives this one its region, or -1, and `side` is whether those rows pass."""

    parent: int
    side: bool
    cut: Cut


class _Problem(NamedTuple):
    """`targets` is 1 where a score is for a row's class. Of two classes only the second has a score."""

    bins: Bins
    targets: Floats
    row_weights: Floats

    def losses(self, scores: Floats) -> tuple[Floats, Floats]:
        """Each row's loss, and its chance for each score."""
        top = np.maximum(scores[:, 0], 0) if scores.shape[1] == 1 else scores.max(axis=1)
        odds = np.exp(scores - top[:, None])
        total = odds[:, 0] + np.exp(-top) if scores.shape[1] == 1 else odds.sum(axis=1)
        return self.row_weights * (
            np.log(total) + top - np.einsum("ij,ij->i", scores, self.targets)
        ), odds / total[:, None]

    def errors(self, scores: Floats) -> float:
        if scores.shape[1] == 1:
            return float(self.row_weights @ ((scores[:, 0] > 0) != self.targets[:, 0]))
        return float(self.row_weights @ (1 - self.targets[np.arange(len(scores)), scores.argmax(axis=1)]))

    def regions(self, nodes: list[Node]) -> dict[tuple[int, bool], Array]:
        """The rows of each region, by its parent and side. Parents stand before their children."""
        found = {(-1, True): self.bins.everything}
        for t, (parent, side, cut) in enumerate(nodes):
            found[t, True] = found[parent, side] & self.bins.passes(cut)
            found[t, False] = found[parent, side] ^ found[t, True]
        return found


class _Fit:
    """Nodes with fitted weights, of which the first row is for all rows and row t + 1 is node t's."""

    def __init__(self, problem: _Problem, nodes: list[Node], start: Floats, steps: int = 2) -> None:
        """Newton's method from the weights `start`, with a ridge, and with each score's Hessian by itself."""
        self.problem, self.nodes, self.regions = problem, nodes, problem.regions(nodes)
        self.passes = np.column_stack([self.regions[t, True] for t in range(-1, len(nodes))])
        self.design, (t, s) = self.passes.astype(np.float64), start.shape
        self.ridge = np.append(1e-3, np.full(t - 1, _RIDGE))
        self.weights, self.loss, move = start, np.inf, np.zeros((t, s))
        for step in range(steps + 1):
            for _ in range(8):
                self.scores = self.design @ (weights := self.weights + move)
                losses, chances = problem.losses(self.scores)
                if (
                    loss := losses.sum() + self.ridge @ np.square(weights).sum(axis=1) / 2
                ) <= self.loss + 1e-9:
                    break
                move /= 2
            gain, self.loss, self.weights = self.loss - loss, loss, weights
            self.gradient = problem.row_weights[:, None] * (chances - problem.targets)
            self.curvature = problem.row_weights[:, None] * chances * (1 - chances)
            if gain < 0.1 or step == steps:
                break
            slopes = self.ridge[:, None] * weights + self.design.T @ self.gradient
            move = -np.linalg.solve(self._hessians(), slopes.T[:, :, None])[:, :, 0].T * (
                1 if s == 1 else (s - 1) / s
            )

    def _hessians(self) -> Floats:
        if self.curvature.shape[1] == 1:
            sums = ((weighted := self.design * np.sqrt(self.curvature)).T @ weighted)[None]
        else:
            sums = np.array([self.design[rows].T @ self.curvature[rows] for rows in self.passing]).T
        return sums + np.diag(self.ridge)

    @cached_property
    def inverses(self) -> Floats:
        return np.asarray(np.linalg.inv(self._hessians()))

    @cached_property
    def passing(self) -> list[Indices]:
        return [np.flatnonzero(self.regions[t, True]) for t in range(-1, len(self.nodes))]

    @cached_property
    def _gram_inverse(self) -> Floats:
        return np.asarray(np.linalg.inv(self.design.T @ self.design + 1e-7 * np.eye(len(self.weights))))

    def _promise(self, rows: Array) -> float:
        """Twice the fall in loss from a node with these passing rows, once all weights adapt."""
        design = self.design[rows]
        if len(rows) - (overlap := design.sum(axis=0)) @ self._gram_inverse @ overlap < 0.01:
            return 0.0  # the present nodes can say as much, and only the ridge would favour it
        shared, slope = self.curvature[rows].T @ design, self.gradient[rows].sum(axis=0)
        own = shared[:, 0] - (shared[:, None] @ self.inverses @ shared[:, :, None])[:, 0, 0] + _RIDGE
        return float((slope**2 / own).sum())

    def grown(self, count: int) -> "_Fit | None":
        """The fit with up to `count` more nodes: of each region's best, those that add the most."""
        bins, places = self.problem.bins, list(self.regions)
        parents = np.array([0, *(places.index(node[:2]) for node in self.nodes)])
        values = np.hstack([self.gradient, self.curvature + 1e-9])
        gains, cuts = bins.best_cuts(self.passing, parents, values, _RIDGE)
        prices, found = (
            2 * _PRICE_OF_NESTING * (np.arange(len(gains)) > 0),
            list[tuple[float, Node, Indices]](),
        )
        for rank, r in enumerate(np.argsort(prices - gains, kind="stable").tolist()):
            if gains[r] > 1e-6 and (rank < _COMPARED * count or not found):
                region = self.regions[places[r]]
                cut = bins.exact_cut(cuts(r), region, values, _RIDGE)
                if 2 * np.count_nonzero(region & bins.passes(cut)) > np.count_nonzero(region):
                    cut = cut.opposite()
                rows = np.flatnonzero(region & bins.passes(cut))
                if (gain := self._promise(rows) - prices[r]) > 1e-6:
                    found.append((gain, Node(places[r][0], places[r][1], cut), rows))
        added, taken = list[Node](), ~bins.everything
        for _, node, rows in sorted(found, key=lambda each: -each[0]):
            if len(added) < count and taken[rows].mean() < 0.25:  # or it might say what another one does
                added.append(node)
                taken[rows] = True
        start = np.pad(self.weights, [(0, len(added)), (0, 0)])
        return _Fit(self.problem, self.nodes + added, start) if added else None

    def _heir(self, t: int, among: list[int]) -> int | None:
        """A node beside node t with nearly the same cut, which can take over its weight."""
        node = self.nodes[t]
        for other in self._children(node.parent, node.side):
            is_beside = other != t and other in among and self.nodes[other].cut.column == node.cut.column
            if is_beside and np.mean(self.passes[:, t + 1] != self.passes[:, other + 1]) <= _NEARLY_SAME:
                return other
        return None

    def pruned(self) -> "_Fit":
        """The fit without the nodes, from the last, that hold no other and put few errors right."""
        left, weights, scores = list(range(len(self.nodes))), self.weights.copy(), self.scores
        errors = self.problem.errors(scores)
        for t in reversed(range(len(self.nodes))):
            if all(self.nodes[other].parent != t for other in left):
                heir = self._heir(t, left)
                change = (0 if heir is None else self.design[:, heir + 1]) - self.design[:, t + 1]
                without = scores + change[:, None] * weights[t + 1]
                if (fewer := self.problem.errors(without)) <= errors * (1 + _LEAST_CORRECTED):
                    left.remove(t)
                    weights[[] if heir is None else heir + 1] += weights[t + 1]
                    scores, errors = without, fewer
        places = {t: place for place, t in enumerate([-1, *left], -1)}
        nodes = [self.nodes[t]._replace(parent=places[self.nodes[t].parent]) for t in left]
        weights = weights[[t + 1 for t in places]]
        refitted = _Fit(self.problem, nodes, weights, 10)
        return (
            refitted
            if self.problem.errors(refitted.scores) <= errors
            else _Fit(self.problem, nodes, weights, 0)
        )

    def _children(self, parent: int, side: bool) -> list[int]:
        return [t for t, node in enumerate(self.nodes) if node[:2] == (parent, side)]

    def _scoring(self, parent: int, side: bool) -> Block:
        weights, chains = self.weights[parent + 1] * side * POINTS_PER_LOGIT, []
        for t in self._children(parent, side):
            otherwise = self._scoring(t, False)
            chains.append(
                [[self.problem.bins.condition(self.nodes[t].cut), self._scoring(t, True)]]
                + [[None, otherwise]] * ("chains" in otherwise)
            )
        points = np.rint(weights - (np.median(weights) if len(weights) > 1 else 0)).clip(
            -MOST_POINTS, MOST_POINTS
        )
        return {"points": points.astype(int).tolist()} | ({"chains": chains} if chains else {})

    def _deciding(self, parent: int, side: bool, above: Floats) -> Block:
        scores = above + self.weights[parent + 1] * side
        for t in self._children(parent, side):
            return branch(
                self.problem.bins.condition(self.nodes[t].cut),
                self._deciding(t, True, scores),
                self._deciding(t, False, scores),
            )
        return {"label": int(scores.argmax() if len(scores) > 1 else scores[0] > 0)}

    def program(self) -> Block:
        """The nodes as rules. If no region has two, they are a plain tree, and need no points."""
        is_tree = len({node[:2] for node in self.nodes}) == len(self.nodes)
        return self._deciding(-1, True, 0 * self.weights[0]) if is_tree else self._scoring(-1, True)


def _alternating_tree(bins: Bins, codes: Array, row_weights: Floats, most: int, c: int) -> Block:
    targets = (codes[:, None] == (np.arange(c) if c > 2 else [1])).astype(np.float64)
    count, price = 1 + c // _CLASSES_A_NODE, _PRICE_OF_CHOICE * log(2 + bins.count)

    def cost(fit: _Fit) -> float:
        return float(fit.loss + len(fit.nodes) * (price + _PRICE_IN_LOSS * fit.loss))

    best = fit = _Fit(_Problem(bins, targets, row_weights), [], np.zeros((1, targets.shape[1])), 20)
    with task("Choosing rules") as advance:
        while (room := min(most, len(best.nodes) * 5 // 4 + _PATIENCE * count) - len(fit.nodes)) > 0:
            if (grown := fit.grown(min(count, room))) is None:
                break
            best, fit = min(best, grown, key=cost), grown
            advance(1)
    return best.pruned().program()


def _search(sample: Sample) -> FittedModel:
    c, settings = len(sample.classes), sample.settings
    if c > MOST_CLASSES:
        raise LimitError(
            f"the labels have {c:,} classes, past the limit of {MOST_CLASSES}; is the target an identifier "
            "or a measurement?"
        )
    most = settings["max_conditions"]
    most = max(32, 2 * c) if most is None else whole("max_conditions", most, limit=MOST_CONDITIONS)
    bins = Bins(sample.table, sample.targets, c)
    codes = sample.targets[bins.rows]
    balanced = len(codes) / (c * np.bincount(codes)[codes])
    problem = bins, codes, np.ones(len(codes)) if settings["class_weight"] is None else balanced, most
    with one_blas_thread():
        program = _alternating_tree(*problem, c) if c <= _MOST_SCORES else gini_tree(*problem)
    return (state_program if sample.held_out else keep_program)(sample, program)


class WeightedProgram(RuleProgram):
    search = staticmethod(_search)
