"""Damaged and oversized files end in our own errors."""

import gzip
import io
from contextlib import suppress

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samplecomp as sc
from samplecomp import read_frame
from samplecomp.formats import networks
from samplecomp.tables import source

TEXTS = {
    "a.txt": "a b c\n011\n101\n",
    "a.csv": 'Title\nname,a,b\n"u, v",1,0\nw,0,1\nz,1,1\n',
    "b.csv": ",a,b\nu,x,\nv,,x\n",
    "c.csv": '# samplecomp: {"format": "table", "points": ["a", [1]]}\na,_1_\n0,1\n',
    "a.dat": "1 2 3\n{}\n2 10\n",
    "b.txt": "milk,rye bread\njam\n",
    "out.a": "% sym weighted\n% 2 3 3\n1 2 0.5\n2 3 1\n",
    "out.b": "% bip\n1 2\n2 2\n",
    "a.gr": "c x\np ds 3 2\n1 2\n2 3\n",
    "a.hgr": "p htd 3 2\n1 2\n2 3 1\n",
    "a.cxt": "B\n\n2\n1\n\nu\nv\na\nX\n.\n",
    "a.mtx": "%%MatrixMarket matrix coordinate integer symmetric\n3 3 2\n2 1 1\n3 2 1\n",
    "b.mtx": "%%MatrixMarket matrix array real general\n2 1\n1\n0\n",
    "a.gml": "\n".join(nx.generate_gml(nx.path_graph(2))),
    "a.graphml": "\n".join(nx.generate_graphml(nx.path_graph(2))),
}
PIECES = [
    b"",
    b"9" * 13,
    b"9" * 5000,
    b"1e999",
    b"\xff",
    b"\xc2\xb2",
    *(bytes([c]) for c in b'\n\0\t ,;"#%{}[-.01x'),
]
edits = st.lists(st.tuples(st.integers(0, 5000), st.integers(0, 6), st.sampled_from(PIECES)), max_size=4)
options = st.fixed_dictionaries(
    {},
    optional={
        "format": st.sampled_from(["bits", "table", "sets", "edges", "pairs", "cxt", "hgr", "gr", "mtx"]),
        "header": st.booleans(),
        "row_names": st.booleans(),
        "transpose": st.booleans(),
    },
)


def damaged(data, edits):
    for at, length, piece in edits:
        at %= len(data) + 1
        data = data[:at] + piece + data[at + length :]
    return data


@pytest.mark.filterwarnings("ignore::UserWarning")
@settings(max_examples=400)
@given(name=st.sampled_from(list(TEXTS)), edits=edits, options=options)
def test_damaged_text(name, edits, options, read, both_ways):
    with suppress(sc.SampleCompError):
        C = read(damaged(TEXTS[name].encode(), edits), name, **options)
        assert C.to_sparse().shape == (len(C), len(C.points))


@pytest.mark.parametrize("name", ["a.npy", "a.xlsx", "a.csv.gz"])
@settings(max_examples=40)
@given(edits=edits)
def test_damaged_binary(name, edits, tmp_path, read):
    sc.write_class(sc.ConceptClass([[0, 1], [1, 1]], ["a", 2]), path := tmp_path / name)
    with suppress(sc.SampleCompError):
        assert len(read(damaged(path.read_bytes(), edits), name)) <= 2


@settings(max_examples=150)
@given(edits=edits)
def test_damaged_data_table(edits, tmp_path):
    (path := tmp_path / "a.csv").write_bytes(damaged(b'a,b,c\n1.5,"u, v",1\n2,?,0\n3,w,1\n', edits))
    with suppress(sc.SampleCompError):
        assert read_frame(path).columns.is_unique


def npy_header(shape):
    np.lib.format.write_array_header_1_0(
        file := io.BytesIO(), {"descr": "|b1", "fortran_order": False, "shape": shape}
    )
    return file.getvalue()


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.cxt", f"B\n\n{10**12}\n3\n\n"),
        ("a.hgr", f"p hs 3 {10**12}\n1\n"),
        ("a.gr", f"p ds {10**12} 1\n1 2\n"),
        ("out.a", f"% sym unweighted\n% 1 {10**12} {10**12}\n1 2\n"),
        ("a.mtx", f"%%MatrixMarket matrix coordinate pattern general\n{10**12} 3 1\n1 1\n"),
        ("a.mtx", f"%%MatrixMarket matrix coordinate pattern general\n2 3 {10**12}\n1 1\n"),
        ("a.mtx", "%%MatrixMarket matrix array real general\n1000000 1000000\n1\n"),
        ("a.npy", npy_header((10**12, 3))),
        ("a.npy", npy_header((3, 10**12))),
    ],
)
def test_a_header_that_claims_too_much(name, data, read):
    with pytest.raises(sc.SampleCompError, match="1,000,000,000,000"):
        read(data, name)


def test_size_limits(read, monkeypatch):
    monkeypatch.setattr(source, "MAX_LINE", 10)
    monkeypatch.setattr(networks, "MAX_BYTES", 10)
    with pytest.raises(sc.FormatError, match="longer than the limit"):
        read(gzip.compress(b"0" * 10**6))
    with pytest.raises(sc.LimitError, match="save it as an edge list"):
        read(TEXTS["a.gml"], "a.gml")


def test_a_gzip_file_that_is_cut_short(read):
    with pytest.raises(sc.FormatError, match="cut short"):
        read(gzip.compress(b"0110\n" * 100)[:-6])


@pytest.mark.parametrize(
    ("name", "start", "unit", "cause"),
    [
        ("a.txt.gz", b"", b"\n", "nearly all blank"),
        ("a.gr.gz", b"", b"c\n", "nearly all blank or comments"),
        ("a.gr.gz", b"p ds 3 2\n", b"1 2\n", "goes on far past"),
        ("a.cxt.gz", b"B\n\n2\n2\n\n", b"a\n", "goes on far past"),
        (
            "a.mtx.gz",
            b"%%MatrixMarket matrix coordinate pattern symmetric\n3 3 2\n",
            b"1 2\n",
            "goes on far past",
        ),
    ],
)
def test_gigabytes_of_filling_are_refused_before_they_are_read(tmp_path, name, start, unit, cause):
    (tmp_path / name).write_bytes(gzip.compress(start) + gzip.compress(unit * 2**22) * 1000)
    with pytest.raises(sc.FormatError, match=cause):
        sc.read_class(tmp_path / name)


def test_a_row_of_too_many_cells(tmp_path):
    (tmp_path / "a.csv.gz").write_bytes(gzip.compress(b"," * (source.MAX_POINTS + 1), 1))
    for reader in sc.read_class, read_frame:
        with pytest.raises(sc.LimitError, match="at most 20,000,000 cells"):
            reader(tmp_path / "a.csv.gz")


def test_a_file_that_unpacks_beyond_all_measure(tmp_path, monkeypatch):
    monkeypatch.setattr(source, "_ALWAYS_UNPACKED", 10**6)
    (path := tmp_path / "rows.csv.gz").write_bytes(gzip.compress(b"a,b\n" + b"0,1\n" * 10**6))
    for read in sc.read_class, sc.read_frame:
        with pytest.raises(sc.LimitError, match="unpack it first"):
            read(path)


@pytest.mark.parametrize("name", ["wide.txt.gz", "wide.csv.gz"])
def test_a_sparse_class_may_unpack_to_more(name, tmp_path, monkeypatch):
    monkeypatch.setattr(source, "_ALWAYS_UNPACKED", 10**5)
    sc.write_class(C := sc.catalog.small_sets(1500, 1), path := tmp_path / name)
    assert len(gzip.decompress(path.read_bytes())) > 100 * path.stat().st_size
    assert sc.read_class(path) == C
