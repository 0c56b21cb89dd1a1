/* Products of digits, lane by lane, for digits.h. With eight lanes, these add the low and the high
 * 52 bits of the product of the operands' low 52 bits. With fewer, `add_low` adds the whole product
 * of their low 32 bits, and `add_high` adds nothing. */
#pragma once
#include "lanes.h"

#if LANES == 8
LANE_OP vword add_low(vword total, vword x, vword y) {
    return (vword)_mm512_madd52lo_epu64((__m512i)total, (__m512i)x, (__m512i)y);
}
LANE_OP vword add_high(vword total, vword x, vword y) {
    return (vword)_mm512_madd52hi_epu64((__m512i)total, (__m512i)x, (__m512i)y);
}
#else
#if LANES == 4
#define PRODUCT32(x, y) _mm256_mul_epu32((__m256i)x, (__m256i)y)
#elif defined(__x86_64__)
#include <emmintrin.h>
#define PRODUCT32(x, y) _mm_mul_epu32((__m128i)x, (__m128i)y)
#elif defined(__aarch64__)
#include <arm_neon.h>
#define PRODUCT32(x, y) vmull_u32(vmovn_u64((uint64x2_t)x), vmovn_u64((uint64x2_t)y))
#else
#define PRODUCT32(x, y) ((x & UINT32_MAX) * (y & UINT32_MAX))
#endif
LANE_OP vword add_low(vword total, vword x, vword y) { return total + (vword)PRODUCT32(x, y); }
LANE_OP vword add_high(vword total, vword x, vword y) { (void)x, (void)y; return total; }
#endif
