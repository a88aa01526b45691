"""The explorer: a web page on which to play with a scheme. Python works out all that the page can show."""

from dataclasses import dataclass
from html import escape


@dataclass(frozen=True)
class Explorer:
    """A web page that needs no server or network. A notebook shows it, and `save` writes it.

    Attributes
    ----------
    html : str
        The whole page.

    Examples
    --------
    >>> import samplecomp as sc
    >>> sc.plot.explore(sc.catalog.figure2()).html[:15]
    '<!DOCTYPE html>'
    """

    html: str

    def __repr__(self) -> str:
        return f"<Explorer: a page of {len(self.html) / 1000:,.0f} kB>"

    def _repr_html_(self) -> str:
        # The frame keeps the styles and keys of the page and of the notebook apart.
        style = "width: 100%; height: 760px; border: 1px solid #ccc; resize: vertical"
        frame = f'title="The explorer" sandbox="allow-scripts" style="{style}"'
        return f'<iframe {frame} srcdoc="{escape(self.html)}"></iframe>'
