"""Algorithms on primes. Only `bulk`, which loads on first use, is a module of its own."""
