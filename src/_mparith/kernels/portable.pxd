from _mparith.kernels.table cimport LimbKernels


cdef LimbKernels portable_kernels() noexcept
