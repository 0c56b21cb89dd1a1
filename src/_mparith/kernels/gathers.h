/* Moves between vectors and the entries of a matrix. gathers.pxd gives the contracts. */
#pragma once
#include "reals.h"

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
#else
/* Adding 1.5 * 2**84 rounds to a multiple of 2**32, and leaves it in the low bits. */
LANE_OP vword words_of(vreal x) {
    vreal high = x + 0x1.8p84, low = x - (high - 0x1.8p84) + 0x1.8p52;
    return (bits_of(high) << 32) + bits_of(low) - 0x4338000000000000u;
}
#endif
