"""Arithmetic modulo m. Only `logarithm`, which loads on first use, is a module of its own."""
