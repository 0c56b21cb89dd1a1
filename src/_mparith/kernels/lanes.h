/* Lane types. The build sets LANES for the kernel sets of x86-64, whatever else its flags allow.
 * Otherwise vectors have 128 bits, which GCC and Clang turn into NEON, SSE2 or scalar code. C's
 * operators work on them lane by lane. lanes.pxd gives the contracts. */
#pragma once
#include <stdint.h>
#include <string.h>

#ifndef LANES
#define LANES 2
#endif

#if LANES > 2
#include <immintrin.h>
#elif defined(__x86_64__)
#include <emmintrin.h>
#elif defined(__aarch64__)
#include <arm_neon.h>
#endif

#define LANE_OP static inline __attribute__((always_inline))

typedef uint64_t vword __attribute__((vector_size(8 * LANES)));
typedef int64_t vsigned __attribute__((vector_size(8 * LANES)));

LANE_OP vword load_words(const void *from) { vword v; memcpy(&v, from, sizeof v); return v; }
LANE_OP void store_words(void *to, vword v) { memcpy(to, &v, sizeof v); }
LANE_OP vword splat_word(uint64_t x) { return (vword){0} + x; }

LANE_OP vword multiply_halves(vword x, vword y) {
#if LANES == 8
    return (vword)_mm512_mul_epu32((__m512i)x, (__m512i)y);
#elif LANES == 4
    return (vword)_mm256_mul_epu32((__m256i)x, (__m256i)y);
#elif defined(__x86_64__)
    return (vword)_mm_mul_epu32((__m128i)x, (__m128i)y);
#elif defined(__aarch64__)
    return (vword)vmull_u32(vmovn_u64((uint64x2_t)x), vmovn_u64((uint64x2_t)y));
#else
    return (x & UINT32_MAX) * (y & UINT32_MAX);
#endif
}

#if LANES == 8
#define stream_words(to, v) _mm512_stream_si512((__m512i *)(to), (__m512i)(v))
#define end_streaming() _mm_sfence()
#elif LANES == 4
#define stream_words(to, v) _mm256_stream_si256((__m256i *)(to), (__m256i)(v))
#define end_streaming() _mm_sfence()
#else
#define stream_words(to, v) store_words(to, v)
#define end_streaming() ((void)0)
#endif

#if LANES == 8
LANE_OP unsigned lanes_below(vword x, vword y) {
    return _mm512_cmplt_epu64_mask((__m512i)x, (__m512i)y);
}
LANE_OP unsigned lanes_equal(vword x, vword y) {
    return _mm512_cmpeq_epu64_mask((__m512i)x, (__m512i)y);
}
LANE_OP vword add_where(vword x, unsigned mask, vword y) {
    return (vword)_mm512_mask_add_epi64((__m512i)x, (__mmask8)mask, (__m512i)x, (__m512i)y);
}
#else
#if LANES == 4
#define LANE_BITS ((vword){1, 2, 4, 8})
LANE_OP unsigned lane_mask(vsigned holds) { return _mm256_movemask_pd((__m256d)holds); }
#else
#define LANE_BITS ((vword){1, 2})
LANE_OP unsigned lane_mask(vsigned holds) { return (holds[0] & 1) | (holds[1] & 2); }
#endif
LANE_OP unsigned lanes_below(vword x, vword y) { return lane_mask((vsigned)(x < y)); }
LANE_OP unsigned lanes_equal(vword x, vword y) { return lane_mask((vsigned)(x == y)); }
LANE_OP vword add_where(vword x, unsigned mask, vword y) {
    return x + (y & (vword)((splat_word(mask) & LANE_BITS) == LANE_BITS));
}
#endif
