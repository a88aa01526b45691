"""A stable scheme that the search has found. It lists the kept set of every sample."""

from typing import Any, Self

from numpy.typing import NDArray

from samplecomp.classes import ConceptClass
from samplecomp.classes.words import Bits, Ints, Words, from_integers, to_int64
from samplecomp.sat.problem import Problem, Samples
from samplecomp.schemes.lookup import LookupScheme
from samplecomp.schemes.storage import SchemeFile


class StableScheme(LookupScheme):
    """Several sets may serve a sample, and taking the first of them need not be stable.

    So `_choices` has the points to keep of each of the class's `_samples`.
    """

    stable = True
    _samples: Samples
    _choices: Words

    @classmethod
    def of_choices(cls, C: ConceptClass, problem: Problem, hypotheses: Ints, choices: Ints) -> Self:
        """The scheme for `C` with these hypotheses, which keeps these points of the samples of `problem`."""
        scheme = cls.of_solution(C, problem, hypotheses)
        scheme._samples, scheme._choices = problem.samples, from_integers(choices, problem.n)
        return scheme

    def _compress(self, points: Words, labels: Words) -> tuple[Words, Bits]:
        n = len(self.domain)
        places = self._samples.places(to_int64(points, n) << n | to_int64(labels, n))
        return self._choices[places], places >= 0

    def _stored(self) -> tuple[str, dict[str, NDArray[Any]]]:
        kind, arrays = super()._stored()
        return kind, arrays | {"choices": self._choices}

    @classmethod
    def load(cls, stored: SchemeFile) -> Self:
        """The scheme in a file."""
        scheme = super().load(stored)
        scheme._samples = Samples.of(scheme.concept_class)
        scheme._choices = stored.words("choices", len(scheme.domain), len(scheme._samples.keys))
        return scheme
