"""What all pictures share: colours, figures that need no screen, and safe text and files."""

from typing import TYPE_CHECKING, Any

from samplecomp.errors import LimitError
from samplecomp.plot.explorer import Explorer
from samplecomp.runtime.arguments import format_ending, instance, real, refusal
from samplecomp.runtime.extras import require
from samplecomp.runtime.files import FilePath, replacing
from samplecomp.runtime.text import printable

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

_MOST_LETTERS = 2000

# Okabe and Ito's colours, which stay apart for colour-blind readers.
BLUE, ORANGE, GREEN, RED, PURPLE, SKY = "#0072B2", "#E69F00", "#009E73", "#D55E00", "#CC79A7", "#56B4E9"
INK, GREY = "#222222", "#999999"

# Each format, with the entry that leaves its date out, so that the same picture is the same file.
_UNDATED: dict[str, dict[str, Any]] = {"png": {}, "svg": {"Date": None}, "pdf": {"CreationDate": None}}


def figure_on(ax: "Axes | None", size: tuple[float, float]) -> "tuple[Figure, Axes]":
    """The figure of `ax` and `ax` itself or, for None, a new figure of `size` inches with its axes."""
    require("matplotlib", "plot")
    from matplotlib.axes import Axes

    from samplecomp.plot.figure import PictureFigure

    if ax is None:
        ax = PictureFigure(figsize=size, layout="constrained").add_subplot()
    figure = instance("ax", ax, Axes, "matplotlib's Axes").get_figure(root=True)
    assert figure is not None
    return figure, ax


def plain(text: object) -> str:
    """A user's text, which matplotlib will show as it is and not typeset."""
    return printable(text).replace("$", r"\$")


def lines_of(name: str, text: str | None) -> list[str] | None:
    """The lines of a user's title or caption that are not blank."""
    if text is not None and len(instance(name, text, str, "text")) > _MOST_LETTERS:
        raise refusal(name, f"at most {_MOST_LETTERS:,} characters", text, kind=LimitError)
    return None if text is None else [printable(line) for line in text.splitlines() if line.strip()]


def format_of(path: FilePath, *others: str) -> str:
    """The format that the ending of `path` asks for: one of matplotlib's, or one of the `others`."""
    return format_ending(path, "this picture", *(f".{kind}" for kind in (*_UNDATED, *others)))[1:]


def write_text(path: FilePath, text: str) -> None:
    """Write a file of text. A failed write leaves the old file whole."""
    with replacing(path) as file:
        file.write(text.encode())


def save(figure: "Figure | Explorer", path: FilePath, dpi: float | None = None) -> None:
    """Write a picture as PNG, SVG, PDF or LaTeX, by the ending of `path`, or an explorer as HTML.

    A .tex file has TikZ for a graph and a `tabular` for a table. It shows the picture as it was made, without
    later changes to the figure. The pictures of bounds and of fitted models have none. By default a PNG has
    150 dots to the inch, or fewer where a side would pass 6,000 pixels. A failed write leaves the old
    file whole.

    Parameters
    ----------
    figure : matplotlib.figure.Figure or Explorer
    path : path
    dpi : float, optional
        Dots to the inch, for a PNG.

    Examples
    --------
    >>> import tempfile
    >>> import samplecomp as sc
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     save(sc.plot.oriented_graph(sc.catalog.figure2()), f"{folder}/figure2.svg")
    """
    if isinstance(figure, Explorer):
        format_ending(path, "an explorer", ".html", ".htm")
        return write_text(path, figure.html)
    require("matplotlib", "plot")
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    instance("figure", figure, Figure)
    source, inches = getattr(figure, "tex", ""), figure.get_size_inches().max()
    if (kind := format_of(path, *["tex"] * bool(source))) == "tex":
        return write_text(path, source)
    dpi = min(150, 6000 / inches) if dpi is None else real("dpi", dpi, above=0)
    with replacing(path) as file, rc_context({"svg.hashsalt": "samplecomp", "pdf.fonttype": 42}):
        figure.savefig(file, format=kind, dpi=dpi, facecolor="auto", metadata=_UNDATED[kind])
    return None
