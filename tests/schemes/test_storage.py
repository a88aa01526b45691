import hashlib
import json
import zipfile
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import samplecomp as sc
from samplecomp.schemes import storage
from tests import literal

STORED = Path(__file__).parent / "stored"
FILES = sorted(STORED.glob("*.npz"))
LATER_KINDS = json.loads((STORED / "later_kinds.json").read_text())


@pytest.fixture(scope="module")
def scratch(tmp_path_factory):
    return tmp_path_factory.mktemp("schemes") / "scheme.npz"


@pytest.mark.parametrize("name", ["recursive", "floyd-warmuth", "peeling", "halving", "search"])
def test_version_1_files_keep_their_meaning(name):
    """Beside each file stands what every sample compressed to, and came back as, when it was written."""
    scheme, expected = (
        sc.load_scheme(STORED / f"{name}.npz"),
        json.loads((STORED / "answers.json").read_text())[name],
    )
    kept = scheme.compress_many(literal.samples(scheme.concept_class))
    assert (scheme.method, scheme.points) == (name, ("a", 2, ("c", 3), "é"))
    assert [str(c) for c in scheme.concept_class] == expected["concepts"].split()
    for table, key in (kept, "kept"), (scheme.reconstruct_many(kept), "rebuilt"):
        assert ["".join("01-"[cell] for cell in row) for row in table.astype(int)] == expected[key].split()


@pytest.mark.parametrize("name", LATER_KINDS)
def test_files_of_the_later_kinds_keep_their_meaning(name):
    scheme, expected = sc.load_scheme(STORED / f"{name}.npz"), LATER_KINDS[name]
    assert (scheme.method, scheme.size) == (expected["method"], expected["size"])
    kept = scheme.compress_many(literal.samples(scheme.concept_class))
    digest = hashlib.sha256(kept.tobytes() + scheme.reconstruct_many(kept).tobytes()).hexdigest()
    assert digest == expected["sha256 of the kept and rebuilt tables"]


def use(scheme):
    for c in list(scheme.concept_class)[:4]:
        scheme.reconstruct(scheme.compress(c))
    sc.verify(scheme)
    scheme._repr_html_()


@settings(max_examples=300)
@given(st.sampled_from(FILES), st.data())
def test_a_changed_file_is_refused_or_unharmed(scratch, path, data):
    content = bytearray(path.read_bytes())
    place = data.draw(st.integers(0, len(content) - 1))
    content[place : place + data.draw(st.sampled_from([1, 4, 10**6]))] = data.draw(st.binary(max_size=4))
    scratch.write_bytes(content)
    with suppress(sc.FormatError):
        assert np.array_equal(
            sc.load_scheme(scratch).representatives(), sc.load_scheme(path).representatives()
        )


values = st.recursive(
    st.none() | st.booleans() | st.integers(-2, 5) | st.just(10**30) | st.text(max_size=2),
    lambda inner: st.lists(inner, max_size=5) | st.dictionaries(st.text(max_size=1), inner, max_size=1),
    max_leaves=6,
)


@pytest.mark.bounds_checked
@settings(max_examples=600)
@given(st.sampled_from(FILES), st.data())
def test_wrong_contents_under_a_right_checksum_raise_only_our_errors(scratch, path, data):
    stored = storage.read(path)
    header, arrays = stored.header, stored.arrays
    fields = data.draw(st.sampled_from([header, *header.get("parts", [])]))
    name = data.draw(st.sampled_from([*fields, *arrays]))
    if name in fields:
        fields[name] = data.draw(values)
    else:
        old = arrays[name]
        changes = [
            old[1:],
            old[::-1],
            old[:0],
            old.ravel(),
            old.T,
            old * 2,
            ~old,
            old.astype(float),
            *old[:1],
        ]
        arrays[name] = np.asarray(data.draw(st.sampled_from(changes)))
    text = json.dumps(storage.ENVELOPE.seal(header, arrays))
    np.savez(scratch, header=np.frombuffer(text.encode(), np.uint8), **arrays)
    with suppress(sc.SampleCompError):
        use(sc.load_scheme(scratch))


def test_other_files_name_the_cause(scratch, monkeypatch):
    scratch.write_text("0101\n")
    with pytest.raises(sc.FormatError, match="not a scheme file"):
        sc.load_scheme(scratch)
    np.savez(scratch, table=np.eye(2))
    with pytest.raises(sc.FormatError, match="not a samplecomp scheme"):
        sc.load_scheme(scratch)
    np.savez(scratch, header=np.array([print], object))
    with pytest.raises(sc.FormatError, match="pickle"):
        sc.load_scheme(scratch)
    with zipfile.ZipFile(scratch, "w") as archive, archive.open("header.npy", "w") as member:
        np.lib.format.write_array_header_1_0(
            member, {"descr": "<u8", "fortran_order": False, "shape": (10**12,)}
        )
    with pytest.raises(sc.FormatError, match="damaged"):
        sc.load_scheme(scratch)
    with monkeypatch.context() as later:
        later.setattr(storage, "ENVELOPE", replace(storage.ENVELOPE, version=2))
        sc.unlabeled_scheme(sc.catalog.figure2()).save(scratch)
    with pytest.raises(sc.FormatError, match="version 2; upgrade"):
        sc.load_scheme(scratch)


def test_a_failed_write_leaves_the_old_file(tmp_path, monkeypatch):
    def full(file, **arrays):
        file.write(b"PK")
        raise OSError(28, "No space left on device")

    (path := tmp_path / "scheme.npz").write_text("old")
    monkeypatch.setattr(np, "savez", full)
    with pytest.raises(OSError, match=r"scheme\.npz"):
        sc.unlabeled_scheme(sc.catalog.figure2()).save(path)
    assert [(file, file.read_text()) for file in tmp_path.iterdir()] == [(path, "old")]


def test_a_stable_scheme_is_loaded_with_its_choices(tmp_path):
    C = sc.catalog.figure3()
    (scheme := sc.smallest_scheme(C, stable=True).scheme).save(tmp_path / "stable.npz")
    loaded, samples = sc.load_scheme(tmp_path / "stable.npz"), C.to_numpy().astype(int)
    samples = np.vstack([np.where(hidden, -1, samples) for hidden in sc.catalog.cube(4).to_numpy()])
    assert loaded.stable
    assert (loaded.compress_many(samples) == scheme.compress_many(samples)).all()
