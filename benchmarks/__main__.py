"""Print each speed goal with its figure, and the time and memory of each feature, as Markdown tables."""

import argparse
import pkgutil
import secrets
import tempfile
from importlib import import_module
from pathlib import Path

import numpy as np

from benchmarks import suites
from benchmarks.harness import SHARED, added_memory, best_time, run_command

SCALES = {0: "small", 1: "usual", 10: "ten times"}


def amount(value, unit):
    steps = {
        "s": [(1, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns")],
        "B": [(1e9, "GB"), (1e6, "MB"), (1e3, "kB"), (1, "B")],
    }
    options = steps.get(unit, [(1, unit)])
    size, name = next((option for option in options if value >= option[0]), options[-1])
    return f"{float(f'{value / size:.3g}'):,g} {name}".strip()


def row(*cells):
    print("|", " | ".join(cells), "|", flush=True)


def print_targets(suite, seed):
    row("measure", "samplecomp", "floor or peer", "ratio", "goal")
    row(*["---"] * 5)
    for target in suite.targets(np.random.default_rng(seed)):
        if target.at_most is not None:
            ratio = target.ours / target.floor
            shown, goal, met = (
                f"{amount(ratio, '')}x as much",
                f"within {target.at_most:g}x",
                ratio <= target.at_most,
            )
        else:
            ratio = target.floor / target.ours
            shown, goal = f"{amount(ratio, '')}x", f"{target.at_least:g}x" if target.at_least else ""
            met = ratio >= (target.at_least or 0)
        figures = amount(target.ours, target.unit), amount(target.floor, target.unit)
        row(target.name, *figures, shown, goal + ("" if met else ", **missed**"))


def measure(job):
    if callable(job):
        memory = added_memory(job)  # this run also loads the kernels
        once = best_time(job, 1)
        return once if once > 1 else min(once, best_time(job, 2)), memory
    first = run_command(job, statuses=(0, 1))
    return min(first, run_command(job, statuses=(0, 1)))


def print_features(suite, seed):
    table = {}
    for scale in SCALES:
        with tempfile.TemporaryDirectory() as folder:
            for feature in suite.features(np.random.default_rng(seed), scale, Path(folder)):
                seconds, memory = measure(feature.job)
                table.setdefault(feature.name, {})[scale] = f"{amount(seconds, 's')}, {amount(memory, 'B')}"
    row("feature", *SCALES.values())
    row(*["---"] * 4)
    for name, cells in table.items():
        row(name, *(cells.get(scale, "") for scale in SCALES))


def main():
    names = [module.name for module in pkgutil.iter_modules(suites.__path__)]
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument(
        "suites", nargs="*", metavar="SUITE", help=f"any of {', '.join(names)}; all by default"
    )
    parser.add_argument("--only", choices=["targets", "features"])
    parser.add_argument("--seed", type=int, default=secrets.randbelow(10**6), help="fresh by default")
    options = parser.parse_args()
    if unknown := set(options.suites) - set(names):
        parser.error(f"no such suite: {', '.join(sorted(unknown))}")
    print(f"Seed {options.seed}.")
    for name in options.suites or names:
        suite = import_module(f"{suites.__name__}.{name}")
        print(f"\n## {suite.__doc__.strip()}\n")
        if options.only != "features" and hasattr(suite, "targets"):
            if SHARED.is_dir():
                print_targets(suite, options.seed)
            else:
                print("Targets skipped: ../shared, which holds the floors, is absent.")
            print()
        if options.only != "targets":
            print(" ".join(suite.features.__doc__.split()) + "\n")
            print_features(suite, options.seed)


if __name__ == "__main__":
    main()
