include "../../mparith/capi.pxd"
