"""Models as JSON files: the cells that the decoder reads, the message, and the certificate's counts."""

import json
from collections.abc import Collection
from dataclasses import asdict, dataclass, field, replace
from math import isfinite
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from samplecomp.bounds import Certificate
from samplecomp.errors import FormatError, LimitError, SampleCompError
from samplecomp.learners.compressed import Array, Compressed, Embedded, plain_json
from samplecomp.learners.decoder import learner_named
from samplecomp.learners.estimators import embedding
from samplecomp.learners.fitted import Counts, FittedModel, Reconstruction
from samplecomp.learners.migration import from_version_1
from samplecomp.learners.splits import PLAIN, candidates
from samplecomp.runtime.arguments import check_path, whole
from samplecomp.runtime.envelope import Envelope
from samplecomp.runtime.files import FilePath, check_ending, replacing
from samplecomp.tables.schema import Schema

if TYPE_CHECKING:
    from samplecomp.learners.base import CompressionLearner

MODEL = Envelope("model", 2)
MOST_BYTES, MOST_CELLS, MOST_ROWS = 1 << 30, 1 << 28, 10**15
_TYPES = {np.dtype(code).name: np.dtype(code) for code in "?bhilqBHILQefdO"} | {"str": np.dtype(str)}


@dataclass(frozen=True)
class Record:
    """What a model file says of the table that it was fitted on. A model saved from Python says nothing.

    `text` is set for a fingerprint of format version 1, and lists the columns that it took as text.
    """

    columns: list[str] = field(default_factory=list)
    header: bool = False
    target: str | None = None
    sha256: str | None = None
    group: str | None = None
    text: list[str] | None = None

    def __post_init__(self) -> None:
        words = [
            *self.columns,
            *(self.text or []),
            *(word or "" for word in (self.target, self.sha256, self.group)),
        ]
        if not all(isinstance(word, str) for word in words):
            raise ValueError("its notes on the data cannot be read")


@dataclass(frozen=True)
class ModelFile:
    """A fitted model, the certificate that the file states, and its record of the training data."""

    model: FittedModel
    certificate: Certificate
    record: Record = field(default_factory=Record)


def _marked(value: Any) -> Any:
    """`value` with NaN and the infinities, which JSON lacks, spelled out."""
    if isinstance(value, float) and not isfinite(value):
        return {"float": str(value)}
    if isinstance(value, list):
        return [_marked(item) for item in value]
    return {key: _marked(item) for key, item in value.items()} if isinstance(value, dict) else value


def _unmarked(entry: dict[str, Any]) -> Any:
    return (
        float(entry["float"]) if len(entry) == 1 and entry.get("float") in ("nan", "inf", "-inf") else entry
    )


def _packed(entries: Any) -> dict[str, Any]:
    return {
        name: {"skops": embedding.dumps(v.estimator)} if isinstance(v, Embedded) else v
        for name, v in entries.items()
    }


def _unpacked(entries: Any, trusted: Collection[str]) -> dict[str, Any]:
    return {
        name: Embedded(embedding.loads(value["skops"], trusted))
        if isinstance(value, dict) and "skops" in value
        else value
        for name, value in entries.items()
    }


def _fields(model: FittedModel) -> dict[str, Any]:
    compressed, decoder, classes = model.compressed, model.rebuilt.decoder, model.compressed.classes
    return {
        "learner": compressed.learner,
        "settings": _packed(compressed.settings),
        "classes": None
        if classes is None
        else {"type": "str" if classes.dtype.kind == "U" else classes.dtype.name, "values": classes},
        "schema": compressed.schema.to_json(),
        "rows": len(compressed.rows),
        "cells": [
            [i, j, compressed.rows[i, j]] for i, columns in enumerate(decoder.cells()) for j in columns
        ],
        "labels": compressed.labels if decoder.reads_labels else None,
        "message": _packed(compressed.message),
        "theorem": compressed.theorem,
        "support": model.support,
        "counts": asdict(model.counts),
        "details": {name: value for name, value in model.details.items() if name != "tied_rules_"},
        "candidate": model.candidate and asdict(model.candidate),
        "choices": model.choices,
    }


def check_model_ending(path: FilePath) -> None:
    check_path("path", path)
    check_ending(path, "a model", ".json")


def write_model_file(saved: ModelFile, path: FilePath) -> None:
    check_model_ending(path)
    claims = {"certificate": asdict(saved.certificate), "data": asdict(saved.record)}
    fields = MODEL.seal(plain_json(_fields(saved.model) | claims))
    lines = (f" {json.dumps(name)}: {json.dumps(_marked(value))}" for name, value in fields.items())
    with replacing(path) as file:
        file.write(("{\n" + ",\n".join(lines) + "\n}\n").encode())


def _classes(entry: Any) -> Array | None:
    if entry is None:
        return None
    classes = np.array(entry["values"], _TYPES[entry["type"]])
    if classes.ndim != 1 or not len(classes) or len(set(classes.tolist())) < len(classes):
        raise ValueError("its classes are not a list of distinct labels")
    return classes


def _compressed(fields: dict[str, Any], trusted: Collection[str]) -> Compressed:
    schema, classes = Schema.from_json(fields["schema"]), _classes(fields["classes"])
    k, labels = (
        whole("the number of kept rows", fields["rows"], 0, MOST_CELLS // schema.width),
        fields["labels"],
    )
    cells = (
        (whole("a row", i, 0, k - 1), whole("a column", j, 0, schema.width - 1), v)
        for i, j, v in fields["cells"]
    )
    if labels is not None and classes is not None:
        labels = np.array([whole("a label", code, 0, len(classes) - 1) for code in labels], np.int32).reshape(
            k
        )
    elif labels is not None:
        labels = np.array(labels, np.float64).reshape(k)
    settings, message = _unpacked(fields["settings"], trusted), _unpacked(fields["message"], trusted)
    return Compressed(
        fields["learner"],
        settings,
        classes,
        schema,
        schema.rows_of(k, cells),
        labels,
        message,
        fields["theorem"],
    )


def _model(fields: dict[str, Any], compressed: Compressed) -> FittedModel:
    """The model, once its counts are known to be those of some sample."""
    strata = 1 if compressed.classes is None else len(compressed.classes)
    counts = Counts(
        **{
            name: np.array([whole("a count", n, 0, MOST_ROWS) for n in row]).reshape(strata)
            for name, row in fields["counts"].items()
        }
    )
    m, candidate = int(counts.rows.sum()), fields["candidate"]
    support = np.array([whole("a row number", row, 0, m - 1) for row in fields["support"]], np.intp)
    if candidate is not None:
        seed, groups = (
            whole("the seed", candidate["seed"], 0, 2**32),
            candidate["groups"] and whole("groups", candidate["groups"], 2, m),
        )
        listed = candidates(m, seed, groups, compressed.learner, bool(candidate["default"]))
        if (candidate := next((each for each in listed if asdict(each) == candidate), None)) is None:
            raise ValueError("it was not fitted in one of the ways that are listed in advance")
    details = {name: value for name, value in fields["details"].items() if name in ("p_", "outcome_counts_")}
    model = FittedModel(
        Reconstruction(compressed),
        support,
        counts,
        details,
        candidate,
        whole("choices", fields["choices"], 1),
    )
    if (
        not model.is_held_out
        and not len(support) == len(compressed.rows) == (counts.kept + counts.free).sum()
    ):
        raise ValueError("the row numbers do not match the kept rows")
    if np.any(np.diff(support) <= 0) or np.any(counts.free + counts.kept + counts.errors > counts.rows):
        raise ValueError("its counts are not those of any sample")
    return model


def read_model_file(path: FilePath, trusted: Collection[str] = ()) -> ModelFile:
    check_path("path", path)
    with Path(path).open("rb") as file:
        opening = file.read(1 << 16)
        if Path(path).stat().st_size > MOST_BYTES:
            raise LimitError(f"{path}: a model file may hold at most {MOST_BYTES:,} bytes")
        if b"{" not in opening[:64]:
            raise FormatError(path, "this is not a samplecomp model, which is a JSON file made by fit")
        text = opening + file.read()
    try:
        fields = MODEL.unseal(path, json.loads(text, object_hook=_unmarked))
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise FormatError(path, f"this is not valid JSON: {error}") from None
    trusted = [trusted] if isinstance(trusted, str) else trusted
    with MODEL.reading(path):
        try:
            fields, complete = from_version_1(fields) if fields["version"] == 1 else (fields, None)
            compressed = _compressed(fields, trusted)
            model = _model(fields, compressed if complete is None else complete(compressed))
        except embedding.UntrustedError as error:
            raise FormatError(path, str(error)) from None
        stated = Certificate(
            **fields["certificate"] | {"risk_bound": float(fields["certificate"]["risk_bound"])}
        )
        model.certificate(stated.delta)
        return ModelFile(model, stated, Record(**fields["data"]))


def as_estimator(model: FittedModel) -> "CompressionLearner":
    """The fitted scikit-learn estimator around a model."""
    from samplecomp.learners.certified import Certified

    compressed, candidate = model.compressed, model.candidate
    learner = learner_named(compressed.learner).from_settings(compressed.settings)
    if candidate is not None:
        given = learner.estimator if compressed.learner in PLAIN else learner
        aimed = {"risk": learner.risk, "delta": learner.delta} if compressed.learner == "regressor" else {}
        learner = Certified(None if candidate.default else given, candidate.seed, **aimed)
    return learner.adopt(model)  # type: ignore[no-any-return]


def fitted_model_of(model: Any) -> FittedModel:
    """The model in a fitted learner, as its `compressed_` now gives it."""
    if not isinstance(getattr(model, "model_", None), FittedModel):
        raise SampleCompError(f"expected a fitted learner of samplecomp, not {model!r:.60}")
    fitted: FittedModel = model.model_
    return (
        fitted
        if model.compressed_ is fitted.compressed
        else replace(fitted, rebuilt=Reconstruction(model.compressed_))
    )


def save_model(
    model: "CompressionLearner", path: FilePath, delta: float | None = None, *, choices: int = 1
) -> None:
    """Write a fitted model as JSON, with its certificate.

    Of the training data the file holds the cells that the model reads in its kept rows, and the texts that
    ten rows or more had in its columns. An estimator of another library is stored whole, with whatever rows
    it keeps.

    Parameters
    ----------
    model : CompressionLearner
    path : str or path
    delta, choices
        As for `CompressionLearner.certificate`.

    Examples
    --------
    >>> from samplecomp.learners import BoxClassifier
    >>> from tempfile import TemporaryDirectory
    >>> model = BoxClassifier().fit([[0], [2], [4], [9]], ["out", "in", "in", "out"])
    >>> with TemporaryDirectory() as folder:
    ...     save_model(model, f"{folder}/model.json")
    ...     load_model(f"{folder}/model.json").predict([[3]]).tolist()
    ['in']
    """
    fitted = fitted_model_of(model).paying_for(choices)
    write_model_file(ModelFile(fitted, fitted.certificate(fitted.level(delta))), path)


def load_model(path: FilePath, *, trusted: Collection[str] = ()) -> "CompressionLearner":
    """Rebuild a saved model. Its certificate is the file's claim until `check_model` has confirmed it.

    Parameters
    ----------
    path : str or path
        The file, which holds no pickle.
    trusted : collection of str
        Packages beyond scikit-learn whose estimators the file may hold, such as "xgboost" or "lightgbm".

    Returns
    -------
    CompressionLearner
        A fitted estimator, with every attribute of the one that was saved.

    Examples
    --------
    >>> load_model("examples/loans.csv")
    Traceback (most recent call last):
    samplecomp.errors.FormatError: examples/loans.csv: this is not a samplecomp model, ...
    """
    model = read_model_file(path, trusted).model
    with MODEL.reading(path):
        return as_estimator(model)
