include "portable.pxd"
include "select.pxd"
