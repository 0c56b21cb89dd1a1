"""Choose kernels by the processor's features, capped by MPARITH_KERNELS.

A module built for an instruction set is imported only once that set is known to be present,
since even its start-up code may use it.
"""
from cpython.module cimport PyImport_ImportModule
from cpython.pycapsule cimport PyCapsule_GetPointer
from libc.stdlib cimport getenv

from _mparith.bits.word cimport PURE32


cdef extern from *:
    """
    #if defined(__x86_64__) && !MPARITH_PURE32
    #include <cpuid.h>
    static int has_adx(void) {
        unsigned a, b, c, d;
        return __get_cpuid_count(7, 0, &a, &b, &c, &d) && (b & bit_ADX) && (b & bit_BMI2);
    }
    /* Unlike bare cpuid, this also asks whether the operating system saves the registers. */
    #define HAS(feature) __builtin_cpu_supports(feature)
    #define has_avx2() (HAS("avx2") && HAS("fma") && HAS("bmi") && HAS("bmi2"))
    #define has_avx512() (HAS("avx512f") && HAS("avx512dq") && HAS("avx512bw") \
                          && HAS("avx512vl") && HAS("avx512vbmi") && HAS("avx512ifma"))
    #else
    #define has_adx() 0
    #define has_avx2() 0
    #define has_avx512() 0
    #endif
    #if defined(__aarch64__) && !MPARITH_PURE32
    #define has_aarch64() 1
    #else
    #define has_aarch64() 0
    #endif
    """
    const bint MODEL "MPARITH_MODEL"
    bint has_aarch64()
    bint has_adx()
    bint has_avx2()
    bint has_avx512()

# One order for all processors, so that any cap has a meaning on each.
KERNEL_SETS = ("portable", "aarch64", "avx2", "avx512")
LANEWISE_SOURCES = {"batch": "digits", "digit": "digits"} | {
    job: job for job in ("chacha", "linear", "items", "matrix", "factor", "sieve")
}


cdef str choose():
    cdef const char *setting = getenv("MPARITH_KERNELS")
    cap = setting.decode("utf-8", "replace") if setting and setting[0] else "avx512"
    if cap not in KERNEL_SETS:
        raise ValueError(f"MPARITH_KERNELS is {cap!r}; use one of {', '.join(KERNEL_SETS)}")
    return [name for name in KERNEL_SETS[:KERNEL_SETS.index(cap) + 1] if name in available].pop()


cdef void *table_of(str module, str name) except NULL:
    return PyCapsule_GetPointer(getattr(PyImport_ImportModule(module.encode()), name), NULL)


cdef void *lanewise_table(str job) except NULL:
    source = LANEWISE_SOURCES.get(job, "common")
    vectors = "portable" if chosen == "aarch64" else chosen  # which are NEON already
    return table_of(f"_mparith.kernels.lanewise.{source}_{vectors}", f"{job}_table")


pure32, modelled = PURE32, MODEL
available = ("portable",)
if has_aarch64():
    available += ("aarch64",)
if has_adx() and has_avx2():
    available += ("avx2",)
if MODEL or "avx2" in available and has_avx512():
    available += ("avx512",)
chosen = choose()

kernels = portable_kernels()
if chosen != "portable" and (has_aarch64() or "avx2" in available):
    kernels = (<LimbKernels *>table_of("_mparith.kernels.assembly", "table"))[0]
linear_kernels = (<LinearKernels *>lanewise_table("linear"))[0]
digit_kernels = (<DigitKernels *>lanewise_table("digit"))[0]
