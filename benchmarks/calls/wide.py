"""Long calls of arrays of wide integers and residues."""

TOOLS = {}
OPERANDS = {}
GROUPS = {}
