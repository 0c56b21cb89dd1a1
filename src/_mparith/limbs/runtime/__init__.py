"""The values of the thresholds, which are the only part of `limbs` in Python."""
