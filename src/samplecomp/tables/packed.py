"""Tables of zeros and ones that are too large for a byte a cell."""

from copy import copy
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from samplecomp.errors import SampleCompError
from samplecomp.runtime.arguments import choice, whole
from samplecomp.runtime.threads import slices


class PackedBits:
    """A table of zeros and ones at eight cells a byte, which the rule learners read where it lies.

    Parameters
    ----------
    packed : ndarray or memory map of uint8
        What `numpy.packbits` gives for the table.
    count : int, optional
        The length of the packed axis before packing. By default eight times its length now.
    axis : {0, 1}
        The axis that was packed.
    bitorder : {"big", "little"}
        As for `numpy.packbits`.

    Attributes
    ----------
    shape : tuple of int
        The rows and the columns of the table.

    Examples
    --------
    >>> X = PackedBits(np.packbits([[0, 1, 1], [1, 0, 1]], axis=1), 3)
    >>> X.shape, X[:, 1].tolist()
    ((2, 3), [1, 0])
    """

    dtype = np.dtype(np.uint8)

    def __init__(
        self, packed: Any, count: int | None = None, *, axis: int = 1, bitorder: str = "big"
    ) -> None:
        if not isinstance(packed, np.ndarray) or packed.dtype != np.uint8 or packed.ndim != 2:
            raise SampleCompError(
                "`packed` must be a two-dimensional array of uint8, as numpy.packbits gives"
            )
        self.packed, self.axis = np.asarray(packed), whole("axis", axis, 0, 1)
        self.bitorder: Any = choice("bitorder", bitorder, ["big", "little"])
        room = 8 * packed.shape[self.axis]
        count = room if count is None else whole("count", count, max(room - 7, 0), room)
        self.shape = self._whole = (len(packed), count) if self.axis else (count, packed.shape[1])
        self._rows: NDArray[np.intp] | None = None  # the rows of `packed` that the table has, if not all

    def __len__(self) -> int:
        return self.shape[0]

    def _part(self, rows: NDArray[np.intp]) -> Self:
        """The table of some rows, with no copy."""
        part = copy(self)
        part._rows, part.shape = rows if self._rows is None else self._rows[rows], (len(rows), self.shape[1])
        return part

    def _compact(self) -> "PackedBits":
        """The same table, with just its own rows in `packed`."""
        if self._rows is None:
            return self
        m, n = self.shape
        packed = np.empty(((m + 7) // 8, n), np.uint8)
        for part in slices(n, 1 + (1 << 24) // self._whole[0]):
            packed[:, part] = np.packbits(self[:, part], axis=0)
        return PackedBits(packed, m, axis=0)

    def __getitem__(self, key: Any) -> NDArray[np.uint8]:
        """Some rows, as in `X[rows]`, or some columns, as in `X[:, columns]`, at a byte a cell."""
        axis, chosen = (1, key[1]) if isinstance(key, tuple) else (0, key)
        places = (
            np.arange(*chosen.indices(self.shape[axis])) if isinstance(chosen, slice) else np.asarray(chosen)
        )
        flat = places.reshape(-1).astype(np.intp)
        flat = flat if axis or self._rows is None else self._rows[flat]
        if axis == self.axis:
            shifts = (flat & 7 if self.bitorder == "little" else 7 - (flat & 7)).astype(np.uint8)
            cells = self.packed.take(flat >> 3, axis) >> (shifts if axis else shifts[:, None]) & 1
        else:
            count = self._whole[self.axis]
            cells = np.unpackbits(self.packed.take(flat, axis), self.axis, count, self.bitorder)
        cells = cells[self._rows] if axis and self._rows is not None else cells
        return np.asarray(cells if places.ndim else cells.squeeze(axis), np.uint8)
