"""Imports point one way, and the manual lists every public name."""

import ast
import re
from graphlib import TopologicalSorter
from pathlib import Path

import samplecomp as sc

SOURCE = Path(sc.__file__).parent
DOCS = Path(__file__).parent.parent / "docs"

# Each list runs from the bottom up. The two wings stand on the base, and neither imports the other.
BASE = ["errors", "runtime", "bounds", "classes"]
FINITE_CLASSES = ["formats", "cubes", "dimensions", "graph", "symmetry", "sat", "schemes", "verifier"]
FINITE_CLASSES += ["catalog", "search"]
REAL_DATA = ["working_set", "tables", "families", "scenario", "learners"]
INTERFACES = ["plot", "cli"]
CROSSINGS = {("formats", "tables")}  # Files of classes are opened and parsed as files of data are.
CROSSINGS |= {("errors", "runtime")}  # An error prints its witness as everything else does.


def module_name(path):
    return ".".join(path.relative_to(SOURCE.parent).with_suffix("").parts).removesuffix(".__init__")


MODULES = {module_name(path): path for path in SOURCE.rglob("*.py")}


def imports(module):
    """The modules of samplecomp that `module` imports anywhere, be it in a function or only for types."""
    for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names if alias.name in MODULES)
        elif isinstance(node, ast.ImportFrom):
            assert node.level == 0, f"{module} has a relative import"
            if node.module in MODULES:
                names = (f"{node.module}.{alias.name}" for alias in node.names)
                yield from (name if name in MODULES else node.module for name in names)


def layer(module):
    """The top-level package offers every name, so it counts as the highest layer."""
    return [*module.split("."), "cli"][1].replace("__main__", "cli")


def may_import(importer, imported):
    orders = (BASE + wing + INTERFACES for wing in (FINITE_CLASSES, REAL_DATA))
    below = (order[: order.index(importer) + 1] for order in orders if importer in order)
    return (importer, imported) in CROSSINGS or any(imported in layers for layers in below)


def test_imports_point_down_and_stay_in_their_wing():
    pairs = [(module, other) for module in MODULES for other in imports(module)]
    assert pairs
    assert [pair for pair in pairs if not may_import(*map(layer, pair))] == []
    for pair in [("learners", "graph"), ("search", "tables"), ("graph", "cli")]:
        assert not may_import(*pair)


def test_there_is_no_circle_of_imports():
    """A package's `__init__` may import its modules, and those may import each other only one way."""
    graph = {module: set(imports(module)) - {module} for module in MODULES}
    assert set(TopologicalSorter(graph).static_order()) == set(MODULES)


def test_the_verifier_and_the_builders_share_no_logic():
    """Beyond the base, it takes the types of schemes and the reader of lines. No builder can import it."""
    own = [module for module in MODULES if layer(module) == "verifier"]
    used = {other for module in own for other in imports(module) if layer(other) not in [*BASE, "verifier"]}
    assert {module for module in used if layer(module) != "formats"} == {"samplecomp.schemes.base"}
    for module in own:
        taken = re.findall(r"schemes\.base import (.*)", MODULES[module].read_text("utf-8"))
        assert {name for line in taken for name in line.split(", ")} <= {"RepresentationScheme", "Scheme"}
    users = {module for module in MODULES if "verifier" in map(layer, imports(module))}
    users.remove("samplecomp.search.claims")  # It checks a user's own scheme, and builds none.
    assert set(map(layer, users)) <= {"verifier", *INTERFACES}


def test_no_message_of_the_library_names_a_flag():
    library = [
        module for module in MODULES if layer(module) != "cli" and module != "samplecomp.learners.report"
    ]
    nodes = (node for module in library for node in ast.walk(ast.parse(MODULES[module].read_text("utf-8"))))
    texts = [node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str)]
    assert texts
    assert [text for text in texts if re.search(r"(?<![\w-])--[a-z]", text)] == []


def test_the_reference_lists_every_public_name():
    listed = set(re.findall(r"\w+", " ".join(re.findall("`(.*?)`", (DOCS / "api.md").read_text("utf-8")))))
    public = {
        name
        for package in (sc, sc.bounds, sc.catalog, sc.families, sc.learners, sc.plot, sc.scenario)
        for name in package.__all__
    }
    assert public - listed == set()
