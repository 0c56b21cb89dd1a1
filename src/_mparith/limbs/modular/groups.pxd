include "logarithm.pxd"
include "word_roots.pxd"
