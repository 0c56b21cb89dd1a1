"""The inner loops, and the choice among their sets."""
include "portable.pxi"
include "select.pxi"
