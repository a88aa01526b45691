"""A drawing whose unit is the typographer's point, so that the room for each text is known beforehand.

The page is cut to fit when the drawing is done. Parts carry ids, which an SVG file keeps. Each part is drawn
with matplotlib and written down in TikZ.
"""

import textwrap
from collections.abc import Sequence
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from samplecomp.plot import tex
from samplecomp.plot.canvas import INK, figure_on, lines_of
from samplecomp.plot.tikz import Tikz

if TYPE_CHECKING:
    from matplotlib.figure import Figure
    from matplotlib.font_manager import FontProperties

Floats = NDArray[np.float64]
Key = Sequence[tuple[str, str]]  # A key lists colours, each with its meaning.

DIM, FAINT, PAPER = "#555555", "#C4C4C4", "#FFFFFF"
SMALL, NORMAL = 9.5, 11.0
ARROW = 9.0
_MARGIN, _LINE, _LONGEST_TITLE = 14.0, 15.0, 560.0


def _font(size: float, mono: bool, bold: bool) -> "FontProperties":
    from matplotlib import rcParams
    from matplotlib.font_manager import FontProperties

    family = "DejaVu Sans Mono" if mono else rcParams["font.family"]
    return FontProperties(family=family, size=size, weight="bold" if bold else "normal")


def width(text: str, size: float = SMALL, mono: bool = False, bold: bool = False) -> float:
    """How wide a line of text will be."""
    return _width(text, _font(size, mono, bold)) if text else 0.0


@lru_cache(maxsize=1024)
def _width(text: str, font: "FontProperties") -> float:
    from matplotlib.textpath import text_to_path

    return float(text_to_path.get_text_width_height_descent(text, font, ismath=False)[0])


def tint(colour: str, strength: float = 0.2) -> str:
    """A paler colour, to write on."""
    return "#" + bytes(round(255 - strength * (255 - part)) for part in bytes.fromhex(colour[1:])).hex()


def reach(half: Floats, direction: Floats) -> float:
    """How many steps of `direction` lead from the middle of a box to its border."""
    return float(1 / np.max(np.abs(direction) / half))


class TakenAreas:
    """Upright rectangles that are taken."""

    def __init__(self) -> None:
        self._middles, self._halves = np.zeros((0, 2)), np.zeros((0, 2))

    def add(self, middles: Any, half: Any) -> None:
        """Take a rectangle of the half size `half` around each of `middles`."""
        middles = np.reshape(middles, (-1, 2))
        self._middles = np.vstack([self._middles, middles])
        self._halves = np.vstack([self._halves, np.broadcast_to(half, middles.shape)])

    def free(self, middles: Floats, half: Any) -> NDArray[np.bool_]:
        """For each of `middles`, whether a rectangle around it meets none that is taken."""
        apart = np.abs(middles[:, None] - self._middles) >= self._halves + half
        return np.asarray(apart.any(axis=2).all(axis=1))


class Sheet:
    """Lines lie under boxes, and boxes under text. `low` and `high` are the corners of all that is drawn.

    A user's `title` and `caption` take the place of the picture's own title and notes.
    """

    def __init__(self, title: str | None = None, caption: str | None = None) -> None:
        self._title, self._caption, self.tikz = lines_of("title", title), lines_of("caption", caption), Tikz()
        self._figure, self._ax = figure_on(None, (1, 1))
        self.low, self.high = np.full(2, np.inf), np.full(2, -np.inf)

    def _cover(self, places: Any, half: Any = 0.0) -> None:
        places = np.reshape(places, (-1, 2))
        self.low = np.minimum(self.low, (places - half).min(axis=0))
        self.high = np.maximum(self.high, (places + half).max(axis=0))

    def text(
        self,
        at: Any,
        text: str,
        size: float = SMALL,
        colour: str = INK,
        *,
        align: str = "center",
        mono: bool = False,
        bold: bool = False,
        gid: str | None = None,
    ) -> None:
        """One line of text, with the middle of its digits at the height of `at`. Nothing in it is typeset."""
        half = width(text, size, mono, bold) / 2
        self._cover((at[0] + {"left": half, "center": 0, "right": -half}[align], at[1]), (half, 0.6 * size))
        literal: dict[str, Any] = {"parse_math": False, "usetex": False}
        font, base = _font(size, mono, bold), at[1] - 0.36 * size
        self._ax.text(at[0], base, text, font=font, color=colour, ha=align, zorder=5, gid=gid, **literal)
        self.tikz.text((at[0], base), text, size, colour, align, bold)

    def box(
        self, at: Any, half: Any, fill: str, border: str = "none", corner: float = 4.0, **style: Any
    ) -> None:
        """A rectangle around `at`, with round corners."""
        from matplotlib.patches import FancyBboxPatch

        self._cover(at, half)
        (x, y), (wide, tall) = np.subtract(at, half), np.multiply(half, 2)
        shape, style = f"round,pad=0,rounding_size={corner}", {"linewidth": 0.9, "zorder": 3} | style
        self._ax.add_artist(FancyBboxPatch((x, y), wide, tall, shape, fc=fill, ec=border, **style))
        self.tikz.box((x, y), (x + wide, y + tall), corner, fill, border, style["linewidth"], style["zorder"])

    def dot(self, at: Any, radius: float, fill: str, border: str = "none", **style: Any) -> None:
        """A circle around `at`."""
        from matplotlib.patches import Circle

        self._cover(at, radius)
        self._ax.add_artist(Circle(at, radius, fc=fill, ec=border, **{"zorder": 4} | style))
        self.tikz.dot(at, radius, fill, border, style.get("linewidth", 1), 4)

    def line(self, places: Any, colour: str, thickness: float = 1.6, **style: Any) -> None:
        """A line through `places`."""
        from matplotlib.lines import Line2D

        self._cover(places)
        style = {"zorder": 2, "solid_capstyle": "butt", "snap": False, **style}
        xs, ys = np.transpose(places)
        self._ax.add_artist(Line2D(xs, ys, color=colour, linewidth=thickness, **style))
        self.tikz.line(
            places, "none", colour, thickness, style["zorder"], *["dashed"] * ("linestyle" in style)
        )

    def arrowhead(self, tip: Floats, direction: Floats, colour: str, gid: str | None = None) -> None:
        """A triangle that points along the unit vector `direction`."""
        from matplotlib.patches import Polygon

        back, side = tip - ARROW * direction, 0.38 * ARROW * direction[::-1] * (1, -1)
        corners = [tip, back + side, back - side]
        self._cover(corners)
        self._ax.add_artist(Polygon(corners, fc=colour, ec="none", zorder=2.5, gid=gid))
        self.tikz.line(corners, colour, "none", 0, 2.5)

    def _paragraphs(self, left: float, y: float, room: float, texts: Sequence[str], is_title: bool) -> None:
        """Break `texts` into lines, and write them above `y` if they are a title and otherwise below it."""
        size, lines = NORMAL if is_title else SMALL, list[str]()
        for text in texts:
            share = room / (width(text, size, bold=is_title) or 1)
            lines += [text] if share >= 1 else textwrap.wrap(text, max(1, int(0.97 * share * len(text))))
        top, gid = (y + _LINE * len(lines), "title") if is_title else (y - _LINE, None)
        with self.tikz.muted():
            for k, line in enumerate(lines):
                colour = INK if is_title else DIM
                self.text((left, top - _LINE * k), line, size, colour, align="left", bold=is_title, gid=gid)
        self.tikz.paragraphs((left, y + (8 if is_title else -10)), room, texts, is_title)

    def finish(self, title: str, notes: Sequence[str] = (), *keys: Key, table: str = "") -> "Figure":
        """The figure, with `title` above the drawing and the keys and notes below it.

        A `table` in LaTeX takes the place of the TikZ picture. Of the keys it keeps the last one's words.
        """
        titles = [title] if self._title is None else self._title
        notes = notes if self._caption is None else self._caption
        widths = [min(width(line, NORMAL, bold=True), _LONGEST_TITLE) for line in titles]
        room = max([self.high[0] - self.low[0], *widths, 330 * bool(notes or any(keys))])
        left, y = (self.low[0] + self.high[0] - room) / 2, self.low[1] - 8
        self._paragraphs(left, self.high[1] + 7, room, titles, is_title=True)
        for key in keys:
            x = np.inf
            for colour, meaning in key:
                if x + 16 + width(meaning) > left + room:
                    x, y = left, y - _LINE
                self.box((x + 5, y), (5, 4), colour, DIM, 1.5, linewidth=0.4)
                self.text((x + 15, y), meaning, align="left")
                x += width(meaning) + 30
        self._paragraphs(left, y, room, notes, is_title=False)
        self._cover((left + room, self.low[1]))
        low, high = self.low - _MARGIN, self.high + _MARGIN
        self._figure.set_layout_engine("none")
        self._figure.set(size_inches=(high - low) / 72, facecolor=PAPER)
        self._ax.set(position=(0, 0, 1, 1), xlim=(low[0], high[0]), ylim=(low[1], high[1]), aspect="equal")
        self._ax.set_axis_off()
        source = (
            tex.captioned(table, titles, [*(meaning for _, meaning in keys[-1]), *notes])
            if table
            else self.tikz
        )
        vars(self._figure)["tex"] = tex.file(source)
        return self._figure
