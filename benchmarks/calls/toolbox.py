"""Long calls of sieves, logarithms and roots."""

TOOLS = {}
OPERANDS = {}
GROUPS = {}
