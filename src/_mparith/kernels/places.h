/* Quotients in vector lanes, as places in a wheel. lanewise/sieve.pyx gives the contract. */
#pragma once
#include "reals.h"

typedef int32_t vhalf __attribute__((vector_size(4 * LANES)));
typedef uint32_t vplace __attribute__((vector_size(4 * LANES)));

LANE_OP void locate_quotients(uint32_t *words, uint32_t *offsets, double x, double low,
                              const uint32_t *divisors) {
    vhalf d;
    memcpy(&d, divisors, sizeof d);
    vreal quotient = x / __builtin_convertvector(d, vreal);
    vplace place = (vplace)__builtin_convertvector(quotient - low, vhalf);
    vplace word = place / 240, offset = place - word * 240;
    memcpy(words, &word, sizeof word);
    memcpy(offsets, &offset, sizeof offset);
}
