/* The intrinsics of narrow_lanes.h, modelled as in immintrin.h. */
#pragma once
#include <immintrin.h>

#define MODEL static __attribute__((noinline, unused))
typedef unsigned short __mmask16;
typedef uint32_t sixteen_items __attribute__((vector_size(64)));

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
