"""Every public name has the sections of a numpydoc docstring that apply to it."""

import dataclasses
import inspect
import re

import pytest

import samplecomp as sc

PACKAGES = sc, sc.bounds, sc.catalog, sc.families, sc.learners, sc.plot, sc.scenario
PUBLIC = {
    f"{package.__name__}.{name}".removeprefix("samplecomp."): thing
    for package in PACKAGES
    for name in package.__all__
    if callable(thing := getattr(package, name))
}
# Of a learner's methods, the manual names these. The others join its parts, and an override inherits its
# text.
NAMED = "fit predict predict_proba predict_interval decision_function describe certificate compress keep"
NAMED += " class_risk_bounds theorem mistakes cells attributes log_chance bound numbers words gaps"
METHODS = {
    f"{name}.{method}": getattr(kind, method)
    for name, kind in PUBLIC.items()
    if inspect.isclass(kind)
    for method in vars(kind)
    if not method.startswith("_") and callable(getattr(kind, method))
    if not name.startswith("learners.")
    or (method in NAMED.split() and getattr(kind, method).__doc__ and kind is not sc.learners.FittedModel)
}
# Errors aside, only these rest on nothing in the literature.
NO_SOURCE = {"Bounds", "Concept", "census_class", "load_scheme", "read_map", "show_progress", "plot.save"}
NO_SOURCE |= {f"bounds.{name}" for name in ("evaluate", "log_choose", "names", "needs", "sample_size")}
NO_SOURCE |= {"plot.Explorer", "plot.concept_positions"}
NO_SOURCE |= {"catalog.random_hyperplanes", "families.load_kept", "families.save_kept"}
NO_SOURCE |= {
    name for name, thing in PUBLIC.items() if thing.__module__.split(".")[1] in ("formats", "tables")
}
NO_SOURCE |= {
    f"learners.{name}"
    for name in [
        "Either",
        "Fields",
        "Integers",
        "OneOf",
        "Subsets",
        "FittedModel",
        "Sample",
        "Theorem",
        "Verdict",
    ]
}
NO_SOURCE |= {
    f"learners.{name}" for name in ["check_model", "html_report", "load_model", "save_model", "to_sql"]
}
NO_SOURCE |= {"plot.fitted_model"}


def sections(thing):
    parts = re.split(r"\n\n(\w+)\n-{3,}\n", inspect.cleandoc(thing.__doc__ or ""))
    assert parts[0], "it has no summary"
    return dict(zip(parts[1::2], parts[2::2], strict=True))


def described(section):
    """The names at the starts of a section's entries."""
    return {
        name for line in re.findall(r"^[\w*][\w*, ]*", section, re.M) for name in re.findall(r"\w+", line)
    }


@pytest.mark.parametrize("name", PUBLIC | METHODS)
def test_parameters_and_results(name):
    thing = (PUBLIC | METHODS)[name]
    found = sections(thing)
    if dataclasses.is_dataclass(thing):
        listed = described(found.get("Parameters", "")) | described(found.get("Attributes", ""))
        assert set(inspect.get_annotations(thing)) <= listed
    elif not inspect.isclass(thing):
        signature = inspect.signature(thing)
        assert described(found.get("Parameters", "")) == set(signature.parameters) - {"self"}
        assert ("Returns" in found) == (signature.return_annotation is not None)
    elif "__init__" in vars(thing) and not getattr(thing, "_is_protocol", False):
        assert found.keys() & {"Parameters", "Attributes"}


@pytest.mark.parametrize("name", PUBLIC)
def test_references_and_examples(name):
    thing, found = PUBLIC[name], sections(PUBLIC[name])
    is_error = inspect.isclass(thing) and issubclass(thing, Exception)
    assert ">>> " in found["Examples"]
    assert ("References" not in found) == (is_error or name in NO_SOURCE)
