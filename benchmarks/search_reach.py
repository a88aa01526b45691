"""How far the search reaches: `python -m benchmarks.search_reach [SECONDS]` prints a table for the manual.

A cell is the most points up to which each of three random maximal classes was decided in the time. Seconds
are the processor's, so other work on the machine matters little.
"""

import sys
from contextlib import closing
from time import process_time

import samplecomp as sc
from samplecomp.sat.problem import Problem, Samples
from samplecomp.sat.solver import Options, search

# Each question is the size above d, whether it is labeled, and whether it is stable.
QUESTIONS = {
    "unlabeled, size d": (0, False, False),
    "unlabeled, size d + 1": (1, False, False),
    "labeled, size d": (0, True, False),
    "stable and labeled, size d": (0, True, True),
}


def obstacle(C, size, labeled, stable, seconds):
    """What keeps the search from an answer, if anything does."""
    end = process_time() + seconds
    try:
        with closing(search(Problem(Samples.of(C), size, labeled, stable=stable), Options())) as steps:
            return "time" if any(process_time() > end for _ in steps) else None
    except sc.LimitError:
        return "limit"


def reach(d, above, labeled, stable, seconds):
    for n in range(d + 3, 21):
        for seed in range(3):
            if cause := obstacle(sc.catalog.random_maximal(n, d, seed), d + above, labeled, stable, seconds):
                return f"{n - 1} ({cause})"
    return "20"


def main(seconds=10):
    sc.find_scheme(sc.catalog.random_maximal(7, 2), 3)  # This loads the compiled code.
    print("| question | d = 2 | d = 3 | d = 4 |\n| --- | --- | --- | --- |")
    for name, question in QUESTIONS.items():
        print(
            "|",
            " | ".join([name, *(reach(d, *question, float(seconds)) for d in (2, 3, 4))]),
            "|",
            flush=True,
        )


if __name__ == "__main__":
    main(*sys.argv[1:])
