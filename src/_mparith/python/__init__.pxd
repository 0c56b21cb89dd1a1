include "pauses.pxd"
