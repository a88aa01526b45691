"""The widest margin, rebuilt from its essential support vectors."""

from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from samplecomp.learners.compressed import Array, Compressed, Floats
from samplecomp.learners.fitted import FittedModel
from samplecomp.learners.geometry.base import Points, SurfaceClassifier
from samplecomp.learners.geometry.guide import Features, guiding_sample, standardised
from samplecomp.learners.geometry.hyperplanes import Hyperplane, KernelMargin, LinearMargin
from samplecomp.learners.geometry.programs import solve
from samplecomp.learners.geometry.shape import Forms, Shape
from samplecomp.learners.priors import Fields, Integers
from samplecomp.learners.theorems import WaitAndJudge
from samplecomp.runtime.arguments import choice, real, whole
from samplecomp.working_set import Rows

_KERNEL_ROWS = 500
_MOST_EXPONENT = 1000


def _learns_gamma(settings: Mapping[str, Any]) -> bool:
    return bool(settings["kernel"] != "linear" and settings["gamma"] == "scale")


def _program(settings: Mapping[str, Any], message: Mapping[str, Any]) -> LinearMargin | KernelMargin:
    if settings["kernel"] == "linear":
        return LinearMargin(settings["max_kept"] or np.inf)
    gamma = 2.0 ** message["log2_gamma"] if _learns_gamma(settings) else settings["gamma"]
    degree = settings["degree"] if settings["kernel"] == "poly" else None
    return KernelMargin(settings["max_kept"] or _KERNEL_ROWS, gamma, degree, settings["coef0"])


class Halfspace(Shape):
    """The side of the widest margin that holds the second class."""

    @classmethod
    def message_forms(cls, compressed: Compressed, n: int) -> Forms:
        return [(1.0, {"log2_gamma": Integers(_MOST_EXPONENT)} if _learns_gamma(compressed.settings) else {})]

    @classmethod
    def exact_theorem(cls, compressed: Compressed) -> WaitAndJudge:
        return WaitAndJudge(
            Fields(**cls.message_forms(compressed, 0)[0][1]), 0.5
        )  # a compression for each gamma

    def build(self) -> None:
        self.plane = _program(self.compressed.settings, self.compressed.message).surface(
            self.points, self.signs
        )

    def shape_scores(self, block: Floats) -> Floats:
        # Rows of whole numbers can lie exactly on the plane. Rounding must not choose their class, or the
        # errors would differ from one machine to the next.
        scores = self.plane.scores(block)
        scores -= self.plane.tolerance
        return scores

    def shape_lines(self) -> list[str]:
        plane, definitions = self.plane, []
        if isinstance(plane, Hyperplane):
            terms = [
                f"  {weight:+} * {name}"
                for weight, name in zip(plane.weights.tolist(), self.names, strict=True)
                if weight
            ]
        else:
            kernel, pairs = plane.kernel, zip(plane.multipliers.tolist(), plane.centres.tolist(), strict=True)
            terms = [f"  {weight:+} * K({', '.join(map(repr, centre))})" for weight, centre in pairs]
            formula = (
                f"exp(-{kernel.gamma!r} * |x - z|^2)"
                if kernel.degree is None
                else f"({kernel.gamma!r} * x . z + {kernel.coef0!r})^{kernel.degree}"
            )
            definitions = [f"where K(z) = {formula} and x = ({', '.join(self.names)})"]
        last = f"  {plane.intercept - plane.tolerance:+} > 0"
        return [f"{self.label(1)} if", *terms, last, f"else {self.label(0)}", *definitions]

    def attributes(self) -> dict[str, Any]:
        if self.constant is None:
            margin, intercept, weights = (
                self.plane.margin,
                self.plane.intercept,
                getattr(self.plane, "weights", None),
            )
        else:
            margin, intercept, weights = 0.0, 2.0 * self.constant - 1, np.zeros(len(self.columns))
        linear = (
            {"coef_": self.by_column(weights, 0.0)[None]}
            if weights is not None and self.compressed.settings["kernel"] == "linear"
            else {}
        )
        return {"margin_": margin, "intercept_": np.array([intercept]), **linear}

    def report(self) -> dict[str, Any]:
        return {"margin": self.attributes()["margin_"]}


class MaxMarginClassifier(SurfaceClassifier, name="margin"):
    """The hyperplane of widest margin, kept as its essential support vectors: at most D + 1 rows.

    On separable data it is the exact hard-margin support vector machine. On other data, it is the widest
    margin on the rows that remain when some are set aside, and its errors count in the certificate.

    Parameters
    ----------
    kernel : {"linear", "rbf", "poly"}
        As in scikit-learn. With a kernel the kept rows may outnumber the columns.
    gamma : float or "scale"
        "scale" takes the power of 2 nearest to 1 / (the sum of the columns' variances), or to
        1 / (the mean squared length of a row) for "poly", and the certificate pays for that choice.
    degree, coef0
        The kernel "poly" is (gamma x . z + coef0)^degree.
    max_kept : int, optional
        Set rows aside rather than keep more than this. By default 500 with a kernel, and no limit without.
    missing : float or "refuse", optional
        The number to read in place of a gap. By default a gap takes the value of a typical row and sets an
        extra coordinate to 1, and is refused in a column that had none in training.

    Attributes
    ----------
    margin_ : float
        The distance from the hyperplane to the kept rows; 0 for a constant model.
    coef_, intercept_ : arrays of shape (1, D) and (1,)
        The hyperplane, scaled to score 1 or -1 on the kept rows. `coef_` is for the linear kernel only.

    References
    ----------
    M. Campi and S. Garatti, "Compression, generalization and learning", JMLR 24, 2023.

    Examples
    --------
    >>> model = MaxMarginClassifier().fit([[0, 0], [1, 5], [3, 0], [6, 1]], [0, 1, 1, 1])
    >>> model.support_.tolist(), round(model.margin_, 4)
    ([0, 1, 2], 1.3927)
    """

    decoder = Halfspace

    def __init__(
        self,
        kernel: str = "linear",
        *,
        gamma: float | str = "scale",
        degree: int = 3,
        coef0: float = 1.0,
        max_kept: int | None = None,
        missing: float | str | None = None,
    ) -> None:
        self.kernel, self.gamma, self.degree, self.coef0 = kernel, gamma, degree, coef0
        self.max_kept, self.missing = max_kept, missing

    def settings(self) -> dict[str, Any]:
        choice("kernel", self.kernel, ["linear", "rbf", "poly"])
        if self.gamma != "scale":
            real("gamma", self.gamma, above=0, alternative='"scale"')
        whole("degree", self.degree, 1, 100)
        real("coef0", self.coef0, least=0)
        if self.max_kept is not None:
            real("max_kept", self.max_kept, least=2, alternative="None")
        return super().settings()

    def _message(self, rows: Rows) -> dict[str, int]:
        if not _learns_gamma(self.get_params()):
            return {}
        sample = rows.take(guiding_sample(*rows.shape))
        size = (sample.var(axis=0) if self.kernel == "rbf" else np.square(sample).mean(axis=0)).sum()
        return {
            "log2_gamma": round(np.clip(-np.log2(size), -_MOST_EXPONENT, _MOST_EXPONENT) if size > 0 else 0)
        }

    def separate(self, points: Points, signs: Array, hint: Array | None) -> Iterable[FittedModel]:
        message = self._message(points.rows)
        basis = solve(_program(points.sample.settings, message), points.rows, signs, hint)
        return (
            []
            if basis is None
            else [points.keep(basis.support, message, exact=basis.unique and hint is None)]
        )

    def parameter_count(self, width: int) -> float:
        return super().parameter_count(width) if self.kernel == "linear" else np.inf

    def features(self, rows: Rows) -> Features:
        program, sample = (
            _program(self.get_params(), self._message(rows)),
            rows.take(guiding_sample(*rows.shape)),
        )
        return program.features(sample) if isinstance(program, KernelMargin) else standardised(sample)
