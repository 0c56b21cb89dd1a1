"""Long calls of linear algebra."""

TOOLS = {}
OPERANDS = {}
GROUPS = {}
