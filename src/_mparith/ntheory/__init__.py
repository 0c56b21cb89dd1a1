"""Number theory on Integers."""
