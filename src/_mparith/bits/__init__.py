"""Word primitives with carries."""
