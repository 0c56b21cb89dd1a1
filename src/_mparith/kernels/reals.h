/* Vectors of doubles, for the transforms. reals.pxd gives the contracts. */
#pragma once
#include "lanes.h"

#if defined(__FAST_MATH__) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) \
    || __FINITE_MATH_ONLY__ || (__FLT_EVAL_METHOD__ != 0 && __FLT_EVAL_METHOD__ != 16)
#error "the transforms' error bounds need IEEE doubles: remove fast-math and x87 flags from CFLAGS"
#endif
_Static_assert(sizeof 1.0 == sizeof(double), "constants must be doubles: check CFLAGS");

typedef double vreal __attribute__((vector_size(8 * LANES)));

LANE_OP vword bits_of(vreal v) { return (vword)v; }
LANE_OP vreal real_of(vword v) { return (vreal)v; }
LANE_OP vreal splat_real(double x) { return x - (vreal){0}; }
LANE_OP vreal where_negative(vreal x, vreal y) { return (vreal)((vword)(x < 0) & (vword)y); }

#if LANES == 8
#define FUSED 1
#define mul_add_real _mm512_fmadd_pd
#define mul_sub_real _mm512_fmsub_pd
#define sub_mul_real _mm512_fnmadd_pd
#elif LANES == 4
#define FUSED 1
#define mul_add_real _mm256_fmadd_pd
#define mul_sub_real _mm256_fmsub_pd
#define sub_mul_real _mm256_fnmadd_pd
#elif defined(__aarch64__)
#define FUSED 1
LANE_OP vreal mul_add_real(vreal a, vreal b, vreal c) { return vfmaq_f64(c, a, b); }
LANE_OP vreal mul_sub_real(vreal a, vreal b, vreal c) { return vfmaq_f64(-c, a, b); }
LANE_OP vreal sub_mul_real(vreal a, vreal b, vreal c) { return vfmsq_f64(c, a, b); }
#else
#define FUSED 0
LANE_OP vreal mul_add_real(vreal a, vreal b, vreal c) { return a * b + c; }
LANE_OP vreal mul_sub_real(vreal a, vreal b, vreal c) { return a * b - c; }
LANE_OP vreal sub_mul_real(vreal a, vreal b, vreal c) { return c - a * b; }
#endif

LANE_OP vreal small_difference(vreal a, vreal b, vreal c, vreal d) {
    vreal result = a;
    for (int i = 0; i < LANES; i++)
        result[i] = (int64_t)((uint64_t)(int64_t)a[i] * (uint64_t)(int64_t)b[i]
                              - (uint64_t)(int64_t)c[i] * (uint64_t)(int64_t)d[i]);
    return result;
}

/* Swap the off-diagonal blocks of size 1, 2 and 4 in turn. */
#define SWAP_BLOCKS(v, size, low, high)                          \
    _Pragma("GCC unroll 8") for (int i = 0; i < LANES; i++) {    \
        if (i & (size)) continue;                                \
        vreal a = v[i], b = v[i + (size)];                       \
        v[i] = low;                                              \
        v[i + (size)] = high;                                    \
    }
#if defined(__clang__) || __GNUC__ >= 12
#define PICK(...) __builtin_shufflevector(a, b, __VA_ARGS__)
#else
#define PICK(...) __builtin_shuffle(a, b, (vsigned){__VA_ARGS__})
#endif

LANE_OP void transpose(vreal *v) {
#if LANES == 8
    SWAP_BLOCKS(v, 1, PICK(0, 8, 2, 10, 4, 12, 6, 14), PICK(1, 9, 3, 11, 5, 13, 7, 15))
    SWAP_BLOCKS(v, 2, PICK(0, 1, 8, 9, 4, 5, 12, 13), PICK(2, 3, 10, 11, 6, 7, 14, 15))
    SWAP_BLOCKS(v, 4, PICK(0, 1, 2, 3, 8, 9, 10, 11), PICK(4, 5, 6, 7, 12, 13, 14, 15))
#elif LANES == 4
    SWAP_BLOCKS(v, 1, PICK(0, 4, 2, 6), PICK(1, 5, 3, 7))
    SWAP_BLOCKS(v, 2, PICK(0, 1, 4, 5), PICK(2, 3, 6, 7))
#else
    SWAP_BLOCKS(v, 1, PICK(0, 2), PICK(1, 3))
#endif
}

#if LANES > 2
typedef int32_t eight_fields __attribute__((vector_size(32)));
typedef struct { eight_fields bytes, left; int right, upper; } FieldReader;

LANE_OP FieldReader field_reader(int bits) {
    int upper = (7 + 4 * bits) / 8;
    eight_fields start = 7 + (eight_fields){0, 1, 2, 3, 4, 5, 6, 7} * bits;
    eight_fields byte = (start >> 3) - ((eight_fields){0, 0, 0, 0, -1, -1, -1, -1} & upper);
    return (FieldReader){byte * 0x01010101 + 0x03020100, 31 - bits - (start & 7), 31 - bits, upper};
}

LANE_OP void read_balanced(vreal *to, const uint8_t *from, const FieldReader *reader) {
    __m256i raw = _mm256_set_m128i(_mm_loadu_si128((const __m128i *)(from - 1 + reader->upper)),
                                   _mm_loadu_si128((const __m128i *)(from - 1)));
    raw = _mm256_sllv_epi32(_mm256_shuffle_epi8(raw, (__m256i)reader->bytes), (__m256i)reader->left);
    __m256i digits = (__m256i)((((eight_fields)raw >> reader->right) + 1) >> 1);
#if LANES == 8
    to[0] = _mm512_cvtepi32_pd(digits);
#else
    to[0] = _mm256_cvtepi32_pd(_mm256_castsi256_si128(digits));
    to[2] = _mm256_cvtepi32_pd(_mm256_extracti128_si256(digits, 1));
#endif
}
#else
typedef struct { int bits; } FieldReader;

LANE_OP FieldReader field_reader(int bits) { return (FieldReader){bits}; }

LANE_OP void read_balanced(vreal *to, const uint8_t *from, const FieldReader *reader) {
    for (int i = 0; i < 8; i++) {
        int start = 7 + i * reader->bits;
        uint32_t raw;
        memcpy(&raw, from - 1 + start / 8, sizeof raw);
        int32_t field = (int32_t)(raw << (31 - reader->bits - start % 8)) >> (31 - reader->bits);
        to[i / 2 * 2][i % 2] = (field + 1) >> 1;
    }
}
#endif

#ifdef __x86_64__
#include <xmmintrin.h>
typedef unsigned FloatMode;
#define STANDARD_MODE 0x1F80u /* round to nearest, no traps, no flushing */
#define STATUS_FLAGS 0x3Fu
LANE_OP FloatMode enter_standard_mode(void) {
    FloatMode saved = _mm_getcsr();
    if ((saved & ~STATUS_FLAGS) != STANDARD_MODE) _mm_setcsr(STANDARD_MODE);
    __asm__ volatile("" ::: "memory");
    return saved;
}
LANE_OP void leave_standard_mode(FloatMode saved) {
    __asm__ volatile("" ::: "memory");
    if ((saved & ~STATUS_FLAGS) != STANDARD_MODE) _mm_setcsr(saved);
}
#elif defined(__aarch64__)
typedef uint64_t FloatMode; /* FPCR, in which 0 is round to nearest, no traps, no flushing */
LANE_OP FloatMode enter_standard_mode(void) {
    FloatMode saved;
    __asm__ volatile("mrs %0, fpcr" : "=r"(saved) : : "memory");
    if (saved) __asm__ volatile("msr fpcr, xzr" ::: "memory");
    return saved;
}
LANE_OP void leave_standard_mode(FloatMode saved) {
    __asm__ volatile("" ::: "memory");
    if (saved) __asm__ volatile("msr fpcr, %0" : : "r"(saved) : "memory");
}
#else
#include <fenv.h>
typedef fenv_t FloatMode;
LANE_OP FloatMode enter_standard_mode(void) {
    FloatMode saved;
    fegetenv(&saved);
    fesetenv(FE_DFL_ENV);
    return saved;
}
LANE_OP void leave_standard_mode(FloatMode saved) { fesetenv(&saved); }
#endif
