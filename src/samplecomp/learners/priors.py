"""Priors over messages. A prior both prices a message and refuses one that it does not count."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from math import log
from typing import Any

from samplecomp.bounds import log_choose, log_zeta
from samplecomp.errors import SampleCompError


class UnpaidMessageError(SampleCompError):
    """A message to which the prior gives no chance."""

    def __init__(self, what: str = "the message is not one that this learner sends") -> None:
        super().__init__(what)


def is_place(value: object, count: int) -> bool:
    """Whether `value` is one of the whole numbers from 0 to `count` - 1."""
    return type(value) is int and 0 <= value < count


class Prior(ABC):
    """Chances for the messages that may go with given kept rows. They sum to at most 1.

    References
    ----------
    M. Marchand and M. Sokolova, "Learning with decision lists of data-dependent features", JMLR 6, 2005.

    Examples
    --------
    >>> prior = Fields(column=OneOf(range(8)), above=OneOf([False, True]))
    >>> round(prior.log_chance({"column": 3, "above": True}), 3)  # ln(1 / 16)
    -2.773
    """

    @abstractmethod
    def log_chance(self, value: Any) -> float:
        """ln of the chance of `value`. It raises `SampleCompError` for a value that has none.

        Parameters
        ----------
        value : JSON value

        Returns
        -------
        float
        """

    def with_columns(self, n: int) -> "Prior | None":
        """The prior for a table of n columns, if it would pay for choosing any of those."""
        return None


class OneOf(Prior):
    """One of some values.

    Parameters
    ----------
    values : sequence, or mapping from values to their chances
        The values of a sequence are equally likely.

    Examples
    --------
    >>> round(OneOf({"small": 0.75, "large": 0.25}).log_chance("large"), 3)
    -1.386
    """

    def __init__(self, values: Any) -> None:
        if isinstance(values, Mapping) and sum(values.values()) > 1 + 1e-12:
            raise SampleCompError("the chances of a prior must sum to at most 1")
        self.values = values

    def log_chance(self, value: Any) -> float:
        if isinstance(value, list | dict) or value not in self.values:
            raise UnpaidMessageError
        return log(self.values[value] if isinstance(self.values, Mapping) else 1 / len(self.values))


class Integers(Prior):
    """A whole number j, with chance 1 / 2 at 0 and 1 / (2 (|j| + 1) (|j| + 2)) elsewhere.

    Parameters
    ----------
    limit : int
        The largest size that is accepted.

    Examples
    --------
    >>> round(Integers(100).log_chance(-1), 3)  # ln(1 / 12)
    -2.485
    """

    def __init__(self, limit: int) -> None:
        self.limit = limit

    def log_chance(self, value: Any) -> float:
        if type(value) is not int or abs(value) > self.limit:
            raise UnpaidMessageError
        return -log(2 * (abs(value) + 1) * (abs(value) + 2) if value else 2)


class Subsets(Prior):
    """An ascending list of s places, with chance z(s) / C(n, s), where z is `bounds.log_zeta`'s.

    Parameters
    ----------
    n : int
        The places are 0 to n - 1.

    Examples
    --------
    >>> round(Subsets(10).log_chance([2, 7]), 3)
    -6.502
    """

    def __init__(self, n: int) -> None:
        self.n = n

    def log_chance(self, value: Any) -> float:
        if not (
            isinstance(value, list)
            and all(is_place(j, self.n) for j in value)
            and value == sorted(set(value))
        ):
            raise UnpaidMessageError
        return log_zeta(len(value)) - log_choose(self.n, len(value))


class Fields(Prior):
    """A dict with just these keys, whose values are chosen independently. `Fields()` is the empty message.

    Parameters
    ----------
    **priors : Prior
        The prior of each key's value.

    Examples
    --------
    >>> Fields().log_chance({})
    0.0
    """

    def __init__(self, **priors: Prior) -> None:
        self.priors = priors

    def log_chance(self, value: Any) -> float:
        if not isinstance(value, Mapping) or set(value) != set(self.priors):
            raise UnpaidMessageError
        return sum((prior.log_chance(value[name]) for name, prior in self.priors.items()), 0.0)


class Either(Prior):
    """One of several priors, chosen by chance. A value is priced by the first that counts it.

    Parameters
    ----------
    *parts : (float, Prior)
        Each prior after its chance.

    Examples
    --------
    >>> round(Either((0.5, Fields()), (0.5, Fields(sides=Subsets(4)))).log_chance({}), 3)
    -0.693
    """

    def __init__(self, *parts: tuple[float, Prior]) -> None:
        self.chances, self.priors = (
            OneOf(dict(enumerate(part[0] for part in parts))),
            [part[1] for part in parts],
        )

    def log_chance(self, value: Any) -> float:
        for i, prior in enumerate(self.priors):
            with suppress(UnpaidMessageError):
                return self.chances.log_chance(i) + prior.log_chance(value)
        raise UnpaidMessageError


class Recomputed(Prior):
    """Any value, at no cost: a function of the kept rows, which a check computes again."""

    def log_chance(self, value: Any) -> float:
        return 0.0
