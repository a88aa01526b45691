"""Loading a scheme of any kind."""

from collections.abc import Callable

from samplecomp.runtime.files import FilePath
from samplecomp.schemes import storage
from samplecomp.schemes.ample import MoranWarmuthScheme
from samplecomp.schemes.base import Scheme
from samplecomp.schemes.closure import ClosureScheme
from samplecomp.schemes.halving import HalvingScheme
from samplecomp.schemes.lookup import LookupScheme
from samplecomp.schemes.peeling import PeelingScheme
from samplecomp.schemes.product import ProductScheme
from samplecomp.schemes.recursive import FloydWarmuthScheme, RecursiveScheme
from samplecomp.schemes.stable import StableScheme
from samplecomp.schemes.superclass import SuperclassScheme
from samplecomp.schemes.surest import SurestScheme


def _load(stored: storage.SchemeFile) -> Scheme:
    loaders: dict[str, Callable[[storage.SchemeFile], Scheme]] = {
        "closure": ClosureScheme.load,
        "cubes": (FloydWarmuthScheme if stored.fact("labeled", bool) else RecursiveScheme).load,
        "halving": HalvingScheme.load,
        "lookup": (StableScheme if "choices" in stored.arrays else LookupScheme).load,
        "moran-warmuth": MoranWarmuthScheme.load,
        "peeling": PeelingScheme.load,
        "product": lambda stored: ProductScheme.load(stored, list(map(_load, stored.parts()))),
        "superclass": lambda stored: SuperclassScheme.load(stored, list(map(_load, stored.parts()))),
        "surest": SurestScheme.load,
    }
    stored.require(stored.fact("kind", str) in loaders, "kind")
    return loaders[stored.header["kind"]](stored)


def load_scheme(path: FilePath) -> Scheme:
    """The scheme that `Scheme.save` wrote. It needs no class file, and a damaged one raises FormatError.

    Parameters
    ----------
    path : path

    Returns
    -------
    Scheme

    Examples
    --------
    >>> import samplecomp as sc
    >>> import tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     sc.unlabeled_scheme(sc.catalog.figure2()).save(f"{folder}/scheme.npz")
    ...     sc.load_scheme(f"{folder}/scheme.npz")
    <Scheme: unlabeled scheme of size 2 (recursive) on 4 points>
    """
    return _load(storage.read(path))
