/* Moves between vectors and the entries of a matrix. gathers.pxd gives the contracts. */
#pragma once
#include "reals.h"

#if LANES == 8
#define EVERY_OTHER PICK(0, 2, 4, 6, 9, 11, 13, 15)
#define EVENS PICK(0, 8, 2, 10, 4, 12, 6, 14)
#define ODDS PICK(1, 9, 3, 11, 5, 13, 7, 15)
#define FIRST_PAIRS PICK(0, 8, 1, 9, 2, 10, 3, 11)
#define LAST_PAIRS PICK(4, 12, 5, 13, 6, 14, 7, 15)
#elif LANES == 4
#define EVERY_OTHER PICK(0, 2, 5, 7)
#define EVENS PICK(0, 4, 2, 6)
#define ODDS PICK(1, 5, 3, 7)
#define FIRST_PAIRS PICK(0, 4, 1, 5)
#define LAST_PAIRS PICK(2, 6, 3, 7)
#else
#define EVERY_OTHER PICK(0, 3)
#define EVENS PICK(0, 2)
#define ODDS PICK(1, 3)
#define FIRST_PAIRS PICK(0, 2)
#define LAST_PAIRS PICK(1, 3)
#endif

#define prefetch_far(address) __builtin_prefetch(address, 0, 2)

LANE_OP vword multiply_narrow(vword x, vword y) {
#if LANES == 4
    return (vword)_mm256_mul_epi32((__m256i)x, (__m256i)y);
#else
    return x * y;
#endif
}

LANE_OP vword even_lanes(vword a, vword b) { return EVENS; }
LANE_OP vword odd_lanes(vword a, vword b) { return ODDS; }

LANE_OP uint64_t any_lane(vword v) {
    typedef uint64_t pair __attribute__((vector_size(16)));
    union { vword whole; pair pairs[LANES / 2]; } parts = {v};
    pair any = parts.pairs[0];
    for (int i = 1; i < LANES / 2; i++) any |= parts.pairs[i];
    return any[0] | any[1];
}

LANE_OP vword load_once(const uint64_t *from) {
    vword v = load_words(from);
#if LANES > 2 && defined(__x86_64__) && !(LANES == 8 && MPARITH_MODEL)
    __asm__("" : "+v"(v));
#endif
    return v;
}

LANE_OP void store_pairs(uint64_t *to, vword a, vword b) {
    store_words(to, FIRST_PAIRS);
    store_words(to + LANES, LAST_PAIRS);
}

LANE_OP vword gather_words(const uint64_t *from, int64_t step, int64_t count) {
#define AT(i) from[(i) * step]
#define NEAR(i) from[((i) < count ? (i) : count - 1) * step]
#if LANES == 8
#define EACH(f) {f(0), f(1), f(2), f(3), f(4), f(5), f(6), f(7)}
#elif LANES == 4
#define EACH(f) {f(0), f(1), f(2), f(3)}
#else
#define EACH(f) {f(0), f(1)}
#endif
    if (count < LANES) return (vword)EACH(NEAR);
    if (step == 2) {
        vword a = load_words(from), b = load_words(from + LANES - 1);
        return EVERY_OTHER;
    }
    return step == 1 ? load_words(from) : (vword)EACH(AT);
#undef AT
#undef NEAR
#undef EACH
}

LANE_OP void scatter_words(uint64_t *to, int64_t step, int64_t count, vword v) {
    if (count >= LANES && step == 1) {
        store_words(to, v);
        return;
    }
    _Pragma("GCC unroll 8") for (int i = 0; i < LANES; i++)
        if (i < count) to[i * step] = v[i];
}

typedef float vsingle __attribute__((vector_size(4 * LANES)));

LANE_OP vreal load_singles(const float *from) {
    vsingle v;
    memcpy(&v, from, sizeof v);
#if LANES == 8 && !MPARITH_MODEL /* GCC would convert half a vector at a time. */
    return _mm512_cvtps_pd(v);
#elif LANES == 4
    return _mm256_cvtps_pd(v);
#else
    return __builtin_convertvector(v, vreal);
#endif
}

LANE_OP vword shift_signed(vword x, int count) { return (vword)((vsigned)x >> count); }

#if LANES == 8 || defined(__aarch64__)
LANE_OP vword words_of(vreal x) { return (vword)__builtin_convertvector(x, vsigned); }
LANE_OP vreal reals_of(vword x) { return __builtin_convertvector((vsigned)x, vreal); }
#else
/* Adding 1.5 * 2**84 rounds to a multiple of 2**32, and leaves it in the low bits. */
LANE_OP vword words_of(vreal x) {
    vreal high = x + 0x1.8p84, low = x - (high - 0x1.8p84) + 0x1.8p52;
    return (bits_of(high) << 32) + bits_of(low) - 0x4338000000000000u;
}
LANE_OP vreal reals_of(vword x) {
    return (real_of(x >> 32 | 0x4530000000000000u) - (0x1p84 + 0x1p52))
           + real_of((x & UINT32_MAX) | 0x4330000000000000u);
}
#endif
