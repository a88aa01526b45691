"""The classes on which a claim is tested: all of one kind on a few points, and random ones on more."""

from collections.abc import Callable, Iterator

import numpy as np

from samplecomp.catalog.random_classes import random_ample, random_maximal, random_maximum
from samplecomp.classes import ConceptClass, sauer_bound
from samplecomp.classes.words import Words
from samplecomp.dimensions import is_ample, is_maximal, is_maximum, vc_dimension
from samplecomp.errors import SampleCompError
from samplecomp.runtime.threads import slices
from samplecomp.search.listing import all_tables, ample_tables, maximum_tables
from samplecomp.search.maximal import maximal_tables
from samplecomp.search.truth_tables import by_size, dimensions, normalise

KINDS: dict[str, Callable[[ConceptClass], bool]] = {
    "all": lambda C: True,
    "maximal": is_maximal,
    "maximum": is_maximum,
    "ample": is_ample,
}
LISTED_POINTS = {"all": 5, "maximal": 6, "maximum": 6, "ample": 5}
_LISTINGS = {"maximal": maximal_tables, "maximum": maximum_tables, "ample": ample_tables}


def _orbits(kind: str, n: int, d: int | None) -> Iterator[Words]:
    if kind == "all":
        for tables in all_tables(n):
            for part in (tables[rows] for rows in slices(len(tables), 1 << 14)):
                yield part if d is None else part[dimensions(part, n) == d]
    else:
        yield by_size(np.concatenate([_LISTINGS[kind](n, k) for k in (range(n + 1) if d is None else [d])]))


def listed(kind: str, n: int, d: int | None, orbits: bool) -> Iterator[Words]:
    """The truth tables of the classes of a kind, the smaller first: all of them, or one from each orbit."""
    if orbits:
        yield from _orbits(kind, n, d)
        return
    every, chosen = np.arange(1 << (1 << n), dtype=np.uint64), np.concatenate(list(_orbits(kind, n, d)))
    normalise(forms := every.copy(), n)
    normalise(chosen, n)
    yield by_size(every[np.isin(forms, chosen)])


def _grown(kind: str, n: int, d: int, rng: np.random.Generator) -> ConceptClass | None:
    seed = int(rng.integers(1 << 62))
    if kind == "maximum":
        return random_maximum(n, d, seed)
    if kind == "ample":
        try:
            return random_ample(n, int(rng.integers(1 << d, sauer_bound(n, d) + 1)), seed, d)
        except SampleCompError:  # No further corner fitted.
            return None
    # C5, W6 and Chen, Cheng and Tang's class are highly symmetric, which a plain random class seldom is.
    C = random_maximal(n, d, seed, symmetric=bool(rng.integers(2)))
    return C if kind == "maximal" else C.subclass(rng.permutation(len(C))[: rng.integers(1 << d, len(C) + 1)])


def drawn(kind: str, n: int, d: int | None, seed: int, number: int) -> ConceptClass:
    """The random class with this `number`. Without `d`, each dimension from 1 to n - 2 is tried as often."""
    rng = np.random.default_rng([seed, n, number])
    while True:
        C = _grown(kind, n, int(rng.integers(1, max(n - 1, 2))) if d is None else d, rng)
        if C is not None and (d is None or vc_dimension(C) == d):
            return ConceptClass(C.to_numpy()[:, rng.permutation(n)] ^ (rng.random(n) < 0.5))
