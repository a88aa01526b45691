"""A drawing as TikZ commands. Concepts are named nodes, so that the edges follow a node that is moved."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from samplecomp.plot import tex

_ANCHORS = {"left": "base west", "center": "base", "right": "base east"}
_START = r"""\begin{tikzpicture}[x=1pt, y=1pt, >=stealth, inner sep=0pt, line join=round,
  font=\fontsize{10}{12}\selectfont,
  concept/.style={align=center, rounded corners=4pt, line width=0.7pt, font=\fontsize{10}{13}\selectfont},
  edge/.style={line width=1.3pt},
  point/.style={fill=white, inner sep=1.5pt}]
  \def\kept#1#2{\rlap{\textcolor{#1}{\rule[-2.6pt]{0.48em}{1.3pt}}}#2}"""


def _at(place: Any) -> str:
    return f"({place[0]:.1f}, {place[1]:.1f})"


def _size(half: Any) -> str:
    return f"minimum width={2 * half[0]:.1f}pt, minimum height={2 * half[1]:.1f}pt"


class Tikz:
    """Commands, each in a layer. Higher layers are drawn later, as with matplotlib's `zorder`."""

    def __init__(self) -> None:
        self._commands: list[tuple[float, str]] = []
        self._colours: dict[str, str] = {}

    def colour(self, code: str) -> str:
        """The name of a colour such as #0072B2, which the picture defines."""
        return (
            code if code == "none" else self._colours.setdefault(code[1:7], f"colour{len(self._colours) + 1}")
        )

    @contextmanager
    def muted(self) -> Iterator[None]:
        """Leave out what the block draws, because one command stands for all of it."""
        count, colours = len(self._commands), dict(self._colours)
        yield
        self._commands[count:], self._colours = [], colours

    def text(self, base: Any, text: str, size: float, colour: str, align: str, bold: bool) -> None:
        """One line of text that stands on `base`."""
        source = (r"\footnotesize " if size < 9 else "") + (tex.bold(text) if bold else tex.text(text))
        options = f"anchor={_ANCHORS[align]}, {self.colour(colour)}"
        self._commands.append((5, rf"\node[{options}] at {_at(base)} {{{source}}};"))

    def paragraphs(self, corner: Any, room: float, texts: Sequence[str], is_title: bool) -> None:
        """A title with its lower left `corner` there, or notes with their upper left one."""
        style = r"south west, font=\bfseries\boldmath" if is_title else "north west, black!70"
        options = f"anchor={style}, text width={room:.0f}pt, align=flush left"
        if texts:
            self._commands.append((5, rf"\node[{options}] at {_at(corner)} {{{tex.paragraphs(texts)}}};"))

    def shape(self, path: str, fill: str, border: str, thickness: float, layer: float, *more: str) -> None:
        """Any path."""
        options = [f"fill={self.colour(fill)}", f"draw={self.colour(border)}", f"line width={thickness:g}pt"]
        self._commands.append((layer, rf"\path[{', '.join([*options, *more])}] {path};"))

    def box(self, low: Any, high: Any, corner: float, *style: Any) -> None:
        """A rectangle, in the `style` that `shape` takes."""
        self.shape(f"{_at(low)} rectangle {_at(high)}", *style, f"rounded corners={corner:g}pt")

    def dot(self, at: Any, radius: float, *style: Any) -> None:
        """A circle."""
        self.shape(f"{_at(at)} circle ({radius:g})", *style)

    def line(self, places: Any, *style: Any) -> None:
        """A line through `places`, or the polygon that they span if it is filled."""
        self.shape(" -- ".join(map(_at, places)), *style)

    def concept(self, node: str, at: Any, half: Any, lines: Sequence[str], fill: str, border: str) -> None:
        """The box of a concept, with `lines` of source."""
        options = f"concept, fill={self.colour(fill)}, draw={self.colour(border)}, {_size(half)}"
        source = r" \\ ".join(lines)
        self._commands.append((3, rf"\node[{options}] ({node}) at {_at(at)} {{{source}}};"))

    def step(self, node: str, half: Any, number: int, fill: str) -> None:
        """A number at the left end of a concept's box."""
        options = f"concept, anchor=west, fill={self.colour(fill)}, text=white, {_size(half)}"
        self._commands.append((3.1, rf"\node[{options}] at ({node}.west) {{{tex.bold(number)}}};"))

    def edge(self, ends: Sequence[str], colour: str, arrow: bool, name: str, share: float | None) -> None:
        """An edge between two nodes, with its point's `name` after that `share` of the way."""
        label = "" if share is None else f"node[point, pos={share:.2f}] {{{tex.text(name)}}} "
        options = f"edge, {self.colour(colour)}" + ", ->" * arrow
        self._commands.append((3.5, rf"\draw[{options}] ({ends[0]}) -- {label}({ends[1]});"))

    def __str__(self) -> str:
        colours = [
            rf"\definecolor{{{name}}}{{HTML}}{{{code.upper()}}}" for code, name in self._colours.items()
        ]
        commands = [command for _, command in sorted(self._commands, key=lambda pair: pair[0])]
        return "\n  ".join([_START, *colours, *commands]) + "\n\\end{tikzpicture}"
