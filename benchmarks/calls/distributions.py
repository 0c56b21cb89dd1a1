"""Long calls of sampling and distributions."""

TOOLS = {}
OPERANDS = {}
GROUPS = {}
