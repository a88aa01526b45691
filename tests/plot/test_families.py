import numpy as np
import pandas as pd
import pytest

import samplecomp as sc
from samplecomp.families import Balls, Intervals


def rings(figure):
    [kept] = [part for part in figure.axes[0].collections if part.get_gid() == "kept"]
    return kept.get_offsets().tolist()


def test_the_plane_shows_the_kept_points_and_their_circle():
    X = np.random.default_rng(0).uniform(-1, 1, (5000, 2))
    y = np.hypot(*(X - 0.2).T) < 0.6
    figure = sc.plot.kept_points(Balls(2), pd.DataFrame(X, columns=["$a$", "b"]), y)
    ax = figure.axes[0]
    assert rings(figure) == Balls(2).compress(X, y).tolist()
    [boundary] = ax.collections[1].get_paths()
    assert np.hypot(*(boundary.vertices - 0.2).T) == pytest.approx(0.6, abs=0.01)
    assert ax.get_xlabel() == r"\$a\$"
    assert ax.get_title() == "5,000 labels (3,000 drawn) from 3 unlabeled points"


def test_on_the_line_each_label_has_its_own_height():
    assert rings(sc.plot.kept_points(Intervals(1), [1, 2, 3, 4], [0, 1, 1, 0])) == [[2, 1], [4, 0]]


def test_figure_1_keeps_the_outermost_ones():
    X, y = [[0, 1], [1, 0], [3, 2], [2, 3], [1, 1], [4, 4]], [1, 1, 1, 1, 1, 0]
    figure = sc.plot.figure1(X, y)
    assert rings(figure) == X[:4]
    assert figure.axes[0].lines[0].get_xydata().tolist() == [[0, 0], [3, 0], [3, 3], [0, 3], [0, 0]]
    with pytest.raises(sc.UnrealizableSampleError) as refusal:
        sc.plot.figure1(X, [1, 1, 1, 1, 0, 0])
    assert refusal.value.witness == {0: 1, 1: 1, 2: 1, 3: 1, 4: 0}
