"""Arithmetic modulo m. Only `groups`, which loads on first use, is a module of its own."""
