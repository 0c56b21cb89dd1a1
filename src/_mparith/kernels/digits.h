/* Vectors of 52-bit digits. digits.pxd gives the contracts. */
#pragma once
#include "digit_products.h"
#include "reals.h"

#define WIDE_DIGITS (LANES >= 4)
#define DIGIT_MASK (UINT64_MAX >> 12)

#if LANES == 4
/* Rounding toward zero, x * y + 2**104 has the high digit of the product in its low bits. Taking
 * that off again is exact, and leaves 2**52 plus the low digit. */
#define LOW_BIAS 0x4330000000000000u  /* the bits of 2**52 */
#define HIGH_BIAS 0x4670000000000000u /* and of 2**104 */
LANE_OP vword factor_of(vword x) { return bits_of(real_of(x | LOW_BIAS) - 0x1p52); }
LANE_OP vword digits_of(vword x) { return bits_of(real_of(x) + 0x1p52) ^ LOW_BIAS; }
LANE_OP void add_product(vword *low, vword *high, vword x, vword y) {
    vreal top = mul_add_real(real_of(x), real_of(y), splat_real(0x1p104));
    *high += bits_of(top);
    *low += bits_of(mul_add_real(real_of(x), real_of(y), (0x1p104 + 0x1p52) - top));
}
LANE_OP FloatMode enter_digit_mode(void) {
    FloatMode saved = _mm_getcsr();
    _mm_setcsr(STANDARD_MODE | _MM_ROUND_TOWARD_ZERO | (saved & STATUS_FLAGS));
    __asm__ volatile("" ::: "memory");
    return saved;
}
LANE_OP void leave_digit_mode(FloatMode saved) {
    __asm__ volatile("" ::: "memory");
    _mm_setcsr(saved | _MM_EXCEPT_INEXACT);
}
#else
#define LOW_BIAS 0
#define HIGH_BIAS 0
#define factor_of(x) (x)
#define digits_of(x) (x)
LANE_OP void add_product(vword *low, vword *high, vword x, vword y) {
    *low = add_low(*low, x, y);
    *high = add_high(*high, x, y);
}
#define enter_digit_mode() 0
#define leave_digit_mode(saved) ((void)(saved))
#endif

/* Two digits make 13 bytes, and share the middle one. */
typedef uint8_t vbytes __attribute__((vector_size(8 * LANES)));
#define PAIR_PLACES(p) p, p + 1, p + 2, p + 3, p + 4, p + 5, p + 6, p + 7, \
                       p + 6, p + 7, p + 8, p + 9, p + 10, p + 11, p + 12, p + 13
#define PAIR_BYTES(p) p, p + 1, p + 2, p + 3, p + 4, p + 5, p + 6, \
                      p + 9, p + 10, p + 11, p + 12, p + 13, p + 14

#if LANES == 8
#define ODD_NIBBLES ((vword){0, 4, 0, 4, 0, 4, 0, 4})
#define SLIDE(count) \
    case count: return (vword)_mm512_alignr_epi64((__m512i)high, (__m512i)low, 8 - count);
LANE_OP vword slide_in(vword high, vword low, int count) {
    switch (count) { SLIDE(1) SLIDE(2) SLIDE(3) SLIDE(4) SLIDE(5) SLIDE(6) SLIDE(7) }
    return high;
}
LANE_OP int overflows(vword x) {
    return _mm512_test_epi64_mask((__m512i)x, (__m512i)splat_word(~DIGIT_MASK));
}
LANE_OP uint64_t first_bytes(int64_t count) {
    return count >= 64 ? UINT64_MAX : count > 0 ? ((uint64_t)1 << count) - 1 : 0;
}
LANE_OP vword unpack_digits(const void *from, int64_t size, int64_t start) {
    const char *first = (const char *)from + start;
    vbytes places = {PAIR_PLACES(0), PAIR_PLACES(13), PAIR_PLACES(26), PAIR_PLACES(39)};
    __m512i bytes = start >= 0 && start + 64 <= size ? (__m512i)load_words(first)
        : _mm512_maskz_loadu_epi8(first_bytes(size - start) & ~first_bytes(-start), first);
    return (vword)_mm512_permutexvar_epi8((__m512i)places, bytes) >> ODD_NIBBLES & DIGIT_MASK;
}
LANE_OP void pack_digits(void *to, int64_t room, vword x) {
    vbytes places = {PAIR_BYTES(0), PAIR_BYTES(16), PAIR_BYTES(32), PAIR_BYTES(48)};
    __m512i raised = (__m512i)(x << ODD_NIBBLES);
    uint64_t middles = 0x40ull | 0x40ull << 13 | 0x40ull << 26 | 0x40ull << 39;
    vword bytes = (vword)_mm512_maskz_permutexvar_epi8(DIGIT_MASK, (__m512i)places, raised)
                  | (vword)_mm512_maskz_permutexvar_epi8(middles, (__m512i)(places + 2), raised);
    if (room >= 64) store_words(to, bytes);
    else _mm512_mask_storeu_epi8(to, first_bytes(room), (__m512i)bytes);
}
#elif LANES == 4
#define ODD_NIBBLES ((vword){0, 4, 0, 4})
LANE_OP vword slide_in(vword high, vword low, int count) {
    __m256i middle = _mm256_permute2x128_si256((__m256i)low, (__m256i)high, 0x21);
    return count == 1 ? (vword)_mm256_alignr_epi8((__m256i)high, middle, 8)
           : count == 3 ? (vword)_mm256_alignr_epi8(middle, (__m256i)low, 8)
           : count == 2 ? (vword)middle : high;
}
LANE_OP int overflows(vword x) {
    return !_mm256_testz_si256((__m256i)x, (__m256i)splat_word(~DIGIT_MASK));
}
/* Near either end, load the nearest 16 bytes. A place outside them gets its top bit, and so zero. */
LANE_OP __m128i pair_near_end(const char *from, int64_t size, int64_t start) {
    int64_t loaded = start < 0 ? 0 : start > size - 16 ? size - 16 : start;
    __m128i places = _mm_add_epi8(_mm_setr_epi8(0, 1, 2, 3, 4, 5, 6, 7, 6, 7, 8, 9, 10, 11, 12, 13),
                                  _mm_set1_epi8(start < size ? start - loaded : 16));
    return _mm_shuffle_epi8(_mm_loadu_si128((const __m128i *)(from + loaded)),
                            _mm_adds_epu8(places, _mm_set1_epi8(0x70)));
}
LANE_OP vword unpack_digits(const void *from, int64_t size, int64_t start) {
    const char *first = (const char *)from + start;
    __m256i pairs = start >= 0 && start + 29 <= size
        ? _mm256_shuffle_epi8(_mm256_set_m128i(_mm_loadu_si128((const __m128i *)(first + 13)),
                                               _mm_loadu_si128((const __m128i *)first)),
                              (__m256i)(vbytes){PAIR_PLACES(0), PAIR_PLACES(0)})
        : _mm256_set_m128i(pair_near_end(from, size, start + 13), pair_near_end(from, size, start));
    return (vword)pairs >> ODD_NIBBLES & DIGIT_MASK;
}
LANE_OP void pack_digits(void *to, int64_t room, vword x) {
    vbytes places = {PAIR_BYTES(0), 128, 128, 128, PAIR_BYTES(0), 128, 128, 128};
    vword middles = {0xFFull << 48, 0, 0xFFull << 48, 0};
    __m256i raised = (__m256i)(x << ODD_NIBBLES);
    __m256i pairs = _mm256_shuffle_epi8(raised, (__m256i)places)
                    | (_mm256_bsrli_epi128(raised, 2) & (__m256i)middles);
    char last[32], *target = room >= 29 ? to : last;
    _mm_storeu_si128((__m128i *)target, _mm256_castsi256_si128(pairs));
    _mm_storeu_si128((__m128i *)(target + 13), _mm256_extracti128_si256(pairs, 1));
    /* The room is even. A call of memcpy would make the caller spill every vector. */
    if (room >= 29) return;
    if (room >= 16) memcpy(to, last, 16);
    if (room >= 8) memcpy((char *)to + room - 8, last + room - 8, 8);
    if (room >= 8) memcpy((char *)to + (room & ~7) - 8, last + (room & ~7) - 8, 8);
    for (int i = 0; i < 6 && room < 8; i += 2)
        if (i < room) memcpy((char *)to + i, last + i, 2);
}
#else
/* Two lanes lose to the limb kernels, so nothing calls these. */
#define slide_in(high, low, count) (__builtin_trap(), (void)(low), high)
#define overflows(x) (__builtin_trap(), (void)(x), 0)
#define unpack_digits(from, size, start) (__builtin_trap(), (void)(from), splat_word(size + start))
#define pack_digits(to, room, x) (__builtin_trap(), (void)(to), (void)(room), (void)(x))
#endif
