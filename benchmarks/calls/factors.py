"""Long calls of factoring."""

TOOLS = {}
OPERANDS = {}
GROUPS = {}
