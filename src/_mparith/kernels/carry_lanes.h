/* Masks that pass carries between lanes. carry_lanes.pxd gives the contracts. */
#pragma once
#include "lanes.h"

LANE_OP vword where_below(vword x, vword y) { return (vword)(x < y); }
LANE_OP vword where_equal(vword x, vword y) { return (vword)(x == y); }

LANE_OP vword slide_up(vword v, vword *spill) {
    vword rotated = v, result;
#if LANES == 4
    rotated = (vword)_mm256_permute4x64_epi64((__m256i)v, 0x93);
    result = (vword)_mm256_blend_epi32((__m256i)rotated, (__m256i)*spill, 3);
#else
    for (int i = 0; i < LANES; i++) rotated[i] = v[(i + LANES - 1) % LANES];
    result = rotated;
    result[0] = (*spill)[0];
#endif
    *spill = rotated;
    return result;
}
