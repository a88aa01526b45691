"""Parquet, ARFF and LIBSVM: files that state their own columns, each read by its library."""

import html
import io
import re
from collections.abc import Callable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from samplecomp.tables.source import MAX_POINTS, Source

if TYPE_CHECKING:
    from samplecomp.tables.cells import Cells

MAX_CELLS = 2_000_000_000
DENSE_CELLS = 50_000_000  # a smaller LIBSVM file is made dense, which every learner takes
_SPARSE_LINE = re.compile(r"\s*[-+]?[\d.]+(\s+qid:\d+)?(\s+\d+:[-+\d.eE]+)*\s*(#.*)?")


def _cells(source: Source, kind: str, names: list[str], **contents: Any) -> "Cells":
    from samplecomp.tables.cells import Cells, Origin

    if not names:
        raise source.error("there are no columns")
    m = len(contents["columns"][0]) if "columns" in contents else contents["matrix"].shape[0]
    return Cells(
        (m, len(names)),
        tuple(names),
        origin=Origin(source.name, [kind], absent_are_zero=kind == "LIBSVM"),
        **contents,
    )


def _read_parquet(source: Source) -> "Cells":
    from pyarrow import parquet

    with source.parsing("Parquet"):
        file = parquet.ParquetFile(source.binary())
        source.check_claim(file.metadata.num_rows * file.metadata.num_columns, "cells", MAX_CELLS)
        table = file.read()
        table.validate(full=True)
    names = [name for name in table.column_names if not name.startswith("__index_level_")]  # pandas' index
    return _cells(source, "Parquet", names, columns=table.select(names).columns)


def _read_arff(source: Source) -> "Cells":
    import pyarrow as pa
    from scipy.io import arff

    # SciPy holds values as ASCII bytes, so other characters pass through it as character references.
    text = source.text().replace("&", "&amp;").encode("ascii", "xmlcharrefreplace").decode()
    with source.parsing("ARFF with numeric, nominal and date attributes"):
        data, header = arff.loadarff(io.StringIO(text))

    def column(cells: Any) -> Any:
        return (
            pa.array([html.unescape(cell.decode()) for cell in cells]) if cells.dtype.kind == "S" else cells
        )

    names = header.names()
    return _cells(
        source, "ARFF", list(map(html.unescape, names)), columns=[column(data[name]) for name in names]
    )


def _read_libsvm(source: Source) -> "Cells":
    from scipy.sparse import csc_array, hstack
    from sklearn.datasets import load_svmlight_file

    with source.parsing("LIBSVM"):
        X, y = load_svmlight_file(io.BytesIO(source.text().encode()), zero_based=True)
    source.check_claim(X.shape[1], "columns", MAX_POINTS)
    # A column is named by its index in the file, so that it has one name whichever others occur.
    first = int(not X[:, 0].nnz)
    names = ["label", *(f"x{j}" for j in range(first, X.shape[1]))]
    matrix = csc_array(hstack([csc_array(y[:, None]), X[:, first:]]))
    return _cells(
        source, "LIBSVM", names, matrix=matrix.toarray() if np.prod(matrix.shape) <= DENSE_CELLS else matrix
    )


def _is_arff(source: Source) -> bool:
    lines = (line.lstrip() for _, line in source.head)
    return next((line for line in lines if not line.startswith("%")), "").lower().startswith("@relation")


def _is_libsvm(source: Source) -> bool:
    lines = [line for _, line in source.head if not line.startswith("#")]
    return all(map(_SPARSE_LINE.fullmatch, lines)) and any(
        re.search(r"\s\d+:\S+\s+\d+:|\s\d:", line) for line in lines
    )


class TypedFormat(NamedTuple):
    endings: tuple[str, ...]
    recognises: Callable[[Source], bool]
    read: Callable[[Source], "Cells"]


TYPED_FORMATS = {
    "parquet": TypedFormat(
        (".parquet", ".pq"), lambda source: source.magic.startswith(b"PAR1\x15"), _read_parquet
    ),
    "arff": TypedFormat((".arff",), _is_arff, _read_arff),
    "libsvm": TypedFormat((".libsvm", ".svm", ".svmlight"), _is_libsvm, _read_libsvm),
}


def typed_format(source: Source) -> str | None:
    """The name of the file's format, if its ending or its first lines say that it is one of these."""
    named = (name for name, each in TYPED_FORMATS.items() if source.ending in each.endings)
    return next(named, None) or next(
        (n for n, each in TYPED_FORMATS.items() if each.recognises(source)), None
    )
