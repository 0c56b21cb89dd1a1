/* Lane operations for rejection sampling. compress.pxd gives the contracts. */
#pragma once
#include "lanes.h"

#define EACH_BYTE 0x0101010101010101u
#define BYTE_PLACES 0x0706050403020100u

#if LANES == 8
LANE_OP vword load_pieces(const void *from, int size) {
    __m512i bytes = _mm512_castsi256_si512(_mm256_loadu_si256(from));
    vword places = (vword){0, 1, 2, 3, 4, 5, 6, 7} * (size * EACH_BYTE) + BYTE_PLACES;
    __mmask64 wanted = ((1 << size) - 1) * EACH_BYTE;
    return (vword)_mm512_maskz_permutexvar_epi8(wanted, (__m512i)places, bytes);
}
LANE_OP int store_above(void *to, vword x, vword score, vword limit) {
    __mmask8 kept = _mm512_cmpgt_epi64_mask((__m512i)score, (__m512i)limit);
    /* Merging into x, as zeroing waits for the old register on some processors. */
    store_words(to, (vword)_mm512_mask_compress_epi64((__m512i)x, kept, (__m512i)x));
    return __builtin_popcount(kept);
}
#elif LANES == 4
LANE_OP vword load_pieces(const void *from, int size) {
    __m256i bytes = _mm256_broadcastsi128_si256(_mm_loadu_si128(from));
    vword places = (vword){0, 1, 2, 3} * (size * EACH_BYTE) + BYTE_PLACES;
    return (vword)_mm256_shuffle_epi8(bytes, (__m256i)(places | UINT64_MAX << 8 * size));
}
/* Entry m lists the lanes whose bits are set in m, each as its two 32-bit halves. */
#define HALVES(lane) (0x100000000u + 0x200000002u * (lane))
#define LANE_LIST(a, b, c, d) {HALVES(a), HALVES(b), HALVES(c), HALVES(d)}
static const vword KEPT_LANES[16] = {
    LANE_LIST(0, 0, 0, 0), LANE_LIST(0, 0, 0, 0), LANE_LIST(1, 0, 0, 0), LANE_LIST(0, 1, 0, 0),
    LANE_LIST(2, 0, 0, 0), LANE_LIST(0, 2, 0, 0), LANE_LIST(1, 2, 0, 0), LANE_LIST(0, 1, 2, 0),
    LANE_LIST(3, 0, 0, 0), LANE_LIST(0, 3, 0, 0), LANE_LIST(1, 3, 0, 0), LANE_LIST(0, 1, 3, 0),
    LANE_LIST(2, 3, 0, 0), LANE_LIST(0, 2, 3, 0), LANE_LIST(1, 2, 3, 0), LANE_LIST(0, 1, 2, 3),
};
LANE_OP int store_above(void *to, vword x, vword score, vword limit) {
    unsigned kept = lane_mask((vsigned)score > (vsigned)limit);
    store_words(to, (vword)_mm256_permutevar8x32_epi32((__m256i)x, (__m256i)KEPT_LANES[kept]));
    return __builtin_popcount(kept);
}
#else
/* Two lanes gain nothing over scalar code, so callers do not use these. */
#define load_pieces(from, size) (__builtin_trap(), splat_word(size))
#define store_above(to, x, score, limit) (__builtin_trap(), (void)(x), 0)
#endif
