"""Confirming a model's certificate on the data, and saying what no check can confirm."""

import warnings
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from samplecomp.bounds import Certificate
from samplecomp.bounds.certificate import upper_digits
from samplecomp.errors import SampleCompError
from samplecomp.learners.compressed import Array, Compressed, Embedded, plain_json
from samplecomp.learners.decoder import learner_named
from samplecomp.learners.fitted import FittedModel, Sample
from samplecomp.learners.holding_out import fit_candidate
from samplecomp.learners.labels import encode_labels, label_vector
from samplecomp.learners.splits import group_codes
from samplecomp.learners.storage import fitted_model_of
from samplecomp.runtime.text import listed
from samplecomp.tables.table import Table

if TYPE_CHECKING:
    from samplecomp.learners.base import CompressionLearner


@dataclass(frozen=True)
class Verdict:
    """The result of a check, which is true when the certificate stands.

    Attributes
    ----------
    certificate : Certificate or None
        The certificate that the data gives.
    problem : str or None
        Why it does not stand.
    replayed : bool
        Whether the learner was run again.
    confirmed, trusted : list of str
        What the check has shown, and all that it had to take on trust.

    Examples
    --------
    >>> bool(Verdict(None, "the data has 9 rows, and the model was fitted on 10"))
    False
    """

    certificate: Certificate | None
    problem: str | None = None
    replayed: bool = False
    confirmed: list[str] = field(default_factory=list)
    trusted: list[str] = field(default_factory=list)

    def __bool__(self) -> bool:
        return self.problem is None


class NotConfirmedError(SampleCompError):
    """Why a certificate does not stand."""


def derived_table(model: FittedModel, table: Table) -> Table:
    """The model's columns under the schema that the data itself shows, given what its maker declared."""
    schema, cells = model.compressed.schema, model.rebuilt.decoder.training_cells(table)
    if not schema.learnt:
        return Table(cells, schema)
    given = {name: getattr(table.cells.options, name) for name in ("decimal", "day_first")}
    given = {name: value for name, value in given.items() if value is not None}
    options = replace(cells.options, **{"text": (), "identifiers": True, **schema.declared, **given})
    with warnings.catch_warnings(action="ignore"):
        return Table.learn(replace(cells, options=options))


def _require_same_types(model: FittedModel, other: Compressed | Table) -> None:
    ours, theirs = model.compressed.schema, other.schema
    for j in sorted({*model.rebuilt.decoder.columns, *ours.left_out, *theirs.left_out}):
        if (types := {ours[j].type, theirs[j].type}) != {"number", "boolean"} and len(types) > 1:
            raise NotConfirmedError(
                f"the data gives column {ours.name(j)!r} the type {theirs[j].type}, and the model "
                f"{ours[j].type}"
            )


def _read_cells(model: FittedModel, rows: Array, labels: Array | None) -> list[str]:
    """What the decoder reads of each row, as text in which NaN equals itself."""
    decoder = model.rebuilt.decoder
    marks = labels.tolist() if labels is not None and decoder.reads_labels else [None] * len(rows)
    return [
        repr([[c if isinstance(c, str | None) else float(c) + 0.0 for c in row[list(read)]], mark])
        for row, read, mark in zip(rows, decoder.cells(), marks, strict=True)
    ]


def _recount(model: FittedModel, sample: Sample) -> FittedModel:
    """The model that the same rows of this sample give, with the same message."""
    claimed, support = model.compressed, model.support
    labels = None if claimed.labels is None else sample.targets[support]
    pairs = zip(
        support,
        _read_cells(model, claimed.rows, claimed.labels),
        _read_cells(model, sample.table.take(support), labels),
        strict=True,
    )
    for row in (row for row, ours, theirs in pairs if ours != theirs):
        raise NotConfirmedError(
            f"row {row + 1:,} of the data, counting from 1, is not the row that the model kept"
        )
    sample = replace(sample, table=sample.table.under(claimed.schema))
    return sample.keep(support, claimed.message, labeled=labels is not None, theorem=claimed.theorem)


def _replay(model: FittedModel, sample: Sample, groups: Any) -> FittedModel:
    """The model that the learner gives when it is run again, which must be the same one."""
    claimed, compress = model.compressed, type(model.rebuilt.decoder).search
    if compress is None:
        learner = learner_named(claimed.learner).from_settings(claimed.settings)
        compress, sample = learner.compress, replace(sample, settings=plain_json(learner.settings()))
    if claimed.settings.get("risk") and not model.is_held_out:
        # The price of the schema limits the rows left outside, and a copy of the data may be spelt otherwise.
        sample = replace(sample, table=sample.table.under(claimed.schema))
    again = fit_candidate(sample, compress, model.candidate, groups) if model.candidate else compress(sample)
    found = again.compressed
    if not (
        (found.theorem, set(found.message), len(found.rows))
        == (claimed.theorem, set(claimed.message), len(claimed.rows))
        and all(
            (_is_close if name in model.rebuilt.decoder.rounded else _is_same)(value, found.message[name])
            for name, value in claimed.message.items()
        )
        and sorted(_read_cells(model, claimed.rows, claimed.labels))
        == sorted(_read_cells(model, found.rows, found.labels))
    ):
        raise NotConfirmedError("the learner, run again on the data, does not give this model")
    _require_same_types(model, found)
    return again


def _is_close(ours: Any, theirs: Any) -> bool:
    """Whether two numbers, or two arrays, differ by no more than another machine's rounding."""
    ours, theirs = np.asarray(ours, np.float64), np.asarray(theirs, np.float64)
    scale = np.abs(theirs[np.isfinite(theirs)]).max(initial=0)
    return ours.shape == theirs.shape and bool(np.allclose(ours, theirs, rtol=0, atol=1e-6 * scale))


def _is_same(ours: Any, theirs: Any) -> bool:
    if not isinstance(ours, Embedded):
        return bool(ours == theirs)
    from samplecomp.learners.estimators.comparing import same_state

    return same_state(ours.estimator, theirs.estimator)


def _hidden_arrays(model: FittedModel) -> list[str]:
    embedded = [
        value.estimator for value in model.compressed.settings.values() if isinstance(value, Embedded)
    ]
    if not embedded:
        return []
    from samplecomp.learners.estimators.settings import arrays_in

    return [name for estimator in embedded for name in arrays_in(estimator)]


def _spelled(keywords: Mapping[str, Any]) -> str:
    return ", ".join(f"{name}={value!r}" for name, value in keywords.items() if value is not None)


def assumptions(model: FittedModel) -> Iterator[str]:
    """All that a certificate rests on beyond the data and the model."""
    compressed, candidate = model.compressed, model.candidate
    if candidate and candidate.groups:
        yield "the groups are independent draws from one population, and a new row is from a new group"
    else:
        yield "the rows are independent draws from the population that the model will meet"
    yield "no row, column or cell was changed in the light of this data, and no column gives the answer away"
    settings = _spelled(compressed.settings)
    picked = f"were one of at most {model.choices:,} listed" if model.choices > 1 else "were fixed"
    yield f"the learner and its settings {picked} before the data was seen: {compressed.learner}({settings})"
    if candidate or compressed.settings.get("pretrain"):
        seed = f"the seed {candidate.seed}" if candidate else "the seed"
        yield f"{seed} and the order of the rows were not chosen by their result"
    if declared := compressed.schema.declared:
        yield f"the way to read the columns was fixed beforehand: {_spelled(declared)}"
    if any(isinstance(value, Embedded) for value in compressed.message.values()):
        yield "the estimator's code answers each row by itself, and holds nothing of this data until fitted"
    if compressed.classes is not None:
        yield f"the classes were known beforehand: {listed(compressed.classes.tolist())}"


def confirm(
    model: FittedModel, table: Table, targets: Array, groups: Any, trusted: Collection[str]
) -> tuple[bool, list[str]]:
    """Whether the learner had to be run again, and what has been shown. It raises `NotConfirmedError`."""
    claimed, candidate, m = model.compressed, model.candidate, int(model.counts.rows.sum())
    sample = Sample(table, targets, claimed.classes, claimed.learner, claimed.settings)
    if len(targets) != m:
        raise NotConfirmedError(f"the data has {len(targets):,} rows, and the model was fitted on {m:,}")
    if (claimed.classes is not None and (targets < 0).any()) or not np.array_equal(
        sample.count(), model.counts.rows
    ):
        raise NotConfirmedError(
            "the data's classes, or their sizes, are not those that the model was fitted on"
        )
    if (None if groups is None else int(group_codes(groups, m).max()) + 1) != (
        candidate and candidate.groups
    ):
        raise NotConfirmedError("the data's `groups` are not those that the model was fitted with")
    if arrays := [name for name in _hidden_arrays(model) if name not in trusted]:
        raise NotConfirmedError(
            f"the estimator's setting {arrays[0]} holds an array, which may have been learnt from this data; "
            f"if you know that it was not, name {arrays[0]} in `trusted`"
        )
    steps, replays = [], model.is_held_out or model.rebuilt.theorem.replays
    if not model.is_held_out:
        _require_same_types(model, table)
        found = _recount(model, sample)
        steps.append("the model was rebuilt from rows of this data, and makes the errors stated")
    if replays:
        found = _replay(model, sample, groups)
        on = " on its fitting rows alone" * model.is_held_out
        steps.append(
            f"the learner was run again{on}, and gave the same model"
            + " with the errors stated" * model.is_held_out
        )
    ours, theirs = model.counts, found.counts
    if not np.array_equal(ours.errors, theirs.errors):
        raise NotConfirmedError(
            f"the errors{' in each class' * (claimed.classes is not None)} are {theirs.errors.tolist()}, "
            f"and the model claims {ours.errors.tolist()}"
        )
    if not np.array_equal(ours.free, theirs.free) or (
        claimed.schema.learnt and not np.array_equal(ours.kept, theirs.kept)
    ):
        raise NotConfirmedError("the model does not count its kept rows as the data does")
    return replays, steps + [
        "the columns have the types that the model reads them by"
    ] * claimed.schema.learnt


def targets_of(model: "CompressionLearner", y: Any, m: int) -> Array:
    """`y` as a fitted model's decoder takes it. A label that is none of its classes is -1."""
    if (classes := model.compressed_.classes) is None:
        return model.encode(y, m)[1]
    found, codes = encode_labels(label_vector(y))
    known = {label: code for code, label in enumerate(classes.tolist())}
    return np.array([known.get(label, -1) for label in found.tolist()], np.int32)[codes]


def check_model(
    model: "CompressionLearner",
    X: Any,
    y: Any = None,
    delta: float | None = None,
    *,
    choices: int = 1,
    groups: Any = None,
    trusted: Collection[str] = (),
) -> Verdict:
    """Recompute a model's certificate from its training data.

    The schema is derived again, the kept rows must be rows of the data, and the model rebuilt from them must
    make the errors claimed. Where the bound is a theorem about the learner, or rests on rows held out, the
    learner is run again and must give the same model.

    Parameters
    ----------
    model : CompressionLearner
        A fitted or loaded model.
    X, y, groups
        What it was fitted on.
    delta, choices
        As for `CompressionLearner.certificate`.
    trusted : collection of str
        An estimator's settings that hold arrays, if you know that those were not learnt from this data.

    Returns
    -------
    Verdict

    Examples
    --------
    >>> from samplecomp.learners import BoxClassifier
    >>> X, y = [[0], [2], [3], [4], [9]], [0, 1, 1, 1, 0]
    >>> model = BoxClassifier().fit(X, y)
    >>> bool(check_model(model, X, y))
    True
    >>> check_model(model, [[0], [2], [3], [5], [9]], y).problem
    'row 4 of the data, counting from 1, is not the row that the model kept'
    """
    fitted = fitted_model_of(model).paying_for(choices)
    certificate, schema = fitted.certificate(delta := fitted.level(delta)), fitted.compressed.schema
    table = fitted.rebuilt.read(X)
    targets = targets_of(model, y, len(table))
    if len(table) != len(targets):
        raise SampleCompError(f"X has {len(table):,} samples and y has {len(targets):,} labels")
    try:
        if (name := str(getattr(y, "name", None))) in (schema.names or ()) and np.array_equal(
            np.asarray(X[y.name]), np.asarray(y)
        ):
            raise NotConfirmedError(f"the target, {name!r}, is among the model's columns")
        replayed, steps = confirm(fitted, derived_table(fitted, table), targets, groups, trusted)
    except NotConfirmedError as problem:
        return Verdict(None, str(problem), "run again" in str(problem))
    others = [name for name in table.cells.names or () if schema.names and name not in set(schema.names)]
    return Verdict(
        certificate, None, replayed, steps, [*assumptions(fitted), *unoffered(fitted, others, delta)]
    )


def unoffered(model: FittedModel, names: list[str], delta: float) -> list[str]:
    """The line on the data's columns that the learner was not given, with the bound that counts them too."""
    if not names:
        return []
    line, compressed = f"the columns {listed(names)} were left out before the data was seen", model.compressed
    prior = model.rebuilt.theorem.prior
    if not model.is_held_out and (wider := prior.with_columns(compressed.schema.width + len(names))):
        log_chance = (
            model.log_chance(delta, 1)
            + wider.log_chance(compressed.message)
            - prior.log_chance(compressed.message)
        )
        own = model.certificate(delta)
        bound = model.rebuilt.theorem.bound(own.m, own.kept, own.errors, delta, log_chance)
        line += f" (else the bound is {upper_digits(bound)})"
    return [line]
