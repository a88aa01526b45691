"""Sample compression: keep a few points of a labelled sample and rebuild every label from them.

Names load on first use, so that a command pays only for the libraries that it needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from samplecomp import bounds as bounds
    from samplecomp import catalog as catalog
    from samplecomp import families as families
    from samplecomp import learners as learners
    from samplecomp import plot as plot
    from samplecomp import scenario as scenario
    from samplecomp.classes import *  # noqa: F403
    from samplecomp.dimensions import *  # noqa: F403
    from samplecomp.errors import *  # noqa: F403
    from samplecomp.formats import *  # noqa: F403
    from samplecomp.graph import *  # noqa: F403
    from samplecomp.runtime import *  # noqa: F403
    from samplecomp.schemes import *  # noqa: F403  # noqa: F403
    from samplecomp.search import *  # noqa: F403
    from samplecomp.symmetry import *  # noqa: F403
    from samplecomp.tables import *  # noqa: F403
    from samplecomp.verifier import *  # noqa: F403
else:
    # Packages whose public names appear here, lowest layer first, and packages used under their own name.
    _FLAT = (
        "errors",
        "runtime",
        "classes",
        "tables",
        "formats",
        "dimensions",
        "graph",
        "schemes",
        "verifier",
    )
    _FLAT += ("symmetry", "search")
    _NAMED = ("bounds", "catalog", "families", "learners", "plot", "scenario")

    def _flat_packages():
        return (import_module(f"{__name__}.{name}") for name in _FLAT)

    def __getattr__(name):
        if name == "__all__":
            return __dir__()
        if name == "__version__":
            return import_module("importlib.metadata").version(__name__)
        if name in _NAMED or name in _FLAT:
            return import_module(f"{__name__}.{name}")
        if not name.startswith("_"):
            for package in _flat_packages():
                if name in package.__all__:
                    return globals().setdefault(name, getattr(package, name))
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")

    def __dir__():
        return sorted([*_NAMED, *(name for package in _flat_packages() for name in package.__all__)])
