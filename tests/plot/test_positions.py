"""One layout for all pictures of a class, and the options that they share."""

import numpy as np
import pandas as pd
import pytest

import samplecomp as sc
from samplecomp import catalog, plot
from tests.plot.reading import assert_readable, middles, written
from tests.plot.test_explorer import data_of

C = sc.ConceptClass([[0, 0], [0, 1], [1, 1]], names=["none", "one", "both"])
PLACES = [[0, 0], [1, 0], [1, 2]]


def places_in(picture):
    if isinstance(picture, plot.Explorer):
        places = np.array(data_of(picture)["graph"]["places"]) * (1, -1)
    else:
        places = np.array([place for _, place in sorted(middles(picture).items())])
    return places - places.min(axis=0)


def shape_of(picture):
    return (places := places_in(picture)) / places.max()


def test_all_pictures_of_a_class_have_one_layout():
    C = catalog.figure2()
    places = np.array(list(plot.concept_positions(C).values()))
    for draw in (plot.oriented_graph, plot.peeling_order, plot.reduction_and_tail, plot.explore):
        np.testing.assert_allclose(places_in(draw(C)), places, atol=0.11)
    larger_boxes = plot.oriented_graph(sc.labeled_scheme(C, method="halving"))
    np.testing.assert_allclose(shape_of(larger_boxes), places / places.max(), atol=1e-3)
    assert plot.concept_positions(sc.ConceptClass(C.to_numpy()[::-1])) == plot.concept_positions(C)
    again = plot.oriented_graph(C, positions=plot.concept_positions(C))
    np.testing.assert_allclose(places_in(again), places, atol=0.11)


@pytest.mark.parametrize(
    "positions",
    [
        PLACES,
        1e-200 * np.array(PLACES),
        {"11": (1, 2), "01": (1, 0), "00": (0, 0)},
        {"both": (1, 2), "one": (1, 0), "none": (0, 0)},
        {2: (1, 2), 1: (1, 0), 0: (0, 0)},
        dict(zip(C, PLACES, strict=True)),
        pd.DataFrame({"Y": [0, 0, 2], "X": [0, 1, 1]}),
        pd.DataFrame(PLACES[::-1], ["both", "one", "none"]),
        pd.DataFrame({"x": [1, 1, 0], "y": [2, 0, 0], "bits": [11, 1, 0]}),
        pd.DataFrame({"remark": "", "concept": ["11", "01", "00"], "x": [1, 1, 0], "y": [2, 0, 0]}),
    ],
)
def test_the_forms_of_positions(positions):
    np.testing.assert_allclose(
        shape_of(plot.explore(C, positions=positions)), np.divide(PLACES, 2), atol=1e-3
    )


@pytest.mark.parametrize("draw", [plot.oriented_graph, plot.peeling_order, plot.reduction_and_tail])
def test_each_graph_takes_positions(draw):
    figure = draw(C, positions=PLACES)
    assert_readable(figure, ("", "restricted-"))
    np.testing.assert_allclose(shape_of(figure), np.divide(PLACES, 2), atol=1e-6)


@pytest.mark.parametrize(
    ("positions", "message"),
    [
        (PLACES[:2], "two numbers for each of 3 concepts"),
        ({"00": (0, 0), "01": (1, 0)}, "lacks the concept 11"),
        ({"00": (0, 0), "10": (1, 0)}, "'10', which is no concept"),
        ([[0, 0], [1, 0], [0, 0]], "00 and 11 in one place"),
        ([[0, 0], [1, 0], [np.nan, 0]], "finite numbers"),
        ([[0, 0], [1, 0], [1e9, 0]], "too close"),
        (pd.DataFrame(PLACES, ["one", "one", "both"]), "'one' twice"),
        (pd.DataFrame(PLACES, columns=["concept", "x"]), "the columns concept, x and y"),
        (pd.DataFrame([[0, 0], [1, None], [1, 2]]), "lacks a number in row 2"),
        (pd.DataFrame(np.eye(4)), "the columns concept, x and y"),
    ],
)
def test_bad_positions(positions, message):
    with pytest.raises(sc.SampleCompError, match=message):
        plot.oriented_graph(C, positions=positions)


PICTURES = {
    "graph": lambda **texts: plot.oriented_graph(C, **texts),
    "peeling": lambda **texts: plot.peeling_order(C, **texts),
    "split": lambda **texts: plot.reduction_and_tail(C, **texts),
    "matching": lambda **texts: plot.tail_matching(C, **texts),
    "table": lambda **texts: plot.scheme_table(C, **texts),
    "sample": lambda **texts: plot.compressed_sample(C, {"x1": 1}, **texts),
    "plane": lambda **texts: plot.compressed_sample(C, {"x1": 1}, [0, 1], **texts),
    "lines": lambda **texts: plot.line_arrangement([[1, 0], [0, 1]], [0, 0], **texts),
    "wiring": lambda **texts: plot.line_arrangement([[1, 0], [0, 1]], [0, 0], wiring=True, **texts),
}


@pytest.mark.parametrize("name", PICTURES)
def test_title_and_caption(name):
    own, bare = (
        PICTURES[name](title="My $title", caption="First\nsecond"),
        PICTURES[name](title="", caption=""),
    )
    assert_readable(own, ("", "restricted-"))
    assert (
        written(own).replace(" My $title", "").replace(" First second", "") == written(bare) != written(own)
    )
    assert (r"My \$title" in own.tex, r"First\newline second" in own.tex) == (True, True)
    assert not [text for text in bare.axes[0].texts if text.get_gid() == "title"]
