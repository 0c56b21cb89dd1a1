"""Long calls of sampling and distributions."""

from mparith.random import Permutation

TOOLS = {"Permutation": Permutation}
OPERANDS = {"chances": "default_rng(5).random(n // 64)", "chance_list": "chances.tolist()"}
GROUPS = {
    (3000, 2**26): [
        *("rng.binomial(1000, 0.3, size=n // 4)", "rng.poisson(3, size=n // 2)"),
        *(
            "rng.discrete_gaussian(2**100, size=n // 64, dtype=object)",
            "rng.poisson(chances, size=None)",
        ),
        *("rng.multinomial(99, [1, 2, 3], size=n // 64)", "rng.bernoulli(0.3, size=n)"),
        *("rng.choice(n // 64, size=n // 64, p=chances)", "rng.permuted(array)"),
        *("rng.choice(n, size=n // 16, replace=False)", "Weights(chance_list)"),
        *("rng.sample(range(n // 64), n // 128, weights=chance_list)", "rng.reservoir(items, 9)"),
        *("rng.discrete_laplace(x)", "Permutation(2**40, 1)[array]"),
    ],
}
