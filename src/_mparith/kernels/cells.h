/* Vectors of 32-bit cells, for ChaCha. cells.pxd gives the contracts. */
#pragma once
#include "lanes.h"

#define CELL_LANES (2 * LANES)

typedef uint32_t vcell __attribute__((vector_size(8 * LANES)));

LANE_OP vcell splat_cell(uint32_t x) { return (vcell){0} + x; }

LANE_OP vcell count_from(uint32_t first) {
    vcell v;
    for (int i = 0; i < CELL_LANES; i++) v[i] = i;
    return v + first;
}

LANE_OP vcell rotate_cells(vcell x, int count) {
#if LANES == 4
    /* AVX2 has no rotation, but one shuffle moves whole bytes. */
    if (count % 8 == 0) {
        uint32_t order = 0x03020100u << count | 0x03020100u >> (32 - count);
        vcell places = (count_from(0) & 3) * 0x04040404 + order;
        return (vcell)_mm256_shuffle_epi8((__m256i)x, (__m256i)places);
    }
#endif
    return x << count | x >> (32 - count);
}

LANE_OP void store_quartets(void *target, size_t stride, const vcell *x) {
    char *to = target;
#if LANES == 8
    __m512i a = (__m512i)x[0], b = (__m512i)x[1], c = (__m512i)x[2], d = (__m512i)x[3];
    __m512i ab_low = _mm512_shuffle_i32x4(a, b, 0x44), ab_high = _mm512_shuffle_i32x4(a, b, 0xEE);
    __m512i cd_low = _mm512_shuffle_i32x4(c, d, 0x44), cd_high = _mm512_shuffle_i32x4(c, d, 0xEE);
    store_words(to, (vword)_mm512_shuffle_i32x4(ab_low, cd_low, 0x88));
    store_words(to + stride, (vword)_mm512_shuffle_i32x4(ab_low, cd_low, 0xDD));
    store_words(to + 2 * stride, (vword)_mm512_shuffle_i32x4(ab_high, cd_high, 0x88));
    store_words(to + 3 * stride, (vword)_mm512_shuffle_i32x4(ab_high, cd_high, 0xDD));
#elif LANES == 4
    for (int i = 0; i < 4; i += 2) {
        __m256i a = (__m256i)x[i], b = (__m256i)x[i + 1];
        store_words(to + 16 * i, (vword)_mm256_permute2x128_si256(a, b, 0x20));
        store_words(to + 16 * i + stride, (vword)_mm256_permute2x128_si256(a, b, 0x31));
    }
#else
    (void)stride;
    memcpy(to, x, 4 * sizeof *x);
#endif
}
