"""Fitting on part of a sample and testing on the rest, for `Certified` and for checking its models."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from samplecomp import bounds
from samplecomp.learners.compressed import Array, Floats, Indices
from samplecomp.learners.fitted import Counts, FittedModel, Reconstruction, Sample
from samplecomp.learners.regions.decoders import Band
from samplecomp.learners.risk import most_within
from samplecomp.learners.splits import Candidate
from samplecomp.tables.cells import Cells
from samplecomp.tables.table import Table

Compress = Callable[[Sample], FittedModel]
_MOST_SPLITS = 2000


def losses(
    rebuilt: Reconstruction, loss: Callable[[Table, Array], Array], cells: Cells, targets: Array
) -> Floats:
    """Each row's loss, or infinity if the model refuses it. Halving finds the rows that spoil a batch."""
    found, batches, splits = np.full(len(targets), np.inf), [np.arange(len(targets))], 0
    while batches:
        rows = batches.pop()
        try:
            found[rows] = loss(rebuilt.read(cells.take(rows)), targets[rows])
        except ValueError as error:
            if (splits := splits + 1) > _MOST_SPLITS or (splits > 64 and np.isinf(found).all()):
                raise error from None
            batches += np.array_split(rows, 2) if len(rows) > 1 else []
    return found


def _calibrated(rebuilt: Reconstruction, distances: Floats, share: float) -> tuple[Reconstruction, Indices]:
    """The band that leaves out the r farthest test rows, for the largest r whose bound reaches the risk.

    It misses more than a share e of all rows only if at most r test rows lie in the farthest such share. So
    the bound is that for r errors, which are counted even where a tie puts one of them inside the band.
    """
    compressed, n = rebuilt.compressed, len(distances)
    level, risk = compressed.settings["delta"] * share, compressed.settings["risk"] or 0.0
    farthest = np.argsort(-distances, kind="stable")
    r = most_within(lambda errors: bounds.held_out(n, errors, level * (1 - 1e-9)), n, risk)
    message = {**compressed.message, "half_width": float(distances[farthest[r]])}
    return Reconstruction(replace(compressed, message=message)), farthest[:r]


def fit_candidate(
    sample: Sample, compress: Compress, candidate: Candidate, groups: Any = None
) -> FittedModel:
    """The model of one candidate. One that holds rows out learns even its schema from the others."""
    if candidate.fraction is None:
        return replace(sample.finished(compress(sample)), candidate=candidate)
    fitting, tested = candidate.parts(len(sample), groups)
    table, own_groups = (
        sample.table.learn_again(fitting),
        None if groups is None else np.asarray(groups)[fitting],
    )
    part = replace(sample, table=table, targets=sample.targets[fitting], held_out=True, groups=own_groups)
    model = part.finished(compress(part))
    rebuilt, test = model.rebuilt, (sample.table.cells.take(tested), sample.targets[tested])
    if isinstance(rebuilt.decoder, Band):
        rebuilt, wrong = _calibrated(
            rebuilt, losses(rebuilt, rebuilt.decoder.distances, *test), candidate.share
        )
    else:
        wrong = np.flatnonzero(losses(rebuilt, rebuilt.decoder.mistakes, *test))
    rows = sample.count()
    counts = Counts(rows, rows - sample.count(tested), np.zeros_like(rows), sample.count(tested[wrong]))
    return replace(model, rebuilt=rebuilt, support=fitting[model.support], counts=counts, candidate=candidate)
