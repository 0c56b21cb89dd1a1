"""Inner loops over limbs and lanes, and the choice among them. Nothing here allocates."""
