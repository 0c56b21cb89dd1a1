"""Products of digits that are shorter than a limb, so that their sums need no carries."""
include "batch.pxi"
