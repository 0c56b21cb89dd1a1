"""Long calls, by subject. `long_calls` gathers them."""
