"""The figure that every picture is drawn on. Importing this module imports matplotlib."""

from io import BytesIO

from matplotlib import rc_context
from matplotlib.backend_bases import RendererBase
from matplotlib.figure import Figure


class PictureFigure(Figure):
    """A figure that a notebook shows without pyplot, and whose text has one width at every resolution."""

    tex = ""  # This is the same picture as a LaTeX file, if it has one.

    def draw(self, renderer: RendererBase) -> None:
        with rc_context({"text.hinting": "no_hinting"}):
            super().draw(renderer)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        image = BytesIO()
        self.savefig(image, format="png", dpi=min(192, 4000 / self.get_size_inches().max()))
        return image.getvalue(), {"width": round(96 * self.get_figwidth())}
