"""Check a witness by the definitions alone, with nothing from samplecomp.

python examples/check_witness.py CLASS         its VC dimension, its kind and its corners
python examples/check_witness.py CLASS TABLE   whether lines such as `0110 {x1, x3}` are an unlabeled scheme

CLASS has a string of bits on each line.
"""

import re
import sys
from itertools import combinations
from math import comb
from pathlib import Path


def subsets(points):
    return [frozenset(part) for size in range(len(points) + 1) for part in combinations(points, size)]


def ones(bits):
    return frozenset(x for x, bit in enumerate(bits, 1) if bit == "1")


def describe(concepts, points):
    shattered = [A for A in subsets(points) if len({c & A for c in concepts}) == 2 ** len(A)]
    d = max(map(len, shattered))
    kind = "ample" if len(concepts) == len(shattered) else "not ample"
    if len(concepts) == sum(comb(len(points), k) for k in range(d + 1)):
        kind = "maximum"
    edges = {c: [x for x in points if c ^ {x} in concepts] for c in concepts}
    corners = sum(all(c ^ flips in concepts for flips in subsets(edges[c])) for c in concepts)
    return f"VC dimension {d}, {kind}, {corners} corners"


def check_scheme(concepts, points, lines):
    hypotheses, samples = {}, 0
    for bits, names in (line.split(maxsplit=1) for line in lines):
        kept = frozenset(map(int, re.findall(r"\d+", names)))
        if hypotheses.setdefault(kept, ones(bits)) != ones(bits):
            sys.exit(f"invalid: {names} has two hypotheses")
    for A in subsets(points):
        labelings = {c & A for c in concepts}
        samples += len(labelings)
        for missed in labelings - {h & A for kept, h in hypotheses.items() if kept <= A}:
            sys.exit(f"invalid: no set serves the sample on {sorted(A)} whose 1s are {sorted(missed)}")
    return f"an unlabeled scheme of size {max(map(len, hypotheses))} for all {samples:,} samples"


def main(class_file, table_file=None):
    rows = Path(class_file).read_text().split()
    concepts, points = set(map(ones, rows)), range(1, len(rows[0]) + 1)
    print(f"{len(concepts)} concepts on {len(points)} points: {describe(concepts, points)}")
    if table_file is not None:
        print(check_scheme(concepts, points, Path(table_file).read_text().splitlines()))


if __name__ == "__main__":
    main(*sys.argv[1:])
