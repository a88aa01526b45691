"""A million labels from three unlabeled points."""

import numpy as np

from samplecomp.families import Balls

X = np.random.default_rng(0).uniform(-1, 1, (1_000_000, 2))
y = np.hypot(X[:, 0] - 0.2, X[:, 1] - 0.1) < 0.7
print(f"A hidden disk labels {len(X):,} points of the plane, and {y.sum():,} of them are inside.")

disks = Balls(2)
kept = disks.compress(X, y)
print(f"They compress to {len(kept)} points, with no labels:\n{kept}")

rebuilt = disks.reconstruct(kept).predict(X)
print(f"Those alone give back {np.sum(rebuilt == y):,} of the {len(y):,} labels.")
print(f"On new points: {disks.certificate(X, y)}")
