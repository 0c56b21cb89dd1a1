"""Sources of random words, exact samplers over any source, and the generator."""
