"""Workloads of sampling and distributions."""

import pickle
from collections.abc import Callable
from random import Random
from typing import Any

import numpy as np

from mparith import Integer, arrays
from mparith.random import Weights

from .draws import generator
from .workload import OURS, Names, Workload

SUBJECTS = {
    "array_choices": "choice and permuted of arrays, with weights and without, against NumPy",
    "list_choices": "choices and sample as lists, against random or a list of NumPy's draws",
    "array_lists": "sample of an array, which is a list, against NumPy's array",
    "weight_tables": "building Weights from floats, against NumPy's choice(p=)",
    "noise": "discrete_gaussian and discrete_laplace, against OpenDP",
    "distributions": "the other distributions, against NumPy's inexact ones",
    "varied_distributions": "the same, singly and with an array of parameters",
    "wide_draws": "integers into wide dtypes and objects, against a loop over random",
    "pickles": "pickling a list of Integers, against ints",
}
ARRAYS = 10**4, 10**6


def population(size: int, source: Random) -> Names:
    weights = np.random.default_rng(source.getrandbits(64)).random(size) ** 3
    return {"a": np.arange(size), "q": weights / weights.sum(), "n": size}


def listed(size: int, source: Random) -> Names:
    names = population(size, source)
    return {"items": names["a"].tolist(), "w": names["q"].tolist(), "n": size}


def parameters(size: int, source: Random) -> Names:
    rng = np.random.default_rng(source.getrandbits(64))
    return {"u": rng.uniform(0.01, 1, size), "m": rng.integers(1, 1000, size), "n": size}


def against(
    rival: str,
    subject: str,
    ours: str,
    theirs: str = "",
    inputs: Callable[[int, Random], Names] = lambda size, _: {"n": size},
    sizes: tuple[int, int] = ARRAYS,
) -> Workload:
    """A workload on `rng`, the library's default generator, and on inputs of `size` items."""

    def prepare(library: str, size: int, source: Random) -> Names:
        tools = {"Weights": Weights, "arrays": arrays}
        return {"rng": generator(library), **tools, **inputs(size, source)}

    name = f"{ours.removeprefix('rng.')} (items)"
    options: Names = {"onlookers": {}, "statements": {rival: theirs or ours}, "most_copies": 4}
    return Workload(subject, name, ours, prepare, sizes, (rival,), **options)


def noise(name: str, scale: float) -> Workload:
    def prepare(library: str, size: int, source: Random) -> Names:
        if library == OURS:
            return {"rng": generator(library), "n": size}
        import opendp.prelude as dp

        dp.enable_features("contrib")
        distance = dp.l2_distance if name == "gaussian" else dp.l1_distance
        space = dp.vector_domain(dp.atom_domain(T="i64")), distance(T="i64")
        return {"add": getattr(dp.m, f"make_{name}")(*space, scale), "zeros": [0] * size}

    statement = f"rng.discrete_{name}({scale}, n)"
    options: Names = {"onlookers": {}, "statements": {"opendp": "add(zeros)"}, "most_copies": 1}
    title = f"{statement.removeprefix('rng.')} (items)"
    return Workload("noise", title, statement, prepare, (100, 10**4), ("opendp",), **options)


def pickles(statement: str) -> Workload:
    def prepare(library: str, size: int, source: Random) -> Names:
        kind: Any = Integer if library == OURS else int
        xs = [kind(source.getrandbits(size)) for _ in range(10**4)]
        return {"pickle": pickle, "xs": xs, "data": pickle.dumps(xs)}

    options: Names = {"onlookers": {}, "most_copies": 1}
    return Workload("pickles", statement, statement, prepare, (30, 1000), ("int",), **options)


CHOICES = [
    *("choice(a, n)", "choice(a, n // 100, replace=False)", "choice(a, n // 10, replace=False)"),
    *("choice(a, n, replace=False)", "choice(a, 10, p=q)", "choice(a, n, p=q)"),
    *("choice(4, n, p=[0.1, 0.2, 0.3, 0.4])", "choice(a, 10, replace=False, p=q)"),
    *(
        "choice(a, n // 10, replace=False, p=q)",
        "permuted(a[: n // 10 * 10].reshape(-1, 10), axis=1)",
    ),
]
FIXED = [
    *("binomial(1, 0.5, n)", "binomial(20, 0.3, n)", "binomial(1000, 0.3, n)"),
    *("binomial(10**15, 0.3, n)", "geometric(0.9, n)", "geometric(0.1, n)", "geometric(1e-4, n)"),
    *("geometric(1e-10, n)", "poisson(0.05, n)", "poisson(5, n)", "poisson(100, n)"),
    *("poisson(1e15, n)", "hypergeometric(20, 30, 5, n)", "hypergeometric(10**6, 10**7, 10**4, n)"),
    *("multinomial(20, [1 / 6] * 6, n)", "multinomial(10**6, [0.1, 0.2, 0.3, 0.4], n)"),
]
VARIED = [
    *("binomial(m, u)", "binomial(10, u)", "geometric(u)", "poisson(u)", "poisson(m)"),
    *("hypergeometric(m, 1000, 500)", "multinomial(n, u / u.sum())"),
]
SINGLE = ["binomial(1000, 0.3)", "geometric(0.1)", "poisson(5)", "hypergeometric(20, 30, 5)"]
WIDE = [
    ("2**40", "object"),
    ("10**30", "object"),
    ("10**30", "arrays.int128"),
    ("2**255 - 19", "arrays.uint256"),
    ("2**255 - 19", "arrays.residues(2**255 - 19)"),
]

WORKLOADS = [
    *(against("numpy", "array_choices", f"rng.{x}", inputs=population) for x in CHOICES),
    against(
        "numpy",
        "array_choices",
        "rng.sample(a, n // 10, weights=q)",
        "rng.choice(a, n // 10, False, q)",
        population,
    ),
    against("numpy", "array_choices", "rng.bernoulli(0.3, n)", "rng.random(n) < 0.3"),
    *(
        against("numpy", "list_choices", f"rng.{ours}", f"list(rng.{theirs})", population)
        for ours, theirs in (
            ("sample(a, n // 10)", "choice(a, n // 10, False)"),
            ("choices(a, k=n)", "choice(a, n)"),
        )
    ),
    against(
        "numpy",
        "array_lists",
        "rng.sample(a, n // 10)",
        "rng.choice(a, n // 10, False)",
        population,
    ),
    *(
        against("random", "list_choices", f"rng.{x}", inputs=listed, sizes=(10, 10**6))
        for x in ("choices(items, w)", "choices(items, w, k=n)", "sample(range(10 * n), n)")
    ),
    against(
        "numpy", "weight_tables", "Weights(q)", "rng.choice(n, p=q)", population, (10**6, 10**6)
    ),
    *(noise(name, scale) for name in ("gaussian", "laplace") for scale in (1.5, 1000.0, 1e12)),
    *(against("numpy", "distributions", f"rng.{x}", sizes=(10**4, 10**5)) for x in FIXED),
    *(
        against("numpy", "varied_distributions", f"rng.{x}", "", parameters, (10**4, 10**5))
        for x in VARIED
    ),
    *(against("numpy", "varied_distributions", f"rng.{x}", sizes=(1, 1)) for x in SINGLE),
    *(
        against(
            "random",
            "wide_draws",
            f"rng.integers({top}, size=n, dtype={dtype})",
            f"[rng.randrange(top) for top in [{top}] * n]",
            sizes=(10**4, 10**5),
        )
        for top, dtype in WIDE
    ),
    *map(pickles, ("pickle.dumps(xs)", "pickle.loads(data)")),
]
