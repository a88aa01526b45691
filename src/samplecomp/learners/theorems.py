"""The theorems that turn a model's counts into a bound."""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from math import exp
from typing import ClassVar

from samplecomp import bounds
from samplecomp.learners.priors import Fields, Prior

# The delta at which a search compares bounds. A certificate may then be asked for at any other.
SEARCH_DELTA = 0.05


@dataclass(frozen=True)
class Theorem(ABC):
    """A bound, with the prior that pays for the message.

    Parameters
    ----------
    prior : Prior
        By default there is no message.
    share : float
        The part of delta that this theorem gets. The shares of all that a learner may claim sum to at most 1.

    Attributes
    ----------
    name : str
        The function in `samplecomp.bounds` that gives the bound.
    replays : bool
        Whether it is a theorem about the learner, so that a check must run the learner again.

    Examples
    --------
    >>> round(BinomialTail().bound(1000, 2, 10, 0.05, 0.0), 4)
    0.0406
    """

    name: ClassVar[str]
    replays: ClassVar[bool]
    prior: Prior = field(default_factory=Fields)
    share: float = 1.0

    @abstractmethod
    def bound(self, m: int, k: int, errors: int, delta: float, log_chance: float) -> float:
        """The bound for m rows, k of them kept, at the part exp(`log_chance`) of `delta`.

        Parameters
        ----------
        m, k, errors : int
            The errors are those on the rows that are not kept.
        delta, log_chance : float

        Returns
        -------
        float
        """


class BinomialTail(Theorem):
    """The rows that are not kept are a test set for each choice of kept rows and message.

    It holds however the learner chose them. The parameters are those of `Theorem`.

    References
    ----------
    F. Laviolette, M. Marchand and M. Shah, "Margin-sparsity trade-off for the Set Covering Machine", ECML
    2005.

    Examples
    --------
    >>> BinomialTail(share=0.5).name
    'binomial_tail'
    """

    name, replays = "binomial_tail", False

    def bound(self, m: int, k: int, errors: int, delta: float, log_chance: float) -> float:
        return bounds.binomial_tail(m, k, errors, delta, log_chance)


class WaitAndJudge(Theorem):
    """The bound for a compression with the preference property, in which an error counts as a kept row.

    Preference means that deleting rows which are neither kept nor wrong changes nothing. Each message must
    stand for one such compression. The parameters are those of `Theorem`.

    References
    ----------
    M. Campi and S. Garatti, "Compression, generalization and learning", JMLR 24, 2023.

    Examples
    --------
    >>> round(WaitAndJudge().bound(500, 7, 0, 0.01, 0.0), 4)
    0.0396
    """

    name, replays = "wait_and_judge", True

    def bound(self, m: int, k: int, errors: int, delta: float, log_chance: float) -> float:
        level = delta * exp(log_chance)
        return bounds.wait_and_judge(m, k + errors, level) if level > 1e-300 else 1.0


class NoTheorem(Theorem):
    """For a model that may depend on its rows in any way, so that only held-out rows can certify it."""

    name, replays = "none", True

    def bound(self, m: int, k: int, errors: int, delta: float, log_chance: float) -> float:
        return 1.0
