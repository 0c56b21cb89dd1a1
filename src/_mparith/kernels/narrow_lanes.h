/* Vectors of 16-bit or 32-bit items. narrow_lanes.pxd gives the contracts. */
#pragma once
#include "reals.h"

typedef uint16_t vitems2 __attribute__((vector_size(8 * LANES)));
typedef uint32_t vitems4 __attribute__((vector_size(8 * LANES)));
typedef int16_t vsigned2 __attribute__((vector_size(8 * LANES)));
typedef int32_t vsigned4 __attribute__((vector_size(8 * LANES)));
typedef int32_t items_of_reals4 __attribute__((vector_size(4 * LANES)));
typedef int16_t items_of_reals2 __attribute__((vector_size(2 * LANES)));

#define ITEMWISE(name, operator)                                      \
    LANE_OP vword name(vword x, vword y, int size) {                  \
        return size == 2 ? (vword)((vitems2)x operator (vitems2)y)    \
                         : (vword)((vitems4)x operator (vitems4)y);   \
    }
ITEMWISE(add_items, +)
ITEMWISE(subtract_items, -)
ITEMWISE(multiply_items, *)
ITEMWISE(items_at_most, <=)
ITEMWISE(items_equal, ==)

LANE_OP vword negative_items(vword x, int size) {
    return size == 2 ? (vword)((vsigned2)x >> 15) : (vword)((vsigned4)x >> 31);
}
LANE_OP vword splat_item(uint32_t x, int size) {
    return size == 2 ? (vword)((vitems2){0} + (uint16_t)x) : (vword)((vitems4){0} + x);
}

LANE_OP vreal load_as_reals(const uint32_t *from) {
    items_of_reals4 items;
    memcpy(&items, from, sizeof items);
    return __builtin_convertvector(items, vreal);
}
LANE_OP void store_as_items(void *to, vreal x, int size) {
    items_of_reals4 wide = __builtin_convertvector(x, items_of_reals4);
    items_of_reals2 narrow = __builtin_convertvector(wide, items_of_reals2);
    if (size == 2) memcpy(to, &narrow, sizeof narrow);
    else memcpy(to, &wide, sizeof wide);
}

#if LANES == 8
#define square_roots_of _mm512_sqrt_pd
LANE_OP uint64_t top_bits(vword x) { return _mm512_movepi8_mask((__m512i)x); }
LANE_OP uint32_t *append_below(uint32_t *to, vword x, vword limit) {
    __mmask16 kept = _mm512_cmplt_epu32_mask((__m512i)x, (__m512i)limit);
    store_words(to, (vword)_mm512_mask_compress_epi32((__m512i)x, kept, (__m512i)x));
    return to + __builtin_popcount(kept);
}
#elif LANES == 4
/* Byte j of entry m is the place of the j-th set bit of m. */
#define PLACE_OF(m, i) \
    ((uint64_t)((m) >> i & 1) * i << 8 * __builtin_popcount((m) & ((1 << i) - 1)))
#define PLACES1(m) PLACE_OF(m, 1) | PLACE_OF(m, 2) | PLACE_OF(m, 3) | PLACE_OF(m, 4) \
                   | PLACE_OF(m, 5) | PLACE_OF(m, 6) | PLACE_OF(m, 7)
#define PLACES4(m) PLACES1(m), PLACES1(m + 1), PLACES1(m + 2), PLACES1(m + 3)
#define PLACES16(m) PLACES4(m), PLACES4(m + 4), PLACES4(m + 8), PLACES4(m + 12)
#define PLACES64(m) PLACES16(m), PLACES16(m + 16), PLACES16(m + 32), PLACES16(m + 48)
static const uint64_t SET_PLACES[256] = {PLACES64(0), PLACES64(64), PLACES64(128), PLACES64(192)};

#define square_roots_of _mm256_sqrt_pd
LANE_OP uint64_t top_bits(vword x) { return (uint32_t)_mm256_movemask_epi8((__m256i)x); }
LANE_OP uint32_t *append_below(uint32_t *to, vword x, vword limit) {
    unsigned kept = _mm256_movemask_ps((__m256)subtract_items(x, limit, 4));
    __m256i places = _mm256_cvtepu8_epi32(_mm_loadl_epi64((const __m128i *)&SET_PLACES[kept]));
    store_words(to, (vword)_mm256_permutevar8x32_epi32((__m256i)x, places));
    return to + __builtin_popcount(kept);
}
#else
LANE_OP vreal square_roots_of(vreal x) { return (vreal){__builtin_sqrt(x[0]), __builtin_sqrt(x[1])}; }
LANE_OP uint64_t top_bits(vword x) {
    /* The product has the eight bits side by side in its top byte. */
    x &= 0x8080808080808080u;
    if (!(x[0] | x[1])) return 0;
    return x[0] * 0x0002040810204081u >> 56 | x[1] * 0x0002040810204081u >> 56 << 8;
}
LANE_OP uint32_t *append_below(uint32_t *to, vword x, vword limit) {
    for (int i = 0; i < 4; i++) {
        *to = ((vitems4)x)[i];
        to += ((vitems4)x)[i] < ((vitems4)limit)[0];
    }
    return to;
}
#endif
