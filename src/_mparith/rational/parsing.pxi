from libc.stdint cimport int64_t, uint8_t

from _mparith.integer cimport (
    Numeral, check_limit, from_word, integer_part, may_exceed_limit, read_ascii, read_decimal,
    read_numeral, skip_spaces, unlimited, view_of,
)


cdef object decimal_fraction(Family *family, Numeral numeral):
    # Needs a negative exponent.
    scale = from_word(family.integer, 10, False) ** -numeral.exponent
    numeral.exponent = 0
    top = integer_part(family.integer, numeral)
    return reduced(family, view_of(top), view_of(scale))


cdef object from_numeral(Family *family, Numeral numeral):
    if numeral.exponent >= 0:
        return assemble(family, integer_part(family.integer, numeral),
                        from_word(family.integer, 1, False))
    cdef int64_t places = -numeral.exponent
    if not may_exceed_limit(max(places, numeral.count) // 19 + 1):
        return decimal_fraction(family, numeral)
    # The last digit is not 0, so only twos cancel or only fives, and only as many as the digits
    # have. In thousandths, log2(10) lies between 3321 and 3322, and log2(5) is 1000 less.
    count, fives = <object>numeral.count, <object>places * 2322
    check_limit(max(places * <object>1000, (places - count) * 3321, (count - 1) * 3321 - fives)
                // 1000 + 1)
    with unlimited():
        value = decimal_fraction(family, numeral)
    return within_limit(value)


cdef object from_decimal(Family *family, object x):
    cdef Numeral numeral
    _keep_digits = read_decimal(&numeral, x)
    return from_numeral(family, numeral)


cdef object from_quotient(Family *family, Numeral above, Numeral below):
    cdef int64_t tens = min(above.exponent, below.exponent) if above.count else 0
    above.exponent, below.exponent = above.exponent - tens, below.exponent - tens
    top, bottom = integer_part(family.integer, above), integer_part(family.integer, below)
    return reduced(family, view_of(top), view_of(bottom))


cdef object from_text(Family *family, str text):
    cdef const uint8_t *start
    cdef Py_ssize_t count
    _keep_text = read_ascii(text, &start, &count)
    cdef const uint8_t *stop = start + count
    cdef Numeral above, below
    skip_spaces(&start, stop)
    cdef const uint8_t *at = start
    digits = read_numeral(&above, &at, stop, True)
    skip_spaces(&at, stop)
    if digits is not None and at < stop and at[0] == c"/":
        at += 1
        skip_spaces(&at, stop)
        if at < stop and c"0" <= at[0] <= c"9":
            _keep_digits = read_numeral(&below, &at, stop, True)
            skip_spaces(&at, stop)
            if at == stop:
                return from_quotient(family, above, below)
    elif at < stop:
        at, digits = start, None
        digits = read_numeral(&above, &at, stop, False)
        skip_spaces(&at, stop)
        if digits is not None and at == stop:
            return from_numeral(family, above)
    elif digits is not None:
        return from_numeral(family, above)
    raise ValueError(f"invalid literal for a rational number: {text[:200]!r}")
