/* Moves of digits between lanes, and to and from packed bytes. digit_moves.pxd gives the contracts. */
#pragma once
#include "lanes.h"

#if LANES == 8
#define DIGIT_MOVE(name, ...) ((vword)_mm512_##name(__VA_ARGS__))
#define SLIDE(count) \
    case count: return DIGIT_MOVE(alignr_epi64, (__m512i)high, (__m512i)low, 8 - count);
LANE_OP vword slide_in(vword high, vword low, int count) {
    switch (count) { SLIDE(1) SLIDE(2) SLIDE(3) SLIDE(4) SLIDE(5) SLIDE(6) SLIDE(7) }
    return count ? low : high;
}
LANE_OP vword splat_lane(vword x, int lane) {
    return DIGIT_MOVE(permutexvar_epi64, (__m512i)splat_word(lane), (__m512i)x);
}
LANE_OP unsigned lanes_sharing_bits(vword x, vword y) {
    return _mm512_test_epi64_mask((__m512i)x, (__m512i)y);
}

LANE_OP vword unpack_digits(const void *from, uint64_t wanted) {
    __m512i bytes = wanted == UINT64_MAX ? (__m512i)load_words(from)
                                         : _mm512_maskz_loadu_epi8(wanted, from);
    vword starts = {0, 6, 13, 19, 26, 32, 39, 45}, odd = {0, 4, 0, 4, 0, 4, 0, 4};
    vword places = starts * 0x0101010101010101u + 0x0706050403020100u;
    return DIGIT_MOVE(permutexvar_epi8, (__m512i)places, bytes) >> odd & (UINT64_MAX >> 12);
}

/* Two digits make 13 bytes, and share the middle one. */
typedef uint8_t vbytes __attribute__((vector_size(64)));
#define PAIR_BYTES(p) p, p + 1, p + 2, p + 3, p + 4, p + 5, p + 6, p + 9, p + 10, p + 11, p + 12, \
                      p + 13, p + 14
LANE_OP void pack_digits(void *to, uint64_t wanted, vword x) {
    vbytes places = {PAIR_BYTES(0), PAIR_BYTES(16), PAIR_BYTES(32), PAIR_BYTES(48)};
    __m512i raised = (__m512i)(x << (vword){0, 4, 0, 4, 0, 4, 0, 4});
    uint64_t middles = 0x40ull | 0x40ull << 13 | 0x40ull << 26 | 0x40ull << 39;
    vword bytes = DIGIT_MOVE(permutexvar_epi8, (__m512i)places, raised)
                  | DIGIT_MOVE(maskz_permutexvar_epi8, middles, (__m512i)(places + 2), raised);
    if (wanted == UINT64_MAX) store_words(to, bytes);
    else _mm512_mask_storeu_epi8(to, wanted, (__m512i)bytes);
}
#else
/* The table of these kernels stays empty. */
#define slide_in(high, low, count) (__builtin_trap(), (void)(low), high)
#define splat_lane(x, lane) (__builtin_trap(), x)
#define lanes_sharing_bits(x, y) (__builtin_trap(), (void)(y), 0)
#define unpack_digits(from, wanted) (__builtin_trap(), (void)(from), splat_word(wanted))
#define pack_digits(to, wanted, x) (__builtin_trap(), (void)(to), (void)(wanted), (void)(x))
#endif
