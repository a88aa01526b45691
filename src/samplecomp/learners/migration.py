"""Model files of format version 1, as the fields of the present version.

Such a model had no schema. Its columns were numbers or texts by their types, which its prior paid for.
"""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np

from samplecomp.learners.compressed import Compressed, Embedded
from samplecomp.tables.table import Table

_GEOMETRIC = ("box", "margin", "ball")


def _text_columns(fields: dict[str, Any], names: list[str]) -> list[int]:
    if fields["learner"] in _GEOMETRIC:
        return []
    if fields["data"]:
        return [j for j, name in enumerate(names) if name in fields["data"]["text"]]
    if rows := fields["rows"]["values"]:
        return [j for j, cell in enumerate(rows[0]) if cell is None or isinstance(cell, str)]
    # With no kept row a column's type is unknown, and a test for a gap works on text as on numbers.
    conditions = [side for rule in fields["message"]["rules"] for side in rule.get("sides", [rule])]
    return sorted(
        {c["column"] for c in conditions} - {c["column"] for c in conditions if c["kind"] != "missing"}
    )


def _refitted(compressed: Compressed) -> Compressed:
    """Pick-to-Learn's file named the estimator, which was fitted again on the kept rows."""
    from samplecomp.learners.estimators.picking import Hypothesis, PickToLearn

    settings = PickToLearn.from_settings(compressed.settings).settings()
    model = Hypothesis(
        settings,
        Table.of_values(compressed.rows, compressed.schema),
        np.asarray(compressed.labels),
        compressed.classes,
    )
    if model.fingerprint != compressed.message["fingerprint"]:
        raise ValueError("the estimator, fitted again on the kept rows, is not the model that was certified")
    message = {
        "stop": compressed.message["early"],
        "fingerprint": model.fingerprint,
        "fitted": Embedded(model.fitted),
    }
    return replace(compressed, settings=settings, message=message)


def from_version_1(
    fields: dict[str, Any],
) -> tuple[dict[str, Any], Callable[[Compressed], Compressed] | None]:
    """The fields, and what remains to be done to the `Compressed` that they give."""
    learner, settings, rows, names = (
        fields["learner"],
        dict(fields["settings"]),
        fields["rows"]["values"],
        fields["columns"],
    )
    if isinstance(names, list) and len(set(names)) < len(names) and not fields["data"]:
        names = len(names)  # a frame could repeat a name, and its columns are then matched by their places
    if learner in _GEOMETRIC and settings.get("missing") is None:
        settings["missing"] = "refuse"
    texts = _text_columns(fields, names if isinstance(names, list) else [])
    sizes, errors = np.array(fields["class_counts"]), np.array(fields["class_errors"])
    if fields["labels"] is not None:
        kept = np.bincount(np.array(fields["labels"] if rows else [], np.intp), minlength=len(sizes))
    else:  # the classes of a ball's rows were not stored, and only the bounds for each class depend on them
        kept = np.array([first := min(len(rows), sizes[0] - errors[0]), len(rows) - first])
    return {
        **fields,
        "settings": settings | ({"pretrain": 0} if learner == "p2l" else {}),
        "schema": {
            "names": names,
            "learnt": False,
            "priced": False,
            "declared": {},
            "columns": [[j, {"type": "text", "decimal": None, "texts": "verbatim"}] for j in texts],
        },
        "rows": len(rows),
        "cells": [[i, j, cell] for i, row in enumerate(rows) for j, cell in enumerate(row)],
        "theorem": fields["certificate"]["theorem"],
        "counts": {"rows": sizes, "free": 0 * sizes, "kept": kept, "errors": errors},
        "details": {},
        "candidate": None,
    }, _refitted if learner == "p2l" else None
