"""Residue: a number that knows its modulus."""
