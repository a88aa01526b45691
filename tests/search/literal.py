"""The definitions and a proof checker, written for plainness. They share no code with the search."""

from collections import defaultdict
from itertools import combinations, count, permutations, product

import numpy as np
from hypothesis import strategies as st
from pysat.solvers import Cadical195

import samplecomp as sc


def from_numbers(numbers, n):
    return sc.ConceptClass(np.array(list(numbers), np.int64)[:, None] >> np.arange(n) & 1)


@st.composite
def classes(draw, least=1, most=4):
    n = draw(st.integers(least, most))
    if draw(st.booleans()):
        return sc.catalog.random_maximal(n, draw(st.integers(0, min(n, 2))), draw(st.integers(0, 999)))
    return from_numbers(draw(st.lists(st.integers(0, 2**n - 1), min_size=1, max_size=12)), n)


def rows(C):
    return frozenset(map(tuple, C.to_numpy().astype(int).tolist()))


def orbit(C):
    n, concepts = len(C.points), rows(C)
    return {
        frozenset(tuple(c[x] ^ flips[x] for x in order) for c in concepts)
        for order in permutations(range(n))
        for flips in product((0, 1), repeat=n)
    }


def shuffled(C, rng):
    n = len(C.points)
    return sc.ConceptClass(rng.permutation(C.to_numpy())[:, rng.permutation(n)] ^ (rng.random(n) < 0.5))


def parts(sample):
    """The parts of a sample such as "0-1"."""
    return set(map("".join, product(*({label, "-"} for label in sample))))


def names_inside(sample, size, labeled):
    short = {part for part in parts(sample) if len(part) - part.count("-") <= size}
    return short if labeled else {part.replace("0", "*").replace("1", "*") for part in short}


def schemes(C, size, labeled, proper):
    """Every function from names to labelings that is a scheme."""
    concepts = [str(c) for c in C]
    samples = set().union(*map(parts, concepts))
    inside = {sample: names_inside(sample, size, labeled) for sample in samples}
    labelings = concepts if proper else list(map("".join, product("01", repeat=len(C.points))))
    fitted = {h: parts(h) for h in labelings}
    names = sorted(set().union(*inside.values()))
    options = [[h for h in labelings if not labeled or name in fitted[h]] for name in names]
    for choice in product(*options):
        h = dict(zip(names, choice, strict=True))
        if all(any(sample in fitted[h[name]] for name in inside[sample]) for sample in samples):
            yield h


def bijections_exist(C, size):
    """Whether an unlabeled scheme exists, by the definition and the pigeonhole principle alone."""
    concepts, n, numbers = rows(C), len(C.points), count(1)
    sets = [frozenset(K) for k in range(n + 1) for K in combinations(range(n), k)]
    h = {K: [next(numbers) for _ in range(n)] for K in sets if len(K) <= size}
    with Cadical195() as solver:
        for A in sets:
            samples = {tuple((x, c[x]) for x in A) for c in concepts}
            inside, serves = [K for K in h if K <= A], {}
            for s, K in product(samples, inside):
                v, fits = next(numbers), [h[K][x] if label else -h[K][x] for x, label in s]
                solver.append_formula([[-v, fit] for fit in fits] + [[v, *(-fit for fit in fits)]])
                serves[s, K] = v
            solver.append_formula([[serves[s, K] for K in inside] for s in samples])
            if len(samples) == len(inside):
                solver.append_formula([[serves[s, K] for s in samples] for K in inside])
                pairs = product(samples, combinations(inside, 2))
                solver.append_formula([[-serves[s, K], -serves[s, L]] for s, (K, L) in pairs])
        return solver.solve()


class Formula:
    """An exported CNF file: its concepts, the variables of each kept set, and its clauses by section."""

    def __init__(self, path):
        self.concepts, self.variables, self.sections = [], {}, defaultdict(list)
        for words in map(str.split, path.read_text().splitlines()):
            if words[:2] == ["c", "concept"]:
                self.concepts.append(words[2])
            elif words[:2] == ["c", "kept"]:
                self.variables[words[2]] = list(map(int, words[3:]))
            elif words[:2] == ["c", "section"]:
                section = words[2]
            elif words[0] == "p":
                self.declared = int(words[2]), int(words[3])
            elif words[0] != "c":
                self.sections[section].append(list(map(int, words[:-1])))
        self.clauses = [clause for clauses in self.sections.values() for clause in clauses]

    def literals(self, name, sample):
        pairs = zip(self.variables[name], sample, strict=True)
        return frozenset(v if label == "1" else -v for v, label in pairs if label in "01")

    def states_the_definition(self, size, labeled):
        """Whether each clause of that section belongs to the demand that some sample be served."""
        top, implied, demands = max(map(max, self.variables.values())), defaultdict(set), []
        given = set().union(*(self.literals(name, name) for name in self.variables))
        for clause in self.sections["definition"]:
            if clause[0] < -top and len(clause) == 2 and abs(clause[1]) <= top:
                implied[-clause[0]].add(clause[1])
            elif min(clause) > top:
                demands.append(clause)
            elif len(clause) > 1 or clause[0] not in given:
                return False
        fair = {
            frozenset(self.literals(name, s) - given for name in names_inside(s, size, labeled))
            for s in set().union(*map(parts, self.concepts))
        }
        return all(frozenset(frozenset(implied[v]) for v in demand) in fair for demand in demands)


def refutes(clauses, steps):
    """Whether unit propagation confirms each step, up to the empty clause. Deletions are ignored."""
    watching, units = defaultdict(list), []  # A clause is looked at when one of its first two literals fails.

    def learn(clause):
        if len(clause := list(set(clause))) == 1:
            units.extend(clause)
        else:
            for literal in clause[:2]:
                watching[literal].append(clause)

    def conflict(queue):
        false = set()
        for literal in queue:
            if literal in false:
                return True
            if -literal in false:
                continue
            false.add(-literal)
            for clause in watching.pop(-literal, []):
                if clause[0] == -literal:
                    clause[0], clause[1] = clause[1], clause[0]
                if -clause[0] not in false:
                    for i in range(2, len(clause)):
                        if clause[i] not in false:
                            clause[1], clause[i] = clause[i], clause[1]
                            break
                    else:  # All but the first literal are false.
                        queue.append(clause[0])
                watching[clause[1]].append(clause)
        return False

    for clause in clauses:
        learn(clause)
    for step in (step for step in steps if not step.startswith("d")):
        clause = list(map(int, step.split()[:-1]))
        if not conflict([-literal for literal in clause] + units):
            return False
        if not clause:
            return True
        learn(clause)
    return False


def stable_scheme_exists(C, size, labeled):
    """Whether each sample can choose a kept set that serves it and that all samples between them choose."""
    samples, numbers, n = set().union(*(parts(str(c)) for c in C)), count(1), len(C.points)
    choice, label = defaultdict(lambda: next(numbers)), defaultdict(lambda: next(numbers))
    with Cadical195() as solver:
        for s in sorted(samples):
            short = sorted(part for part in parts(s) if n - part.count("-") <= size)
            solver.add_clause([choice[s, K] for K in short])
            solver.append_formula([[-choice[s, K], -choice[s, L]] for K, L in combinations(short, 2)])
            for K in short:
                name = K if labeled else K.replace("0", "1")
                fits = [label[name, x] * (1 if s[x] == "1" else -1) for x in range(n) if s[x] != "-"]
                between = [choice[t, K] for t in parts(s) if K in parts(t)]
                solver.append_formula([[-choice[s, K], literal] for literal in fits + between])
        return solver.solve()


def is_stable(scheme):
    C = scheme.concept_class
    for text in set().union(*(parts(str(c)) for c in C)):
        sample = {x: int(label) for x, label in zip(C.points, text, strict=True) if label != "-"}
        kept = scheme.compress(sample)
        for x in sample.keys() - set(kept):
            if scheme.compress({y: sample[y] for y in sample if y != x}) != kept:
                return False
    return True


def non_clashing_sets_exist(C, size):
    concepts, n = sorted(rows(C)), len(C.points)
    holds = np.arange(1, len(concepts) * n + 1).reshape(-1, n).tolist()
    with Cadical195() as solver:
        for variables in holds:
            solver.append_formula([[-v for v in some] for some in combinations(variables, size + 1)])
        for (i, a), (j, b) in combinations(enumerate(concepts), 2):
            solver.add_clause([holds[row][x] for x in range(n) if a[x] != b[x] for row in (i, j)])
        return solver.solve()
