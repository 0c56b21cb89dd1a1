/* A model of the intrinsics that eight lanes use, in scalar C, for testing those kernels on any
 * processor. A build with -Dmodel=true finds it in place of the compiler's header.
 *
 * To add one, write it on the pattern of its neighbours: tests/kernels/test_model.py reads the
 * signatures here, and compares each function with the real instruction. */
#pragma once
#include <math.h>
#include <stdint.h>
#include <string.h>

/* Out of line, or unrolled kernels would take minutes to compile. */
#define MODEL static __attribute__((noinline, unused))
#define VECTOR(bytes) __attribute__((vector_size(bytes), may_alias))

#ifdef __x86_64__
#include <emmintrin.h>
#else
typedef long long __m128i VECTOR(16);
#define _mm_loadu_si128(from) ({ __m128i v_; memcpy(&v_, from, sizeof v_); v_; })
#define _mm_sfence() ((void)0)
#endif
typedef long long __m256i VECTOR(32), __m512i VECTOR(64);
typedef double __m512d VECTOR(64);
typedef unsigned char __mmask8;
typedef unsigned short __mmask16;
typedef unsigned long long __mmask64;
typedef uint32_t sixteen_items VECTOR(64);

/* EACH is the vector whose element i is `value`. WHERE is the mask whose bit i is `test`. */
#define EACH(vector, type, value) ({                                                \
    union { vector whole; type part[sizeof(vector) / sizeof(type)]; } z_;           \
    for (int i = 0; i < (int)(sizeof z_ / sizeof(type)); i++) z_.part[i] = (value); \
    z_.whole; })
#define WHERE(test) ({ __mmask8 k_ = 0; for (int i = 0; i < 8; i++) k_ |= (test) << i; k_; })
#define WORDS(value) EACH(__m512i, uint64_t, value)
#define BYTES(value) EACH(__m512i, uint8_t, value)
#define REALS(value) EACH(__m512d, double, value)
#define WORD(v, i) ((uint64_t)(v)[i])
#define BYTE(v, i) (((const uint8_t *)&(v))[i])
#define CELL(v, i) ((uint32_t)(WORD(v, (i) / 2) >> (i) % 2 * 32))
#define KEPT (k >> i & 1)
#define LOW52(x) ((x) & ((UINT64_C(1) << 52) - 1))

/* Memory. Elements outside a mask are not touched, so they cannot fault. */

MODEL __m256i _mm256_loadu_si256(const void *from) {
    return EACH(__m256i, uint8_t, ((const uint8_t *)from)[i]);
}
MODEL __m512i _mm512_maskz_loadu_epi8(__mmask64 k, const void *from) {
    return BYTES(KEPT ? ((const uint8_t *)from)[i] : 0);
}
MODEL void _mm512_mask_storeu_epi8(void *to, __mmask64 k, __m512i a) {
    for (int i = 0; i < 64; i++) if (KEPT) ((uint8_t *)to)[i] = BYTE(a, i);
}
MODEL void _mm512_stream_si512(void *aligned, __m512i a) {
    if ((uintptr_t)aligned % 64) __builtin_trap();
    memcpy(aligned, &a, 64);
}

/* Arithmetic. */

MODEL __m512i _mm512_mask_add_epi64(__m512i old, __mmask8 k, __m512i a, __m512i b) {
    return WORDS(KEPT ? WORD(a, i) + WORD(b, i) : WORD(old, i));
}
MODEL __m512i _mm512_mul_epu32(__m512i a, __m512i b) {
    return WORDS((uint64_t)(uint32_t)a[i] * (uint32_t)b[i]);
}
MODEL __m512i _mm512_madd52lo_epu64(__m512i total, __m512i a, __m512i b) {
    return WORDS(WORD(total, i) + LOW52(WORD(a, i) * WORD(b, i)));
}
MODEL __m512i _mm512_madd52hi_epu64(__m512i total, __m512i a, __m512i b) {
    return WORDS(WORD(total, i) + ((__uint128_t)LOW52(WORD(a, i)) * LOW52(WORD(b, i)) >> 52));
}
MODEL __m256i _mm256_sllv_epi32(__m256i a, __m256i counts) {
    return EACH(__m256i, uint32_t, CELL(counts, i) < 32 ? CELL(a, i) << CELL(counts, i) : 0);
}
MODEL __m512d _mm512_cvtepi32_pd(__m256i a) { return REALS((int32_t)CELL(a, i)); }
MODEL __m512d _mm512_fmadd_pd(__m512d a, __m512d b, __m512d c) {
    return REALS(fma(a[i], b[i], c[i]));
}
MODEL __m512d _mm512_fmsub_pd(__m512d a, __m512d b, __m512d c) {
    return REALS(fma(a[i], b[i], -c[i]));
}
MODEL __m512d _mm512_fnmadd_pd(__m512d a, __m512d b, __m512d c) {
    return REALS(fma(-a[i], b[i], c[i]));
}

/* Comparisons. */

MODEL __mmask8 _mm512_cmpeq_epu64_mask(__m512i a, __m512i b) { return WHERE(a[i] == b[i]); }
MODEL __mmask8 _mm512_cmpgt_epi64_mask(__m512i a, __m512i b) { return WHERE(a[i] > b[i]); }
MODEL __mmask8 _mm512_cmplt_epu64_mask(__m512i a, __m512i b) {
    return WHERE(WORD(a, i) < WORD(b, i));
}
MODEL __mmask8 _mm512_test_epi64_mask(__m512i a, __m512i b) { return WHERE((a[i] & b[i]) != 0); }

/* Moves between lanes. */

/* The processor leaves the upper half undefined, so here it is at least not zero. */
MODEL __m512i _mm512_castsi256_si512(__m256i a) { return WORDS(i < 4 ? a[i] : ~a[i - 4]); }
MODEL __m256i _mm256_set_m128i(__m128i high, __m128i low) {
    return (__m256i){low[0], low[1], high[0], high[1]};
}
MODEL __m256i _mm256_shuffle_epi8(__m256i a, __m256i places) {
    return EACH(__m256i, uint8_t,
                BYTE(places, i) & 128 ? 0 : BYTE(a, (i & 16) + (BYTE(places, i) & 15)));
}
MODEL __m512i _mm512_shuffle_i32x4(__m512i a, __m512i b, int immediate) {
    return WORDS((i < 4 ? a : b)[2 * (immediate >> (i & 6) & 3) + (i & 1)]);
}
MODEL __m512i _mm512_alignr_epi64(__m512i high, __m512i low, int immediate) {
    return WORDS((i + (immediate & 7) < 8 ? low : high)[(i + immediate) & 7]);
}
MODEL __m512i _mm512_permutexvar_epi8(__m512i places, __m512i a) {
    return BYTES(BYTE(a, BYTE(places, i) & 63));
}
MODEL __m512i _mm512_maskz_permutexvar_epi8(__mmask64 k, __m512i places, __m512i a) {
    return BYTES(KEPT ? BYTE(a, BYTE(places, i) & 63) : 0);
}
MODEL __m512i _mm512_mask_compress_epi64(__m512i old, __mmask8 k, __m512i a) {
    for (int i = 0, count = 0; i < 8; i++) if (KEPT) old[count++] = a[i];
    return old;
}

/* The kernels have their own uses for such names. */
MODEL __mmask64 _mm512_movepi8_mask(__m512i a) {
    __mmask64 k = 0;
    for (int i = 0; i < 64; i++) k |= (__mmask64)(((const uint8_t *)&a)[i] >> 7) << i;
    return k;
}
MODEL __mmask16 _mm512_cmplt_epu32_mask(__m512i a, __m512i b) {
    __mmask16 k = 0;
    for (int i = 0; i < 16; i++) k |= (((sixteen_items)a)[i] < ((sixteen_items)b)[i]) << i;
    return k;
}
MODEL __m512i _mm512_mask_compress_epi32(__m512i old, __mmask16 k, __m512i a) {
    sixteen_items z = (sixteen_items)old;
    for (int i = 0, count = 0; i < 16; i++) if (k >> i & 1) z[count++] = ((sixteen_items)a)[i];
    return (__m512i)z;
}
MODEL __m512d _mm512_sqrt_pd(__m512d a) {
    for (int i = 0; i < 8; i++) a[i] = sqrt(a[i]);
    return a;
}

#undef MODEL
#undef VECTOR
#undef EACH
#undef WHERE
#undef WORDS
#undef BYTES
#undef REALS
#undef WORD
#undef BYTE
#undef CELL
#undef KEPT
#undef LOW52
