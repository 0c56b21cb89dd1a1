"""Algorithms on natural numbers: no signs, no Python objects, no GIL."""
