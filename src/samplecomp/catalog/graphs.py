"""The balls of a graph."""

from typing import Any

import numpy as np

from samplecomp.classes import ConceptClass
from samplecomp.classes.sparse import check_packed_size, from_cells, pack_cells
from samplecomp.classes.words import CHUNK_CELLS, Words
from samplecomp.errors import LimitError, SampleCompError
from samplecomp.runtime.arguments import whole
from samplecomp.runtime.progress import task
from samplecomp.runtime.threads import slices

MAX_MEMBERS = 500_000_000  # So many vertices may the balls of one radius hold in all.


def _neighbourhoods(G: Any) -> tuple[ConceptClass, Any]:
    """The distinct closed neighbourhoods, and which of their centres are equal or adjacent.

    Vertices with one closed neighbourhood have the same balls of every radius but 0, so one stands for all.
    """
    C = G if isinstance(G, ConceptClass) else ConceptClass.from_graph(G)
    if C.names is not None and len(C) == len(set(C.names) & set(C.points)):
        adjacent = C.to_sparse()[:, C.domain.columns(C.names)]
        if adjacent.diagonal().all() and not (adjacent != adjacent.T).nnz:
            return C, adjacent
    raise SampleCompError("balls need a graph, and this class is not the closed neighbourhoods of one")


def _grown(balls: Words, adjacent: Any) -> Words:
    """The balls of the next radius. Each is the union of the balls about its centre's neighbours."""
    step = CHUNK_CELLS * len(balls) // (adjacent.nnz * balls.shape[1])
    parts = (adjacent[rows] for rows in slices(len(balls), step))
    return np.vstack([np.bitwise_or.reduceat(balls[part.indices], part.indptr[:-1]) for part in parts])


def graph_balls(G: Any, radius: int | None = None) -> ConceptClass:
    """The balls of a graph: for each vertex and radius r, the vertices at most r edges away from it.

    The VC dimension is at most 2 in a tree or an interval graph, 3 in a cycle and 4 in a planar graph.
    Directions, weights, repeated edges and loops are ignored.

    Parameters
    ----------
    G : networkx graph, or ConceptClass
        A class must be a graph's closed neighbourhoods, as `read_class` gives them for a graph's file.
    radius : int, optional
        Take only the balls of this radius. They are held as index lists, so the graph may be large.

    Returns
    -------
    ConceptClass

    References
    ----------
    J. Chalopin, V. Chepoi, F. Mc Inerney, S. Ratel and Y. Vaxes, Sample compression schemes for balls in
    graphs, SIAM Journal on Discrete Mathematics 37, 2023.

    Examples
    --------
    >>> import networkx as nx
    >>> [str(c) for c in graph_balls(nx.path_graph(3))]
    ['100', '010', '001', '110', '111', '011']
    """
    radius = None if radius is None else whole("radius", radius, alternative="None")
    C, adjacent = _neighbourhoods(G)
    n = len(C.domain)
    if radius == 0 or not n:
        return ConceptClass(from_cells(np.arange(n), np.arange(n), (n, n)), C.domain, names=C.domain)
    if radius is not None:
        lists = C.to_sparse()
        for _ in range(radius - 1):
            if np.minimum(adjacent @ np.diff(lists.indptr).astype(np.int64), n).sum() > MAX_MEMBERS:
                raise LimitError(f"these balls may hold over {MAX_MEMBERS:,} vertices in all; lower `radius`")
            lists, before = adjacent @ lists, lists.nnz
            if lists.nnz == before:
                break
        return ConceptClass(lists, C.domain, names=C.names)
    # Most balls of a large radius have many centres, so repeats are dropped as they come.
    singles, balls = pack_cells(np.arange(n), np.arange(n), (n, n)), C.words
    found, new = dict.fromkeys(map(bytes, singles)), balls
    with task("Growing balls") as advance:
        while len(new):
            found |= dict.fromkeys(map(bytes, new))
            check_packed_size(len(found) + len(C), n)
            balls, before = _grown(balls, adjacent), balls
            new = balls[(balls != before).any(axis=1)]
            advance(1)
    words = np.frombuffer(bytearray().join(found), np.uint64).reshape(len(found), -1)
    return ConceptClass._from_words(words, n, C.domain)
