"""The distributions that take only numbers, for Generator to name them by."""


cdef enum Family:
    BINOMIAL
    GEOMETRIC
    POISSON
    HYPERGEOMETRIC
    DISCRETE_LAPLACE
    DISCRETE_GAUSSIAN
