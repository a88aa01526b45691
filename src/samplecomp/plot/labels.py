"""What a picture writes for points, sets and concepts."""

from collections.abc import Callable, Iterable, Sequence
from itertools import cycle, islice
from typing import Any
from unicodedata import east_asian_width

import numpy as np

from samplecomp.classes.domain import Point
from samplecomp.classes.words import Bits
from samplecomp.plot import tex
from samplecomp.plot.canvas import BLUE, GREEN, INK, RED
from samplecomp.plot.sheet import DIM, NORMAL, PAPER, SMALL, Key, Sheet, width
from samplecomp.runtime.text import braces, printable

# Dark enough to write with. No picture relies on colour alone.
_COLOURS = (BLUE, RED, GREEN, "#B4508A", "#B07D00", "#5B3FB0", "#6B4226", "#444444", "#00A0B8", "#B0102C")
_NAME, _KEY_NAME, _CONCEPT_NAME = 10, 64, 16  # These are the most letters that are shown.
_ROW, _DIGIT = 14.0, 0.60205 * NORMAL  # These are the height of a line, and the width of a monospaced digit.


def shortened(name: object, letters: int) -> str:
    """`name` as printable text, with its middle left out if it is longer than `letters`."""
    text = printable(name)
    return text if len(text) <= letters else f"{text[: letters // 2]}…{text[1 - letters // 2 :]}"


def estimated_width(text: str, size: float = SMALL, bold: bool = False) -> float:
    """About how wide a line of text will be in a broad font. This needs no matplotlib."""

    def em(c: str) -> float:
        if c in "mwMW@%…" or east_asian_width(c) in "WF":
            return 1.0
        return 0.34 if c in " ,.ijl" else 0.84 if c == "=" else 0.76 if c.isupper() or c > "~" else 0.64

    return size * sum(map(em, text)) * (1.1 if bold else 1)


class PointNames:
    """A short name and a colour for each point.

    Names that are long or could be misread in a set give way to x1, x2, ..., which `key` explains.
    `measure` gives the width of a text.
    """

    def __init__(
        self, points: Sequence[Point], letters: int = _NAME, measure: Callable[..., float] = width
    ) -> None:
        self.measure = measure
        own = [printable(point) for point in points]
        clear = all(name.strip() and len(name) <= letters and not set(name) & set(",{}=") for name in own)
        self.short = own if clear and len(set(own)) == len(own) else [f"x{j + 1}" for j in range(len(own))]
        self.colours = list(islice(cycle(_COLOURS), len(own)))
        self.halves = np.reshape([(measure(name) / 2 + 2, 0.65 * SMALL) for name in self.short], (-1, 2))
        self.renamed = self.short != own
        self.key: Key = [
            (colour, f"{short}: {shortened(name, _KEY_NAME)}" if self.renamed else short)
            for colour, short, name in zip(self.colours, self.short, own, strict=True)
        ]

    @property
    def needed_key(self) -> Key:
        """The key, for a picture that names every point where it draws it."""
        return self.key if self.renamed else []

    def set_text(self, kept: Bits, labels: Bits | None = None) -> str:
        """A set of points, with their `labels` if there are any."""
        sample = {self.short[j]: labels is not None and int(labels[j]) for j in np.flatnonzero(kept)}
        return braces(list(sample) if labels is None else sample) if sample else "∅"


def bits_text(labels: Iterable[Any]) -> str:
    """A concept as its labels."""
    return "".join(str(int(label)) for label in labels)


class Cards:
    """Boxes of one size, one for each concept: its own name, its labels, and its set, which is underlined.

    Attributes
    ----------
    half : array
        Half the width and half the height of each box.
    lines : dict
        The text of each box under "title", "bits" and "set", as far as the boxes have them.
    """

    def __init__(
        self,
        table: Bits,
        points: PointNames,
        sets: Bits | None = None,
        *,
        labeled: bool = False,
        with_bits: bool = True,
        with_set: bool = True,
        names: Sequence[object] | None = None,
        numbers: Sequence[int] | None = None,
    ) -> None:
        self._points, self._sets, self._numbers = points, sets, numbers
        self.lines = {"bits": [bits_text(row) for row in table]} if with_bits else {}
        if names is not None:
            self.lines = {"title": [shortened(name, _CONCEPT_NAME) for name in names]} | self.lines
        if sets is not None and with_set:
            pairs = zip(sets, table, strict=True)
            self.lines["set"] = [points.set_text(kept, row if labeled else None) for kept, row in pairs]
        self._tab = 0 if numbers is None else points.measure(str(max(numbers)), bold=True) + 9
        others = (
            points.measure(text) for kind, texts in self.lines.items() if kind != "bits" for text in texts
        )
        widest = max([_DIGIT * table.shape[1] * with_bits, *others])
        self.half = np.array([widest + self._tab + 10, _ROW * len(self.lines) + 6]) / 2

    def draw(
        self, sheet: Sheet, row: int, at: Any, fill: str = PAPER, prefix: str = "", framed: bool = True
    ) -> None:
        """The box of the concept in `row`."""
        fill, border = (fill, DIM) if framed else ("none", "none")
        with sheet.tikz.muted():
            self._draw_parts(sheet, row, at, fill, border, prefix)
        node, indent = f"{prefix}c{row + 1}", rf"\hspace*{{{self._tab:.0f}pt}}" * bool(self._tab)
        lines = [indent + self._source(sheet, kind, row) for kind in self.lines]
        sheet.tikz.concept(node, at, self.half, lines, fill, border)
        if self._numbers is not None:
            sheet.tikz.step(node, (self._tab / 2, self.half[1]), self._numbers[row], DIM)

    def _source(self, sheet: Sheet, kind: str, row: int) -> str:
        """One line of a box in LaTeX."""
        text = self.lines[kind][row]
        if kind != "bits":
            return tex.text(text)
        digits = list(text)
        for j in [] if self._sets is None else np.flatnonzero(self._sets[row]):
            digits[j] = rf"\kept{{{sheet.tikz.colour(self._points.colours[j])}}}{{{digits[j]}}}"
        return rf"\texttt{{{''.join(digits)}}}"

    def _draw_parts(self, sheet: Sheet, row: int, at: Any, fill: str, border: str, prefix: str) -> None:
        # An edge that has to pass under the box shows through, so that it is not read as ending there.
        sheet.box(
            at, self.half, fill if fill == "none" else f"{fill}D0", border, gid=f"{prefix}concept-{row}"
        )
        if self._numbers is not None:
            tab = (at[0] - self.half[0] + self._tab / 2, at[1])
            sheet.box(tab, (self._tab / 2, self.half[1]), DIM, DIM)
            sheet.text(tab, str(self._numbers[row]), colour=PAPER, bold=True, gid=f"{prefix}step-{row}")
        x, y = at[0] + self._tab / 2, at[1] + _ROW * (len(self.lines) - 1) / 2
        for kind, texts in self.lines.items():
            if kind == "bits":
                sheet.text((x, y), texts[row], NORMAL, mono=True, gid=f"{prefix}bits-{row}")
                for j in [] if self._sets is None else np.flatnonzero(self._sets[row]):
                    start = x + _DIGIT * (j - len(texts[row]) / 2)
                    under = [(start + 0.5, y - 6.2), (start + _DIGIT - 0.5, y - 6.2)]
                    sheet.line(under, self._points.colours[j], 1.7, zorder=4, gid=f"{prefix}mark-{row}-{j}")
            else:
                colour, drop = (INK, 1) if kind == "set" else (DIM, 0)
                sheet.text((x, y - drop), texts[row], colour=colour, gid=f"{prefix}{kind}-{row}")
            y -= _ROW
