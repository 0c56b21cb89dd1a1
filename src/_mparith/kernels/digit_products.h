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
LANE_OP vword add_low(vword total, vword x, vword y) { return total + multiply_halves(x, y); }
LANE_OP vword add_high(vword total, vword x, vword y) { (void)x, (void)y; return total; }
#endif
