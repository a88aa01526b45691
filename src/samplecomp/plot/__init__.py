"""Pictures, which are matplotlib figures, and the explorer, which is a web page. `save` writes either.

Names load on first use, so that checking a picture's file name loads no more than that needs.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from samplecomp.plot.arrangements import line_arrangement as line_arrangement
    from samplecomp.plot.bounds import compare_bounds as compare_bounds
    from samplecomp.plot.canvas import save as save
    from samplecomp.plot.explorer import Explorer as Explorer
    from samplecomp.plot.explorer.page import explore as explore
    from samplecomp.plot.families import figure1 as figure1
    from samplecomp.plot.families import kept_points as kept_points
    from samplecomp.plot.fit import fitted_model as fitted_model
    from samplecomp.plot.graphs import oriented_graph as oriented_graph
    from samplecomp.plot.graphs import peeling_order as peeling_order
    from samplecomp.plot.graphs import reduction_and_tail as reduction_and_tail
    from samplecomp.plot.matching import tail_matching as tail_matching
    from samplecomp.plot.positions import concept_positions as concept_positions
    from samplecomp.plot.samples import compressed_sample as compressed_sample
    from samplecomp.plot.tables import scheme_table as scheme_table
    from samplecomp.plot.trade_off import cost_and_risk as cost_and_risk

_MODULES = {
    "arrangements": "line_arrangement",
    "bounds": "compare_bounds",
    "canvas": "save",
    "explorer": "Explorer",
    "explorer.page": "explore",
    "families": "figure1 kept_points",
    "fit": "fitted_model",
    "graphs": "oriented_graph peeling_order reduction_and_tail",
    "matching": "tail_matching",
    "positions": "concept_positions",
    "samples": "compressed_sample",
    "tables": "scheme_table",
    "trade_off": "cost_and_risk",
}
_HOMES = {name: module for module, names in _MODULES.items() for name in names.split()}
__all__ = sorted(_HOMES)


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__
