"""LaTeX: users' text as text, tables, and files that compile alone or as part of a document."""

import re
import unicodedata
from collections.abc import Iterable, Sequence

from samplecomp.runtime.text import printable

_COMMANDS = {c: "\\" + c for c in "{}$&#%_"} | {
    "\\": r"\textbackslash{}",
    "^": r"\textasciicircum{}",
    "~": r"\textasciitilde{}",
    "`": r"\textasciigrave{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "[": "{[}",  # At the start of a row, this and the next would be read as options of the line break.
    "*": "{*}",
    "…": r"\ldots{}",
    "∅": r"$\emptyset$",
    "·": r"$\cdot$",
    "≤": r"$\leq$",
    "≥": r"$\geq$",
}
_GREEK = """alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau upsilon
phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"""
_COMMANDS |= {
    letter: f"$\\{name}$"
    for letter, name in zip("αβγδεζηθικλμνξπρστυφχψωΓΔΘΛΞΠΣΦΨΩ", _GREEK.split(), strict=True)
}
# LaTeX's default fonts have these, and the Latin letters with any accent but the ogonek.
_PLAIN, _OGONEK = "ßæÆœŒøØłŁ\u0131\u2013\u2014\u2018\u2019“”¡¿§°±\u00d7£€", "\u0328"

# Any other character is set where the engine and the font have it, and is otherwise shown by its number.
_CHARACTER = r"""\def\character#1#2{{\def\shown{\tiny[#2]}%
  \ifdefined\Umathcode \iffontchar\font\string"#2 \def\shown{#1}\fi
  \else \ifnum\string"#2<384 \ifcsname u8:\detokenize{#1}\endcsname
    \def\shown{\fontencoding{T1}\selectfont#1}\fi\fi
  \fi \shown}}%
"""

# LaTeX lets \@nodocument be \relax at the start of a document, so the file can tell whether it is in one.
_START = r"""% Compile this file as it is, or \input it into a document that has \usepackage{tikz}.
\expandafter\ifx\csname @nodocument\endcsname\relax % In a document, shrink to the width of a line.
  \def\samplecomp#1{\noindent\resizebox{\ifdim\width>\linewidth\linewidth\else\width\fi}{!}{#1}}%
\else % Alone, make a page that fits.
  \documentclass{article}\usepackage{tikz,geometry}\pagestyle{empty}\newsavebox\whole
  \def\samplecomp#1{\sbox\whole{#1}\geometry{margin=12pt, paperwidth=\dimexpr\wd\whole+25pt,
    paperheight=\dimexpr\ht\whole+\dp\whole+25pt}\begin{document}\noindent\usebox\whole\end{document}}
\fi
\samplecomp{%
"""


def _character(c: str) -> str:
    letter, *accents = list(unicodedata.normalize("NFD", c))
    if c.isascii() or c in _PLAIN or (c < "\u0180" and letter.isascii() and _OGONEK not in accents):
        return _COMMANDS.get(c, c)
    return _COMMANDS.get(c, rf"\character{{{c}}}{{{ord(c):04X}}}")


def text(value: object) -> str:
    r"""Source that sets `value` as it is, except that a word such as x3 gets a subscript.

    >>> print(text("50% of {x3}"))
    50\% of \{$x_{3}$\}
    """
    # The even parts are what lies between the words such as x3.
    parts = re.split(r"\bx([0-9]+)\b", unicodedata.normalize("NFC", printable(value)))
    source = "".join(
        f"$x_{{{part}}}$" if k % 2 else "".join(map(_character, part)) for k, part in enumerate(parts)
    )
    # Two of these in a row would be set as a dash or a quotation mark.
    return re.sub(r"([-',])(?=\1)", r"\1\\kern0pt", source)


def bold(value: object) -> str:
    """As `text`, in bold."""
    return rf"\textbf{{\boldmath {text(value)}}}"


def paragraphs(texts: Iterable[str]) -> str:
    """As `text`, with each of `texts` on a new line."""
    return r"\newline ".join(map(text, texts))


def digits(labels: Iterable[object], kept: Iterable[object]) -> list[str]:
    """Labels, with those of the `kept` points underlined."""
    return [
        rf"\underline{{{label:d}}}" if mark else f"{label:d}"
        for label, mark in zip(labels, kept, strict=True)
    ]


def tabular(columns: str, *groups: Iterable[Sequence[str]]) -> str:
    """A table, with a rule around each group of rows. The cells are source."""
    rows = ("".join("  " + " & ".join(row) + " \\\\\n" for row in group) for group in groups)
    return "  \\hline\n".join([f"\\begin{{tabular}}[t]{{{columns}}}\n", *rows, r"\end{tabular}"])


def captioned(table: str, title: Sequence[str], notes: Sequence[str]) -> str:
    """The source of a table, with the lines of `title` above it and `notes` below it."""
    if not title and not notes:
        return table
    room = r"\parbox{\ifdim\wd0>340pt\wd0\else340pt\fi}"
    rows = [rf"{room}{{\raggedright\bfseries\boldmath {paragraphs(title)}\medskip}}"] * bool(title)
    rows += [r"\usebox0", *[rf"{room}{{\medskip\raggedright\small {paragraphs(notes)}}}"] * bool(notes)]
    return (
        f"\\sbox0{{{table}}}%\n\\begin{{tabular}}{{@{{}}c@{{}}}}\n" + "\\\\\n".join(rows) + "\n\\end{tabular}"
    )


def file(body: object) -> str:
    """A whole file for the source `body`."""
    return _START + _CHARACTER * (r"\character" in str(body)) + f"{body}}}%\n"
